"""Sounds and key presses, lined up by onset whatever order they arrive in."""

import sys
from bisect import insort
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from voice_oink.game.events import SLAP, SWITCH, Excuse, Press, ms
from voice_oink.game.rules import Player
from voice_oink.heard import Began, Candidate, Certainty, Reason, Utterance

NEVER = sys.maxsize
DEAD_HEAT = 15
"""Milliseconds within which right calls share the stack. A microphone 5 m further off hears a
shout that much later, so a smaller gap may be only where the players sit."""
TOGETHER = 300
"""Milliseconds within which two players who shout are most likely making the same call."""

# Hand and mouth go together, so a slapper's voice may start a little before the key is down.
VOICE_BEFORE_SLAP = 400
# Long enough to find a word, and too short to slap first and look at the cards afterwards.
VOICE_AFTER_SLAP = 1500


@dataclass(frozen=True)
class Call:
    """A sound or a press, as the referee sees it. Times are milliseconds."""

    onset: int
    channel: int | None
    player: str | None
    """Whose key it was, or whose voice it seemed to be."""
    candidates: tuple[Candidate, ...] = ()
    """`SWITCH` among them stands for whichever call is due, and `SLAP` for a call to come."""
    pressed: bool = False
    excuse: Reason | Excuse | None = None
    """Set when it can't count, whatever the cards."""
    uncertainty: int = 0
    """How far hearing says that its onset may be out."""
    resembles: tuple[str, ...] = ()
    """Calls that it counts as, if another player makes one of them just after it."""

    @property
    def word(self) -> str | None:
        return self.candidates[0].call if self.candidates else None

    @property
    def sure(self) -> bool:
        return bool(self.candidates) and self.candidates[0].certainty is Certainty.SURE

    def answers(self, due: str | None) -> bool:
        """Whether it may have been this call, however faintly."""
        return due is not None and any(c.call in (due, SWITCH, SLAP) for c in self.candidates)


