"""Runs echo removal chunk by chunk, and gives one microphone a turn at learning when it is due."""

import numpy as np
from numpy.typing import NDArray

from voice_oink.block import Samples
from voice_oink.hearing.dsp.spectra import CHUNK, WINDOW, Power, blur, power_of, spectrum
from voice_oink.hearing.echo.buffer import EchoBuffer
from voice_oink.hearing.echo.clocks import Clocks
from voice_oink.hearing.echo.curve import Curve
from voice_oink.hearing.echo.ducking import Ducking, Steadiness
from voice_oink.hearing.echo.fit import Fit
from voice_oink.hearing.echo.learner import Learner
from voice_oink.hearing.echo.limits import REACH, TAPS
from voice_oink.hearing.echo.loss import LossDetector, is_out_of_phase
from voice_oink.hearing.echo.predictor import Predictor
from voice_oink.hearing.echo.reference import Reference
from voice_oink.hearing.echo.residue import Residue

# In chunks.
_USUAL_REACH = 10  # An echo that hasn't come in 320 ms is probably not coming.
_SETTLED = 24  # A newer path is too rough to be called lost, or to show the loudspeaker's curve.

_MISPLACED = 2.0  # Subtracted at the wrong moment, an echo is there twice.
_NO_SHOUT = 10.0  # With much more left than that, somebody is shouting, and must still be timed.


