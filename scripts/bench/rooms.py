"""What a room, a loudspeaker and a microphone do to a dry sound."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
import soxr
from scipy.signal import butter, oaconvolve, sosfilt

from voice_oink.block import RATE, Samples

ROOMS = {"tune": "kitchen", "report": "seminar_room"}
_DIRECT = 40  # 2.5 ms: what arrives this soon after the first peak counts as the direct sound.
_FRAME = 80  # 5 ms


@cache
def read(path: Path) -> Samples:
    """A mono file at `RATE`. The array is shared, so don't write to it."""
    samples, rate = soundfile.read(path, dtype="float32")
    return np.asarray(samples if rate == RATE else soxr.resample(samples, rate, RATE))


def gain(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def span(dry: Samples) -> tuple[int, int]:
    """A word's true onset and end: where its 5 ms level is within 30 dB of its peak."""
    power = np.convolve(dry**2, np.ones(_FRAME), "same")
    loud = np.flatnonzero(power >= power.max() / 1000)
    return int(loud[0]), int(loud[-1])


def clear_cut(dry: Samples) -> bool:
    """Whether the true onset and end are the word's, not those of a click or of the clip's hiss."""
    onset, end = span(dry)
    power = np.convolve(dry**2, np.ones(_FRAME), "same")
    breaks = np.diff(np.flatnonzero(power >= power.max() / 1000))
    hiss = np.percentile(power, 25) > power.max() / 10_000
    return not hiss and onset > _FRAME and end < len(dry) - _FRAME and breaks.max() < RATE * 0.15


def loudness(dry: Samples) -> float:
    """The RMS level between a sound's true onset and end."""
    onset, end = span(dry)
    return float(np.sqrt(np.mean(dry[onset : end + 1] ** 2)))


def measured_tail(audio: Path, part: str) -> Samples:
    """The reverberation of the real room that is kept for "tune" or for "report"."""
    response = read(audio / "rooms" / f"{ROOMS[part]}.flac")
    return response[int(np.argmax(np.abs(response))) + _DIRECT :][: RATE * 3 // 4]


def invented_tail(rng: np.random.Generator) -> Samples:
    """The reverberation of a made-up room, which takes 0.25 to 0.8 s to fall by 60 dB."""
    seconds = rng.uniform(0.25, 0.8)
    time = np.arange(int(seconds * RATE * 0.8)) / RATE
    tail = rng.standard_normal(len(time)) * 10 ** (-3 * time / seconds)
    dull = butter(1, rng.uniform(2000, 7000), fs=RATE, output="sos")
    return np.asarray(sosfilt(dull, tail), np.float32)


def path_through(
    tail: Samples, direct_db: float, rng: np.random.Generator, delay: float = 0.0
) -> Samples:
    """An impulse response of unit energy whose direct sound is `direct_db` above `tail`.

    Each call flips the sign of each 4 ms of the tail at random, as moving the microphone would,
    so that no two paths through one room are alike.
    """
    signs = np.repeat(rng.choice([-1.0, 1.0], len(tail) // 64 + 1), 64)[: len(tail)]
    late = round(delay * RATE)
    response = np.zeros(late + _DIRECT + len(tail))
    response[late] = 1
    response[late + _DIRECT :] = tail * signs / np.linalg.norm(tail) * gain(-direct_db)
    return np.asarray(response / np.linalg.norm(response), np.float32)


def through(dry: Samples, response: Samples) -> Samples:
    return np.asarray(oaconvolve(dry, response), np.float32)


def loudspeaker(played: Samples, ppm: float = 0.0, drive: float = 1.0) -> Samples:
    """A small speaker, its clock `ppm` off. A drive of 1 takes 2.4 dB off the peaks."""
    peak = float(np.abs(played).max()) or 1.0
    bent = np.tanh(played / peak * drive) * peak / drive
    thin = sosfilt(butter(2, 200, "highpass", fs=RATE, output="sos"), bent).astype(np.float32)
    return np.asarray(soxr.resample(thin, RATE, RATE * (1 + ppm * 1e-6)) if ppm else thin)


def backgrounds(audio: Path, part: str) -> list[Samples]:
    """Every other recording of room tone: one half for "tune", the other for "report"."""
    paths = sorted((audio / "noises").glob("background_*.flac"))
    return [read(path) for path in paths[part == "report" :: 2]]


def noise(frames: int, rng: np.random.Generator, recordings: Sequence[Samples] = ()) -> Samples:
    """Noise with an RMS level of 1: one of the recordings, looped, or pink noise without any."""
    if recordings:
        recording = recordings[int(rng.integers(len(recordings)))]
        loop = np.concatenate([recording, recording[::-1]])
        samples = np.resize(np.roll(loop, rng.integers(len(loop))), frames)
    else:
        size = 1 << max(frames - 1, 1).bit_length()
        slope = np.sqrt(np.maximum(np.fft.rfftfreq(size, 1 / RATE), 50))
        samples = np.fft.irfft(np.fft.rfft(rng.standard_normal(size)) / slope)[:frames]
    samples = samples - samples.mean()
    return np.asarray(samples / samples.std(), np.float32)


def raised(dry: Samples, ratio: float) -> Samples:
    """The same sound from a smaller throat: pitch and formants go up, and it gets shorter."""
    return np.asarray(soxr.resample(dry, RATE * ratio, RATE))
