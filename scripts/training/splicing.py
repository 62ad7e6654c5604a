"""Makes real people say anything, by joining speech sounds cut from their sentences and words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pocketsphinx
from bench.corpus import Recording
from bench.manners import slowed

from training.chance import between
from training.vocoder import FRAME, Analysis, analysed
from voice_oink.block import RATE, Samples

_HOP = round(FRAME * RATE)
_SILENCE = "SIL"
_KINDS = ("M N NG", "P B", "T D K G CH JH", "F V TH S Z SH", "HH SIL", "W UW UH OW", "IY IH Y EY")
_KIND = {
    phone: kind
    for kind in (*_KINDS, "AA AO AH AW OY AY", "AE EH", "R ER")
    for phone in kind.split()
}
# What a cut is marked down for. Guesses, checked on spectrograms.
_OTHER_SPEAKER, _OTHER_NEIGHBOUR, _LIKE_NEIGHBOUR, _A_JOIN, _CHANCE = 2.2, 1.6, 0.7, 1.0, 0.35


@dataclass(frozen=True)
class Aligned:
    speaker: str
    group: str
    """Cuts are only joined within a group: children, adults, or those who say single words."""
    samples: Samples
    phones: list[tuple[str, int, int, float]]
    """Each with its first frame, its end, and how well it fits the model's idea of it."""


def aligned(recordings: Sequence[Recording], group: str) -> Iterator[Aligned]:
    """Those that PocketSphinx can align with their text."""
    decoder = pocketsphinx.Decoder(samprate=RATE, lm=None, loglevel="FATAL", bestpath=False)
    for recording in recordings:
        data = (recording.samples.clip(-1, 1) * 32767).astype("<i2").tobytes()
        try:
            decoder.set_align_text(recording.text)
            _decode(decoder, data)
            decoder.set_alignment()
            _decode(decoder, data)
        except RuntimeError:
            continue
        phones = [
            (phone.name, phone.start, phone.start + phone.duration, phone.score / phone.duration)
            for phone in decoder.get_alignment().phones()
        ]
        yield Aligned(recording.speaker, group, recording.samples, phones)


def _decode(decoder: pocketsphinx.Decoder, data: bytes) -> None:
    decoder.start_utt()
    decoder.process_raw(data, full_utt=True)
    decoder.end_utt()


class Splicer:
    """Unit selection: each sound is cut from where its neighbours were most like the new ones."""

    def __init__(self, speech: Sequence[Aligned]) -> None:
        self._speech = speech
        rows = [(at, *phone) for at, some in enumerate(speech) for phone in some.phones]
        self._source, self._phone, self._first, self._end, fit = map(
            np.array, zip(*rows, strict=True)
        )
        self._kind = np.array([_KIND.get(phone, phone) for phone in self._phone])
        self.speakers = sorted({some.speaker for some in speech})
        numbers = {speaker: at for at, speaker in enumerate(self.speakers)}
        self._speaker = np.array([numbers[some.speaker] for some in speech])[self._source]
        self._cuts: dict[str, tuple[np.ndarray, np.ndarray]] = {}
        frames = self._end - self._first
        for phone in sorted(set(self._phone)):
            cuts = np.flatnonzero((self._phone == phone) & (frames < 45))
            cuts = cuts[(cuts > 0) & (cuts < len(rows) - 1)]
            rank = fit[cuts].argsort().argsort() / max(len(cuts), 1)
            brief = np.maximum((12 if _is_vowel(phone) else 6) - frames[cuts], 0)
            self._cuts[phone] = cuts, 2.5 * (1 - rank) ** 2 + 0.25 * brief

    def can_say(self, phones: Sequence[str]) -> bool:
        return all(len(self._cuts.get(phone, ((),))[0]) for phone in phones)

    def pieces(
        self, phones: Sequence[str], speaker: int, rng: np.random.Generator
    ) -> list[Samples]:
        """The sounds in order, as runs that were said together, each with a frame to spare."""
        around = [_SILENCE, *phones, _SILENCE]
        costs = [self._costs(around[at : at + 3], speaker, rng) for at in range(len(phones))]
        cuts = [self._cuts[phone][0] for phone in phones]
        for at in range(1, len(phones)):
            follows = np.full(len(self._phone) + 1, costs[at - 1].min() + _A_JOIN)
            follows[cuts[at - 1] + 1] = np.minimum(follows[0], costs[at - 1])
            costs[at] += follows[cuts[at]]
        chosen = [int(cuts[-1][costs[-1].argmin()])]
        for cut, cost in zip(cuts[-2::-1], costs[-2::-1], strict=True):
            chosen.insert(0, int(cut[(cost + _A_JOIN * (cut != chosen[0] - 1)).argmin()]))
        # One recording's last sound is listed just before the next one's first.
        apart = (np.diff(chosen) != 1) | (np.diff(self._source[chosen]) != 0)
        runs = np.split(np.arange(len(chosen)), np.flatnonzero(apart) + 1)
        return [
            self._piece(chosen[run[0]], chosen[run[-1]], around[run[0]], around[run[-1] + 2])
            * _level([phones[at] for at in run], rng)
            for run in runs
        ]

    def _costs(self, phones: Sequence[str], speaker: int, rng: np.random.Generator) -> np.ndarray:
        before, phone, after = phones
        cuts, costs = self._cuts[phone]
        costs = costs + _OTHER_SPEAKER * (self._speaker[cuts] != speaker)
        for side, wanted in ((-1, before), (1, after)):
            alike = self._kind[cuts + side] == _KIND.get(wanted, wanted)
            penalty = np.where(alike, _LIKE_NEIGHBOUR, _OTHER_NEIGHBOUR)
            costs += penalty * (self._phone[cuts + side] != wanted)
        return np.asarray(costs + rng.gumbel(0, _CHANCE, len(cuts)))

    def _piece(self, first: int, last: int, before: str, after: str) -> Samples:
        """A vowel loses the edge that leant towards a neighbour that it no longer has."""
        start, end = int(self._first[first]), int(self._end[last])
        if _is_vowel(self._phone[first]) and self._kind[first - 1] != _KIND.get(before, before):
            start += int(self._end[first] - start) // 5
        if _is_vowel(self._phone[last]) and self._kind[last + 1] != _KIND.get(after, after):
            end -= int(end - self._first[last]) // 5
        samples = self._speech[self._source[first]].samples
        piece = samples[max(0, start - 1) * _HOP : (end + 1) * _HOP]
        return np.asarray(piece / (np.sqrt(np.mean(piece**2)) + 1e-6), np.float32)


