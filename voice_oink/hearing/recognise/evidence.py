"""What the three scorers' words on a sound are worth together, in log odds.

The weights are rounded from logistic regressions on speakers that the networks never met, and the
bars were set on the same sounds. docs/hearing.md has the method.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from voice_oink.heard import Certainty
from voice_oink.hearing.recognise.scorers import ABSENT, ALONE, Scores, Spelling


class Coefficients(NamedTuple):
    fit: float
    margin: float
    """These two are the phone network's."""
    spotted: float
    """The recogniser's margin."""
    odds: float
    """The call network's."""
    length: float
    constant: float
    briefest: float = 0.0
    """Under so many seconds, the networks alone can't tell it from its nearest word."""


# As it is acted, and as it is said. Calls of one short syllable need more evidence, because more of
# talk sounds like them.
_CONSTANTS = {
    "oink": (0.7, 2.2),
    "moo": (0.2, 1.3),
    "baa": (0.4, 1.4),
    "woof": (0.4, 0.6),
    "meow": (0.8, 2.4),
    "peep": (0.6, 0.8),
    "hee-haw": (0.9, 2.2),
}
_BRIEFEST = {"woof": 0.2}  # A quick "wolf" has no "l" to hear.
# A call counts for the better of the two. The call network has met no real person's call, so one
# that is plainly said must be able to do without it.
_CALLS = {
    call: (
        Coefficients(0.1, 0.15, 0.17, 0.62, 0.9, acted, _BRIEFEST.get(call, 0)),
        Coefficients(0.5, 0.05, 0.48, 0, 0.9, said),
    )
    for call, (acted, said) in _CONSTANTS.items()
}
_OTHER_WORD = Coefficients(0.28, 0.02, 0.8, 0.0, 0.0, 0.5)
"""For a word that the networks weren't drilled in."""
_COMMAND = Coefficients(0.25, 0.18, 0.25, 0.0, 0.9, 1.3)
"""Vosk alone hears "undo that" in a syllable of talk, and misses whole commands in a room."""
# Where there are no networks. A call with no rival is then just sure.
_RECOGNISER_ALONE = Coefficients(0.0, 0.0, 0.65, 0.0, 0.0, -1.4)
_WIDEST_MARGIN = 10.0  # A guess: a wider lead over the other words says no more.
_MISSPELT = -10.0  # A bleat spells nothing, so a worse fit or margin says no more against a call.

_BARS, _POSSIBLE_BAR = {Certainty.SURE: 1.2, Certainty.LIKELY: -0.3}, -2.5  # Log odds.
_COMMAND_BAR = 0.0  # Even odds.
_DOUBT_FOR_A_WIN = 0.75
"""The share of its doubt that counts against a sound's being POSSIBLE."""
_OFTEN_DUE = {"oink": 1.25}  # Its share is greater, since talk taken for it would often win.
# A sound of fewer seconds than this that is only faintly like a call is most often a word, and
# is doubted by at least so much. A grunt and a bark are that short by nature.
_ONE_WORD, _DOUBT_IF_ONE_WORD, _NEVER_HELD = 0.55, 1.4, ("oink", "woof")
_RIVAL_GAP = 2.0  # A call this near the best one may win too.
_CLEAR_LEAD, _SLIGHT_LEAD = 2.0, 0.5  # Over the next best, to be sure and to be likely.
# A penalty needs such a fit and odds above the second of these, or else odds above the third.
_WELL_SPELT, _DENIED, _WELL_ACTED = -2.5, -2.0, 0.5
# Two voices at once spell nothing, so there the call network's odds for each stand alone.
_FIRST_VOICE, _SECOND_VOICE = -2.0, -3.0
# What the gate leaves of "sheep" passes for "peep". A sound of fewer seconds than this is only
# possible, unless it is beyond doubt. So is one that Vosk and the call network both doubt.
_BRIEF, _BEYOND_DOUBT = 0.125, 3.0


def weights_for(calls: Sequence[str], spelt: NDArray[np.bool]) -> Scores:
    """Two rows for each call, and then each command. `spelt` are those the phone network knows."""
    weights = [_CALLS.get(call, (_OTHER_WORD, _OTHER_WORD)) for call in calls]
    rows = np.array(weights + [(_COMMAND, _COMMAND)] * (len(spelt) - len(calls)))
    rows[~spelt] = _RECOGNISER_ALONE
    return rows


