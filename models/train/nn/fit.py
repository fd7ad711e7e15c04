"""The training loop, on a wall-clock schedule. On a GPU its steps are replayed as CUDA graphs."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from models.train.nn.optimizer import Optimizer

Batch = TypeVar("Batch", bound=tuple[Tensor, ...])  # a named tuple
Terms = dict[str, Tensor]  # of a loss, which is their sum
Checkpoint = Callable[[int], None]  # is told the steps so far

CHECKPOINTS = 12


@dataclass(frozen=True)
class Plan:
    seconds: float  # of training, after any compilation
    rate: float
    batch: int
    seed: int


def rebuild(like: Batch, parts: Iterator[Tensor]) -> Batch:
    kind: Any = type(like)
    return kind(*parts)


def batches(sample: Callable[[int], Batch], size: int) -> Iterator[Batch]:
    """Endless batches; `sample(count)` is called for many at once."""
    count = size * (48 if torch.cuda.is_available() else 4)
    while True:
        with torch.no_grad():
            chunk = sample(count)
        for start in range(0, count, size):
            yield rebuild(chunk, (t[start : start + size] for t in chunk))


def stepper(
    loss: Callable[[Batch], Terms], optimizer: Optimizer, source: Iterator[Batch]
) -> Callable[[], Terms]:
    def step(batch: Batch) -> Terms:
        terms = loss(batch)
        optimizer.step(torch.stack(list(terms.values())).sum())
        return {name: term.detach() for name, term in terms.items()}

    if not torch.cuda.is_available():
        return lambda: step(next(source))
    first = next(source)
    static = rebuild(first, (t.clone() for t in first))
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(3):
            step(static)
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=side):
        terms = step(static)

    def replay() -> Terms:
        for target, fresh in zip(static, next(source), strict=True):
            target.copy_(fresh)
        graph.replay()
        return terms

    return replay


def rate_share(steps: int, progress: float) -> float:
    """Warm up for 200 steps or a tenth of the time, hold, then fall in a line to nearly nothing."""
    return min(max((steps + 1) / 200, 10 * progress), 1, 0.005 + (1 - progress) / 0.7)


def summary(names: list[str], table: Tensor) -> str:
    means = zip(names, table.nanmean(0).tolist(), strict=True)
    broken = int((~table.isfinite()).any(1).sum())
    return " ".join(f"{name} {mean:.4f}" for name, mean in means) + f" non-finite {broken}"


def fit(
    model: nn.Module,
    loss: Callable[[Batch], Terms],
    sources: Sequence[Iterator[Batch]],
    plan: Plan,
    checkpoint: Checkpoint,
) -> None:
    """Take the sources in turn, each at least once. Calls `checkpoint` at times, and last."""
    optimizer = Optimizer(model)
    steps = [stepper(loss, optimizer, source) for source in sources]
    name, start = type(model).__name__, time.monotonic()
    print(f"{name}: {sum(optimizer.sizes)} weights, {plan.seconds:g} s to train", flush=True)
    history: list[Tensor] = []
    count, progress, logged = 0, 0.0, 0.0
    while progress < 1:
        optimizer.rate.fill_(plan.rate * rate_share(count, progress))
        for step in steps:
            terms = step()
            history.append(torch.stack(list(terms.values())))
        count += len(steps)
        if len(history) % 8 == 0:
            history[-1].sum().item()  # keeps the host's clock level with the device
        progress = (time.monotonic() - start) / plan.seconds
        if progress >= min(logged + 1 / CHECKPOINTS, 1):
            figures = summary(list(terms), torch.stack(history))
            print(f"{name} {progress * plan.seconds:4.0f} s step {count} {figures}", flush=True)
            history, logged = [], progress
            checkpoint(count)
