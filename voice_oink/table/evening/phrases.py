"""What the announcer says. In play, none of it holds a call."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from math import inf

from voice_oink.game import events
from voice_oink.game.cards import ENGLISH, FARM, SEVEN, Card, Deck, Due, Twist
from voice_oink.game.history import Record
from voice_oink.game.review import Review
from voice_oink.game.rules import Barn, Penalty, Rules
from voice_oink.game.together import Chase
from voice_oink.heard import Command
from voice_oink.hearing.commands import PHRASES
from voice_oink.table.news import MatchView, View
from voice_oink.wording import a, capital, count, listed

NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven")

# Each is long enough for the echo filter to learn the room from it before the first card.
WELCOME = "Welcome to the farmyard! Be the first to shout."
WELCOME_TOGETHER = "Welcome to the farmyard! You are all on one side."
WELCOME_BACK = "A new game! The cards are shuffled and dealt."
GOING_ON = "Welcome back! Your last game is not finished yet."
FIRST_CARD = "Here comes the first card."
RECORDING = "This game is being recorded."
HOLDS_VOICES = "It holds the voices of everybody in the room: ask them before you share it."
GOODBYE = "Thanks for playing!"

MENU_ITEMS = {
    Command.NEXT: "Next",
    Command.RESUME: "Keep playing",
    Command.START: "Start",
    Command.AGAIN: "Another game",
    Command.SKIP: "End the practice",
    Command.CARDS: "The cards",
    Command.SCORE: "The score",
    Command.REPLAY: "The replay",
    Command.UNDO: "Undo",
    Command.REDO: "Redo",
    Command.VERDICTS: "The last verdicts",
    Command.SLOWER: "Slower",
    Command.FASTER: "Faster",
    Command.SAVE: "Save the round",
    Command.HELP: "Help",
    Command.PAUSE: "Stay paused",
    Command.QUIT: "Quit",
}
"""In the menu's order: the likeliest first, and the way out last."""

_CHEERS = ("{} takes the stack!", "{} gets it!", "Well done, {}!")

# It matches too much on purpose: calling Mooney "Player two" does less harm than making a call.
_CALL_LIKE = re.compile(
    r"o[iy]+n[kcq]|baa|woo+f|miao|m[ei]+a?ow|mee?y?ow|mjau|miau|h[ei]+ ?haw"
    r"|\b(moo|m[ou]+[eh]*\b|mew|ba+h*r?\b|w[ou]+l?f+e?\b|wuf|ruff?\b|rough)"
    r"|\b(p|ch)(ee+|ea|ie|ii+)p"
)


def spoken_names(names: Sequence[str], deck: Deck = FARM) -> dict[str, str]:
    """What to call each player aloud: their name, unless it might run the game."""
    return {
        name: name if is_harmless(name, deck) else f"Player {NUMBERS[seat]}"
        for seat, name in enumerate(names, 1)
    }


def is_harmless(name: str, deck: Deck = FARM) -> bool:
    folded = unicodedata.normalize("NFKD", name.casefold())
    letters = "".join(letter for letter in folded if not unicodedata.combining(letter))
    # There is no telling what an English voice makes of another script, or of a picture of a cow.
    if any(not c.isascii() and not unicodedata.name(c, "").startswith("LATIN") for c in letters):
        return False
    words = " ".join(re.findall(r"[^\W\d_]+|\d+", letters))
    sounds_like_a_call = _CALL_LIKE.search(words) or _CALL_LIKE.search(words.replace(" ", ""))
    holds_a_command = any(way in words for ways in PHRASES.values() for way in ways)
    return bool(words) and not (sounds_like_a_call or deck.holds_a_call(name) or holds_a_command)


def card(one: Card, deck: Deck = FARM, *, under: bool = False, gentle: bool = False) -> str:
    words = _card_words(one, deck, gentle=gentle)
    return f"On {words}." if under else f"{capital(words)}."


def _card_words(card: Card, deck: Deck, *, gentle: bool = False) -> str:
    """A digit is said in whichever language the name is."""
    number = NUMBERS[card.value] if deck.language == ENGLISH else str(card.value)
    name = card.animal if card.animal in deck.sayable else "picture"
    return name if gentle else f"{name}, {number}"


def question(name: str, deck: Deck) -> str:
    return f"What does the {name} say?" if name in deck.sayable else "What is in the picture?"


def two_alike(deck: Deck) -> str:
    return f"Two of the same {'animal' if deck.noun == 'animal' else 'picture'}"


def reason(due: Due | None) -> str:
    """Said after a mistake, once the card is settled."""
    return f"That was {due.why}." if due else "That was one to keep quiet for."


