"""An evening's phones as inputs, and what each may claim about its sound and its presses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voice_oink.errors import OinkError
from voice_oink.settings import Entrant
from voice_oink.sound.live.devices import PHONE, Input
from voice_oink.sound.live.sender import LONGEST_WAIT, Capture, Packet, Quickest, Sender
from voice_oink.sound.live.sender_feed import AWAY_AFTER

RATES = range(8_000, 96_001)
"""Samples a second, from a telephone's to the highest that a browser is known to use."""

LARGEST_POST = 2 * RATES[-1]
"""Bytes: a second of sound at the highest rate. Anything older is too late to be worth sending."""

MOST_POSTS = 50
"""A second. The page sends some twenty."""

MOST_PRESSES = 8
"""In one post: more than a hand can make while a verdict waits."""

LONGEST_TRIP = 0.3
"""Seconds of round trip that a phone is believed. Half of it is taken off its presses."""

_SOUND_IN_HAND = 6.0  # Seconds that may come at once: the page starts afresh well before that.
_CATCHING_UP = 1.1  # Seconds of sound a second. No crystal is that fast.
_NEW_RUN = 0.5  # Seconds of sound that starting afresh counts as, for the work that it makes.
_LONGEST_RUN = 10**7  # Seconds: over three months.


class TooFast(OinkError):
    """The same may be taken a little later."""


class Allowance:
    """A token bucket."""

    def __init__(self, each_second: float, most: float) -> None:
        self._each_second, self._most = each_second, most
        self._left, self._counted = most, -math.inf

    def spend(self, amount: float, now: float, on: str) -> None:
        self._left = min(self._most, self._left + (now - self._counted) * self._each_second)
        self._counted = now
        if amount > self._left:
            raise TooFast(f"Too {on}. Wait a moment.")
        self._left -= amount


@dataclass(frozen=True)
class Post:
    """What a phone has to tell since its last. Times are seconds on its own timer."""

    run: int
    """It goes up whenever the phone has lost count, as in sleep. All is then timed afresh."""
    sent: float
    trip: float = 0.0
    rate: int = RATES[0]
    start: int = 0
    """The number of the first sample, within the run."""
    sound: bytes = b""
    """Mono, in 16 bits, the low byte first."""
    presses: Sequence[tuple[str, float]] = ()
    away: bool = False

    def __post_init__(self) -> None:
        times = [self.sent, self.trip, *(at for _, at in self.presses)]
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
    """One page's posts, in order. Other times are on this machine's timer."""

    def __init__(self, sender: Sender) -> None:
        self._sender = sender
        self._posts = Allowance(MOST_POSTS, MOST_POSTS)
        self._sound = Allowance(_CATCHING_UP, _SOUND_IN_HAND)
        self._run: int | None = None
        self._capture, self._timer = Capture(RATES[0]), Quickest()
        self._next, self._sent = 0, -math.inf
        sender.delay = None  # It may be another phone than last time.

    def admit(self, arrived: float) -> None:
        """Count a post before it is read."""
        self._posts.spend(1, arrived, "many posts")

    def receive(self, post: Post, arrived: float) -> list[tuple[str, float]]:
        """Pass its sound on. Returns what was pressed and when, for the table to have before
        `report` lets the game's clock pass them.
        """
        if post.run != self._run:
            self._sound.spend(_NEW_RUN, arrived, "many fresh starts")
            self._run, self._capture, self._timer = post.run, Capture(post.rate), Quickest()
            self._next, self._sent = post.start, -math.inf
        if post.sent < self._sent or post.rate != self._capture.rate:
            raise OinkError("Within a run, time goes forward and the rate stays the same.")
        self._sender.trip = min(post.trip, LONGEST_TRIP)
        if post.sound:
            self._pass_on(post, arrived)
        self._timer.note(post.sent, arrived)
        before, self._sent = self._sent, post.sent
        # One from before the last post is a repeat, or a wish. Too late is nothing, as with sound.
        timed = ((key, self._here(min(at, post.sent))) for key, at in post.presses if at > before)
        return [(key, at) for key, at in timed if arrived - at <= LONGEST_WAIT]

    def report(self, *, away: bool) -> None:
        self._sender.reported_to, self._sender.connected = self._here(self._sent), not away

    def close(self) -> None:
        self._sender.connected = False

    def is_there(self, now: float) -> bool:
        return self._sender.connected and now - self._sender.reported_to < AWAY_AFTER

    def _pass_on(self, post: Post, arrived: float) -> None:
        samples = np.frombuffer(post.sound, "<i2") * np.float32(2**-15)
        end = max(self._next, post.start + len(samples))
        self._sound.spend((end - self._next) / post.rate, arrived, "much sound for the time")
        self._next = end
        self._sender.send(Packet(self._capture, post.start, samples), arrived)

    def _here(self, theirs: float) -> float:
        return self._timer.origin + theirs - self._sender.trip / 2


class Phones:
    """Each seat that is played by phone has one sender, for all the evening's tables."""

    def __init__(self) -> None:
        self.let_in = False
        """Whether anything listens for them."""
        self._senders: dict[str, Sender] = {}

    def sender(self, phone: str) -> Sender:
        return self._senders.setdefault(phone, Sender(phone))

    def input_of(self, player: Entrant) -> Input | None:
        if player.phone and player.listened_to:
            return Input(PHONE, sender=self.sender(player.phone))
        return None

    def pads(self, players: Sequence[Entrant]) -> list[Sender]:
        """Of those who have only buttons."""
        return [self.sender(p.phone) for p in players if p.phone and not p.listened_to]
