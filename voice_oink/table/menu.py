"""The spoken menu of set-up and the table: it offers one thing after another until one is chosen.

An `Item` may lead to another `Listing`, so a whole menu is plain data. Times are the source's.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from voice_oink.heard import Command
from voice_oink.table.announcer.announcer import Announcer
from voice_oink.table.announcer.phrases import how_to
from voice_oink.table.news import Menu

COOL_DOWN = 0.6
"""Seconds after a choice in which the menu can't be opened again by the same flurry of sounds.
A guess, as long as a double press may take."""

LAPS = 2
"""After this many it closes, so that one opened by accident can't go on to quit the game."""

REACTION = 0.25
"""A sound this soon into an item was meant for the one before: nobody reacts in under 0.2 s."""

BACK = "Go back"
_DIGITS = tuple("123456789")


@dataclass(frozen=True)
class Item:
    text: str
    choose: Callable[[], "Listing | None"]


@dataclass(frozen=True)
class Listing:
    title: str
    items: Sequence[Item]


class SpokenMenu:
    def __init__(self, announcer: Announcer, *, by_voice: bool) -> None:
        self._announcer = announcer
        self._by_voice = by_voice
        self._listing: Listing | None = None
        self._player = ""
        self._dwell = 0.0
        self._began: list[float] = []
        self._moves_on = self._chosen_at = -math.inf
        self._introduced: set[str] = set()

    @property
    def is_open(self) -> bool:
        return self._listing is not None

    def view(self) -> Menu | None:
        if not self._listing:
            return None
        items = tuple(item.text for item in self._listing.items)
        current = (len(self._began) - 1) % len(items) if self._began else -1
        return Menu(self._player, items, current, self._listing.title)

    def open(self, player: str, listing: Listing, dwell: float) -> None:
        """`player` asked for it with their sound or switch. With "", it is for anybody."""
        self._player, self._dwell = player, dwell
        self._announcer.interrupt()
        self._show(listing)
        if player not in self._introduced:
            self._introduced.add(player)
            how = (
                f"Say {how_to(Command.CHOOSE)}, or press Enter,"
                if self._by_voice
                else "Press Enter"
            )
            self._announcer.say(f"{'Choose' if player else how} when you hear what you want.")

    def close(self) -> None:
        self._listing = None

    def answers_to(self, player: str | None) -> bool:
        return self.is_open and self._player in ("", player)

    def rested(self, at: float) -> bool:
        return at >= self._chosen_at + COOL_DOWN

    def takes(self, key: str) -> bool:
        return self.is_open and key in ("enter", *_DIGITS)

    def tick(self, now: float) -> bool:
        """False when it closes for want of a choice."""
        if not self._listing:
            return True
        items = self._listing.items
        if self._announcer.holding:
            self._moves_on = now + (self._dwell if self._began else 0)
        elif now >= self._moves_on and len(self._began) == LAPS * len(items):
            self.close()
            self._announcer.interrupt("The menu is closed.")
        elif now >= self._moves_on:
            self._announcer.interrupt(items[len(self._began) % len(items)].text)
            self._began.append(now)
            self._moves_on = now + self._dwell
        return self.is_open

    def choose_offered(self, onset: float) -> None:
        """Take what was on offer at that moment."""
        steps = sum(began + REACTION <= onset for began in self._began)
        if self._listing and steps:
            self._choose(self._listing.items[(steps - 1) % len(self._listing.items)], onset)

    def choose_by_key(self, key: str, at: float) -> None:
        """A digit picks by number, and Enter takes what is on offer."""
        numbered = dict(zip(_DIGITS, self._listing.items if self._listing else (), strict=False))
        if key in numbered:
            self._choose(numbered[key], at)
        elif key == "enter":
            self.choose_offered(at)

    def choose_named(self, text: str, at: float) -> None:
        """For a pointer. By the words, so that a click on a listing that has gone does nothing."""
        items = self._listing.items if self._listing else ()
        if item := next((item for item in items if item.text == text), None):
            self._choose(item, at)

    def _choose(self, item: Item, at: float) -> None:
        self._listing, self._chosen_at = None, at
        self._announcer.interrupt()
        if following := item.choose():
            self._show(following)

    def _show(self, listing: Listing) -> None:
        self._listing, self._began, self._moves_on = listing, [], -math.inf
        self._announcer.say(listing.title)
        self._announcer.prepare(item.text for item in listing.items)
