"""The changes that set-up makes to who plays, and how. Each takes settings and gives new ones."""

import re
import secrets
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import count
from typing import Any

from voice_oink.errors import OinkError
from voice_oink.game.cards import CALLS
from voice_oink.game.rules import MOST_PLAYERS, Speed, check_name, name_key
from voice_oink.settings import USUAL_KEYS, Entrant, GameKind, Settings, id_among, new_id
from voice_oink.table.news import KeyStyle

FAMILY = "Family"
BOT_NAMES = ("Robo Rosie", "Tin Tom", "Gizmo", "Clockwork Kate", "Sprocket", "Rusty")
"""One for each seat."""

CALL_KEYS = dict(zip(CALLS.values(), USUAL_KEYS, strict=False))
SLAP_KEYS = "alvqpm"
"""Far apart, so that hands don't meet."""
SWITCH_KEYS = ("space", "enter", *"z/x.")
"""First what most switch interfaces send, and then the keyboard's corners."""
ALOUD = (KeyStyle.NONE, KeyStyle.SLAP)
"""The styles of play that need a microphone."""

_A_TEAMS_NAME = re.compile(r"\b(family|team)\b|^the ")

IsBlank = Callable[[Entrant], bool]
"""Whether a player has neither played nor taught the game anything."""


class Way(StrEnum):
    """How people at one microphone can have a fair game."""

    VOICES = "Learn our voices"
    SLAP = "Use slap keys"
    TURNS = "Take turns"
    TEAM = "Be one team today"


def person(settings: Settings, name: str) -> Entrant:
    """Whoever has this name, or else somebody new."""
    known = settings.named(name)
    return known if known and not known.bot else Entrant(name, id=new_id())


def family(settings: Settings) -> Settings:
    """The table that needs no set-up: everybody at one microphone, as one team."""
    team = replace(person(settings, FAMILY), team=True, device=None, channel=1, phone=None)
    return for_its_game(settings.seating([team]))


def keys_alone(settings: Settings) -> Settings:
    """The table for a machine with no microphone."""
    player = replace(person(settings, "Player"), channel=None, call_keys=CALL_KEYS, phone=None)
    return with_rivals(settings.seating([player]).rekeyed())


def with_rivals(settings: Settings, speed: Speed = Speed.MEDIUM) -> Settings:
    """Two bots for somebody who would race alone."""
    alone = len(settings.players) == 1 and not settings.chose_together
    return with_bots(settings, 2 * alone, speed)


def for_its_game(settings: Settings) -> Settings:
    """With no bots in a game together, and some in a race that needs them."""
    if settings.chose_together:
        return settings.seating(settings.people)
    return with_rivals(settings, Speed.SLOW) if settings.game is GameKind.RACE else settings


def with_rules(settings: Settings, values: Mapping[str, Any]) -> Settings:
    """These values for the table, and what follows from them."""
    follows: dict[str, dict[str, Any]] = {"animals": {"donkey": True}, "practice": {"taught": ()}}
    implied = {key: value for name in values for key, value in follows.get(name, {}).items()}
    settings = settings.with_values(**implied | dict(values))
    return for_its_game(settings) if values.keys() & {"game", "gentle"} else settings


def is_ready_made(settings: Settings) -> bool:
    """Whether nobody has chosen this table, so that the next evening may make it afresh."""
    tables = [settings, Settings(), keys_alone(Settings(rules=settings.rules))]
    tables += (family(Settings(game=game)) for game in (GameKind.RACE, GameKind.AUTO))
    own, *ready_made = ([replace(one, id="-") for one in table.players] for table in tables)
    return own in ready_made


