"""Fits the score of a taught sound, which voices/profile.py gives, on real people's takes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from bench import manners, rooms
from bench.corpus import TRAIN, recordings
from scipy.signal import fftconvolve

from training import noises
from training.chance import pick
from training.episodes import vosks_network
from training.regression import logistic_weights
from voice_oink.block import RATE, Samples
from voice_oink.hearing.detect.tape import LEAD_IN
from voice_oink.hearing.dsp.layers import Weights
from voice_oink.hearing.recognise.acoustic import Network
from voice_oink.hearing.voices.augmentation import slower
from voice_oink.hearing.voices.features import features_of
from voice_oink.hearing.voices.pattern import Pattern
from voice_oink.hearing.voices.profile import cues_of
from voice_oink.hearing.voices.takes import Flaw, trim
from voice_oink.table.audio.acoustics import DIRECT_SOUND, gain, path_through

Sounds = list[list[Samples]]
"""One person's takes of each of their sounds."""

_DRAWS, _MOST_TAUGHT = 60, 7
_NOISES = (noises.hum, noises.hum, noises.whistle, noises.knock, noises.snort, noises.chirp)


def taught_weights(audio: Path) -> Weights:
    """With the acoustic network, and for a recogniser that has none."""
    ways = {"network": vosks_network(), "spectra": None}
    return {name: logistic_weights(list(_rows(audio, network))) for name, network in ways.items()}


def _rows(audio: Path, network: Network | None) -> Iterator[list[float]]:
    """Half of the sounds heard were never taught. One that was is held against its own takes."""
    rng = np.random.default_rng(0)
    for patterns, gaps, said in _players(audio, network):
        for _ in range(_DRAWS):
            count = int(rng.integers(1, min(_MOST_TAUGHT, len(patterns) // 2) + 1))
            taught, others = rng.permutation(len(patterns))[: 2 * count].reshape(2, -1)
            for at in rng.choice(np.flatnonzero(np.isin(said, [taught, others])), 12):
                cues = cues_of(gaps[at, taught], [patterns[one] for one in taught])
                right = taught == said[at]
                yield from np.column_stack([cues, right])[right | ~right.any()].tolist()


def _players(
    audio: Path, network: Network | None
) -> Iterator[tuple[list[Pattern], np.ndarray, np.ndarray]]:
    """Their patterns, each later sound's gap from each, and which of their sounds it was."""
    rng, tones = np.random.default_rng(0), rooms.backgrounds(audio, TRAIN)
    responses = [room.samples for room in recordings(audio, TRAIN, "rooms")]
    tails = [each[np.abs(each).argmax() + DIRECT_SOUND :][: RATE // 2] for each in responses]

    def in_a_room(take: Samples) -> Samples:
        onset, end = rooms.span(take)
        dry = np.pad(take, (LEAD_IN, RATE))[onset : end + LEAD_IN + RATE // 10]
        path = path_through(pick(tails, rng), rng.uniform(2, 16), rng)
        noise = rooms.noise(len(dry), rng, tones) * rooms.loudness(dry) * gain(-rng.uniform(10, 30))
        return np.asarray(fftconvolve(dry, path)[: len(dry)] + noise, np.float32)

    for number, sounds in enumerate([*_people(audio), *(_noises(rng) for _ in range(3))]):
        count, patterns, heard = (3, 2, 3, 1, 2)[number % 5], [], []
        for at, takes in enumerate(sounds):
            taught = [in_a_room(take) if number % 2 else take for take in takes[:count]]
            patterns.append(Pattern(taught if count > 1 else [*taught, slower(taught[0])], network))
            heard += [(at, in_a_room(_in_any_manner(take, rng))) for take in takes[count:]]
        features = (features_of(sound, network, LEAD_IN) for _, sound in heard)
        gaps = np.array([[pattern.shape_gap(one) for pattern in patterns] for one in features])
        yield patterns, gaps, np.array([at for at, _ in heard])


def _people(audio: Path) -> list[Sounds]:
    people: dict[str, dict[str, list[Samples]]] = defaultdict(lambda: defaultdict(list))
    for one in recordings(audio, TRAIN, "arabic", "takes"):
        if not isinstance(take := trim(one.samples), Flaw):
            people[one.speaker][one.text].append(take)
    return [[takes for takes in words.values() if len(takes) > 3] for words in people.values()]


def _noises(rng: np.random.Generator) -> Sounds:
    """Synthetic hums, whistles and clicks, whose takes differ in pitch and in length."""

    def again(sound: Samples) -> Samples:
        changed = manners.slowed(sound, rng.uniform(0.7, 1.4)) if len(sound) > RATE // 5 else sound
        return np.pad(rooms.raised(changed, rng.uniform(0.93, 1.07)), RATE // 5)

    sounds: Sequence[Samples] = [make(rng)[:RATE] for make in _NOISES * 2]
    return [[again(sound) for _ in range(6)] for sound in sounds]


def _in_any_manner(take: Samples, rng: np.random.Generator) -> Samples:
    """In a game, a call is not always made as it was taught."""
    match rng.integers(12):
        case 0:
            return manners.drawn_out(take, rng.uniform(0.2, 0.8))
        case 1:
            return manners.repeated(take, 2, 0.03)
        case 2:
            return rooms.raised(take, rng.uniform(1.03, 1.12))
        case _:
            return take
