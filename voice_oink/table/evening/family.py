"""The players, and all that the evening knows of them. Every change is stored as it is made."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce

from voice_oink.heard import Command, OneSound
from voice_oink.hearing.voices.voice import Voice
from voice_oink.settings import Entrant, Settings
from voice_oink.sound.live.device_names import lasting
from voice_oink.table.enroll.learning import Learnt, vouched
from voice_oink.table.evening import effects
from voice_oink.table.evening.announcer import Announcer
from voice_oink.table.evening.effects import Outbox, Past, World
from voice_oink.table.evening.menu import Item, Listing
from voice_oink.table.evening.seating import Seating

KEEP_QUESTION = "Shall I remember your noises for next time?"
TO_AGREE = 20.0
"""Seconds of silence that mean no. A guess at the time that a family needs to agree."""


class Family:
    def __init__(self, settings: Settings, stored: Settings, world: World, out: Outbox):
        """Where the settings differ from those that are `stored`, the next `change` stores that."""
        self.settings = settings
        self.past = Past()
        self.tally = Counter[str]()
        """Games won this evening, by id."""
        self.unkept: list[tuple[str, Learnt]] = []
        """Sounds that were learnt this evening and are not stored, each with its player's id."""
        self.wants_kept: bool | None = None
        """None until they have been asked."""
        self._stored, self._world, self._out = stored, world, out
        self.reseat()

    def reseat(self) -> None:
        """Call it when the microphones that there are have changed."""
        voices = {player.name: self.voice(player) for player in self.settings.players}
        self.seating = Seating(self.settings, voices, self.past.deck_voice, self._world)

    def recall(self, past: Past) -> None:
        self.past = past
        self.reseat()

    def voice(self, player: Entrant) -> Voice:
        """With all that the evening has added."""
        voice = self.past.voices.get(player.id) or Voice(player.name)
        voice = replace(voice, name=player.name, one_sound=player.one_sound or voice.one_sound)
        theirs = (learnt for whose, learnt in self.unkept if whose == player.id)
        return reduce(lambda voice, learnt: learnt.added_to(voice), theirs, voice)

    def is_blank(self, player: Entrant) -> bool:
        """Whether they have neither played nor taught the game anything."""
        return player.id not in self.past.records and not self.voice(player).takes

    def change(self, settings: Settings) -> None:
        for player in settings.everybody:
            if choice := player.one_sound:  # The voice keeps it, so that it goes to any table.
                settings = settings.changed(player, one_sound=None)
                if choice is not OneSound.OFF or player.id in self.past.voices:
                    self.teach(player, partial(replace, one_sound=choice))
        if settings != self._stored:
            self._out.ask(effects.SaveSettings(unclaimed(settings), unclaimed(self._stored)))
        self.settings = self._stored = settings
        self.reseat()

    def propose(self, settings: Settings) -> None:
        """A change that is stored only with the next."""
        self.settings = settings
        self.reseat()

    def sit_down(self) -> None:
        """Devices are remembered by name, because their numbers change."""
        settings = self.settings
        for player in settings.people:
            if player.device and (one := self.seating.picked.get(player.name)):
                settings = settings.changed(player, device=one.device.known_as)
            if not player.own_name and self.past.spoken_names.pop(player.id, None) is not None:
                self._out.ask(effects.SaveName(player, None))
        self.change(settings)

    def change_for_today(self, settings: Settings) -> None:
        """What else has changed must have been stored first."""
        self.settings = self._stored = settings
        self.reseat()

    def teach(self, player: Entrant, change: Callable[[Voice], Voice] | None) -> None:
        """Change their voice at home. None deletes it."""
        voice = self.past.voices.pop(player.id, None) or Voice(player.name)
        if change:
            self.past.voices[player.id] = change(voice)
        else:
            self.unkept = [one for one in self.unkept if one[0] != player.id]
        self._out.ask(effects.SaveVoice(player, change))
        self.reseat()

    def forget(self, player: Entrant) -> None:
        """They have been deleted."""
        self.unkept = [one for one in self.unkept if one[0] != player.id]
        for kept in (self.past.voices, self.past.spoken_names, self.past.records, self.tally):
            kept.pop(player.id, None)
        self.settings, self._stored = self.settings.without(player), self._stored.without(player)
        self.reseat()

    def learn(self, find: Callable[[], Sequence[Learnt]]) -> None:
        """Add what slow work finds to the voices that the next game starts from."""
        seating, network = self.seating, self._world.network

        def checked() -> list[tuple[str, Learnt]]:
            found = []
            for learnt in find():
                sharers = seating.players_on(seating.columns[learnt.player])
                (one,) = vouched([learnt], [seating.voices[p.name] for p in sharers], network)
                found += [(p.id, one) for p in sharers if p.name == learnt.player]
            return found

        def add(found: list[tuple[str, Learnt]]) -> None:
            self.unkept += found
            self._keep()

        self._out.ask(effects.Work(checked), add)

    def keep_question(self, announcer: Announcer) -> Listing:
        def answer(yes: bool) -> None:
            self.wants_kept = yes
            announcer.say("I'll remember." if yes else "Just for today, then.")
            self._keep()

        yes = Item("Yes, remember", partial(answer, True), Command.SAVE)
        no = Item("No, just today", partial(answer, False), Command.RESUME)
        return Listing(KEEP_QUESTION, [yes, no], ["They stay on this computer."], TO_AGREE)

    def _keep(self) -> None:
        for player in self.settings.everybody if self.wants_kept else ():
            for one in [one for one in self.unkept if one[0] == player.id and one[1].theirs]:
                self.unkept.remove(one)
                self.teach(player, one[1].added_to)
        self.reseat()


def unclaimed(settings: Settings) -> Settings:
    """Without which of two identical microphones is whose, because unplugging can swap them."""
    for player in settings.everybody:
        settings = settings.changed(player, device=player.device and lasting(player.device))
    return settings
