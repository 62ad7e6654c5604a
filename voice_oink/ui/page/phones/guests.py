"""Whose phone is whose, and keeping their seats in step with set-up. For the event loop only."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from voice_oink.errors import OinkError
from voice_oink.game.rules import MOST_PLAYERS, check_name, name_key
from voice_oink.settings import Entrant, Settings
from voice_oink.table.audio.phones import Phones, Post, Uplink
from voice_oink.table.news import View
from voice_oink.table.play.table import Table
from voice_oink.table.setup.phone_seats import (
    ALOUD,
    check_room,
    on_a_phone,
    with_phone,
    without_phone,
)
from voice_oink.table.setup.setting_up import SettingUp
from voice_oink.table.setup.view import KeyStyle


@dataclass
class Guest:
    """A phone that has joined. Its `token` speaks for one seat."""

    token: str
    player: Entrant
    uplink: Uplink
    style: KeyStyle | None
    """How they have asked to play, until set-up has been told."""
    seated: bool = False
    asked: SettingUp | None = None
    """The set-up that has been asked to seat them."""

    @property
    def listened_to(self) -> bool:
        """As they will be, once set-up has been told."""
        return self.style in ALOUD if self.style else self.player.listened_to


class Guests:
    def __init__(self, phones: Phones, settings: Settings) -> None:
        self._phones, self._settings = phones, settings
        self._guests: dict[str, Guest] = {}
        self._activity: SettingUp | Table | None = None

    @property
    def players(self) -> tuple[Entrant, ...]:
        return self._settings.players

    @property
    def view(self) -> View | None:
        return self._activity.view if isinstance(self._activity, Table) else None

    @property
    def joined(self) -> list[Guest]:
        return list(self._guests.values())

    @property
    def open_seats(self) -> list[Entrant]:
        """Those that wait for a phone."""
        taken = {None, *(guest.player.phone for guest in self.joined)}
        return [player for player in self.players if player.phone not in taken]

    @contextmanager
    def at(self, activity: SettingUp | Table) -> Iterator[None]:
        self._activity = activity
        self._follow()
        try:
            yield
        finally:
            self._follow()
            self._activity = None

    def find(self, token: str) -> Guest | None:
        self._follow()
        return self._guests.get(token)

    def join(self, name: str, style: KeyStyle | None, token: str) -> Guest:
        """A seat is found by its name, because a new address is a new site to a phone's browser.

        One that a phone has is given only to the holder of its `token`.
        """
        check_name(name)
        earlier = self.find(token)
        if earlier and name_key(earlier.player.name) == name_key(name):
            player, style = earlier.player, style or earlier.style
            self._drop(earlier)
        else:
            own = (seat for seat in self.open_seats if name_key(seat.name) == name_key(name))
            player = next(own, None) or self._newcomer(name)
        uplink = Uplink(self._phones.sender(player.phone or ""))
        guest = Guest(secrets.token_urlsafe(16), player, uplink, style)
        self._guests[guest.token] = guest
        self._follow()
        return guest

    def receive(self, guest: Guest, post: Post, arrived: float) -> None:
        keys = {meaning: key for key, meaning in guest.player.keys}
        for meaning, at in guest.uplink.receive(post, arrived):
            if meaning in keys and guest.seated and isinstance(self._activity, Table):
                self._activity.press(keys[meaning], ago=time.perf_counter() - at)
        guest.uplink.report(away=post.away)

    def remove(self, phone: str | None) -> None:
        """In a game the seat stays, and any phone may take it by its name."""
        for guest in self.joined:
            if guest.player.phone == phone:
                self._drop(guest)
        if phone and isinstance(self._activity, SettingUp):
            self._activity.do(lambda setup: setup.edit(partial(without_phone, phone=phone)))

    def _newcomer(self, name: str) -> Entrant:
        check_room(name, (*self.players, *(g.player for g in self.joined if not g.seated)))
        return on_a_phone(self._settings, name)

    def _drop(self, guest: Guest) -> None:
        guest.uplink.close()
        del self._guests[guest.token]

    def _follow(self) -> None:
        """Take in what has changed at the table, and ask set-up for the seats that are wanted."""
        if activity := self._activity:
            self._settings = activity.settings
        for guest in self.joined:
            if seat := next((p for p in self.players if p.phone == guest.player.phone), None):
                guest.player, guest.seated = seat, True
            elif guest.seated:
                self._drop(guest)
                continue
            wants = guest.style if seat else len(self.players) < MOST_PLAYERS
            if wants and isinstance(activity, SettingUp) and guest.asked is not activity:
                guest.asked = activity
                activity.do(partial(self._seat, guest))

    def _seat(self, guest: Guest, setup: SettingUp) -> None:
        """On set-up's thread."""
        if guest.token in self._guests:
            try:
                setup.edit(partial(with_phone, player=guest.player, style=guest.style))
            except OinkError:  # The table has just given the seat or the name to somebody else.
                guest.seated = True  # So it is told that it has none.
            guest.style = None
