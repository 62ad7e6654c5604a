"""The ordinary words, and the near misses, that synthetic voices say for training."""

import gzip
import random
from functools import cache

import pocketsphinx
from bench.engines import Line
from bench.synthetic import call_lines, lines, voices

from voice_oink.hearing.commands import PHRASES
from voice_oink.hearing.recognise.lexicon import DICTIONARY, Pronunciation, pronunciations
from voice_oink.hearing.recognise.vocabulary import SPELLINGS

# How many takes of every call, and how many other words: the slower engines say less.
_SHARES = {"espeak": (2, 80), "flite": (6, 500), "piper": (12, 900), "kokoro": (1, 24)}
_TABLE_TALK = ("uh uh", "uh oh", "ha ha", "hee hee", "oh no", "my turn", "me too", "come on")


@cache
def common_words() -> list[str]:
    """English words, the commonest first, by PocketSphinx's language model."""
    model = pocketsphinx.NGramModel.readfile(pocketsphinx.get_model_path("en-us/en-us.lm.bin"))
    entries = gzip.decompress(DICTIONARY.read_bytes()).decode().splitlines()
    words = [word for entry in entries if (word := entry.split()[0]).isalpha() and len(word) > 1]
    return sorted(words, key=lambda word: -model.prob([word]))[:12_000]


def edits(first: Pronunciation, second: Pronunciation) -> int:
    row = list(range(len(second) + 1))
    for at, one in enumerate(first, 1):
        above, row = row, [at]
        for column, other in enumerate(second):
            row.append(min(above[column] + (one != other), above[column + 1] + 1, row[-1] + 1))
    return row[-1]


@cache
def other_words() -> tuple[list[str], list[str]]:
    """Short common words that are no call, and those that are one sound away from a call."""
    spellings = {word for ways in SPELLINGS.values() for way in ways for word in way.split()}
    calls = [way for ways in pronunciations(spellings).values() for way in ways]
    ways = pronunciations(set(common_words()))
    short = [word for word in common_words() if len(ways[word][0]) <= 6]
    apart = {word: min(edits(way, call) for way in ways[word] for call in calls) for word in short}
    return [w for w in short if apart[w]][:1500], [w for w in short if apart[w] == 1][:250]


def training_lines() -> list[tuple[str | None, Line]]:
    """All that the tuning voices say, each with its call if it is one."""
    common, near = other_words()
    phrases = [*_TABLE_TALK, *(phrase for ways in PHRASES.values() for phrase in ways)]
    said: list[tuple[str | None, Line]] = []
    for voice in voices("tune"):
        takes, count = _SHARES[voice.split(":")[0]]
        said += [line for take in range(takes) for line in call_lines(voice, take)]
        rng = random.Random(voice)
        texts = rng.choices(common[:300], k=count // 4) + rng.choices(common, k=count // 3)
        texts += rng.choices(near, k=count // 3) + rng.choices(phrases, k=count // 10)
        texts += phrases * (takes // 2)
        said += [(None, line) for line in lines(voice, texts)]
    return said