def rules(rules: Rules) -> list[str]:
    """These contain a call, so they are only said while no card is in play."""
    twist, deck = rules.twist or Twist(), rules.deck
    lines = [f"{two_alike(deck)}? {'Make its noise' if deck.sayable else 'Say what it is'}."]
    if deck.pig and deck.pig in rules.dealt:
        lines.append(f"{capital(a(deck.pig))} on top is always {deck.main_call}.")
    if rules.adds:
        lines.append(f"Two numbers that make {twist.total} are {deck.main_call} too.")
    if twist.swapped:
        lines.append(f"But {listed(list(map(deck.plural, twist.swapped)))} have swapped noises.")
    if twist.asleep:
        lines.append(f"But the {deck.plural(twist.asleep)} are asleep: keep quiet for them.")
    lines.append(f"Anything else? {keep_quiet(rules)}")
    return [*lines, *goal(rules.barn, deck)] if rules.barn else lines


def keep_quiet(rules: Rules) -> str:
    if not rules.barn:
        return "Keep quiet, or you are the monkey!"
    return "Keep quiet, or the fox comes closer!" if rules.barn.fox else "Just watch."


def goal(barn: Barn, deck: Deck) -> list[str]:
    fox = ", before the fox gets there!" if barn.fox else "."
    lines = [f"Let's get {count(barn.animals, deck.noun)} into the barn{fox}"]
    return [*lines, f"Call within {barn.limit:.1f} seconds!"] if barn.limit else lines


def chase(now: Chase) -> list[str]:
    lines = [f"The barn has {len(now.inside)} of {count(now.barn.animals, now.noun)}."]
    away = count(now.barn.fox - now.steps, "step")
    return lines if now.gentle or now.lost else [*lines, f"The fox is {away} away."]


def ending(now: Chase) -> str:
    if now.won:
        return (
            "Everybody is in the barn. Well done!" if now.gentle else "All safe! You beat the fox!"
        )
    inside = f"You got {count(len(now.inside), now.noun)} in."
    return (
        f"The fox got there first, and the rest ran off to hide. {inside}" if now.lost else inside
    )


def key(name: str) -> str:
    """Speech engines pass over most signs."""
    return name if name.isalnum() else unicodedata.name(name, "that key").lower()


def how_to(command: Command) -> str:
    return f'"{PHRASES[command][0]}"'


def pace(seconds: float) -> str:
    return f"Each card now has {seconds:g} second{'' if seconds == 1 else 's'}."


def twist_in_short(rules: Rules) -> str:
    return ". ".join(short for short, _ in _twist_parts(rules.twist or Twist(), rules.deck))


def twist_taught(rules: Rules) -> str:
    return " ".join(sentence for _, sentence in _twist_parts(rules.twist or Twist(), rules.deck))


def _twist_parts(twist: Twist, deck: Deck) -> Iterator[tuple[str, str]]:
    if twist.swapped:
        one, other = map(deck.plural, twist.swapped)
        short = f"{capital(one)} and {other} swap noises"
        yield short, f"{short}: for two {one}, make the {twist.swapped[1]}'s noise!"
    if twist.total != SEVEN:
        when = f"when the numbers make {twist.total}, and not {SEVEN}"
        yield f"Numbers make {twist.total}", f"Make the {deck.pig}'s noise {when}!"
    if twist.asleep:
        short = f"The {deck.plural(twist.asleep)} are asleep"
        yield short, f"{short}: for two {deck.plural(twist.asleep)}, keep quiet!"


def record_line(name: str, record: Record) -> str:
    facts = [count(record.wins, "win")]
    if record.best_time is not None:
        facts.append(f"a best time of {record.best_time:.2f} seconds")
    if record.streak:
        facts.append(f"a best streak of {record.streak}")
    return f"{name} has {listed(facts)}."


