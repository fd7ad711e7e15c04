"""The learned prior: a 1-D U-Net that draws learning curves given their difficulty."""

from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from models.train.dabo.curves import CONFIGS, STEPS, Curves, landscape
from models.train.dabo.difficulty import compress, config_features, measure
from models.train.nn.draws import normal, ranks, take
from models.train.nn.layers import Mlp, fused, gelu, half, norm

WIDTHS = (32, 64, 96, 128)
PADDED = 56  # the last value is repeated so that the length halves three times
NOISE_STEPS = 1000
QUANTILES = (0, 0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.98, 1)
MARKS = (0, 1, 2, 4, 7, 11, 17, 25, 34, 42)
PROFILE = 3 + len(QUANTILES) + len(MARKS) + 4
KEPT_PROFILES = 256


class Examples(NamedTuple):
    shape: Tensor  # [B,PADDED]
    task: Tensor  # [B,PROFILE]
    config: Tensor  # [B,4]
    curve: Tensor  # [B,4]


def to_shape(y: Tensor, level: Tensor) -> Tensor:
    """A curve relative to its final level, magnified near it."""
    return ((y - level) / 0.01).asinh() / 2


def config_condition(x: Tensor, level: Tensor) -> Tensor:
    """ψ, then the final level and its rank in the task: what the model knows of λ."""
    psi = config_features(x, level, torch.ones_like(level, dtype=torch.bool)) / torch.tensor(
        [1e-5, 1e-2]
    )
    return torch.cat(
        [
            psi.asinh() / 2 - 2,
            torch.stack([level, ranks(level) / (level.shape[1] - 1)], -1) * 4 - 2,
        ],
        -1,
    )


