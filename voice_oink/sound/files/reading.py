"""Audio files and pipes of any usual kind, streamed as blocks at `RATE`."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import IO, cast

import numpy as np
import soxr

from voice_oink.block import RATE, Block, Samples
from voice_oink.errors import OinkError
from voice_oink.sound.files.decoded import Copies, Decoded, Frames, Undecodable
from voice_oink.sound.waveform import Waveform

MOST_CHANNELS = 64
"""A large mixing desk's. Each pair of channels is compared, so there must be a limit."""
LOWEST_RATE, HIGHEST_RATE = 4_000, 768_000
"""Half a telephone's, and the highest that converters offer. Any other is damage."""
LONGEST_CLIP = 600
"""Seconds, for a file that is read whole. A streamed one may be any length."""

_LOUDEST = 2.0**16
"""Some programs write 16-bit numbers into float files. Anything larger is damage."""


class AudioFile:
    """An open recording, to be read once."""

    def __init__(self, name: str, decoded: Decoded, copies: Copies) -> None:
        self.name = name
        self.channels, self.rate = decoded.channels, decoded.rate
        self.damage: str | None = None
        """Once it has been read: a sentence saying where the file broke off, if it did."""
        self._decoded = decoded
        self._copies = copies

    def blocks(self, rate: int = RATE) -> Iterator[Block]:
        start = 0
        for samples in _resampled(self._pieces(), self.rate, rate, self.channels):
            if len(samples):
                yield Block(start, samples)
                start += len(samples)

    def _pieces(self) -> Iterator[Frames]:
        count = 0
        try:
            for piece in map(finite, self._decoded.pieces):
                self._copies.compare(piece)
                self._copies.silence(piece)
                count += len(piece)
                yield piece
        except Undecodable:
            seconds = count / self.rate
            self.damage = f"{self.name} breaks off after {seconds:.1f} s. Only that much was heard."
            if not count:
                raise _not_audio(self.name) from None


@contextmanager
def open_audio(
    path: Path | str, *, keep_copies: bool = False, speaker: int | None = None
) -> Iterator[AudioFile]:
    """Open a file, or standard input for "-".

    Copies of a microphone's channel are silenced, unless kept. The `speaker` channel is no
    microphone, and is never taken for a copy.
    """

    def copies(channels: int) -> Copies:
        return Copies(
            channels, (c for c in range(channels) if not keep_copies and c + 1 != speaker)
        )

    name = "Standard input" if str(path) == "-" else str(path)
    with ExitStack() as closing:
        file = _open(path, closing)
        try:
            audio = _begin(name, file, copies, closing)
        except Undecodable:
            raise _not_audio(name) from None
        yield audio


def read_clip(path: Path | str) -> Samples:
    return read_waveform(path, RATE).samples


def read_waveform(path: Path | str, rate: int | None = None) -> Waveform:
    """A whole short file in mono: its channels' mean, leaving out copies and silent ones."""
    pieces = []
    with open_audio(path) as audio:
        rate = rate or audio.rate
        for block in audio.blocks(rate):
            if block.end > LONGEST_CLIP * rate:
                raise OinkError(f"{path} is over {LONGEST_CLIP // 60} minutes. Give a short clip.")
            pieces.append(block.samples)
    whole = np.concatenate([np.zeros((0, audio.channels), np.float32), *pieces])
    return Waveform(whole.sum(axis=1) / max(1, int(whole.any(axis=0).sum())), rate)


def side_by_side(files: Sequence[AudioFile]) -> Iterator[Block]:
    """The files as one, their channels in order. Those that end early go on in silence."""
    sources = [file.blocks() for file in files]
    waiting = [np.zeros((0, file.channels), np.float32) for file in files]
    start = 0
    while True:
        for index, source in enumerate(sources):
            if not len(waiting[index]) and (block := next(source, None)):
                waiting[index] = block.samples
        count = min((len(samples) for samples in waiting if len(samples)), default=0)
        if not count:
            return
        silence = [np.zeros((count, file.channels), np.float32) for file in files]
        columns = [s[:count] if len(s) else none for s, none in zip(waiting, silence, strict=True)]
        yield Block(start, np.hstack(columns))
        waiting = [samples[count:] for samples in waiting]
        start += count


def _open(path: Path | str, closing: ExitStack) -> BufferedReader:
    if str(path) == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise OinkError('"-" means audio through a pipe, and there is none. Name a file.')
        return cast(BufferedReader, sys.stdin.buffer)
    try:
        return closing.enter_context(Path(path).open("rb"))
    except FileNotFoundError:
        raise OinkError(f"There is no file {path}. Check its name.") from None
    except (OSError, ValueError) as error:
        why = "it is a folder" if Path(path).is_dir() else getattr(error, "strerror", error)
        raise OinkError(f"Can't read {path}: {why}. Give an audio file.") from error


def _begin(
    name: str, file: BufferedReader, copies: Callable[[int], Copies], closing: ExitStack
) -> AudioFile:
    # FFmpeg takes 16 MB, which a live game never needs.
    from voice_oink.sound.files.ffmpeg import WAV_MARKS, decode, mended, skip_id3

    tagged = skip_id3(file)
    head = file.peek()
    wav, as_it_is = head.startswith(WAV_MARKS), mended(head) == head
    if wav and as_it_is and not file.seekable():
        # Heard as it comes, so its copies are judged by the sound so far.
        decoded = _within_limits(name, decode(file, closing))
        return AudioFile(name, decoded, copies(decoded.channels))
    whole: IO[bytes] = file
    # Other kinds in a pipe need to seek: an M4A keeps its index at the end.
    if not file.seekable() or not as_it_is or (wav and tagged):
        whole = closing.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        whole.write(mended(file.read(len(head))))
        shutil.copyfileobj(file, whole)
    # Read ahead until all channels have differed, which real microphones do at the first shout.
    # Two players who open with the very same clip are then not taken for one.
    with ExitStack() as first_look:
        decoded = _within_limits(name, decode(whole, first_look))
        found = copies(decoded.channels)
        with suppress(Undecodable):
            while found.in_doubt and (piece := next(decoded.pieces, None)) is not None:
                found.compare(finite(piece))
    return AudioFile(name, decode(whole, closing), found)


def _within_limits(name: str, decoded: Decoded) -> Decoded:
    if decoded.channels > MOST_CHANNELS:
        raise OinkError(
            f"{name} has {decoded.channels} channels, and the most is {MOST_CHANNELS}. "
            "Keep only the players' channels."
        )
    if not LOWEST_RATE <= decoded.rate <= HIGHEST_RATE:
        raise OinkError(
            f"{name} has a sample rate of {decoded.rate} Hz. "
            f"Convert it to one from {LOWEST_RATE} to {HIGHEST_RATE} Hz."
        )
    return decoded


def finite(piece: Frames) -> Frames:
    """A fresh copy, with silence in place of NaN and impossibly large samples."""
    return np.ascontiguousarray(np.where(np.abs(piece) <= _LOUDEST, piece, np.float32(0)))


def _resampled(pieces: Iterator[Frames], rate: int, to: int, channels: int) -> Iterator[Samples]:
    if rate == to:
        yield from pieces
        return
    resampler = soxr.ResampleStream(rate, to, channels)  # It takes out its own delay.
    yield from map(resampler.resample_chunk, pieces)
    yield resampler.resample_chunk(np.zeros((0, channels), np.float32), last=True)


def _not_audio(name: str) -> OinkError:
    return OinkError(f"{name} is not audio, or is damaged. Give WAV, FLAC, OGG, MP3, AIFF or M4A.")
