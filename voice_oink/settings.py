"""Who plays, and how: what a table is set up from, and what it remembers for next time."""

import hashlib
import re
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import Any, Self

from voice_oink.errors import OinkError
from voice_oink.game import rules
from voice_oink.game.cards import Animal, Deck
from voice_oink.game.events import SLAP, SWITCH
from voice_oink.game.rules import (
    Deal,
    Level,
    Penalty,
    Player,
    Rules,
    Speed,
    check_players,
    name_key,
)
from voice_oink.heard import Command, OneSound
from voice_oink.options import Choices, Section, check_options, in_seconds, option
from voice_oink.wording import count, listed

NAMED_KEYS = ("space", "enter")
"""The keys without a letter that switch interfaces send, and that every terminal passes on."""

USUAL_KEYS = "mbwcphojkl"
"""For a deck's calls in order: the farm's first letters, with C for the cat, and three more."""
SPARE_KEYS = "1234567890qwertyuiopasdfghjklzxcvbnm,./;-="
"""Forty-two: enough for six players with seven calls each."""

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


class GameKind(StrEnum):
    AUTO = "auto"
    """Together where no race can be run: with one seat, or voices that can't be told apart."""
    RACE = "race"
    TOGETHER = "together"


PARTY = {"party": True, "match": True, "deal": Deal.LIVELY, "auto_pace": True}
PRINTED = {"party": False, "match": False, "deal": Deal.PRINTED, "auto_pace": False}
PARTY["game"], PRINTED["game"] = GameKind.AUTO, GameKind.RACE
"""The values that make the one game or the other."""


class UhUh(StrEnum):
    """What ends a player's dance as the monkey. Their one sound or their key always does."""

    SAID = "said"
    ANY_SOUND = "any sound"
    EXCUSED = "excused"


_UH_UHS = {UhUh.SAID: "I say it", UhUh.ANY_SOUND: "I make any sound", UhUh.EXCUSED: "I am excused"}
_ONE_SOUNDS = {
    OneSound.OFF: "The animals' calls",
    OneSound.ENROLLED: "One sound of my own",
    OneSound.ANY: "Any sound at all",
}
_CALL_LENGTHS = {None: "The usual", **in_seconds(1, 1.5, 2, 3, 4, 6, 10)}
_HEAD_STARTS = {0.0: "None", **in_seconds(0.3, 0.5, 1, 1.5, 2, 3, 5)}
_OWN_PENALTIES: Choices = {None: "The same as for all", **rules.PENALTIES}
_FACES: Choices = {None: "Any", **{animal: f"The {animal}" for animal in Animal}}
_LENGTHS: Choices = {None: "The usual", **{cards: f"{cards} cards" for cards in (48, 24, 12)}}
_LEVELS = {Level.LITTLE: "Little", Level.CHILD: "Child", Level.GROWN_UP: "Grown-up"}
_GAMES = {
    GameKind.AUTO: "What suits the table",
    GameKind.TOGETHER: "Together, against the fox",
    GameKind.RACE: "A race",
}
_TALKERS = {True: "The game", False: "My screen reader"}
_VOLUMES = {100: "Full", 70: "Softer", 40: "Quiet"}
_OR_OFF, _PERCENT = {**_VOLUMES, 0: "Off"}, (0, 100, "percent")


