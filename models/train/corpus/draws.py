"""Random draws from a NumPy generator."""

from collections.abc import Sequence
from typing import TypeVar

from numpy.random import Generator

T = TypeVar("T")


def pick(rng: Generator, options: Sequence[T] | dict[T, int]) -> T:
    """Draw one option; a dict gives the weights."""
    if isinstance(options, dict):
        options = [option for option, weight in options.items() for _ in range(weight)]
    return options[int(rng.integers(len(options)))]


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return low * (high / low) ** rng.random()
