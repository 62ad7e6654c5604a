"""Calls as a loud table makes them: acted, run into talk, or beside another. All are synthetic."""

from dataclasses import replace

import pytest
from bench import manners
from bench.engines import Line, spoken
from hearing.listening import calls, heard_in, hiss, laid, missed, utterances
from synthetic import words

from voice_oink.block import RATE
from voice_oink.game.cards import parse_card
from voice_oink.game.events import Reveal, Won
from voice_oink.game.referee import Referee
from voice_oink.game.rules import Player, Rules
from voice_oink.heard import Began, Certainty, Progress, Utterance
from voice_oink.hearing.hearing import Microphone
from voice_oink.hearing.recognise.vocabulary import vocabulary

LONG_TALK = "we were all away in a yellow lorry nearly all morning"


def may_win(heard):
    return {one.call: said.onset for said in utterances(heard) for one in said.candidates}


def run_into(talk, call):
    """The audio, and the call's onset."""
    before = words(talk, "slt") * 0.6
    at = 1.02 + len(before) / RATE
    return hiss(laid(at + 2, 1, (1, 1, before), (1, at, words(call, "slt"))), 1e-3), at


@pytest.mark.parametrize(
    ("voice", "text", "call"),
    [("de+f3", "mäh", "baa"), ("de+m3", "wau wau", "woof"), ("de+f3", "miau", "meow")],
)
def test_an_animal_may_speak_german(recogniser, voice, text, call):
    clip = manners.trimmed(spoken(Line(f"espeak:{voice}", f"{text}!", 0.8)))
    assert call in may_win(heard_in(recogniser, hiss(laid(3, 1, (1, 1, clip)), 1e-3)))


@pytest.mark.parametrize("talk", ["that makes seven", LONG_TALK])
@pytest.mark.parametrize("call", ["oink", "meow"])
def test_a_call_in_the_same_breath_as_talk_counts_from_its_own_start(recogniser, talk, call):
    audio, at = run_into(talk, call)
    heard = heard_in(recogniser, audio)
    assert may_win(heard) == {call: pytest.approx(at, abs=0.1)}
    assert calls(heard, Certainty.SURE) == []


@pytest.mark.parametrize(
    ("voice", "call"), [missed("it may win as a moo too", "slt", "woof"), ("rms", "peep")]
)
def test_a_faint_likeness_in_talk_is_a_call_only_if_the_voice_is_raised(recogniser, voice, call):
    talk, word = words("it's seven", voice), words(call, voice)

    def heard(talk_gain, word_gain):
        shouts = (1, 1, talk * talk_gain), (1, 1 + len(talk) / RATE, word * word_gain)
        return set(may_win(heard_in(recogniser, hiss(laid(4, 1, *shouts), 1e-3))))

    assert heard(0.45, 1) == {call}
    assert heard(1, 0.45) == set()


def test_no_verdict_can_pass_by_a_call_within_talk(recogniser):
    audio, _ = run_into(LONG_TALK, "oink")
    heard, settled = heard_in(recogniser, audio), 0.0
    for each in heard:
        if isinstance(each, Progress):
            assert each.settled >= settled
            settled = each.settled
            assert each.now - settled < 1.6
        elif isinstance(each, Began):
            assert each.onset >= settled
    assert "oink" in may_win(heard)
    assert heard_in(recogniser, audio, 333) == heard


def test_a_call_that_ends_the_recording_in_mid_talk_is_heard(recogniser):
    audio, at = run_into(LONG_TALK, "oink")
    cut = audio[: round(at * RATE) + len(words("oink", "slt"))]
    assert "oink" in may_win(heard_in(recogniser, cut))


@pytest.fixture
def two_voices(recogniser):
    shouts = (1, 1, words("meow", "awb")), (1, 1.25, words("oink", "slt"))
    return heard_in(recogniser, hiss(laid(3, 1, *shouts), 1e-3))


