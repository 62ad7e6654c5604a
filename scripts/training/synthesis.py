"""The tuning voices' synthetic speech: calls, and words that are none."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bench.engines import Line, synthesised
from bench.manners import trimmed
from bench.synthetic import lines, voices

from training.sayings import (
    ABROAD,
    CALLS,
    HELD,
    MONKEY,
    NEAREST,
    PROBES,
    SAID,
    TABLE_TALK,
    YELLED,
    Saying,
)
from training.store import Clip, cached
from training.words import other_words
from voice_oink.block import Samples
from voice_oink.hearing.commands import PHRASES
from voice_oink.hearing.recognise.call_network import UH_UH

# For each voice: takes of each call, other words, and the nearest. The slower engines say less.
_SHARES = {
    "espeak": (6, 90, 16),
    "flite": (20, 320, 120),
    "piper": (20, 220, 120),
    "kokoro": (1, 5, 0),
}
_TAKES_ABROAD = 4
_COMMAND_TAKES = {"espeak": 1, "flite": 4, "piper": 5, "kokoro": 0}
ANY_WORD = Saying("", "", (SAID, SAID, YELLED, YELLED, HELD))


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


def _script(voice: str) -> Iterator[tuple[str, Saying, Line]]:
    engine, rng = voice.split(":")[0], random.Random(voice)
    takes, words, nearest = _SHARES[engine]
    said = [(call, ways[0]) for call, ways in CALLS.items()]
    for call, ways in CALLS.items():
        said += [(call, way) for way in rng.choices(ways, [w.weight for w in ways], k=takes - 1)]
    probes = [(word, ways[0]) for word, ways in PROBES.items()]
    said += probes * (takes // 2) or [rng.choice(probes)]
    said += [(UH_UH, way) for way in rng.choices(MONKEY, [w.weight for w in MONKEY], k=takes - 1)]
    said += [("", replace(ANY_WORD, text=some_word(rng))) for _ in range(words)]
    said += [("", replace(ANY_WORD, text=word)) for word in rng.choices(NEAREST, k=nearest)]
    texts = [saying.text for _, saying in said]
    for (label, saying), line in zip(said, lines(voice, texts), strict=True):
        yield label, saying, line
    if engine == "espeak":
        yield from _abroad(voice, rng)


def _abroad(voice: str, rng: random.Random) -> Iterator[tuple[str, Saying, Line]]:
    for call, ways in ABROAD.items():
        for take, way in enumerate(rng.sample(ways, _TAKES_ABROAD)):
            language, text = way.split(" ", 1)
            native = f"espeak:{language}+{voice.split('+')[1]}"
            saying = Saying("", "", CALLS[call][0].manners)
            yield call, saying, next(lines(native, [text], take))
            # Or a foreign accent would be enough to make a call.
            yield "", ANY_WORD, next(lines(native, [rng.choice(other_words()[0])], take))


def synthetic_speech() -> Iterator[Spoken]:
    for engine in _SHARES:
        own = [voice for voice in voices("tune") if voice.startswith(engine)]
        script = [(voice, *entry) for voice in own for entry in _script(voice)]
        said = [line for *_, line in script]
        clips = cached(engine, said, lambda: [trimmed(synthesised(line)) for line in said])  # noqa: B023
        for (voice, label, saying, _), clip in zip(script, clips, strict=True):
            yield Spoken(label, saying, voice, clip)


def synthetic_commands() -> list[Clip]:
    phrases = [phrase for ways in PHRASES.values() for phrase in ways]
    said = [
        (phrase, line)
        for voice in voices("tune")
        for take in range(_COMMAND_TAKES[voice.split(":")[0]])
        for phrase, line in zip(phrases, lines(voice, phrases, take), strict=True)
    ]
    return cached(
        "commands",
        said,
        lambda: [
            Clip("", line.voice, "command", trimmed(synthesised(line)), text) for text, line in said
        ],
    )
