"""Players who teach the game some sounds, and then make them again in play."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from bench import manners, rooms
from bench.corpus import TRAIN, Recording, recordings
from scipy.signal import fftconvolve

from training import noises
from training.chance import between, pick
from training.devices import coloured
from training.sayings import SAID, YELLED
from training.vocoder import acted, analysed
from voice_oink.block import RATE, Samples
from voice_oink.hearing.detect.tape import LEAD_IN
from voice_oink.table.audio.acoustics import gain, path_through

SOUNDS, TAUGHT, PLAYED = 8, 3, 2
"""Each player's sounds, and the takes of each."""

_TAKES = TAUGHT + PLAYED
_VOICED = (noises.hum, noises.hum, noises.whistle, noises.chirp)
_NOISES = (*_VOICED, noises.knock, noises.snort, noises.cough, noises.hiss)


@dataclass(frozen=True)
class Retakes:
    """One player's takes of one sound."""

    text: str
    """Empty if it is like nobody else's."""
    taught: list[Samples]
    played: list[Samples]
    """Each begins `LEAD_IN` before its onset."""


def players(
    audio: Path, part: str, seed: int, count: int, *, calm: bool = False
) -> Iterator[list[Retakes]]:
    """`calm` ones make each sound as they taught it, alone and at the same microphone."""
    rng = np.random.default_rng(seed)
    people, room = _People(audio, part, rng), _Room(audio, part, rng)
    lively = [people.steady, people.excited, people.team, people.phrases, people.noises]
    kinds = [people.steady] * 3 + [people.noises] if calm else [*lively, *lively[:2]]
    for number in range(count):
        sounds = kinds[number % len(kinds)]()
        at_the_table, own_microphone = rng.random() < 0.6, rng.random() < 0.5 or calm
        player = []
        for text, takes in sounds:
            taught = [room.heard(t) if at_the_table else t for t in takes[:TAUGHT]]
            # In a race, a rival joins in, and mostly with the same call.
            rivals = people.saying(text) or takes[:TAUGHT]
            later = (t if calm else _in_play(t, pick(rivals, rng), rng) for t in takes[TAUGHT:])
            played = [room.heard(take, other=not own_microphone) for take in later]
            player.append(Retakes(text, taught, played))
        yield player


Sounds = Iterator[tuple[str, list[Samples]]]


