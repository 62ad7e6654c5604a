"""The spotter on real people in a room: taught sounds, words inside talk, and its scores.

Run it as `PYTHONPATH=scripts python -m bench.spotter AUDIO_FOLDER [--part tune]`.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import pocketsphinx
import vosk

from bench import rooms
from bench.corpus import REPORT, STAND_INS, TUNE, Recording, recordings
from bench.report import Row, heading, share
from bench.scenes import ROOM, Place, Shout, record
from bench.stage import seeded
from bench.systems import OURS, STOCK
from voice_oink.block import RATE, Block, Samples
from voice_oink.heard import Certainty
from voice_oink.hearing.recognise.loading import load_recogniser
from voice_oink.hearing.voices.takes import Flaw, trim
from voice_oink.store.model import chosen_model, model_folder
from voice_oink.table.spot import Search, Spotted, Spotting

COLUMNS = (OURS, STOCK)
_TAUGHT, _TAKES, _WORDS = 5, 3, 30
_SCORES = (0.0, 0.5, 0.7, 0.85, 0.95, 1.001)

Judged = list[tuple[float, bool]]
"""Each result's score, and whether it was right."""


class Bench:
    def __init__(self, audio: Path, part: str, model: Path) -> None:
        self._audio, self._part, self._model = audio, part, model
        self._place = Place(rooms.measured_tail(audio, part), rooms.backgrounds(audio, part))
        self._recogniser, self._rng = load_recogniser(model), seeded("spotter")

    def taught(self) -> Iterator[Row]:
        people: dict[str, dict[str, list[Samples]]] = defaultdict(lambda: defaultdict(list))
        for one in recordings(self._audio, self._part, "arabic", "takes"):
            people[f"{one.folder} {one.speaker}"][one.text].append(one.samples)
        results: dict[tuple[bool, bool], list[bool]] = defaultdict(list)
        judged: Judged = []
        for name, theirs in [*people.items()] * 3:
            words = self._rng.permutation([w for w in theirs if len(theirs[w]) > _TAKES]).tolist()
            examples = {word: _takes(theirs[word][:_TAKES]) for word in words[:_TAUGHT]}
            alike = [other for other in people if other != name and other[0] == name[0]]
            for speaker in (name, alike[int(self._rng.integers(len(alike)))]):
                said = [(w, c) for w in words[: 2 * _TAUGHT] for c in people[speaker][w][_TAKES:]]
                search = Search(lambda: self._recogniser, examples=examples, threshold=0)
                for (word, _), found in zip(said, self._heard(said, search), strict=True):
                    named = [one.call for one in found if one.certainty >= Certainty.LIKELY]
                    known = word in examples
                    results[speaker == name, known].append(
                        named == [word] if known else bool(named)
                    )
                    judged += [(one.score, one.call == word) for one in found if speaker == name]
        for label, target, kind in (
            ("a word taught by three takes is named, among five", "95% or more", (True, True)),
            ("another word is taken for one", "3% or less", (True, False)),
            ("a taught word is named when another person says it", "", (False, True)),
            ("another word of theirs is taken for one", "", (False, False)),
        ):
            yield Row(label, target, {OURS: share(results[kind])})
        yield from _calibration("taught sounds", judged)

    def words(self) -> Iterator[Row]:
        some = recordings(self._audio, self._part, "words")[:600]
        search, judged = Search(lambda: self._recogniser, STAND_INS, threshold=0), []
        for first in range(0, len(some), 20):
            said = [(one.text, one.samples) for one in some[first : first + 20]]
            for (word, _), found in zip(said, self._heard(said, search), strict=True):
                judged += [(one.score, one.call == word) for one in found]
        yield from _calibration("single words", judged)

    def in_talk(self, *, peers: bool, every: int) -> Iterator[Row]:
        """The words are the commonest there of five letters or more."""
        talk = recordings(self._audio, self._part, "children", "adults")
        counts = Counter(word for one in talk for word in set(one.text.split()) if len(word) > 4)
        words = [word for word, _ in counts.most_common(_WORDS)]
        talk = talk[::every]
        search = Search(lambda: self._recogniser, words, in_talk=True, threshold=0)
        found: dict[str, list[list[tuple[str, float]]]] = defaultdict(list)
        judged, seconds, errors = [], 0.0, []
        vosk.SetLogLevel(-2)
        stock = vosk.Model(str(self._model)) if peers else None
        aligner = pocketsphinx.Decoder(samprate=RATE, lm=None, loglevel="FATAL", bestpath=False)
        for first in range(0, len(talk), 20):
            some = talk[first : first + 20]
            audio, shouts = self._scene([one.samples for one in some])
            seconds += len(audio) / RATE
            spotted = _by_sound(_spotted(audio, search), shouts)
            for one, shout, heard in zip(some, shouts, spotted, strict=True):
                judged += [(each.score, each.call in one.text.split()) for each in heard]
                found[OURS].append(
                    [
                        (each.call, each.onset)
                        for each in heard
                        if each.certainty >= Certainty.LIKELY
                    ]
                )
                errors += _onset_errors(aligner, one, shout, found[OURS][-1])
            if stock:
                heard_words = [one for one in _transcribed(audio, stock) if one.call in words]
                found[STOCK] += [
                    [(w.call, w.onset) for w in ws] for ws in _by_sound(heard_words, shouts)
                ]
        hits, false = {}, {}
        for name, each in found.items():
            pairs = [
                (one.text.split(), [word for word, _ in heard])
                for one, heard in zip(talk, each, strict=True)
            ]
            hits[name] = share(
                word in heard for said, heard in pairs for word in words if word in said
            )
            count = sum(word not in said for said, heard in pairs for word in heard)
            false[name] = (
                f"{count / len(words) / seconds * 3600:.1f}/h ({count} in {seconds / 60:.0f} min)"
            )
        yield Row("a given word is found inside a real sentence", "85% or more", hits)
        yield Row(f"false finds for each of {_WORDS} words", "2 an hour or fewer", false)
        yield Row("its onset is within 100 ms", "", {OURS: share(error < 0.1 for error in errors)})
        yield from _calibration("words in talk", judged)

    def _scene(self, clips: Sequence[Samples]) -> tuple[Samples, list[Shout]]:
        shouts: list[Shout] = []
        for clip in clips:
            shouts.append(Shout(1, (shouts[-1].end if shouts else 0) + 1.4, clip))
        return record(shouts, 1, shouts[-1].end + 1, ROOM, self._place, self._rng), shouts

    def _heard(self, said: Sequence[tuple[str, Samples]], search: Search) -> list[list[Spotted]]:
        if not said:
            return []
        audio, shouts = self._scene([clip for _, clip in said])
        return _by_sound(_spotted(audio, search), shouts)


