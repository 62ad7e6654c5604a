"""The senders as one of the mixer's feeds: how long each is waited for, and setting their clocks.

A sender's clock is right when it hears the speaker at the same moment as the first sound card.
With no sound card, only the speaker's driver says when that is, and a Bluetooth speaker plays later
than its driver says. `_hidden_latency` estimates by how much.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from voice_oink.block import RATE, Block, Samples
from voice_oink.sound.live.clock import Clock
from voice_oink.sound.live.correlation import WINDOW, lags_of
from voice_oink.sound.live.devices import Input
from voice_oink.sound.live.sender import LONGEST_WAIT, Sender
from voice_oink.sound.live.sender_track import USUAL_DELAY, SenderTrack
from voice_oink.sound.live.speaker import Speaker
from voice_oink.sound.live.trouble import Fault, Reception, Trouble

AWAY_AFTER = 2.5
"""Seconds behind at which it is no longer waited for at all. A guess at Wi-Fi's longest stall."""

CARD_UNCERTAINTY = 0.03
"""Seconds, a guess, between the senders and a sound card that can't hear the speaker."""

_LEAST_DELAY = 0.02  # Seconds for which the quickest phone holds its sound.
_LEAST_BLUETOOTH = 0.15  # Seconds that a Bluetooth speaker adds at least: a guess.
_NEW_ESTIMATE = 0.03  # Seconds. A smaller change in the estimate is only a slipped buffer.
_LISTEN_EVERY = RATE // 4  # So that a slip is mended about when the quickest adult calls.
_RINGS_FOR = RATE * 3 // 4  # Samples after a sound in which a late microphone may yet hear it.
_TRIES = 9  # Failed correlations in a row (three chimes) that show it can't hear the speaker.


@dataclass
class _Watched:
    track: SenderTrack
    column: int | None
    """None for a sender that has only buttons."""
    away: bool = True
    late: bool = False
    misses: int = 0
    reported: Reception | None = None


