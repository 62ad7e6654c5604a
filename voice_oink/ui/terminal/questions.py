"""Set-up in the terminal: the page's choices, asked as one question after another."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from queue import Empty, SimpleQueue
from typing import TypeVar

from voice_oink.errors import OinkError
from voice_oink.game.rules import MOST_PLAYERS, Player, Speed, check_players
from voice_oink.heard import OneSound
from voice_oink.settings import Entrant, Settings
from voice_oink.table.audio.devices import find_microphones, mono_advice
from voice_oink.table.audio.model import find_recogniser
from voice_oink.table.news import Notice
from voice_oink.table.setup import draft, lineup
from voice_oink.table.setup.roster import with_other_players
from voice_oink.table.setup.setting_up import SettingUp, SetupNews
from voice_oink.table.setup.view import KeyStyle, Way
from voice_oink.ui.console import notice, plain, say, show_download
from voice_oink.ui.terminal.keys import keys_to

T = TypeVar("T")

OFFER = 8
"""Seconds, a guess. The game then starts by itself, because some players can press no key."""

_WAYS = {
    Way.VOICES: 'One microphone, told apart by voice: whoever is new says "oink" twice',
    Way.SLAP: "One microphone: slap your key, then call",
    Way.TURNS: "One microphone, a round each against a bot",
    Way.TEAM: "One microphone, as a team against bots",
}


def first_evening(settings: Settings, *, attended: bool) -> Settings:
    """A table for people who have told us nothing."""
    _, why_none = find_microphones()
    if why_none:
        if not attended:
            raise OinkError(f"{why_none} `oink demo` needs none.")
        notice(f"{why_none} For now, the keys make the calls.")
        return replace(settings, players=lineup.keys_alone())
    if attended and _wants_set_up():
        return ask_who_plays(settings)
    return replace(settings, players=lineup.family())


def ask_who_plays(settings: Settings) -> Settings:
    names = _ask_names()
    settings = with_other_players(settings, tuple(map(Entrant, names)))
    settings = settings.with_values(turns=False, practice=True)
    setup = SettingUp(settings, cache(partial(find_recogniser, notice, show_download)), _show)
    setup.look_for_microphones()
    for device in setup.mono:
        notice(mono_advice(device))
    _ask_way(setup, names)
    if not setup.settings.rules.turns and not setup.settings.players[0].team:
        _ask_needs(setup)
    # The labels of twins don't say which is which, so the game asks for a shout into each.
    chosen = draft.without_claims(setup.settings)
    # Here the names are typed for the table as it is meant to stay, be that one team.
    people = [draft.for_good(player) for player in chosen.players if not player.bot]
    players = _ask_bots(people, needed=chosen.rules.turns or len(people) == 1)
    mixed = len(people) > 1 and _pick(
        "Are the ages mixed?", {False: "No", True: "Yes: even the game out"}
    )
    return chosen.with_values(players=players, auto_handicap=mixed)


def _show(news: SetupNews) -> None:
    if isinstance(news, Notice):
        notice(news.text)


def _wants_set_up() -> bool:
    print(f"In {OFFER} seconds, everybody at the microphone plays as a team against two bots.")
    print("Press S to set up your own players, or space to start now.")
    pressed: SimpleQueue[str] = SimpleQueue()
    with keys_to(pressed.put):
        try:
            return pressed.get(timeout=OFFER) == "s"
        except Empty:
            return False


def _ask(question: str) -> str:
    print(plain(question), end="", flush=True)  # `input` would send it to C's silenced stderr.
    try:
        return input().strip()
    except EOFError:
        raise KeyboardInterrupt from None


def agrees(question: str) -> bool:
    return _ask(f"{question} Type yes or no: ").lower() in ("y", "yes")


def _ask_names() -> list[str]:
    while True:
        typed = _ask("Who is playing? Put commas between the names: ")
        names = [name.strip() for name in typed.split(",") if name.strip()]
        try:
            check_players(list(map(Player, names)))
        except OinkError as error:
            notice(str(error))
        else:
            return names


def _pick(question: str, options: Mapping[T, str], default: T | None = None) -> T:
    """Enter picks the default or, if that isn't offered, the first."""
    choices = list(options)
    if len(choices) == 1:
        say(f"{question} {options[choices[0]]}.")
        return choices[0]
    say(question)
    numbers = {choice: number for number, choice in enumerate(choices, 1)}
    for choice, number in numbers.items():
        say(f"  {number}. {options[choice]}")
    usual = 1 if default is None else numbers.get(default, 1)
    return choices[_number("Which?", 1, len(choices), usual) - 1]


