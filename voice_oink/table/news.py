"""What a live table tells its screens. A screen holds no rules: it draws the view."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from voice_oink.game import events
from voice_oink.game.cards import FARM, Card, Deck
from voice_oink.game.contest import Missed
from voice_oink.game.farm import Farm
from voice_oink.game.history import Record
from voice_oink.game.match import Award
from voice_oink.game.review import Review, Ruled
from voice_oink.game.together import Chase
from voice_oink.heard import Command, OneSound, Reason
from voice_oink.settings import Settings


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
    """The spoken menu, or a question and its answers."""

    player: str
    """Whose sound or switch opened it. Empty when it is for anybody."""
    items: tuple[str, ...]
    current: int
    """The item on offer, or -1 while the menu is still being introduced."""
    title: str = "Menu."
    notes: tuple[str, ...] = ()
    commands: tuple[Command | None, ...] = ()
    """The command that picks each item, if one does."""


@dataclass(frozen=True)
class Lesson:
    """In the practice round or in play: the only time that the table shows which call is due."""

    player: str
    """Empty when it is for everybody."""
    call: str | None
    """None when the lesson is to keep quiet."""
    why: str
    step: int = 0
    steps: int = 0
    """Of the practice round."""
    warm_up: bool = False
    """`why` is then a question, and the answer is not shown, so that it is made and not read."""
    waiting: tuple[str, ...] = ()
    """In the warm-up, who has still to answer."""
    again: tuple[str, ...] = ()
    """Those of them who are asked once more."""
    heard: tuple[bool, ...] = ()
    """For each earlier step of the warm-up, whether the game can now hear that call."""


@dataclass(frozen=True)
class Lane:
    """One shout in a slow replay."""

    player: str
    onset: float
    """Seconds from the start of the line of time, before it is slowed."""
    outline: tuple[float, ...]
    """Its loudness from 0 to 1, in equal steps along the whole line. A key or a bot has none."""


@dataclass(frozen=True)
class SlowReplayView:
    lanes: tuple[Lane, ...]
    """The first, and then the second."""
    gap_ms: int
    seconds: float
    """The length of the line of time."""
    slowed: int
    dead_heat: bool = False
    playing: bool = False


@dataclass(frozen=True)
class MatchView:
    game: int
    games: int
    played: int = 0
    wins: Mapping[str, int] = field(default_factory=dict)
    """The match's score: the games that each player has won."""
    over: bool = False
    champions: tuple[str, ...] = ()
    awards: tuple[Award, ...] = ()
    """These two only when it is over."""


@dataclass(frozen=True)
class Streak:
    """Of somebody who plays alone against bots."""

    now: int
    to_beat: int


@dataclass(frozen=True)
class PartyView:
    match: MatchView | None = None
    twist: str | None = None
    """This game's, in a few words."""
    monkeys: tuple[str, ...] = ()
    """Who is dancing, until they say "uh uh"."""
    cheered: tuple[str, ...] = ()
    """Who has just said it."""
    replay: SlowReplayView | None = None
    streak: Streak | None = None
    records: Mapping[str, Record] = field(default_factory=dict)
    """Of the people at the table who have any."""
    music: bool = False


