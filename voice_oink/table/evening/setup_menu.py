"""All of set-up as a menu, which is spoken on the page and typed in the terminal."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from voice_oink.errors import OinkError
from voice_oink.game.rules import Rules, Speed
from voice_oink.options import Option, Section, options_of
from voice_oink.settings import Entrant, Settings
from voice_oink.table.evening import roster
from voice_oink.table.evening.menu import BACK, Item, Listing
from voice_oink.table.evening.phrases import Script
from voice_oink.table.evening.setting_up import Course, SetUp
from voice_oink.table.news import KeyStyle
from voice_oink.wording import as_sentence, capital, listed

KEY_STYLES = {
    KeyStyle.NONE: "No keys",
    KeyStyle.SWITCH: "One switch",
    KeyStyle.CALLS: "A key for each call",
    KeyStyle.SLAP: "A slap key, then my voice",
}
_SECTIONS = (Section.GAME, Section.PACE, Section.RULES, Section.SOUNDS, Section.PARTY)

Back = Callable[[], Listing]


class SetupMenu:
    def __init__(self, setup: SetUp, extras: Sequence[Item]) -> None:
        """`extras` end the first listing."""
        self._setup, self._view, self._extras = setup, setup.setup_view(), extras
        self._deck = setup.settings.rules.deck
        self._names = Script([player.name for player in setup.settings.everybody], self._deck).names

    def main(self) -> Listing:
        view, setup = self._view, self._setup
        items = [] if view.problem else [Item("Start", setup.finish)]
        items += [self._does(way, partial(setup.share, roster.Way(way))) for way in view.ways]
        if view.no_microphone and view.problem:
            items.append(self._does("Play with keys today", setup.keys_for_all))
            items.append(self._does("Look for a microphone again", setup.look_again))
        items += [Item("Players", self._players), Item("Bots", self._bots)]
        items += [Item(section, partial(self._section, section)) for section in _SECTIONS]
        return Listing("Menu.", [*items, *self._extras])

    def _section(self, section: Section) -> Listing:
        setup, back = self._setup, partial(self._section, section)
        options = {
            name: one for name, one in options_of(Rules, Settings).items() if one.section is section
        }
        items = list(self._options(options, setup.settings.values, setup.change_rules, back))
        if section is Section.GAME:
            items = [Item("Animals", partial(self._animals, back)), *items]
            items.append(Item("The deck", partial(self._decks, back)))
        if section is Section.PARTY and self._view.has_records:
            items.append(Item("Clear the records", setup.clear_records))
        return Listing(f"{section}.", [*items, Item(BACK, self.main)])

    def _options(
        self,
        options: Mapping[str, Option],
        now: Mapping[str, Any],
        change: Callable[[Mapping[str, Any]], None],
        back: Back,
    ) -> Iterator[Item]:
        for name, option in options.items():
            if not option.is_shown(now[name]):
                continue
            choices = {**option.choices, **{v: v for v in self._view.voices if name == "voice"}}
            items = [
                self._does(words, partial(change, {name: value}), f"{option.title}: {words}.")
                for value, words in choices.items()
                if value != now[name]
            ]
            title = f"{option.title}. Now: {choices.get(now[name], now[name])}."
            yield Item(option.title, partial(Listing, title, [*items, Item(BACK, back)]))

    def _animals(self, back: Back) -> Listing:
        deck, now = self._deck, self._setup.settings.rules.dealt

        def named(names: Sequence[str]) -> str:
            return listed([deck.plural(name) for name in names])

        # Enough to begin with, for the smallest.
        first = [*[name for name in deck.calls if name != deck.pig][:2], *filter(None, [deck.pig])]
        chosen = {"All of them": list(deck.calls), capital(named(first)): first}
        for name in deck.calls:
            others = [one for one in now if one != name]
            if name not in now or len(others) > 1:
                verb, names = ("Leave out", others) if name in now else ("Add", [*now, name])
                chosen[f"{verb} the {deck.plural(name)}"] = names
        items = [
            self._does(text, partial(self._setup.change_rules, {"animals": tuple(names)}))
            for text, names in chosen.items()
            if set(names) != set(now)
        ]
        return Listing(f"Animals. Now: {named(now)}.", [*items, Item(BACK, back)])

    def _decks(self, back: Back) -> Listing:
        others = (name for name in self._view.decks if name != self._deck.name)
        items = [self._does(name, partial(self._setup.decks.choose, name)) for name in others]
        return Listing(f"The deck. Now: {self._deck.name}.", [*items, Item(BACK, back)])

    def _players(self) -> Listing:
        settings, names = self._setup.settings, self._names
        items = [Item(names[one.name], partial(self._seated, one)) for one in settings.people]
        items += [self._does("Add a player", self._setup.add_player)] * self._view.room
        for one in settings.resting:
            items.append(Item(f"{names[one.name]}, not playing", partial(self._resting, one)))
        return Listing("Players.", [*items, Item(BACK, self.main)])

    def _seated(self, player: Entrant) -> Listing:
        setup, back = self._setup, partial(self._seated, player)
        seat = self._view.seats[setup.settings.players.index(player)]
        may_speak = self._view.inputs or seat.state
        styles = [
            self._does(words, partial(setup.choose_keys, player, style))
            for style, words in KEY_STYLES.items()
            if style is not seat.key_style and (may_speak or style not in roster.ALOUD)
        ]
        items = [
            self._does("Not playing today", partial(setup.remove, player)),
            Item("Keys", partial(Listing, "Keys.", [*styles, Item(BACK, back)])),
        ]
        if self._view.inputs and not player.phone:
            items.append(Item("Microphone", partial(self._microphones, player, seat.input)))
        options = {
            name: one
            for name, one in options_of(Entrant).items()
            if seat.state or one.section is Section.SEAT
        }
        now = vars(player) | {"one_sound": seat.one_sound}
        items += self._options(options, now, partial(setup.change_player, player), back)
        items += [
            self._does(one, partial(setup.teach, player, one)) for one in Course if seat.state
        ]
        items += [Item("Forget my voice", partial(setup.forget_voice, player))] * bool(seat.sounds)
        return self._about(player, items)

    def _microphones(self, player: Entrant, present: int | None) -> Listing:
        items = [Item("Find it by a shout", partial(self._setup.claim, player, aloud=True))]
        for one in (one for at, one in enumerate(self._view.inputs) if at != present):
            values = {"device": one.device, "channel": one.channel}
            items.append(self._does(one.label, partial(self._setup.change_player, player, values)))
        return Listing("Microphone.", [*items, Item(BACK, partial(self._seated, player))])

    def _resting(self, player: Entrant) -> Listing:
        play = self._edits("Play today", partial(roster.joined, player=player))
        return self._about(player, [play] * self._view.room)

    def _about(self, player: Entrant, items: Sequence[Item]) -> Listing:
        delete = partial(self._setup.delete, player, self._setup.context.menu.open)
        last = [Item("Delete for good", delete), Item(BACK, self._players)]
        return Listing(f"{self._names[player.name]}.", [*items, *last])

    def _bots(self) -> Listing:
        bots = [player for player in self._setup.settings.players if player.bot]
        add = self._edits("Add a bot", partial(roster.with_bots, more=1, speed=Speed.SLOW))
        items = [add] * (self._view.room and not self._setup.settings.chose_together)
        items += [self._does("Remove a bot", partial(self._setup.remove, one)) for one in bots[-1:]]
        for speed in (speed for speed in Speed if any(bot.bot is not speed for bot in bots)):
            change = partial(roster.with_bots_at, speed=speed)
            items.append(self._edits(f"{speed.capitalize()} bots", change))
        return Listing("Bots.", [*items, Item(BACK, self.main)])

    def _edits(self, text: str, change: Callable[[Settings], Settings]) -> Item:
        return self._does(text, partial(self._setup.edit, change))

    def _does(self, text: str, change: Callable[[], None], done: str | None = None) -> Item:
        def choose() -> None:
            try:
                change()
            except OinkError as error:
                self._setup.say_back(as_sentence(str(error)))
            else:
                self._setup.say_back(done or f"{text}. Done.")

        return Item(text, choose)
