"""An evening's phones as inputs: checks each post, and puts its sound and presses in order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from voice_oink.errors import OinkError
from voice_oink.settings import Entrant
from voice_oink.sound.live.devices import PHONE, Input
from voice_oink.sound.live.sender import LONGEST_WAIT, Capture, ClockOffset, Packet, Sender
from voice_oink.sound.live.sender_feed import AWAY_AFTER

RATES = range(8_000, 48_001)
"""Samples a second. A page whose browser captures faster averages its sound down."""

LARGEST_POST = 2 * RATES[-1]
"""Bytes: a second of sound at the highest rate. Anything older is too late to be worth sending."""

MOST_POSTS = 50
"""A second. The page sends about twenty."""

MOST_PRESSES = 8
"""In one post: more than a hand can make while a verdict waits."""

LONGEST_TRIP = 0.3
"""Seconds: the longest round trip that a phone may report. Half is taken off its presses."""

TOUCH_DELAY = 0.15
"""Seconds that a touch may take to reach its page. The table waits that long for it."""

OLDEST_PRESS = LONGEST_WAIT + 0.6
"""Seconds. A press that missed the table's wait counts from when it arrives. An older one could
land on the next card after the 0.6 s in which the referee excuses a late call, and be punished."""

_GAP_WAIT = 0.8  # Seconds of later sound after which a missing post is taken to be lost.
_SOUND_BURST = 6.0  # Seconds of sound that may come at once. The page restarts after 3.
_SOUND_RATE = 1.1  # Seconds of sound a second. No crystal is that fast.
_RESTART_COST = 0.5  # Seconds of sound that a new run counts as, for the work that it makes.
_LONGEST_RUN = 10**7  # Seconds: over three months.


class TooFast(OinkError):
    """A rate limit was reached. The same request may be sent again a little later."""


class TokenBucket:
    def __init__(self, each_second: float, most: float) -> None:
        self._each_second, self._most = each_second, most
        self._left, self._counted = most, -math.inf

    def spend(self, amount: float, now: float, on: str) -> None:
        self._left = min(self._most, self._left + (now - self._counted) * self._each_second)
        self._counted = now
        if amount > self._left:
            raise TooFast(f"Too {on}. Wait a moment.")
        self._left -= amount


class Tap(NamedTuple):
    """A press of a phone's button. The page repeats it in each post until one is answered."""

    number: int
    key: str
    at: float


@dataclass(frozen=True)
class Post:
    """One request from a phone's page. Times are seconds on the phone's own timer."""

    run: int
    """It goes up whenever the phone has lost count of time or samples, as in sleep."""
    sent: float
    trip: float = 0.0
    rate: int = RATES[0]
    start: int = 0
    """The number of the first sample, within the run."""
    sound: bytes = b""
    """Mono, 16 bits, little-endian."""
    presses: Sequence[Tap] = ()
    away: bool = False

    def __post_init__(self) -> None:
        times = [self.sent, self.trip, *(press.at for press in self.presses)]
        if self.rate not in RATES:
            raise OinkError(f"The rate must be {RATES[0]} to {RATES[-1]} samples a second.")
        if len(self.sound) % 2 or len(self.sound) > 2 * self.rate:
            raise OinkError("The sound must be whole 16-bit samples, and a second at most.")
        if not 0 <= self.start <= _LONGEST_RUN * self.rate:
            raise OinkError("Samples are numbered from 0.")
        if not all(0 <= time <= _LONGEST_RUN for time in times):
            raise OinkError("Times are seconds, from 0.")
        if len(self.presses) > MOST_PRESSES:
            raise OinkError(f"A post holds {MOST_PRESSES} presses at most.")


