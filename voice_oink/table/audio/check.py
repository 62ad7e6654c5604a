"""Checking that each microphone is heard, and measuring its gain and delay."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import median

from voice_oink.block import Block
from voice_oink.heard import Heard, Utterance
from voice_oink.hearing.calibration import Calibration
from voice_oink.hearing.hearing import Hearing, Microphone
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.hearing.recognise.vocabulary import vocabulary
from voice_oink.settings import Entrant
from voice_oink.sound.live.device_feed import Silence
from voice_oink.sound.live.devices import Input
from voice_oink.sound.live.source import LiveSource
from voice_oink.sound.live.trouble import Fault, Trouble
from voice_oink.store.calibration import MOST_DELAY, MOST_GAIN_DB, Socket, save_calibration
from voice_oink.table.audio.calibration import sockets, storable
from voice_oink.table.audio.devices import picked_for
from voice_oink.table.audio.listening import listen
from voice_oink.table.feedback import Meters, overheard
from voice_oink.table.news import Levels, Overheard
from voice_oink.wording import listed

_MUTED_AFTER = 2.0  # Seconds, half of a game's: in a check, somebody is waiting to be told.
_CLEAR_DB = 15.0  # Above the room's noise: what the benchmark's rooms have.
_LEAST_SHOUT_DB = -55.0  # Below this a 16-bit recording has too few steps left.
_HISS_DB = -95.0  # Less noise than 16 bits hold: a noise gate, or a virtual microphone.
_ACROSS_TABLE = 0.005
"""Seconds, or 1.7 m of air. Channels of one device this close differ only in where they stand."""


class State(StrEnum):
    WAITING = "waiting"
    HEARD = "heard"
    QUIET = "too quiet"
    CLIPPING = "clipping"
    MUTED = "muted"


ADVICE: Mapping[State, str] = {
    State.WAITING: 'Shout "oink" into this microphone.',
    State.HEARD: "Loud and clear.",
    State.QUIET: "Come closer, or turn this microphone up in the system's sound settings.",
    State.CLIPPING: "Move back a little, or turn this microphone down in the sound settings.",
    State.MUTED: "Nothing comes from it. Shout, then look at its switch and its permission.",
}


@dataclass(frozen=True)
class InputReport:
    state: State
    gain_db: float | None
    delay: float | None


class MicrophoneCheck:
    """Listens while people shout and clap. A block's columns are the inputs, in order."""

    def __init__(self, inputs: Sequence[Socket], recogniser: Recogniser | None) -> None:
        self.calibration = Calibration(len(inputs))
        self._inputs = inputs
        self._silences = [Silence(gated=False) for _ in inputs]
        self._recogniser = recogniser
        self._microphones = [Microphone()] * len(inputs)
        self._hearing: Hearing | None = None
        self._hearing_from = 0

    def hear(self, block: Block) -> list[Utterance]:
        if not block.samples.size:
            return []
        self.calibration.add(block.samples)
        for silence, samples in zip(self._silences, block.samples.T, strict=True):
            silence.add(len(samples), sounding=bool(samples.any()))
        heard = self._listen(self._recogniser, block) if self._recogniser else []
        return [said for said in heard if isinstance(said, Utterance)]

    def reports(self) -> list[InputReport]:
        states = map(self._state, range(len(self._inputs)))
        return list(map(InputReport, states, self.calibration.gains_db, self._delays()))

    def save(self, notice: Callable[[str], None]) -> bool:
        """Remember what has been measured so far. False if there is nothing."""
        gains = storable(self._inputs, self.calibration.gains_db, MOST_GAIN_DB)
        delays = storable(self._inputs, self._delays(), MOST_DELAY)
        if gains or delays:
            save_calibration(gains, delays, notice)
        return bool(gains or delays)

    def _listen(self, recogniser: Recogniser, block: Block) -> list[Heard]:
        """Hear as a game would with what has been measured so far."""
        measured = zip(self.calibration.gains_db, self._delays(), strict=True)
        microphones = [
            Microphone(gain and round(gain), round(delay or 0, 3)) for gain, delay in measured
        ]
        heard = []
        if not self._hearing or microphones != self._microphones:
            heard = self._hearing.finish() if self._hearing else []
            self._hearing = Hearing(recogniser, vocabulary(commands=True), microphones)
            self._microphones, self._hearing_from = microphones, block.start
        return heard + self._hearing.hear(Block(block.start - self._hearing_from, block.samples))

    def _state(self, at: int) -> State:
        shout, silence = self.calibration.latest[at], self._silences[at]
        gated = shout is not None and shout.level[at] - shout.clarity[at] < _HISS_DB
        if silence.seconds >= _MUTED_AFTER and not gated and not silence.gated:
            return State.MUTED
        if shout is None:
            return State.WAITING
        if shout.clipped[at]:
            return State.CLIPPING
        clear = shout.clarity[at] >= _CLEAR_DB and shout.level[at] >= _LEAST_SHOUT_DB
        return State.HEARD if clear else State.QUIET

    def _delays(self) -> list[float | None]:
        heard = list(zip(self._inputs, self.calibration.delays, strict=True))

        def evened(device: str, delay: float) -> float:
            siblings = (other for (name, _), other in heard if name == device and other is not None)
            return median(other for other in siblings if abs(other - delay) <= _ACROSS_TABLE)

        delays = [None if delay is None else evened(name, delay) for (name, _), delay in heard]
        promptest = min((delay for delay in delays if delay is not None), default=0.0)
        return [None if delay is None else delay - promptest for delay in delays]


