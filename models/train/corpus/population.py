"""Trains all of a group's networks as one batch."""

import math
import time
from collections.abc import Callable
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn import functional as F

from models.train.corpus.groups import EMBEDDING, VOCABULARY, Group
from models.train.corpus.spaces import SCHEDULE_AXES, Task
from models.train.corpus.store import RECORDS

# Each maps 0 to 0, so a unit whose weights start at zero stays switched off.
ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": F.relu,
    "tanh": torch.tanh,
    "gelu": F.gelu,
    "elu": F.elu,
}


def schedule_factor(task: Task, progress: Tensor) -> Tensor:
    """Learning-rate multiplier for progress [steps, configs] in [0, 1)."""
    schedule = task.info["schedule"]
    h = {
        name: progress.new_tensor(task.values[name])
        for name in ("warmup", *SCHEDULE_AXES.get(schedule, ()))
    }
    match schedule:
        case "cosine" | "restarts":
            factor = (1 + torch.cos(math.pi * (progress * h.get("cycles", 1)).frac())) / 2
        case "polynomial":
            factor = (
                0.01 + 0.99 * (1 - progress / h["decay_fraction"]).clamp(min=0) ** h["decay_power"]
            )
        case "exponential":
            factor = torch.exp(-h["decay_rate"] * progress)
        case "step":
            factor = h["drop_factor"] ** (progress / h["drop_interval"]).floor()
        case _:
            factor = torch.ones_like(progress)
    return factor * ((progress + 1 / len(progress)) / h["warmup"]).clamp(max=1)


