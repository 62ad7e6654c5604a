"""The moment a sound began, read from its waveform."""

import numpy as np

from voice_oink.block import Samples
from voice_oink.hearing.spectra import HOP, Power

_STEP = 16  # All lengths below are in these steps of 1 ms.
_WINDOW = 5
_AUDIBLE = 1e-3  # A sound begins where it comes within 30 dB of its peak.
_MOST_NOISE = 0.04
_STRONG = 0.1
_FLICKER = 16  # A break this short is within one run of sound.
_HUSH = 110  # The longest break within a word: between the "s" and the "t" of "stop".
_SHORTEST_PART = 45  # In noise, anything shorter that stands apart is taken for a click.
_SHORTEST_SYLLABLE = 70


def onset_of(own: Samples, earliest: int, noise: float, leak: Power) -> int:
    """The first sample, from `earliest` on, of the loudest sound in `own`.

    `noise` is the mean square that what is left of the room may reach, and `leak` is the same for
    other players, at every `HOP` samples.
    """
    steps = np.square(own[: len(own) // _STEP * _STEP]).reshape(-1, _STEP).mean(axis=1)
    first = earliest // _STEP
    level = np.convolve(steps, np.full(_WINDOW, 1 / _WINDOW), "same")[first:]
    peak = level.max()
    heart = int(np.argmax(np.convolve(np.sqrt(level), np.ones(_SHORTEST_SYLLABLE), "same")))
    rivals = np.interp(np.arange(first, len(steps)), np.arange(len(leak)) * HOP / _STEP, leak)
    quietest = max(peak * _AUDIBLE, min(noise, peak * _MOST_NOISE))
    audible = np.flatnonzero(level >= np.clip(rivals, quietest, peak * _STRONG))
    runs = np.split(audible, np.flatnonzero(np.diff(audible) > _FLICKER) + 1)
    *before, main = [run for run in runs if run[0] <= max(heart, audible[0])]
    start = int(main[0])
    shortest = _SHORTEST_PART if noise > peak * _AUDIBLE / 10 else 0
    for run in reversed(before):
        syllable = np.count_nonzero(level[run] > peak * _STRONG) >= _SHORTEST_SYLLABLE
        if syllable or (start - run[-1] <= _HUSH and len(run) >= shortest):
            start = int(run[0])
    return max(earliest, (first + start) * _STEP)
