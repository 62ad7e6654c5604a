"""Other ways of saying a clip: drawn out, said again, or in a child's voice."""

import numpy as np

from bench.rooms import raised, span
from voice_oink.block import RATE, Samples

_GRAIN, _SEARCH = 480, 96  # 30 ms pieces, each moved by up to 6 ms to fit the one before.


def trimmed(clip: Samples) -> Samples:
    """The clip with little around its true onset and end, and faded there."""
    onset, end = span(clip)
    kept = clip[max(0, onset - RATE // 16) : end + RATE // 8].copy()
    fade = np.linspace(0, 1, 80, dtype=np.float32)
    kept[:80] *= fade
    kept[-80:] *= fade[::-1]
    return kept


def _retimed(clip: Samples, before: list[float], after: list[float]) -> Samples:
    """Move the moments `before` to `after` at the same pitch, by overlapping similar pieces."""
    hop, window = _GRAIN // 2, np.hanning(_GRAIN + 1)[:-1]
    padded = np.pad(clip, (_SEARCH + hop, 2 * _GRAIN + _SEARCH))
    result = np.zeros(int(after[-1]) + 2 * _GRAIN, np.float32)
    source = _SEARCH - hop
    for at in range(0, int(after[-1]) + hop, hop):
        first = int(np.interp(at, after, before))
        natural = padded[source + hop : source + hop + _GRAIN] if at else None
        near = padded[first : first + _GRAIN + 2 * _SEARCH]
        source = first + (_SEARCH if natural is None else int(np.correlate(near, natural).argmax()))
        result[at : at + _GRAIN] += padded[source : source + _GRAIN] * window
    return result[hop : hop + int(after[-1])]


def slowed(clip: Samples, ratio: float) -> Samples:
    return _retimed(clip, [0, len(clip)], [0, len(clip) * ratio])


def drawn_out(clip: Samples, seconds: float) -> Samples:
    """The loudest 160 ms, which is the vowel, held for `seconds` longer."""
    half = min(RATE * 80 // 1000, len(clip) // 4)
    level = np.cumsum(np.pad(clip.astype(float) ** 2, (1, 0)))
    first = int(np.argmax(level[2 * half :] - level[: -2 * half]))
    before = [0.0, first, first + 2 * half, len(clip) + 1]
    return _retimed(clip, before, [*before[:2], *(at + seconds * RATE for at in before[2:])])


def childlike(clip: Samples, ratio: float) -> Samples:
    """Pitch and formants `ratio` times higher, at the same length."""
    return slowed(raised(clip, ratio), ratio)


def repeated(clip: Samples, times: int, gap: float) -> Samples:
    onset, end = span(clip)
    step = end - onset + round(gap * RATE)
    result = np.zeros(len(clip) + step * (times - 1), np.float32)
    for time in range(times):
        result[time * step :][: len(clip)] += clip
    return result
