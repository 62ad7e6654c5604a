"""What naming learns from: the looks that the game's own decoder takes at simulated tables."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from training.doings import Cast
from training.mixes import Mix, scenes
from training.sayings import PROBES
from training.scenes import LENGTH, NOBODY, Scene, Sounded, Surroundings
from training.store import Clip
from training.tables import rows_of_scene
from voice_oink.block import RATE
from voice_oink.errors import OinkError
from voice_oink.heard import Certainty
from voice_oink.hearing.detect.table_network import TableNetwork
from voice_oink.hearing.detect.tape import Look, Tape
from voice_oink.hearing.dsp.layers import Weights
from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.dsp.spectra import CHUNK, STEP
from voice_oink.hearing.listener import Listener, Microphone
from voice_oink.hearing.recognise.acoustic import Network, load_network
from voice_oink.hearing.recognise.rows import prepared, rows_of
from voice_oink.hearing.recognise.scorer import JOINS, PAUSE, Bars, Spot

SENTENCES = ("children", "adults")
REAL = (*SENTENCES, "words", "takes", "arabic", "noises")
_HEARD_OFTEN = {"kokoro": 4, "piper": 2, "spliced": 2, "words": 3, "takes": 3, "arabic": 3}
_UNDECIDED = {"dog bark": ("woof",), "rooster": ("meow", "hee-haw")}
"""Noises that are too like a person's act to be taught as no call."""


@dataclass(frozen=True)
class Span:
    """A call in a look. Times are seconds into the look, and may lie outside it."""

    label: str
    onset: float
    end: float
    taught: bool = True
    """If not, it makes no difference what the call network says of this call."""


@dataclass(frozen=True)
class Episode:
    coded: NDArray[np.uint8]
    scale: tuple[Matrix, Matrix]
    """The least value of each column of `coded`, and its step."""
    seconds: float
    spans: tuple[Span, ...]
    text: str
    """What was said, if that is known and the look holds all of it and nothing else."""
    methods: tuple[str, ...]

    def rows(self, columns: slice = slice(None)) -> Matrix:
        return self.coded[:, columns] * self.scale[1][columns] + self.scale[0][columns]

    @property
    def real(self) -> bool:
        return bool(self.methods) and all(method in REAL for method in self.methods)

    @property
    def is_real_probe(self) -> bool:
        return self.real and self.text in PROBES


def naming_cast(real: Sequence[Clip], made: Sequence[Clip], clatter: Sequence[Clip]) -> Cast:
    singles = (clip for clip in (*real, *made) if clip.method not in SENTENCES)
    shouts = [clip for clip in singles for _ in range(_HEARD_OFTEN.get(clip.method, 1))]
    return Cast(shouts, [clip for clip in real if clip.method in SENTENCES], clatter)


