"""Training tasks for the PFNs: traces like an optimiser's on random functions.

Each trace depends only on the values observed so far, which leaves the posterior unbiased.
"""

from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor

from models.train.alpha.functions import DIMS, Functions, Space
from models.train.nn.draws import chance, log_uniform, normal, take, uniform

QUERIES = 64
NEAR_OPTIMUM = 8  # extra queries, scored only when the network is told x*
TRACES = 4  # per function
ROUNDS = (3, 5, 8, 12, 18, 26, 39, 56, 76, 100, 127)


class Tasks(NamedTuple):
    """Points are x*, the observations, the queries. Values are standardised on the observations."""

    x: Tensor  # [B, 1+N+M, D]
    y: Tensor  # [B, 1+N+M] with noise
    f: Tensor  # [B, 1+N+M] without; f[:, 0] is f*
    rows: Tensor  # [B, N] observations that exist
    cols: Tensor  # [B, D] 1 for a number, 1/levels for a level of a category, 0 for padding

    def observed(self) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The kernel layers' arguments."""
        return self.x, self.y[:, 1 : self.rows.shape[1] + 1], self.rows, self.cols


def perturb(centres: Tensor) -> Tensor:
    b, k, d = centres.shape
    moved = (
        centres
        + log_uniform(0.006, 0.35, b, k, 1) * normal(b, k, d) * (0.5 * normal(b, k, d)).exp()
    )
    return torch.where(
        chance(chance(0.3, b, k, 1) * 0.25, b, k, d), uniform(-0.4, 1.4, b, k, d), moved
    ).clamp(0, 1)


def propose(
    x: Tensor, y: Tensor, seen: Tensor, count: int, explore: Tensor, greed: Tensor
) -> Tensor:
    """Points as an optimiser would place them: near the best so far, or anywhere, faces too."""
    b, n, d = x.shape
    order = y.masked_fill(torch.arange(n) >= seen, -torch.inf).argsort(1, descending=True)
    rank = (-(1 - torch.rand(b, count)).log() * greed).long().minimum(seen - 1)
    parents = take(x, order.gather(1, rank))
    local = torch.where(chance(0.03, b, count, 1), parents, perturb(parents))
    margin = chance(0.5, b, 1, 1) * torch.rand(b, count, 1).square()
    anywhere = (torch.rand(b, count, d) * (1 + 2 * margin) - margin).clamp(0, 1)
    return torch.where(chance(explore, b, count)[..., None], anywhere, local)


def sample_tasks(count: int, fewest: int, most: int) -> Tasks:
    """`count` tasks with between `fewest` and `most` observations; `most` is one of ROUNDS."""
    b, d = count, DIMS
    function = Functions(count // TRACES)
    space = Space(*(t.repeat_interleave(TRACES, 0) for t in function.space))
    cols, optimum = space.cols, function.optimum.repeat_interleave(TRACES, 0)
    noise = torch.where(
        chance(0.35, b, 1), log_uniform(5e-4, 1e-2, b, 1), log_uniform(0.01, 1.2, b, 1)
    )
    outliers = chance(0.1, b, 1) * 0.06

    def observe(x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        x = space.snap(x, uniform(0.1, 0.7, *x.shape[:2], 1))
        f = function(x)
        return x, f + noise * normal(*f.shape) * (1 + 5 * chance(outliers, *f.shape)), f

    explore = uniform(0.05, 1.15, b, 1).square().clamp(min=0.05)
    greed = log_uniform(0.3, 4, b, 1)
    trace: tuple[Tensor, ...] = observe(torch.rand(b, ROUNDS[0], d))
    for start, end in pairwise(ROUNDS[: ROUNDS.index(most) + 1]):
        opening = start < cols.sum(1, keepdim=True) + 2
        seen = torch.full((b, 1), start)
        fresh = observe(propose(trace[0], trace[1], seen, end - start, explore + opening, greed))
        trace = tuple(torch.cat(pair, 1) for pair in zip(trace, fresh, strict=True))

    seen = torch.randint(fewest, most + 1, (b, 1))
    queries = observe(
        propose(trace[0], trace[1], seen, QUERIES, torch.full((b, 1), 0.35), greed + 1)
    )
    near = observe(perturb(optimum.expand(b, NEAR_OPTIMUM, d)))
    best = function(optimum)
    x, y, f = (
        torch.cat(parts, 1)
        for parts in zip((optimum, best, best), trace, queries, near, strict=True)
    )
    top = f.argmax(1, keepdim=True)  # the ascent can miss; no sampled point may beat x*
    x[:, :1], f[:, :1] = take(x, top), take(f, top)

    rows = torch.arange(most) < seen
    mean = (y[:, 1 : most + 1] * rows).sum(1, keepdim=True) / seen
    spread = (
        (((y[:, 1 : most + 1] - mean).square() * rows).sum(1, keepdim=True) / seen)
        .sqrt()
        .clamp(min=1e-3)
    )
    order = torch.randperm(b)
    return Tasks(
        *(
            t[order]
            for t in (x * (cols[:, None] > 0), (y - mean) / spread, (f - mean) / spread, rows, cols)
        )
    )
