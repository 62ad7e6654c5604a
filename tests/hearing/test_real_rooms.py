"""Devices, other languages and near misses, all by synthetic voices."""

import numpy as np
import pytest
import soxr
from bench import manners
from bench.engines import Line, spoken
from hearing.listening import calls, heard_in, hiss, laid, missed, utterances
from synthetic import hum, words

from voice_oink.block import RATE
from voice_oink.heard import Certainty
from voice_oink.hearing.commands import PHRASES
from voice_oink.hearing.dsp.spectra import STEP, analyse, power_of, synthesise
from voice_oink.hearing.recognise.vocabulary import SPELLINGS


def in_turn(clips, noise=1e-3):
    starts = np.cumsum([1, *(len(clip) / RATE + 1.5 for clip in clips)])
    shouts = ((1, at, clip) for at, clip in zip(starts, clips, strict=False))
    return hiss(laid(starts[-1], 1, *shouts), noise)


def narrow_band(audio):
    return soxr.resample(soxr.resample(audio, RATE, 8000), 8000, RATE)


def noise_suppressed(audio):
    spectra = analyse(audio[: len(audio) // STEP * STEP, 0])
    kept = np.maximum(1 - 4 * power_of(spectra[:40]).mean(axis=0) / power_of(spectra), 0.03)
    return synthesise(spectra * kept, windowed=False)[:, None]


@pytest.mark.xfail(strict=True, reason="one to three of the seven are missed or misnamed")
@pytest.mark.parametrize("device", [narrow_band, noise_suppressed])
@pytest.mark.parametrize("voice", ["slt", "rms"])
def test_every_call_comes_through_a_headset(recogniser, device, voice):
    audio = device(in_turn([words(call, voice) for call in SPELLINGS], noise=0.01))
    assert [call for _, call, _ in calls(heard_in(recogniser, audio))] == list(SPELLINGS)


@pytest.mark.xfail(strict=True, reason="one or two are taken for calls, such as Wurf for woof")
@pytest.mark.parametrize("voice", ["de+linda", "de+max"])
def test_german_words_are_no_calls(recogniser, voice):
    said = "Mütze Bauer Wurf Biene Baden Euro Mauer Puppe Boot Milch Wald Hupe Pinsel Möhre".split()  # noqa: SIM905
    clips = [manners.trimmed(spoken(Line(f"espeak:{voice}", word))) for word in said]
    assert calls(heard_in(recogniser, in_turn(clips))) == []


@pytest.mark.parametrize("voice", ["slt", "rms", "awb"])
def test_talk_that_resembles_a_command_is_none(recogniser, voice):
    said = ["I do that", "oh, go on", "we can play a game", "stop that"]
    heard = utterances(heard_in(recogniser, in_turn([words(text, voice) for text in said])))
    assert len(heard) >= len(said)
    assert [one.command for one in heard if one.command] == []


@pytest.mark.parametrize("voice", ["slt", missed("four are missed", "awb")])
def test_every_command_is_obeyed(recogniser, voice):
    audio = in_turn([words(ways[0], voice) for ways in PHRASES.values()])
    heard = utterances(heard_in(recogniser, audio))
    assert [one.command for one in heard if one.command] == list(PHRASES)


@pytest.mark.parametrize("voice", ["slt", "rms", "awb"])
def test_a_long_bark_or_a_bleat_that_begins_on_a_hum_is_never_a_sure_moo(recogniser, voice):
    woof, baa = words("woof", voice), manners.drawn_out(words("meh", voice), 0.5)
    bark = manners.drawn_out(woof[: len(woof) * 2 // 3], 0.3)
    bleat = np.concatenate([hum(0.6, 170 if voice == "slt" else 105) / 2, baa])
    heard = heard_in(recogniser, in_turn([bark, bleat]))
    assert len(utterances(heard)) >= 2
    assert "moo" not in [call for _, call, _ in calls(heard, Certainty.SURE)]


def test_a_snort_may_win_as_an_oink(recogniser):
    """A creak at 40 Hz, with the colour of a nasal vowel."""
    vowel = words("on", "rms")[600:1400] * np.hanning(800)
    flaps = np.zeros(RATE * 3 // 10)
    flaps[:: RATE // 40] = 1
    breath = np.convolve(flaps, np.exp(-np.arange(200) / 50))[: len(flaps)]
    breath *= np.random.default_rng(0).normal(size=len(flaps)) * np.hanning(len(flaps)) ** 0.5
    ring = np.fft.irfft(np.convolve(np.abs(np.fft.rfft(vowel)), np.hanning(15), "same"))[:100]
    snort = np.convolve(breath, ring).astype(np.float32)
    heard = heard_in(recogniser, in_turn([snort * 0.4 / np.abs(snort).max()]))
    assert [call for _, call, _ in calls(heard, Certainty.POSSIBLE)] == ["oink"]
