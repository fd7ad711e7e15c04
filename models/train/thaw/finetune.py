"""The finetune stage. It keeps only weights that do better on runs held out of their training."""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import nn

from models.train.dabo.curves import Curves
from models.train.dabo.diffusion import KEPT_PROFILES, CurveDiffusion, Examples, examples
from models.train.dabo.surrogate import DaPfn, forecast_loss
from models.train.nn import weights
from models.train.nn.fit import Batch, Plan, Terms, batches, fit
from models.train.thaw.lessons import FOLDS, Lessons, draw_all, is_held_out
from models.train.thaw.studies import Study, read_study
from models.train.thaw.view import Timeline

FEWEST_RUNS = 2 * FOLDS
HELD_OUT_EPISODES, HELD_OUT_EXAMPLES = 48, 256  # shared between the studies
DIFFUSION_SHARE = 0.25  # of the time


def start(model: nn.Module, path: Path) -> weights.History:
    return weights.read(model, path if path.exists() else weights.SHIPPED / path.name)


def tune(
    model: nn.Module,
    loss: Callable[[Batch], Terms],
    sources: Sequence[Iterator[Batch]],
    held_out: Sequence[Batch],
    plan: Plan,
    save: Callable[[dict[str, Any]], None],
) -> None:
    """Saves the starting weights, and then any whose held-out loss is the lowest so far."""
    lowest: list[float] = []

    def checkpoint(steps: int) -> None:
        with torch.no_grad(), torch.random.fork_rng():
            torch.manual_seed(0)  # the diffusion loss draws noise
            score = sum(t.item() for batch in held_out for t in loss(batch).values()) / len(
                held_out
            )
        if score < min(lowest, default=math.inf):
            lowest.append(score)
            save({"steps": steps, "held_out_loss": {"before": lowest[0], "after": score}})

    checkpoint(0)
    fit(model, loss, sources, plan, checkpoint)
    name = type(model).__name__
    if len(lowest) > 1:
        print(f"{name}: the held-out loss fell from {lowest[0]:.3f} to {lowest[-1]:.3f}")
    else:
        print(f"{name}: no better on held-out runs, so the starting weights are kept")


def saver(
    model: nn.Module, path: Path, history: weights.History, run: dict[str, Any]
) -> Callable[[dict[str, Any]], None]:
    """In float16, ready for `cairn --weights`."""
    return lambda outcome: weights.write(model, path, [*history, run | outcome], torch.float16)


def tune_surrogate(folder: Path, studies: list[Study], plan: Plan, run: dict[str, Any]) -> None:
    model, path = DaPfn(), weights.file_of(folder, "da-pfn")
    save = saver(model, path, start(model, path), run)
    teacher = copy.deepcopy(model)
    lessons = [Lessons(study, teacher) for study in studies]
    sources = [batches(each.sample, plan.batch) for each in lessons]
    held_out = [each.sample(HELD_OUT_EPISODES // len(studies) + 1, True) for each in lessons]
    tune(model, lambda e: forecast_loss(e, model(e)), sources, held_out, plan, save)


def finished_examples(study: Study) -> Examples | None:
    """The diffusion model learns whole curves, so the finished runs make its task, if enough."""
    timeline = Timeline(study)
    y = draw_all(timeline, study.runs, study.runs)[0]
    finished = [i for i, run in enumerate(study.runs) if timeline.steps in timeline.steps_of(run)]
    if len(finished) < FEWEST_RUNS:
        return None
    x = torch.tensor(study.x[finished], dtype=torch.float32)[None]
    return examples(Curves(x, y[None, finished], torch.ones_like(x[:, 0]).bool()))


def draw_examples(count: int, rows: Examples, held_out: bool) -> Examples:
    pool = (is_held_out(len(rows.shape)) == held_out).nonzero()[:, 0]
    chosen = pool[torch.randint(len(pool), (count,))]
    return Examples(*(t[chosen] for t in rows))


def tune_diffusion(folder: Path, tasks: list[Examples], plan: Plan, run: dict[str, Any]) -> None:
    model, path = CurveDiffusion(), weights.file_of(folder, "curve-diffusion")
    save = saver(model, path, start(model, path), run)
    # Tasks are drawn from the kept profiles, so these must be among them.
    profiles = torch.stack([rows.task[0] for rows in tasks[:KEPT_PROFILES]])
    model.profiles[-len(profiles) :] = profiles
    sources = [
        batches(partial(draw_examples, rows=rows, held_out=False), 4 * plan.batch) for rows in tasks
    ]
    held_out = [draw_examples(HELD_OUT_EXAMPLES // len(tasks) + 1, rows, True) for rows in tasks]
    tune(model, model.loss, sources, held_out, plan, save)


def finetune(folder: Path, exports: Sequence[Path], plan: Plan) -> None:
    studies = [read_study(path) for path in exports]
    for path, study in zip(exports, studies, strict=True):
        training = (~is_held_out(len(study.runs))).tolist()
        curves = [len(run.epochs) for run, used in zip(study.runs, training, strict=True) if used]
        if len(study.runs) < FEWEST_RUNS or max(curves) < 2:
            raise SystemExit(
                f"{path} has too little to learn from: it takes {FEWEST_RUNS} runs, "
                "and some with more than one value."
            )
    run = weights.describe_run("finetune", plan, studies=[weights.fingerprint(p) for p in exports])
    tasks = [rows for study in studies if (rows := finished_examples(study))]
    spare = DIFFUSION_SHARE * plan.seconds if tasks else 0
    tune_surrogate(folder, studies, replace(plan, seconds=plan.seconds - spare), run)
    if tasks:
        tune_diffusion(folder, tasks, replace(plan, seconds=spare), run)
    else:
        print(f"CurveDiffusion: left as it is, since no study has {FEWEST_RUNS} finished runs")
    print(f"Use them with: cairn --weights {folder} ...")
