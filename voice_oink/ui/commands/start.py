"""Start a game: on the page where there is a desktop, and otherwise in the terminal."""

import argparse
import os
import sys

from voice_oink.ui.commands import play


def arguments(parser: argparse.ArgumentParser) -> None:
    play.arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.json or args.plain or not has_desktop():
        return play.run(args)
    from voice_oink.ui.commands import table

    page = argparse.ArgumentParser()
    table.arguments(page)
    return table.run(page.parse_args([], namespace=args))


def has_desktop() -> bool:
    if sys.platform in ("win32", "darwin"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
