"""Whether an acted call wins after the warm-up. Real people's other words stand in for the acting.

Run it as `PYTHONPATH=scripts python -m bench.warm_up AUDIO_FOLDER`.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from bench import rooms
from bench.corpus import recordings
from bench.report import Row, heading, share
from bench.scenes import Place
from bench.stage import SEVEN, seeded
from bench.voices import takes_by
from bench.voices_table import Played, SharedMicrophone, Turn
from voice_oink.block import Samples
from voice_oink.game.events import Mistake, Won
from voice_oink.heard import Certainty
from voice_oink.hearing.recognise.loading import load_recogniser
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.store.model import chosen_model, model_folder
from voice_oink.table.enroll.learning import Learnt, twin_of, with_learnt
from voice_oink.table.evening.practice import TRIES

COLUMNS = ("a player", "a team of two")
NAME = "Ann"
_PEOPLE = 16  # For 336 trials. Some come twice, with other words.


def _warm_up(room: SharedMicrophone, sounds: dict[str, list[Samples]]) -> Iterator[Learnt]:
    """As the practice round asks: until two tries are alike, or there have been `TRIES`."""
    heard = room.hear_out(NAME, [clip for clips in sounds.values() for clip in clips[:TRIES]])
    for at, call in enumerate(sounds):
        takes = [take for take in heard[at * TRIES :][:TRIES] if take is not None]
        for count, take in enumerate(takes):
            if (twin := twin_of(take, takes[:count], room.recogniser.network)) is not None:
                yield Learnt(NAME, call, (twin, take))
                break


def pairs(
    audio: Path, recogniser: Recogniser, part: str
) -> Iterator[tuple[list[Played], list[Played]]]:
    """Two people at a time play alone and then as a team, with takes that were never heard."""
    place = Place(rooms.measured_tail(audio, part), rooms.backgrounds(audio, part))
    room = SharedMicrophone(recogniser, place, seeded("warm-up"), enrolls_here=True)
    everybody = list(takes_by(recordings(audio, part, "arabic")).values())

    def warmed(at: int) -> tuple[list[Learnt], list[Turn]]:
        """The two of a team have no word in common."""
        words = everybody[at % len(everybody)]
        chosen = ([*words] * 2)[(at // 2 + at % 2 * len(SEVEN)) % len(words) :]
        sounds = {call: words[word] for call, word in zip(SEVEN, chosen, strict=False)}
        turns = [Turn(NAME, call, (clip,)) for call in sounds for clip in sounds[call][TRIES:]]
        return list(_warm_up(room, sounds)), turns

    def play(*members: tuple[list[Learnt], list[Turn]]) -> list[Played]:
        voice = with_learnt({}, (one for learnt, _ in members for one in learnt))[NAME]
        return room.play([voice], [turn for _, turns in members for turn in turns])

    for at in range(0, _PEOPLE, 2):
        one, other = warmed(at), warmed(at + 1)
        yield play(one) + play(other), play(one, other)


def _wins(played: Played) -> list[bool]:
    return [any(isinstance(verdict, Won) for verdict in played.verdicts)]


def _punished(played: Played) -> list[bool]:
    return [any(isinstance(verdict, Mistake) for verdict in played.verdicts)]


def _sure(played: Played) -> list[bool]:
    named = (one for sound in played.sounds for one in sound.candidates)
    return [any(one.certainty is Certainty.SURE for one in named)]


def _wins_wrongly(played: Played) -> list[bool]:
    named = {one.call for sound in played.sounds for one in sound.candidates}
    return [call in named for call in SEVEN if call != played.turn.due]


_SHARES: list[tuple[str, str, Callable[[Played], list[bool]]]] = [
    ("an acted call wins after the warm-up", "97% or more", _wins),
    ("it is punished, though right", "0.5% or less", _punished),
    ("on a card that asks for another call, it is punished", "85% or more", _sure),
    ("on such a card, it wins", "0.5% or less", _wins_wrongly),
]


def rows(results: Sequence[tuple[list[Played], list[Played]]]) -> Iterator[Row]:
    measured = {c: [p for pair in results for p in pair[at]] for at, c in enumerate(COLUMNS)}
    for label, target, outcomes in _SHARES:
        shares = {
            c: share(o for p in played for o in outcomes(p)) for c, played in measured.items()
        }
        yield Row(label, target, shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path, metavar="AUDIO_FOLDER")
    parser.add_argument("--part", choices=["report", "tune"], default="report")
    parser.add_argument("--pairs", type=int, help="of people; by default, all")
    args = parser.parse_args()
    model = load_recogniser(chosen_model() or model_folder())
    results = list(islice(pairs(args.audio, model, args.part), args.pairs))
    print(heading(COLUMNS))
    for row in rows(results):
        print(row.line(COLUMNS))


if __name__ == "__main__":
    main()
