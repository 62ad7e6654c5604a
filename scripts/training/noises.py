"""Made-up sounds that are no words: from a mouth, from the table, and from a radio."""

import numpy as np
from scipy.signal import lfilter

from training.chance import Curve, between, wander
from voice_oink.block import RATE, Samples

_SCALE = (0, 2, 4, 5, 7, 9, 11, 12)


def snort(rng: np.random.Generator) -> Samples:
    """Breath drawn in by the nose, against a soft palate that flaps 22 to 110 times a second."""
    throat, flaps = _throat(rng), between(22, 110, rng)

    def once() -> Curve:
        length = _samples(0.1, 0.55, rng)
        pulses = _pulses(flaps * np.exp(wander(length, 4, rng) * 0.2), rng.uniform(0.03, 0.2), rng)
        bursts = lfilter([1], [1, -np.exp(-1 / _samples(0.0008, 0.006, rng))], pulses)
        breath = rng.standard_normal(length) * (bursts + between(0.01, 0.25, rng))
        source = pulses * between(0.5, 12, rng) + breath
        return _through(throat, source) * _swell(length, rng.uniform(0.15, 0.7), rng)

    return _run([once() for _ in range(rng.choice([1, 2, 3], p=[0.55, 0.35, 0.1]))], 0.2, rng)


def cough(rng: np.random.Generator) -> Samples:
    """A burst of breath, which often ends on a short voice. It has a snort's throat."""
    throat, pitch = _throat(rng), between(110, 400, rng)

    def once() -> Curve:
        length = _samples(0.15, 0.45, rng)
        along = np.linspace(0, 1, length)
        breath = np.exp(-along * rng.uniform(5, 14)) + rng.uniform(0.05, 0.35) * (1 - along)
        voice = _pulses(pitch * np.exp(-0.3 * along), 0.03, rng) * between(0.3, 8, rng)
        late = np.exp(-(((along - rng.uniform(0.2, 0.85)) / 0.13) ** 2))
        source = rng.standard_normal(length) * breath + voice * late
        return _through(throat, source) * np.minimum(along / rng.uniform(0.005, 0.06), 1)

    return _run([once() for _ in range(rng.integers(1, 4))], 0.2, rng)


def chirp(rng: np.random.Generator) -> Samples:
    """A few quick whistled sweeps."""
    hertz, slope, arch = between(1100, 3800, rng), rng.normal(0, 0.35), rng.uniform(0, 0.45)

    def once() -> Curve:
        along = np.linspace(0, 1, _samples(0.06, 0.24, rng))
        tune = hertz * np.exp(slope * (along - 0.5) + arch * (np.sin(np.pi * along) - 0.7))
        return _whistled(tune * rng.uniform(0.95, 1.05), rng) * _swell(len(along), 0.35, rng)

    return _run(
        [once() for _ in range(rng.choice([1, 2, 3, 4], p=[0.2, 0.4, 0.3, 0.1]))], 0.16, rng
    )


def whistle(rng: np.random.Generator) -> Samples:
    length = _samples(0.4, 1.5, rng)
    tune = between(700, 2600, rng) * np.exp(wander(length, 4, rng) * rng.uniform(0, 0.2))
    return _run([_whistled(tune, rng) * _plateau(length, rng)], 0, rng)


def hum(rng: np.random.Generator) -> Samples:
    """With the mouth shut, or a plain buzz."""
    length = _samples(0.15, 3.2, rng)
    hertz = between(85, 450, rng) * np.exp(wander(length, 6, rng) * rng.uniform(0, 0.12))
    turns, fall = 2 * np.pi * np.cumsum(hertz) / RATE, rng.uniform(0.8, 3)
    strengths = np.arange(1, 14) ** -fall * np.exp(rng.normal(0, rng.uniform(0, 0.8), 13))
    tone = strengths @ np.sin(np.outer(np.arange(1, 14), turns))
    return _run([tone * _plateau(length, rng)], 0, rng)


def knock(rng: np.random.Generator) -> Samples:
    """A click, a clap, or a slap on the table."""
    ring = _samples(0.0015, 0.04, rng)
    burst = rng.standard_normal(7 * ring) * np.exp(-np.arange(7 * ring) / ring)
    body = _resonances([between(120, 4500, rng)], [between(150, 5000, rng)])
    return _run([_through(body, burst)], 0, rng)


