"""All of set-up as a spoken menu. Each choice that changes something is said back."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from voice_oink.errors import OinkError
from voice_oink.game.rules import Speed
from voice_oink.heard import OneSound
from voice_oink.store.settings_file import settings_data
from voice_oink.table.announcer.phrases import Script
from voice_oink.table.menu import BACK, Item, Listing
from voice_oink.table.setup import draft
from voice_oink.table.setup.editor import Editor
from voice_oink.table.setup.options import FOR_A_PLAYER, FOR_THE_TABLE, PARTY, Option, voice_option
from voice_oink.table.setup.survey import as_sentence
from voice_oink.table.setup.view import Course, KeyStyle, Way
from voice_oink.wording import count

_WAYS = {
    Way.TEAM: "Be one team today",
    Way.TURNS: "Take turns",
    Way.VOICES: "Learn our voices",
    Way.SLAP: "Use slap keys",
}
_COURSES = {
    Course.VOICE: "Learn my voice",
    Course.CALLS: "Learn my own sounds",
    Course.ONE_SOUND: "Learn my one sound",
    Course.COMMANDS: "Learn my commands",
}
_KEYS = {
    KeyStyle.NONE: "My voice",
    KeyStyle.SWITCH: "One switch",
    KeyStyle.CALLS: "A key for each call",
    KeyStyle.SLAP: "A slap key, then my voice",
}


class SetupMenu:
    def __init__(
        self,
        editor: Editor,
        after: Callable[[str, Callable[[], None]], None],
        extras: Callable[[], list[Item]],
    ) -> None:
        """`after` says something, and then does something. `extras` end the first listing."""
        self._editor = editor
        self._after = after
        self._extras = extras

    def main(self) -> Listing:
        view, editor = self._editor.view, self._editor
        first = [] if view.problem else [Item("Start", editor.finish)]
        for way in view.sharing.ways if view.sharing else ():
            first.append(self._does(_WAYS[way], partial(editor.share, way)))
        if view.no_microphone and view.problem:
            first.append(self._does("Play with keys today", editor.keys_for_all))
            first.append(self._does("Look for a microphone again", editor.look_again))
        sections = [Item(title, partial(self._section, title)) for title in FOR_THE_TABLE]
        close = self._does("Close the menu", lambda: None, "The menu is closed.")
        seats = [Item("Players", self._players), Item("Bots", self._bots)]
        return Listing("Menu.", [*first, *seats, *sections, close, *self._extras()])

    def _section(self, title: str) -> Listing:
        now, change = settings_data(self._editor.settings), self._editor.change_rules
        back = partial(self._section, title)
        items = [self._option(one, now, change, back) for one in FOR_THE_TABLE[title]]
        if title == PARTY:
            items.append(self._option(voice_option(self._editor.voices), now, change, back))
        if title == PARTY and self._editor.view.has_records:
            items.append(Item("Clear the records", partial(self._clearing, back)))
        return Listing(f"{title}.", [*items, Item(BACK, self.main)])

    def _clearing(self, back: Callable[[], Listing]) -> Listing:
        clear = self._does("Clear them all", self._editor.clear_records, "The records are cleared.")
        title = "Clear everybody's records? This can't be undone."
        return Listing(title, [Item("Keep the records", back), clear])

    def _option(
        self,
        option: Option,
        now: Mapping[str, Any],
        change: Callable[[dict[str, object]], None],
        back: Callable[[], Listing],
    ) -> Item:
        items = [
            self._does(words, partial(change, {option.key: value}), f"{option.title}: {words}.")
            for value, words in option.choices.items()
            if value != now[option.key]
        ]
        present = option.choices.get(now[option.key], now[option.key])
        listing = Listing(f"{option.title}. Now: {present}.", [*items, Item(BACK, back)])
        return Item(option.title, lambda: listing)

    def _players(self) -> Listing:
        editor, settings = self._editor, self._editor.settings
        names = self._names()
        items = [
            Item(names[player.name], partial(self._player, place))
            for place, player in enumerate(settings.players)
            if not player.bot
        ]
        if editor.view.room:
            items.append(self._does("Add a player", partial(editor.edit, draft.with_player)))
        items += [
            Item(f"{names[p.name]}, not playing", partial(self._resting, p.name))
            for p in settings.resting
        ]
        return Listing("Players.", [*items, Item(BACK, self.main)])

    def _player(self, place: int) -> Listing:
        editor, player = self._editor, self._editor.settings.players[place]
        name, back = self._names()[player.name], partial(self._player, place)
        now = settings_data(editor.settings)["players"][place]
        items = [
            self._does("Not playing today", partial(editor.remove, place)),
            Item(
                "How I call", lambda: Listing("How I call.", [*self._ways(place), Item(BACK, back)])
            ),
            *(
                self._option(one, now, partial(editor.change_player, place), back)
                for one in FOR_A_PLAYER
            ),
        ]
        if editor.view.inputs and not player.phone:
            claim = partial(
                self._after,
                f"{name}, shout into your microphone.",
                self._doing(partial(editor.claim, place), "Thank you."),
            )
            items.append(Item("Find my microphone", claim))
        if editor.view.seats[place].state:
            items += [
                self._does(words, partial(editor.teach, place, c)) for c, words in _COURSES.items()
            ]
        delete = Item("Delete for good", partial(self._deletion, player.name))
        return Listing(f"{name}.", [*items, delete, Item(BACK, self._players)])

    def _ways(self, place: int) -> Iterator[Item]:
        editor, view = self._editor, self._editor.view
        for style, words in _KEYS.items():
            possible = view.inputs or view.seats[place].state or style in draft.WITHOUT_VOICE
            if possible and style is not view.seats[place].key_style:
                yield self._does(words, partial(editor.choose_keys, place, style))
        sounds = {OneSound.OFF: "The animals' calls", OneSound.ANY: "Any sound at all"}
        for sound, words in sounds.items():
            if view.seats[place].state and sound is not view.seats[place].one_sound:
                yield self._does(words, partial(editor.change_player, place, {"one_sound": sound}))

    def _resting(self, name: str) -> Listing:
        back = [self._does("Play today", partial(self._editor.call_back, name))]
        items = [
            *back[: self._editor.view.room],
            Item("Delete for good", partial(self._deletion, name)),
        ]
        return Listing(f"{self._names()[name]}.", [*items, Item(BACK, self._players)])

    def _deletion(self, name: str) -> Listing:
        """Keeping comes first, where a stray sound would land."""
        editor, spoken = self._editor, self._names()[name]
        held = editor.recordings_of(name)
        choices = {f"Delete {spoken}": False}
        if held:
            choices[f"Delete {spoken}, and {count(len(held), 'recording')}"] = True
        items = [
            self._does(words, partial(editor.delete, name, recordings=too), f"{spoken} is deleted.")
            for words, too in choices.items()
        ]
        title = f"Delete {spoken} and their voice? This can't be undone."
        return Listing(title, [Item(f"Keep {spoken}", self._players), *items])

    def _bots(self) -> Listing:
        editor = self._editor
        bots = [place for place, player in enumerate(editor.settings.players) if player.bot]
        items = [self._does("Add a bot", partial(editor.edit, draft.with_bot))][: editor.view.room]
        if bots:
            items.append(self._does("Remove a bot", partial(editor.remove, bots[-1])))
            speeds = {editor.settings.players[place].bot for place in bots}
            for speed in (speed for speed in Speed if {speed} != speeds):
                change = partial(editor.edit, partial(draft.with_bots_at, speed=speed))
                items.append(self._does(f"{speed.capitalize()} bots", change))
        return Listing("Bots.", [*items, Item(BACK, self.main)])

    def _does(self, text: str, change: Callable[[], None], done: str | None = None) -> Item:
        return Item(text, self._doing(change, done or f"{text}. Done."))

    def _doing(self, change: Callable[[], None], done: str) -> Callable[[], None]:
        def choose() -> None:
            try:
                change()
            except OinkError as error:
                self._editor.unsaid.append(as_sentence(str(error)))
            else:
                self._editor.unsaid.append(done)

        return choose

    def _names(self) -> Mapping[str, str]:
        settings = self._editor.settings
        return Script([player.name for player in (*settings.players, *settings.resting)]).names
