"""What the table network hears at its simulated tables. It needs no calls, only voices."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from bench import rooms
from bench.corpus import TRAIN, Recording, recordings
from bench.engines import Line, spoken
from bench.manners import repeated
from bench.synthetic import voices

from training import noises
from training.chance import between, pick
from training.doings import Cast
from training.sayings import CALLS, TABLE_TALK, Manner
from training.scenes import Surroundings
from training.store import Clip
from training.vocoder import acted, analysed
from voice_oink.block import RATE, Samples
from voice_oink.table.audio.acoustics import invented_tail

STEADY = ("rain", "sea waves", "helicopter", "fire crackling")
_MOUTHS = ("baby cry", "dog bark", "rooster", "person sneeze", "laugh", "cough", "scream")
_ACTED, _SYNTHETIC, _MADE_UP = 5000, 2000, 150  # Clips, and of the last kind so many of each.
_SAID = ("Welcome to the table. Listen for each card, and shout first.", "Bo takes four cards.")


def surroundings(audio: Path, part: str) -> Surroundings:
    rng = np.random.default_rng(0)
    tails = [rooms.tail_of(room.samples) for room in recordings(audio, TRAIN, "rooms")]
    tails += [invented_tail(rng) for _ in range(len(tails) // 2)]
    steady = [one.samples for one in recordings(audio, part, "noises") if one.text in STEADY]
    tones = [one.samples for one in recordings(audio, part, "backgrounds")] * 4
    tones += [one for one in steady if np.abs(one[-RATE:]).max()][::2]
    tones += [_coloured_noise(rng) for _ in range(len(tones))]
    talk = [one.samples for one in recordings(audio, part, "adults", "children")[::3]]
    texts = [
        *_SAID,
        *(f"{animal}, {value}" for animal in ("cow", "sheep", "pig") for value in "07"),
    ]
    said = [spoken(Line(voice, text)) for voice in _quick_voices(part)[-6:] for text in texts]
    music = [noises.tune(8, rng) for _ in range(40)]
    played = [
        *said * 4,
        *talk[:120],
        *(tune[: round(between(0.1, 3, rng) * RATE)] for tune in music),
    ]
    return Surroundings(tails, tones, music, talk, played)


def table_cast(audio: Path, part: str) -> Cast:
    rng = np.random.default_rng(0)
    words = list(_clean(recordings(audio, part, "words", "takes", "arabic")))
    talk = list(_clean(recordings(audio, part, "children", "adults")))
    texts = [*TABLE_TALK, *(way.text for ways in CALLS.values() for way in ways[:1] * 12)]
    synthetic = []
    for _ in range(_SYNTHETIC):
        line = Line(pick(_quick_voices(part), rng), pick(texts, rng), rng.choice([0.7, 1.0]))
        synthetic.append(Clip("", line.voice, "synthetic", _tidy(spoken(line)), line.text))
    others = [_acted(pick(pick([words, words, synthetic], rng), rng), rng) for _ in range(_ACTED)]
    mouths = [one for one in recordings(audio, part, "noises") if one.text in _MOUTHS]
    others += _clean(mouths + recordings(audio, part, "animals") * 4, longest=1.5)
    for make in (noises.snort, noises.cough, noises.chirp, noises.whistle, *[noises.hum] * 3):
        others += [Clip("", "", make.__name__, make(rng), make.__name__) for _ in range(_MADE_UP)]
    shouts = [clip for clip in words * 2 + synthetic + others if clip.samples.std()]
    return Cast(shouts, talk, clatter(audio, part))


def clatter(audio: Path, part: str) -> list[Clip]:
    rng = np.random.default_rng(0)
    ticks = [one for one in recordings(audio, part, "noises") if one.text in ("clock tick", "clap")]
    sounds = [clip.samples for clip in _clean(ticks, longest=0.3)]
    sounds += [make(rng) for make in (noises.knock, noises.knock, noises.hiss) * 2 * _MADE_UP]
    return [Clip("", "", "clatter", sound, voice=False) for sound in sounds]


def _quick_voices(part: str) -> list[str]:
    quick = [voice for voice in voices(part) if voice.startswith(("espeak", "flite"))]
    return quick + [voice for voice in quick if voice.startswith("flite")] * 6


def _coloured_noise(rng: np.random.Generator) -> Samples:
    hertz = np.maximum(np.fft.rfftfreq(8 * RATE, 1 / RATE), 40)
    spectrum = np.fft.rfft(rng.standard_normal(8 * RATE)) * hertz ** -rng.uniform(-0.1, 1.1)
    return np.fft.irfft(spectrum).astype(np.float32)


def _clean(some: list[Recording], longest: float = 9) -> Iterator[Clip]:
    """Those with so little noise that their onset is known."""
    for one in some:
        samples = one.samples - one.samples.mean()
        power = _power(samples)
        if np.quantile(power, 0.1) < power.max() / 3000 and power.max():
            clip = _tidy(_tidy(samples)[: round(longest * RATE)])
            yield Clip("", one.speaker, one.folder, clip, one.text, small=one.folder == "children")


def _power(samples: Samples) -> Samples:
    return np.convolve(samples**2, np.ones(80, np.float32), "same")


def _tidy(samples: Samples) -> Samples:
    """Without a click or a breath that comes well before or after the sound itself."""
    power = _power(samples)
    heard = np.flatnonzero(power > power.max() / 1000)
    loud = np.flatnonzero(power > power.max() / 30)
    gaps = np.diff(heard)
    first = heard[1:][(gaps > RATE // 30) & (heard[1:] <= loud[0])].max(initial=heard[0])
    last = heard[:-1][(gaps > RATE // 6) & (heard[:-1] >= loud[-1])].min(initial=heard[-1])
    kept = np.pad(samples, 400)[first : last + 800].copy()
    kept[:300] *= np.linspace(0, 1, 300)
    kept[-300:] *= np.linspace(1, 0, 300)
    return kept


def _acted(clip: Clip, rng: np.random.Generator) -> Clip:
    manner = pick([*Manner, Manner.HELD, Manner.HELD], rng)
    samples = _tidy(acted(analysed(clip.samples), manner, rng))
    if np.ptp(rooms.span(samples)) < RATE * 0.4 and rng.random() < 0.3:
        samples = repeated(samples, int(rng.integers(2, 4)), rng.uniform(0.02, 0.2))
    return Clip("", clip.speaker, manner, samples, clip.text, small=True)
