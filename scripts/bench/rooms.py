"""What the benchmarks put in the simulated room: measured reverberation, noise and a speaker."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soxr
from scipy.signal import butter, sosfilt

from bench.corpus import read, recordings
from voice_oink.block import RATE, Samples
from voice_oink.table.audio.acoustics import DIRECT_SOUND

ROOMS = {"tune": "kitchen", "report": "seminar_room"}
_FRAME = 80  # 5 ms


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
    return tail_of(read(audio / "rooms" / f"{ROOMS[part]}.flac"))[: RATE * 3 // 4]


def tail_of(response: Samples) -> Samples:
    """An impulse response after its direct sound."""
    return response[int(np.argmax(np.abs(response))) + DIRECT_SOUND :]


def loudspeaker(played: Samples, ppm: float = 0.0, drive: float = 1.0) -> Samples:
    """A small speaker, its clock `ppm` off. A drive of 1 takes 2.4 dB off the peaks."""
    peak = float(np.abs(played).max()) or 1.0
    bent = np.tanh(played / peak * drive) * peak / drive
    thin = sosfilt(butter(2, 200, "highpass", fs=RATE, output="sos"), bent).astype(np.float32)
    return np.asarray(soxr.resample(thin, RATE, RATE * (1 + ppm * 1e-6)) if ppm else thin)


def backgrounds(audio: Path, part: str) -> list[Samples]:
    """Recordings of room tone."""
    return [one.samples for one in recordings(audio, part, "backgrounds")]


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
