"""A phone, as the mixer knows it: sound that is numbered by sample, and may arrive late."""

import math
from collections import deque
from dataclasses import dataclass, field

from voice_oink.block import Samples

LONGEST_WAIT = 1.0
"""Seconds for which the other inputs, and so a verdict, are kept waiting for a sender."""

MOST_DRIFT = 500e-6
"""How much faster or slower than ours its clock may run. Cheap crystals keep within 200 ppm."""

_KEPT = 256  # Packets that may wait to be read: some twelve seconds. Older ones are of no use.


@dataclass
class ClockOffset:
    """Our timer's reading at another clock's zero, estimated from the quickest message so far.

    A slow message can't move the estimate. It only creeps later, as fast as two crystals can
    drift apart.
    """

    origin: float = math.inf
    _noted: float = 0.0

    def note(self, theirs: float, arrived: float) -> None:
        crept = self.origin + MOST_DRIFT * max(0.0, arrived - self._noted)
        self.origin, self._noted = min(crept, arrived - theirs), arrived


@dataclass(frozen=True, eq=False)
class Capture:
    """One unbroken run of a sender's microphone, whose samples count from 0."""

    rate: int
    offset: ClockOffset = field(default_factory=ClockOffset)


@dataclass(frozen=True)
class Packet:
    capture: Capture
    start: int
    samples: Samples
    """Mono, at the capture's rate."""


@dataclass(eq=False)
class Sender:
    """One seat's phone. It lasts all evening, even while that is away. Any thread may send."""

    id: str
    connected: bool = False
    """False once it has said that it is away, so that the table needn't wait to find out."""
    reported_to: float = -math.inf
    """All its presses before this reading of the timer have arrived."""
    trip: float = 0.0
    """Seconds of its quickest round trip: the most that the network adds to its own delay."""
    delay: float | None = None
    """Seconds from a sound to its quickest arrival. None until it has heard the speaker."""
    packets: deque[Packet] = field(default_factory=lambda: deque(maxlen=_KEPT))

    def send(self, packet: Packet, arrived: float) -> None:
        """Packets come in order. What they skip is silence, and what they repeat is dropped."""
        capture = packet.capture
        capture.offset.note((packet.start + len(packet.samples)) / capture.rate, arrived)
        self.packets.append(packet)
