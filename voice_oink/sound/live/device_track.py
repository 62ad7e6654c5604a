"""One device's sound, laid on the shared clock through drift, stalls and lost samples.

Drivers' own time stamps are often wrong, and some never flag an overflow. So the only evidence
used is when each chunk arrived. A chunk can arrive late but never early, so the least late chunk
gives the device's place on the clock. If the lateness passes, it was a stall. If it stays, sound
was lost, and silence fills the gap.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import soxr

from voice_oink.block import RATE, Samples
from voice_oink.sound.files.decoded import Frames
from voice_oink.sound.live.clock import Clock

ON_TIME = 0.025
"""Seconds. An undisturbed PulseAudio delivers within 20 ms of its best."""

STEADY_FOR = 0.3
"""Seconds for which chunks must stay equally late to prove a gap. A stall is caught up sooner."""

_STEADY = 0.005  # Seconds by which lateness must fall to count as falling: half a chunk.
_WINDOW, _WINDOWS = 0.5, 4  # The least lateness is taken over two seconds.
_MOST_STRETCH = 0.01  # Crystals differ by 0.01%, but virtual devices by up to 0.4%.
_QUICKEST, _SLOWEST = 4.0, 30.0  # Seconds to steer out an error. Slow suits the echo filter.
_FAR_OUT = 0.002  # Seconds of error at which steering hurries: a guess, well within a dead heat.
_WORTH_A_STEP = 0.008  # A larger error is a loss that no driver flagged: mend it at once.
_LONGEST_PAUSE = 0.05  # A longer wait between chunks is another stall, and proves nothing.


@dataclass(frozen=True)
class Delivery:
    frames: Frames
    arrived: float
    """The machine's timer, in the callback."""
    after_loss: bool = False


@dataclass
class _LateChunks:
    """Chunks that wait until it is known whether they are only late, or follow a gap."""

    chunks: list[Delivery] = field(default_factory=list)
    frames: int = 0
    flagged: bool = False
    least_late: float = float("inf")
    settled: int = 0
    """How many chunks had come when their lateness last fell."""
    steady_for: float = 0.0
    """Seconds for which chunks have kept coming since then."""

    def add(self, chunk: Delivery, late: float) -> None:
        if self.chunks:
            self.steady_for += min(chunk.arrived - self.chunks[-1].arrived, _LONGEST_PAUSE)
        self.chunks.append(chunk)
        self.frames += len(chunk.frames)
        self.flagged |= chunk.after_loss
        if late < self.least_late - _STEADY:
            self.settled, self.steady_for = len(self.chunks), 0.0
        self.least_late = min(self.least_late, late)


class _Steering:
    """A proportional-integral loop whose gain falls while its error stays small."""

    def __init__(self) -> None:
        self._drift = 0.0
        self._response = _QUICKEST  # Seconds in which it now steers out an error.

    def stretch(self, error: float) -> float:
        seconds = self._response / 2 if abs(error) > _FAR_OUT else self._response + _WINDOW / 4
        self._response = min(max(seconds, _QUICKEST), _SLOWEST)
        self._drift = _bounded(self._drift + error * _WINDOW / (4 * self._response**2))
        return 1 + _bounded(self._drift + error / self._response)


class DeviceTrack:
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
        self._backlog = _LateChunks()

    def feed(self, chunk: Delivery) -> float:
        """Take the next chunk. Returns the seconds of a gap, if this chunk proved one."""
        if self._surplus >= len(chunk.frames):
            self._surplus -= len(chunk.frames)
            return 0.0
        chunk, self._surplus = replace(chunk, frames=chunk.frames[self._surplus :]), 0
        backlog = self._backlog
        due = self._position + self._seconds(backlog.frames + len(chunk.frames))
        late = chunk.arrived - self._clock.origin - due
        backlog.add(chunk, late)
        too_early = not self.leads and backlog.least_late < -_WORTH_A_STEP
        if self.placed and not too_early and late <= (_STEADY if backlog.flagged else ON_TIME):
            self._backlog = _LateChunks()
            self._accept(backlog.chunks)
        elif backlog.steady_for >= STEADY_FOR:
            self._backlog = _LateChunks()
            return self._place(backlog)
        return 0.0

    def forget(self) -> None:
        """Forget the device's place on the clock, and whatever waited to be placed."""
        self.placed, self._surplus, self._backlog = False, 0, _LateChunks()

    def pad(self, until: float) -> None:
        """Fill in silence for a device that has gone, unless its chunks are coming again."""
        if not self._backlog.chunks:
            self._write_silence(until - self._position)

    def take(self, count: int) -> Samples:
        taken, self.ready = self.ready[:count], self.ready[count:]
        return taken

    def _place(self, backlog: _LateChunks) -> float:
        """Put the held sound where its lateness says, adding silence or dropping its start."""
        held, gap, settled = backlog.chunks, backlog.least_late, backlog.settled
        was_placed, self.placed = self.placed, True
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

    def _accept(self, chunks: Sequence[Delivery]) -> None:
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


def _joined(chunks: Sequence[Delivery]) -> Frames:
    return np.concatenate([chunk.frames for chunk in chunks])


def _bounded(stretch: float) -> float:
    return min(max(stretch, -_MOST_STRETCH), _MOST_STRETCH)
