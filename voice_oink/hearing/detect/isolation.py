"""Cuts one player's sound out of all that the microphones heard meanwhile."""

from dataclasses import dataclass

import numpy as np

from voice_oink.block import Samples
from voice_oink.hearing.detect.crosstalk import Crosstalk, held
from voice_oink.hearing.detect.cues import Surroundings
from voice_oink.hearing.detect.floor import NOISE_PEAKS
from voice_oink.hearing.detect.gate import Sound
from voice_oink.hearing.detect.onset import Outline, onset_of, outline_of
from voice_oink.hearing.detect.owner import Owner
from voice_oink.hearing.dsp.spectra import (
    CHUNK,
    HOP,
    SILENCE,
    VOICE,
    Power,
    Spectra,
    power_of,
    samples_of,
)

LEAD_IN = 24 * HOP
"""How much audio from before its onset goes with a sound (192 ms)."""
_NOISE_KEPT = 0.5  # Taking out more of the noise, or of a leak, takes the word's cues with it.
_LEAK_KEPT = 0.25  # The same for a leak. Both are guesses, which the networks were trained with.
_USUAL_LEAK = 0.25  # Of the most that a leak can be.

# Real calls under a rival's keep a share of 0.5 or more at -5 dB; leaks that open a gate lie
# around 0.5 at -8 dB. A sound is a leak below the line between the two.
_SHARE_WHEN_LEVEL = 0.3
_SHARE_A_DECIBEL = 0.04  # That line's slope.
_MOST_SHARE_ASKED = 0.9  # A guess: even a lone call shares a few bins with a leak.
_LEAST_DISTINCT = 0.1  # A guess at the least share of a sound that must be louder here than there.
SURELY_OWN_DB = 7.0  # A guess: no leak is this much louder than every other microphone.
_LIFTED_DB = 7.0  # A guess: a leak that comes this near to its source was lifted by its microphone.


@dataclass(frozen=True)
class Found:
    """One player's sound, with as little else in it as can be."""

    onset: int
    outline: Outline
    start: int
    cleaned: Samples
    """From `start`, which is `LEAD_IN` before the onset."""
    clarity: float
    """Decibels above the noise and the clatter."""
    over_echo: float
    """Decibels above what is left of the game's own voice."""
    over_rivals: float
    """Decibels above the loudest other microphone."""


def isolate(
    around: Surroundings,
    crosstalk: Crosstalk | None,
    owner: Owner | None,
    earliest: int,
    sound: Sound,
) -> Found | None:
    """The sound, which began no sooner than `earliest`, or None if it is a leak.

    Without an `owner` the gains are steady, and level and delay tell whose it is.
    """
    if owner and owner.leak:
        return None
    channel, loud = around.channel, around.loud
    power, noise = power_of(around.spectra), around.floor + around.residue
    above = np.maximum(power - noise * NOISE_PEAKS, 0)
    leak, over_rivals = np.zeros_like(power[:, channel]), np.inf
    if crosstalk:
        totals = above[loud, :, VOICE].sum(axis=(0, 2)) * crosstalk.evenness[:, 0]
        rival = max((other for other in range(len(totals)) if other != channel), key=totals.item)
        over_rivals = _decibels(totals[channel], totals[rival])
        if owner:  # Taken for a rival's voice, the sound's own lifted leak would be cut out of it.
            above[:, owner.silent & (totals * 10 ** (_LIFTED_DB / 10) > totals[channel])] = 0
        leak = crosstalk.leaks(held(above, np.zeros_like(above[0])))[:, channel]
        doubtful = not owner and over_rivals < SURELY_OWN_DB
        if doubtful and _is_leak(around, crosstalk, rival, above, leak):
            return None
    mine, power, noise = around.spectra[:, channel], power[:, channel] + SILENCE, noise[:, channel]
    own = np.maximum(above[:, channel] - leak, 0)
    own[:, : VOICE.start] = 0
    samples = around.samples[channel]
    outline = outline_of(samples, [power, own, leak, noise], around.start, earliest, sound)
    onset = onset_of(outline)
    level = own[loud, VOICE].sum(axis=1).mean()
    start = max(around.start, onset - LEAD_IN)
    return Found(
        onset=onset,
        outline=outline,
        start=start,
        cleaned=cleaned(mine, noise, leak, loud)[start - around.start :],
        clarity=_decibels(level, around.floor[channel, VOICE].sum() + sound.bustle),
        over_echo=_decibels(level, around.residue[loud, channel, VOICE].sum(axis=1).mean()),
        over_rivals=over_rivals,
    )


def cleaned(spectra: Spectra, noise: Power, leak: Power, loud: slice) -> Samples:
    """The audio to name a sound by. Outside its `loud` frames, no leak is spared."""
    power = power_of(spectra) + SILENCE
    kept = np.maximum(1 - leak / _USUAL_LEAK / power, 0)
    kept[loud] = np.maximum(1 - leak * _USUAL_LEAK / power, _LEAK_KEPT**2)[loud]
    kept *= np.maximum(1 - noise / power, _NOISE_KEPT**2)
    return samples_of(spectra * np.sqrt(kept))[CHUNK - HOP : HOP - CHUNK]


def _is_leak(
    around: Surroundings, crosstalk: Crosstalk, rival: int, above: Power, leak: Power
) -> bool:
    """The sound's delay between the microphones settles it if it can, and otherwise its level."""
    heard = above[around.loud, around.channel]
    own = np.maximum(heard - leak[around.loud], 0)
    strong = own > heard.max() / 3000
    origin = crosstalk.origin(around.channel, rival, around.spectra[around.loud], strong)
    if origin is not None:
        return origin == rival
    theirs = (
        above[around.loud, rival] * crosstalk.evenness[rival] / crosstalk.evenness[around.channel]
    )
    below = max(0, _decibels(theirs[:, VOICE].sum(), heard[:, VOICE].sum()))
    # Shares are of amplitude, not power, so that one harmonic can't settle it.
    total = np.sqrt(heard).sum() + SILENCE
    # Two microphones side by side hear all alike, and only the louder keeps the sound.
    if below and np.sqrt(heard[heard > 2 * theirs]).sum() / total < _LEAST_DISTINCT:
        return True
    asked = min(_SHARE_WHEN_LEVEL + _SHARE_A_DECIBEL * below, _MOST_SHARE_ASKED)
    return bool(np.sqrt(own).sum() / total < asked)


def _decibels(power: float, other: float) -> float:
    return float(10 * np.log10((power + SILENCE) / (other + SILENCE)))
