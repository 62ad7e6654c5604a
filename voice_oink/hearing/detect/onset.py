"""The moment a sound began, by a small network that scripts/train.py makes.

A word begins where it comes within 30 dB of its peak. A threshold finds that in silence, but at a
table it takes a knock for the start, and misses an "h" that noise or a rival's shout half hides.
"""

from dataclasses import dataclass

import numpy as np

from voice_oink.block import Samples
from voice_oink.hearing.detect.gate import Sound
from voice_oink.hearing.dsp.layers import outputs, weights_in
from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.dsp.spectra import BINS, HOP, SILENCE, Power

ONSET_STEP = 32
"""Samples between the moments at which a sound may be said to begin (2 ms)."""
STEPS_A_ROW = HOP // ONSET_STEP
_MILLISECOND = 16  # Samples.
_SMOOTHING = np.full(5, 1 / 5, np.float32)  # A sound's level is taken over 5 ms.
_AUDIBLE = -3.0  # A sound begins where it comes within 30 dB of its peak.
_BELS_A_UNIT = 1.5  # Brings the network's inputs to about -2 to 2.
_LEAST_POWER = 1e-6  # 60 dB below the peak, where a quiet room and digital silence look the same.
# On clipped words, the peak was lower by 1.1 dB for each tenth of its 10 ms that lay at the limit.
_CLIPPED_SPAN, _FLAT, _BELS_IF_ALL_FLAT = 160, 0.98, 1.1
_INTO_THE_SOUND = 60 * HOP  # 480 ms is shown to the network. A guess: by then a call has peaked.
_MEAN_SQUARE = 1 / 49152  # Of a waveform, for each unit of power summed over a frame's bins.
# Bins at which the bands begin, wider with pitch as in the ear. A guess; training fixed it.
_EDGES = (0, 3, 6, 9, 13, 18, 24, 32, 42, 54, 70, 90, 116, 148, 188)
# Sums the bins of each band.
_BANDS = np.eye(len(_EDGES), dtype=np.float32)[np.searchsorted(_EDGES, range(BINS), "right") - 1]


@dataclass(frozen=True)
class Outline:
    start: int
    """The sample at which the first row begins."""
    rows: Matrix
    first: int
    last: int
    """The steps between which the sound must have begun. The last is its peak."""

    @property
    def decibels(self) -> Matrix:
        """How far each step is above the level at which a sound begins."""
        return self.rows[:, :STEPS_A_ROW].ravel() * (10 * _BELS_A_UNIT)


def outline_of(
    samples: Samples, powers: list[Power], start: int, earliest: int, sound: Sound
) -> Outline:
    """Levels are relative to the sound's peak, so a microphone's gain changes nothing.

    `samples` begin at `start`, where the second frame of each of the `powers` is centred.
    """
    count = min(len(samples), sound.first_loud + _INTO_THE_SOUND - start) // HOP
    levels = _levels(samples)
    first = -((start - earliest) // ONSET_STEP)
    loud = levels[first : (sound.last_loud - start) // ONSET_STEP + 1]
    loudest = first + int(loud.argmax()) if len(loud) else first
    peak = loud.max(initial=0) * _cut_off(samples[first * ONSET_STEP :]) + SILENCE
    whole = levels[: count * STEPS_A_ROW].reshape(count, -1)
    hiss = _levels(np.diff(samples[: count * HOP], prepend=samples[:1])).reshape(count, -1)
    bands = [power[1 : count + 1] @ _BANDS * _MEAN_SQUARE for power in powers]
    room = np.full((count, 2), (sound.clatter * _MEAN_SQUARE, sound.bustle * _MEAN_SQUARE))
    bels = np.log10(np.hstack([whole, hiss, *bands, room], dtype=np.float32) / peak + _LEAST_POWER)
    audible = np.tanh(4 * (bels[:, :STEPS_A_ROW] - _AUDIBLE))
    times = start + np.arange(count)[:, None] * HOP
    gate = times >= (earliest, sound.opened, sound.first_loud, sound.last_loud)
    rows = np.hstack([(bels - _AUDIBLE) / _BELS_A_UNIT, audible, gate], dtype=np.float32)
    return Outline(start, rows, first, loudest)


def _cut_off(samples: Samples) -> float:
    """By how many times a microphone that clipped has lowered the peak's power."""
    sizes = np.abs(samples[: len(samples) // _CLIPPED_SPAN * _CLIPPED_SPAN])
    flat = (sizes > _FLAT * sizes.max(initial=0)).reshape(-1, _CLIPPED_SPAN)
    return float(10 ** (_BELS_IF_ALL_FLAT * flat.mean(axis=1).max(initial=0)))


def _levels(samples: Samples) -> Samples:
    whole = samples[: len(samples) // ONSET_STEP * ONSET_STEP].reshape(-1, _MILLISECOND)
    squares = np.einsum("ij,ij->i", whole, whole) / _MILLISECOND
    return np.convolve(squares, _SMOOTHING, "same")[:: ONSET_STEP // _MILLISECOND]


# The network sees 256 ms each way, more than a sound's lead-in. Training fixed it.
ONSET_DILATIONS = (1, 2, 4, 8, 16, 1)
_TOO_QUIET_DB = -5.0  # Noise only adds, and a room moves a peak by less than this.


def onset_of(outline: Outline) -> int:
    """The sample before which the sound is as likely to have begun as after."""
    scores = outputs(outline.rows, weights_in("detect/onset.npz"), ONSET_DILATIONS).ravel()
    scores += np.minimum(outline.decibels - _TOO_QUIET_DB, 0)
    scores = scores[outline.first : outline.last + 1]
    chances = np.exp(scores - scores.max())
    passed = np.cumsum(chances) - chances / 2
    step = outline.first + np.interp(chances.sum() / 2, passed, np.arange(len(passed)))
    return outline.start + round(float(step) * ONSET_STEP)


_RISE_STEPS = 12  # 24 ms each side: a few periods of a low voice.
_RISE_WITHIN = 35  # Steps (70 ms). The call network places a start to within a row or two.


def steepest_rise(samples: Samples, near: int) -> int:
    """Where a call began within other sound, in which it has no silence to rise from."""
    levels = np.convolve(_levels(samples), np.ones(_RISE_STEPS), "full")
    rises = np.log(levels[_RISE_STEPS:] + SILENCE) - np.log(levels[:-_RISE_STEPS] + SILENCE)
    first = max(_RISE_STEPS, near // ONSET_STEP - _RISE_WITHIN)
    some = rises[first : near // ONSET_STEP + _RISE_WITHIN]
    return (first + int(some.argmax())) * ONSET_STEP if len(some) else near
