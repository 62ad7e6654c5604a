"""What the people at a simulated table do: call, race, talk, and knock things over."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from bench import manners, rooms

from training.chance import between, pick
from training.scenes import LENGTH, NOBODY, Sounded
from training.store import Clip
from voice_oink.block import RATE

_FADE = 400  # Samples, wherever a clip is cut.


@dataclass(frozen=True)
class Cast:
    shouts: Sequence[Clip]
    talk: Sequence[Clip]
    clatter: Sequence[Clip]


class Doings:
    """`shares` says how often each of the methods below is chosen."""

    def __init__(
        self,
        cast: Cast,
        shares: Mapping[str, float],
        rng: np.random.Generator,
        pauses: tuple[float, float],
        drawn_out: float,
    ) -> None:
        self._cast, self._shares, self._rng, self._pauses = cast, shares, rng, pauses
        self._drawn_out, self._seats = drawn_out, 1
        self._alike: dict[str, list[Clip]] = defaultdict(list)
        for clip in cast.shouts:
            self._alike[clip.label or clip.text].append(clip)

    def scene(self, seats: int) -> Iterator[Sounded]:
        rng, self._seats = self._rng, seats
        loudness = rng.uniform(-3, 3, seats + 1) - 9 * (rng.random(seats + 1) < 0.08)
        now = 0.0 if rng.random() < 0.1 else rng.uniform(0.1, 1.6) * RATE
        chances = np.array([*self._shares.values()]) / sum(self._shares.values())
        while True:
            sounds = getattr(self, rng.choice([*self._shares], p=chances))()
            shift = round(now) - min(one.onset for one in sounds)
            if now > LENGTH - 2 * RATE:
                return
            if (end := shift + max(one.end for one in sounds)) > LENGTH - RATE // 2:
                continue
            for one in sounds:
                level = one.decibels + loudness[one.seat] + rng.uniform(-3, 3)
                yield replace(one, onset=one.onset + shift, decibels=level)
            now = end + between(*self._pauses, rng) * RATE

    def alone(self) -> list[Sounded]:
        return [Sounded(self._shout(), self._seat(), 0)]

    def race(self) -> list[Sounded]:
        """Most often with the same word. On a shared microphone, these are two voices at once."""
        rng, clip, at, sounds = self._rng, self._shout(), 0.0, []
        seats = rng.permutation(self._seats)[: rng.choice([2, 3, 6], p=[0.75, 0.18, 0.07])]
        for seat in seats.tolist():
            sounds.append(Sounded(clip, seat, round(at * RATE)))
            at += rng.uniform(0, 0.2) if rng.random() < 0.75 else rng.uniform(0, 0.6)
            if (chance := rng.random()) > 0.08:
                alike = self._alike[clip.label or clip.text]
                clip = self._revoiced(pick(alike, rng)) if chance < 0.55 else self._shout()
        return sounds

    def talk(self) -> list[Sounded]:
        return [Sounded(self._some_talk(0.4, 8), self._seat(), 0, self._rng.uniform(-8, 0))]

    def after_talk(self) -> list[Sounded]:
        rng = self._rng
        clip = self._some_talk(0.3, 1.6) if rng.random() < 0.75 else self._shout()
        first = Sounded(clip, self._seat(), 0, rng.uniform(-10, 1))
        gap = round((between(0.03, 0.5, rng) - 0.04) * RATE)
        return [first, Sounded(self._shout(), first.seat, first.end + gap)]

    def before_talk(self) -> list[Sounded]:
        first = Sounded(self._shout(), self._seat(), 0)
        onset = first.end + round(self._rng.uniform(0.05, 0.3) * RATE)
        return [first, Sounded(self._some_talk(0.3, 1), first.seat, onset, -4)]

    def over_talk(self) -> list[Sounded]:
        rng, seats = self._rng, self._rng.permutation(self._seats).tolist()
        under = Sounded(self._some_talk(1, 2.5), seats[0], 0, rng.uniform(-10, 3))
        onset = round(rng.uniform(-0.1 * RATE, max(under.end - 0.3 * RATE, 0)))
        return [under, Sounded(self._shout(), seats[-1], onset)]

    def bystander(self) -> list[Sounded]:
        clip = self._shout() if self._rng.random() < 0.5 else self._some_talk(0.5, 2)
        return [Sounded(clip, NOBODY, 0, self._rng.uniform(-6, 2))]

    def clatter(self) -> list[Sounded]:
        seat = self._seat() if self._rng.random() < 0.7 else NOBODY
        clip = self._revoiced(pick(self._cast.clatter, self._rng))
        return [Sounded(clip, seat, 0, self._rng.uniform(-14, 6))]

    def clatter_and_shout(self) -> list[Sounded]:
        """A slap that goes with a call, or a breath before it."""
        (noise,), (shout,) = self.clatter(), self.alone()
        seat = shout.seat if self._rng.random() < 0.6 else noise.seat
        onset = round(self._rng.uniform(-0.25, 0.15) * RATE) - min(noise.end, RATE // 4) // 2
        return [replace(noise, seat=seat, onset=onset, decibels=noise.decibels - 4), shout]

    def _seat(self) -> int:
        return int(self._rng.integers(self._seats))

    def _shout(self) -> Clip:
        clip = self._revoiced(pick(self._cast.shouts, self._rng))
        if clip.label == "hee-haw" and self._rng.random() < 0.2:
            return _with_a_breath(clip, self._rng.uniform(0.05, 0.3))
        if self._drawn_out and self._rng.random() < self._drawn_out * (
            1 + 2 * (clip.label == "moo")
        ):
            held = manners.drawn_out(clip.samples, between(0.3, 2, self._rng))
            return replace(clip, samples=held)
        return clip

    def _some_talk(self, shortest: float, longest: float) -> Clip:
        """The start or the end of a sentence. Unless that is all of it, its words are lost."""
        clip, length = pick(self._cast.talk, self._rng), between(shortest, longest, self._rng)
        if len(clip.samples) > (length := round(length * RATE)):
            fade = np.minimum(np.arange(length, dtype=np.float32) / _FADE, 1)
            ends = clip.samples[:length] * fade[::-1], clip.samples[-length:] * fade
            clip = replace(clip, samples=pick(ends, self._rng), whole=False)
        return self._revoiced(clip)

    def _revoiced(self, clip: Clip) -> Clip:
        """From a larger or a smaller throat. A grown-up's may become a child's."""
        rng = self._rng
        ratio = (
            rng.uniform(0.88, 1.12) if clip.small or rng.random() < 0.7 else rng.uniform(1.1, 1.4)
        )
        return replace(clip, samples=rooms.raised(clip.samples, round(ratio, 2)))


def _with_a_breath(clip: Clip, seconds: float) -> Clip:
    """Silent for a while, at the quietest moment of its middle third."""
    third = len(clip.samples) // 3
    power = np.convolve(np.square(clip.samples), np.hanning(_FADE), "same")
    at = third + int(power[third : 2 * third].argmin())
    faded = clip.samples * np.minimum(abs(np.arange(len(power), dtype=np.float32) - at) / _FADE, 1)
    return replace(clip, samples=np.insert(faded, at, np.zeros(round(seconds * RATE))))
