"""The steady noise on each microphone, followed as the room changes."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from voice_oink.block import RATE
from voice_oink.hearing.dsp.spectra import BINS, CHUNK, SILENCE, Power

_CHUNKS_A_SPELL = 4  # 128 ms: short enough to fit between words, long enough to average.
_RANK = 2  # The third quietest spell, so that one drop-out doesn't lower the floor.
_BIAS = 1.9  # The mean of steady noise over the third quietest of 32 spells.
_MOST_RESTLESS = 4  # A noise that comes and goes counts at its median, which may be talk instead.
_SPELLS_AN_UPDATE = 2  # Sorting is the costly part, and noise changes slowly. A guess.
# A microphone that levels its own gain turns the noise down with each shout. These are guesses.
_SHOUT, _DUCKED, _RECOVERED = 4.0, 0.5, 0.85  # A spell's power beside the floor.
_RECOVERY = 20  # Spells: 2.5 s after a shout, a quieter room is really quieter.
LEVELLED = 0.25  # Noise that falls by 6 dB with a shout shows a levelling microphone,
_LEVELLED_FOR = 1000  # which is taken for one for this many spells: two minutes.
_STILL_NOISE = 2.0  # A floor whose median spell is further above it than this may be talk.
_FLOORS_KEPT = 80  # 20 s, a guess: longer than shouts and their echoes hold the floor up.
NOISE_PEAKS = np.float32(4.0)
"""Steady noise passes this many times its mean in one bin of fifty."""
WARM_UP = 4 * _CHUNKS_A_SPELL
"""Chunks before there is a floor at all."""


class NoiseFloor:
    """Each bin's noise is what it falls to in the quietest moments of the last few seconds."""

    def __init__(self, channels: int, seconds: float) -> None:
        spells = int(seconds * RATE) // (CHUNK * _CHUNKS_A_SPELL)
        self._spells = np.full((channels, BINS, spells), np.inf, np.float32)
        self._sum = np.zeros((channels, BINS), np.float32)
        self._chunks = 0
        self._unbroken = np.zeros(channels, int)
        self._in_gap = np.zeros(channels, bool)
        self._since_shout = np.full(channels, _RECOVERY)
        self._since_levelled = np.full(channels, _LEVELLED_FOR)
        self._ducked = np.zeros(channels, bool)
        self._steady = np.zeros(channels, bool)
        self.power: Power = np.full((channels, BINS), SILENCE, np.float32)
        self.lowest = self.power
        """Of late. A floor that reverberation has raised falls back, and that is no levelling."""
        self._floors: deque[Power] = deque(maxlen=_FLOORS_KEPT)
        self._floor_levels: deque[Power] = deque(maxlen=_FLOORS_KEPT)

    @property
    def levelled(self) -> NDArray[np.bool]:
        """The microphones that have lately been seen to level their own gain."""
        return self._since_levelled < _LEVELLED_FOR

    def seen_levelling(self, microphones: NDArray[np.bool]) -> None:
        self._since_levelled[microphones] = 0

    def add(self, power: Power) -> None:
        """Take in one chunk's (frames, channels, bins) power."""
        self._sum += power.sum(axis=0)
        self._chunks += 1
        spell, rest = divmod(self._chunks, _CHUNKS_A_SPELL)
        if rest:
            return
        mean = self._sum / np.float32(_CHUNKS_A_SPELL * len(power))
        self._sum.fill(0)
        kept = ~self._gaps(mean)
        mean /= self._ducking(mean)[:, None]
        self._spells[kept, :, (spell - 1) % self._spells.shape[2]] = mean[kept]
        if self._chunks == WARM_UP:
            self._spells[:] = self._spells.min(axis=2, keepdims=True)
        if self._chunks >= WARM_UP and spell % _SPELLS_AN_UPDATE == 0:
            spells = np.sort(self._spells)
            steady = spells[:, :, _RANK] * np.float32(_BIAS) + SILENCE
            usual = spells[:, :, spells.shape[2] // 2]
            self.power = np.clip(usual, steady, steady * _MOST_RESTLESS)
            self._steady = (usual < steady * _STILL_NOISE).mean(axis=1) > 0.5
            self._floors.append(self.power)
            self._floor_levels.append(np.log(self.power[:, ::8]).mean(axis=1))
            self.lowest = np.empty_like(self.power)
            for channel, at in enumerate(np.argmin(self._floor_levels, axis=0)):
                self.lowest[channel] = self._floors[at][channel]

    def _ducking(self, mean: Power) -> Power:
        """How far each microphone has turned itself down. That noise will be back in a moment."""
        shout = mean.sum(axis=1) > self.power.sum(axis=1) * _SHOUT
        self._since_shout = np.where(shout, 0, self._since_shout + 1)
        ratio = np.partition(mean / self.lowest, BINS // 2)[:, BINS // 2]
        low = np.where(self._ducked, ratio < _RECOVERED, self._steady & (ratio < _DUCKED))
        self._ducked = low & (self._since_shout < _RECOVERY) & (ratio > 0)
        deep = self._ducked & (ratio < LEVELLED)
        self._since_levelled = np.where(deep, 0, self._since_levelled + 1)
        return np.where(self._ducked, ratio, np.float32(1))

    def _gaps(self, mean: Power) -> NDArray[np.bool]:
        """The channels whose exact silence is lost audio, after which the same room comes back.

        Silence that comes again within seconds is real: a made-up scene, or a noise gate.
        """
        silent = ~mean.any(axis=1)
        self._in_gap = silent & (self._in_gap | (self._unbroken >= self._spells.shape[2]))
        self._unbroken = np.where(silent, 0, self._unbroken + 1)
        return self._in_gap
