"""Finds how late a sound comes back, if it does."""

import numpy as np

from voice_oink.block import Samples
from voice_oink.hearing.dsp.spectra import (
    STEP,
    analyse,
    blur,
    power_of,
    spectrum,
    synthesise,
    waveform,
)
from voice_oink.hearing.echo.limits import LEAD, REACH, TINY

_PROMINENCE = 7.0  # How far a peak must stand above the lags around it. Unrelated speech reaches 5.
# Few speakers are over 600 ms late, and a player who answers the game with a hum often is.
_USUAL_DELAY, _UNUSUAL_PROMINENCE = 9600, 12.0
_AROUND = 608  # Lags on each side (38 ms): several periods of a voice's pitch. A guess.
_UNDER_NOISE = 1e-3  # What was played this far below its mean comes back under the noise.
_ROUND = 4096  # Multiples of this transform quickly.


def find_delay(heard: Samples, sent: Samples) -> float | None:
    """The delay of `sent` in `heard`, in samples. They end together, and `sent` may be longer."""
    early = LEAD + _AROUND
    lags = early + REACH + _AROUND
    sent = sent[-len(heard) - REACH :]
    size = -(-(len(heard) + lags) // _ROUND) * _ROUND
    shared = spectrum(_whiten(heard, 0), size) * spectrum(_whiten(sent, _UNDER_NOISE), size).conj()
    match = np.abs(np.roll(waveform(shared), early + len(sent) - len(heard))[:lags])
    peak = _AROUND + int(match[_AROUND:-_AROUND].argmax())
    least = _PROMINENCE if peak - early < _USUAL_DELAY else _UNUSUAL_PROMINENCE
    if match[peak] <= least * np.sqrt(np.square(match[peak - _AROUND : peak + _AROUND]).mean()):
        return None
    before, top, after = match[peak - 1 : peak + 2]
    return peak - early + float((after - before) / (2 * max(2 * top - before - after, top / 4)))


def _whiten(samples: Samples, faint: float) -> Samples:
    """Give every moment and pitch the same say, so that a shout can't drown out the rest."""
    spectra = analyse(np.pad(samples, STEP))
    level = blur(power_of(spectra))
    return synthesise(spectra / np.sqrt(level + faint * level.mean() + TINY))[STEP:-STEP]
