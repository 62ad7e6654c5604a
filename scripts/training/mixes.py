"""The kinds of scene that each part of hearing learns from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from training.doings import Cast, Doings
from training.sayings import CALLS
from training.scenes import Scene, Surroundings, recorded
from training.seating import some_table
from voice_oink.block import RATE
from voice_oink.hearing.recognise.vocabulary import UH_UH


@dataclass(frozen=True)
class Mix:
    doings: Mapping[str, float]
    """How often each of the methods of `Doings` is chosen."""
    microphones: tuple[float, ...]
    """The chances of one, of two, and so on."""
    pauses: tuple[float, float] = (0.2, 1.6)
    announced: float = 0.15
    """The chance that the game speaks."""
    composed: float = 0.1
    """The chance that the table stands in no room, as when a developer lays clips on channels."""
    hissing: float = 0.0
    """The chance that the room's noise is white, which hides a word's consonants."""
    drawn_out: float = 0.0
    """The share of the shouts whose vowel is held for up to two seconds."""
    calls: int = 1
    """How many times as often as other shouts the calls are picked."""


def _shares(**doings: float) -> dict[str, float]:
    return doings


TABLE = Mix(
    _shares(alone=22, race=42, talk=4, after_talk=6, before_talk=1, over_talk=9)
    | _shares(bystander=3, clatter=6, clatter_and_shout=7),
    microphones=(0.16, 0.4, 0.24, 0.12, 0.04, 0.04),
    announced=0.28,
)
"""Mostly races, for the table network."""

EVENING = Mix(
    _shares(alone=52, race=13, talk=9, after_talk=7, before_talk=2, over_talk=11)
    | _shares(clatter=2, clatter_and_shout=3),
    microphones=(0.52, 0.38, 0.1),
    pauses=(0.3, 1.6),
)
"""Calls among talk and other words, for naming."""

DRILL = Mix(
    _shares(alone=60, race=17, after_talk=11, before_talk=2, over_talk=7),
    microphones=(0.6, 0.4),
    pauses=(0.35, 0.9),
    announced=0.04,
    composed=0.25,
    calls=2,
)
"""Many calls for little work, since the call network needs more of them than an evening has."""

CROWDED = Mix(
    _shares(alone=48, race=28, after_talk=18, over_talk=6),
    microphones=(1,),
    pauses=(0.35, 0.9),
    announced=0,
    composed=0.15,
    hissing=0.5,
    drawn_out=0.1,
    calls=3,
)
"""What is hardest to name on one microphone, for the end of naming's training."""

UNHURRIED = replace(
    EVENING,
    doings={**EVENING.doings, "bystander": 4},
    pauses=(0.5, 2.2),
    announced=0.08,
    hissing=0.15,
    drawn_out=0.04,
    calls=2,
)
"""For the scorer, which weighs the talk around a sound, and so needs a game's own pauses."""

TALK = replace(UNHURRIED, doings={"talk": 1})

OVERLAPPED = replace(
    CROWDED,
    doings=_shares(alone=30, race=36, after_talk=4, over_talk=26, talk=4),
    pauses=UNHURRIED.pauses,
    announced=0.08,
    hissing=0.2,
    drawn_out=0.04,
)
"""Two voices on one microphone, so that the scorer learns how little shows of either."""


def scenes(cast: Cast, around: Surroundings, mix: Mix, rng: np.random.Generator) -> Iterator[Scene]:
    calls = [clip for clip in cast.shouts if clip.label in (*CALLS, UH_UH)] * (mix.calls - 1)
    cast = replace(cast, shouts=[*cast.shouts, *calls])
    doings = Doings(cast, mix.doings, rng, mix.pauses, mix.drawn_out)
    white = replace(around, tones=[np.random.default_rng(0).standard_normal(8 * RATE, np.float32)])
    while True:
        microphones = 1 + int(rng.choice(len(mix.microphones), p=mix.microphones))
        table = some_table(microphones, around.tails, rng, mix.composed)
        sounds = list(doings.scene(len(table.seats)))
        room = white if mix.hissing and rng.random() < mix.hissing else around
        announced = mix.announced / (1 if microphones <= 2 else 3)  # Its filter is slow on many.
        yield recorded(table, sounds, room, rng, announced)