@dataclass(frozen=True)
class FarmView:
    farm: Farm
    is_open: bool = False
    """Whether it is shown in place of the rules or the result."""
    newcomer: int | None = None
    answering: tuple[int, ...] = ()
    """Both are places in `farm.residents`."""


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
    card_at: float | None = None
    mistakes: tuple[events.Mistake, ...] = ()
    """On the card that is up."""
    verdict: events.Won | events.Tie | events.Unclaimed | events.Corrected | None = None
    """Until the next card."""
    finish: events.PhotoFinish | None = None
    decided_on: tuple[Card, ...] = ()
    decided_at: float | None = None
    correction: events.Corrected | None = None
    """These four are of the last stack, until the next is decided."""
    undoes: Ruled | None = None
    """The verdict that an undo would take back."""
    last_stack: float | None = None
    """The card whose stack was last won or corrected."""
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
    question: Menu | None = None
    faults: tuple[str, ...] = ()
    """What is wrong at the moment, each with its cure."""
    recording: str | None = None
    """The folder, while the game is being recorded."""
    party: PartyView = field(default_factory=PartyView)
    chase: Chase | None = None
    """In a game together."""
    farm: FarmView | None = None
    """Before and after a game, once an animal lives there."""
    examples: tuple[tuple[Card, ...], ...] = ()
    """Before a game, cards for a pair, a pig and a sum. Empty for a rule that it doesn't have."""
    quiet_rule: str = ""
    deck: Deck = FARM

    def after(self, event: events.Event) -> "View":
        match event:
            case events.Reveal():
                cards = (event.under, event.card) if event.under else (event.card,)
                view = replace(self, cards=cards, reveals=self.reveals + 1, card_at=event.at)
                return replace(view, mistakes=(), verdict=None)
            case events.Mistake():
                return replace(self, mistakes=(*self.mistakes, event))
            case events.Won() | events.Tie() | events.Unclaimed():
                view = replace(self, decided_on=self.cards, decided_at=self.card_at)
                return replace(view, verdict=event, correction=None)
            case events.PhotoFinish():
                return replace(self, finish=event)
            case events.Corrected():
                view = replace(self, mistakes=(), verdict=event)
                if event.pardon or event.mistake:
                    return view
                if event.of != self.decided_at:
                    view = replace(view, finish=None, decided_on=())
                return replace(view, correction=event)
            case events.Over():
                won = any(event.scores.values()) and not event.unfinished
                view = replace(self, mistakes=(), verdict=None, result=event)
                return replace(view, winners=event.winners if won else ())
        return self


class KeyStyle(StrEnum):
    NONE = "none"
    SLAP = "slap"
    CALLS = "calls"
    SWITCH = "switch"


@dataclass(frozen=True)
class InputView:
    device: str
    channel: int
    label: str


@dataclass(frozen=True)
class SeatSetup:
    """What is known of one player, beside their settings."""

    input: int | None = None
    """Their place in `SetupView.inputs`."""
    state: str | None = None
    """How they come through: an `audio.check.State`. None if they have no microphone."""
    key_style: KeyStyle = KeyStyle.NONE
    keys: tuple[str, ...] = ()
    sounds: tuple[str, ...] = ()
    """Those that the game has learnt, from takes enough."""
    one_sound: OneSound = OneSound.OFF


@dataclass(frozen=True)
class Teaching:
    name: str
    label: str
    have: int
    needed: int
    prompt: str
    feedback: str = ""
    odd: bool = False
    """The last take was held back, and may be kept."""
    listening: bool = True
    """False while the microphone is being opened."""


@dataclass(frozen=True)
class SetupView:
    """Set-up as it stands. It is news whenever it changes."""

    settings: Settings
    seats: tuple[SeatSetup, ...]
    inputs: tuple[InputView, ...] = ()
    room: bool = True
    """For another player."""
    problem: str | None = None
    """Why the game can't start like this."""
    sharing: tuple[str, ...] = ()
    """Players at one microphone who can't be told apart yet."""
    ways: tuple[str, ...] = ()
    """What would mend that."""
    no_microphone: str | None = None
    """Why there is none, and how to get one."""
    warnings: tuple[str, ...] = ()
    claim: str | None = None
    """The player whose shout is awaited."""
    claim_is_heard: bool = False
    teaching: Teaching | None = None
    menu: Menu | None = None
    question: Menu | None = None
    caption: str = ""
    voices: tuple[str, ...] = ()
    """Those that the host can have."""
    has_records: bool = False
    hears_words: bool = True
    record: bool = False
    together: bool = False
    decks: Mapping[str, bool] = field(default_factory=dict)
    """Those that can be chosen, each with whether it is the family's own."""
    editing: Deck | None = None
    known_calls: tuple[str, ...] = ()
    """Those of the deck that is being changed which the speech model knows."""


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


News = View | SetupView | events.Event | Caption | Notice | Levels | Overheard | Chase
