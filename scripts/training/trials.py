"""What the scorer learns from: the networks' proposals for speakers that they have never met."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

import numpy as np

from training.chance import pick
from training.doings import Cast
from training.episodes import SENTENCES, heard_in, is_anybodys, listen, rows_in
from training.fit_calls import OUTPUTS
from training.mixes import Mix, scenes
from training.sayings import PROBES
from training.scenes import LENGTH, Scene, Sounded, Surroundings
from training.words import common_words
from voice_oink.block import RATE
from voice_oink.heard import Command
from voice_oink.hearing.commands import PHRASES
from voice_oink.hearing.detect.tape import Look
from voice_oink.hearing.dsp.layers import Weights
from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.recognise.cues import DRILLED, Proposal, Proposer
from voice_oink.hearing.recognise.scorer import JOINS, Spot
from voice_oink.hearing.recognise.vocabulary import SPELLINGS, UH_UH, vocabulary

_DOG_FOR_A_WOOF = 0.3  # A real dog is half of what a good imitation is: it may win, and no more.


class Listening(StrEnum):
    """What was listened for."""

    GAME = "game"
    PROBES = "probes"
    WORDS = "words"


@dataclass(frozen=True)
class Happening:
    """Something that a player did, which should be named rightly or not at all."""

    label: str
    text: str
    method: str
    alone: bool
    """Whether no other voice was near it, on any microphone."""


@dataclass(frozen=True)
class Trial:
    listening: Listening
    meaning: str
    cues: Matrix
    agreed: bool
    right: float
    clear: bool
    cause: tuple[int, int]
    """The scene, and the number of what happened there. For what is nobody's it is negative."""


@dataclass(frozen=True)
class Trials:
    trials: list[Trial]
    happenings: dict[tuple[int, int], Happening]
    owners: list[tuple[float, bool, bool]]
    """For each sound that opened: the odds that it was its microphone's own, whether it was, and
    whether a microphone was away."""
    hours: float


def scorer_trials(
    cast: Cast,
    around: Surroundings,
    table: Weights,
    calls: Weights,
    phones: Weights,
    seed: int,
    how_many: int,
    mix: Mix,
) -> Trials:
    rng = np.random.default_rng(seed)
    made = Trials([], {}, [], how_many * LENGTH / RATE / 3600)

    def proposer(words: Sequence[str], drilled: Sequence[str]) -> Proposer:
        phrases = vocabulary(words, commands=drilled is DRILLED).phrases(lambda _: True)
        return Proposer(phrases, (calls, phones), drilled)

    fixed = {
        Listening.GAME: proposer(list(SPELLINGS), DRILLED),
        Listening.PROBES: proposer(list(PROBES), OUTPUTS),
    }
    every = scenes(cast, around, mix, rng)
    for number, scene in zip(range(seed * 10_000, seed * 10_000 + how_many), every, strict=False):
        said = [
            one.clip for _, one in scene.sounds if one.clip.text and one.clip.method != "noises"
        ]
        said += [pick(cast.talk, rng) for _ in range(3)]
        words = sorted({pick(clip.text.split(), rng) for clip in said} & _spellable())
        words = [str(word) for word in rng.permutation(words or ["seven"])[:8]]
        _collect(made, number, scene, table, fixed | {Listening.WORDS: proposer(words, ())})
    return made


@cache
def _spellable() -> frozenset[str]:
    """Nobody searches for the commonest words, such as "the", but for a few that are orders."""
    return frozenset([*common_words()[60:], "yes", "no", "go", "up", "on"])


def _collect(
    made: Trials, number: int, scene: Scene, table: Weights, proposers: dict[Listening, Proposer]
) -> None:
    sounds = [one for _, one in scene.sounds]
    for at, (owner, one) in enumerate(scene.sounds):
        if owner >= 0:
            alone = not any(_near(one, other) for other in sounds if other.clip.voice)
            made.happenings[number, at] = Happening(
                one.clip.label, one.clip.text, one.clip.method, alone
            )

    def name(channel: int, look: Look) -> list[Spot]:
        own, others = heard_in(scene, channel, look)
        rows, now, spots = rows_in(look), look.now, []
        if look.onset is not None and look.ended and not any(is_anybodys(scene, o) for o in others):
            real = any(one.onset < look.end and one.end > look.onset for one in own)
            made.owners.append((look.ownership(look.onset, look.end), real, look.away))
        mine = [one for at, one in scene.sounds if at == channel and one.clip.voice]
        for listening, proposer in proposers.items():
            for each in (p for p in proposer.proposals(look, rows) if p.meaning != UH_UH):
                if listening is Listening.GAME and each.under_way and now - each.end < JOINS:
                    spots.append(Spot(each.meaning, each.start, each.end, under_way=True))
                anybodys = [one for one in others if is_anybodys(scene, one)]
                if any(_truth(each, one, listening, now) != 0 for one in anybodys):
                    continue
                for cause, right in _judged(each, own, listening, now):
                    clear = right == 1 and not any(cause and _near(cause, one) for one in mine)
                    at = sounds.index(cause) if cause else -1 - channel - 8 * (each.start // RATE)
                    made.trials.append(
                        Trial(
                            listening,
                            each.meaning,
                            each.cues,
                            each.agreed,
                            right,
                            clear,
                            (number, at),
                        )
                    )
        return spots

    for _ in listen(scene, table, name):
        pass


def _near(one: Sounded, other: Sounded) -> bool:
    return other is not one and other.end > one.onset - RATE and other.onset < one.end + RATE // 8


def _judged(
    proposal: Proposal, own: Sequence[Sounded], listening: Listening, now: int
) -> Iterator[tuple[Sounded | None, float]]:
    """What the proposal was heard in, and how right it is. Nothing, if that can't be told."""
    overlaps = {one: min(one.end, proposal.end) - max(one.onset, proposal.start) for one in own}
    truths = {one: _truth(proposal, one, listening, now) for one in own if overlaps[one] > 0}
    if cause := next((one for one, truth in truths.items() if truth), None):
        yield cause, truths[cause] or 0
    elif None not in truths.values():
        yield max(truths, key=overlaps.__getitem__, default=None), 0


def _truth(proposal: Proposal, one: Sounded, listening: Listening, now: int) -> float | None:
    clip, meaning = one.clip, proposal.meaning
    words = clip.text.split()
    if isinstance(meaning, Command):
        if clip.method in SENTENCES or clip.text not in PHRASES[meaning]:
            return None if any(phrase in clip.text for phrase in PHRASES[meaning]) else 0
        return 1 if one.end - RATE // 8 <= now else None  # Its last consonant may be faint.
    if clip.label == meaning or (set(words) == {meaning} and clip.method != "noises"):
        return 1
    if clip.text == "dog bark":
        return _DOG_FOR_A_WOOF * (meaning == "woof")
    unknown = not words and clip.label and listening is Listening.WORDS
    return None if unknown or meaning in clip.text else 0
