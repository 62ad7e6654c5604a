"""How an option is declared: once, on its field of `Rules`, `Settings` or `Entrant`.

The field gives its name and its default. The flags, the page, the spoken menu and the terminal's
set-up are all made from these declarations, so a new option needs no change in any of them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any, TypeVar

from voice_oink.errors import OinkError

T = TypeVar("T")

Choices = Mapping[Any, str]
"""The values that are offered, each with its words."""

ON_OFF: Choices = {True: "On", False: "Off"}


class Section(StrEnum):
    """The heading that an option stands under. The last two are for one player."""

    GAME = "The game"
    PACE = "Pace"
    RULES = "Rules"
    SOUNDS = "Sounds"
    PARTY = "Party"
    VOICE = "Voice"
    SEAT = "Seat"


@dataclass(frozen=True)
class Option:
    section: Section
    title: str
    choices: Choices
    limits: tuple[float, float, str] | None
    """The least and the most of a number that is typed, and its unit."""
    default: Any
    covered: bool
    """Another option covers it, so set-up shows it only to a table that has changed it."""

    def is_shown(self, value: Any) -> bool:
        return not self.covered or bool(value != self.default)

    def check(self, value: Any, what: str) -> None:
        if self.limits and value is not None and not self.limits[0] <= value <= self.limits[1]:
            raise OinkError("{} must be {:g} to {:g} {}".format(what, *self.limits))


def option(
    default: T,
    section: Section,
    title: str,
    choices: Choices = ON_OFF,
    limits: tuple[float, float, str] | None = None,
    *,
    covered: bool = False,
) -> T:
    """A dataclass field that players can set."""
    declared = Option(section, title, choices, limits, default, covered)
    return field(default=default, metadata={"option": declared})


def options_of(*kinds: Any) -> dict[str, Option]:
    """Those that these dataclasses declare, by name."""
    return {f.name: f.metadata["option"] for kind in kinds for f in fields(kind) if f.metadata}


def check_options(values: Any, whose: str = "the") -> None:
    for name, declared in options_of(values).items():
        declared.check(getattr(values, name), f"{whose} {name.replace('_', ' ')}")


def in_seconds(*times: float) -> dict[Any, str]:
    return {float(time): f"{time:g} second{'' if time == 1 else 's'}" for time in times}
