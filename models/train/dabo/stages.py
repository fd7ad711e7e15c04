"""Train the curve diffusion model on measured curves, then the DA-PFN on what it generates."""

from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from models.train.dabo.curves import CONFIGS, Curves, parametric, read_corpus, vary
from models.train.dabo.diffusion import KEPT_PROFILES, CurveDiffusion, Examples, examples
from models.train.dabo.episodes import sample_episodes
from models.train.dabo.surrogate import DaPfn, forecast_loss
from models.train.nn import weights
from models.train.nn.fit import Plan, batches, fit

TASKS_AT_ONCE = 128


def varied_examples(corpus: Curves, tasks: int) -> Examples:
    drawn = corpus.draw(tasks)
    return examples(drawn._replace(y=vary(drawn.y)))


def sample_profiles(corpus: Curves, tasks: int) -> Tensor:
    return varied_examples(corpus, tasks).task[::CONFIGS]


def sample_examples(count: int, corpus: Curves) -> Examples:
    rows = varied_examples(corpus, 4 * count // CONFIGS + 1)
    order = torch.randperm(len(rows.shape))[:count]
    return Examples(*(t[order] for t in rows))


def train_diffusion(folder: Path, corpus_path: Path, plan: Plan) -> None:
    corpus = read_corpus(corpus_path)
    model, path = CurveDiffusion(), weights.file_of(folder, "curve-diffusion")
    history = weights.resume(model, path)
    model.profiles.copy_(sample_profiles(corpus, KEPT_PROFILES))
    run = weights.describe_run("diffusion", plan, corpus=weights.fingerprint(corpus_path))
    source = batches(partial(sample_examples, corpus=corpus), 16 * plan.batch)
    fit(model, model.loss, [source], plan, weights.saver(model, path, history, run))


def generate(diffusion: CurveDiffusion | None, corpus: Curves, tasks: int) -> Curves:
    """Without a diffusion model, parametric curves take its place."""
    sizes = [min(TASKS_AT_ONCE, tasks - done) for done in range(0, tasks, TASKS_AT_ONCE)]
    parts = [
        diffusion.tasks(sample_profiles(corpus, size)) if diffusion else parametric(size)
        for size in sizes
    ]
    return Curves(*(torch.cat(t) for t in zip(*parts, strict=True)))


def train_surrogate(
    folder: Path, corpus_path: Path, plan: Plan, *, tasks: int, diffusion: bool, difficulty: bool
) -> None:
    """`tasks` are generated first. `diffusion` and `difficulty` are false in the two ablations."""
    corpus = read_corpus(corpus_path)
    prior = CurveDiffusion() if diffusion else None
    drawn_by = weights.read(prior, weights.file_of(folder, "curve-diffusion")) if prior else None
    model, path = DaPfn(), weights.file_of(folder, "da-pfn")
    history = weights.resume(model, path)
    if difficulty and not model.descriptor.hardness.any():
        raise SystemExit(f"{path} was trained with --no-difficulty, and can only go on that way.")

    sample = partial(sample_episodes, corpus=corpus, generated=generate(prior, corpus, tasks))
    if not history:
        typical = sample(8 * plan.batch, fewest=10, keys=160, total=CONFIGS)
        model.descriptor.calibrate(typical.difficulty[typical.length > 1])
    if not difficulty:
        model.blind()
    sources = [
        batches(partial(sample, fewest=1, keys=40, total=64), 2 * plan.batch),
        batches(partial(sample, fewest=30, keys=160, total=CONFIGS), plan.batch),
    ]
    run = weights.describe_run(
        "surrogate",
        plan,
        corpus=weights.fingerprint(corpus_path),
        generated_tasks=tasks,
        diffusion=drawn_by,
        difficulty=difficulty,
    )
    save = weights.saver(model, path, history, run)
    fit(model, lambda e: forecast_loss(e, model(e)), sources, plan, save)
