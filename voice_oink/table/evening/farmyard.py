"""A visit to the farm, before or after a game. Its animals answer to their noise."""

from functools import partial
from itertools import cycle, islice
from math import ceil

from voice_oink.game.events import Press
from voice_oink.game.farm import FINISHED, NAMES, Farm, Harvest, farm
from voice_oink.game.rules import check_name
from voice_oink.heard import Certainty, Utterance
from voice_oink.sound.speech.effects import robotic
from voice_oink.table.evening.announcer import AFTER_WORDS, Line
from voice_oink.table.evening.effects import NameResident
from voice_oink.table.evening.menu import BACK, Item, Listing
from voice_oink.table.evening.phrases import is_harmless
from voice_oink.table.evening.stage import StageContext
from voice_oink.table.news import FarmView
from voice_oink.wording import a, capital, count, listed

OTHER_NAMES = ("Waffles", "Bubbles", "Captain", "Twinkle", "Sausage", "Rainbow", "Giggles", "Jelly")
"""For a family that names an animal without typing."""
NAMES_OFFERED = 5
_PITCHES = (0.8, 1.15, 0.9, 1.25, 1.5, 0.85, 1.1)
"""The voice of each of a deck's kinds in turn, beside the host's own."""


class Farmyard:
    def __init__(self, context: StageContext) -> None:
        self.is_open = False
        self._context, self._announcer, self._past = context, context.announcer, context.family.past
        self._rules = context.family.settings.rules
        self._deck, self._harvests = self._rules.deck, tuple(self._past.harvests)
        self.farm = self._folded()
        self._games_before, self._residents_before = len(self._harvests), len(self.farm.residents)
        self._newcomer: int | None = None
        self._opens_at: Line | None = None
        self._answer: Line | None = None
        self._answering: tuple[int, ...] = ()
        self._answered_until = 0.0
        self._next = 0
        """Whose turn it is to answer a switch or one sound."""

    def view(self) -> FarmView | None:
        answering = self._answering if self._announcer.saying is self._answer else ()
        view = FarmView(self.farm, self.is_open, self._newcomer, answering)
        return view if self.farm.residents else None

    def welcome(self) -> list[str]:
        self.is_open, seating = True, self._context.family.seating
        talks = self._context.takes_words and not any(map(seating.has_one_sound, seating.columns))
        noun = self._deck.noun
        how = f"Make {a(noun)}'s noise" if talks else f"Call to the {noun}s"
        return [f"Welcome back to your farm! {self._lives_here()}", f"{how}, and hear the answer."]

    def tour(self) -> list[str]:
        """All that the farm's picture shows."""
        residents = [self._called(number) for number in range(len(self.farm.residents))]
        return [f"On your farm: {listed(residents)}.", self._next_animal()] if residents else []

    def bring_in(self, harvest: Harvest, *, aloud: bool, opens: bool) -> None:
        """This game's, and again after a late correction. If it `opens`, the farm is shown."""
        self._harvests, had = (*self._harvests[: self._games_before], harvest), self.farm
        self.farm, before = self._folded(), self._residents_before
        self._newcomer = before if len(self.farm.residents) > before else None
        self.is_open &= bool(self.farm.residents)
        if not aloud or had == self.farm:
            return
        text = self._next_animal()
        if self._newcomer is not None:
            text = f"A new {self._deck.noun} has come to live on your farm: {self._called(before)}!"
        self._announcer.say(line := Line(text))
        self._opens_at = line if opens else None

    def tick(self) -> None:
        if (line := self._announcer.saying) and line is self._answer:
            self._answered_until = self._context.world.now + AFTER_WORDS
        elif line and line is self._opens_at:
            self.is_open, self._opens_at = True, None

    def hear(self, said: Utterance) -> None:
        """An answer holds a call, so nothing that begins during one is answered in its turn."""
        onset = self._context.world.origin + said.onset
        if onset < self._answered_until or self._announcer.was_read_out(onset):
            return
        enough = Certainty.LIKELY if self._announcer.busy else Certainty.POSSIBLE
        if said.one_sound:
            self._call_to(None)
        elif said.candidates and said.candidates[0].certainty >= enough:
            self._call_to(said.candidates[0].call)

    def press(self, pressed: Press) -> None:
        self._call_to(pressed.key if pressed.key in self._deck.calls.values() else None)

    def greet(self, *numbers: int) -> None:
        """These residents, who are all of one kind, answer."""
        if not all(0 <= number < len(self.farm.residents) for number in numbers):
            return
        animal, names = self.farm.residents[numbers[0]].animal, list(map(self._name, numbers))
        who = f"{'I am' if len(numbers) == 1 else 'We are'} {listed(names)}."
        text = f"{capital(self._deck.calls[animal])}! {who if all(names) else ''}".strip()
        pitch = _PITCHES[list(self._deck.calls).index(animal) % len(_PITCHES)]
        voice = partial(robotic, pitch=pitch, buzz=0)
        self._answering, self._answer = numbers, Line(text, holds=False, effect=voice)
        self._announcer.interrupt(self._answer)

    def rename(self, number: int, name: str) -> None:
        check_name(name)
        if 0 <= number < len(self.farm.residents):
            self._past.farm_names[number] = name
            self._context.out.ask(NameResident(number, name))
            self.farm = self._folded()
            self.greet(number)

    def menu(self) -> Listing:
        def about(number: int) -> Listing:
            taken = {one.name for one in self.farm.residents}
            spare = [name for name in (*OTHER_NAMES, *NAMES) if name not in taken]
            offered = islice(cycle(spare), number, number + NAMES_OFFERED)
            names = [Item(f"Call it {one}", partial(self.rename, number, one)) for one in offered]
            hello = Item("Say hello", partial(self.greet, number))
            return Listing(f"{called[number]}.", [hello, *names, Item(BACK, self.menu)])

        self.is_open, called = True, list(map(self._called, range(len(self.farm.residents))))
        items = [Item(text, partial(about, number)) for number, text in enumerate(called)]
        stay = Item("Just look", partial(self._announcer.say, *self.tour()))
        return Listing("Your farm.", [stay, *items])

    def _call_to(self, call: str | None) -> None:
        """With None, each animal answers in its turn."""
        if not self.is_open or self._context.menu.listing or self._context.menu.question:
            return
        residents, calls = self.farm.residents, self._deck.calls
        if call is None:
            self._next += 1
            self.greet((self._next - 1) % len(residents))
        elif kin := [at for at, one in enumerate(residents) if calls[one.animal] == call]:
            self.greet(*kin)
        elif not self._announcer.busy:
            (animal,) = (animal for animal, its in calls.items() if its == call)
            self._answering, self._answer = (), Line(f"No {animal} lives here yet.", holds=False)
            self._announcer.say(self._answer)

    def _folded(self) -> Farm:
        return farm(self._harvests, self._past.farm_names, self._rules)

    def _name(self, number: int) -> str:
        """Empty if saying it might run the game."""
        name = self.farm.residents[number].name
        return name if is_harmless(name, self._deck) else ""

    def _called(self, number: int) -> str:
        animal, name = self.farm.residents[number].animal, self._name(number)
        return f"{name} the {animal}" if name else f"Number {number + 1}, the {animal}"

    def _lives_here(self) -> str:
        many, noun = len(self.farm.residents), self._deck.noun
        return f"{self._called(0)} lives here." if many == 1 else f"{many} {noun}s live here."

    def _next_animal(self) -> str:
        if not self.farm.needs:
            return "Your farm is full!"
        games = max(1, ceil((self.farm.needs - self.farm.feed) / FINISHED))
        return f"The next {self._deck.noun} comes to your farm within {count(games, 'game')}."
