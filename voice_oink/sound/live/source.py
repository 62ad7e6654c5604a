"""The real microphones and speaker, as one source of blocks."""

import threading
import time
from collections.abc import Sequence
from typing import Self

from voice_oink.block import Block
from voice_oink.errors import OinkError
from voice_oink.sound.live.clock import Clock
from voice_oink.sound.live.device_feed import device_feeds
from voice_oink.sound.live.device_track import STEADY_FOR
from voice_oink.sound.live.devices import PERMISSION, Input
from voice_oink.sound.live.mixer import Feed, Mixer
from voice_oink.sound.live.portaudio import CALLBACK_SECONDS
from voice_oink.sound.live.sender import Sender
from voice_oink.sound.live.sender_feed import SenderFeed
from voice_oink.sound.live.speaker import Speaker
from voice_oink.sound.live.streams import Streams
from voice_oink.sound.live.trouble import Trouble

SLOWEST_START = 6.0
"""Seconds for a device to give its first sound. An idle PulseAudio can take two."""

_TICK = 0.016  # Seconds between looks when no device wakes us: half of hearing's step.
_HEAD_START = 0.1  # The clock's zero is a little in the past, so that it opens on real sound.

_gated: set[str] = set()
"""Inputs that were heard through a noise gate. A later game won't take them for muted."""


class LiveSource:
    """Blocks from sample 0: a column for each input, then what the `speaker` played.

    With no inputs it still keeps time, for a game of keys and bots. One thread may `read`;
    any thread may use `now` and `speaker`.
    """

    def __init__(
        self, inputs: Sequence[Input], pads: Sequence[Sender] = (), *, speaker: bool = True
    ) -> None:
        """`pads` are phones that have only buttons, and so no column."""
        clock = Clock(time.perf_counter())
        self.speaker = Speaker(clock, time.perf_counter)
        playing = self.speaker if speaker else None
        self._feeds = device_feeds(clock, inputs, _gated)
        feeds: list[Feed] = [*self._feeds]
        if pads or any(one.sender for one in inputs):
            feeds.append(SenderFeed(clock, inputs, pads, playing))
        self._mixer = Mixer(clock, feeds, playing)
        self._arrived = threading.Event()
        self._streams = Streams(self._feeds, playing, self._arrived.set)
        self._wall_lead = _wall_lead()

    def __enter__(self) -> Self:
        self._streams.open()
        try:
            self._wait_for_sound()
        except BaseException:
            self._streams.close()
            raise
        self._mixer.start(time.perf_counter() - _HEAD_START)
        return self

    def __exit__(self, *_: object) -> None:
        self._streams.close()

    def now(self) -> float:
        """This moment on the clock, for stamping a key. Never within a block already read."""
        return self._mixer.clock_time(time.perf_counter())

    def read(self, timeout: float = 0.1) -> list[Block | Trouble]:
        """All that has come since the last read, in order, or nothing once the time is up."""
        deadline = time.perf_counter() + timeout
        while True:
            self._arrived.clear()
            before, self._wall_lead = self._wall_lead, _wall_lead()
            news = self._mixer.mix(time.perf_counter(), max(0.0, self._wall_lead - before))
            left = deadline - time.perf_counter()
            if news or left <= 0:
                return news
            self._arrived.wait(min(left, _TICK))

    def _wait_for_sound(self) -> None:
        enough = STEADY_FOR / CALLBACK_SECONDS
        for _ in range(round(SLOWEST_START / _TICK)):
            waiting = [feed for feed in self._feeds if len(feed.chunks) < enough]
            if not waiting and (self.speaker.problem or self.speaker.callbacks >= enough):
                return
            time.sleep(_TICK)
        if waiting:
            raise OinkError(
                f'The microphone "{waiting[0].device.name}" opened, but no sound comes from it. '
                f"Plug it in again, and {PERMISSION}."
            )


def _wall_lead() -> float:
    """Wall time less the timer. It jumps after a sleep, in which Linux and macOS stop the timer."""
    return time.time() - time.perf_counter()
