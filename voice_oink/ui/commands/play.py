"""Play in the terminal. What is left out is as it was last time, unless --json is given."""

import argparse
from dataclasses import replace
from pathlib import Path

from voice_oink.errors import OinkError
from voice_oink.game.rules import MOST_PLAYERS, Penalty, name_key
from voice_oink.settings import COMMAND_KEYS, Entrant, Settings, new_family
from voice_oink.store.settings_file import load_settings
from voice_oink.table.audio.claim import with_twins_claimed
from voice_oink.table.audio.devices import find_microphones
from voice_oink.table.play.table import Table
from voice_oink.table.setup.lineup import is_chosen
from voice_oink.table.setup.roster import with_other_players
from voice_oink.ui.console import notice
from voice_oink.ui.terminal import party_flags, screens, seat_flags
from voice_oink.ui.terminal.keys import is_at_terminal
from voice_oink.ui.terminal.questions import ask_who_plays, first_evening
from voice_oink.ui.terminal.watch import watch

LINGER = 10.0
"""Seconds that a game with no terminal waits for "play again", so that a script can't hang.

A guess: time enough to hear the result and say it.
"""

_SWITCHES = {
    "donkey": "the donkeys and their call",
    "sums": "oink for a sum of 7; without it, pairs and pigs only",
    "clock": 'without it, each card waits for a call or "next"',
    "turns": "players who share a microphone have a round each",
    "listening": "show each card only when it has been announced",
    "say_both": "announce the card underneath too",
    "speech": "the announcer's voice",
    "chimes": "the sounds that mark a new stack, a win or a mistake",
    "practice": "the practice round; by default, only for new players",
}


def arguments(parser: argparse.ArgumentParser) -> None:
    table_arguments(parser)
    shown = parser.add_argument_group("the terminal").add_mutually_exclusive_group()
    shown.add_argument(
        "--json", action="store_true", help="ask nothing, and print one JSON object a line"
    )
    shown.add_argument("--plain", action="store_true", help="plain lines, for a screen reader")
    parser.add_argument("--setup", action="store_true", help="ask who plays, and how")


def table_arguments(parser: argparse.ArgumentParser) -> None:
    """The flags that mean the same on any screen."""
    seat_flags.add_flags(parser)
    game = parser.add_argument_group("the game")
    game.add_argument("--seed", type=int, metavar="N", help="the same seed deals the same cards")
    game.add_argument("--cards", type=int, metavar="N", help="deal only this many")
    game.add_argument(
        "--pace",
        type=party_flags.pace,
        metavar="SECONDS|auto",
        help="each card's time: 3, or following the table",
    )
    game.add_argument(
        "--penalty",
        action="append",
        default=[],
        metavar="[NAME=]P",
        help=f"for the table or for one player: {', '.join(Penalty)}",
    )
    for name, text in _SWITCHES.items():
        flag = f"--{name.replace('_', '-')}"
        game.add_argument(flag, action=argparse.BooleanOptionalAction, help=text)
    game.add_argument(
        "--command-key",
        action="append",
        default=[],
        metavar="COMMAND=KEY",
        help=f"another key for one of {', '.join(COMMAND_KEYS)}",
    )
    game.add_argument("--record", type=Path, metavar="FOLDER", help="keep the audio and the events")
    party_flags.add_flags(parser)


def run(args: argparse.Namespace) -> int:
    attended = is_at_terminal() and not args.json
    remembered = Settings() if args.json else load_settings(notice) or new_family()
    if attended and args.setup:
        remembered = ask_who_plays(remembered)
    elif not is_chosen(remembered.players) and not _names_anybody(args):
        remembered = first_evening(remembered, attended=attended)
    if not args.player:
        remembered = _at_their_microphones(remembered)
    settings = replace(flags_over(remembered, args), cards=args.cards)
    if not attended:
        settings = replace(settings, practice=bool(args.practice) and not args.json)
    people = any(player.listened_to for player in settings.players)
    linger = None if attended else LINGER if people and not args.json else 0
    # JSON with no microphone is a program's game, and programs count on `closed` at the pace.
    exact = args.json and not people
    table = Table(
        settings,
        args.seed,
        args.record,
        asks=attended,
        linger=linger,
        remember=not args.json,
        exact=exact,
    )
    watch(table, screens.chosen(json=args.json, plain=args.plain))
    return 0


def settings_of(args: argparse.Namespace) -> Settings | None:
    """The flags over what is remembered. None if neither says who plays."""
    remembered = load_settings(notice) or new_family()
    return flags_over(remembered, args) if remembered.players or _names_anybody(args) else None


def _at_their_microphones(remembered: Settings) -> Settings:
    try:
        return replace(remembered, players=with_twins_claimed(remembered.players, notice))
    except OinkError as error:
        raise OinkError(f"{error} To choose again, run `oink play --setup`.") from error


def _names_anybody(args: argparse.Namespace) -> bool:
    return bool(args.player or seat_flags.newcomers(args, ())) or args.bots is not None


def flags_over(remembered: Settings, args: argparse.Namespace) -> Settings:
    players = _players(remembered, args)
    known = {name_key(player.name) for player in remembered.players}
    new_faces = any(not p.bot and name_key(p.name) not in known for p in players)
    settings = replace(
        with_other_players(remembered, players), practice=remembered.practice or new_faces
    )
    if args.player:
        settings = settings.with_values(turns=False)
    for text in map(str.lower, args.handicap):
        if text in seat_flags.AUTOMATIC:
            settings = settings.with_values(auto_handicap=seat_flags.AUTOMATIC[text])
    for text in args.penalty:
        if "=" not in text:
            settings = settings.with_values(penalty=seat_flags.penalty_named(text))
    for text in args.command_key:
        command, _, key = text.lower().partition("=")
        settings = replace(settings, command_keys={**settings.command_keys, command: key})
    settings = party_flags.with_flags(settings, args)
    given = {name: getattr(args, name) for name in ("cards", *_SWITCHES)}
    return settings.with_values(
        **{name: value for name, value in given.items() if value is not None}
    )


def _players(remembered: Settings, args: argparse.Namespace) -> tuple[Entrant, ...]:
    """Naming anybody with --player starts a new table. The other flags change the last one."""
    people = [player for player in remembered.players if not player.bot]
    bots = [player for player in remembered.players if player.bot]
    if args.player:
        people, bots = (
            seat_flags.named_players(args, (*remembered.resting, *remembered.players)),
            [],
        )
    people += seat_flags.newcomers(args, people)
    if getattr(args, "phones", None) is not None:  # More are to come, so nobody is made up.
        return seat_flags.joined_by_bots(args, seat_flags.adjusted(args, people), bots, alone=True)
    if not people and (args.bots or 0) < MOST_PLAYERS:
        people = _default_player(bots=args.bots or len(bots))
    return seat_flags.joined_by_bots(args, seat_flags.adjusted(args, people), bots)


def _default_player(bots: int) -> list[Entrant]:
    """Who sits down when only bots are named. With no microphone, enough bots play alone."""
    if bots >= 2 and (why_none := find_microphones()[1]):
        notice(f"{why_none} The bots play by themselves.")
        return []
    return [Entrant("Player")]
