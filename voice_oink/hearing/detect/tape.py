"""The last seconds of every microphone, with what the table network made of them.

Times are sample numbers. A step's prompt judgement stands until its late one replaces it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from voice_oink.block import RATE, Samples
from voice_oink.hearing.detect.features import SPREAD, TICKS
from voice_oink.hearing.detect.table_network import LATE, ONSETS, OWN, PROMPT, SOUNDING, VOICE
from voice_oink.hearing.dsp.layers import chance
from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.dsp.spectra import CHUNK, STEP, analyse, synthesise

LEAD_IN = 12 * STEP
"""How much audio from before its onset goes with a sound (192 ms)."""
CONTEXT = 188 * STEP
"""How long before a sound its microphone's talk is remembered (3 s)."""
_NO = np.float32(-20)  # The log odds of what has not been judged.
_LEAST_KEPT = 0.15  # Of a band that is another's. Taking out more takes a word's cues with it.
_TICK = STEP // TICKS
_BELL = np.hanning(11).astype(np.float32)  # Gathers the chances of an onset within 10 ms.
_PLACED_WITHIN = 0.15 * RATE  # Naming places a call's start to within about this.
_EITHER_SIDE = 0.3  # An onset is uncertain as far as this much of its chance lies beyond.
_USUALLY_OFF = 5 * _TICK  # A dead heat already allows for so much.
_SMOOTHED, _AUDIBLE = 80, 1e-3  # A call begins where its level over 5 ms is 30 dB under its peak.
_A_WORD = 0.1  # Seconds of voice in the second before a sound that make it part of talk.
_COPY_LAGS, _SAME = range(24, 256), 0.95  # From 1.5 ms to past a dead heat.
_NO_ONSET = 0.01  # With less chance than this, only its name tells where a call began.


class Onset(NamedTuple):
    at: int
    uncertainty: int
    chance: float
    """That a sound began within 10 ms of it."""


