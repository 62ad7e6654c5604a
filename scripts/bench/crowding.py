"""The rows about calls that meet other sounds: a rival, talk, or the announcer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from bench.calling import alone, joined, named, wins
from bench.cast import Said
from bench.engines import Line, spoken
from bench.lively import some_calls
from bench.manners import trimmed
from bench.report import Row, share
from bench.scenes import ROOM, Acoustics, Announcer, Shout
from bench.stage import SEVEN, Outcome, Script, Stage, Trial, row
from voice_oink.block import RATE
from voice_oink.game.cards import full_deck
from voice_oink.game.events import Won

_QUIET_ROOM = Acoustics(8, 30, odd_voices=False)
_WELCOME = "Welcome to the table. Listen for each card, and shout first."
_TELEVISION = 0.77  # Seconds. With the usual delay, that makes 0.9 on average.
_ANNOUNCER = "espeak:en-us"


def race(stage: Stage, apart: float) -> Script:
    def script(said: Said, opens: float, microphones: int, rng: np.random.Generator) -> list[Shout]:
        rivals = [other for other in stage.calls if other.text == said.text and other is not said]
        clips = said.clip, rivals[rng.integers(len(rivals))].clip
        channels, onset = rng.permutation(microphones) + 1, opens + rng.uniform(0.65, 0.8)
        return [
            Shout(int(channels[at]), onset + at * apart, clip, said.text, rng.uniform(-3, 3))
            for at, clip in enumerate(clips)
        ]

    return script


def races(stage: Stage) -> Iterator[Row]:
    leaky = Acoustics(None, 30, leak_db=(10, 10), odd_voices=False)
    close = stage.play("40 ms", stage.calls, race(stage, 0.04), leaky, fewest=2)
    room = replace(leaky, direct_db=ROOM.direct_db, noise_db=ROOM.noise_db)
    wider = stage.play("80 ms", stage.calls, race(stage, 0.08), room, fewest=2)
    yield row("the right order, 40 ms apart, noise at 30 dB", "98% or more", close, _ordered)
    yield row("the right order, 80 ms apart, in a room", "99% or more", wider, _ordered)
    yield row("the first caller gets the stack, 40 ms apart", "97% or more", close, wins)
    yield row("the first caller gets the stack, 80 ms apart, in a room", "97% or more", wider, wins)


def _ordered(outcomes: Sequence[Outcome]) -> str:
    """Of the pairs in which both calls were spotted."""
    pairs = (
        [
            next((s for s in o.spotted if s.channel == shout.channel), None)
            for shout in o.trial.shouts
        ]
        for o in outcomes
    )
    return share(first.onset < second.onset for first, second in pairs if first and second)


def amid_talk(stage: Stage) -> Iterator[Row]:
    def sentence(channel: int, opens: float, rng: np.random.Generator) -> Shout:
        return Shout(channel, opens + 0.2, stage.talk[int(rng.integers(len(stage.talk)))].clip)

    def after(said: Said, opens: float, microphones: int, rng: np.random.Generator) -> list[Shout]:
        talk = sentence(int(rng.integers(microphones)) + 1, opens, rng)
        return [Shout(talk.channel, talk.end + 0.3, said.clip, said.text), talk]

    def over(said: Said, opens: float, microphones: int, rng: np.random.Generator) -> list[Shout]:
        mine, theirs = (int(channel) + 1 for channel in rng.permutation(microphones)[:2])
        talk = sentence(theirs, opens, rng)
        onset = rng.uniform(talk.onset + 0.1, max(talk.onset + 0.2, talk.end - 0.4))
        return [Shout(mine, onset, said.clip, said.text), talk]

    room = replace(ROOM, odd_voices=False)
    own = stage.play("own talk", stage.calls[::3], after, room)
    yield row("a call wins 300 ms after the player's own talk", "90% or more", own, wins)
    other = stage.play("neighbour", stage.calls[1::3], over, room, fewest=2)
    yield row("a call wins while a neighbour talks", "90% or more", other, wins)


def announcements(
    trials: Sequence[Trial], louder_db: float, ppm: float = 0.0, late: float = 0.0
) -> Announcer:
    """A welcome, and then a card's name at the start of each trial."""
    deck = full_deck()
    cards = [deck[round(trial.opens * 1000) % len(deck)] for trial in trials]
    played = np.zeros(round((trials[-1].closes + 1) * RATE), np.float32)
    lines = [(t.opens, f"{c.animal}, {c.value}") for t, c in zip(trials, cards, strict=True)]
    for at, text in [(0.6, _WELCOME), *lines]:
        clip = trimmed(spoken(Line(_ANNOUNCER, text)))
        played[round(at * RATE) :][: len(clip)] += clip
    return Announcer(played, louder_db, ppm, late)


def over_the_announcer(
    said: Said, opens: float, microphones: int, rng: np.random.Generator
) -> list[Shout]:
    return [replace(alone(said, opens, microphones, rng)[0], onset=opens + rng.uniform(0.25, 0.7))]


def announcer(stage: Stage) -> Iterator[Row]:
    cases = {
        "as loud as the player": (0, 0, "90% or more"),
        "6 dB louder": (6, 0, "90% or more"),
        "as loud, its clock 100 ppm off": (0, 100, "80% or more"),
        "6 dB louder, its clock 100 ppm off": (6, -100, "80% or more"),
    }
    silent = []
    for number, (name, (louder, ppm, target)) in enumerate(cases.items()):
        voice = partial(announcements, louder_db=louder, ppm=ppm)
        clips = stage.calls[number % 3 :: 3]
        outcomes = stage.play(name, clips, over_the_announcer, _QUIET_ROOM, announce=voice)
        yield row(f"`spot` names a call over an announcer {name}", target, outcomes, named)
        nobody = stage.play(f"{name} alone", clips[:32], _nobody, _QUIET_ROOM, announce=voice)
        silent.append(nobody)
    yield row("announcements alone that give a call or a win", "none", joined(*silent), _any_call)


def announcer_and_talk(stage: Stage) -> Iterator[Row]:
    """On one microphone, as a laptop hears its own loudspeaker."""

    def with_talk(said: Said, opens: float, _: int, rng: np.random.Generator) -> list[Shout]:
        talk = stage.talk[int(rng.integers(len(stage.talk)))].clip
        (call,) = over_the_announcer(said, opens, 1, rng)
        return [call, Shout(1, call.onset - rng.uniform(0.1, 0.6), talk)]

    def late(said: Said, opens: float, _: int, rng: np.random.Generator) -> list[Shout]:
        return over_the_announcer(said, opens + _TELEVISION, 1, rng)

    as_loud, clips = (
        partial(announcements, louder_db=0, ppm=40),
        some_calls(stage, "talk", acted=True),
    )
    for label, target, script, voice in (
        ("a call wins over the announcer", "95% or more", over_the_announcer, as_loud),
        ("with talk as loud going on too", "70% or more", with_talk, as_loud),
        ("over a loudspeaker 900 ms late", "95% or more", late, partial(as_loud, late=_TELEVISION)),
    ):
        outcomes = stage.play(label, clips, script, _QUIET_ROOM, most=1, announce=voice)
        yield row(label, target, outcomes, wins)


def _nobody(said: Said, opens: float, microphones: int, rng: np.random.Generator) -> list[Shout]:
    return [Shout(1, opens + 0.5, said.clip, level_db=-np.inf)]


def _any_call(outcomes: Sequence[Outcome]) -> str:
    return share(
        bool(o.spotted) or any(isinstance(v, Won) for due in SEVEN for v in o.verdicts[due])
        for o in outcomes
    )
