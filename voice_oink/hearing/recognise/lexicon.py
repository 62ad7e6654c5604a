"""How words are pronounced, from the CMU Pronouncing Dictionary."""

import gzip
from collections.abc import Collection
from functools import lru_cache
from itertools import chain, islice, product
from pathlib import Path

PHONES = """
    AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH UH UW V W Y
    Z ZH
""".split()  # noqa: SIM905

SOUNDS = 1 + len(PHONES)
"""Silence and the phones. A frame has a score for each beginning, then for each going on."""

DICTIONARY = Path(__file__).with_name("cmudict.gz")
"""PocketSphinx's `cmudict-en-us.dict`, unchanged, under the terms in `cmudict.LICENSE`.

It is kept here because PocketSphinx has no wheel for the newest Pythons, and the `cmudict` package
is under the GPL. It is read line by line: as a whole it would take tens of megabytes.
"""

_MOST_WAYS = 8  # A phrase's pronunciations multiply, and each takes time to match. A guess.

Pronunciation = tuple[int, ...]
"""Positions in `PHONES`."""

# The dictionary lacks some animal noises, and spells others out letter by letter.
_NOISES = {
    "oink": ("OY NG K",),
    "baa": ("B AE", "B AA"),
    "ba": ("B AE", "B AA"),
    "woof": ("W UH F", "W UW F"),
    "meow": ("M IY AW", "M Y AW"),
    "miaow": ("M IY AW",),
    "cheep": ("CH IY P",),
    "haw": ("HH AO", "HH AA"),
}


def pronunciations(words: Collection[str]) -> dict[str, list[Pronunciation]]:
    """Each word's pronunciations. A word that the dictionary lacks is left out."""
    return _looked_up(frozenset(words))


@lru_cache(maxsize=8)  # Each game asks for the same words again, and reading takes 0.3 s.
def _looked_up(words: frozenset[str]) -> dict[str, list[Pronunciation]]:
    found = {word: list(_NOISES[word]) for word in words if word in _NOISES}
    if rest := {word for word in words if word not in found}:
        with gzip.open(DICTIONARY, "rt", encoding="utf-8") as entries:
            for entry in entries:
                spelling, _, phones = entry.partition(" ")
                if (word := spelling.partition("(")[0]) in rest:
                    found.setdefault(word, []).append(phones)
    return {
        word: [tuple(map(PHONES.index, phones.split())) for phones in ways]
        for word, ways in found.items()
    }


def ways_to_say(phrases: Collection[str]) -> dict[str, list[Pronunciation]]:
    """The same for phrases of one word or more."""
    words = pronunciations({word for phrase in phrases for word in phrase.split()})
    return {
        phrase: [tuple(chain(*parts)) for parts in islice(product(*ways), _MOST_WAYS)]
        for phrase in phrases
        if all(ways := [words.get(word, []) for word in phrase.split()])
    }
