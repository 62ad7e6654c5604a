"""Fits the score of a taught sound, which voices/profile.py gives.

Its players are tuning speakers, whom the shape network has not met.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from bench.corpus import TUNE

from training.episodes import vosks_network
from training.regression import logistic_weights
from training.retakes import SOUNDS, Retakes, players
from voice_oink.hearing.detect.tape import LEAD_IN
from voice_oink.hearing.dsp.layers import Weights
from voice_oink.hearing.recognise.acoustic import Network
from voice_oink.hearing.voices.augmentation import slower
from voice_oink.hearing.voices.features import features_of
from voice_oink.hearing.voices.pattern import Pattern
from voice_oink.hearing.voices.profile import cues_of

_PLAYERS = 70
_TAKES_GIVEN = (3, 2, 3, 1, 2)


def taught_weights(audio: Path, shaping: Weights) -> Weights:
    """With the acoustic network, and without: spectra alone can follow only a calm player."""
    weights = {}
    for name, network in (("network", vosks_network()), ("spectra", None)):
        everybody = players(audio, TUNE, 0, _PLAYERS, calm=not network)
        weights[name] = logistic_weights(list(_rows(everybody, network, shaping)))
    return weights


def _rows(
    everybody: Iterable[Sequence[Retakes]], network: Network | None, shaping: Weights
) -> Iterator[list[float]]:
    """Two in three sounds heard were never taught. One that was is held against its own takes."""
    rng = np.random.default_rng(0)
    for number, player in enumerate(everybody):
        given = [one.taught[: _TAKES_GIVEN[number % len(_TAKES_GIVEN)]] for one in player]
        paired = [takes if len(takes) > 1 else [*takes, slower(takes[0])] for takes in given]
        patterns = [Pattern(takes, network, shaping) for takes in paired]
        for said, sound in enumerate(player):
            others = np.delete(np.arange(len(player)), said)
            for take in sound.played:
                heard = features_of(take, network, LEAD_IN, shaping)
                gaps = np.array([pattern.shape_gap(heard) for pattern in patterns])
                for count in range(1, SOUNDS):
                    taught = rng.permutation(others)[:count]
                    wrong = cues_of(gaps[taught], [patterns[at] for at in taught])
                    yield from 2 * [[*cues, 0] for cues in wrong]
                    taught[0] = said
                    yield [*cues_of(gaps[taught], [patterns[at] for at in taught])[0], 1]
