"""Plurals and lists for sentences that are shown or spoken, and words as people type them."""

import re
from collections.abc import Sequence


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def a(noun: str) -> str:
    return f"{'an' if noun[0].lower() in 'aeiou' else 'a'} {noun}"


def listed(names: Sequence[str], last: str = "and") -> str:
    """Names as in a sentence: Ann, Bo and Cy."""
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} {last} {names[-1]}"


def capital(text: str) -> str:
    """Unlike `str.capitalize`, it keeps the capitals that a name has."""
    return f"{text[:1].upper()}{text[1:]}"


def as_sentence(text: str) -> str:
    return f"{capital(text).rstrip('.')}."


def begins_a_word(words: str, text: str) -> bool:
    """Whether the text has these words, or a longer last one: "sun" is in "a sunflower"."""
    wanted, whole = (re.sub(r"\W+", " ", f" {one}").casefold() for one in (words, text))
    return wanted in whole


def letters(text: str) -> str:
    """A typed word, whatever its letter case, spaces and hyphens."""
    return "".join(filter(str.isalnum, text.casefold()))
