"""The flags that set up a table. Each option's flag is made from its declaration."""

import argparse
import re
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from voice_oink.errors import OinkError
from voice_oink.game.cards import Deck
from voice_oink.game.rules import MOST_PLAYERS, Rules, Speed
from voice_oink.heard import OneSound
from voice_oink.options import Option, Section, options_of
from voice_oink.settings import (
    COMMAND_KEYS,
    PARTY,
    PRINTED,
    USUAL_KEYS,
    Entrant,
    GameKind,
    Settings,
)
from voice_oink.store.decks import find_deck
from voice_oink.store.schema import choose
from voice_oink.table.audio.devices import find_microphones
from voice_oink.table.audio.host_voice import NATURAL, host_voices
from voice_oink.table.enroll.from_files import deck_voice
from voice_oink.table.evening import roster
from voice_oink.ui.console import notice

_TABLE, _PLAYER = options_of(Rules, Settings), options_of(Entrant)
_KEYS = {
    "slap": ("slap_key", "NAME=KEY", "slap this key, then call"),
    "keys": ("call_keys", "NAME[=KEYS]", "a key for each call, in the deck's order"),
    "switch": ("switch_key", "NAME=KEY", "one key for whichever call is due"),
}
_SEATING = {"team": 1, "slap": 1, "one_sound": 1, "keys": None, "switch": None}
"""The flags that seat whoever they name, and the channel that each gives them."""
_SHORTHANDS: dict[tuple[str, str], dict[str, Any]] = {
    ("pace", "auto"): {"auto_pace": True},
    ("handicap", "auto"): {"auto_handicap": True},
    ("handicap", "off"): {"auto_handicap": False},
    ("voice", "best"): {"voice": None},
}
"""Words that a flag takes beside its values."""


def add_player_flag(flags: argparse._ActionsContainer, text: str) -> None:
    _add_list(flags, "player", "NAME[=DEVICE][@CHANNEL]", text)


def add_flags(parser: argparse.ArgumentParser) -> None:
    who = parser.add_argument_group("who plays")
    add_player_flag(who, "a player and their microphone: by default the system's input, channel 1")
    who.add_argument("--bots", type=int, metavar="N", help="how many bots join in")
    who.add_argument("--bot-speed", type=str.lower, choices=[*map(str, Speed)])
    for name, (_, form, text) in _KEYS.items():
        _add_list(who, name, form, text)
    game = _group(parser, Section.GAME)
    game.add_argument("--deck", metavar="NAME_OR_FOLDER", help="farm, bauernhof, words or your own")
    game.add_argument("--animals", metavar="cow,sheep,...|all", help="deal these alone")
    for name, option in (_PLAYER | _TABLE).items():
        words = [word for flag, word in _SHORTHANDS if flag == name]
        if name not in _PLAYER and isinstance(_sample(option), bool):
            on = option.choices[True]
            text = option.title if on == "On" else f"{option.title}: on for {on.lower()}"
            group = _group(parser, option.section)
            group.add_argument(_flag(name), action=argparse.BooleanOptionalAction, help=text)
        else:
            whose = "" if name not in _PLAYER else "[NAME=]" if name in _TABLE else "NAME="
            form = "|".join([whose + _form(option), *words])
            group = _group(parser, option.section) if name in _TABLE else who
            _add_list(group, name, form, option.title)
    more = parser.add_argument_group("this evening")
    more.add_argument("--seed", type=int, metavar="N", help="the same seed deals the same cards")
    more.add_argument("--record", type=Path, metavar="FOLDER", help="keep the audio and the events")
    _add_list(more, "volume", "SOUND=PERCENT", "of speech, effects or music")
    _add_list(more, "command_key", "COMMAND=KEY", f"another key for {', '.join(COMMAND_KEYS)}")


def names_anybody(args: argparse.Namespace) -> bool:
    return any(getattr(args, flag) for flag in ("player", *_SEATING)) or args.bots is not None


