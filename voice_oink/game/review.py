"""The list of a game's last verdicts: who holds each, and how it can be corrected."""

from collections.abc import Sequence
from dataclasses import dataclass

from voice_oink.game.cards import Card
from voice_oink.game.contest import Contest
from voice_oink.game.events import Mistake, Unclaimed
from voice_oink.game.scoreboard import Scoreboard, names

LISTED = 6
"""As many as fit on a screen, and about a minute and a half of play."""


@dataclass(frozen=True)
class Ruled:
    """Identifies a verdict: a card's stack, or a player's mistake on that card."""

    of: float
    mistake: str | None = None


@dataclass(frozen=True)
class Review:
    ruled: Ruled
    cards: tuple[Card, ...]
    why: str
    """Why a call was due. Empty if none was."""
    holders: tuple[str, ...]
    """Who has the stack, or the mistake. Nobody, if it was taken back or never won."""
    size: int
    """The cards that a gift would move."""
    undo: bool
    """Whether anything stands that can be undone."""
    undo_to: tuple[str, ...]
    """To whom that would return the stack."""
    redo: bool
    redo_to: tuple[str, ...]
    give_to: tuple[str, ...]


def reviews(board: Scoreboard, settled: Sequence[Contest]) -> list[Review]:
    """The newest first, of the races that are over. A call that nobody made is listed too."""
    ledger, found = board.ledger, []
    for contest in reversed(settled):
        of = contest.window.reveal.at
        cases = [case for case in reversed(ledger.cases) if case.of == of]
        whose = dict.fromkeys([*[None][: bool(contest.due)], *(case.mistake for case in cases)])
        for ruled in (Ruled(of, mistake) for mistake in whose):
            if contest.settled or ruled.mistake:
                found.append(_review(board, contest, ruled))
        if len(found) >= LISTED:
            break
    return found[:LISTED]


def _review(board: Scoreboard, contest: Contest, ruled: Ruled) -> Review:
    reveal, ledger = contest.window.reveal, board.ledger
    number = ledger.find(ruled.of, ruled.mistake)
    case = None if number is None else ledger.cases[number]
    now = None if number is None else ledger.upheld.get(number)
    size = 0 if ruled.mistake else board.stack_of(ruled.of)
    undone = case.undone[-1] if case and case.undone else None
    return Review(
        ruled,
        cards=(reveal.under, reveal.card) if reveal.under else (reveal.card,),
        why=contest.due.why if contest.due and contest.settled else "",
        holders=names(now),
        size=size,
        undo=now is not None,
        undo_to=names(case.replaced[-1] if case and case.replaced else None),
        redo=isinstance(undone, Mistake | Unclaimed) or bool(undone and size),
        redo_to=names(undone),
        give_to=tuple(name for name in board.scores if size and (name,) != names(now)),
    )
