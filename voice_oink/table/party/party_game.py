"""One game of a party. It only speaks, and holds the next card back: the referee never sees it."""

from dataclasses import replace

from voice_oink.block import Samples
from voice_oink.game import bots
from voice_oink.game.awards import awards
from voice_oink.game.dealer import Dealer, shuffled
from voice_oink.game.events import Corrected, Event, Over, Paused, Press, Reveal, Tie, Won
from voice_oink.game.form import Chronicle, Form
from voice_oink.game.live import BOTS_SHARE, Game
from voice_oink.game.match import GAMES, Match
from voice_oink.game.rules import Rules
from voice_oink.game.standing import Seat, Standing
from voice_oink.game.unfinished import Unfinished
from voice_oink.heard import Command, Utterance
from voice_oink.settings import Settings
from voice_oink.sound.speech.music import tune
from voice_oink.table.announcer.announcer import READING_RATE
from voice_oink.table.characters import characters
from voice_oink.table.news import Phase
from voice_oink.table.party import wording
from voice_oink.table.party.banter import Banter
from voice_oink.table.party.party import Party
from voice_oink.table.party.slow_replay import SlowReplay
from voice_oink.table.party_view import MatchView, PartyView, Streak

STEP = 0.1
"""Seconds by which a dancing monkey puts the next card off, again and again."""

FOR_EACH_STACK, FOR_THE_RECORD, QUICKEST = 0.94, 0.98, 0.5
"""What is left of the bots' time against somebody who plays alone: for each stack of the streak,
for each of the streak to beat, and at the least. Guesses, which end a streak before long."""


