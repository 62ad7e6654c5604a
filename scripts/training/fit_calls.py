"""Fits the call network, which recognise/cues.py runs, with PyTorch."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.descent import Checkpoint, Leg, descend, repeatable_torch
from training.episodes import Episode
from training.sayings import PROBES
from training.stack import Stack, batches, padded
from voice_oink.block import RATE
from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.recognise.cues import CALL_DILATIONS, DRILLED, POOLED
from voice_oink.hearing.recognise.rows import ROW

OUTPUTS = (*DRILLED, *PROBES)
_WIDTH = 128
_ROWS = 3000  # In a batch.
_SHIFT, _DROPOUT = 0.35, 0.2
_A_ROW = 0.12  # What one row's error counts for, beside the whole sound's.
_ENOUGH_HEARD, _ENOUGH_SECONDS = 0.6, 0.6  # With less of a call than either, it may go unnamed.
_REAL_COST = 2.0  # Of taking real people's talk or words for a call, beside any other error.


def _targets(episode: Episode) -> Matrix:
    """For each row, what each output should be, and then how much that matters."""
    now = (np.arange(len(episode.coded)) + 0.4) * ROW / RATE
    wanted, weight = np.zeros((2, len(now), len(OUTPUTS)), np.float32)
    weight[:] = _REAL_COST if episode.real else 1
    for span in episode.spans:
        weight[(now > span.onset - 0.03) & (now < span.end + 0.09), OUTPUTS.index(span.label)] = 0
    for span in episode.spans:
        output, heard = (
            OUTPUTS.index(span.label),
            min(episode.seconds, span.end) - max(span.onset, 0),
        )
        if not span.taught or heard < min(_ENOUGH_SECONDS, _ENOUGH_HEARD * (span.end - span.onset)):
            weight[:, output] = 0
        else:
            during = (now > span.onset + 0.01) & (now < max(span.end, span.onset + 0.1))
            wanted[during, output], weight[during, output] = 1, 1
    return np.hstack([wanted, weight])


def _loss(stack: Stack, batch: Sequence[Episode]) -> Tensor:
    """Each row should be right, and above all the one by which the sound will be judged."""
    rows, inside = padded(episode.rows() for episode in batch)
    wanted, weight = padded(map(_targets, batch))[0].chunk(2, dim=2)
    odds = stack(rows, inside)
    each = functional.binary_cross_entropy_with_logits(odds, wanted, weight, reduction="sum")
    pooled = functional.avg_pool1d(odds.mT, POOLED, 1, POOLED // 2, count_include_pad=False).mT
    present = wanted.amax(1)
    judged = torch.where(present[:, None] > 0, wanted, weight) > 0
    peaks = pooled.masked_fill(~judged, -30).amax(1)
    whole = functional.binary_cross_entropy_with_logits(
        peaks, present, weight.amax(1), reduction="sum"
    )
    return (whole + _A_ROW * each) / 60


def calls_leg(before: Checkpoint | None, leg: Leg, *shards: list[Episode]) -> Checkpoint:
    repeatable_torch()
    episodes = [episode for shard in shards for episode in shard]
    sample = torch.from_numpy(np.concatenate([each.rows() for each in episodes[::60]]))
    stack = Stack(sample, _WIDTH, CALL_DILATIONS, len(OUTPUTS), _DROPOUT, _SHIFT)
    torch.nn.init.constant_(stack.last.bias, -4)
    lengths = [len(episode.coded) for episode in episodes]

    def losses(rng: np.random.Generator) -> Iterator[Tensor]:
        return (_loss(stack, batch) for batch in batches(episodes, lengths, _ROWS, rng))

    return descend(stack, losses, before, leg, rate=1.5e-3, decay=0.1) | {
        "weights": stack.weights()
    }
