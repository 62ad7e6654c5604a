"""FLAC, OGG, AIFF and their kin, through libsndfile, which takes far less memory than FFmpeg."""

import io
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO

import soundfile

from voice_oink.sound.decoded import PIECE, BrokenOff, Decoded, Frames, NotAudio

_MARKS = (b"fLaC", b"OggS", b"FORM", b"RIFF", b"RIFX", b"RF64", b"riff", b".snd", b"caff")
_FLAC_LENGTH = slice(22, 26)


class _Forwards(soundfile.SoundFile):  # type: ignore[misc]
    """soundfile seeks after every read, which fails in a FLAC file that states no length."""

    def seekable(self) -> bool:
        return False


class _FlacWithoutLength(io.RawIOBase):
    """A FLAC file with its stated length blanked, since decoding would stop at a wrong one."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._head = bytearray(file.read(_FLAC_LENGTH.stop))
        self._head[_FLAC_LENGTH] = bytes(4)
        file.seek(0)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        head = bytes(self._head[self._file.tell() :])
        content = self._file.read(len(buffer))
        buffer[: len(content)] = head[: len(content)] + content[len(head) :]
        return len(content)


def decode_sndfile(file: IO[bytes], closing: ExitStack) -> Decoded:
    mark = file.read(4)
    file.seek(0)
    if mark not in _MARKS:
        raise NotAudio
    try:
        sound = _Forwards(_FlacWithoutLength(file) if mark == b"fLaC" else file)
    except soundfile.SoundFileError as error:
        raise NotAudio from error
    closing.enter_context(sound)
    return Decoded(sound.samplerate, sound.channels, _pieces(sound))


def _pieces(sound: soundfile.SoundFile) -> Iterator[Frames]:
    try:
        while len(piece := sound.read(min(PIECE, sound.samplerate // 10), "float32", True)):
            yield piece
    except soundfile.SoundFileError as error:
        raise BrokenOff from error
