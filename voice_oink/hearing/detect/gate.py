"""When a sound starts and stops on one microphone, frame by frame."""

from bisect import bisect
from collections import deque
from dataclasses import dataclass, field

from voice_oink.hearing.dsp.spectra import HOP

# How far a frame must stand out from all that isn't this player. Steady noise gives about 0.05.
_OPENS, STAYS = 0.35, 0.15
_OPENING_FRAMES = 2  # The fewest that a single frame's spike can't meet.
_RISE = 5.0  # 7 dB above the last lull: a sound that only dies away opens nothing.
_LULL_CREEP = 1.02  # 11 dB a second.
_FADED = 10**-1.6  # This far below its peak a sound has stopped, and the room is ringing.
_HALF_FADED = 0.1  # A guess: within 10 dB of its peak a sound is loud, however busy the room.
_OVER_BUSTLE = 1.5  # A guess: a sound has also stopped when it is under 2 dB above the murmur.
_SHOUT_OVER = 10.0  # 10 dB above a sound that has been dealt with is a new sound.
_CLOSES = 10 * HOP  # 80 ms of quiet ends a sound that has been dealt with. A guess.
_A_VOICE = 20.0  # 13 dB above the floor is no murmur, or talk would hide the call after it.
_RECENT = 100  # Chunks: 3 s.
# Quantiles of the recent levels. Guesses, which the onset network was trained with.
_OFTEN, _NOW_AND_THEN = 0.6, 0.85


@dataclass(eq=False)
class Sound:
    """A run of sound on one microphone. Times are sample numbers."""

    opened: int
    last_loud: int
    before: list[float]
    """The microphone's levels in the seconds before it, from the lowest."""
    peak: float = 0.0
    settled: bool = False
    """Whether it has been dealt with, and only its end is awaited."""
    owner_unknown: bool = False
    """Whether, at the last look, it might as well have been another microphone's."""
    _rises: deque[tuple[int, float]] = field(default_factory=deque)

    @property
    def first_loud(self) -> int:
        """Where it first came near its peak: a breath before a shout doesn't count."""
        return self._rises[0][0] if self._rises else self.opened

    @property
    def bustle(self) -> float:
        """The level that the room's murmur was often at."""
        return self.before[int(len(self.before) * _OFTEN)]

    @property
    def clatter(self) -> float:
        """The level that it reached now and then, voices apart."""
        faint = bisect(self.before, self.peak * _FADED)
        return self.before[int(faint * _NOW_AND_THEN)] if faint else self.peak * _FADED

    @property
    def length(self) -> int:
        return self.last_loud - self.first_loud

    def part(self, first: int, last: int | None = None) -> "Sound":
        """A stretch of it, for a closer look."""
        return Sound(first, last or self.last_loud, self.before, self.peak)

    def add(self, at: int, level: float, contrast: float) -> None:
        if level > self.peak and not self.settled:
            self.peak, self.last_loud = level, at
            self._rises.append((at, level))
            while self._rises[0][1] < level * _FADED:
                self._rises.popleft()
        faded = max(self.peak * _FADED, min(self.bustle * _OVER_BUSTLE, self.peak * _HALF_FADED))
        if level > faded and contrast > STAYS:
            self.last_loud = at


class Gate:
    def __init__(self) -> None:
        self.sound: Sound | None = None
        self._lull = 0.0
        self._rising = 0
        self._recent = deque([0.0, 0.0], _RECENT)  # So that a first sound is not its own bustle.

    def close(self) -> None:
        """The sound wasn't this player's, so a call needn't be any louder to be a new one."""
        self.sound = None

    def add(
        self, centres: range, levels: list[float], contrasts: list[float], floor: float
    ) -> bool:
        """Take in a chunk's frames, centred on these samples. True if they open a new sound."""
        if max(levels) <= floor * _A_VOICE:
            self._recent.append(max(levels))
        if not self.sound and max(contrasts) <= _OPENS:
            self._rising, self._lull = (
                0,
                min(*levels, self._lull * _LULL_CREEP**4 + levels[0] / 250),
            )
            return False
        return any([*map(self._frame, centres, levels, contrasts)])

    def _frame(self, at: int, level: float, contrast: float) -> bool:
        sound = self.sound
        self._lull = level if sound else min(level, self._lull * _LULL_CREEP + level * 1e-3)
        bar = self._lull * _RISE
        if sound:
            sound.add(at, level, contrast)
            if not sound.settled:
                return False
            if at - sound.last_loud >= _CLOSES:
                self.sound = None
                return False
            bar = sound.peak * _SHOUT_OVER
        self._rising = self._rising + 1 if level > bar and contrast > _OPENS else 0
        if self._rising < _OPENING_FRAMES:
            return False
        self._rising = 0
        self.sound = Sound(at - (_OPENING_FRAMES - 1) * HOP, at, sorted(self._recent))
        self.sound.add(at, level, contrast)
        return True
