"""A sound as the few numbers by which it is compared with others."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voice_oink.block import RATE, Samples
from voice_oink.hearing.acoustic import Network
from voice_oink.hearing.mel import Matrix, cepstra

FRAME_RATE = 100
_STEP, _FRAME, _FFT = RATE // FRAME_RATE, 400, 512
_HERTZ = np.fft.rfftfreq(_FFT, 1 / RATE)
_WINDOW = np.hanning(_FRAME).astype(np.float32)
_BRIGHTER = np.hypot(1, _HERTZ / 500)  # Or a vowel's lowest harmonics would be all that counts.

COARSE = 3
"""Frames in each step of the network, and so of `Sketch.shape`."""

_PEAK = 0.4  # The level at which the network hears best.
_HISS = 1e-3
_PADDING = 4 * COARSE * _STEP
_FAINTEST = 25.0
"""Decibels under the loudest frame at which a frame stops counting: the room is as loud there."""
_TIMBRE = (3000, 400, 14, 0.6, 45)
_COLOUR = (700, 0, 13, 0.5, 30)
_LAYERS = (8, 9, 10, 11)
_SHORTEST_PERIOD, _LONGEST_PERIOD = RATE // 720, RATE // 67


@dataclass(frozen=True, eq=False)
class Sketch:
    """One sound, frame by frame, from its first audible frame to its last."""

    timbre: Matrix
    """The spectrum's outline with the harmonics blurred away, so that it holds at any pitch."""
    weight: Matrix
    """From 1 for the loudest frame down to 0."""
    pitch: float | None
    """In octaves above 1 Hz. A click or a whisper has none."""
    colour: Matrix
    """The spectrum and its movement in coarse frames, which tell a hum from a whistle."""
    speech: Matrix | None
    """What the speech network makes of each coarse frame, which tells "go" from "no"."""
    coarse_weight: Matrix


def sketch(sound: Samples, network: Network | None = None, lead_in: int = 0) -> Sketch:
    """Describe a sound that doesn't begin before `lead_in`."""
    centred = sound - sound.mean()
    loudest = np.abs(centred[lead_in:]).max(initial=1e-9)
    padded = np.pad(centred * np.float32(_PEAK / loudest), _PADDING)
    frames = sliding_window_view(padded, _FRAME)[::_STEP] * _WINDOW
    power = np.square(np.abs(np.fft.rfft(frames, _FFT, norm="ortho")))
    edge = _PADDING // _STEP
    noise = _noise(power[edge : max(edge + 1, len(power) - edge)])
    wide, narrow = (_above(power, noise, _bands(*k[:2])) for k in (_TIMBRE, _COLOUR))
    level = 10 * np.log10(wide.mean(axis=1) + 1e-20)
    level[: edge + lead_in // _STEP - 4] = -np.inf
    weight = np.maximum(1 + (level - level.max()) / _FAINTEST, 0).astype(np.float32)
    first, last = np.flatnonzero(weight)[[0, -1]]
    fine = slice(first, last + 1)
    coarse = slice(first // COARSE, -(-last // COARSE) + 1)
    colour = _coarsened(_cepstra(narrow, *_COLOUR[2:]))[coarse]
    coarse_weight = _coarsened(weight[:, None])[coarse, 0]
    return Sketch(
        timbre=_cepstra(wide, *_TIMBRE[2:])[fine, 1:],
        weight=weight[fine],
        pitch=_pitch(padded[first * _STEP :], weight[fine]),
        colour=_unit(colour - 0.5 * np.average(colour, axis=0, weights=coarse_weight)),
        speech=network and _speech(padded, network)[coarse],
        coarse_weight=coarse_weight,
    )


def _noise(power: Matrix) -> Matrix:
    """The spectrum of the quietest stretch, or nothing if the sound fills its whole recording."""
    level = np.convolve(power @ _BRIGHTER, np.ones(3) / 3)[1:-1]
    quiet = level <= 2 * np.quantile(level, 0.1)
    if quiet.sum() < 8 or level[quiet].mean() > level.max() / 10:
        return np.zeros_like(power[0])
    return np.asarray(power[quiet].mean(axis=0))


def _above(power: Matrix, noise: Matrix, bands: Matrix) -> Matrix:
    floor = noise @ bands
    return np.asarray(np.maximum(power @ bands - 1.5 * floor, 0.1 * floor))


@cache
def _bands(knee: float, narrowest: float) -> Matrix:
    """Forty triangles, evenly spaced below the knee and ever further apart above it."""
    edges = knee * np.expm1(np.linspace(*np.log1p([80 / knee, 7600 / knee]), 42))
    widths = np.maximum((edges[2:] - edges[:-2]) / 2, narrowest)
    hertz = _HERTZ[:, None]
    bands = np.maximum(1 - np.abs(hertz - edges[1:-1]) / widths, 0) * (hertz > 60)
    return np.asarray(bands / bands.sum(axis=0) * _BRIGHTER[:, None], np.float32)


def _cepstra(bands: Matrix, count: int, lift: float, depth: float) -> Matrix:
    size, order = bands.shape[1], np.arange(count)
    cosines = np.cos(np.pi / size * np.outer(np.arange(size) + 0.5, order)) * np.sqrt(2 / size)
    floor = bands.mean(axis=1).max() * 10 ** (-depth / 10) + 1e-20
    return np.asarray(np.log1p(bands / floor) @ cosines * np.maximum(order, 1) ** lift, np.float32)


def _coarsened(frames: Matrix) -> Matrix:
    """Every third frame, averaged with its two neighbours."""
    padded = np.pad(frames, ((1, 1), (0, 0)), "edge")
    return np.asarray(sliding_window_view(padded, COARSE, axis=0)[::COARSE].mean(axis=2))


def _unit(rows: Matrix) -> Matrix:
    return np.asarray(rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-9), np.float32)


def _speech(sound: Samples, network: Network) -> Matrix:
    # The network has never heard digital silence. RandomState's numbers are frozen for good,
    # which a recording's replay relies on.
    hiss = np.random.RandomState(0).uniform(-_HISS, _HISS, len(sound)).astype(np.float32)
    layers = network.hidden(cepstra(sound + hiss)).bottlenecks
    return _unit(np.concatenate([_unit(layers[number][:, 0]) for number in _LAYERS], axis=1))


def _pitch(sound: Samples, weight: Matrix) -> float | None:
    """The median pitch of the loud, periodic frames, by autocorrelation of a flattened spectrum."""
    window = np.hanning(640).astype(np.float32)
    frames = sliding_window_view(np.pad(sound, (120, 640)), 640)[::_STEP][: len(weight)]
    spectra = np.abs(np.fft.rfft(frames * window, 1024, norm="ortho")) ** 1.2
    echoes = np.fft.irfft(spectra / (1 + (np.fft.rfftfreq(1024, 1 / RATE) / 1500) ** 4))
    taper = np.fft.irfft(np.abs(np.fft.rfft(window, 1024)) ** 1.2)[:_LONGEST_PERIOD]
    likeness = echoes[:, :_LONGEST_PERIOD] / (echoes[:, :1] + 1e-12) / (taper / taper[0]) ** 0.7
    periods = likeness[:, _SHORTEST_PERIOD:].argmax(axis=1) + _SHORTEST_PERIOD
    votes = np.maximum(likeness[np.arange(len(periods)), periods] - 0.3, 0) ** 2 * weight
    if votes.sum() < 0.05:
        return None
    return float(np.log2(RATE / np.quantile(periods, 0.5, weights=votes, method="inverted_cdf")))
