"""What the synthetic voices say for training: calls, commands, and words that are neither."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from bench.corpus import TRAIN
from bench.engines import Line, spoken
from bench.manners import trimmed
from bench.synthetic import voices

from training.sayings import (
    ABROAD,
    CALLS,
    FOREIGN_WORDS,
    HELD,
    LAUGHS,
    MONKEY,
    NEAREST,
    PROBES,
    SAID,
    TABLE_TALK,
    YELLED,
    Saying,
)
from training.words import other_words
from voice_oink.block import Samples
from voice_oink.hearing.commands import PHRASES
from voice_oink.hearing.recognise.decoys import NEAR_COMMANDS
from voice_oink.hearing.recognise.vocabulary import UH_UH

ANY_WORD = Saying("", "", (SAID, SAID, YELLED, YELLED, HELD))
LAUGH = "laugh"


class _Share(NamedTuple):
    """How much each voice of an engine says."""

    calls: int
    """Takes of each call in English, and then in other languages."""
    abroad: int
    words: int
    nearest: int
    foreign: int
    commands: int


# Kokoro is the most lifelike, and takes most of a second for a word.
_SHARES = {
    "espeak": _Share(6, 4, 60, 24, 50, 24),
    "flite": _Share(20, 0, 300, 160, 0, 80),
    "piper": _Share(20, 0, 260, 160, 0, 100),
    "kokoro": _Share(3, 1, 8, 12, 10, 8),
}


@dataclass(frozen=True)
class Spoken:
    label: str
    saying: Saying
    voice: str
    samples: Samples


def some_word(rng: random.Random) -> str:
    """A common word, a near miss of a call, or table talk."""
    common, near = other_words()
    while (
        word := rng.choice(rng.choice([common, near, near, near, TABLE_TALK, TABLE_TALK]))
    ) in PROBES:
        pass
    return word


def synthetic_speech(part: str) -> Iterator[Spoken]:
    """The tuning voices say every other line, since the scorer needs less than the networks."""
    for voice in voices(part):
        lines = list(enumerate(_script(voice)))[:: 1 if part == TRAIN else 2]
        for at, (label, saying, language, text) in lines:
            rng, (engine, name) = random.Random(f"{voice} {at}"), voice.split(":")
            native = f"{engine}:{language}+{name.split('+')[-1]}" if language else voice
            speed, pitch = round(rng.uniform(0.55, 1.15), 2), round(rng.uniform(0.85, 1.35), 2)
            line = Line(native, text + rng.choice("!!."), speed, pitch)
            yield Spoken(label, saying, voice, trimmed(spoken(line)))


def _script(voice: str) -> Iterator[tuple[str, Saying, str, str]]:
    """Each line's label and saying, then its language unless that is English, and its text."""
    share, rng = _SHARES[voice.split(":")[0]], random.Random(voice)

    def some(label: str, ways: tuple[Saying, ...], count: int) -> list[tuple[str, Saying]]:
        return [(label, way) for way in rng.choices(ways, [way.weight for way in ways], k=count)]

    said = [(label, ways[0]) for label, ways in (*CALLS.items(), *PROBES.items())]
    for call, ways in CALLS.items():
        said += some(call, ways, share.calls - 1)
    for word, ways in PROBES.items():
        said += some(word, ways, share.calls // 2)
    said += some(UH_UH, MONKEY, share.calls // 2) + some(LAUGH, LAUGHS, share.calls // 2)
    words = [*(some_word(rng) for _ in range(share.words)), *rng.choices(NEAREST, k=share.nearest)]
    said += [("", replace(ANY_WORD, text=word)) for word in words]
    yield from ((label, saying, "", saying.text) for label, saying in said)
    for call, names in ABROAD.items():
        for language, text in (name.split(" ", 1) for name in rng.sample(names, share.abroad)):
            yield call, Saying("", "", CALLS[call][0].manners), language, text
    for language, text in (word.split() for word in rng.sample(FOREIGN_WORDS, share.foreign)):
        yield "", replace(ANY_WORD, manners=(SAID, SAID, YELLED)), language, text
    phrases = [phrase for ways in PHRASES.values() for phrase in ways]
    for phrase in rng.choices([*phrases, *phrases, *NEAR_COMMANDS], k=share.commands):
        yield "", Saying(phrase, "", (SAID, SAID, YELLED)), "", phrase