class Population:
    """All networks of a group, with hyperparameters `h` of shape [networks, 1, 1]."""

    def __init__(self, group: Group, tasks: list[Task], device: torch.device) -> None:
        self.group, self.tasks, self.device = group, tasks, device
        self.configs = len(tasks[0].x)
        shared = set.intersection(*(set(task.values) for task in tasks))
        self.h = {
            name: torch.as_tensor(np.concatenate([task.values[name] for task in tasks]))
            .float()
            .to(device)[:, None, None]
            for name in shared
        }
        self.load_data()
        self.initialize()

    def per_network(self, per_task: ArrayLike) -> Tensor:
        return torch.as_tensor(np.array(per_task), device=self.device).repeat_interleave(
            self.configs, dim=0
        )

    def first(self, count: Tensor, size: int) -> Tensor:
        """Mask [networks, 1, size] of each network's first `count` entries."""
        return torch.arange(size, device=self.device) < count.view(-1, 1, 1)

    def load_data(self) -> None:
        group, data = self.group, [task.data for task in self.tasks]
        self.x = torch.as_tensor(np.concatenate([d.x for d in data]), device=self.device)
        self.y = torch.as_tensor(np.concatenate([d.y for d in data]), device=self.device)
        self.input_mask = self.first(self.per_network([d.inputs for d in data]), group.inputs)
        self.output_mask = self.first(self.per_network([d.outputs for d in data]), group.outputs)
        self.uniform = self.output_mask / self.output_mask.sum(2, keepdim=True)
        self.class_bias = self.output_mask.float().log()
        self.sample_weight = (
            self.first(self.h["batch_size"], group.batch) / self.h["batch_size"]
        ).mT

        sizes = self.per_network([len(d.x) for d in data])[:, None]
        starts = self.per_network(np.cumsum([0] + [len(d.x) for d in data[:-1]]))[:, None]
        held_out = self.per_network([d.held_out for d in data])[:, None]
        self.train_start, self.train_size = starts + held_out, sizes - held_out
        rows = starts + torch.arange(group.validation, device=self.device) % held_out
        self.valid_x = self.x[rows]
        self.valid_y = (self.y.argmax(1, keepdim=True) if group.categorical else self.y)[rows]
        weights = np.zeros((len(data), group.validation), np.float32)
        for weight, task in zip(weights, self.tasks, strict=True):
            y = task.data.y[: task.data.held_out]
            weight[: len(y)] = (
                1 / (y @ y.sum(0)) if task.info["metric"] == "balanced_accuracy" else 1
            )
        self.valid_weight = self.per_network(weights / weights.sum(1, keepdims=True))

    def initialize(self) -> None:
        """Draw the weights into one flat buffer. Padded units' are zero and get no gradient."""
        group, h = self.group, self.h
        masks = [self.input_mask]
        for layer in range(group.depth):
            position = (h["depth"] - 1).clamp(max=layer) + (group.family == "autoencoder")
            width = (h["width"] * (1 - h["taper"] * position / h["depth"])).round().clamp(min=2)
            masks.append(self.first(width, group.width))
        masks.append(self.output_mask)
        parts = []
        for rows, columns in pairwise(masks):
            scale = h["init_scale"] * rows.sum(2, keepdim=True).float().rsqrt() * rows.mT * columns
            parts += [torch.randn_like(scale) * scale, torch.zeros_like(scale[:, :1])]
        if group.family == "language":
            parts.append(torch.randn(len(parts[0]), VOCABULARY, EMBEDDING, device=self.device))
        self.flat = torch.cat([part.flatten(1) for part in parts], 1)[:, None]
        chunks = self.flat[:, 0].split([part[0].numel() for part in parts], 1)
        self.weights = [
            c.view(part.shape).detach().requires_grad_()
            for c, part in zip(chunks, parts, strict=True)
        ]
        self.mean = torch.zeros_like(self.flat)
        self.square = torch.zeros_like(self.flat)
        self.has_layer = [h["depth"] > layer for layer in range(group.depth)]
        self.has_activation = [h["activation"] == i for i in range(len(group.activations))]
        self.keep = 1 - h["dropout"]

    def forward(self, x: Tensor, training: bool) -> Tensor:
        group, weights = self.group, self.weights
        if group.family == "language":
            x = (
                weights[-1]
                .gather(1, x.flatten(1)[..., None].expand(-1, -1, EMBEDDING))
                .view(len(x), -1, group.inputs)
            )
        if training and "input_noise" in group.extras:
            x = x.addcmul(torch.randn_like(x), self.h["input_noise"] * self.input_mask)
        for layer in range(group.depth):
            z = torch.baddbmm(weights[2 * layer + 1], x, weights[2 * layer])
            out = ACTIVATIONS[group.activations[0]](z)
            for name, chosen in zip(group.activations[1:], self.has_activation[1:], strict=True):
                out = torch.where(chosen, ACTIVATIONS[name](z), out)
            if training and "dropout" in group.extras:
                out = out * torch.rand_like(out).lt_(self.keep).div_(self.keep)
            x = torch.where(self.has_layer[layer], out, x) if layer else out
        bias = weights[2 * group.depth + 1]
        return torch.baddbmm(
            bias + self.class_bias if group.categorical else bias, x, weights[2 * group.depth]
        )

    def gradient(self) -> Tensor:
        """Flat gradient of cross-entropy or mean squared error on each network's own minibatch."""
        draws = torch.randint(2**30, (len(self.flat), self.group.batch), device=self.device)
        rows = self.train_start + draws % self.train_size
        out, target = self.forward(self.x[rows], training=True), self.y[rows]
        if self.group.categorical:
            error = (
                out.detach().softmax(2).sub_(target.lerp_(self.uniform, self.h["label_smoothing"]))
            )
        else:
            error = (out.detach() - target).mul_(2 * self.uniform)
        parts = torch.autograd.grad(out, self.weights, error.mul_(self.sample_weight))
        return torch.cat([part.flatten(1) for part in parts], 1)[:, None]

    def update(self, grad: Tensor, lr: Tensor, active: Tensor, count: Tensor) -> None:
        """One optimizer step, number `count`, of the networks whose `active` is 1."""
        group, h, flat = self.group, self.h, self.flat
        lr, beta1 = lr * active, h["momentum"]
        if "clip" in group.extras:
            grad.mul_(
                (h["clip"] / torch.linalg.vector_norm(grad, dim=2, keepdim=True)).clamp(max=1)
            )
        if "l1" in group.extras:
            grad.addcmul_(flat.sign(), h["l1"])
        if group.optimizer == "adamw":
            flat.mul_(1 - lr * h["weight_decay"])
        else:
            grad.addcmul_(flat, h["weight_decay"])
        direction = (
            grad if group.optimizer == "rmsprop" else self.mean.lerp_(grad, (1 - beta1) * active)
        )
        if group.adaptive:
            self.square.lerp_(grad.square(), h["one_minus_beta2"] * active)
            epsilon = h["epsilon"]
            if group.optimizer != "rmsprop":
                correction = (-torch.expm1(count * torch.log1p(-h["one_minus_beta2"]))).sqrt()
                lr, epsilon = lr * correction / (1 - beta1**count), epsilon * correction
            direction = direction / self.square.sqrt().add_(epsilon)
        else:
            lr = lr / (1 - beta1)  # The usual momentum buffer is the moving average over 1 - beta1.
            if group.optimizer == "nesterov":
                direction = grad.lerp_(direction, beta1)
        flat.addcmul_(direction, lr, value=-1)

    @torch.no_grad()
    def evaluate(self) -> Tensor:
        """Validation loss and accuracy, [networks, 2]; regression repeats the loss."""
        out = self.forward(self.valid_x, training=False)
        if self.group.categorical:
            loss = -out.log_softmax(2).gather(2, self.valid_y)[..., 0]
            score = (out.argmax(2, keepdim=True) == self.valid_y)[..., 0]
        else:
            loss = score = out.sub_(self.valid_y).square_().sum(2)
        return torch.stack([(value * self.valid_weight).sum(1) for value in (loss, score)], 1)

    def train(self, steps: int, deadline: float) -> np.ndarray:
        """Train for RECORDS epochs of `steps` steps; returns [tasks, configs, RECORDS + 1, 2]."""
        updates = (steps * self.h["update_share"].flatten()).ceil()
        clock = torch.arange(RECORDS * steps, device=self.device)[:, None]
        active = (clock % steps < updates).float()
        count = active.cumsum(0)
        progress = ((count - 1) / (RECORDS * updates)).split(self.configs, 1)
        factor = torch.cat(
            [schedule_factor(task, p) for task, p in zip(self.tasks, progress, strict=True)], 1
        )
        plan = torch.stack([factor * self.h["learning_rate"].flatten(), active, count], 1)[
            ..., None, None
        ]
        history = [self.evaluate()]
        for epoch in plan.split(steps):
            for step in epoch:
                if time.monotonic() > deadline:
                    raise TimeoutError
                self.update(self.gradient(), *step)
            history.append(self.evaluate())
        return torch.stack(history, 1).view(len(self.tasks), self.configs, -1, 2).cpu().numpy()
