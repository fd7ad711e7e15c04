"""Times a whole step from Python, beside Optuna's GP sampler, on Hartmann 6 and one thread.

A step asks, evaluates and tells. Each contender gets the same random results to start from, and
takes its turn at each repeat. Prints the median milliseconds, of CPU and elapsed.

    PYTHONPATH=build/python CAIRN_THREADS=1 tests/bench/peers/python steps.py 50 200 1000
"""

import argparse
import importlib
import math
import random
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import optuna
import torch
from botorch.test_functions import Hartmann

# By name, since only a build has it.
cairn = importlib.import_module("cairn")
Sampler = importlib.import_module("cairn.optuna").Sampler

NAMES = [f"x{i}" for i in range(6)]
SPACE = {name: optuna.distributions.FloatDistribution(0, 1) for name in NAMES}
FUNCTION = Hartmann(6)
TERMS = list(zip(FUNCTION.ALPHA.tolist(), FUNCTION.A.tolist(), FUNCTION.P.tolist(), strict=True))

Point = dict[str, float]
Step = Callable[[], object]


def hartmann(**point: float) -> float:
    """In plain Python, so that it costs next to nothing."""
    return -sum(
        float(height)
        * math.exp(-sum(a[i] * (point[name] - p[i] / 1e4) ** 2 for i, name in enumerate(NAMES)))
        for height, a, p in TERMS
    )


def saved_by_cairn(points: list[Point], folder: Path) -> Step:
    study = cairn.create(folder / "s.cairn", dict.fromkeys(NAMES, "0..1"), minimize="y", seed=1)
    for point in points:
        study.add(point, hartmann(**point))
    return lambda: study.tell(trial := study.ask(), hartmann(**trial.params))


def in_optuna(points: list[Point], sampler: optuna.samplers.BaseSampler) -> Step:
    study = optuna.create_study(sampler=sampler)
    for point in points:
        trial = optuna.create_trial(params=point, distributions=SPACE, value=hartmann(**point))
        study.add_trial(trial)
    return lambda: study.optimize(
        lambda trial: hartmann(**{name: trial.suggest_float(name, 0, 1) for name in NAMES}), 1
    )


def compare(size: int, repeats: int, folder: Path) -> None:
    draw = random.Random(size).random
    points = [{name: draw() for name in NAMES} for _ in range(size)]
    steps = {
        "cairn, saved": saved_by_cairn(points, folder),
        "cairn's Sampler": in_optuna(points, Sampler(seed=1)),
        "Optuna's GPSampler": in_optuna(points, optuna.samplers.GPSampler(seed=1)),
    }
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in steps}
    # The first pays for lazy imports and caches, and is not counted.
    for _ in range(repeats + 1):
        for name, step in steps.items():
            cpu, clock = time.process_time(), time.perf_counter()
            step()
            times[name].append((time.process_time() - cpu, time.perf_counter() - clock))
    for name, taken in times.items():
        cpu, clock = (1e3 * statistics.median(each) for each in zip(*taken[1:], strict=True))
        print(f"{size:6} {name:20} {cpu:9.1f} {clock:9.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[50, 200, 1000])
    parser.add_argument("--repeats", type=int, default=11)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
    print(f"{'trials':6} {'':20} {'CPU':>9} {'elapsed':>9}")
    for size in arguments.sizes:
        # On a disk, which /tmp may not be.
        with tempfile.TemporaryDirectory(dir="build") as folder:
            compare(size, arguments.repeats, Path(folder))


if __name__ == "__main__":
    main()
