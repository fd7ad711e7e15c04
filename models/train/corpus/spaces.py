"""A task's search space, and the configurations drawn from it."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from models.train.corpus.data import Data, Tables, sample_data
from models.train.corpus.draws import pick
from models.train.corpus.groups import Group
from models.train.corpus.store import MAX_DIMS, X_LEVELS

SCHEDULES = {
    "constant": 5,
    "cosine": 6,
    "polynomial": 4,
    "exponential": 2,
    "step": 2,
    "restarts": 1,
}
METRICS = {
    "classifier": {"accuracy": 4, "balanced_accuracy": 4, "loss": 2},
    "language": {"accuracy": 2, "loss": 3},
    "regressor": {"r2": 1, "loss": 1},
    "autoencoder": {"r2": 1, "loss": 2},
}


@dataclass(frozen=True)
class Axis:
    """A hyperparameter's range and the sensible part of it."""

    low: float
    high: float
    usual: tuple[float, float]
    log: bool = False
    integer: bool = False
    weight: float = 1.0  # Relative odds of being searched.

    def value(self, unit: Any) -> np.ndarray:
        low, high = (self.low - 0.499, self.high + 0.499) if self.integer else (self.low, self.high)
        value = low * (high / low) ** unit if self.log else low + (high - low) * unit
        return np.round(value) if self.integer else np.asarray(value)

    def unit(self, value: Any) -> np.ndarray:
        warp = np.log if self.log else np.asarray
        return (warp(value) - warp(self.low)) / (warp(self.high) - warp(self.low))

    def typical(self, rng: Generator) -> float:
        return float(replace(self, low=self.usual[0], high=self.usual[1]).value(rng.random()))

    def around(self, rng: Generator, breadth: float) -> "Axis":
        """A random part of the range that holds a sensible value; breadth 1 is nearly all of it."""
        if self.integer and self.high - self.low < 4:
            return self
        centre = self.unit(self.typical(rng))
        below, above = (breadth + rng.normal(0, 0.15, 2)).clip(0.1, 1)
        low, high = (
            float(self.value(centre * (1 - below))),
            float(self.value(centre + (1 - centre) * above)),
        )
        return replace(self, low=low, high=high) if high > low else self


# Values that switch a feature off.
NEUTRAL = {
    **dict.fromkeys(
        ("momentum", "weight_decay", "l1", "dropout", "input_noise", "label_smoothing"), 0.0
    ),
    **{"warmup": 0.0, "clip": 1e30, "activation": 0.0, "depth": 1.0},
}
OFTEN_OFF = ("weight_decay", "l1", "dropout", "input_noise", "label_smoothing", "warmup", "clip")
SCHEDULE_AXES = {
    "polynomial": {
        "decay_power": Axis(0.1, 3, (0.7, 2), weight=4),
        "decay_fraction": Axis(0.01, 1, (0.6, 1), weight=4),
    },
    "exponential": {"decay_rate": Axis(0.05, 50, (1, 5), log=True, weight=3)},
    "step": {
        "drop_interval": Axis(0.1, 0.9, (0.25, 0.6)),
        "drop_factor": Axis(0.02, 0.9, (0.1, 0.4), log=True),
    },
    "restarts": {"cycles": Axis(1, 8, (2, 5), integer=True)},
}


