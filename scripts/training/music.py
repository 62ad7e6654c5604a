"""Made-up music, for a radio that plays behind the game."""

import numpy as np

from voice_oink.block import RATE, Samples

_SCALE = (0, 2, 4, 5, 7, 9, 11, 12)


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
