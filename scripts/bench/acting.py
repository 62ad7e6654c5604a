"""Synthetic calls made to sound acted, by Praat's overlap-add. Training never uses this method.

The lengths, pitches and tremors are those measured on recordings of people who act the animals.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import parselmouth
from parselmouth.praat import call as praat

from bench import manners, rooms
from bench.cast import Said
from voice_oink.block import RATE, Samples

Range = tuple[float, float]


@dataclass(frozen=True)
class Act:
    seconds: Range
    hertz: Range
    arch: Range = (0.05, 0.3)
    """How far the pitch rises and falls again, as a log ratio."""
    trembles: bool = False
    clipped: bool = False
    """Whether it stops with its vowel, as a bark with no "f" does."""
    twice: float = 0.0
    """The chance of a second syllable."""
    hum: Range = (0, 0)
    """Seconds of humming that lead into it."""
    leap: Range = (0, 0)
    """How far the pitch of its first half lies above that of its second, as a log ratio."""


ACTS = {
    "oink": Act((0.16, 0.3), (200, 450), twice=0.7),
    "moo": Act((0.9, 1.4), (110, 330)),
    "baa": Act((0.6, 1.2), (170, 420), trembles=True),
    "woof": Act((0.14, 0.24), (150, 420), (0.2, 0.5), clipped=True, twice=0.5),
    "meow": Act((0.7, 1.4), (330, 560), (0.2, 0.45)),
    "peep": Act((0.14, 0.35), (380, 620), twice=0.6),
    "hee-haw": Act((0.8, 1.4), (200, 450), (0.3, 0.6)),
}
IMITATIONS = {
    "oink": Act((0.15, 0.4), (52, 85), twice=0.5),
    "peep": Act((0.08, 0.2), (650, 1000), twice=0.8),
    "hee-haw": Act((0.7, 1.3), (260, 480), (0.05, 0.15), twice=0.3, leap=(0.6, 1.2)),
}
NEAR_A_MOO = {
    "woof": Act((0.35, 0.7), (200, 380), (0.1, 0.4), clipped=True),
    "baa": Act((0.6, 1.0), (170, 380), trembles=True, hum=(0.2, 0.6)),
}
_FALSETTO = 300  # Hertz, above which the throat is made smaller too.


def acted(said: Said, rng: np.random.Generator, acts: Mapping[str, Act] = ACTS) -> Said:
    act = acts[said.text]
    # Praat cuts what has no pitch into pieces of random length.
    parselmouth.praat.run(f"random_initializeWithSeedUnsafelyButPredictably({rng.integers(10**9)})")
    hertz = rng.uniform(*act.hertz)
    clip = rooms.raised(said.clip, rng.uniform(1.05, 1.3) if hertz > _FALSETTO else 1)
    first, last = _voiced(clip)
    if act.clipped:
        clip = clip[:last] * np.minimum(np.arange(last, 0, -1, dtype=np.float32) / (0.03 * RATE), 1)
    clip = manners.trimmed(_sung(clip, first / RATE, last / RATE, act, hertz, rng))
    if any(act.hum):
        clip = _hummed_into(clip, hertz, rng.uniform(*act.hum))
    if rng.random() < act.twice:
        return Said(said.text, manners.repeated(clip, 2, rng.uniform(0.04, 0.14)), once=False)
    return Said(said.text, clip)


def _hummed_into(clip: Samples, hertz: float, seconds: float) -> Samples:
    time = np.arange(round(seconds * RATE)) / RATE
    turns = 2 * np.pi * hertz * 0.85 * (time + 0.1 * time**2)
    hum = sum(np.sin(turns * at) / at**2.5 for at in range(1, 9)) * rooms.loudness(clip) * 0.7
    hum *= np.minimum(np.minimum(time / 0.05, time[::-1] / 0.02), 1)
    whole = np.pad(clip[rooms.span(clip)[0] :], (len(hum) - RATE // 25, RATE // 25))
    whole[: len(hum)] += hum
    return whole


def _voiced(clip: Samples) -> tuple[int, int]:
    """Where the sound below 1 kHz is within 15 dB of its peak."""
    low = praat(parselmouth.Sound(clip, RATE), "Filter (pass Hann band)", 80, 1000, 50).values[0]
    power = np.convolve(low**2, np.ones(RATE // 50), "same")
    loud = np.flatnonzero(power > power.max() / 30)
    return int(loud[0]), int(loud[-1])


def _sung(
    clip: Samples, first: float, last: float, act: Act, hertz: float, rng: np.random.Generator
) -> Samples:
    """The voice between `first` and `last` seconds, at the act's length and to its tune."""
    sound, seconds = (
        parselmouth.Sound(np.pad(clip, (0, RATE // 8)), RATE),
        rng.uniform(*act.seconds),
    )
    manipulation = praat(sound, "To Manipulation", 0.01, 70, 600)
    stretch = max(seconds / (last - first), 0.45)
    durations = praat("Create DurationTier", "", 0, sound.duration)
    for at, ratio in ((first, 1), (first + 0.02, stretch), (last - 0.01, stretch), (last, 1)):
        praat(durations, "Add point", at, ratio)
    rate, arch, slope = rng.uniform(6, 12), rng.uniform(*act.arch), rng.normal(0, 0.12)
    along = np.linspace(0, 1, 80)
    tune = arch * (np.sin(np.pi * along) - 0.7) + slope * (along - 0.5)
    tune += act.trembles * rng.uniform(0.03, 0.09) * np.sin(2 * np.pi * rate * seconds * along)
    if any(act.leap):
        tune += rng.uniform(*act.leap) * (0.5 - (along > 0.45))
    pitches = praat("Create PitchTier", "", 0, sound.duration)
    for at, pitch in zip(first + along * (last - first), hertz * np.exp(tune), strict=True):
        praat(pitches, "Add point", at, pitch)
    praat([manipulation, durations], "Replace duration tier")
    praat([manipulation, pitches], "Replace pitch tier")
    sung = praat(manipulation, "Get resynthesis (overlap-add)").values[0]
    shake = np.sin(2 * np.pi * rate * (np.arange(len(sung)) / RATE - first))
    return np.asarray(sung * (1 + act.trembles * rng.uniform(0.2, 0.6) * shake), np.float32)
