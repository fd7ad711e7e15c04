"""The corpus stage: trains group after group until the tasks or the time are used up."""

import math
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator

from models.train.corpus.data import Tables
from models.train.corpus.groups import Group, sample_group
from models.train.corpus.population import Population
from models.train.corpus.spaces import Task, sample_task
from models.train.corpus.store import CONFIGS, RECORDS, Y_LEVELS, Record, save

MIN_STEPS, MAX_STEPS = 6, 40  # optimizer steps between two records


def to_curves(task: Task, history: np.ndarray) -> np.ndarray:
    """Map a task's history to its metric in [0, 1], higher being better and 0 after divergence."""
    history = history[:, :-1] if task.info["starts_untrained"] else history[:, 1:]
    loss, score = history.astype(np.float64).transpose(2, 0, 1)
    alive = np.logical_and.accumulate(np.isfinite(loss), axis=1)
    if task.info["metric"] == "r2":
        score = 1 - loss / task.data.y[: task.data.held_out].var(0).sum()
    elif task.info["metric"] == "loss" and alive.any():
        score = 1 - loss / np.median(loss[alive[:, 0], 0])
    return np.round(np.where(alive, score, 0).clip(0, 1) * Y_LEVELS).astype(np.uint16)


def run_group(
    rng: Generator, group: Group, tables: Tables, size: int, steps: int, deadline: float
) -> list[Record]:
    """Train a group of new tasks and keep those whose configurations differ."""
    tasks = [sample_task(rng, group, tables, CONFIGS) for _ in range(size)]
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    histories = Population(group, tasks, device).train(steps, deadline)
    records = [
        Record(task.x, to_curves(task, history), task.info | {"steps": steps * RECORDS})
        for task, history in zip(tasks, histories, strict=True)
    ]
    return [record for record in records if np.ptp(record.y[:, -1]) >= 0.01 * Y_LEVELS]


def measure_corpus(
    path: Path,
    tables: Tables,
    *,
    seconds: float,
    tasks: int,
    group_size: int,
    steps: int | None,
    seed: int,
) -> None:
    """`steps` lie between two records; None takes as many as the time allows."""
    deadline = time.monotonic() + seconds
    torch.set_float32_matmul_precision("high")
    records: list[Record] = []
    pending: Future[None] | None = None
    slowdown, index = 2.0, 0  # Running ratio of measured to estimated time.
    with ThreadPoolExecutor(1) as writer:
        while len(records) < tasks and (start := time.monotonic()) < deadline:
            rng = np.random.default_rng([seed, index])
            group = sample_group(rng, index)
            index += 1
            # Choose the training length so that the remaining groups fit in the remaining time.
            groups_left = math.ceil((tasks - len(records)) / group_size)
            allowance = (
                (deadline - start) / (groups_left + 2) * rng.uniform(0.5, 1.5) / slowdown / RECORDS
            )
            step_cost, evaluation_cost = group.cost(group_size * CONFIGS)
            length = steps or int(
                np.clip(round((allowance - evaluation_cost) / step_cost), MIN_STEPS, MAX_STEPS)
            )
            try:
                records += run_group(rng, group, tables, group_size, length, deadline)
            except TimeoutError:
                break
            elapsed = time.monotonic() - start
            if index > 1:  # The first group also pays for starting the device.
                slowdown += 0.3 * (
                    elapsed / (RECORDS * (length * step_cost + evaluation_cost)) - slowdown
                )
            print(
                f"group {index}: {group.family} {group.optimizer}, {group.parameters} parameters, "
                f"{length * RECORDS} steps, {elapsed:.1f} s, {len(records)} tasks",
                flush=True,
            )
            if pending:
                pending.cancel()  # A save still waiting in the queue is superseded.
            if records:
                pending = writer.submit(save, path, list(records))
    if pending is None:
        raise SystemExit("No task finished: raise --seconds, or lower --group-size and --steps.")
    pending.result()
    print(f"{path}: {len(records)} tasks, {len(records) * CONFIGS} curves")
