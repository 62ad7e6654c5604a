"""What one player's takes say about a sound: is it one of theirs, and is it their voice?"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from voice_oink.heard import Certainty, OneSound
from voice_oink.hearing.dsp.layers import weights_in
from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.recognise.acoustic import Network
from voice_oink.hearing.voices.features import Features
from voice_oink.hearing.voices.pattern import Pattern
from voice_oink.hearing.voices.voice import ONE_SOUND, Voice

_SURE, _LIKELY, _POSSIBLE = 0.99, 0.9, 0.5  # Chances: to be punished, to be obeyed, and to win.


@dataclass(frozen=True)
class NearestSound:
    """The likeliest of a player's own sounds."""

    label: str
    gap: float
    score: float
    """The chance that it is that sound."""
    certainty: Certainty | None
    """None when it is too far to count."""
    near: bool
    """Whether it is likely to be one of their sounds, though it may not be clear which."""


def cues_of(gaps: Matrix, patterns: Sequence[Pattern]) -> Matrix:
    """A row for each taught sound. Unsteady takes allow more, and many sounds allow less."""
    allowed, count = [pattern.allowance for pattern in patterns], np.full(len(gaps), len(gaps))
    return np.column_stack([np.ones_like(gaps), gaps - allowed, np.log(count)])


class Profile:
    def __init__(self, voice: Voice, network: Network | None) -> None:
        self.voice = voice
        self.patterns = {label: Pattern(takes, network) for label, takes in voice.takes.items()}
        self.own = {
            label: pattern
            for label, pattern in self.patterns.items()
            if voice.knows(label) and (label != ONE_SOUND or voice.one_sound is OneSound.ENROLLED)
        }
        self._weights = weights_in("voices/taught.npz")["network" if network else "spectra"]

    def match(self, sound: Features, *, whole: bool = True) -> NearestSound | None:
        """Its sounds and "none of them" share the chance, so a close rival lowers the score."""
        if not (patterns := list(self.own.values())):
            return None
        gaps = np.array([pattern.shape_gap(sound, whole=whole) for pattern in patterns])
        odds = np.exp(cues_of(gaps, patterns) @ self._weights)
        chances, at = odds / (1 + odds.sum()), int(odds.argmax())
        score, any_own = float(chances[at]), float(chances.sum())
        certainty = Certainty.POSSIBLE if any_own >= _POSSIBLE else None
        if score >= _LIKELY:
            certainty = Certainty.SURE if score >= _SURE else Certainty.LIKELY
        return NearestSound([*self.own][at], float(gaps[at]), score, certainty, any_own >= _LIKELY)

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
