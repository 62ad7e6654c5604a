"""Opening a mixer's devices, opening them again when they come back, and closing them."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from time import perf_counter

from voice_oink.errors import OinkError
from voice_oink.sound.decoded import Frames
from voice_oink.sound.devices import (
    PERMISSION,
    SERVER_CLAIM,
    Device,
    default_speaker,
    find_again,
    microphones,
)
from voice_oink.sound.mixer import LOST_AFTER, Line
from voice_oink.sound.portaudio import Stream, StreamRefused, abandon
from voice_oink.sound.speaker import Speaker
from voice_oink.sound.track import Chunk

RETRY = 0.5
"""Seconds between tries at a device that has gone."""

RESCAN = 4.0
"""Seconds between searches for a newly plugged device, which interrupt the other devices."""

_CLOSING = 3.0


class Streams:
    """A driver may hang in any call, so all that follows `open` happens on a thread of its own."""

    def __init__(self, lines: Sequence[Line], speaker: Speaker | None, wake: Callable[[], None]):
        self._lines, self._speaker, self._wake = lines, speaker, wake
        self._streams: dict[Line | Speaker, Stream] = {}
        self._opened: dict[Line | Speaker, float] = {}
        self._closing = threading.Event()
        self._keeper = threading.Thread(target=self._keep, name="sound devices", daemon=True)

    def open(self) -> None:
        try:
            self._open_all()
        except BaseException:
            self._close_all()
            raise
        self._keeper.start()

    def close(self) -> None:
        self._closing.set()
        self._keeper.join(_CLOSING)
        if self._keeper.is_alive():
            abandon()

    def _open_all(self) -> None:
        for line, device in self._present().items():
            if not device:
                raise OinkError(f'The microphone "{line.device.name}" has gone. Plug it in again.')
            try:
                self._listen(line, device)
            except StreamRefused as refusal:
                raise OinkError(
                    f'The microphone "{device.name}" is busy or not permitted ({refusal}). '
                    f"Close other programs that use it, and {PERMISSION}."
                ) from refusal
        if self._speaker:
            try:
                if self._play_on(self._speaker):
                    self._speaker.problem = None
            except (StreamRefused, OinkError) as error:
                self._speaker.problem = f"With no speaker the game goes on in text. {error}"

    def _present(self) -> dict[Line, Device | None]:
        """Each line's device. Of two with one name, the one that is left is the working line's."""
        free = microphones() if self._lines else []
        found = {}
        for line in sorted(self._lines, key=lambda line: line.lost):
            found[line] = device = find_again(line.device, free)
            free = [other for other in free if other != device]
        return found

    def _listen(self, line: Line, device: Device) -> None:
        def copy(frames: Frames, after_loss: bool) -> None:
            line.chunks.append(Chunk(frames.take(line.channels, 1), perf_counter(), after_loss))
            self._wake()

        count = _channels_to_open(device, max(line.channels) + 1)
        line.broken = False
        self._adopt(line, Stream(device.number, line.device.rate, count, copy, _on_break(line)))

    def _play_on(self, speaker: Speaker) -> bool:
        if not (device := default_speaker()):
            return False
        speaker.connect(device.rate)
        channels = min(device.channels, 2)
        stream = Stream(
            device.number, device.rate, channels, speaker.fill, _on_break(speaker), output=True
        )
        speaker.latency = stream.latency
        self._adopt(speaker, stream)
        return True

    def _adopt(self, user: Line | Speaker, stream: Stream) -> None:
        self._streams[user], self._opened[user] = stream, perf_counter()

    def _keep(self) -> None:
        searched = perf_counter()
        while not self._closing.wait(RETRY):
            for user in [user for user in self._streams if self._is_dead(user)]:
                self._streams.pop(user).close()
            missing = any(line not in self._streams for line in self._lines)
            speaking = self._speaker and self._speaker.busy
            if missing and not speaking and perf_counter() - searched > RESCAN:
                self._close_all()  # PortAudio sees new devices only with every stream closed.
                searched = perf_counter()
            with suppress(OinkError):
                self._reopen()
        self._close_all()

    def _is_dead(self, user: Line | Speaker) -> bool:
        gone = user.lost if isinstance(user, Line) else bool(user.problem)
        return user.broken or (gone and perf_counter() - self._opened[user] > LOST_AFTER)

    def _reopen(self) -> None:
        if any(line not in self._streams for line in self._lines):
            for line, device in self._present().items():
                if device and line not in self._streams:
                    with suppress(StreamRefused):
                        self._listen(line, device)
        if self._speaker and self._speaker in self._opened and self._speaker not in self._streams:
            with suppress(StreamRefused):
                self._play_on(self._speaker)

    def _close_all(self) -> None:
        while self._streams:
            self._streams.popitem()[1].close()


def _on_break(user: Line | Speaker) -> Callable[[], None]:
    def mark() -> None:
        user.broken = True

    return mark


def _channels_to_open(device: Device, needed: int) -> int:
    """Sound servers mix a device down to fewer channels, which would put two players in one.

    Asked for more than there are, they leave the first ones as they are. They have no layout
    for an odd number.
    """
    wanted = max(needed + needed % 2, 6 if device.channels >= SERVER_CLAIM else 2)
    return max(needed, min(wanted, device.channels))
