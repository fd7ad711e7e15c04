"""Training episodes from a real study: some of its runs, wound back, and what came next.

A run went on only while it looked good, so learning from just the values that exist would teach
that every run improves. Where a run was frozen, its future is therefore drawn from a fixed
network that sees all that the run did report, as in multiple imputation.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from models.train.dabo.curves import STEPS
from models.train.dabo.difficulty import compress, latest, measure
from models.train.dabo.episodes import DTW_PAIRS, UNKNOWN, Episodes, points_ahead, run_lengths
from models.train.dabo.surrogate import DaPfn
from models.train.thaw.studies import Run, Study
from models.train.thaw.view import Timeline, fit_scale

MAX_RUNS = 96  # in one episode
FOLDS = 5  # every fifth run is held out


def is_held_out(count: int) -> Tensor:
    return torch.arange(count) % FOLDS == FOLDS - 1


def draw_all(timeline: Timeline, runs: Sequence[Run], by: Sequence[Run]) -> tuple[Tensor, Tensor]:
    """Curves [T,STEPS] and lengths [T], on the scale that the runs `by` give."""
    scale = fit_scale(by)
    curves, lengths = zip(*(timeline.draw(run, scale) for run in runs), strict=True)
    return torch.tensor(np.array(curves), dtype=torch.float32), torch.tensor(lengths)


class Lessons:
    def __init__(self, study: Study, teacher: DaPfn) -> None:
        self.study, self.teacher = study, teacher
        self.timeline = Timeline(study)
        self.held_out = is_held_out(len(study.runs))

    def sample(self, count: int, held_out: bool = False) -> Episodes:
        """Held-out runs never appear in training; with `held_out`, only they are scored."""
        episodes = [self.episode(held_out) for _ in range(count)]
        return Episodes(*(torch.cat(parts) for parts in zip(*episodes, strict=True)))

    def episode(self, held_out: bool) -> Episodes:
        pool = (~self.held_out | held_out).nonzero()[:, 0]
        while True:
            chosen = pool[torch.randperm(len(pool))[:MAX_RUNS]].tolist()
            runs = [self.study.runs[i] for i in chosen]
            if len(runs[0].merits):  # or there might be nothing to fit a scale to
                break
        x = torch.tensor(self.study.x[chosen], dtype=torch.float32)
        whole = self.pose(x, runs)
        past = self.wind_back(runs, whole)
        e = self.pose(x, past)
        future = self.future(runs, past, whole._replace(asked=e.asked))
        future[self.held_out[chosen] != held_out] = UNKNOWN
        return e._replace(y=torch.where(torch.arange(STEPS) < e.length[..., None], e.y, future))

    def pose(self, x: Tensor, runs: Sequence[Run]) -> Episodes:
        """What the program would give the network for these runs, started ones first."""
        x, y, length = (t[None] for t in (x, *draw_all(self.timeline, runs, runs)))
        difficulty = compress(measure(x, y, length, len(runs), DTW_PAIRS))
        cols, steps = torch.ones_like(x[:, 0]).bool(), torch.tensor([[self.timeline.steps]])
        return Episodes(x, y, length, length > 0, cols, steps, difficulty, points_ahead(length))

    def wind_back(self, runs: Sequence[Run], whole: Episodes) -> list[Run]:
        started = torch.arange(len(runs)) <= torch.randint(len(runs), (1, 1))
        seen = torch.arange(STEPS) < whole.length[..., None]
        y = torch.where(seen, whole.y, latest(whole.y, whole.length)[..., None])
        lengths = run_lengths(y, started)[0].tolist()
        return [self.timeline.cut(run, length) for run, length in zip(runs, lengths, strict=True)]

    def future(self, runs: Sequence[Run], past: Sequence[Run], whole: Episodes) -> Tensor:
        """Values [T,STEPS] on the past's scale, since that of the whole would tell the best."""
        with torch.no_grad():
            drawn = self.teacher(whole).sample()[0].double().cpu().numpy()
        drawn = fit_scale(past).to_unit(fit_scale(runs).from_unit(drawn))
        y = torch.full((len(runs), STEPS), UNKNOWN)
        y.scatter_(1, whole.asked[0], torch.tensor(drawn, dtype=torch.float32))
        measured, length = draw_all(self.timeline, runs, past)
        known = torch.tensor(np.array([self.timeline.known(run) for run in runs]))
        between_reports = torch.arange(STEPS) < length[:, None]
        return torch.where(known, measured, y.masked_fill(between_reports, UNKNOWN))
