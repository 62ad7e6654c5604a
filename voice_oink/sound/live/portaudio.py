"""All calls to PortAudio. It may be missing, and it lists devices only when it starts."""

import atexit
import ctypes
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import perf_counter
from typing import Any

from voice_oink.app_control import explaining_blocks
from voice_oink.errors import OinkError
from voice_oink.sound.files.decoded import Frames

CALLBACK_SECONDS = 0.01
"""How much sound each callback has. Its arrival times the device, so it is short."""

BUFFER = 0.06
"""Seconds that a device's buffer holds: how long a callback may be kept waiting without a gap."""

HUNG_AFTER = 2.0
"""Seconds that a stream may take to close. MME waits one for a device that has gone."""

_LONGEST_CALL = 15.0  # Seconds. Listing many Bluetooth devices can take several.

_lock = threading.RLock()
_open_streams: set["Stream"] = set()


@contextmanager
def _alone() -> Iterator[None]:
    """PortAudio takes one call at a time."""
    if not _lock.acquire(timeout=_LONGEST_CALL):
        raise OinkError("A sound driver has stopped answering. Quit, and start the game again.")
    try:
        yield
    finally:
        _lock.release()


def library() -> Any:
    with _alone():
        try:
            with explaining_blocks():
                import sounddevice
        except OinkError:
            raise
        except Exception as error:  # OSError if it is missing, and its own if it can't start.
            raise OinkError(
                f"Microphones and the speaker need PortAudio ({error}). "
                "On Debian or Ubuntu: sudo apt install libportaudio2"
            ) from error
    return sounddevice


def list_devices() -> list[dict[str, Any]]:
    """PortAudio's devices, looked for afresh unless that would cut off an open stream."""
    with _alone():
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


def count_plugged_in() -> int:
    """How many microphones Windows has at this moment. Elsewhere, numbers don't shift."""
    count = 0
    if sys.platform == "win32":
        count = int(ctypes.windll.winmm.waveInGetNumDevs())
    return count


def abandon() -> None:
    """After a close that hung: don't let PortAudio's own tidying hang the program's exit too."""
    atexit.unregister(sys.modules["sounddevice"]._exit_handler)


class StreamRefused(Exception):
    """The device would not open. The message is PortAudio's reason."""


class Stream:
    """One running device. Its sound goes nowhere until `serve` is set."""

    def __init__(self, number: int, rate: int, channels: int, *, output: bool = False) -> None:
        self.serve: Callable[[Frames, bool], None] | None = None
        """Gets each chunk to copy or fill, and whether sound was lost before it."""
        self.broke: Callable[[], None] | None = None
        """Called if the driver ends the stream."""
        self._output = output
        self._called = perf_counter()
        self._closer: threading.Thread | None = None
        sounddevice = library()
        kind = sounddevice.OutputStream if output else sounddevice.InputStream
        with _alone():
            try:
                self._stream = kind(
                    device=number,
                    samplerate=rate,
                    channels=channels,
                    blocksize=round(rate * CALLBACK_SECONDS),
                    latency=BUFFER,
                    callback=self._call_back,
                    finished_callback=self._finish,
                )
                _open_streams.add(self)
                self._stream.start()
            except sounddevice.PortAudioError as error:
                self.close()
                raise StreamRefused(str(error.args[0]).rpartition(": ")[2]) from error
        self.latency: float = self._stream.latency

    @property
    def quiet_for(self) -> float:
        """Seconds since the driver last called."""
        return perf_counter() - self._called

    @property
    def hung(self) -> bool:
        return bool(self._closer and self._closer.is_alive())

    def close(self) -> None:
        """Close it on a thread of its own, because the driver may hang.

        PortAudio has taken the stream off its list by then, so the other devices can still be used.
        """
        self.serve = self.broke = None
        with suppress(OinkError), _alone():
            if self in _open_streams:
                _open_streams.remove(self)
                self._closer = threading.Thread(target=self._stream.close, daemon=True)
                self._closer.start()
                self._closer.join(HUNG_AFTER)
        if self.hung:
            abandon()

    def _call_back(self, chunk: Frames, _count: int, _time: object, flags: object) -> None:
        self._called = perf_counter()
        if serve := self.serve:
            serve(chunk, bool(flags))
        elif self._output:
            chunk.fill(0)

    def _finish(self) -> None:
        if broke := self.broke:
            broke()
