"""Kernel regression in float64, without weights: covariances, solves, and the evidence for scales.

`cols` [B,D] is 1 for a number, 1/levels for a level of a one-hot category, and 0 for padding.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from models.train.nn.layers import fused, join, masked_mean, squared_distance

KERNELS = 3  # Matérn 5/2, RBF, Matérn 3/2
NOISE_FLOOR = 1e-6


class Scales(NamedTuple):
    """Logarithms of H kernels' hyperparameters, relative to unit signal variance."""

    weight: Tensor  # [B,H,D] inverse squared length scales
    noise: Tensor  # [B,H]
    trend: Tensor  # [B,H] variance of an additive quadratic trend

    def values(self, cols: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        weight, noise, trend = (t.double() for t in self)
        return (
            (9 * (weight / 9).tanh()).exp() * (cols[:, None] > 0),
            NOISE_FLOOR + noise.clamp(max=5).exp(),
            trend.clamp(max=5).exp(),
        )


class Regression(NamedTuple):
    mean: Tensor  # [B,H,T]
    variance: Tensor  # [B,H,T] at unit signal variance
    signal: Tensor  # [B,H] signal variance
    link: Tensor  # [B,T] kernel 0's posterior covariance with point 0
    share: Tensor  # [B,T,N] kernel 0's weights on the observations


def is_level(cols: Tensor) -> Tensor:
    return (cols > 0) & (cols < 1)


def trend_basis(x: Tensor, cols: Tensor) -> Tensor:
    cols = cols[:, None].double()
    u = (x - 0.5) * 12**0.5
    linear = u * (cols == 1) + 1.5 * (x - cols) * is_level(cols)
    return torch.cat([linear, (u * u - 1) * (cols == 1)], -1) * cols.sum(2, keepdim=True).rsqrt()


def matern52(r2: Tensor) -> Tensor:
    r = (5 * r2 + 1e-12).sqrt()
    return (1 + r + r * r / 3) * (-r).exp()


def matern32(r2: Tensor) -> Tensor:
    r = (3 * r2 + 1e-12).sqrt()
    return (1 + r) * (-r).exp()


def with_noise(k: Tensor, noise: Tensor, rows: Tensor) -> Tensor:
    """The Gram matrices [B,H,N,N]; absent observations become rows of the identity."""
    both = (rows[:, :, None] & rows[:, None, :])[:, None]
    return k * both + torch.diag_embed(torch.where(rows[:, None], noise[..., None], 1.0))


def invert(gram: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The inverses, the log determinants, and which matrices were positive definite.

    A CUDA graph cannot raise, so the others get zeros, which leave the prior in place.
    """
    factor, fault = torch.linalg.cholesky_ex(gram)
    eye = torch.eye(gram.shape[-1], dtype=gram.dtype, device=gram.device)
    root = torch.linalg.solve_triangular(factor, eye.expand_as(gram), upper=False)
    log_det = 2 * factor.diagonal(dim1=-2, dim2=-1).log().sum(-1)
    solved = (fault == 0) & log_det.isfinite()
    inverse = torch.where(solved[..., None, None], root.mT @ root, 0.0)
    return inverse, torch.where(solved, log_det, 0.0), solved


@fused
def probe_gram(x: Tensor, rows: Tensor, cols: Tensor, scales: Scales) -> tuple[Tensor, Tensor]:
    weight, noise, trend = scales.values(cols)
    r2 = squared_distance(x * weight.sqrt(), x * weight.sqrt())
    basis = trend_basis(x, cols)
    return with_noise(
        (matern52(r2) + 1 + trend[..., None] * (basis @ basis.mT))[:, None], noise, rows
    )[:, 0], r2


@fused
def probe_evidence(
    x: Tensor,
    y: Tensor,
    rows: Tensor,
    cols: Tensor,
    scales: Scales,
    r2: Tensor,
    inverse: Tensor,
    log_det: Tensor,
) -> tuple[Tensor, Tensor]:
    """What the marginal likelihood says of each column [B,D,11] and of the whole [B,17].

    Each gradient is given as its two terms: the gain in fit and the cost in complexity.
    """
    weight, noise, trend = (t[:, 0] for t in scales.values(cols))
    n = rows.sum(1).double()
    inverse = inverse * (rows[:, :, None] & rows[:, None, :])
    alpha = (inverse * y[:, None]).sum(-1)
    signal = (1 + (alpha * y).sum(1)) / (1 + n)
    alpha = alpha * signal.rsqrt()[:, None]
    r = (5 * r2 + 1e-12).sqrt()
    slope = 5 / 6 * (1 + r) * (-r).exp()

    def along_dimensions(pairs: Tensor) -> Tensor:
        return weight * ((pairs @ x) * x - pairs.sum(-1, keepdim=True) * x * x).sum(1)

    def balance(fit: Tensor, cost: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return fit.asinh(), cost.asinh(), (fit - cost).asinh()

    basis = trend_basis(x, cols)
    pull = (basis * alpha[..., None]).sum(1)
    precision = ((inverse @ basis) * basis).sum(1)
    linear, square = (pull * (precision + 1e-9).rsqrt()).chunk(2, 1)
    centred = x - masked_mean(x, rows[..., None], 1)[:, None]
    fit, cost = (
        along_dimensions(slope * alpha[:, :, None] * alpha[:, None]),
        along_dimensions(slope * inverse),
    )
    columns = join(
        *balance(fit, cost),
        (fit - cost) / (fit.abs() + cost.abs() + 1e-3),
        scales.weight[:, 0] / 3,
        linear.abs().asinh(),
        square.asinh(),
        masked_mean(centred.square(), rows[..., None], 1).sqrt() * 4,
        (trend[:, None] * pull.square()).unflatten(1, (2, -1)).sum(1).log1p(),
        is_level(cols),
        cols.clamp(min=1e-3).log() / 2,
    )
    diagonal = inverse.diagonal(dim1=1, dim2=2)
    surprise = alpha * (diagonal + 1e-12).rsqrt()
    fit, cost = noise * alpha.square().sum(1), noise * diagonal.sum(1)
    whole = join(
        *balance(fit, cost),
        (fit - cost) / (fit + cost + 1e-3),
        *balance(trend * pull.square().sum(1), trend * precision.sum(1)),
        noise.log() / 5,
        trend.log() / 3,
        signal.log() / 2,
        (signal.log() + log_det / n) / 3,
        n.log() - 3,
        cols.sum(1).double().log() - 1.5,
        (y.pow(3).sum(1) / n).asinh(),
        (y.pow(4).sum(1) / n + 0.1).log(),
        (surprise.pow(4).sum(1) / n + 0.1).log(),
        (surprise.square() * y).sum(1).div(n).asinh(),
    )
    return columns, whole


@fused
def covariances(
    x: Tensor, rows: Tensor, cols: Tensor, scales: Scales
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """All points against point 0 and the observations [B,H,T,1+N]; Grams; variances; distances."""
    weight, noise, trend = scales.values(cols)
    keys = rows.shape[1] + 1
    scaled = x[:, None] * (weight + 1e-30).sqrt()[:, :, None]
    r2 = squared_distance(scaled, scaled[:, :, :keys])
    basis = trend_basis(x, cols)
    k = torch.stack([matern52(r2[:, 0]), (-0.5 * r2[:, 1]).exp(), matern32(r2[:, 2])], 1)
    k = k + 1 + trend[..., None, None] * (basis @ basis[:, :keys].mT)[:, None]
    prior = 2 + trend[..., None] * basis.square().sum(-1)[:, None]
    return k, with_noise(k[:, :, 1:keys, 1:], noise, rows), prior, r2[:, 0].detach().sqrt().float()


@fused
def regress(
    k: Tensor, gram: Tensor, prior: Tensor, inverse: Tensor, y: Tensor, rows: Tensor
) -> Regression:
    """Each kernel's posterior at every point.

    The mean and variance are k·α and prior − k·K⁻¹k. They are written in forms that
    are stationary in the solves, so that no gradient passes through the inverse.
    """
    cross = k[..., 1:] * rows[:, None, None]
    y = y[:, None]
    alpha = (inverse * y[:, :, None]).sum(-1)
    share = cross.detach() @ inverse
    fitted = (gram * alpha[:, :, None]).sum(-1)
    mean = (cross * alpha[:, :, None] + share * (y - fitted)[:, :, None]).sum(-1)
    variance = prior - (share * (2 * cross - share @ gram)).sum(-1)
    signal = (1 + (alpha * (2 * y - fitted)).sum(-1)) / (1 + rows.sum(1, keepdim=True))
    link = k[:, 0, :, 0] - (share[:, 0] * cross[:, 0, :1]).sum(-1)
    return Regression(mean, variance.clamp(min=1e-9), signal, link.detach(), share[:, 0])