def examples(tasks: Curves) -> Examples:
    """A row per curve. A task's profile is φ, its levels, and its better half's shape and noise."""
    level, configs = tasks.y[..., -5:].mean(-1), tasks.y.shape[1]
    features = compress(
        measure(tasks.x, tasks.y, torch.full_like(level, STEPS, dtype=torch.long), configs, 32)
    )
    shape = to_shape(tasks.y, level[..., None])
    better = level.topk(configs // 2).indices
    rough = take(tasks.y, better).diff(n=2).abs().unflatten(2, (2, -1)).mean(3).median(1).values
    profile = torch.cat(
        [
            features[:, 0, :3] / 2 - 1.5,
            level.quantile(torch.tensor(QUANTILES), 1).T * 4 - 2,
            take(shape, better)[..., list(MARKS)].mean(1),
            tasks.y[..., 0].quantile(torch.tensor([0.1, 0.9]), 1).T * 4 - 2,
            (rough / 3e-4).asinh() / 2 - 1.5,
        ],
        1,
    )
    curve = F.pad(features[..., 5:] / 2, (0, 1), value=1.0)
    padded = torch.cat([shape, shape[..., -1:].expand(-1, -1, PADDED - STEPS)], -1)
    rows = (
        padded,
        profile[:, None].expand(-1, configs, -1),
        config_condition(tasks.x, level),
        curve,
    )
    return Examples(*(t.flatten(0, 1) for t in rows))


def signal_and_noise(step: Tensor) -> tuple[Tensor, Tensor]:
    """√ᾱ and √(1−ᾱ) of the cosine schedule."""
    angle = step / NOISE_STEPS * torch.pi / 2
    return angle.cos(), angle.sin()


class Stage(nn.Module):
    """Two width-3 convolutions, then cross-attention to the four condition tokens."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(3 * width, width), nn.Linear(3 * width, width)
        self.film = nn.Linear(128, 2 * width)
        self.query, self.key = nn.Linear(width, 32, bias=False), nn.Linear(64, 32, bias=False)
        self.value = nn.Linear(64, width, bias=False)
        for t in (self.second.weight, self.second.bias, self.film.weight, self.value.weight):
            nn.init.zeros_(t)

    def forward(self, x: Tensor, tokens: Tensor, summary: Tensor) -> Tensor:
        def window(t: Tensor) -> Tensor:
            t = F.pad(t, (0, 0, 1, 1))
            return torch.cat([t[:, :-2], t[:, 1:-1], t[:, 2:]], -1)

        scale, shift = self.film(summary)[:, None].chunk(2, -1)
        x = x + self.second(window(gelu(self.first(window(norm(x))) * (1 + scale) + shift)))
        share = (self.query(norm(x)) @ self.key(tokens).mT * 32**-0.5).softmax(-1)
        return x + share.to(x.dtype) @ self.value(tokens)


class CurveDiffusion(nn.Module):
    """Predicts v = √ᾱ·ε − √(1−ᾱ)·C, a reweighting of the noise-prediction objective."""

    profiles: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.conditions = nn.ModuleList(Mlp(count, 128, 64) for count in (16, PROFILE, 4, 4))
        self.summary = Mlp(256, 256, 128)
        self.enter = nn.Linear(1, WIDTHS[0])
        self.position = nn.Parameter(torch.randn(PADDED, WIDTHS[0]) * 0.3)
        self.falling = nn.ModuleList(Stage(w) for w in WIDTHS)
        self.rising = nn.ModuleList(Stage(w) for w in WIDTHS[:-1])
        self.down = nn.ModuleList(nn.Linear(2 * a, b) for a, b in pairwise(WIDTHS))
        self.up = nn.ModuleList(nn.Linear(b, 2 * a) for a, b in pairwise(WIDTHS))
        self.leave = nn.Linear(WIDTHS[0], 1)
        self.register_buffer("profiles", torch.zeros(KEPT_PROFILES, PROFILE))

    @fused
    def forward(
        self, noisy: Tensor, step: Tensor, task: Tensor, config: Tensor, curve: Tensor
    ) -> Tensor:
        angles = step / NOISE_STEPS * 2.0 ** torch.arange(8, device=step.device)
        x = noisy[..., None] * self.enter.weight[:, 0] + self.enter.bias + self.position
        with half(x):
            inputs = (torch.cat([angles.sin(), angles.cos()], -1), task, config, curve)
            tokens = torch.stack(
                [mlp(t) for mlp, t in zip(self.conditions, inputs, strict=True)], 1
            )
            summary = gelu(self.summary(tokens.flatten(1)))
            skips = []
            for stage, down in zip(self.falling[:-1], self.down, strict=True):
                skips.append(stage(x, tokens, summary))
                x = down(skips[-1].unflatten(1, (-1, 2)).flatten(2))
            x = self.falling[-1](x, tokens, summary)
            for level in (2, 1, 0):
                x = skips[level] + self.up[level](x).unflatten(2, (2, -1)).flatten(1, 2)
                x = self.rising[level](x, tokens, summary)
        return (x * self.leave.weight[0]).sum(-1) + self.leave.bias

    def loss(self, batch: Examples) -> dict[str, Tensor]:
        count = len(batch.shape)
        step = (torch.rand(count, 1) ** 1.3 * NOISE_STEPS).ceil()
        signal, noise = signal_and_noise(step)
        epsilon = torch.randn_like(batch.shape)
        curve = batch.curve * (torch.rand(count, 1) < 0.3)
        v = self(signal * batch.shape + noise * epsilon, step, batch.task, batch.config, curve)
        return {"v": (v - (signal * epsilon - noise * batch.shape)).square().mean()}

    @torch.no_grad()
    def denoise(
        self, x: Tensor, task: Tensor, config: Tensor, curve: Tensor, steps: int = 50
    ) -> Tensor:
        """Deterministic DDIM from the noise x, with shorter steps near the clean end."""
        schedule = NOISE_STEPS * torch.linspace(1, 0, steps + 1) ** 1.5
        for now, then in pairwise(schedule):
            cos, sin = signal_and_noise(now - then)
            x = cos * x - sin * self(x, now.repeat(len(x), 1), task, config, curve)
        return x

    def tasks(self, profiles: Tensor, steps: int = 50) -> Curves:
        """A task for each profile. The slow parts of the noise, so the curves, are smooth in λ."""
        b = len(profiles)
        x, cols, g = landscape(b, 7)
        rank = ranks(g[..., 0]) / (CONFIGS - 1)
        knots, values = torch.tensor(QUANTILES), (profiles[:, 3 : 3 + len(QUANTILES)] + 2) / 4
        below = (rank[..., None] > knots[1:-1]).sum(-1)
        part = (rank - knots[below]) / knots.diff()[below]
        level = values.gather(1, below).lerp(values.gather(1, below + 1), part)

        modes = 0.05**0.5 * normal(b, 1, PADDED) + 0.95**0.5 * normal(b, CONFIGS, PADDED)
        modes[..., :6] = (
            0.1**0.5 * normal(b, 1, 6) + 0.7**0.5 * g[..., 1:] + 0.2**0.5 * normal(b, CONFIGS, 6)
        )
        index = torch.arange(PADDED)
        cosines = F.normalize((torch.pi / PADDED * index[:, None] * (index + 0.5)).cos(), dim=1)
        task, config = (
            profiles.repeat_interleave(CONFIGS, 0),
            config_condition(x, level).flatten(0, 1),
        )
        shape = self.denoise(
            (modes @ cosines).flatten(0, 1), task, config, torch.zeros_like(config), steps
        )
        y = level[..., None] + 0.01 * (2 * shape[:, :STEPS].view(b, CONFIGS, STEPS)).sinh()
        return Curves(x, y.clamp(0, 1), cols)
