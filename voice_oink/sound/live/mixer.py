"""Joins every input's sound into one run of blocks, and reports faults. It has no thread or timer.

Theory of operation
-------------------
Who was first can be told only on one clock, and each microphone has a clock of its own. So below
the mixer each source of sound is a `Feed`, whose job is to lay its samples on the shared `Clock`,
at `RATE`. A sound card's feed works out their place from when they arrive (`device_track.py`). A
phone, or `Sender`, numbers its samples, and is placed by when it hears the speaker
(`sender_track.py`).

The mixer is asked, with the timer's reading, for all that is ready. It lets each feed take in what
has come, and then hands out as many samples as *every* feed can give, side by side, with what the
speaker played as the last column. Three things follow, on which hearing and recordings rely:

- Blocks follow on from sample 0, and have the same columns from first to last.
- What has been handed out never changes. Sound that comes later than that is dropped.
- The slowest feed sets the pace, so each feed limits how long it is waited for. After that it
  gives silence, and says so in a `Trouble`, which comes before the block that it concerns.

The first sound card that works leads: the clock follows its crystal, and the others are stretched
to fit. With none, the clock is the timer. Time in which the machine slept is left out.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from voice_oink.block import RATE, Block, Samples
from voice_oink.sound.files.writing import on_16_bit_grid
from voice_oink.sound.live.clock import LONGEST_GAP, Clock
from voice_oink.sound.live.speaker import Speaker
from voice_oink.sound.live.trouble import Fault, Trouble

_LONGEST_STEP = 0.25  # Seconds. A longer step is this program's own stall, and no device's fault.
_SHORTEST_BLOCK = 128  # 8 ms. Smaller blocks would cost more in Python than they save in waiting.


class Feed(Protocol):
    """A source of sound for some of the mixer's columns, which count from 0."""

    columns: list[int]

    @property
    def can_lead(self) -> bool:
        """Whether the clock could follow it just now."""

    def advance(self, timer: float, step: float, *, leads: bool) -> list[Trouble]:
        """Take in what has come in the `step` seconds since it was last asked."""

    def ready(self, now: int) -> int:
        """How many samples it can give, when the timer has reached the clock's sample `now`."""

    def take(self, count: int) -> Samples:
        """Its next samples, shaped (count, columns)."""

    def check(self, block: Block) -> list[Trouble]:
        """What is wrong with its part of a block, or has come right."""

    def forget(self) -> None:
        """The machine has slept: drop the sound that waits, whose time is no longer known."""


class Mixer:
    def __init__(self, clock: Clock, feeds: Sequence[Feed], speaker: Speaker | None) -> None:
        self._clock, self._feeds, self._speaker = clock, feeds, speaker
        self._columns = sum(len(feed.columns) for feed in feeds) + bool(speaker)
        self._last_mix = clock.origin

    def start(self, origin: float) -> None:
        self._clock.origin = self._last_mix = origin

    def clock_time(self, timer: float) -> float:
        last_mix = self._last_mix
        awake = timer if timer - last_mix <= LONGEST_GAP else last_mix
        return max(awake - self._clock.origin, self._clock.seconds)

    def mix(self, timer: float, unseen: float = 0.0) -> list[Block | Trouble]:
        """All that is ready. `unseen` is time since the last mix that the timer did not count."""
        step, self._last_mix = timer - self._last_mix, timer
        news: list[Block | Trouble] = []
        if step + unseen > LONGEST_GAP:
            news.append(self._wake(step, unseen))
        step = min(step, _LONGEST_STEP)
        leader = next((feed for feed in self._feeds if feed.can_lead), None)
        for feed in self._feeds:
            news += feed.advance(timer, step, leads=feed is leader)
        if self._speaker and (change := self._speaker.watch(step)):
            news.append(change)
        if block := self._next_block(timer):
            news += [block, *(trouble for feed in self._feeds for trouble in feed.check(block))]
        return news

    def _wake(self, step: float, unseen: float) -> Trouble:
        self._clock.origin += step
        for feed in self._feeds:
            feed.forget()
        if self._speaker:
            self._speaker.forget()
        message = "The computer was asleep."
        return Trouble(Fault.SLEPT, self._clock.seconds, message, (), step + unseen)

    def _next_block(self, timer: float) -> Block | None:
        start, now = self._clock.handed_out, int((timer - self._clock.origin) * RATE)
        count = min((feed.ready(now) for feed in self._feeds), default=now - start)
        if count < _SHORTEST_BLOCK:
            return None
        samples = np.empty((count, self._columns), np.float32)
        for feed in self._feeds:
            samples[:, feed.columns] = feed.take(count)
        self._clock.handed_out += count
        if self._speaker:
            samples[:, -1] = self._speaker.played(start, count)
        return Block(start, on_16_bit_grid(samples))
