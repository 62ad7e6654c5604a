"""A sound as the few numbers by which it is compared with others."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voice_oink.block import RATE, Samples
from voice_oink.hearing.dsp.layers import Weights, outputs, weights_in
from voice_oink.hearing.dsp.mel import BEST_PEAK, MEL_FFT, MEL_FRAME, MEL_HOP, Matrix, cepstra
from voice_oink.hearing.recognise.acoustic import Network

_COARSE = 3  # Frames in each of the network's steps.
_PADDING = 4 * _COARSE  # Frames, so that the network sees a sound begin and end.
_HERTZ = np.fft.rfftfreq(MEL_FFT, 1 / RATE)  # Each bin's frequency.
_WINDOW = np.hanning(MEL_FRAME).astype(np.float32)
_BRIGHTER = np.hypot(1, _HERTZ / 500)  # Or a vowel's lowest harmonics would be all that counts.

_HISS_PEAK = 3e-3  # About 43 dB under the peak. A guess.
_WORD_LAYERS = range(5, 13)  # All that have a row for each 30 ms.
_THROAT_LAYER = 3  # Low enough still to know the voice, and it has a row for each 10 ms.
SHAPE_DILATIONS = (1,)  # Vosk's layers have already looked further than the next row.
_DEPTH_DB = 25.0
"""Decibels under the loudest frame at which a frame stops counting: the room is as loud there."""
_BEGUN = 0.3  # The weight of a frame that is more than a breath.
_LOUD, _LULL = 0.6, 0.15  # Weights, 10 and 21 dB down. What lies before such a lull is a scrap.
_FADES = 13
"""Frames. Later ones say ever less of who began a shout: somebody else may have joined in."""
# From a child's shriek at 720 Hz to a man's growl at 67. Guesses.
SHORTEST_PERIOD, LONGEST_PERIOD = RATE // 720, RATE // 67


@dataclass(frozen=True)
class _Filterbank:
    """A way to sum up a spectrum: as cepstra of forty triangular bands."""

    knee: float
    """Hertz. Bands are evenly spaced below it, and ever further apart above."""
    narrowest: float
    """Hertz from a band's middle to its edge."""
    depth: float
    """Decibels under the loudest frame at which detail ends."""
    count: int


# Bands wider than the gap between a shout's harmonics halve the callers who are mistaken.
_TIMBRE = _Filterbank(knee=3000, narrowest=400, depth=45, count=14)
# Finer, to tell apart voices that the blur confuses. A guess.
_GRAIN = _Filterbank(knee=3000, narrowest=250, depth=45, count=24)
# The mel scale, and only the strong parts, which a room leaves alone. A guess.
_COLOUR = _Filterbank(knee=700, narrowest=0, depth=30, count=13)


@dataclass(frozen=True, eq=False)
class Run:
    """A row of unit length for each frame, from a sound's first audible frame to its last."""

    frames: Matrix
    weights: Matrix
    """How much each frame counts, from 0 to 1."""


@dataclass(frozen=True)
class Features:
    shape: Run
    """Which sound it is, whoever makes it, every 30 ms."""
    timbres: tuple[Run, ...]
    """Whose throat it came from, every 10 ms: by a blurred spectrum, a finer one, and the network.

    The first is the best alone, but each mistakes different voices.
    """
    pitch: float | None
    """In octaves above 1 Hz. A click or a whisper has none."""


def features_of(
    sound: Samples, network: Network | None, lead_in: int = 0, shaping: Weights | None = None
) -> Features:
    """Describe a sound that doesn't begin before sample `lead_in`.

    The shape network has learnt to leave out the room, the manner and a rival who joins in.
    """
    plain = plain_features(sound, network, lead_in)
    if not network:
        return plain
    frames = outputs(plain.shape.frames, shaping or weights_in("voices/shape.npz"), SHAPE_DILATIONS)
    return replace(plain, shape=Run(_unit(frames), plain.shape.weights))


