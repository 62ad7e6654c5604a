"""What one player's takes say about a sound: is it one of theirs, and is it their voice?"""

from collections.abc import Collection
from dataclasses import dataclass
from math import inf, log
from statistics import median

from voice_oink.heard import Certainty
from voice_oink.hearing.acoustic import Network
from voice_oink.hearing.vocabulary import SPELLINGS
from voice_oink.hearing.voices.pattern import Pattern
from voice_oink.hearing.voices.sketch import Sketch
from voice_oink.hearing.voices.voice import ONE_SOUND, OneSound, Voice

ALIKE = 0.725
"""About 95% of a word's repeats are this near to it, and 3% of other words to any of seven."""
USUAL_SPREAD = 0.62
_SURE = 0.06  # A penalty needs a match this much nearer,
_CLEAR = 0.04  # and any trust at all needs the player's next sound to be this much further.
_LAXER, _LAXER_PER_SPREAD = 0.18, 1.5
"""For a player with one sound. More sounds have more chances to be matched by accident."""
_LAXEST = 1.05  # One word or bit of talk in twenty is this near to any sound.
_LAXEST_ONE_SOUND = 0.92  # It is right on every card, so an accident always counts.
_STEADIEST = 0.3  # Takes that are steadier than this are no more so in a game.


@dataclass(frozen=True)
class Match:
    """The nearest of a player's own sounds."""

    label: str
    gap: float
    certainty: Certainty | None
    """None when it is too far to count."""
    near: bool
    """Whether it is near enough to cast doubt on a word that the speech model heard."""


class Player:
    def __init__(self, voice: Voice, network: Network | None) -> None:
        self.voice = voice
        self.patterns = {label: Pattern(takes, network) for label, takes in voice.takes.items()}
        self.own = {
            label: pattern
            for label, pattern in self.patterns.items()
            if voice.knows(label) and (label != ONE_SOUND or voice.one_sound is OneSound.ENROLLED)
        }
        spread = median([pattern.spread for pattern in self.own.values()] or [USUAL_SPREAD])
        # Spectra alone have no scale of their own, so the takes must supply one.
        self.scale = 1.0 if network else 0.9 * USUAL_SPREAD / max(spread, _STEADIEST)
        # A player whose takes differ will differ in the game too.
        unsteady = max(0.0, spread * self.scale - USUAL_SPREAD)
        self._near = ALIKE + unsteady / 2
        fewness = max(0.0, 1 - log(max(len(self.own), 1), len(SPELLINGS)))
        laxest = _LAXEST_ONE_SOUND if ONE_SOUND in self.own else _LAXEST
        self._far = min(self._near + fewness * (_LAXER + _LAXER_PER_SPREAD * unsteady), laxest)
        self._near = min(self._near, self._far)

    def match(self, sound: Sketch) -> Match | None:
        gaps = {label: pattern.shape_gap(sound) * self.scale for label, pattern in self.own.items()}
        if not gaps:
            return None
        label = min(gaps, key=gaps.__getitem__)
        gap = gaps.pop(label)
        lead = min(gaps.values(), default=inf) - gap
        return Match(label, gap, self._certainty(gap, lead), gap < self._near)

    def _certainty(self, gap: float, lead: float) -> Certainty | None:
        if gap >= self._near or lead < _CLEAR:
            return Certainty.POSSIBLE if gap < self._far else None
        return Certainty.SURE if gap < self._near - _SURE else Certainty.LIKELY

    def strangeness(self, sound: Sketch, labels: Collection[str], per_octave: float) -> float:
        """How unlike the nearest of these sounds the voice is."""
        return min(
            self.patterns[label].timbre_gap(sound)
            + per_octave * _octaves(sound.pitch, self.patterns[label].pitch)
            for label in labels
        )


def _octaves(one: float | None, other: float | None) -> float:
    if one and other:
        return min(abs(one - other), 1.0)
    return 0.0 if one == other else 0.3  # As far as two takes in one voice tend to be.
