"""The α-PFN's first stage: learned layers that solve kernel regressions in context.

Four rounds read the marginal likelihood's gradient and update one token per
column; three kernels then regress the observations. Nothing is fitted at run
time, no weight depends on the number of dimensions, and the solves are float64.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from models.train.alpha.kernels import (
    KERNELS,
    Regression,
    Scales,
    covariances,
    invert,
    is_level,
    probe_evidence,
    probe_gram,
    regress,
)
from models.train.nn.layers import Mlp, fused, join, masked_mean, norm

STATE = 48
POINT_FEATURES = 22


class Belief(NamedTuple):
    """The kernels' pooled opinion at every point: x*, the observations, the queries."""

    mean: Tensor  # [B,T]
    spread: Tensor  # [B,T] of the function, without noise
    noise: Tensor  # [B,1]
    leader: Tensor  # [B,1] index of the observed point with the highest mean
    features: Tensor  # [B,T,POINT_FEATURES]
    distance: Tensor  # [B,T,1+N] in length scales
    link: Tensor  # [B,T] posterior correlation with point 0
    state: Tensor  # [B,2*STATE]
    solved: Tensor  # [B,1] false where a Cholesky factorisation failed: learn nothing from those


class Inference(NamedTuple):
    """What the rounds conclude from the observations alone."""

    scales: Scales
    odds: Tensor  # [B,H] the kernels' prior log odds
    state: Tensor  # [B,2*STATE]
    lag: Tensor  # [B] how far the early rounds' scales are from the final ones
    solved: Tensor  # [B]


