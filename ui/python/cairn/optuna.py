"""cairn's search as an Optuna sampler: `optuna.create_study(sampler=Sampler(seed=1))`."""

from __future__ import annotations

import random
import threading
from collections.abc import Callable, Sequence
from typing import Any

from optuna.distributions import BaseDistribution
from optuna.samplers import BaseSampler, RandomSampler
from optuna.samplers._base import _process_constraints_after_trial
from optuna.study import Study
from optuna.trial import FrozenTrial, TrialState

from cairn._mirror import MAX_OBJECTIVES, Mirror, Outcomes, has_result
from cairn._space import Space, can_model, holds, infer_space

# Those of the spaces that were used last: one for the study, and one for each odd branch.
_KEPT_MIRRORS = 8


def _identity(trial: FrozenTrial) -> object:
    """Numbers and names come again in another study, or in one that was deleted and made anew."""
    return trial.number, trial.datetime_start


class Sampler(BaseSampler):
    """Chooses all of a trial's parameters together, when the objective asks for the first.

    It keeps nothing that Optuna's storage does not have, so it can be pickled or made anew.
    `constraints_func` gives a finished trial's constraints, each of which holds at 0 or below.
    """

    def __init__(
        self,
        *,
        seed: int | None = None,
        constraints_func: Callable[[FrozenTrial], Sequence[float]] | None = None,
    ) -> None:
        self._seed = random.SystemRandom().getrandbits(32) if seed is None else int(seed) % 2**64
        self._constraints_func = constraints_func
        self._lock = threading.Lock()
        self._study: object = None
        self._mirrors: list[Mirror] = []
        # By running trial: the values chosen for it, each with the distribution that was assumed.
        self._plans: dict[object, dict[str, tuple[Any, BaseDistribution]]] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {"seed": self._seed, "constraints_func": self._constraints_func}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Sampler.__init__(self, **state)

    def infer_relative_search_space(
        self, study: Study, trial: FrozenTrial
    ) -> dict[str, BaseDistribution]:
        # Only sample_independent() is told each distribution as the objective now gives it.
        return {}

    def sample_relative(
        self, study: Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]
    ) -> dict[str, Any]:
        return {}

    def sample_independent(
        self,
        study: Study,
        trial: FrozenTrial,
        param_name: str,
        param_distribution: BaseDistribution,
    ) -> Any:
        if len(study.directions) > MAX_OBJECTIVES:
            raise ValueError(f"cairn takes at most {MAX_OBJECTIVES} objectives")
        with self._lock:
            plan = self._plan(study, trial, param_name, param_distribution)
        if plan.get(param_name, (None, None))[1] == param_distribution:
            return plan[param_name][0]
        # Seeded by the trial, so that a resumed study does not repeat its start.
        seed = random.Random(f"{self._seed} {trial.number} {param_name}").getrandbits(32)
        return RandomSampler(seed).sample_independent(study, trial, param_name, param_distribution)

    def after_trial(
        self, study: Study, trial: FrozenTrial, state: TrialState, values: Sequence[float] | None
    ) -> None:
        with self._lock:
            self._plans.pop(_identity(trial), None)
        if self._constraints_func is not None:
            _process_constraints_after_trial(self._constraints_func, study, trial, state)

    def _plan(
        self, study: Study, trial: FrozenTrial, name: str, distribution: BaseDistribution
    ) -> dict[str, tuple[Any, BaseDistribution]]:
        plan = self._plans.get(_identity(trial), {})
        if name in plan and plan[name][1] == distribution:
            return plan
        # Not study.get_trials(), which Hyperband's pruner narrows to one bracket.
        trials = Study.get_trials(study, deepcopy=False)
        if (known := (study._storage, study.study_name, _identity(trials[0]))) != self._study:
            self._study, self._mirrors = known, []
        trials = [other for other in trials if other.number != trial.number]
        outcomes = Outcomes.of(study.directions, trials if self._constraints_func else [])
        given = {**trial.system_attrs.get("fixed_params", {}), **trial.params}
        stated = {**trial.distributions, name: distribution}
        if _identity(trial) not in self._plans:
            plan = self._ask(trials, trial.number, outcomes, stated, given, whole=True)
            self._plans[_identity(trial)] = plan
        if (name not in plan or plan[name][1] != distribution) and can_model(distribution):
            # The whole study did not foresee this one, so ask the trials that had it. The rest of
            # the plan stands if it only lacked the parameter, and is made anew for a new range.
            if name not in plan:
                given = {key: value for key, (value, _) in plan.items()} | given
            alike = [other for other in trials if name in other.params]
            plan.update(self._ask(alike, trial.number, outcomes, stated, given, whole=False))
        return plan

    def _ask(
        self,
        trials: list[FrozenTrial],
        number: int,
        outcomes: Outcomes,
        stated: dict[str, BaseDistribution],
        given: dict[str, Any],
        *,
        whole: bool,
    ) -> dict[str, tuple[Any, BaseDistribution]]:
        finished = [other for other in trials if other.state.is_finished() and other.params]
        space = infer_space([other for other in trials if has_result(other)] or finished, stated)
        fixed = {
            name: given[name]
            for name, param in space.items()
            if name in given and holds(param.distribution, given[name])
        }
        if len(fixed) == len(space):
            return {}
        chosen = self._mirror(space, outcomes, whole).ask(trials, number, fixed)
        return {name: (value, space[name].distribution) for name, value in chosen.items()}

    def _mirror(self, space: Space, outcomes: Outcomes, whole: bool) -> Mirror:
        wanted = (space, outcomes, whole)
        known = [
            each for each in self._mirrors if (each.space, each.outcomes, each.whole) == wanted
        ]
        mirror = known[0] if known else Mirror(space, outcomes, whole, self._seed)
        others = [each for each in self._mirrors if each is not mirror]
        self._mirrors = [mirror, *others][:_KEPT_MIRRORS]
        return mirror
