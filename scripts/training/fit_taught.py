"""Fits the score of a taught sound, which voices/profile.py gives, on real people's takes."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from bench import rooms
from bench.corpus import TRAIN, recordings
from scipy.optimize import minimize
from scipy.signal import fftconvolve

from training.chance import pick
from training.episodes import vosks_network
from training.scenes import Surroundings
from voice_oink.block import RATE, Samples
from voice_oink.hearing.detect.tape import LEAD_IN
from voice_oink.hearing.dsp.layers import Weights
from voice_oink.hearing.voices.features import features_of
from voice_oink.hearing.voices.profile import Profile
from voice_oink.hearing.voices.takes import Flaw, trim
from voice_oink.hearing.voices.voice import Voice
from voice_oink.table.audio.acoustics import gain, path_through

_PLAYERS, _TRIES = 220, 16


def taught_weights(audio: Path, around: Surroundings) -> Weights:
    """A logistic regression. Half of the sounds that it is shown were never taught."""
    rows = np.array(list(_matches(audio, around, np.random.default_rng(0))))
    cues, sign = rows[:, :-1], 2 * rows[:, -1] - 1

    def loss(weights: np.ndarray) -> float:
        return float(np.logaddexp(0, -sign * (cues @ weights)).mean() + 1e-6 * weights @ weights)

    return {"taught": minimize(loss, np.zeros(cues.shape[1])).x.astype(np.float32)}


def _matches(audio: Path, around: Surroundings, rng: np.random.Generator) -> Iterator[list[float]]:
    people: dict[str, dict[str, list[Samples]]] = defaultdict(lambda: defaultdict(list))
    for one in recordings(audio, TRAIN, "arabic", "takes"):
        if not isinstance(take := trim(one.samples), Flaw):
            people[one.speaker][one.text].append(take)
    for _ in range(_PLAYERS):
        theirs = people[pick(sorted(people), rng)]
        words = rng.permutation([word for word in theirs if len(theirs[word]) > 3]).tolist()
        count, takes = int(rng.integers(1, min(8, len(words)))), int(rng.integers(2, 4))
        voice = Voice("", {word: tuple(theirs[word][:takes]) for word in words[:count]})
        profile = Profile(voice, vosks_network())
        for at in range(_TRIES):
            word = pick(words[:count] if at % 2 else words[count:], rng)
            heard = _in_a_room(pick(theirs[word][takes:], rng), around, rng)
            if match := profile.match(features_of(heard, vosks_network(), LEAD_IN)):
                yield [*match.cues, match.label == word]


def _in_a_room(take: Samples, around: Surroundings, rng: np.random.Generator) -> Samples:
    onset, end = rooms.span(take)
    dry = np.pad(take, (LEAD_IN, RATE))[onset : end + LEAD_IN + RATE // 8]
    path = path_through(pick(around.tails, rng)[: RATE // 2], rng.uniform(2, 20), rng)
    noise = rooms.noise(len(dry), rng, around.tones) * rooms.loudness(dry)
    return np.asarray(fftconvolve(dry, path)[: len(dry)] + noise * gain(-rng.uniform(14, 40)), "f4")