class Round(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.column = Mlp(3 * STATE + 11 + 17, 96, STATE)
        self.whole = Mlp(2 * STATE + 17, 96, STATE)
        self.weight = nn.Linear(STATE, 1)
        self.rest = nn.Linear(STATE, 2)
        for layer in (self.weight, self.rest):
            nn.init.zeros_(layer.weight)
            nn.init.zeros_(layer.bias)

    @fused
    def forward(
        self,
        scales: Scales,
        columns: Tensor,
        whole: Tensor,
        cols: Tensor,
        evidence: tuple[Tensor, Tensor],
    ) -> tuple[Scales, Tensor, Tensor]:
        shared = torch.cat(
            [masked_mean(norm(columns), cols[..., None], 1), norm(whole), evidence[1]], -1
        )
        spread = shared[:, None].expand(-1, cols.shape[1], -1)
        columns = columns + self.column(torch.cat([norm(columns), evidence[0], spread], -1))
        pooled = masked_mean(norm(columns), cols[..., None], 1)
        whole = whole + self.whole(torch.cat([pooled, norm(whole), evidence[1]], -1))
        rest = self.rest(norm(whole))
        weight = scales.weight + self.weight(norm(columns)).mT
        return (
            Scales(weight, scales.noise + 2 * rest[:, :1], scales.trend + rest[:, 1:]),
            columns,
            whole,
        )


class KernelLayers(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.start = nn.Parameter(torch.randn(2, STATE) * 0.3)
        self.rounds = nn.ModuleList(Round() for _ in range(4))
        self.weight = Mlp(STATE, STATE, KERNELS, silent=True)
        self.rest = Mlp(STATE, STATE, 3 * KERNELS, silent=True)

    def infer(self, x: Tensor, y: Tensor, rows: Tensor, cols: Tensor) -> Inference:
        b, d = cols.shape
        first = (2 - cols.sum(1, keepdim=True).log() - 2.0 * is_level(cols))[:, None]
        scales = Scales(first, first.new_full((b, 1), -4.0), first.new_full((b, 1), -2.5))
        columns, whole = self.start[0].repeat(b, d, 1), self.start[1].repeat(b, 1)
        path, solved = [], torch.ones_like(rows[:, 0])
        for layer in self.rounds:
            with torch.no_grad():
                fixed = Scales(*(t.detach() for t in scales))
                gram, r2 = probe_gram(x, rows, cols, fixed)
                inverse, log_det, sound = invert(gram)
                evidence = probe_evidence(x, y, rows, cols, fixed, r2, inverse, log_det)
                solved = solved & sound
            scales, columns, whole = layer(scales, columns, whole, cols, evidence)
            path.append(torch.cat([scales.weight[:, 0] * cols, scales.noise, scales.trend], 1))
        noise, trend, odds = self.rest(norm(whole)).chunk(3, -1)
        scales = Scales(
            scales.weight + self.weight(norm(columns)).mT,
            scales.noise + noise,
            scales.trend + trend,
        )
        final = torch.cat(
            [scales.weight[:, 0] * cols, scales.noise[:, :1], scales.trend[:, :1]], 1
        ).detach()
        lag = nn.functional.smooth_l1_loss(
            torch.stack(path), final.expand(len(path), -1, -1), reduction="none"
        )
        state = torch.cat([masked_mean(norm(columns), cols[..., None], 1), norm(whole)], -1)
        return Inference(scales, odds, state, lag.mean((0, 2)), solved)

    def forward(
        self, x: Tensor, y: Tensor, rows: Tensor, cols: Tensor
    ) -> tuple[Belief, Tensor, Tensor, Tensor]:
        """x [B,1+N+M,D], y [B,N]. For training, also each kernel's mean, noisy spread, and lag."""
        x, y = x.double(), y.double() * rows
        inferred = self.infer(x[:, 1 : rows.shape[1] + 1].contiguous(), y, rows, cols)
        k, gram, prior, distance = covariances(x, rows, cols, inferred.scales)
        inverse, log_det, sound = invert(gram.detach())
        inferred = inferred._replace(solved=inferred.solved & sound.all(1))
        regression = regress(k, gram, prior, inverse, y, rows)
        return *pool(x, y, rows, cols, inferred, log_det, distance, regression), inferred.lag


@fused
def pool(
    x: Tensor,
    y: Tensor,
    rows: Tensor,
    cols: Tensor,
    inferred: Inference,
    log_det: Tensor,
    distance: Tensor,
    regression: Regression,
) -> tuple[Belief, Tensor, Tensor]:
    """Average the kernels by tempered evidence and describe every point."""
    means, unit, signal, link, share = regression
    weight, ratio, _ = inferred.scales.values(cols)
    n, total = rows.sum(1, keepdim=True), x.shape[1]
    vote = (inferred.odds - 0.25 * (n * signal.log() + log_det).detach()).softmax(1)
    variances, noises = unit * signal[..., None], ratio * signal
    mean = (vote[..., None] * means).sum(1)
    spread = (vote[..., None] * (variances + (means - mean[:, None]).square())).sum(1).sqrt()
    noise = (vote * noises).sum(1, keepdim=True).sqrt()

    def at_points(t: Tensor) -> Tensor:
        return nn.functional.pad(t, (1, total - 1 - t.shape[1]))

    observed, values = at_points(rows), at_points(y)
    leader = mean.masked_fill(~observed, -torch.inf).argmax(1, keepdim=True)
    gap = mean - mean.gather(1, leader)
    column = leader[:, None].expand(-1, total, 1)
    unit0 = unit[:, 0].detach()
    with_leader = (
        ratio[:, :1].detach()
        * share.gather(2, column - 1)[..., 0]
        * (unit0 * unit0.gather(1, leader)).rsqrt()
    )
    edge = (2 * x - 1).square() * (cols == 1)[:, None]
    importance = (weight[:, 0] / weight[:, 0].sum(1, keepdim=True)).detach()[:, None]
    features = join(
        mean.asinh(),
        spread.log() / 2,
        (spread / noise).log() / 2,
        (gap / spread).asinh(),
        (gap / spread.gather(1, leader)).asinh() / 2,
        (gap / 0.3).asinh(),
        *((means - mean[:, None]) / spread[:, None]).asinh().unbind(1),
        *(variances / spread[:, None].square()).log().div(2).unbind(1),
        observed,
        observed * ((values - mean) / noise).asinh(),
        masked_mean(edge, cols[:, None], 2) * 3 - 1,
        (edge * importance).sum(2) * 3 - 1,
        (edge.pow(8) * importance).sum(2) * 2,
        (distance.gather(2, column)[..., 0] + 0.01).log() / 2,
        (distance[..., 1:].masked_fill(~rows[:, None], torch.inf).amin(2) + 0.01).log() / 2,
        with_leader.clamp(-1, 1),
        vote[:, 1:2] * 2,
        vote[:, 2:] * 2,
    )
    link = (link * (unit0 * unit0[:, :1]).rsqrt()).clamp(-1, 1)
    belief = Belief(
        mean.float(),
        spread.float(),
        noise.float(),
        leader,
        features,
        distance,
        link.float(),
        inferred.state,
        inferred.solved[:, None],
    )
    return belief, means.float(), (variances + noises[..., None]).sqrt().float()