@dataclass(frozen=True)
class Look:
    """A stretch of one microphone's sound, to be named."""

    start: int
    cleaned: Samples
    """From `start` until now, with the bands of other players, the echo and noise turned down."""
    onset: int | None
    """About where the sound began, if the stretch holds that."""
    end: int
    ended: bool
    solo: bool
    """Whether one person alone plays on this microphone."""
    away: bool
    """Whether another microphone's audio is missing, so that its player may pass for this one."""
    power: Matrix
    """This and the three below have a value for each step, from `CONTEXT` before `start`."""
    sounding: Matrix
    voice: Matrix
    company: Matrix
    """The chance that another microphone's player is sounding."""
    onsets: Matrix
    """For each tick from `start`, the chance that a sound which is still to be named began."""

    @property
    def now(self) -> int:
        return self.start + len(self.cleaned)

    def began(self, near: int, latest: int) -> Onset:
        """The likeliest onset of a sound that began `near` a moment."""
        times = self.start + _TICK * np.arange(len(self.onsets)) + _TICK // 2
        chances = self.onsets * (times < latest) / (1 + ((times - near) / _PLACED_WITHIN) ** 4)
        gathered = np.convolve(chances, _BELL, "same")
        if gathered[best := int(gathered.argmax())] < _NO_ONSET:
            return Onset(near, round(_PLACED_WITHIN), 0)
        around = slice(max(best - len(_BELL) // 2, 0), best + len(_BELL) // 2 + 1)
        at = round(float(np.average(times[around], weights=chances[around])))
        passed = np.cumsum(chances) / chances.sum()
        early, late = np.interp([_EITHER_SIDE, 1 - _EITHER_SIDE], passed, times)
        uncertainty = max(round(max(at - early, late - at)) - _USUALLY_OFF, 0)
        return Onset(at, uncertainty, float(self.onsets[around].sum()))

    def steps(self, first: int, last: int) -> slice:
        """Those of `power`, `sounding` and `voice` between two moments: one at least."""
        begin = min((first - self.start + CONTEXT) // STEP, len(self.power) - 1)
        return slice(max(begin, 0), max((last - self.start + CONTEXT) // STEP, begin + 1, 1))

    def ownership(self, first: int, last: int) -> float:
        """The log odds that the plainest 64 ms between two moments are this microphone's own."""
        return float(np.sort(self.sounding[self.steps(first, last)])[-4:].mean())

    def talk(self, first: int, last: int, level: float) -> float:
        """Seconds of voice between two moments. What is far below `level` counts for less."""
        steps = self.steps(first, last)
        share = np.minimum(np.sqrt(10 * self.power[steps] / level), 1)
        return float(chance(self.voice[steps]) @ share) * STEP / RATE

    def follows_talk(self, first: int, last: int) -> bool:
        return self.talk(first - RATE, first - 3 * STEP, self.level(first, last)) > _A_WORD

    def rise(self, first: int, last: int) -> float:
        """Bels by which it is louder between two moments than in the half second before."""
        before = first - 3 * STEP
        return float(np.log10(self.level(first, last) / self.level(before - RATE // 2, before)))

    def level(self, first: int, last: int) -> float:
        return float(self.power[self.steps(first, last)].max())


class Tape:
    def __init__(self, microphones: int, seconds: float) -> None:
        steps = (round(seconds * RATE) + CONTEXT) // CHUNK * (CHUNK // STEP)
        self._samples = np.zeros((microphones, steps, STEP), np.float32)
        self._odds = np.full((microphones, steps, ONSETS.stop), _NO)
        self.now = 0
        self.recent: list[list[float]] = []
        """For each microphone, the odds that it is sounding in each step from `recent_start`."""

    @property
    def recent_start(self) -> int:
        return self.judged - CHUNK

    @property
    def judged(self) -> int:
        """Every step before this has had its late judgement."""
        return self.now - LATE * STEP

    def add(self, chunk: Samples, odds: Matrix) -> None:
        """Take in a (microphones, CHUNK) chunk, and the network's answer to its steps."""
        size, step, odds = self._odds.shape[1], self.now // STEP, odds.transpose(1, 0, 2)
        new, prompt, late = (
            slice(at % size, at % size + 2) for at in (step, step - PROMPT, step - LATE)
        )
        self._samples[:, new] = chunk.reshape(len(chunk), 2, STEP)
        self._odds[:, prompt, : OWN.stop] = odds[:, :, : OWN.stop]
        self._odds[:, new] = _NO
        self._odds[:, new, OWN] = odds[:, 1:, OWN]
        self._odds[:, late] = odds[:, :, OWN.stop :]
        self.now += CHUNK
        steps = range(step - LATE, step + 2 - PROMPT)
        self.recent = self._odds[:, :, SOUNDING].take(steps, axis=1, mode="wrap").tolist()

    def plain(self, channel: int, first: int) -> Samples:
        """A microphone's audio from this sample on, with only the echo taken out."""
        oldest = self.now - self._samples.shape[1] * STEP
        first = max(first, oldest)
        return self._since(self._samples[channel], first).ravel()[first % STEP :]

    def audible(self, channel: int, onset: int, end: int) -> int:
        """In a silent room, the network may take the breath before a sound for its start."""
        sound = self.plain(channel, onset)[: max(end - onset, _SMOOTHED)]
        power = np.convolve(np.square(sound), np.ones(_SMOOTHED, np.float32), "same")
        later = int((power >= power.max() * _AUDIBLE).argmax())
        return onset + later * (later > _SMOOTHED)

    def copy_lag(self, source: int, channel: int, first: int, last: int) -> int | None:
        """How much later a microphone has the very same samples as another, and as loud.

        No room does that, but a developer who composes a dead heat from one clip does. The table
        network takes the second for a leak.
        """
        one, other = (self.plain(at, first)[: last - first] for at in (source, channel))
        energies = np.square(one).sum(), np.square(other).sum()
        opening = self._since(self._odds[channel], first)[:6, SOUNDING]
        if len(one) <= 2 * _COPY_LAGS.stop or min(energies) <= _SAME * max(energies):
            return None
        match = np.correlate(other, one[: -_COPY_LAGS.stop], "valid")
        same = match.max() > _SAME * np.square(one[: -_COPY_LAGS.stop]).sum()
        lag = int(match.argmax())
        return lag if same and lag in _COPY_LAGS and opening.mean() < 0 else None

    def look(
        self, channel: int, since: int, onset: int | None, end: int, *, ended: bool, solo: bool
    ) -> Look:
        """At what began after `since`. That holds the sound's own start if `onset` is given."""
        start, first = (
            ((since if onset is None else onset) - LEAD_IN) // STEP * STEP,
            CONTEXT // STEP,
        )
        samples = self._since(self._samples[channel], start - CONTEXT)
        odds = self._since(self._odds[channel], start - CONTEXT)
        spectra = analyse(np.pad(samples[first - 1 :].ravel(), (0, STEP)))
        own = chance(odds[[*range(first, len(odds)), -1], OWN]) @ SPREAD
        spectra *= _LEAST_KEPT + (1 - _LEAST_KEPT) * own
        others = np.arange(len(self._odds)) != channel
        company = self._since(self._odds[others, :, SOUNDING].T, start - CONTEXT)
        heard = self._since(self._samples[others, :, 0].T, start).any(axis=0)
        onsets = chance(odds[first:, ONSETS]).ravel()
        onsets[: (since - start) // _TICK] = 0
        return Look(
            start=start,
            cleaned=synthesise(spectra, windowed=False)[STEP:-STEP],
            onset=onset,
            end=end,
            ended=ended,
            solo=solo,
            away=solo and not heard.all(),
            power=np.einsum("ij,ij->i", samples, samples) / STEP + np.float32(1e-12),
            sounding=odds[:, SOUNDING],
            voice=odds[:, VOICE],
            company=chance(company.max(axis=1, initial=_NO)),
            onsets=onsets,
        )

    def _since(self, ring: Matrix, first: int) -> Matrix:
        return ring.take(range(first // STEP, self.now // STEP), axis=0, mode="wrap")
