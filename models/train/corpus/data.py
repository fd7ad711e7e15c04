"""A task's data set: part of a real table or text, or a synthetic problem."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from models.train.corpus.draws import log_uniform, pick
from models.train.corpus.groups import EMBEDDING, VOCABULARY, Group

Tables = dict[str, np.ndarray]


class Data(NamedTuple):
    """Padded inputs and dense targets; the first `held_out` rows are the validation set."""

    name: str
    x: np.ndarray
    y: np.ndarray
    inputs: int
    outputs: int
    held_out: int


def standardize(a: np.ndarray) -> np.ndarray:
    return ((a - a.mean(0)) / (a.std(0) + 1e-6)).clip(-8, 8)


def pad(a: np.ndarray, columns: int) -> np.ndarray:
    return np.pad(a.astype(np.float32), ((0, 0), (0, columns - a.shape[1])))


def teacher(rng: Generator, x: np.ndarray, outputs: int) -> np.ndarray:
    """Outputs of a random tanh network."""
    gain = log_uniform(rng, 0.5, 2.5)
    for _ in range(rng.integers(0, 3)):
        x = np.tanh(
            x @ rng.normal(0, gain / math.sqrt(x.shape[1]), (x.shape[1], 16))
            + rng.normal(0, 0.5, 16)
        )
    return standardize(x @ rng.normal(size=(x.shape[1], outputs)))


def synthetic(rng: Generator, group: Group, rows: int) -> tuple[str, np.ndarray, np.ndarray]:
    """A random problem whose target depends on the leading columns only."""
    x = rng.standard_normal((rows, rng.integers(6, group.inputs + 1)))
    informative = round(log_uniform(rng, 2, x.shape[1]))
    if group.family == "autoencoder":
        x = teacher(rng, x[:, :informative], x.shape[1]) + rng.normal(
            0, log_uniform(rng, 0.02, 0.6), x.shape
        )
        return "manifold", x, x
    if group.family == "regressor":
        return "teacher", x, teacher(rng, x[:, :informative], int(rng.integers(1, 5)))
    name = pick(rng, {"teacher": 3, "clusters": 3, "parity": 1})
    classes = 2 if rng.random() < 0.3 else round(log_uniform(rng, 3, group.outputs))
    if name == "parity":
        return (
            name,
            np.sign(x[:, :16]) + 0.2 * x[:, :16],
            (x[:, : rng.integers(2, 5)] > 0).sum(1) % 2,
        )
    if name == "teacher":
        noise = log_uniform(rng, 0.02, 1) * rng.gumbel(size=(rows, classes))
        return name, x, (teacher(rng, x[:, :informative], classes) + noise).argmax(1)
    centres = rng.normal(
        0,
        log_uniform(rng, 1.5, 7) / math.sqrt(informative),
        (classes * rng.integers(1, 5), informative),
    )
    cluster = rng.integers(len(centres), size=rows)
    x[:, :informative] += centres[cluster]
    return name, x, cluster % classes


def real(
    rng: Generator, group: Group, tables: Tables, rows: int
) -> tuple[str, np.ndarray, np.ndarray]:
    """Random rows and columns of a table; larger tables are drawn more often."""
    kinds = "classification/" if group.categorical else ("classification/", "regression/")
    name = pick(
        rng, {key: round(len(a) ** 0.5 / 10) for key, a in tables.items() if key.startswith(kinds)}
    )
    table = tables[name][rng.permutation(len(tables[name]))[:rows]].astype(np.float64)
    x, y = table[:, rng.permutation(table.shape[1] - 1)], table[:, -1:]
    if group.family == "regressor" and name.startswith("classification/"):
        x, y = x[:, 2:], x[:, :2]  # Predict two features from the others.
    elif group.categorical:
        labels = y[:, 0].astype(int)
        classes = group.outputs if rng.random() < 0.7 else rng.integers(2, group.outputs + 1)
        y = rng.permutation(labels.max() + 1)[labels] % classes
    return name.split("/")[1], x[:, : group.inputs], y


def sample_data(rng: Generator, group: Group, tables: Tables) -> Data:
    held_out = (
        group.validation if rng.random() < 0.75 else round(log_uniform(rng, 50, group.validation))
    )
    rows = held_out + round(
        log_uniform(rng, 100, 1000) if rng.random() < 0.25 else log_uniform(rng, 1000, 6000)
    )
    if group.family == "language":
        name = pick(rng, [key for key in tables if key.startswith("text/")])
        window, rows = group.inputs // EMBEDDING, 2 * rows
        span = min(round(log_uniform(rng, rows, 20 * rows)), len(tables[name]) - window)
        starts = rng.integers(len(tables[name]) - window - span + 1) + rng.choice(
            span, rows, replace=False
        )
        tokens = tables[name][starts[:, None] + np.arange(window + 1)].astype(np.int64)
        targets = np.eye(VOCABULARY, dtype=np.float32)[tokens[:, -1]]
        return Data(name.split("/")[1], tokens[:, :-1], targets, group.inputs, VOCABULARY, held_out)

    tabular = any(key.startswith("classification/") for key in tables)
    name, x, y = (
        real(rng, group, tables, rows)
        if tabular and rng.random() < 0.6
        else synthetic(rng, group, rows)
    )
    x = standardize(x)
    if rng.random() < 0.25:  # Poorly conditioned inputs.
        x = (x + rng.normal(0, 0.7, x.shape[1])) * rng.lognormal(-0.5, 0.8, x.shape[1])
    if group.categorical:
        classes = int(y.max()) + 1
        if len(x) > 600 and rng.random() < 0.3:  # Class imbalance.
            share = log_uniform(rng, 0.05, 0.5) ** rng.permutation(np.linspace(0, 1, classes))
            keep = rng.random(len(y)) < share[y]
            x, y = x[keep], y[keep]
        if rng.random() < 0.3:  # Label noise.
            y = np.where(rng.random(len(y)) < log_uniform(rng, 0.02, 0.4), rng.permutation(y), y)
        y = np.eye(classes, dtype=np.float32)[y]
    elif group.family == "regressor":
        y = standardize(standardize(y) + log_uniform(rng, 0.01, 0.8) * rng.standard_normal(y.shape))
    else:
        y = x
    return Data(
        name,
        pad(x, group.inputs),
        pad(y, group.outputs),
        x.shape[1],
        y.shape[1],
        min(held_out, len(x) // 3),
    )
