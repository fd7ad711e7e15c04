from typing import NamedTuple

import torch

from models.train.nn.fit import Plan, batches, fit, rate_share
from models.train.nn.layers import Mlp
from models.train.nn.optimizer import Optimizer


class Rows(NamedTuple):
    x: torch.Tensor


def copying(model, rows):
    return {"error": (model(rows.x) - rows.x).square().mean()}


def test_the_optimizer_learns_and_survives_a_nan():
    model = Mlp(32, 64, 32)
    optimizer = Optimizer(model)
    optimizer.rate.fill_(0.02)
    for step in range(150):
        x = torch.randn(64, 32) * (torch.nan if step == 20 else 1)
        optimizer.step(copying(model, Rows(x))["error"])
    assert copying(model, Rows(torch.randn(256, 32)))["error"] < 0.1


def test_even_the_shortest_run_takes_every_source_and_saves():
    model, saved = Mlp(4, 4, 4), []
    sources = [batches(lambda count: Rows(torch.randn(count, 4)), size) for size in (2, 3)]
    plan = Plan(seconds=1e-9, rate=0.1, batch=2, seed=0)
    fit(model, lambda rows: copying(model, rows), sources, plan, saved.append)
    assert saved == [2]


def test_the_rate_warms_up_holds_and_falls():
    assert rate_share(0, 0) < 0.01
    assert rate_share(200, 0.01) == rate_share(3, 0.2) == 1
    assert 0 < rate_share(10_000, 1) < 0.01
