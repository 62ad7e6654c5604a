"""What microphones and loudspeakers do to sound. The benchmark has other models of its own."""

import numpy as np
from scipy import fft
from scipy.signal import butter, lfilter, sosfilt

from training.chance import Curve, between, wander
from voice_oink.block import RATE, Samples
from voice_oink.hearing.dsp.spectra import STEP, analyse, blur, power_of, synthesise
from voice_oink.table.audio.acoustics import gain

_BLOCK = 32  # Samples between changes of an automatic gain.


def microphone(heard: Samples, levels: bool, rng: np.random.Generator) -> Samples:
    """The first row is all that it hears, in which its own player has an RMS level of 1.

    The second row is that player's part alone, and is given the same gains.
    """
    heard = coloured(heard, rng)
    if rng.random() < 0.2:
        heard = _noise_suppressed(heard, rng)
    if levels:
        heard *= _compressor(heard[0], rng)
    if rng.random() < 0.06:
        heard *= _gate(heard[0], rng)
    if rng.random() < 0.12:
        limit = between(0.5, 3, rng)
        heard = heard.clip(-limit, limit)
    return heard.astype(np.float32)


def loudspeaker(played: Samples, rng: np.random.Generator) -> Samples:
    """What comes out, at an RMS level of 1: bent, squeezed, late, and now and then stalled."""
    sound = played / (np.abs(played).max() + 1e-9)
    if rng.random() < 0.25:
        sound = sound * _compressor(sound * 5, rng) ** rng.uniform(0.2, 1)
    drive, lopsided = between(0.2, 4, rng), rng.normal(0, 0.15)
    sound = np.tanh(sound * drive + lopsided) - np.tanh(lopsided)
    sound = sosfilt(butter(2, between(100, 600, rng), "highpass", fs=RATE, output="sos"), sound)
    delay = between(0.005, 0.3 if rng.random() < 0.85 else 1.0, rng) * RATE
    time = np.arange(len(sound), dtype=float)
    read = time * (1 + rng.normal(0, 50e-6) * (rng.random() < 0.5)) - delay
    for _ in range(rng.poisson(0.8)):
        read[rng.integers(len(read)) :] -= between(2, 900, rng)
    if rng.random() < 0.15:
        sound[rng.integers(len(sound)) :] *= gain(rng.uniform(-8, 8))
    fine = fft.irfft(fft.rfft(sound.astype(np.float32)), 4 * len(sound))
    sound = np.interp(4 * read, np.arange(len(fine)), fine, 0, 0)
    power = np.square(sound[: len(sound) // STEP * STEP]).reshape(-1, STEP).mean(axis=1) + 1e-12
    return np.asarray(sound / np.sqrt(power[power >= power.max() / 300].mean()), np.float32)


def coloured(heard: Samples, rng: np.random.Generator) -> Samples:
    hertz = fft.rfftfreq(heard.shape[1], 1 / RATE).astype(np.float32)
    knots = np.geomspace(80, 8000, 8)
    response = np.interp(hertz, knots, 10 ** (rng.normal(0, rng.uniform(0, 4), 8) / 20))
    if rng.random() < 0.4:
        response /= np.sqrt(1 + (between(60, 350, rng) / (hertz + 1)) ** 4)
    if rng.random() < 0.15:  # A Bluetooth headset's narrow band, or a codec's.
        top = rng.uniform(3300, 3900) if rng.random() < 0.7 else rng.uniform(5000, 7000)
        response *= np.interp(hertz, [top, top + rng.uniform(50, 400)], [1, 0])
    return np.asarray(fft.irfft(fft.rfft(heard) * response.astype(np.float32), heard.shape[1]))


def _noise_suppressed(heard: Samples, rng: np.random.Generator) -> Samples:
    """Spectral subtraction, or a gate in each bin, that takes away 8 to 35 dB."""
    spectra = [analyse(np.pad(row, STEP)) for row in heard]
    power = blur(power_of(spectra[0])) + 1e-12
    noise = np.quantile(power[::3], 0.15, axis=0) * between(2, 25, rng)
    kept = np.maximum(1 - noise / power, 0) if rng.random() < 0.6 else 1.0 * (power > noise)
    lag = rng.uniform(0, 0.7)
    kept = lfilter([1 - lag], [1, -lag], kept, axis=0)
    kept = np.maximum(kept, gain(-rng.uniform(8, 35))).astype(np.float32) * np.float32(4 / 3)
    return np.stack([synthesise(each * kept)[STEP:-STEP] for each in spectra])


def _compressor(heard: Samples, rng: np.random.Generator) -> Curve:
    """The gain that evens out all above a knee, 6 to 34 dB under the player's voice."""
    attack, release = between(0.001, 0.15, rng), between(0.08, 5, rng)
    knee, slope = gain(-rng.uniform(6, 34)), 1 - 1 / between(2, 60, rng)
    power = _followed(heard, attack, release, exponent=2 if rng.random() < 0.5 else 1)
    gains = np.maximum(power / knee, 1) ** -slope * knee**-slope
    if rng.random() < 0.2:  # One that hunts.
        gains *= 10 ** (wander(len(gains), 12, rng) * 0.12)
    return _smooth(gains, len(heard))


def _gate(heard: Samples, rng: np.random.Generator) -> Curve:
    level = _followed(heard, 0.002, between(0.02, 0.2, rng), exponent=1)
    bar = max(np.quantile(level, 0.15) * rng.uniform(1.5, 3), gain(-rng.uniform(25, 40)))
    return _smooth(np.where(level > bar, 1.0, rng.choice([0, 0.03, 0.1])), len(heard))


def _followed(heard: Samples, attack: float, release: float, exponent: int) -> Curve:
    """An envelope follower's level after each block."""
    up, down = (1 - float(np.exp(-_BLOCK / RATE / seconds)) for seconds in (attack, release))
    level, levels = 0.0, []
    for now in (np.abs(heard) ** exponent).reshape(-1, _BLOCK).mean(axis=1).tolist():
        level += (now - level) * (up if now > level else down)
        levels.append(level)
    return np.asarray(np.array(levels) ** (1 / exponent))


def _smooth(gains: Curve, length: int) -> Curve:
    return np.interp(np.arange(length), (np.arange(len(gains)) + 1) * _BLOCK, gains)
