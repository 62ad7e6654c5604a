"""Says a clip again in another manner and another throat, with the WORLD vocoder."""

from dataclasses import dataclass

import numpy as np
import pyworld
from numpy.typing import NDArray

from training.chance import Curve, between, wander
from training.sayings import BARKED, BAYED, BLEATED, BRAYED, CHIRPED, HELD, SAID, YELLED, Manner
from voice_oink.block import RATE, Samples

FRAME = 0.01
_FFT = 512
_HERTZ = np.fft.rfftfreq(_FFT, 1 / RATE)
_STEP = 0.005  # Of the result, whose tremor is too quick for `FRAME`.

# Ranges of seconds of voice, and of the pitch's ratio to the speaker's own. Held and bleated
# calls are as long as real ones were measured to be, and a little beyond.
_SECONDS = {
    YELLED: (0.18, 0.6),
    HELD: (0.45, 1.7),
    BLEATED: (0.45, 1.3),
    BARKED: (0.1, 0.28),
    BAYED: (0.28, 0.7),
    BRAYED: (0.5, 1.4),
    CHIRPED: (0.06, 0.25),
}
_RAISED = {SAID: (0.9, 1.3), YELLED: (1.2, 2), BLEATED: (1, 2)}
_FALSETTO, _SQUEAK = (300, 620), (550, 1300)
_ROUGH = (BARKED, BAYED, BLEATED, BRAYED)


@dataclass(frozen=True)
class Analysis:
    """A row for each `FRAME`."""

    pitch: Curve
    """Zero where there is no voice."""
    envelope: NDArray[np.float16]
    """Log power."""


def analysed(clip: Samples) -> Analysis:
    samples = clip.astype(float)
    pitch, times = pyworld.dio(
        samples, RATE, f0_ceil=600, frame_period=FRAME * 1000, speed=4, allowed_range=0.2
    )
    envelope = pyworld.cheaptrick(samples, pitch, times, RATE, fft_size=_FFT)
    return Analysis(pitch, np.log(envelope + 1e-12).astype(np.float16))


def acted(source: Analysis, manner: Manner, rng: np.random.Generator) -> Samples:
    envelope = source.envelope.astype(float)
    power = np.exp(envelope)
    low, level = power[:, 3:40].sum(axis=1), np.log(power[:, 3:].sum(axis=1))
    # The pitch tracker drops frames, and a vowel that is whispered here and there is no voice.
    over_hiss = low / power[:, 110:].sum(axis=1)
    sonorous = (over_hiss > 3) & (level > level.max() - 3.5)
    voiced = sonorous | ((source.pitch > 0) & (over_hiss > 0.7) & (level > level.max() - 6))
    places = _timing(voiced * np.exp((level - level.max()) * rng.uniform(0.25, 1)), manner, rng)
    before = np.minimum(places.astype(int), len(envelope) - 2)
    share = (places - before)[:, None]
    envelope = envelope[before] * (1 - share) + envelope[before + 1] * share
    voiced = voiced[np.round(places).astype(int)]
    pitch = _melody(source.pitch, places, manner, rng)
    tremor = _tremor(len(places), manner, rng)
    pitch *= np.exp(tremor * rng.uniform(0.01, 0.11))
    envelope = _throat(envelope, float(np.median(pitch)), manner, rng)
    loudness = tremor * rng.uniform(0.2, 1.5) + wander(len(places), 5, rng) * 0.4
    if manner is HELD:  # A held hum is nearly as loud as its vowel.
        level = np.log(np.exp(envelope).sum(axis=1))
        loudness += np.minimum(level.max() - level, 3) * voiced * rng.uniform(0, 0.6)
    if manner in (BARKED, BAYED):  # A bark is loudest near its start.
        loudness -= np.linspace(0, rng.uniform(0, 3), len(places))
    rough = rng.random() < (0.55 if manner in _ROUGH else 0.2)
    pitch *= np.exp(rng.standard_normal(len(pitch)) * rng.uniform(0, 0.07 if rough else 0.012))
    breath = between(0.003, 0.5 if rough else 0.08, rng)
    noise = breath + (1 - breath) * (_HERTZ / 8000) ** rng.uniform(0.8, 3)
    aperiodic = np.where(voiced[:, None], np.minimum(noise, 0.99), 1.0)
    spectra = np.ascontiguousarray(np.exp(envelope + loudness[:, None]))
    sound = pyworld.synthesize(
        np.clip(pitch, 65, 1500) * voiced, spectra, aperiodic, RATE, _STEP * 1000
    )
    if rough and rng.random() < 0.5:  # A growl: every second or third pulse is weaker.
        turns = np.cumsum(np.repeat(pitch, round(_STEP * RATE))) / RATE / rng.choice([2, 3])
        sound *= 1 + rng.uniform(0.2, 0.8) * np.sin(2 * np.pi * np.resize(turns, len(sound)))
    return np.asarray(sound / (np.abs(sound).max() + 1e-9) * 0.7, np.float32)


