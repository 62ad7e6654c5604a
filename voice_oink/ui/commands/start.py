"""Start a game: on the page where there is a desktop, and otherwise in the terminal."""

import argparse

from voice_oink.ui.commands import play
from voice_oink.ui.process import has_desktop

arguments = play.arguments


def run(args: argparse.Namespace) -> int:
    if args.json or args.plain or not has_desktop():
        return play.run(args)
    from voice_oink.ui.commands import table

    page = argparse.ArgumentParser()
    table.arguments(page)
    return table.run(page.parse_args([], namespace=args))
