"""One game at the table: ready, playing, paused, and its result."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from voice_oink.block import Samples
from voice_oink.game import bots, events
from voice_oink.game.events import Corrected, Event, Over, Press, Reveal
from voice_oink.game.match import GAMES
from voice_oink.game.rules import Rules
from voice_oink.heard import Command, Heard, Progress, Utterance
from voice_oink.sound.speech.chimes import Chime
from voice_oink.table.enroll.learning import Learnt
from voice_oink.table.evening import phrases
from voice_oink.table.evening.afterwards import Afterwards
from voice_oink.table.evening.announcer import READING_RATE, Line
from voice_oink.table.evening.commentary import BarnCommentary, Commentary
from voice_oink.table.evening.disputes import Disputes
from voice_oink.table.evening.effects import Happened
from voice_oink.table.evening.exercises import examples
from voice_oink.table.evening.farmyard import Farmyard
from voice_oink.table.evening.party import Monkey, SlowReplay, characters
from voice_oink.table.evening.scoresheet import Scoresheet
from voice_oink.table.evening.stage import BaseStage, StageContext
from voice_oink.table.evening.tutor import Tutor
from voice_oink.table.feedback import STRAYS
from voice_oink.table.news import Overheard, Phase, View

BREATH = 0.1
"""Seconds between the announcer's last word, or the monkey's, and the next card."""
BEFORE_FIRST_CARD = 1.0
"""The least time before the first card, in which hearing finds the room's noise floor."""
REASON = 1.5
"""Seconds to read why it was a mistake, where no voice can say it. A guess."""
FOR_EACH_STACK, FOR_THE_RECORD, QUICKEST = 0.94, 0.98, 0.5
"""What is left of the bots' time against somebody who plays alone: for each stack of the streak,
for each of the streak to beat, and at the least. Guesses, which end a streak before long."""

_ANY_TIME = (Command.SCORE, Command.UNDO, Command.SAVE)
_PACE = (Command.SLOWER, Command.FASTER)
_OFFERED = {
    Phase.READY: (Command.START, *_PACE),
    Phase.PLAYING: (Command.PAUSE, Command.NEXT, Command.CARDS, *_PACE, *_ANY_TIME),
    Phase.PAUSED: (Command.RESUME, Command.CARDS, *_PACE, *_ANY_TIME),
    Phase.OVER: (Command.AGAIN, *_ANY_TIME),
}


