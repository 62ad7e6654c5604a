"""Show the players' records, or clear them all."""

import argparse
import json
from dataclasses import asdict

from voice_oink.store.records import clear_records, load_records
from voice_oink.table.party.wording import record_line
from voice_oink.ui.console import notice, plain


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=["list", "clear"], default="list")
    parser.add_argument("--json", action="store_true", help="list one JSON object a line")


def run(args: argparse.Namespace) -> int:
    if args.action == "clear":
        clear_records()
        notice("The records are cleared.")
        return 0
    records = load_records(read_only=True).values()
    for record in records:
        print(json.dumps(asdict(record)) if args.json else plain(record_line(record.name, record)))
    if not records and not args.json:
        print("There are no records yet. Play a party game to its end.")
    return 0
