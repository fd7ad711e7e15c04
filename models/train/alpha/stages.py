"""Train the base PFN, then the α-PFN on the information gains that the base PFN measures."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from models.train.alpha.losses import alpha_loss, base_loss
from models.train.alpha.networks import AlphaPfn, BasePfn
from models.train.alpha.tasks import Tasks, sample_tasks
from models.train.nn import weights
from models.train.nn.fit import Plan, batches, fit


def sources(batch: int) -> list[Iterator[Tasks]]:
    """Short traces are cheap, so they come in larger batches."""
    return [
        batches(partial(sample_tasks, fewest=2, most=39), 3 * batch),
        batches(partial(sample_tasks, fewest=30, most=127), batch),
    ]


def train_base(folder: Path, plan: Plan) -> None:
    model, path = BasePfn(), weights.file_of(folder, "base-pfn")
    history = weights.resume(model, path)
    save = weights.saver(model, path, history, weights.describe_run("base", plan))
    fit(model, partial(base_loss, model), sources(plan.batch), plan, save)


def train_alpha(folder: Path, plan: Plan) -> None:
    """Starts from the base PFN's trunk, and always keeps its kernel layers."""
    base = BasePfn()
    taught_by = weights.read(base, weights.file_of(folder, "base-pfn"))
    model, path = AlphaPfn(), weights.file_of(folder, "alpha-pfn")
    model.load_state_dict(base.state_dict(), strict=False)
    history = weights.resume(model, path)
    model.kernels.load_state_dict(base.kernels.state_dict())
    model.kernels.requires_grad_(False)
    save = weights.saver(model, path, history, weights.describe_run("alpha", plan, base=taught_by))
    fit(model, partial(alpha_loss, model, base), sources(plan.batch), plan, save)
