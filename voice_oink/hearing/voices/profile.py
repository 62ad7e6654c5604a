"""What one player's takes say about a sound: is it one of theirs, and is it their voice?"""

from collections.abc import Collection
from dataclasses import dataclass
from math import inf, log
from statistics import median

from voice_oink.heard import Certainty, OneSound
from voice_oink.hearing.dsp.layers import chance, weights_in
from voice_oink.hearing.recognise.acoustic import Network
from voice_oink.hearing.recognise.vocabulary import SPELLINGS
from voice_oink.hearing.voices.features import Features
from voice_oink.hearing.voices.pattern import Pattern
from voice_oink.hearing.voices.voice import ONE_SOUND, Voice

ALIKE = 0.72
"""About 95% of a word's repeats are this near to it, and 3% of other words to any of seven."""
_STRICTEST = 0.68  # The room alone can move a hum this far.
_USUAL_SPREAD = 0.6  # About the gap between two takes of one word.
_SURE = 0.06  # A penalty needs a match this much nearer,
_CLEAR = 0.04  # and any trust at all needs the player's next sound to be this much further.
# Among many sounds, a wide lead does for a penalty too. No wrong match was seen to lead by 0.08.
_MANY_SOUNDS, _STANDS_OUT = 5, 0.1
_WIDEST_LEAD = 0.3  # A guess: a wider one says no more.
_LAXER, _LAXER_PER_SPREAD = 0.2, 1.5
"""For a player with one sound. More sounds have more chances to be matched by accident."""
_LAXEST = 1.05  # One word or bit of talk in twenty is this near to any sound.
_LAXEST_ONE_SOUND = 0.92  # It is right on every card, so an accident always counts.
_A_PAIRS_REACH = 0.85
"""Where a sound has no third take like it, as after a warm-up. In a room, 98% of a word's repeats
are within 0.76 of one take of it, and one other word in ten is within 0.87."""
_LEAST_SPREAD = 0.3  # Takes that are steadier than this are no more so in a game.


@dataclass(frozen=True)
class NearestSound:
    """The nearest of a player's own sounds."""

    label: str
    gap: float
    certainty: Certainty | None
    """None when it is too far to count."""
    near: bool
    """Whether it is near enough to cast doubt on a word that the speech model heard."""
    cues: tuple[float, ...]
    """What its score is fitted on."""

    @property
    def score(self) -> float:
        """The chance that it is that sound."""
        return float(chance(weights_in("voices/taught.npz")["taught"] @ self.cues))


class Profile:
    def __init__(self, voice: Voice, network: Network | None) -> None:
        self.voice = voice
        self.patterns = {label: Pattern(takes, network) for label, takes in voice.takes.items()}
        self.own = {
            label: pattern
            for label, pattern in self.patterns.items()
            if voice.knows(label) and (label != ONE_SOUND or voice.one_sound is OneSound.ENROLLED)
        }
        spread = median([pattern.spread for pattern in self.own.values()] or [_USUAL_SPREAD])
        # Spectra alone have no scale of their own, so the takes must supply one.
        self.scale = 1.0 if network else 0.93 * _USUAL_SPREAD / max(spread, _LEAST_SPREAD)
        self._spread = spread * self.scale

    def match(self, sound: Features) -> NearestSound | None:
        gaps = {label: pattern.shape_gap(sound) * self.scale for label, pattern in self.own.items()}
        if not gaps:
            return None
        label = min(gaps, key=gaps.__getitem__)
        gap = gaps.pop(label)
        lead = min(gaps.values(), default=inf) - gap
        near, far = self._bars(label)
        certainty = Certainty.POSSIBLE if gap < far else None
        if gap < near and lead >= _CLEAR:
            stands_out = len(self.own) >= _MANY_SOUNDS and lead >= _STANDS_OUT
            certainty = Certainty.SURE if gap < near - _SURE or stands_out else Certainty.LIKELY
        cues = 1, gap, min(lead, _WIDEST_LEAD), self._spread, log(len(self.own)), len(self.own) == 1
        return NearestSound(label, gap, certainty, gap < near, cues)

    def _bars(self, label: str) -> tuple[float, float]:
        """The widest gap that is trusted, and the widest that can win."""
        # Takes that differ will differ in the game too. Three say little, so all sounds have a say.
        unsteady = self._spread - _USUAL_SPREAD
        its_own = self.own[label].spread * self.scale - self._spread
        near = max(_STRICTEST, ALIKE + 0.35 * unsteady + 0.2 * its_own)
        fewness = max(0.0, 1 - log(len(self.own), len(SPELLINGS)))
        far = near + fewness * (_LAXER + _LAXER_PER_SPREAD * max(0.0, unsteady))
        if self.own[label].repeats(_A_PAIRS_REACH / self.scale) < 2:
            far = max(far, _A_PAIRS_REACH)
        laxest = _LAXEST_ONE_SOUND if label == ONE_SOUND else _LAXEST
        return min(near, laxest), min(far, laxest)

    def strangeness(self, sound: Features, labels: Collection[str], per_octave: float) -> float:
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
