"""Decides when one microphone's path is looked for, doubted or fitted again, and does so."""

from dataclasses import replace

import numpy as np

from voice_oink.hearing.dsp.spectra import CHUNK
from voice_oink.hearing.echo.buffer import EchoBuffer
from voice_oink.hearing.echo.curve import Curve
from voice_oink.hearing.echo.fit import EchoPath, Fit
from voice_oink.hearing.echo.limits import LEAD, TAPS
from voice_oink.hearing.echo.search import find_delay
from voice_oink.hearing.echo.solver import Convolution

# Spans of the buffer, in chunks.
_SOONEST = 4
_GROWTH = 0.2  # A young path is fitted again when it has this much more to go on,
_MATURE = 300  # and at this age it waits until it has more than as much again.
_LATEST_FIT = 3000  # Some sixty announcements.
_LATEST_SEARCH = 24  # Twice an announcement, in case the headphones come off.
_SEARCHED = 40  # 1.3 s, about one announcement. A guess.
_SHORT = 128  # A fit to more than this takes fewer steps, to stay within about a chunk's time.
# A trial takes the last second: most to fit on, and the rest to test. A guess.
_TRAINED, _TESTED = 24, 8

_NEVER = 2**62  # Later than any chunk.

_STEPS = 4  # Of the solver. Three times as many remove 1 dB more, at twice the cost.
_NEAR, _EXPLAINED = 8, 0.3  # A path explains a delay if a tap that near is this much of its peak.
_SAME_GAIN = 0.3  # A larger change of volume makes the buffer so far useless.
_BETTER_DB = 1.5  # After a microphone had moved, a fresh fit won by 3 to 6 dB.


class Learner:
    def __init__(self, microphone: int, buffer: EchoBuffer) -> None:
        self._microphone, self._buffer = microphone, buffer
        self.path = EchoPath()
        self.delay: float | None = None
        """None while the echo isn't to be found, as with headphones."""
        # These four are chunks of the buffer.
        self._began = self._found = 0
        self._next_turn, self._next_trial = _SOONEST, _NEVER

    @property
    def due(self) -> int:
        """The chunk of the buffer at which `learn` should next be called."""
        return min(self._next_turn, self._next_trial)

    def lose(self) -> None:
        """The echo is no longer where, or as loud as, the path says."""
        self.delay, self._next_turn = None, self._buffer.chunks
        self._began = self._buffer.chunks - _SOONEST

    def expect(self, delay: float) -> None:
        """The game speaks again. A speaker that was muted may be back, and as late as it was."""
        if self.delay is None and self.path.taps.any():
            self._next_turn = self._buffer.chunks + int(delay) // CHUNK + _SOONEST + 1

    def follow(self, delay: float) -> None:
        """Take over the delay as it has been followed since the last fit."""
        if self.delay is not None:
            self.delay = delay

    def doubt(self) -> None:
        """More is left than there used to be: the path has changed, or people are talking."""
        if self._age > _TRAINED + _TESTED:
            self._next_trial = min(self._next_trial, self._buffer.chunks)

    def learn(self, curve: Curve) -> Fit | None:
        """Do what is due, and return the new fit if there is one."""
        trial = self._buffer.chunks >= self._next_trial
        if trial:
            self._next_trial = _NEVER
        if self.delay is None:
            self._search(curve)
        elif not self._was_wrong() and trial and not self._try_afresh(curve):
            return None
        wait = int(self._age * (_GROWTH + self._age / _MATURE))
        latest = _LATEST_SEARCH if self.delay is None else _LATEST_FIT
        self._next_turn = self._buffer.chunks + min(max(_SOONEST, wait), latest)
        return None if self.delay is None else self._fit(curve)

    @property
    def _age(self) -> int:
        return self._buffer.chunks - self._began

    def _search(self, curve: Curve) -> None:
        since = self._buffer.lately(min(self._age, _SEARCHED))
        if not (self.path.taps.any() and self._find_again(since, curve)):
            self._find_new(since)

    def _find_again(self, since: int, curve: Curve) -> bool:
        """Look for the known path at another delay or volume."""
        excerpt = self._buffer.excerpt(self._microphone, since)
        echo = Convolution(excerpt.played).through(self.path.taps)
        self.delay = find_delay(excerpt.heard_since(since), echo)
        if self.delay is None:
            return False
        excerpt.delays[excerpt.phrases == excerpt.phrases[-1]] = self.delay
        self._found = self._buffer.chunks
        fit = Fit(excerpt, curve, replace(self.path, since=since))
        fit.retime()
        if abs((gain := fit.gain()) - 1) > _SAME_GAIN:
            self.path = self.path.moved(since, gain)
        else:
            # Perhaps only the delay jumped. If the path moved too, a trial will show it.
            self._began = self._buffer.chunks - _MATURE
            self._next_trial = min(self._next_trial, self._buffer.chunks + _TRAINED)
        return True

    def _was_wrong(self) -> bool:
        """A delay that was found in a chime or a vowel may be some whole periods out."""
        chunks = min(self._buffer.chunks - self._found + _SOONEST, _SEARCHED)
        return self._find_new(self._buffer.lately(chunks))

    def _find_new(self, since: int) -> bool:
        """Start from nothing if the echo comes at a delay that the path doesn't explain."""
        excerpt = self._buffer.excerpt(self._microphone, since)
        peak = find_delay(excerpt.heard_since(since), excerpt.played)
        if peak is None or self._explains(peak):
            return False
        self.delay = excerpt.delays[:] = peak - LEAD
        self.path = EchoPath(since)
        self._began, self._found = self._buffer.chunks - _SOONEST, self._buffer.chunks
        self._next_trial = _NEVER
        return True

    def _explains(self, peak: float) -> bool:
        if self.delay is None:
            return False
        sizes = np.abs(self.path.taps)
        near = np.abs(np.arange(TAPS) + self.delay - peak) < _NEAR
        return bool((sizes[near] >= _EXPLAINED * sizes.max()).any())

    def _try_afresh(self, curve: Curve) -> bool:
        """Fit to the last second alone, and keep that if it predicts the last moments better."""
        since, until = self._buffer.ago(_TRAINED + _TESTED), self._buffer.ago(_TESTED)
        fresh = Fit(
            self._buffer.excerpt(self._microphone, since, until), curve, self.path.moved(since)
        )
        fresh.refine(2 * _STEPS)
        test = Fit(self._buffer.excerpt(self._microphone, until), curve, self.path.moved(until))
        if test.advantage(fresh.path.taps) < _BETTER_DB:
            return False
        self.path, self._began = fresh.path, self._buffer.chunks - _TRAINED
        return True

    def _fit(self, curve: Curve) -> Fit:
        excerpt = self._buffer.excerpt(self._microphone, self.path.since)
        fit = Fit(excerpt, curve, self.path)
        if not self.path.taps.any():
            fit.refine(_STEPS)
        for _ in range(2 if len(excerpt.times) < _SHORT else 1):
            fit.retime()
            fit.refine(_STEPS)
        fit.timing.keep()
        self.path, self.delay = fit.path, float(excerpt.delays[-1])
        return fit
