"""Warnings about takes that are too unlike, and sounds or voices that are too alike."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import log
from statistics import median

import numpy as np

from voice_oink.block import Samples
from voice_oink.hearing.dsp.arithmetic import repeatable
from voice_oink.hearing.recognise.acoustic import Network
from voice_oink.hearing.voices.pattern import Pattern
from voice_oink.hearing.voices.profile import Profile
from voice_oink.hearing.voices.voice import Voice

_ODD = 0.92  # Finds 95% of the takes of another word, and no calm repeat of the same one.
_ODD_BY_SPECTRA = 0.7  # The same without the network, where all gaps are smaller. A guess.
_ODDER = 1.2  # Times the distance between the takes that agree.
_UNRELATED = 1.2  # Times `_ODD`, where no takes agree.
_ALIKE = 0.78  # A calm speaker's repeats of a word are this near to it, and no other word is.
_ALIKE_BY_SPECTRA = 0.5  # The same without the network. A guess.
_TWINS = 0.06  # The lead of one voice over the other. Half of it is needed to credit a call.


@repeatable()
def odd_ones(takes: Sequence[Samples], network: Network | None) -> list[int]:
    """The takes that are like none of the others. Of two that differ, that is both."""
    if len(takes) < 2:
        return []
    apart = Pattern(takes, network).apart
    nearest = np.nanmin((apart + apart.T) / 2, axis=1)
    odd = _ODD if network else _ODD_BY_SPECTRA
    # Only a third take can show that this player's takes all differ that much.
    limit = np.clip(_ODDER * nearest.min(), odd, _UNRELATED * odd) if len(takes) > 2 else odd
    return [at for at, gap in enumerate(nearest) if gap > limit]


@repeatable()
def too_alike(voices: Sequence[Voice], network: Network | None) -> list[str]:
    """Sentences about the sounds, and the voices, on one microphone that will be mixed up."""
    players = [Profile(voice, network) for voice in voices]
    warnings = [
        f"{player.voice.name}'s sounds for {one} and {other} are too alike. "
        "Choose another sound for one of them."
        for player in players
        for one, other in _confusable(player, _ALIKE if network else _ALIKE_BY_SPECTRA)
    ]
    return warnings + [
        f"{one.voice.name} and {other.voice.name} sound too alike to share a microphone. "
        "Let one of them teach the game a higher or lower voice, or use slap keys."
        for one, other in combinations(players, 2)
        if _twins(one, other)
    ]


def _confusable(player: Profile, alike: float) -> Iterator[tuple[str, str]]:
    for (label, one), (other_label, other) in combinations(player.own.items(), 2):
        gap = median([*map(one.shape_gap, other.examples), *map(other.shape_gap, one.examples)])
        if gap < max(alike, 1.05 * min(one.spread, other.spread)):
            yield label, other_label


def _twins(one: Profile, other: Profile) -> bool:
    """Whether their takes, each left out in turn, are hardly nearer to their own."""
    leads = [
        log((theirs.timbre_gap(example, at) + 1e-6) / (own.timbre_gap(example, at) + 1e-6))
        for label in one.own.keys() & other.own.keys()
        for own, theirs in ((one.own[label], other.own[label]), (other.own[label], one.own[label]))
        for at, example in enumerate(own.examples)
    ]
    return bool(leads) and median(leads) < _TWINS
