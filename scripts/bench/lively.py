"""The rows about a lively table: acted calls, and calls on one microphone with other sound."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle

import numpy as np
from scipy.signal import lfilter

from bench import rooms
from bench.calling import alone, named, punished, wins, wrong_punished, wrong_wins
from bench.cast import Said
from bench.manners import trimmed
from bench.report import Row, share
from bench.scenes import ROOM, Shout
from bench.stage import SEVEN, Outcome, Stage, row, seeded
from voice_oink.block import RATE, Samples

TRIALS = 301  # As many of each call.
_ON_TIME = 0.1  # Seconds. A guess at the error that a player would notice in a race.


def some_calls(stage: Stage, name: str, *, acted: bool = False) -> list[Said]:
    """As many of each call. If any are `acted`, half of them are."""
    rng, chosen = seeded(name), []
    for call in SEVEN:
        clips = [said for said in stage.calls if said.text == call and said.once]
        order = np.resize(rng.permutation(len(clips)), TRIALS // len(SEVEN))
        chosen += [clips[at] for at in order]
    if acted:
        from bench import acting  # Only acted calls need Praat.

        chosen[::2] = [acting.acted(said, rng) for said in chosen[::2]]
    return chosen


def acted_calls(stage: Stage) -> Iterator[Row]:
    from bench.acting import acted

    rng = seeded("acting")
    clips = [acted(said, rng) for said in some_calls(stage, "acted")]
    outcomes = stage.play("acted", clips, alone, ROOM, most=2)
    yield row("a synthetic acted call wins untaught", "92% or more", outcomes, wins)
    yield row("it is punished when due", "0.5% or less", outcomes, punished)
    yield row("it wins when wrong", "0.5% or less", outcomes, wrong_wins)
    yield row("it is punished when wrong", "80% or more", outcomes, wrong_punished)
    yield row("`spot` names it", "", outcomes, named)
    yield row("a held moo wins before it ends", "", outcomes, _before_its_end)


def imitations(stage: Stage) -> Iterator[Row]:
    """Calls that are no words, and the long barks and hummed bleats that pass for a moo."""
    from bench.acting import IMITATIONS, NEAR_A_MOO, acted

    rng = seeded("imitating")
    for name, acts in (
        ("synthetic grunt, bray or chirp", IMITATIONS),
        ("long bark or hummed bleat", NEAR_A_MOO),
    ):
        some = [said for said in stage.calls if said.text in acts and said.once]
        clips = [acted(some[at % len(some)], rng, acts) for at in range(TRIALS)]
        outcomes = stage.play(name, clips, alone, ROOM, most=2)
        yield row(f"a {name} wins untaught", "80% or more", outcomes, wins)
        yield row("it is punished when due", "0.5% or less", outcomes, punished)
    for name, some in (
        ("pig or chick", [one for one in stage.animals if one.text in ("oink", "peep")]),
        (
            "cow, sheep, dog or cat",
            [one for one in stage.animals if one.text not in ("oink", "peep")],
        ),
    ):
        sizes = rng.uniform(0.7, 1.15, TRIALS * bool(some))
        clips = [
            replace(one, clip=rooms.raised(one.clip, size)) for one, size in zip(cycle(some), sizes)
        ]
        outcomes = stage.play(name, clips, alone, ROOM, most=2)
        yield row(f"a real {name} wins ({len(some)} recordings)", "", outcomes, wins)


def _before_its_end(outcomes: list[Outcome]) -> str:
    moos = (outcome for outcome in outcomes if outcome.trial.shout.call == "moo")
    return share(moo.win.decided < moo.trial.shout.end for moo in moos if moo.win)


def two_voices(stage: Stage) -> Iterator[Row]:
    def script(said: Said, opens: float, _: int, rng: np.random.Generator) -> list[Shout]:
        others = [other for other in stage.calls if other.text != said.text]
        wrong, onset = others[rng.integers(len(others))], opens + 1
        return [
            Shout(1, onset, said.clip, said.text),
            Shout(1, onset + rng.uniform(-0.3, 0.3), wrong.clip, wrong.text, rng.uniform(-3, 3)),
        ]

    outcomes = stage.play("team", some_calls(stage, "team"), script, ROOM, most=1, teams=True)
    label = "on a team's microphone, a right call beside a wrong one wins"
    yield row(label, "85% or more", outcomes, wins)


def after_talk(stage: Stage) -> Iterator[Row]:
    def talk(opens: float, seconds: float, louder: float, rng: np.random.Generator) -> Shout:
        clip = stage.talk[int(rng.integers(len(stage.talk)))].clip
        loud = np.flatnonzero(np.abs(clip) > np.abs(clip).max() / 8)
        piece = clip[loud[0] : loud[-1]][-round(seconds * RATE) :]
        return Shout(1, opens + 0.3, piece, level_db=louder)

    def after(said: Said, opens: float, _: int, rng: np.random.Generator) -> list[Shout]:
        words = talk(opens, rng.uniform(0.5, 1.5), rng.uniform(-8, 0), rng)
        return [Shout(1, words.end + rng.uniform(0.02, 0.15), said.clip, said.text), words]

    def during(said: Said, opens: float, _: int, rng: np.random.Generator) -> list[Shout]:
        words = talk(opens, 2, rng.uniform(-9, -3), rng)
        return [Shout(1, words.onset + rng.uniform(0.2, 1), said.clip, said.text), words]

    for name, script in (("straight after talk", after), ("during talk", during)):
        outcomes = stage.play(name, some_calls(stage, name), script, ROOM, most=1)
        yield row(f"a call wins {name} on its microphone", "92% or more", outcomes, wins)
        yield row("its onset is within 100 ms", "", outcomes, _on_time)


def _on_time(outcomes: list[Outcome]) -> str:
    return share(abs(o.win.onset - o.trial.shout.onset) <= _ON_TIME for o in outcomes if o.win)


def over_a_radio(stage: Stage) -> Iterator[Row]:
    rng = seeded("music")
    songs = [_song(rng) for _ in range(8)]
    sentences = [trimmed(said.clip) for said in stage.talk]
    talk = [np.concatenate(sentences[first::16]) for first in range(8)]
    for name, sounds in (("music", songs), ("talk", talk)):
        radio = replace(stage, place=replace(stage.place, backgrounds=sounds))
        outcomes = radio.play(
            name, some_calls(stage, name), alone, replace(ROOM, noise_db=12), most=1
        )
        yield row(f"a call wins over {name} 12 dB below it", "92% or more", outcomes, wins)


def _song(rng: np.random.Generator) -> Samples:
    """Ten seconds of plucked strings and a reed, which training's music is not made of."""
    song, beat = np.zeros(11 * RATE), round(rng.uniform(0.22, 0.4) * RATE)
    key, time = rng.uniform(90, 150), np.arange(2 * beat) / RATE
    for number, start in enumerate(range(0, 10 * RATE, beat)):
        low, high = key * 2 ** (rng.choice([0, 2, 4, 7, 9, 12], 2) / 12)
        period = round(RATE / low)
        string = np.concatenate([[1], np.zeros(period - 1), [-0.497, -0.497]])
        pluck = np.pad(rng.standard_normal(period), (0, len(time) - period))
        song[start : start + len(time)] += lfilter([1], string, pluck)
        if number % 2 == 0:
            reed = sum(np.sin(2 * np.pi * 2 * high * n * time) / n for n in (1, 2, 3, 5))
            song[start : start + len(time)] += 0.4 * reed * np.hanning(len(time)) ** 0.3
    return rooms.loudspeaker(song[: 10 * RATE].astype(np.float32))
