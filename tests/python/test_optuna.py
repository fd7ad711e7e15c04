import math
import pickle
from collections.abc import Callable
from typing import Any

import optuna
import pytest
from cairn.optuna import Sampler
from optuna import Trial
from optuna.trial import FrozenTrial, TrialState

optuna.logging.set_verbosity(optuna.logging.ERROR)
pytestmark = pytest.mark.filterwarnings("ignore::optuna.exceptions.ExperimentalWarning")


def bowl(trial: Trial) -> float:
    return (trial.suggest_float("x", -5, 5) - 1) ** 2 + (trial.suggest_float("y", -5, 5) + 2) ** 2


def optimized(objective: Callable[[Trial], Any], count: int, **options: Any) -> optuna.Study:
    study = optuna.create_study(**{"sampler": Sampler(seed=1), **options})
    study.optimize(objective, count)
    return study


def settings(study: optuna.Study) -> list[tuple[Any, ...]]:
    return [tuple(trial.params.values()) for trial in study.trials]


def test_both_directions_and_seeds() -> None:
    study = optimized(bowl, 25)
    assert study.best_value < 0.01
    assert optimized(lambda trial: -bowl(trial), 25, direction="maximize").best_value > -0.01
    assert settings(optimized(bowl, 25)) == settings(study)
    assert not set(settings(optimized(bowl, 5, sampler=Sampler(seed=2)))) & set(settings(study))


def test_every_kind_of_distribution() -> None:
    mixed = [None, True, "trial", 0.5, 3, "a,b"]

    def objective(trial: Trial) -> float:
        rate = trial.suggest_float("trial", 1e-6, 1, log=True)
        drop = trial.suggest_float("status", 0.1, 0.7, step=0.1)
        units = trial.suggest_int("Units", 4, 1024, log=True)
        depth = trial.suggest_int("units", -6, 30, step=3)
        batch = trial.suggest_categorical("a=b", [64, 16, 32.5])
        choice = trial.suggest_categorical("mixed", mixed)
        flag = trial.suggest_categorical("flag", [False, True])
        assert [type(each) for each in (rate, drop, units, depth)] == [float, float, int, int]
        assert depth % 3 == 0 and type(flag) is bool and math.isclose(drop, round(drop, 1))
        assert any(choice is each for each in mixed)
        trial.suggest_int("single", 2, 2)
        return (math.log10(rate) + 3) ** 2 + abs(depth - 9) / 9 + (batch != 16) + bool(choice)

    best = optimized(objective, 50).best_params
    assert 3e-4 < best["trial"] < 3e-3 and best["a=b"] == 16 and best["mixed"] is None


def test_distributions_past_cairns_limits() -> None:
    def objective(trial: Trial) -> float:
        assert 0 <= trial.suggest_int("seed", 0, 2**63 - 1) < 2**63
        trial.suggest_float("huge", 0, 1e300)
        trial.suggest_categorical("many", range(1500))
        trial.suggest_categorical("twins", [1, 1.0, True, math.nan])
        return bowl(trial)

    assert len(set(settings(optimized(objective, 12)))) == 12


def test_branches() -> None:
    def objective(trial: Trial) -> float:
        if trial.suggest_categorical("model", ["tree", "net"]) == "tree":
            return 0.5 + (trial.suggest_float("depth", 0, 1) - 0.3) ** 2
        layers = trial.suggest_int("layers", 1, 3)
        widths = [trial.suggest_float(f"width{i}", 0, 1) for i in range(layers)]
        return abs(layers - 2) / 3 + sum((width - 0.8) ** 2 for width in widths)

    assert optimized(objective, 50).best_value < 0.005


def test_a_branch_on_a_number_and_a_range_that_depends_on_one() -> None:
    def branch(trial: Trial) -> float:
        x = trial.suggest_float("x", 0, 1)
        return 1 - x if x < 0.3 else (x - 0.6) ** 2 + (trial.suggest_float("y", 0, 1) - 0.2) ** 2

    def triangle(trial: Trial) -> float:
        x = trial.suggest_float("x", 0.1, 1)
        y = trial.suggest_float("y", 0, x)
        assert y <= x
        return (x - 0.6) ** 2 + (y - 0.2) ** 2

    assert optimized(branch, 40).best_value < 0.005
    assert optimized(triangle, 30).best_value < 0.005


@pytest.mark.filterwarnings("ignore:Choices for a categorical")
def test_branches_on_lists_and_on_steps() -> None:
    def objective(trial: Trial) -> float:
        shapes: list[Any] = [[8], [8, 8]]
        if len(trial.suggest_categorical("shape", shapes)) == 2:
            trial.suggest_float("second", 0, 1)
        if trial.suggest_float("drop", 0, 0.4, step=0.1) > 0.25:
            trial.suggest_int("layer", 1, 3)
        return bowl(trial)

    study = optimized(objective, 12, sampler=optuna.samplers.RandomSampler(1))
    study.sampler = Sampler(seed=1)
    study.optimize(objective, 20)
    assert study.best_value < 0.5


def test_a_finite_space_is_tried_whole_and_then_goes_on() -> None:
    study = optimized(lambda trial: trial.suggest_int("n", 1, 6), 10)
    assert len(set(settings(study)[:6])) == 6 and len(study.trials) == 10