@dataclass(frozen=True)
class Moment:
    """A live check as it stands. Each microphone goes by its name in `LiveCheck.names`."""

    reports: Mapping[str, InputReport]
    levels: Levels | None
    """When it is time to move the meters."""
    said: Sequence[Overheard]
    """Since the last moment."""


class LiveCheck:
    """A check of the players' real microphones, for any screen to show. Open `source` first."""

    def __init__(
        self,
        players: Sequence[Entrant],
        recogniser: Callable[[], Recogniser],
        notice: Callable[[str], None],
    ) -> None:
        """A wrong device is refused before the model is loaded."""
        at: dict[Input, list[str]] = {}
        for name, one in picked_for(players).items():
            at.setdefault(one, []).append(name)
        self.names = [f"{listed(who)} ({one.label})" for one, who in at.items()]
        """For each microphone: who plays at it, and which it is."""
        self._check = MicrophoneCheck(sockets(list(at)), recogniser())
        self._notice = notice
        self.source = LiveSource(list(at), speaker=False)

    def moments(self, seconds: float) -> Iterator[Moment]:
        meters = Meters({name: column for column, name in enumerate(self.names, 1)})
        for block in listen(self.source, seconds=seconds, trouble=self._note_trouble):
            said = (
                overheard(one, [self.names[one.channel - 1]]) for one in self._check.hear(block)
            )
            shown = list(filter(None, said))
            reports = dict(zip(self.names, self._check.reports(), strict=True))
            yield Moment(reports, meters.measure(block), shown)

    def finish(self) -> Iterator[str]:
        """Store what was measured, and say what came of it."""
        reports = self._check.reports()
        if len(reports) == 1:
            yield "One microphone needs no measuring."
            return
        yield "Saved for the next games." if self._check.save(self._notice) else "Nothing saved."
        if any(report.gain_db is None for report in reports):
            if all(report.state is State.HEARD for report in reports):
                yield "Some gains weren't measured: those microphones hardly hear the rest."
            else:
                yield "For every gain, each player must be heard well, one at a time."
        if any(report.delay is None for report in reports):
            yield "For every delay, all the microphones must hear one clap."

    def _note_trouble(self, trouble: Trouble) -> None:
        if trouble.kind not in (Fault.SILENT, Fault.SOUNDING):  # Those are shown as states.
            self._notice(trouble.message)
