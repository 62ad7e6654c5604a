"""What the page and the table tell each other, as JSON. It is private to one release."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from voice_oink.errors import OinkError
from voice_oink.game import events
from voice_oink.game.cards import MOST_KINDS
from voice_oink.game.review import Ruled
from voice_oink.game.rules import Rules, Speed
from voice_oink.game.wire import plain, to_json
from voice_oink.heard import Command
from voice_oink.options import options_of
from voice_oink.settings import Entrant, Settings
from voice_oink.store.pictures import Picture
from voice_oink.store.schema import Verbatim, read_as
from voice_oink.store.settings_file import typed_values
from voice_oink.table.evening import phrases, roster
from voice_oink.table.evening.disputes import Disputes
from voice_oink.table.evening.evening import Evening
from voice_oink.table.evening.farmyard import Farmyard
from voice_oink.table.evening.party import faces
from voice_oink.table.evening.setting_up import Course, SetUp
from voice_oink.table.evening.setup_menu import KEY_STYLES
from voice_oink.table.news import KeyStyle, Levels, Overheard, SetupView, View
from voice_oink.ui.page.pages import Message
from voice_oink.ui.page.pictures import deck_message

T = TypeVar("T")


def _declared(*kinds: type) -> list[Message]:
    return [
        {
            "name": name,
            "section": one.section,
            "title": one.title,
            "choices": [*one.choices.items()],
            "hidden_at": [one.default] * one.covered,
        }
        for name, one in options_of(*kinds).items()
    ]


_WORDS = {"phrases": {command: phrases.how_to(command).strip('"') for command in Command}}
_SETUP_WORDS = {
    "most_kinds": MOST_KINDS,
    "table_options": _declared(Rules, Settings),
    "player_options": _declared(Entrant),
    "key_styles": list(KEY_STYLES.items()),
    "courses": list(Course),
    "command_names": phrases.MENU_ITEMS | {Command.PAUSE: "Pause or go on", Command.MENU: "Menu"},
}


def table_screen(view: View, settings: Settings, *, demo: bool = False) -> Message:
    """All that a page needs, even one that has only just opened."""
    players, calls = settings.players, settings.rules.deck.calls
    return _WORDS | {
        "kind": "table",
        "view": plain(view),
        "verdict": view.verdict and to_json(view.verdict),
        "demo": demo,
        "deck": deck_message(settings.rules.deck),
        "faces": faces(settings),
        "ending": view.chase and phrases.ending(view.chase),
        "limit": view.chase and view.chase.barn.limit,
        "listened_to": [player.name for player in players if player.listened_to],
        "call_keys": [
            {animal: player.call_keys[c] for animal, c in calls.items() if c in player.call_keys}
            for player in players
        ],
        "keys": [key for player in players for key, _ in player.laptop_keys],
    }


def setup_screen(view: SetupView) -> Message:
    return (
        _WORDS
        | _SETUP_WORDS
        | {
            "kind": "setup",
            **plain(view),
            "faces": faces(view.settings),
            "deck": deck_message(view.settings.rules.deck),
            "editing": view.editing and deck_message(view.editing),
            "dealt": view.settings.rules.dealt,
            "bots_may_play": not view.settings.chose_together,
            "keys": [
                key
                for p in view.settings.players
                for key, use in p.laptop_keys
                if use == events.SWITCH
            ],
            "command_keys": plain(view.settings.keys),
        }
    )


def passing(news: events.Event | Levels | Overheard) -> Message:
    """News that is shown for a moment, and that a page opened later needn't have."""
    if isinstance(news, Levels):
        return {"kind": "levels", "loudness": dict(news.loudness), "clipping": [*news.clipping]}
    if isinstance(news, Overheard):
        return {"kind": "overheard", **plain(news)}
    return {"kind": "event", **to_json(news)}


def field(message: Message, name: str, kind: type[T]) -> T:
    try:
        return read_as(kind, message.get(name), name)
    except OinkError as error:
        raise OinkError(f'The page sent no usable "{name}". Reload it.') from error


def request(message: Message) -> Callable[[Evening], object]:
    """What to do with the evening. What was meant for a stage that has been left is dropped."""
    action = field(message, "action", str)
    if action in _SET_UP:
        return lambda evening: evening.setup and _SET_UP[action](evening.setup, message)
    if action in _GAME:
        return lambda evening: evening.game and _GAME[action](evening.game.disputes, message)
    if action in _FARM:
        return lambda evening: evening.farmyard and _FARM[action](evening.farmyard, message)
    if action in _EVENING:
        return lambda evening: _EVENING[action](evening, message)
    raise OinkError("The page asked for something unknown. Reload it.")


def _player(setup: SetUp, message: Message) -> Entrant:
    return setup.player(field(message, "player", str))