@dataclass(frozen=True)
class Entrant:
    """One player, and how they take part: with a microphone, keys or both, or as a bot."""

    name: str
    device: str | None = None
    """A device's name or a part of it, or its number. None is the system's input."""
    channel: int | None = 1
    """None for a player with no microphone. A bot's is never used."""
    bot: Speed | None = None
    team: bool = option(False, Section.VOICE, "We are a team")
    slap_key: str | None = None
    call_keys: Mapping[str, str] = field(default_factory=dict)
    """From each call to its key."""
    switch_key: str | None = None
    one_sound: OneSound | None = option(None, Section.VOICE, "I call with", _ONE_SOUNDS)
    """A new choice, which moves to their voice when it is saved. None leaves it to the voice."""
    call_length: float | None = option(
        None, Section.VOICE, "Time for a call", _CALL_LENGTHS, (0.3, 10, "seconds")
    )
    level: Level = option(Level.GROWN_UP, Section.SEAT, "Level", _LEVELS)
    penalty: Penalty | None = option(
        None, Section.SEAT, "What a mistake costs", _OWN_PENALTIES, covered=True
    )
    handicap: float = option(
        0.0, Section.SEAT, "Head start for the others", _HEAD_STARTS, covered=True
    )
    face: Animal | None = option(None, Section.SEAT, "My face", _FACES)
    uh_uh: UhUh = option(UhUh.SAID, Section.VOICE, "When I am the monkey", _UH_UHS)
    own_name: bool = option(False, Section.VOICE, "Keep my name in my own voice")
    phone: str | None = None
    """Their phone's id, if that is their microphone and their keys. `device` is then unused."""
    unused_keys: tuple[str, ...] = ()
    """Those of their call keys that this deck has no call for, kept for a larger one."""
    id: str = ""
    """It never changes, and their voice, games and recordings are filed under it."""
    stands_for: tuple[str, ...] | None = field(default=None, compare=False)
    """Set for a seat that is only for today: the ids of those who have it again next time."""

    def __post_init__(self) -> None:
        if not self.id:
            object.__setattr__(self, "id", id_from_name(self.name))

    @property
    def listened_to(self) -> bool:
        return self.bot is None and self.channel is not None

    @property
    def keys(self) -> list[tuple[str, str]]:
        """Each of their keys, and what it stands for in the game."""
        meanings = {**self.call_keys, SLAP: self.slap_key, SWITCH: self.switch_key}
        return [(key, meaning) for meaning, key in meanings.items() if key]

    @property
    def laptop_keys(self) -> list[tuple[str, str]]:
        """A phone has buttons in place of its player's keys."""
        return [] if self.phone else self.keys

    def seated(self, column: int | None) -> Player:
        """The player as the game knows them, whose microphone is this column of the audio."""
        own = bool(self.slap_key), self.penalty, self.handicap, self.level
        return Player(self.name, column, self.team, self.bot, *own)


def id_from_name(name: str) -> str:
    """The id of a bot, or of a player from before there were ids: their voice file's name."""
    key = name_key(name)
    letters = re.sub("[^a-z0-9]", "", key)[:20] or "player"
    return f"{letters}-{hashlib.sha256(key.encode(errors='backslashreplace')).hexdigest()[:12]}"


def id_among(known: Sequence[Entrant], name: str) -> str:
    """The id of whoever has this name, or else one that none of them has."""
    theirs = (one.id for one in known if name_key(one.name) == name_key(name))
    spare = (id_from_name(name + "*" * more) for more in range(len(known) + 1))
    return next(theirs, None) or next(one for one in spare if all(one != p.id for p in known))


def new_id() -> str:
    """For somebody who sits down. Two games at once can't give the same."""
    return secrets.token_hex(6)


