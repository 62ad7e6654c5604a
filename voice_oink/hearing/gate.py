"""When a sound starts and stops on one microphone, frame by frame."""

from collections import deque
from dataclasses import dataclass, field

from voice_oink.hearing.spectra import HOP

OPENS = 0.35
"""How far a frame must stand out from all that isn't this player, averaged over its bins."""
_STAYS = 0.15
_OPENING_FRAMES = 2
_RISE = 5.0  # 7 dB above the last lull: a sound that only dies away opens nothing.
_LULL_CREEP = 1.02  # 11 dB a second.
_FADED = 10**-1.6  # This far below its peak a sound has stopped, and the room is ringing.
_SHOUT_OVER = 10.0  # 10 dB above a sound that has been dealt with is a new sound.
_CLOSES = 10 * HOP
_RECENT = 100  # Chunks: 3 s.
_OFTEN = 0.6


@dataclass
class Sound:
    """A run of sound on one microphone. Times are sample numbers."""

    opened: int
    last_loud: int
    bustle: float
    """The level that the microphone's clatter and murmur often reached just before."""
    peak: float = 0.0
    settled: bool = False
    """Whether it has been dealt with, and only its end is awaited."""
    _rises: deque[tuple[int, float]] = field(default_factory=deque)

    @property
    def first_loud(self) -> int:
        """Where it first came near its peak: a breath before a shout doesn't count."""
        return self._rises[0][0] if self._rises else self.opened

    def add(self, at: int, level: float, contrast: float) -> None:
        if level > self.peak and not self.settled:
            self.peak = level
            self._rises.append((at, level))
            while self._rises[0][1] < level * _FADED:
                self._rises.popleft()
        if level > self.peak * _FADED and contrast > _STAYS:
            self.last_loud = at


class Gate:
    def __init__(self) -> None:
        self.sound: Sound | None = None
        self._lull = 0.0
        self._rising = 0
        self._recent = deque([0.0], _RECENT)

    def remember(self, level: float) -> None:
        self._recent.append(level)

    def add(self, at: int, level: float, contrast: float) -> bool:
        """Take in the frame centred on sample `at`. True if it opens a new sound."""
        self._lull = min(level, self._lull * _LULL_CREEP + level * 1e-3)
        sound = self.sound
        bar = self._lull * _RISE
        if sound:
            sound.add(at, level, contrast)
            if not sound.settled:
                return False
            if at - sound.last_loud >= _CLOSES:
                self.sound, self._lull = None, level
                return False
            bar = sound.peak * _SHOUT_OVER
        self._rising = self._rising + 1 if level > bar and contrast > OPENS else 0
        if self._rising < _OPENING_FRAMES:
            return False
        self._rising = 0
        bustle = sorted(self._recent)[int(len(self._recent) * _OFTEN)]
        self.sound = Sound(at - (_OPENING_FRAMES - 1) * HOP, at, bustle)
        self.sound.add(at, level, contrast)
        return True
