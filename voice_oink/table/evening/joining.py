"""Taking a seat with no helper: by making one sound three times, or pressing a switch so often.

Talk and a television never stop for long, and never make the same sound three times running.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import Any

from voice_oink.block import Samples
from voice_oink.errors import OinkError
from voice_oink.heard import Began, Certainty, Command, Heard, Progress, Reason, Utterance
from voice_oink.hearing.detect.tape import LEAD_IN
from voice_oink.hearing.recognise.acoustic import Network
from voice_oink.hearing.voices.screening import is_sentence
from voice_oink.hearing.voices.takes import clearance
from voice_oink.hearing.voices.voice import ONE_SOUND
from voice_oink.settings import Entrant, Settings
from voice_oink.table.enroll.enrollment import taught
from voice_oink.table.enroll.learning import alike, as_take
from voice_oink.table.enroll.take_catcher import TAKE_DB
from voice_oink.table.evening import roster
from voice_oink.table.evening.menu import Item, Listing
from voice_oink.table.evening.stage import StageContext
from voice_oink.wording import as_sentence

TIMES, MOST_TIMES = 3, 5
"""Somebody who isn't sure that they were heard goes on a little."""

LONGEST_GAP = 3.0
"""Seconds between two of them. A guess at a slow breath."""

QUIET = 1.2
"""Seconds before the first and after the last. A guess: longer than the stops in talk."""

_NOBODYS = (Reason.FAINT, Reason.TOO_SHORT)


class ThreeSounds:
    """For one microphone."""

    def __init__(self, network: Network | None) -> None:
        self._network = network
        self._run: list[tuple[Utterance, Samples | None]] = []
        """The sounds since the last long gap, each with its take if it could be one."""
        self._judged = True
        self._found: Samples | None = None
        self._sounding: set[int] = set()

    def hear(self, said: Utterance, sound: Samples | None) -> None:
        self._sounding.discard(said.number)
        near = sound is not None and clearance(sound, LEAD_IN) > TAKE_DB
        if said.reason in _NOBODYS or (said.reason is Reason.NOISE and not near):
            return
        if self._run and said.onset - self._run[-1][0].end > LONGEST_GAP:
            self._run = []
        usable = near and not _means_something(said)
        self._run = [*self._run[-MOST_TIMES:], (said, as_take(sound) if usable else None)]
        self._judged = False

    def takes(self, heard: Began | Progress) -> tuple[Samples, ...]:
        """The three or more takes, once they have been made and it has been quiet since."""
        if isinstance(heard, Began):
            self._sounding.add(heard.number)
            return ()
        if self._judged or self._sounding or heard.settled < self._run[-1][0].end + QUIET:
            return ()
        self._judged, run = True, self._run
        gaps = [math.inf, *(b.onset - a.end for (a, _), (b, _) in pairwise(run))]
        first = max((at for at in range(len(run) - TIMES + 1) if gaps[at] >= QUIET), default=0)
        takes = tuple(take for _, take in run[first:] if take is not None)
        if not TIMES <= len(takes) == len(run) - first <= MOST_TIMES or not self._are_one(takes):
            return ()
        self._run, self._found = [], takes[-1]
        return takes

    def is_it_again(self, said: Utterance, sound: Samples | None) -> bool:
        """Whether this is the sound that was made three times."""
        self._sounding.discard(said.number)
        take = None if said.reason in _NOBODYS else as_take(sound)
        return (
            take is not None and self._found is not None and alike(self._found, take, self._network)
        )

    def _are_one(self, takes: tuple[Samples, ...]) -> bool:
        same = all(alike(one, other, self._network) for one, other in pairwise(takes))
        return same and not any(is_sentence(take, self._network) for take in takes)


class ThreePresses:
    def __init__(self) -> None:
        self._key, self._times, self._at = "", 0, -math.inf

    def press(self, key: str, at: float) -> bool:
        """Whether this is the third."""
        again = key == self._key and at - self._at <= LONGEST_GAP
        self._key, self._times, self._at = key, self._times * again + 1, at
        return self._times == TIMES


class Joining:
    """Set-up's ear for both. It seats the newcomer through `edit`, and tells them by `say_back`."""

    def __init__(
        self,
        context: StageContext,
        edit: Callable[[Callable[[Settings], Settings]], None],
        say_back: Callable[[str], None],
    ) -> None:
        self._family, self._world, self._menu = context.family, context.world, context.menu
        self._edit, self._say_back = edit, say_back
        self._sounds: dict[int, ThreeSounds] = {}
        self._presses = ThreePresses()
        self._asking: tuple[int, Listing] | None = None

    def listen(self, microphones: int) -> None:
        self._sounds = {at: ThreeSounds(self._world.network) for at in range(1, microphones + 1)}

    def hear(self, heard: Heard, sound: Samples | None) -> None:
        menu = self._menu
        for column, sounds in self._sounds.items():
            if getattr(heard, "channel", column) != column:
                continue
            if not isinstance(heard, Utterance):
                if (takes := sounds.takes(heard)) and not (menu.listing or menu.question):
                    self._ask(column, takes)
            elif self._asking != (column, menu.question):
                sounds.hear(heard, sound)
            elif sounds.is_it_again(heard, sound) and menu.listing:
                menu.choose(menu.listing.items[max(menu.current, 0)])

    def spare_key(self, key: str) -> None:
        """One that is nobody's."""
        if self._presses.press(key, self._world.now):
            self._seat(self._newcomer(channel=None, switch_key=key), "That is your switch.")

    def _ask(self, column: int, takes: tuple[Samples, ...]) -> None:
        """A waiting child also makes a noise three times, so ask before giving a seat."""
        (here, *_), menu = self._family.seating.players_on(column), self._menu

        def seat() -> None:
            # A phone is one player's already, so there the sound is theirs.
            new = self._newcomer(device=here.device, channel=here.channel)
            self._seat(here if here.phone else new, "That is your sound.", takes)

        answers = [Item("No", command=Command.RESUME), Item("Yes, that is my one sound", seat)]
        question = Listing("Do you play with just that sound?", answers, laps=1)
        self._asking, menu.player = (column, question), ""
        menu.ask(question)
        menu.open(question, "Make it when you hear your answer.")

    def _newcomer(self, **values: Any) -> Entrant:
        player = roster.newcomer(self._family.settings, self._family.is_blank)
        return replace(player, phone=None, **values)

    def _seat(self, player: Entrant, how: str, one_sound: tuple[Samples, ...] = ()) -> None:
        """The ready-made team makes way for them, and rests."""
        settings = self._family.settings
        if roster.is_ready_made(settings) and settings.players:
            settings = roster.left_out(settings, settings.players[0])
        try:
            self._edit(lambda _: roster.joined(settings, player).for_newcomer())
        except OinkError as error:
            return self._say_back(as_sentence(str(error)))
        if one_sound:
            self._family.teach(player, lambda voice: taught(voice, ONE_SOUND, one_sound))
        return self._say_back(f"Welcome, {self._family.seating.script.names[player.name]}! {how}")


def _means_something(said: Utterance) -> bool:
    """Whoever can make a call or give a command needs no seat of this kind."""
    call = any(one.certainty >= Certainty.LIKELY for one in said.candidates)
    return call or bool(said.command or said.one_sound)
