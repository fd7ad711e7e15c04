import json
import math
import multiprocessing
import os
import pickle
import signal
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

import cairn
import numpy as np
import pytest

Program = Callable[..., str]


def bowl(x: float, y: float) -> float:
    return (x - 1) ** 2 + (y + 2) ** 2


def bowl_study(**options: Any) -> cairn.Study:
    return cairn.create("s.cairn", ["x=-5..5", "y=-5..5"], minimize="loss", seed=1, **options)


def statuses(study: cairn.Study) -> list[str]:
    return [trial.status for trial in study.trials]


def test_it_suggests_what_the_program_does(program: Program) -> None:
    study = bowl_study()
    study.optimize(bowl, 15)
    program("fork", "s.cairn", "copy.cairn")
    assert study.ask().params == json.loads(program("ask", "copy.cairn", "--json"))["params"]
    assert study.best() == json.loads(program("best", "s.cairn", "--json"))
    assert study.best()["measured"]["value"] < 0.5


@pytest.mark.parametrize(
    ("spec", "value"),
    [
        ("0..1", 1.0),
        ("0..2:0.5", 1.0),
        ("0,0.1,0.2", 0.0),
        ("1..6:int", 3),
        ("0..100:5", 25),
        ("16,32,64", 32),
        ("1..100000000000:int:log", 100000000000),
        ("true,false", True),
        ("False,True", False),
        ("adam,sgd", "sgd"),
        ("none,batch", "none"),
        ("None,5,10", None),
        ("None,5,10", 5),
        ("sqrt,0.5,1.0", 1.0),
        ("3.9,3.10,nightly", "3.10"),
        ("007,A1", "007"),
        ('"1,4-dioxane",µ', "1,4-dioxane"),
    ],
)
def test_values_have_pythons_types(spec: str, value: object) -> None:
    study = cairn.create(params={"a": spec}, maximize="y")
    study.tell(trial := study.ask(fix={"a": value}), 3)
    for params in (trial.params, study.best()["measured"]["params"]):
        assert params == {"a": value}
        assert type(params["a"]) is type(value)
    assert type(study.best()["measured"]["value"]) is type(study.trial(1).value) is float


def test_numpys_values_are_taken() -> None:
    study = cairn.create(
        params=["n=1..9:int", "b=true,false"], minimize=["u", "v"], seed=np.int64(1)
    )
    settings = {"n": np.int64(3), "b": np.True_}
    study.add(settings, np.array([0.5, 2]))
    study.add(settings, {"u": np.float32(0.5), "v": np.array(2)})
    study.tell(np.int32(study.add(settings).number), (np.float64(0.5), np.uint8(2)))
    for trial in study.trials:
        assert (trial.params, trial.values) == ({"n": 3, "b": True}, {"u": 0.5, "v": 2})


def test_batches_objectives_bounds_context_and_labels() -> None:
    study = cairn.create(
        params=["t=20..80", "s=a,b"],
        minimize="cost",
        maximize="gain",
        require="waste<=1",
        context="damp",
        label="page",
        seed=1,
    )
    batch = study.ask_batch(6, share="s", fix={"damp": 70})
    assert len({trial.params["t"] for trial in batch}) == 6
    assert len({trial.params["s"] for trial in batch}) == 1
    for trial, result in zip(batch, [(1, 1, 0), (2, 3, 0), (3, 2, 0), (0, 9, 5)], strict=False):
        study.tell(trial, result, set={"page": 107})
    study.tell(5, {"cost": 4})
    study.fail(6, "spilt")
    assert [trial["trial"] for trial in study.best()["front"]] == [1, 2]
    study.tell(5, {"gain": 4, "waste": 1})
    assert [trial["trial"] for trial in study.best()["front"]] == [1, 2, 5]
    assert (study.trial(1).value, study.trial(1).labels) == (1, {"page": "107"})
    assert (study.trial(6).status, study.trial(6).note) == ("failed", "spilt")


def test_a_finite_space_runs_out() -> None:
    study = cairn.create(params="a=1..3:int", minimize="y", known_noise={"y": 0}, seed=1)
    study.optimize(lambda a: a, 10)
    assert sorted(trial.params["a"] for trial in study.trials) == [1, 2, 3]
    with pytest.raises(cairn.Exhausted):
        study.ask()


def test_bad_input_changes_nothing() -> None:
    study = bowl_study()
    trial = study.ask()
    refused: list[tuple[Callable[[], object], str]] = [
        (lambda: study.tell(trial, None), "not a number"),
        (lambda: study.tell(trial, [1, 2]), "too many"),
        (lambda: study.tell(trial, {"los": 1}), "loss"),
        (lambda: study.tell(trial, {"loss": "1\0"}), "NUL"),
        (lambda: study.tell(2**32 + 1, 1), "cannot be"),
        (lambda: study.tell(2, 1), "trial 2"),
        (lambda: study.ask_batch(1001), "1000"),
        (lambda: study.add({"x": 1}, 1), "y needs a value"),
        (lambda: study.space(minimise="z"), "minimize"),
        (lambda: cairn.open("missing.cairn"), "missing.cairn"),
        (bowl_study, "exists"),
        (lambda: bowl_study(exist_ok=True, track="z"), "another setup"),
    ]
    for action, part in refused:
        with pytest.raises(cairn.Error, match=part):
            action()
    with pytest.raises(TypeError, match="one value"):
        cairn.create(params={"x": (0, 1)}, minimize="y")
    assert study.trials == [trial]
    study.close()
    with pytest.raises(cairn.Error, match="closed"):
        study.ask()


