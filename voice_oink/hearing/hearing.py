"""Hearing as a whole: blocks of samples in; sounds, their names and the time out.

Theory of operation
-------------------

Hearing asks each question once. *Whose* a sound is and *when* it began are answered by one network
that hears all the microphones together. *What* it was is asked afterwards, and may take its time,
because the referee orders calls by onset and never by when their names arrive. Hearing knows no
cards, so it gives candidates with a certainty, and the referee decides what they are worth.

Blocks of any size are cut into chunks of 32 ms, and each chunk goes the same way:

    detect/inputs.py          less each microphone's DC offset and delay
    echo/                     less the game's own voice, with an estimate of what is left of it
    detect/table_network.py   for each microphone: is its player sounding, and in which bands?
    listener.py               opens and ends each microphone's sounds, and times them
    recognise/naming.py       the calls and commands in a sound, each with its odds
    voices/judge.py           where voices are enrolled: who made it, and is it their own sound?
    recognise/talk.py         where the spotter asks: the given words inside sentences

Three promises let the referee wait for no more than it must:

1. Each `Began` is answered by exactly one `Utterance` of that number, with no earlier onset.
2. Each chunk ends with a `Progress`, and no sound found later began before its `settled`. That is
   held back while somebody talks, since a call may yet be found within their talk.
3. Nothing depends on a clock, on chance or on how the audio was cut up, so a replay hears exactly
   what its game heard. Hearing starts no thread, and gives back every setting that it borrows.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from voice_oink.block import RATE, Block, Samples
from voice_oink.heard import LONGEST_CALL, Certainty, Heard, Progress, Reason, Utterance
from voice_oink.hearing.detect.features import FLOOR_SECONDS, Cleaned, TableFeatures
from voice_oink.hearing.detect.inputs import DcBlocker, Delays
from voice_oink.hearing.detect.table_network import TableNetwork
from voice_oink.hearing.detect.tape import LEAD_IN, Tape
from voice_oink.hearing.dsp.arithmetic import repeatable
from voice_oink.hearing.dsp.layers import weights_in
from voice_oink.hearing.dsp.spectra import CHUNK
from voice_oink.hearing.echo.canceller import EchoFilter
from voice_oink.hearing.listener import Listener, Microphone
from voice_oink.hearing.recognise.naming import namer_for
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.hearing.recognise.scorer import bars
from voice_oink.hearing.recognise.talk import LONGEST_STRETCH, Finder, TalkListener
from voice_oink.hearing.recognise.vocabulary import Vocabulary
from voice_oink.hearing.voices.judge import Judge

__all__ = ["LEAD_IN", "Hearing", "Microphone"]

_RETRIEVABLE = 8  # For each microphone. A guess: practice asks for a sound as soon as it is named.


class Hearing:
    """Listens to one table.

    A block's columns are the microphones, then what the game played if there is a `speaker`.
    """

    @repeatable()
    def __init__(
        self,
        recogniser: Recogniser,
        vocabulary: Vocabulary,
        microphones: Sequence[Microphone],
        *,
        speaker: bool = False,
    ) -> None:
        channels = len(microphones)
        longest = max((microphone.longest for microphone in microphones), default=LONGEST_CALL)
        self._dc_blocker = DcBlocker(channels)
        self._delays = Delays([microphone.delay for microphone in microphones])
        self._echo = EchoFilter(channels) if speaker and channels else None
        self._features = TableFeatures(
            [microphone.solo for microphone in microphones],
            [microphone.clock for microphone in microphones],
            [microphone.gain_db or 0 for microphone in microphones],
            max(FLOOR_SECONDS, longest + 1),
        )
        self._network = TableNetwork(weights_in("detect/table.npz"), channels)
        sought = vocabulary.sought
        self._tape = tape = Tape(channels, max(longest + 1, LONGEST_STRETCH / RATE * bool(sought)))
        name, numbers, late = namer_for(recogniser, vocabulary), count(1), self._delays.latest
        # With no recogniser, talk and unenrolled calls can't be ruled out, so nothing is punished.
        most = Certainty.SURE if recogniser.hears_words else Certainty.LIKELY
        self._listeners: list[Listener] = []
        for at, one in enumerate(microphones):
            judge = Judge(one.voices, recogniser.network, most) if one.voices else None
            self._listeners.append(Listener(tape, at, one, name, judge, bars(), numbers, late))
        self._talk: list[TalkListener] = []
        if sought:
            find = Finder(recogniser, sought).finds
            self._talk = [TalkListener(tape, at, find, numbers, late) for at in range(channels)]
        self._followers: list[Listener | TalkListener] = [*self._listeners, *self._talk]
        self._pending = np.zeros((0, channels + speaker), np.float32)
        self._taken = self._last_call = 0
        self._recent: list[dict[int, Samples]] = [{} for _ in microphones]

    @repeatable()
    def hear(self, block: Block) -> list[Heard]:
        samples = np.concatenate([self._pending, block.samples], dtype=np.float32)
        whole = len(samples) // CHUNK * CHUNK
        self._pending = samples[whole:]
        heard: list[Heard] = []
        for start in range(0, whole, CHUNK):
            self._taken += CHUNK
            heard += self._step(samples[start : start + CHUNK])
            now = self._taken / RATE
            settled = min([now - CHUNK / RATE, *(each.settled for each in self._followers)])
            heard.append(Progress(now, settled))
        return heard

    @repeatable()
    def finish(self) -> list[Heard]:
        """The audio has ended: name whatever is still sounding."""
        rest = np.pad(self._pending, ((0, CHUNK - len(self._pending)), (0, 0)))
        self._taken += len(self._pending)
        self._pending = self._pending[:0]
        heard = self._step(rest)
        end = self._taken + self._delays.latest
        while self._listeners and (self._tape.judged < end or any(x.busy for x in self._followers)):
            heard += self._step(np.zeros_like(rest))
        return [*heard, Progress(self._taken / RATE, self._taken / RATE)]

    def sound_of(self, number: int) -> Samples | None:
        """A recent utterance's audio, from `LEAD_IN` before its onset."""
        return next((sounds[number] for sounds in self._recent if number in sounds), None)

    def _step(self, samples: Samples) -> list[Heard]:
        if not self._listeners:
            return []
        audio = self._cleaned(samples)
        self._tape.add(audio.samples, self._network.judge(self._features.rows(audio)))
        heard = [each for listener in self._listeners for each in listener.step(self._last_call)]
        for said in [each for each in heard if isinstance(each, Utterance) and each.candidates]:
            heard += [each for listener in self._listeners for each in listener.as_copy(said)]
        heard += [each for listener in self._talk for each in listener.step()]
        return [self._kept(each) if isinstance(each, Utterance) else each for each in heard]

    def _cleaned(self, samples: Samples) -> Cleaned:
        heard = self._delays.aligned(self._dc_blocker.centred(samples[:, : len(self._listeners)]))
        left, residue = self._echo.cancel(heard, samples[:, -1]) if self._echo else (heard, None)
        if residue is None:
            return Cleaned(heard.T)
        return Cleaned(left.T, (heard - left).T, residue[None])

    def _kept(self, said: Utterance) -> Utterance:
        sounds, now = self._recent[said.channel - 1], self._taken / RATE
        if said.reason is not Reason.FAINT:
            first = round(said.onset * RATE) + self._delays.latest - LEAD_IN
            sounds[said.number] = self._tape.plain(said.channel - 1, first)
        if len(sounds) > _RETRIEVABLE:
            del sounds[min(sounds)]
        if said.candidates or said.one_sound:
            self._last_call = self._tape.now
        return replace(said, onset=min(said.onset, now), end=min(said.end, now), decided=now)
