"""Plays clips on the device, and lays a copy of them on the clock for the echo filter.

Each clip gets its place in the device's own count of samples before it starts. Its start and end
are then known at once, and its echo keeps the same delay from one clip to the next.
"""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import gcd

import numpy as np

from voice_oink.block import RATE, Samples
from voice_oink.sound.files.decoded import Frames
from voice_oink.sound.live.clock import Clock
from voice_oink.sound.live.trouble import Fault, Trouble
from voice_oink.sound.waveform import Waveform, mix_in

LEAD, SLACK = 0.025, 0.02
"""Seconds. The copy is laid `LEAD` before the device takes the sound, so that it always comes
before its echo. It is moved only when that lead has drifted by more than `SLACK`."""

_USUAL_LATENCY = 0.1  # Seconds. Any more (Bluetooth) delays the copy, to keep it near its echo.
_FADE = 0.008  # Seconds. Cut off any faster, speech ends in a click.
_STALL = 0.2  # Seconds. A callback later than any usual buffer has lost its place: a guess.
_STOPPED_AFTER = 3.0  # Seconds with no callback. An idle PulseAudio can take two to wake.
_STOPPED = "The speaker has stopped, so the game goes on in text. Check that it is plugged in."


@dataclass(frozen=True)
class Span:
    """When a clip is heard, in seconds on the clock. They are equal if it will not be."""

    start: float
    end: float


@dataclass(frozen=True)
class _Scheduled:
    """Mono sound, and the number of its first sample."""

    start: int
    sound: Samples

    @property
    def end(self) -> int:
        return self.start + len(self.sound)


class Speaker:
    """`fill` is the device's callback. All else may be called from any thread."""

    def __init__(self, clock: Clock, timer: Callable[[], float]) -> None:
        self.problem: str | None = "No speaker was found, so the game goes on in text."
        self.broken = False
        """Set when the driver has ended the stream."""
        self.latency = 0.0
        self.built_in = False
        """A built-in speaker's driver is trusted to report its true `latency`."""
        self.callbacks = 0
        self._clock, self._timer = clock, timer
        self._lock = threading.Lock()
        self._rate = RATE
        self._taken = 0  # Frames that the present stream has taken.
        self._for_device: list[_Scheduled] = []
        self._for_clock: list[_Scheduled] = []
        self._origins: deque[float] = deque(maxlen=50)  # The timer at frame 0, by recent callbacks.
        self._offset = 0  # The clock's sample at frame 0.
        self._watched, self._waited = 0, 0.0

    @property
    def busy(self) -> bool:
        return bool(self._for_device)

    @property
    def lag(self) -> float:
        """Seconds from a sound's copy on the clock until the driver says that it is heard."""
        return LEAD + min(self.latency, _USUAL_LATENCY)

    def connect(self, rate: int) -> None:
        """A new stream at this rate is about to call `fill`."""
        self.forget()
        with self._lock:
            self._rate, self._taken, self.broken = rate, 0, False
            self._watched = self.callbacks

    def forget(self) -> None:
        with self._lock:
            self._for_device, self._for_clock = [], []
            self._origins.clear()

    def fill(self, out: Frames, after_loss: bool) -> None:
        with self._lock:
            origin = self._timer() - self._taken / self._rate
            if self._origins and (after_loss or origin - self._origins[-1] > _STALL):
                self._origins.clear()
            self._origins.append(origin)
            out[:] = _mixed(self._for_device, self._taken, len(out))[:, None]
            self._taken += len(out)
            self.callbacks += 1
            self._for_device = [one for one in self._for_device if one.end > self._taken]

    def play(self, clip: Waveform) -> Span:
        """Play a clip after whatever is playing."""
        rate = self._rate
        sound, copy = np.clip(clip.at(rate), -1, 1), clip.at(RATE)
        with self._lock:
            if self.problem or rate != self._rate or not len(sound):
                now = self._timer() - self._clock.origin
                return Span(now, now)
            if not self._for_device:
                self._align()
            start = self._free_from()
            self._for_device.append(_Scheduled(start * rate // RATE, sound))
            self._for_clock.append(_Scheduled(start + self._offset, copy))
            heard = (start + self._offset) / RATE + self.lag
        return Span(heard, heard + clip.seconds)

    def hush(self) -> None:
        """Fade out what is playing, and drop what waits."""
        with self._lock:
            sample = self._taken * RATE // self._rate + self._offset
            self._for_device = _faded(self._for_device, self._taken, self._rate)
            self._for_clock = _faded(self._for_clock, sample, RATE)

    def played(self, start: int, count: int) -> Samples:
        """The copy for these samples of the clock, which are asked for once and in order."""
        with self._lock:
            copy = _mixed(self._for_clock, start, count)
            self._for_clock = [one for one in self._for_clock if one.end > start + count]
        return copy

    def watch(self, step: float) -> Trouble | None:
        """Notice, `step` seconds after the last look, that the device has stopped or come back."""
        at = self._clock.seconds
        moved, self._watched = self.callbacks > self._watched, self.callbacks
        self._waited = 0.0 if moved else self._waited + step
        if not self.problem and (self.broken or self._waited > _STOPPED_AFTER):
            self.problem = _STOPPED
            self.forget()
            return Trouble(Fault.NO_SPEAKER, at, _STOPPED)
        if self.problem and moved and not self.broken:
            self.problem = None
            return Trouble(Fault.SPEAKER_BACK, at, "The speaker is back.")
        return None

    def _align(self) -> None:
        """Estimate where the device's frame 0 lies on the clock, from its earliest callback."""
        at_least = self._timer() - self._taken / self._rate - _STALL
        origin = max(min(self._origins, default=at_least + _STALL), at_least)
        seconds = origin - self._clock.origin + max(0.0, self.latency - _USUAL_LATENCY) - LEAD
        if abs(seconds - self._offset / RATE) > SLACK:
            self._offset = round(seconds * RATE)

    def _free_from(self) -> int:
        """The first sample, in the device's count but at `RATE`, where both rates have one."""
        frame = max([self._taken, *(one.end for one in self._for_device)])
        earliest = max(-(-frame * RATE // self._rate), self._clock.handed_out - self._offset)
        grid = RATE // gcd(RATE, self._rate)
        return earliest + -earliest % grid


def _mixed(sounds: list[_Scheduled], start: int, count: int) -> Samples:
    mix = np.zeros(count, np.float32)
    for one in sounds:
        mix_in(mix, one.sound, one.start - start)
    return mix


def _faded(sounds: list[_Scheduled], cut: int, rate: int) -> list[_Scheduled]:
    fade = np.linspace(1, 0, round(_FADE * rate), dtype=np.float32)
    kept = []
    for one in sounds:
        if one.start < cut:
            before, after = one.sound[: cut - one.start], one.sound[cut - one.start :]
            tail = after[: len(fade)] * fade[: len(after)]
            kept.append(replace(one, sound=np.concatenate([before, tail])))
    return kept
