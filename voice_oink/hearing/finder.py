"""Finds each player's own sounds among the room's noise, the others' leaks and the echo."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voice_oink.block import RATE, Samples
from voice_oink.hearing.crosstalk import Crosstalk, held
from voice_oink.hearing.floor import WARM_UP, NoiseFloor
from voice_oink.hearing.gate import Gate, Sound
from voice_oink.hearing.history import History
from voice_oink.hearing.onset import onset_of
from voice_oink.hearing.spectra import (
    BINS,
    CHUNK,
    HOP,
    SILENCE,
    Power,
    Spectra,
    power_of,
    samples_of,
    spectra_of,
)

LOOK_BACK = 10 * HOP
"""How long before its gate opened a sound may turn out to have begun (80 ms)."""
_LEAD_IN = 24 * HOP
_FRAMES = CHUNK // HOP
_VOICE = slice(3, 224)  # 90 Hz to 7 kHz
_NOISE_PEAKS = np.float32(4.0)  # Steady noise passes four times its mean in one bin of fifty.
_MOST_CONTRAST = np.float32(8.0)  # So that one whistling bin can't open the gate.
_LEARN_AFTER = 16 * HOP
_GUESS_GAINS_EVERY = 64 * CHUNK
_NOISE_KEPT = 0.25
_LEAK_KEPT = 0.1
_OWN_SHARE = 0.15
_SURELY_A_LEAK = 10**-2.8
_OWN_MARGIN = 2.5


@dataclass(frozen=True)
class Found:
    """One player's sound, with as little else in it as can be."""

    onset: int
    start: int
    """The number of the first sample in `cleaned` and `plain`, some way before the onset."""
    cleaned: Samples
    plain: Samples
    """With only the echo taken out."""
    clarity: float
    """Decibels above the noise, the leaks and what is left of the echo."""
    echo: float
    """Decibels above what is left of the echo alone."""


