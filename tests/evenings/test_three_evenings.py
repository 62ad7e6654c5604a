"""Three whole evenings, each from an empty home, and again the next day."""

import re

from evenings.living_room import quoted
from synthetic import doubled, hum, words

from voice_oink.game.cards import Animal, Card, due, parse_card
from voice_oink.heard import Command
from voice_oink.store.settings_file import load_settings
from voice_oink.store.voices import load_voice
from voice_oink.table.evening.phrases import NUMBERS

PRINTED = ("--seed", 2642, "--pace", 2, "--no-party")
"""That deal asks for a call early and often."""


def due_on_screen(room):
    cards = [None, *map(parse_card, room.view["cards"])]
    return len(cards) > 1 and not room.screen.get("verdict") and due(cards[-1], cards[-2])


def win_a_stack(room, name, call):
    before = room.scores[name]
    room.until(lambda: due_on_screen(room))
    room.wait(0.6)
    call(due_on_screen(room).call)
    room.until(lambda: room.scores[name] > before, seconds=2)
    return room.scores[name] - before


def choose(room, say_so, *items):
    """Only by what the menu says."""
    for item in items:
        if not room.said[-1].startswith(item):
            room.until(lambda item=item: room.said[-1].startswith(item))
        room.hush(0.1)
        room.make(say_so, then=0.9)


def test_a_family_disputes_renames_and_quits_halfway(room, oink_home):
    room.microphones, room.has_speaker = ["Left", "Right"], False
    room.open(*PRINTED, "--cards", 24, "--no-practice")
    room.send("remove", player=room.id_of(2))
    room.send("remove", player=room.id_of(1))
    room.send("change_player", player=room.id_of(0), changes={"name": "Ann"})
    room.send("add_player")
    room.send("change_player", player=room.id_of(1), changes={"name": "Bo", "device": "Right"})
    room.send("change_rules", changes={"practice": False})
    room.send("teach", player=room.id_of(0), course="Learn my voice")
    room.hush()
    for stretch in (1.0, 1.1):
        room.make(words("oink", stretch=stretch), "Left", then=0.4)
    room.until(lambda: "teaching" not in room.view)
    assert [(p.name, p.team) for p in load_settings().players] == [("Ann", False), ("Bo", False)]

    room.send("play")
    room.until(lambda: room.screen["kind"] == "table")
    anns = win_a_stack(room, "Ann", lambda call: room.make(words(call), "Left"))
    bos = win_a_stack(room, "Bo", lambda call: room.make(call, "Right"))
    room.command("pause")
    room.command("undo")
    room.send("correct", to="Ann", of=room.view["last_stack"])
    assert room.scores == {"Ann": anns + bos, "Bo": 0}
    room.command("undo")
    room.command("undo")
    room.command("redo")
    room.send("correct", to="Bo", **room.view["reviews"][0]["ruled"])
    assert room.scores == {"Ann": anns, "Bo": bos}

    room.send("set_up")
    room.until(lambda: room.screen["kind"] == "setup")
    room.send("change_player", player=room.id_of(0), changes={"name": "Annie"})
    room.send("play")
    room.until(lambda: room.view.get("going_on"))
    assert (room.scores, room.view["tally"]) == ({"Annie": anns, "Bo": bos}, {})
    room.command("resume")
    bos += win_a_stack(room, "Bo", lambda call: room.make(call, "Right"))
    room.command("quit")
    room.until(lambda: not room.is_open)

    room.open()
    assert room.view["going_on"] and room.scores == {"Annie": anns, "Bo": bos}
    room.hush()
    room.make(Command.RESUME, "Right")
    win_a_stack(room, "Annie", lambda call: room.make(words(call), "Left"))
    assert (
        sum(seat["pile"] + seat["score"] for seat in room.view["seats"]) + room.view["stack"] == 24
    )
    assert load_voice("Annie").knows("oink") and not load_voice("Ann")
    assert load_settings().cards is None and not list(oink_home.rglob("*.part"))


def test_a_player_with_one_hum_needs_no_helper(room):
    def through_the_menu(*items):
        room.make(doubled(hum()), then=0.8)
        choose(room, hum(), *items)

    room.open(*PRINTED)
    room.hears("make any sound three times")
    room.hush()
    for pitch in (168, 172, 170):
        room.make(hum(pitch=pitch), then=0.7)
    choose(room, hum(), "Yes, that is my one sound")
    room.hears("Player 1, make your sound twice for the menu.")
    assert "Playing today: Player 1, Robo Rosie and Tin Tom." in room.said
    through_the_menu("Pace", "Time for each choice", "1 second")
    room.hears("make your sound twice")
    through_the_menu("Start")

    room.hears("make your sound twice")
    through_the_menu("End the practice")
    room.hears("make your sound twice")
    through_the_menu("Start")
    won = win_a_stack(room, "Player 1", lambda _: room.make(hum()))
    through_the_menu("Quit")
    room.until(lambda: not room.is_open)

    room.open()
    room.hears("make your sound twice")
    through_the_menu("Keep playing")
    assert room.scores["Player 1"] == won
    win_a_stack(room, "Player 1", lambda _: room.make(hum()))


def due_by_ear(room):
    """The call that the last two cards that were said ask for."""
    cards = [None, None]
    for line in room.said:
        if said := re.fullmatch(rf"(\w+), ({'|'.join(NUMBERS)})\.", line):
            cards.append(Card(Animal(said[1].lower()), NUMBERS.index(said[2])))
    return re.fullmatch(r"\w+, \w+\.", room.said[-1]) and cards[-1] and due(cards[-1], cards[-2])


def test_a_player_who_cannot_see_is_told_everything(room):
    """Nothing here looks at the screen."""

    def ask(phrase):
        room.hush()
        room.make(phrase)

    room.open(*PRINTED, "--cards", 12)
    room.hears(Command.MENU)
    assert "Playing today: Family, Robo Rosie and Tin Tom." in room.said
    ask(Command.MENU)
    choose(room, Command.CHOOSE, "Sounds", "Show a card only after it is said", "On")
    room.hears(Command.START)
    ask(Command.START)
    room.hears(Command.SKIP)
    ask(Command.SKIP)
    room.hears(Command.START)
    ask(Command.START)

    room.until(lambda: due_by_ear(room))
    before = len(room.said)  # The verdict may come before a call of two parts is over.
    room.make(due_by_ear(room).call, then=0)
    room.until(lambda: any("Family" in line for line in room.said[before:]))
    room.make(Command.HELP, then=0)
    room.hears("you are the monkey")
    assert {
        f"{quoted(Command.RESUME)}.",
        f"{quoted(Command.VERDICTS)}.",
        "A pig on top is always oink.",
    } <= {*room.said}
    ask(Command.VERDICTS)
    choose(room, Command.CHOOSE, "1. ", "Give it to Tin Tom")
    assert "The stack goes to Tin Tom." in room.said
    ask(Command.UNDO)
    ask(Command.CHOOSE)
    assert "The stack goes back to Family." in room.said
    ask(Command.QUIT)
    ask(Command.CHOOSE)
    room.until(lambda: not room.is_open)

    room.open()
    room.hears(Command.RESUME)
    ask(Command.RESUME)
    room.until(lambda: any(line.startswith("Family has ") for line in room.said))
    assert "Family has 0." not in room.said and load_settings().listening