def test_the_same_script_resumes() -> None:
    bowl_study(exist_ok=True).optimize(bowl, 2)
    cairn.open("s.cairn").space(params="x=-9..9")
    assert statuses(bowl_study(exist_ok=True)) == ["done", "done"]


def test_tables_are_read_with_their_remarks() -> None:
    Path("old.csv").write_text("x,y\n0.1,3\n0.5,2\n0.9,4\n")
    with pytest.warns(cairn.Remark):
        study = cairn.create(from_=Path("old.csv"), minimize="y")
    assert study.best()["measured"]["params"] == {"x": 0.5}


def test_an_exception_fails_its_trial_and_an_interrupt_does_not() -> None:
    study = bowl_study()
    study.optimize(bowl, 2)
    with pytest.raises(ZeroDivisionError):
        study.optimize(lambda x, y: 1 / 0, 5)
    study.optimize(lambda x, y: 1 / 0, 1, catch=ArithmeticError)
    study.optimize(lambda x, y: math.nan, 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    with pytest.raises(KeyboardInterrupt):
        study.optimize(lambda x, y: signal.raise_signal(signal.SIGINT), 5)
    for mistaken in (lambda z: 0, lambda x, y: None):
        with pytest.raises(TypeError):
            study.optimize(mistaken, 5)
    with pytest.raises(cairn.UsageError, match=r"trial 6 gave .*0\.25"):
        study.optimize(lambda x, y: {"los": 0.25}, 5)
    assert statuses(study) == ["done"] * 2 + ["failed"] * 3 + ["pending"]
    assert study.trial(3).note == "ZeroDivisionError: division by zero"
    by_hand = study.ask()
    cairn.open("s.cairn").optimize(bowl, 2)
    assert statuses(study)[5:] == ["done", "pending", "done"]
    assert study.trial(by_hand) == by_hand


def test_a_queued_trial_goes_first() -> None:
    study = bowl_study()
    study.enqueue({"x": 1, "y": -2})
    study.optimize(bowl, 1)
    assert [trial.value for trial in study.trials] == [0]


def test_a_killed_process_leaves_its_trial_to_the_next() -> None:
    study = bowl_study()
    if not (child := os.fork()):
        study.optimize(lambda x, y: signal.raise_signal(signal.SIGKILL))
    os.waitpid(child, 0)
    study.optimize(bowl, 1)
    assert statuses(study) == ["done"]


def test_the_program_sees_a_running_trial_and_can_drop_it(program: Program) -> None:
    def objective(x: float, y: float) -> float:
        if len(study.trials) == 1:
            assert "running" in program("list", "s.cairn")
            program("drop", "s.cairn", "1")
        return 1

    study = bowl_study()
    with pytest.warns(cairn.Remark, match="dropped"):
        study.optimize(objective, 2)
    assert statuses(study) == ["dropped", "done"]
    assert study.trial(2).seconds > 0


def work(study: cairn.Study) -> None:
    study.optimize(bowl, 4)


@pytest.mark.parametrize("method", ["threads", "fork", "spawn"])
def test_workers_share_a_study(method: str) -> None:
    study = bowl_study()
    study.optimize(bowl, 10)
    with (
        ThreadPoolExecutor(3)
        if method == "threads"
        else multiprocessing.get_context(method).Pool(3) as pool
    ):
        list(pool.map(work, [study] * 3))
    assert statuses(study) == ["done"] * 22
    assert len({tuple(trial.params.values()) for trial in study.trials}) == 22


def test_a_study_in_memory_is_not_pickled() -> None:
    with pytest.raises(TypeError, match="path"):
        pickle.dumps(cairn.create(params="x=0..1", minimize="y"))


def test_messages_name_keywords() -> None:
    with pytest.raises(cairn.UsageError, match=r"^last_epoch takes no value$"):
        cairn.create(params="x=0..1", minimize="y", last_epoch=3)
    study = cairn.create(params="x=0..1", minimize="y", context="h")
    with pytest.raises(cairn.UsageError, match=r"; give fix='h=VALUE'$"):
        study.ask()


def test_a_slow_objective_keeps_its_trial_alive_for_other_machines() -> None:
    def seen() -> int:
        with closing(sqlite3.connect("s.cairn", timeout=60)) as file:
            return int(file.execute("SELECT seen FROM runs").fetchone()[0])

    def objective(x: float) -> float:
        first, deadline = seen(), time.monotonic() + 60
        while seen() == first and time.monotonic() < deadline:
            time.sleep(0.5)
        return seen() - first

    study = cairn.create("s.cairn", params="x=0..1", maximize="waited")
    study.optimize(objective, 1)
    assert study.best()["measured"]["value"] > 0


def test_a_trial_that_was_queued_for_another_context_waits() -> None:
    study = cairn.create(params="x=0..1", context="gpu=a,b", minimize="y")
    study.enqueue({"x": 0.5, "gpu": "a"})
    study.optimize(lambda x, gpu: x, 1, fix={"gpu": "b"})
    assert [trial.status for trial in study.trials] == ["pending", "done"]
    study.optimize(lambda x, gpu: x, 1, fix={"gpu": "a"})
    assert study.trial(1).value == 0.5


def test_a_study_can_be_learnt_from() -> None:
    old = cairn.create("old.cairn", "x=0..1", minimize="y", seed=1)
    old.optimize(lambda x: (x - 0.3) ** 2, 10)
    new = cairn.create(params="x=0..1", minimize="y", learn_from=old, seed=1)
    assert abs(new.ask().params["x"] - 0.3) < 0.1
