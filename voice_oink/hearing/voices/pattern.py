"""One player's takes of one sound, studied so that a new sound can be held against them."""

from collections.abc import Sequence
from functools import partial
from statistics import median

import numpy as np

from voice_oink.block import Samples
from voice_oink.hearing.dsp.layers import Weights
from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.recognise.acoustic import Network
from voice_oink.hearing.voices.augmentation import in_a_room
from voice_oink.hearing.voices.features import Features, features_of
from voice_oink.hearing.voices.warp import Templates

_NEAREST_TAKES = np.array([0.5, 0.3, 0.2])  # One odd take can then neither make nor spoil a match.
_BESIDE_NEAREST = 1.25  # A guess at the most that one person's takes are beyond their nearest.
_VIEWS = (1.0, 0.7, 0.7)  # The say of each of a sound's timbres.
# From a calm speaker's to an excited one's.
_SPREADS = {"network": (0.6, 0.85), "spectra": (0.3, 0.7)}
_ALLOWED = 0.35  # Of the spread. With none, a bar refuses a shout, or else takes "no" for "go".


class Pattern:
    """Each take counts twice, as it was made and as if across a room, and the nearer stands."""

    def __init__(
        self, takes: Sequence[Samples], network: Network | None, shaping: Weights | None = None
    ) -> None:
        describe = partial(features_of, network=network, shaping=shaping)
        near = [describe(take) for take in takes]
        self.examples = [describe(in_a_room(take, at)) for at, take in enumerate(takes)]
        """The takes as they might come in a game."""
        self._shapes = Templates([one.shape for one in near + self.examples])
        views = zip(*(one.timbres for one in near + self.examples), strict=True)
        self._timbres = [Templates(runs) for runs in views]
        pitches = [one.pitch for one in near if one.pitch]
        self.pitch = median(pitches) if pitches else None
        self.apart = np.array([self._from_each(example) for example in self.examples])
        """How far each take is from each of the others."""
        np.fill_diagonal(self.apart, np.nan)
        self._spreads = _SPREADS["network" if network else "spectra"]

    @property
    def spread(self) -> float:
        """How much the takes, of which there must be two, differ. A team's come in pairs."""
        spread = float(np.nanmedian(self.apart))
        if len(self.apart) <= len(_NEAREST_TAKES):
            return spread
        return min(spread, _BESIDE_NEAREST * float(np.median(np.nanmin(self.apart, axis=1))))

    @property
    def allowance(self) -> float:
        """The part of a gap that is put down to how much this player's takes differ anyway."""
        return _ALLOWED * float(np.clip(self.spread, *self._spreads))

    def shape_gap(self, sound: Features, *, whole: bool = True) -> float:
        """About 0.6 for the same word again, and 1.2 for something quite different."""
        return float(_pooled(self._from_each(sound, whole=whole)))

    def timbre_gap(self, sound: Features, without: int | None = None) -> float:
        """How unlike these takes the voice is, perhaps leaving one of them out."""
        views = []
        for templates, run in zip(self._timbres, sound.timbres, strict=True):
            gaps = _nearer(templates.nearest(run))
            if without is not None and gaps.shape[1] > max(without, 1):
                gaps = np.delete(gaps, without, axis=1)
            views.append(np.log(np.average(_pooled(gaps), weights=run.weights) + 1e-6))
        return float(np.exp(np.average(views, weights=_VIEWS[: len(views)])))

    def _from_each(self, sound: Features, *, whole: bool = True) -> Matrix:
        return _nearer(self._shapes.distances(sound.shape, whole=whole))


def _nearer(gaps: Matrix) -> Matrix:
    return np.asarray(np.minimum(*np.split(gaps, 2, axis=-1)))


def _pooled(gaps: Matrix) -> Matrix:
    nearest = np.sort(gaps)[..., : len(_NEAREST_TAKES)]
    return np.asarray(np.average(nearest, axis=-1, weights=_NEAREST_TAKES[: nearest.shape[-1]]))
