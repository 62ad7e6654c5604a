"""A simulated room in place of real devices, read block by block."""

import time

import numpy as np

from voice_oink.block import RATE, Block, Samples
from voice_oink.sound.files.writing import on_16_bit_grid
from voice_oink.sound.live.speaker import Span
from voice_oink.sound.live.trouble import Trouble
from voice_oink.sound.waveform import Waveform
from voice_oink.table.audio.listening import Loudspeaker
from voice_oink.table.audio.room import even_room

BLOCK = 512
"""Samples: one step of hearing, so that nothing waits for a step to fill."""

# Guesses at a quiet room: hiss at -66 dBFS, neighbours 18 dB down, the speaker 12 dB down.
_HISS, _LEAK, _ECHO_LEVEL = 0.0005, 0.12, 0.25
_ECHO_SECONDS = 0.03

_CATCH_UP = 0.3
"""Seconds, and a guess. After a longer hold-up a paced room goes on from there, without racing."""


class SimulatedSource:
    """Stands in for both microphones and speaker. Unless `paced`, it runs as fast as it is read.

    A `listener` is a real speaker, on which people can hear the simulated room.
    """

    def __init__(
        self, microphones: int, *, paced: bool = False, listener: Loudspeaker | None = None
    ) -> None:
        self.problem: str | None = None
        self.speaker: Loudspeaker = self
        self._room = even_room(microphones, _LEAK, _ECHO_LEVEL, _ECHO_SECONDS)
        self._paced, self._listener = paced, listener
        self._chance = np.random.default_rng(0)
        self._taken = self._speaks_until = 0
        self._due = 0.0
        self._changed = False

    def now(self) -> float:
        return self._taken / RATE

    def shout(self, channel: int, sound: Samples, delay: float = 0.0) -> None:
        """Make a sound at one microphone, this many seconds from now."""
        self._room.shout(channel, sound, self._taken + round(delay * RATE))
        self._changed = True

    def play(self, clip: Waveform) -> Span:
        start = max(self._taken, self._speaks_until)
        self._room.play(sound := clip.at(RATE), start)
        self._speaks_until, self._changed = start + len(sound), True
        return Span(start / RATE, self._speaks_until / RATE)

    def hush(self) -> None:
        self._room.hush(self._taken)
        self._speaks_until, self._changed = self._taken, True

    def read(self, timeout: float) -> list[Block | Trouble]:
        if self._paced:
            now = time.monotonic()
            self._due = max(self._due + BLOCK / RATE, now - _CATCH_UP)
            time.sleep(max(0, self._due - now))
        if self._listener and self._changed:
            # A real speaker plays one clip at a time, so it gets all that is still to come as one.
            self._listener.hush()
            self._listener.play(Waveform(self._room.dry_from(self._taken), RATE))
        mix = np.zeros((BLOCK, self._room.microphones + 1), np.float32)
        self._room.record(mix, self._taken)
        mix[:, :-1] += self._chance.normal(0, _HISS, (BLOCK, self._room.microphones))
        block = Block(self._taken, on_16_bit_grid(mix))
        self._taken, self._changed = block.end, False
        self._room.forget(before=block.end)
        return [block]