class Playing(BaseStage):
    def __init__(
        self, context: StageContext, sheet: Scoresheet, monkey: Monkey, *, first: bool, waits: bool
    ) -> None:
        """If it `waits`, somebody has to start it."""
        super().__init__(context)
        settings, game = self.family.settings, sheet.game
        self.game, self._sheet, self._monkey = game, sheet, monkey
        self.going_on = waits and bool(sheet.after)
        """It is a game or a match that was left, and nobody has said yet that they want it."""
        self.started = self._left = False
        self.learnt: list[Learnt] = []
        """From its corrections."""
        self._unsaved: list[Event] = []
        voice = self.announcer, self.seating.script, settings
        self._commentary = (
            BarnCommentary(*voice, game) if game.rules.barn else Commentary(*voice, game.chronicle)
        )
        self._tutor, self.farmyard = Tutor(context, game, self._pass_on), Farmyard(context)
        self.afterwards = Afterwards(self, sheet, self.farmyard)
        self.disputes = Disputes(context, game, self._pass_on)
        self._replay = SlowReplay(self.announcer, self.seating)
        top = game.board.standing.top
        self._view = View(
            seats=self.seating.seats(),
            cards=(top,) if top else (),
            chase=game.chase,
            examples=examples(game.rules),
            quiet_rule=phrases.keep_quiet(game.rules),
            deck=game.rules.deck,
        )
        self._withheld: list[Event] = []
        """In listening mode a card, and all after it, is kept from the screens until it is said."""
        self._explained, game.explains = game.blundered, True
        self._now = 0.0
        for name, character in characters(settings).items():
            game.habits[name] = bots.tempered(game.habits[name], character.temper)
        self._take_stock()
        if streak := self._view.party.streak:
            self._commentary.to_beat = streak.to_beat
        self._welcome(first=first, waits=waits)
        self._commentary.prepare(card for pile in game.dealer.piles.values() for card in pile)

    @property
    def phase(self) -> Phase:
        if self.game.over or not self.started:
            return Phase.OVER if self.game.over else Phase.READY
        return Phase.PAUSED if self.game.paused else Phase.PLAYING

    @property
    def is_between_games(self) -> bool:
        return self.phase in (Phase.READY, Phase.OVER)

    @property
    def rules(self) -> Rules:
        return self.game.rules

    @property
    def commands(self) -> tuple[Command, ...]:
        idle = (Command.NEXT,) if self.game.rules.clock else _PACE
        undone, reviews = self.game.to_revise(redo=True), self._view.reviews
        more = {
            Command.RESUME: self.going_on,
            Command.REDO: undone and all(one.redo for one in reviews if one.ruled == undone),
            Command.VERDICTS: reviews,
            Command.REPLAY: self._replay.races,
            Command.SCORE: not self.started and (self._view.party.records or self.farmyard.view()),
        }
        usual = (command for command in _OFFERED[self.phase] if command not in idle)
        return (*usual, *filter(more.get, more))

    def view(self) -> View:
        """What the events have left in view, and the counts as the game keeps them."""
        game, board, view = self.game, self.game.board, self._view
        scores, waiting, handicaps = board.scores, board.waiting, board.shown_handicaps
        if view.chase:  # Everybody has what all have.
            scores = dict.fromkeys(scores, len(view.chase.inside))
        seats = tuple(
            replace(
                seat,
                pile=len(game.dealer.piles[seat.name]),
                score=scores[seat.name],
                sitting_out=seat.name in game.sitting_out,
                waiting=seat.name in waiting,
                handicap=handicaps[seat.name],
            )
            for seat in view.seats
        )
        party = replace(
            view.party,
            monkeys=tuple(self._monkey.dancing),
            cheered=tuple(self._monkey.cheered),
            replay=self._replay.view(),
            music=self.world.music,
        )
        won = {p.name: self.family.tally[p.id] for p in self.family.settings.players}
        return replace(
            view,
            phase=self.phase,
            seats=seats,
            stack=board.standing.stack,
            pace=board.pace,
            turn=None if view.chase else game.turn,
            lesson=None if self._withheld else self._tutor.view(),
            farm=self.farmyard.view() if self.is_between_games else None,
            party=party,
            missed=tuple(game.missed),
            savable=tuple(r.ruled.of for r in view.reviews if r.ruled.of >= self.world.kept_from),
            going_on=self.going_on,
            tally=dict(Counter(won) + Counter(() if self._left else view.winners)),
        )

    def obey(self, command: Command) -> None:
        game, announcer, script = self.game, self.announcer, self.seating.script
        match command:
            case Command.START if self.going_on:
                self.family.past.parts, self.done = [], True
            case Command.START | Command.RESUME if not self.started:
                self._start()
            case Command.AGAIN:
                self.done = True
            case Command.PAUSE:
                self._pass_on(game.pause())
                announcer.interrupt(Line("Paused.", of_event=True))
                self.invite(Command.RESUME)
            case Command.RESUME:
                self._pass_on(game.resume())
                cards = script.cards(self.view())[:-1] if game.board.standing.stack else []
                announcer.interrupt("Here we are again.", *cards)
            case Command.NEXT:
                self._pass_on(game.next_card())
            case Command.SLOWER | Command.FASTER:
                self._pass_on(game.change_pace(slower=command is Command.SLOWER))
            case Command.UNDO | Command.REDO:
                redo = command is Command.REDO
                self.disputes.correct(game.to_revise(redo=redo), redo=redo)
            case Command.CARDS:
                announcer.interrupt(*script.cards(self.view()))
            case Command.SCORE:
                view = replace(self.view(), recording=self.world.recording)
                announcer.interrupt(*script.scores(view), *script.evening(view))
                announcer.say(*self.farmyard.tour() if view.farm else ())
            case Command.REPLAY:
                self._pass_on(game.pause())
                announcer.interrupt()
                self._replay.play_last()
                self.invite(Command.RESUME if game.paused else Command.AGAIN)
            case Command.SAVE:
                self.disputes.save()

    def asks_back(self, command: Command, *, spoken: bool) -> tuple[str, Callable[[], None]] | None:
        if command is Command.START and self.going_on:
            left = "match" if self._view.party.match else "game"
            return f"Give up your last {left}, and start a new one?", partial(self.obey, command)
        if spoken and command in (Command.UNDO, Command.REDO):
            return self.disputes.asks_back(redo=command is Command.REDO)
        return None

    def hear(self, heard: Heard, sound: Samples | None, *, is_command: bool) -> None:
        game, monkey = self.game, self._monkey
        if isinstance(heard, Progress):
            # While hearing is behind, the next card is put off one step at a time.
            behind = heard.now - self._now + 0.001 if self.world.behind else 0
            self._now = heard.now
            monkey.tick(heard.now)
            self._commentary.tick(heard.now, self.world.origin)
            game.hold(
                BREATH if self.announcer.holding or monkey.dancing or monkey.cheered else behind
            )
            if any(player.phone for player in self.family.settings.players):
                game.trails = max(0.0, self._present - heard.now)
        elif isinstance(heard, Utterance) and not is_command:
            self._tutor.hear(heard, sound)
            self.farmyard.hear(heard)
        if isinstance(heard, Utterance) and self._sheet.is_party:
            monkey.hear(heard, self.world.origin)
            self._replay.hear(heard, sound)
        self._pass_on(game.hear(heard))
        if game.blundered and game.blundered is not self._explained and not monkey.dancing:
            self._explained, taken = game.blundered, bool(game.board.takers)
            self._commentary.explain(self._view.mistakes, game.blundered.due, taken=taken)
            if self.announcer.problem and self.context.plan.asks:
                self.announcer.drop_asides()
                game.hold(REASON)

    def press(self, pressed: Press) -> None:
        self.farmyard.press(pressed)
        if self.game.rules.barn and pressed.key == events.SLAP:
            return  # It doesn't matter who calls.
        # While audio is being skipped, a key would count for a card that nobody has seen yet.
        if self.phase is Phase.PLAYING and not self.world.overflowed:
            at = pressed.at - self.world.origin
            self._pass_on(self.game.press(pressed.player, pressed.key, at))

    def link(self, player: str, uncertainty: float, *, unheard: bool) -> None:
        self._pass_on(self.game.link(player, uncertainty, unheard=unheard))

    def shown(self, at: float) -> None:
        """A screen has drawn the open card. In listening mode it is meant to be late."""
        if not self.family.settings.listening:
            self.game.shown(at - self.world.origin)

    def tick(self) -> None:
        announcer = self.announcer
        if announcer.withholding and not announcer.saying:  # The card still waits for its clip.
            self.game.shown(self._present)
        top = self.game.board.standing.top
        words = top and self._commentary.card(top)
        unsaid = any(line.text == words for line in announcer.to_be_heard)
        if unsaid and self.family.settings.listening:
            self.game.being_said(self._present)
        if not announcer.withholding:
            self._show()
        self._tutor.tick()
        self.farmyard.tick()
        self._tell_chase()
        if self.phase is Phase.OVER:
            in_match = bool(self._view.party.match)
            self.afterwards.tick(in_match=in_match, has_learnt=bool(self.learnt))

    def leave(self) -> None:
        if self.phase in (Phase.PLAYING, Phase.PAUSED):
            self._pass_on(self.game.stop())
        self._show()
        self._left = True
        if self.started:
            self._sheet.close()
        if self.learnt:
            self.family.learn(self.learnt.copy)

    @property
    def _present(self) -> float:
        """This moment in the room, on the game's clock."""
        return self.world.now - self.world.origin

    def _welcome(self, *, first: bool, waits: bool) -> None:
        def while_ready() -> list[str]:
            records, names = self._view.party.records, self.seating.script.names
            timed = sorted((one.best_time, name) for name, one in records.items() if one.best_time)
            lines = [phrases.RECORDING] if self.world.recording else []
            lines += [f"The time to beat is {t:.2f} seconds, by {names[n]}." for t, n in timed[:1]]
            lines += self.context.invitation(Command.RESUME if self.going_on else Command.START)
            if self.going_on and self.context.takes_words:
                lines.append(f"For a new one, say {phrases.how_to(Command.START)}.")
            return [] if self.started else lines

        barn, has_farm = self.game.rules.barn, bool(self.farmyard.view())
        if self.going_on:
            self.announcer.say(phrases.GOING_ON)
        elif waits and has_farm and (barn or self.family.settings.party):
            lines = self.farmyard.welcome()
            self.announcer.say_while_true(lambda: () if self.started else lines)
        else:
            welcome = phrases.WELCOME_TOGETHER if barn else phrases.WELCOME
            self.announcer.say(welcome if first else phrases.WELCOME_BACK)
        if waits:
            self.announcer.say_while_true(while_ready)
        else:
            self._start()

    def _start(self) -> None:
        party, announcer, script = self._view.party, self.announcer, self.seating.script
        self.started, self.going_on, twist, lines = True, False, self.game.rules.twist, []
        self.farmyard.is_open = False
        if barn := self.game.rules.barn:
            lines += phrases.goal(barn, self.game.rules.deck)
        if party.match:
            lines.append(f"Game {phrases.NUMBERS[party.match.game]} of {phrases.NUMBERS[GAMES]}.")
        if twist:
            lines += ["Here is the twist.", phrases.twist_taught(self.game.rules)]
            self.game.hold(sum(map(len, lines)) / READING_RATE)  # With no voice, it has to be read.
        elif party.streak and party.streak.to_beat:
            lines.append(f"Your streak to beat is {party.streak.to_beat}.")
        announcer.say(*lines)
        if not self.game.rules.clock:
            announcer.say("Each card waits for a call.")
            self.invite(Command.NEXT)
        self._say_whose_round()
        if self._sheet.is_new:
            announcer.say(phrases.FIRST_CARD)
        else:
            announcer.say(*script.scores(self.view()), *script.cards(self.view())[:-1])
        self.game.hold(BEFORE_FIRST_CARD)
        self._write()
        self._pass_on(self.game.start())

    def _pass_on(self, happened: Sequence[Event]) -> None:
        if not happened:
            return
        if any(
            isinstance(e, Reveal | events.Verdict | Corrected | events.Paused | Over)
            for e in happened
        ):
            self._take_stock()
        oldest = min((one.ruled.of for one in self._view.reviews), default=None)
        self.out.ask(Happened(happened, oldest), self._note_learnt)
        for event in happened:
            self._react(event)
        self._unsaved += filter(self._is_worth_keeping, happened)
        if self.started and not all(isinstance(one, events.Ignored) for one in happened):
            self._write()
        if any(isinstance(event, Reveal | events.Resumed) for event in happened):
            self.game.shown(self._present)
        if any(isinstance(event, events.Taken | Corrected) for event in happened):
            self._say_whose_round()

    def _react(self, event: Event) -> None:
        settings = self.family.settings
        if self.game.is_repeat(event):
            return
        if isinstance(event, events.Verdict | Reveal | events.Paused | Over):
            self._show()
        if isinstance(event, Over | Reveal):
            self._tell_chase()
        if not self._tutor.overlooks(event):
            self._commentary.report(event)
            self._tutor.note(event)
            if self._sheet.is_party:
                self._monkey.note(event)
                self._replay.note(event)
        if isinstance(event, Over) and not event.unfinished:
            if self._sheet.is_party and not self._view.result:
                self._replay.play_closest(self.game.chronicle.stands)
            self.afterwards.celebrate(self._view.party)
        if isinstance(event, Over) and not self._sheet.is_new:
            event = replace(event, times=self.game.chronicle.times())  # Of all its parts.
        self._withheld.append(event)
        if not self.announcer.withholding:
            self._show()
        if isinstance(event, events.Paced) and not event.automatic and not settings.auto_pace:
            self.family.change(self.family.settings.with_values(pace=event.pace))

    def _show(self) -> None:
        while self._withheld:
            event = self._withheld.pop(0)
            self._view = self._view.after(event)
            self.out.append(event)
            # At a party a bot's call is hidden until its verdict, or it would prompt the others.
            if isinstance(event, Press) and event.player not in characters(self.family.settings):
                self.out.append(Overheard((event.player,), event.key, understood=True))

    def _write(self) -> None:
        self._sheet.write(self._unsaved)
        self._unsaved = []

    def _is_worth_keeping(self, event: Event) -> bool:
        """Not the room's noise, nor talk between games."""
        ignored = isinstance(event, events.Ignored) and event
        return not ignored or (self.phase is Phase.PLAYING and ignored.reason not in STRAYS)

    def _take_stock(self) -> None:
        """Recompute the streak, records, match and list of verdicts."""
        game, party = self.game, self._sheet.party_view()
        if party.streak:
            (best,) = (record.streak for record in self._sheet.records_before.values())
            game.bots_time = max(QUICKEST, FOR_EACH_STACK**party.streak.now * FOR_THE_RECORD**best)
        self._view = replace(
            self._view,
            party=party,
            reviews=tuple(game.reviews()),
            undoes=game.to_revise(redo=False),
            last_stack=game.board.ledger.last_stack,
        )

    def _tell_chase(self) -> None:
        if (chase := self.game.chase) != self._view.chase and chase:
            self._view = replace(self._view, chase=chase)
            self.out.append(chase)

    def _note_learnt(self, learnt: list[Learnt]) -> None:
        if any(one not in self.learnt for one in learnt):
            self.announcer.say("Now I know that noise.")
        self.learnt = learnt

    def _say_whose_round(self) -> None:
        columns, waiting = self.seating.columns, self.game.board.waiting
        shared = {columns[name] for name in waiting}
        playing = [name for name in columns if columns[name] in shared and name not in waiting]
        if playing and self.game.turn:
            who = self.seating.script.who(playing)
            self.announcer.say(Line(f"{who}, it's your round.", Chime.YOUR_TURN))