def _number(question: str, least: int, most: int, default: int) -> int:
    allowed = {str(number): number for number in range(least, most + 1)} | {"": default}
    while (typed := _ask(f"{question} [{default}] ")) not in allowed:
        print(f"Type a number from {least} to {most}, or just press Enter.")
    return allowed[typed]


def _ask_way(setup: SettingUp, names: Sequence[str]) -> None:
    view, question = setup.view, "How will you play?"
    if len(names) == 1:
        by_voice = {True: "By voice"} if view.inputs else {}
        if _pick(question, {**by_voice, False: "With a key for each call"}):
            _ask_microphones(setup)
        else:
            setup.edit(partial(draft.without_microphones, switching=()))
    elif not view.inputs:
        say(f"{question} With a key each, for whichever call is due.")
        setup.edit(partial(draft.without_microphones, switching=names))
    else:
        ways: dict[Way | None, str] = {w: _WAYS[w] for w in draft.ways_to_share(view.settings)}
        if len(view.inputs) >= len(names):
            ways[None] = "A microphone each"
        if way := _pick(question, ways, Way.SLAP if view.sharing else Way.VOICES):
            setup.share(way, names)
        else:
            _ask_microphones(setup)
    while teaching := setup.view.teaching:
        say(f"{teaching.name}, it is your turn. Everybody else: shh.")
        setup.hear_takes(say)


def _ask_microphones(setup: SettingUp) -> None:
    free = {one: one.label for one in setup.view.inputs}
    for place, player in enumerate(setup.settings.players):
        chosen = _pick(f"Which microphone is {player.name}'s?", free)
        del free[chosen]
        setup.change_player(place, {"device": chosen.device, "channel": chosen.channel})


def _ask_needs(setup: SettingUp) -> None:
    seats = setup.view.seats
    if all(seat.input is None for seat in seats):
        return
    in_words = all(seat.one_sound is OneSound.OFF for seat in seats)
    in_words = _pick("Can everybody say the calls?", {True: "Yes", False: "No"}, in_words)
    if not in_words:
        say("(`oink enroll` teaches the game a player's own sounds.)")
    for place, seat in enumerate(seats):
        if not in_words:
            _ask_need(setup, place, alone=[other.input for other in seats].count(seat.input) == 1)
        elif seat.one_sound is not OneSound.OFF:
            setup.change_player(place, {"one_sound": OneSound.OFF})


def _ask_need(setup: SettingUp, place: int, *, alone: bool) -> None:
    name, seat = setup.settings.players[place].name, setup.view.seats[place]
    key = draft.with_keys(setup.settings, place, KeyStyle.SWITCH).players[place].switch_key or ""
    options = {OneSound.OFF: "In words", None: f"With one switch: the key {key.capitalize()}"}
    if alone:
        options[OneSound.ANY] = "With any one sound"
    if seat.one_sound is OneSound.ENROLLED:
        options[OneSound.ENROLLED] = "With the one sound that they have taught"
    if choice := _pick(f"How does {name} call?", options, seat.one_sound):
        setup.change_player(place, {"one_sound": choice})
    else:
        setup.choose_keys(place, KeyStyle.SWITCH)
        setup.change_player(place, {"device": None, "channel": None})


def _ask_bots(people: Sequence[Entrant], *, needed: bool) -> tuple[Entrant, ...]:
    room = MOST_PLAYERS - len(people)
    count = _number("How many bots?", int(needed), room, int(needed)) if room else 0
    speed = _pick("How quick are they?", {speed: speed for speed in Speed}) if count else Speed.SLOW
    return lineup.with_bots(people, count, speed)
