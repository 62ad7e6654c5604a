"""Finding the calls in audio, with no cards and no referee."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path

from voice_oink.block import Block, Samples
from voice_oink.errors import OinkError
from voice_oink.heard import Began, Candidate, Certainty, Heard, Progress, Utterance
from voice_oink.hearing.hearing import Hearing, Microphone
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.hearing.recognise.vocabulary import SPELLINGS, vocabulary
from voice_oink.hearing.voices.voice import Voice
from voice_oink.sound.files.reading import open_audio
from voice_oink.sound.raw import RawAudio
from voice_oink.table.enroll.from_files import read_takes

MOST_CALLS, MOST_EXAMPLES, LONGEST_WORD = 200, 50, 100
"""Guesses, well past any use, at which a pasted text is refused before it becomes a grammar."""
_TAUGHT = "taught "  # Before an example's name, so that one called "next" is not the command.


@dataclass(frozen=True)
class Spotted:
    """One call. Times are seconds from the start of the audio, in whole milliseconds."""

    channel: int
    """Counted from 1."""
    call: str
    onset: float
    end: float
    decided: float
    """How much audio it took to name it."""
    certainty: Certainty
    score: float = 1.0
    """From 0 to 1, the chance that it is right."""


@dataclass(frozen=True)
class Search:
    """What to listen for, and with what. The model is loaded last, as it is slow to."""

    load: Callable[[], Recogniser]
    calls: Sequence[str] | None = None
    speaker: int | None = None
    """The channel that holds what the game played."""
    examples: Mapping[str, tuple[Samples, ...]] = field(default_factory=dict)
    in_talk: bool = False
    threshold: float | None = None

    def __post_init__(self) -> None:
        given = self.threshold
        if given is not None and not (isinstance(given, Real) and 0 <= given <= 1):
            raise OinkError(
                f"The threshold is a score from 0 to 1, such as 0.9, and not {given!r}."
            )


def parse_calls(given: str | Iterable[str], option: str = "--calls") -> tuple[str, ...]:
    """Words in a list or with commas between them, as the model spells them."""
    listed = given.split(",") if isinstance(given, str) else given
    words = (" ".join(str(word).lower().split()) for word in listed)
    calls = tuple(dict.fromkeys(word for word in words if word))
    if not calls or not all(any(letter.isalnum() for letter in call) for call in calls):
        raise OinkError(f"{option} needs words with commas between them, such as yes,no.")
    if len(calls) > MOST_CALLS or max(map(len, calls)) > LONGEST_WORD:
        raise OinkError(f"{option} takes up to {MOST_CALLS} words of {LONGEST_WORD} letters each.")
    return calls


def read_examples(
    files: Mapping[str, Sequence[Path]], notice: Callable[[str], None]
) -> dict[str, tuple[Samples, ...]]:
    """Each sound's takes, read as `oink enroll` reads them."""
    if not all(name.strip() for name in files):
        raise OinkError("Each example needs a name, such as grunt.")
    if len(files) > MOST_EXAMPLES or max(map(len, files), default=0) > LONGEST_WORD:
        raise OinkError(f"Give up to {MOST_EXAMPLES} sounds, with names of {LONGEST_WORD} letters.")
    examples = {}
    for name, paths in files.items():
        examples[name], warnings = read_takes(name, paths)
        for warning in warnings:
            notice(warning)
    return examples


def spot_file(path: Path, search: Search, notice: Callable[[str], None]) -> Iterator[Spotted]:
    with open_audio(path, speaker=search.speaker) as audio:
        yield from Spotting(search, audio.channels, audio.name).through(audio.blocks())
    if audio.damage:
        notice(audio.damage)


def spot_raw_pipe(
    rate: int, channels: int, search: Search, notice: Callable[[str], None]
) -> Iterator[Spotted]:
    audio = RawAudio(rate, channels, search.speaker)
    return Spotting(search, channels, "standard input").through(audio.piped(notice))


