"""The moment a sound began, read from its waveform."""

import numpy as np

from voice_oink.block import Samples

_STEP = 16  # 1 ms
_STEPS_A_WINDOW = 5
_AUDIBLE = 1e-3  # A sound begins where it comes within 30 dB of its peak.
_STRONG = 0.06  # Within 12 dB of the peak is surely the sound itself.
_LONGEST_BREAK = 110  # Steps: the hush between the "s" and the "t" of "stop".


def onset_of(own: Samples, earliest: int, noise: float) -> int:
    """The first sample, from `earliest` on, of the loudest sound in `own`.

    `noise` is the mean square of what may be left of other sounds.
    """
    steps = np.square(own[: len(own) // _STEP * _STEP]).reshape(-1, _STEP).mean(axis=1)
    first = earliest // _STEP
    level = np.convolve(steps, np.full(_STEPS_A_WINDOW, 1 / _STEPS_A_WINDOW), "same")[first:]
    peak = level.max()
    strong = int(np.argmax(level >= peak * _STRONG))
    bar = min(max(peak * _AUDIBLE, noise), peak * _STRONG)
    audible = np.flatnonzero(level[: strong + 1] >= bar)
    breaks = np.flatnonzero(np.diff(audible) > _LONGEST_BREAK)
    start = int(audible[breaks[-1] + 1 if len(breaks) else 0])
    return max(earliest, (first + start) * _STEP)
