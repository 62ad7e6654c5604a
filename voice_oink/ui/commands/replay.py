"""Referee a recorded or hand-written game, and print its events."""

import argparse
from pathlib import Path

from voice_oink.game.events import WHY_IGNORED, Event, Ignored, Over, Verdict
from voice_oink.game.wire import to_json
from voice_oink.store.gamefile import read_game
from voice_oink.table.audio.model import find_recogniser
from voice_oink.table.feedback import STRAYS
from voice_oink.table.recording.game_audio import open_game_audio
from voice_oink.table.recording.replay import Replay, Trace, expected_verdicts, first_difference
from voice_oink.ui import plot
from voice_oink.ui.console import notice, say, say_json, show_download
from voice_oink.ui.terminal.lines import line
from voice_oink.wording import count

DIFFERS = 1  # As `diff` has it.


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", type=Path, metavar="GAME.jsonl", help="a game file, or its folder")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    parser.add_argument(
        "--check", action="store_true", help="exit with 1 unless the verdicts are the file's own"
    )
    parser.add_argument(
        "--verbose", action="store_true", help="also list clicks, repeats and noise"
    )
    parser.add_argument(
        "--plot", type=Path, metavar="FILE", help="draw the game in a .png, .svg or .pdf file"
    )


def run(args: argparse.Namespace) -> int:
    game = read_game(args.game)
    expected = expected_verdicts(game) if args.check else []
    if args.plot:
        plot.check_path(args.plot)
    kept: list[Event] = []
    with open_game_audio(game) as audio:
        recogniser = find_recogniser(notice, show_download, for_words=audio.config.needs_words)
        replay = Replay(audio, recogniser)
        trace = Trace(audio)
        for event in replay.events(trace.watch if args.plot else None):
            _print(event, args)
            if args.plot or isinstance(event, Verdict | Over):
                kept.append(event)
    for warning in replay.warnings():
        notice(warning)
    if args.plot:
        plot.draw(trace.waveforms(), kept, replay.seconds, args.plot)
    if not args.check:
        return 0
    difference = first_difference(game, kept)
    notice(difference or f"The replay agrees with the file on {count(len(expected), 'verdict')}.")
    return DIFFERS if difference else 0


def _print(event: Event, args: argparse.Namespace) -> None:
    stray = isinstance(event, Ignored) and event.reason in STRAYS
    if args.json:
        say_json(to_json(event))
    elif (args.verbose or not stray) and (text := _line(event)):
        say(text)


def _line(event: Event) -> str | None:
    text = _why_ignored(event) if isinstance(event, Ignored) else line(event)
    time = getattr(event, "onset", getattr(event, "at", None))
    return text and f"{'' if time is None else f'{time:.3f}':>8}  {text}"


def _why_ignored(ignored: Ignored) -> str:
    whose = ignored.player or f"channel {ignored.channel}"
    why = WHY_IGNORED[ignored.reason]
    return f"  Ignored {ignored.call or 'a sound'} from {whose}: {why}"
