"""What the two small networks are shown of a sound: a row for each 30 ms.

Vosk's acoustic network is run over the sound once, and both read its hidden layers.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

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
_FLUTTERS = 15  # The level is taken so many times in a row: every 2 ms.
_ROW_WINDOW, _PADDED = np.hanning(ROW).astype(np.float32), 768  # Room for the longest period.
_PERIODS = slice(11, 230)  # Samples: from a chirp at 1,450 Hz to a growl at 70.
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
    """Of a prepared sound. After the layers come a rough spectrum, the level and the pitch."""
    frames = cepstra(sound, WARPS)
    hidden = network.hidden(frames)
    high = [*(hidden.bottlenecks[layer] for layer in _HIGH_LAYERS), hidden.summary, hidden.phones]
    low = [hidden.bottlenecks[layer] for layer in _LOW_LAYERS]
    count = len(hidden.phones)
    threes = frames[:, 0].take(np.arange(count * _FRAMES_A_ROW) - 1, axis=0, mode="clip")
    threes = threes.reshape(count, _FRAMES_A_ROW, -1)
    layers = (np.concatenate(part, axis=2).reshape(count, -1) for part in (high, low))
    spectrum = threes[:, :, :_CEPSTRA].mean(axis=1)
    return np.hstack([*layers, spectrum, threes[:, :, 0], *_source(sound, count)], dtype=np.float32)


def _source(sound: Samples, count: int) -> list[Matrix]:
    """What a speech model throws away: the pitch, how steady it is, and a snort's flutter."""
    padded = np.pad(sound, (0, (count + 1) * ROW))
    frames = sliding_window_view(padded, ROW)[: count * ROW : ROW]
    ticks = (
        np.square(np.diff(frames, prepend=frames[:, :1])).reshape(count, _FLUTTERS, -1).sum(axis=2)
    )
    flutter = np.log(ticks / (ticks.mean(axis=1, keepdims=True) + 1e-9) + 0.01)
    echoes = np.fft.irfft(np.abs(np.fft.rfft(frames * _ROW_WINDOW, _PADDED, norm="ortho")) ** 1.5)
    likeness = echoes[:, _PERIODS] / (echoes[:, :1] + 1e-12)
    pitch = np.log(likeness.argmax(axis=1, keepdims=True) + _PERIODS.start)
    return [flutter, pitch, likeness.max(axis=1, keepdims=True)]
