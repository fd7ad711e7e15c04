"""Random functions on random spaces, and their optima.

Functions are Gaussian-process draws (random Fourier features) whose hyperparameters are drawn too,
so a network that learns from them is fully Bayesian.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from models.train.alpha.kernels import is_level
from models.train.nn.draws import chance, log_uniform, normal, take, uniform

DIMS = 40  # columns; a categorical factor takes one for each level
FEATURES = 512
MAX_STEPS = 4  # between the ends of a stepped number


class Space(NamedTuple):
    factor: Tensor  # [B,D] the factor that each column belongs to
    cols: Tensor  # [B,D] 1 for a number, 1/levels for a level of a category, 0 for padding
    steps: Tensor  # [B,D] a stepped number takes steps + 1 evenly spaced values; otherwise 0

    @property
    def one_hot(self) -> Tensor:
        return is_level(self.cols)

    def on_steps(self, x: Tensor) -> Tensor:
        """x [B,K,D] with stepped numbers on their values, each of which has an equal share."""
        steps = self.steps[:, None]
        return torch.where(
            steps > 0, (x * (steps + 1)).floor().minimum(steps) / steps.clamp(min=1), x
        )

    def snap(self, x: Tensor, redraw: float | Tensor = 0.0) -> Tensor:
        """x [B,K,D] as it can be run; a category takes a random level with probability `redraw`."""
        factor = self.factor[:, None].expand_as(x)
        vote = x + torch.rand_like(x) * (0.01 + 100 * chance(redraw, *x.shape).gather(2, factor))
        winner = torch.zeros_like(x).scatter_reduce(2, factor, vote, "amax").gather(2, factor)
        return torch.where(self.one_hot[:, None], (vote == winner).float(), self.on_steps(x))

    def neighbours(self, x: Tensor) -> Tensor:
        """x [B,K,D] with each level chosen in turn: [B,K,D,D]."""
        changed = (self.factor[:, :, None] == self.factor[:, None]) & self.one_hot[:, None]
        return torch.where(changed[:, None], torch.eye(DIMS), x[:, :, None])


def sample_space(b: int) -> Space:
    d = DIMS
    mixed = chance(0.35, b, 1)
    factors = (
        torch.where(
            chance(0.7, b, 1) | mixed, uniform(1, 9, b, 1), log_uniform(2, 25, b, 1)
        ).floor()
        + mixed
    )
    widths = torch.where(
        chance(mixed * uniform(0.2, 1.3, b, 1), b, d), log_uniform(2.5, 18, b, d).floor(), 1.0
    )
    ends = widths.cumsum(1)
    factor = (torch.arange(d)[:, None] >= ends[:, None]).sum(2)
    cols = ((factor < factors) & (ends.gather(1, factor) <= d)) / widths.gather(1, factor)
    stepped = chance(chance(0.3, b, 1) * torch.rand(b, 1), b, d) & (cols == 1)
    return Space(factor, cols, stepped * torch.randint(1, MAX_STEPS + 1, (b, d)).float())


class Functions:
    """Each is a rising transform of `raw`, which reads u = x ** stretch. `optimum` is [B,1,D]."""

    def __init__(self, count: int) -> None:
        b, d, k = count, DIMS, FEATURES
        self.space = space = sample_space(b)
        dims, one_hot = space.cols.sum(1, keepdim=True).round(), space.one_hot
        log_length = (
            -1.15 + 0.5 * dims.log() + 0.5 * normal(b, 1) + uniform(0.1, 0.9, b, 1) * normal(b, d)
        )
        idle = chance(chance(0.3, b, 1) * uniform(0, 0.8, b, 1), b, d) & (torch.arange(d) > 0)
        reach = (space.cols > 0) * (-log_length - 2.5 * idle).exp().gather(1, space.factor)
        reach = reach * torch.where(
            one_hot, 0.33 * (uniform(0, 0.7, b, 1) * normal(b, d)).exp(), 1.0
        )

        # Student-t frequencies give Matérn 3/2 or 5/2 kernels, normal ones the RBF kernel.
        kind = torch.rand(b, 1)
        chi = normal(b, k, 5).square()
        tail = torch.where(
            kind < 0.2, chi[..., :3].mean(-1), torch.where(kind < 0.55, chi.mean(-1), 1.0)
        )
        ripple = chance(0.2, b, 1) & (torch.arange(k) < k // 4)
        speed = tail.clamp(min=1e-3).rsqrt() * torch.where(ripple, uniform(3, 9, b, 1), 1.0)
        pair = (torch.rand(b, 2, k) * dims[..., None]).long()
        pair[:, 1] = torch.where(chance(0.5, b, 1), pair[:, 0], pair[:, 1])
        few = torch.zeros(b, d, k).scatter_(1, pair, 1.0) * (dims[..., None] / 1.5).sqrt().clamp(
            min=1
        )
        few = few.gather(1, space.factor[..., None].expand_as(few))
        additive = torch.where(chance(0.2 + 0.2 * one_hot.any(1)[:, None, None], b, 1, 1), few, 1.0)
        self.omega = normal(b, d, k) * reach[..., None] * speed[:, None] * additive
        self.phase = uniform(0, 2 * torch.pi, b, 1, k)
        self.weight = (
            normal(b, k) * torch.where(ripple, uniform(0.1, 0.6, b, 1), 1.0) * (2 / k) ** 0.5
        )[..., None]

        # People draw their ranges around a good region: often there is a bowl or a funnel inside.
        self.centre = (0.5 + 0.2 * normal(b, 1, d)).clamp(0.03, 0.97)
        self.bowl = (reach.square() / reach.square().norm(dim=1, keepdim=True))[:, None] * 8
        self.power = torch.where(chance(0.7, b, 1), 1.0, uniform(0.3, 1, b, 1))
        self.depth = chance(0.5, b, 1) * log_uniform(0.3, 6, b, 1) / self.power
        self.depth = self.depth * (1 - 0.7 * one_hot.any(1, keepdim=True))
        self.stretch = (chance(0.25, b, 1, 1) * 0.45 * normal(b, 1, d)).exp()
        self.skew = (chance(0.5, b, 1) * 0.55 * normal(b, 1)).clamp(-1.2, 1.0) + 1e-2

        # Yields saturate at both ends, and training runs fall off cliffs.
        self.bounded, self.steepness, self.middle = (
            chance(0.15, b, 1),
            uniform(1, 3, b, 1),
            0.3 + 0.6 * normal(b, 1),
        )
        self.cliff, self.brink = (
            chance(0.08, b, 1) * log_uniform(1, 20, b, 1),
            uniform(-1.8, -0.2, b, 1),
        )

        probes = space.snap(uniform(-0.1, 1.1, b, 1024, d).clamp(0, 1), 1.0) ** self.stretch
        raw = self.raw(probes)
        self.shift, self.scale = raw.mean(1, keepdim=True), raw.std(1, keepdim=True) + 1e-9
        starts = torch.cat([take(probes, raw.topk(9).indices), space.snap(self.centre)], 1)
        self.optimum = self.search(starts, (0.09 / reach.clamp(min=1) * ~one_hot)[:, None])

    def raw(self, u: Tensor) -> Tensor:
        waves = torch.baddbmm(self.phase, u, self.omega).cos_() @ self.weight
        return (
            waves[..., 0]
            - self.depth * (((u - self.centre).square() * self.bowl).sum(-1) + 1e-3) ** self.power
        )

    def search(self, starts: Tensor, stride: Tensor) -> Tensor:
        """The best x that can be run: climb as if no number were stepped, then settle the steps."""
        space, steps = self.space, self.space.steps[:, None]
        relaxed = self.climb(starts, stride, 40, relevel=(0, 3, 7, 12))
        u = rounded = space.on_steps(relaxed ** (1 / self.stretch)) ** self.stretch
        for step in range(MAX_STEPS + 1):
            value = (steps.clamp(max=step) / steps.clamp(min=1)) ** self.stretch
            changed = torch.diag_embed(steps > 0)
            u = self.best_of(torch.where(changed, value[:, None], space.neighbours(u)))
        # The last start is the bowl's centre, which lies between the steps of u.
        found = torch.cat([self.climb(u, stride * (steps == 0), 25), rounded, starts[:, :-1]], 1)
        return space.on_steps(self.best_of(found[:, None]) ** (1 / self.stretch))

    def best_of(self, options: Tensor) -> Tensor:
        """The highest of each set of options [B,K,O,D]: [B,K,D]."""
        _, sets, size, _ = options.shape
        flat = options.flatten(1, 2)
        return take(
            flat, self.raw(flat).unflatten(1, (sets, size)).argmax(2) + size * torch.arange(sets)
        )

    def climb(self, u: Tensor, stride: Tensor, count: int, relevel: tuple[int, ...] = ()) -> Tensor:
        """Sign-gradient ascent (Rprop), changing a category's level before the steps `relevel`."""
        previous = torch.zeros_like(u)
        pull = (self.omega * self.weight.mT).mT
        for step in range(count):
            if step in relevel:
                u = self.best_of(self.space.neighbours(u))
            offset = u - self.centre
            radius = (offset.square() * self.bowl).sum(-1) + 1e-3
            inward = (
                (2 * self.depth * self.power * radius ** (self.power - 1))[..., None]
                * self.bowl
                * offset
            )
            sign = (-torch.baddbmm(self.phase, u, self.omega).sin_() @ pull - inward).sign()
            stride = (stride * torch.where(sign * previous < 0, 0.5, 1.15)).clamp(max=0.2)
            u, previous = (u + stride * sign).clamp(0, 1), sign
        return u

    def __call__(self, x: Tensor) -> Tensor:
        """Values at x [B*R,K,D], where R consecutive rows share a function."""
        z = (
            self.raw(x.reshape(len(self.shift), -1, DIMS) ** self.stretch) - self.shift
        ) / self.scale
        bent = (self.skew * z).clamp(max=4)
        skewed = (bent.expm1() + (self.skew * z - bent) * 54.6) / self.skew
        value = torch.where(
            self.bounded, 3 * (self.steepness * (z - self.middle)).sigmoid(), skewed
        )
        return (value - self.cliff * (8 * (self.brink - z)).sigmoid()).reshape(x.shape[:2])
