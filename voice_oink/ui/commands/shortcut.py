"""Put an icon on the desktop that opens the table, by a click or by voice control."""

import argparse

from voice_oink.ui.console import plain
from voice_oink.ui.shortcut import NAME, leave_shortcut


def arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(args: argparse.Namespace) -> int:
    print(plain(f'Made {leave_shortcut()}. Double-click it, or tell voice control "open {NAME}".'))
    return 0
