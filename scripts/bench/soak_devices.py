"""Simulated microphones with crystals of their own, feeding the real mixer in simulated time."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import soxr

from voice_oink.block import RATE, Block, Samples
from voice_oink.sound.files.decoded import Frames
from voice_oink.sound.live.clock import Clock
from voice_oink.sound.live.device_feed import device_feeds
from voice_oink.sound.live.device_track import Delivery
from voice_oink.sound.live.devices import Device, Input
from voice_oink.sound.live.mixer import Mixer
from voice_oink.sound.live.portaudio import CALLBACK_SECONDS
from voice_oink.sound.live.speaker import Speaker
from voice_oink.sound.live.trouble import Trouble

READ_EVERY = 0.03
_NOISE_CHUNKS = 997


@dataclass(frozen=True)
class Hardware:
    rate: int
    ppm: float
    """How much faster than its nominal rate the crystal runs."""
    channels: int = 1
    noise: float = 3e-4
    jitter: float = 0.003
    """The mean lateness of a callback, in seconds."""


class Card:
    """A sound card. While `stalled` it keeps its chunks back, and while `deaf` it loses them."""

    def __init__(self, hardware: Hardware, number: int, switched_on: float) -> None:
        self.device = Device(number, f"card {number}", hardware.channels, hardware.rate)
        self.stalled = self.deaf = self.flags_losses = False
        self._hardware, self._switched_on = hardware, switched_on
        self._true_rate = hardware.rate * (1 + hardware.ppm / 1e6)
        self._size = round(hardware.rate * CALLBACK_SECONDS)
        self._random = np.random.default_rng(number)
        shape = (_NOISE_CHUNKS, self._size, hardware.channels)
        self._noise = self._random.normal(0, hardware.noise, shape).astype(np.float32)
        self._sounds: list[tuple[int, Frames]] = []
        self._made = 0
        self._kept: deque[Delivery] = deque()
        self._lost = False
        self._last_arrival = switched_on

    def hear(self, at: float, clip: Samples, gains: Sequence[float]) -> None:
        sound = soxr.resample(clip, RATE, self._true_rate)[:, None] * np.asarray(gains, np.float32)
        self._sounds.append((round((at - self._switched_on) * self._true_rate), sound))

    def callbacks(self, now: float) -> Iterator[Delivery]:
        while (full := self._switched_on + (self._made + 1) * self._size / self._true_rate) <= now:
            frames = self._next_frames()
            if not self.deaf:
                arrived = full + self._random.exponential(self._hardware.jitter)
                self._kept.append(Delivery(frames, arrived, self._lost and self.flags_losses))
            self._lost = self.deaf
        if self.stalled:
            self._last_arrival = now
        while not self.stalled and self._kept and self._kept[0].arrived <= now:
            chunk = self._kept.popleft()
            self._last_arrival = max(self._last_arrival, chunk.arrived)
            yield Delivery(chunk.frames, self._last_arrival, chunk.after_loss)

    def _next_frames(self) -> Frames:
        start, end = self._made * self._size, (self._made + 1) * self._size
        frames: Frames = self._noise[self._made % _NOISE_CHUNKS].copy()
        self._made += 1
        for at, sound in self._sounds:
            first, last = max(start, at), min(end, at + len(sound))
            if first < last:
                frames[first - start : last - start] += sound[first - at : last - at]
        self._sounds = [(at, sound) for at, sound in self._sounds if at + len(sound) > end]
        return frames


class Machine:
    """Cards, a mixer and a timer that only moves when it is told to. Time 0 is the clock's."""

    def __init__(self, hardware: Sequence[Hardware], *, speaker: bool = False) -> None:
        self.timer = 0.0
        self.cards = [Card(one, n, -0.3 - 0.0137 * n) for n, one in enumerate(hardware)]
        devices = [card.device for card in self.cards]
        self.inputs = [
            Input(one, channel + 1) for one in devices for channel in range(one.channels)
        ]
        clock = Clock()
        self.speaker = Speaker(clock, lambda: self.timer)
        self.feeds = device_feeds(clock, self.inputs, set())
        self.mixer = Mixer(clock, self.feeds, self.speaker if speaker else None)

    def sound(self, at: float, clip: Samples, gains: Sequence[float]) -> None:
        """A sound in the room, and how loud it is on each input."""
        for card, feed in zip(self.cards, self.feeds, strict=True):
            card.hear(at, clip, [gains[column] for column in feed.columns])

    def run(self, seconds: float, *, reading: bool = True) -> list[Block | Trouble]:
        news: list[Block | Trouble] = []
        end = self.timer + seconds
        while self.timer < end:
            self.timer = min(self.timer + READ_EVERY, end)
            for card, feed in zip(self.cards, self.feeds, strict=True):
                feed.chunks.extend(card.callbacks(self.timer))
            if reading:
                news += self.mixer.mix(self.timer)
        return news


def clap() -> Samples:
    """A sound whose highest sample marks one moment at any rate."""
    time = np.arange(-160, 161) / RATE
    return np.asarray(0.5 * np.sinc(4000 * time) * np.hanning(len(time)), np.float32)
