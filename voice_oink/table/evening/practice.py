"""The practice round, before a first printed game. Any other is taught in play, by `tutor.py`.

The practice teaches each rule once, and then asks for every call in a warm-up. A call that is
clearly understood passes. Any other is asked for once more, and is learnt if the two tries are
alike, which a cough or a remark never is.
"""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from voice_oink.block import Samples
from voice_oink.game.events import SLAP, SWITCH, Press
from voice_oink.heard import Certainty, Command, Heard, Utterance
from voice_oink.hearing.voices.screening import ONE_BREATH, is_sentence
from voice_oink.settings import Entrant
from voice_oink.sound.speech.chimes import Chime
from voice_oink.table.enroll.learning import Learnt, alike, as_take, is_unclear, twin_of
from voice_oink.table.evening import phrases
from voice_oink.table.evening.announcer import Line
from voice_oink.table.evening.effects import Work
from voice_oink.table.evening.exercises import Exercise, exercises, quiet_cards
from voice_oink.table.evening.stage import BaseStage, StageContext
from voice_oink.table.feedback import STRAYS
from voice_oink.table.news import Lesson, Notice, Phase, View
from voice_oink.wording import capital, listed

TRIES = 3
"""Then it moves on, so that a player who can't be heard doesn't hold up the table."""
ALL_IN = 0.3
"""Seconds after the last answer before the next question, for the others' to end. A guess."""
REMINDER, WARM_UP_WAIT = 15.0, 4.0
"""Seconds of silence that are waited out. A four-year-old takes 1.7 s to answer, if not shy."""

ONCE_MORE = "Once more!"
PRAISE = ("That's it!", "Perfect!", "Just right!", "Very good!")
_WELL_UNDERSTOOD = 0.9
"""A score at which a call needs no teaching, though a penalty would need more."""


@dataclass
class _Answer:
    """How far one player has come with one exercise."""

    player: Entrant
    tries: int = 0
    takes: list[Samples] = field(default_factory=list)
    mistaken_for: set[str] = field(default_factory=set)
    """Other calls that those takes were surely heard as."""
    ended: float = 0.0
    """When the last of them did."""
    slapped: bool = False
    comparing: bool = False
    owed: bool = False
    """They are to be asked once more."""