class SenderFeed:
    can_lead = False

    def __init__(
        self,
        clock: Clock,
        inputs: Sequence[Input],
        pads: Sequence[Sender],
        speaker: Speaker | None,
    ) -> None:
        """`pads` have only buttons. They get no column, but their presses are waited for."""
        self._clock, self._speaker = clock, speaker
        senders = {at: one.sender for at, one in enumerate(inputs) if one.sender}
        self.columns = list(senders)
        self._heard = [_Watched(SenderTrack(clock, one), at) for at, one in senders.items()]
        self._watched = self._heard + [_Watched(SenderTrack(clock, pad), None) for pad in pads]
        self._cards = [at for at, one in enumerate(inputs) if not one.sender]
        self._card_lag: float | None = None
        """Seconds after which the first sound card hears the speaker, once it has."""
        self._hidden = self._hidden_uncertainty = 0.0
        """Seconds by which the speaker is taken to be later than it says, give or take as much."""
        self._laptop_reported: dict[tuple[int, ...], Reception] = {(): Reception()}
        self._recent = np.zeros((2, WINDOW), np.float32)
        """What the speaker played, and what the first sound card heard."""
        self._pending: list[Samples] = []
        self._listened_to = 0
        self._sounded = -math.inf

    def advance(self, timer: float, step: float, *, leads: bool) -> list[Trouble]:
        now = (timer - self._clock.origin) * RATE
        for one in self._watched:
            one.track.take_in()
            behind = (now - self._end(one)) / RATE
            gone = behind > (LONGEST_WAIT if one.away else AWAY_AFTER)
            one.away = gone or not one.track.sender.connected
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
            column[:] = one.track.between(start, start + count)
        return taken

    def check(self, block: Block) -> list[Trouble]:
        if self._speaker and self._heard:
            self._listen(block, self._speaker)
        at = block.start / RATE
        news = [trouble for one in self._watched if (trouble := self._change(one, at))]
        laptop: dict[tuple[int, ...], float] = {(): self._speaker_uncertainty(heard=False)}
        if self._cards and self._heard:
            unsure = CARD_UNCERTAINTY + laptop[()] if self._card_lag is None else 0.0
            laptop[tuple(column + 1 for column in self._cards)] = unsure
        for inputs, unsure in laptop.items():
            if (reception := Reception(uncertainty=unsure)) != self._laptop_reported.get(inputs):
                self._laptop_reported[inputs] = reception
                news.append(Trouble(Fault.RECEPTION, at, "", inputs, reception=reception))
        return news

    def forget(self) -> None:
        for one in self._watched:
            one.track.forget()

    def _end(self, one: _Watched) -> float:
        """The place on the clock up to which it has been heard from."""
        if one.column is None:
            return (one.track.sender.reported_to - self._clock.origin) * RATE
        return one.track.end

    def _speaker_uncertainty(self, *, heard: bool) -> float:
        """What a late speaker adds to the uncertainty of `heard` senders, or of everybody else.

        Its error is the same for all heard senders, so it must not widen a race between two of
        them. A lone sender carries it, and with several senders the other players do.
        """
        carries = heard == (len(self._heard) == 1) and self._card_lag is None
        return self._hidden_uncertainty if carries else 0.0

    def _change(self, one: _Watched, at: float) -> Trouble | None:
        shared = self._speaker_uncertainty(heard=one.column is not None)
        reception = Reception(one.track.sender.id, one.late, one.away, shared)
        if one.column is not None and not one.away:
            unsure = one.track.uncertainty
            unheard = one.misses >= _TRIES or bool(self._speaker and self._speaker.problem)
            reception = replace(reception, uncertainty=shared + unsure, deaf=unheard and unsure > 0)
        if reception == one.reported:
            return None
        one.reported = reception
        return Trouble(Fault.RECEPTION, at, "", reception=reception)

    def _listen(self, block: Block, speaker: Speaker) -> None:
        self._pending.append(block.samples)
        if block.end - self._listened_to < _LISTEN_EVERY:
            return
        fresh = np.concatenate(self._pending)[:, [-1, self._cards[0] if self._cards else -1]].T
        self._recent = np.concatenate([self._recent, fresh], axis=1)[:, -WINDOW:]
        self._pending, self._listened_to = [], block.end
        if len(sounding := np.flatnonzero(fresh[0])):
            self._sounded = block.end - fresh.shape[1] + int(sounding[-1])
        present = [one for one in self._heard if not one.away]
        if present and block.end - self._sounded < _RINGS_FOR:
            self._set_clocks(present, block.end, speaker)

    def _set_clocks(self, present: Sequence[_Watched], end: int, speaker: Speaker) -> None:
        rows = [one.track.between(end - WINDOW, end) for one in present]
        lags = lags_of(np.array(rows + [self._recent[1]] * bool(self._cards)), self._recent[0])
        if self._cards and (lag := lags.pop()) is not None:
            self._card_lag = lag
        right = speaker.lag + self._hidden if self._card_lag is None else self._card_lag
        for one, lag in zip(present, lags, strict=True):
            heard = lag is not None and one.track.heard(lag - right)
            one.misses = 0 if heard else one.misses + 1
        if self._card_lag is None:
            self._allow_for_latency(speaker)

    def _allow_for_latency(self, speaker: Speaker) -> None:
        """Estimate the speaker's hidden latency, and move all the set clocks together by it."""
        tracks = [one.track for one in self._heard if one.track.is_set]
        delays = [track.sender.delay + self._hidden for track in tracks if track.sender.delay]
        # Once a speaker is suspected, a slipped buffer doesn't clear it.
        suspect_from = _LEAST_DELAY + _LEAST_BLUETOOTH - _NEW_ESTIMATE * bool(self._hidden)
        suspected = not speaker.built_in and min(delays, default=0) > suspect_from
        hidden, uncertainty = _hidden_latency(min(delays)) if suspected else (0.0, 0.0)
        if delays and abs(hidden - self._hidden) > _NEW_ESTIMATE:
            for track in tracks:
                track.shift(hidden - self._hidden)
            self._hidden, self._hidden_uncertainty = hidden, round(uncertainty, 2)


def _hidden_latency(delay: float) -> tuple[float, float]:
    """The middle of the speaker's possible latencies, and how far the truth may be from it.

    `delay` is the quickest phone's: the sum of the phone's own and the speaker's hidden latency.
    """
    least, most = max(0.0, delay - 2 * USUAL_DELAY), delay - _LEAST_DELAY
    return (least + most) / 2, (most - least) / 2
