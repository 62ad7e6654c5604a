"""Follows the sounds of one microphone, and says what each was as soon as that is known."""

from dataclasses import replace

from voice_oink.block import RATE, Samples
from voice_oink.heard import Certainty, Reason, Utterance
from voice_oink.hearing.finder import LOOK_BACK, Finder
from voice_oink.hearing.gate import Sound
from voice_oink.hearing.naming import Namer
from voice_oink.hearing.voices.judge import Judge

_PAUSE = RATE * 112 // 1000
_SHORTEST = RATE // 10
_LEAD_IN = RATE // 5
_REPEAT = 0.45
_KEPT = 8


class Listener:
    def __init__(
        self, channel: int, finder: Finder, namer: Namer, longest: float, judge: Judge | None
    ) -> None:
        self._channel = channel
        self._finder = finder
        self._namer = namer
        self._longest = round(longest * RATE)
        self._judge = judge
        self._sound: Sound | None = None
        self._number = 0
        self._late = 0
        self._last_call = ("", -1.0)
        self.recent: dict[int, Samples] = {}

    @property
    def busy(self) -> bool:
        return self._sound is not None

    def begin(self, number: int, late: int) -> float:
        self._sound, self._number, self._late = (
            self._finder.gates[self._channel].sound,
            number,
            late,
        )
        assert self._sound
        return self._seconds(self._sound.opened - LOOK_BACK)

    def _seconds(self, sample: int) -> float:
        return max(0, sample - self._late) / RATE

    def listen(self, now: float) -> Utterance | None:
        sound = self._sound
        assert sound
        too_long = sound.last_loud - sound.first_loud > self._longest
        if self._finder.gated - sound.last_loud < _PAUSE and not too_long:
            return None
        sound.settled, self._sound = True, None
        found = self._finder.look(self._channel, sound)
        onset = found.onset if found else sound.opened
        end = self._seconds(max(onset, sound.last_loud))
        said = Utterance(self._number, self._channel + 1, self._seconds(onset), end, now)
        if not found:
            return replace(said, reason=Reason.LEAK)
        first = max(0, onset - _LEAD_IN - found.start)
        if too_long:
            said = replace(said, reason=Reason.TOO_LONG)
        elif sound.last_loud - onset < _SHORTEST:
            said = replace(said, reason=Reason.TOO_SHORT)
        else:
            name = self._namer.name(found.cleaned[first:])
            reason = None if name.candidates or name.command else Reason.NOT_UNDERSTOOD
            said = replace(said, candidates=name.candidates, command=name.command, reason=reason)
        self.recent[said.number] = self._finder.plain(self._channel, found.start + first)
        if len(self.recent) > _KEPT:
            del self.recent[next(iter(self.recent))]
        if self._judge:
            said = self._judge.judge(said, self._finder.plain(self._channel, found.start + first), onset - found.start - first)
        if said.candidates and said.candidates[0].certainty >= Certainty.LIKELY:
            call, ended = self._last_call
            self._last_call = (said.candidates[0].call, said.end)
            if call == said.candidates[0].call and said.onset - ended < _REPEAT and not said.voice:
                return replace(said, candidates=(), reason=Reason.REPEAT)
        return said
