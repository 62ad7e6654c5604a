# ruff: noqa: RUF001
"""English text as the phonetic signs that the natural voice was trained on.

Its makers use eSpeak NG for this, which is under the GPL and missing where this voice is most
needed. The pronouncing dictionary has the sounds but not the stress, which rules supply.
"""

import gzip
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

# Each as it is without the stress, and with it.
_VOWELS = {
    "AA": ("ɑː", "ɑː"), "AE": ("æ", "æ"), "AH": ("ə", "ʌ"), "AO": ("ɔː", "ɔː"),
    "AW": ("aʊ", "aʊ"), "AY": ("aɪ", "aɪ"), "EH": ("ɛ", "ɛ"), "ER": ("ɚ", "ɜː"),
    "EY": ("eɪ", "eɪ"), "IH": ("ɪ", "ɪ"), "IY": ("i", "iː"), "OW": ("oʊ", "oʊ"),
    "OY": ("ɔɪ", "ɔɪ"), "UH": ("ʊ", "ʊ"), "UW": ("uː", "uː"),
}  # fmt: skip
_CONSONANTS = {
    "CH": "tʃ", "DH": "ð", "G": "ɡ", "HH": "h", "JH": "dʒ", "NG": "ŋ", "R": "ɹ", "SH": "ʃ",
    "TH": "θ", "Y": "j", "ZH": "ʒ",
}  # fmt: skip
"""The others are their own letter."""

_WEAK = set("a an and are as at be by for has in is it of or that the to was with your".split())  # noqa: SIM905
_STRESS_ON_SECOND = re.compile(
    r"a(g|sl|n[on]|w|b|h|l[or])|be(f|g|h|t[w])|re(m|co.ded|p[el]|c[e])|mis(t|u)|com(p|m)|ex[cp]"
    r"|to(d|n|g|mor)|ele|hel+o|good(b|n)|undo|(thir|four|fif|six|eigh|nine)teen"
)

# For names that the dictionary lacks. The first spelling that fits is taken.
_SPELLINGS = {
    "tch": "CH", "ch": "CH", "sh": "SH", "th": "TH", "ph": "F", "ng": "NG", "ck": "K", "qu": "K W",
    "ee": "IY", "ea": "IY", "oo": "UW", "ou": "UW", "ai": "EY", "ay": "EY", "a": "AA", "e": "EH",
    "i": "IY", "o": "OW", "u": "UW", "y": "IY", "c": "K", "h": "HH", "j": "JH", "q": "K",
    "x": "K S",
}  # fmt: skip

_ONES = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen
""".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_SAID = {"+": " plus ", "=": " makes "}


def read_dictionary(path: Path) -> dict[str, str]:
    with gzip.open(path, "rt", encoding="utf-8") as entries:
        return dict(entry.rstrip().split(" ", 1) for entry in entries)


def to_ipa(text: str, dictionary: Mapping[str, str]) -> str:
    text = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
    text = re.sub(r"\d+(\.\d+)?|[+=]", lambda found: _in_words(found[0]), text)
    words = re.findall(r"([a-z]+(?:'[a-z]+)?)[^a-z,.!?:]*([,.!?:]?)", text)
    return " ".join(_word(word, dictionary) + mark for word, mark in words)


def _word(word: str, dictionary: Mapping[str, str]) -> str:
    phones = (dictionary.get(word) or _as_spelt(word)).split()
    vowels = [at for at, phone in enumerate(phones) if phone in _VOWELS]
    later = len(vowels) > 1 and _STRESS_ON_SECOND.match(word)
    stressed = None if word in _WEAK or not vowels else vowels[1 if later else 0]
    return "".join(
        "ˈ" * (at == stressed) + _VOWELS[phone][at == stressed]
        if phone in _VOWELS
        else _CONSONANTS.get(phone, phone.lower())
        for at, phone in enumerate(phones)
    )


def _as_spelt(word: str) -> str:
    single = re.sub(r"([^aeiou])\1", r"\1", word)
    parts = re.findall("|".join([*_SPELLINGS, "[a-z]"]), single)
    return " ".join(_SPELLINGS.get(part, part.upper()) for part in parts)


def _in_words(number: str) -> str:
    if number in _SAID:
        return _SAID[number]
    whole, point, fraction = number.partition(".")
    said = _whole(int(whole)) if len(whole) <= 4 else _digits(whole)
    return f" {said} point {_digits(fraction)}" if point else f" {said}"


def _digits(digits: str) -> str:
    return " ".join(_ONES[int(digit)] for digit in digits)


def _whole(number: int) -> str:
    if number < len(_ONES):
        return _ONES[number]
    size, name = (1000, "thousand") if number >= 1000 else (100, "hundred")
    if number >= size:
        first, rest = f"{_ONES[number // size]} {name}", number % size
    else:
        first, rest = _TENS[number // 10 - 2], number % 10
    return f"{first} {_whole(rest)}" if rest else first