class Finder:
    def __init__(self, gains_db: Sequence[float | None], longest: float) -> None:
        channels = len(gains_db)
        self._history = History(channels, longest + 1.5)
        self._floor = NoiseFloor(channels, max(4.1, longest + 1))
        self._crosstalk = Crosstalk(gains_db) if channels > 1 else None
        self._peaks = np.zeros((channels, BINS), np.float32)
        self._waiting: list[tuple[Power, bool]] = []
        self.gates = [Gate() for _ in range(channels)]
        self.gated = 0
        """The gates have seen the samples before this one."""

    @property
    def settled(self) -> int:
        """No sound that is still to be found began before this sample."""
        return max(0, self.gated - CHUNK // 2 - HOP - LOOK_BACK)

    def add(self, chunk: Samples, residue: Power | None) -> list[int]:
        """Take in a (CHUNK, channels) chunk, and return the channels on which a sound began."""
        history = self._history
        history.add(chunk, residue)
        power = power_of(spectra_of(history.samples(history.end - 2 * CHUNK + HOP, history.end)))
        self._floor.add(power)
        self._waiting.append((power, residue is not None))
        if history.end < WARM_UP * CHUNK:
            return []
        if self._crosstalk and (history.end - WARM_UP * CHUNK) % _GUESS_GAINS_EVERY == 0:
            self._crosstalk.guess_gains(self._floor.power)
        waiting, self._waiting = self._waiting, []
        return [channel for power, echoing in waiting for channel in self._gate(power, echoing)]

    def _gate(self, power: Power, echoing: bool) -> list[int]:
        start = self.gated - CHUNK + HOP
        self.gated += CHUNK
        other = self._floor.power * _NOISE_PEAKS
        if echoing:
            other = other + self._history.residue(start, _FRAMES) * _NOISE_PEAKS
        own = np.maximum(power - other, 0)
        if self._crosstalk:
            peaks = held(own, self._peaks)
            self._peaks = peaks[-1]
            other = other + self._crosstalk.leaks(peaks)
            own = np.maximum(power - other, 0)
        levels = own[..., _VOICE].sum(axis=2).T.tolist()
        contrast = np.minimum(own / other, _MOST_CONTRAST)[..., _VOICE].sum(axis=2)
        contrasts = (contrast.T * (_NOISE_PEAKS / (_VOICE.stop - _VOICE.start))).tolist()
        centres = range(start + CHUNK // 2, start + CHUNK // 2 + CHUNK, HOP)
        began = []
        for channel, gate in enumerate(self.gates):
            for frame in zip(centres, levels[channel], contrasts[channel], strict=True):
                if gate.add(*frame):
                    began.append(channel)
            self._learn(channel, gate.sound)
        return began

    def _learn(self, channel: int, sound: Sound | None) -> None:
        if not (self._crosstalk and sound) or sound.settled:
            return
        if 0 <= self.gated - sound.first_loud - _LEARN_AFTER - CHUNK < CHUNK:
            start = sound.first_loud - CHUNK // 2
            spectra = spectra_of(self._history.samples(start, self.gated))
            noise = self._floor.power + self._history.residue(start, len(spectra))
            self._crosstalk.learn(channel, spectra, noise)

    def look(self, channel: int, sound: Sound) -> Found | None:
        """The sound as it stands, or None if it is another microphone's."""
        history = self._history
        earliest = max(0, sound.opened - LOOK_BACK, sound.first_loud - RATE // 2)
        start = max(earliest - _LEAD_IN, history.start + CHUNK)
        samples = history.samples(start - CHUNK + HOP, history.end)
        spectra = spectra_of(np.pad(samples, ((0, 0), (0, CHUNK - HOP))))
        residue = history.residue(start - CHUNK + HOP, len(spectra))
        noise = self._floor.power + residue
        power = power_of(spectra)
        loud = slice((sound.first_loud - start) // HOP + 1, (sound.last_loud - start) // HOP + 2)
        leak = np.zeros_like(power[:, channel])
        if self._crosstalk:
            above = np.maximum(power - noise * _NOISE_PEAKS, 0)
            peaks = held(above, np.zeros_like(self._peaks))
            leak = self._crosstalk.leaks(peaks)[:, channel]
            if _is_leak(channel, above[loud], leak[loud], self._crosstalk.evenness):
                return None
        mine, power, noise = spectra[:, channel], power[:, channel] + SILENCE, noise[:, channel]
        own = np.maximum(power - noise * _NOISE_PEAKS - leak, 0)
        keep = np.maximum(1 - noise / power, _NOISE_KEPT**2) * np.maximum(
            1 - leak / power, _LEAK_KEPT**2
        )
        total = float(own[loud, _VOICE].sum()) + SILENCE
        bare = _audio(mine, own / power)
        rest = float(noise[: loud.start + 1, _VOICE].sum(axis=1).mean())
        return Found(
            onset=start + onset_of(bare, max(0, earliest - start), rest * 2e-6),
            start=start,
            cleaned=_audio(mine, keep),
            plain=samples[channel, CHUNK - HOP :].copy(),
            clarity=_decibels(total, (noise + np.minimum(leak, power))[loud, _VOICE]),
            echo=_decibels(total, residue[loud, channel, _VOICE]),
        )


def _audio(spectra: Spectra, kept: Power) -> Samples:
    return samples_of(spectra * np.sqrt(kept))[CHUNK - HOP : HOP - CHUNK]


def _decibels(total: float, other: Power) -> float:
    return float(10 * np.log10(total / (other.sum() + SILENCE)))


def _is_leak(channel: int, power: Power, leak: Power, evenness: Power) -> bool:
    """Whether a channel's sound is only what strayed from another's."""
    own = np.maximum(power[:, channel] - leak, 0)
    if own.sum() < _OWN_SHARE * power[:, channel].sum():
        return True
    level = power * evenness
    totals = level.sum(axis=(0, 2))
    if totals[channel] >= totals.max():
        return False
    if totals[channel] < totals.max() * _SURELY_A_LEAK:
        return True
    cells = own > 0
    rival = level[:, int(np.argmax(totals))]
    return bool(level[:, channel][cells].sum() < _OWN_MARGIN * rival[cells].sum())
