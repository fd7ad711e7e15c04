"""A trial as Python sees it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from cairn._native import Handle, read


@dataclass(frozen=True)
class Trial:
    """A trial as it stood when it was read."""

    number: int
    status: Literal["pending", "done", "failed", "dropped", "frozen", "diverged"]
    params: dict[str, Any]
    """Those that apply, and any context."""
    values: dict[str, float | None]
    """By outcome, objectives first. With epochs, they are those of its best one."""
    from_epoch: int = field(repr=False)
    to_epoch: int = field(repr=False)
    curves: dict[str, dict[int, float]] = field(repr=False)
    """By outcome, and then by epoch."""
    labels: dict[str, str] = field(repr=False)
    excluded: bool = field(repr=False)
    seconds: float = field(repr=False)
    why: str | None = field(repr=False)
    note: str | None = field(repr=False)

    @property
    def value(self) -> float | None:
        """The first objective's."""
        return next(iter(self.values.values()))

    @property
    def epochs(self) -> range:
        """Those to train now, counted from 1."""
        return range(self.from_epoch + 1, self.to_epoch + 1)


def read_trials(handle: Handle, number: int = 0) -> list[Trial]:
    """That trial, or all of them."""
    return [
        Trial(
            number=found.pop("trial"),
            curves={name: dict(points) for name, points in found.pop("curves").items()},
            labels=found.pop("labels", {}),
            **found,
        )
        for found in read("trials", handle, number)["trials"]
    ]
