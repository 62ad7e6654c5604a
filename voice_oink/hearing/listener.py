"""The decoder: follows one microphone, opens and ends its sounds, and has them named.

A sound opens where the table network's late judgement says that the microphone's own player is
sounding. It is looked at when it pauses, and every half second while it goes on. Each look gives
spots: stretches that are, or may become, a call or a command. Then:

- Spots that are ready become utterances.
- A spot that is not ready holds the sound, and the verdicts after it, until the next look. In a
  pause it holds them until the pause is too long for more to follow.
- With no spot, the sound is no call. If it goes on it is still listened to, since a call may come
  within talk.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from math import inf

from voice_oink.block import RATE
from voice_oink.heard import (
    LONGEST_CALL,
    Began,
    Candidate,
    Certainty,
    Command,
    Reason,
    Utterance,
)
from voice_oink.hearing.detect.tape import LEAD_IN, Look, Tape
from voice_oink.hearing.dsp.spectra import STEP
from voice_oink.hearing.recognise.scorer import JOINS, PAUSE, Bars, Spot
from voice_oink.hearing.recognise.vocabulary import UH_UH
from voice_oink.hearing.voices.judge import Judge
from voice_oink.hearing.voices.voice import Voice

_OPENS, _GOES_ON = -1.0, -0.4  # Log odds. A doubtful sound opens, and the scorer weighs the doubt.
_MAY_OPEN = -2.5  # A prompt judgement above this may turn into a sound, so verdicts wait for it.
_LOOK_BACK = 3 * STEP  # An onset may be this long before the step in which its sound opens.
_SHORTEST = 4 * STEP  # No call is under 64 ms, and many knocks are.
_ONE_WORD = round(0.8 * RATE)  # A sound that hasn't paused by now is talk, or a held call.
_LOOK_EVERY = round(0.55 * RATE)  # Each look costs a run of Vosk's network.
_ONE_VOICE = round(0.15 * RATE)  # Spots that begin this close together are names for one sound.
_MOST_UNCERTAIN = round(0.08 * RATE)  # A guess: with more, a clear lead would be shared too.
_REPEAT = 0.45  # Seconds within which the same call again is still one call.

Namer = Callable[[Look], Sequence[Spot]]


@dataclass(frozen=True)
class Microphone:
    gain_db: float | None = None
    """Its sensitivity beside the other microphones, if that was measured."""
    delay: float = 0.0
    """How many seconds it runs late."""
    longest: float = LONGEST_CALL
    voices: Sequence[Voice] = ()
    """The enrolled voices of those who play on it."""
    clock: int = 0
    """Microphones with the same number are in step, once their delays are taken off."""
    solo: bool = False
    """Whether only one person plays on it. Voices from further off are then nobody's."""


@dataclass
class _Sound:
    start: int
    since: int
    """No call that is still to be named began before this."""
    began: Began | None
    """Until the sound has had its first utterance."""
    end: int
    judged_end: int
    """Its end by the late judgements alone."""
    looked: int = 0
    look: Look | None = None
    spots: Sequence[Spot] = field(default_factory=tuple)
    held: bool = False
    """Whether something in it may yet become a call or a command."""
    spent: bool = False
    """Whether nothing more in it counts."""


