"""trainers.py: runs Optuna's TPE, pruned by ASHA, on the trainers of tests/bench/trainers.

Each message is a line of JSON. The benchmark sends a task. A list of settings then starts a run, an
empty list goes on with it, and each is answered by that epoch's loss, or null if it diverged.
"""

import json
import math
import sys
from importlib.metadata import version
from typing import Any

import optuna


def suggest(trial: optuna.Trial, params: list[dict[str, Any]]) -> list[float | None]:
    point: list[float | None] = []
    for param in params:
        name, low, high, log = param["name"], param["low"], param["high"], param["log"]
        if param["when"] and point[param["parent"]] not in param["when"]:
            point.append(None)
        elif param["levels"]:
            point.append(trial.suggest_categorical(name, range(param["levels"])))
        elif param["whole"]:
            point.append(trial.suggest_int(name, int(low), int(high), log=log))
        else:
            point.append(trial.suggest_float(name, low, high, log=log))
    return point


def tune(seed: int, budget: int, epochs: int, params: list[dict[str, Any]]) -> None:
    study = optuna.create_study(
        sampler=optuna.samplers.TPESampler(seed=seed),
        pruner=optuna.pruners.SuccessiveHalvingPruner(min_resource=1, reduction_factor=3),
    )
    while budget:
        trial = study.ask()
        point, best = suggest(trial, params), math.inf
        for epoch in range(1, min(epochs, budget) + 1):
            print(json.dumps(point if epoch == 1 else []), flush=True)
            loss = json.loads(input())
            budget -= 1
            trial.report(math.nan if loss is None else loss, epoch)
            if loss is None or (epoch < epochs and trial.should_prune()):
                study.tell(trial, state=optuna.trial.TrialState.PRUNED)
                break
            best = min(best, loss)
        else:
            study.tell(trial, best)


def main() -> None:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    while line := sys.stdin.readline():
        tune(**json.loads(line))
        print(json.dumps({"version": version("optuna")}), flush=True)


if __name__ == "__main__":
    main()
