"""The spotter with a program's own sounds and words: examples, scores, and words inside talk."""

import json
import os
import shutil

import numpy as np
import pytest
import soundfile
from bench import manners
from hearing.listening import hiss, laid
from synthetic import hum, words

from voice_oink import OinkError, Spotter, example, spot
from voice_oink.block import RATE
from voice_oink.hearing.recognise.recogniser import NoRecogniser
from voice_oink.hearing.recognise.vosk_recogniser import VoskRecogniser, _only_words
from voice_oink.table.spot import Search, Spotting


@pytest.fixture(autouse=True)
def model_loaded_once(monkeypatch, recogniser):
    monkeypatch.setattr("voice_oink.table.audio.model.load_recogniser", lambda _: recogniser)


@pytest.fixture
def saved(tmp_path):
    def save(name, *clips):
        shouts = ((1, 1 + 2 * at, clip) for at, clip in enumerate(clips))
        soundfile.write(tmp_path / name, hiss(laid(2 * len(clips) + 3, 1, *shouts), 1e-3), RATE)
        return tmp_path / name

    return save


@pytest.fixture
def taught(saved):
    """The second is named like one of the game's commands, which must make no difference."""
    return {
        "grünz": [saved(f"g{at}.wav", words("groonts", "rms", at)) for at in (0.9, 1.2)],
        "next": [saved(f"h{at}.wav", hum(0.4, at)) for at in (165, 175)],
    }


@pytest.fixture
def sounds(saved):
    return saved(
        "all.wav", words("groonts", "rms"), words("oink"), hum(0.45), words("table", "rms")
    )


def test_two_takes_teach_any_sound_and_then_only_those_are_listened_for(taught, sounds):
    found = spot(sounds, examples=taught)
    assert [(one.call, round(one.onset, 1)) for one in found] == [("grünz", 1), ("next", 5)]
    assert all(0.5 < one.score <= 1 for one in found)


def test_taught_sounds_and_words_are_heard_together_in_a_stream(taught, sounds):
    spotter = Spotter(calls=["oink"], examples=taught)
    found = [one for block in soundfile.blocks(sounds, 700) for one in spotter.feed(block)]
    assert [one.call for one in found + spotter.finish()] == ["grünz", "oink", "next"]


def test_the_command_takes_examples_and_prints_scores(command, taught, sounds):
    flags = [f"--example={name}={path}" for name, paths in taught.items() for path in paths]
    lines = map(json.loads, command("spot", sounds, "--json", *flags).stdout.splitlines())
    found = spot(sounds, examples=taught)
    assert [(line["call"], line["score"]) for line in lines] == [(f.call, f.score) for f in found]


def test_a_threshold_is_the_least_score_that_is_reported(saved):
    noisy = words("moo") + np.random.default_rng(0).normal(0, 0.02, len(words("moo")))
    path = saved("a.wav", words("meow"), noisy.astype(np.float32), words("hello"))
    clear, doubtful = spot(path, threshold=0)
    assert 0 < doubtful.score < clear.score <= 1
    assert spot(path, threshold=doubtful.score) == [clear, doubtful]
    assert spot(path, threshold=doubtful.score + 0.001) == [clear]


@pytest.mark.parametrize("voice", ["slt", "awb"])
def test_a_word_is_found_inside_a_sentence_only_when_asked(saved, voice):
    before, word, after = (words(text, voice) for text in ("I would like a", "banana", "for tea"))
    others = words("the man ran to the van with a bandage", voice)
    path = saved("a.wav", np.concatenate([before, word, after]), others[: RATE * 19 // 10])
    assert spot(path, calls=["banana"]) == []
    (found,) = spot(path, calls=["banana"], in_talk=True)
    assert (found.call, found.onset) == ("banana", pytest.approx(1 + len(before) / RATE, abs=0.08))


def test_each_word_of_several_in_one_sentence_is_found_in_order(command, saved):
    path = saved("a.wav", words("put the yellow tomato beside the window please"))
    done = command("spot", path, "--calls", "window,tomato,yellow,elephant", "--in-talk")
    assert [line.split()[-1] for line in done.stdout.splitlines()] == ["yellow", "tomato", "window"]


def fed(audio, size, **options):
    spotter = Spotter(channels=audio.shape[1], in_talk=True, **options)
    blocks = (audio[at : at + size] for at in range(0, len(audio), size))
    return [one for block in blocks for one in spotter.feed(block)] + spotter.finish()


def test_a_word_in_talk_is_one_result_at_any_microphones_and_in_any_blocks():
    first, second = words("the yellow house is mine"), words("my house is ice cream", "rms")
    audio = hiss(laid(6, 2, (2, 0.5, first), (1, 3, second)), 1e-3)
    found = fed(audio, 333, calls=["house", "ice cream"])
    assert [(f.channel, f.call) for f in found] == [(2, "house"), (1, "house"), (1, "ice cream")]
    assert fed(audio, len(audio), calls=["house", "ice cream"]) == found


def test_talk_that_never_pauses_gives_each_word_once_while_it_goes_on():
    sentence = manners.trimmed(words("and then the window was open"))
    audio = hiss(np.pad(np.tile(sentence, 6), (RATE, 0))[:, None], 1e-3)
    found = fed(audio, 4000, calls=["window"])
    assert np.diff([f.onset for f in found]) == pytest.approx([len(sentence) / RATE] * 5, abs=0.1)
    assert all(0 <= one.decided - one.end < 6 for one in found)


def test_a_word_that_is_said_alone_is_one_result_in_talk_too(saved):
    found = spot(
        saved("a.wav", words("banana"), words("oink")), calls=["banana", "oink"], in_talk=True
    )
    assert [one.call for one in found] == ["banana", "oink"]


def test_a_model_that_cannot_search_talk_says_so(model, tmp_path):
    bare = shutil.copytree(model, tmp_path / "model", copy_function=os.symlink)
    (bare / "graph/Gr.fst").unlink()
    (bare / "graph/Gr.fst").write_bytes(_only_words((model / "graph/Gr.fst").read_bytes()))
    for load in (NoRecogniser, lambda: VoskRecogniser(bare)):
        with pytest.raises(OinkError, match=r"can't find words inside talk.*oink model install"):
            Spotting(Search(load, ["banana"], in_talk=True), 1, "the audio")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"calls": ["xqzzy"], "in_talk": True}, 'know "xqzzy"'),
        ({"threshold": 90}, "from 0 to 1"),
        ({"threshold": "high"}, "from 0 to 1"),
        ({"threshold": float("nan")}, "from 0 to 1"),
        ({"examples": {"grunt": "one.wav"}}, "lists of files"),
        ({"examples": ["one.wav", "two.wav"]}, "lists of files"),
        ({"examples": {"grunt": [example("oink")]}}, "too few takes"),
        ({"examples": {"grunt": ["gone.wav", "lost.wav"]}}, "gone.wav"),
        ({"examples": {" ": [example("oink")] * 2}}, "needs a name"),
        ({"examples": {str(at): [] for at in range(51)}}, "up to 50"),
    ],
)
def test_a_wrong_option_is_named(options, cause):
    with pytest.raises(OinkError, match=cause):
        Spotter(**options)


def test_an_example_without_its_name_is_refused(command):
    done = command("spot", example("oink"), "--example", "take.wav")
    assert (done.returncode, "grunt=take1.wav" in done.stderr) == (2, True)
