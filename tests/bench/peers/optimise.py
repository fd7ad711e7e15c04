"""optimise.py PEER: runs a peer, with its defaults, on the tasks of tests/bench/kinds.

Each message is a line of JSON. The benchmark sends a task, and then answers each list of choices
with their values, until the peer sends its recommendation. A choice is a point of the unit cube,
or the number of a candidate's row. Objectives are minimised, and a constraint holds at or below 0.
"""

import json
import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version

import numpy as np
import optuna
import torch
from botorch import fit_gpytorch_mll
from botorch.acquisition import (
    AcquisitionFunction,
    LogExpectedImprovement,
    PosteriorMean,
    qLogExpectedImprovement,
)
from botorch.models import SingleTaskGP
from botorch.optim import optimize_acqf, optimize_acqf_discrete
from botorch.sampling import SobolQMCNormalSampler
from gpytorch.mlls import ExactMarginalLogLikelihood
from scipy.optimize import minimize
from torch import Tensor

Choice = int | list[float]


@dataclass
class Task:
    seed: int
    evaluations: int
    batch: int
    objectives: int
    constraints: int
    noisy: bool
    categories: list[bool]
    candidates: list[list[float]]
    choices: list[Choice] = field(default_factory=list)
    values: list[list[float]] = field(default_factory=list)

    @property
    def dimensions(self) -> int:
        return len(self.categories)

    @property
    def left(self) -> int:
        return self.evaluations - len(self.values)

    def evaluate(self, choices: Sequence[Choice]) -> list[list[float]]:
        print(json.dumps(choices), flush=True)
        values: list[list[float]] = json.loads(input())
        self.choices += choices
        self.values += values
        return values

    def best(self) -> Choice:
        return self.choices[int(np.argmin([row[0] for row in self.values]))]


def random_search(task: Task) -> Choice:
    rng = np.random.default_rng(task.seed)
    if task.candidates:
        task.evaluate(rng.permutation(len(task.candidates))[: task.left].tolist())
    else:
        task.evaluate(rng.random((task.left, task.dimensions)).tolist())
    return task.best()


def cobyqa(task: Task) -> Choice:
    """Starts in the middle, and restarts at random whenever it converges."""
    rng = np.random.default_rng(task.seed)
    start = np.full(task.dimensions, 0.5)
    while task.left:
        minimize(
            lambda x: task.evaluate([x.clip(0, 1).tolist()])[0][0],
            start,
            method="COBYQA",
            bounds=[(0, 1)] * task.dimensions,
            # The default radius of 1 is meant for variables of unit scale, not a unit box.
            options={"maxfev": task.left, "initial_tr_radius": 0.2},
        )
        start = rng.random(task.dimensions)
    return task.best()


def optuna_gp(task: Task) -> Choice:
    def objective(trial: optuna.Trial) -> list[float]:
        point = [trial.suggest_float(f"x{i}", 0, 1) for i in range(task.dimensions)]
        return task.evaluate([point])[0][: task.objectives]

    def constraints(trial: optuna.trial.FrozenTrial) -> list[float]:
        return task.values[trial.number][task.objectives :]

    sampler = optuna.samplers.GPSampler(
        seed=task.seed, constraints_func=constraints if task.constraints else None
    )
    study = optuna.create_study(directions=["minimize"] * task.objectives, sampler=sampler)
    study.optimize(objective, task.left)
    return task.best()


def encode(task: Task) -> Tensor:
    """The candidates, with categories one-hot and numbers in [0, 1]."""
    table = torch.tensor(task.candidates, dtype=torch.double)
    columns = [
        torch.nn.functional.one_hot(column.long()).double()
        if category
        else ((column - column.min()) / (column.max() - column.min()))[:, None]
        for column, category in zip(table.T, task.categories, strict=True)
    ]
    return torch.cat(columns, dim=1)


def fit(x: Tensor, task: Task) -> SingleTaskGP:
    model = SingleTaskGP(x, -torch.tensor(task.values, dtype=torch.double))
    fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
    return model


def improvement(x: Tensor, task: Task) -> AcquisitionFunction:
    """Under noise, the value to beat is the best posterior mean."""
    model = fit(x, task)
    measured = -torch.tensor(task.values, dtype=torch.double)
    best = (model.posterior(x).mean.detach() if task.noisy else measured).max()
    if task.batch == 1:
        return LogExpectedImprovement(model, best)
    # The default of 512 samples would take hours for the largest plates.
    return qLogExpectedImprovement(model, best, SobolQMCNormalSampler(torch.Size([128])))


def botorch_table(task: Task) -> Choice:
    table = encode(task)
    order = torch.randperm(len(table)).tolist()
    tried = order[: max(5, task.batch)]
    task.evaluate(tried)
    while task.left:
        untried = sorted(set(order) - set(tried))
        chosen, _ = optimize_acqf_discrete(
            improvement(table[tried], task), task.batch, table[untried], max_batch_size=128
        )
        rows = [untried[i] for i in torch.cdist(chosen, table[untried]).argmin(dim=1)]
        task.evaluate(rows)
        tried += rows
    return task.best()


def botorch_box(task: Task) -> Choice:
    def maximise(acquisition: AcquisitionFunction, count: int) -> Tensor:
        cube = torch.tensor([[0.0], [1.0]], dtype=torch.double).expand(2, task.dimensions)
        points: Tensor
        points, _ = optimize_acqf(acquisition, cube, count, 10, raw_samples=256, sequential=True)
        return points

    sobol = torch.quasirandom.SobolEngine(task.dimensions, scramble=True, seed=task.seed)
    start = task.batch if task.batch > 1 else min(2 * task.dimensions + 2, 10)
    x = sobol.draw(start, dtype=torch.double)
    task.evaluate(x.tolist())
    while task.left:
        points = maximise(improvement(x, task), task.batch)
        task.evaluate(points.tolist())
        x = torch.cat([x, points])
    if not task.noisy:
        return task.best()
    mean = PosteriorMean(fit(x, task))
    # Tried points compete too, as random restarts can miss a narrow peak.
    x = torch.cat([maximise(mean, 1), x])
    answer: list[float] = x[mean(x[:, None]).argmax()].tolist()
    return answer


def botorch_logei(task: Task) -> Choice:
    """SingleTaskGP with LogEI, or with qLogEI for a batch, whose points are chosen in turn."""
    torch.manual_seed(task.seed)
    return botorch_table(task) if task.candidates else botorch_box(task)


# Each peer, and the package whose version is recorded.
PEERS: dict[str, tuple[Callable[[Task], Choice], str]] = {
    "random": (random_search, "numpy"),
    "cobyqa": (cobyqa, "scipy"),
    "optuna_gp": (optuna_gp, "optuna"),
    "botorch": (botorch_logei, "botorch"),
}


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1] not in PEERS:
        sys.exit(f"Name one of these peers: {', '.join(PEERS)}.")
    peer, package = PEERS[sys.argv[1]]
    torch.set_num_threads(1)
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    warnings.simplefilter("ignore")
    while line := sys.stdin.readline():
        answer = peer(Task(**json.loads(line)))
        print(json.dumps({"answer": answer, "version": version(package)}), flush=True)


if __name__ == "__main__":
    main()