def _transcribed(audio: Samples, model: vosk.Model) -> Iterator[Spotted]:
    """By stock Vosk, with its whole language model."""
    recogniser = vosk.KaldiRecognizer(model, RATE)
    recogniser.SetWords(True)
    pieces = np.array_split((audio[:, 0] * 32767).astype("<i2"), len(audio) // 1600)
    results = [recogniser.Result() for one in pieces if recogniser.AcceptWaveform(one.tobytes())]
    for result in [*results, recogniser.FinalResult()]:
        for word in json.loads(result).get("result", []):
            yield Spotted(1, word["word"], word["start"], word["end"], 0, Certainty.LIKELY)


def _takes(clips: Sequence[Samples]) -> tuple[Samples, ...]:
    return tuple(take for take in map(trim, clips) if not isinstance(take, Flaw))


def _spotted(audio: Samples, search: Search) -> list[Spotted]:
    return list(Spotting(search, 1, "the scene").through([Block(0, audio)]))


def _by_sound(found: Sequence[Spotted], shouts: Sequence[Shout]) -> list[list[Spotted]]:
    edges = [*(shout.onset - 0.5 for shout in shouts), np.inf]
    return [[one for one in found if first <= one.onset < last] for first, last in pairwise(edges)]


def _onset_errors(
    decoder: pocketsphinx.Decoder, said: Recording, shout: Shout, found: Sequence[tuple[str, float]]
) -> list[float]:
    """Against where PocketSphinx aligns each word in the dry recording: a model's label."""
    if not (found := [(word, at) for word, at in found if word in said.text.split()]):
        return []
    if not all(map(decoder.lookup_word, said.text.split())):
        return []
    decoder.set_align_text(said.text)
    decoder.start_utt()
    decoder.process_raw((said.samples * 32767).astype("<i2").tobytes(), full_utt=True)
    decoder.end_utt()
    start, onsets = shout.onset - rooms.span(said.samples)[0] / RATE, defaultdict(list)
    for word in decoder.seg() or ():
        onsets[word.word.partition("(")[0]].append(start + word.start_frame / 100)
    return [min(abs(at - true) for true in onsets[word]) for word, at in found if onsets[word]]


def _calibration(kind: str, judged: Judged) -> Iterator[Row]:
    for low, high in pairwise(_SCORES):
        figures: Mapping[str, str] = {
            OURS: share(ok for score, ok in judged if low <= score < high)
        }
        yield Row(f"{kind} that score {low:g} to {min(high, 1):g} are right", "as many", figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path, metavar="AUDIO_FOLDER")
    parser.add_argument("--part", choices=(REPORT, TUNE), default=REPORT)
    parser.add_argument("--ours", action="store_true", help="leave stock Vosk out")
    parser.add_argument("--every", type=int, default=1, help="take one sentence in so many")
    args = parser.parse_args()
    bench = Bench(args.audio, args.part, chosen_model() or model_folder())
    print(heading(COLUMNS))
    in_talk = bench.in_talk(peers=not args.ours, every=args.every)
    for rows in (bench.taught(), bench.words(), in_talk):
        for row in rows:
            print(row.line(COLUMNS), flush=True)


if __name__ == "__main__":
    main()
