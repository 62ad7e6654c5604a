"""Teach the game how a player makes a call, from two takes. Any sound will do."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from voice_oink.errors import OinkError
from voice_oink.game.cards import FARM, Deck
from voice_oink.game.rules import Rules, check_name
from voice_oink.heard import OneSound
from voice_oink.settings import Entrant, Settings, id_among
from voice_oink.store.decks import find_deck
from voice_oink.store.settings_file import known_players
from voice_oink.store.voices import load_voice
from voice_oink.table.enroll.enrollment import label_named
from voice_oink.table.enroll.from_files import choose_one_sound, clashes_of, enroll_files
from voice_oink.ui.console import notice, plain
from voice_oink.ui.terminal.questions import listen_for, typed_set_up
from voice_oink.wording import listed


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the player")
    parser.add_argument(
        "--call",
        nargs="+",
        action="append",
        default=[],
        metavar=("CALL", "FILE"),
        help="a call, a command or one-sound, with two or more files of it, or with none to "
        "make it at the microphone; may be repeated (default: oink, at the microphone)",
    )
    parser.add_argument("--all", action="store_true", help="ask for every call that is missing")
    parser.add_argument("--deck", default=FARM.name, metavar="NAME_OR_FOLDER", help="whose calls")
    parser.add_argument(
        "--one-sound",
        choices=[choice.value for choice in OneSound],
        help="whether one enrolled sound, or any sound, stands for the call that is due",
    )
    parser.add_argument("--device", help="a microphone's number, or a part of its name")
    parser.add_argument("--channel", type=int, default=1, help="its channel (default: 1)")


def run(args: argparse.Namespace) -> int:
    name, deck = args.name.strip(), find_deck(args.deck)
    check_name(name)
    player = Entrant(name, args.device, args.channel, id=id_among(known_players(notice), name))
    files: dict[str, list[Path]] = {}
    for call, *paths in args.call:
        files.setdefault(label_named(call, deck), []).extend(map(Path, paths))
    asked = [label for label, paths in files.items() if not paths]
    if given := {label: paths for label, paths in files.items() if paths}:
        for warning in enroll_files(player, given):
            notice(warning)
        print(plain(f"Learnt {name}'s {listed(list(given))}."))
    if args.all:
        asked += [deck.main_call, *deck.calls.values()]
    if asked or not (args.call or args.one_sound):
        _at_microphone(player, asked or [deck.main_call], deck)
    if args.one_sound:
        choose_one_sound(player, OneSound(args.one_sound))
    for warning in clashes_of(player, deck):
        notice(warning)
    return 0


def _at_microphone(player: Entrant, labels: Sequence[str], deck: Deck) -> None:
    """A set-up of their own, which seats nobody at the remembered table."""
    load_voice(player)  # A damaged one is refused before any take.
    table, setup = typed_set_up(alone := Settings((player,), Rules(deck=deck)), alone)
    try:
        if player.name not in setup.seating.picked:
            raise OinkError(str(setup.seating.refusal_of(player)))
        setup.teach(player, labels)
        listen_for(table, setup)
    except KeyboardInterrupt:
        notice("Stopped. Run the same command again for the takes that are missing.")
        raise
    finally:
        table.close()
        table.run()
    for error in table.failures:
        raise error
