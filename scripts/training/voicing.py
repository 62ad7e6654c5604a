"""Makes many voices and microphones out of one clip, for training."""

import numpy as np
from bench import manners, rooms
from scipy.signal import istft, stft

from voice_oink.block import RATE, Samples


def _reshaped(clip: Samples, formants: float, rng: np.random.Generator) -> Samples:
    """Move the formants alone by this ratio, and colour the sound as a cheap microphone might."""
    hertz, _, spectra = stft(np.pad(clip, (0, 512)), RATE, nperseg=512, noverlap=384)
    colour = np.interp(np.log(hertz + 100), np.linspace(4.6, 9, 7), rng.normal(0, 0.45, 7))
    if rng.random() < 0.15:
        colour -= 6 * (hertz > rng.uniform(3600, 6000))
    change = colour[:, None]
    if formants != 1:
        cepstra = np.fft.irfft(np.log(np.abs(spectra) + np.abs(spectra).max() * 1e-4), axis=0)
        cepstra[22:-21] = 0
        envelope = np.fft.rfft(cepstra, axis=0).real
        moved = envelope[np.minimum(np.arange(len(hertz)) / formants, len(hertz) - 1).astype(int)]
        change = change + np.clip(moved - envelope, -4, 3)
    return np.asarray(istft(spectra * np.exp(change), nperseg=512, noverlap=384)[1], np.float32)


def acted(clip: Samples, rng: np.random.Generator) -> Samples:
    """With the swoop of a "meow", and sometimes the shake of a bleat."""
    seconds = np.arange(len(clip) * 3 // 2) / RATE
    swoop = np.interp(seconds, np.linspace(0, len(clip) / RATE, 4), rng.uniform(-0.16, 0.16, 4))
    shake = np.sin(2 * np.pi * rng.uniform(5, 11) * seconds) * rng.random() * (rng.random() < 0.5)
    places = np.cumsum(2 * np.exp(swoop + 0.06 * shake))
    fine = rooms.raised(clip, 0.5)
    bent = np.interp(places, np.arange(len(fine)), fine) * (1 + 0.6 * shake)
    return np.asarray(bent[places < len(fine)], np.float32)


def revoiced(clip: Samples, rng: np.random.Generator, *, child: bool) -> Samples:
    """Another throat, pitch, speed and microphone. A child's clip is raised much less."""
    throat = rng.uniform(0.9, 1.1) if child or rng.random() < 0.55 else rng.uniform(1.1, 1.42)
    shout = rng.uniform(1.1, 1.45) if rng.random() < 0.25 else 1.0
    pitch = throat * shout
    clip = manners.slowed(rooms.raised(clip, pitch), pitch * rng.uniform(0.8, 1.25))
    clip = _reshaped(clip, 1 / shout, rng)
    if rng.random() < 0.15:
        limit = np.abs(clip).max() * rng.uniform(0.12, 0.6)
        clip = np.clip(clip, -limit, limit)
    return clip
