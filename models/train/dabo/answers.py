"""Reference answers of the DA-PFN and the diffusion model, for the C program's tests."""

from typing import Any

import torch
from torch import Tensor

from models.train.dabo.curves import STEPS, parametric
from models.train.dabo.difficulty import compress, measure
from models.train.dabo.diffusion import PADDED, CurveDiffusion, config_condition
from models.train.dabo.episodes import Episodes, epoch_of
from models.train.dabo.surrogate import DaPfn

# The epochs run by each started configuration, and those of a whole run.
CASES = (([1], 50), ([50, 31, 9, 4, 2, 2, 1, 1, 1, 1, 1, 3, 17], 50), ([3, 12, 1, 5, 1], 12))


def draw_curves(reached: list[int], epochs: int) -> dict[str, Tensor]:
    """Three unstarted configurations follow the started ones."""
    task, run = parametric(1), torch.tensor([*reached, 0, 0, 0])
    epoch = epoch_of(torch.tensor([[epochs]]))[0]
    length = (epoch < run[:, None]).sum(1)
    y = task.y[0, : len(run)][:, (epoch + 1) * STEPS // epochs - 1]
    asked = torch.stack([length, (length + STEPS) // 2, length + STEPS], -1)
    return {
        "epochs": torch.tensor(epochs),
        "epochs_run": run,
        "x": task.x[0, : len(run), : int(task.cols.sum())],
        "y": y * (torch.arange(STEPS) < length[:, None]),
        "length": length,
        "asked": asked.clamp(max=STEPS - 1),
    }


def forecast_answer(model: DaPfn, given: dict[str, Tensor]) -> dict[str, Any]:
    x, y, length, asked = (given[name][None] for name in ("x", "y", "length", "asked"))
    started = int((length > 0).sum())
    features = measure(x, y, length, started)
    keys, cols = length[:, :started] > 0, torch.ones_like(x[:, 0], dtype=torch.bool)
    e = Episodes(x, y, length, keys, cols, given["epochs"].view(1, 1), compress(features), asked)
    said = model(e)
    return {
        "input": given,
        "features": features[0],
        "scores": model.descriptor(e.difficulty)[1][0],
        "forecast": {
            "log_weight": said.log_weight[0],
            "centre": said.centre[0],
            "log_scale": said.log_scale[0],
            "above_best": said.above(y.max().expand(asked.shape))[0],
        },
    }


def draw_noise() -> dict[str, Tensor]:
    return {
        "profile": torch.tensor(7),
        "x": torch.rand(12, 3),
        "level": 0.5 + 0.3 * torch.rand(12),
        "noise": torch.randn(3, PADDED),
    }


def diffusion_answer(model: CurveDiffusion, given: dict[str, Tensor]) -> dict[str, Any]:
    noise, count = given["noise"], len(given["noise"])
    config = config_condition(given["x"][None], given["level"][None])[0]
    task = model.profiles[given["profile"]].expand(count, -1)
    conditions = task, config[:count], torch.zeros(count, 4)
    return {
        "input": given,
        "config_condition": config,
        "v_at_step_400": model(noise, torch.full((count, 1), 400.0), *conditions),
        "shape_after_50_steps": model.denoise(noise, *conditions),
    }