@dataclass(frozen=True)
class Settings:
    """A whole table."""

    players: tuple[Entrant, ...] = ()
    rules: Rules = field(default_factory=Rules)
    cards: int | None = option(None, Section.RULES, "Length", _LENGTHS)
    practice: bool = option(True, Section.RULES, "Teach us the rules")
    """It is turned off once all has been taught, and on again when somebody is new."""
    taught: tuple[str, ...] = ()
    """The deck's lessons that have been, in play."""
    game: GameKind = option(GameKind.RACE, Section.GAME, "How we play", _GAMES)
    gentle: bool = option(False, Section.GAME, "Gentle: only pictures, and nobody loses")
    scan_seconds: float = option(
        2.0,
        Section.PACE,
        "Time for each choice",
        in_seconds(1, 1.5, 2, 3, 5, 8),
        (0.5, 30, "seconds"),
    )
    speech: bool = option(True, Section.SOUNDS, "Who does the talking", _TALKERS)
    listening: bool = option(False, Section.SOUNDS, "Show a card only after it is said")
    say_both: bool = option(False, Section.SOUNDS, "Say both top cards")
    chimes: bool = option(True, Section.SOUNDS, "Chimes")
    party: bool = option(False, Section.PARTY, "The party host, with replays and records")
    match: bool = option(False, Section.PARTY, "A match of three games")
    auto_pace: bool = option(False, Section.PACE, "A pace that follows us")
    voice: str | None = option(None, Section.PARTY, "The host's voice", {None: "The best"})
    # The game waits for what it says, so silence is chosen by turning the speech off.
    speech_volume: int = option(
        100, Section.SOUNDS, "Talking volume", _VOLUMES, (10, 100, "percent")
    )
    effects_volume: int = option(100, Section.SOUNDS, "Effects volume", _OR_OFF, _PERCENT)
    music_volume: int = option(100, Section.PARTY, "Music volume", _OR_OFF, _PERCENT)
    command_keys: Mapping[str, str] = field(default_factory=dict)
    """From each command to its key, where that is not the one in `COMMAND_KEYS`."""
    resting: tuple[Entrant, ...] = ()
    """Everybody else whom the home folder knows."""

    @property
    def keys(self) -> dict[Command, str]:
        """Each command's key."""
        return {one: self.command_keys.get(one, key) for one, key in COMMAND_KEYS.items()}

    @property
    def everybody(self) -> tuple[Entrant, ...]:
        return (*self.players, *self.resting)

    @property
    def people(self) -> list[Entrant]:
        """Those at the table who are not bots."""
        return [player for player in self.players if not player.bot]

    @property
    def chose_together(self) -> bool:
        return self.gentle or self.game is GameKind.TOGETHER

    @property
    def may_be_together(self) -> bool:
        unopposed = self.game is GameKind.AUTO and len(self.people) == len(self.players)
        return self.chose_together or unopposed

    def for_newcomer(self) -> Self:
        return replace(self, practice=True, taught=())

    @property
    def values(self) -> dict[str, Any]:
        """All but the players, by the flat names of the file and the flags."""
        flat = vars(self) | vars(self.rules)
        return {name: flat[name] for name in flat if name not in ("players", "rules", "resting")}

    def with_values(self, **values: Any) -> Self:
        rules = {rule.name: values.pop(rule.name) for rule in fields(Rules) if rule.name in values}
        rules = {"animals": (), **rules} if "deck" in rules else rules
        return replace(self, rules=replace(self.rules, **rules), **values)

    def with_deck(self, deck: Deck) -> Self:
        """Other calls than before have to be taught, and get the players' keys."""
        if deck.calls == self.rules.deck.calls:
            return self.with_values(deck=deck, animals=self.rules.animals)
        return self.with_values(deck=deck, donkey=True).for_newcomer().rekeyed()

    def rekeyed(self) -> Self:
        """Whoever has call keys has one for each of this deck's calls, under the same fingers."""
        settings, calls = self, self.rules.deck.calls.values()
        for player in (one for one in self.everybody if one.call_keys):
            kept = {call: key for call, key in player.call_keys.items() if call in calls}
            own = (*player.call_keys.values(), *player.unused_keys)
            used = (*kept.values(), player.slap_key, player.switch_key)
            rivals = settings if player in self.players else Settings()
            free = (k for k in rivals.free_keys(player, *own, *USUAL_KEYS) if k not in used)
            keys = {call: key for call in calls if (key := kept.get(call) or next(free, None))}
            unused = tuple(key for key in own if key not in keys.values())
            settings = settings.changed(player, call_keys=keys, unused_keys=unused)
        return settings

    def free_keys(self, player: Entrant, *liked: str) -> Iterator[str]:
        """Those that no other player at the table has, with the `liked` ones first."""
        others = [one for one in self.players if one.id != player.id]
        taken = {key for one in others for key in (*dict(one.keys), *one.unused_keys)}
        return (key for key in dict.fromkeys((*liked, *SPARE_KEYS)) if key not in taken)

    def named(self, name: str) -> Entrant | None:
        return next((p for p in self.everybody if name_key(p.name) == name_key(name)), None)

    def seating(self, players: Iterable[Entrant]) -> Self:
        """These have the seats, and every other person rests. Only `without` forgets anybody."""
        seated = tuple(players)
        ids = {player.id for player in seated}
        others = (p for p in (*self.resting, *self.players) if p.id not in ids and not p.bot)
        return replace(self, players=seated, resting=tuple(others))

    def changed(self, player: Entrant, **values: Any) -> Self:
        """With these values for one player, seated or not."""

        def each(some: Iterable[Entrant]) -> tuple[Entrant, ...]:
            return tuple(replace(p, **values) if p.id == player.id else p for p in some)

        return replace(self, players=each(self.players), resting=each(self.resting))

    def without(self, player: Entrant) -> Self:
        others = self.seating(p for p in self.players if p.id != player.id)
        return replace(others, resting=tuple(p for p in others.resting if p.id != player.id))

    def lasting(self) -> Self:
        """As it is to be remembered: seats that are only for today go back to their players."""
        known = {player.id: player for player in self.everybody}
        ids = (i for p in self.players for i in ((p.id,) if p.stands_for is None else p.stands_for))
        seated = [known[one] for one in dict.fromkeys(ids) if one in known]
        return self.seating(seated[: rules.MOST_PLAYERS])