class PartyGame:
    def __init__(
        self,
        party: Party,
        settings: Settings,
        rules: Rules,
        game: Game,
        seed: int,
        left: Unfinished | None,
    ) -> None:
        self._party, self._settings, self._rules, self._game = party, settings, rules, game
        self._twist = rules.twist
        self._chronicle = Chronicle(
            {p.name: left.form(p.name) if left else Form() for p in settings.players}
        )
        self.banter = Banter(party.announcer, party.script, settings, self._chronicle)
        self.replay = SlowReplay(party.announcer, party.script, party.equipment.columns)
        self._alone = party.people[0] if settings.party and len(party.people) == 1 else None
        self._celebrated = self._tune_is_due = False
        if party.match and not party.match.games and not left:
            party.match = Match.seeded(seed)
        self._match = party.match
        """With this game, once it is over."""
        self._standing = self._match_view()
        self._streak: Streak | None = None
        for name, character in characters(settings).items():
            game.habits[name] = bots.tempered(game.habits[name], character.temper)
        if game.pacing:
            game.pacing.least = party.least_pace
        self._habits = dict(game.habits)
        self._keep_up()
        self.banter.to_beat = self._streak.to_beat if self._streak else None

    @property
    def celebrating(self) -> bool:
        return self._celebrated and self._party.announcer.busy

    @property
    def match_goes_on(self) -> bool:
        return bool(self._chronicle.result and self._match and not self._match.over)

    def view(self) -> PartyView:
        party = self._party
        return PartyView(
            self._standing,
            wording.twist_in_short(self._twist) if self._twist else None,
            party.monkey.dancing,
            party.monkey.cheered,
            self.replay.view(),
            self._streak,
            party.book.records,
            party.announcer.playing_music,
        )

    def commands(self, phase: Phase) -> tuple[Command, ...]:
        """Those that a party adds."""
        if phase is Phase.READY:
            return (Command.SCORE,) if self._party.book.records else ()
        return (Command.REPLAY,) if self.replay.possible else ()

    def is_muffled(self, press: Press) -> bool:
        """A bot's call is not shown before its verdict, or it would prompt the others."""
        return self._settings.party and press.player in self._habits

    def greeting(self) -> list[str]:
        """While the table waits to be started."""
        return wording.best_time(self._party.book.records, self._party.script)

    def introduce(self) -> None:
        """Just before the first card."""
        lines = wording.introduction(self._standing, self._twist, self._streak)
        self._party.announcer.say(*lines)
        if self._twist:  # With no voice, it has to be read.
            self._game.hold(sum(map(len, lines)) / READING_RATE)
        if self._settings.party:
            self.banter.prepare()

    def status(self) -> list[str]:
        """What is shown beside the scores, for whoever asks to hear those."""
        script = self._party.script
        twist = [f"{wording.twist_in_short(self._twist)}."] if self._twist else []
        records = [wording.record_line(script.names[r.name], r) for r in self._party.book.records]
        return [*twist, *wording.standing(self._standing, script), *records]

    def hear(self, said: Utterance, sound: Samples | None, origin: float) -> None:
        self._party.names.hear(said, sound, origin)
        if self._settings.party:
            self._party.monkey.hear(said, origin)
            self.replay.hear(said, sound)

    def tick(self, now: float) -> None:
        """Before each step of the game's clock."""
        party = self._party
        party.names.tick()
        party.monkey.tick(now)
        self.banter.tick(now)
        if party.monkey.dancing or party.monkey.cheered:
            self._game.hold(STEP)
        if self._tune_is_due and not party.announcer.busy:
            self._tune_is_due = False
            party.announcer.play_music(tune())

    def note(self, event: Event) -> None:
        self._chronicle.note(event)
        if self._settings.party:
            self._party.monkey.note(event)
            self.banter.note(event)
            self.replay.note(event)
        if isinstance(event, Reveal | Paused | Corrected | Over):
            self.banter.hush()
        if isinstance(event, Won | Tie | Corrected):
            self._keep_up()
        if isinstance(event, Over) and not event.unfinished:
            self._celebrate()

    def unfinished(self) -> Unfinished | None:
        """What to go on with another time. Between two games of a match, it is the next one."""
        if self._match and self.match_goes_on:
            settings, players = self._settings, self._chronicle.players
            deck = shuffled(
                self._rules, self._match.seed, settings.cards or self._match.cards(self._rules)
            )
            piles = {name: tuple(pile) for name, pile in Dealer(players, deck).piles.items()}
            standing = Standing(dict.fromkeys(players, Seat()))
            return Unfinished(standing, piles, players[0], match=self._match)
        left = self._game.unfinished()
        return left and replace(left, match=self._party.match, forms=self._chronicle.forms())

    def leave(self) -> None:
        """For the next game. Until now this one could be corrected."""
        self._tune_is_due = False
        self._party.least_pace = self._game.pacing.least if self._game.pacing else 0.0
        self._party.book.turn_the_page()
        self._party.match = self._match if self.match_goes_on else self._match and Match()

    def _keep_up(self) -> None:
        """The bots quicken with the streak of somebody who plays alone."""
        if not self._alone:
            return
        now, best = self._chronicle.run(self._alone), self._party.book.before[self._alone].streak
        self._streak = Streak(now, max(best, self._chronicle.form(self._alone).streak))
        left = max(QUICKEST, FOR_EACH_STACK**now * FOR_THE_RECORD**best)
        for name, habits in self._habits.items():
            most = BOTS_SHARE * self._game.board.pace if self._settings.auto_pace else habits.usual
            self._game.habits[name] = replace(habits, usual=min(habits.usual, most) * left)

    def _celebrate(self) -> None:
        """Again after each correction, but for the slow replay."""
        party, chronicle = self._party, self._chronicle
        forms = chronicle.forms()
        if self._settings.party:
            if not self._celebrated:
                self.replay.play_closest(chronicle)
            party.book.enter(forms)
            for name, feat in party.book.broken():
                party.announcer.say(f"A new record for {party.script.names[name]}: {feat}!")
            self._tune_is_due = True
        if party.match:
            self._match = party.match.after(forms, chronicle.seconds_a_card)
            self._standing = self._match_view()
            party.announcer.say(*wording.standing(self._standing, party.script))
        self._celebrated = self._settings.party or party.match is not None

    def _match_view(self) -> MatchView | None:
        before, match, players = self._party.match, self._match, self._chronicle.players
        if not before or not match:
            return None
        forms = match.forms(players)
        wins = {name: form.wins for name, form in forms.items()}
        view = MatchView(len(before.games) + 1, GAMES, len(match.games), wins)
        if not match.over:
            return view
        return replace(
            view,
            over=True,
            champions=match.leaders(players),
            awards=awards(forms, self._party.people),
        )
