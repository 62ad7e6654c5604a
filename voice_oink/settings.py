"""Who plays, and how: what a table is set up from, and what it remembers for next time."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import Any, Self

from voice_oink.errors import OinkError
from voice_oink.game.cards import CALLS, Animal, full_deck
from voice_oink.game.events import SLAP, SWITCH
from voice_oink.game.rules import (
    MOST_PLAYERS,
    Deal,
    Penalty,
    Player,
    Rules,
    Speed,
    check_players,
    name_key,
)
from voice_oink.heard import Command, OneSound
from voice_oink.wording import count, listed

NAMED_KEYS = ("space", "enter")
"""The keys without a letter that switch interfaces send, and that every terminal passes on."""

COMMAND_KEYS: Mapping[Command, str] = {
    Command.PAUSE: "space",
    Command.NEXT: "enter",
    Command.CARDS: "1",
    Command.SCORE: "2",
    Command.UNDO: "3",
    Command.SAVE: "4",
    Command.SLOWER: "-",
    Command.FASTER: "+",
    Command.REDO: "#",
    Command.VERDICTS: "=",
    Command.REPLAY: "!",
    Command.MENU: "*",
    Command.HELP: "?",
    Command.QUIT: "q",
}
"""Digits and signs, because the letters are the players'. A player's own key always comes first.
The key that pauses also starts and goes on."""

CALL_LENGTHS = (0.3, 10.0)
"""Seconds. A guess: from one short word to the longest that a table will wait for a verdict."""

SCAN_SECONDS = (0.5, 30.0)
"""A guess: from just time enough to react, to longer than anybody is expected to need."""

QUIETEST_SPEECH = 10
"""Percent. The game waits for what it says, so silence is chosen by turning the speech off."""

PARTY = {"party": True, "match": True, "deal": Deal.LIVELY, "auto_pace": True}
PRINTED = {"party": False, "match": False, "deal": Deal.PRINTED, "auto_pace": False}
"""The values that make the one game or the other."""


class UhUh(StrEnum):
    """What ends a player's dance as the monkey. Their one sound or their key always does."""

    SAID = "said"
    ANY_SOUND = "any sound"
    EXCUSED = "excused"


@dataclass(frozen=True)
class Entrant:
    """How one player takes part: with a microphone, keys or both, unless they are a bot."""

    name: str
    device: str | None = None
    """A device's name or a part of it, or its number. None is the system's input."""
    channel: int | None = 1
    """None for a player with no microphone. A bot's is never used."""
    bot: Speed | None = None
    team: bool = False
    slap_key: str | None = None
    call_keys: Mapping[str, str] = field(default_factory=dict)
    """From each call to its key."""
    switch_key: str | None = None
    one_sound: OneSound | None = None
    """A new choice, which goes to their voice when the table is remembered. None is the voice's."""
    call_length: float | None = None
    """Seconds that a call may last. A one sound held for longer opens the menu."""
    penalty: Penalty | None = None
    """None is the table's."""
    handicap: float = 0.0
    face: Animal | None = None
    """None is their seat's."""
    uh_uh: UhUh = UhUh.SAID
    own_name: bool = False
    """They agree to say their name for the host to use, and to have it kept."""
    phone: str | None = None
    """Their seat's id, if a phone is their microphone and their keys. `device` is then unused."""
    formerly: tuple[str, ...] = ()
    """The names that they have in older recordings."""

    @property
    def listened_to(self) -> bool:
        return self.bot is None and self.channel is not None

    @property
    def keys(self) -> list[tuple[str, str]]:
        """Each of their keys, and what it stands for in the game."""
        meanings = {**self.call_keys, SLAP: self.slap_key, SWITCH: self.switch_key}
        return [(key, meaning) for meaning, key in meanings.items() if key]

    def seated(self, column: int | None) -> Player:
        """The player as the game knows them, whose microphone is this column of the audio."""
        slap = bool(self.slap_key)
        return Player(self.name, column, self.team, self.bot, slap, self.penalty, self.handicap)


@dataclass(frozen=True)
class StandIn(Entrant):
    """A seat for tonight only."""

    usually: tuple[Entrant, ...] = field(default=(), compare=False)
    """Who is remembered in its place: a team's members, or a player with their microphone."""


