"""The export stage: float16 weights with their provenance, and the answers that they give."""

import json
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from models.train.alpha import answers as alpha
from models.train.alpha.networks import AlphaPfn, BasePfn
from models.train.dabo import answers as dabo
from models.train.dabo.diffusion import CurveDiffusion
from models.train.dabo.surrogate import DaPfn
from models.train.nn import weights


class Networks:
    """All four, as `cairn --weights` has them: the shipped ones stand in for missing files."""

    def __init__(self, folder: Path) -> None:
        self.base, self.alpha = BasePfn(), AlphaPfn()
        self.surrogate, self.diffusion = DaPfn(), CurveDiffusion()
        self.by_name: dict[str, nn.Module] = {
            "base-pfn": self.base,
            "alpha-pfn": self.alpha,
            "da-pfn": self.surrogate,
            "curve-diffusion": self.diffusion,
        }
        self.histories: dict[str, weights.History] = {}  # of those that are in the folder
        for name, model in self.by_name.items():
            if (path := weights.file_of(folder, name)).exists():
                self.histories[name] = weights.read(model, path)
            else:
                weights.read(model, weights.file_of(weights.SHIPPED, name))

    def share_kernels(self) -> bool:
        """If not, the α-PFN predicts the gains of some other base PFN."""
        pairs = zip(self.base.kernels.parameters(), self.alpha.kernels.parameters(), strict=True)
        return all(torch.equal(a.half(), b.half()) for a, b in pairs)


def plain(value: Any) -> Any:
    """Tensors as nested lists, with the nine digits that float32 needs."""
    if isinstance(value, Tensor):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    return float(f"{value:.9g}") if isinstance(value, float) else value


@torch.no_grad()
def answers(nets: Networks) -> dict[str, Any]:
    functions = [alpha.draw_input(*case) for case in alpha.CASES]
    curves = [dabo.draw_curves(*case) for case in dabo.CASES]
    return {
        "alpha-pfn": [alpha.answer(nets.alpha, nets.base, given) for given in functions],
        "da-pfn": [dabo.forecast_answer(nets.surrogate, given) for given in curves],
        "curve-diffusion": dabo.diffusion_answer(nets.diffusion, dabo.draw_noise()),
    }


def export(trained: Path, weights_folder: Path, answers_folder: Path) -> None:
    nets = Networks(trained)
    if not nets.histories:
        raise SystemExit(f"{trained} holds no weights to export.")
    if not nets.share_kernels():
        raise SystemExit(
            "The base PFN has changed since the α-PFN's training: run the alpha stage."
        )
    for name, history in nets.histories.items():
        path = weights.file_of(weights_folder, name)
        weights.write(nets.by_name[name], path, history, torch.float16)
        print(path)

    # Read back, so that the answers are those of the rounded weights.
    answers_folder.mkdir(parents=True, exist_ok=True)
    for name, cases in answers(Networks(weights_folder)).items():
        path = answers_folder / f"{name}.json"
        path.write_text(json.dumps(plain(cases), separators=(",", ":"), allow_nan=False))
        print(path)
