"""Fits the second check's network, which voice_oink/hearing/phonetic.py runs, with PyTorch."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.examples import Example
from voice_oink.hearing.lexicon import Pronunciation, ways_to_say
from voice_oink.hearing.matching import SOUNDS, states_of
from voice_oink.hearing.phonetic import DILATIONS, WARPS
from voice_oink.hearing.vocabulary import SPELLINGS

_WIDTH = 160
_FRAMES_A_BATCH = 2400
_MOST_WAYS = 2
_SHIFT = 0.4


class Check(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        self.register_buffer("mean", sample.mean(0))
        self.register_buffer("spread", sample.std(0))
        self.first = nn.Linear(sample.shape[1], _WIDTH)
        self.layers = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in DILATIONS)
        self.last = nn.Linear(_WIDTH, 2 * SOUNDS + 1)
        nn.init.zeros_(self.last.weight)
        self.trust = nn.Parameter(torch.full((1,), 0.7))

    def _thinned(self, values: Tensor, share: float) -> Tensor:
        """Dropout that is the same all through a sound, which the next frame can't make good."""
        kept = functional.dropout(torch.ones_like(values[:, :1]), share, self.training)
        return values * kept

    def forward(self, rows: Tensor, inside: Tensor) -> Tensor:
        # A shift that lasts all through a sound is how a real voice differs from a synthetic one.
        shift = torch.randn_like(rows[:, :1]) * _SHIFT * self.training
        values = self._thinned((rows - self.mean) / self.spread + shift, 0.3)
        values = self.first(values).relu() * inside
        for layer, apart in zip(self.layers, DILATIONS, strict=True):
            seen = self._thinned(values, 0.2)
            padded = functional.pad(seen, (0, 0, apart, apart))
            around = torch.cat([padded[:, : -2 * apart], seen, padded[:, 2 * apart :]], dim=2)
            values = values + layer(around).relu() * inside
        out = self.last(self._thinned(values, 0.15)).float()
        adult, child = rows.unflatten(2, (len(WARPS), -1))[..., -2 * SOUNDS :].float().unbind(2)
        childlike = (1 + out[..., -1:].tanh()) / 2
        scores: Tensor = out[..., :-1] + (adult + (child - adult) * childlike) * self.trust
        return scores

    def save(self, path: Path) -> None:
        first = self.first.weight / self.spread
        arrays = {"in": first, "in.bias": self.first.bias - first @ self.mean, "trust": self.trust}
        for name, layer in [*enumerate(self.layers), ("out", self.last)]:
            arrays |= {f"{name}": layer.get_parameter("weight")}
            arrays |= {f"{name}.bias": layer.get_parameter("bias")}
        halves = {name: array.detach().half().numpy() for name, array in arrays.items()}
        np.savez_compressed(path, allow_pickle=False, **halves)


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


def _loss(check: Check, batch: Sequence[Example], ways: dict[str, list[Pronunciation]]) -> Tensor:
    """Known words should be spelt out, and nothing but a call should be spelt as one."""
    lengths = torch.tensor([len(example.features) for example in batch])
    rows = nn.utils.rnn.pad_sequence([torch.from_numpy(e.features) for e in batch], True).float()
    inside = (torch.arange(rows.shape[1]) < lengths[:, None])[..., None]
    with torch.autocast("cpu", torch.bfloat16):
        scores = check(rows, inside)
    weights = _weights(scores, inside)
    loss = weights.new_zeros(())
    if known := [at for at, example in enumerate(batch) if example.text]:
        spelt = [ways[batch[at].text][:_MOST_WAYS] for at in known]
        loss = loss - _chances(weights[known], spelt).sum()
    if unknown := [at for at, example in enumerate(batch) if not example.text]:
        calls = sorted({way for ss in SPELLINGS.values() for s in ss for way in ways[s]})
        called = _chances(weights[unknown], [calls] * len(unknown))
        loss = loss + functional.softplus(called + 6).sum()
    return loss / 100


def _batches(examples: Sequence[Example], rng: random.Random) -> list[list[Example]]:
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda e: len(e.features) * rng.uniform(0.9, 1.1)):
        if len(batches[-1]) * len(example.features) > _FRAMES_A_BATCH:
            batches.append([])
        batches[-1].append(example)
    rng.shuffle(batches)
    return batches


def fit(examples: Sequence[Example], epochs: int) -> Check:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    rng = random.Random(0)
    spellings = [spelling for some in SPELLINGS.values() for spelling in some]
    ways = ways_to_say({*spellings, *(example.text for example in examples if example.text)})
    examples = [example for example in examples if not example.text or example.text in ways]
    check = Check(torch.from_numpy(np.concatenate([e.features for e in examples[::20]])).float())
    plan = [_batches(examples, rng) for _ in range(epochs)]
    optimiser = torch.optim.AdamW(check.parameters(), weight_decay=0.1)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, sum(map(len, plan)), pct_start=0.1)
    for epoch, batches in enumerate(plan, 1):
        total = 0.0
        for batch in batches:
            optimiser.zero_grad()
            loss = _loss(check, batch, ways)
            torch.autograd.backward(loss)
            # A long sentence that fits its words badly can underflow, and would spoil every weight.
            if nn.utils.clip_grad_norm_(check.parameters(), 2.0).isfinite():
                optimiser.step()
                total += loss.item()
            rates.step()
        print(f"epoch {epoch} of {epochs}: loss {total / len(batches):.3f}", flush=True)
    check.eval()
    return check