def listen(
    scene: Scene, table: Weights, name: Callable[[int, Look], Sequence[Spot]]
) -> Iterator[Tape]:
    """Hearing's own decoder, with the table network run over all of the scene at once."""
    microphones, numbers = len(scene.own), count(1)
    odds = TableNetwork(table, microphones).judge(rows_of_scene(scene))
    tape, microphone = Tape(microphones, 10), Microphone(solo=scene.table.solo)
    bars = Bars(*[0.0] * len(Bars._fields))
    listeners = [
        Listener(tape, at, microphone, partial(name, at), None, bars, numbers)
        for at in range(microphones)
    ]
    for at in range(0, LENGTH, CHUNK):
        tape.add(scene.heard.samples[:, at : at + CHUNK], odds[at // STEP :][:2])
        for listener in listeners:
            listener.step(0)
        yield tape


def heard_in(scene: Scene, channel: int, look: Look) -> tuple[list[Sounded], list[Sounded]]:
    """The sounds in a look that are this microphone's own, and the others."""
    now = look.now
    near = [(at, one) for at, one in scene.sounds if one.onset < now and one.end > look.start]
    return [one for at, one in near if at == channel], [one for at, one in near if at != channel]


def is_anybodys(scene: Scene, one: Sounded) -> bool:
    """A shared microphone can't tell a bystander from a player."""
    return one.seat == NOBODY and (len(scene.own) == 1 or not scene.table.solo)


@cache
def vosks_network() -> Network:
    if not (network := load_network(Path(os.environ.get("OINK_MODEL", "")))):
        raise OinkError("set OINK_MODEL to the folder of vosk-model-small-en-us-0.15")
    return network


def rows_in(look: Look) -> Matrix:
    return rows_of(vosks_network(), prepared(look.cleaned, ended=look.ended))


def naming_episodes(
    cast: Cast, around: Surroundings, table: Weights, seed: int, how_many: int, mix: Mix
) -> list[Episode]:
    rng, found = np.random.default_rng(seed), []
    for _, scene in zip(range(how_many), scenes(cast, around, mix, rng), strict=False):
        found += [(scene_part, rows_in(look)) for scene_part, look in _looks(scene, table, rng)]
    every = np.concatenate([rows for _, rows in found])
    least, step = every.min(axis=0), np.ptp(every, axis=0) / 255 + np.float32(1e-6)
    return [
        replace(
            episode, coded=((rows - least) / step).round().astype(np.uint8), scale=(least, step)
        )
        for episode, rows in found
    ]


def _looks(scene: Scene, table: Weights, rng: np.random.Generator) -> list[tuple[Episode, Look]]:
    """The decoder is answered with the truth. Whole sentences are added, for the phone network."""
    looks = []

    def name(channel: int, look: Look) -> list[Spot]:
        looks.append((_episode(scene, channel, look), look))
        now, spots = look.now, []
        for one in heard_in(scene, channel, look)[0]:
            if (
                one.clip.method not in SENTENCES
                and one.onset > look.start
                and one.end > now - JOINS
            ):
                over = one.end < now - PAUSE // 2
                counts = Certainty.POSSIBLE if over and one.clip.label else None
                if one.clip.label or (not over and rng.random() < 0.6):
                    spots.append(Spot(one.clip.label, one.onset, one.end, 0, counts, over, True))
        return spots

    sentences = [(at, one) for at, one in scene.sounds if one.clip.method in SENTENCES]
    sentences = [(at, one) for at, one in sentences if at != NOBODY and one.clip.whole]
    for tape in listen(scene, table, name):
        for at, one in sentences:
            if 0 <= tape.now - one.end - PAUSE < CHUNK and one.end - one.onset < 8 * RATE:
                look = tape.look(at, one.onset, one.onset, one.end, ended=True, solo=False)
                looks.append((_episode(scene, at, look), look))
    return looks


def _episode(scene: Scene, channel: int, look: Look) -> Episode:
    own, others = heard_in(scene, channel, look)
    voices, spans = [one for one in own if one.clip.voice], []
    for one in (*own, *others):
        clip, times = one.clip, ((one.onset - look.start) / RATE, (one.end - look.start) / RATE)
        # A neighbour's call is no call here. With nobody's voice beside it, the scorer says so.
        if one in others and voices and not is_anybodys(scene, one):
            continue
        untaught = [*_UNDECIDED.get(clip.text, ()), *(set(clip.text.split()) & set(PROBES))]
        spans += [Span(label, *times, False) for label in untaught if label != clip.label]
        if clip.label:
            spans.append(Span(clip.label, *times, one in own and clip.method not in REAL))
    now, text = look.now, ""
    if len(voices) == 1 and (one := voices[0]).clip.whole and one.clip.method != "noises":
        text = one.clip.text * (one.onset >= look.start and one.end <= now and look.ended)
    nothing, methods = np.zeros(0, np.float32), tuple(one.clip.method for one in voices)
    seconds = len(look.cleaned) / RATE
    return Episode(np.zeros(0, np.uint8), (nothing, nothing), seconds, tuple(spans), text, methods)
