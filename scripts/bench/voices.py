"""Enrolled voices and own sounds, on real people at one microphone.

Run it alone as `PYTHONPATH=scripts python -m bench.voices AUDIO_FOLDER [tune]`.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, cycle, product
from pathlib import Path

from bench import rooms
from bench.corpus import Recording, every_recording, recordings
from bench.report import Row, heading, p95, share
from bench.scenes import Place
from bench.stage import SEVEN, seeded
from bench.voices_table import Played, SharedMicrophone, Turn
from voice_oink.block import RATE, Samples
from voice_oink.game.cards import OINK
from voice_oink.game.events import Mistake, Won
from voice_oink.hearing.recognise.loading import load_recogniser
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.hearing.voices.voice import ONE_SOUND
from voice_oink.store.model import chosen_model, model_folder

COLUMNS = ("enrolled from dry files", "enrolled in the room")
ENROLLED = 3
"""Takes of each sound, which leaves two or three to play."""

_RACES = (0.08, 0.15, 0.3)  # Seconds between two of four callers.

Sounds = Mapping[str, list[Samples]]
"""One person's takes of each word."""
Results = Mapping[str, list[Played]]


def takes_by(some: Iterable[Recording]) -> dict[str, Sounds]:
    """Each speaker's takes of each word."""
    found: dict[str, dict[str, list[Samples]]] = {}
    for recording in sorted(some, key=lambda recording: recording.path):
        sounds = found.setdefault(recording.speaker, {})
        sounds.setdefault(recording.text, []).append(recording.samples)
    return {**found}