def flags_over(remembered: Settings, args: argparse.Namespace) -> Settings:
    """Naming anybody with --player starts a new table. The other flags change the last one."""
    if args.deck is not None:
        deck_voice(deck := find_deck(args.deck))  # A bad take is refused now, and not at the table.
        remembered = remembered.with_deck(deck)
    settings, bots = remembered.seating(remembered.people), [p for p in remembered.players if p.bot]
    if args.player:
        settings = settings.seating(named_players(args, remembered)).with_values(turns=False)
        bots = []
    for flag, channel in _SEATING.items():
        for name in (text.partition("=")[0].strip() for text in getattr(args, flag)):
            if (player := roster.person(settings, name)) not in settings.players:
                seated = replace(player, channel=channel and (player.channel or 1), phone=None)
                settings = settings.seating([*settings.players, seated])
    more_to_come = getattr(args, "phones", None) is not None
    if not settings.players and not more_to_come and (args.bots or 0) < MOST_PLAYERS:
        settings = settings.seating(_default_player(settings, bots=args.bots or len(bots)))
    for whose, values in _values(args, remembered):
        named = settings.named(whose) if whose else None
        if whose is not None and named not in settings.players:
            known = ", ".join(player.name for player in settings.players)
            raise OinkError(
                f'a flag names "{whose}", who isn\'t playing. The players are: {known}.'
            )
        settings = settings.changed(named, **values) if named else settings.with_values(**values)
    keys = dict(text.lower().partition("=")[::2] for text in args.command_key)
    settings = replace(settings, command_keys={**settings.command_keys, **keys})
    newcomers = {p.id for p in settings.people} - {p.id for p in remembered.players}
    if args.practice or (args.practice is None and newcomers):
        settings = settings.for_newcomer()
    speed = args.bot_speed and Speed(args.bot_speed)
    if args.bots is not None:
        usual = bots[0].bot if bots else None
        return roster.with_bots(settings, args.bots, speed or usual or Speed.MEDIUM)
    if bots and not settings.chose_together:
        return settings.seating(
            [*settings.players, *(replace(p, bot=speed or p.bot) for p in bots)]
        )
    if more_to_come or (settings.may_be_together and not names_anybody(args)):
        return settings
    return roster.with_rivals(
        settings, speed or (Speed.MEDIUM if names_anybody(args) else Speed.SLOW)
    )


def named_players(args: argparse.Namespace, remembered: Settings) -> list[Entrant]:
    """Those given with --player, each with the needs that are remembered for them."""
    players = []
    for text in args.player:
        channel = 1
        if found := re.search(r"@([0-9]+)\Z", text):
            text, channel = text[: found.start()], int(found[1].lstrip("0")[:9] or 0)
        name, _, device = (part.strip() for part in text.partition("="))
        alone = replace(roster.person(remembered, name), team=False, slap_key=None, phone=None)
        players.append(replace(alone, name=name, device=device or None, channel=channel))
    return players


def seconds(text: str) -> float:
    """With a decimal point or a decimal comma."""
    return float(text.replace(",", "."))


def _default_player(settings: Settings, bots: int) -> list[Entrant]:
    """Who sits down when only bots are named. With no microphone, enough bots play alone."""
    if bots >= 2 and (why_none := find_microphones()[1]):
        notice(f"{why_none} The bots play by themselves.")
        return []
    return [replace(roster.person(settings, "Player"), channel=1, call_keys={})]


