"""What a page asks for, checked and turned into calls on set-up or the table."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from voice_oink.errors import OinkError
from voice_oink.game.review import Ruled
from voice_oink.heard import Command
from voice_oink.store.schema import Verbatim, read_as
from voice_oink.table.play.table import Table
from voice_oink.table.setup import draft
from voice_oink.table.setup.setting_up import SettingUp
from voice_oink.table.setup.view import Course, KeyStyle, Way
from voice_oink.ui.page.pages import Message

T = TypeVar("T")


def field(message: Message, name: str, kind: type[T]) -> T:
    try:
        return read_as(kind, message.get(name), name)
    except OinkError as error:
        raise OinkError(f'The page sent no usable "{name}". Reload it.') from error


def _place(message: Message) -> int:
    return field(message, "place", int)


def _ruled(message: Message) -> Ruled:
    mistake = field(message, "mistake", Verbatim) if "mistake" in message else None
    return Ruled(field(message, "of", float), mistake)


_SET_UP: Mapping[str, Callable[[SettingUp, Message], None]] = {
    "add": lambda s, m: s.edit(draft.with_bot if field(m, "bot", bool) else draft.with_player),
    "remove": lambda s, m: s.remove(_place(m)),
    "change_player": lambda s, m: s.change_player(_place(m), field(m, "changes", dict)),
    "change_rules": lambda s, m: s.change_rules(field(m, "changes", dict)),
    "choose_keys": lambda s, m: s.choose_keys(_place(m), field(m, "style", KeyStyle)),
    "keys_for_all": lambda s, _: s.keys_for_all(),
    "look_again": lambda s, _: s.look_again(),
    "claim": lambda s, m: s.claim(_place(m)),
    "share": lambda s, m: s.share(field(m, "way", Way)),
    "teach": lambda s, m: s.teach(_place(m), field(m, "course", Course)),
    "keep_take": lambda s, _: s.keep_take(),
    "skip_sound": lambda s, _: s.skip_sound(),
    "stop": lambda s, _: s.stop(),
    "forget": lambda s, m: s.forget(_place(m)),
    "call_back": lambda s, m: s.call_back(field(m, "name", Verbatim)),
    "ask_to_delete": lambda s, m: s.ask_to_delete(field(m, "name", Verbatim)),
    "delete": lambda s, m: s.confirm_deletion(recordings=field(m, "recordings", bool)),
    "press": lambda s, m: s.press(field(m, "key", Verbatim)),
    "choose": lambda s, m: s.choose(field(m, "item", Verbatim)),
    "clear_records": lambda s, _: s.clear_records(),
    "play": lambda s, _: s.finish(),
}

_TABLE: Mapping[str, Callable[[Table, Message], None]] = {
    "command": lambda t, m: t.command(field(m, "command", Command)),
    "press": lambda t, m: t.press(field(m, "key", Verbatim)),
    "choose": lambda t, m: t.choose(field(m, "item", Verbatim)),
    "correct": lambda t, m: t.correct(field(m, "to", Verbatim), _ruled(m)),
    "revise": lambda t, m: t.correct(None, _ruled(m), redo=field(m, "redo", bool)),
    "save": lambda t, m: t.save(_ruled(m).of),
    "give_missed": lambda t, m: t.correct(field(m, "to", Verbatim), missed=True),
}


def pass_on(message: Message, to: SettingUp | Table | None) -> None:
    """What was meant for a screen that has just been left is dropped."""
    action = field(message, "action", str)
    if action not in _SET_UP and action not in _TABLE:
        raise OinkError("The page asked for something unknown. Reload it.")
    if isinstance(to, SettingUp) and action in _SET_UP:
        to.do(lambda setup: _SET_UP[action](setup, message))
    elif isinstance(to, Table) and action in _TABLE:
        _TABLE[action](to, message)
