"""The corpus file: quantised configurations and curves, and a description of each task."""

import json
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

CONFIGS = 192  # per task
RECORDS = 50  # points per curve
MAX_DIMS = 12
X_LEVELS, Y_LEVELS = 255, 4095


class Record(NamedTuple):
    x: np.ndarray
    y: np.ndarray  # [configs, RECORDS] in levels of Y_LEVELS.
    info: dict[str, Any]


def save(path: Path, records: list[Record]) -> None:
    """Replace the file atomically. Curves are stored as differences along steps, modulo 2**16."""
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        np.savez_compressed(
            file,
            x=np.stack([record.x for record in records]),
            dims=np.array([len(record.info["names"]) for record in records], np.uint8),
            y=np.diff(np.stack([record.y for record in records]), axis=2, prepend=np.uint16(0)),
            descriptions=np.array([json.dumps(record.info).encode() for record in records]),
        )
    partial.replace(path)


def load(path: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """x [tasks,CONFIGS,MAX_DIMS], each task's number of dimensions, y [tasks,CONFIGS,RECORDS]."""
    try:
        with np.load(path) as file:
            x, dims, y = file["x"], file["dims"], file["y"].cumsum(2, dtype=np.uint16)
    except (BadZipFile, EOFError, KeyError, ValueError) as error:
        raise SystemExit(f"{path} is damaged, or not from the corpus stage.") from error
    return x.astype(np.float32) / X_LEVELS, dims.astype(np.int64), y.astype(np.float32) / Y_LEVELS
