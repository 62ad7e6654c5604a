"""The ordinary words, and the near misses, that synthetic voices say for training."""

import gzip
import random
from functools import cache

import pocketsphinx

from training.sayings import CALLS, PROBES
from voice_oink.hearing.recognise.lexicon import DICTIONARY, PHONES, Pronunciation, pronunciations
from voice_oink.hearing.recognise.vocabulary import SPELLINGS

_AS_GOOD_AS_CALLS = ("mew", "mao", "peeps", "pip", "chirp", "raf", "raff", "mah", "bae")
_NEAR_WHEN_SLURRED = ("boing", "going", "doing", "being", "wink", "oops", "whoops")


@cache
def common_words() -> list[str]:
    """English words, the commonest first, by PocketSphinx's language model."""
    model = pocketsphinx.NGramModel.readfile(pocketsphinx.get_model_path("en-us/en-us.lm.bin"))
    entries = gzip.decompress(DICTIONARY.read_bytes()).decode().splitlines()
    words = [word for entry in entries if (word := entry.split()[0]).isalpha() and len(word) > 1]
    return sorted(words, key=lambda word: -model.prob([word]))[:50_000]


def edits(first: Pronunciation, second: Pronunciation) -> int:
    row = list(range(len(second) + 1))
    for at, one in enumerate(first, 1):
        above, row = row, [at]
        for column, other in enumerate(second):
            row.append(min(above[column] + (one != other), above[column + 1] + 1, row[-1] + 1))
    return row[-1]


@cache
def other_words() -> tuple[list[str], list[str]]:
    """Short common words that are no call, and the commonest that are nearest to each call."""
    ways = pronunciations(set(common_words()))
    short = [word for word in common_words() if len(ways[word][0]) <= 6]
    calls = {
        call: [way for some in pronunciations(" ".join(texts).split()).values() for way in some]
        for call, texts in SPELLINGS.items()
    }
    apart = {
        call: {word: min(edits(way, own) for way in ways[word] for own in said) for word in short}
        for call, said in calls.items()
    }
    others = [word for word in short if all(by[word] for by in apart.values())]
    others = [word for word in others if word not in _AS_GOOD_AS_CALLS]
    near = list(_NEAR_WHEN_SLURRED) * 2
    for call, by in apart.items():
        # Few words are one sound from a call with a diphthong, so any that share it stand in.
        vowels = {at for way in calls[call] for at in way if PHONES[at] in ("OY", "AW")}
        alike = [w for w in others if len(w) > 2 and len(ways[w][0]) < 5]
        near += [w for w in alike if by[w] == 1 or (by[w] <= 3 and vowels & set(ways[w][0]))][:45]
    return others[:1500], near


def unlike_any_call(rng: random.Random) -> str:
    """The phones of a made-up word, such as another language might have."""
    vowels = [at for at, phone in enumerate(PHONES) if phone[0] in "AEIOU"]
    others = [at for at in range(len(PHONES)) if at not in vowels]
    others += [PHONES.index(phone) for phone in ("M", "B", "P", "W", "N", "F", "K", "HH")]
    sayings = [way for ways in (*CALLS.values(), *PROBES.values()) for way in ways]
    calls = [tuple(map(PHONES.index, way.phones.split())) for way in sayings]
    while True:
        shape = rng.choice(("CVC", "CVCV", "CVCVC", "VCV", "CVCC", "CCVC", "CVV", "CVCCV"))
        word = tuple(rng.choice(vowels if kind == "V" else others) for kind in shape)
        if min(edits(word, call) for call in calls) > 1:
            return " ".join(PHONES[at] for at in word)
