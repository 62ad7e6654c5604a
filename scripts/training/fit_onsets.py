"""Fits the onset network, which voice_oink/hearing/detect/onset.py runs."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor

from training.onsets import Timed
from training.stack import Stack, batches, descend, padded, seeded_start
from voice_oink.hearing.detect.onset import ONSET_DILATIONS, STEPS_A_ROW
from voice_oink.hearing.dsp.layers import Weights

_WIDTH = 48
_ROWS_A_BATCH = 3000
_BLUR = 0.7  # Steps.
_NEAR = 8  # Steps: an onset this close would rarely change who was first.


def _loss(stack: Stack, batch: Sequence[Timed]) -> Tensor:
    """The very step should be likely, and failing that the steps near it."""
    rows, inside = padded(example.outline.rows for example in batch)
    scores = stack(rows, inside).masked_fill(~inside, -1e4).flatten(1)
    steps = torch.arange(scores.shape[1])
    too_soon = steps < torch.tensor([[example.outline.first] for example in batch])
    chances = scores.masked_fill(too_soon, -1e4).log_softmax(1)
    off = steps - torch.tensor([[example.step] for example in batch], dtype=torch.float32)
    wanted = (-((off / _BLUR) ** 2) / 2).masked_fill(chances < -1e3, -1e9).softmax(1)
    near = chances.masked_fill(off.abs() > _NEAR, -1e4).logsumexp(1).clamp(min=-30)
    loss: Tensor = (-(wanted * chances).sum(1) - near).mean()
    return loss


def fit_onsets(examples: Sequence[Timed], epochs: int) -> Weights:
    rng, rows = seeded_start(0), [example.outline.rows for example in examples]
    stack = Stack(
        torch.from_numpy(np.concatenate(rows[::20])), _WIDTH, ONSET_DILATIONS, STEPS_A_ROW
    )
    lengths = [len(some) for some in rows]
    plan = [batches(examples, lengths, _ROWS_A_BATCH, rng) for _ in range(epochs)]
    descend(stack, plan, partial(_loss, stack), 3e-3)
    return stack.weights()
