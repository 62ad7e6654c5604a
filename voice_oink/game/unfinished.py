"""A game that was left before its end, as it stood between two cards."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from voice_oink.errors import OinkError
from voice_oink.game.cards import Animal, Card
from voice_oink.game.events import Reveal
from voice_oink.game.form import Form
from voice_oink.game.match import Match
from voice_oink.game.rules import Player, Rules, name_key
from voice_oink.game.standing import Standing


@dataclass(frozen=True)
class Unfinished:
    standing: Standing
    piles: Mapping[str, tuple[Card, ...]]
    turn: str
    """Who turns up next."""
    unplayed: tuple[Card, ...] = ()
    """What a lively deal may still draw."""
    match: Match | None = None
    forms: Mapping[str, Form] = field(default_factory=dict)
    """How each has played so far in this game."""

    def __post_init__(self) -> None:
        if self.standing.seats.keys() != self.piles.keys() or self.turn not in self.piles:
            raise OinkError("its scores, its piles and its turn are not of the same players")
        if self.match and self.match.over:
            raise OinkError("its match is over already")

    def form(self, name: str) -> Form:
        return replace(self.forms.get(name, Form()), cards=self.standing.seats[name].score)

    @property
    def lineup(self) -> frozenset[str]:
        return frozenset(map(name_key, self.piles))

    def put_back(self, reveal: Reveal, player: str) -> "Unfinished":
        """The card that was still open is turned up again, so that its race is not lost."""
        seats = {
            name: replace(seat, sits_out=seat.sits_out + (name in reveal.sitting_out))
            for name, seat in self.standing.seats.items()
        }
        stack = self.standing.stack - 1
        standing = Standing(seats, stack, reveal.under, None, self.standing.rounds)
        piles = {**self.piles, player: (reveal.card, *self.piles[player])}
        unplayed = (*self.unplayed, reveal.card) if self.unplayed else ()
        return replace(self, standing=standing, piles=piles, turn=player, unplayed=unplayed)

    def renamed(self, names: Mapping[str, str]) -> "Unfinished":
        """`names` has the new names by the `name_key` of the old."""

        def new(name: str) -> str:
            return names.get(name_key(name), name)

        seats = {new(name): seat for name, seat in self.standing.seats.items()}
        piles = {new(name): pile for name, pile in self.piles.items()}
        forms = {new(name): form for name, form in self.forms.items()}
        standing, match = (
            replace(self.standing, seats=seats),
            self.match and self.match.renamed(new),
        )
        return Unfinished(standing, piles, new(self.turn), self.unplayed, match, forms)

    def at(self, players: tuple[Player, ...], rules: Rules) -> "Unfinished | None":
        """As this table would go on with it, if it is theirs. Donkeys may have been taken out."""
        names = {name_key(player.name): player.name for player in players}
        if names.keys() != self.lineup:
            return None
        game = self.renamed(names)
        piles = {
            name: tuple(card for card in pile if rules.donkey or card.animal is not Animal.DONKEY)
            for name, pile in game.piles.items()
        }
        return replace(game, piles=piles) if any(piles.values()) else None
