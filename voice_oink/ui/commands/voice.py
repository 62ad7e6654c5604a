"""List the voices that the host can have, or fetch the natural one. Choose with --voice."""

import argparse
import sys

from voice_oink.errors import OinkError
from voice_oink.store.natural_voice import download_natural_voice
from voice_oink.table.audio.host_voice import NATURAL, can_run_natural_voice, host_voices
from voice_oink.ui.console import plain, show_download


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "action", nargs="?", choices=["install"], help="download the natural voice (64 MB)"
    )


def run(args: argparse.Namespace) -> int:
    if args.action:
        if not can_run_natural_voice():
            raise OinkError(
                "The natural voice needs ONNX Runtime. Install that, and then ask again: "
                f'"{sys.executable}" -m pip install onnxruntime'
            )
        download_natural_voice(show_download)
        print(f"The natural voice is installed. Choose it in set-up, or with --voice {NATURAL}.")
        return 0
    voices = host_voices()
    for voice in voices:
        print(plain(voice))
    if NATURAL not in voices:
        print("For a natural voice, run `oink voice install`.", file=sys.stderr)
    return 0
