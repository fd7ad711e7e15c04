"""multitask.py RUNS [SEEDS [FIRST]]: BoTorch's multi-task GP beside cairn, from the same sources.

RUNS is the file that `RUNS=file make bench ONLY=transfer` writes, and $DATA holds the families.
The model is MultiTaskGP with its defaults, on one-hot settings and values standardised by task,
and the rule is LogEI over the untried rows. It needs results of its own before it can be fitted,
so it starts with the best row of each source. A fit to convergence takes seconds, so each goes on
from the last for a limited number of steps.
"""

import csv
import os
import statistics
import sys
import warnings
from collections import defaultdict
from pathlib import Path

import torch
from botorch.acquisition import LogExpectedImprovement
from botorch.models import MultiTaskGP
from botorch.optim.fit import fit_gpytorch_mll_scipy
from gpytorch.mlls import ExactMarginalLogLikelihood

MARKS = (5, 10)
FIRST_STEPS, LATER_STEPS = 60, 12

Settings = tuple[str, ...]
Results = dict[Settings, float]


def read_family(name: str) -> dict[str, Results]:
    tasks: dict[str, Results] = defaultdict(dict)
    with (Path(os.environ["DATA"]) / "families" / f"{name}.csv").open() as file:
        for task, *settings, value in list(csv.reader(file))[1:]:
            tasks[task][tuple(settings)] = float(value)
    return tasks


def read_runs(path: Path, seeds: range) -> dict[tuple[str, int, str], list[Results]]:
    """By family, seed and task: cairn's results in their order, and then each source's."""
    runs: dict[tuple[str, int, str], list[Results]] = defaultdict(list)
    with path.open() as file:
        for family, seed, task, source, value, *settings in csv.reader(file):
            if int(seed) in seeds:
                run = runs[family, int(seed), task]
                if int(source) == len(run):
                    run.append({})
                run[-1][tuple(settings)] = float(value)
    return runs


def one_hot(rows: list[Settings]) -> dict[Settings, list[float]]:
    levels = sorted({pair for row in rows for pair in enumerate(row)})
    return {row: [float(row[index] == level) for index, level in levels] for row in rows}


def standardised(results: Results) -> list[float]:
    values = list(results.values())
    mean, spread = statistics.mean(values), statistics.pstdev(values) or 1
    return [(value - mean) / spread for value in values]


def suggest(
    codes: dict[Settings, list[float]], tasks: list[Results], fitted: dict[str, torch.Tensor]
) -> Settings:
    """The first task is the study itself. `fitted` carries the hyperparameters between calls."""
    x = torch.tensor([[*codes[row], i] for i, task in enumerate(tasks) for row in task])
    y = torch.tensor([[value] for task in tasks for value in standardised(task)])
    model = MultiTaskGP(x, y, task_feature=-1, output_tasks=[0])
    model.load_state_dict(fitted, strict=False)
    fit_gpytorch_mll_scipy(
        ExactMarginalLogLikelihood(model.likelihood, model).train(),
        options={"maxiter": LATER_STEPS if fitted else FIRST_STEPS},
    )
    fitted.update((name, value.detach()) for name, value in model.named_parameters())
    model.eval()
    untried = [row for row in codes if row not in tasks[0]]
    rule = LogExpectedImprovement(model, best_f=max(standardised(tasks[0])))
    with torch.no_grad():
        scores = rule(torch.tensor([[codes[row]] for row in untried]))
    return untried[int(scores.argmax())]


def campaign(table: Results, sources: list[Results]) -> Results:
    codes = one_hot(list(table))
    own: Results = {}
    fitted: dict[str, torch.Tensor] = {}
    for source in sources:
        row = max((row for row in source if row not in own), key=source.__getitem__)
        own[row] = table[row]
    while len(own) < MARKS[-1]:
        row = suggest(codes, [own, *sources], fitted)
        own[row] = table[row]
    return own


def regrets(table: Results, results: Results) -> list[float]:
    best, median = max(table.values()), statistics.median(table.values())
    values = list(results.values())
    return [(best - max(values[:mark])) / (best - median) for mark in MARKS]


def summary(rows: list[list[float]]) -> str:
    return "  ".join(
        f"{statistics.mean(column):6.3f} ± {statistics.stdev(column) / len(column) ** 0.5:.3f}"
        for column in zip(*rows, strict=True)
    )


def main() -> None:
    warnings.simplefilter("ignore")
    torch.set_default_dtype(torch.float64)
    seeds = int(sys.argv[2]) if len(sys.argv) > 2 else 30
    first = int(sys.argv[3]) if len(sys.argv) > 3 else 0
    runs = read_runs(Path(sys.argv[1]), range(first, first + seeds))
    ours, theirs = [], []
    for family, seed, task in sorted(runs, key=lambda key: key[1]):
        torch.manual_seed(seed)
        table = read_family(family)[task]
        own, *sources = runs[family, seed, task]
        ours.append(regrets(table, own))
        theirs.append(regrets(table, campaign(table, sources)))
        print(family, seed, *(f"{regret:.3f}" for regret in ours[-1] + theirs[-1]), flush=True)
    gaps = [[b - a for a, b in zip(*pair, strict=True)] for pair in zip(ours, theirs, strict=True)]
    print(f"Regret after {', '.join(map(str, MARKS))}, over {len(ours)} runs")
    for name, rows in (("cairn", ours), ("BoTorch", theirs), ("difference", gaps)):
        print(f"{name:12}{summary(rows)}")


if __name__ == "__main__":
    main()
