"""Whole freeze-thaw tasks: random search spaces, variations on curves, and parametric curves."""

from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from models.train.corpus import store
from models.train.nn.draws import chance, log_uniform, normal, ranks, take, uniform

DIMS, CONFIGS, STEPS = 16, store.CONFIGS, store.RECORDS


class Curves(NamedTuple):
    x: Tensor  # [B,CONFIGS,DIMS] in the unit cube, zero in absent dimensions
    y: Tensor  # [B,CONFIGS,STEPS] in [0,1], higher is better
    cols: Tensor  # [B,DIMS]

    def draw(self, count: int) -> "Curves":
        index = torch.randint(len(self.x), (count,))
        return Curves(*(t[index] for t in self))


def read_corpus(path: Path) -> Curves:
    x, dims, y = (torch.tensor(a) for a in store.load(path))
    return Curves(F.pad(x, (0, DIMS - x.shape[2])), y, torch.arange(DIMS) < dims[:, None])


def standardise(t: Tensor) -> Tensor:
    return (t - t.mean(1, keepdim=True)) / (t.std(1, keepdim=True) + 1e-6)


def landscape(count: int, fields: int) -> tuple[Tensor, Tensor, Tensor]:
    """Configurations, their dimensions, and smooth random fields on them [B,CONFIGS,fields].

    Field 0 is quality and has a ridge, as around a good learning rate; field 1 is speed and climbs
    across it.
    """
    b, d = count, DIMS
    dims = torch.where(chance(0.85, b, 1), uniform(1.5, 11, b, 1), uniform(1, d + 1, b, 1)).floor()
    cols = torch.arange(d) < dims
    levels = uniform(1, 5, b, 1, d).floor()
    x = torch.rand(b, CONFIGS, d)
    x = torch.where(chance(0.15, b, 1, d), (x * (levels + 1)).floor() / levels, x) * cols[:, None]
    weight = F.normalize((uniform(0.4, 1.5, b, 1) * normal(b, d)).exp() * cols, dim=1)[..., None]
    omega = normal(b, d, 48) * weight * log_uniform(1.5, 7, b, 1, 1)
    g = standardise((x @ omega + uniform(0, 2 * torch.pi, b, 1, 48)).cos() @ normal(b, 48, fields))
    across = standardise(x @ (weight * normal(b, d, 1)))[..., 0]
    bowl = standardise((x - torch.rand(b, 1, d)).square() @ weight.square())[..., 0]
    ridge = standardise((across - 0.8 * normal(b, 1).abs()).square())
    g[..., 0] -= uniform(0, 2, b, 1) * ridge + uniform(0, 1.5, b, 1) * bowl
    g[..., 1] += uniform(0, 3, b, 1) * across
    return (
        x,
        cols,
        standardise(standardise(g) + log_uniform(0.02, 0.6, b, 1, 1) * normal(b, CONFIGS, fields)),
    )


def rearrange(y: Tensor) -> Curves:
    """The same curves on a new landscape: late values follow field 0, early ones field 1."""
    x, cols, g = landscape(len(y), 2)

    def order(coarse: Tensor, fine: Tensor) -> Tensor:
        return (ranks(coarse) // 6 * CONFIGS + ranks(fine)).argsort(1)

    late, early = y[..., -10:].mean(-1), y[..., :5].mean(-1)
    return Curves(take(x, order(g[..., 0], g[..., 1])), take(y, order(late, early)), cols)


def vary(y: Tensor) -> Tensor:
    """Change each task's noise level, pace, and the range and curvature of its metric."""
    b = len(y)
    time = torch.arange(STEPS).float()
    width = (0.25 + 0.16 * time).minimum(0.5 + 0.5 * (STEPS - 1 - time)).clamp(max=4)
    smooth = y @ (-0.5 * ((time[:, None] - time) / width).square()).softmax(0)
    kept = torch.where(chance(0.5, b, 1, 1), 1.0, log_uniform(0.04, 1, b, 1, 1))
    y = smooth + kept * (y - smooth)
    haste = chance(kept < 0.5, b, 1, 1) & chance(0.6, b, 1, 1)
    at = ((time + 1) / STEPS) ** torch.where(haste, uniform(0.45, 1, b, 1, 1), 1.0) * STEPS - 1
    y = y @ (1 - (time[:, None] - at).abs()).clamp(min=0)
    y = y.clamp(0, 1) ** (chance(0.5, b, 1, 1) * 0.35 * normal(b, 1, 1)).exp()
    high = y.amax((1, 2), keepdim=True) + 1e-3
    top = 1 - log_uniform(0.003, 0.95, b, 1, 1) ** 0.6
    bottom = top * uniform(-0.5, 0.9, b, 1, 1) * chance(0.7, b, 1, 1)
    return torch.where(chance(0.6, b, 1, 1), bottom + (top - bottom) * y / high, y).clamp(0, 1)


def parametric(count: int) -> Curves:
    """Saturating curves with delays, overfitting, schedules and collapses, which a corpus lacks."""
    b = count
    x, cols, g = landscape(b, 7)
    quality, speed, shape, decline, delay, jitter, fragile = g[..., None].unbind(2)
    t = torch.arange(1, STEPS + 1) / STEPS
    cosine = t + (torch.pi * t).sin() / torch.pi
    annealed = chance(0.4, b, 1, 1)
    clock = torch.where(annealed, cosine, t)
    pace = (
        uniform(0.5, 4, b, 1, 1)
        + uniform(0.2, 1.3, b, 1, 1) * (speed + uniform(0, 1, b, 1, 1) * quality)
    ).exp()
    u = (pace * clock) ** (0.35 * normal(b, 1, 1) + uniform(0, 0.5, b, 1, 1) * delay).exp()
    power = (normal(b, 1, 1) + 0.5 * shape).exp()
    progress = 1 - (1 + u / power) ** -power
    drop = (
        (t > uniform(0.3, 0.9, b, 1, 1))
        * chance(0.15, b, 1, 1)
        * uniform(0, 0.15, b, 1, 1)
        * speed.sigmoid()
    )
    overfit = (
        chance(0.4, b, 1, 1)
        * log_uniform(0.01, 0.4, b, 1, 1)
        * (decline + speed).sigmoid()
        * (u / 8).log1p()
    )
    level = (uniform(0.5, 2.5, b, 1, 1) * quality + 1.8 * normal(b, 1, 1)).sigmoid()
    start = torch.rand(b, 1, 1).square() * 0.8
    end = start + (1 - start) * uniform(0.1, 1, b, 1, 1).sqrt()
    gained = (
        level
        * (progress * 0.9 + drop - overfit)
        * ~((t > torch.rand(b, CONFIGS, 1)) & (fragile > uniform(1, 6, b, 1, 1)))
    )
    sigma = (
        log_uniform(3e-4, 0.03, b, 1, 1)
        * (0.5 * jitter + 0.5 * speed).exp()
        * torch.where(annealed, 1.05 - t, 1.0)
    )
    noise = normal(b, CONFIGS, STEPS) * (0.4 * normal(b, CONFIGS, STEPS)).exp()
    noise = noise + uniform(0, 0.9, b, 1, 1) * noise.roll(1, 2)
    return Curves(x, (start + (end - start) * (gained + sigma * noise)).clamp(0, 1), cols)
