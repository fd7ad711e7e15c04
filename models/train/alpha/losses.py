"""What the base PFN and the α-PFN minimise. A task whose kernels fail to solve is left out."""

import torch
from torch import Tensor

from models.train.alpha.bars import bar_of, gain_loss, gain_mean, headroom_borders, student_loss
from models.train.alpha.kernel_layers import Belief
from models.train.alpha.networks import AlphaPfn, BasePfn, Prediction
from models.train.alpha.tasks import QUERIES, Tasks
from models.train.nn.layers import fused


def over_solved(terms: Tensor, belief: Belief) -> Tensor:
    """The mean of terms [B,...], with zeros for the tasks that were not solved."""
    return torch.where(belief.solved, terms.reshape(len(terms), -1), 0.0).mean()


@fused
def posterior_loss(
    tasks: Tasks, belief: Belief, said: Prediction, has_x: Tensor, has_f: Tensor
) -> dict[str, Tensor]:
    first = tasks.rows.shape[1] + 1
    y, f = tasks.y[:, first:], tasks.f[:, first:]
    scored = (torch.arange(y.shape[1], device=y.device) < QUERIES) | has_x
    scored = scored & belief.solved
    share = scored / scored.sum().clamp(min=1)
    bar = bar_of(tasks.f[:, :1] - tasks.f.gather(1, belief.leader), headroom_borders(y))
    return {
        "y": (share * said.y.loss(y)).sum(),
        "y_moments": (share * student_loss(y, said.y.centre, said.y.scale)).sum(),
        "f": 0.3 * (share * (said.f.loss(f) + student_loss(f, said.f.centre, said.f.scale))).sum(),
        "headroom": -0.1 * over_solved(said.headroom.gather(1, bar) * ~has_f, belief),
    }


def base_loss(model: BasePfn, tasks: Tasks) -> dict[str, Tensor]:
    belief, means, spreads, lag = model.kernels(*tasks.observed())
    has_x, has_f = (torch.rand(len(means), 1) < 0.5 for _ in range(2))
    said = model(belief, tasks.rows, tasks.f[:, :1], has_x, has_f)
    asked = slice(tasks.rows.shape[1] + 1, tasks.rows.shape[1] + 1 + QUERIES)
    kernels = student_loss(tasks.y[:, None, asked], means[..., asked], spreads[..., asked])
    return posterior_loss(tasks, belief, said, has_x, has_f) | {
        "kernels": 0.2 * over_solved(kernels, belief),
        "lag": 0.05 * over_solved(lag, belief),
    }


def measured_gains(base: BasePfn, belief: Belief, tasks: Tasks) -> Tensor:
    """H(y | D, x) − H(y | D, x, I) for I = x*, f* and both: [B,M,3]."""
    no = torch.zeros_like(tasks.rows[:, :1])
    entropies = [
        base(belief, tasks.rows, tasks.f[:, :1], has_x, has_f).y.entropy()
        for has_x, has_f in ((no, no.clone()), (~no, no), (no, ~no), (~no, ~no))
    ]
    return entropies[0][..., None] - torch.stack(entropies[1:], -1)


@fused
def information_loss(said: Tensor, gains: Tensor, belief: Belief) -> dict[str, Tensor]:
    said, gains = said[:, :QUERIES], gains[:, :QUERIES]
    return {
        "gain": 2 * over_solved(gain_loss(said, gains), belief),
        "gain_mean": 4 * over_solved((gain_mean(said) - gains).square(), belief),
    }


def alpha_loss(model: AlphaPfn, base: BasePfn, tasks: Tasks) -> dict[str, Tensor]:
    with torch.no_grad():
        belief = base.kernels(*tasks.observed())[0]
        gains = measured_gains(base, belief, tasks)
    said, said_gains = model(belief, tasks.rows)
    no = torch.zeros_like(tasks.rows[:, :1])
    posterior = posterior_loss(tasks, belief, said, no, no.clone())
    return {name: 0.5 * term for name, term in posterior.items()} | information_loss(
        said_gains, gains, belief
    )
