"""Who called and which own sound it was, through real hearing, with synthetic voices."""

import numpy as np
import pytest
from bench import manners, rooms
from bench.stage import SEVEN
from synthetic import doubled, hum, words

from voice_oink.block import RATE, Block
from voice_oink.heard import Candidate, Certainty, Command, OneSound, Reason, Utterance
from voice_oink.hearing.hearing import Hearing, Microphone
from voice_oink.hearing.recognise.vocabulary import vocabulary
from voice_oink.hearing.voices.judge import Judge
from voice_oink.hearing.voices.voice import ONE_SOUND, Voice
from voice_oink.table.audio.acoustics import invented_tail, path_through, through

FOREIGN = {"oink": "grunz", "moo": "bella", "woof": "vaca", "baa": "kitty", Command.PAUSE: "basta"}


def takes(text, voice="slt"):
    return tuple(words(text, voice, stretch) for stretch in (0.85, 1.0, 1.25))


def again(text, voice="slt"):
    """Unlike any take, in length and a little in pitch."""
    return rooms.raised(words(text, voice, 1.15), 1.03)


def hums(pitch=170):
    return hum(0.3, pitch * 0.96), hum(0.4, pitch), hum(0.5, pitch * 1.05)


def click(hertz):
    time = np.arange(RATE // 25) / RATE
    return (0.5 * np.sin(2 * np.pi * hertz * time) * np.exp(-120 * time)).astype(np.float32)


def cough():
    noise = np.convolve(np.random.default_rng(1).standard_normal(RATE // 3), np.ones(4) / 4)
    return (0.3 * noise * np.exp(-np.arange(len(noise)) / 1500)).astype(np.float32)


def one_after_another(first, second, gap=0.15):
    late = np.pad(second, (round(gap * RATE), 0))
    length = max(len(first), len(late))
    return np.pad(first, (0, length - len(first))) + np.pad(late, (0, length - len(late)))


@pytest.fixture
def hear(recogniser):
    """What each sound comes out as, in a room with noise."""

    def hear(voices, *sounds, block=10**9):
        rng = np.random.default_rng(0)
        tail = invented_tail(rng)
        starts = np.cumsum([RATE, *(len(sound) + 2 * RATE for sound in sounds)]).tolist()
        audio = rooms.noise(starts[-1], rng) * 0.002
        for start, sound in zip(starts, sounds, strict=False):
            wet = through(sound * 0.6, path_through(tail, 8, rng))
            audio[start : start + len(wet)] += wet
        hearing = Hearing(recogniser, vocabulary(commands=True), [Microphone(voices=voices)])
        blocks = (Block(at, audio[at : at + block, None]) for at in range(0, len(audio), block))
        heard = [each for one in blocks for each in hearing.hear(one)] + hearing.finish()
        said = [each for each in heard if isinstance(each, Utterance)]
        return [next(one for one in said if one.end > start / RATE) for start in starts[:-1]]

    return hear


@pytest.fixture(scope="module")
def family():
    return [Voice(name, {"oink": takes("oink", name)}) for name in ("slt", "rms", "awb")]


def meaning(said):
    return said.candidates[0].call if said.candidates else said.command


def test_three_oinks_tell_three_callers_apart(hear, family):
    heard = hear(family, *(again("oink", voice.name) for voice in family))
    assert [(said.voice, meaning(said)) for said in heard] == [(v.name, "oink") for v in family]


def test_three_oinks_tell_who_made_another_call(hear, family):
    calls = [(name, call) for name in ("slt", "rms") for call in ("moo", "meow", "peep")]
    heard = hear(family[:2], *(again(call, name) for name, call in calls))
    assert [said.voice for said in heard] == [name for name, _ in calls]


@pytest.mark.parametrize("count", [1, 3])
def test_practising_a_call_first_does_not_take_it_from_the_others(hear, family, count):
    practised = family[1].with_takes("meow", takes("meow", "rms")[:count])
    assert hear([practised, family[2]], again("meow", "awb"))[0].voice != "rms"


def test_of_overlapping_shouts_the_one_who_began_first_is_named(hear, family):
    ann, bo = again("oink", "slt"), again("oink", "rms")
    heard = hear(family[:2], one_after_another(ann, bo), one_after_another(bo, ann))
    assert [(said.voice, meaning(said)) for said in heard] == [("slt", "oink"), ("rms", "oink")]


@pytest.mark.parametrize(("caller", "other"), [("slt", "rms"), ("rms", "awb"), ("awb", "slt")])
def test_a_murmur_just_before_a_call_does_not_say_who_called(recogniser, family, caller, other):
    murmur = manners.trimmed(again("oink", other))[: RATE // 4] / 5
    sound = one_after_another(murmur, manners.trimmed(again("oink", caller)), 0.31)
    said = judged(family, recogniser.network, sound, reason=Reason.NOT_UNDERSTOOD)
    assert said.voice == caller


@pytest.mark.xfail(strict=True, reason="with no lull after it, the murmur is taken for the caller")
def test_a_murmur_that_runs_into_a_call_does_not_say_who_called(recogniser, family):
    murmur = manners.trimmed(again("oink", "rms"))[: RATE // 4] / 5
    sound = np.concatenate([murmur, manners.trimmed(again("oink"))])
    assert judged(family, recogniser.network, sound, reason=Reason.NOT_UNDERSTOOD).voice == "slt"


@pytest.mark.xfail(strict=True, reason="four of the seven are taken, such as town for down")
def test_a_calm_player_with_many_sounds_may_say_words_that_are_like_them(hear):
    taught = ["go", "on", "left", "yes", "down", "kitty", "bella"]
    voice = Voice("Ann", dict(zip(SEVEN, map(takes, taught), strict=True)))
    heard = hear([voice], *map(again, ["no", "up", "let", "guess", "town", "city", "better"]))
    assert list(map(meaning, heard)) == [None] * 7


def test_an_excited_players_own_sound_counts_while_a_rival_joins_in(hear):
    heard = []
    for word in ("grunz", "bella", "vaca", "kitty", "basta", "pronto"):
        moods = zip(takes(word, "rms"), (1.0, 1.2, 1.45), strict=True)
        voice = Voice("Bo", {"moo": tuple(manners.childlike(take, ratio) for take, ratio in moods)})
        shout = manners.childlike(again(word, "rms"), 1.3)
        heard += hear([voice], one_after_another(shout, again("window", "awb"), 0.2))
    assert list(map(meaning, heard)) == ["moo"] * 6


def test_twins_are_heard_but_neither_is_credited(hear):
    twins = [Voice(name, {"oink": takes("oink")}) for name in ("Ann", "Anna")]
    [said] = hear(twins, again("oink"))
    assert (said.voice, meaning(said)) == (None, "oink")


def test_foreign_words_are_calls_and_commands_beside_the_usual_words(hear):
    voice = Voice("Ann", {label: takes(word) for label, word in FOREIGN.items()})
    heard = hear([voice], *map(again, [*FOREIGN.values(), "meow", "say the score"]))
    assert list(map(meaning, heard)) == [*FOREIGN, "meow", Command.SCORE]
    assert all(said.reason is None and said.voice == "Ann" for said in heard)


def test_other_words_talk_and_coughs_are_not_own_sounds(hear):
    voice = Voice("Ann", {label: takes(word) for label, word in FOREIGN.items()})
    others = ["window", "seven", "I think bella has the most cards"]
    heard = hear([voice], *map(again, others), cough())
    assert not {meaning(said) for said in heard} & set(FOREIGN)


def test_one_word_may_mean_a_different_call_to_each_player(hear):
    ann = Voice("Ann", {"moo": takes("bella"), "oink": takes("grunz")})
    bo = Voice("Bo", {"oink": takes("bella", "rms"), "moo": takes("grunz", "rms")})
    heard = hear([ann, bo], again("bella"), again("bella", "rms"))
    assert [(said.voice, meaning(said)) for said in heard] == [("Ann", "moo"), ("Bo", "oink")]


def test_hums_and_clicks_can_be_calls(hear):
    clicks = tuple(click(hertz) for hertz in (1900, 2000, 2150))
    voice = Voice("Ann", {"moo": hums(130), "peep": hums(300), "oink": clicks})
    heard = hear([voice], hum(0.45, 133), hum(0.35, 306), click(2050))
    assert list(map(meaning, heard)) == ["moo", "peep", "oink"]


def test_an_own_sound_counts_when_it_is_said_twice_or_drawn_out(hear):
    sound = again("bella")
    heard = hear(
        [Voice("Ann", {"moo": takes("bella")})],
        manners.repeated(sound, 2, 0.02),
        manners.drawn_out(sound, 0.5),
    )
    assert list(map(meaning, heard)) == ["moo", "moo"]


def test_an_own_sound_with_a_pause_in_it_is_heard_to_its_end(hear):
    def paused(stretch):
        first, second = (words(text, "slt", stretch) for text in ("key", "vaca"))
        return one_after_another(first, second, rooms.span(first)[1] / RATE + 0.22)

    [said] = hear([Voice("Ann", {"moo": (paused(0.9), paused(1.2))})], paused(1.05))
    assert meaning(said) == "moo"
    assert said.candidates[0].certainty >= Certainty.LIKELY
    assert said.end - said.onset > np.ptp(rooms.span(paused(1.05))) / RATE - 0.15


def test_one_sound_counts_short_held_or_doubled_and_nothing_else_does(hear):
    voice = Voice("Ann", {ONE_SOUND: hums()}, OneSound.ENROLLED)
    sounds = hum(0.33, 174), hum(2.0), hum(3.0), doubled(hum())
    heard = hear([voice], *sounds, cough(), again("ha ha ha ha"), again("what is that"))
    assert [bool(said.one_sound) for said in heard] == [True] * 4 + [False] * 3


def test_a_one_sound_that_is_switched_off_means_nothing(hear):
    assert not hear([Voice("Ann", {ONE_SOUND: hums()})], hum())[0].one_sound


def test_any_sound_counts_but_a_command_is_still_a_command(hear):
    voice = Voice("Ann", one_sound=OneSound.ANY)
    *sounds, command = hear([voice], cough(), click(900), again("moo"), again("pause the game"))
    assert [(said.one_sound, said.candidates) for said in sounds] == [(Certainty.SURE, ())] * 3
    assert (command.one_sound, command.command) == (None, Command.PAUSE)


def test_the_block_size_changes_nothing(hear, family):
    sounds = again("oink", "rms"), again("woof")
    assert hear(family, *sounds, block=777) == hear(family, *sounds)


def judged(voices, network, sound, **heard):
    audio = np.pad(sound, (RATE // 5, RATE // 10))
    audio += rooms.noise(len(audio), np.random.default_rng(0)) * 0.002
    return Judge(voices, network, Certainty.SURE).judge(
        Utterance(1, 1, 0, 1, 1, **heard), audio, RATE // 5
    )


def test_own_sounds_work_without_the_speech_network():
    voice = Voice("Ann", {label: takes(word) for label, word in FOREIGN.items()})
    heard = [
        judged([voice], None, again(w), reason=Reason.NOT_UNDERSTOOD) for w in FOREIGN.values()
    ]
    assert list(map(meaning, heard)) == list(FOREIGN)
    assert judged([voice], None, cough(), reason=Reason.NOT_UNDERSTOOD).reason


def test_an_own_sound_is_not_punished_for_resembling_another_call(recogniser):
    voice = Voice("Ann", {"woof": takes("boo")})
    misheard = (Candidate("moo", Certainty.SURE),)
    said = judged([voice], recogniser.network, again("boo"), candidates=misheard)
    assert meaning(said) == "woof"
    assert Candidate("moo", Certainty.SURE) not in said.candidates


def test_a_sound_that_was_taught_for_two_calls_can_win_but_is_not_punished(recogniser):
    voice = Voice("Ann", {"woof": takes("bella"), "moo": takes("bella")})
    said = judged([voice], recogniser.network, again("bella"), reason=Reason.NOT_UNDERSTOOD)
    (best,) = said.candidates
    assert (best.certainty, best.score) == (Certainty.POSSIBLE, pytest.approx(0.5, abs=0.05))


def test_a_neighbour_or_the_announcer_is_never_a_players_any_sound():
    reason = Reason.FAINT
    said = judged([Voice("Ann", one_sound=OneSound.ANY)], None, hum(), reason=reason)
    assert (said.one_sound, said.reason) == (None, reason)


def test_a_faint_rustle_is_not_any_sound():
    voice = Voice("Ann", one_sound=OneSound.ANY)
    assert not judged([voice], None, cough() / 40, reason=Reason.NOT_UNDERSTOOD).one_sound


@pytest.mark.parametrize("samples", [0, 1, 200, 5000])
def test_a_scrap_of_silence_is_nothing(recogniser, family, samples):
    nothing = Utterance(1, 1, 0, 0, 0, reason=Reason.TOO_SHORT)
    judge = Judge(family, recogniser.network, Certainty.SURE)
    assert judge.judge(nothing, np.zeros(samples, np.float32), 0).reason is Reason.TOO_SHORT
