"""One sender's sound, placed on the shared clock: by a guess, until it has heard the speaker.

The network shows when a sample arrived, but not how long the phone had held it, which may be 20 ms
or 300. So its sound starts in the middle of that range, with that much uncertainty. Each time that
it hears the speaker, `heard` is given its error. A large error is a slipped buffer, and is mended
in a step. A small one is drift, and is steered out by resampling, because a step would make the
echo filter lose its place.
"""

import math

import numpy as np
import soxr

from voice_oink.block import RATE, Samples
from voice_oink.sound.live.clock import Clock
from voice_oink.sound.live.sender import LONGEST_WAIT, MOST_DRIFT, Capture, Packet, Sender
from voice_oink.sound.waveform import mix_in

USUAL_DELAY = 0.15
"""Seconds that a phone is taken to hold its sound, give or take as much."""

POSSIBLE_DELAYS = (-0.15, 0.85)
"""Seconds. A speaker that plays sooner than its driver says makes a phone's delay negative."""

FRESH_FOR = 10.0
"""Seconds for which a clock that was set is trusted: 2 ms of the worst drift, and three cards."""

_SLIP = 0.03  # Seconds. A browser's capture slips by a buffer, 10 to 23 ms, now and then.
_COARSE = 0.01  # Seconds to which an uncertainty is rounded up, so that it seldom changes.
_WORTH_A_STEP = 0.0015  # Seconds: more than the worst drift makes between two cards.
_STEERED_IN = 3.0  # Seconds in which a small error falls to a third: about one card.
_LEARNING = 0.5  # The share of a new error that is taken for drift, and not for a moving hand.
_KEPT = 2 * RATE  # Samples kept after they are handed out: to correlate, and to step back.
_LONGEST_SKIP = 10.0  # Seconds. After a longer gap there is nothing to carry on from.


class SenderTrack:
    """A place in it is the number of a sample on the shared clock."""

    def __init__(self, clock: Clock, sender: Sender) -> None:
        self.sender = sender
        self._clock = clock
        self._capture: Capture | None = None
        self._resampler = _resampler(RATE)
        self._in_resampler = 0.0
        """Seconds of sound that have gone in, and have yet to come out."""
        self._sound: Samples = np.zeros(0, np.float32)
        self.end = -math.inf
        """Where the sound that has come so far ends."""
        self._next = 0
        """The number of the capture's next sample."""
        self._set_at: float | None = None
        """When it last heard the speaker, in seconds on the clock."""
        self._assumed = self._unsure = 0.0
        """Its assumed delay, and how far that may be out, until it hears the speaker."""
        self._error = self._drift = self._suspected = 0.0

    @property
    def is_set(self) -> bool:
        return self._set_at is not None

    @property
    def uncertainty(self) -> float:
        """Seconds by which its sound may lie too early or too late."""
        if self._set_at is None:
            seconds = self._unsure
        else:
            age = self._clock.seconds - self._set_at
            seconds = 0.0 if age < FRESH_FOR else min(_SLIP + age * MOST_DRIFT / 2, USUAL_DELAY)
        return round(math.ceil(round(seconds / _COARSE, 6)) * _COARSE, 3)

    def take_in(self) -> None:
        if not (packets := self.sender.packets):
            return
        while packets:
            self._add(packets.popleft())
        if self._capture and not self.is_set:
            self._step(self._delay(self._capture) - self._assumed, at_least=_COARSE)
        elif self._capture and self._delay(self._capture) < POSSIBLE_DELAYS[0]:
            self.forget()  # Its sample numbers have run ahead of real time.
        # What comes too late is of no use, and mustn't pile up while nobody reads.
        wanted = max(0, min(self.end - self._clock.handed_out + _KEPT, len(self._sound)))
        self._sound = self._sound[len(self._sound) - int(wanted) :]

    def between(self, start: int, end: int) -> Samples:
        """Its sound at these places, with silence wherever it has none."""
        sound = np.zeros(end - start, np.float32)
        if len(self._sound):
            mix_in(sound, self._sound, int(self.end) - len(self._sound) - start)
        return sound

    def heard(self, late: float) -> bool:
        """Correct for hearing the speaker `late` seconds too late. False if that is impossible."""
        if not self._capture:
            return False
        delay, now = self._delay(self._capture) + late, self._clock.seconds
        if not POSSIBLE_DELAYS[0] <= delay <= POSSIBLE_DELAYS[1]:
            return False
        # An error larger than a slip may be a false match, so it must be measured twice.
        suspected, self._suspected = self._suspected, late
        if self.is_set and abs(late) > _SLIP and abs(late - suspected) > _WORTH_A_STEP:
            return True
        if self._set_at is None or abs(late) > _WORTH_A_STEP:
            self._step(-late)
            late = 0.0
        else:
            surprise = (late - self._error) / max(now - self._set_at, _STEERED_IN)
            self._drift = min(max(self._drift + _LEARNING * surprise, -MOST_DRIFT), MOST_DRIFT)
        self._error, self._set_at, self.sender.delay = late, now, delay
        return True

    def shift(self, seconds: float) -> None:
        """Place its sound so much later."""
        self._step(seconds)
        if self._capture:
            self.sender.delay = self._delay(self._capture)

    def forget(self) -> None:
        """It has lost its place. The next packet gets a new one."""
        self._capture, self.end, self._sound = None, -math.inf, self._sound[:0]

    def _add(self, packet: Packet) -> None:
        capture = packet.capture
        skipped = packet.start - self._next
        if capture is not self._capture or skipped > _LONGEST_SKIP * capture.rate:
            self._begin(packet)
            skipped = 0
        samples = packet.samples[max(0, -skipped) :]
        if skipped > 0:
            samples = np.pad(samples, (skipped, 0))
        seconds = len(samples) / capture.rate
        steering = self._error / max(_STEERED_IN, seconds)
        self._error -= steering * seconds
        stretch = 1 + self._drift + steering
        self._resampler.set_io_ratio(capture.rate * stretch, RATE)
        resampled = self._resampler.resample_chunk(samples)
        self._sound = np.concatenate([self._sound, resampled])
        self.end += len(resampled)
        self._next += len(samples)
        self._in_resampler += seconds / stretch - len(resampled) / RATE

    def _begin(self, packet: Packet) -> None:
        capture, sender = packet.capture, self.sender
        self.forget()
        self._capture, self._next, self._set_at, self._error = capture, packet.start, None, 0.0
        self._resampler, self._in_resampler = _resampler(capture.rate), 0.0
        guess = min(USUAL_DELAY + sender.trip / 2, LONGEST_WAIT / 2)
        known = sender.delay is not None
        self._assumed = guess if sender.delay is None else sender.delay
        self._unsure = 2 * _SLIP if known else guess
        began = capture.offset.origin + packet.start / capture.rate - self._assumed
        self.end = round((began - self._clock.origin) * RATE)

    def _delay(self, capture: Capture) -> float:
        """Seconds from where its newest sample lies to when that could first have arrived."""
        arrival = capture.offset.origin + self._next / capture.rate - self._clock.origin
        return arrival - self.end / RATE - self._in_resampler

    def _step(self, seconds: float, at_least: float = 0.0) -> None:
        if abs(seconds) > at_least:
            self.end += round(seconds * RATE)


def _resampler(rate: int) -> soxr.ResampleStream:
    """A variable-rate resampler must be made for the highest ratio that it will be set to."""
    return soxr.ResampleStream(rate * (1 + 4 * MOST_DRIFT), RATE, 1, vr=True)
