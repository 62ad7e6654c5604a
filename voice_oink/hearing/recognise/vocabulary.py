"""What hearing listens for, and the ways people say each thing."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from voice_oink.errors import OinkError
from voice_oink.heard import Command
from voice_oink.hearing.commands import PHRASES

SPELLINGS: Mapping[str, tuple[str, ...]] = {
    "oink": ("oink",),
    "moo": ("moo",),
    "baa": ("baa", "bah", "ba"),
    "woof": ("woof", "ruff"),
    "meow": ("meow", "miaow"),
    "peep": ("peep", "cheep"),
    "hee-haw": ("hee haw",),
}
UH_UH = "uh uh"
"""The monkey's noise."""

# How many everyday words a phrase weighs as. These spellings are rarer, and closer to ordinary
# words: at full weight "left" and "right" become "ruff", and "eight" becomes "cheep".
_USUAL, _RARE = 60, 6
_RARE_SPELLINGS = ("ruff", "cheep", "ba", "miaow")
_REPEAT_SHARES = (1, 1 / 8, 1 / 30, 1 / 60)  # "Oink oink oink" is one call.


@dataclass(frozen=True)
class Phrase:
    text: str
    meaning: str
    """A call, or a `Command`."""
    weight: int


@dataclass(frozen=True)
class Vocabulary:
    """Each call's spellings and each command's phrases."""

    calls: Mapping[str, tuple[str, ...]]
    commands: Mapping[Command, tuple[str, ...]] = field(default_factory=dict)
    in_talk: bool = False
    """Whether any word is searched for within sentences. The animals' calls always are."""

    @property
    def sought(self) -> dict[str, tuple[str, ...]]:
        """The calls that are searched for in whole sentences."""
        return {c: ways for c, ways in self.calls.items() if self.in_talk and c not in SPELLINGS}

    def phrases(self, knows: Callable[[str], bool]) -> list[Phrase]:
        """All that may be said, in the words that a recogniser knows."""
        phrases = []
        for call, spellings in self.calls.items():
            known = [spelling for spelling in spellings if all(map(knows, spelling.split()))]
            if not known:
                raise OinkError(f'The speech model doesn\'t know "{call}". Choose another word.')
            for spelling in known:
                weight = _RARE if spelling in _RARE_SPELLINGS and spelling != call else _USUAL
                for times, share in enumerate(_REPEAT_SHARES, 1):
                    text = " ".join([spelling] * times)
                    phrases.append(Phrase(text, call, round(weight * share)))
        for meaning, ways in self.commands.items():
            phrases += [
                Phrase(way, meaning, _USUAL) for way in ways if all(map(knows, way.split()))
            ]
        return phrases


def vocabulary(
    calls: Iterable[str] = SPELLINGS, *, commands: bool = False, in_talk: bool = False
) -> Vocabulary:
    """Listen for these calls, which may be any words, and perhaps for the commands."""
    spellings = {call: SPELLINGS.get(call, (call.replace("-", " "),)) for call in calls}
    return Vocabulary(spellings, PHRASES if commands else {}, in_talk)