def new_family() -> Settings:
    """What an empty home begins with. A stored file that says nothing of the party has none."""
    return Settings().with_values(**PARTY)


def check(settings: Settings) -> None:
    """Raise the OinkError that says why this table can't play, if it can't."""
    check_players([player.seated(_channel(player)) for player in settings.players])
    if len(settings.players) < 2 and not settings.may_be_together:
        raise OinkError("a race needs two players or more: add a player or a bot")
    if settings.chose_together and len(settings.people) < len(settings.players):
        raise OinkError("bots only race: leave them out of a game that is gentle or together")
    check_values(settings)
    owners: dict[str, str] = {}
    for player in settings.players:
        _check_player(player, settings.rules)
        for key, _ in player.keys:
            if key in owners:
                whose = listed(list(dict.fromkeys([owners[key], player.name])))
                raise OinkError(f'the key "{key}" is used twice, by {whose}: choose another')
            owners[key] = player.name
    least, most = len(settings.players), len(settings.rules.all_cards)
    if settings.cards is not None and not least <= settings.cards <= most:
        raise OinkError(f"can't deal {count(settings.cards, 'card')}: choose {least} to {most}")


def check_values(settings: Settings) -> None:
    """The part that judges each value by itself, whatever the others are."""
    check_options(settings)
    for player in settings.players:
        replace(player, slap_key=None).seated(_channel(player))
        check_options(player, f"{player.name}'s")
        for key, _meaning in player.keys:
            _check_key(player.name, key)
    for command, key in settings.command_keys.items():
        if command not in COMMAND_KEYS:
            raise OinkError(f"{command[:20]!r} has no key: choose from {', '.join(COMMAND_KEYS)}")
        _check_key(command, key)
        if len(sharing := [one for one, its in settings.keys.items() if its == key]) > 1:
            raise OinkError(f'the key "{key}" is for both {listed(sharing)}: choose another')


def _check_key(whose: str, key: str) -> None:
    letter = len(key) == 1 and key.isprintable() and not key.isspace() and key == key.lower()
    if key not in NAMED_KEYS and not letter:
        cure = 'choose a letter, a digit, a sign, "space" or "enter"'
        raise OinkError(f"{whose}'s key {key[:20]!r} can't be used: {cure}")


def _channel(player: Entrant) -> int | None:
    return player.channel if player.listened_to else None


def _check_player(player: Entrant, rules: Rules) -> None:
    name, calls = player.name, rules.calls
    for call in player.call_keys:
        if call not in rules.deck.calls.values():
            raise OinkError(f"{name} has a key for {call!r}, but the calls are {listed(calls)}")
    if player.bot and player.keys:
        raise OinkError(f"{name} is a bot, so leave out the keys")
    if player.bot or player.listened_to:
        return
    if player.one_sound not in (None, OneSound.OFF):
        raise OinkError(f"{name} plays with one sound, so give them a microphone")
    missing = [call for call in calls if call not in player.call_keys]
    if missing and not player.switch_key:
        cure = "give them a microphone, a key for each call, or a switch"
        raise OinkError(f"{name} has no way to call {listed(missing, 'or')}: {cure}")