class Uplink:
    """One page's posts. Several are in flight at once, so they may arrive in any order.

    Times are on this machine's timer, except those inside a `Post`.
    """

    def __init__(self, sender: Sender) -> None:
        self._sender = sender
        self._posts = TokenBucket(MOST_POSTS, MOST_POSTS)
        self._sound = TokenBucket(_SOUND_RATE, _SOUND_BURST)
        self._latest = Post(-1, 0.0)
        self._capture, self._timer = Capture(RATES[0]), ClockOffset()
        self._held: list[Packet] = []
        """Sound that has overtaken an earlier post's."""
        self._passed_on = self._received = 0
        """The ends of the sound that the sender has, and of all that has arrived, in samples."""
        self._pressed = 0
        """The number of the last press."""
        sender.delay = None  # It may be another phone than last time.

    def admit(self, arrived: float) -> None:
        """Count a post before it is read."""
        self._posts.spend(1, arrived, "many posts")

    def receive(self, post: Post, arrived: float) -> list[tuple[str, float]]:
        """Pass its sound on, and return each new press with its time.

        Give those to the table before `report`, which lets the game's clock pass them.
        """
        if post.run < self._latest.run:
            return []
        earliest = self._latest.sent - TOUCH_DELAY if post.run == self._latest.run else 0.0
        if post.run > self._latest.run:
            self._restart(post, arrived)
        if post.rate != self._capture.rate:
            raise OinkError("Within a run, the rate stays the same.")
        if post.sound:
            self._pass_on(post, arrived)
        self._sender.trip = min(post.trip, LONGEST_TRIP)
        self._timer.note(post.sent, arrived)
        self._latest = max(self._latest, post, key=lambda one: one.sent)
        new = [press for press in post.presses if press.number > self._pressed]
        self._pressed = max((press.number for press in new), default=self._pressed)
        timed = ((key, self._local(min(max(at, earliest), post.sent))) for _, key, at in new)
        return [(key, at) for key, at in timed if arrived - at <= OLDEST_PRESS]

    def report(self) -> None:
        self._sender.reported_to = self._local(self._latest.sent - TOUCH_DELAY)
        self._sender.connected = not self._latest.away

    def close(self) -> None:
        self._sender.connected = False

    def is_there(self, now: float) -> bool:
        return self._sender.connected and now - self._sender.reported_to < AWAY_AFTER

    def _restart(self, post: Post, arrived: float) -> None:
        self._sound.spend(_RESTART_COST, arrived, "many fresh starts")
        self._latest, self._capture, self._timer = post, Capture(post.rate), ClockOffset()
        self._held, self._passed_on, self._received = [], post.start, post.start

    def _pass_on(self, post: Post, arrived: float) -> None:
        samples = np.frombuffer(post.sound, "<i2") * np.float32(2**-15)
        end = max(self._received, post.start + len(samples))
        self._sound.spend((end - self._received) / post.rate, arrived, "much sound for the time")
        self._received, held = end, self._held
        held.append(Packet(self._capture, post.start, samples))
        held.sort(key=lambda packet: packet.start)
        waited_enough = end - _GAP_WAIT * post.rate
        while held and (
            held[0].start <= max(self._passed_on, waited_enough) or len(held) > MOST_POSTS
        ):
            packet = held.pop(0)
            self._passed_on = max(self._passed_on, packet.start + len(packet.samples))
            self._sender.send(packet, arrived)

    def _local(self, theirs: float) -> float:
        return self._timer.origin + theirs - self._sender.trip / 2


class Phones:
    """Each seat that is played by phone has one sender, for all the evening's tables."""

    def __init__(self) -> None:
        self.let_in = False
        """Whether the phones' listener is open."""
        self._senders: dict[str, Sender] = {}

    def sender(self, phone: str) -> Sender:
        return self._senders.setdefault(phone, Sender(phone))

    def input_of(self, player: Entrant) -> Input | None:
        if player.phone and player.listened_to:
            return Input(PHONE, sender=self.sender(player.phone))
        return None

    def pads(self, players: Sequence[Entrant]) -> list[Sender]:
        """The senders of the players who have only buttons."""
        return [self.sender(p.phone) for p in players if p.phone and not p.listened_to]
