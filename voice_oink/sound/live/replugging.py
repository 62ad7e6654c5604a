"""Finds each player's microphone after some were plugged in or out, by name or by a shout."""

from collections import deque
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from voice_oink.sound.files.decoded import Frames
from voice_oink.sound.live.device_feed import DeviceFeed
from voice_oink.sound.live.device_names import possible_names, same_name
from voice_oink.sound.live.devices import Device
from voice_oink.sound.live.portaudio import Stream
from voice_oink.sound.live.trouble import Fault

_CHUNKS = 8  # A shout fills this many chunks between two looks. A click or a knock doesn't.
_LOUD = 1e-4  # Power: 40 dB below full scale, which is above talk across a table.
_ABOVE_NOISE = 10.0  # 10 dB. Like the other levels here, reasoned and not measured.
_ABOVE_OTHERS = 4.0  # 6 dB. A microphone a hand's width away beats one at arm's length by more.


def follow(stayed: Sequence[Device], now: Sequence[Device]) -> list[Device | None]:
    """Where each device that was never unplugged is now, or None if that can't be known.

    Twins keep their order, unless one has joined them or become the system's input.
    """
    return [_follow(device, stayed, now) for device in stayed]


def candidates(device: Device, missing: Sequence[Device], free: Sequence[Device]) -> list[Device]:
    """Which of the `free` devices may be this one of the `missing`.

    Its old name proves nothing, because another of its make may have been put in its socket.
    """
    named = {one.known_as: one for one in free}
    names = possible_names(device.known_as, [one.known_as for one in missing], named)
    return [named[name] for name in names]


def _follow(device: Device, stayed: Sequence[Device], now: Sequence[Device]) -> Device | None:
    before, after = _namesakes(device, stayed), _namesakes(device, now)
    if len(before) == len(after) == 1:
        return after[0]
    if [one.default for one in before] == [one.default for one in after]:
        return after[before.index(device)]
    return None


def _namesakes(device: Device, among: Sequence[Device]) -> list[Device]:
    alike = (other for other in among if same_name(device.known_as, other.known_as))
    return sorted(alike, key=lambda other: other.number)


class RollCall:
    """Tells identical microphones apart: each feed's owner in turn shouts into their own."""

    def __init__(self, feeds: Sequence[DeviceFeed], streams: Mapping[Stream, Device]) -> None:
        self.feeds, self.streams = feeds, streams
        self.claimed: list[Stream] = []
        """In the order of `feeds`."""
        self._powers = [deque[float]() for _ in streams]
        self._noise = np.full(len(streams), np.inf)
        self._after_a_pause = False
        for stream, powers in zip(streams, self._powers, strict=True):
            stream.serve = partial(_measure, powers)

    @property
    def done(self) -> bool:
        return len(self.claimed) == len(self.feeds)

    def look(self, *, announcing: bool) -> None:
        """Judge the sound since the last look, and mark whose turn it is."""
        self._listen(announcing)
        for place, feed in enumerate(self.feeds):
            feed.fault = Fault.ASKED if place == len(self.claimed) else Fault.MIXED_UP
            feed.broken = True

    def _listen(self, announcing: bool) -> None:
        """Ignore the announcer, and the rest of the last shout."""
        heard = [sorted(powers.popleft() for _ in range(len(powers))) for powers in self._powers]
        if min(map(len, heard)) < _CHUNKS:
            return
        levels = np.array([powers[-_CHUNKS] for powers in heard])
        self._noise = np.minimum(self._noise, levels)
        second, first = np.argsort(levels)[-2:]
        loud = levels[first] > max(_LOUD, _ABOVE_NOISE * self._noise[first])
        clear = levels[first] > _ABOVE_OTHERS * levels[second]
        if loud and clear and self._after_a_pause and not announcing:
            stream = list(self.streams)[first]
            # Two owners at one microphone: one of them spoke out of turn, so all begin again.
            self.claimed = [] if stream in self.claimed else [*self.claimed, stream]
        self._after_a_pause = not loud and not announcing


def _measure(powers: deque[float], frames: Frames, _after_loss: bool) -> None:
    powers.append(float(frames.var(axis=0).max()))