class Spotting:
    """Blocks in, calls out."""

    def __init__(self, search: Search, channels: int, name: str) -> None:
        speaker, numbers = search.speaker, range(1, channels + 1)
        if speaker is not None and speaker not in numbers:
            has = "only channel 1" if channels == 1 else f"channels 1 to {channels}"
            raise OinkError(f"The speaker can't be channel {speaker!r}: {name} has {has}.")
        self._channels = [number for number in numbers if number != speaker]
        if not self._channels:
            raise OinkError(f"There is no channel but the speaker's in {name}. Name no speaker.")
        self._columns = [number - 1 for number in sorted(numbers, key=lambda n: n == speaker)]
        self._order = OnsetOrder(search.threshold)
        calls = search.calls or (() if search.examples else SPELLINGS)
        # A word that is also taught keeps its name, so that the two ways of hearing it add up.
        labels = {name: name if name in calls else _TAUGHT + name for name in search.examples}
        self._names = {label: name for name, label in labels.items()}
        takes = {labels[name]: takes for name, takes in search.examples.items()}
        self._hearing = Hearing(
            search.load(),
            vocabulary(calls, in_talk=search.in_talk),
            [Microphone(voices=[Voice("", takes)] if takes else ())] * len(self._channels),
            speaker=speaker is not None,
        )

    def hear(self, block: Block) -> list[Spotted]:
        return self._calls(self._hearing.hear(Block(block.start, block.samples[:, self._columns])))

    def finish(self) -> list[Spotted]:
        return self._calls([*self._hearing.finish(), Progress(float("inf"), float("inf"))])

    def through(self, blocks: Iterable[Block]) -> Iterator[Spotted]:
        for block in blocks:
            yield from self.hear(block)
        yield from self.finish()

    def _calls(self, heard: Iterable[Heard]) -> list[Spotted]:
        calls = []
        for said in self._order.ready(heard):
            best, channel = said.candidates[0], self._channels[said.channel - 1]
            onset, end, decided = (round(float(t), 3) for t in (said.onset, said.end, said.decided))
            name, score = self._names.get(best.call, best.call), round(best.score, 3)
            calls.append(Spotted(channel, name, onset, end, decided, best.certainty, score))
        return calls


class OnsetOrder:
    """A short call is named before a long one that began first, so it waits for that one."""

    def __init__(self, threshold: float | None = None) -> None:
        """With no `threshold` for the score, it lets through what is at least likely."""
        self._threshold = threshold
        self._sounding: dict[int, float] = {}
        self._waiting: list[Utterance] = []

    def ready(self, heard: Iterable[Heard]) -> Iterator[Utterance]:
        for item in heard:
            match item:
                case Began():
                    self._sounding[item.number] = item.onset
                case Utterance():
                    del self._sounding[item.number]
                    if item.candidates and self._reports(item.candidates[0]):
                        self._wait(item)
                case Progress():
                    settled = min([item.settled, *self._sounding.values()])
                    while self._waiting and self._waiting[0].onset <= settled:
                        yield self._waiting.pop(0)

    def _wait(self, said: Utterance) -> None:
        """A word that is searched for in talk may be named by itself too. The surer stands."""
        same = [said, *(one for one in self._waiting if _is_the_same(one, said))]
        surest = max(same, key=lambda one: (one.candidates[0].certainty, one.candidates[0].score))
        self._waiting = [*(one for one in self._waiting if one not in same), surest]
        self._waiting.sort(key=lambda one: (one.onset, one.channel))

    def _reports(self, best: Candidate) -> bool:
        if self._threshold is None:
            return best.certainty >= Certainty.LIKELY
        return round(best.score, 3) >= self._threshold


def _is_the_same(one: Utterance, other: Utterance) -> bool:
    alike = (one.channel, one.candidates[0].call) == (other.channel, other.candidates[0].call)
    return alike and other.onset < (one.onset + one.end) / 2 < other.end
