"""The base PFN, which can be told x* and f*, and the α-PFN, which predicts information gain."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from models.train.alpha.bars import GAIN_BARS, HEADROOM_BARS, VALUE_BARS, Bars, value_borders
from models.train.alpha.kernel_layers import POINT_FEATURES, STATE, Belief, KernelLayers
from models.train.nn.layers import Block, Mlp, fused, gelu, half, join, norm

WIDTH, HEADS, HIDDEN, LAYERS = 96, 4, 192, 4


class Prediction(NamedTuple):
    y: Bars  # the next observation at each query
    f: Bars  # the function there, without noise
    headroom: Tensor  # [B,HEADROOM_BARS] log mass of f* − f(leader)


class Trunk(nn.Module):
    """Token 0 stands for the optimum; the observations and the queries follow."""

    def __init__(self) -> None:
        super().__init__()
        self.kernels = KernelLayers()
        self.encode = Mlp(POINT_FEATURES, WIDTH, WIDTH)
        self.encode_state = nn.Linear(2 * STATE, WIDTH)
        self.optimum = nn.Parameter(torch.randn(WIDTH) * 0.3)
        self.blocks = nn.ModuleList(Block(WIDTH, HEADS, HIDDEN) for _ in range(LAYERS))
        self.decode = nn.Linear(WIDTH, WIDTH)
        self.moments = nn.Linear(WIDTH, 4)
        self.values = nn.Linear(WIDTH, 2 * VALUE_BARS)
        self.headroom = Mlp(WIDTH, WIDTH, HEADROOM_BARS)
        with torch.no_grad():
            borders = value_borders(self.optimum)
            student = (
                -3.5 * (((borders[1:] + borders[:-1]) / 2).square() / 6).log1p()
                + borders.diff().log()
            )
            self.values.bias.copy_(student.repeat(2))
            for t in (self.values.weight, self.moments.weight, self.moments.bias):
                t.zero_()

    @fused
    def embed(self, belief: Belief) -> Tensor:
        with half(belief.mean):
            points = self.encode(belief.features[:, 1:]).float()
            state = self.encode_state(belief.state)
        return torch.cat([self.optimum.expand(len(points), 1, -1), points], 1) + state[:, None]

    def attend(self, tokens: Tensor, rows: Tensor, distance: Tensor, placed: Tensor) -> Tensor:
        """`placed` [B,1] says that token 0 has a position; else it is a length scale from all."""
        keys = nn.functional.pad(rows, (1, 0), value=True)
        index = torch.arange(tokens.shape[1], device=tokens.device)
        touches = (index[:, None] == 0) | (index[: keys.shape[1]] == 0)
        distance = (2 * torch.where(touches & ~placed[..., None], 1.0, distance)).log1p() * 2
        for block in self.blocks:
            tokens = block(tokens, keys, distance)
        return tokens

    @fused
    def predict(
        self, summary: Tensor, queries: Tensor, mean: Tensor, spread: Tensor, noise: Tensor
    ) -> Prediction:
        hidden = gelu(self.decode(norm(queries)))
        moments = 4 * (self.moments(hidden) / 4).tanh()
        masses = self.values(hidden).unflatten(-1, (2, VALUE_BARS)).log_softmax(-1)
        y, f = (
            Bars(
                mean + scale * moments[..., 2 * i].sinh(),
                scale * moments[..., 2 * i + 1].exp(),
                masses[..., i, :],
            )
            for i, scale in enumerate((spread.hypot(noise), spread))
        )
        return Prediction(y, f, self.headroom(norm(summary)).log_softmax(-1))


class BasePfn(Trunk):
    """q(y | D, x, I), where I holds x*, f*, both or neither."""

    def __init__(self) -> None:
        super().__init__()
        self.encode_optimum = Mlp(14, WIDTH, WIDTH)

    @fused
    def condition(
        self, belief: Belief, best: Tensor, has_x: Tensor, has_f: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """What the optimum adds to each token, and the moments given f(x*) = f* if told both."""
        mean, spread, link = belief.mean, belief.spread, belief.link
        both = has_x & has_f
        leading = mean.gather(1, belief.leader)
        surprise = (best - mean[:, :1]) / spread[:, :1]
        shifted = mean + both * link * spread * surprise
        narrowed = spread * (1 - both * 0.9999 * link.square()).sqrt()
        point = torch.arange(mean.shape[1], device=mean.device) > 0
        features = join(
            has_x,
            has_f,
            has_f * point * ((best - shifted) / narrowed).asinh(),
            has_f * ((best - leading) / spread.gather(1, belief.leader)).asinh() / 2,
            has_f * ((best - leading) / 0.3).asinh(),
            has_x * (belief.distance[..., 0] + 0.01).log() / 2,
            has_x * link * 2,
            has_x * (1.0001 - link.square()).log() / 2,
            has_x * ((mean[:, :1] - mean) / spread).asinh(),
            has_x * (spread[:, :1] / spread).log() / 2,
            has_x * ((leading - mean[:, :1]) / spread[:, :1]).asinh(),
            has_x * belief.features[:, :1, 16],
            both * surprise.asinh(),
            both * (link * surprise).asinh(),
        )
        with half(mean):
            return self.encode_optimum(features), shifted, narrowed

    def forward(
        self, belief: Belief, rows: Tensor, best: Tensor, has_x: Tensor, has_f: Tensor
    ) -> Prediction:
        """best, has_x and has_f are [B,1]."""
        extra, mean, spread = self.condition(belief, best, has_x, has_f)
        tokens = self.attend(self.embed(belief) + extra, rows, belief.distance, has_x)
        first = rows.shape[1] + 1
        return self.predict(
            tokens[:, 0], tokens[:, first:], mean[:, first:], spread[:, first:], belief.noise
        )


class AlphaPfn(Trunk):
    """The posterior and the three information-gain distributions, in one pass."""

    def __init__(self) -> None:
        super().__init__()
        self.gains = Mlp(WIDTH, 128, 3 * GAIN_BARS)

    def forward(self, belief: Belief, rows: Tensor) -> tuple[Prediction, Tensor]:
        """Also returns the log mass of the PES, MES and JES gains, [B,M,3,GAIN_BARS]."""
        tokens = self.attend(
            self.embed(belief), rows, belief.distance, torch.zeros_like(rows[:, :1])
        )
        first = rows.shape[1] + 1
        queries = tokens[:, first:]
        plain = self.predict(
            tokens[:, 0], queries, belief.mean[:, first:], belief.spread[:, first:], belief.noise
        )
        return plain, self.gains(norm(queries)).unflatten(-1, (3, GAIN_BARS)).log_softmax(-1)
