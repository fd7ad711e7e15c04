"""Training episodes for the DA-PFN: a task part-way through a freeze-thaw search.

Which configurations have started, and how far each has run, depends only on values
already observed, so the forecasts that the network learns are unbiased.
"""

from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor

from models.train.dabo.curves import (
    CONFIGS,
    STEPS,
    Curves,
    parametric,
    rearrange,
    standardise,
    vary,
)
from models.train.dabo.difficulty import compress, latest, measure
from models.train.nn.draws import chance, log_uniform, normal, ranks, take, uniform
from models.train.nn.layers import squared_distance

RUNGS = (1, 2, 3, 5, 9, 16, 28, 50)
DTW_PAIRS = 48  # sampled in training; the program takes all
UNKNOWN = -1.0  # in place of a value that a real run did not report


class Episodes(NamedTuple):
    x: Tensor  # [B,T,D]; started configurations come first
    y: Tensor  # [B,T,STEPS] whole curves, of which the network sees `length` points
    length: Tensor  # [B,T]
    keys: Tensor  # [B,N] started
    cols: Tensor  # [B,D]
    epochs: Tensor  # [B,1] distinct points in a whole curve
    difficulty: Tensor  # [B,T,8] compressed features
    asked: Tensor  # [B,T,3] grid points to forecast


def epoch_of(epochs: Tensor) -> Tensor:
    """The epoch, from 0, that each grid point shows when a run has `epochs` [B,1] of them."""
    return (2 * torch.arange(STEPS) * (epochs - 1) + STEPS - 1) // (2 * (STEPS - 1))


def mixed_tasks(count: int, corpus: Curves, generated: Curves) -> Curves:
    """Half generated tasks, a third measured (half on new landscapes), a sixth parametric."""
    sixth = count // 6
    native, drawn = corpus.draw(sixth), generated.draw(count - 4 * sixth)
    flipped = torch.where(chance(0.5, sixth, 1, native.x.shape[2]), 1 - native.x, native.x)
    warped = flipped ** (0.25 * normal(sixth, 1, native.x.shape[2])).exp() * native.cols[:, None]
    parts = (
        Curves(warped, vary(native.y), native.cols),
        rearrange(vary(corpus.draw(sixth).y)),
        drawn._replace(y=torch.where(chance(0.5, len(drawn.y), 1, 1), vary(drawn.y), drawn.y)),
        rearrange(generated.draw(sixth).y),
        parametric(sixth),
    )
    order = torch.randperm(count)
    return Curves(*(torch.cat(t)[order] for t in zip(*parts, strict=True)))


def start_order(x: Tensor, first: Tensor, started: Tensor) -> Tensor:
    """A few configurations in the given order, then a leaning towards where those began well.

    Only `started` [B,1] of them will have shown a first value, so no more than that are read.
    """
    b = len(x)
    opening = log_uniform(3, 33, b, 1).long().minimum(started)
    known = torch.arange(32) < opening
    quality = (
        ranks(first[:, :32].masked_fill(~known, torch.inf) + 1e-6 * torch.rand(b, 32)) / opening
    )
    closeness = -squared_distance(x, x[:, :32]) / log_uniform(0.05, 0.5, b, 1, 1)
    promise = (closeness.masked_fill(~known[:, None], -torch.inf).softmax(2) @ quality[..., None])[
        ..., 0
    ]
    priority = chance(0.7, b, 1) * uniform(0, 2.5, b, 1) * standardise(promise) + normal(b, CONFIGS)
    return torch.where(torch.arange(CONFIGS) < opening, 1e3, priority).argsort(1, descending=True)


def run_lengths(y: Tensor, started: Tensor) -> Tensor:
    """Noisy successive halving, stopped at a random rung."""
    b, total = started.shape
    kept = uniform(0.2, 0.85, b, 1)
    blur = log_uniform(0.01, 1.5, b, 1)
    depth = torch.randint(0, 3 * len(RUNGS), (b, 1))
    length, alive = started.long(), started
    for rung, (low, high) in enumerate(pairwise(RUNGS)):
        standing = ranks(latest(y, length).masked_fill(~alive, -1) + 1e-6 * torch.rand(b, total))
        count = alive.sum(1, keepdim=True)
        merit = (standing / count.clamp(min=1) + blur * normal(b, total)).masked_fill(~alive, -1e3)
        places = (count * kept + 1.3 * torch.rand(b, 1)).floor()
        alive = alive & (ranks(-merit) < places) & (rung < depth)
        length = torch.where(
            alive, torch.randint(low + 1, high + 1 + 6 * (high == STEPS), (b, total)), length
        )
    return length.clamp(max=STEPS)


def whole_epochs(length: Tensor, epoch: Tensor) -> Tensor:
    """Lengths [B,T] on the grid, grown to the end of the epoch that they reach into."""
    reached = epoch.gather(1, (length - 1).clamp(min=0))
    return (epoch[:, None] <= reached[..., None]).sum(2) * (length > 0)


def points_ahead(length: Tensor) -> Tensor:
    """Three grid points to forecast for each curve: a far one, any one and a near one."""
    ahead = torch.rand(*length.shape, 3) ** torch.tensor([0.15, 1, 3])
    return (length[..., None] + ahead * (STEPS + 2 - length[..., None])).long().clamp(max=STEPS - 1)


def sample_episodes(
    count: int, corpus: Curves, generated: Curves, fewest: int, keys: int, total: int
) -> Episodes:
    """Between `fewest` and `keys` started configurations, and unstarted ones up to `total`."""
    x, y, cols = mixed_tasks(count, corpus, generated)
    epochs = torch.where(chance(0.7, count, 1), STEPS, log_uniform(3, STEPS, count, 1).long())
    epoch = epoch_of(epochs)
    y = y.gather(2, ((epoch + 1) * STEPS // epochs - 1)[:, None].expand_as(y))
    running = torch.randint(fewest, keys + 1, (count, 1))
    shuffle = torch.rand(count, CONFIGS).argsort(1)
    order = take(
        shuffle, start_order(take(x, shuffle), take(y[..., 0], shuffle), running)[:, :total]
    )
    x, y = take(x, order), take(y, order)

    started = torch.arange(total) < running
    length = whole_epochs(run_lengths(y, started), epoch)
    difficulty = compress(measure(x, y, length, keys, DTW_PAIRS))
    return Episodes(x, y, length, started[:, :keys], cols, epochs, difficulty, points_ahead(length))
