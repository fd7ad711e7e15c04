"""Raw runs as the DA-PFN sees them in the program.

This follows scale.c, timeline.c and model.c in core/thaw; a test holds the two together.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from models.train.dabo.curves import STEPS
from models.train.dabo.episodes import epoch_of
from models.train.thaw.studies import Run, Study

KNEE_PLACE, BEST_PLACE = 0.15, 0.4
LEAST_GAP = 0.02
GAPS_PER_RUN = 3


class Scale(NamedTuple):
    """A straight line from an ordinary first merit up to the best, flattening towards 0 below."""

    knee: float
    unit: float
    power: float  # below 1 where the line is bent to magnify values near a natural limit

    def to_unit(self, merit: np.ndarray) -> np.ndarray:
        rise = (merit - self.knee) / self.unit
        below = KNEE_PLACE / (1 - rise.clip(max=0) / KNEE_PLACE)
        gap = (1 - rise / (1 - KNEE_PLACE)).clip(min=0)
        return np.where(rise >= 0, 1 - (1 - KNEE_PLACE) * gap**self.power, below)

    def from_unit(self, place: np.ndarray) -> np.ndarray:
        below = KNEE_PLACE * (1 - KNEE_PLACE / place.clip(min=1e-9))
        gap = ((1 - place) / (1 - KNEE_PLACE)).clip(0, 1) ** (1 / self.power)
        above = (1 - KNEE_PLACE) * (1 - gap)
        return self.knee + self.unit * np.where(place >= KNEE_PLACE, above, below)


def fit_scale(runs: Sequence[Run]) -> Scale:
    merits = np.concatenate([run.merits for run in runs])
    firsts = np.sort([run.merits[0] for run in runs if len(run.merits)])
    best, top, knee = merits.max(), firsts[-1], float(np.median(firsts))
    if knee == best:
        knee = merits.min()
    if size := max(abs(top), best - top):
        knee = max(knee, top - 10 * size)
    if knee == best:
        knee = best - (abs(best) / 2 or 1)
    limit = next(limit for limit in (0, 1, 100, math.inf) if best <= limit) if merits.any() else 1
    unit = min((best - knee) / (BEST_PLACE - KNEE_PLACE), (limit - knee) / (1 - KNEE_PLACE))
    gap = 1 - (best - knee) / (limit - knee)
    return Scale(knee, unit, math.log(LEAST_GAP, gap) if 0 < gap < LEAST_GAP else 1)


class Timeline:
    """A step is one epoch, or one validation, or a fiftieth of a run, whichever is longest."""

    def __init__(self, study: Study) -> None:
        reports = [run.epochs for run in study.runs if len(run.epochs)]
        gaps = sorted(gap for epochs in reports for gap in np.diff(epochs[: GAPS_PER_RUN + 1]))
        gaps = gaps or sorted(epochs[0] for epochs in reports)
        self.span = study.epochs
        self.steps = int(np.clip(self.span // gaps[len(gaps) // 4], 1, STEPS))
        # What each of the network's grid points shows.
        self.grid_steps = 1 + epoch_of(torch.tensor([[self.steps]]))[0].cpu().numpy()
        self.grid_epochs = self.grid_steps * self.span // self.steps

    def steps_of(self, run: Run) -> np.ndarray:
        return (run.epochs * self.steps + self.span - 1) // self.span

    def draw(self, run: Run, scale: Scale) -> tuple[np.ndarray, int]:
        """The curve [STEPS], straight between reports and 0 after the last, and its length."""
        seen = self.steps_of(run).max(initial=0)
        y = np.zeros(STEPS)
        if seen:
            y = np.interp(self.grid_epochs, run.epochs, scale.to_unit(run.merits))
        return y * (self.grid_steps <= seen), int((self.grid_steps <= seen + run.collapsed).sum())

    def known(self, run: Run) -> np.ndarray:
        """Which grid points have a report in their step, or follow a collapse."""
        steps = self.steps_of(run)
        after = self.grid_steps > steps.max(initial=0)
        return np.isin(self.grid_steps, steps) | (after & run.collapsed)

    def cut(self, run: Run, length: int) -> Run:
        """The run when it first filled `length` grid points, or as it is if it never did."""
        count = int(np.searchsorted(run.epochs, self.grid_epochs[length - 1])) + 1 if length else 0
        return Run(
            run.epochs[:count], run.merits[:count], run.collapsed and count > len(run.epochs)
        )
