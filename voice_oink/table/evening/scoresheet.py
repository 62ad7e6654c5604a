"""Which game comes next, and writing it into the history as it is played."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from voice_oink.game import levels, together
from voice_oink.game.dealer import shuffled
from voice_oink.game.events import Event
from voice_oink.game.farm import Harvest
from voice_oink.game.history import Opening, Outcome, Part, Record, Seed
from voice_oink.game.live import Game
from voice_oink.game.match import GAMES, Match, awards, champions
from voice_oink.game.rules import Barn, Deal, Level, Penalty, Player, Rules
from voice_oink.table.evening.effects import SavePart
from voice_oink.table.evening.phrases import twist_in_short
from voice_oink.table.evening.stage import StageContext
from voice_oink.table.news import MatchView, PartyView, Streak


class Scoresheet:
    """The next game is worked out from the stored parts, however long ago they were played."""

    def __init__(self, context: StageContext, number: int) -> None:
        """`number` counts this evening's games, each of which has the seed after the last."""
        family, plan = context.family, context.plan
        self._context, self._family = context, family
        settings, parts, players = family.settings, family.past.parts, self._players()
        self._staircase = f"together, {levels.youngest(players)}"
        starts = [(at, part.opening) for at, part in enumerate(parts) if part.opening]
        ends = [at for at, _ in starts[1:]] + [len(parts)]
        games = [
            Game(players, settings.rules, opening, parts[at:end])
            for (at, opening), end in zip(starts, ends, strict=False)
        ]
        least = games[-1].pacing.least if games and settings.auto_pace else 0.0
        left = games.pop().opening if games and not games[-1].chronicle.result else None
        in_match = bool(parts) and settings.match and parts[-1].in_match and len(games) < GAMES
        over = [game.chronicle for game in games if in_match]
        seed = left.seed if left else games[-1].opening.seed + 1 if over else plan.seed + number
        # What was left goes on as the kind of game that it was.
        barn = parts[-1].rules.barn if left or in_match else self._barn()
        self._match = Match(seed - len(over), over) if settings.match and not barn else None
        rules = self._rules(barn, least)
        earlier = parts[starts[-1][0] :] if left else []
        opening = left or replace(self._dealt(players, rules, seed), least_pace=least)
        self.game = Game(players, rules, opening, earlier, auto_pace=settings.auto_pace)
        self.config = replace(family.seating.config(self.game.rules), players=players)
        self.after = parts if in_match else earlier
        """The parts of this game and its match so far. With none, both are new."""
        self.is_new = not left
        follows = (parts[-1].key, len(parts[-1].played)) if self.after else None
        own = (None if left else opening, bool(self._match), (), f"{plan.key}-{number}", follows)
        self._part = Part(players, self.game.rules, *own)
        known = family.past.records
        self.records_before = {p.name: known.get(p.id, Record()) for p in settings.people}
        self.is_party = settings.party and not barn

    @property
    def match_goes_on(self) -> bool:
        """Whether this game is over, and its match is not."""
        match = self._match
        return bool(self.game.chronicle.result and match and len(match.games) + 1 < GAMES)

    def write(self, events: Sequence[Event]) -> None:
        part = self._part
        self._part = replace(part, played=(*part.played, *events))
        left = not self.game.chronicle.result or self.match_goes_on
        ids = [one.id for one in self._family.settings.players]
        added = replace(part, played=tuple(events))
        offered = left if self._context.plan.asks else None
        totals = self._own_records(), self.outcome()
        self._context.out.ask(SavePart(added, ids, len(part.played), offered, *totals))

    def close(self) -> None:
        """Add the game to the evening's totals, now that it can no longer be corrected."""
        family, result, outcome = self._family, self.game.chronicle.result, self.outcome()
        family.past.parts = [*self.after, self._part]
        family.past.harvests += [outcome.harvest] if outcome else []
        for player in family.settings.players:
            family.tally[player.id] += self.game.chronicle.stats(player.name).wins if result else 0
            family.past.records[player.id] = self._records().get(player.name, Record())
            if outcome and player.name in outcome.adapted:
                what, seconds = outcome.adapted[player.name]
                family.past.adapted[player.id, what] = seconds

    def outcome(self) -> Outcome | None:
        """Once people have played it to its end."""
        game, players, people = self.game, self._part.players, list(self.records_before)
        if not (people and (result := game.chronicle.result)):
            return None
        called = Counter(turn.reveal.card.animal for turn in game.chronicle.turns if turn.taken)
        animals = tuple(sorted(game.rules.dealt, key=lambda animal: -called[animal]))
        if not (chase := game.chase):
            won = any(game.chronicle.stats(name).wins for name in people)
            return Outcome(Harvest(won, animals), levels.adapted(players, result.scores))
        quick = together.next_quick(chase, game.chronicle.turns, levels.youngest(players))
        adapting = people if game.rules.clock and not chase.gentle else ()
        return Outcome(
            Harvest(chase.won, animals), dict.fromkeys(adapting, (self._staircase, quick))
        )

    def party_view(self) -> PartyView:
        game, streak = self.game, None
        if self.is_party and len(self.records_before) == 1:
            ((name, record),) = self.records_before.items()
            runs = game.chronicle.runs(name)
            streak = Streak(runs[-1], max(record.streak, *runs))
        records = {
            n: one for n, one in self._records().items() if self.is_party and one != Record()
        }
        twist = twist_in_short(game.rules) or None
        return PartyView(self._match_view(), twist, streak=streak, records=records)

    def _players(self) -> tuple[Player, ...]:
        """Each with the moment that their earlier games have led to."""
        family, seated = self._family, self._family.seating.players
        kinds = (levels.kind_of_moment(player, seated) or "" for player in seated)
        seats = zip(seated, family.settings.players, kinds, strict=True)
        return tuple(
            replace(p, moment=family.past.adapted.get((e.id, kind))) for p, e, kind in seats
        )

    def _barn(self) -> Barn | None:
        """As hard as suits whoever has come least far."""
        settings, adapted = self._family.settings, self._family.past.adapted
        if not self._family.seating.together:
            return None
        known = (adapted.get((p.id, self._staircase), together.EASIEST) for p in settings.players)
        quick = max(known) if settings.rules.clock else together.EASIEST
        return together.barn_for(quick, settings.cards, gentle=settings.gentle)

    def _rules(self, barn: Barn | None, least_pace: float) -> Rules:
        settings = self._family.settings
        all_little = {player.level for player in settings.people} == {Level.LITTLE}
        sums = settings.rules.sums and not all_little and not (barn and not barn.fox)
        pace = max(settings.rules.pace, least_pace)
        rules = replace(settings.rules, pace=pace, sums=sums, barn=barn, twist=None)
        if barn:
            deal = Deal.PRINTED if self._context.plan.cards else Deal.LIVELY
            return replace(rules, penalty=Penalty.NONE, turns=False, auto_handicap=False, deal=deal)
        return replace(rules, twist=self._match.twist(rules)) if self._match else rules

    def _dealt(self, players: Sequence[Player], rules: Rules, seed: int) -> Opening:
        settings, planned = self._family.settings, self._context.plan.cards
        cards = settings.cards or (self._match.cards(rules) if self._match else None)
        opening = Opening(Seed(seed), {player.name: () for player in players})
        if planned or not rules.barn:
            opening = Opening.dealt(players, planned or shuffled(rules, seed, cards), seed)
        teaches = settings.practice and settings.people and self._family.seating.teaches_in_play
        lessons = tuple(one for one in rules.deck.lessons if teaches and one not in settings.taught)
        return replace(opening, lessons=lessons)

    def _records(self) -> dict[str, Record]:
        own = self._own_records()
        return {name: one + own.get(name, Record()) for name, one in self.records_before.items()}

    def _match_view(self) -> MatchView | None:
        if not (before := self._match):
            return None
        chronicle = self.game.chronicle
        match = replace(before, games=[*before.games, chronicle]) if chronicle.result else before
        stats = match.stats([player.name for player in self._part.players])
        wins = {name: own.wins for name, own in stats.items()}
        view = MatchView(len(before.games) + 1, GAMES, len(match.games), wins, match.over)
        if not match.over:
            return view
        people = list(self.records_before)
        return replace(view, champions=champions(stats), awards=awards(stats, people))

    def _own_records(self) -> dict[str, Record]:
        """Only a party's race that is played to its end counts."""
        chronicle = self.game.chronicle
        counts = self.is_party and chronicle.result
        return {name: chronicle.stats(name).record for name in self.records_before if counts}
