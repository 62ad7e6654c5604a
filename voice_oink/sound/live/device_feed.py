"""A sound card as one of the mixer's feeds: its sound, and whether it is lost, muted or mono."""

from collections import deque
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from voice_oink.block import RATE, Block, Samples
from voice_oink.sound.files.decoded import ALIKE
from voice_oink.sound.live.clock import LONGEST_GAP, Clock
from voice_oink.sound.live.device_track import Delivery, DeviceTrack
from voice_oink.sound.live.devices import PERMISSION, STEREO, Device, Input
from voice_oink.sound.live.portaudio import CALLBACK_SECONDS
from voice_oink.sound.live.trouble import Fault, Trouble

LOST_AFTER = 3.0
"""Seconds without a chunk. The clock stands still meanwhile, so no other player gets ahead."""

_OUT_OF_PLAY = {
    Fault.LOST: "has stopped. Plug it in again.",
    Fault.HUNG: "has a driver that hangs. Play on without it, or quit and start again.",
    Fault.MIXED_UP: "can't be told from another. Keep quiet until it is asked for.",
    Fault.ASKED: "can't be told from another. Shout into it, while the others keep quiet.",
}

MUTED_AFTER, GONE_SILENT_AFTER = 4.0, 30.0
"""Seconds of exact zeros: from the start, and after sound that never broke off."""

_SHUT = 0.25  # Seconds of zeros that no live microphone gives without a gate.
_NEVER_SHUT = 20.0  # Seconds of unbroken sound. A gate would have shut between two cards.

MONO_AFTER = 0.25
"""Seconds for which two channels must agree. A clap that reaches both at once is shorter."""

_LOUD = 1e-4  # Power. Below this, mains hum can make two real microphones nearly agree.
_APART = 20 * ALIKE  # Far from agreeing, so that the finding doesn't flicker.


def device_feeds(clock: Clock, inputs: Sequence[Input], gated: set[str]) -> list["DeviceFeed"]:
    """One for each device. `gated` has the labels of inputs with a noise gate, and gains more."""
    feeds: list[DeviceFeed] = []
    for device in dict.fromkeys(one.device for one in inputs if not one.sender):
        feeds.append(DeviceFeed(clock, device, inputs, gated, feeds))
    return feeds


