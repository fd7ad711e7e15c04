"""The space that an Optuna objective has shown so far, in cairn's terms."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any, TypeAlias

from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.trial import FrozenTrial

# Limits of cairn's. A parameter past them is drawn at random.
_MAX_PARAMS, _MAX_LEVELS, _MAX_STEPS, _MAX_BOUND = 256, 1000, 1e14, 1e150
# With more choices than this, a parameter would explain any other's absence by chance.
_MAX_BRANCHES = 32


@dataclass(frozen=True)
class Param:
    alias: str
    """Its name in cairn, which has a few of its own and ignores case."""
    distribution: BaseDistribution
    parent: str | None = None
    when: frozenset[str] = frozenset()
    """The parent's values, as words, at which it applies."""


Space: TypeAlias = dict[str, Param]


def holds(distribution: BaseDistribution, value: Any) -> bool:
    try:
        return distribution._contains(distribution.to_internal_repr(value))
    except ValueError:
        return False


def _is_ordered(choices: tuple[Any, ...]) -> bool:
    numbers = all(type(choice) in (int, float) and abs(choice) < 2**53 for choice in choices)
    return numbers and len(set(choices)) == len(choices)


def _steps(distribution: FloatDistribution | IntDistribution) -> float | None:
    size = max(abs(distribution.low), abs(distribution.high))
    step = distribution.step
    return step if step and size / step <= _MAX_STEPS else None


def spec(distribution: BaseDistribution) -> str:
    if isinstance(distribution, CategoricalDistribution):
        return ",".join(dict.fromkeys(word(distribution, each) for each in distribution.choices))
    assert isinstance(distribution, (FloatDistribution, IntDistribution))
    step = f":{distribution.step}" if _steps(distribution) else ""
    return f"{distribution.low}..{distribution.high}{step}{':log' if distribution.log else ''}"


def word(distribution: BaseDistribution, value: Any) -> str:
    """Raises ValueError for a value that is not one of the choices."""
    internal = distribution.to_internal_repr(value)
    if not isinstance(distribution, CategoricalDistribution):
        return repr(internal)
    return repr(float(value)) if _is_ordered(distribution.choices) else f"choice{internal}"


def value_of(distribution: BaseDistribution, setting: Any) -> Any:
    if isinstance(distribution, CategoricalDistribution):
        if isinstance(setting, str):
            return distribution.choices[int(setting.removeprefix("choice"))]
        return distribution.choices[distribution.choices.index(setting)]
    assert isinstance(distribution, (FloatDistribution, IntDistribution))
    low, high = distribution.low, distribution.high
    if isinstance(distribution, IntDistribution):
        return min(
            max(low + round((setting - low) / distribution.step) * distribution.step, low), high
        )
    return float(min(max(setting, low), high))


def _choice_count(distribution: BaseDistribution) -> float:
    if isinstance(distribution, CategoricalDistribution):
        return len({distribution.to_internal_repr(choice) for choice in distribution.choices})
    assert isinstance(distribution, (FloatDistribution, IntDistribution))
    step = _steps(distribution)
    return (distribution.high - distribution.low) / step + 1 if step else math.inf


def can_model(distribution: BaseDistribution) -> bool:
    if isinstance(distribution, CategoricalDistribution):
        return len(distribution.choices) <= _MAX_LEVELS and _choice_count(distribution) > 1
    if not isinstance(distribution, (FloatDistribution, IntDistribution)) or distribution.single():
        return False
    low, high = distribution.low, distribution.high
    size = max(abs(low), abs(high))
    tiny = distribution.log and low < 1 / _MAX_BOUND
    return size <= _MAX_BOUND and size / (high - low) <= _MAX_STEPS and not tiny


def _condition(name: str, parent: str, space: Space, trials: list[FrozenTrial]) -> frozenset[str]:
    """The parent's values at which the trials have that parameter; none if it does not decide."""
    distribution = space[parent].distribution
    present: dict[str, bool] = {}
    for trial in trials:
        has = name in trial.params
        if parent not in trial.params:
            if has:
                return frozenset()
            continue
        value = trial.params[parent]
        if holds(distribution, value) and present.setdefault(word(distribution, value), has) != has:
            return frozenset()
    return frozenset(value for value, has in present.items() if has)


def infer_space(trials: list[FrozenTrial], stated: dict[str, BaseDistribution]) -> Space:
    """The parameters that all the trials have, and those whose absence another's value explains.

    Each has its latest distribution, or else the one that is `stated`.
    """
    counts: Counter[str] = Counter()
    latest: dict[str, BaseDistribution] = {}
    for trial in trials:
        counts.update(trial.params.keys())
        latest.update(trial.distributions)
    aliases = {name: f"p{i}" for i, name in enumerate(latest)}
    space: Space = {}
    parents: list[str] = []
    # A parent is in more trials than its children, and so comes first.
    for name, count in counts.most_common():
        distribution, alias = stated.get(name, latest[name]), aliases[name]
        if len(space) == _MAX_PARAMS or not can_model(distribution):
            continue
        if count == len(trials):
            space[name] = Param(alias, distribution)
        else:
            found = ((parent, _condition(name, parent, space, trials)) for parent in parents)
            if not (condition := next((each for each in found if each[1]), None)):
                continue
            space[name] = Param(alias, distribution, *condition)
        # Not a float on steps, which Optuna and cairn round differently.
        exact = not isinstance(distribution, FloatDistribution)
        if exact and _choice_count(distribution) <= _MAX_BRANCHES:
            parents.append(name)
            parents.sort(key=lambda parent: _choice_count(space[parent].distribution))
    return space