def available_axes(rng: Generator, group: Group, schedule: str) -> dict[str, Axis]:
    lr = Axis(1e-7, 10, (2e-3, 2e-2)) if group.adaptive else Axis(1e-5, 10, (1e-2, 1e-1))
    decay = (
        Axis(1e-4, 10, (1e-3, 0.1)) if group.optimizer == "adamw" else Axis(1e-7, 1, (1e-5, 3e-3))
    )
    extras = {
        "dropout": Axis(0, 0.95, (0, 0.25), weight=3),
        "l1": Axis(1e-9, 0.1, (1e-7, 1e-4), log=True, weight=2),
        "clip": Axis(1e-3, 100, (0.5, 5), log=True),
        "input_noise": Axis(0.003, 3, (0.02, 0.2), log=True),
    }
    axes = {
        "learning_rate": replace(lr, log=True, weight=60),
        "weight_decay": replace(decay, log=True, weight=2.5),
        "width": Axis(
            4, group.width, (group.width // 2, group.width), log=True, integer=True, weight=2
        ),
        "batch_size": Axis(
            2, group.batch, (group.batch // 2, group.batch), log=True, integer=True, weight=2
        ),
        "init_scale": Axis(0.02, 6, (0.5, 1.4), log=True, weight=0.7),
        "warmup": Axis(0, 0.6, (0.02, 0.15), weight=0.5),
        "unused": Axis(0, 1, (0, 1), weight=0.25),
        **{name: extras[name] for name in group.extras},
        **SCHEDULE_AXES.get(schedule, {}),
    }
    if group.optimizer != "rmsprop":
        if rng.random() < (0.7 if group.optimizer == "sgd" else 0.2):
            axes["momentum"] = Axis(0, 0.99, (0.5, 0.93), weight=4)
        else:
            axes["one_minus_momentum"] = Axis(1e-3, 1, (0.07, 0.3), log=True, weight=4)
    if group.adaptive:
        axes["one_minus_beta2"] = Axis(1e-5, 0.9, (2e-3, 5e-2), log=True, weight=3)
        axes["epsilon"] = Axis(1e-10, 1e3, (1e-8, 1e-4), log=True, weight=3)
    if group.depth > 1:
        axes["depth"] = Axis(1, group.depth, (group.depth - 1, group.depth), integer=True, weight=2)
    if len(group.activations) > 1:
        last = len(group.activations) - 1
        axes["activation"] = Axis(0, last, (0, last), integer=True, weight=3)
    if group.categorical:
        axes["label_smoothing"] = Axis(0, 0.5, (0, 0.1), weight=0.5)
    return axes


class Task(NamedTuple):
    data: Data
    x: np.ndarray  # [configs, MAX_DIMS] in levels of X_LEVELS.
    values: dict[str, np.ndarray]  # Every hyperparameter, per configuration.
    info: dict[str, Any]


def sample_task(rng: Generator, group: Group, tables: Tables, configs: int) -> Task:
    data, schedule = sample_data(rng, group, tables), pick(rng, SCHEDULES)
    axes = available_axes(rng, group, schedule)
    dims = min(
        pick(rng, {2: 2, 3: 2, 4: 5, 5: 2, 6: 2, 7: 4, 8: 4, 9: 1, 10: 1, 11: 1, 12: 1}), len(axes)
    )
    weights = np.array([axis.weight for axis in axes.values()])
    names = rng.permutation(
        rng.choice(list(axes), dims, replace=False, p=weights / weights.sum())
    ).tolist()
    breadth = rng.uniform(0.25, 1.05)
    space = {name: axes[name].around(rng, breadth) for name in names}
    fixed = {
        name: axis.typical(rng)
        for name, axis in axes.items()
        if name not in space and (name not in OFTEN_OFF or rng.random() < 0.35)
    }

    values = {name: np.full(configs, value) for name, value in (NEUTRAL | fixed).items()}
    x = np.zeros((configs, MAX_DIMS), np.uint8)
    for column, (name, axis) in enumerate(space.items()):
        values[name] = axis.value(rng.integers(X_LEVELS + 1, size=configs) / X_LEVELS)
        x[:, column] = np.round(axis.unit(values[name]) * X_LEVELS)
    if "one_minus_momentum" in values:
        values["momentum"] = 1 - values.pop("one_minus_momentum")
    # With a budget in epochs, larger batches get fewer updates.
    budget = pick(rng, {"epochs": 3, "steps": 1})
    values["update_share"] = (
        values["batch_size"].min() / values["batch_size"]
        if budget == "epochs"
        else np.ones(configs)
    )
    # Funnel-shaped networks narrow towards the output.
    values["taper"] = np.full(
        configs, rng.uniform(0.3, 0.9) * (group.family == "autoencoder" or rng.random() < 0.5)
    )

    info = {
        "dataset": data.name,
        "family": group.family,
        "optimizer": group.optimizer,
        "schedule": schedule,
        "metric": pick(rng, METRICS[group.family]),
        "names": names,
        "ranges": [[axis.low, axis.high] for axis in space.values()],
        "log": [axis.log for axis in space.values()],
        "integer": [axis.integer for axis in space.values()],
        "fixed": {name: float(f"{value:.4g}") for name, value in fixed.items()},
        "activations": group.activations,
        "budget": budget,
        "train_size": len(data.x) - data.held_out,
        "validation_size": data.held_out,
        "outputs": data.outputs,
        "starts_untrained": bool(rng.random() < 0.2),
    }
    return Task(data, x, values, info)
