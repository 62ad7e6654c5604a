"""Hearing and saying a deck's own words."""

import shutil
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile
from a_deck import TYPED, typed_deck
from synthetic import hum, words
from table.dry import KIM, LEE, Dry
from ui.terminal.test_drawing import drawn

from voice_oink import Replayer, Rules, Scene
from voice_oink.block import RATE
from voice_oink.game.events import Won
from voice_oink.settings import Settings
from voice_oink.sound.speech.engine import SystemEngine
from voice_oink.store.decks import find_deck
from voice_oink.store.voices import load_voice
from voice_oink.table.audio.equipment import open_speech_in
from voice_oink.table.play.voicing import Voicing


def test_a_decks_takes_win_a_game_whose_recording_replays_without_the_deck(sit_down, tmp_path):
    folder = typed_deck(tmp_path / "zoo", f"{TYPED}takes = one.wav, two.wav\n")
    for name, seconds in (("one", 0.5), ("two", 0.55)):
        soundfile.write(folder / f"{name}.wav", np.pad(hum(seconds), RATE // 4), RATE)
    rules, table = Rules(deck=find_deck(str(folder))), {"record": tmp_path / "game"}
    evening = sit_down(deck="Löwe 1, Biene 7", table=table, rules=rules, speech=False)
    evening.card("Biene 7")
    evening.shout(2, hum(0.52), after=0.8)
    won = evening.next(Won)
    assert (won.player, won.call, won.why) == ("Bo", "summ", "a Biene")
    evening.finish()
    assert "LÖWE 1" in drawn(evening.view), "as the terminal last shows it"
    shutil.rmtree(folder)
    assert Replayer().verdicts(tmp_path / "game") == [won]
    assert str(folder) not in (tmp_path / "game" / "game.jsonl").read_text()


def test_an_english_word_needs_no_takes_and_another_decks_takes_are_not_listened_for(tmp_path):
    scene = Scene("Ann", "Bo", rules=Rules(deck=find_deck("words")))
    scene.enroll("Ann", "umbrella", [hum(0.5), hum(0.55)])
    scene.reveal("rocket", at=0.5)
    scene.say("Ann", hum(0.52), at=1.2)
    scene.say("Bo", words("rocket"), at=2.5)
    replayer, game = Replayer(), scene.save(tmp_path)
    assert [(one.player, one.call) for one in replayer.verdicts(game)] == [
        ("Ann", "umbrella"),
        ("Bo", "rocket"),
    ]
    game.write_text(game.read_text().replace('"umbrella"', '"parasol"'))
    assert [(one.player, one.call) for one in replayer.verdicts(game)] == [("Bo", "rocket")]


def test_enroll_takes_a_decks_calls(command, spoken):
    takes = spoken("mare"), spoken("mare", "rms")
    assert command("enroll", "Ann", "--call", "mäh", *takes).returncode == 2
    assert command("enroll", "Ann", "--deck", "bauernhof", "--call", "Mäh", *takes).returncode == 0
    assert load_voice("Ann").knows("mäh")


@pytest.mark.parametrize(
    ("has_german", "spoken"),
    [
        (True, ["de: Kuh, 3.", "en: What does the ", "de: Küken", "en:  say?"]),
        (False, ["en: cow, 3.", "en: What does the chick say?"]),
    ],
)
def test_card_names_are_german_where_there_is_a_german_voice(has_german, spoken):
    def voice(language):
        return SimpleNamespace(
            problem=None, prepare=lambda texts: said.append(f"{language}: {texts[0]}")
        )

    said, machine = [], Dry(Settings((KIM, LEE)).with_deck(find_deck("bauernhof"))).machine
    voicing = Voicing(machine, None, voice("en"), voice("de") if has_german else None, 0)
    voicing.prepare(["Kuh, 3.", "What does the Küken say?"])
    assert said == spoken


def test_the_systems_german_voice_is_found():
    engine = SystemEngine(language="de")
    engine.identify()
    engine.close()
    assert "/de " in engine.voice
    assert isinstance(open_speech_in("zz"), nullcontext)
