"""Plays a mixture in a room, and cuts and cleans it as hearing would."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from bench import rooms
from numpy.typing import NDArray

from training.mixtures import Cast, Part, mixed
from training.music import tune
from training.vocoder import between
from voice_oink.block import RATE, Samples
from voice_oink.hearing.detect.crosstalk import held
from voice_oink.hearing.detect.isolation import LEAD_IN, cleaned
from voice_oink.hearing.dsp.spectra import CHUNK, HOP, VOICE, Power, power_of, spectra_of
from voice_oink.hearing.recognise.acoustic import Network
from voice_oink.hearing.recognise.rows import prepared, rows_of
from voice_oink.hearing.whole_sound import PAUSE
from voice_oink.table.audio.acoustics import gain, path_through, through

_HERTZ = np.fft.rfftfreq(CHUNK, 1 / RATE)
_FADED = 40  # 16 dB, as at the gate.
_EDGE = CHUNK - HOP  # Cleaning loses this much at each end.


@dataclass(frozen=True)
class Span:
    label: str
    onset: float
    end: float
    """It may lie past the end of what was heard."""


@dataclass(frozen=True)
class Episode:
    kind: str
    """How it was put together, and from what."""
    spans: tuple[Span, ...]
    text: str
    """What its one clip says or is, if all of that was heard."""
    sound: NDArray[np.float16]
    """Prepared."""
    seconds: float
    """For how long it was loud."""
    ended: bool
    rows: NDArray[np.float16]


class Studio:
    def __init__(
        self,
        cast: Cast,
        tails: Sequence[Samples],
        tones: Sequence[Samples],
        network: Network,
        rng: np.random.Generator,
    ) -> None:
        self._cast, self._tails, self._network, self._rng = cast, tails, network, rng
        self._tones = [rooms.noise(8 * RATE, rng, [tone]) for tone in tones]
        self._tones += [rooms.noise(8 * RATE, rng) for _ in range(len(tones) // 2)]
        self._music = [tune(8, rng) for _ in range(40)]

    def episode(self, kind: str, parts: Sequence[Part]) -> Episode:
        rng = self._rng
        lead = LEAD_IN / RATE + rng.uniform(-0.05, 0.04) - min(part.onset for part in parts)
        parts = [replace(part, onset=part.onset + lead) for part in parts]
        length = round((max(part.end for part in parts) + 0.6) * RATE) // HOP * HOP
        dry = mixed(parts, length)
        voice = self._in_a_room(dry, rng.uniform(-3, 14), 0.25)
        loud = _loud(voice, whole=kind == "sentence" or len(parts) > 1 or rng.random() < 0.6)
        stop = (
            loud.stop * HOP
            + PAUSE
            + round(rng.uniform(0, 0.25 if rng.random() < 0.3 else 0.03) * RATE)
        )
        seconds, ended = (loud.stop - loud.start) * HOP / RATE, True
        if kind != "sentence" and seconds > 0.8 and rng.random() < 0.4:  # A look while it goes on.
            seconds, ended = rng.uniform(0.7, seconds), False
            stop = loud.start * HOP + round(seconds * RATE)
        sound = prepared(self._heard(voice, loud)[:stop], ended=ended)
        whole = len(parts) == 1 and np.square(dry[:stop]).sum() > 0.98 * np.square(dry).sum()
        return Episode(
            kind,
            tuple(Span(p.clip.label, p.onset, p.end) for p in parts if p.clip.label),
            parts[0].clip.text * bool(whole or kind == "noise"),
            sound.astype(np.float16),
            seconds,
            ended,
            rows_of(self._network, sound).astype(np.float16),
        )

    def _heard(self, voice: Samples, loud: slice) -> Samples:
        rng, length = self._rng, len(voice)
        decibels = rng.uniform(9, 22) if rng.random() < 0.55 else rng.uniform(22, 60)
        steady = self._some(self._tones, length) * np.float32(gain(-decibels))
        sound = voice + steady + self._background(length)
        rival = self._rival(length) if rng.random() < 0.15 else None
        coupling = gain(-rng.uniform(9, 20))
        if rival is not None:
            sound += self._in_a_room(rival, 0, 0) * np.float32(coupling)
        if rng.random() < 0.15:
            limit = np.abs(sound).max() * between(0.1, 0.7, rng)
            sound = sound.clip(-limit, limit)
        colour, spectra = self._colour(), _spectra(sound)
        leak = np.zeros(spectra.shape, np.float32)
        if rival is not None:
            powers = (power_of(each) for each in (_spectra(rival), spectra))
            theirs, mine = (held(power, np.zeros_like(power[0])) for power in powers)
            leak = theirs * (theirs > mine) * np.float32(coupling**2 * between(1, 8, rng))
        noise = power_of(_spectra(steady[: RATE // 3])).mean(axis=0) * between(0.6, 1.6, rng)
        return cleaned(spectra * np.sqrt(colour), noise * colour, leak * colour, loud)

    def _some(self, sounds: Sequence[Samples], length: int) -> Samples:
        sound = sounds[int(self._rng.integers(len(sounds)))]
        start = self._rng.integers(max(1, len(sound) - length))
        return np.resize(sound[start : start + length], length)

    def _in_a_room(self, dry: Samples, direct_db: float, spared: float) -> Samples:
        rng = self._rng
        if rng.random() < spared:
            return dry
        tail = self._tails[int(rng.integers(len(self._tails)))]
        return through(dry, path_through(tail, direct_db, rng))[: len(dry)]

    def _background(self, length: int) -> Samples:
        """Now and then music, talk or clatter, which no noise floor takes out."""
        rng, chance, cast = self._rng, self._rng.random(), self._cast
        if chance > 0.26:
            return np.zeros(length, np.float32)
        other = cast.pick(cast.talk if chance < 0.21 else cast.noises).samples
        sound = self._some(self._music if chance < 0.12 else [other], length)
        return sound * np.float32(gain(-rng.uniform(9, 24)) / (sound.std() + 1e-6))

    def _rival(self, length: int) -> Samples:
        """What another player's microphone hears."""
        rng, cast = self._rng, self._cast
        clip = cast.pick(cast.calls if rng.random() < 0.7 else cast.talk)
        return mixed([Part(clip, rng.uniform(0, length / RATE - 0.6), rng.uniform(-5, 5))], length)

    def _colour(self) -> Power:
        """A microphone's response."""
        rng = self._rng
        colour = np.interp(np.log(_HERTZ + 100), np.linspace(4.6, 9, 7), rng.normal(0, 0.8, 7))
        if rng.random() < 0.15:
            colour -= 12 * (rng.uniform(3500, 6000) < _HERTZ)
        if rng.random() < 0.25:
            colour -= np.log1p((rng.uniform(100, 350) / (_HERTZ + 1)) ** 4)
        return np.exp(colour).astype(np.float32)


def _spectra(sound: Samples) -> NDArray[np.complex64]:
    return spectra_of(np.pad(sound, _EDGE)[None])[:, 0]


def _loud(voice: Samples, *, whole: bool) -> slice:
    """The frames in which a gate would find it loud: all, or up to the pause after its peak."""
    levels = power_of(_spectra(voice))[1:, VOICE].sum(axis=1)
    frames = np.flatnonzero(levels > levels.max() / _FADED)
    pauses = frames[:-1][(np.diff(frames) > PAUSE // HOP) & (frames[:-1] >= levels.argmax())]
    return slice(int(frames[0]), int(frames[-1] if whole or not len(pauses) else pauses[0]) + 1)
