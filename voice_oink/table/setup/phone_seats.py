"""The changes that phones make to the settings, as they come and go."""

import secrets
from dataclasses import replace

from voice_oink.errors import OinkError
from voice_oink.game.rules import MOST_PLAYERS, name_key
from voice_oink.settings import Entrant, Settings
from voice_oink.table.setup.draft import key_style, with_keys
from voice_oink.table.setup.lineup import is_chosen
from voice_oink.table.setup.roster import joined, left_out, with_other_players
from voice_oink.table.setup.view import KeyStyle

ALOUD = (KeyStyle.NONE, KeyStyle.SLAP)
"""The styles of play that need a microphone."""


def ready_for_phones(settings: Settings) -> Settings:
    """A table that was only a guess makes way."""
    return settings if is_chosen(settings.players) else replace(settings, players=())


def kept_for_phones(remembered: Settings) -> Settings:
    """A table that had phones goes on as it was. Any other gives way to a new one."""
    if any(player.phone for player in remembered.players):
        return remembered
    return with_other_players(remembered, ()).with_values(turns=False, practice=True)


def check_room(name: str, players: tuple[Entrant, ...]) -> None:
    """Refuse a newcomer for whom there is no seat."""
    if any(name_key(player.name) == name_key(name) for player in players):
        raise OinkError(f"Somebody here is already called {name}. Choose another name.")
    if len(players) >= MOST_PLAYERS:
        raise OinkError(f"All {MOST_PLAYERS} seats are taken. Ask the table to make room.")


def on_a_phone(settings: Settings, name: str) -> Entrant:
    """A newcomer, with the needs of whoever is resting under that name."""
    known = next((p for p in settings.resting if name_key(p.name) == name_key(name)), Entrant(name))
    alone = known if known.phone else replace(known, team=False, slap_key=None)
    return replace(alone, device=None, channel=alone.channel and 1, phone=secrets.token_hex(4))


def with_phone(settings: Settings, player: Entrant, style: KeyStyle | None) -> Settings:
    """Seat a phone's player before the bots, unless they have a seat. None keeps their style."""
    if all(other.phone != player.phone for other in settings.players):
        check_room(player.name, settings.players)
        settings = joined(settings, player, makes_way=False)
        # The keys that they had at another table may be somebody else's at this one.
        settings = with_keys(settings, settings.players.index(player), key_style(player))
    place = [other.phone for other in settings.players].index(player.phone)
    if style in (None, key_style(settings.players[place])):
        return settings
    players = list(with_keys(settings, place, KeyStyle(style)).players)
    if style in ALOUD:
        players[place] = replace(players[place], channel=1)
    else:
        players[place] = replace(players[place], channel=None, one_sound=None)
    return replace(settings, players=tuple(players))


def without_phone(settings: Settings, phone: str) -> Settings:
    phones = [player.phone for player in settings.players]
    return left_out(settings, phones.index(phone)) if phone in phones else settings
