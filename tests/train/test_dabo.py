import itertools
import math

import pytest
import torch
from torch.testing import assert_close

from models.train.dabo import episodes
from models.train.dabo.curves import CONFIGS, STEPS, parametric
from models.train.dabo.difficulty import compress, measure, task_features, warping_distance
from models.train.dabo.stages import generate
from models.train.dabo.surrogate import BINS, Forecast, forecast_loss
from models.train.nn.optimizer import Optimizer


def cheapest_path(a, b):
    """Tries every warping path."""
    if not a or not b:
        return math.inf if a or b else 0
    onward = ((a[1:], b), (a, b[1:]), (a[1:], b[1:]))
    return abs(a[0] - b[0]) + min(cheapest_path(*rest) for rest in onward)


def brute_force(a, b):
    return cheapest_path(a.tolist(), b.tolist()) / max(len(a), len(b))


def test_dtw_matches_brute_force():
    lengths = torch.cartesian_prod(torch.arange(1, 7), torch.arange(1, 7))
    a, b = torch.rand(2, len(lengths), 8)
    expected = [brute_force(a[k, :i], b[k, :j]) for k, (i, j) in enumerate(lengths)]
    assert_close(warping_distance(a, b, *lengths.T), torch.tensor(expected))


def test_diversity_is_the_mean_over_all_started_pairs():
    y, length = torch.rand(1, 6, 5), torch.tensor([[5, 1, 3, 4, 0, 0]])
    pairs = itertools.combinations([y[0, i, : length[0, i]] for i in range(4)], 2)
    expected = sum(brute_force(a, b) for a, b in pairs) / 6
    assert task_features(y, length, None)[0, 1] == pytest.approx(expected)
    assert task_features(y, length, 4000)[0, 1] == pytest.approx(expected, rel=0.05)


def sample(count, fewest=3, keys=12):
    tasks = parametric(4)
    return episodes.sample_episodes(count, tasks, tasks, fewest, keys, total=20)


def hide(e):
    return torch.where(torch.arange(STEPS) < e.length[..., None], e.y, torch.rand_like(e.y))


def test_the_surrogate_sees_no_hidden_value(shipped):
    e = sample(6)

    def forecast(y):
        difficulty = compress(measure(e.x, y, e.length, e.keys.shape[1]))
        return shipped.surrogate(e._replace(y=y, difficulty=difficulty))

    assert_close(forecast(e.y), forecast(hide(e)))


@pytest.mark.parametrize("started", [1, 2, 5])
def test_the_start_order_reads_only_started_configurations(started):
    x, first = torch.rand(64, CONFIGS, 4), torch.rand(64, CONFIGS)

    def order(first):
        torch.manual_seed(1)
        return episodes.start_order(x, first, torch.full((64, 1), started))

    shown = torch.zeros_like(first, dtype=torch.bool).scatter(1, order(first)[:, :started], True)
    assert torch.equal(order(first), order(torch.where(shown, first, 1 - first)))


def test_run_lengths_follow_only_the_values_seen():
    y, started = parametric(16).y[:, :20], (torch.arange(20) < 15).expand(16, -1)

    def lengths(y):
        torch.manual_seed(1)
        return episodes.run_lengths(y, started)

    seen = torch.arange(STEPS) < lengths(y)[..., None]
    assert torch.equal(lengths(y), lengths(torch.where(seen, y, 1 - y)))


def test_a_forecast_is_a_distribution_and_its_samples_follow_it():
    parts = torch.tensor([0.25, 0.75]).log(), torch.tensor([0.2, 0.95]), torch.tensor([-3.0, -2.5])

    def repeated(count):
        return Forecast(*(t.expand(count, -1) for t in parts))

    mass = repeated(BINS).log_density((torch.arange(BINS) + 0.5) / BINS).exp() / BINS
    above = Forecast(*parts).above(torch.tensor(0.6)).item()
    assert mass.sum() == pytest.approx(1, abs=1e-4)
    assert mass[600:].sum() == pytest.approx(above, abs=1e-4)
    assert (repeated(20_000).sample() > 0.6).float().mean() == pytest.approx(above, abs=0.01)


def test_a_blinded_surrogate_ignores_difficulty_even_after_training(shipped):
    model, e = shipped.surrogate, sample(6)
    other = e._replace(difficulty=e.difficulty + torch.randn_like(e.difficulty))
    assert not torch.allclose(model(e).centre, model(other).centre)
    model.blind()
    optimizer = Optimizer(model)
    optimizer.rate.fill_(0.01)
    for _ in range(2):
        optimizer.step(sum(forecast_loss(e, model(e)).values()))
    assert_close(model(e), model(other))
    # The C program has no switch, so the weights themselves must have stayed blind.
    trained = {name: t.clone() for name, t in model.state_dict().items()}
    model.blind()
    assert_close(model.state_dict(), trained, atol=0, rtol=0)


def test_as_many_tasks_are_generated_as_asked():
    assert generate(None, parametric(1), 130).y.shape == (130, CONFIGS, STEPS)
