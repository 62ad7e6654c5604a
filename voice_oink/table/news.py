"""What a live table tells its screens. A screen holds no rules: it draws the `View`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from voice_oink.game import events
from voice_oink.game.cards import Card
from voice_oink.game.contest import Missed
from voice_oink.game.ledger import Ledger
from voice_oink.game.review import Review
from voice_oink.heard import Command, Reason
from voice_oink.table.party_view import PartyView

_Raced = events.Won | events.Tie | events.Unclaimed


class Phase(StrEnum):
    OPENING = "opening"
    PRACTICE = "practice"
    READY = "ready"
    PLAYING = "playing"
    PAUSED = "paused"
    OVER = "over"
    CLOSED = "closed"


@dataclass(frozen=True)
class SeatView:
    """One player's place, as it stands."""

    name: str
    how: str = ""
    """How they call, in a few words: "voice", "slap key A", "quick bot"."""
    bot: bool = False
    pile: int = 0
    score: int = 0
    sitting_out: bool = False
    waiting: bool = False
    """With turns, it isn't their round."""
    handicap: float = 0.0


@dataclass(frozen=True)
class Menu:
    """The spoken menu."""

    player: str
    """Whose sound or switch opened it. Empty when it is for anybody."""
    items: tuple[str, ...]
    current: int
    """The item on offer, or -1 while the menu is still being introduced."""
    title: str = "Menu."


@dataclass(frozen=True)
class Lesson:
    """A step of the practice round: the only time that the table shows which call is due."""

    player: str
    """Empty when it is for everybody."""
    call: str | None
    """None when the lesson is to keep quiet."""
    why: str
    step: int
    steps: int
    warm_up: bool = False
    """`why` is then a question, and the answer is not shown, so that it is made and not read."""
    waiting: tuple[str, ...] = ()
    """In the warm-up, who has still to answer."""
    again: tuple[str, ...] = ()
    """Those of them who are asked once more."""


@dataclass(frozen=True)
class View:
    """The whole table as it stands. It is news whenever it changes.

    No screen keeps anything of the game's events: what they leave in view is folded by `after`.
    """

    phase: Phase = Phase.OPENING
    seats: tuple[SeatView, ...] = ()
    cards: tuple[Card, ...] = ()
    """The top two of the stack, or fewer. The top one is last."""
    stack: int = 0
    turn: str | None = None
    """Who turns up the next card."""
    reveals: int = 0
    """How many cards have been turned up, which tells two alike apart."""
    mistakes: tuple[events.Mistake, ...] = ()
    """On the card that is up."""
    verdict: events.Won | events.Tie | events.Unclaimed | events.Corrected | None = None
    """Until the next card."""
    finish: events.PhotoFinish | None = None
    decided_on: tuple[Card, ...] = ()
    correction: events.Corrected | None = None
    """These three are of the last stack, until the next is decided."""
    ledger: Ledger = field(default_factory=Ledger)
    """What can be corrected."""
    reviews: tuple[Review, ...] = ()
    """The last verdicts, the newest first."""
    savable: tuple[float, ...] = ()
    """The cards of those whose sound is still kept."""
    going_on: bool = False
    """Before the start: it is a game that was left, which `Command.RESUME` takes up."""
    help: tuple[str, ...] = ()
    """The rules, while help is being given."""
    missed: tuple[Missed, ...] = ()
    """Sounds that were not understood, for which their players can be given the stack."""
    result: events.Over | None = None
    winners: tuple[str, ...] = ()
    """Nobody, if nobody took a card."""
    tally: Mapping[str, int] = field(default_factory=dict)
    """Games won this evening, this one included."""
    caption: str = ""
    speech: bool = True
    """False when a screen reader does the talking."""
    pace: float = 0.0
    commands: Mapping[Command, str] = field(default_factory=dict)
    """What can be asked for now, and the words that ask for it."""
    by_voice: bool = False
    """Whether any microphone would hear those words."""
    menu: Menu | None = None
    lesson: Lesson | None = None
    question: str | None = None
    """While it is asked, `Command.SAVE` is yes and `Command.RESUME` is no."""
    faults: tuple[str, ...] = ()
    """What is wrong at the moment, each with its cure."""
    recording: str | None = None
    """The folder, while the game is being recorded."""
    party: PartyView = field(default_factory=PartyView)

    def after(self, event: events.Event) -> "View":
        view = replace(self, ledger=self.ledger.after(event))
        match event:
            case events.Reveal():
                cards = (event.under, event.card) if event.under else (event.card,)
                view = replace(view, cards=cards, reveals=view.reveals + 1)
                return replace(view, mistakes=(), verdict=None)
            case events.Mistake():
                return replace(view, mistakes=(*view.mistakes, event))
            case events.Won() | events.Tie() | events.Unclaimed():
                return replace(view, verdict=event, decided_on=view.cards, correction=None)
            case events.PhotoFinish():
                return replace(view, finish=event)
            case events.Corrected():
                if not event.mistake and not event.pardon and not self._is_last_won(event):
                    view = replace(view, finish=None, decided_on=())
                correction = view.correction if event.pardon or event.mistake else event
                return replace(view, mistakes=(), verdict=event, correction=correction)
            case events.Over():
                winners = (
                    event.winners if any(event.scores.values()) and not event.unfinished else ()
                )
                return replace(view, mistakes=(), verdict=None, result=event, winners=winners)
        return view

    def _is_last_won(self, correction: events.Corrected) -> bool:
        """Whether it is about the stack that the photo finish is of."""
        raced = [c.of for c in self.ledger.cases if isinstance(c.first, _Raced) and c.first.why]
        return correction.of is None or raced[-1:] == [correction.of]


@dataclass(frozen=True)
class Caption:
    """Something that the announcer says, or would say if it could. In play it holds no call."""

    text: str
    of_event: bool = False
    """It only puts one of the game's events into words."""


@dataclass(frozen=True)
class Notice:
    """Something to read that isn't spoken as it stands: a fault, its end, a saved clip's path."""

    text: str


@dataclass(frozen=True)
class Levels:
    """Each listened-to player's microphone, about twenty times a second."""

    loudness: Mapping[str, float]
    """From 0 to 1, for a meter."""
    clipping: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Overheard:
    """What a sound was taken for. It has several players when it is not known whose it was."""

    players: tuple[str, ...]
    text: str
    understood: bool
    reason: Reason | None = None
    """Why it was nothing, for whoever must know: `text` is only for showing."""


News = View | events.Event | Caption | Notice | Levels | Overheard
