"""Reference answers of the base PFN and the α-PFN, for the C program's tests."""

from typing import Any

import torch
from torch import Tensor

from models.train.alpha.bars import gain_mean
from models.train.alpha.functions import DIMS, Functions
from models.train.alpha.networks import AlphaPfn, BasePfn, Prediction

# Observations, columns, whether there are categories, noise.
CASES = ((2, 1, False, 0.0), (12, 2, False, 0.0), (50, 6, False, 0.2), (25, 12, True, 0.1))
TOLD = {"neither": (False, False), "x": (True, False), "f": (False, True), "both": (True, True)}


def draw_input(count: int, width: int, categories: bool, noise: float) -> dict[str, Tensor]:
    while True:
        function = Functions(1)
        space = function.space
        fits = (space.cols > 0).sum() == width and space.one_hot.any() == categories
        if fits and not space.steps.any():  # repeated points could all have one value
            break
    x = space.snap(torch.rand(1, count + 6, DIMS), 1.0)
    y = function(x)[0, :count] + noise * torch.randn(count)
    mean, spread = y.mean(), y.std(correction=0)
    return {
        "cols": space.cols[0, :width],
        "x": x[0, :count, :width],
        "y": (y - mean) / spread,
        "queries": x[0, count:, :width],
        "optimum_x": function.optimum[0, 0, :width],
        "optimum_f": (function(function.optimum)[0, 0] - mean) / spread,
    }


def posterior(said: Prediction) -> dict[str, Any]:
    return {
        name: {
            "centre": bars.centre[0],
            "scale": bars.scale[0],
            "mean": bars.mean()[0],
            "entropy": bars.entropy()[0],
            "first_log_mass": bars.log_mass[0, 0],
        }
        for name, bars in (("y", said.y), ("f", said.f))
    }


def answer(alpha: AlphaPfn, base: BasePfn, given: dict[str, Tensor]) -> dict[str, Any]:
    x = torch.cat([given["optimum_x"][None], given["x"], given["queries"]])[None]
    y, cols, best = given["y"][None], given["cols"][None], given["optimum_f"].view(1, 1)
    rows, first = torch.ones_like(y, dtype=torch.bool), y.shape[1] + 1
    inferred = alpha.kernels.infer(given["x"][None].double(), y.double(), rows, cols)
    belief = alpha.kernels(x, y, rows, cols)[0]
    if not belief.solved:
        raise SystemExit(
            "The kernel layers cannot solve a reference case: the weights are unsound."
        )
    said, gains = alpha(belief, rows)
    return {
        "input": given,
        "kernel_layers": {
            "log_weight": inferred.scales.weight[0],
            "log_noise": inferred.scales.noise[0],
            "log_trend": inferred.scales.trend[0],
            "odds": inferred.odds[0],
            "noise": belief.noise[0, 0],
            "leader": belief.leader[0, 0] - 1,
            "mean": belief.mean[0, first:],
            "spread": belief.spread[0, first:],
            "features": belief.features[0, first:],
        },
        "alpha_pfn": posterior(said)
        | {"pes_mes_jes": gain_mean(gains)[0], "headroom_log_mass": said.headroom[0]},
        "base_pfn": {
            name: posterior(base(belief, rows, best, *(torch.tensor([[has]]) for has in told)))
            for name, told in TOLD.items()
        },
    }
