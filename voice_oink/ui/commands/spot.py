"""Print each call in a recording of one table, with a microphone on each channel."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from voice_oink.table.spot import Spotted, parse_calls, spot
from voice_oink.ui.console import notice, plain, show_download


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("audio", type=Path, metavar="AUDIO", help="an audio file, or - for a pipe")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    parser.add_argument(
        "--calls", type=parse_calls, metavar="WORD,...", help="listen for these, not the animals"
    )
    parser.add_argument(
        "--speaker", type=int, metavar="CHANNEL", help="the channel that holds what the game played"
    )


def run(args: argparse.Namespace) -> int:
    found = False
    for spotted in spot(args.audio, args.calls, args.speaker, notice, show_download):
        print(_json(spotted) if args.json else _line(spotted))
        found = True
    if not found and not args.json:
        notice("No calls were heard.")
    return 0


def _json(spotted: Spotted) -> str:
    times = {"onset": round(spotted.onset, 3), "decided": round(spotted.decided, 3)}
    return json.dumps(asdict(spotted) | times)


def _line(spotted: Spotted) -> str:
    return f"{spotted.onset:8.3f}  channel {spotted.channel}  {plain(spotted.call)}"