@dataclass(frozen=True)
class Evidence:
    names: Sequence[str]
    """The calls'."""
    weights: Scores
    spelling: Spelling
    odds: Scores
    """The call network's, for each call. NaN for one that it doesn't know."""
    seconds: float
    doubt: float
    solo: bool
    """Whether it is known to be one voice."""
    margins: Scores
    """The recogniser's."""

    def given(self, margins: Scores | float) -> "Evidence":
        return replace(self, margins=np.maximum(self.margins, margins))

    def call_turns_on_the_recogniser(self, *, ended: bool) -> bool:
        """Whether its word could matter. It takes longer than both networks together."""
        if [certainty for _, certainty in self.candidates()] == [Certainty.SURE]:
            return False
        # A sound that is still going on is of use only as a sure call.
        bar = self._possible if ended else self._bar(Certainty.SURE)
        return bool((self.given(ALONE).calls > bar).any())

    def command_turns_on_the_recogniser(self) -> bool:
        commands = np.arange(len(self.margins)) >= len(self.odds)
        return self.given(np.where(commands, ALONE, ABSENT)).command is not None

    @cached_property
    def total(self) -> Scores:
        """For each call, and then each command."""
        fit, margin, spotted, odds, length, constant, _ = self.weights.T
        least = np.where(odds > 0, _MISSPELT, -np.inf)
        total = fit * np.maximum(self.spelling.fits, least) + spotted * self.margins + constant
        # A sentence fits no word, so its lead over the other words says nothing for a call.
        most = np.where((odds > 0) & (self.spelling.fits < _MISSPELT), 0, _WIDEST_MARGIN)
        total += margin * np.clip(self.spelling.margins, least, most)
        total += odds * np.pad(np.nan_to_num(self.odds), (0, len(self.margins) - len(self.odds)))
        # A syllable of talk is shorter than a call: zero at 0.4 s, and no higher beyond 0.9 s.
        total += length * log((min(self.seconds, 0.9) + 0.05) / 0.45)
        return np.asarray(total.max(axis=0))

    @property
    def calls(self) -> Scores:
        return self.total[: len(self.odds)]

    @property
    def command(self) -> int | None:
        best = int(self.total.argmax())
        obeyed = best >= len(self.odds) and self.total[best] - self.doubt > _COMMAND_BAR
        return best if obeyed else None

    def candidates(self) -> list[tuple[int, Certainty]]:
        """Calls that are nearly as likely as each other may each win, and none is punished."""
        calls = self.calls
        near = calls > np.maximum(self._possible, self.total.max() - _RIVAL_GAP)
        order = [at for at in np.argsort(-calls).tolist() if near[at]]
        certainty = self._certainty(*order) if order else Certainty.POSSIBLE
        voices = [
            at for at in np.argsort(-self.odds).tolist() if self.odds[at] > self._second(certainty)
        ]
        if not self.solo and len(voices) > 1 and self.odds[voices[0]] > _FIRST_VOICE + self.doubt:
            order += [at for at in voices[:2] if at not in order]
            certainty = min(certainty, Certainty.LIKELY)
        return [(at, Certainty.POSSIBLE if place else certainty) for place, at in enumerate(order)]

    def _second(self, certainty: Certainty) -> float:
        """A call that is clear has not been masked, and so has no faint second voice."""
        return _SECOND_VOICE + self.doubt if certainty < Certainty.SURE else 0.0

    def _certainty(self, best: int, *rivals: int) -> Certainty:
        evidence = self.calls[best]
        certainty = next((c for c in _BARS if evidence > self._bar(c)), Certainty.POSSIBLE)
        lead = evidence - self.calls[rivals[0]] if rivals else np.inf
        if lead < _CLEAR_LEAD:
            certainty = min(
                certainty, Certainty.LIKELY if lead > _SLIGHT_LEAD else Certainty.POSSIBLE
            )
        return min(certainty, self._most(best))

    def _most(self, best: int) -> Certainty:
        """A penalty takes two scorers: the phone network, and Vosk or the call network."""
        seconded = self.margins[best] > ABSENT
        if np.isnan(self.odds[best]):
            return Certainty.SURE if seconded else Certainty.LIKELY
        briefest = Coefficients(*self.weights[best, 0]).briefest
        doubted = self.margins[best] < ALONE and (
            self.odds[best] < _DENIED or self.seconds < briefest
        )
        if (doubted or self.seconds < _BRIEF) and self.calls[best] < _BEYOND_DOUBT:
            return Certainty.POSSIBLE
        said = seconded and self.spelling.fits[best] > _WELL_SPELT and self.odds[best] > _DENIED
        spelt = self.spelling.margins[best] > 0 and (said or self.odds[best] > _WELL_ACTED)
        return (
            Certainty.SURE
            if spelt and self.odds[best] == np.nanmax(self.odds)
            else Certainty.LIKELY
        )

    def _bar(self, certainty: Certainty) -> float:
        return _BARS[certainty] + self.doubt

    @property
    def _possible(self) -> Scores:
        """For each call, the evidence that it needs to win at all."""
        shares = np.array([_OFTEN_DUE.get(call, _DOUBT_FOR_A_WIN) for call in self.names])
        often_held = ~np.isnan(self.odds) & ~np.isin(self.names, _NEVER_HELD)
        least = _DOUBT_IF_ONE_WORD * often_held * (self.seconds < _ONE_WORD)
        return np.asarray(_POSSIBLE_BAR + np.maximum(self.doubt * shares, least))
