import json

import numpy as np
import pytest
import torch
from safetensors import safe_open
from torch.testing import assert_close

from models.train.dabo.curves import STEPS
from models.train.dabo.episodes import UNKNOWN
from models.train.nn import weights
from models.train.nn.fit import Plan
from models.train.thaw.finetune import finetune, finished_examples
from models.train.thaw.lessons import Lessons
from models.train.thaw.studies import Run, Study, read_study
from models.train.thaw.view import Timeline, fit_scale


def test_anything_but_an_encoded_export_is_refused(tmp_path):
    for text in ["trial,status,lr,epoch,loss\n1,frozen,0.1,1,2.5\n", '{"trial": 1}', "[]"]:
        (tmp_path / "study.csv").write_text(text)
        with pytest.raises(SystemExit, match="--encoded"):
            read_study(tmp_path / "study.csv")


def test_the_scale_can_be_undone():
    scale = fit_scale([Run(np.array([1, 2]), np.array([-9.0 - i, -4.0]), False) for i in range(3)])
    merits = np.array([-1e4, -20, -9.5, -4, -3.5])
    np.testing.assert_allclose(scale.from_unit(scale.to_unit(merits)), merits)


def rising(count, lengths):
    rng = np.random.default_rng(0)
    x = rng.random((count, 2))
    epochs = [np.arange(1, lengths[i % len(lengths)] + 1) for i in range(count)]
    runs = [Run(e, -1 - x[i, 0] - 2 / e, False) for i, e in enumerate(epochs)]
    return Study(x, runs, max(lengths))


def test_the_past_is_shown_without_a_trace_of_its_future(shipped, monkeypatch):
    """Not even through the scale, whose top would tell how good the best run gets."""
    study = rising(10, [50])
    later = [r._replace(merits=r.merits + 0.5 * (r.epochs > 5)) for r in study.runs]

    def episode(runs):
        lessons = Lessons(study._replace(runs=runs), shipped.surrogate)
        cut = lessons.timeline.cut
        monkeypatch.setattr(lessons, "wind_back", lambda runs, _: [cut(run, 5) for run in runs])
        torch.manual_seed(1)
        return lessons.sample(1)

    one, other = episode(study.runs), episode(later)
    assert_close(shipped.surrogate(one), shipped.surrogate(other))
    assert (other.y[..., 5:] > one.y[..., 5:]).all()


def test_a_frozen_runs_future_is_drawn_and_not_left_out(shipped):
    e = Lessons(rising(20, [3, 3, 3, 50]), shipped.surrogate).sample(4)
    values = e.y.gather(2, e.asked)
    assert (values != UNKNOWN).all()
    assert values[e.asked > 10].mean() > 0.5


def test_only_reports_and_collapses_are_known():
    gappy = Run(np.array([1, 2, 3, 6]), np.zeros(4), False)
    timeline = Timeline(Study(None, [gappy, Run(np.arange(1, 51), np.zeros(50), False)], 50))
    assert timeline.known(gappy).nonzero()[0].tolist() == [0, 1, 2, 5]
    assert timeline.known(gappy._replace(collapsed=True)).sum() == STEPS - 2
    assert timeline.cut(gappy, 4).epochs.tolist() == [1, 2, 3, 6]
    assert [timeline.cut(gappy._replace(collapsed=True), n).collapsed for n in (6, 7)] == [0, 1]


def test_held_out_runs_are_scored_and_never_trained_on(shipped):
    study = rising(10, [50])
    lessons = Lessons(study, shipped.surrogate)

    def is_held_out(e):
        return torch.isin(e.x[..., 0], torch.tensor(study.x[[4, 9], 0]).float())

    assert not is_held_out(lessons.sample(3)).any()
    e = lessons.sample(3, held_out=True)
    scored = ((e.y != UNKNOWN) & (torch.arange(STEPS) >= e.length[..., None])).any(2)
    assert torch.equal(scored, is_held_out(e) & (e.length < STEPS))


def test_the_diffusion_model_learns_only_from_finished_runs():
    study = rising(24, [6, 2])
    study = study._replace(runs=[r._replace(collapsed=len(r.epochs) < 6) for r in study.runs])
    assert len(finished_examples(study).shape) == 12
    assert finished_examples(rising(24, [6, 2, 2])) is None


def test_training_that_does_harm_leaves_the_starting_weights(shipped, tmp_path):
    study, path = rising(10, [2, 6]), tmp_path / "study.json"
    runs = [
        {"status": "frozen", "x": x.tolist(), "curve": np.c_[run.epochs, run.merits].tolist()}
        for x, run in zip(study.x, study.runs, strict=True)
    ]
    path.write_text(json.dumps({"epochs": study.epochs, "runs": runs}))
    finetune(tmp_path, [path], Plan(seconds=1e-3, rate=1e3, batch=1, seed=0))
    with safe_open(weights.file_of(tmp_path, "da-pfn"), "pt") as file:
        run = json.loads(file.metadata()["history"])[-1]
        assert torch.equal(file.get_tensor("decode.weight"), shipped.surrogate.decode.weight.half())
    assert (run["steps"], run["studies"]) == (0, [weights.fingerprint(path)])