def people(audio: Path, folder: str, part: str) -> dict[str, Sounds]:
    """Half of a folder's people are tuned on, and the others reported on.

    The shape network learns from none of these takes, so nobody is kept for training.
    """
    found = takes_by(one for one in every_recording(audio) if one.folder == folder)
    names = list(found)
    # The actors are a man and a woman in turn, so they are halved in the middle.
    tuned = names[: len(names) // 2] if folder == "loud" else names[::2]
    return {name: found[name] for name in names if (name in tuned) == (part == "tune")}


def _split(takes: Sequence[Samples], chosen: Sequence[int]) -> tuple[list[Samples], list[Samples]]:
    """Those to enroll, and those to test."""
    return [takes[at] for at in chosen], [t for at, t in enumerate(takes) if at not in chosen]


def _callers(
    room: SharedMicrophone, actors: Mapping[str, Sounds], size: int
) -> dict[str, list[Played]]:
    """Every table of this size enrolls one phrase as its oink, by each choice of takes in turn."""
    results: dict[str, list[Played]] = {"same": [], "other": [], "overlap": [], "race": []}
    choices = cycle(combinations(range(6), ENROLLED))
    phrases = [("kids", "dogs"), ("dogs", "kids")]
    for names, (phrase, other) in product(combinations(actors, size), phrases):
        chosen = next(choices)
        split = {name: _split(actors[name][phrase], chosen) for name in names}
        voices = [room.voice(name, {OINK: split[name][0]}) for name in names]
        turns = [("same", Turn(n, OINK, (clip,))) for n in names for clip in split[n][1]]
        if size == 2:
            for first, second in (names, names[::-1]):
                pairs = zip(split[first][1], split[second][1][::-1], strict=True)
                turns += [("overlap", Turn(first, OINK, pair)) for pair in pairs]
                turns += [("other", Turn(first, OINK, (actors[first][other][chosen[1]],)))]
        else:
            for at, first in enumerate(names):
                for take, clip in enumerate(split[first][1]):
                    rival = split[names[(at + 1 + take) % size]][1][take]
                    turns.append(("race", Turn(first, OINK, (clip, rival), _RACES[take])))
        for (kind, _), played in zip(turns, room.play(voices, [t for _, t in turns]), strict=True):
            results[kind].append(played)
    return results


def _own_sounds(room: SharedMicrophone, speakers: Mapping[str, Sounds]) -> dict[str, list[Played]]:
    """Seven of a person's words are their calls, a different seven at each table."""
    results: dict[str, list[Played]] = {"own": [], "not own": []}
    choices = cycle(combinations(range(5), ENROLLED))
    for name, sounds in speakers.items():
        for first in range(0, len(sounds), 2):
            words, chosen = [*sounds][first:] + [*sounds][:first], next(choices)
            split = {c: _split(sounds[word], chosen) for c, word in zip(SEVEN, words, strict=False)}
            voice = room.voice(name, {call: takes for call, (takes, _) in split.items()})
            own = [Turn(name, call, (clip,)) for call in split for clip in split[call][1]]
            others = [Turn(name, OINK, (clip,)) for w in words[len(SEVEN) :] for clip in sounds[w]]
            played = room.play([voice], own + others)
            results["own"] += played[: len(own)]
            results["not own"] += played[len(own) :]
    return results


def _one_sound(
    room: SharedMicrophone, speakers: Mapping[str, Sounds], noises: Sequence[Samples]
) -> dict[str, list[Played]]:
    results: dict[str, list[Played]] = {"one": [], "not one": []}
    tables = [(name, word) for name, sounds in speakers.items() for word in [*sounds][::2]]
    for at, (name, word) in enumerate(tables):
        takes, tests = _split(speakers[name][word], range(ENROLLED))
        clips = [*tests, *noises[at % 12 :: 12]]
        voice = room.voice(name, {ONE_SOUND: takes})
        played = room.play([voice], [Turn(name, OINK, (clip,)) for clip in clips])
        results["one"] += played[: len(tests)]
        results["not one"] += played[len(tests) :]
    return results


def measure(audio: Path, recogniser: Recogniser, part: str, enrolls_here: bool) -> Results:
    place = Place(rooms.measured_tail(audio, part), rooms.backgrounds(audio, part))
    room = SharedMicrophone(recogniser, place, seeded(f"voices {enrolls_here}"), enrolls_here)
    actors, speakers = people(audio, "loud", part), people(audio, "takes", part)
    noises = [recording.samples[: 3 * RATE] for recording in recordings(audio, part, "noises")[::2]]
    others = recordings(audio, part, "adults", "children")[::36]
    two, four = (_callers(room, actors, size) for size in (2, 4))
    return {
        **two,
        "four": four["same"],
        "race": four["race"],
        **_own_sounds(room, speakers),
        **_one_sound(room, speakers, noises + [talk.samples for talk in others]),
    }


def _won(played: Played) -> bool:
    return any(isinstance(v, Won) and v.player == played.turn.caller for v in played.verdicts)


def _robbed(played: Played) -> bool:
    return any(isinstance(v, Won) and v.player != played.turn.caller for v in played.verdicts)


def _punished(played: Played) -> bool:
    return any(isinstance(verdict, Mistake) for verdict in played.verdicts)


def _taken(played: Played) -> bool:
    """The worst case: it would have won on some card, or been obeyed."""
    return any(sound.reason is None for sound in played.sounds)


def _taken_for_one_sound(played: Played) -> bool:
    return any(sound.one_sound for sound in played.sounds)


def _told(played: Played) -> bool:
    return _voice(played) == played.turn.caller


def _mistold(played: Played) -> bool:
    return _voice(played) not in (None, played.turn.caller)


def _voice(played: Played) -> str | None:
    longest = max(played.sounds, key=lambda sound: sound.end - sound.onset, default=None)
    return longest.voice if longest else None


_SHARES: list[tuple[str, str, str, Callable[[Played], bool]]] = [
    ("the right caller among 2 players", "95% or more", "same", _won),
    ("the right caller among 4", "90% or more", "four", _won),
    ("the wrong player credited, of 2", "3% or less", "same", _robbed),
    ("the wrong player credited, of 4", "3% or less", "four", _robbed),
    ("the first of two overlapping callers, 150 ms apart", "80% or more", "overlap", _won),
    ("the first of two callers among 4, 80 to 300 ms apart", "88% or more", "race", _won),
    ("another of those 4 is credited", "4% or less", "race", _robbed),
    ("the right caller of 2, saying a phrase that neither enrolled", "", "other", _told),
    ("the wrong caller of 2, likewise", "", "other", _mistold),
    ("own sounds, seven a player, named right", "93% or more", "own", _won),
    ("own sounds punished as another call", "", "own", _punished),
    ("the same player's other sounds taken for one", "5% or less", "not own", _taken),
    ("an enrolled one sound wins", "", "one", _won),
    ("talk, laughs, coughs, cries and barks taken for it", "", "not one", _taken_for_one_sound),
]


_DELAYS = {
    "verdict after the sound's end, p95": ("same", "four", "own"),
    "without the own sounds, some of which begin a command": ("same", "four"),
}


def _delays(results: Results, kinds: Sequence[str]) -> list[float]:
    played = [one for kind in kinds for one in results[kind]]
    return [v.decided - p.end for p in played for v in p.verdicts if isinstance(v, Won)]


def rows(audio: Path, recogniser: Recogniser, part: str = "report") -> Iterator[Row]:
    """The table, with a figure for each of `COLUMNS`."""
    measured = {c: measure(audio, recogniser, part, c == COLUMNS[1]) for c in COLUMNS}
    for label, target, kind, happened in _SHARES:
        yield Row(label, target, {c: share(map(happened, r[kind])) for c, r in measured.items()})
    for label, kinds in _DELAYS.items():
        delays = {column: p95(_delays(results, kinds)) for column, results in measured.items()}
        yield Row(label, "250 ms or less", delays)


if __name__ == "__main__":
    print(heading(COLUMNS))
    model = load_recogniser(chosen_model() or model_folder())
    for figures in rows(Path(sys.argv[1]), model, *sys.argv[2:]):
        print(figures.line(COLUMNS))
