"""Runs echo removal hop by hop, and gives one microphone a turn at learning when it is due."""

from dataclasses import dataclass

import numpy as np

from voice_oink.block import Samples
from voice_oink.hearing.echo.clocks import Clocks
from voice_oink.hearing.echo.curve import Curve
from voice_oink.hearing.echo.frames import (
    HOP,
    REACH,
    TAPS,
    TINY,
    WINDOW,
    Powers,
    Spectra,
    blur,
    power,
    spectrum,
)
from voice_oink.hearing.echo.learner import Learner
from voice_oink.hearing.echo.played import Played
from voice_oink.hearing.echo.predictor import Predictor
from voice_oink.hearing.echo.residue import Residue
from voice_oink.hearing.echo.tape import Tape

_USUAL_REACH = 10  # Hops. An echo that hasn't come in 320 ms is probably not coming.
_SETTLED = 24  # Hops after finding a path in which it is too rough to be called lost.
_MATCH_MEMORY = 0.8
_LOST = 0.3  # The echo is this much louder or softer than predicted, beyond what chance explains.
_CURVE_FROM = 24  # Hops of tape.


@dataclass(frozen=True)
class Cancelled:
    """One hop of the microphones without the game's voice, for the very same instants."""

    samples: Samples
    echo: Samples
    """What was subtracted."""
    residue: Powers | None
    """The echo thought to be left, (microphones, 257), on the scale of |rfft(hann * x)|^2.

    None when nothing has been played lately.
    """


class EchoFilter:
    def __init__(self, microphones: int) -> None:
        self._played = Played()
        self._tape = Tape(microphones)
        self._predictor = Predictor(microphones)
        self._clocks = Clocks(microphones)
        self._residue = Residue(microphones)
        self._learners = [Learner(microphone, self._tape) for microphone in range(microphones)]
        self._curve = Curve()
        self._found = np.zeros(microphones, bool)
        self._changed = np.zeros(microphones, int)  # The hop at which each was last found or lost.
        self._match = np.zeros((2, microphones))
        self._now = self._last_heard = -HOP

    def cancel(self, heard: Samples, played: Samples) -> Cancelled:
        """Clean `heard`, (HOP, microphones), of `played`, (HOP,), and of all played before."""
        self._now += HOP
        self._played.notice(played, self._now)
        if self._now - self._played.sounded > self._ringing():
            return Cancelled(heard, np.zeros_like(heard), None)
        self._catch_up()
        self._predictor.play(self._curve.bend(played))
        echo = self._predictor.echo(self._clocks.delays)
        left = heard.T - echo
        self._tape.add(played, heard.T, self._now, self._played.phrase, self._clocks.delays)
        residue = self._watch(left, echo, played)
        self._learn()
        return Cancelled(left.T, echo.T, residue * np.float32(HOP))

    def _ringing(self) -> float:
        """For how many samples after a sound the microphones may still hear it."""
        unknown = REACH - TAPS + HOP
        return TAPS + max(unknown if each.delay is None else each.delay for each in self._learners)

    def _catch_up(self) -> None:
        passed, self._last_heard = self._now - self._last_heard, self._now
        self._clocks.advance(passed)
        if passed > HOP:
            self._played.forget()
            self._predictor.forget()
            self._residue.forget()

    def _watch(self, left: Samples, echo: Samples, played: Samples) -> Powers:
        """Learn what can be learnt from one hop, and return its residue."""
        spectra = spectrum(np.array([left, echo]) * WINDOW)
        (left_power, echo_power), shared = power(spectra), spectra[0] * spectra[1].conj()
        arriving, any_delay = self._played.add(played, self._clocks.delays)
        arriving[~self._found] = any_delay
        mistimed = self._clocks.mistimed(echo_power)
        unexplained = blur(left_power) + mistimed + TINY
        self._clocks.correct(shared, echo_power, unexplained)
        self._notice_loss(shared, echo_power, unexplained)
        telling = self._found | (self._changed < self._tape.hops - _USUAL_REACH)
        residue = self._residue.estimate(arriving, left_power, telling)
        for microphone in self._residue.worsened().nonzero()[0].tolist():
            self._learners[microphone].doubt()
        return residue + mistimed

    def _notice_loss(self, shared: Spectra, echo: Powers, unexplained: Powers) -> None:
        """A shout is unrelated to the prediction, and what is left of a lost echo isn't."""
        weights = 1 / (unexplained + echo)
        self._match *= _MATCH_MEMORY
        self._match += (weights * shared.real).sum(axis=1), (weights * echo).sum(axis=1)
        off, bins = self._match
        for microphone in (np.abs(off) > _LOST * bins + np.sqrt(bins) + 1).nonzero()[0].tolist():
            if self._found[microphone] and self._tape.hops - self._changed[microphone] > _SETTLED:
                self._learners[microphone].lose()
                self._predictor.install(microphone, np.zeros(TAPS, np.float32))
                self._change(microphone, found=False)

    def _change(self, microphone: int, *, found: bool) -> None:
        self._found[microphone], self._changed[microphone] = found, self._tape.hops
        self._match[:, microphone] = 0
        self._residue.start_again(microphone, self._learners[microphone].path)

    def _learn(self) -> None:
        dues = [learner.due for learner in self._learners]
        if min(dues) > self._tape.hops:
            return
        microphone = dues.index(min(dues))
        learner = self._learners[microphone]
        fit = learner.learn(self._curve)
        if fit is None or learner.delay is None:
            return
        if not self._found[microphone]:
            self._change(microphone, found=True)
        self._predictor.install(microphone, fit.path.taps)
        self._clocks.set(microphone, learner.delay, fit.path.drift)
        self._residue.fitted(microphone, fit.path)
        if (
            self._tape.hops - self._changed[microphone] >= _CURVE_FROM
            and learner is self._clearest()
        ):
            self._curve = fit.curve()

    def _clearest(self) -> Learner:
        """The one whose path is best known. There is one loudspeaker, and so one curve."""
        found = (learner for learner in self._learners if learner.delay is not None)
        return min(found, key=lambda learner: np.median(learner.path.doubt) / learner.path.level)
