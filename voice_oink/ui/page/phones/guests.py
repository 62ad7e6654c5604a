"""Which phone has which seat, kept in step with set-up. For the event loop only."""

import math
import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from voice_oink.errors import OinkError
from voice_oink.game.rules import MOST_PLAYERS, check_name, name_key
from voice_oink.settings import Entrant, Settings
from voice_oink.table.audio.phones import Post, Uplink
from voice_oink.table.evening.roster import ALOUD, check_room, on_a_phone, with_phone, without_phone
from voice_oink.table.evening.setting_up import SetUp
from voice_oink.table.news import KeyStyle, View
from voice_oink.table.play.table import Table

GONE_AFTER = 120.0
"""Seconds away after which set-up frees a phone's seat. A guess: longer than a short call."""


@dataclass
class Guest:
    """A phone that has joined. Its `token` lets it post for one seat."""

    token: str
    player: Entrant
    uplink: Uplink
    style: KeyStyle | None
    """How they have asked to play, until set-up has been told."""
    seated: bool = False
    asked: SetUp | None = None
    """The set-up that has been asked to seat them."""
    announced: bool = False
    """Whether the table has been told that they are waiting for a seat."""

    @property
    def listened_to(self) -> bool:
        """Whether they need a microphone, once set-up has been told their style."""
        return self.style in ALOUD if self.style else self.player.listened_to

    @property
    def is_there(self) -> bool:
        """False until its first post, so a join whose answer was lost takes no seat."""
        return self.uplink.is_there(time.perf_counter())


class Guests:
    def __init__(self, table: Table, notice: Callable[[str], None]) -> None:
        self._table, self._notice = table, notice
        self._phones, self.settings = table.evening.world.phones, table.evening.settings
        self._guests: dict[str, Guest] = {}
        self._last_seen: dict[str | None, float] = {}
        """By a seat's phone id, for each seat that has had a phone this evening."""

    @property
    def players(self) -> tuple[Entrant, ...]:
        return self.settings.players

    @property
    def view(self) -> View | None:
        view = self._table.view
        return view if isinstance(view, View) and view.seats else None

    @property
    def joined(self) -> list[Guest]:
        return list(self._guests.values())

    @property
    def waiting(self) -> list[Guest]:
        """Those who are there and have no seat."""
        return [guest for guest in self.joined if guest.is_there and not guest.seated]

    @property
    def returning(self) -> list[Entrant]:
        """The phone players, seated or resting, whose name any phone may take."""
        taken = {name_key(guest.player.name) for guest in self.joined if guest.is_there}
        known = (*self.players, *self.settings.resting)
        return [player for player in known if player.phone and name_key(player.name) not in taken]

    def find(self, token: str) -> Guest | None:
        self.update()
        return self._guests.get(token)

    def join(self, name: str, style: KeyStyle | None, token: str) -> Guest:
        """Seats go by name, because a browser forgets its token when the laptop's address changes.

        A name whose phone is there goes only to the holder of its `token`.
        """
        check_name(name)
        self.update()
        key = name_key(name)
        earlier = next((one for one in self.joined if name_key(one.player.name) == key), None)
        if earlier and (earlier.token == token or not earlier.is_there):
            player, style = earlier.player, style or earlier.style
            self._drop(earlier)
        else:
            own = (seat for seat in self._empty(self.players) if name_key(seat.name) == key)
            player = next(own, None) or self._newcomer(name)
        uplink = Uplink(self._phones.sender(player.phone or ""))
        guest = Guest(secrets.token_urlsafe(16), player, uplink, style)
        self._guests[guest.token], self._last_seen[player.phone] = guest, time.perf_counter()
        self.update()
        return guest

    def receive(self, guest: Guest, post: Post, arrived: float) -> None:
        for button, at in guest.uplink.receive(post, arrived):
            if guest.seated:
                self._table.press(button, time.perf_counter() - at, guest.player.phone)
        guest.uplink.report()

    def remove(self, phone: str | None) -> None:
        """In a game the seat stays until the next set-up, and any phone may take it by name."""
        for guest in self.joined:
            if guest.player.phone == phone:
                self._drop(guest)
        self._last_seen[phone] = -math.inf
        if phone and self._table.evening.setup:
            del self._last_seen[phone]
            self._table.in_set_up(lambda setup: setup.edit(partial(without_phone, phone=phone)))

    def update(self) -> None:
        """Take in the table's changes, and ask set-up for seats to be given and freed."""
        setup, now = self._table.evening.setup, time.perf_counter()
        self.settings = self._table.evening.settings
        for guest in self.joined:
            if seat := next((p for p in self.players if p.phone == guest.player.phone), None):
                guest.player, guest.seated = seat, True
            elif guest.seated:
                self._drop(guest)
                del self._last_seen[guest.player.phone]
            if guest.is_there:
                self._last_seen[guest.player.phone] = now
        self._table.evening.world.latecomers = [(one.player, one.style) for one in self.waiting]
        if setup:
            self._update_seats(setup, now)
        elif self.view:
            for guest in (one for one in self.waiting if not one.announced):
                guest.announced = True
                self._notice(f"{guest.player.name} has joined by phone, and is waiting for a seat.")

    def _update_seats(self, setup: SetUp, now: float) -> None:
        for phone in [one for one, seen in self._last_seen.items() if now - seen > GONE_AFTER]:
            self.remove(phone)
            for name in (player.name for player in self.players if player.phone == phone):
                self._notice(f"{name}'s phone has gone. To play again, {name} presses Join on it.")
        room = len(self.players) - len(self._empty(self.players)) < MOST_PLAYERS
        for guest in self.joined:
            wanted = guest.style if guest.seated else room and guest.is_there
            if wanted and guest.asked is not setup:
                guest.asked = setup
                self._table.in_set_up(partial(self._seat, guest))

    def _empty(self, players: Sequence[Entrant]) -> list[Entrant]:
        """The phone seats that no phone has joined."""
        taken = {None, *(guest.player.phone for guest in self.joined)}
        return [player for player in players if player.phone not in taken]

    def _newcomer(self, name: str) -> Entrant:
        empty = self._empty(self.players)
        occupied = (player for player in self.players if player not in empty)
        check_room(name, (*occupied, *(guest.player for guest in self.waiting)))
        return on_a_phone(self.settings, name)

    def _drop(self, guest: Guest) -> None:
        guest.uplink.close()
        del self._guests[guest.token]

    def _seat(self, guest: Guest, setup: SetUp) -> None:
        """On set-up's thread. At a full table, a seat that no phone has joined makes way."""

        def with_guest(settings: Settings) -> Settings:
            empty = self._empty(settings.players)
            if empty and len(settings.players) >= MOST_PLAYERS and not guest.seated:
                settings = without_phone(settings, empty[-1].phone or "")
            return with_phone(settings, guest.player, guest.style)

        if guest.token in self._guests:
            try:
                setup.edit(with_guest)
            except OinkError:  # The table has just given the seat or the name to somebody else.
                guest.seated = True  # So that `update` finds the seat gone, and tells the phone.
            guest.style = None
