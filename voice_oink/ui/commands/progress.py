"""Show how one player's calls have gone, by day and by call."""

import argparse
from pathlib import Path

from voice_oink.errors import OinkError
from voice_oink.store.settings_file import load_settings
from voice_oink.ui import plot, progress
from voice_oink.ui.console import notice, say, say_json
from voice_oink.wording import listed


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the player")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write it for a spreadsheet")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw it in a .png, .svg or .pdf")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def run(args: argparse.Namespace) -> int:
    settings = load_settings(notice)
    if not (player := settings.named(args.name)):
        known = listed([one.name for one in settings.everybody]) or "nobody"
        raise OinkError(f'No player is named "{args.name}". The game remembers {known}.')
    if args.plot:
        plot.check_path(args.plot)
    found = progress.chances_of(player)
    if args.csv:
        args.csv.write_bytes(progress.spreadsheet(player.name, found))
    if args.plot and found:
        progress.draw(player.name, found, args.plot)
    rows = progress.rows(found)
    if args.json:
        for row in rows:
            say_json({"player": player.name, **row})
    elif rows:
        width = max(len("call"), *(len(row["call"]) for row in rows))
        line = f"{{:10}}  {{:{width}}}  {{:>4}}  {{:>5}}  {{:>10}}  {{:>5}}  {{:>11}}"
        say(line.format("day", "call", *progress.COUNTS, "median time"))
        for *cells, time in map(dict.values, rows):
            say(line.format(*cells, "-" if time is None else f"{time:.2f} s"))
    notice(progress.CAVEAT if rows else f"No call has been due for {player.name} yet.")
    return 0
