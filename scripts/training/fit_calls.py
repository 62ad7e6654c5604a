"""Fits the call network, which recognise/call_network.py runs, with PyTorch."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.episodes import Episode
from training.mixtures import REAL_WORDS
from training.sayings import BARKED, BLEATED, PROBES
from training.stack import Stack, batches, descend, padded, seeded_start
from voice_oink.block import RATE
from voice_oink.hearing.dsp.layers import Weights
from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.recognise.call_network import CALL_DILATIONS, NAMES, POOLED
from voice_oink.hearing.recognise.rows import ROW

OUTPUTS = (*NAMES, *PROBES)
_WIDTH = 96
_ROWS_A_BATCH = 2400
_SHIFT, _DROPOUT = 0.35, 0.2
_A_ROW = 0.12  # What one row's error counts for, beside the whole sound's.
_ENOUGH_HEARD, _ENOUGH_SECONDS = 0.45, 0.5  # With less of a call than either, it may go unnamed.
_REAL_COST = 2.0  # Of taking real people's talk or words for a call, beside any other error.
_UNDECIDED = {"dog bark": ("woof",), "baby cry": ("meow", "baa"), "rooster": ("meow", "hee-haw")}
"""Noises that are too like a person's act to be taught as no call."""


def _targets(episode: Episode) -> Matrix:
    """For each row, what each output should be, and then how much that matters."""
    now = (np.arange(len(episode.rows)) + 0.4) * ROW / RATE
    wanted, weight = np.zeros((2, len(now), len(OUTPUTS)), np.float32)
    real = episode.kind in (*REAL_WORDS, "talk", "sentence")
    weight[:] = _REAL_COST if real else 1
    for call in _UNDECIDED.get(episode.text, ()) if episode.kind == "noise" else ():
        weight[:, OUTPUTS.index(call)] = 0
    for span in episode.spans:
        output, heard = OUTPUTS.index(span.label), now[-1] - span.onset
        enough = heard > min(_ENOUGH_SECONDS, _ENOUGH_HEARD * (span.end - span.onset))
        if real or not enough:
            weight[:, output] = 0
        weight[(now > span.onset - 0.03) & (now < span.end + 0.09), output] = 0
    for span in episode.spans:
        output, heard = OUTPUTS.index(span.label), now[-1] - span.onset
        if not real and heard > 0.15:
            during = (now > span.onset + 0.01) & (now < max(span.end, span.onset + 0.1))
            wanted[during, output], weight[during, output] = 1, 1
    return np.hstack([wanted, weight])


def _loss(stack: Stack, batch: Sequence[tuple[np.ndarray, Matrix]]) -> Tensor:
    """Each row should be right, and above all the one by which the sound will be judged."""
    rows, inside = padded(rows for rows, _ in batch)
    wanted, weight = padded(targets for _, targets in batch)[0].chunk(2, dim=2)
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


def fit_calls(episodes: Sequence[Episode], epochs: int) -> Weights:
    rng = seeded_start(0)
    sample = torch.from_numpy(np.concatenate([each.rows for each in episodes[::20]])).float()
    stack = Stack(sample, _WIDTH, CALL_DILATIONS, len(OUTPUTS), _DROPOUT, _SHIFT)
    torch.nn.init.constant_(stack.last.bias, -4)
    examples = [(episode.rows, _targets(episode)) for episode in episodes]
    # These are where real people are missed, and few sayings have them.
    examples += [
        pair
        for pair, e in zip(examples, episodes, strict=True)
        if e.spans and e.kind.endswith((BLEATED, BARKED))
    ]
    lengths = [len(rows) for rows, _ in examples]
    plan = [batches(examples, lengths, _ROWS_A_BATCH, rng) for _ in range(epochs)]
    descend(stack, plan, partial(_loss, stack), 3e-3)
    return stack.weights()