def plain_features(sound: Samples, network: Network | None, lead_in: int) -> Features:
    centred = sound - sound.mean()
    loudest = np.abs(centred[lead_in:]).max(initial=1e-9)
    padded = np.pad(centred * np.float32(BEST_PEAK / loudest), _PADDING * MEL_HOP)
    frames = sliding_window_view(padded, MEL_FRAME)[::MEL_HOP] * _WINDOW
    power = np.square(np.abs(np.fft.rfft(frames, MEL_FFT, norm="ortho")))
    noise = _noise(power[_PADDING : max(_PADDING + 3, len(power) - _PADDING)])
    wide, narrow = _above(power, noise, _TIMBRE), _above(power, noise, _COLOUR)
    level = 10 * np.log10(wide.mean(axis=1) + 1e-20)
    level[: _PADDING + lead_in // MEL_HOP - 4] = -np.inf  # Four frames overlap the onset.
    weights = np.maximum(1 + (level - level.max()) / _DEPTH_DB, 0).astype(np.float32)
    first, last = np.flatnonzero(weights)[[0, -1]]
    fine, coarse = slice(first, last + 1), slice(first // _COARSE, -(-last // _COARSE) + 1)
    steps = _smoothed(weights)[::_COARSE]
    shape = _colour(narrow, steps)
    banks = [(wide, _TIMBRE), (_above(power, noise, _GRAIN), _GRAIN)]
    throats = [_smoothed(_cepstra(bands[fine], bank))[:, 1:] for bands, bank in banks]
    if network:
        speech, throat = _speech(padded, network)
        shape = _unit(np.concatenate([*speech, shape], axis=1))
        throats.append(throat[fine])
    timbres = tuple(_timbre(throat, _without_scraps(weights[fine])) for throat in throats)
    pitch = _pitch(padded[first * MEL_HOP :], timbres[0].weights * weights[fine])
    return Features(Run(shape[coarse], steps[coarse]), timbres, pitch)


def _noise(power: Matrix) -> Matrix:
    """The spectrum of the quietest stretch, or nothing if the sound fills its whole recording."""
    level = _smoothed(power @ _BRIGHTER)
    quiet = level <= 2 * np.quantile(level, 0.1)
    if quiet.sum() < 8 or level[quiet].mean() > level.max() / 10:
        return np.zeros(power.shape[1], power.dtype)
    return np.asarray(power[quiet].mean(axis=0))


def _above(power: Matrix, noise: Matrix, bank: _Filterbank) -> Matrix:
    floor = noise @ _bands(bank)
    return np.asarray(np.maximum(power @ _bands(bank) - 1.5 * floor, 0.1 * floor))


@cache
def _bands(bank: _Filterbank) -> Matrix:
    knee, hertz = bank.knee, _HERTZ[:, None]
    edges = knee * np.expm1(np.linspace(np.log1p(80 / knee), np.log1p(7600 / knee), 42))
    widths = np.maximum((edges[2:] - edges[:-2]) / 2, bank.narrowest)
    bands = np.maximum(1 - np.abs(hertz - edges[1:-1]) / widths, 0) * (hertz > 60)
    return np.asarray(bands / bands.sum(axis=0) * _BRIGHTER[:, None], np.float32)


def _cepstra(bands: Matrix, bank: _Filterbank) -> Matrix:
    size, order = bands.shape[1], np.arange(bank.count)
    cosines = np.cos(np.pi / size * np.outer(np.arange(size) + 0.5, order))
    floor = bands.mean(axis=1).max() * 10 ** (-bank.depth / 10) + 1e-20
    # The first few would drown the rest, and they change most with effort and distance.
    return np.asarray(np.log1p(bands / floor) @ cosines * np.maximum(order, 1) ** 0.6, np.float32)


def _without_scraps(weights: Matrix) -> Matrix:
    """The first frames say most of who called, so a murmur or a click before them must not."""
    lulls = np.flatnonzero(weights[: np.argmax(weights > _LOUD)] <= _LULL)
    return np.asarray(weights * (np.arange(len(weights)) >= lulls.max(initial=0)))


def _timbre(throat: Matrix, weights: Matrix) -> Run:
    age = np.maximum(np.arange(len(weights)) - np.argmax(weights > _BEGUN), 0)
    # Each frame carries its age, as a clock's hand, so that it is nearest to frames as old.
    hand = np.minimum(0.08 * age, 3)
    frames = _unit(np.column_stack([2 * _unit(throat), np.cos(hand), np.sin(hand)]))
    return Run(frames, (np.sqrt(weights) * np.exp(-age / _FADES)).astype(np.float32))


def _colour(bands: Matrix, weights: Matrix) -> Matrix:
    """The spectrum, which tells a hum from a whistle. Half its mean is put down to the room."""
    colour = _smoothed(_cepstra(bands, _COLOUR))[::_COARSE]
    return _unit(colour - 0.5 * np.average(colour, axis=0, weights=weights))


def _speech(sound: Samples, network: Network) -> tuple[list[Matrix], Matrix]:
    """What the speech model makes of the sound, which tells "go" from "no", and of the voice."""
    # The network has never heard digital silence. RandomState's numbers are frozen for good,
    # which a recording's replay relies on.
    hiss = np.random.RandomState(0).uniform(-_HISS_PEAK, _HISS_PEAK, len(sound)).astype(np.float32)
    layers = network.hidden(cepstra(sound + hiss)).bottlenecks
    return [_unit(layers[number][:, 0]) for number in _WORD_LAYERS], layers[_THROAT_LAYER][:, 0]


def _smoothed(frames: Matrix) -> Matrix:
    padded = np.concatenate([frames[:1], frames, frames[-1:]])
    return np.asarray((padded[:-2] + frames + padded[2:]) / 3)


def _unit(rows: Matrix) -> Matrix:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9), np.float32)


def _pitch(sound: Samples, weight: Matrix) -> float | None:
    """The median pitch of the loud, periodic frames, by autocorrelation of a flattened spectrum."""
    window = np.hanning(640).astype(np.float32)
    frames = sliding_window_view(np.pad(sound, (120, 640)), 640)[::MEL_HOP][: len(weight)]
    spectra = np.abs(np.fft.rfft(frames * window, 1024, norm="ortho")) ** 1.2
    echoes = np.fft.irfft(spectra / (1 + (np.fft.rfftfreq(1024, 1 / RATE) / 1500) ** 4))
    taper = np.fft.irfft(np.abs(np.fft.rfft(window, 1024)) ** 1.2)[:LONGEST_PERIOD]
    likeness = echoes[:, :LONGEST_PERIOD] / (echoes[:, :1] + 1e-12) / (taper / taper[0]) ** 0.7
    periods = likeness[:, SHORTEST_PERIOD:].argmax(axis=1) + SHORTEST_PERIOD
    votes = np.maximum(likeness[np.arange(len(periods)), periods] - 0.3, 0) ** 2 * weight
    if votes.sum() < 0.002 * weight.sum():
        return None
    return float(np.log2(RATE / np.quantile(periods, 0.5, weights=votes, method="inverted_cdf")))
