"""Muon and Adam on one flat vector, with no step that waits for the device."""

import itertools

import torch
from torch import Tensor, nn


def orthogonalise(x: Tensor) -> Tensor:
    """Newton-Schulz iteration towards the nearest semi-orthogonal matrices."""
    tall = x.shape[1] > x.shape[2]
    x = x.mT if tall else x
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-12)
    x = x.bfloat16() if x.is_cuda else x
    for _ in range(5):
        a = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(a, a, a, beta=-4.7750, alpha=2.0315), x, beta=3.4445)
    return x.mT if tall else x


class Optimizer:
    """Muon on the hidden matrices, Adam on the rest. Warm-up stands in for bias correction."""

    def __init__(self, model: nn.Module) -> None:
        def kind(p: Tensor) -> tuple[int, int]:
            shape = (len(p), p[0].numel())
            return shape if min(shape) >= 32 else (0, 0)

        self.params: list[Tensor] = sorted(
            (p for p in model.parameters() if p.requires_grad), key=kind
        )
        self.sizes = [p.numel() for p in self.params]
        self.mean, self.square = torch.zeros(sum(self.sizes)), torch.full((sum(self.sizes),), 1e-8)
        self.rate = torch.zeros(())
        self.matrices = []
        start = 0
        for shape, group in itertools.groupby(self.params, kind):
            end = start + sum(p.numel() for p in group)
            if shape != (0, 0):
                self.matrices.append((slice(start, end), shape))
            start = end

    def step(self, loss: Tensor) -> None:
        grads = torch.autograd.grad(loss, self.params, materialize_grads=True)
        with torch.no_grad():
            g = torch.cat([g.flatten() for g in grads]).nan_to_num(0, 0, 0)
            g = g / g.norm().clamp(min=1)
            self.mean.lerp_(g, 0.08)
            self.square.lerp_(g.square(), 0.01)
            update = 0.5 * self.mean / (self.square.sqrt() + 1e-10)
            ahead = g.lerp(self.mean, 0.92)
            weights = torch.cat([p.flatten() for p in self.params])
            for span, shape in self.matrices:
                direction = orthogonalise(ahead[span].view(-1, *shape)).flatten()
                update[span] = 0.2 * max(shape) ** 0.5 * direction + 0.03 * weights[span]
            pieces = (update * self.rate).split(self.sizes)
            torch._foreach_sub_(
                self.params, [u.view_as(p) for u, p in zip(pieces, self.params, strict=True)]
            )
