"""What hearing listens for, and the ways people say each thing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from voice_oink.heard import Command

SPELLINGS: Mapping[str, tuple[str, ...]] = {
    "oink": ("oink",),
    "moo": ("moo",),
    "baa": ("baa", "bah", "ba"),
    "woof": ("woof", "ruff"),
    "meow": ("meow", "miaow"),
    "peep": ("peep", "cheep"),
    "hee-haw": ("hee haw",),
}

# Each has two words or more and is rare as a whole sentence, so that talk doesn't run the table.
# The bare "next" is safe because it only means something where no clock runs.
PHRASES: Mapping[Command, tuple[str, ...]] = {
    Command.START: ("start the game",),
    Command.PAUSE: ("pause the game",),
    Command.RESUME: ("carry on", "go on"),
    Command.NEXT: ("next card", "next"),
    Command.CARDS: ("say the cards",),
    Command.SCORE: ("say the score",),
    Command.UNDO: ("undo that",),
    Command.SLOWER: ("go slower",),
    Command.FASTER: ("go faster",),
    Command.AGAIN: ("play again",),
    Command.SAVE: ("save that",),
    Command.SKIP: ("skip practice",),
    Command.QUIT: ("quit the game",),
}


@dataclass(frozen=True)
class Vocabulary:
    """Each call's spellings and each command's phrases."""

    calls: Mapping[str, tuple[str, ...]]
    commands: Mapping[Command, tuple[str, ...]] = field(default_factory=dict)


def vocabulary(calls: Iterable[str] = SPELLINGS, *, commands: bool = False) -> Vocabulary:
    """Listen for these calls, which may be any words, and perhaps for the commands."""
    spellings = {call: SPELLINGS.get(call, (call.replace("-", " "),)) for call in calls}
    return Vocabulary(spellings, PHRASES if commands else {})
