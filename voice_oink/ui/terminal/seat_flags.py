"""The flags that say who plays, and how each of them calls."""

import argparse
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from voice_oink.errors import OinkError
from voice_oink.game.cards import Animal
from voice_oink.game.rules import Penalty, Speed, name_key
from voice_oink.heard import OneSound
from voice_oink.settings import Entrant, UhUh
from voice_oink.store.schema import choose
from voice_oink.table.setup.lineup import CALL_KEYS, with_bots

AUTOMATIC = {"auto": True, "off": False}
"""The words of --handicap that are for the whole table."""
BOTS_FOR_ONE = 2
"""As many as the family's team has. A guess at what makes it feel like a table."""

_FLAGS = {
    "--team": ("NAME", "many voices at one microphone"),
    "--slap": ("NAME=KEY", "slap this key, then call"),
    "--keys": ("NAME[=KEYS]", f"a key for each of {', '.join(CALL_KEYS)}"),
    "--switch": ("NAME=KEY", "one key for whichever call is due"),
    "--one-sound": ("NAME[=enrolled|any|off]", "one sound for whichever call is due"),
    "--call-length": ("NAME=SECONDS", "how long their call may last"),
    "--handicap": ("NAME=SECONDS|auto|off", "a head start for the others"),
    "--face": ("NAME=ANIMAL", "their picture on the page"),
    "--uh-uh": ("NAME=said|any-sound|excused", "what ends their dance as the monkey"),
    "--own-name": ("NAME[=on|off]", "they say their name for the host to use, and it is kept"),
}
_SEATING = {"--team": 1, "--slap": 1, "--one-sound": 1, "--keys": None, "--switch": None}
"""The flags that seat whoever they name, and the channel that each gives them."""


def add_player_flag(flags: argparse._ActionsContainer, text: str) -> None:
    form = "NAME[=DEVICE][@CHANNEL]"
    flags.add_argument("--player", action="append", default=[], metavar=form, help=text)


def add_flags(parser: argparse.ArgumentParser) -> None:
    who = parser.add_argument_group("who plays")
    add_player_flag(who, "a player and their microphone: by default the system's input, channel 1")
    who.add_argument("--bots", type=int, metavar="N", help="how many bots join in")
    who.add_argument("--bot-speed", type=str.lower, choices=[*map(str, Speed)])
    ways = parser.add_argument_group("other ways to play, each for the player NAME")
    for flag, (form, text) in _FLAGS.items():
        ways.add_argument(flag, action="append", default=[], metavar=form, help=text)


def named_players(args: argparse.Namespace, remembered: Sequence[Entrant]) -> list[Entrant]:
    """Those given with --player, each with the needs that are remembered for them."""
    known = {name_key(player.name): player for player in remembered if not player.bot}
    players = []
    for text in args.player:
        name, device, channel = _split_player(text)
        before = known.get(name_key(name), Entrant(name))
        alone = replace(before, team=False, slap_key=None, phone=None)
        players.append(replace(alone, name=name, device=device, channel=channel))
    return players


def newcomers(args: argparse.Namespace, players: Sequence[Entrant]) -> list[Entrant]:
    """Anybody whom the other flags name, and who isn't at the table yet."""
    seated = {name_key(player.name) for player in players}
    found: dict[str, Entrant] = {}
    for flag, channel in _SEATING.items():
        for name, _ in _given(args, flag):
            found.setdefault(name_key(name), Entrant(name, channel=channel))
    return [player for key, player in found.items() if key not in seated]


def adjusted(args: argparse.Namespace, players: Sequence[Entrant]) -> list[Entrant]:
    """The players, with what the flags say of each."""
    changed = list(players)
    keys = [name_key(player.name) for player in players]
    given = ((flag, *each) for flag in (*_FLAGS, "--penalty") for each in _given(args, flag))
    for flag, name, value in given:
        if name_key(name) not in keys:
            known = ", ".join(player.name for player in players)
            raise OinkError(f'{flag} names "{name}", who isn\'t playing. The players are: {known}.')
        seat = keys.index(name_key(name))
        changed[seat] = _changed(changed[seat], flag, value)
    return changed


def joined_by_bots(
    args: argparse.Namespace,
    people: Sequence[Entrant],
    bots: Sequence[Entrant],
    *,
    alone: bool = False,
) -> tuple[Entrant, ...]:
    """`bots` are those who play unless --bots is given. One person gets some, or is `alone`."""
    speed = Speed(args.bot_speed) if args.bot_speed else None
    if args.bots is None and (bots or alone or len(people) != 1):
        return (*people, *(replace(bot, bot=speed or bot.bot) for bot in bots))
    usual = bots[0].bot if bots else None
    count = BOTS_FOR_ONE if args.bots is None else args.bots
    return with_bots(people, count, speed or usual or Speed.MEDIUM)


def penalty_named(text: str) -> Penalty:
    return Penalty(choose(text, list(Penalty), "a penalty"))


def _split_player(text: str) -> tuple[str, str | None, int]:
    channel = 1
    if found := re.search(r"@([0-9]+)\Z", text):
        text, channel = text[: found.start()], int(found[1].lstrip("0")[:9] or 0)
    name, _, device = text.partition("=")
    return name.strip(), device.strip() or None, channel


def _given(args: argparse.Namespace, flag: str) -> Iterator[tuple[str, str]]:
    """Each name and value after this flag. Two of the flags can be for the whole table instead."""
    for text in getattr(args, flag[2:].replace("-", "_")):
        name, named, value = text.partition("=")
        for_table = {"--handicap": text.lower() in AUTOMATIC, "--penalty": not named}
        if not for_table.get(flag):
            yield name.strip(), value.strip().lower()


def _changed(player: Entrant, flag: str, value: str) -> Entrant:
    match flag:
        case "--team":
            return replace(player, team=True)
        case "--slap":
            return replace(player, slap_key=_key(flag, value))
        case "--switch":
            return replace(player, switch_key=_key(flag, value))
        case "--keys":
            return replace(player, call_keys=_call_keys(value))
        case "--one-sound":
            mode = OneSound(choose(value or OneSound.ENROLLED, list(OneSound), "a kind of sound"))
            return replace(player, one_sound=mode)
        case "--call-length":
            return replace(player, call_length=_seconds(flag, value))
        case "--handicap":
            return replace(player, handicap=_seconds(flag, value))
        case "--face":
            return replace(player, face=Animal(choose(value, list(Animal), "a face")))
        case "--uh-uh":
            return replace(player, uh_uh=UhUh(choose(value, list(UhUh), "a choice for --uh-uh")))
        case "--own-name":
            return replace(
                player, own_name=choose(value or "on", ("on", "off"), "a choice") == "on"
            )
    return replace(player, penalty=penalty_named(value))


def _key(flag: str, value: str) -> str | None:
    if not value:
        raise OinkError(f"{flag} needs a key, as in {flag} Ann=a, or {flag} Ann=off for none.")
    return None if value == "off" else value


def _call_keys(value: str) -> dict[str, str]:
    if value == "off":
        return {}
    if value and len(value) != len(CALL_KEYS):
        raise OinkError(f"--keys needs seven keys, for {', '.join(CALL_KEYS)}: as in Ann=asdfjkl.")
    return dict(zip(CALL_KEYS, value or CALL_KEYS.values(), strict=True))


def _seconds(flag: str, value: str) -> float:
    try:
        return seconds(value)
    except ValueError:
        raise OinkError(f"{flag} needs a number of seconds, as in {flag} Ann=1.5.") from None


def seconds(text: str) -> float:
    """With a decimal point or a decimal comma."""
    return float(text.replace(",", "."))
