"""`Spotter` and `spot`, as another program uses them."""

from itertools import cycle, pairwise

import numpy as np
import pytest
import soundfile
import soxr

from voice_oink import Certainty, OinkError, Scene, Spotter, example, spot
from voice_oink.block import RATE
from voice_oink.game.cards import CALLS

TABLE, _ = soundfile.read(example("table"), dtype="float32")
SAID = [(1, "oink", 0.5), (2, "woof", 1.6), (1, "meow", 1.7)]


@pytest.fixture(autouse=True)
def model_loaded_once(monkeypatch, recogniser):
    monkeypatch.setattr("voice_oink.table.audio.model.load_recogniser", lambda _: recogniser)


def fed(audio, rate=RATE, sizes=(10**9,), **options):
    spotter = Spotter(rate=rate, channels=audio.shape[1] if audio.ndim == 2 else 1, **options)
    cuts, sizes = [0], cycle(sizes)
    while cuts[-1] < len(audio):
        cuts.append(cuts[-1] + next(sizes))
    return [h for a, b in pairwise(cuts) for h in spotter.feed(audio[a:b])] + spotter.finish()


def brief(found):
    return [(heard.channel, heard.call, pytest.approx(heard.onset, abs=0.03)) for heard in found]


@pytest.mark.parametrize("rate", [8_000, RATE, 44_100])
def test_blocks_of_any_size_give_the_values_of_the_file(rate, tmp_path):
    audio = np.rint(soxr.resample(TABLE, RATE, rate) * 32768).astype(np.int16)
    soundfile.write(tmp_path / "a.wav", audio, rate)
    whole = spot(tmp_path / "a.wav")
    assert brief(whole) == SAID
    assert all(h.onset < h.end <= h.decided and h.certainty >= Certainty.LIKELY for h in whole)
    assert fed(audio, rate) == whole
    assert fed(audio / 32768, float(rate), (1, 0, 997, 64, 5000)) == whole


def test_a_call_comes_as_it_is_decided_from_a_buffer_that_is_used_again():
    spotter, buffer, late = Spotter(RATE, 2), np.empty((160, 2), np.float32), {}
    for at in range(0, len(TABLE), 160):
        buffer[:] = TABLE[at : at + 160]
        late |= {heard.call: (at + 160) / RATE - heard.decided for heard in spotter.feed(buffer)}
    assert list(late) == ["oink", "woof", "meow"]
    assert 0 <= late["oink"] < 0.05


@pytest.mark.parametrize("call", CALLS.values())
def test_each_example_is_the_call_that_it_is_named_for(call):
    samples, rate = soundfile.read(example(call))
    assert [heard.call for heard in fed(samples, rate)] == [call]


def test_finish_names_what_was_still_sounding():
    spotter = Spotter()
    assert spotter.feed(soundfile.read(example("oink"))[0][: round(0.7 * RATE)]) == []
    assert [heard.call for heard in spotter.finish()] == ["oink"]


def test_a_mono_microphone_opened_as_stereo_is_one_caller():
    copies = TABLE[: RATE + 4000, [0, 0]]
    dither = np.random.default_rng(0).triangular(-1, 0, 1, copies.shape) / 32768
    assert brief(fed(copies + dither, sizes=[100])) == SAID[:1]


def test_microphones_that_first_hear_only_the_same_announcement_are_no_copies(tmp_path):
    scene = Scene("Ann", "Bo")
    scene.announce(example("pig-seven"), at=0.5)
    scene.say("Bo", example("oink"), at=2)
    path = scene.save(tmp_path).with_name("audio.flac")
    found = fed(soundfile.read(path)[0], speaker=3)
    assert brief(found) == [(2, "oink", 2)]
    assert found == spot(path, speaker=3)


def test_samples_that_are_no_numbers_are_silence_and_the_callers_array_is_left_alone():
    audio = TABLE.astype(float)
    audio[1000:1004] = np.array([[np.nan], [np.inf], [-np.inf], [1e300]])
    audio.flags.writeable = False
    assert brief(fed(audio)) == SAID


def test_only_the_calls_asked_for_are_heard():
    assert brief(fed(TABLE, calls=["Oink", "banana"])) == SAID[:1]


def test_two_spotters_do_not_disturb_each_other():
    spotters, found = [Spotter(RATE, 2), Spotter(RATE, 2)], [[], []]
    for block in np.array_split(TABLE, 40):
        for spotter, calls in zip(spotters, found, strict=True):
            calls += spotter.feed(block)
    assert found[0] == found[1] == fed(TABLE)


@pytest.mark.parametrize(
    ("block", "complaint"),
    [
        (np.zeros((2, 480)), r"shaped \(2, 480\). Give them shaped \(frames, 2\)"),
        (np.zeros(480), r"shaped \(480,\)"),
        (np.zeros((4, 2, 2)), "shaped"),
        (0.5, "shaped"),
        ([[0.1, 0.2], [0.3]], "differ in length"),
        ([[1, 2]], "can't be int64"),
        (np.zeros((4, 2), complex), "can't be complex"),
        (b"\0\0\0\0", "can't be bytes"),
        (None, "can't be NoneType"),
    ],
)
def test_a_block_that_cannot_be_used_is_named(block, complaint):
    with pytest.raises(OinkError, match=complaint):
        Spotter(RATE, 2).feed(block)


def test_a_refused_block_loses_nothing_and_a_finished_spotter_takes_no_more():
    spotter = Spotter(RATE, 2)
    found = spotter.feed(TABLE[:9001]) + spotter.feed([])
    with pytest.raises(OinkError):
        spotter.feed(TABLE.T)
    assert brief(found + spotter.feed(TABLE[9001:]) + spotter.finish()) == SAID
    assert spotter.finish() == []
    with pytest.raises(OinkError, match="Make a new one"):
        spotter.feed(TABLE)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"rate": 44.1}, "sample rate can't be 44.1"),
        ({"rate": "48000"}, "sample rate"),
        ({"rate": float("nan")}, "sample rate"),
        ({"channels": 0}, "1 to 64"),
        ({"calls": []}, "`calls` needs words"),
        ({"calls": ["zzyzzq"]}, "zzyzzq"),
        ({"speaker": 2}, "only channel 1"),
        ({"model": "nowhere"}, "nowhere: there is no such folder"),
    ],
)
def test_a_spotter_that_cannot_work_is_refused_at_once(options, complaint):
    with pytest.raises(OinkError, match=complaint):
        Spotter(**options)


def test_a_file_that_breaks_off_gives_its_calls_and_a_warning(tmp_path):
    whole = example("table").read_bytes()
    (tmp_path / "cut.flac").write_bytes(whole[: len(whole) * 55 // 100])
    with pytest.warns(UserWarning, match="breaks off"):
        assert brief(spot(tmp_path / "cut.flac")) == SAID[:1]


def test_it_prints_nothing_writes_nothing_and_never_downloads(capfd, oink_home, monkeypatch):
    assert brief(spot(example("table"))) == SAID
    monkeypatch.delenv("OINK_MODEL")
    for use in (Spotter, lambda: spot(example("table"))):
        with pytest.raises(OinkError, match="oink model install"):
            use()
    assert capfd.readouterr() == ("", "")
    assert list(oink_home.iterdir()) == []
