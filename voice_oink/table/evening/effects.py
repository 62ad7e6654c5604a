"""All that passes between the evening and the shell that runs it, besides sounds, keys and news.

The evening never waits, opens or writes anything. It puts a request in the `Outbox`, and the shell
carries it out and gives the answer to the request's `then`.
"""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, Literal, NamedTuple

from voice_oink.block import Samples
from voice_oink.errors import OinkError
from voice_oink.game.cards import Deck
from voice_oink.game.events import Event
from voice_oink.game.farm import Harvest
from voice_oink.game.history import Outcome, Part, Record
from voice_oink.game.standing import Standing
from voice_oink.hearing.hearing import Microphone
from voice_oink.hearing.recognise.acoustic import Network
from voice_oink.hearing.voices.voice import Voice
from voice_oink.settings import Entrant, Settings
from voice_oink.sound.live.devices import Device, Input
from voice_oink.sound.speech.chimes import Chime
from voice_oink.table.audio.check import State
from voice_oink.table.audio.phones import Phones
from voice_oink.table.news import KeyStyle, News
from voice_oink.table.pipeline import GameConfig


@dataclass
class World:
    """What the shell has found out, and keeps up to date. Times are on one clock, all evening."""

    now: float = 0.0
    origin: float = 0.0
    """When the hearing that is in use began. Sounds and a game's events count from there."""
    devices: Sequence[Device] = ()
    mono: Sequence[Device] = ()
    """The devices whose two channels were heard to be one."""
    no_microphone: str | None = None
    phones: Phones = field(default_factory=Phones)
    latecomers: Sequence[tuple[Entrant, KeyStyle | None]] = ()
    """Those who have joined by phone and have no seat, each with how they want to play."""
    microphones: Sequence[Microphone] = ()
    """Those that are open, with their gains and delays."""
    states: dict[Input, State] = field(default_factory=dict)
    hears_words: bool = True
    knows: Callable[[str], bool] = lambda _: True
    """Whether the speech model has this word."""
    network: Network | None = None
    host_voices: tuple[str, ...] = ()
    no_voice: str | None = None
    """Why nothing can be said aloud."""
    behind: bool = False
    """Whether hearing trails the room by too much for a card to come up."""
    overflowed: bool = False
    """Whether it is so far behind that time is being left out."""
    music: bool = False
    record: bool = False
    """Whether games are to be recorded."""
    recording: str | None = None
    """The folder, while the game is being recorded."""
    kept_from: float = inf
    """From when, on the game's clock, its sound can still be saved."""


@dataclass
class Past:
    """What the home folder holds of the players, by their ids."""

    voices: dict[str, Voice] = field(default_factory=dict)
    spoken_names: dict[str, Samples] = field(default_factory=dict)
    records: dict[str, Record] = field(default_factory=dict)
    """Everybody who has played has one, if only an empty one."""
    parts: list[Part] = field(default_factory=list)
    """Of the game or match that those at the table have left."""
    adapted: dict[tuple[str, str], float] = field(default_factory=dict)
    """Seconds, by id and by what has adapted."""
    harvests: list[Harvest] = field(default_factory=list)
    farm_names: dict[int, str] = field(default_factory=dict)
    decks: dict[str, bool] = field(default_factory=dict)
    """By name, whether each is the family's own."""
    deck_voice: Voice = field(default_factory=lambda: Voice(""))
    """The takes that came with the table's deck."""


class FindMicrophones(NamedTuple):
    """Close the microphones, and see which there are. For set-up, find out more about them."""

    for_set_up: bool


class Open(NamedTuple):
    """Open the speaker and these microphones. To claim one, all are opened."""

    purpose: Literal["set-up", "claim", "teach", "play"]
    inputs: Sequence[Input] = ()
    voice: str | None = None


class Listen(NamedTuple):
    """Start hearing afresh. A game is recorded from the standing that it starts with."""

    config: GameConfig
    game: Standing | None = None


class Work(NamedTuple):
    """A slow calculation. These are done in order."""

    job: Callable[[], object]


class PlaySound(NamedTuple):
    what: Chime | Literal["music", "hush"]


class Prepare(NamedTuple):
    """These will soon be said."""

    texts: Sequence[str]


class Happened(NamedTuple):
    """For the recording. Its sound is wanted from the card of the oldest verdict that is listed."""

    events: Sequence[Event]
    wanted_from: float | None


class SaveRound(NamedTuple):
    """With this card in it, or else the latest. The answer is its game file."""

    of: float | None


class Recall(NamedTuple):
    """The answer is the `Past`."""

    settings: Settings


class SaveSettings(NamedTuple):
    settings: Settings
    before: Settings


class SaveVoice(NamedTuple):
    player: Entrant
    change: Callable[[Voice], Voice] | None
    """None deletes it."""


class SaveName(NamedTuple):
    player: Entrant
    take: Samples | None


class SavePart(NamedTuple):
    """The arguments of `store.history.append`."""

    part: Part
    ids: Sequence[str]
    first: int
    left: bool | None
    records: Mapping[str, Record]
    outcome: Outcome | None


class NameResident(NamedTuple):
    number: int
    name: str


class FindRecordings(NamedTuple):
    player: Entrant


class Delete(NamedTuple):
    player: Entrant
    recordings: bool


class ClearRecords(NamedTuple):
    pass


class FindDeck(NamedTuple):
    """The answer to this and the next two is the deck as it is stored, and its takes' `Voice`."""

    name: str


class OpenDeck(NamedTuple):
    """To change it. With no name, a new one."""

    name: str | None


class SaveDeck(NamedTuple):
    deck: Deck
    was: str
    """Its name until now."""
    files: Mapping[str, bytes | Samples]
    """Its new pictures and takes."""


class DeleteDeck(NamedTuple):
    name: str


AtHome = (
    FindDeck
    | OpenDeck
    | SaveDeck
    | DeleteDeck
    | Recall
    | SaveSettings
    | SaveVoice
    | SaveName
    | SavePart
    | NameResident
    | FindRecordings
    | Delete
    | ClearRecords
)
Effect = (
    FindMicrophones | Open | Listen | Work | PlaySound | Prepare | Happened | SaveRound | AtHome
)


class Request(NamedTuple):
    effect: Effect
    then: Callable[[Any], object]
    failed: Callable[[OinkError], object] | None
    """With None, the error is shown as a notice."""


class Outbox(deque[News | Request]):
    def ask(
        self,
        effect: Effect,
        then: Callable[[Any], object] = lambda _: None,
        failed: Callable[[OinkError], object] | None = None,
    ) -> None:
        self.append(Request(effect, then, failed))