@dataclass(frozen=True)
class Settings:
    """A whole table."""

    players: tuple[Entrant, ...] = ()
    rules: Rules = field(default_factory=Rules)
    cards: int | None = None
    """How many to deal. None is all of them."""
    listening: bool = False
    """A card is shown only when its announcement ends."""
    say_both: bool = False
    """Each announcement names the card underneath too."""
    speech: bool = True
    """False leaves the talking to a screen reader."""
    practice: bool = True
    """The practice round comes first. It is turned off once it has been played."""
    scan_seconds: float = 2.0
    """How long the spoken menu waits on each command."""
    party: bool = False
    """A host with character, a monkey who listens, bots' tempers, replays, music and records."""
    match: bool = False
    auto_pace: bool = False
    """The pace follows the table, from the one in the rules."""
    voice: str | None = None
    """The host's. None is the system's best."""
    speech_volume: int = 100
    effects_volume: int = 100
    music_volume: int = 100
    off_tonight: tuple[str, ...] = ()
    """The parts of `PARTY` that a flag such as --seed has turned off, and that will be back."""
    chimes: bool = True
    command_keys: Mapping[str, str] = field(default_factory=dict)
    """From each command to its key, where that is not the one in `COMMAND_KEYS`."""
    resting: tuple[Entrant, ...] = ()
    """Those who are left out for now. They keep their needs and their voice."""

    @property
    def keys(self) -> dict[Command, str]:
        """Each command's key."""
        return {
            command: self.command_keys.get(command, key) for command, key in COMMAND_KEYS.items()
        }

    def lasting(self) -> Self:
        """As it is to be remembered. Whoever has a seat tonight comes first to a name."""
        own = {name_key(p.name) for p in self.players if not isinstance(p, StandIn)}
        players = [
            usual
            for player in self.players
            for usual in (player.usually if isinstance(player, StandIn) else [player])
            if usual is player or name_key(usual.name) not in own
        ]
        seated = {name_key(player.name) for player in players}
        resting = [player for player in self.resting if name_key(player.name) not in seated]
        unseated = (player for player in players[MOST_PLAYERS:] if not player.bot)
        back = {name: value for name, value in PARTY.items() if name in self.off_tonight}
        usual = self.with_values(**back, off_tonight=())
        return replace(usual, players=tuple(players[:MOST_PLAYERS]), resting=(*unseated, *resting))

    def with_values(self, **values: Any) -> Self:
        """Changed by the flat names of the file and the flags, where a rule is like any other."""
        rules = {rule.name: values.pop(rule.name) for rule in fields(Rules) if rule.name in values}
        return replace(self, rules=replace(self.rules, **rules), **values)


def new_family() -> Settings:
    """What an empty home begins with. A stored file that says nothing of the party has none."""
    return Settings().with_values(**PARTY)


def check(settings: Settings) -> None:
    """Raise the OinkError that says what is wrong, if anything is."""
    check_players([player.seated(_channel(player)) for player in settings.players])
    if len(settings.players) < 2:
        raise OinkError("a game needs two players or more: add a player or a bot")
    check_values(settings)
    for player in settings.players:
        _check_player(player, settings.rules.calls)
    _check_keys(settings)
    least, most = len(settings.players), len(full_deck(donkey=settings.rules.donkey))
    if settings.cards is not None and not least <= settings.cards <= most:
        raise OinkError(f"can't deal {count(settings.cards, 'card')}: choose {least} to {most}")


def check_values(settings: Settings) -> None:
    """The part that judges each value by itself, whatever the others are."""
    _check_range("the menu's time on each command", settings.scan_seconds, SCAN_SECONDS)
    for sound, volume, least in (
        ("speech", settings.speech_volume, QUIETEST_SPEECH),
        ("effects", settings.effects_volume, 0),
        ("music", settings.music_volume, 0),
    ):
        if not least <= volume <= 100:
            raise OinkError(f"the {sound} volume must be {least} to 100 percent")
    for player in settings.players:
        replace(player, slap_key=None).seated(_channel(player))
        if player.call_length is not None:
            _check_range(f"{player.name}'s call length", player.call_length, CALL_LENGTHS)
        for key, _meaning in player.keys:
            _check_key(player.name, key)
    for command, key in settings.command_keys.items():
        if command not in COMMAND_KEYS:
            raise OinkError(f"{command[:20]!r} has no key: choose from {', '.join(COMMAND_KEYS)}")
        _check_key(command, key)
        if len(sharing := [one for one, its in settings.keys.items() if its == key]) > 1:
            raise OinkError(f'the key "{key}" is for both {listed(sharing)}: choose another')


def _check_key(whose: str, key: str) -> None:
    if key not in NAMED_KEYS and not is_letter(key):
        raise OinkError(
            f"{whose}'s key {key[:20]!r} can't be used: "
            'choose a letter, a digit, a sign, "space" or "enter"'
        )


def _channel(player: Entrant) -> int | None:
    return player.channel if player.listened_to else None


def _check_player(player: Entrant, calls: tuple[str, ...]) -> None:
    name = player.name
    for call in player.call_keys:
        if call not in CALLS.values():
            raise OinkError(f"{name} has a key for {call!r}, but the calls are {listed(calls)}")
    if player.bot and player.keys:
        raise OinkError(f"{name} is a bot, so leave out the keys")
    if player.bot or player.listened_to:
        return
    if player.one_sound not in (None, OneSound.OFF):
        raise OinkError(f"{name} plays with one sound, so give them a microphone")
    missing = [call for call in calls if call not in player.call_keys]
    if missing and not player.switch_key:
        raise OinkError(
            f"{name} has no way to call {listed(missing, 'or')}: "
            "give them a microphone, a key for each call, or a switch"
        )


def _check_keys(settings: Settings) -> None:
    owners: dict[str, str] = {}
    for player in settings.players:
        for key, _ in player.keys:
            if key in owners:
                whose = listed(list(dict.fromkeys([owners[key], player.name])))
                raise OinkError(f'the key "{key}" is used twice, by {whose}: choose another')
            owners[key] = player.name


def is_letter(key: str) -> bool:
    return len(key) == 1 and key.isprintable() and not key.isspace() and key == key.lower()


def _check_range(what: str, seconds: float, limits: tuple[float, float]) -> None:
    if not limits[0] <= seconds <= limits[1]:
        raise OinkError(f"{what} must be {limits[0]:g} to {limits[1]:g} seconds")