def _is_vowel(phone: str) -> bool:
    return phone[0] in "AEIOU"


def _level(phones: Sequence[str], rng: np.random.Generator) -> np.float32:
    """Vowels are loudest, then the sounds that are hummed, then those of breath alone."""
    hummed = any(phone in ("M", "N", "NG", "W", "Y", "R", "L") for phone in phones)
    decibels = (-2, 2) if any(map(_is_vowel, phones)) else (-12, -3) if hummed else (-26, -9)
    return np.float32(0.1 * 10 ** (rng.uniform(*decibels) / 20))


def joined(pieces: Sequence[Samples], rng: np.random.Generator) -> Samples:
    """As recorded, with no vocoder: each piece fades into the next, and the last one out."""
    fade = np.linspace(0, 1, 2 * _HOP, dtype=np.float32)
    whole = np.zeros(len(fade), np.float32)
    for piece in pieces:
        overlap = whole[-len(fade) :] * fade[::-1] + piece[: len(fade)] * fade
        whole = np.concatenate([whole[: -len(fade)], overlap, piece[len(fade) :]])
    whole = slowed(whole, between(0.9, 1.7, rng))
    tail = min(round(rng.uniform(0.02, 0.12) * RATE), len(whole) // 3)
    whole[-tail:] *= np.linspace(1, 0, tail, dtype=np.float32)
    return np.pad(whole, 4 * _HOP)


def blended(pieces: Sequence[Samples], rng: np.random.Generator) -> Analysis:
    """For the vocoder: the spectrum glides across each join, and dies away at both ends."""
    parts = [analysed(np.pad(piece, 2 * _HOP, "reflect")) for piece in pieces]
    envelope = np.concatenate([part.envelope[3:-3] for part in parts]).astype(float)
    levels = np.log(np.exp(envelope).sum(axis=1))
    joins = np.cumsum([len(part.pitch) - 6 for part in parts])
    for before, join in pairwise([0, *joins[:-1]]):
        step = envelope[join] - envelope[join - 1]
        # One vowel glides into another, while a step into or out of a consonant is real.
        vowels = min(levels[join - 2], levels[min(join + 1, len(levels) - 1)]) > levels.max() - 2.5
        reach = int(min(rng.integers(4, 9) if vowels else 2, join - before, len(envelope) - join))
        ramp = np.linspace(0, 0.5 if vowels else 0.3, reach + 1)[1:, None] * step
        envelope[join - reach : join] += ramp
        envelope[join : join + reach] -= ramp[::-1]
    lead, tail = int(rng.integers(2, 5)), int(rng.integers(3, 10))
    envelope = np.pad(envelope, ((lead, tail), (0, 0)), "edge")
    envelope[:lead] -= np.linspace(10, 2, lead)[:, None]
    envelope[-tail:] -= np.linspace(1, 11, tail)[:, None]
    pitch = np.pad(np.concatenate([part.pitch[3:-3] for part in parts]), (lead, tail), "edge")
    return Analysis(pitch, envelope.astype(np.float16))
