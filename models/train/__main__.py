"""Trains cairn's networks, a stage at a time, in one working folder.

Each training stage resumes from the weights in the folder, and uses a GPU if there is one.
share/doc/training.md is the manual.
"""

import argparse
import math
import secrets
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from models.train.alpha.stages import train_alpha, train_base
from models.train.corpus.measure import measure_corpus
from models.train.corpus.texts import built_in_texts
from models.train.dabo.stages import train_diffusion, train_surrogate
from models.train.export import export
from models.train.nn.fit import Plan
from models.train.thaw.finetune import finetune


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < (value := kind(text)) < math.inf:
            raise argparse.ArgumentTypeError(f"{text} is not a positive number")
        return value

    return number


def made_by(stage: str, path: Path) -> Path:
    if not path.is_file():
        raise SystemExit(f"{path} is missing: run the {stage} stage first.")
    return path


def start_training(args: Namespace) -> Plan:
    if torch.cuda.is_available():
        torch.set_default_device("cuda")
    return Plan(args.seconds, args.rate, args.batch, args.seed)


def corpus_of(args: Namespace) -> Path:
    return made_by("corpus", args.corpus or args.folder / "corpus.npz")


def run_tables(args: Namespace) -> None:
    try:
        from models.train.corpus.tables import pack_tables
    except ModuleNotFoundError as error:
        raise SystemExit(f"This stage needs pandas, rdata and scikit-learn: {error}.") from error
    args.folder.mkdir(parents=True, exist_ok=True)
    pack_tables(args.folder / "tables.npz", args.r_library, args.licences)


def run_corpus(args: Namespace) -> None:
    if args.synthetic:
        tables = built_in_texts()
    else:
        tables = dict(np.load(made_by("tables", args.folder / "tables.npz")))
    args.folder.mkdir(parents=True, exist_ok=True)
    measure_corpus(
        args.folder / "corpus.npz",
        tables,
        seconds=args.seconds,
        tasks=args.tasks,
        group_size=args.group_size,
        steps=args.steps,
        seed=args.seed,
    )


def run_diffusion(args: Namespace) -> None:
    train_diffusion(args.folder, corpus_of(args), start_training(args))


def run_surrogate(args: Namespace) -> None:
    train_surrogate(
        args.folder,
        corpus_of(args),
        start_training(args),
        tasks=args.generate,
        diffusion=not args.no_diffusion,
        difficulty=not args.no_difficulty,
    )


def run_base(args: Namespace) -> None:
    train_base(args.folder, start_training(args))


def run_alpha(args: Namespace) -> None:
    train_alpha(args.folder, start_training(args))


def run_export(args: Namespace) -> None:
    folder = args.folder
    export(folder, args.weights or folder / "weights", args.answers or folder / "answers")


def run_finetune(args: Namespace) -> None:
    finetune(args.folder, args.exports, start_training(args))


def add_number(parser: ArgumentParser, name: str, default: float, meaning: str) -> None:
    kind = positive(type(default))
    parser.add_argument(name, type=kind, default=default, help=f"{meaning} (default {default:g})")


def add_plan(parser: ArgumentParser, seconds: float, batch: int, rate: float = 3e-3) -> None:
    add_number(parser, "--seconds", float(seconds), "time to train, after compiling")
    add_number(parser, "--rate", rate, "peak learning rate")
    add_number(parser, "--batch", batch, "batch size")


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="python -m models.train", description=__doc__)
    stages = parser.add_subparsers(required=True, metavar="STAGE")

    def stage(
        name: str, run: Callable[[Namespace], None], summary: str, seed: int | None = None
    ) -> ArgumentParser:
        sub = stages.add_parser(name, help=summary, description=summary)
        sub.add_argument("folder", type=Path, help="the working folder")
        # A resumed run must not meet the same tasks again, so training draws a seed and records it.
        default = secrets.randbits(32) if seed is None else seed
        sub.add_argument("--seed", type=int, default=default, help="of every random draw")
        sub.set_defaults(run=run)
        return sub

    sub = stage("tables", run_tables, "pack the public tables that the corpus is measured on")
    sub.add_argument(
        "--r-library",
        type=Path,
        default=Path("/usr/lib/R/site-library"),
        help="holds mlbench and kernlab",
    )
    sub.add_argument(
        "--licences",
        type=Path,
        default=Path("/usr/share/common-licenses"),
        help="Debian's licence texts",
    )

    sub = stage("corpus", run_corpus, "measure the learning curves of small networks", seed=0)
    sub.add_argument("--synthetic", action="store_true", help="do without the tables stage")
    add_number(sub, "--seconds", 130.0, "time limit")
    add_number(sub, "--tasks", 1100, "stop after this many")
    add_number(sub, "--group-size", 24, "tasks trained at once")
    sub.add_argument("--steps", type=positive(int), help="per epoch (default: as time allows)")

    diffusion = stage("diffusion", run_diffusion, "train the curve diffusion model on the corpus")
    add_plan(diffusion, seconds=240, batch=96)
    sub = stage("surrogate", run_surrogate, "train the DA-PFN")
    add_plan(sub, seconds=2000, batch=96)
    add_number(sub, "--generate", 5376, "diffusion tasks of 192 curves to train on")
    sub.add_argument(
        "--no-diffusion", action="store_true", help="ablation: parametric curves instead"
    )
    sub.add_argument("--no-difficulty", action="store_true", help="ablation: no difficulty inputs")
    for reader in (diffusion, sub):
        reader.add_argument("--corpus", type=Path, help="default: FOLDER/corpus.npz")

    add_plan(stage("base", run_base, "train the base PFN"), seconds=1400, batch=128)
    add_plan(stage("alpha", run_alpha, "train the α-PFN from the base PFN"), seconds=620, batch=128)

    sub = stage("export", run_export, "write float16 weights and reference answers", seed=0)
    sub.add_argument("--weights", type=Path, help="default: FOLDER/weights")
    sub.add_argument("--answers", type=Path, help="default: FOLDER/answers")

    sub = stage("finetune", run_finetune, "adapt DABO's networks to your own freeze-thaw studies")
    sub.add_argument("exports", type=Path, nargs="+", help="files from `cairn export --encoded`")
    add_plan(sub, seconds=300, batch=8, rate=3e-4)
    return parser


def main() -> None:
    args = make_parser().parse_args()
    torch.manual_seed(args.seed)
    try:
        args.run(args)
    except OSError as error:
        raise SystemExit(str(error)) from error


if __name__ == "__main__":
    main()
