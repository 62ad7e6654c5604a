"""What the two small networks are shown of a sound: a row for each 30 ms.

Vosk's acoustic network is run over the sound once, and both read its hidden layers.
"""

import numpy as np

from voice_oink.block import Samples
from voice_oink.hearing.dsp.mel import BEST_PEAK, MEL_HOP, Matrix, cepstra
from voice_oink.hearing.recognise.acoustic import Network
from voice_oink.hearing.recognise.lexicon import SOUNDS

WARPS = (1.0, 1.2)
"""Each sound is heard twice: as an adult's, and as a child's."""
_FRAMES_A_ROW = 3  # As many as Vosk's network takes for each of its own.
ROW = _FRAMES_A_ROW * MEL_HOP
"""Samples."""
# On the lower layers the phone network learnt to tell synthetic voices from real ones. The call
# network needs them, since the higher ones make little of a bleat.
_HIGH_LAYERS, _LOW_LAYERS = (9, 11), (5, 7)
PHONETIC = slice(len(WARPS) * (2 * 96 + 192 + 2 * SOUNDS))
"""The columns that the phone network reads. Each warp's part ends with Vosk's own phones."""
_CEPSTRA = 20  # Enough for formants, and too few to show what made the voice.
_TAIL = 1600  # 100 ms of quiet, so that the model hears the word end. A guess.
# 58 dB under the peak, a guess. RandomState's numbers are frozen, which a replay relies on.
_HISS = np.random.RandomState(0).normal(0, 5e-4, 8192).astype(np.float32)


def prepared(sound: Samples, *, ended: bool = True) -> Samples:
    """At one level, and over a faint hiss, because the model never met digital silence."""
    level = np.pad(
        sound * np.float32(BEST_PEAK / (np.abs(sound).max() + 1e-12)), (0, _TAIL * ended)
    )
    return level + np.resize(_HISS, len(level))


def rows_of(network: Network, sound: Samples) -> Matrix:
    """Of a prepared sound. After the layers come a rough spectrum, and each frame's level."""
    frames = cepstra(sound, WARPS)
    hidden = network.hidden(frames)
    high = [*(hidden.bottlenecks[layer] for layer in _HIGH_LAYERS), hidden.summary, hidden.phones]
    low = [hidden.bottlenecks[layer] for layer in _LOW_LAYERS]
    count = len(hidden.phones)
    threes = frames[:, 0].take(np.arange(count * _FRAMES_A_ROW) - 1, axis=0, mode="clip")
    threes = threes.reshape(count, _FRAMES_A_ROW, -1)
    layers = (np.concatenate(part, axis=2).reshape(count, -1) for part in (high, low))
    return np.hstack([*layers, threes[:, :, :_CEPSTRA].mean(axis=1), threes[:, :, 0]])
