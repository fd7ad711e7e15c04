"""A study, and the two ways to get one."""

from __future__ import annotations

import math
import operator
import os
import time
from collections.abc import Callable, Iterable, Mapping
from ctypes import byref, c_int
from pathlib import Path
from typing import Any, SupportsFloat, SupportsIndex, TypeAlias

from cairn._loop import Loop
from cairn._native import Error, Handle, UsageError, assignments, call, encode, read, results, words
from cairn._trial import Trial, read_trials

Texts: TypeAlias = str | Iterable[str] | Mapping[str, object] | None
"""An option of the command line, given once or several times. A mapping gives NAME=VALUE."""
Result: TypeAlias = SupportsFloat | Iterable[SupportsFloat | None] | Mapping[str, Any] | None
"""A value, a list of them in the outcomes' or the epochs' order, or either by outcome."""


def _whole(number: SupportsIndex, least: int, what: str) -> int:
    """ctypes would wrap a larger one round."""
    if not least <= (whole := operator.index(number)) < 2**31:
        raise UsageError(f"{what} cannot be {whole}")
    return whole


def _number(trial: Trial | SupportsIndex) -> int:
    return trial.number if isinstance(trial, Trial) else _whole(trial, 1, "a trial's number")


class Study:
    """From create() or open(). Every change is saved before its method returns."""

    def __init__(self, handle: Handle, path: str | os.PathLike[str] | None) -> None:
        self._opened: Handle | None = handle
        self.path = None if path is None else Path(path).absolute()

    @property
    def _handle(self) -> Handle:
        if (handle := self._opened) is None:
            raise Error("the study is closed")
        return handle

    def close(self) -> None:
        self._opened = None

    def __enter__(self) -> Study:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Callable[[Path], Study], tuple[Path]]:
        return open, (Path(self),)

    def __fspath__(self) -> str:
        """So that a study can be given as `learn_from`."""
        if self.path is None:
            raise TypeError("a study in memory has no file; give it a path")
        return str(self.path)

    def __repr__(self) -> str:
        return f"<cairn.Study {self.path or 'in memory'}>"

    def ask(
        self,
        *,
        fix: Mapping[str, object] | None = None,
        acquisition: str | None = None,
        budget: int | None = None,
        whole_run: bool = False,
    ) -> Trial:
        """Suggests a trial, which is then pending.

        `fix` holds parameters or gives the context. With epochs, `budget` is how many are left to
        spend, and `whole_run` asks for a new run to be told with report().
        """
        return self.ask_batch(
            1, fix=fix, acquisition=acquisition, budget=budget, whole_run=whole_run
        )[0]

    def ask_batch(
        self,
        count: int,
        *,
        share: str | Iterable[str] | None = None,
        fix: Mapping[str, object] | None = None,
        acquisition: str | None = None,
        budget: int | None = None,
        whole_run: bool = False,
    ) -> list[Trial]:
        """Distinct trials, fewer if fewer are left. They have one value of each in `share`."""
        numbers = (c_int * _whole(count, 1, "a batch's size"))()
        options = words(
            share=share, fix=fix, acquisition=acquisition, budget=budget, whole_runs=whole_run
        )
        call("ask", self._handle, options, numbers, len(numbers))
        return [self.trial(number) for number in numbers if number]

    def tell(
        self,
        trial: Trial | SupportsIndex,
        result: Result,
        *,
        set: Mapping[str, object] | None = None,
    ) -> None:
        """Records any of a trial's values, or its next epochs.

        nan is a measurement that failed, or a run that diverged. None is a value that is still
        awaited, or an epoch without one. `set` gives settings as they were really run, and labels.
        """
        call("tell", self._handle, _number(trial), None, 0, words(results(result), set=set))

    def report(
        self, trial: Trial | SupportsIndex, result: Result, *, budget: int | None = None
    ) -> bool:
        """Records the next epoch of a run that cannot be paused. True if it should stop here.

        `budget` is how many epochs are left to spend after this one.
        """
        stop, line = c_int(), words(results(result), budget=budget)
        call("report", self._handle, _number(trial), None, 0, line, byref(stop))
        return bool(stop)

    def finish(self, trial: Trial | SupportsIndex) -> None:
        """Records that a run ended by itself, short of its last epoch."""
        call("tell", self._handle, _number(trial), None, 0, words(finished=True))

    def fail(
        self,
        trial: Trial | SupportsIndex,
        note: str | None = None,
        *,
        set: Mapping[str, object] | None = None,
    ) -> None:
        """Records that the trial gave no result, so that settings like it are avoided."""
        call("tell", self._handle, _number(trial), None, 0, words(failed=True, note=note, set=set))

    def drop(self, trial: Trial | SupportsIndex) -> None:
        """Gives up a pending or frozen trial, with nothing learnt from that."""
        call("drop", self._handle, _number(trial))

    def add(
        self, params: Mapping[str, object], result: Result = None, *, failed: bool = False
    ) -> Trial:
        """Records a trial that cairn did not suggest. With no result it is pending."""
        number = c_int()
        line = assignments(params) + ([] if result is None else results(result))
        call("add", self._handle, words(line, failed=failed), byref(number))
        return self.trial(number.value)

    def enqueue(self, params: Mapping[str, object]) -> Trial:
        """Adds a trial that the next optimize(), or `cairn run`, takes first."""
        number = c_int()
        call("add", self._handle, words(assignments(params), queue=True), byref(number))
        return self.trial(number.value)

    def optimize(
        self,
        objective: Callable[..., Any],
        budget: int | None = None,
        *,
        seconds: float | None = None,
        catch: type[Exception] | tuple[type[Exception], ...] = (),
        fix: Mapping[str, object] | None = None,
        keep: int = 0,
    ) -> None:
        """Calls `objective(**params)` for `budget` more trials, or for `seconds`.

        An exception fails its trial, and is raised again unless it is in `catch`. A trial that
        is interrupted stays pending, and the next call takes it first.

        With epochs, the objective yields each one's result, and `budget` counts those. Hopeless
        runs are stopped; or, with `keep`, up to that many are paused and may be thawed later.
        """
        Loop(
            handle=self._handle,
            objective=objective,
            left=None if budget is None else _whole(budget, 0, "the budget"),
            keep=_whole(keep, 0, "keep"),
            catch=catch,
            fix=fix,
            has_epochs=self.epochs > 0,
            deadline=time.monotonic() + (math.inf if seconds is None else seconds),
        ).run()

    def space(self, *, params: Texts = None, **options: Any) -> None:
        """Changes the setup, with the options of `cairn space`."""
        call("space", self._handle, words(params=params, **options))

    def best(self, *, fix: Mapping[str, object] | None = None) -> dict[str, Any]:
        """The best measured trial and the best predicted settings, as `cairn best --json`."""
        return read("best", self._handle, words(fix=fix))

    def trial(self, trial: Trial | SupportsIndex) -> Trial:
        """That trial as it now stands."""
        return read_trials(self._handle, _number(trial))[0]

    @property
    def trials(self) -> list[Trial]:
        return read_trials(self._handle)

    @property
    def epochs(self) -> int:
        """Of a whole run; 0 in a study without epochs."""
        epochs = c_int()
        call("epochs", self._handle, 0, None, byref(epochs))
        return epochs.value


def create(
    path: str | os.PathLike[str] | None = None,
    params: Texts = None,
    *,
    exist_ok: bool = False,
    **options: Any,
) -> Study:
    """Makes a study, in memory if there is no path. It takes every option of `cairn new`.

    Those are such as `minimize="loss"`, `require=["cost<=5"]`, `epochs=30` and `seed=1`.
    Objectives are in the order in which they are given.

    With `exist_ok`, a study that was made in the same way is opened instead.
    """
    line = words(params=params, **options)
    name = None if path is None else encode(path)
    return Study(Handle("resume" if exist_ok else "create", name, line), path)


def open(path: str | os.PathLike[str]) -> Study:
    """Opens a study, which any number of processes may use at once."""
    return Study(Handle("open", encode(path)), path)
