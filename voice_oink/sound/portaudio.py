"""The door to PortAudio, which may be missing, and which lists devices only when it starts."""

import atexit
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from voice_oink.errors import OinkError
from voice_oink.sound.decoded import Frames

CHUNK = 0.01
"""Seconds of sound in each callback."""

BUFFER = 0.06
"""Seconds that a device's buffer holds: how long a callback may be kept waiting without a gap."""

_lock = threading.RLock()
_open_streams: set["Stream"] = set()


def library() -> Any:
    try:
        with _lock:
            import sounddevice
    except Exception as error:  # OSError if it is missing, and its own error if it can't start.
        raise OinkError(
            f"Microphones and the speaker need PortAudio ({error}). "
            "On Debian or Ubuntu: sudo apt install libportaudio2"
        ) from error
    return sounddevice


def list_devices() -> list[dict[str, Any]]:
    """PortAudio's devices, looked for afresh unless that would cut off an open stream."""
    with _lock:
        fresh = "sounddevice" not in sys.modules
        sounddevice = library()
        try:
            if not fresh and not _open_streams:
                # Private, but what sounddevice's author advises: there is no other way to rescan.
                with suppress(sounddevice.PortAudioError):
                    sounddevice._terminate()
                sounddevice._initialize()
            hosts = sounddevice.query_hostapis()
            default_input, default_output = sounddevice.default.device
            return [
                {
                    **device,
                    "host": hosts[device["hostapi"]]["name"],
                    "default_input": device["index"] == default_input,
                    "default_output": device["index"] == default_output,
                }
                for device in sounddevice.query_devices()
            ]
        except sounddevice.PortAudioError as error:
            raise OinkError(f"PortAudio can't start ({error}). Restart the machine.") from error


def abandon() -> None:
    """After a close that hung: don't let PortAudio's own tidying hang the program's exit too."""
    atexit.unregister(sys.modules["sounddevice"]._exit_handler)


class StreamRefused(Exception):
    """The device would not open. The message is PortAudio's reason."""


class Stream:
    """One running device.

    `serve` gets each chunk to copy or fill, and whether sound was lost before it. `broke` is
    called if the driver ends the stream.
    """

    def __init__(
        self,
        number: int,
        rate: int,
        channels: int,
        serve: Callable[[Frames, bool], None],
        broke: Callable[[], None],
        *,
        output: bool = False,
    ) -> None:
        sounddevice = library()
        kind = sounddevice.OutputStream if output else sounddevice.InputStream
        self._closed = False
        self._stream = None
        with _lock:
            try:
                self._stream = kind(
                    device=number,
                    samplerate=rate,
                    channels=channels,
                    blocksize=round(rate * CHUNK),
                    latency=BUFFER,
                    callback=lambda chunk, _count, _time, flags: serve(chunk, bool(flags)),
                    finished_callback=lambda: None if self._closed else broke(),
                )
                _open_streams.add(self)
                self._stream.start()
            except sounddevice.PortAudioError as error:
                self.close()
                raise StreamRefused(str(error.args[0]).rpartition(": ")[2]) from error
        self.latency: float = self._stream.latency

    def close(self) -> None:
        self._closed = True
        with _lock:
            if self in _open_streams and self._stream:
                self._stream.close()
                _open_streams.remove(self)
