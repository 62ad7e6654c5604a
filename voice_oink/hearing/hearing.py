"""Hearing as a whole: blocks of samples in; sounds, their names and the time out.

Theory of operation
-------------------

Hearing answers two questions apart. *When* a sound began is read from the waveform, by `detect/`.
*What* it was is asked of a `Namer`, which may take its time, because the referee orders calls by
onset and never by when their names arrive. Hearing knows no cards, so it gives candidates with a
certainty, and the referee decides what they are worth.

Blocks of any size are cut into chunks of 32 ms, and each chunk goes the same way:

    inputs.py    less each microphone's offset and delay
    echo/        less the game's own voice, with an estimate of what is left of it
    finder.py    a gate for each microphone, which opens on what stands out from the noise floor,
                 that echo and the other players' leaks
    the namer    the chunk, with its noise and leak, and the sound that is open, if any

A microphone is in one of three states:

    quiet ---gate opens: Began---> unnamed ---its name: Utterance---> named ---gate shuts---> quiet

Being named is not having ended. A namer may name a sound in the middle, and the gate then passes
over the rest, unless something far louder opens it anew. But the namer may listen on, and in any
state give a further call that it heard within a sound: a `Began`, and at once its `Utterance`.

Three promises let the referee wait for no more than it must:

1. Each `Began` is answered by exactly one `Utterance` of that number, with no earlier onset.
2. Each chunk ends with a `Progress`, and no sound found later began before its `settled`. A
   namer holds that back while it may yet give a further call, so the referee can't pass one by.
3. Nothing depends on a clock, on chance or on how the audio was cut up, so a replay hears exactly
   what its game heard. Hearing starts no thread, and gives back every setting that it borrows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from voice_oink.block import RATE, Block, Samples
from voice_oink.heard import LONGEST_CALL, Began, Heard, Progress, Reason, Utterance
from voice_oink.hearing.detect.finder import LOOK_BACK, Chunk, Finder
from voice_oink.hearing.detect.floor import WARM_UP
from voice_oink.hearing.detect.gate import Sound
from voice_oink.hearing.detect.inputs import Delays, Levelling
from voice_oink.hearing.dsp.arithmetic import repeatable
from voice_oink.hearing.dsp.spectra import CHUNK
from voice_oink.hearing.echo.canceller import EchoFilter
from voice_oink.hearing.namer import Microphone, Namers
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.hearing.recognise.vocabulary import Vocabulary
from voice_oink.hearing.whole_sound import NOBODYS
from voice_oink.hearing.within_sound import namers_for

__all__ = ["Hearing", "Microphone"]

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
        namers: Namers = namers_for,
    ) -> None:
        channels = len(microphones)
        longest = max((microphone.longest for microphone in microphones), default=LONGEST_CALL)
        self._levelling = Levelling(channels)
        self._delays = Delays([microphone.delay for microphone in microphones])
        self._echo = EchoFilter(channels) if speaker and channels else None
        gains, clocks = [m.gain_db for m in microphones], [m.clock for m in microphones]
        self._finder = Finder(gains, longest, self._delays.latest, clocks)
        self._namers = namers(recogniser, vocabulary, microphones, self._finder)
        self._pending = np.zeros((0, channels + speaker), np.float32)
        self._taken = 0
        self._numbers = count(1)
        self._unnamed: dict[int, tuple[Began, Sound]] = {}
        self._recent: list[dict[int, Samples]] = [{} for _ in microphones]

    def hear(self, block: Block) -> list[Heard]:
        samples = np.concatenate([self._pending, block.samples], dtype=np.float32)
        whole = len(samples) // CHUNK * CHUNK
        self._pending = samples[whole:]
        heard: list[Heard] = []
        for start in range(0, whole, CHUNK):
            self._taken += CHUNK
            heard += self._step(samples[start : start + CHUNK])
            heard.append(Progress(self._taken / RATE, self._settled()))
        return heard

    def finish(self) -> list[Heard]:
        """The audio has ended: name whatever is still sounding."""
        rest = np.pad(self._pending, ((0, CHUNK - len(self._pending)), (0, 0)))
        self._taken += len(self._pending)
        self._pending = self._pending[:0]
        heard = self._step(rest)
        while self._finder.gated < WARM_UP * CHUNK or self._unnamed or self._listening():
            heard += self._step(np.zeros_like(rest))
        return [*heard, Progress(self._taken / RATE, self._taken / RATE)]

    def sound_of(self, number: int) -> Samples | None:
        """A recent utterance's audio, from a little before its onset."""
        return next((sounds[number] for sounds in self._recent if number in sounds), None)

    def _settled(self) -> float:
        return min([self._finder.settled, *(namer.settled for namer in self._namers)])

    def _listening(self) -> bool:
        return self._settled() < self._finder.settled

    @repeatable()
    def _step(self, samples: Samples) -> list[Heard]:
        microphones = self._levelling.level(samples[:, : len(self._namers)])
        microphones, residue = self._delays.aligned(microphones), None
        if self._echo:
            microphones, residue = self._echo.cancel(microphones, samples[:, -1])
            self._finder.seen_levelling(self._echo.levelled)
        heard: list[Heard] = [
            self._begin(channel, self._finder.seconds(sound.opened - LOOK_BACK), sound)
            for channel, sound in self._finder.add(microphones, residue)
        ]
        for chunk in self._finder.chunks:
            heard += self._name(chunk)
        return heard

    def _begin(self, channel: int, earliest: float, sound: Sound) -> Began:
        began = Began(next(self._numbers), channel + 1, earliest)
        self._unnamed[channel] = began, sound
        return began

    def _name(self, chunk: Chunk) -> Iterator[Heard]:
        channel, unnamed = chunk.channel, None
        if channel in self._unnamed:
            began, sound = self._unnamed[channel]
            onset, end = map(self._finder.seconds, (sound.first_loud, sound.last_loud))
            onset = max(onset, began.onset)
            unnamed = Utterance(began.number, began.channel, onset, end, self._taken / RATE)
        for named in self._namers[channel].feed(chunk, unnamed):
            if named.further:
                began = Began(next(self._numbers), channel + 1, named.said.onset)
                yield began
                said = named.said
            else:
                began, sound = self._unnamed.pop(channel)
                said = replace(named.said, owner_unknown=sound.owner_unknown)
                sound.settled = True
                if said.reason in NOBODYS:
                    self._finder.gates[channel].close()
            said = replace(said, number=began.number, decided=self._taken / RATE)
            self._keep(channel, said)
            yield said

    def _keep(self, channel: int, said: Utterance) -> None:
        sounds = self._recent[channel]
        if said.reason not in (Reason.LEAK, Reason.ECHO, Reason.FAINT):
            sounds[said.number] = self._finder.plain(channel, said.onset)
        if len(sounds) > _RETRIEVABLE:
            del sounds[min(sounds)]
