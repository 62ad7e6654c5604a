"""Fits the owner network, which detect/owner.py runs, with PyTorch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.owners import Cued
from training.stack import descend, seeded_start
from voice_oink.hearing.dsp.layers import Weights

_HIDDEN, _BATCH = 96, 128
_JITTER = 0.2  # Of each cue's spread, since real rooms are not these.


def fit_owner(examples: Sequence[Cued], epochs: int) -> Weights:
    rng = seeded_start(0)
    every = np.concatenate([each.cues for each in examples])
    mean, spread = every.mean(axis=0), every.std(axis=0) + 1e-3
    most = max(len(each.cues) for each in examples)
    cues = torch.tensor(
        np.stack([np.resize((e.cues - mean) / spread, (most, len(mean))) for e in examples])
    )
    silent = torch.tensor(np.stack([np.resize(each.silent, most) for each in examples]))
    leaks = torch.tensor([float(each.leak) for each in examples])
    first, last = nn.Linear(len(mean), _HIDDEN), nn.Linear(_HIDDEN, 2)
    network = nn.Sequential(first, nn.ReLU(), nn.Dropout(0.15), last)

    def loss_of(batch: list[int]) -> Tensor:
        """A leak's odds are those of the speaker's microphone that best explains it."""
        odds = network(cues[batch] + torch.randn_like(cues[batch]) * _JITTER)
        leak = (odds[..., 0] - 30 * silent[batch] * leaks[batch, None]).amax(1)
        entropy = functional.binary_cross_entropy_with_logits
        return entropy(leak, leaks[batch]) + entropy(odds[..., 1], silent[batch]) / 2

    orders = (
        np.array_split(rng.permutation(len(cues)), len(cues) // _BATCH) for _ in range(epochs)
    )
    descend(network, [[batch.tolist() for batch in order] for order in orders], loss_of, 1e-2)
    inner = first.weight.detach().numpy().T / spread[:, None]
    return {
        "w0": inner,
        "b0": first.bias.detach().numpy() - mean @ inner,
        "w1": last.weight.detach().numpy().T,
        "b1": last.bias.detach().numpy(),
    }