class _People:
    """Each method gives a player of one kind: their sounds, with the dry takes of each."""

    def __init__(self, audio: Path, part: str, rng: np.random.Generator) -> None:
        self._rng = rng
        repeats, words = recordings(audio, part, "arabic"), recordings(audio, part, "words")
        self._repeaters = list(_grouped(repeats, lambda one: one.speaker).values())
        self._words = _grouped([*repeats, *words], lambda one: one.text)
        sentences = recordings(audio, part, "children", "adults")
        self._readers = list(_grouped(sentences, lambda one: one.speaker).values())
        self._noises = recordings(audio, part, "noises", "animals")

    def saying(self, text: str) -> list[Samples]:
        others = self._words.get(text)
        return [manners.trimmed(pick(others, self._rng).samples)] if others else []

    def steady(self) -> Sounds:
        return self._some(_grouped(pick(self._repeaters, self._rng), lambda one: one.text))

    def excited(self) -> Sounds:
        return ((text, list(map(self._excited, takes))) for text, takes in self.steady())

    def team(self) -> Sounds:
        """Every take is another person's."""
        return self._some(self._words)

    def phrases(self) -> Sounds:
        reader = pick(self._readers, self._rng)
        for at in self._rng.permutation(max(len(reader), SOUNDS))[:SOUNDS]:
            phrase = self._piece(reader[at % len(reader)].samples)
            yield "", [self._excited(phrase) for _ in range(_TAKES)]

    def noises(self) -> Sounds:
        """Synthetic hums, whistles and clicks, and real barks and coughs."""
        for make in _NOISES:
            real = self._rng.random() < 0.3
            sound = self._piece(pick(self._noises, self._rng).samples) if real else make(self._rng)
            yield "", [self._again(sound[:RATE]) for _ in range(_TAKES)]

    def _some(self, words: dict[str, list[Recording]]) -> Sounds:
        texts = [text for text, takes in words.items() if len(takes) >= _TAKES]
        for text in self._rng.permutation(texts)[:SOUNDS].tolist():
            chosen = self._rng.permutation(len(words[text]))[:_TAKES]
            yield text, [manners.trimmed(words[text][at].samples) for at in chosen]

    def _excited(self, take: Samples) -> Samples:
        manner = pick((SAID, YELLED, YELLED, None), self._rng)
        return acted(analysed(take), manner, self._rng) if manner else take

    def _again(self, sound: Samples) -> Samples:
        longer = between(0.7, 1.4, self._rng)
        changed = manners.slowed(sound, longer) if len(sound) > RATE // 5 else sound
        return np.pad(rooms.raised(changed, self._rng.uniform(0.92, 1.08)), RATE // 5)

    def _piece(self, samples: Samples) -> Samples:
        """About a word's length, from where the sound swells."""
        level = samples[: len(samples) // 800 * 800].reshape(-1, 800).std(axis=1, dtype=float)
        rises = np.maximum(np.diff(level, prepend=0), 0) ** 2
        first = max(800 * (int(self._rng.choice(len(rises), p=rises / rises.sum())) - 2), 0)
        piece = samples[first : first + round(self._rng.uniform(0.35, 0.8) * RATE)]
        edge = np.minimum(np.arange(len(piece), dtype=np.float32) / 400, 1)
        return np.pad(piece * edge * edge[::-1], RATE // 16)


def _grouped(
    some: Sequence[Recording], key: Callable[[Recording], str]
) -> dict[str, list[Recording]]:
    groups = defaultdict(list)
    for one in some:
        groups[key(one)].append(one)
    return dict(groups)


def _in_play(take: Samples, rival: Samples, rng: np.random.Generator) -> Samples:
    """In a game, a call is not always made as it was taught, nor alone."""
    match rng.integers(12):
        case 0:
            return manners.drawn_out(take, rng.uniform(0.2, 0.8))
        case 1:
            return manners.repeated(take, 2, 0.03)
        case 2:
            return rooms.raised(take, rng.uniform(1.03, 1.12))
        case 3 | 4 | 5:
            level = rooms.loudness(take) / rooms.loudness(rival) * gain(rng.uniform(-6, 2))
            late = rooms.span(take)[0] + round(rng.uniform(0.05, 0.35) * RATE)
            joining = np.pad(rival[rooms.span(rival)[0] :] * np.float32(level), (late, len(take)))
            joining[: len(take)] += take
            return joining
        case _:
            return take


class _Room:
    def __init__(self, audio: Path, part: str, rng: np.random.Generator) -> None:
        self._rng, self._tones = rng, rooms.backgrounds(audio, part)
        measured = recordings(audio, TRAIN, "rooms")
        self._tails = [rooms.tail_of(room.samples)[: RATE // 2] for room in measured]

    def heard(self, take: Samples, *, other: bool = False) -> Samples:
        """Perhaps by an `other` microphone than the one that recorded it."""
        rng, (onset, end) = self._rng, rooms.span(take)
        dry = np.pad(take, (LEAD_IN, RATE))[onset : end + LEAD_IN + RATE // 10]
        path = path_through(pick(self._tails, rng), rng.uniform(2, 16), rng)
        noise = rooms.noise(len(dry), rng, self._tones) * gain(-rng.uniform(12, 35))
        wet = fftconvolve(dry, path)[: len(dry)] + noise * rooms.loudness(dry)
        return np.asarray(coloured(wet[None], rng)[0] if other else wet, np.float32)
