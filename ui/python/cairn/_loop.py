"""Calls an objective for one trial after another."""

from __future__ import annotations

import inspect
import math
import threading
import time
import traceback
from collections.abc import Callable, Generator, Mapping
from contextlib import suppress
from ctypes import byref, c_int
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from cairn._native import Error, Exhausted, Handle, call, is_list, plain, results, words
from cairn._trial import Trial, read_trials

Epochs: TypeAlias = Generator[Any, None, Any]
_HEARTBEAT_SECONDS = 5.0


class _NoEpochs(TypeError):
    """A fault of the objective's form, and not of a trial."""


@dataclass
class Loop:
    handle: Handle
    objective: Callable[..., Any]
    left: int | None
    keep: int
    catch: type[Exception] | tuple[type[Exception], ...]
    fix: Mapping[str, Any] | None
    has_epochs: bool
    deadline: float
    held: c_int = field(default_factory=c_int)
    # Each paused generator and its epoch, by trial, with the one trained longest ago first.
    paused: dict[int, tuple[Epochs, int]] = field(default_factory=dict)

    def run(self) -> None:
        over = threading.Event()
        threading.Thread(target=self._beat, args=(over,), daemon=True).start()
        try:
            while self.left != 0 and time.monotonic() < self.deadline and (trial := self._start()):
                (self._train if self.has_epochs else self._evaluate)(trial)
        finally:
            over.set()
            call("release", self.handle, self.held)
            for epochs, _ in self.paused.values():
                epochs.close()

    def _beat(self, over: threading.Event) -> None:
        """Keeps other machines from taking over a trial whose objective is slow."""
        while not over.wait(_HEARTBEAT_SECONDS):
            with suppress(Error):  # The loop's next call meets the same fault.
                call("heartbeat", self.handle)

    def _budgets(self) -> dict[str, float | None]:
        """What is left, which only decisions about epochs heed."""
        seconds = max(self.deadline - time.monotonic(), 1e-3) if self.deadline < math.inf else None
        return {"budget": self.left, "time": seconds} if self.has_epochs else {}

    def _start(self) -> Trial | None:
        options = words(fix=self.fix, whole_runs=not self.keep, **self._budgets())
        try:
            call("start", self.handle, options, byref(self.held))
        except Exhausted:
            return None
        [trial] = read_trials(self.handle, self.held.value)
        if trial.from_epoch != self.paused.get(trial.number, (None, 0))[1]:
            call("restart", self.handle, trial.number, byref(self.held))
            [trial] = read_trials(self.handle, self.held.value)
        # Wrong names are no fault of these settings, so they must not fail the trial.
        with suppress(ValueError):
            inspect.signature(self.objective, follow_wrapped=False).bind(**trial.params)
        return trial

    def _spend(self) -> None:
        if self.left is not None:
            self.left -= 1

    def _tell(self, trial: Trial, result: Any, **options: Any) -> None:
        call("tell", self.handle, trial.number, None, 0, words(results(result), **options))

    def _fail(self, trial: Trial, error: Exception, seconds: float) -> None:
        cause = "".join(traceback.format_exception_only(error)).strip()[:500]
        note = cause.encode(errors="replace").decode().replace("\0", " ")
        self._tell(trial, (), failed=True, note=note, seconds=seconds)
        if not isinstance(error, self.catch):
            raise error

    def _evaluate(self, trial: Trial) -> None:
        self._spend()
        start = time.monotonic()
        try:
            result = self.objective(**trial.params)
        except Exception as error:
            self._fail(trial, error, time.monotonic() - start)
            return
        if result is None:
            raise TypeError("the objective returned None; return nan for a trial that failed")
        if isinstance(result, Generator):
            raise TypeError("the objective yields epochs, and the study was made without any")
        try:
            self._tell(trial, result, seconds=time.monotonic() - start)
        except Error as error:
            # It may have taken hours, and can still be told by hand.
            raise type(error)(f"trial {trial.number} gave {result!r}: {error}") from None

    def _epochs(self, trial: Trial) -> Epochs:
        epochs = plain(self.objective(**trial.params))
        if not is_list(epochs) or isinstance(epochs, Mapping):
            raise _NoEpochs("the study has epochs, so the objective must yield each one's result")
        return (yield from epochs)

    def _train(self, trial: Trial) -> None:
        epochs, epoch = self.paused.pop(trial.number, (self._epochs(trial), 0))
        self.paused[trial.number] = (epochs, epoch)  # to be closed, whatever happens
        stop = False
        while not stop and self.left != 0:
            stop = self._train_epoch(trial, epochs)
            epoch += 1
        self.paused[trial.number] = (epochs, epoch)
        status = self._status(trial)
        if status == "done":
            self._run_out(trial, epochs)
        if status != "frozen":
            self.paused.pop(trial.number)[0].close()
        while len(self.paused) > self.keep:
            self.paused.pop(next(iter(self.paused)))[0].close()

    def _status(self, trial: Trial) -> str | None:
        with suppress(Error):  # It is gone if its ask was undone on screen.
            return read_trials(self.handle, trial.number)[0].status
        return None

    def _run_out(self, trial: Trial, epochs: Epochs) -> None:
        """What follows the last epoch may save the model, and return the other outcomes."""
        try:
            next(epochs)
        except StopIteration as end:
            self._tell_returned(trial, end.value)
        except self.catch:
            pass

    def _tell_returned(self, trial: Trial, returned: Any) -> None:
        if isinstance(returned, Mapping) and returned:
            self._tell(trial, returned)

    def _train_epoch(self, trial: Trial, epochs: Epochs) -> bool:
        """Whether the stint is over."""
        start = time.monotonic()
        try:
            result = next(epochs)
        except StopIteration as end:
            self._tell(trial, (), finished=True)
            self._tell_returned(trial, end.value)
            return True
        except _NoEpochs:
            raise
        except Exception as error:
            self._spend()
            self._fail(trial, error, time.monotonic() - start)
            return True
        self._spend()
        if time.monotonic() >= self.deadline:
            self.left = 0
        options = {"seconds": time.monotonic() - start, **self._budgets()}
        line = words(results(result), **options, pausable=self.keep > 0)
        stop = c_int()
        call("report", self.handle, trial.number, None, 0, line, byref(stop))
        return bool(stop)
