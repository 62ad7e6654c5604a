"""The `oink` command: finds the subcommand, runs it, and turns every fault into an exit status."""

import argparse
import errno
import os
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module
from typing import NoReturn

from voice_oink.app_control import explaining_blocks
from voice_oink.errors import OinkError
from voice_oink.ui.console import notice
from voice_oink.ui.process import prepare_process

COMMANDS = {
    "play": "play in the terminal",
    "demo": "watch synthetic voices play; needs no microphone",
    "table": "play on a page in the browser",
    "spot": "print each call in a recording",
    "replay": "referee a recorded game",
    "clip": "cut one round out of a recorded game",
    "enroll": "teach the game a player's voice or own sounds",
    "players": "list or delete remembered players",
    "progress": "show how a player's calls have gone, by day and by call",
    "records": "show or clear the players' records",
    "devices": "list the microphones",
    "check": "see that each microphone is heard, and measure it",
    "model": "show or install the speech model",
    "voice": "list the host's voices, or fetch a natural one",
    "doctor": "find what is wrong, and how to mend it",
    "shortcut": "put an icon on the desktop",
}
BARE = "start"
"""The module that runs when no command is named."""

UNUSABLE = 2  # As argparse has it, which leaves 1 for a check that fails.


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise OinkError(f"{message}. See `{self.prog} --help`.")


def main(argv: Sequence[str] | None = None) -> int:
    try:
        prepare_process()
        with explaining_blocks():
            status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except OinkError as error:
        notice(str(error))
        return UNUSABLE
    except OSError as error:
        return _report_system_error(error)
    return status


def _dispatch(words: list[str]) -> int:
    if words[:1] in (["-h"], ["--help"], ["help"]):
        print(_overview())
        return 0
    if words[:1] == ["--version"]:
        from importlib.metadata import version

        print(f"oink {version('voice-oink')}")
        return 0
    if not words or words[0].startswith("-"):
        return _run(BARE, "oink", words)
    name, *rest = words
    if name not in COMMANDS:
        alike = get_close_matches(name.lower(), COMMANDS, n=1)
        cure = f"Did you mean {alike[0]}?" if alike else f"There are: {', '.join(COMMANDS)}."
        raise OinkError(f'There is no command "{name}". {cure}')
    return _run(name, f"oink {name}", rest)


def _run(module: str, prog: str, words: list[str]) -> int:
    # Only the command asked for is imported: some need libraries that others must run without.
    command = import_module(f"voice_oink.ui.commands.{module}")
    parser = _Parser(prog=prog, description=command.__doc__, allow_abbrev=False)
    command.arguments(parser)
    status: int = command.run(parser.parse_args(words))
    return status


def _overview() -> str:
    rows = "\n".join(f"  {name:<10}{job}" for name, job in COMMANDS.items())
    return (
        "usage: oink [COMMAND] ...\n\n"
        "The reaction card game Oink!, played by shouting. With no command, a game starts.\n\n"
        f"{rows}\n\n"
        "`oink COMMAND --help` says more, and `oink --version` prints the version."
    )


def _report_system_error(error: OSError) -> int:
    try:
        sys.stdout.flush()
    except OSError:
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    closed_pipe_on_windows = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    if isinstance(error, BrokenPipeError) or closed_pipe_on_windows:
        return 0  # Whoever was reading has all they wanted.
    where = f"{error.filename}: " if error.filename else ""
    notice(f"{where}{error.strerror or error}.")
    return UNUSABLE
