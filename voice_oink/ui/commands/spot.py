"""Print each call in a recording of one table, with a microphone on each channel."""

import argparse
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path

from voice_oink.errors import OinkError
from voice_oink.table.audio.model import find_recogniser
from voice_oink.table.spot import (
    Search,
    Spotted,
    parse_calls,
    read_examples,
    spot_file,
    spot_raw_pipe,
)
from voice_oink.ui.console import notice, report, show_download


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("audio", type=Path, metavar="AUDIO", help="an audio file, or - for a pipe")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    parser.add_argument(
        "--calls", type=parse_calls, metavar="WORD,...", help="listen for these, not the animals"
    )
    parser.add_argument(
        "--speaker", type=int, metavar="CHANNEL", help="the channel that holds what the game played"
    )
    parser.add_argument(
        "--example",
        type=_example,
        action="append",
        default=[],
        metavar="NAME=FILE",
        help="a take of a sound to listen for; give two or more for each name",
    )
    parser.add_argument(
        "--in-talk", action="store_true", help="find the words inside sentences too"
    )
    parser.add_argument(
        "--threshold", type=float, metavar="SCORE", help="the least score to print, from 0 to 1"
    )
    raw = parser.add_argument_group("a pipe of raw 16-bit little-endian samples")
    raw.add_argument("--rate", type=int, metavar="HZ", help="its sample rate")
    raw.add_argument("--channels", type=int, metavar="N", help="how many channels it has")


def run(args: argparse.Namespace) -> int:
    found = False
    for spotted in _calls(args):
        report(asdict(spotted), _line(spotted), as_json=args.json)
        found = True
    if not found and not args.json:
        notice("No calls were heard.")
    return 0


def _example(given: str) -> tuple[str, Path]:
    name, _, file = given.partition("=")
    if not name.strip() or not file:
        raise OinkError(
            f"--example needs a name and a file, such as grunt=take1.wav, not {given!r}."
        )
    return name.strip(), Path(file).expanduser()


def _calls(args: argparse.Namespace) -> Iterator[Spotted]:
    load = partial(find_recogniser, notice, show_download, for_words=True)
    files = {name: [path for of, path in args.example if of == name] for name, _ in args.example}
    examples = read_examples(files, notice)
    search = Search(load, args.calls, args.speaker, examples, args.in_talk, args.threshold)
    if args.rate is None and args.channels is None:
        return spot_file(args.audio, search, notice)
    if str(args.audio) != "-":
        raise OinkError("--rate and --channels describe a raw pipe. Give -, or leave them out.")
    if args.rate is None or args.channels is None:
        raise OinkError("Raw samples need both --rate and --channels. Give the other too.")
    return spot_raw_pipe(args.rate, args.channels, search, notice)


def _line(spotted: Spotted) -> str:
    return f"{spotted.onset:8.3f}  channel {spotted.channel}  {spotted.call}"
