"""The options that set-up's spoken menu offers. One more is one more line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from voice_oink.game.cards import Animal
from voice_oink.game.rules import Deal, Penalty
from voice_oink.settings import UhUh


@dataclass(frozen=True)
class Option:
    title: str
    key: str
    """As the settings file has it."""
    choices: Mapping[Any, str]
    """The words for each value."""


def _seconds(*times: float) -> dict[float, str]:
    return {time: f"{time:g} second{'' if time == 1 else 's'}" for time in times}


_ON = {True: "On", False: "Off"}
_VOLUMES = {100: "Full", 70: "Softer", 40: "Quiet"}
_PENALTIES = {
    Penalty.MONKEY: "The monkey, and sitting out",
    Penalty.CLASSIC: "Just the monkey",
    Penalty.DISCARD: "Lose a card",
    Penalty.NONE: "Nothing",
}

PARTY = "Party"

FOR_THE_TABLE: Mapping[str, tuple[Option, ...]] = {
    "Pace": (
        Option("Time for each card", "pace", _seconds(1.5, 2, 3, 4, 5, 7, 10)),
        Option("The clock", "clock", {True: "On", False: "Off: each card waits"}),
        Option("Evening out fast and slow players", "auto_handicap", _ON),
        Option("Time for each choice", "scan_seconds", _seconds(1, 1.5, 2, 3, 5, 8)),
    ),
    "Rules": (
        Option(
            "Length", "cards", {None: "All the cards", **{n: f"{n} cards" for n in (48, 24, 12)}}
        ),
        Option("Sums", "sums", _ON),
        Option("Donkeys", "donkey", _ON),
        Option("What a mistake costs", "penalty", _PENALTIES),
        Option("The practice round", "practice", _ON),
    ),
    "Sounds": (
        Option("Showing a card only after it is said", "listening", _ON),
        Option("Saying both top cards", "say_both", _ON),
        Option("Chimes", "chimes", _ON),
        Option("Who does the talking", "speech", {True: "The game", False: "My screen reader"}),
        Option("Volume of the talking", "speech_volume", _VOLUMES),
        Option("Volume of the effects", "effects_volume", {**_VOLUMES, 0: "Off"}),
        Option("Volume of the music", "music_volume", {**_VOLUMES, 0: "Off"}),
    ),
    PARTY: (
        Option("The party host", "party", _ON),
        Option("A match of three games", "match", _ON),
        Option("The deal", "deal", {Deal.LIVELY: "Lively", Deal.PRINTED: "As printed"}),
        Option("A pace that follows us", "auto_pace", _ON),
    ),
}

FOR_A_PLAYER = (
    Option("Head start for the others", "handicap", {0: "None", **_seconds(0.5, 1, 2, 3)}),
    Option("What a mistake costs", "penalty", {None: "The same as for all", **_PENALTIES}),
    Option("Time for a call", "call_length", {None: "The usual", **_seconds(2, 3, 4, 6, 10)}),
    Option("My face", "face", {None: "Any", **{one: f"The {one}" for one in Animal}}),
    Option(
        "When I am the monkey",
        "uh_uh",
        {UhUh.SAID: "I say it", UhUh.ANY_SOUND: "I make any sound", UhUh.EXCUSED: "I am excused"},
    ),
    Option("My name in my own voice", "own_name", {True: "Yes, and keep it", False: "No"}),
)


def voice_option(voices: Sequence[str]) -> Option:
    return Option("The host's voice", "voice", {None: "The best", **{one: one for one in voices}})
