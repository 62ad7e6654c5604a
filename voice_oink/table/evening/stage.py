"""What every state of the evening has: the commands that it takes, and what it does with inputs."""

import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any, Literal

from voice_oink.block import Samples
from voice_oink.game.cards import Card
from voice_oink.game.events import Press
from voice_oink.game.rules import Rules
from voice_oink.heard import Command, Heard
from voice_oink.table.evening import phrases
from voice_oink.table.evening.announcer import Announcer
from voice_oink.table.evening.effects import Outbox, World
from voice_oink.table.evening.family import Family
from voice_oink.table.evening.menu import Listing, SpokenMenu
from voice_oink.table.evening.seating import Seating
from voice_oink.table.news import Phase, View
from voice_oink.wording import listed


@dataclass(frozen=True)
class Plan:
    """How an evening is run, which its players don't choose."""

    seed: int
    key: str = ""
    """Unlike any other evening's. Its games are filed under it."""
    asks: bool = True
    """Whether a game waits to be started. If not, it is a script's, and is never offered again."""
    linger: float = float("inf")
    """Seconds to wait at the end for another game."""
    has_set_up: bool = False
    """Whether the screen can show set-up."""
    cards: tuple[Card, ...] = ()
    """In a chosen order, in place of a shuffle."""
    staged: bool = False
    """The voices are the demo's, and whoever is watching can't be heard."""

    @staticmethod
    def seeded(seed: int | None, **values: Any) -> "Plan":
        """With None, a seed by chance."""
        seed = secrets.randbelow(1 << 32) if seed is None else seed
        return Plan(seed, secrets.token_hex(8), **values)


@dataclass(frozen=True)
class StageContext:
    """What all the stages of one evening speak and ask through."""

    plan: Plan
    world: World
    out: Outbox
    family: Family
    announcer: Announcer
    menu: SpokenMenu

    @property
    def by_voice(self) -> bool:
        """Whether any microphone would hear a spoken command."""
        return bool(self.family.seating.columns) and self.world.hears_words and not self.plan.staged

    @property
    def takes_words(self) -> bool:
        """Whether anybody here gives commands by saying them."""
        seating = self.family.seating
        return self.by_voice and not all(map(seating.has_one_sound, seating.columns))

    def menu_invitations(self) -> list[str]:
        seating, people = self.family.seating, self.family.settings.people
        ways = {
            "make your sound twice": [p.name for p in people if seating.has_one_sound(p.name)],
            "press twice": [player.name for player in people if player.switch_key],
        }
        who = seating.script.who
        return [f"{who(names)}, {how} for the menu." for how, names in ways.items() if names]

    def invitation(self, *commands: Command) -> list[str]:
        """How each kind of player here can ask for these."""
        menu, keys = self.menu_invitations(), self.family.settings.keys
        if self.takes_words:
            return [f"Say {listed([phrases.how_to(one) for one in commands], 'or')}.", *menu]
        key = phrases.key(keys[Command.NEXT if Command.NEXT in commands else Command.PAUSE])
        return menu or [f"For {phrases.how_to(commands[0])}, press {key}."]

    def help(self, commands: Collection[Command]) -> list[str]:
        """Each command has a line of its own, so that it can be said in the gap after it."""
        offered = [one for one in phrases.MENU_ITEMS if one in commands and one != Command.HELP]
        menus, keys = self.menu_invitations(), self.family.settings.keys
        if self.takes_words:
            spoken = (f"{phrases.how_to(one)}." for one in [*offered, Command.MENU])
            return [*menus, "You can say:", *spoken]
        keyed = ((phrases.MENU_ITEMS[one], keys.get(one, keys[Command.PAUSE])) for one in offered)
        return menus or [f"{words}: press {phrases.key(key)}." for words, key in keyed]

    def ask(self, question: Listing) -> None:
        """Put a question, and say how to answer it."""
        yes = Command.CHOOSE if question.item_for(Command.CHOOSE) else Command.SAVE
        ways = {"yes": yes, "no": Command.RESUME}
        how = [f"For {word}, say {phrases.how_to(its)}." for word, its in ways.items()]
        self.menu.ask(question, *(how if self.by_voice else ()), *self.menu_invitations())


class BaseStage:
    """The base of each state. By itself it is the wait between two, with the last one's view."""

    def __init__(self, context: StageContext, shown: View | None = None) -> None:
        self.context, self.family, self.world = context, context.family, context.world
        self.announcer, self.out = context.announcer, context.out
        self.done = False
        """The evening then moves on."""
        self.paused_for: Literal["menu", "fault"] | None = None
        """Why, if it was not the players who paused."""
        self.helping = False
        self._shown = replace(shown or View(), going_on=False)

    @property
    def seating(self) -> Seating:
        return self.family.seating

    @property
    def phase(self) -> Phase:
        return self._shown.phase

    @property
    def commands(self) -> tuple[Command, ...]:
        """Those that it takes now. The evening adds its own: help, the menu and quitting."""
        return ()

    @property
    def rules(self) -> Rules:
        return self.family.settings.rules

    def view(self) -> View:
        return self._shown

    def obey(self, command: Command) -> None:
        """One of its `commands`."""

    def asks_back(self, command: Command, *, spoken: bool) -> tuple[str, Callable[[], None]] | None:
        """The question to put first, and what a yes does, if the command takes something away."""
        return None

    def hear(self, heard: Heard, sound: Samples | None, *, is_command: bool) -> None:
        """All that hearing reports, with the audio of each utterance."""

    def press(self, pressed: Press) -> None:
        """A player's key."""

    def tick(self) -> None:
        """Time has passed."""

    def leave(self) -> None:
        """The evening moves on, whether it was `done` or not."""

    def invite(self, *commands: Command) -> None:
        """Say how to ask for these, for as long as the first can be asked for."""
        invitation = self.context.invitation
        self.announcer.say_while_true(
            lambda: invitation(*commands) if commands[0] in self.commands else ()
        )
