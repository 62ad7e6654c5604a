"""The table network: for each microphone and step, whether its own player is sounding.

It is causal, and has the same weights for every microphone, so it takes any number of them. Each
layer looks back a few steps, and every other layer sees the largest values on the other
microphones. One layer is a slow weighted average, in which it can keep how loud each player
usually is. `scripts/train.py` makes its weights.

It judges each step twice: promptly, so that a verdict can follow a call's end at once, and again
later, when it has heard enough to say whose sound it was and exactly where that began.
"""

import numpy as np

from voice_oink.block import RATE
from voice_oink.hearing.detect.features import BANDS, TICKS, loudest_other
from voice_oink.hearing.dsp.layers import Weights
from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.dsp.spectra import STEP

PROMPT, LATE = 2, 10  # The steps that it hears past a step before each judgement: 32 and 160 ms.
LOOKS_BACK = (1, 2, 4, 8, 1, 2, 4, 8, 16, 1)  # Steps, for each layer. Together they span 0.75 s.
LAST_LOOKS_BACK = (PROMPT, 6, LATE)  # The output layer sees the steps that it judges.
SHARED = 48  # The values of each layer that other microphones see.
REMEMBERS_AFTER = 5  # The layer that the slow average follows.
FORGETS = STEP / RATE / 10  # In each step, so that the slow average covers about ten seconds.

# The log odds in one judgement. The prompt one comes first, and has no onsets.
SOUNDING, VOICE = 0, 1  # Its own player is making a sound; that sound is a voice.
OWN = slice(2, 2 + BANDS)  # The share of each band's amplitude that is that player's.
ONSETS = slice(OWN.stop, OWN.stop + TICKS)  # That a sound of theirs begins at each tick.
OUTPUTS = OWN.stop + ONSETS.stop


class TableNetwork:
    """Inside, each step of each microphone is a row of one matrix, which NumPy is quickest at."""

    def __init__(self, weights: Weights, microphones: int) -> None:
        self._layers = {
            name: (matrix, weights[f"{name}.bias"][None])
            for name, matrix in weights.items()
            if matrix.ndim == 2
        }
        self._microphones, width = microphones, len(weights["in.bias"])
        backs = (*LOOKS_BACK, max(LAST_LOOKS_BACK))
        self._pasts = [np.zeros((back * microphones, width), np.float32) for back in backs]
        self._sums = np.zeros((microphones, len(weights["keep.bias"])), np.float32)

    def judge(self, rows: Matrix) -> Matrix:
        """Take in the next (steps, microphones, features), and give the log odds for each."""
        values = self._linear("in", rows.reshape(-1, rows.shape[2]))
        count, by_step = len(values), (*rows.shape[:2], -1)
        for layer in range(len(LOOKS_BACK)):
            seen = [values, self._with_past(layer, values)[:count]]
            if layer % 2:
                others = loudest_other(values.reshape(by_step)[:, :, :SHARED], least=-1)
                seen.append(others.reshape(count, SHARED))
            values += self._two_layers(f"{layer}", seen)
            if layer == REMEMBERS_AFTER:
                values += self._linear("recall", self._remembered(values))
        joined = self._with_past(-1, values)
        earlier = [joined[(LATE - back) * self._microphones :][:count] for back in LAST_LOOKS_BACK]
        return self._two_layers("out", [values, *earlier]).reshape(by_step)

    def _with_past(self, layer: int, values: Matrix) -> Matrix:
        joined = np.concatenate([self._pasts[layer], values])
        self._pasts[layer] = joined[len(values) :]
        return joined

    def _remembered(self, values: Matrix) -> Matrix:
        """A running average, in which the network chooses how much each step counts."""
        added = self._linear("keep", values)
        half = added.shape[1] // 2
        says, kept = added[:, :half], added[:, half:]
        np.maximum(says, 0, out=says)
        kept *= says
        for step in added.reshape(-1, *self._sums.shape):
            step += self._sums * np.float32(1 - FORGETS)
            self._sums = step
        return np.asarray(kept / (says + 1))

    def _two_layers(self, name: str, seen: list[Matrix]) -> Matrix:
        hidden = self._linear(f"{name}.up", np.concatenate(seen, axis=1))
        return self._linear(f"{name}.down", np.maximum(hidden, 0, out=hidden))

    def _linear(self, name: str, values: Matrix) -> Matrix:
        matrix, bias = self._layers[name]
        result: Matrix = values.dot(matrix)
        result += bias
        return result
