"""One player's progress, folded from the history: what came of each card that asked for a call."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import TypeVar

from voice_oink.game.events import Excuse, Ignored, Reveal
from voice_oink.game.history import Chronicle, Opening, Part, Seed, Turn, split_at_open_card
from voice_oink.game.rules import due_by
from voice_oink.heard import Reason

K = TypeVar("K")

_UNCLEAR = (Reason.NOT_UNDERSTOOD, Reason.TALK)
"""A drawn-out call passes for talk."""


@dataclass(frozen=True)
class Chance:
    """A card on which a call was due, and the player might have made it."""

    day: str
    call: str
    tried: bool
    understood: bool
    """The game heard one of the deck's calls, right or wrong, and nobody took that back."""
    right: bool
    """By the game's hearing, or by a person's correction."""
    time: float | None
    """Seconds to a right call that the game heard."""


@dataclass(frozen=True)
class Tally:
    due: int
    tried: int
    understood: int
    right: int
    median_time: float | None


def chances(day: str, name: str, part: Part) -> Iterator[Chance]:
    """None in a game together at a shared microphone, where nobody knows who called."""
    channel = next(player.channel for player in part.players if player.name == name)
    if part.rules.barn and channel and [p.channel for p in part.players].count(channel) > 1:
        return
    chronicle = Chronicle(Opening(Seed(0), {}))
    for event in part.played:
        chronicle.note(event)
    # A card that was open when the game was left is turned up again, and counts then.
    over = sum(isinstance(event, Reveal) for event in split_at_open_card(part.played)[0])
    ignored = _ignored_on(chronicle.turns, name, part)
    for number, turn in enumerate(chronicle.turns[:over]):
        due = due_by(part.rules, turn.reveal.card, turn.reveal.under)
        if due and name not in (*turn.reveal.sitting_out, *turn.reveal.waiting):
            yield _chance(day, due.call, name, turn, ignored[number])


def tallies(all_chances: Iterable[Chance], by: Callable[[Chance], K]) -> dict[K, Tally]:
    groups: dict[K, list[Chance]] = defaultdict(list)
    for one in all_chances:
        groups[by(one)].append(one)
    return {key: _tally(groups[key]) for key in sorted(groups, key=lambda key: str(key).casefold())}


def _ignored_on(turns: Sequence[Turn], name: str, part: Part) -> dict[int, list[Ignored]]:
    """Their sounds that didn't count, by the number of the card that each was meant for."""
    found: dict[int, list[Ignored]] = defaultdict(list)
    for event in part.played:
        if isinstance(event, Ignored) and event.player == name:
            card = sum(turn.reveal.at <= event.onset for turn in turns) - 1
            found[card - (event.reason is Excuse.CARD_BEFORE)].append(event)
    return found


def _chance(day: str, call: str, name: str, turn: Turn, ignored: Sequence[Ignored]) -> Chance:
    beaten = [one for one in ignored if one.reason is Excuse.TOO_LATE]
    late = [one for one in ignored if one.reason is Excuse.CARD_BEFORE]
    late += [one for one in beaten if one.call == call]
    places = turn.finish.places if turn.finish else ()
    placed = any(one.right and one.player == name for one in places) and not turn.lost_by(name)
    understood = bool(placed or late or beaten) or name in turn.mistakes
    unclear = name in turn.pardoned or any(one.reason in _UNCLEAR for one in ignored)
    right = bool(placed or late) or name in turn.takers
    times = turn.times(name) if placed else [one.onset - turn.seen for one in late]
    tried = understood or unclear or right
    return Chance(day, call, tried, understood, right, min(times, default=None))


def _tally(some: Sequence[Chance]) -> Tally:
    times = [one.time for one in some if one.time is not None]
    return Tally(
        due=len(some),
        tried=sum(one.tried for one in some),
        understood=sum(one.understood for one in some),
        right=sum(one.right for one in some),
        median_time=round(median(times), 3) if times else None,
    )
