"""A cairn study in memory that follows an Optuna study, over one space."""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from optuna.study import StudyDirection
from optuna.trial import FrozenTrial, TrialState

import cairn
from cairn._space import Space, spec, value_of, word

MAX_OBJECTIVES, _MAX_OUTCOMES = 3, 12
_OVERTAKERS = 3


def has_result(trial: FrozenTrial) -> bool:
    pruned = trial.state == TrialState.PRUNED and bool(trial.intermediate_values)
    return trial.state == TrialState.COMPLETE or pruned


def _constraints(trial: FrozenTrial) -> Sequence[float]:
    return trial.system_attrs.get("constraints") or ()


def _under_way(trials: list[FrozenTrial]) -> list[FrozenTrial]:
    """A killed process leaves its trial running for ever, perhaps at the best point. So one no
    longer counts once later trials have finished, a few more than there are workers."""
    running = [trial for trial in trials if trial.state == TrialState.RUNNING]
    finished = [trial.number for trial in trials if trial.state.is_finished()]
    latest = finished[-len(running) - _OVERTAKERS :]
    oldest = latest[0] if len(latest) == len(running) + _OVERTAKERS else -1
    return [trial for trial in running if trial.number > oldest]


@dataclass(frozen=True)
class Outcomes:
    signs: tuple[int, ...]
    """Of each objective: 1 to minimise it, and -1 to maximise it."""
    bounds: int

    @staticmethod
    def of(directions: Sequence[StudyDirection], constrained: list[FrozenTrial]) -> Outcomes:
        signs = tuple(1 if each == StudyDirection.MINIMIZE else -1 for each in directions)
        bounds = max((len(_constraints(trial)) for trial in constrained), default=0)
        return Outcomes(signs, min(bounds, _MAX_OUTCOMES - len(signs)))

    def options(self) -> dict[str, Any]:
        return {
            "minimize": [f"y{i}" for i, sign in enumerate(self.signs) if sign > 0],
            "maximize": [f"y{i}" for i, sign in enumerate(self.signs) if sign < 0],
            "require": [f"c{i}<=0" for i in range(self.bounds)],
        }

    def result(self, trial: FrozenTrial, trials: list[FrozenTrial]) -> dict[str, float] | None:
        """None for a failure."""
        if not has_result(trial):
            return None
        complete = trial.state == TrialState.COMPLETE
        values = trial.values if complete else [self._pruned_value(trial, trials)]
        if not all(map(math.isfinite, values)):
            return None
        result = {f"y{i}": value for i, value in enumerate(values)}
        if self.bounds and (given := list(_constraints(trial))):
            # Where there are too many, the last outcome is the worst of the rest.
            last = min(self.bounds, len(given)) - 1
            result |= {f"c{i}": value for i, value in enumerate([*given[:last], max(given[last:])])}
        return result

    def _pruned_value(self, trial: FrozenTrial, trials: list[FrozenTrial]) -> float:
        """Its last report, but no better than the median of the complete trials before it, since
        what is reported need not be on the objective's scale."""
        sign = self.signs[0]
        value = sign * trial.intermediate_values[max(trial.intermediate_values)]
        earlier = [
            sign * other.values[0]
            for other in trials
            if other.number < trial.number and other.state == TrialState.COMPLETE
        ]
        earlier = [each for each in earlier if math.isfinite(each)]
        return float(sign * max(value, statistics.median(earlier or [value])))


class Mirror:
    def __init__(self, space: Space, outcomes: Outcomes, whole: bool, seed: int) -> None:
        """It is `whole` if every trial of Optuna's belongs in it."""
        self.space, self.outcomes, self.whole = space, outcomes, whole
        self._study = cairn.create(
            params={param.alias: spec(param.distribution) for param in space.values()},
            when=[
                f"{param.alias} if {space[param.parent].alias}={','.join(sorted(param.when))}"
                for param in space.values()
                if param.parent is not None
            ],
            seed=seed,
            **outcomes.options(),
        )
        # Both are by Optuna's numbers.
        self._pending: dict[int, cairn.Trial] = {}
        self._recorded: set[int] = set()

    def ask(self, trials: list[FrozenTrial], number: int, fixed: dict[str, Any]) -> dict[str, Any]:
        """Values for the trial with that number, or none if every choice has been tried."""
        self._follow(trials, number)
        if number in self._pending and fixed:
            self._study.drop(self._pending.pop(number))
        if number not in self._pending and not self._suggest(number, self._words(fixed)):
            return {}
        return self._values(self._pending[number])

    def _values(self, suggested: cairn.Trial) -> dict[str, Any]:
        return {
            name: value_of(param.distribution, suggested.params[param.alias])
            for name, param in self.space.items()
            if param.alias in suggested.params
        }

    def _began_as(self, trial: FrozenTrial, suggested: cairn.Trial) -> bool:
        """Whether an objective that gave up before it had asked for everything had these values."""
        values = self._values(suggested)
        shared = values.keys() & trial.params.keys()
        return bool(shared) and all(values[name] == trial.params[name] for name in shared)

    def _suggest(self, number: int, fixed: dict[str, str]) -> bool:
        try:
            self._pending[number] = self._study.ask(fix=fixed)
        except cairn.Exhausted:
            return False
        return True

    def _words(self, params: dict[str, Any]) -> dict[str, str]:
        """Of those parameters that apply."""
        words: dict[str, str] = {}
        for name, param in self.space.items():
            parent = None if param.parent is None else self.space[param.parent].alias
            if name in params and (parent is None or words.get(parent) in param.when):
                words[param.alias] = word(param.distribution, params[name])
        return words

    def _settings(self, trial: FrozenTrial) -> dict[str, str] | None:
        """None unless it has a value for each parameter that applies."""
        try:
            words = self._words(trial.params)
        except ValueError:
            return None
        for param in self.space.values():
            applies = (
                param.parent is None or words.get(self.space[param.parent].alias) in param.when
            )
            if applies and param.alias not in words:
                return None
        return words

    def _follow(self, trials: list[FrozenTrial], asking: int) -> None:
        for trial in trials:
            if trial.number not in self._recorded and trial.state.is_finished():
                self._record(trial, self.outcomes.result(trial, trials))
        running = _under_way(trials)
        for number in self._pending.keys() - {asking, *(trial.number for trial in running)}:
            self._study.drop(self._pending.pop(number))
        for trial in running:
            if trial.number in self._pending:
                continue
            if (settings := self._settings(trial)) is not None:
                self._pending[trial.number] = self._study.add(settings)
            elif self.whole and trial.number < asking:
                # Its process may be choosing this very point, from the same seed.
                self._suggest(trial.number, {})

    def _record(self, trial: FrozenTrial, result: dict[str, float] | None) -> None:
        settings = self._settings(trial)
        pending = self._pending.pop(trial.number, None)
        self._recorded.add(trial.number)
        if pending and settings is not None and result:
            self._study.tell(pending, result, set=settings)
        elif pending and settings is not None:
            self._study.fail(pending, set=settings)
        elif pending and not result and self._began_as(trial, pending):
            self._study.fail(pending)
        elif pending:
            self._study.drop(pending)
        elif settings is not None:
            self._study.add(settings, result, failed=not result)
