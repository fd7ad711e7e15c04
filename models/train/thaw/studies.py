"""Reads a freeze-thaw study from the CSV that `cairn export` writes."""

import csv
import math
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

EXCLUDED = ("excluded", "cairn:excluded")  # the second if a parameter has the first name


class Run(NamedTuple):
    epochs: np.ndarray  # at which it reported, ascending
    merits: np.ndarray  # what it reported, negated when minimising
    collapsed: bool  # it diverged after the last of them, or failed without any


class Study(NamedTuple):
    x: np.ndarray  # [runs, columns] in the unit cube
    runs: list[Run]


def unevenness(ascending: np.ndarray) -> float:
    places = (ascending - ascending[0]) / np.ptp(ascending)
    return float(np.square(places - np.linspace(0, 1, len(places))).sum())


def encode(cells: list[str]) -> np.ndarray:
    """One parameter's columns, as in core/surrogate/encoding.c. An empty cell does not apply.

    An export has no bounds or scales: the values' own range is taken, and their logarithms where
    those lie more evenly.
    """
    levels = sorted(set(cells) - {""})
    if len(levels) < 2:
        return np.zeros((len(cells), 0))
    try:
        numbers = {level: finite(level) for level in levels}
    except ValueError:
        share = 1 / len(levels)
        return np.array([[cell == level if cell else share for level in levels] for cell in cells])
    values = np.array([numbers.get(cell, math.nan) for cell in cells])
    distinct = np.unique(list(numbers.values()))
    if (
        len(distinct) > 2
        and distinct[0] > 0
        and unevenness(np.log(distinct)) < unevenness(distinct)
    ):
        values, distinct = np.log(values), np.log(distinct)
    return np.nan_to_num((values - distinct[0]) / (np.ptp(distinct) or 1), nan=0.5)[:, None]


def finite(cell: str) -> float:
    if not math.isfinite(value := float(cell)):
        raise ValueError(f"'{cell}' is not a finite number")
    return value


def parse(rows: list[list[str]], signs: Mapping[str, int]) -> Study:
    """The columns are trial, status, the parameters, epoch, the metric, and perhaps more."""
    header = rows[0] if rows else []
    if header[:2] != ["trial", "status"] or "epoch" not in header[:-1]:
        raise ValueError("this is not what `cairn export` writes for a freeze-thaw study")
    at = header.index("epoch")
    metric = header[at + 1].removeprefix("'")  # which keeps a spreadsheet from seeing a formula
    if metric not in signs:
        raise ValueError(f"say which way is better: --minimize {metric} or --maximize {metric}")

    excluded = [i for i in range(at + 2, len(header)) if header[i] in EXCLUDED]
    trials: dict[str, list[str]] = {}
    reports: dict[str, dict[int, float]] = defaultdict(dict)
    for number, row in enumerate(rows[1:], 2):
        if not any(row) or any(row[i] for i in excluded if i < len(row)):
            continue
        if len(row) != len(header):
            raise ValueError(f"row {number} has {len(row)} cells, not {len(header)}")
        trials[row[0]] = row
        try:
            if row[at + 1]:
                if (epoch := int(row[at])) < 1:
                    raise ValueError("epochs count from 1")
                reports[row[0]][epoch] = signs[metric] * finite(row[at + 1])
        except ValueError as error:
            raise ValueError(f"row {number}: {error}") from error

    runs, settings = [], []
    for trial, row in trials.items():
        curve = np.array(sorted(reports[trial].items())).reshape(-1, 2)
        collapsed = row[1] == "diverged" or (row[1] == "failed" and not len(curve))
        if len(curve) or collapsed:
            runs.append(Run(curve[:, 0].astype(int), curve[:, 1].clip(-1e300, 1e300), collapsed))
            settings.append(row[2:at])
    columns = [encode(list(cells)) for cells in zip(*settings, strict=True)]
    if not any(column.size for column in columns):
        raise ValueError("it has no two runs with different settings")
    return Study(np.concatenate(columns, 1), runs)


def read_study(path: Path, signs: Mapping[str, int]) -> Study:
    """`signs` gives metrics by name 1 if they are maximised, and -1 if minimised."""
    try:
        with path.open(newline="", encoding="utf-8-sig") as file:
            return parse(list(csv.reader(file)), signs)
    except UnicodeDecodeError as error:
        raise SystemExit(f"{path} is not UTF-8 text: give what `cairn export` writes.") from error
    except (ValueError, csv.Error) as error:
        raise SystemExit(f"{path}: {error}.") from error
