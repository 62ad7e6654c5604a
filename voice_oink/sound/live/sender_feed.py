"""The senders as one of the mixer's feeds: how long each is waited for, and setting their clocks.

A sender's clock is right when it hears the speaker at the moment that the first sound card does.
With no sound card, that is the moment at which the speaker says that it is heard.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from voice_oink.block import RATE, Block, Samples
from voice_oink.sound.live.by_ear import WINDOW, lags_of
from voice_oink.sound.live.clock import Clock
from voice_oink.sound.live.devices import Input
from voice_oink.sound.live.sender import LONGEST_WAIT, Sender
from voice_oink.sound.live.slot import Slot
from voice_oink.sound.live.speaker import Speaker
from voice_oink.sound.live.trouble import Fault, Reception, Trouble

AWAY_AFTER = 2.5
"""Seconds behind at which it is no longer waited for at all. A guess at Wi-Fi's longest stall."""

CARD_UNCERTAINTY = 0.03
"""Seconds, a guess, between the senders and a sound card that can't hear the speaker."""

_LISTEN_EVERY = RATE // 4  # So that a slip is mended about when the quickest adult calls.
_RINGS_FOR = RATE * 3 // 4  # Samples after a sound in which a late microphone may yet hear it.
_TRIES = 9  # Misses in a row, or three chimes' worth, after which it can't hear the table.


@dataclass
class _Watched:
    slot: Slot
    column: int | None
    """None for a sender that has only buttons."""
    away: bool = True
    late: bool = False
    misses: int = 0
    told: Reception | None = None


class SenderFeed:
    can_lead = False

    def __init__(
        self,
        clock: Clock,
        inputs: Sequence[Input],
        pads: Sequence[Sender],
        speaker: Speaker | None,
    ) -> None:
        """`pads` are senders with no column, which are waited for lest a press come too late."""
        self._clock, self._speaker = clock, speaker
        self._heard = [
            _Watched(Slot(clock, one.sender), at) for at, one in enumerate(inputs) if one.sender
        ]
        self._watched = self._heard + [_Watched(Slot(clock, sender), None) for sender in pads]
        self.columns = [at for at, one in enumerate(inputs) if one.sender]
        self._cards = [at for at, one in enumerate(inputs) if not one.sender]
        self._card_lag: float | None = None
        self._cards_told: Reception | None = None
        self._recent = np.zeros((2, WINDOW), np.float32)
        """What the speaker played, and what the first sound card heard."""
        self._unheard: list[Samples] = []
        self._listened_to = 0
        self._sounded = -math.inf

    def advance(self, timer: float, step: float, *, leads: bool) -> list[Trouble]:
        now = (timer - self._clock.origin) * RATE
        for one in self._watched:
            one.slot.take_in()
            behind = (now - self._end(one)) / RATE
            gone = behind > (LONGEST_WAIT if one.away else AWAY_AFTER)
            one.away = gone or not one.slot.sender.connected
        return []

    def ready(self, now: int) -> int:
        ends = (self._end(one) for one in self._watched if not one.away)
        reach = max(min([now, *ends]), now - LONGEST_WAIT * RATE)
        return int(reach) - self._clock.handed_out

    def take(self, count: int) -> Samples:
        start = self._clock.handed_out
        for one in self._watched:
            one.late = self._end(one) < start + count
        taken = np.empty((count, len(self._heard)), np.float32)
        for column, one in zip(taken.T, self._heard, strict=True):
            column[:] = one.slot.between(start, start + count)
        return taken

    def judge(self, block: Block) -> list[Trouble]:
        if self._speaker and self._heard:
            self._listen(block, self._speaker)
        at = block.start / RATE
        news = [trouble for one in self._watched if (trouble := self._change(one, at))]
        cards = Reception(uncertainty=CARD_UNCERTAINTY if self._card_lag is None else 0.0)
        if self._cards and self._heard and cards != self._cards_told:
            self._cards_told, inputs = cards, tuple(column + 1 for column in self._cards)
            news.append(Trouble(Fault.RECEPTION, at, "", inputs, reception=cards))
        return news

    def forget(self) -> None:
        for one in self._watched:
            one.slot.forget()

    def _end(self, one: _Watched) -> float:
        """The place on the clock up to which it has been heard from."""
        if one.column is None:
            return (one.slot.sender.reported_to - self._clock.origin) * RATE
        return one.slot.end

    def _change(self, one: _Watched, at: float) -> Trouble | None:
        reception = Reception(one.slot.sender.id, one.late, one.away)
        if one.column is not None and not one.away:
            unsure = one.slot.uncertainty
            unheard = one.misses >= _TRIES or bool(self._speaker and self._speaker.problem)
            reception = replace(reception, uncertainty=unsure, deaf=unheard and unsure > 0)
        if reception == one.told:
            return None
        one.told = reception
        return Trouble(Fault.RECEPTION, at, "", reception=reception)

    def _listen(self, block: Block, speaker: Speaker) -> None:
        self._unheard.append(block.samples)
        if block.end - self._listened_to < _LISTEN_EVERY:
            return
        fresh = np.concatenate(self._unheard)[:, [-1, self._cards[0] if self._cards else -1]].T
        self._recent = np.concatenate([self._recent, fresh], axis=1)[:, -WINDOW:]
        self._unheard, self._listened_to = [], block.end
        if len(sounding := np.flatnonzero(fresh[0])):
            self._sounded = block.end - fresh.shape[1] + int(sounding[-1])
        present = [one for one in self._heard if not one.away]
        if present and block.end - self._sounded < _RINGS_FOR:
            self._set_clocks(present, block.end, speaker)

    def _set_clocks(self, present: Sequence[_Watched], end: int, speaker: Speaker) -> None:
        rows = [one.slot.between(end - WINDOW, end) for one in present]
        lags = lags_of(np.array(rows + [self._recent[1]] * bool(self._cards)), self._recent[0])
        if self._cards and (lag := lags.pop()) is not None:
            self._card_lag = lag
        right = speaker.lag if self._card_lag is None else self._card_lag
        for one, lag in zip(present, lags, strict=True):
            heard = lag is not None and one.slot.heard(lag - right)
            one.misses = 0 if heard else one.misses + 1