class CallQueue:
    """Holds each call back until no earlier one can turn up."""

    def __init__(self, players: Sequence[Player]) -> None:
        self._players = {player.name: player for player in players}
        self._channels = {player.channel for player in players}
        self._slap_channels = {player.channel for player in players if player.slap}
        self._settled = 0
        self._sounding: dict[int, Began] = {}
        self._calls: list[Call] = []
        self._last_answered: Call | None = None
        self._maybe_both: Call | None = None
        """A held slap's right call, which may have hidden that of a slap in the head start."""

    def began(self, began: Began) -> None:
        if began.channel in self._channels:
            self._sounding[began.number] = began

    def uttered(self, utterance: Utterance) -> None:
        self._sounding.pop(utterance.number, None)
        if utterance.reason is Reason.FAINT:  # A running tap makes ten a second.
            return
        candidates = utterance.candidates
        if utterance.one_sound:
            candidates = (Candidate(SWITCH, utterance.one_sound), *candidates)
        barred = self._barred(utterance)
        call = Call(
            onset=ms(utterance.onset),
            channel=utterance.channel,
            player=utterance.voice,
            candidates=candidates,
            excuse=_no_call(utterance) or barred,
            uncertainty=ms(utterance.uncertainty),
            resembles=() if barred or utterance.command else utterance.resembles,
        )
        insort(self._calls, call, key=_place)

    def pressed(self, press: Press) -> None:
        channel = self._players[press.player].channel if press.key == SLAP else None
        sure = (Candidate(press.key, Certainty.SURE),)
        insort(self._calls, Call(ms(press.at), channel, press.player, sure, True), key=_place)

    def settle(self, onset: int) -> None:
        """Every sound with an earlier onset has begun."""
        self._settled = max(self._settled, onset)

    def finish(self) -> None:
        """Nothing more will arrive."""
        self._settled = NEVER
        self._sounding.clear()

    def reach(self, closes: int) -> int:
        """Every call that may have begun earlier, on a card that `closes` then, has been taken."""
        call = self.first()
        doubtful = (c for c in self._calls if c.uncertainty and _place(c)[0] < closes)
        earliest = (_place(c)[0] - c.uncertainty for c in doubtful)
        return min([_place(call)[0] if call else self._horizon(), *earliest])

    def first(self) -> Call | None:
        """The earliest call, once that is certain."""
        ready = self._calls and _place(self._calls[0])[0] < self._horizon()
        return self._calls[0] if ready else None

    def take(self) -> None:
        del self._calls[0]

    def followed(self, call: Call, due: str) -> bool | None:
        """Whether another player made the due call just after this. None if not yet known."""
        others = (c for c in self._calls if c.channel != call.channel and not c.excuse)
        soon = (c for c in others if DEAD_HEAT < c.onset - call.onset <= TOGETHER)
        if any(c.answers(due) and c.word != SLAP for c in soon):
            return True
        return None if self._horizon() <= call.onset + TOGETHER else False

    def answer(
        self, slap: Call, clear: Callable[[Call], bool], counts: Callable[[Call], int], due: str
    ) -> Call | None:
        """The slap with the words of the first `clear` call that goes with it.

        `counts` gives the moment from which a slap has the floor, which a handicap puts off. None
        means that it's too soon to say.
        """
        last = self._last_answered
        if last and last.channel == slap.channel and slap.onset - last.onset <= DEAD_HEAT:
            return replace(slap, candidates=last.candidates)
        lapses = slap.onset + VOICE_AFTER_SLAP
        here = [c for c in self._calls if c.channel == slap.channel]
        # Later slaps that are in the head start, and so have the floor before this one.
        ahead = [c for c in here if c.word == SLAP and counts(c) < counts(slap)]
        for voice in (c for c in here if not c.pressed and c.onset <= lapses and clear(c)):
            slaps_known = self._settled >= min(counts(slap), voice.onset + VOICE_BEFORE_SLAP)
            if self._horizon(slap.channel) <= voice.onset or not slaps_known:
                return None
            rival = next((c for c in ahead if _nearer(voice, c, slap)), None)
            if rival and not voice.answers(due):
                ahead = [c for c in ahead if c.player != rival.player]
                continue
            if not rival:
                self._calls.remove(voice)
                self._maybe_both = voice if ahead and voice.answers(due) else None
            self._last_answered = replace(slap, candidates=voice.candidates)
            return self._last_answered
        if self._horizon(slap.channel) <= lapses:
            return None
        both = self._maybe_both
        if both and both.channel == slap.channel and slap.onset - both.onset <= VOICE_BEFORE_SLAP:
            return replace(slap, candidates=both.candidates)
        return replace(slap, excuse=Excuse.NO_CALL)

    def _horizon(self, channel: int | None = None) -> int:
        """Every call with an earlier onset has arrived."""
        sounding = (b for b in self._sounding.values() if channel in (None, b.channel))
        return min([self._settled, *(ms(began.onset) for began in sounding)])

    def _barred(self, utterance: Utterance) -> Excuse | None:
        if utterance.channel not in self._channels:
            return Excuse.NO_PLAYER
        speaker = self._players.get(utterance.voice or "")
        if utterance.channel in self._slap_channels and (not speaker or speaker.slap):
            return Excuse.NO_SLAP
        return None


def _no_call(utterance: Utterance) -> Reason | Excuse | None:
    if utterance.command:
        return Excuse.COMMAND
    if not utterance.candidates and not utterance.one_sound:
        return utterance.reason or Reason.NOT_UNDERSTOOD
    return None


def _nearer(voice: Call, later: Call, slap: Call) -> bool:
    """Whether a voice could go with either slap, and is nearer to the later."""
    before = later.onset - voice.onset
    return before <= VOICE_BEFORE_SLAP and before < voice.onset - slap.onset


def _place(call: Call) -> tuple[int, bool, str, int]:
    """A voice that needs a slap stands back, so that a slap just after it can still claim it."""
    wait = VOICE_BEFORE_SLAP if call.excuse is Excuse.NO_SLAP else 0
    return call.onset + wait, not call.pressed, call.player or "", call.channel or 0
