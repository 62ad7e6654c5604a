"""Takes each microphone's own faults out of its signal: a DC offset and a delay."""

from collections.abc import Sequence

import numpy as np

from voice_oink.block import RATE, Samples
from voice_oink.hearing.dsp.spectra import CHUNK

_OFFSET_CHUNKS = 128  # Chunks: four seconds.


class DcBlocker:
    """Removes the constant offset that cheap sound cards add."""

    def __init__(self, channels: int) -> None:
        self._offset = np.zeros(channels, np.float32)
        self._chunks = 0
        self._averager = np.full(CHUNK, 1 / CHUNK, np.float32)

    def centred(self, chunk: Samples) -> Samples:
        mean = self._averager @ chunk
        sounding = mean != 0  # Lost audio is exact zeros, and must stay so to be known.
        self._chunks = min(self._chunks + 1, _OFFSET_CHUNKS)
        self._offset += (mean - self._offset) * sounding / self._chunks
        rows: Samples = np.subtract(chunk.T, (self._offset * sounding)[:, None], order="C")
        return rows.T  # Laid out by channel, as all that follows reads it.


class Delays:
    """Holds the prompt microphones back, so that all of them give the same moment together."""

    def __init__(self, seconds: Sequence[float]) -> None:
        delays = [round(delay * RATE) for delay in seconds]
        self.latest = max(delays, default=0)
        """How many samples late every microphone then is."""
        self._firsts = [delay - min(delays) for delay in delays]
        self._held = np.zeros((max(self._firsts, default=0), len(delays)), np.float32)

    def aligned(self, chunk: Samples) -> Samples:
        if not len(self._held):
            return chunk
        both = np.concatenate([self._held, chunk])
        self._held = both[CHUNK:]
        columns = [both[first : first + CHUNK, at] for at, first in enumerate(self._firsts)]
        return np.stack(columns, axis=1)
