"""Finds given words inside sentences.

Each stretch in which a microphone's own player sounds is transcribed with the whole language
model, in which the given words have been made likelier. That finds too many, so each find gets a
score, chiefly from the recogniser's confidence. scripts/training/fit_talk.py fits it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log
from statistics import fmean

from voice_oink.block import RATE
from voice_oink.heard import Began, Candidate, Certainty, Utterance
from voice_oink.hearing.detect.tape import LEAD_IN, Look, Tape
from voice_oink.hearing.dsp.layers import chance, weights_in
from voice_oink.hearing.dsp.spectra import CHUNK, STEP
from voice_oink.hearing.recognise.recogniser import Recogniser, Word
from voice_oink.hearing.recognise.rows import prepared

LONGEST_STRETCH = 6 * RATE  # Longer talk is transcribed in parts, so that no find waits longer.
_HEARD_AGAIN = 3 * RATE // 2  # The end of a part, in which a word may be cut short. A guess.
_STRETCH_ENDS = 2 * RATE // 5  # After this much quiet. Vosk's own rule waits for 0.5 s.
_SOFT_START = RATE // 6  # A word may begin this long before the table network hears it. A guess.
_TALKING = -1.0  # The table network's log odds at which the listener opens a sound.
_BOTH_TALK = 0.7  # A word that is this surely a player's is theirs, whoever else talks. A guess.
_WORTH_REPORTING = 0.45  # The tuning speakers' commonest words are then misheard 1.6 times an hour.


@dataclass(frozen=True)
class Find:
    """Times are sample numbers."""

    call: str
    start: int
    end: int
    cues: tuple[float, ...]

    @property
    def score(self) -> float:
        """The chance that it was said."""
        return float(chance(weights_in("recognise/talk.npz")["talk"] @ self.cues))


class Finder:
    def __init__(self, recogniser: Recogniser, calls: Mapping[str, Sequence[str]]) -> None:
        """Each call comes with its spellings, which the recogniser must know."""
        self._calls = {way: call for call, ways in calls.items() for way in ways}
        self._transcribe = recogniser.transcriber({w for way in self._calls for w in way.split()})

    def finds(self, look: Look) -> Iterator[Find]:
        words = self._transcribe(prepared(look.cleaned, ended=False))
        for text, call in self._calls.items():
            for at in range(len(words)):
                said = words[at : at + len(text.split())]
                if " ".join(word.text for word in said) != text:
                    continue
                start, end = look.start + said[0].start, look.start + said[-1].end
                steps = look.steps(start, end)
                own = chance(look.sounding[steps]).mean()
                if own >= min(look.company[steps].mean(), _BOTH_TALK):
                    yield Find(call, start, end, _cues(said, words))


def _cues(said: Sequence[Word], words: Sequence[Word]) -> tuple[float, ...]:
    weakest = min(said, key=lambda word: word.confidence)
    return (
        1,
        log((weakest.confidence + 0.01) / (1.01 - weakest.confidence)),
        weakest.boost,
        log(max(said[-1].end - said[0].start, STEP) / RATE),
        fmean(word.confidence for word in words),
        len(said) == len(words),
    )


class TalkListener:
    """Follows one microphone, and hands each stretch of its talk to `find`."""

    def __init__(
        self,
        tape: Tape,
        channel: int,
        find: Callable[[Look], Iterator[Find]],
        numbers: Iterator[int],
        late: int = 0,
    ) -> None:
        """`late` is how many samples the audio lies behind the game's clock."""
        self._tape, self._channel, self._find = tape, channel, find
        self._numbers, self._late = numbers, late
        self._since = 0
        self._sounded: int | None = None

    @property
    def settled(self) -> float:
        """Nothing that it has still to give began before this many seconds."""
        return self._seconds(self._since)

    @property
    def busy(self) -> bool:
        return self._sounded is not None

    def step(self) -> Iterator[Began | Utterance]:
        """Follow the tape's newest chunk."""
        judged = self._tape.judged
        if max(self._tape.recent[self._channel][:2]) > _TALKING:
            self._sounded = judged
        if self._sounded is None:
            self._since = max(self._since, judged - _SOFT_START)
        elif judged - self._sounded >= _STRETCH_ENDS:
            self._sounded = None
            yield from self._say(judged)
        elif self._tape.now - self._since + LEAD_IN + CHUNK >= LONGEST_STRETCH:
            yield from self._say(judged - _HEARD_AGAIN)

    def _say(self, until: int) -> Iterator[Began | Utterance]:
        since, self._since = self._since, until
        look = self._tape.look(self._channel, since, None, until, ended=True, solo=False)
        for find in self._find(look):
            if find.start < until and (find.start + find.end) / 2 >= since:
                self._since = max(self._since, find.end)
                onset, end = self._seconds(max(find.start, since)), self._seconds(find.end)
                likely = (score := find.score) >= _WORTH_REPORTING
                best = Candidate(
                    find.call, Certainty.LIKELY if likely else Certainty.POSSIBLE, score
                )
                yield (began := Began(next(self._numbers), self._channel + 1, onset))
                yield Utterance(began.number, began.channel, onset, end, 0.0, (best,))

    def _seconds(self, sample: int) -> float:
        return max(0, sample - self._late) / RATE