class EchoFilter:
    """Cleans the microphones of one table. The same chunks always give the same answers."""

    def __init__(self, microphones: int) -> None:
        self._reference = Reference()
        self._buffer = EchoBuffer(microphones)
        self._predictor = Predictor(microphones)
        self._clocks = Clocks(microphones)
        self._ducking = Ducking(microphones)
        self._steadiness = [Steadiness() for _ in range(microphones)]
        self._loss = LossDetector(microphones)
        self._residue = Residue(microphones)
        self._learners = [Learner(microphone, self._buffer) for microphone in range(microphones)]
        self._curve = Curve()
        self._bent_next: Fit | None = None  # The fit from which the curve is to be measured.
        self._found = np.zeros(microphones, bool)
        self._changed = np.zeros(microphones, int)  # The chunk of each one's last find or loss.
        self._peaks = np.zeros((microphones, 1), np.float32)
        self._now = self._last_heard = -CHUNK

    @property
    def levelled(self) -> NDArray[np.bool]:
        """The microphones whose echo has lately shown that they level their own gain."""
        return np.array([each.levelled for each in self._steadiness], bool)

    def cancel(self, heard: Samples, played: Samples) -> tuple[Samples, Power | None]:
        """Clean `heard`, (CHUNK, microphones), of `played`, (CHUNK,), and of all played before.

        Beside it comes the echo that may be left in each bin, (microphones, BINS), on the scale of
        `spectra_of`. That errs high, and is None when nothing has been played lately.
        """
        self._now += CHUNK
        self._reference.notice(played, self._now)
        if self._now - self._reference.sounded > self._ringing():
            return heard, None
        self._catch_up()
        self._predictor.play(self._curve.bend(played))
        rows = np.ascontiguousarray(heard.T)
        echo = self._predictor.echo(self._clocks.delays)
        gains = self._gains(rows, echo)
        echo = self._clipped(echo * gains, rows)
        left = rows - echo
        self._buffer.add(played, rows, self._now, self._reference.phrase, self._clocks.delays)
        residue = self._watch(left / gains, echo / gains, played)
        self._learn()
        return left.T, residue * np.square(gains).mean(axis=1, keepdims=True) * np.float32(CHUNK)

    def _gains(self, heard: Samples, echo: Samples) -> Samples:
        """What each microphone's own levelling has done to the echo."""
        for microphone in self._found.nonzero()[0].tolist():
            self._steadiness[microphone].add(heard[microphone], echo[microphone])
        if (levelled := self.levelled & self._found).any():
            return self._ducking.gains(heard, echo, levelled)
        return np.ones((len(heard), 1), np.float32)

    def _ringing(self) -> float:
        """For how many samples after a sound the microphones may still hear it."""
        unknown = REACH - TAPS + CHUNK
        return TAPS + max(unknown if each.delay is None else each.delay for each in self._learners)

    def _catch_up(self) -> None:
        passed, self._last_heard = self._now - self._last_heard, self._now
        self._clocks.advance(passed)
        if passed > CHUNK:
            self._reference.forget()
            self._predictor.forget()
            self._residue.forget()
            self._ducking.forget()
            for learner, delay in zip(self._learners, self._clocks.delays, strict=True):
                learner.expect(delay)

    def _clipped(self, echo: Samples, heard: Samples) -> Samples:
        """A microphone may be unable to pass its peak so far, and a lost one hears nothing."""
        peaks = np.abs(heard).max(axis=1, keepdims=True)
        self._peaks = np.maximum(self._peaks, peaks)
        most = self._peaks * (peaks > 0)
        return np.asarray(np.maximum(np.minimum(echo, most), -most), np.float32)

    def _watch(self, left: Samples, echo: Samples, played: Samples) -> Power:
        """Learn what can be learnt from one chunk, and return its residue."""
        spectra = spectrum(np.array([left, echo]) * WINDOW)
        (left_power, echo_power), shared = power_of(spectra), spectra[0] * spectra[1].conj()
        arriving, any_delay = self._reference.add(played, self._clocks.delays)
        arriving[~self._found] = any_delay
        mistimed = self._clocks.mistimed(echo_power)
        all_left = blur(left_power)
        unexplained = all_left + mistimed + self._loss.negligible(echo_power)
        self._clocks.correct(shared, echo_power, unexplained)
        lost = self._loss.lost(shared, echo_power, unexplained)
        for microphone in lost.nonzero()[0].tolist():
            if self._is_settled(microphone):
                self._lose(microphone)
        telling = self._found | (self._changed < self._buffer.chunks - _USUAL_REACH)
        residue = self._residue.estimate(arriving, echo_power, left_power, telling)
        for microphone in self._residue.worsened().nonzero()[0].tolist():
            self._learners[microphone].doubt()
        misplaced = lost & (left_power.sum(axis=1) < _NO_SHOUT * echo_power.sum(axis=1))
        residue[misplaced] += _MISPLACED * blur(echo_power[misplaced])
        out_of_phase = is_out_of_phase(*spectra)
        residue[out_of_phase] = np.maximum(residue, all_left)[out_of_phase]
        return residue + mistimed

    def _is_settled(self, microphone: int) -> bool:
        found, changed = self._found[microphone], self._changed[microphone]
        return bool(found and self._buffer.chunks - changed >= _SETTLED)

    def _lose(self, microphone: int) -> None:
        self._learners[microphone].lose()
        self._predictor.install(microphone, np.zeros(TAPS, np.float32))
        self._change(microphone, found=False)

    def _change(self, microphone: int, *, found: bool) -> None:
        self._found[microphone], self._changed[microphone] = found, self._buffer.chunks
        self._loss.start_again(microphone)
        self._residue.start_again(microphone, self._learners[microphone].path)

    def _learn(self) -> None:
        """One piece of work at most, so that no chunk takes long."""
        if self._bent_next:
            self._curve, self._bent_next = self._bent_next.curve(), None
            return
        dues = [learner.due for learner in self._learners]
        if min(dues) > self._buffer.chunks:
            return
        microphone = dues.index(min(dues))
        learner = self._learners[microphone]
        learner.follow(float(self._clocks.delays[microphone]))
        fit = learner.learn(self._curve)
        if fit is None or learner.delay is None:
            return
        if not self._found[microphone]:
            self._change(microphone, found=True)
        self._predictor.install(microphone, fit.path.taps)
        self._clocks.set(microphone, learner.delay, fit.path.drift)
        self._residue.fitted(microphone, fit.path)
        if self._is_settled(microphone) and learner is self._clearest():
            self._bent_next = fit

    def _clearest(self) -> Learner:
        """The one whose path is best known. There is one loudspeaker, and so one curve."""
        found = (learner for learner in self._learners if learner.delay is not None)
        return min(found, key=lambda learner: np.median(learner.path.doubt) / learner.path.level)
