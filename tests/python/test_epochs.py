import math
import time
from collections.abc import Generator, Iterator

import cairn
import pytest

EPOCHS = 12


def loss(x: float, epoch: int) -> float:
    return 0.1 + (x - 0.7) ** 2 + math.exp(-epoch / 3)


def curve(x: float) -> Iterator[float]:
    for epoch in range(1, EPOCHS + 1):
        yield loss(x, epoch)


@pytest.fixture
def study() -> cairn.Study:
    return cairn.create("s.cairn", "x=0..1", minimize="loss", epochs=EPOCHS, seed=1)


def assert_tuned(study: cairn.Study, budget: int) -> None:
    """Each value is at its own epoch, poor runs were cut short, and a good one was finished."""
    trials = study.trials
    for trial in trials:
        epochs = range(1, trial.from_epoch + 1)
        assert trial.curves["loss"] == {epoch: loss(trial.params["x"], epoch) for epoch in epochs}
        assert trial.status != "pending"
    assert sum(trial.from_epoch for trial in trials) == budget
    assert len(trials) > budget / EPOCHS + 2
    assert study.best()["measured"]["value"] < 0.16


def test_freeze_thaw_by_hand(study: cairn.Study) -> None:
    left = 80
    while left:
        trial = study.ask(budget=left)
        study.tell(trial, [loss(trial.params["x"], epoch) for epoch in trial.epochs])
        left -= len(trial.epochs)
    assert_tuned(study, 80)


@pytest.mark.parametrize("whole_run", [True, False])
def test_a_plain_loop_is_told_when_to_stop(study: cairn.Study, whole_run: bool) -> None:
    left = 100
    while left:
        trial = study.ask(budget=left, whole_run=whole_run)
        for value in curve(**trial.params):
            left -= 1
            if study.report(trial, value, budget=left):
                break
    assert_tuned(study, 100)


@pytest.mark.parametrize("keep", [0, 2, 100])
def test_optimize_keeps_no_more_runs_than_it_may(study: cairn.Study, keep: int) -> None:
    live, most = 0, 0

    def objective(x: float) -> Iterator[float]:
        nonlocal live, most
        live += 1
        most = max(most, live)
        try:
            yield from curve(x)
        finally:
            live -= 1

    study.optimize(objective, 60, keep=keep)
    study.optimize(objective, 40, keep=keep)
    assert_tuned(study, 100)
    assert live == 0
    assert min(keep, 3) < most <= keep + 1


def test_runs_that_end_otherwise(study: cairn.Study) -> None:
    def ending(last: BaseException | float | None) -> None:
        def objective(x: float) -> Iterator[float]:
            yield 0.5
            if isinstance(last, BaseException):
                raise last
            if last is not None:
                yield last

        study.optimize(objective, 2, catch=MemoryError)

    ending(math.nan)
    ending(MemoryError())
    with pytest.raises(KeyboardInterrupt):
        ending(KeyboardInterrupt())
    ending(None)
    trials = study.trials
    assert [trial.status for trial in trials[:4]] == ["diverged", "failed", "frozen", "done"]
    assert all(trial.curves["loss"] == {1: 0.5} for trial in trials)
    assert trials[3].params == trials[2].params


def test_time_ends_a_run_at_its_next_epoch(study: cairn.Study) -> None:
    def slow(x: float) -> Iterator[float]:
        time.sleep(2)
        yield from curve(x)

    study.optimize(slow, seconds=2)
    [trial] = study.trials
    assert (trial.status, trial.from_epoch) == ("dropped", 1) and trial.seconds >= 2


def test_a_value_is_not_taken_for_a_curve(study: cairn.Study) -> None:
    with pytest.raises(TypeError, match="yield"):
        study.optimize(lambda x: 0.5, 5)
    assert [trial.status for trial in study.trials] == ["pending"]


def test_other_outcomes_are_kept_for_each_epoch() -> None:
    study = cairn.create(params="x=0..1", maximize="hits", require="ms<=5", epochs=3, seed=1)
    study.optimize(lambda x: [{"hits": 80, "ms": 2}, None, {"hits": 90, "ms": 3}], 3)
    assert study.trial(1).curves == {"hits": {1: 80, 3: 90}, "ms": {1: 2, 3: 3}}
    assert study.add({"x": 0.5}, {"hits": [70, 85]}).curves["hits"] == {1: 70, 2: 85}


def test_a_list_is_one_epoch_of_each_outcome() -> None:
    study = cairn.create(params="x=0..1", minimize="loss", require="ms<=5", epochs=3, seed=1)
    study.optimize(lambda x: [(0.9, 2), (0.8, 3), (0.7, 4)], 3)
    assert study.trial(1).curves == {"loss": {1: 0.9, 2: 0.8, 3: 0.7}, "ms": {1: 2, 2: 3, 3: 4}}
    with pytest.raises(cairn.UsageError, match="too many"):
        study.report(study.ask(whole_run=True), [0.9, 2, 0.8])


@pytest.mark.parametrize(("keep", "last"), [(0, 3), (5, 3), (0, 2)])
def test_what_follows_the_last_epoch_is_run(keep: int, last: int) -> None:
    def objective(x: float) -> Generator[float, None, dict[str, float]]:
        yield from [0.9, 0.8, 0.7][:last]
        return {"ms": 4}

    study = cairn.create(params="x=0..1", minimize="loss", require="ms<=5", epochs=3, seed=1)
    study.enqueue({"x": 0.5})
    study.optimize(objective, 3, keep=keep)
    assert study.trial(1).curves["ms"] == {last: 4}


def test_only_a_run_that_was_not_queued_is_stopped_and_says_why(study: cairn.Study) -> None:
    study.optimize(curve, 60)
    stopped = [trial for trial in study.trials if trial.from_epoch < EPOCHS]
    assert {(trial.status, str(trial.note)[:8]) for trial in stopped} == {("dropped", "Stopped:")}
    hopeless = study.enqueue({"x": 0})
    study.optimize(curve, EPOCHS)
    assert study.trial(hopeless).status == "done"


def test_a_suggestion_that_was_interrupted_can_still_be_stopped(study: cairn.Study) -> None:
    def interrupted(x: float) -> Iterator[float]:
        raise KeyboardInterrupt

    study.optimize(curve, 60)
    with pytest.raises(KeyboardInterrupt):
        study.optimize(interrupted, EPOCHS)
    left = study.trials[-1]
    study.optimize(lambda x: [9.0] * EPOCHS, EPOCHS)
    assert left.to_epoch == EPOCHS > study.trial(left).from_epoch


def test_a_run_in_its_last_tenth_is_left_to_finish() -> None:
    study = cairn.create(params="x=0..1", minimize="loss", epochs=20, seed=1)
    study.add({"x": 0.7}, [0.1] * 20)
    for told, stopped in [(16, True), (17, False)]:
        trial = study.add({"x": 0})
        study.tell(trial, [9.0] * told)
        assert study.report(trial, 9.0) == stopped
