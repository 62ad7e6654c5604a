"""Fits the phone network, which recognise/phonetic.py runs, with PyTorch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.descent import Checkpoint, Leg, descend, repeatable_torch
from training.episodes import Episode
from training.stack import Stack, batches, padded
from voice_oink.hearing.dsp.layers import Weights
from voice_oink.hearing.recognise.lexicon import SOUNDS, Pronunciation, ways_to_say
from voice_oink.hearing.recognise.phonetic import PHONE_DILATIONS, states_of
from voice_oink.hearing.recognise.rows import PHONETIC, WARPS
from voice_oink.hearing.recognise.vocabulary import SPELLINGS

_WIDTH = 128
_ROWS = 3000  # In a batch.
_MOST_WAYS = 2
_SHIFT = 0.4
_DROPOUT = 0.25


class PhoneStack(Stack):
    def __init__(self, sample: Tensor) -> None:
        super().__init__(sample, _WIDTH, PHONE_DILATIONS, 2 * SOUNDS + 1, _DROPOUT, _SHIFT)
        self.trust = nn.Parameter(torch.full((1,), 0.7))

    def forward(self, rows: Tensor, inside: Tensor) -> Tensor:
        out = super().forward(rows, inside)
        adult, child = rows.unflatten(2, (len(WARPS), -1))[..., -2 * SOUNDS :].unbind(2)
        childlike = (1 + out[..., -1:].tanh()) / 2
        scores: Tensor = out[..., :-1] + (adult + (child - adult) * childlike) * self.trust
        return scores

    def weights(self) -> Weights:
        return super().weights() | {"trust": self.trust.detach().numpy()}


def _weights(scores: Tensor, inside: Tensor) -> Tensor:
    """Each frame's weights, scaled so that all runs of sounds together weigh 1."""
    weights = (scores - scores.detach().amax(2, keepdim=True)).double().exp()
    silence = torch.eye(SOUNDS, dtype=torch.float64)[0]
    anything, totals = silence.expand(len(scores), -1), []
    for begin, go_on in zip(*(half.unbind(1) for half in weights.split(SOUNDS, 2)), strict=True):
        after = anything * go_on + begin * (1 - anything * silence)
        totals.append(after.sum(1, keepdim=True))
        anything = after / totals[-1]
    padding = (torch.arange(2 * SOUNDS) >= SOUNDS).double()  # Past its end a sound just goes on.
    return torch.where(inside, weights / torch.stack(totals, 1), padding)


def _chances(weights: Tensor, ways: Sequence[Sequence[Pronunciation]]) -> Tensor:
    """For each sound, the log chance that it is one of its ways: `Matcher`, with gradients."""
    owners = torch.tensor([at for at, some in enumerate(ways) for _ in some])
    words = [torch.tensor(states_of(way)) for some in ways for way in some]
    sounds = nn.utils.rnn.pad_sequence(words, True)
    columns = torch.cat([sounds, sounds + SOUNDS], 1)[:, None].expand(-1, weights.shape[1], -1)
    begins, goes_on = weights[owners].gather(2, columns).chunk(2, 2)
    states, skips = (torch.arange(sounds.shape[1]) == 0).double().expand_as(sounds), sounds > 0
    for begin, go_on in zip(begins.unbind(1), goes_on.unbind(1), strict=True):
        before = functional.pad(states, (2, 0))
        states = states * go_on + (before[:, 1:-1] + before[:, :-2] * skips) * begin
    lasts = torch.tensor([[len(word) - 2, len(word) - 1] for word in words])
    whole = torch.zeros(len(ways)).double().index_add(0, owners, states.gather(1, lasts).sum(1))
    return (whole + 1e-200).log()


def _loss(
    stack: PhoneStack, ways: dict[str, list[Pronunciation]], batch: Sequence[Episode]
) -> Tensor:
    """Known words should be spelt out, and nothing but a call should be spelt as one."""
    rows, inside = padded(example.rows(PHONETIC) for example in batch)
    weights = _weights(stack(rows, inside), inside)
    loss = weights.new_zeros(())
    if known := [at for at, example in enumerate(batch) if example.text]:
        spelt = [ways[batch[at].text][:_MOST_WAYS] for at in known]
        loss = loss - _chances(weights[known], spelt).sum()
    if unknown := [at for at, example in enumerate(batch) if not example.text]:
        calls = sorted({way for ss in SPELLINGS.values() for s in ss for way in ways[s]})
        called = _chances(weights[unknown], [calls] * len(unknown))
        loss = loss + functional.softplus(called + 6).sum()
    return loss / 100


def phones_leg(before: Checkpoint | None, leg: Leg, *shards: list[Episode]) -> Checkpoint:
    repeatable_torch()
    episodes = [each for shard in shards for each in shard if not each.is_real_probe]
    spellings = [spelling for some in SPELLINGS.values() for spelling in some]
    ways = ways_to_say({*spellings, *(each.text for each in episodes if each.text)})
    examples = [each for each in episodes if each.text in ways]
    others = [each for each in episodes if each.text not in ways and not each.spans and each.real]
    examples += [replace(each, text="") for each in others[::3]]
    sample = np.concatenate([each.rows(PHONETIC) for each in examples[::40]])
    stack, lengths = PhoneStack(torch.from_numpy(sample)), [len(each.coded) for each in examples]

    def losses(rng: np.random.Generator) -> Iterator[Tensor]:
        return (_loss(stack, ways, batch) for batch in batches(examples, lengths, _ROWS, rng))

    return descend(stack, losses, before, leg, rate=1.5e-3, decay=0.1) | {
        "weights": stack.weights()
    }