def _values(
    args: argparse.Namespace, remembered: Settings
) -> Iterator[tuple[str | None, dict[str, Any]]]:
    """What the flags set, each with the player's name or with None for the table."""
    if args.party is not None:
        yield None, PARTY if args.party else PRINTED | {"gentle": False}
    if args.bots and remembered.chose_together:
        yield None, {"game": GameKind.RACE, "gentle": False}
    if args.animals is not None:
        yield None, {"donkey": True, "animals": _animals(args.animals, remembered.rules.deck)}
    for text in args.volume:
        sound, _, percent = text.partition("=")
        name = f"{choose(sound, ('speech', 'effects', 'music'), 'a sound')}_volume"
        yield None, {name: _number(percent, int, "--volume needs a number, as in music=50.")}
    for name in [*_TABLE, *(_PLAYER.keys() - _TABLE.keys()), *_KEYS]:
        given = getattr(args, name)
        if isinstance(given, bool):
            yield None, {name: given}
        for text in given if isinstance(given, list) else ():
            whose, named, value = (part.strip() for part in text.partition("="))
            if shorthand := _SHORTHANDS.get((name, text.strip().lower())):
                yield None, shorthand
            elif name in _KEYS:
                yield whose, {_KEYS[name][0]: _keys(name, value.lower(), remembered.rules.deck)}
            elif name in _PLAYER and (named or name not in _TABLE):
                yield whose, {name: _value(name, _PLAYER[name], value)}
            else:
                fixed = {"auto_pace": False} if name == "pace" and not args.auto_pace else {}
                yield None, {name: _value(name, _TABLE[name], text), **fixed}


def _value(name: str, option: Option, text: str) -> object:
    sample, what = _sample(option), f"a {name.replace('_', ' ')}"
    if isinstance(sample, bool):
        return choose(text or "on", ("on", "off"), "a choice") == "on"
    if isinstance(sample, StrEnum):
        bare = OneSound.ENROLLED if isinstance(sample, OneSound) else ""
        return type(sample)(choose(text or bare, list(type(sample)), what))
    if isinstance(sample, float):
        return _number(text, seconds, f"{_flag(name)} needs a number of seconds, such as 1.5.")
    if isinstance(sample, int):
        return _number(text, int, f"{_flag(name)} needs a whole number, such as {sample}.")
    voices = host_voices()
    if text.strip().lower() == NATURAL and NATURAL not in voices:
        raise OinkError("The natural voice isn't here yet. Fetch it with `oink voice install`.")
    return choose(text, ["best", *voices], what)


def _animals(text: str, deck: Deck) -> tuple[str, ...]:
    """Each may be typed in the plural, and with spaces between if no name has one."""
    known = {word: name for name in deck.calls for word in (name, deck.plural(name))}
    words = re.findall(r"[^,;]+" if " " in "".join(deck.calls) else r"[^\s,;]+", text)
    typed = {choose(word, ["all", *known], "an animal") for word in words}
    if not typed:
        raise OinkError("--animals needs two names or more, or all.")
    return () if "all" in typed else tuple(n for n in deck.calls if n in map(known.get, typed))


def _number(text: str, kind: Any, complaint: str) -> object:
    try:
        return kind(text.rstrip("% "))
    except ValueError:
        raise OinkError(complaint) from None


def _keys(flag: str, value: str, deck: Deck) -> object:
    if flag != "keys" and not value:
        raise OinkError(f"--{flag} needs a key, as in --{flag} Ann=a, or Ann=off for none.")
    if flag != "keys" or value == "off":
        return value if value != "off" else {} if flag == "keys" else None
    calls = deck.calls.values()
    if value and len(value) != len(calls):
        like = f"as in Ann={'asdfjklghe'[: len(calls)]}"
        raise OinkError(f"--keys needs {len(calls)} keys, for {', '.join(calls)}: {like}.")
    return dict(zip(calls, value or USUAL_KEYS, strict=False))


def _sample(option: Option) -> object:
    """A value of its type."""
    return next((value for value in option.choices if value is not None), "")


def _form(option: Option) -> str:
    if isinstance(sample := _sample(option), StrEnum):
        return "|".join(one.replace(" ", "-") for one in type(sample))
    return {bool: "on|off", float: "SECONDS", int: "N"}.get(type(sample), "NAME")


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _group(parser: argparse.ArgumentParser, section: Section) -> argparse._ArgumentGroup:
    found = (one for one in parser._action_groups if one.title == section.lower())
    return next(found, None) or parser.add_argument_group(section.lower())


def _add_list(flags: argparse._ActionsContainer, name: str, form: str, text: str) -> None:
    flags.add_argument(_flag(name), action="append", default=[], metavar=form, help=text)
