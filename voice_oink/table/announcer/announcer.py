"""The table's voice. It never makes the game wait for the speech engine, and captions it all."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from voice_oink.heard import Command
from voice_oink.settings import Settings
from voice_oink.sound.live.speaker import Span
from voice_oink.sound.speech.chimes import Chime, chime
from voice_oink.sound.waveform import Waveform
from voice_oink.table.announcer.phrases import commands_in
from voice_oink.table.announcer.voicing import Voicing
from voice_oink.table.audio.equipment import Equipment
from voice_oink.table.news import Caption

CLIP_WAIT = 6.0
"""Seconds that a line waits for its clip. A speech engine's first start is the slowest."""

READING_RATE = 15.0
"""Letters a second, at which a caption is read by eye or by a screen reader: about 150 words a
minute."""


@dataclass(frozen=True)
class Line:
    text: str
    chime: Chime | None = None
    holds: bool = True
    """The next card waits for it. Anything said about an open card mustn't change its time."""
    of_event: bool = False
    late_caption: bool = False
    """It is shown only once it has been said."""
    sound: Waveform | None = field(default=None, compare=False)
    """Played in place of the words, which are then only its caption."""
    effect: Callable[[Waveform], Waveform] | None = None
    """What makes another's voice of the announcer's."""


@dataclass(frozen=True)
class Volumes:
    """Each from 0 to 1."""

    speech: float = 1.0
    effects: float = 1.0
    music: float = 1.0

    @staticmethod
    def of(settings: Settings) -> "Volumes":
        percents = (settings.speech_volume, settings.effects_volume, settings.music_volume)
        return Volumes(*(percent / 100 for percent in percents))


@dataclass(frozen=True)
class _Said:
    line: Line
    start: float
    end: float
    aloud: bool


