"""The records of the people at one table, as each game changes them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from voice_oink.game.form import Form
from voice_oink.game.rules import name_key
from voice_oink.store.records import Record, keep_records, load_records
from voice_oink.store.schema import Verbatim


class RecordBook:
    """A game is always added to how things stood before it, so a correction takes it out again."""

    def __init__(self, people: Sequence[str], store: Callable[[Callable[[], None]], None]) -> None:
        self.before = {name: Record(Verbatim(name)) for name in people}
        self._now = self.before
        self._store = store

    @property
    def records(self) -> tuple[Record, ...]:
        return tuple(one for one in self._now.values() if one != Record(one.name))

    def load(self, notice: Callable[[str], None]) -> None:
        kept = load_records(notice)
        found = {name: kept.get(name_key(name), none) for name, none in self.before.items()}
        self.before = self._now = {name: _with(name, one, Form()) for name, one in found.items()}

    def enter(self, forms: Mapping[str, Form]) -> None:
        self._now = {name: _with(name, one, forms[name]) for name, one in self.before.items()}
        self._store(partial(keep_records, list(self._now.values())))

    def turn_the_page(self) -> None:
        self.before = self._now

    def broken(self) -> Iterator[tuple[str, str]]:
        """Who has beaten a record that they had, and how."""
        for name, was in self.before.items():
            now = self._now[name]
            if (
                was.best_time
                and now.best_time
                and round(now.best_time, 2) < round(was.best_time, 2)
            ):
                yield name, f"a call in {now.best_time:.2f} seconds"
            elif 0 < was.streak < now.streak:
                yield name, f"{now.streak} stacks in a row"


def _with(name: str, record: Record, form: Form) -> Record:
    times = [*form.times, *filter(None, [record.best_time])]
    wins, streak = record.wins + form.wins, max(record.streak, form.streak)
    return Record(Verbatim(name), min(times, default=None), wins, streak)
