"""How late each microphone hears what the speaker played: a cross-correlation (GCC-PHAT)."""

import numpy as np

from voice_oink.block import RATE, Samples

WINDOW = 16384
"""Samples that are compared: a second, which holds a card's name however late it is heard."""

_RATE = RATE // 2  # Halved, to halve the work. A peak is still placed within 0.05 ms.
_SIZE = WINDOW  # Of the transform: twice the halved window, so that no lag wraps round.
_LAGS = np.arange(round(-0.3 * _RATE), round(0.8 * _RATE))
_BAND = slice(250 * _SIZE // _RATE, 3800 * _SIZE // _RATE)  # Small speakers carry little below.
_FRAME = 128  # 16 ms, over which loudness is evened.
_LOUDEST = 3.0  # Times the usual level. A shout over the announcer is turned down to this.
_FAINTEST = 0.2  # Of what was played. A fainter pitch comes back under the noise.
_PROMINENCE = 8.0  # Times the mean level of all lags. Unrelated speech and noise reach 6.
_NEAR = round(0.004 * _RATE)  # The table's own reflection comes within 4 ms.
_RIVAL = 0.75  # A second peak this high may be the true one: a chime's next note, or a wall.
# A sound that the window cuts off would end in a click, and one click matches any other.
_FADES = np.sin(np.pi / 2 * np.minimum(np.bartlett(WINDOW // 2) * 16, 1), dtype=np.float32) ** 2


def lags_of(heard: Samples, played: Samples) -> list[float | None]:
    """For each row of `heard`, its seconds behind `played`, or None if there is no clear match.

    Both are the same `WINDOW` of the clock.
    """
    sent = np.fft.rfft(_halved(played) * _FADES, _SIZE)[_BAND]
    sizes = np.abs(sent)
    cross = np.zeros((len(heard), _SIZE // 2 + 1), np.complex64)
    spectra = np.fft.rfft(_evened(_halved(heard)) * _FADES, _SIZE)[:, _BAND]
    weights = sent.conj() / (sizes + _FAINTEST * np.sqrt(np.square(sizes).mean()) + 1e-9)
    cross[:, _BAND] = spectra * weights / (np.abs(spectra) + np.float32(1e-9))
    # Either way up, because a microphone may be wired either way round.
    return [_peak(match) for match in np.abs(np.fft.irfft(cross)[:, _LAGS])]


def _halved(samples: Samples) -> Samples:
    return samples[..., ::2] + samples[..., 1::2]


def _evened(rows: Samples) -> Samples:
    frames = rows.reshape(len(rows), -1, _FRAME)
    levels = frames.std(axis=2, keepdims=True)
    most = _LOUDEST * np.median(levels, axis=1, keepdims=True) + levels.max() / 1000 + 1e-9
    return np.asarray(frames / np.maximum(levels, most), np.float32).reshape(rows.shape)


def _peak(match: Samples) -> float | None:
    at = 1 + int(match[1:-1].argmax())
    before, top, after = match[at - 1 : at + 2].tolist()
    rival = max(match[: max(1, at - _NEAR)].max(), match[at + _NEAR :].max(initial=0))
    if top <= _PROMINENCE * np.sqrt(match @ match / len(match)) or rival > _RIVAL * top:
        return None
    between = (after - before) / (2 * max(2 * top - before - after, top / 4))
    return float(_LAGS[at] + between) / _RATE
