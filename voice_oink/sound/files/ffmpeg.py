"""Decoding with FFmpeg, through PyAV, and the repairs that keep a file's times right."""

import errno
import re
from collections.abc import Iterator
from contextlib import ExitStack
from io import BufferedReader
from itertools import chain, groupby
from typing import IO, Any

import av
from av.audio.codeccontext import AudioCodecContext
from av.audio.frame import AudioFrame

from voice_oink.sound.files.decoded import Decoded, Frames, Undecodable, at_full_scale

WAV_MARKS = (b"RIFF", b"RIFX", b"RF64")

_KINDS = {"format_whitelist": "aac,aiff,amr,asf,au,caf,flac,iff,matroska,mov,mp3,ogg,w64,wav"}
"""No playlists: those would have FFmpeg open other files, or the network."""
_WAV = _KINDS | {"ignore_length": "1"}
"""Recorders that were killed, or wrote to a pipe, leave a wrong length in a WAV's header."""
_AT_ONCE = {"probesize": "32", "max_probe_packets": "1"}
"""The least that FFmpeg allows. It would study seconds of a pipe before it gave any."""

# Before version 19, which has no such option, PyAV refuses a file whose tags are not UTF-8.
_ANY_TAGS: dict[str, Any] = (
    {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
)

_USUAL_DELAY = {"mp3float": 1105, "aac": 1024}
"""Frames of silence that LAME and FFmpeg's AAC encoder put first. FFmpeg skips only what a file
states: bare streams and fragmented MP4 state none, and some MP3 writers too little."""

_OGG_ORDER = ("FL", "FC", "FR", "SL", "SR", "BL", "BR", "BC", "LFE")
"""How Ogg stores up to eight channels. FFmpeg sorts them as loudspeakers, but they are players."""

_TAG = re.compile(rb"ID3|TAG|APETAGEX")
"""How the tags begin that end up in the middle when MP3 or AAC files are joined."""

_WAV_TAG = re.compile(rb"\0?(ID3|TAG|LIST|id3 |[A-Za-z_][\w ]{3}...\0)", re.DOTALL)
"""A usual name, or any name and a size under 16 MB, which audio data seldom matches."""

_WAV_LENGTH = re.compile(rb"data(....)", re.DOTALL)
"""FFmpeg tells the length that a WAV claims only where it can see the file's size."""


class _File:
    """The file, failing a seek as C does. PyAV would print an exception's traceback."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.name, self.read, self.tell = str(file.name), file.read, file.tell

    def seek(self, offset: int, whence: int) -> int:
        try:
            return self._file.seek(offset, whence)
        except OSError:
            return -errno.EINVAL


class _Pipe:
    """Gives what has come so far. PyAV would lose a Ctrl-C, so that is raised on closing."""

    def __init__(self, pipe: BufferedReader, closing: ExitStack) -> None:
        self._pipe = pipe
        self._interrupt: BaseException | None = None
        closing.callback(self._close)

    def read(self, size: int) -> bytes:
        try:
            return b"" if self._interrupt else self._pipe.read1(size)
        except (KeyboardInterrupt, SystemExit) as interrupt:
            self._interrupt = interrupt
            return b""

    def _close(self) -> None:
        if self._interrupt:
            raise self._interrupt


def skip_id3(file: BufferedReader) -> bool:
    """Go past a tag that a music library has put in front. FFmpeg opens no WAV that has one."""
    if not file.peek().startswith(b"ID3"):
        return False
    head = file.read(10).ljust(10)
    size = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(head[:5:-1]))
    file.read(size + 10 * bool(head[5] & 0x10))  # That flag adds a footer.
    return True


def mended(head: bytes) -> bytes:
    """A file's first bytes, without two common errors for which FFmpeg would refuse all of it."""
    if head.startswith(b"FORM"):  # A killed recorder leaves an AIFF's length at zero.
        return re.sub(rb"SSND\0\0\0[\0\x08]", b"SSND\x7f\xff\xff\xff", head, count=1)
    if head.startswith(b"RIFF"):  # A list of tags with no room for its own type.
        return re.sub(rb"LIST(?=[\0-\3]\0\0\0)", b"JUNK", head, count=1)
    return head


def decode(file: IO[bytes], closing: ExitStack) -> Decoded:
    """Begin on a file of any kind, or on a pipe of WAV."""
    length = None
    try:
        if isinstance(file, BufferedReader) and not file.seekable():
            length = _WAV_LENGTH.search(file.peek())
            pipe = _Pipe(file, closing)
            container = av.open(pipe, "r", "wav", None, _WAV | _AT_ONCE, **_ANY_TAGS)
        else:
            file.seek(0)
            options = _WAV if file.read(4) in WAV_MARKS else _KINDS  # PyAV warns of unused ones.
            file.seek(0)
            container = av.open(_File(file), "r", None, None, options, **_ANY_TAGS)
        stream = closing.enter_context(container).streams.audio[0]
        if not (codec := stream.codec_context):
            raise Undecodable
        packets = container.demux(stream)
        if container.format.name == "wav":
            size = int.from_bytes(length[1], "little") if length else 0
            claimed = stream.duration or 8 * size * codec.sample_rate // (codec.bit_rate or 1)
            packets = _before_tags(packets, claimed, codec.name)
        opening = next(packets)
        frames = _frames(chain([opening], packets), codec)
        first = next(frames, None)
    except (av.FFmpegError, OSError, IndexError, StopIteration) as error:
        raise Undecodable from error
    if first is None:
        if container.format.name not in ("wav", "aiff", "flac") or not codec.sample_rate:
            raise Undecodable
        # The recorder was stopped before its first sound.
        return Decoded(codec.sample_rate, codec.layout.nb_channels, iter(()))
    skipped = (first.time or 0) - (opening.pts or 0) * float(stream.time_base or 0)
    delay = _USUAL_DELAY.get(codec.name, 0) - round(skipped * first.sample_rate)
    pieces: Iterator[Frames] = map(_samples, _like(first, chain([first], frames)))
    names = [channel.name for channel in first.layout.channels]
    if container.format.name == "ogg" and set(names) <= set(_OGG_ORDER):
        order = [names.index(name) for name in _OGG_ORDER if name in names]
        pieces = (piece[:, order] for piece in pieces)
    return Decoded(first.sample_rate, len(names), _without_first(max(0, delay), pieces))


def _before_tags(packets: Iterator[Any], claimed: int, codec: str) -> Iterator[Any]:
    """A WAV's sound goes on past the frames that its header claims, unless tags follow there."""
    packets = (packet for packet in packets if packet.duration or not packet.size)  # Whole frames.
    for packet in packets:
        if not (claimed and packet.size and 0 <= claimed - packet.pts <= packet.duration):
            yield packet
        elif not codec.startswith("pcm"):
            yield from (packet, None)  # Tags can't be told from compressed sound.
            return
        else:
            end = (claimed - packet.pts) * (packet.size // packet.duration)
            following = next(packets)
            if _WAV_TAG.match(bytes(packet) + bytes(following), end):
                yield av.Packet(bytes(packet)[:end]) if end else None
                return
            yield from (packet, following)


def _frames(packets: Iterator[Any], codec: AudioCodecContext) -> Iterator[AudioFrame]:
    joinable, joined = codec.name in _USUAL_DELAY, False
    try:
        for packet in packets:
            try:
                yield from codec.decode(packet)
            except av.InvalidDataError:
                # A tag with a picture in it comes as many packets, among which some may decode.
                joined |= joinable and bool(_TAG.search(bytes(packet)))
                if not joined:
                    raise
    except av.FFmpegError as error:
        raise Undecodable from error


def _like(first: AudioFrame, frames: Iterator[AudioFrame]) -> Iterator[AudioFrame]:
    """The parts of a joined file may differ in their rates and channels."""

    def shape(frame: AudioFrame) -> tuple[int, int]:
        return frame.sample_rate, frame.layout.nb_channels

    for its_shape, part in groupby(frames, shape):
        if its_shape == shape(first):
            yield from part
        else:
            resampler = av.AudioResampler("flt", first.layout, first.sample_rate)
            yield from chain.from_iterable(map(resampler.resample, chain(part, [None])))


def _samples(frame: AudioFrame) -> Frames:
    raw = frame.to_ndarray()
    return at_full_scale(raw.T if frame.format.is_planar else raw.reshape(frame.samples, -1))


def _without_first(count: int, pieces: Iterator[Frames]) -> Iterator[Frames]:
    for piece in pieces:
        yield piece[count:]
        count = max(0, count - len(piece))
