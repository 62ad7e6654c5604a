"""Whether a sound from play may become a take: is it one voice, and is it no talk?"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voice_oink.block import RATE, Samples
from voice_oink.hearing.dsp.arithmetic import repeatable
from voice_oink.hearing.recognise.acoustic import Network
from voice_oink.hearing.voices.features import LONGEST_PERIOD, SHORTEST_PERIOD, features_of
from voice_oink.hearing.voices.takes import MARGIN

ONE_BREATH = 0.35
"""Seconds within which a further sound is the rest of the same one. A guess: longer than the stops
in a sentence, and shorter than it takes to be asked again."""

_LOOK, _SPAN = RATE // 100, RATE // 25  # Samples: a look every 10 ms, at 40 ms.
_DIP_DB = 5.0  # Between two syllables. A guess.
_SYLLABLE_DB = 20.0  # Under the loudest. A guess: anything weaker is breath, or the room.
_ONE_PITCH = 0.75
"""In a room, four in five single words reach this, and half of the pairs of overlapping ones."""
_SHORTEST_SENTENCE = 0.8  # Seconds. A guess: a little more than a word.
_VARIED, _HELD = 0.42, 0.47
"""In a room, 95% of children's sentences are under the first, and 2% of words. 98% of drawn-out
words reach the second. A trembling call swells as often as a sentence, but has few sounds."""


@repeatable()
def is_sentence(take: Samples, network: Network | None) -> bool:
    """Whether it is long, and goes through many different sounds. It takes the model to tell."""
    if not network or len(take) - 2 * MARGIN < _SHORTEST_SENTENCE * RATE:
        return False
    return _sameness(take, network) < _VARIED


@repeatable()
def is_one_word(take: Samples, network: Network | None, *, drawn_out: bool) -> bool:
    """A drawn-out call passes for talk, but swells only once, and stays with one sound."""
    if not drawn_out:
        return _syllables(take) <= 2
    return network is not None and _syllables(take) <= 1 and _sameness(take, network) >= _HELD


def has_one_pitch(take: Samples) -> bool:
    return _periodicity(take) >= _ONE_PITCH


def _sameness(take: Samples, network: Network) -> float:
    """1 if all its frames are one sound."""
    shape = features_of(take, network).shape
    return float(np.linalg.norm(np.average(shape.frames, axis=0, weights=shape.weights)))


def _syllables(take: Samples) -> int:
    """How many times the sound swells."""
    level = 10 * np.log10(_frames(take).var(axis=1) + 1e-14)
    level = np.maximum(level - level.max(), -_SYLLABLE_DB - _DIP_DB)
    count, rising, turn = 0, False, level.min()
    for now in level:
        turn = max(turn, now) if rising else min(turn, now)
        if abs(now - turn) >= _DIP_DB:
            rising, turn = not rising, now
            count += rising
    return count


@repeatable()
def _periodicity(take: Samples) -> float:
    """From 0 to 1, how well one pitch explains the loud parts. Two voices have two."""
    window = np.hanning(_SPAN)
    echoes = np.fft.irfft(np.abs(np.fft.rfft(_frames(take) * window, 2 * _SPAN)) ** 2)
    taper = np.correlate(window, window, "full")[_SPAN - 1 :]
    periods = slice(SHORTEST_PERIOD, LONGEST_PERIOD)
    best = (echoes[:, periods] / taper[periods] * taper[0]).max(axis=1)
    return float(best.sum() / (echoes[:, 0].sum() + 1e-14))


def _frames(take: Samples) -> Samples:
    return sliding_window_view(np.pad(take, (0, _SPAN)), _SPAN)[::_LOOK]