def with_bots(settings: Settings, more: int, speed: Speed = Speed.MEDIUM) -> Settings:
    if more < 0:
        raise OinkError(f"there can't be {more} bots: choose 0 or more")
    if more and settings.chose_together:
        raise OinkError("bots only race: choose a race that isn't gentle first")
    if (all_in := len(settings.players) + more) > MOST_PLAYERS:
        most = f"at most {MOST_PLAYERS} can play, bots included"
        raise OinkError(f"{all_in} players are too many: {most}")
    names = [*BOT_NAMES, *(f"Bot {number}" for number in range(1, 100))]
    for name in [name for name in names if not settings.named(name)][:more]:
        bot = Entrant(name, channel=None, bot=speed, id=id_among(settings.everybody, name))
        settings = settings.seating([*settings.players, bot])
    return settings


def with_bots_at(settings: Settings, speed: Speed) -> Settings:
    return settings.seating(replace(p, bot=speed) if p.bot else p for p in settings.players)


def joined(settings: Settings, player: Entrant) -> Settings:
    """Seated before the bots."""
    if player.id in (one.id for one in settings.players):
        return settings
    if len(settings.players) >= MOST_PLAYERS:
        raise OinkError(f"At most {MOST_PLAYERS} can play. Remove somebody first.")
    return settings.seating(sorted([*settings.players, player], key=lambda one: bool(one.bot)))


def left_out(settings: Settings, player: Entrant) -> Settings:
    return settings.seating(one for one in settings.players if one.id != player.id)


def newcomer(settings: Settings, is_blank: IsBlank, first: int = 1) -> Entrant:
    """The next "Player 2" or the like: one who was added before and never played, or a new one."""
    people = (person(settings, f"Player {number}") for number in count(first))
    seated = {name_key(one.name) for one in (*settings.players, *settings.lasting().players)}
    return next(one for one in people if name_key(one.name) not in seated and is_blank(one))


def with_player(settings: Settings, is_blank: IsBlank) -> Settings:
    """One more person, at the first person's microphone.

    That means that a family doesn't want to be one team, unless it has already played as one.
    """
    (team, *others) = settings.people or [Entrant("")]
    if not others and (team.name, team.team, team.stands_for) == (FAMILY, True, None):
        name = next(name for n in count(1) if not settings.named(name := f"Player {n}"))
        settings = settings.changed(team, name=name, team=False) if is_blank(team) else settings
    first = next((p for p in settings.people if p.listened_to and not p.phone), Entrant(""))
    player = newcomer(settings, is_blank, len(settings.people) + 1)
    player = replace(player, device=first.device, channel=first.channel, phone=None)
    return joined(settings, player).for_newcomer()


def renamed(settings: Settings, player: Entrant, name: str, is_blank: IsBlank) -> Settings:
    """A blank seat that is given a resting player's name goes to that player."""
    check_name(name)
    other = settings.named(name)
    if not other or other.id == player.id:
        alone = (
            player.name == FAMILY
            and not player.stands_for
            and not _A_TEAMS_NAME.search(name_key(name))
        )
        return settings.changed(player, name=name, team=player.team and not alone)
    if other in settings.players:
        raise OinkError(f"Somebody here is already called {other.name}. Choose another name.")
    if player.bot or player.stands_for or not is_blank(player):
        raise OinkError(f"{name} is a player who isn't playing now. Choose another name.")
    return settings.seating(other if one.id == player.id else one for one in settings.players)


def key_style(player: Entrant) -> KeyStyle:
    if player.call_keys or player.switch_key:
        return KeyStyle.CALLS if player.call_keys else KeyStyle.SWITCH
    return KeyStyle.SLAP if player.slap_key else KeyStyle.NONE


def with_keys(settings: Settings, player: Entrant, style: KeyStyle) -> Settings:
    """Keys that nobody else has, in place of those they had, and a microphone if they need one."""
    # A phone's switch is on its screen, and leaves the space bar to the table.
    liked = {KeyStyle.SLAP: SLAP_KEYS, KeyStyle.SWITCH: () if player.phone else SWITCH_KEYS}
    free = settings.free_keys(player, *liked.get(style, USUAL_KEYS))
    calls = settings.rules.deck.calls.values() if style is KeyStyle.CALLS else ()
    return settings.changed(
        player,
        slap_key=next(free, None) if style is KeyStyle.SLAP else None,
        switch_key=next(free, None) if style is KeyStyle.SWITCH else None,
        call_keys=dict(zip(calls, free, strict=False)),
        unused_keys=(),
        channel=player.channel or 1 if style in ALOUD else player.channel,
    )


