"""The announcer goes, the player stays, and nothing that a living room does stops that for long."""

from dataclasses import replace

import numpy as np
import pytest
from bench.echo import PACE, Conditions, removed, run, scene
from bench.engines import Line, spoken

from voice_oink.block import RATE, Block
from voice_oink.heard import Utterance
from voice_oink.hearing.dsp.spectra import CHUNK
from voice_oink.hearing.hearing import Hearing, Microphone
from voice_oink.hearing.recognise.vocabulary import vocabulary
from voice_oink.sound.speech.chimes import Chime, chime
from voice_oink.table.audio.acoustics import invented_tail, path_through, through

TAIL = invented_tail(np.random.default_rng(3))


def game(cards=4, shouted=True, microphones=1, **conditions):
    shouts = [spoken(Line("flite:slt", "meow"))] if shouted else []
    return scene(Conditions(**conditions), cards, TAIL, shouts, microphones=microphones)


def case(name, **conditions):
    return pytest.param(conditions, id=name)


@pytest.mark.parametrize(
    "conditions",
    [
        case("in a room"),
        case("with no delay", delay=0),
        case("through Bluetooth", delay=0.55),
        case("through a television", delay=0.9),
        case("with a slow clock", ppm=100),
        case("with a fast clock", ppm=-100),
        case("through a bad speaker", drive=3),
        case("with no noise at all", noise_db=np.inf, direct_db=200),
        case("on three microphones", microphones=3),
    ],
)
def test_the_announcer_is_learnt_from_one_card_that_is_shouted_over(conditions):
    _, second, _, fourth = removed(game(**conditions))
    assert second > 10
    assert fourth > 22


@pytest.mark.parametrize("change", ["jump", "louder", "move"])
def test_a_change_in_the_room_costs_one_card(change):
    *_, next_card, two_later = removed(game(5, change=change))
    assert next_card > 12
    assert two_later > 18


def test_each_microphone_may_have_a_delay_and_a_clock_of_its_own():
    wired, wireless = game(ppm=-80, delay=0.02), game(ppm=90, delay=0.3)
    echo, rest = np.hstack([wired.echo, wireless.echo]), np.hstack([wired.rest, wireless.rest])
    assert removed(replace(wired, echo=echo, rest=rest))[-1] > 22


def test_a_clock_that_is_being_steered_is_followed():
    made = game(6, direct_db=8)
    time = np.arange(len(made.echo))
    fine = np.fft.irfft(np.fft.rfft(made.echo[:, 0]), 8 * len(time)) * 8
    steered = np.interp(8 * (time - 3 * np.sin(time / RATE / 2)), np.arange(len(fine)), fine)
    steered = steered[:, None].astype(np.float32)
    before, after = (
        powers(steered),
        powers(steered - run(made.played, steered + made.rest).subtracted),
    )
    loud = (before > before.max() / 30) & (np.arange(len(before)) > 2 * PACE // CHUNK)
    assert np.mean(after[loud] < before[loud] / 100) > 0.85


def test_a_chime_before_any_speech_teaches_no_wrong_delay():
    made = game()
    played = made.played.copy()
    played[:PACE] = np.pad(chime(Chime.WON).samples, (0, PACE))[:PACE]
    path = path_through(TAIL, 4, np.random.default_rng(0), 0.1)
    echo = through(played, path)[: len(played), None]
    assert removed(replace(made, played=played, echo=echo))[-1] > 22


def test_a_very_quiet_recording_is_cleaned_as_well_as_a_loud_one():
    made = game()
    quiet = replace(made, echo=made.echo / 1000, rest=made.rest / 1000)
    assert removed(quiet) == pytest.approx(removed(made), abs=1)


@pytest.mark.parametrize("noise_db", [30, np.inf])
def test_with_headphones_the_player_is_left_exactly_as_they_were(noise_db):
    made = game(noise_db=noise_db)
    result = run(made.played, made.rest)
    assert not result.subtracted.any()
    assert result.residue[PACE // CHUNK :].sum(axis=2).max() < 0.01 * powers(made.rest).max()


def test_muting_the_speaker_leaves_no_ghost_of_the_announcer():
    made = game(change="mute")
    subtracted = run(made.played, made.echo + made.rest).subtracted
    assert subtracted[PACE : 2 * PACE].any()
    assert not subtracted[2 * PACE + RATE // 2 :].any()


def test_a_lost_microphone_stays_silent_and_is_cleaned_when_it_is_back():
    made = game()
    there = (np.arange(len(made.played)) // PACE != 2)[:, None]
    made = replace(made, echo=made.echo * there, rest=made.rest * there)
    *_, gone, back = removed(made)
    assert gone == 0
    assert back > 22


def powers(sound):
    hops = sound[: len(sound) // CHUNK * CHUNK, 0].reshape(-1, CHUNK)
    return (np.abs(np.fft.rfft(hops * np.hanning(CHUNK))) ** 2).sum(axis=1)


def test_what_is_left_is_owned_up_to_but_leaves_room_for_a_shout():
    made = game()
    result = run(made.played, made.echo + made.rest)
    left, owned = powers(made.echo - result.subtracted), result.residue[:, 0].sum(axis=1)
    audible = left > np.median(powers(made.rest))
    assert np.mean(left[audible] < 2 * owned[audible]) > 0.95
    assert owned[3 * PACE // CHUNK :].max() < 0.1 * powers(made.rest).max()


def test_the_same_audio_is_cleaned_in_the_same_way():
    made = game(2)
    first, second = (run(made.played, made.echo + made.rest) for _ in range(2))
    assert first.subtracted.any()
    assert np.array_equal(first.subtracted, second.subtracted)


def calls_in(made, recogniser):
    hearing = Hearing(recogniser, vocabulary(), [Microphone()], speaker=True)
    audio = np.column_stack([made.echo + made.rest, made.played])
    heard = hearing.hear(Block(0, audio)) + hearing.finish()
    return [u.candidates[0].call for u in heard if isinstance(u, Utterance) and u.candidates]


def test_a_player_is_understood_over_a_louder_announcer(recogniser):
    assert calls_in(game(5, ppm=100), recogniser) in (["meow"] * 4, ["meow"] * 5)


def test_the_announcer_alone_makes_no_call(recogniser):
    assert calls_in(game(5, shouted=False, ppm=100), recogniser) == []
