"""The party's sentences about rules and records. None holds a call."""

from collections.abc import Iterator, Sequence

from voice_oink.game.cards import SEVEN, Twist, plural
from voice_oink.store.records import Record
from voice_oink.table.announcer.phrases import NUMBERS, Script
from voice_oink.table.party_view import MatchView, Streak
from voice_oink.wording import count, listed


def twist_in_short(twist: Twist) -> str:
    return ". ".join(short for short, _ in _parts(twist))


def twist_taught(twist: Twist) -> str:
    return " ".join(sentence for _, sentence in _parts(twist))


def _parts(twist: Twist) -> Iterator[tuple[str, str]]:
    if twist.swapped:
        one, other = map(plural, twist.swapped)
        short = f"{one.capitalize()} and {other} swap noises"
        yield short, f"{short}: for two {one}, make the {twist.swapped[1]}'s noise!"
    if twist.total != SEVEN:
        short = f"Numbers make {twist.total}"
        yield short, f"Make the pig's noise when the numbers make {twist.total}, and not {SEVEN}!"
    if twist.asleep:
        sleepers = plural(twist.asleep)
        short = f"The {sleepers} are asleep"
        yield short, f"{short}: for two {sleepers}, keep quiet!"


def record_line(name: str, record: Record) -> str:
    facts = [count(record.wins, "win")]
    if record.best_time is not None:
        facts.append(f"a best time of {record.best_time:.2f} seconds")
    if record.streak:
        facts.append(f"a best streak of {record.streak}")
    return f"{name} has {listed(facts)}."


def best_time(records: Sequence[Record], script: Script) -> list[str]:
    timed = [(one.best_time, one.name) for one in records if one.best_time is not None]
    return [
        f"The time to beat is {time:.2f} seconds, by {script.names[name]}."
        for time, name in sorted(timed)[:1]
    ]


def introduction(match: MatchView | None, twist: Twist | None, streak: Streak | None) -> list[str]:
    lines = []
    if match:
        lines.append(f"Game {NUMBERS[match.game]} of {NUMBERS[match.games]}.")
    if twist:
        lines += ["Here is the twist.", twist_taught(twist)]
    elif streak and streak.to_beat:
        lines.append(f"Your streak to beat is {streak.to_beat}.")
    return lines


def standing(match: MatchView | None, script: Script) -> list[str]:
    if not match:
        return []
    if not match.over:
        most, left = max(match.wins.values()), count(match.games - match.played, "game")
        leaders = [name for name, wins in match.wins.items() if wins == most]
        if len(leaders) > 1:
            return [f"The match is level, with {left} to go."]
        return [f"{script.who(leaders)} leads the match, with {left} to go."]
    wins = "wins" if len(match.champions) == 1 else "share"
    champions = f"{script.who(match.champions)} {wins} the match!"
    given = (f"{one.title}: {script.names[one.player]}, {one.why}!" for one in match.awards)
    opening = ["Here are the awards."] if match.awards else []
    return [champions if match.champions else "The match is over.", *opening, *given]
