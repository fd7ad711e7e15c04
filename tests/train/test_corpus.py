import math

import numpy as np
import pytest
import torch

from models.train.corpus import store
from models.train.corpus.groups import FAMILIES, sample_group
from models.train.corpus.measure import to_curves
from models.train.corpus.population import Population
from models.train.corpus.spaces import sample_task
from models.train.corpus.texts import built_in_texts


def small_task(index, configs):
    rng = np.random.default_rng([1, index])
    group = sample_group(rng, index)
    return group, sample_task(rng, group, built_in_texts(), configs)


@pytest.mark.parametrize("family", sorted(set(FAMILIES)))
def test_every_family_learns(family):
    group, task = small_task(FAMILIES.index(family), configs=12)
    history = Population(group, [task], torch.device("cpu")).train(2, deadline=math.inf)
    loss = history[0, :, :, 0]
    assert np.nanmin(loss[:, -1]) < 0.98 * loss[:, 0].min()


def test_a_curve_is_zero_from_its_divergence_on():
    _, task = small_task(0, configs=1)
    task.info.update(metric="accuracy", starts_untrained=True)
    history = np.ones((1, store.RECORDS + 1, 2))
    history[0, 3, 0] = np.inf
    assert to_curves(task, history)[0].tolist() == [store.Y_LEVELS] * 3 + [0] * (store.RECORDS - 3)


def test_the_corpus_file_round_trips(tmp_path):
    rng = np.random.default_rng(0)
    x = rng.integers(store.X_LEVELS + 1, size=(5, store.MAX_DIMS), dtype=np.uint8)
    y = rng.integers(store.Y_LEVELS + 1, size=(5, store.RECORDS), dtype=np.uint16)
    store.save(tmp_path / "corpus.npz", [store.Record(x, y, {"names": ["a", "b"]})])
    read_x, dims, read_y = store.load(tmp_path / "corpus.npz")
    assert dims.tolist() == [2]
    np.testing.assert_allclose(read_x[0], x / store.X_LEVELS, atol=1e-6)
    np.testing.assert_allclose(read_y[0], y / store.Y_LEVELS, atol=1e-6)


@pytest.mark.parametrize("content", [b"", b"text", b"PK\x03\x04 cut short"])
def test_a_foreign_corpus_is_refused_by_name(tmp_path, content):
    (tmp_path / "corpus.npz").write_bytes(content)
    with pytest.raises(SystemExit, match=r"corpus\.npz is damaged"):
        store.load(tmp_path / "corpus.npz")
