"""An award for every player, each of which is true."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import pstdev

from voice_oink.game.form import Form
from voice_oink.wording import count

FEWEST_TIMES = 3
"""Right calls, with fewer of which anybody would be steady."""


@dataclass(frozen=True)
class Award:
    player: str
    title: str
    why: str


@dataclass(frozen=True)
class _Prize:
    title: str
    merit: Callable[[Form], float | None]
    """The highest has it. None is out of the running."""
    why: Callable[[Form], str]


_PRIZES = (
    _Prize(
        "Quickest",
        lambda form: -min(form.times) if form.times else None,
        lambda form: f"a call in {min(form.times):.2f} seconds",
    ),
    _Prize(
        "Best comeback",
        lambda form: form.comeback or None,
        lambda form: f"from {count(form.comeback, 'card')} behind",
    ),
    _Prize(
        "Steadiest",
        lambda form: -pstdev(form.times) if len(form.times) >= FEWEST_TIMES else None,
        lambda form: f"{len(form.times)} calls, like clockwork",
    ),
    _Prize(
        "Longest streak",
        lambda form: form.streak if form.streak > 1 else None,
        lambda form: f"{form.streak} stacks in a row",
    ),
    _Prize(
        "Biggest stack",
        lambda form: form.haul or None,
        lambda form: f"{count(form.haul, 'card')} at once",
    ),
    _Prize(
        "Most careful",
        lambda form: 0 if form.times and not form.mistakes else None,
        lambda _: "not one mistake",
    ),
    _Prize(
        "Boldest",
        lambda form: len(form.times) + form.mistakes or None,
        lambda form: f"{count(len(form.times) + form.mistakes, 'call')} in all",
    ),
)


def awards(forms: Mapping[str, Form], people: Sequence[str]) -> tuple[Award, ...]:
    """One for each person. Bots get none, but nobody is called best at what a bot did better."""
    earned = {name: list(_earned(name, forms)) for name in people}
    given: dict[str, Award] = {}
    for name in sorted(people, key=lambda name: len(earned[name])):
        titles = {award.title for award in given.values()}
        given[name] = next(
            (one for one in earned[name] if one.title not in titles), earned[name][0]
        )
    return tuple(given[name] for name in people)


def _earned(name: str, forms: Mapping[str, Form]) -> Iterator[Award]:
    """What nobody did better, and then what is true whatever the others did."""
    form = forms[name]
    for prize in _PRIZES:
        merits = [merit for merit in map(prize.merit, forms.values()) if merit is not None]
        if merits and prize.merit(form) == max(merits):
            yield Award(name, prize.title, prize.why(form))
    if form.stacks:
        yield Award(name, "Stack snatcher", f"took {count(form.stacks, 'stack')}")
    if form.times:
        yield Award(name, "Sharp eyes", f"spotted {count(len(form.times), 'call')}")
    if form.mistakes:
        yield Award(name, "Brave voice", "was not afraid to shout")
    yield Award(name, "Good sport", "stayed to the very end")