class Announcer:
    """Says lines one after another. Times are on the source's clock."""

    def __init__(
        self,
        equipment: Equipment,
        tell: Callable[[Caption], None],
        *,
        speech: bool,
        chimes: bool = True,
    ) -> None:
        self.speech = speech
        self.chimes = chimes
        self.volumes = Volumes()
        self.voicing = Voicing(equipment)
        self._equipment = equipment
        self._tell = tell
        self._queue: deque[Line] = deque()
        self._said: deque[_Said] = deque(maxlen=8)
        self._current: _Said | None = None
        self._gives_up = math.inf
        self._patient = True
        self._music_ends = self._sound_ends = 0.0

    @property
    def busy(self) -> bool:
        return bool(self._current or self._queue)

    @property
    def saying(self) -> Line | None:
        return self._current.line if self._current else None

    @property
    def playing_music(self) -> bool:
        return self._now < self._music_ends

    @property
    def holding(self) -> bool:
        """Whether something is being said aloud that the game should wait for."""
        if self._current and self._current.aloud and self._current.line.holds:
            return True
        return self._heard_aloud and any(line.holds for line in self._queue)

    @property
    def withholding(self) -> bool:
        """Whether a late caption is still to come."""
        lines = [*self._queue, *([self._current.line] if self._current else [])]
        return self._speaking and any(line.late_caption for line in lines)

    @property
    def owes_late_caption(self) -> bool:
        """Whether such a line is kept waiting for its clip, so that nobody has it in any form."""
        return self._gives_up < math.inf and bool(self._queue) and self._queue[0].late_caption

    @property
    def problem(self) -> str | None:
        """Why there is no voice, if one is wanted."""
        problem = self._equipment.source.speaker.problem or self._equipment.speech.problem
        return problem if self.speech else None

    def prepare(self, texts: Iterable[str]) -> None:
        if self._speaking:
            self.voicing.prepare(texts)

    def say(self, *lines: Line | str) -> None:
        self._queue += (Line(line) if isinstance(line, str) else line for line in lines)
        self.prepare(line.text for line in self._queue if not line.sound)

    def fits(self, text: str, seconds: float) -> bool:
        """Whether this is ready, and would be over within that time if it were said next."""
        if not self._speaking:
            return True
        clip = None if self._queue else self.voicing.clip(text)
        return clip is not None and max(0, self._sound_ends - self._now) + clip.seconds <= seconds

    def interrupt(self, *lines: Line | str) -> None:
        """Say these at once, in place of all that was still to be said."""
        self._end_music()
        if self._current:
            self._equipment.source.speaker.hush()
            self._sound_ends = 0.0
            self._said[-1] = replace(self._current, end=self._now)
            self._finish()
        self._queue.clear()
        self._gives_up = math.inf
        self.say(*lines)

    def drop_asides(self) -> None:
        """Forget the lines that nothing waits for, unless they have begun."""
        self._queue = deque(line for line in self._queue if line.holds)

    def drop_all_but(self, kept: Line) -> None:
        """Forget every line but this one. One that has begun is said to its end."""
        self._queue = deque(line for line in self._queue if line is kept)

    def sound(self, kind: Chime) -> None:
        if kind is Chime.TAMBOURINE:  # That one sets the phones' clocks.
            self._play(chime(kind), 1.0)
        elif self.chimes:
            self._play(chime(kind), self.volumes.effects)

    def play_music(self, tune: Waveform) -> None:
        """It gives way to anything else. A screen reader can't make it, so it gets none."""
        if self.speech and self.volumes.music:
            self._music_ends = self._play(tune, self.volumes.music).end

    def is_saying(self, text: str) -> bool:
        """Whether this is still to be heard, from us or from a screen reader."""
        current = [self._current.line] if self._current and self._current.aloud else []
        return self._heard_aloud and any(line.text == text for line in [*current, *self._queue])

    def was_speaking(self, onset: float) -> bool:
        return bool(self._aloud_at(onset))

    def was_saying(self, line: Line | None, onset: float) -> bool:
        return any(said is line for said in self._aloud_at(onset))

    def was_naming(self, command: Command, onset: float) -> bool:
        """Whether a command that was heard at this moment may have been the announcer's own."""
        return any(command in commands_in(line.text) for line in self._aloud_at(onset))

    def tick(self) -> None:
        current = self._current
        if current and self._now >= current.end:
            self._finish()
        if self._queue and not self._current:
            self._try_next()

    @property
    def _now(self) -> float:
        return self._equipment.source.now()

    @property
    def _speaking(self) -> bool:
        return self.speech and not self.problem

    @property
    def _heard_aloud(self) -> bool:
        """With our own speech turned off, a screen reader says the captions."""
        return not self.problem

    def _aloud_at(self, time: float) -> list[Line]:
        return [said.line for said in self._said if said.aloud and said.start <= time <= said.end]

    def _try_next(self) -> None:
        clip = None if self._equipment.source.speaker.problem else self._queue[0].sound
        if self._speaking and not clip:
            clip = self.voicing.clip(self._queue[0].text)
            self._gives_up = min(self._gives_up, self._now + CLIP_WAIT)
            if clip is None and self._patient and self._now < self._gives_up:
                return
            self._patient = clip is not None
        self._gives_up = math.inf
        self._begin(self._queue.popleft(), clip)

    def _begin(self, line: Line, clip: Waveform | None) -> None:
        if line.chime:
            self.sound(line.chime)
        if clip is None:
            self._end_music()
            line = replace(line, late_caption=False)
            end = self._now + len(line.text) / READING_RATE
            self._current = _Said(line, self._now, end, aloud=not self.speech)
        else:
            volume = self.volumes.effects if line.sound and not line.holds else self.volumes.speech
            span = self._play(line.effect(clip) if line.effect else clip, volume)
            self._current = _Said(line, span.start, span.end, aloud=True)
        self._said.append(self._current)
        if not line.late_caption:
            self._tell(Caption(line.text, line.of_event))

    def _play(self, clip: Waveform, volume: float) -> Span:
        self._end_music()
        # Squared, so that half the volume sounds about half as loud.
        span = self._equipment.source.speaker.play(replace(clip, samples=clip.samples * volume**2))
        self._sound_ends = span.end
        return span

    def _end_music(self) -> None:
        if self.playing_music:
            self._equipment.source.speaker.hush()
            self._music_ends = self._sound_ends = 0.0

    def _finish(self) -> None:
        if self._current and self._current.line.late_caption:
            self._tell(Caption(self._current.line.text, self._current.line.of_event))
        self._current = None
