"""The three systems that the benchmark runs on the same audio."""

import hashlib
import json
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

import pocketsphinx
import vosk

from voice_oink.block import RATE, Block, Samples
from voice_oink.heard import Began, Candidate, Certainty, Command, Heard, Progress, Utterance
from voice_oink.hearing.hearing import Hearing, Microphone
from voice_oink.hearing.recognise.loading import load_recogniser
from voice_oink.hearing.recognise.vocabulary import SPELLINGS, vocabulary

OURS, STOCK, SPHINX = "ours", "stock Vosk", "PocketSphinx"
_ANSWERS = Path(__file__).parents[2] / ".cache" / "peers"
_BLOCK = 1600
_KEYWORD_THRESHOLD = "1e-5"


@dataclass(frozen=True)
class Spotted:
    channel: int
    call: str
    onset: float
    decided: float
    score: float
    """Higher is surer, on each system's own scale."""


@dataclass(frozen=True)
class Result:
    heard: list[Heard]
    """For the referee."""
    guesses: list[Spotted]
    """Every call that the system could have reported, for the curve."""
    spotted: list[Spotted]
    """Those that it does report."""

    @property
    def commands(self) -> list[tuple[float, Command]]:
        """Each with its onset."""
        said = (each for each in self.heard if isinstance(each, Utterance))
        return [(each.onset, each.command) for each in said if each.command]

    def renamed(self, calls: Mapping[str, str]) -> list[Heard]:
        """What was heard, with words that stand in for calls turned into those calls."""
        return [each.renamed(calls) if isinstance(each, Utterance) else each for each in self.heard]


ChannelCalls = Callable[[Samples, int, Sequence[str]], Iterator[Spotted]]
System = Callable[[Samples, int, Sequence[str], bool], Result]
"""Takes audio, how many of its channels are microphones, the calls, and whether teams play."""


def ours(model: Path, *, in_step: bool = True) -> System:
    """`in_step` is whether hearing is told that the microphones share a clock."""
    recogniser = load_recogniser(model)

    def listen(audio: Samples, microphones: int, calls: Sequence[str], teams: bool) -> Result:
        words = vocabulary(calls, commands=set(calls) <= set(SPELLINGS))
        speaker = audio.shape[1] > microphones
        inputs = [
            Microphone(clock=0 if in_step else at, solo=not teams) for at in range(microphones)
        ]
        hearing = Hearing(recogniser, words, inputs, speaker=speaker)
        blocks = (Block(at, audio[at : at + _BLOCK]) for at in range(0, len(audio), _BLOCK))
        heard = [*(each for block in blocks for each in hearing.hear(block)), *hearing.finish()]
        guesses = [
            Spotted(u.channel, u.candidates[0].call, u.onset, u.decided, u.candidates[0].certainty)
            for u in heard
            if isinstance(u, Utterance) and u.candidates
        ]
        return Result(heard, guesses, [g for g in guesses if g.score >= Certainty.LIKELY])

    return listen


def stock_vosk(model: Path) -> System:
    """A grammar of the calls and [unk], Vosk's own end of speech, and a recogniser a channel."""
    vosk.SetLogLevel(-2)
    loaded = vosk.Model(str(model))

    def channel_calls(audio: Samples, channel: int, calls: Sequence[str]) -> Iterator[Spotted]:
        grammar = [*(call.replace("-", " ") for call in calls), "[unk]"]
        recogniser = vosk.KaldiRecognizer(loaded, RATE, json.dumps(grammar))
        recogniser.SetWords(True)
        first_words = {call.split("-")[0]: call for call in calls}
        for now, data in _pieces(audio, channel):
            if recogniser.AcceptWaveform(data) or now * RATE >= len(audio):
                result = (
                    recogniser.FinalResult() if now * RATE >= len(audio) else recogniser.Result()
                )
                for word in json.loads(result).get("result", []):
                    if call := first_words.get(word["word"]):
                        yield Spotted(channel, call, word["start"], now, word["conf"])

    return _peer(STOCK, channel_calls)


def sphinx(_: Path) -> System:
    """PocketSphinx's keyword search."""
    decoder = pocketsphinx.Decoder(samprate=RATE, lm=None, loglevel="FATAL")
    for word, phones in {"oink": "OY NG K", "baa(2)": "B AA", "hee-haw": "HH IY HH AO"}.items():
        if not decoder.lookup_word(word):
            decoder.add_word(word, phones)

    def channel_calls(audio: Samples, channel: int, calls: Sequence[str]) -> Iterator[Spotted]:
        with tempfile.TemporaryDirectory() as folder:
            keywords = Path(folder) / "keywords"
            words = (call.replace("baa", "baa(2)") for call in calls)
            keywords.write_text("".join(f"{word} /{_KEYWORD_THRESHOLD}/\n" for word in words))
            decoder.add_kws("calls", str(keywords))
        decoder.activate_search("calls")
        decoder.start_utt()
        began = 0.0
        for now, data in _pieces(audio, channel):
            decoder.process_raw(data)
            if decoder.hyp():
                hit = max(decoder.seg(), key=lambda segment: segment.prob)
                call = hit.word.strip().removesuffix("(2)")
                yield Spotted(channel, call, began + hit.start_frame / 100, now, hit.prob)
                decoder.end_utt()
                decoder.start_utt()
                began = now
        decoder.end_utt()

    return _peer(SPHINX, channel_calls)


SYSTEMS = {OURS: ours, STOCK: stock_vosk, SPHINX: sphinx}


def _pieces(audio: Samples, channel: int) -> Iterator[tuple[float, bytes]]:
    for at in range(0, len(audio), _BLOCK):
        piece = audio[at : at + _BLOCK, channel - 1]
        yield (at + _BLOCK) / RATE, (piece * 32767).astype("<i2").tobytes()


def _remembered(
    name: str, work: ChannelCalls, audio: Samples, channel: int, calls: Sequence[str]
) -> list[Spotted]:
    """The peers take most of a run's time, and never change, so their answers are kept."""
    key = hashlib.sha256(f"{name} {channel} {calls}".encode() + audio[:, channel - 1].tobytes())
    path = _ANSWERS / f"{key.hexdigest()[:24]}.json"
    if not path.exists():
        answers = json.dumps([astuple(spotted) for spotted in work(audio, channel, calls)])
        _ANSWERS.mkdir(parents=True, exist_ok=True)
        path.write_text(answers)
    return [Spotted(*fields) for fields in json.loads(path.read_text())]


def _peer(name: str, channel_calls: ChannelCalls) -> System:
    """A peer's calls go to our referee, which is told of each at its onset and so waits for it."""

    def listen(audio: Samples, microphones: int, calls: Sequence[str], teams: bool) -> Result:
        channels = range(1, microphones + 1)
        found = [s for c in channels for s in _remembered(name, channel_calls, audio, c, calls)]
        ticks = (at / RATE for at in range(0, len(audio) + 2 * _BLOCK, _BLOCK))
        timed: list[tuple[float, Heard]] = [(now + 1e-6, Progress(now, now)) for now in ticks]
        for number, s in enumerate(found):
            sure = (Candidate(s.call, Certainty.SURE),)
            timed.append((s.onset - 1e-3, Began(number, s.channel, s.onset)))
            timed.append(
                (s.decided, Utterance(number, s.channel, s.onset, s.onset, s.decided, sure))
            )
        found.sort(key=lambda spotted: spotted.onset)
        return Result([each for _, each in sorted(timed, key=lambda pair: pair[0])], found, found)

    return listen