def _changes(setup: SetUp, player: Entrant | None, message: Message) -> dict[str, Any]:
    return typed_values(player, field(message, "changes", dict), setup.settings.rules.deck)


def _deck(setup: SetUp, message: Message) -> str:
    """Only one that is listed: a folder is for the command line."""
    if (name := field(message, "name", Verbatim)) not in setup.family.past.decks:
        raise OinkError("That deck has gone.")
    return name


def _card(message: Message) -> int:
    return field(message, "card", int)


def _set_picture(setup: SetUp, message: Message) -> None:
    if isinstance(picture := message.get("picture"), Picture):  # The server has checked it.
        setup.decks.set_picture(_card(message), field(message, "name", str), *picture)


def _ruled(message: Message) -> Ruled:
    mistake = field(message, "mistake", Verbatim) if "mistake" in message else None
    return Ruled(field(message, "of", float), mistake)


_SET_UP: Mapping[str, Callable[[SetUp, Message], object]] = {
    "add_player": lambda s, _: s.add_player(),
    "add_bot": lambda s, _: s.edit(partial(roster.with_bots, more=1, speed=Speed.SLOW)),
    "remove": lambda s, m: s.remove(_player(s, m)),
    "call_back": lambda s, m: s.edit(partial(roster.joined, player=_player(s, m))),
    "change_player": lambda s, m: s.change_player(_player(s, m), _changes(s, _player(s, m), m)),
    "change_rules": lambda s, m: s.change_rules(_changes(s, None, m)),
    "choose_keys": lambda s, m: s.choose_keys(_player(s, m), field(m, "style", KeyStyle)),
    "keys_for_all": lambda s, _: s.keys_for_all(),
    "look_again": lambda s, _: s.look_again(),
    "claim": lambda s, m: s.claim(_player(s, m)),
    "share": lambda s, m: s.share(field(m, "way", roster.Way)),
    "teach": lambda s, m: s.teach(_player(s, m), field(m, "course", Course)),
    "skip_take": lambda s, m: s.skip_take(keep=field(m, "keep", bool)),
    "stop": lambda s, _: s.stop(),
    "forget": lambda s, m: s.context.ask(s.forget_voice(_player(s, m))),
    "delete": lambda s, m: s.delete(_player(s, m), s.context.ask),
    "clear_records": lambda s, _: s.context.ask(s.clear_records()),
    "record": lambda s, m: setattr(s.world, "record", field(m, "on", bool)),
    "choose_deck": lambda s, m: s.decks.choose(_deck(s, m)),
    "open_deck": lambda s, m: s.decks.open(_deck(s, m)),
    "new_deck": lambda s, _: s.decks.open(None),
    "close_deck": lambda s, _: s.decks.close(),
    "delete_deck": lambda s, _: s.context.ask(s.decks.delete()),
    "name_deck": lambda s, m: s.decks.rename(field(m, "name", str)),
    "deck_language": lambda s, m: s.decks.set_language(field(m, "language", str)),
    "set_picture": _set_picture,
    "name_card": lambda s, m: s.decks.set_name(_card(m), field(m, "name", str)),
    "set_call": lambda s, m: s.decks.set_call(_card(m), field(m, "call", str)),
    "set_pig": lambda s, m: s.decks.set_pig(_card(m), field(m, "pig", bool)),
    "teach_card": lambda s, m: setattr(s, "teachers", [s.decks.teacher(_card(m))]),
    "remove_card": lambda s, m: s.context.ask(s.decks.remove(_card(m))),
    "play": lambda s, _: s.finish(),
}
_GAME: Mapping[str, Callable[[Disputes, Message], object]] = {
    "correct": lambda g, m: g.correct(_ruled(m), field(m, "to", Verbatim)),
    "revise": lambda g, m: g.correct(_ruled(m), redo=field(m, "redo", bool)),
    "save": lambda g, m: g.save(_ruled(m).of),
    "give_missed": lambda g, m: g.give_missed(field(m, "to", Verbatim)),
}
_FARM: Mapping[str, Callable[[Farmyard, Message], object]] = {
    "farm": lambda f, m: setattr(f, "is_open", field(m, "open", bool)),
    "greet": lambda f, m: f.greet(field(m, "resident", int)),
    "name_resident": lambda f, m: f.rename(field(m, "resident", int), field(m, "name", str)),
}
_EVENING: Mapping[str, Callable[[Evening, Message], object]] = {
    "command": lambda e, m: e.command(field(m, "command", Command)),
    "choose": lambda e, m: e.menu.choose_named(field(m, "item", Verbatim)),
    "speech": lambda e, m: e.set_speech(field(m, "on", bool)),
    "set_up": lambda e, _: e.set_up() if e.commands and not e.setup else None,
}
