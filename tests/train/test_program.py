"""Fine-tuning must show the network the curves that the program will."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from models.train.nn.weights import ROOT
from models.train.thaw.studies import read_study
from models.train.thaw.view import Timeline, fit_scale

BUILD = Path(os.environ.get("CAIRN_BUILD", ROOT / "build"))


def call(program, *args):
    command = [BUILD / program, *map(str, args)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("sign", "epochs", "stride", "metric"),
    [
        (-1, 12, 1, lambda noise, epoch: noise**3 * (1 + 5 / epoch)),
        (1, 130, 1, lambda noise, epoch: 99 - 30 * noise / epoch),
        (1, 60, 4, lambda noise, epoch: 400 * np.log(epoch) - 900 * noise),
        (-1, 12, 1, lambda noise, epoch: noise / epoch**4),
    ],
    ids=["loss", "per cent, long runs", "reward, rare validation", "vanishing loss"],
)
def test_an_export_is_seen_as_the_program_sees_the_study(tmp_path, sign, epochs, stride, metric):
    rng, study, table = np.random.default_rng(0), tmp_path / "s.cairn", tmp_path / "s.json"
    goal = "--maximize" if sign > 0 else "--minimize"
    call("cairn", "new", study, "-p", "a=0..1", "-p", "b=u,v", goal, "m", "--epochs", epochs)
    for length, ending in [(epochs, []), (4, []), (9, []), (8, ["nan"]), (0, ["nan"]), (5, [])]:
        trial = json.loads(call("cairn", "ask", study, "--json", "--acquisition", "random"))[
            "trial"
        ]
        noise = rng.lognormal()
        values = [
            "-" if epoch % stride else metric(noise * rng.uniform(0.9, 1.1), epoch)
            for epoch in range(1, length + 1)
        ]
        call("cairn", "tell", study, trial, *values, *ending)
    table.write_text(call("cairn", "export", study, "--encoded"))

    exported = read_study(table)
    runs = exported.runs
    timeline, scale = Timeline(exported), fit_scale(runs)
    lines = sorted(
        [*map(float, line.split())] for line in call("tools/thaw_view", study).splitlines()
    )
    assert len(lines) == 6
    for run, (_, *expected) in zip(runs, lines, strict=True):
        y, length = timeline.draw(run, scale)
        np.testing.assert_allclose(y[:length], expected, atol=1e-6)


def test_an_export_has_the_studys_own_coordinates_and_only_the_runs_that_count(tmp_path):
    study, path = tmp_path / "s.cairn", tmp_path / "s.json"
    space = ["-p", "lr=1e-5..0.1:log", "-p", "b=u,v"]
    call("cairn", "new", study, *space, "--minimize", "loss", "--epochs", 9)
    call("cairn", "add", study, "lr=0.001", "b=v", "loss=2.5,-,1.5")
    call("cairn", "add", study, "lr=0.01", "b=u", "loss=3.0,nan")
    call("cairn", "add", study, "lr=0.1", "b=u", "loss=0.1")
    call("cairn", "exclude", study, 3)
    call("cairn", "ask", study, "--acquisition", "random")
    path.write_text(call("cairn", "export", study, "--encoded"))
    exported = read_study(path)
    assert [(r.epochs.tolist(), r.merits.tolist(), r.collapsed) for r in exported.runs] == [
        ([1, 3], [-2.5, -1.5], False),
        ([1], [-3], True),
    ]
    np.testing.assert_allclose(exported.x, [[0.5, 0, 1], [0.75, 1, 0]])
    assert exported.epochs == 9
