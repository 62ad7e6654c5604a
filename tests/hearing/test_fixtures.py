"""The recorded game in tests/fixtures/, through real Vosk."""

import json
from pathlib import Path

import pytest
import soundfile
from hearing.listening import calls, heard_in, utterances

from voice_oink.heard import Began, Progress

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="module")
def audio():
    return soundfile.read(FIXTURES / "table.flac", dtype="float32")[0]


@pytest.fixture(scope="module")
def whole(recogniser, audio):
    return heard_in(recogniser, audio, len(audio))


@pytest.mark.xfail(strict=True, reason="the second caller of the meow is not named")
def test_each_call_is_heard_once_at_its_onset_and_the_talk_is_not(whole):
    said = map(json.loads, (FIXTURES / "said.jsonl").read_text().splitlines())
    assert calls(whole) == [
        (line["channel"], line["text"], pytest.approx(line["onset"], abs=0.03))
        for line in said
        if " " not in line["text"]
    ]


@pytest.mark.parametrize("size", [7, 511, 513, 4099])
def test_the_size_of_the_blocks_changes_nothing(recogniser, audio, whole, size):
    assert heard_in(recogniser, audio, size) == whole


def test_the_referee_is_told_of_every_sound_before_the_clock_passes_it(whole):
    settled, open_sounds = 0.0, {}
    for each in whole:
        if isinstance(each, Progress):
            assert settled <= each.settled <= each.now
            settled = each.settled
        elif isinstance(each, Began):
            assert each.onset >= settled
            open_sounds[each.number] = each
        else:
            began = open_sounds.pop(each.number)
            assert began.channel == each.channel
            assert began.onset <= each.onset <= each.end <= each.decided
    assert utterances(whole)
    assert not open_sounds


def test_the_game_goes_to_whoever_began_first(run_oink):
    done = run_oink("replay", FIXTURES / "game.jsonl", "--json")
    events = [json.loads(line) for line in done.stdout.splitlines()]
    verdicts = [e for e in events if e["event"] in ("won", "tie", "mistake")]
    assert [(e["event"], e["player"], e["call"]) for e in verdicts] == [
        ("won", "Ann", "woof"),
        ("mistake", "Bo", "oink"),
        ("won", "Bo", "meow"),
        ("won", "Ann", "oink"),
    ]
    assert events[-1]["scores"] == {"Ann": 3, "Bo": 3}
