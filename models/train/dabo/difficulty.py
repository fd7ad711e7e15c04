"""DABO's three levels of difficulty, measured on partial curves, and their descriptor."""

import torch
from torch import Tensor, nn

from models.train.nn.draws import take
from models.train.nn.layers import Mlp, masked_mean, squared_distance

NEIGHBOURS = 10
# Each feature is read as asinh(feature / floor).
FLOORS = (1e-2, 1e-3, 1e-4, 1e-5, 1e-2, 1e-3, 1e-3, 1.0)


def latest(y: Tensor, length: Tensor) -> Tensor:
    return y.gather(-1, (length - 1).clamp(min=0)[..., None])[..., 0] * (length > 0)


def warping_distance(a: Tensor, b: Tensor, length_a: Tensor, length_b: Tensor) -> Tensor:
    """Dynamic time warping with cost |a − b|, divided by the longer length."""
    row = (a[..., :1] - b).abs().cumsum(-1)
    result = row
    for i in range(1, a.shape[-1]):
        cost = (a[..., i : i + 1] - b).abs()
        run = cost.cumsum(-1)
        entry = torch.cat([row[..., :1], row[..., 1:].minimum(row[..., :-1])], -1)
        row = run + (entry + cost - run).cummin(-1).values
        result = torch.where((i < length_a)[..., None], row, result)
    return latest(result, length_b) / length_a.maximum(length_b).clamp(min=1)


def task_features(y: Tensor, length: Tensor, pairs: int | None) -> Tensor:
    """φ [B,3]: span, diversity, spread of convergence rates. Started curves come first.

    Diversity is the mean over all pairs, or over `pairs` random ones.
    """
    started, last = length > 0, latest(y, length)
    n = started.sum(1, keepdim=True)
    span = last.masked_fill(~started, 0).amax(1) - last.masked_fill(~started, 1).amin(1)
    if pairs is None:
        i, j = torch.triu_indices(int(n.max()), int(n.max()), 1)[:, None].expand(-1, len(y), -1)
    else:
        i = (torch.rand(len(y), pairs) * n).long()
        j = (i + 1 + (torch.rand(len(y), pairs) * (n - 1)).long()) % n
    distances = warping_distance(take(y, i), take(y, j), take(length, i), take(length, j))
    rate = (last - y[..., 0]) / length.clamp(min=1)
    spread = masked_mean(
        (rate - masked_mean(rate, started, 1)[:, None]).square(), started, 1
    ).sqrt()
    return torch.stack([span, masked_mean(distances, j < n, 1), spread], -1)


def config_features(x: Tensor, last: Tensor, started: Tensor) -> Tensor:
    """ψ [B,T,2]: variance and slope of the latest values of the nearest other started curves."""
    keys = started.shape[1]
    others = started[:, None] & (torch.arange(x.shape[1])[:, None] != torch.arange(keys))
    r2 = squared_distance(x, x[:, :keys]).masked_fill(~others, torch.inf)
    r2, index = r2.topk(min(NEIGHBOURS, keys), largest=False)
    values, real = last.gather(1, index.flatten(1)).view_as(index), r2.isfinite()
    deviation = values - masked_mean(values, real, 2)[..., None]
    slope = deviation.abs() / (r2.sqrt() + 0.01)
    return torch.stack([masked_mean(deviation.square(), real, 2), masked_mean(slope, real, 2)], -1)


def curve_features(y: Tensor, length: Tensor) -> Tensor:
    """ω [B,T,3]: mean improvement, relative volatility, saturation; zero below two points."""
    seen = torch.arange(y.shape[-1]) < length[..., None]
    last = latest(y, length)
    steps = y.diff()
    wobble = masked_mean(
        (steps - masked_mean(steps, seen[..., 1:], -1)[..., None]).square(), seen[..., 1:], -1
    ).sqrt()
    recent = last - latest(y, length - (length // 5).clamp(min=1))
    total = last - y[..., 0]
    saturation = (1 - recent.abs() / (total.abs() + 1e-3)).clamp(0, 1)
    features = [total / length.clamp(min=1), wobble / (masked_mean(y, seen, -1) + 0.01), saturation]
    return torch.stack(features, -1) * (length > 1)[..., None]


def measure(x: Tensor, y: Tensor, length: Tensor, keys: int, pairs: int | None = None) -> Tensor:
    """The eight features [B,T,8]; started configurations are among the first `keys`."""
    task = task_features(y, length, pairs)[:, None].expand(-1, x.shape[1], -1)
    config = config_features(x, latest(y, length)[:, :keys], length[:, :keys] > 0)
    return torch.cat([task, config, curve_features(y, length)], -1)


def compress(features: Tensor) -> Tensor:
    return (features / torch.tensor(FLOORS)).asinh()


class Descriptor(nn.Module):
    """d = [d_task; d_cfg; d_crv]. An MLP gives each part's direction, and a score its norm.

    The paper reads difficulty off these norms, from 1 (easy) to 8 (hard), so they are tied to the
    features and not left to training.
    """

    centre: Tensor
    spread: Tensor
    hardness: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.levels = nn.ModuleList(Mlp(count, 128, 64) for count in (3, 2, 3))
        self.register_buffer("centre", torch.zeros(8))
        self.register_buffer("spread", torch.ones(8))
        self.register_buffer(
            "hardness", torch.tensor([0.65, 0.65, 0.65, 0.85, 0.85, 0.0, 1.2, -0.6])
        )

    def calibrate(self, typical: Tensor) -> None:
        """Standardise by these compressed features [K,8]."""
        self.centre.copy_(typical.mean(0))
        self.spread.copy_(typical.std(0).clamp(min=1e-2))

    @torch.no_grad()
    def blind(self) -> None:
        """Make the descriptor and the scores the same whatever the features."""
        self.hardness.zero_()
        for level in self.levels:
            level.get_parameter("up.weight").zero_()

    def forward(self, compressed: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The descriptor [B,T,192], the scores [B,T,3] and the standardised features [B,T,8]."""
        # A blinded network is fed zeros, so that the weights which blind() cleared stay clear.
        z = (compressed - self.centre) / self.spread * self.hardness.any()
        scores = torch.stack(
            [1 + 7 * part.sum(-1).sigmoid() for part in (z * self.hardness).split((3, 2, 3), -1)],
            -1,
        )
        directions = torch.stack(
            [level(part) for level, part in zip(self.levels, z.split((3, 2, 3), -1), strict=True)],
            -2,
        )
        return (
            (nn.functional.normalize(directions.float(), dim=-1) * scores[..., None]).flatten(-2),
            scores,
            z,
        )