class Script:
    """The sentences that name the players of one table."""

    def __init__(self, names: Sequence[str], deck: Deck) -> None:
        self.names, self._deck = spoken_names(names, deck), deck

    def who(self, players: Sequence[str]) -> str:
        return listed([self.names[player] for player in players])

    def likely(self) -> list[str]:
        """What is worth having ready before it is needed."""
        monkeys = [events.Mistake(name, "", penalty=Penalty.MONKEY) for name in self.names]
        cheers = [cheer.format(name) for cheer in _CHEERS for name in self.names.values()]
        return cheers + [self.mistake(monkey) for monkey in monkeys]

    def verdict(self, verdict: events.Won | events.Tie | events.Unclaimed, stacks: int) -> str:
        if isinstance(verdict, events.Unclaimed):
            return "That was right, but who was it? The stack stays."
        if isinstance(verdict, events.Tie):
            return f"A dead heat! {self.who(verdict.players)} share it."
        return _CHEERS[stacks % len(_CHEERS)].format(self.names[verdict.player])

    def mistake(self, mistake: events.Mistake) -> str:
        name = self.names[mistake.player]
        if mistake.penalty is Penalty.DISCARD:
            return f"{name} loses a card."
        if mistake.penalty is Penalty.NONE:
            return f"Not this time, {name}."
        if mistake.sits_out:
            return f"{name} is the monkey, and sits out {count(mistake.sits_out, 'card')}."
        return f"{name} is the monkey!"

    def correction(self, corrected: events.Corrected) -> str:
        if corrected.to:
            return f"The stack goes to {self.names[corrected.to]}."
        if corrected.pardon:
            return f"That was no mistake, {self.who(corrected.players)}."
        if corrected.mistake:
            return f"That was a mistake after all, {self.names[corrected.mistake]}."
        if corrected.back_to:
            return f"The stack goes back to {self.who(corrected.back_to)}."
        whose = f"{self.who(corrected.players)}'s" if corrected.players else "The"
        return f"{whose} stack is taken back."

    def review(self, review: Review) -> str:
        if name := review.ruled.mistake:
            undone = "" if review.holders else ", taken back"
            on = _card_words(review.cards[-1], self._deck)
            return f"{self.names[name]}'s mistake on {on}{undone}"
        return f"{capital(review.why)}, won by {self.who(review.holders) or 'nobody'}"

    def undoing(self, review: Review) -> str:
        if review.undo_to and not review.ruled.mistake:
            return f"Give it back to {self.who(review.undo_to)}"
        return "Take it back"

    def redoing(self, review: Review) -> str:
        if review.redo_to and not review.ruled.mistake:
            return f"Let {self.who(review.redo_to)} have it again"
        return "Count it again"

    def result(self, over: events.Over) -> str:
        best = max(over.scores.values())
        if over.unfinished:
            return "We'll stop here for now."
        if not best:
            return "Game over. Nobody took a card."
        wins = "wins" if len(over.winners) == 1 else "share the win"
        return f"Game over. {self.who(over.winners)} {wins}, with {count(best, 'card')}!"

    def match(self, match: MatchView) -> list[str]:
        """Its score, or its winners and awards."""
        if not match.over:
            most, left = max(match.wins.values()), count(match.games - match.played, "game")
            leaders = [name for name, wins in match.wins.items() if wins == most]
            leads = f"{self.who(leaders)} leads the match" if len(leaders) == 1 else None
            return [f"{leads or 'The match is level'}, with {left} to go."]
        wins = "wins" if len(match.champions) == 1 else "share"
        champions = f"{self.who(match.champions)} {wins} the match!"
        given = (f"{one.title}: {self.names[one.player]}, {one.why}!" for one in match.awards)
        opening = ["Here are the awards."] if match.awards else []
        return [champions if match.champions else "The match is over.", *opening, *given]

    def new_records(self, before: Mapping[str, Record], now: Mapping[str, Record]) -> Iterator[str]:
        for name, new in now.items():
            old, record = before[name], f"A new record for {self.names[name]}"
            if old.best_time and round(new.best_time or inf, 2) < round(old.best_time, 2):
                yield f"{record}: a call in {new.best_time:.2f} seconds!"
            elif 0 < old.streak < new.streak:
                yield f"{record}: {new.streak} stacks in a row!"

    def evening(self, view: View) -> list[str]:
        """All that is shown beside the scores."""
        party = view.party
        return [
            *([f"{party.twist}."] if party.twist else []),
            *(self.match(party.match) if party.match else []),
            *(record_line(self.names[name], one) for name, one in party.records.items()),
            *(f"{self.names[name]} has won {count(n, 'game')}." for name, n in view.tally.items()),
            *([RECORDING] if view.recording else []),
        ]

    def cards(self, view: View) -> list[str]:
        """All that the middle of the table shows."""
        if not view.cards:
            return ["No card is up yet."]
        *under, top = view.cards
        gentle = bool(view.chase and view.chase.gentle)
        lines = [card(top, self._deck, gentle=gentle)]
        lines += (card(one, self._deck, under=True, gentle=gentle) for one in under)
        if view.chase:
            return [*lines, " ".join(chase(view.chase))]
        turn = f" {self.names[view.turn]} turns up next." if view.turn else ""
        left = sum(seat.pile for seat in view.seats)
        stack = f"The stack has {count(view.stack, 'card')}, with {left} to come.{turn}"
        return [*lines, stack]

    def scores(self, view: View) -> list[str]:
        """All that the seats show, and how the last stack was won."""
        if view.chase:
            return chase(view.chase)
        lines = []
        for seat in view.seats:
            out = ", sitting out" if seat.sitting_out else ""
            wait = f", waiting {seat.handicap:.1f} seconds" if seat.handicap else ""
            lines.append(f"{self.names[seat.name]} has {seat.score}{out}{wait}.")
        if (finish := view.finish) and not view.correction:
            margin = f", by {count(finish.margin_ms, 'millisecond')}" if finish.margin_ms else ""
            lines.append(f"The last stack went for {finish.why}{margin}.")
        return lines