class Practice(BaseStage):
    def __init__(self, context: StageContext) -> None:
        super().__init__(context)
        self._to_come, self._done = exercises(self.seating), list[tuple[Exercise, bool]]()
        """Each of those that are done, with whether all who were asked can now be heard."""
        self._rules = sum(not one.lap for one in self._to_come) + 1  # The last is to keep quiet.
        self._learnt: list[tuple[Learnt, set[str]]] = []
        """Each with the other calls that it was surely heard as."""
        self._understood: list[Learnt] = []
        self._swapped: set[str] = set()
        """Players whose microphones may be each other's."""
        self._paused = False
        self._asked_at = self._quiet_since = self.world.now
        self.announcer.say("Let's have a quick practice.")
        self.invite(Command.SKIP)
        self._begin()

    @property
    def phase(self) -> Phase:
        return Phase.PAUSED if self._paused else Phase.PRACTICE

    @property
    def commands(self) -> tuple[Command, ...]:
        if self._paused:
            return Command.RESUME, Command.SKIP
        return Command.SKIP, Command.NEXT, Command.CARDS, Command.PAUSE

    def view(self) -> View:
        cards = quiet_cards(self.rules)
        lesson = Lesson("", None, "nothing to call", self._rules, self._rules)
        if one := self._exercise:
            cards, names = one.cards, listed([player.name for player in one.players])
            lesson = Lesson(names, one.call, one.why, len(self._done) + 1, self._rules)
        if one and one.lap:
            heard = tuple(heard for done, heard in self._done if done.lap == one.lap)
            steps = len(heard) + sum(other.lap == one.lap for other in self._to_come)
            again = tuple(name for name, answer in self._answers.items() if answer.takes)
            place = one.question, len(heard) + 1, steps
            lesson = Lesson(names, one.call, *place, True, tuple(self._answers), again, heard)
        seats = self.seating.seats()
        return View(self.phase, seats, cards, len(cards), lesson=lesson, deck=self.rules.deck)

    def obey(self, command: Command) -> None:
        self.announcer.interrupt()
        self._paused = command is Command.PAUSE
        if command is Command.PAUSE:
            self.invite(Command.RESUME)
        elif command is Command.SKIP or (command is Command.NEXT and not self._exercise):
            self.done = True
        elif command is Command.NEXT:
            self._move_on()
        else:
            self._teach()

    def tick(self) -> None:
        answers, quiet = self._answers.values(), self.world.now - self._quiet_since
        if self._paused or self.announcer.busy or any(answer.comparing for answer in answers):
            self._quiet_since = self.world.now
        elif not (one := self._exercise):
            self.done = True
        elif all(answer.owed for answer in answers):
            if quiet >= ALL_IN * (len(one.players) > 1):
                self._ask_again(one)
        elif not one.lap and quiet > REMINDER:
            self._miss(one, next(iter(answers)), "I didn't hear anything.")
        elif one.lap and quiet > WARM_UP_WAIT:
            self._after_silence(one)

    def hear(self, heard: Heard, sound: Samples | None, *, is_command: bool) -> None:
        one = self._exercise
        if not one or self._paused or is_command or not isinstance(heard, Utterance):
            return
        named = bool(heard.one_sound) or one.call in (c.call for c in heard.candidates)
        onset, here = self.world.origin + heard.onset, self.seating.names_on(heard.channel)
        answer = next((self._answers[name] for name in here if name in self._answers), None)
        if answer and answer.takes and heard.onset - answer.ended < ONE_BREATH:
            if heard.reason not in STRAYS:
                self._go_on(answer, heard, as_take(sound))
        elif onset < self._asked_at or self._is_ours(one, onset, named=named):
            return
        elif answer and not answer.comparing and (heard.candidates or named or is_unclear(heard)):
            self._quiet_since, self._silences = self.world.now, 0
            self._weigh(one, answer, heard, as_take(sound), named=named)
        elif not answer and named and not one.lap:
            self._swapped |= {*here, *self._answers}
            why = f"That came through {self.seating.script.who(here)}'s microphone."
            self._miss(one, self._answers[one.players[0].name], why)

    def press(self, pressed: Press) -> None:
        if (one := self._exercise) and (answer := self._answers.get(pressed.player)):
            if pressed.key == SLAP:
                answer.slapped = True
            elif pressed.key in (SWITCH, one.call) and not self._paused:
                self._pass(one, answer)
            elif not self._paused:
                self._miss(one, answer, f"That key is {pressed.key}.")

    def leave(self) -> None:
        """Hand in what was learnt, once the comparisons that were asked for before are done."""
        seating, network = self.seating, self.world.network

        def told_by_voice(name: str) -> bool:
            sharers = seating.names_on(seating.columns[name])
            return len(sharers) > 1 and all(map(seating.has_voice, sharers))

        def is_other_call(one: Learnt, calls: set[str]) -> bool:
            """If a joker's "woof" were learnt for the cow, their right "woof" would be punished."""
            theirs = (u for u in self._understood if u.player == one.player and u.call in calls)
            return any(alike(call.takes[0], one.takes[0], network) for call in theirs)

        def sifted() -> list[Learnt]:
            # Callers are told apart best by a call that all of them have enrolled.
            found = [one for one in self._understood if told_by_voice(one.player)]
            found += [one for one, calls in self._learnt if not is_other_call(one, calls)]
            return [replace(one, theirs=one.player not in self._swapped) for one in found]

        self._to_come = []
        self.out.ask(Work(lambda: None), lambda _: self.family.learn(sifted))

    @property
    def _exercise(self) -> Exercise | None:
        return self._to_come[0] if self._to_come else None

    def _begin(self) -> None:
        players = self._exercise.players if self._exercise else ()
        self._answers = {player.name: _Answer(player) for player in players}
        """Of those who have still to get through."""
        self._asked_at = self._quiet_since = self.world.now
        self._passed = self._silences = 0
        self._teach()
        self.announcer.prepare(
            [ONCE_MORE, *(one.question for one in self._to_come[1:2] if one.lap)]
        )

    def _move_on(self) -> None:
        one = self._to_come.pop(0)
        self._done.append((one, self._passed == len(one.players)))
        self._begin()

    def _teach(self) -> None:
        if not (one := self._exercise):
            self.announcer.say(phrases.rules(self.rules)[-1])
        elif one.lap:
            self.announcer.say(*self._call_up(one), one.question)
        else:
            cards = " ".join(phrases.card(card, self.rules.deck) for card in one.cards)
            lead = [cards, one.rule] if one.rule else [f"{capital(one.why)}."]
            self.announcer.say(*lead, self._prompt(one))

    def _call_up(self, one: Exercise) -> list[str]:
        """What begins a lap."""
        last_lap = self._done[-1][0].lap
        players = [p for other in self._to_come if other.lap == one.lap for p in other.players]
        who = self.seating.script.who(list(dict.fromkeys(player.name for player in players)))
        if last_lap == one.lap or self._is_for_anybody_else(one):
            return [f"Anybody else from {who}? Your turn!"] * (last_lap != one.lap)
        one_of = ", one of you" if any(player.team for player in players) else ""
        return [*([] if last_lap else ["Now warm up your voices!"]), f"{who}{one_of}!"]

    def _is_for_anybody_else(self, one: Exercise) -> bool:
        """Whether it is the first question for one more of a team, who may not exist."""
        warm = [player for done, _ in self._done if done.lap for player in done.players]
        return self._done[-1][0].lap != one.lap and all(player in warm for player in one.players)

    def _prompt(self, one: Exercise) -> str:
        player, call = one.players[0], one.call
        name = self.seating.script.names[player.name]
        shout = "shout" if self.world.hears_words else "make your sound for"
        if one.lap:
            return one.question
        if self.seating.has_one_sound(player.name):
            return f"{name}, make your sound!"
        if player.slap_key:
            return f"{name}, slap {player.slap_key.capitalize()}, and {shout} {call}!"
        if player.switch_key:
            return f"{name}, press your switch!"
        if call in player.call_keys:
            return f"{name}, press {player.call_keys[call].capitalize()} for {call}!"
        return f"{name}, {shout} {call}!"

    def _is_ours(self, one: Exercise, onset: float, *, named: bool) -> bool:
        """Whether to ignore a sound made while we speak. The right call counts even then."""
        if named:
            return self.announcer.may_have_echoed(onset, [one.call.casefold()])
        return self.announcer.holding or self.announcer.was_read_out(onset)

    def _after_silence(self, one: Exercise) -> None:
        """Ask once more. Whoever is silent even then, or may not exist, is not asked again."""
        self._silences, self._quiet_since = self._silences + 1, self.world.now
        if self._silences == 1 and not self._is_for_anybody_else(one):
            self.announcer.say(one.question)
            return
        silent = [answer.player for answer in self._answers.values() if not answer.owed]
        self._answers = {name: answer for name, answer in self._answers.items() if answer.owed}
        rest = (
            replace(e, players=tuple(p for p in e.players if p not in silent))
            for e in self._to_come[1:]
        )
        self._to_come[1:] = [other for other in rest if other.players]

    def _ask_again(self, one: Exercise) -> None:
        for answer in self._answers.values():
            answer.owed = False
        if not self._answers:
            self._move_on()
        elif len(self._answers) < len(one.players):
            self.announcer.say(f"{self.seating.script.who(list(self._answers))}, once more!")
        else:
            self.announcer.say(ONCE_MORE)

    def _weigh(
        self, one: Exercise, answer: _Answer, said: Utterance, take: Samples | None, *, named: bool
    ) -> None:
        seating, name = self.seating, answer.player.name
        # Ask for a margin, because the call may come out worse in the game.
        enough = Certainty.LIKELY if seating.voices[name].knows(one.call) else Certainty.SURE
        clear = any(
            c.call == one.call
            and c.certainty >= (Certainty.LIKELY if c.score >= _WELL_UNDERSTOOD else enough)
            for c in said.candidates[:1]
        )
        told_apart = all(map(seating.has_voice, seating.names_on(said.channel)))
        if told_apart and said.voice not in (None, name):
            self._miss(one, answer, f"Only {seating.script.names[name]}, please.")
        elif named and not one.lap and answer.player.slap_key and not answer.slapped:
            self._miss(one, answer, "Slap your key first.")
        elif said.one_sound or (clear and not answer.takes):
            if take is not None and not said.one_sound:
                self._understood.append(Learnt(name, one.call, (take,)))
            self._pass(one, answer)
        elif (take is None or seating.has_one_sound(name)) and named:
            self._pass(one, answer)
        elif take is None or seating.has_one_sound(name):
            self._miss(one, answer, "I heard you, but not the call.")
        else:
            sure = (c.call for c in said.candidates if c.certainty is Certainty.SURE)
            answer.mistaken_for |= set(sure) - {one.call}
            answer.ended = said.end
            self._compare(one, answer, take, named=named)

    def _compare(self, one: Exercise, answer: _Answer, take: Samples, *, named: bool) -> None:
        def compared(twin: Samples | None) -> None:
            answer.comparing, name = False, answer.player.name
            if twin is not None:
                self._learnt.append((Learnt(name, one.call, (twin, take)), answer.mistaken_for))
            if self._answers.get(name) is not answer or not self._exercise:
                return
            if twin is not None or (named and earlier):
                self._pass(one, answer)
            elif answer.tries < TRIES:
                answer.owed = True
            else:
                self._give_up(one, answer)

        earlier = tuple(answer.takes)
        answer.takes.append(take)
        answer.tries, answer.comparing, answer.owed = answer.tries + 1, True, False
        self.out.ask(Work(partial(twin_of, take, earlier, self.world.network)), compared)

    def _go_on(self, answer: _Answer, said: Utterance, rest: Samples | None) -> None:
        """The sound went on after the last take. Drop that take if the whole is a sentence."""
        first, answer.ended = answer.takes[-1], said.end

        def weighed(sentence: bool) -> None:
            answer.takes = [take for take in answer.takes if not (sentence and take is first)]

        if rest is not None:
            whole = np.concatenate([first, rest])
            self.out.ask(Work(partial(is_sentence, whole, self.world.network)), weighed)

    def _pass(self, one: Exercise, answer: _Answer) -> None:
        del self._answers[answer.player.name]
        self._passed += 1
        if not one.lap:
            self._swapped.discard(answer.player.name)
            self.announcer.interrupt(Line(PRAISE[len(self._done) % len(PRAISE)], Chime.WON))
            self._move_on()
        elif not self._answers:
            self.announcer.interrupt()
            self.announcer.sound(Chime.WON)

    def _miss(self, one: Exercise, answer: _Answer, why: str) -> None:
        answer.tries += 1
        self.announcer.interrupt(Line(why, Chime.NOT_UNDERSTOOD))
        if answer.tries < TRIES:
            self.announcer.say(self._prompt(one))
        else:
            self._give_up(one, answer)

    def _give_up(self, one: Exercise, answer: _Answer) -> None:
        del self._answers[answer.player.name]
        if answer.player.listened_to:
            cure = "Set-up shows whether a microphone works, and can learn any sound for a call."
            self.out.append(Notice(f"{answer.player.name}'s {one.call} wasn't understood. {cure}"))
        if not self._answers:
            self.announcer.say("Never mind.")
            self._move_on()
