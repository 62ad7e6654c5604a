"""Gradient descent, in legs that are each kept on disk, so that a stopped run can go on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from voice_oink.hearing.dsp.layers import Weights

_MOMENTUM = 0.95


@dataclass(frozen=True)
class Leg:
    number: int
    of: int
    steps: int

    def rate(self, step: int) -> float:
        """It rises quickly, stays, and then falls to nothing."""
        done = (self.number + step / self.steps) / self.of
        return min(done * 60 + 0.02, 1, (1 - done) / 0.7)


Checkpoint = dict[str, Any]


def descend(
    network: nn.Module,
    losses: Callable[[np.random.Generator], Iterator[Tensor]],
    before: Checkpoint | None,
    leg: Leg,
    rate: float,
    decay: float,
) -> Checkpoint:
    """The inner matrices are moved by Muon, which needs about half of Adam's steps here."""
    torch.manual_seed(leg.number)
    named = dict(network.named_parameters())
    inner = [p for name, p in named.items() if p.ndim == 2 and not name.startswith("last")]
    rest = [p for p in named.values() if all(p is not one for one in inner)]
    adam = torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0, fused=True)
    momenta = [torch.zeros_like(one) for one in inner]
    if before:
        network.load_state_dict(before["network"])
        adam.load_state_dict(before["adam"])
        momenta = before["momenta"]
    network.train()
    total = 0.0
    for step, loss in zip(
        range(leg.steps), losses(np.random.default_rng(leg.number)), strict=False
    ):
        network.zero_grad()
        torch.autograd.backward(loss)
        # A long sentence that fits its words badly can underflow, and would spoil every weight.
        if nn.utils.clip_grad_norm_(network.parameters(), 2.0).isfinite():
            adam.param_groups[0]["lr"] = now = rate * leg.rate(step)
            adam.step()
            for matrix, momentum in zip(inner, momenta, strict=True):
                _muon(matrix, momentum, now, decay)
            total += loss.item()
    if not total:
        raise ArithmeticError("No batch had a finite gradient.")
    print(f"leg {leg.number + 1} of {leg.of}: loss {total / leg.steps:.4f}", flush=True)
    return {"network": network.state_dict(), "adam": adam.state_dict(), "momenta": momenta}


def _muon(matrix: Tensor, momentum: Tensor, rate: float, decay: float) -> None:
    """A step along the nearest orthogonal matrix to the gradient, by Newton-Schulz iteration.

    PyTorch's own Muon works in bfloat16, which most processors only emulate.
    """
    gradient = matrix.grad
    momentum.lerp_(gradient, 1 - _MOMENTUM)
    tall, update = len(matrix) > matrix.shape[1], gradient.lerp(momentum, _MOMENTUM)
    update = (update.T if tall else update) / (update.norm() + 1e-9)
    for _ in range(5):
        square = update @ update.T
        update = 3.4445 * update + (2.0315 * square @ square - 4.775 * square) @ update
    size = 0.2 * max(matrix.shape) ** 0.5  # As large as a step of Adam's.
    matrix.data.mul_(1 - rate * decay).sub_(update.T if tall else update, alpha=rate * size)


def weights_of(checkpoint: Checkpoint) -> Weights:
    weights: Weights = checkpoint["weights"]
    return weights


def repeatable_torch() -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
