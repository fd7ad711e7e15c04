"""Bar (Riemann) distributions: the networks' outputs."""

import math
from typing import NamedTuple

import torch
from torch import Tensor

VALUE_BARS, GAIN_BARS, HEADROOM_BARS = 64, 48, 48


def value_borders(like: Tensor) -> Tensor:
    """In units of the predicted scale: narrow in the middle, out to ±12."""
    return 1.2 * torch.linspace(-3, 3, VALUE_BARS + 1, device=like.device).sinh()


def gain_levels(like: Tensor) -> Tensor:
    """Information gains in nats, from −2 to 7.4, closest around zero."""
    return 0.01 * torch.linspace(-6.0, 7.3, GAIN_BARS, device=like.device).sinh()


def headroom_borders(like: Tensor) -> Tensor:
    """Log-spaced from 1e-4 to 100 of the observations' deviation; the ends hold all beyond."""
    return torch.linspace(
        math.log(1e-4), math.log(100), HEADROOM_BARS + 1, device=like.device
    ).exp()


def bar_of(value: Tensor, borders: Tensor) -> Tensor:
    return (value[..., None] > borders[1:-1]).sum(-1)


def student_loss(value: Tensor, centre: Tensor, scale: Tensor) -> Tensor:
    """Negative log density of Student's t with 6 degrees of freedom."""
    return scale.log() + 3.5 * (((value - centre) / scale).square() / 6).log1p() + 0.9604


class Bars(NamedTuple):
    """A histogram whose borders are centre + scale * value_borders."""

    centre: Tensor
    scale: Tensor
    log_mass: Tensor

    def entropy(self) -> Tensor:
        log_width = value_borders(self.scale).diff().log()
        return (self.log_mass.exp() * (log_width - self.log_mass)).sum(-1) + self.scale.log()

    def loss(self, value: Tensor) -> Tensor:
        """Negative log density; no gradient reaches the centre or scale.

        Half of an end bar's mass lies in a tail beyond it, which falls with the square of the
        distance. So the density integrates to one, and a far miss costs more than a near one.
        """
        borders = value_borders(value)
        widths = borders.diff()
        offset = ((value - self.centre) / self.scale).detach()
        bar = bar_of(offset, borders)
        log_density = (self.log_mass - widths.log()).gather(-1, bar[..., None])[..., 0]
        beyond = (offset.abs() - borders[-1]).clamp(min=0) / widths[-1]
        tail = ((bar == 0) | (bar == VALUE_BARS - 1)) * (math.log(2) + 2 * beyond.log1p())
        return self.scale.log().detach() - log_density + tail

    def mean(self) -> Tensor:
        borders = value_borders(self.scale)
        return self.centre + self.scale * (
            self.log_mass.exp() * (borders[1:] + borders[:-1]) / 2
        ).sum(-1)


def gain_loss(log_mass: Tensor, gain: Tensor) -> Tensor:
    """Cross-entropy with the gain split between the two nearest levels, which keeps its mean."""
    levels = gain_levels(gain)
    below = bar_of(gain, levels)
    above = ((gain - levels[below]) / (levels[below + 1] - levels[below])).clamp(0, 1)
    lower, upper = (log_mass.gather(-1, i[..., None])[..., 0] for i in (below, below + 1))
    return -lower.lerp(upper, above)


def gain_mean(log_mass: Tensor) -> Tensor:
    return (log_mass.exp() * gain_levels(log_mass)).sum(-1)