def hiss(rng: np.random.Generator) -> Samples:
    """A breath, a "sh", or cards that rustle."""
    length = _samples(0.01, 0.9, rng)
    body = _resonances([between(500, 6500, rng)], [between(800, 20_000, rng)])
    shape = _plateau(length, rng) * np.exp(wander(length, 9, rng) * rng.uniform(0, 0.7))
    return _run([_through(body, rng.standard_normal(length)) * shape], 0, rng)


def _samples(shortest: float, longest: float, rng: np.random.Generator) -> int:
    return round(between(shortest, longest, rng) * RATE)


def _throat(rng: np.random.Generator) -> Curve:
    ranges = ((220, 750), (800, 1700), (2000, 3100), (3200, 4400), (4800, 6800))
    size, damping = between(0.9, 1.15, rng), between(70, 350, rng)
    hertz = [between(low, high, rng) * size for low, high in ranges]
    return _resonances(hertz, [damping * (1 + at / 2) * between(0.6, 1.7, rng) for at in range(5)])


def _resonances(hertz: list[float], widths: list[float]) -> Curve:
    """The denominator of a filter with these formants."""
    poles = np.exp(np.pi * (2j * np.array(hertz) - np.array(widths)) / RATE)
    return np.asarray(np.poly([*poles, *poles.conj()]).real)


def _through(formants: Curve, source: Curve) -> Curve:
    return np.asarray(lfilter([1], formants, source))


def _pulses(hertz: Curve, jitter: float, rng: np.random.Generator) -> Curve:
    uneven = np.exp(wander(len(hertz), 2 + int(hertz.sum() / RATE), rng) * jitter)
    pulses = np.diff(np.floor(np.cumsum(hertz * uneven) / RATE), prepend=0)
    return np.asarray(pulses * np.exp(rng.normal(0, 2 * jitter, len(pulses))))


def _whistled(hertz: Curve, rng: np.random.Generator) -> Curve:
    turns = 2 * np.pi * np.cumsum(hertz) / RATE
    overtone = np.sin(2 * turns) * between(0.01, 0.5, rng) * (2 * hertz < RATE / 2)
    return np.asarray(
        np.sin(turns) + overtone + rng.normal(0, between(0.002, 0.08, rng), len(turns))
    )


def _swell(length: int, peak: float, rng: np.random.Generator) -> Curve:
    return np.interp(np.linspace(0, 1, length), [0, peak, 1], [0, 1, 0]) ** rng.uniform(0.3, 1.2)


def _plateau(length: int, rng: np.random.Generator) -> Curve:
    at = np.arange(1, length + 1)
    rise, fall = _samples(0.001, 0.08, rng), _samples(0.001, 0.12, rng)
    return np.asarray(np.minimum(np.minimum(at / rise, at[::-1] / fall), 1))


def _run(parts: list[Curve], longest_gap: float, rng: np.random.Generator) -> Samples:
    gaps = [round(rng.uniform(0.2, 1) * longest_gap * RATE) for _ in parts]
    whole = np.concatenate([np.pad(part, (0, gap)) for part, gap in zip(parts, gaps, strict=True)])
    return np.pad(whole / np.abs(whole).max() / 2, RATE // 50).astype(np.float32)


def tune(seconds: float, rng: np.random.Generator) -> Samples:
    """A bass, chords and a melody, each with a timbre of its own, over a drum."""
    music = np.zeros(round(seconds * RATE), np.float32)
    beat, key = round(rng.uniform(0.2, 0.45) * RATE), rng.uniform(55, 110)
    for octave, beats in ((0, 2), (1, 4), (1, 4), (2, 1), (2, rng.integers(1, 5))):
        time = np.arange(beat * beats) / RATE
        cycle = np.sin(np.outer(np.linspace(0, 2 * np.pi, 256), np.arange(1, 9)))
        wave = cycle @ (rng.random(8) * np.arange(1, 9) ** -rng.uniform(0.5, 2))
        shape = np.minimum(time / rng.uniform(0.003, 0.08), 1) * np.exp(-time * rng.uniform(0, 7))
        wobble = time + np.sin(2 * np.pi * 5.5 * time) * rng.uniform(0, 4e-4)
        for start in range(0, len(music), len(time)):
            hertz = key * 2 ** (octave + rng.choice(_SCALE) / 12)
            note = wave[(wobble * hertz % 1 * 255).astype(int)] * shape * rng.uniform(0.3, 1)
            music[start : start + len(note)] += note[: len(music) - start]
    drum = rng.standard_normal(beat * 2) * np.exp(-np.arange(beat * 2) / rng.uniform(200, 1200))
    return music + np.resize(drum * rng.uniform(0, 1.5), len(music)).astype(np.float32)
