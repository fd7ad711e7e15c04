import pytest
import torch
from torch.testing import assert_close

from models.train.alpha import kernel_layers
from models.train.alpha.bars import GAIN_BARS, VALUE_BARS, Bars, gain_loss, gain_mean
from models.train.alpha.functions import DIMS, Functions, Space
from models.train.alpha.kernels import invert
from models.train.alpha.losses import alpha_loss, base_loss
from models.train.alpha.tasks import Tasks, propose, sample_tasks


@torch.no_grad()
def predictions(nets, tasks, best, has_x, has_f):
    belief = nets.base.kernels(*tasks.observed())[0]
    flags = (torch.full((len(best), 1), has) for has in (has_x, has_f))
    return nets.alpha(belief, tasks.rows), nets.base(belief, tasks.rows, best, *flags)


def test_no_pfn_sees_a_hidden_value(shipped):
    tasks = sample_tasks(8, fewest=3, most=12)
    seen = torch.nn.functional.pad(tasks.rows, (1, tasks.y.shape[1] - 13))
    hidden = ~seen & (torch.arange(seen.shape[1]) < 13)  # x* and the padding
    other = tasks._replace(
        x=torch.where(hidden[..., None], torch.rand_like(tasks.x), tasks.x),
        y=torch.where(seen, tasks.y, 5.0),
        f=-tasks.f,
    )
    assert_close(*(predictions(shipped, t, t.f[:, :1], False, False) for t in (tasks, other)))


def test_the_base_pfn_uses_only_the_part_of_the_optimum_that_it_is_told(shipped):
    tasks = sample_tasks(4, fewest=5, most=12)
    best = tasks.f[:, :1]
    moved = tasks._replace(x=torch.cat([tasks.x[:, -9:-8], tasks.x[:, 1:]], 1))

    def mean(tasks, best, *told):
        return predictions(shipped, tasks, best, *told)[1].y.mean()

    assert_close(mean(tasks, best, True, False), mean(tasks, best + 1, True, False))
    assert_close(mean(tasks, best, False, True), mean(moved, best, False, True))
    assert not torch.allclose(mean(tasks, best, False, True), mean(tasks, best + 1, False, True))
    assert not torch.allclose(mean(tasks, best, True, False), mean(moved, best, True, False))


def test_traces_follow_only_the_values_seen():
    x, y, seen = torch.rand(6, 20, 3), torch.randn(6, 20), torch.full((6, 1), 8)

    def proposed(y):
        torch.manual_seed(1)
        return propose(x, y, seen, 30, torch.zeros(6, 1), torch.full((6, 1), 4.0))

    assert_close(proposed(y), proposed(torch.where(torch.arange(20) < 8, y, 9.0)))


@pytest.fixture(scope="module")
def functions():
    torch.manual_seed(0)
    return Functions(128)


def test_optima_can_be_run(functions):
    space, x = functions.space, functions.optimum[:, 0]
    assert (space.steps > 0).any(1).sum() >= 10
    assert_close(x * space.steps, (x * space.steps).round())
    assert_close(x[space.one_hot], x[space.one_hot].round())
    chosen = torch.zeros_like(x).scatter_add(1, space.factor, x).gather(1, space.factor)
    assert (chosen[space.one_hot] == 1).all()
    assert ((x >= 0) & (x <= 1)).all()


def test_optima_really_are_optima(functions):
    """The search is a local one from ten starts, so a rare miss is allowed."""
    space, best = functions.space, functions(functions.optimum)
    anywhere = [space.snap(torch.rand(128, 500, DIMS), 1.0) for _ in range(8)]
    nearby = space.snap((functions.optimum + 0.01 * torch.randn(128, 200, DIMS)).clamp(0, 1))
    excess = torch.cat([functions(x) - best for x in (*anywhere, nearby)], 1).amax(1)
    assert (excess > 0.01).sum() <= 3
    assert (excess[space.steps.any(1)] > 0.01).sum() <= 1


def test_every_step_has_an_equal_share():
    space = Space(torch.arange(2)[None], torch.ones(1, 2), torch.tensor([[2.0, 0.0]]))
    x = torch.tensor([0.0, 0.3, 0.34, 0.66, 0.7, 1.0])[None, :, None].repeat(1, 1, 2)
    assert space.on_steps(x)[0, :, 0].tolist() == [0, 0, 0.5, 0.5, 1, 1]
    assert_close(space.on_steps(x)[..., 1], x[..., 1])


def test_no_point_of_a_task_beats_its_optimum():
    tasks = sample_tasks(32, fewest=2, most=39)
    assert (tasks.f <= tasks.f[:, :1]).all()


def test_a_failed_cholesky_is_reported():
    gram = torch.tensor([[[2, 1], [1, 2]], [[1, 2], [2, 1]], [[1, 0], [0, torch.nan]]]).double()
    inverse, log_det, solved = invert(gram)
    assert solved.tolist() == [True, False, False]
    assert_close(inverse[0], gram[0].inverse())
    assert_close(log_det[0], gram[0].logdet())
    assert not inverse[1:].any() and not log_det[1:].any()


@pytest.mark.parametrize("network", ["base", "alpha"])
def test_nothing_is_learnt_from_a_task_that_fails_to_solve(shipped, monkeypatch, network):
    def first_fails(gram):
        return invert(torch.cat([-gram[:1], gram[1:]]))

    def gradient(tasks):
        torch.manual_seed(1)
        model = getattr(shipped, network)
        loss = (
            base_loss(model, tasks) if network == "base" else alpha_loss(model, shipped.base, tasks)
        )
        parts = torch.autograd.grad(sum(loss.values()), model.parameters(), materialize_grads=True)
        return torch.cat([part.flatten() for part in parts])

    monkeypatch.setattr(kernel_layers, "invert", first_fails)
    tasks = sample_tasks(8, fewest=5, most=12)
    one, other = (gradient(Tasks(*(t[[first, 2, 3]] for t in tasks))) for first in (0, 1))
    assert one.any()
    assert_close(one, other)


def test_bars_are_a_density_over_all_values():
    bars = Bars(torch.tensor(1.0), torch.tensor(0.5), torch.randn(VALUE_BARS).log_softmax(0))
    values = 1 + 0.5 * torch.linspace(-12, 12, 100_001).sinh()
    density = (-bars._replace(log_mass=bars.log_mass.expand(len(values), -1)).loss(values)).exp()
    assert torch.trapezoid(density, values) == pytest.approx(1, abs=1e-3)
    assert bars.loss(torch.tensor(100.0)) > bars.loss(torch.tensor(7.0)) + 5


def test_the_gain_loss_keeps_the_mean():
    gain = torch.tensor([-0.3, 0.0, 0.004, 1.7])
    log_mass = torch.zeros(4, GAIN_BARS, requires_grad=True)
    target = -torch.autograd.grad(gain_loss(log_mass, gain).sum(), log_mass)[0]
    assert_close(gain_mean(target.log()), gain)
