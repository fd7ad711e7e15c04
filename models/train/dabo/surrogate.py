"""The difficulty-aware PFN: forecasts every configuration's curve from the partial curves of all.

One token holds a whole partial curve, so the cost follows the number of
configurations and not the number of epochs run.
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn

from models.train.dabo.curves import STEPS
from models.train.dabo.difficulty import Descriptor, latest
from models.train.dabo.episodes import UNKNOWN, Episodes
from models.train.nn.layers import (
    Block,
    Mlp,
    fused,
    gelu,
    half,
    join,
    masked_mean,
    norm,
    squared_distance,
)

WIDTH, HEADS, HIDDEN, LAYERS = 128, 4, 384, 6
COMPONENTS, BINS, GAMMA = 8, 1000, 0.5
RECENT = 8
INPUTS = 288  # five channels of 50, 8 recent values, 11 scalars, 8 difficulty features, zeros
FIRST_DIFFICULTY = 5 * STEPS + RECENT + 11


class Forecast(NamedTuple):
    """A mixture of logistics, read as 1000 bars on [0,1] whose end bars hold the tails."""

    log_weight: Tensor
    centre: Tensor
    log_scale: Tensor

    def above(self, value: Tensor) -> Tensor:
        return (
            self.log_weight.exp()
            * ((self.centre - value[..., None]) * (-self.log_scale).exp()).sigmoid()
        ).sum(-1)

    def sample(self) -> Tensor:
        pick = (self.log_weight - torch.empty_like(self.centre).exponential_().log()).argmax(
            -1, keepdim=True
        )
        draws = self.centre + self.log_scale.exp() * torch.rand_like(self.centre).logit(1e-6)
        return draws.gather(-1, pick)[..., 0].clamp(0, 1)

    def log_density(self, value: Tensor) -> Tensor:
        bar = (value * BINS).floor().clamp(0, BINS - 1)[..., None]
        width = (-self.log_scale).exp() / BINS
        low = (bar - self.centre * BINS) * width
        log_above, log_below = nn.functional.logsigmoid(-low), nn.functional.logsigmoid(low + width)
        inner = log_above + log_below + (-(-width).expm1()).log()
        log_mass = torch.where(bar == 0, log_below, torch.where(bar == BINS - 1, log_above, inner))
        return (self.log_weight + log_mass).logsumexp(-1) + math.log(BINS)


class Effects(nn.Module):
    """The main effects of any number of hyperparameters, which give the attention its metric."""

    def __init__(self) -> None:
        super().__init__()
        self.read = nn.Linear(WIDTH, 8)
        self.judge = Mlp(2 * 24 + 2, 64, 25)
        self.write = nn.Linear(8, WIDTH, bias=False)
        nn.init.zeros_(self.write.weight)

    @fused
    def forward(
        self, tokens: Tensor, x: Tensor, keys: Tensor, cols: Tensor
    ) -> tuple[Tensor, Tensor]:
        count, mask = keys.shape[1], keys[..., None]
        n, dims = keys.sum(1)[:, None, None].float(), cols.sum(1)[:, None, None].float()
        u = 2 * x - 1
        basis = torch.stack([u, 1.5 * u * u - 0.5, (2.5 * u * u - 1.5) * u], -1).flatten(2)
        basis = basis - masked_mean(basis[:, :count], mask, 1)[:, None]
        basis = basis * (masked_mean(basis[:, :count].square(), mask, 1)[:, None] + 0.05).rsqrt()
        values = self.read(norm(tokens[:, :count]))
        values = (values - masked_mean(values, mask, 1)[:, None]) * mask
        spread = (values.square().sum(1, keepdim=True) / n + 1e-3).sqrt()
        effect = (basis[:, :count].mT @ (values / spread) / n).unflatten(1, (-1, 3)).flatten(2)
        strength = (n * effect.square()).log1p()
        average = masked_mean(strength, cols[..., None], 1)[:, None].expand_as(strength)
        sizes = torch.cat([n.log() - 3, dims.log() - 1.5], -1).expand(-1, cols.shape[1], -1)
        verdict = self.judge(torch.cat([strength, average, sizes], -1))
        kept = (
            (effect * verdict[..., 1:].sigmoid() * cols[..., None])
            .unflatten(2, (3, 8))
            .flatten(1, 2)
        )
        scaled = x * (0.5 * verdict[..., 0].masked_fill(~cols, -1e4).log_softmax(1)).exp()[:, None]
        distance = 6 * (squared_distance(scaled, scaled[:, :count]) + 1e-3).sqrt()
        return tokens + self.write(basis @ kept * spread), distance


class DaPfn(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.descriptor = Descriptor()
        self.encode = Mlp(INPUTS, 256, WIDTH)
        self.encode_difficulty = nn.Linear(192, WIDTH, bias=False)
        self.encode_task = Mlp(64, 128, WIDTH)
        self.effects = nn.ModuleList(Effects() for _ in range(LAYERS // 2))
        self.blocks = nn.ModuleList(Block(WIDTH, HEADS, HIDDEN) for _ in range(LAYERS))
        self.decode = nn.Linear(WIDTH, WIDTH)
        self.horizon = Mlp(5, 64, 2 * WIDTH)
        self.refine = nn.Linear(WIDTH, WIDTH)
        self.mixture = nn.Linear(WIDTH, 3 * COMPONENTS)
        with torch.no_grad():
            self.mixture.weight.mul_(0.1)
            self.mixture.bias[2 * COMPONENTS :] = torch.tensor([-2.0, -1, 0, 1, 0, 1, 2, 2])

    @torch.no_grad()
    def blind(self) -> None:
        """Cut off every difficulty input, in the weights, so that the C program needs no switch."""
        self.descriptor.blind()
        self.encode.up.weight[:, FIRST_DIFFICULTY:] = 0

    @fused
    def embed(self, e: Episodes) -> tuple[Tensor, Tensor, Tensor]:
        """Tokens, the attention gains S, and the mixture components' anchors."""
        count = e.keys.shape[1]
        grid = torch.arange(STEPS, device=e.y.device)
        seen, started = grid < e.length[..., None], e.length > 0
        y = e.y * seen
        last, peak = latest(y, e.length), y.amax(2)
        best, usual = peak.amax(1, keepdim=True), masked_mean(last, started, 1)[:, None]
        mean = masked_mean(y, seen, 1)[:, None]
        spread = masked_mean((y - mean).square(), seen, 1)[:, None].sqrt() + 0.005

        def versus(a: Tensor, b: Tensor) -> Tensor:
            return ((a - b) / 0.004).asinh() / 3

        channels = (
            seen,
            2 * y - 1,
            versus(y, best[..., None]),
            versus(y, last[..., None]),
            (y - mean) / spread / 2,
        )
        back = e.length[..., None] - 2 - grid[:RECENT]
        recent = versus(y.gather(2, back.clamp(min=0)), last[..., None]) * (back >= 0)
        scalars = join(
            started,
            started * (4 * last - 2),
            started * versus(last, best),
            started * versus(last, peak),
            started * versus(last, usual),
            e.length.float().log1p() - 1,
            4 * best - 2,
            versus(usual, best),
            (e.epochs / STEPS).log(),
            e.keys.sum(1, keepdim=True).float().log() - 3,
            masked_mean((2 * e.x - 1).square(), e.cols[:, None], 2) * 3 - 1,
        )
        d, _, z = self.descriptor(e.difficulty)
        inputs = torch.cat([*(0.5 * c * seen for c in channels), recent, scalars, z], -1)
        with half(y):
            tokens = self.encode(nn.functional.pad(inputs, (0, INPUTS - inputs.shape[2]))).float()
            tokens = tokens + self.encode_difficulty(d) + self.encode_task(d[:, :1, :64])
        gain = 1 + GAMMA * (-squared_distance(d[..., 64:], d[:, :count, 64:])).exp()
        own = torch.where(started, last, usual)
        return tokens, gain, join(own, own, own, own, own, best, best, torch.zeros_like(own))

    @fused
    def forecast(self, tokens: Tensor, anchors: Tensor, length: Tensor, asked: Tensor) -> Forecast:
        """The value at the grid points `asked` [B,T,K], counted from 0."""
        time = (asked + 1).float()
        gap = (time - length[..., None]).clamp(min=1)
        growth = (time / (length[..., None] + 0.5)).clamp(min=1).log()
        with half(tokens):
            when = join(time / 25 - 1, time.log() - 3, gap / 25 - 1, gap.log() - 2, growth - 2)
            scale, shift = self.horizon(when).chunk(2, -1)
            hidden = gelu(self.decode(norm(tokens))[:, :, None] * (1 + scale) + shift)
            hidden = hidden + gelu(self.refine(hidden))
        weight, offset, log_scale = self.mixture(hidden.float()).chunk(3, -1)
        centre = anchors[:, :, None] + 0.02 * (6 * (offset / 6).tanh()).sinh()
        return Forecast(weight.log_softmax(-1), centre, -4.6 + 5 * (log_scale / 5).tanh())

    def forward(self, e: Episodes) -> Forecast:
        tokens, gain, anchors = self.embed(e)
        for i, block in enumerate(self.blocks):
            if i % 2 == 0:
                tokens, distance = self.effects[i // 2](tokens, e.x, e.keys, e.cols)
            tokens = block(tokens, e.keys, distance, gain)
        return self.forecast(tokens, anchors, e.length, e.asked)


@fused
def forecast_loss(e: Episodes, said: Forecast) -> dict[str, Tensor]:
    """Long curves weigh more: they are few, and most decisions are between them."""
    values = e.y.gather(2, e.asked)
    known = values != UNKNOWN
    surprise, scored = -masked_mean(said.log_density(values), known, 2), known.any(2)
    running = scored * (e.length > 0) * (e.length < STEPS) * (1 + e.length).sqrt()
    return {
        "started": masked_mean(surprise, running, 1).mean(),
        "unstarted": 0.6 * masked_mean(surprise, scored & (e.length == 0), 1).mean(),
    }