def _timing(stretchy: Curve, manner: Manner, rng: np.random.Generator) -> Curve:
    """For each step of the result, its place among the source's frames."""
    seconds = np.full(len(stretchy), FRAME * between(0.8, 1.2, rng))
    voice = seconds[stretchy > 0].sum() + FRAME
    wanted = between(*_SECONDS[manner], rng) if manner in _SECONDS else voice
    if manner is YELLED:
        wanted = max(wanted, voice * 0.85)
    if wanted > voice:
        shares = stretchy * np.exp(wander(len(stretchy), 7, rng) * 0.8)
        seconds += shares / (shares.sum() + 1e-9) * (wanted - voice)
    else:
        seconds[stretchy > 0] *= max(wanted / voice, 0.4)
    if manner in (HELD, BLEATED) and rng.random() < 0.3:  # It lingers on its first sound: "mmmbaa".
        first = np.flatnonzero(stretchy)[1:5]
        seconds[first] += between(0.1, 0.7, rng) / max(len(first), 1)
    times = np.cumsum(seconds) - seconds[0]
    return np.asarray(np.interp(np.arange(0, times[-1], _STEP), times, np.arange(len(times))))


def _melody(pitch: Curve, places: Curve, manner: Manner, rng: np.random.Generator) -> Curve:
    known = np.flatnonzero(pitch)
    own = float(np.median(pitch[known])) if len(known) else 160.0
    middle = min(own * between(*_RAISED.get(manner, (0.8, 2)), rng), 520)
    if manner is not SAID and rng.random() < (0.35 if manner is HELD else 0.15):
        middle = between(*_FALSETTO, rng)
    if manner is CHIRPED:
        middle = between(*_SQUEAK, rng)
    along = np.linspace(0, 1, len(places))
    arch = np.sin(np.pi * along ** between(0.5, 1.6, rng)) - 0.7
    shape = arch * rng.uniform(-0.05, 0.55) + (along - 0.5) * rng.normal(-0.1, 0.22)
    if manner is BRAYED:
        high = 1 / (1 + np.exp((places / places[-1] - rng.uniform(0.35, 0.5)) * 60))
        middle = between(130, 380, rng)
        shape = shape / 3 + high * np.log(between(420, 1100, rng) / middle)
    return middle * np.exp(shape + wander(len(places), 8, rng) * 0.03)


def _tremor(count: int, manner: Manner, rng: np.random.Generator) -> Curve:
    """A bleat shakes 6 to 12 times a second, and never evenly."""
    depth = 1.0 if manner is BLEATED else 0.3 * (manner is HELD and rng.random() < 0.25)
    rate = rng.uniform(5.5, 12.5) * np.exp(wander(count, 6, rng) * 0.1)
    swell = np.minimum(np.linspace(0, 1, count) / rng.uniform(0.02, 0.4), 1)
    shake = np.sin(2 * np.pi * (np.cumsum(rate) * _STEP + rng.random()))
    return np.asarray(shake * depth * swell * np.exp(wander(count, 6, rng) * 0.25))


def _throat(envelope: Curve, pitch: float, manner: Manner, rng: np.random.Generator) -> Curve:
    """Another size, a wider jaw and the brightness of effort, none of which stays quite still."""
    count = len(envelope)
    size = between(0.9, 1.15, rng) * (between(1, 1.28, rng) if pitch > 240 else 1)
    jaw = rng.uniform(-0.06, 0.06 if manner is SAID else 0.2) * np.exp(-((_HERTZ / 1000) ** 2))
    ratios = size * (1 + jaw) * np.exp(wander(count, 5, rng) * 0.025)[:, None]
    bins = np.minimum(np.arange(len(_HERTZ)) / ratios, len(_HERTZ) - 1.001)
    lower = bins.astype(int)
    below, above = (np.take_along_axis(envelope, lower + side, axis=1) for side in (0, 1))
    effort = rng.uniform(-0.8, 0.8 if manner is SAID else 2.2) + wander(count, 4, rng) * 0.3
    brightness = effort[:, None] * np.tanh(np.log((_HERTZ + 50) / 700)) * 0.7
    return np.asarray(below + (above - below) * (bins - lower) + brightness)
