"""Measure hearing beside stock Vosk and PocketSphinx, on the same seeded scenes in one run.

It needs OINK_MODEL, the `bench` extra, espeak-ng, flite, npm and GNU time. The first run
synthesises the calls, and keeps them in .cache/.
"""

import argparse
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from bench import calling, chatter, commands, cost, crowding, lively, owners, races, rooms, voices
from bench.cast import Said, calls_by
from bench.corpus import REPORT, TUNE, recordings
from bench.report import Row, heading
from bench.scenes import Place
from bench.stage import Stage, seeded
from bench.synthetic import voices as synthetic_voices
from bench.systems import OURS, SYSTEMS

from voice_oink.block import RATE
from voice_oink.errors import OinkError
from voice_oink.game.cards import CALLS
from voice_oink.hearing.recognise.loading import load_recogniser

PARTS: dict[str, Callable[[Stage], Iterator[Row]]] = {
    "tables": races.at_tables,
    "away": races.beside_an_absent_phone,
    "talk": chatter.talk,
    "calls": calling.due_calls,
    "races": crowding.races,
    "levelled": owners.levelled_tables,
    "announcer": crowding.announcer,
    "laptop": crowding.announcer_and_talk,
    "amid-talk": crowding.amid_talk,
    "acted": lively.acted_calls,
    "imitations": lively.imitations,
    "two-voices": lively.two_voices,
    "after-talk": lively.after_talk,
    "radio": lively.over_a_radio,
    "words": calling.words,
    "other-sounds": chatter.other_sounds,
    "yells": chatter.yelled_words,
    "cost": cost.cost,
}
_SPLIT = (REPORT, TUNE)
_NOISES = {str(animal): call for animal, call in CALLS.items()}
COMMANDS, VOICES = "commands", "voices"


def _stage(audio: Path, part: str, model: Path, systems: list[str]) -> Stage:
    def said(*folders: str) -> list[Said]:
        found = recordings(audio, part, *folders)
        order = seeded("order").permutation(len(found))
        return [Said(found[at].text, found[at].samples) for at in order]

    words, talk, noises = said("words", "takes"), said("children", "adults"), said("noises")
    cast = synthetic_voices(part)
    calls, left_out = calls_by(cast, model)
    print(
        f"The {part} part: {len(calls)} calls by {len(cast)} synthetic voices ({left_out} more "
        f"didn't say the word), and real people's {len(words)} words and {len(talk)} sentences. "
        "No child shouts a call here.\n"
    )
    place = Place(rooms.measured_tail(audio, part), rooms.backgrounds(audio, part))
    listeners = {name: SYSTEMS[name](model) for name in systems}
    # No network is trained on the yells, and the report part's actors alone are too few trials.
    yells = [Said(r.text, r.samples) for each in _SPLIT for r in recordings(audio, each, "loud")]
    # The German words are for reporting alone.
    foreign = [Said(name.title(), one.clip) for name in ("german", "arabic") for one in said(name)]
    animals = [Said(_NOISES[one.text], one.clip[: 2 * RATE]) for one in said("animals")]
    return Stage(listeners, place, calls, words, talk, noises, yells, foreign, animals)


def _run(args: argparse.Namespace, model: Path) -> None:
    systems = [OURS] if args.ours else list(SYSTEMS)
    parts = PARTS.copy()
    parts["talk"] = partial(chatter.talk, plot=args.plot)
    parts["levelled"] = partial(owners.levelled_tables, model=model)
    parts[COMMANDS] = partial(commands.commands, voices=synthetic_voices(args.part))
    if chosen := [name for name in args.only if name in parts]:
        stage = _stage(args.audio, args.part, model, systems)
        print(heading(systems))
        for name in chosen:
            for row in parts[name](stage):
                print(row.line(systems), flush=True)
    if VOICES in args.only:
        print(f"\n{heading(voices.COLUMNS)}")
        for row in voices.rows(args.audio, load_recogniser(model), args.part):
            print(row.line(voices.COLUMNS), flush=True)


def main() -> None:
    every = [*PARTS, COMMANDS, VOICES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path, metavar="AUDIO_FOLDER")
    parser.add_argument("--part", choices=_SPLIT, default="report")
    parser.add_argument("--only", nargs="+", choices=every, default=every, metavar="|".join(every))
    parser.add_argument("--ours", action="store_true", help="leave the two peers out")
    parser.add_argument("--plot", type=Path, default=Path(".cache/misses.png"), metavar="FILE")
    args = parser.parse_args()
    if not os.environ.get("OINK_MODEL"):
        parser.error("set OINK_MODEL to the folder of vosk-model-small-en-us-0.15")
    args.plot.parent.mkdir(parents=True, exist_ok=True)
    try:
        _run(args, Path(os.environ["OINK_MODEL"]))
    except OinkError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
