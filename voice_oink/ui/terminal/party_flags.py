"""The flags for the party, its tempo and its sound."""

import argparse
from typing import Any

from voice_oink.errors import OinkError
from voice_oink.game.rules import Deal
from voice_oink.settings import PARTY, PRINTED, Settings
from voice_oink.store.schema import choose
from voice_oink.table.audio.host_voice import NATURAL, host_voices
from voice_oink.ui.terminal.seat_flags import seconds

AUTO, BEST = "auto", "best"
_SOUNDS = ("speech", "effects", "music")


def pace(text: str) -> float | str:
    return AUTO if text.strip().lower() == AUTO else seconds(text)


def add_flags(parser: argparse.ArgumentParser) -> None:
    party = parser.add_argument_group("the party, which a new family gets by itself")
    either = argparse.BooleanOptionalAction
    party.add_argument("--party", action=either, help="all of it, or else the printed game")
    party.add_argument("--match", action=either, help="three short games, with twists and awards")
    party.add_argument("--deal", type=str.lower, choices=[*map(str, Deal)])
    party.add_argument("--voice", metavar="NAME", help=f"{BEST}, or one that `oink voice` lists")
    party.add_argument(
        "--volume",
        action="append",
        default=[],
        metavar="SOUND=PERCENT",
        help=f"of {', '.join(_SOUNDS)}",
    )


def with_flags(settings: Settings, args: argparse.Namespace) -> Settings:
    """The first release's flags for a game mean the printed one, unless more is asked for."""
    values: dict[str, Any] = {}
    if args.party is not None:
        values |= PARTY if args.party else PRINTED
    if args.pace is not None:
        values |= (
            {"auto_pace": True} if args.pace == AUTO else {"auto_pace": False, "pace": args.pace}
        )
    if args.match is not None:
        values["match"] = args.match
    if args.deal:
        values["deal"] = Deal(args.deal)
    if args.voice:
        values["voice"] = _voice(args.voice)
    if args.json or args.seed is not None or args.pace not in (None, AUTO):
        now = vars(settings) | vars(settings.rules)
        off = tuple(name for name in PARTY if name not in values and now[name] == PARTY[name])
        values |= {name: PRINTED[name] for name in off} | {"off_tonight": off}
    return settings.with_values(**values, **dict(map(_volume, args.volume)))


def _voice(typed: str) -> str | None:
    voices = host_voices()
    if typed.strip().lower() == NATURAL and NATURAL not in voices:
        raise OinkError("The natural voice isn't here yet. Fetch it with `oink voice install`.")
    voice = choose(typed, [BEST, *voices], "a voice")
    return None if voice == BEST else voice


def _volume(text: str) -> tuple[str, int]:
    sound, _, percent = (part.strip() for part in text.rstrip("% ").partition("="))
    if not percent.isdecimal():
        raise OinkError("--volume needs a sound and a percentage, as in --volume music=50.")
    return f"{choose(sound, _SOUNDS, 'a sound')}_volume", int(percent[:9])
