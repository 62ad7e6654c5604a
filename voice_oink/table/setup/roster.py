"""Who has a seat and who is resting, and the changes to a player that reach beyond the settings."""

import re
from dataclasses import replace
from itertools import count

from voice_oink.errors import OinkError
from voice_oink.game.rules import MOST_PLAYERS, check_name, name_key
from voice_oink.settings import Entrant, Settings, StandIn
from voice_oink.store.recordings import recordings_of
from voice_oink.store.records import move_record
from voice_oink.store.spoken_names import delete_spoken_name
from voice_oink.store.unfinished_file import rename_in_unfinished
from voice_oink.store.voices import load_voice, rename_voice
from voice_oink.table.setup.draft import with_seat
from voice_oink.table.setup.lineup import family, is_chosen

_MADE_UP = re.compile(r"player( \d+)?|family")
"""The names that the game gives, which say nothing of who it is."""

_A_TEAMS = re.compile(r"\b(family|team)\b|^the ")


def left_out(settings: Settings, place: int) -> Settings:
    """A person rests. A bot goes, and so does a seat that nobody ever made their own."""
    player, others = (
        settings.players[place],
        settings.players[:place] + settings.players[place + 1 :],
    )
    usual = player.usually if isinstance(player, StandIn) else (player,)
    kept = [p for p in usual if _is_somebody(p)]
    resting = [p for p in settings.resting if all(not _same(p, one.name) for one in kept)]
    return replace(settings, players=others, resting=(*resting, *kept))


def with_other_players(settings: Settings, players: tuple[Entrant, ...]) -> Settings:
    """A new table, for which nobody of the old one is forgotten."""
    while settings.players:
        settings = left_out(settings, 0)
    return without_doubles(replace(settings, players=players))


def without_doubles(settings: Settings) -> Settings:
    """Whoever has a seat isn't resting."""
    for player in settings.players:
        settings = _without_resting(settings, player.name)
    return settings


def called_back(settings: Settings, name: str) -> Settings:
    """Their keys may have gone to somebody else meanwhile, which set-up then says."""
    player = next((one for one in settings.resting if _same(one, name)), None)
    return joined(settings, player, makes_way=False) if player else settings


def joined(settings: Settings, player: Entrant, *, makes_way: bool = True) -> Settings:
    """Seated before the bots. The team that was only a guess `makes_way` for them."""
    if player.name in (names := [one.name for one in settings.players]):
        return with_seat(settings, names.index(player.name), player)
    if makes_way and not is_chosen(settings.players) and settings.players:
        settings = left_out(settings, 0)
    if len(settings.players) >= MOST_PLAYERS:
        raise OinkError(f"At most {MOST_PLAYERS} can play. Remove somebody first.")
    people = [one for one in settings.players if not one.bot]
    bots = [one for one in settings.players if one.bot]
    return replace(_without_resting(settings, player.name), players=(*people, player, *bots))


def without(settings: Settings, name: str) -> Settings:
    """Neither seated nor resting. The members of a team for tonight stay."""
    place = next((at for at, player in enumerate(settings.players) if _same(player, name)), None)
    return _without_resting(settings if place is None else left_out(settings, place), name)


def _without_resting(settings: Settings, name: str) -> Settings:
    return replace(settings, resting=tuple(one for one in settings.resting if not _same(one, name)))


def new_name(settings: Settings) -> str:
    """One that no seat and no voice has."""
    taken = (*settings.players, *settings.lasting().players, *settings.resting)
    names = (f"Player {number}" for number in count(1))
    return next(n for n in names if not any(_same(one, n) for one in taken) and not load_voice(n))


def renamed(settings: Settings, place: int, name: str) -> Settings:
    """Their voice, their records and their unfinished games go with them.

    A seat that nobody has made their own, given a resting player's name, is that player's.
    """
    player, name = settings.players[place], name.strip()
    check_name(name)
    if any(_same(one, name) for one in settings.players if one is not player):
        raise OinkError(f"Somebody here is already called {name}. Choose another name.")
    known = (*settings.resting, *settings.lasting().players)
    if other := next((p for p in known if _same(p, name) and not _same(p, player.name)), None):
        if (
            player.bot
            or _is_somebody(player)
            or (isinstance(player, StandIn) and len(player.usually) > 1)
            or other not in settings.resting
        ):
            raise OinkError(f"{name} is a player who isn't playing now. Choose another name.")
        return with_seat(_without_resting(settings, name), place, other)
    if not player.bot:
        rename_voice(player.name, name)
        move_record(player.name, name)
        if not _same(player, name):
            delete_spoken_name(player.name)
    rename_in_unfinished(player.name, name)
    formerly = (*player.formerly, *[player.name][: bool(recordings_of([player.name]))])
    changed = replace(player, name=name, formerly=formerly)
    if isinstance(changed, StandIn) and len(changed.usually) == 1:
        changed = replace(
            changed, usually=(replace(changed.usually[0], name=name, formerly=formerly),)
        )
    elif player.name == family()[0].name and not isinstance(player, StandIn):
        changed = replace(changed, team=player.team and bool(_A_TEAMS.search(name_key(name))))
    return with_seat(settings, place, changed)


def _is_somebody(player: Entrant) -> bool:
    made_up = _MADE_UP.fullmatch(name_key(player.name))
    return not player.bot and (not made_up or load_voice(player.name) is not None)


def _same(player: Entrant, name: str) -> bool:
    return name_key(player.name) == name_key(name)
