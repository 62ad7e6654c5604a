"""Scenes as the table network's rows, each with what the network should say of it."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from bench import rooms
from numpy.typing import NDArray
from scipy.ndimage import binary_closing, maximum_filter1d

from training.doings import Cast
from training.mixes import Mix, scenes
from training.scenes import LENGTH, NOBODY, Scene, Sounded, Surroundings
from voice_oink.block import RATE
from voice_oink.hearing.detect.features import LIMIT, TICKS, TableFeatures, in_bands
from voice_oink.hearing.detect.table_network import ONSETS, OWN, SOUNDING, VOICE
from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.dsp.spectra import STEP, power_of, spectra_of

STEPS = LENGTH // STEP
ROW_UNIT, TARGET_UNIT = LIMIT / 127, 1 / 255
"""Both are kept in a byte."""
MATTERS = ONSETS.stop
"""The last target: whether the step counts, and it counts double for a sound's bands near one."""

_FADED = 100  # A sound is over when it is 20 dB under its peak: a room hides the rest.
_CLATTERS_ONSET = 0.15  # So that a knock is timed, and is never preferred to a voice.


@dataclass(frozen=True)
class Example:
    rows: NDArray[np.int8]
    targets: NDArray[np.uint8]


def table_examples(
    cast: Cast, around: Surroundings, seed: int, count: int, mix: Mix
) -> list[Example]:
    examples = []
    for scene in islice(scenes(cast, around, mix, np.random.default_rng(seed)), count):
        rows, targets = rows_of_scene(scene) / ROW_UNIT, _targets(scene) / TARGET_UNIT
        examples.append(Example(rows.round().astype(np.int8), targets.round().astype(np.uint8)))
    return examples


def rows_of_scene(scene: Scene) -> Matrix:
    count = len(scene.own)
    clocks = [0] * count if scene.in_step else list(range(count))
    return TableFeatures([scene.table.solo] * count, clocks, [0] * count).rows(scene.heard)


def _targets(scene: Scene) -> Matrix:
    count = len(scene.own)
    targets = np.zeros((STEPS, count, MATTERS + 1), np.float32)
    ticks = np.arange(STEPS * TICKS).reshape(STEPS, TICKS) + 0.5
    for owner, one in scene.sounds:
        if owner != NOBODY:
            steps, onsets = _sounding(one)
            targets[steps, owner, SOUNDING] = 1
            targets[steps, owner, VOICE] += one.clip.voice
            for onset in onsets:
                bell = np.exp(-0.5 * np.square(np.minimum(abs(ticks - onset * TICKS / STEP), 9)))
                share = 1 if one.clip.voice else _CLATTERS_ONSET
                targets[:, owner, ONSETS] += bell * share / np.sqrt(2 * np.pi)
    own, heard = (
        in_bands(power_of(spectra_of(np.pad(each, ((0, 0), (STEP, 0))))))
        for each in (scene.own, scene.heard.samples)
    )
    targets[:, :, OWN] = np.sqrt(np.maximum(own - in_bands(np.zeros(257, np.float32)), 0) / heard)
    near = maximum_filter1d(targets[:, :, SOUNDING], 37, axis=0, origin=6) > 0
    # Nothing tells a far voice from a player who sits far from a shared microphone.
    unknowable = scene.distant_voices[::STEP, None] & (count == 1 or not scene.table.solo)
    targets[:, :, MATTERS] = np.where(near, 1, 0.5 * ~unknowable)
    return targets.clip(0, 1)


def _sounding(one: Sounded) -> tuple[NDArray[np.intp], list[int]]:
    """The steps in which it is loud, and its onsets: the first, and any after a long pause."""
    start = one.onset - one.span[0]
    before = start % STEP
    clip = np.pad(one.clip.samples, (before, -(before + len(one.clip.samples)) % STEP))
    power = np.square(clip).reshape(-1, STEP).sum(axis=1)
    loud = power > power.max() / _FADED
    loud[(before + one.span[0]) // STEP : int(loud.argmax())] = True
    steps = np.flatnonzero(binary_closing(np.pad(loud, 3), np.ones(3))[3:-3])
    onsets = [one.onset]
    for step in steps[1:][np.diff(steps) * STEP > RATE // 5]:
        rise = clip[(step - 2) * STEP : (step + 4) * STEP]
        onsets.append(start - before + (step - 2) * STEP + rooms.span(rise)[0])
    steps += start // STEP
    return steps[(steps >= 0) & (steps < STEPS)], onsets