def test_several_objectives() -> None:
    def objective(trial: Trial) -> tuple[float, float]:
        x, y = trial.suggest_float("x", 0, 1), trial.suggest_float("y", 0, 1)
        return x - 3 * (y - 0.5) ** 2, x * x

    study = optimized(objective, 30, directions=["maximize", "minimize"])
    assert sum(abs(trial.params["y"] - 0.5) < 0.08 for trial in study.best_trials) >= 12
    with pytest.raises(ValueError, match="at most 3"):
        optimized(lambda trial: [bowl(trial)] * 4, 1, directions=["minimize"] * 4)


@pytest.mark.parametrize("idle", [0, 14])
def test_constraints(idle: int) -> None:
    def constraints(trial: FrozenTrial) -> list[float]:
        return [-1.0] * idle + [2 - trial.params["x"]]

    study = optimized(bowl, 30, sampler=Sampler(seed=1, constraints_func=constraints))
    assert study.best_params["x"] >= 2 and study.best_value < 1.2


@pytest.mark.parametrize("pruner", [optuna.pruners.MedianPruner, optuna.pruners.HyperbandPruner])
def test_pruned_trials(pruner: Callable[[], optuna.pruners.BasePruner]) -> None:
    def objective(trial: Trial) -> float:
        value = bowl(trial)
        for step in range(9):
            trial.report(value + 3 / (1 + step), step)
            if trial.should_prune():
                raise optuna.TrialPruned
        return value

    study = optimized(objective, 40, pruner=pruner(), study_name="pruned")
    assert study.get_trials(states=[TrialState.PRUNED]) and study.best_value < 0.2


def test_failures_are_avoided() -> None:
    def objective(trial: Trial) -> float:
        value = bowl(trial)
        if trial.params["x"] < -1:
            raise MemoryError
        return math.inf if trial.params["y"] > 3 else value

    study = optuna.create_study(sampler=Sampler(seed=1))
    study.optimize(objective, 40, catch=MemoryError)
    assert sum(trial.state == TrialState.FAIL for trial in study.trials[20:]) <= 4
    assert study.best_value < 0.1


def test_added_and_enqueued_trials() -> None:
    study = optuna.create_study(sampler=Sampler(seed=1))
    study.add_trials(optimized(bowl, 25, sampler=optuna.samplers.RandomSampler(0)).trials)
    study.enqueue_trial({"y": 4})
    study.enqueue_trial({"x": 3, "y": 3})
    study.optimize(bowl, 6)
    assert study.trials[25].params["y"] == 4 and settings(study)[26] == (3, 3)
    assert study.best_value < 0.05


def test_a_resumed_study_goes_on_and_may_change_its_space() -> None:
    def changed(trial: Trial) -> float:
        z = trial.suggest_float("z", 0, 1)
        x, y = trial.suggest_float("x", 0, 3), trial.suggest_float("y", -5, 5)
        return (x - 1) ** 2 + (y + 2) ** 2 + z / 100

    storage = {"storage": "sqlite:///s.db", "study_name": "s", "load_if_exists": True}
    sampler = pickle.loads(pickle.dumps(optimized(bowl, 5, **storage).sampler))
    study = optimized(bowl, 15, sampler=sampler, **storage)
    assert len(set(settings(study))) == 20
    study = optimized(changed, 6, **storage)
    assert min(trial.values[0] for trial in study.trials[20:]) < 0.1


def test_trials_at_once_differ() -> None:
    study = optuna.create_study(sampler=Sampler(seed=1))
    study.optimize(bowl, 32, n_jobs=4)
    assert len(set(settings(study))) == 32 and study.best_value < 0.1
    # As in two processes, neither of which sees the other's point before it chooses.
    twin = optuna.load_study(
        study_name=study.study_name, storage=study._storage, sampler=Sampler(seed=1)
    )
    first, second = study.ask(), twin.ask()
    assert bowl(second) != bowl(first)


def test_one_sampler_serves_two_studies() -> None:
    sampler = Sampler(seed=1)
    same: dict[str, Any] = {
        "sampler": sampler,
        "storage": optuna.storages.InMemoryStorage(),
        "study_name": "s",
    }
    optimized(lambda trial: -bowl(trial), 15, **same)
    optuna.delete_study(study_name="s", storage=same["storage"])
    assert optimized(bowl, 25, **same).best_value < 0.01


def test_a_region_that_is_given_up_before_every_parameter_is_asked_for_is_avoided() -> None:
    def objective(trial: Trial) -> float:
        if (x := trial.suggest_float("x", -1, 1)) < 0:
            raise optuna.TrialPruned
        return (x - 0.2) ** 2 + trial.suggest_float("z", 0, 1)

    study = optimized(objective, 30)
    assert study.best_value < 0.02
    assert sum(trial.state == TrialState.PRUNED for trial in study.trials) < 12


def test_trials_that_a_killed_process_left_running_do_not_block_the_best_point() -> None:
    study = optimized(bowl, 6)
    study.enqueue_trial({"x": 1, "y": -2})
    bowl(study.ask())
    study.ask().suggest_float("x", -5, 5)
    study.sampler = Sampler(seed=1)
    study.optimize(bowl, 20)
    assert study.best_value < 0.001
