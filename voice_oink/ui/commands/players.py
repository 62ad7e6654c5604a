"""List the players who are remembered, or delete one with their voice."""

import argparse
import json
from dataclasses import asdict

from voice_oink.errors import OinkError
from voice_oink.heard import OneSound
from voice_oink.store.recordings import delete_recordings
from voice_oink.table.enroll.players import Remembered, forget, recordings, remembered
from voice_oink.ui.console import notice, plain
from voice_oink.ui.terminal.keys import is_at_terminal
from voice_oink.ui.terminal.questions import agrees
from voice_oink.wording import count


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=["list", "delete"], default="list")
    parser.add_argument("names", nargs="*", metavar="NAME", help="the players to delete")
    parser.add_argument(
        "--recordings", action="store_true", help="delete the recordings that hold them too"
    )
    parser.add_argument("--json", action="store_true", help="list one JSON object a line")


def run(args: argparse.Namespace) -> int:
    if (args.action == "delete") != bool(args.names):
        raise OinkError("Use `oink players` to list, or `oink players delete NAME` to delete.")
    for name in args.names:
        _delete(name, with_recordings=args.recordings)
    if args.names:
        return 0
    players = list(remembered(notice))
    for player in players:
        print(json.dumps(asdict(player)) if args.json else plain(_line(player)))
    if not players and not args.json:
        print("No players are remembered. Play a game, or teach a voice with `oink enroll NAME`.")
    return 0


def _delete(name: str, *, with_recordings: bool) -> None:
    """A script has said what it wants. A person at a terminal is asked first."""
    held, attended = recordings(name, notice), is_at_terminal()
    if held:
        notice(f"{name}'s voice is in {count(len(held), 'recording')}:")
    for folder in held:
        notice(f"  {folder}")
    if attended and not agrees(f"Delete {name} and their voice for good?"):
        return
    forget(name, notice)
    if held and (with_recordings or (attended and agrees("Delete those recordings too?"))):
        delete_recordings(held)
        notice(f"{name} is deleted, and so are those recordings.")
    else:
        notice(f"{name} is deleted.{' The recordings are kept.' if held else ''}")


def _line(player: Remembered) -> str:
    sounds = ", ".join(f"{label} ({count(takes, 'take')})" for label, takes in player.takes.items())
    facts = [sounds or "no voice learnt"]
    if player.one_sound is not OneSound.OFF:
        facts.append(f"plays with {'any' if player.one_sound is OneSound.ANY else 'one'} sound")
    if player.seated:
        facts.append("at the table")
    return f"{player.name}: {'; '.join(facts)}"