class DeviceFeed:
    """Its device's callback appends to `chunks`, and does nothing else."""

    def __init__(
        self,
        clock: Clock,
        device: Device,
        inputs: Sequence[Input],
        gated: set[str],
        all_feeds: Sequence["DeviceFeed"],
    ) -> None:
        self.device = device
        self.columns = [column for column, one in enumerate(inputs) if one.device == device]
        self.channels = [inputs[column].channel - 1 for column in self.columns]
        self.chunks: deque[Delivery] = deque(maxlen=round((LONGEST_GAP + 1) / CALLBACK_SECONDS))
        self.broken = False
        """Set when the driver has ended the stream."""
        self.fault = Fault.LOST
        """The fault to report if it is out of play."""
        self.lost: Fault | None = None
        """The fault that was last reported, or None while it is in play."""
        self._clock, self._inputs, self._gated, self._all = clock, inputs, gated, all_feeds
        self._track = DeviceTrack(clock, device.rate, len(self.columns))
        self._waited = 0.0
        self._silences = {at: Silence(gated=inputs[at].label in gated) for at in self.columns}
        self._pairs = {pair: Mono() for pair in combinations(self.columns, 2)}

    @property
    def can_lead(self) -> bool:
        return not self.lost

    def advance(self, timer: float, step: float, *, leads: bool) -> list[Trouble]:
        name, news = f'The microphone "{self.device.lasting_name}"', []
        count, self._track.leads = len(self.chunks), leads
        gap = sum(self._track.feed(self.chunks.popleft()) for _ in range(count))
        self._waited = 0.0 if count else self._waited + step
        if self.broken or self._waited > LOST_AFTER:
            self._track.forget()
            if self.lost is not (fault := self.fault):
                news.append(self._trouble(fault, f"{name} {_OUT_OF_PLAY[fault]}", self.columns))
            self.lost = fault
        elif self.lost and self._track.placed:
            self.lost, self.fault = None, Fault.LOST
            news.append(self._trouble(Fault.BACK, f"{name} is back.", self.columns))
        # The search for a lost device interrupts the others, which is not worth reporting.
        elif gap and not any(other.lost for other in self._all):
            message = f"{name} missed {gap:.2f} s of sound."
            news.append(self._trouble(Fault.GAP, message, self.columns, gap))
        if self.lost:
            self._track.pad(timer - self._clock.origin)
        return news

    def ready(self, now: int) -> int:
        return len(self._track.ready)

    def take(self, count: int) -> Samples:
        return self._track.take(count)

    def check(self, block: Block) -> list[Trouble]:
        return [] if self.lost else [*self._watch_silence(block), *self._watch_mono(block)]

    def forget(self) -> None:
        self.chunks.clear()
        self._track.forget()

    def _watch_silence(self, block: Block) -> list[Trouble]:
        news = []
        for column, silence in self._silences.items():
            label = self._inputs[column].label
            name, was_muted = f'The microphone "{label}"', silence.muted
            silence.add(len(block.samples), sounding=bool(block.samples[:, column].any()))
            if silence.gated:
                self._gated.add(label)
            if was_muted and not silence.muted:
                news.append(self._trouble(Fault.SOUNDING, f"{name} is heard again.", [column]))
            elif silence.muted and not was_muted:
                message = f"{name} gives no sound. Shout into it, in case it has a noise gate."
                cure = f"Unmute it if that isn't heard, and {PERMISSION}."
                news.append(self._trouble(Fault.SILENT, f"{message} {cure}", [column]))
        return news

    def _watch_mono(self, block: Block) -> list[Trouble]:
        name, news = self.device.lasting_name, []
        for pair, mono in self._pairs.items():
            before = mono.found
            mono.add(*block.samples[:, pair].T)
            if mono.found and not before:
                message = f'"{name}" is one microphone, or is set to mono. If it has two, {STEREO}.'
                news.append(self._trouble(Fault.MONO, message, pair))
            elif before and not mono.found:
                news.append(self._trouble(Fault.STEREO, f'"{name}" has two channels now.', pair))
        return news

    def _trouble(
        self, kind: Fault, message: str, columns: Sequence[int], seconds: float = 0.0
    ) -> Trouble:
        inputs = tuple(column + 1 for column in columns)
        return Trouble(kind, self._clock.seconds, message, inputs, seconds)


class Silence:
    """Tells a muted input from one with a noise gate. Both give exact zeros."""

    def __init__(self, *, gated: bool) -> None:
        self.gated = gated
        """It has been heard after a silence, so its silences mean nothing."""
        self.seconds = 0.0
        """Since its last sound."""
        self._sound = 0.0

    @property
    def muted(self) -> bool:
        if self.gated or 0 < self._sound < _NEVER_SHUT:
            return False
        return self.seconds >= (GONE_SILENT_AFTER if self._sound else MUTED_AFTER)

    def add(self, samples: int, *, sounding: bool) -> None:
        if sounding:
            self.gated |= self.seconds >= _SHUT
            self.seconds, self._sound = 0.0, self._sound + samples / RATE
        else:
            self.seconds += samples / RATE


class Mono:
    """Notices that two channels carry one sound, as from an adapter that is set to mono."""

    def __init__(self) -> None:
        self._agreed = 0.0

    @property
    def found(self) -> bool:
        return self._agreed >= MONO_AFTER

    def add(self, one: Samples, other: Samples) -> None:
        power, difference = max(one.var(), other.var()), np.var(one - other)
        if power and difference <= (ALIKE * power if power > _LOUD else 0):
            self._agreed += len(one) / RATE
        elif power > _LOUD and difference > _APART * power:
            self._agreed = 0.0