@pytest.mark.xfail(strict=True, reason="neither call is named")
def test_either_of_two_voices_on_one_microphone_may_win(two_voices):
    assert set(may_win(two_voices)) >= {"meow", "oink"}


def test_neither_of_two_voices_on_one_microphone_is_punished(two_voices):
    assert utterances(two_voices)
    assert calls(two_voices, Certainty.SURE) == []


def test_a_neighbours_call_is_not_given_to_a_player_who_is_talking(recogniser):
    talk, oink = words(LONG_TALK, "slt") * 0.3, words("oink", "rms")
    shouts = (1, 1, talk), (2, 1.003, talk * 0.2), (2, 2.4, oink), (1, 2.403, oink * 0.3)
    heard = heard_in(recogniser, hiss(laid(6, 2, *shouts), 1e-3))
    assert [one[:2] for one in calls(heard, Certainty.POSSIBLE)] == [(2, "oink")]


def test_only_the_calls_that_are_listened_for_are_found_in_talk(recogniser):
    audio, _ = run_into("that makes seven", "oink")
    assert may_win(heard_in(recogniser, audio, words=vocabulary(["moo"]))) == {}


@pytest.mark.parametrize("voice", [missed("the second call is never named", "slt"), "rms"])
def test_a_lone_player_cannot_hedge_with_two_calls_in_one_breath(recogniser, voice):
    meow = words("meow", voice)
    shouts = (1, 1, meow), (1, 1.02 + len(meow) / RATE, words("oink", voice))
    audio = hiss(laid(3, 1, *shouts), 1e-3)
    assert "oink" in may_win(heard_in(recogniser, audio))
    assert set(may_win(heard_in(recogniser, audio, microphones=[Microphone(solo=True)]))) == {
        "meow"
    }


@pytest.mark.parametrize(
    "word", ["wolf", "oil", "sheep", missed("it is a likely moo", "move"), "boing", "coin", "twice"]
)
def test_a_word_that_is_near_a_call_is_not_spotted(recogniser, word):
    assert calls(heard_in(recogniser, hiss(laid(3, 1, (1, 1, words(word))), 1e-3))) == []


@pytest.mark.parametrize(("text", "monkey"), [("uh uh", True), ("okay", False)])
def test_the_monkeys_noise_is_heard_and_is_no_call(recogniser, text, monkey):
    heard = heard_in(recogniser, hiss(laid(3, 1, (1, 1, words(text, "rms"))), 1e-3))
    assert any(said.uh_uh for said in utterances(heard)) is monkey
    assert calls(heard) == []


def events_of(heard):
    referee = Referee([Player("Ann", 1), Player("Bo", 2)], Rules())
    events = referee.cue([Reveal(0.5, parse_card("cow 1")), Reveal(1.5, parse_card("cow 2"))])
    return events + [event for each in heard for event in referee.hear(each)]


def test_a_held_call_wins_before_it_ends_and_the_referee_needs_no_end(recogniser):
    moo = manners.drawn_out(words("moo", "slt"), 1.8)
    heard = heard_in(recogniser, hiss(laid(6, 2, (1, 2.2, moo), (2, 2.203, moo * 0.1)), 1e-3))
    [won] = [event for event in events_of(heard) if isinstance(event, Won)]
    assert (won.player, won.call) == ("Ann", "moo")
    assert won.decided < 2.2 + len(moo) / RATE - 0.5
    endless = [replace(one, end=None) if isinstance(one, Utterance) else one for one in heard]
    assert events_of(endless) == events_of(heard)


def test_long_talk_is_named_before_it_ends_and_says_so(recogniser):
    shouts = (1, 1, words("oink", "awb")), (1, 2.5, words(f"{LONG_TALK} on our way in", "rms"))
    oink, talk, *_ = utterances(heard_in(recogniser, laid(8, 1, *shouts)))
    assert (oink.ended, talk.ended) == (True, False)
