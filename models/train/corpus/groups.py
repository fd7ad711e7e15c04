"""What the tasks that train together share: a family of networks, a shape and an optimizer."""

from dataclasses import dataclass
from itertools import pairwise

from numpy.random import Generator

from models.train.corpus.draws import pick

VOCABULARY, EMBEDDING = 32, 8
MAX_PARAMETERS = 8_000

# Groups cycle through these lists, whose lengths are coprime, so that a short run is also varied.
FAMILIES = (
    "classifier",
    "language",
    "classifier",
    "regressor",
    "classifier",
    "autoencoder",
    "classifier",
)
OPTIMIZERS = ("sgd", "adam", "nesterov", "adamw", "sgd", "adam", "nesterov", "rmsprop", "adam")


@dataclass(frozen=True)
class Group:
    """What the tasks of one batch share. Sizes are upper bounds that each task is padded to."""

    family: str
    optimizer: str
    inputs: int
    width: int
    depth: int
    outputs: int
    batch: int
    validation: int
    activations: tuple[str, ...]
    extras: tuple[str, ...]  # Costly features that are switched on.

    @property
    def categorical(self) -> bool:
        return self.family in ("classifier", "language")

    @property
    def adaptive(self) -> bool:
        return self.optimizer in ("adam", "adamw", "rmsprop")

    @property
    def layers(self) -> list[tuple[int, int]]:
        return list(pairwise([self.inputs, *[self.width] * self.depth, self.outputs]))

    @property
    def parameters(self) -> int:
        return sum((rows + 1) * columns for rows, columns in self.layers)

    def cost(self, networks: int) -> tuple[float, float]:
        """Rough GPU seconds per step and per evaluation, from launches and memory traffic."""
        hidden = self.width * self.depth * len(self.activations)
        step = self.parameters * (30 if self.adaptive else 19)
        step += self.batch * (4 * self.inputs + 26 * hidden + 12 * self.outputs)
        evaluation = self.validation * (self.inputs + 8 * hidden + 9 * self.outputs)
        seconds_per_float = networks * 4 / 1.8e12
        return max(step * seconds_per_float, 1e-3), evaluation * seconds_per_float


def sample_group(rng: Generator, index: int) -> Group:
    family = FAMILIES[index % len(FAMILIES)]
    while True:
        inputs = pick(rng, (24, 32, 48) if family == "language" else (16, 16, 32, 32, 64))
        outputs = {
            "classifier": pick(rng, (8, 16, 32)),
            "language": VOCABULARY,
            "regressor": 8,
        }.get(family, inputs)
        odds = {"dropout": 0.65, "l1": 0.35, "clip": 0.35, "input_noise": 0.3}
        group = Group(
            family=family,
            optimizer=OPTIMIZERS[index % len(OPTIMIZERS)],
            inputs=inputs,
            width=pick(rng, {24: 2, 32: 5, 48: 2, 64: 1}),
            depth=pick(rng, {1: 1, 2: 3, 3: 3, 4: 2}),
            outputs=outputs,
            batch=pick(rng, {32: 5, 64: 1}),
            validation=pick(rng, (256, 384, 512)),
            activations=pick(
                rng,
                {
                    ("relu",): 6,
                    ("tanh",): 1,
                    ("gelu",): 1,
                    ("relu", "tanh"): 2,
                    ("relu", "tanh", "elu"): 1,
                },
            ),
            extras=tuple(name for name, odd in odds.items() if rng.random() < odd),
        )
        if group.parameters <= MAX_PARAMETERS:
            return group
