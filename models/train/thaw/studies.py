"""Reads a freeze-thaw study from the JSON that `cairn export --encoded` writes."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

REACH = (-0.5, 1.5)  # of trials outside today's bounds, as in core/thaw


class Run(NamedTuple):
    epochs: np.ndarray  # at which it reported, ascending
    merits: np.ndarray  # what it reported, negated when minimising
    collapsed: bool  # it diverged after the last of them, or failed without any


class Study(NamedTuple):
    x: np.ndarray  # [runs, columns], as the program encodes them
    runs: list[Run]
    epochs: int  # of a whole run


def parse(export: dict[str, Any]) -> Study:
    runs, x = [], []
    for run in export["runs"]:
        curve = np.array(run["curve"], dtype=float).reshape(-1, 2)
        collapsed = run["status"] == "diverged" or (run["status"] == "failed" and not len(curve))
        if len(curve) or collapsed:
            runs.append(Run(curve[:, 0].astype(int), curve[:, 1].clip(-1e300, 1e300), collapsed))
            x.append(run["x"])
    return Study(np.clip(x, *REACH), runs, export["epochs"])


def read_study(path: Path) -> Study:
    try:
        return parse(json.loads(path.read_bytes()))
    except (ValueError, KeyError, TypeError) as error:
        raise SystemExit(f"{path} is not what `cairn export FILE --encoded` writes.") from error
