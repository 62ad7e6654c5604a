"""One device's sound, laid on the shared clock through drift, stalls and lost samples.

Drivers' own time stamps are often wrong, and some never flag an overflow. So the only evidence
used is when each chunk arrived. A chunk can arrive late but never early, so the least lateness
tells where the device stands. Lateness that passes was a stall, and lateness that stays a gap.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import soxr

from voice_oink.block import RATE, Samples
from voice_oink.sound.clock import Clock
from voice_oink.sound.decoded import Frames

ON_TIME = 0.025
"""Seconds. An undisturbed PulseAudio delivers within 20 ms of its best."""

SETTLE = 0.3
"""Seconds that lateness must hold steady to count as a gap. Catching up is far quicker."""

_STEADY = 0.005
_WINDOW, _WINDOWS = 0.5, 4  # The least lateness is taken over two seconds.
_MOST_STRETCH = 0.01  # Crystals differ by 0.01%, but virtual devices by up to 0.4%.
_QUICKEST, _CALMEST = 4.0, 30.0  # Seconds to steer out an error. Calm suits the echo filter.
_FAR_OUT = 0.002
_WORTH_A_STEP = (
    0.008  # A larger error is a small loss that no driver flagged, and is mended at once.
)


@dataclass(frozen=True)
class Chunk:
    frames: Frames
    arrived: float
    """The machine's timer, in the callback."""
    after_loss: bool = False


class _Steering:
    """A proportional-integral loop that grows calmer for as long as it stays close."""

    def __init__(self) -> None:
        self._drift = 0.0
        self._patience = _QUICKEST

    def stretch(self, error: float) -> float:
        patience = self._patience / 2 if abs(error) > _FAR_OUT else self._patience + _WINDOW / 4
        self._patience = min(max(patience, _QUICKEST), _CALMEST)
        self._drift = _bounded(self._drift + error * _WINDOW / (4 * self._patience**2))
        return 1 + _bounded(self._drift + error / self._patience)


class Track:
    """Takes a device's chunks, and gives its chosen channels at `RATE` from the clock's zero."""

    def __init__(self, clock: Clock, rate: int, channels: int) -> None:
        self.leads = False
        """The clock follows this track, which is then not steered."""
        self.placed = False
        """False until it is known where on the clock the arriving sound belongs."""
        self.ready: Samples = np.zeros((0, channels), np.float32)
        self._clock, self._rate = clock, rate
        # The variable-rate engine also has a steady 13 ms delay, where the usual one has up to 40.
        self._resampler = soxr.ResampleStream(
            rate * (1 + 2 * _MOST_STRETCH), RATE, channels, vr=True
        )
        self._resampler.set_io_ratio(rate, RATE)
        self._steering = _Steering()
        self._stretch = 1.0
        self._position = 0.0
        self._origins: deque[float] = deque(maxlen=_WINDOWS)
        self._window_ends = 0.0
        self._surplus = 0  # Frames still to drop, which belong to a time that has been written.
        self._held: list[Chunk] = []
        self._release()

    def feed(self, chunk: Chunk) -> float:
        """Take the next chunk. Returns the seconds of a gap, if this chunk proved one."""
        if self._surplus >= len(chunk.frames):
            self._surplus -= len(chunk.frames)
            return 0.0
        chunk, self._surplus = replace(chunk, frames=chunk.frames[self._surplus :]), 0
        self._held.append(chunk)
        self._held_frames += len(chunk.frames)
        late = (
            chunk.arrived - self._clock.origin - self._position - self._seconds(self._held_frames)
        )
        if late < self._least_late - _STEADY:
            self._steady_from = len(self._held) - 1
        self._least_late = min(self._least_late, late)
        self._flagged |= chunk.after_loss
        allowed = _STEADY if self._flagged else ON_TIME
        if self.placed and late <= allowed and (self.leads or self._least_late > -_WORTH_A_STEP):
            self._accept(self._release())
        elif chunk.arrived - self._held[self._steady_from].arrived >= SETTLE:
            return self._place()
        return 0.0

    def cast_off(self) -> None:
        """Forget where the device stood, and whatever waited to be placed."""
        self.placed, self._surplus = False, 0
        self._release()

    def pad(self, until: float) -> None:
        """Let silence stand in for a device that has gone, unless it seems to be coming back."""
        if not self._held:
            self._write_silence(until - self._position)

    def take(self, count: int) -> Samples:
        taken, self.ready = self.ready[:count], self.ready[count:]
        return taken

    def _release(self) -> list[Chunk]:
        held, self._held = self._held, []
        self._held_frames = self._steady_from = 0
        self._least_late, self._flagged = float("inf"), False
        return held

    def _place(self) -> float:
        """Put the held sound where its lateness says, adding silence or dropping its start."""
        gap, settled, was_placed = self._least_late, self._steady_from + 1, self.placed
        held = self._release()
        self.placed = True
        self._origins.clear()
        if gap < 0:
            frames, surplus = _joined(held), round(-gap / self._seconds(1))
            self._write(frames[surplus:])
            self._surplus = max(0, surplus - len(frames))
            return 0.0
        loss = next((index for index, chunk in enumerate(held[:settled]) if chunk.after_loss), 0)
        for chunk in held[:loss]:
            self._write(chunk.frames)
        self._write_silence(gap)
        self._write(_joined(held[loss:settled]))
        # What came after the lateness had settled may hold another gap.
        return sum(map(self.feed, held[settled:])) + (gap if was_placed else 0.0)

    def _accept(self, chunks: Sequence[Chunk]) -> None:
        self._write(_joined(chunks))
        origin = chunks[-1].arrived - self._position
        if self._origins and self._position < self._window_ends:
            self._origins[-1] = min(self._origins[-1], origin)
            return
        least = min(self._origins, default=None)
        self._origins.append(origin)
        self._window_ends = self._position + _WINDOW
        if least is not None:
            self._steer(least)

    def _steer(self, origin: float) -> None:
        error = origin - self._clock.origin
        if self.leads:
            self._clock.origin = origin
        elif error > _WORTH_A_STEP:
            self._write_silence(error)
            self._origins.clear()
        else:
            self._stretch = self._steering.stretch(error)
            self._resampler.set_io_ratio(self._rate / self._stretch, RATE)

    def _write_silence(self, seconds: float) -> None:
        count = max(0, round(seconds / self._seconds(1)))
        self._write(np.zeros((count, self.ready.shape[1]), np.float32))

    def _write(self, frames: Frames) -> None:
        if len(frames):
            self._position += self._seconds(len(frames))
            self.ready = np.concatenate([self.ready, self._resampler.resample_chunk(frames)])

    def _seconds(self, frames: int) -> float:
        return frames * self._stretch / self._rate


def _joined(chunks: Sequence[Chunk]) -> Frames:
    return np.concatenate([chunk.frames for chunk in chunks])


def _bounded(stretch: float) -> float:
    return min(max(stretch, -_MOST_STRETCH), _MOST_STRETCH)
