"""Audio to files. Samples on the 16-bit grid read back exactly, and no file is ever replaced."""

import errno
import wave
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from voice_oink.block import RATE, Samples

_LARGEST_WAV = 2**32 - 45
"""Bytes of sound. The header takes 44, and counts them all in 32 bits."""
_FLAC_CHANNELS = 8
"""The most that the format has."""


class GrowingWav:
    """A WAV file that is whole after every write, so that a kill loses nothing."""

    def __init__(self, path: Path, channels: int) -> None:
        self._file = path.open("xb")
        self._wav = wave.Wave_write(self._file)
        self._wav.setparams((channels, 2, RATE, 0, "NONE", ""))
        self._wav.writeframes(b"")  # The header.
        self._file.flush()

    def write(self, samples: Samples) -> None:
        frames = sixteen_bits(samples).tobytes()
        if self._file.tell() + len(frames) > _LARGEST_WAV:
            raise OSError(errno.EFBIG, "A WAV file ends at 4 GB")
        self._wav.writeframes(frames)  # It corrects the header's lengths each time.
        self._file.flush()

    def close(self) -> None:
        with self._file:
            self._wav.close()


def write_audio(stem: Path, channels: int, pieces: Iterable[Samples]) -> Path:
    """Write a short recording as FLAC, or as WAV where there are more channels than FLAC has."""
    import av  # 16 MB, which a live game needs only once a round is saved.

    # 24 bits keep a very quiet file as it was, and FLAC spends nothing on bits that go unused.
    kind, codec = ("flac", "flac") if channels <= _FLAC_CHANNELS else ("wav", "pcm_s24le")
    layout, content = f"{channels} channels", BytesIO()
    with av.open(content, "w", kind) as container:
        stream = container.add_stream(codec, RATE, layout=layout, format="s32")
        assert isinstance(stream, av.AudioStream)
        for samples in filter(len, pieces):
            numbers = _whole_numbers(samples, 24).astype(np.int32).reshape(1, -1) << 8
            frame = av.AudioFrame.from_ndarray(numbers, "s32", layout)
            frame.sample_rate = RATE
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    path = stem.with_suffix(f".{kind}")
    with path.open("xb") as file:
        file.write(content.getbuffer())
    return path


def on_16_bit_grid(samples: Samples) -> Samples:
    """Round live audio as a recording will, so that a replay hears exactly the same samples."""
    return _whole_numbers(np.nan_to_num(samples), 16) / np.float32(2**15)


def sixteen_bits(samples: Samples) -> NDArray[np.int16]:
    return _whole_numbers(samples, 16).astype("<i2")


def _whole_numbers(samples: Samples, bits: int) -> Samples:
    full = 2 ** (bits - 1)
    whole: Samples = np.clip(np.rint(samples * full), -full, full - 1)
    return whole