class Listener:
    def __init__(
        self,
        tape: Tape,
        channel: int,
        microphone: Microphone,
        name: Namer,
        judge: Judge | None,
        bars: Bars,
        numbers: Iterator[int],
        late: int = 0,
    ) -> None:
        """`late` is how many samples the audio lies behind the game's clock."""
        self._tape, self._channel, self._name, self._judge = tape, channel, name, judge
        self._bars, self._numbers, self._late = bars, numbers, late
        self._solo, self._longest = microphone.solo, round(microphone.longest * RATE)
        self._sound: _Sound | None = None
        self._free = self._settled = 0
        self._called: dict[tuple[str, str | None], float] = {}

    @property
    def settled(self) -> float:
        """Nothing that it has still to give began before this many seconds."""
        return self._seconds(self._settled)

    @property
    def busy(self) -> bool:
        return self._sound is not None

    def step(self, last_call: int) -> list[Began | Utterance]:
        """Follow the tape's newest chunk. `last_call` is when anybody's call was last named."""
        odds, first = self._tape.recent[self._channel], self._tape.recent_start
        heard: list[Began | Utterance] = []
        if not self._sound and max(odds) < _MAY_OPEN:
            self._settled = max(self._settled, first + len(odds) * STEP - _LOOK_BACK)
            return heard
        steps = [(first + at * STEP, each) for at, each in enumerate(odds)]
        steps = [(at, each) for at, each in steps if at >= self._free]
        if not self._sound:
            heard += self._open(steps)
        if sound := self._sound:
            ends = [at + STEP for at, each in steps if each > _GOES_ON]
            judged = (end for end in ends if end <= self._tape.judged)
            sound.judged_end = max([sound.judged_end, *judged])
            sound.end = max([sound.judged_end, *ends])
            heard += self._follow(sound, last_call)
        if (sound := self._sound) and not sound.spent:
            self._settled = max(self._settled, sound.since)
        else:
            coming = (at for at, each in steps if each > _MAY_OPEN and at >= self._free)
            reached = self._tape.judged if sound else next(coming, first + len(odds) * STEP)
            self._settled = max(self._settled, reached - _LOOK_BACK)
        return heard

    def as_copy(self, said: Utterance) -> Iterator[Began | Utterance]:
        """Another microphone's call as this one's too, if it was composed from the same clip."""
        lag = self._tape.copy_lag(said.channel - 1, self._channel, *self._samples(said))
        if lag is not None:
            began = Began(next(self._numbers), self._channel + 1, said.onset + lag / RATE)
            self._called[said.candidates[0].call, None] = said.end
            yield began
            yield replace(said, **asdict(began), voice=None)

    def _open(self, steps: Sequence[tuple[int, float]]) -> Iterator[Began]:
        start = next((at for at, odds in steps if odds > _OPENS), self._tape.now)
        if start < self._tape.judged:
            since = max(start - _LOOK_BACK, self._settled)
            began = Began(next(self._numbers), self._channel + 1, self._seconds(since))
            self._sound = _Sound(start, since, began, start + STEP, start + STEP)
            yield began

    def _follow(self, sound: _Sound, last_call: int) -> Iterator[Began | Utterance]:
        now = self._tape.now
        paused, over = now - sound.end >= PAUSE, now - sound.end >= JOINS
        too_long = sound.began is not None and sound.end - sound.start > self._longest
        if paused:
            due = not (sound.look and sound.look.ended and sound.look.end >= sound.end)
        else:
            due = too_long or self._is_due(sound, last_call)
        if (due or over) and not sound.spent:
            if due:
                self._look(sound, ended=paused)
            # A player's one sound may be any sound, so their command can't wait for more.
            obeyed = paused and self._judge and any(s.is_command for s in sound.spots)
            ready = over or too_long or obeyed or any(spot.ready for spot in sound.spots)
            named = [spot for spot in sound.spots if spot.certainty and ready]
            rest = (
                s for s in sound.spots if all(abs(s.start - n.start) > _ONE_VOICE for n in named)
            )
            held = [spot.start for spot in rest if spot.certainty or spot.under_way]
            sound.held = bool(held) and not over and not (paused and named)
            yield from self._say(sound, named, too_long)
            since = min([now - JOINS, *(start - _ONE_VOICE for start in held)])
            sound.since = max(sound.since, since, 0 if sound.began else now - self._longest)
        if paused and (sound.spent or not sound.held):
            self._sound, self._free = None, sound.end

    def _is_due(self, sound: _Sound, last_call: int) -> bool:
        """An enrolled sound can be anything, so only its end tells it from talk."""
        now = self._tape.now
        if sound.began:
            waited = now - sound.start >= _ONE_WORD and now - sound.looked >= _LOOK_EVERY
            return waited and not self._judge
        return now - sound.looked >= _LOOK_EVERY or last_call >= sound.looked  # A verdict waits.

    def _look(self, sound: _Sound, *, ended: bool) -> None:
        onset = sound.start if sound.began and sound.since <= sound.start else None
        sound.looked = self._tape.now + 1
        sound.look = self._tape.look(
            self._channel, sound.since, onset, sound.end, ended=ended, solo=self._solo
        )
        first = max(sound.since, sound.start)
        own = sound.look.ownership(first, sound.end)
        may_win = own > self._bars.own_call and sound.end - first >= _SHORTEST
        spots = list(self._name(sound.look)) if may_win else []
        # An own sound may have a pause in it, as "i-a" has, so its first part waits for more.
        if self._judge and own > self._bars.own and ended and onset is not None:
            audio = self._tape.plain(self._channel, onset - LEAD_IN)
            if self._judge.is_half_said(audio, LEAD_IN):
                spots.append(Spot("", onset, sound.end, under_way=True, half_said=True))
        sound.spots = [spot for spot in spots if spot.end > sound.since + _SHORTEST]

    def _say(
        self, sound: _Sound, named: Sequence[Spot], too_long: bool
    ) -> Iterator[Began | Utterance]:
        """The first thing that is said answers the sound's `Began`, and any other has its own."""
        voices: list[list[Spot]] = []
        for spot in sorted(named, key=lambda spot: spot.start):
            if not voices or spot.start - voices[-1][0].start > _ONE_VOICE:
                voices.append([])
            voices[-1].append(spot)
        for said in [self._as_call(sound, spots, len(named)) for spots in voices]:
            said = self._once(self._judged(sound, said))
            if sound.began or (not sound.spent and not said.reason):
                yield from self._answer(sound, said)
        if sound.began:
            nothing = self._as_nothing(sound, too_long)
            said = self._judged(sound, nothing)
            own_sound = not said.reason and not any(spot.half_said for spot in sound.spots)
            if too_long or not sound.held or own_sound:
                sound.spent = not said.reason
                yield from self._answer(sound, self._once(said))

    def _answer(self, sound: _Sound, said: Utterance) -> Iterator[Began | Utterance]:
        began, sound.began = sound.began, None
        if not began:
            began = Began(next(self._numbers), said.channel, said.onset - said.uncertainty)
            yield began
        likely = any(one.certainty >= Certainty.LIKELY for one in said.candidates)
        sound.spent |= self._solo and likely  # So that nobody can hedge with two calls.
        yield replace(said, number=began.number)

    def _as_call(self, sound: _Sound, spots: Sequence[Spot], in_all: int) -> Utterance:
        """With another name in the same look, either may be the wrong one: neither is punished."""
        best, *others = sorted(spots, key=lambda spot: -spot.score)
        said = self._timed(sound, best.start, best.end)
        if isinstance(best.meaning, Command):
            return replace(said, command=best.meaning)
        most = Certainty.SURE if in_all == 1 else Certainty.LIKELY
        candidates = [Candidate(best.meaning, min(best.certainty or most, most), best.score)]
        calls = (spot for spot in others if not isinstance(spot.meaning, Command))
        candidates += [Candidate(spot.meaning, Certainty.POSSIBLE, spot.score) for spot in calls]
        return replace(said, candidates=tuple(candidates))

    def _as_nothing(self, sound: _Sound, too_long: bool) -> Utterance:
        look, said = sound.look, self._timed(sound, sound.start, sound.end)
        assert look
        length = sound.end - sound.start
        # A click is over before the table network can be sure of it, so its level must tell.
        click = length < _SHORTEST and look.rise(sound.start, sound.end) > 1
        if look.ownership(sound.start, sound.end) < self._bars.own and not click:
            reason = Reason.FAINT
        elif too_long or length < _SHORTEST:
            reason = Reason.TOO_LONG if too_long else Reason.TOO_SHORT
        elif look.voice[look.steps(sound.start, sound.end)].max() < 0:
            reason = Reason.NOISE
        elif length > _ONE_WORD - PAUSE or look.follows_talk(sound.start, sound.end):
            reason = Reason.TALK
        else:
            reason = Reason.NOT_UNDERSTOOD
        return replace(said, reason=reason, uh_uh=any(s.meaning == UH_UH for s in sound.spots))

    def _timed(self, sound: _Sound, start: int, end: int) -> Utterance:
        look = sound.look
        assert look
        at, uncertainty, _ = look.began(start, min(end, start + _ONE_VOICE) - _SHORTEST // 2)
        at = start if at < start - _LOOK_BACK else at  # That was another word's.
        onset = self._tape.audible(self._channel, max(at, sound.since), end)
        alike = (s for s in sound.spots if abs(s.start - onset) <= _ONE_VOICE)
        return Utterance(
            number=0,
            channel=self._channel + 1,
            onset=self._seconds(onset),
            end=self._seconds(max(onset, sound.end if look.ended else end)),
            decided=0.0,
            ended=look.ended,
            uncertainty=min(uncertainty, _MOST_UNCERTAIN, onset - sound.since) / RATE,
            resembles=tuple(spot.meaning for spot in alike if spot.resembles),
        )

    def _judged(self, sound: _Sound, said: Utterance) -> Utterance:
        """With what the enrolled voices know of it. Neither talk nor a leak may punish anybody."""
        look = sound.look
        assert look
        start, end = self._samples(said)
        if self._judge:
            audio = self._tape.plain(self._channel, start - LEAD_IN)
            judged = self._judge.judge(said, audio, LEAD_IN)
            # Later in a sound, only whose voice it is can be told.
            said = judged if sound.began else replace(said, voice=judged.voice)
        if look.follows_talk(start, end) or look.ownership(start, end) < self._bars.surely_own:
            return replace(said.at_most(Certainty.LIKELY), one_sound=said.one_sound)
        return said

    def _once(self, said: Utterance) -> Utterance:
        """A call that is repeated is one call, even where a repeat is heard only faintly."""
        for call in [said.candidates[0].call] if said.candidates else said.resembles:
            again = said.onset - self._called.get((call, said.voice), -inf) < _REPEAT
            if again or said.candidates:
                self._called[call, said.voice] = said.end
            if again and not (said.command or said.one_sound):
                return replace(said, candidates=(), resembles=(), reason=Reason.REPEAT)
        return said

    def _samples(self, said: Utterance) -> tuple[int, int]:
        return round(said.onset * RATE) + self._late, round(said.end * RATE) + self._late

    def _seconds(self, sample: int) -> float:
        return max(0, sample - self._late) / RATE