def unplugged(settings: Settings, player: Entrant, *, switch: bool) -> Settings:
    """With no microphone. If they lack keys, they get a `switch` or else a key for each call."""
    if key_style(player) in ALOUD:
        settings = with_keys(settings, player, KeyStyle.SWITCH if switch else KeyStyle.CALLS)
    return settings.changed(player, channel=None, slap_key=None, team=False)


def ways_to_share(settings: Settings) -> tuple[Way, ...]:
    """Turns are played against a bot, which needs a seat."""
    return tuple(way for way in Way if len(settings.people) < MOST_PLAYERS or way is not Way.TURNS)


def shared(settings: Settings, names: Collection[str], way: Way) -> Settings:
    """Let these players share their microphone. Voices are taught, and need no setting."""
    sharers = [player for player in settings.players if player.name in names]
    others = [player for player in settings.players if player.name not in names]
    if way is Way.SLAP:
        for player in sharers:
            settings = with_keys(settings, player, KeyStyle.SLAP)
    elif way is Way.TURNS:
        bots = len(settings.people) == len(settings.players) < MOST_PLAYERS
        settings = with_bots(settings.with_values(turns=True), bots, Speed.SLOW)
    elif way is Way.TEAM:
        teams = (person(settings, f"Team {n}" if n > 1 else FAMILY) for n in count(1))
        team = next(t for t in teams if t not in others and (t.team or t not in settings.everybody))
        members = [one for p in sharers for one in p.stands_for or [p.id]]
        team = replace(team, device=sharers[0].device, channel=sharers[0].channel, team=True)
        settings = settings.seating([replace(team, stands_for=tuple(members)), *others])
        if not others:
            settings = with_bots(settings, 1, Speed.SLOW)
            settings = settings.changed(settings.players[-1], stands_for=())
    return settings


def ready_for_phones(settings: Settings) -> Settings:
    """Empty the ready-made table. Its people rest."""
    return settings.seating(()) if is_ready_made(settings) else settings


def kept_for_phones(remembered: Settings) -> Settings:
    """A table that had phones goes on as it was. Any other gives way to a new one."""
    if any(player.phone for player in remembered.players):
        return remembered
    return remembered.seating(()).with_values(turns=False).for_newcomer()


def check_room(name: str, players: Sequence[Entrant]) -> None:
    """Refuse a newcomer for whom there is no seat."""
    if any(name_key(player.name) == name_key(name) for player in players):
        raise OinkError(f"Somebody here is already called {name}. Choose another name.")
    if len(players) >= MOST_PLAYERS:
        raise OinkError(f"All {MOST_PLAYERS} seats are taken. Ask the table to make room.")


def on_a_phone(settings: Settings, name: str) -> Entrant:
    """Whoever rests under that name, or somebody new."""
    known = person(settings, name)
    alone = known if known.phone else replace(known, team=False, slap_key=None)
    return replace(alone, device=None, channel=alone.channel and 1, phone=secrets.token_hex(4))


def with_phone(settings: Settings, player: Entrant, style: KeyStyle | None) -> Settings:
    """Seat a phone's player, unless they have a seat. None keeps their style."""
    if not (seated := next((one for one in settings.players if one.phone == player.phone), None)):
        check_room(player.name, settings.players)
        # The keys that they had at another table may be somebody else's at this one.
        settings = with_keys(joined(settings, player), player, key_style(player))
    seated = seated or player
    if style and style is not key_style(seated):
        settings = with_keys(settings, seated, style)
        settings = settings.changed(seated, channel=1 if style in ALOUD else None)
    return settings


def without_phone(settings: Settings, phone: str) -> Settings:
    return settings.seating(one for one in settings.players if one.phone != phone)
