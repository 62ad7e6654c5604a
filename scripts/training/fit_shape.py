"""Fits the network by which voices/features.py tells which sound was made, with PyTorch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from bench.corpus import TRAIN
from torch import Tensor, nn
from torch.nn import functional

from training.chance import pick
from training.descent import Checkpoint, Leg, descend, repeatable_torch
from training.episodes import vosks_network
from training.retakes import SOUNDS, players
from training.stack import Stack, padded
from voice_oink.block import Samples
from voice_oink.hearing.detect.tape import LEAD_IN
from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.voices.features import SHAPE_DILATIONS, plain_features

_WIDTH, _OUTPUTS = 128, 64
_DROPOUT = 0.05
_PLAYERS = 6  # In a batch.
_MOST_FRAMES = 28  # A longer sound is thinned out to this.
_BAR, _SLOPE = 1.0, 30  # The gap at which a sound is as likely taught as not, and the odds' fall.
_OWN_RIVAL = 6  # What the same player's other sound counts for, beside another player's.


@dataclass(frozen=True)
class Example:
    """The plain shapes of one player's takes of one sound. A row ends with its weight."""

    text: str
    taught: list[Matrix]
    played: list[Matrix]


def shape_examples(audio: Path, seed: int, count: int) -> list[list[Example]]:
    network = vosks_network()

    def rows(takes: Sequence[Samples], lead_in: int) -> list[Matrix]:
        shapes = (plain_features(take, network, lead_in).shape for take in takes)
        return [np.column_stack([one.frames, one.weights]).astype(np.float16) for one in shapes]

    return [
        [Example(one.text, rows(one.taught, 0), rows(one.played, LEAD_IN)) for one in player]
        for player in players(audio, TRAIN, seed, count)
    ]


def shape_leg(before: Checkpoint | None, leg: Leg, *shards: list[list[Example]]) -> Checkpoint:
    repeatable_torch()
    everybody = [player for shard in shards for player in shard]
    sample = torch.from_numpy(np.concatenate([one.played[0] for one, *_ in everybody])).float()
    # A column of a row of unit length varies far less than the least that a stack allows for.
    scale = float(sample.shape[1] ** 0.5)
    stack = Stack(sample[:, :-1] * scale, _WIDTH, SHAPE_DILATIONS, _OUTPUTS, _DROPOUT)
    nn.init.orthogonal_(stack.last.weight)

    def shaped(takes: Sequence[Matrix]) -> tuple[Tensor, Tensor]:
        rows, inside = padded(map(_thinned, takes))
        frames = functional.normalize(stack(rows[..., :-1] * scale, inside), dim=2)
        return frames, (rows[..., -1] + 1e-4) * inside[..., 0]

    def losses(rng: np.random.Generator) -> Iterator[Tensor]:
        while True:
            sounds = [
                one for at in rng.permutation(len(everybody))[:_PLAYERS] for one in everybody[at]
            ]
            played = shaped([pick(one.played, rng) for one in sounds])
            taught = shaped([pick(one.taught, rng) for one in sounds])
            yield _loss(_gaps(*played, *taught), np.array([one.text for one in sounds]))

    checkpoint = descend(stack, losses, before, leg, rate=2e-3, decay=0.1)
    weights = stack.weights()
    return checkpoint | {"weights": weights | {"in": weights["in"] * scale}}


def _thinned(rows: Matrix) -> Matrix:
    return np.asarray(rows[np.linspace(0, len(rows) - 1, min(len(rows), _MOST_FRAMES), dtype=int)])


def _gaps(played: Tensor, weights: Tensor, taught: Tensor, their_weights: Tensor) -> Tensor:
    """The twin of voices/warp.py: each played sound's distance from each taught one."""
    apart = (2 - 2 * torch.einsum("afd,bgd->fabg", played, taught)).clamp(min=1e-4).sqrt()

    def one_way(apart: Tensor, weights: Tensor, others: Tensor) -> Tensor:
        total = torch.zeros_like(apart[0])
        for row in (apart + 10 * (others == 0)) * weights.T[..., None, None]:
            total = total.cummin(2).values + row
        return total.amin(2) / weights.sum(1, keepdim=True)

    back = one_way(apart.permute(3, 2, 1, 0), their_weights, weights)
    return (one_way(apart, weights, their_weights) + back.T) / 2


def _loss(gaps: Tensor, texts: np.ndarray) -> Tensor:
    """The same word from another player may be near or far."""
    odds, player = _SLOPE * (_BAR - gaps), torch.arange(len(gaps)) // SOUNDS
    same = torch.from_numpy((texts[:, None] == texts) & (texts != "")).fill_diagonal_(True)
    weights = torch.where(player[:, None] == player, _OWN_RIVAL, 1) * ~same
    rivals = (functional.softplus(odds) * weights).sum() / weights.sum()
    return functional.softplus(-odds.diagonal()).mean() + (SOUNDS - 1) * rivals
