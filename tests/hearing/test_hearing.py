import numpy as np
import pocketsphinx
import pytest
from hearing.listening import calls, heard_in, hiss, laid, missed, utterances
from synthetic import words

from voice_oink.block import RATE
from voice_oink.errors import OinkError
from voice_oink.game.referee import Referee
from voice_oink.game.rules import Player, Rules
from voice_oink.heard import Certainty, Command, Reason
from voice_oink.hearing.hearing import Microphone
from voice_oink.hearing.recognise.lexicon import PHONES, SOUNDS
from voice_oink.hearing.recognise.loading import load_recogniser
from voice_oink.hearing.recognise.phonetic import Matcher
from voice_oink.hearing.recognise.recogniser import Hypothesis
from voice_oink.hearing.recognise.vocabulary import vocabulary
from voice_oink.hearing.recognise.vosk_recogniser import hypotheses_in
from voice_oink.table.audio.acoustics import gain, invented_tail, path_through, through


def near(seconds, within=0.01):
    return pytest.approx(seconds, abs=within)


@pytest.fixture
def oink(request):
    return words("oink", getattr(request, "param", "awb"))


NO_K = 'this voice\'s "oink" has no "k", and in noise it is too like "boing"'
in_noise = pytest.mark.parametrize("oink", ["slt", missed(NO_K, "awb")], indirect=True)


def test_a_call_that_fills_the_whole_recording_is_heard(recogniser, oink):
    assert calls(heard_in(recogniser, oink[:, None])) == [(1, "oink", near(0))]


def test_no_audio_is_no_call(recogniser):
    assert utterances(heard_in(recogniser, np.zeros((0, 2), np.float32))) == []


@pytest.mark.parametrize(("level", "offset"), [missed(NO_K, 1e-3, 0), (1, 0.2), (8, 0)])
def test_a_faint_offset_or_clipped_microphone_is_heard(recogniser, oink, level, offset):
    audio = np.clip(hiss(laid(2.5, 1, (1, 1, oink)), 3e-4) * level + offset, -1, 1)
    assert calls(heard_in(recogniser, audio)) == [(1, "oink", near(1))]


def test_oink_oink_oink_is_one_call(recogniser, oink):
    step = len(oink) / RATE + 0.2
    audio = laid(4, 1, *((1, 1 + time * step, oink) for time in range(3)))
    assert calls(heard_in(recogniser, audio)) == [(1, "oink", near(1))]


def test_a_donkey_may_take_a_breath(recogniser):
    hee = words("hee", "awb")
    audio = laid(3, 1, (1, 1, hee), (1, 1.22 + len(hee) / RATE, words("haw", "awb")))
    assert calls(heard_in(recogniser, audio), Certainty.POSSIBLE) == [(1, "hee-haw", near(1))]


@pytest.mark.parametrize("leak", [0.1, 0.3, 1.2])
def test_a_shout_belongs_to_the_microphone_that_heard_it_first(recogniser, oink, leak):
    """At 1.2 the neighbour's microphone is so much keener that the leak is the louder."""
    rng = np.random.default_rng(0)
    strayed = through(oink * 0.5 * leak, path_through(invented_tail(rng), 0, rng))
    audio = hiss(laid(2.5, 2, (2, 1, oink * 0.5), (1, 1.004, strayed)), 1e-4)
    assert calls(heard_in(recogniser, audio), Certainty.POSSIBLE) == [(2, "oink", near(1))]


def test_two_microphones_side_by_side_give_one_call(recogniser, oink):
    audio = hiss(laid(2.5, 2, (1, 1, oink), (2, 1, oink * 0.9)), 1e-4)
    assert len(calls(heard_in(recogniser, audio), Certainty.POSSIBLE)) == 1


