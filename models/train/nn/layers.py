"""Building blocks shared by the networks."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional as F

P = ParamSpec("P")
R = TypeVar("R")


def fused(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function on a GPU; leave it as it is on a CPU."""
    if not torch.cuda.is_available():
        return function
    torch._dynamo.config.recompile_limit = 64
    compiled = torch.compile(function, dynamic=False)

    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        device = torch.get_default_device()
        # The compiler cannot trace every method through a default device.
        torch.set_default_device(None)
        try:
            return compiled(*args, **kwargs)
        finally:
            torch.set_default_device(device)

    return call


def half(like: Tensor) -> torch.autocast:
    """bfloat16 matrix products on a GPU, float32 on a CPU."""
    return torch.autocast("cuda", torch.bfloat16, enabled=like.is_cuda, cache_enabled=False)


def gelu(x: Tensor) -> Tensor:
    return F.gelu(x, approximate="tanh")


def norm(x: Tensor) -> Tensor:
    """Divide the last axis by its root mean square; there are no learned gains."""
    return x * (x.float().square().mean(-1, keepdim=True) + 1e-6).rsqrt()


def masked_mean(x: Tensor, mask: Tensor, dim: int) -> Tensor:
    return (x * mask).sum(dim) / mask.sum(dim).clamp(min=1)


def squared_distance(a: Tensor, b: Tensor) -> Tensor:
    cross = a @ b.mT
    return (a.square().sum(-1)[..., None] + b.square().sum(-1)[..., None, :] - 2 * cross).clamp(
        min=0
    )


def join(*columns: Tensor) -> Tensor:
    """Stack broadcastable tensors along a new last axis, as float32."""
    return torch.stack([c.float() for c in torch.broadcast_tensors(*columns)], -1)


class Mlp(nn.Module):
    def __init__(self, inputs: int, hidden: int, outputs: int, silent: bool = False) -> None:
        super().__init__()
        self.up = nn.Linear(inputs, hidden)
        self.down = nn.Linear(hidden, outputs)
        if silent:
            nn.init.zeros_(self.down.weight)
            nn.init.zeros_(self.down.bias)

    def forward(self, x: Tensor) -> Tensor:
        return self.down(gelu(self.up(x)))


class Block(nn.Module):
    """A transformer layer in which every token attends to the leading (context) tokens.

    Each head's scores fall with distance in the search space; `gain` multiplies
    the content scores, which is DABO's difficulty-modulated attention.
    """

    def __init__(self, width: int, heads: int, hidden: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width, bias=False)
        self.key = nn.Linear(width, width, bias=False)
        self.value = nn.Linear(width, width, bias=False)
        self.out = nn.Linear(width, width, bias=False)
        self.log_slope = nn.Parameter(torch.linspace(-3.0, 1.5, heads))
        self.mlp = Mlp(width, hidden, width, silent=True)
        nn.init.zeros_(self.out.weight)

    @fused
    def forward(
        self, x: Tensor, keys: Tensor, distance: Tensor, gain: Tensor | None = None
    ) -> Tensor:
        """x [B,T,E]; keys [B,N] marks the real context tokens; distance and gain [B,T,N]."""
        with half(x):
            h = norm(x)
            context = h[:, : keys.shape[1]]
            q, k, v = (
                t.unflatten(-1, (self.heads, -1)).transpose(1, 2)
                for t in (self.query(h), self.key(context), self.value(context))
            )
            score = (q @ k.mT).float() * q.shape[-1] ** -0.5
            if gain is not None:
                score = score * gain[:, None]
            score = score - self.log_slope.exp()[:, None, None] * distance[:, None]
            share = score.masked_fill(~keys[:, None, None], -1e9).softmax(-1)
            x = x + self.out((share.to(v.dtype) @ v).transpose(1, 2).flatten(2))
            return x + self.mlp(norm(x))
