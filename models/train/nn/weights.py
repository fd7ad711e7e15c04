"""Weight files, and the provenance that travels in their safetensors metadata."""

import hashlib
import json
import subprocess
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import nn

from models.train.nn.fit import Checkpoint, Plan

ROOT = Path(__file__).resolve().parents[3]
SHIPPED = ROOT / "share" / "weights"

History = list[dict[str, Any]]  # an entry for each run that changed the weights, oldest first


def file_of(folder: Path, network: str) -> Path:
    return folder / f"{network}.safetensors"


def fingerprint(path: Path) -> dict[str, str]:
    """Names an input without its folder, since weights get passed around."""
    return {"file": path.name, "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}


def revision() -> str:
    """The trainer's commit, if this is a git checkout."""
    if not (ROOT / ".git").exists():
        return "unknown"
    command = ["git", "-C", str(ROOT), "describe", "--always", "--dirty"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip() or "unknown"


def describe_run(stage: str, plan: Plan, **details: Any) -> dict[str, Any]:
    device = torch.cuda.get_device_name() if torch.cuda.is_available() else "cpu"
    tools = {"device": device, "torch": str(torch.__version__), "revision": revision()}
    return {"stage": stage, **asdict(plan), **details, **tools}


def write(
    model: nn.Module, path: Path, history: History, dtype: torch.dtype = torch.float32
) -> None:
    """Replaces the file in one step, and never with weights that the program would refuse."""
    tensors = {name: t.to("cpu", dtype).contiguous() for name, t in model.state_dict().items()}
    for name, tensor in tensors.items():
        if not tensor.isfinite().all():
            raise SystemExit(f"{path} was not written: {name} is not finite. Lower --rate.")
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_suffix(".part")
    scratch.write_bytes(save(tensors, {"network": path.stem, "history": json.dumps(history)}))
    scratch.replace(path)


def read(model: nn.Module, path: Path) -> History:
    """Loads the file into `model`. One that tells no history is known by its checksum."""
    if not path.is_file():
        raise SystemExit(f"{path} is missing: train it first, or copy it from share/weights.")
    try:
        model.load_state_dict(load_file(path))
    except (SafetensorError, RuntimeError) as error:
        raise SystemExit(f"{path} is not a {type(model).__name__}: {error}") from error
    with safe_open(path, "pt") as file:
        metadata = file.metadata() or {}
    return json.loads(metadata["history"]) if "history" in metadata else [fingerprint(path)]


def resume(model: nn.Module, path: Path) -> History:
    """As read(), but a missing file leaves the model as it is, with no history."""
    return read(model, path) if path.exists() else []


def saver(model: nn.Module, path: Path, history: History, run: dict[str, Any]) -> Checkpoint:
    """A checkpoint for fit() that adds `run` to the history."""
    return lambda steps: write(model, path, [*history, run | {"steps": steps}])
