"""The German farm from set-up to the awards, on taught calls, and the child's progress after it."""

import csv
import subprocess

import soxr

from voice_oink.block import RATE
from voice_oink.game.cards import Twist, due, parse_card
from voice_oink.heard import Command
from voice_oink.sound.files.reading import read_clip
from voice_oink.store.decks import find_deck

OWN_NOISES = {"mäh": "meckmeck"}
"""No English call is like it, so only its takes can make it heard."""


def test_a_match_on_taught_calls_ends_in_awards_and_a_spreadsheet(room, command, tmp_path):
    def german(call, pitch):
        call = OWN_NOISES.get(call, call)
        subprocess.run(["espeak-ng", "-v", "de", "-w", tmp_path / "call.wav", call], check=True)
        return soxr.resample(read_clip(tmp_path / "call.wav"), RATE * pitch, RATE) / 2

    deck, made = find_deck("bauernhof"), []
    room.open("--cards", 2, "--seed", 15, "--game", "race", "--pace", 2)
    room.send("change_player", player=room.id_of(0), changes={"name": "Jörg"})
    room.send("remove", player=room.id_of(2))
    room.send("choose_deck", name="bauernhof")
    room.send("change_rules", changes={"practice": False})
    room.send("teach", player=room.id_of(0), course="Learn my own sounds")
    while teaching := room.view.get("teaching"):
        room.hush()
        if teaching["label"]:
            room.make(german(teaching["label"], 0.98 + 0.04 * teaching["have"]), then=1.1)
    assert room.view["seats"][0]["sounds"] == list(deck.calls.values())

    room.send("play")
    for _ in range(3):
        room.until(lambda: room.view.get("phase") == "playing" and room.view["reveals"])
        twist = twist_in(room.view["party"].get("twist", ""), deck)
        while room.view["phase"] != "over":
            seen, cards = room.view["reveals"], [parse_card(c, deck) for c in room.view["cards"]]
            if asked := due(cards[-1], [None, *cards][-2], deck, twist=twist):
                room.wait(0.5)
                room.make(german(asked.call, 1), then=0)
                made.append(asked.call)
            room.until(lambda n=seen: room.view["reveals"] > n or room.view["phase"] == "over")
        if not room.view["party"]["match"]["over"]:
            room.command(Command.AGAIN)
    room.hears("Quickest: Jörg")
    assert room.view["party"]["match"]["champions"] == ["Jörg"]
    room.close()

    assert command("progress", "jörg", "--csv", tmp_path / "jörg.csv").returncode == 0
    with (tmp_path / "jörg.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["player"] for row in rows} == {"Jörg"}
    assert sorted(row["call"] for row in rows for _ in range(int(row["right"]))) == sorted(made)
    assert made == ["wau", "mäh"]


def twist_in(sign, deck):
    named = tuple(name for name in deck.calls if deck.plural(name) in sign)
    if "asleep" in sign:
        return Twist(asleep=named[0])
    return Twist(named, 10 if "10" in sign else 7)
