"""Who says what on one microphone in one breath: a clip alone, or two together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from bench import manners, rooms

from training.store import Clip
from training.vocoder import between
from voice_oink.block import RATE, Samples
from voice_oink.hearing.recognise.vocabulary import SPELLINGS
from voice_oink.table.audio.acoustics import gain

SENTENCES = ("children", "adults")
REAL_WORDS = ("words", "takes")
_LIFELIKE = 3  # Times that each clip of the neural voices is heard, since they have said little.


@dataclass(frozen=True)
class Part:
    clip: Clip
    onset: float = 0.0
    decibels: float = 0.0

    @property
    def end(self) -> float:
        first, last = _span(self.clip.samples)
        return self.onset + (last - first) / RATE


def _span(samples: Samples) -> tuple[int, int]:
    """Where it is within 24 dB of its peak: in a room, no more of it can be heard."""
    power = np.square(samples[: len(samples) // 80 * 80]).reshape(-1, 80).sum(axis=1)
    loud = np.flatnonzero(power >= power.max() / 250)
    return 80 * int(loud[0]), 80 * int(loud[-1] + 1)


def mixed(parts: Sequence[Part], length: int) -> Samples:
    """At an RMS level of 1 for a part at 0 dB."""
    mix = np.zeros(length, np.float32)
    for part in parts:
        first, last = _span(samples := part.clip.samples)
        start = round(part.onset * RATE) - first
        level = gain(part.decibels) / (samples[first:last].std() + 1e-9)
        samples = samples[max(0, -start) :][: max(0, length - max(0, start))]
        mix[max(0, start) :][: len(samples)] += samples * np.float32(level)
    return mix


class Cast:
    def __init__(self, clips: Sequence[Clip], rng: np.random.Generator) -> None:
        self._rng = rng
        clips = [*clips, *[c for c in clips if c.method in ("kokoro", "piper")] * (_LIFELIKE - 1)]
        self.talk = [clip for clip in clips if clip.method in SENTENCES]
        self.noises = [clip for clip in clips if clip.method == "noises"]
        self._single = [clip for clip in clips if clip.method not in (*SENTENCES, "noises")]
        self.calls = [clip for clip in self._single if clip.label in SPELLINGS]
        self._words = [clip for clip in self._single if not clip.label]

    def alone(self) -> Iterator[tuple[str, list[Part]]]:
        """Every clip, each with the kind of thing that it is."""
        for clip in self._single:
            yield clip.method, [Part(self._revoiced(clip))]
        for clip in self.talk:
            yield "sentence", [Part(self._revoiced(clip))]
        for clip in self.noises * 3:
            yield "noise", [Part(self.cut(clip, self._rng.uniform(0.3, 1.3)))]

    def together(self) -> Iterator[tuple[str, list[Part]]]:
        """Each kind is made with other words too, or being loud after talk would make a call."""
        rng = self._rng
        for clip in self.talk * 4:
            yield "talk", [Part(self._revoiced(self.cut(clip, between(0.2, 1.5, rng))))]
        for _ in range(len(self.calls) // 3):
            before = self._some_talk(0.3, 1) if rng.random() < 0.6 else self._shout(0)
            first = Part(before, 0, rng.uniform(-12, 2))
            gap = between(0.02, 0.3, rng) - 0.04
            yield "after talk", [first, Part(self._shout(0.65), first.end + gap)]
        for _ in range(len(self.calls) // 3):
            under = Part(self._some_talk(1, 1.7), 0, rng.uniform(-14, -1))
            yield "during talk", [under, Part(self._shout(0.72), rng.uniform(-0.1, 0.7))]
        for _ in range(len(self.calls) // 2):
            first = Part(self._shout(0.9))
            late = rng.uniform(0, 0.35) if rng.random() < 0.8 else rng.uniform(0, first.end + 0.1)
            yield "two voices", [first, Part(self._shout(0.85), late, rng.uniform(-5, 5))]
        for _ in range(len(self.calls) // 16):
            first = Part(self._shout(0.7))
            after = Part(self._some_talk(0.2, 0.6), first.end + rng.uniform(0.05, 0.2), -4)
            yield "before talk", [first, after]

    def pick(self, clips: Sequence[Clip]) -> Clip:
        return clips[int(self._rng.integers(len(clips)))]

    def cut(self, clip: Clip, seconds: float) -> Clip:
        """A stretch that is not silent. A noise keeps its name, but talk's words are lost."""
        length = round(seconds * RATE)
        starts = self._rng.integers(max(1, len(clip.samples) - length), size=3)
        piece = max((clip.samples[at : at + length] for at in starts), key=lambda some: some.std())
        fade = np.minimum(np.minimum(np.arange(len(piece)), np.arange(len(piece))[::-1]) / 480, 1)
        text = clip.text * (clip.method == "noises")
        return replace(clip, samples=(piece * fade + 1e-7).astype(np.float32), text=text)

    def _shout(self, calls: float) -> Clip:
        """A call with this chance, and otherwise a word."""
        return self._revoiced(self.pick(self.calls if self._rng.random() < calls else self._words))

    def _some_talk(self, shortest: float, longest: float) -> Clip:
        return self.cut(self.pick(self.talk), self._rng.uniform(shortest, longest))

    def _revoiced(self, clip: Clip) -> Clip:
        """Perhaps in a child's throat, unless it has one or the vocoder has given it another."""
        rng = self._rng
        if clip.method == "children" or " " in clip.method or rng.random() < 0.65:
            return replace(clip, samples=rooms.raised(clip.samples, rng.uniform(0.9, 1.1)))
        return replace(clip, samples=manners.childlike(clip.samples, rng.uniform(1.08, 1.42)))