def test_knocks_on_a_microphone_dont_make_its_leaks_into_calls(recogniser, oink):
    knock = np.random.default_rng(1).normal(0, 0.2, RATE // 3).astype(np.float32)
    knocks = [(1, 1 + at * 0.7, knock) for at in range(6)]
    audio = hiss(laid(7.5, 2, *knocks, (1, 6, oink), (2, 6.003, oink * 0.3)), 1e-4)
    assert calls(heard_in(recogniser, audio), Certainty.POSSIBLE) == [(1, "oink", near(6))]


@pytest.mark.parametrize(("rival", "leak"), [("slt", 0.18), ("rms", 0), ("rms", 0.1)])
def test_both_callers_in_a_dead_heat_are_heard(recogniser, rival, leak):
    """A developer may well compose it from one clip, used twice."""
    one, other = words("meow", "rms"), words("meow", rival)
    shouts = (1, 1, one), (2, 1.003, one * leak), (2, 1.005, other), (1, 1.008, other * leak)
    first, second = calls(heard_in(recogniser, hiss(laid(2.5, 2, *shouts), 1e-4)))
    assert {first[0], second[0]} == {1, 2}
    assert second[2] - first[2] <= 0.015


@pytest.mark.parametrize("apart", [0.02, 0.04, 0.06])
def test_one_clip_on_two_microphones_is_two_callers_in_order(recogniser, apart):
    clip = words("oink", "rms")
    heard = heard_in(recogniser, laid(2.5, 2, (1, 1, clip), (2, 1 + apart, clip)))
    assert calls(heard) == [(1, "oink", near(1)), (2, "oink", near(1 + apart, 0.02))]


def test_a_slow_microphone_loses_no_time_once_its_delay_is_known(recogniser, oink):
    audio = laid(4, 2, (1, 1, oink), (2, 2.58, oink))
    heard = heard_in(recogniser, audio, microphones=[Microphone(), Microphone(delay=0.08)])
    assert calls(heard) == [(1, "oink", near(1)), (2, "oink", near(2.5))]


@in_noise
def test_the_floor_follows_a_fan_that_is_switched_on(recogniser, oink):
    audio = hiss(laid(9, 1, (1, 1, oink), (1, 7.5, oink)), 1e-4)
    audio[2 * RATE :] = hiss(audio[2 * RATE :], 0.01)
    assert calls(heard_in(recogniser, audio)) == [
        (1, "oink", near(1)),
        (1, "oink", near(7.5, 0.02)),
    ]


@in_noise
def test_a_call_just_after_lost_audio_is_on_time(recogniser, oink):
    audio = hiss(laid(9, 1, (1, 7.4, oink)), 0.01)
    audio[5 * RATE : 7 * RATE] = 0
    assert calls(heard_in(recogniser, audio)) == [(1, "oink", near(7.4, 0.02))]


@in_noise
def test_a_knock_just_before_a_call_is_not_its_start(recogniser, oink):
    rng = np.random.default_rng(2)
    knock = (rng.normal(0, 0.1, 800) * np.exp(-np.arange(800) / 160)).astype(np.float32)
    audio = hiss(laid(2.5, 1, (1, 0.89, knock), (1, 1, oink)), 0.003)
    assert calls(heard_in(recogniser, audio)) == [(1, "oink", near(1))]


@pytest.mark.xfail(strict=True, reason="the call is timed 29 ms early")
def test_a_clipping_microphone_gets_no_head_start_from_a_breath(recogniser, oink):
    peak = np.sqrt(np.convolve(oink**2, np.full(80, 1 / 80)).max())
    breath = np.random.default_rng(3).normal(0, peak * gain(-36), RATE // 8)
    audio = hiss(laid(2.5, 1, (1, 0.875, breath.astype(np.float32)), (1, 1, oink)), 1e-4)
    clipped = np.clip(audio, -peak / 2.5, peak / 2.5, dtype=np.float32)
    assert [said.onset for said in utterances(heard_in(recogniser, clipped))] == [near(1)]


def test_a_rustle_hardly_above_the_room_is_no_event(recogniser):
    audio = hiss(laid(4, 1), 0.01)
    audio[2 * RATE : 2 * RATE + 2400] *= 2.2
    heard = heard_in(recogniser, audio)
    assert {said.reason for said in utterances(heard)} <= {Reason.FAINT}
    referee = Referee([Player("Ann", 1), Player("Bo", 2)], Rules())
    assert [event for each in heard for event in referee.hear(each)] == []


def test_a_call_just_after_talk_can_win_but_is_never_punished(recogniser, oink):
    talk = words("I think it is your turn now", "awb")
    at = 1.3 + len(talk) / RATE
    heard = heard_in(recogniser, laid(6, 1, (1, 1, talk), (1, at, oink)))
    assert calls(heard, Certainty.POSSIBLE) == [(1, "oink", near(at))]
    assert calls(heard, Certainty.SURE) == []


@in_noise
def test_a_long_sentence_isnt_taken_for_the_rooms_noise(recogniser, oink):
    talk = words("we were all away in a yellow lorry nearly all morning", "awb")
    at = 1.3 + len(talk) / RATE
    audio = hiss(laid(at + 2, 1, (1, 1, talk), (1, at, oink * 0.7)), 0.005)
    assert (1, "oink", near(at, 0.02)) in calls(heard_in(recogniser, audio), Certainty.POSSIBLE)


def test_talk_doesnt_keep_a_verdict_waiting_until_it_stops(recogniser):
    talk = words("we were all away in a yellow lorry nearly all morning on our way in", "rms")
    first = utterances(heard_in(recogniser, laid(8, 1, (1, 1, talk))))[0]
    assert first.reason is Reason.TALK
    assert first.decided < 2.6 < 1 + len(talk) / RATE


@pytest.mark.parametrize("text", ["uh uh", "hello", "boo", "pink", "people", "movie", "no"])
@pytest.mark.parametrize("voice", ["awb", "slt"])
def test_a_near_miss_is_never_punished(recogniser, text, voice):
    heard = heard_in(recogniser, laid(2.5, 1, (1, 1, words(text, voice))))
    assert utterances(heard)
    assert calls(heard, Certainty.SURE) == []


def test_a_command_is_heard_once_and_is_no_call(recogniser):
    heard = heard_in(recogniser, laid(3, 1, (1, 1, words("next card", "slt"))))
    assert [(u.command, u.candidates) for u in utterances(heard) if not u.reason] == [
        (Command.NEXT, ())
    ]


@pytest.mark.parametrize("text", ["I do that", "oh, go on", "go on"])
@pytest.mark.parametrize("voice", ["awb", "rms"])
def test_talk_that_resembles_a_command_is_none(recogniser, text, voice):
    heard = utterances(heard_in(recogniser, hiss(laid(3, 1, (1, 1, words(text, voice))), 3e-3)))
    assert heard
    assert [said.command for said in heard if said.command] == []


def test_any_word_can_be_listened_for(recogniser):
    audio = laid(4, 1, (1, 1, words("banana", "awb")), (1, 2.6, words("oink", "awb")))
    heard = heard_in(recogniser, audio, words=vocabulary(["banana", "yes"]))
    assert calls(heard) == [(1, "banana", near(1, 0.02))]


def test_a_word_that_the_model_lacks_is_named(recogniser):
    with pytest.raises(OinkError, match="zzyzzq"):
        heard_in(recogniser, laid(1, 1), words=vocabulary(["zzyzzq"]))


def test_the_fall_back_recogniser_hears_a_clear_call_from_a_folder_with_any_name(
    monkeypatch, tmp_path
):
    def on_windows(real=pocketsphinx.Decoder, **options):
        """Its C code opens each path's UTF-8 bytes, which Windows takes for its own code page."""
        config = pocketsphinx.Config(**options)
        return real(**options | {k: config[k].encode().decode("cp1252") for k in ("hmm", "dict")})

    (tmp_path / "Zoë").symlink_to(pocketsphinx.get_model_path())
    monkeypatch.setenv("POCKETSPHINX_PATH", str(tmp_path / "Zoë"))
    monkeypatch.setattr(pocketsphinx, "Decoder", on_windows)
    audio = hiss(laid(2.5, 1, (1, 1, words("meow", "rms"))), 1e-4)
    assert calls(heard_in(load_recogniser(None), audio)) == [(1, "meow", near(1))]


def test_vosks_scores_are_read_under_a_decimal_comma():
    result = '{"alternatives": [{"confidence" : 12,5, "text" : " moo"}, {"confidence" : -3.25,\n"text" : ""}]}'  # noqa: E501
    assert hypotheses_in(result) == [Hypothesis("moo", 12.5), Hypothesis("", -3.25)]


def test_a_held_vowel_spells_the_same_word_and_half_a_word_only_begins_it():
    m, oo, n = (PHONES.index(phone) for phone in ("M", "UW", "N"))
    labels = [SOUNDS, m + 1, oo + 1, *[SOUNDS + oo + 1] * 30, 0]
    scores = 20 * np.eye(2 * SOUNDS, dtype=np.float32)[labels]
    whole, begun = np.exp(Matcher([(m, oo), (m, oo, n), (n, oo)]).chances(scores[None]))[:, 0]
    assert whole == pytest.approx([1, 0, 0], abs=1e-3)
    assert begun == pytest.approx([0, 1, 0], abs=1e-3)


def test_a_table_with_no_microphone_still_has_a_clock(recogniser):
    assert heard_in(recogniser, np.zeros((RATE, 0), np.float32))[-1].now == 1
