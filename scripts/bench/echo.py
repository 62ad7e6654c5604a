"""How much of the announcer is removed while a player shouts over every card, and at what cost.

python scripts/bench/echo.py AUDIO_FOLDER [--part tune|report] [--model FOLDER]
"""

import argparse
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).parents[1])

from bench import rooms
from bench.corpus import recordings
from bench.engines import Line, spoken
from bench.manners import trimmed
from voice_oink.block import RATE, Samples
from voice_oink.game.cards import full_deck
from voice_oink.hearing.dsp.spectra import CHUNK
from voice_oink.hearing.echo.canceller import EchoFilter
from voice_oink.table.audio.acoustics import gain, path_through, through

PACE = 3 * RATE
_LEVEL = gain(-26)
_SHOWN = (1, 2, 3, 4, 8, 16)
_SEEDS = 6


@dataclass(frozen=True)
class Conditions:
    louder_db: float = 6.0
    """The announcer, beside the player."""
    noise_db: float = 30.0
    """Below the player."""
    direct_db: float = 4.0
    ppm: float = 0.0
    drive: float = 1.0
    delay: float | None = None
    """None is any up to 250 ms."""
    change: str = ""
    """What happens before card `changed_at`: "jump", "move", "louder" or "mute"."""
    changed_at: int = 3


@dataclass(frozen=True)
class Scene:
    """A card is announced every `PACE` samples, from the first. There is no welcome."""

    played: Samples
    echo: Samples
    """(frames, microphones), as is `rest`."""
    rest: Samples
    """The player and the noise."""


@dataclass(frozen=True)
class Run:
    subtracted: Samples
    residue: Samples
    """(hops, microphones, bins)."""
    seconds: Sequence[float]
    """Of processor time, for each hop."""


CASES = {
    "announcer 6 dB louder than the player": Conditions(),
    "as loud as the player": Conditions(louder_db=0),
    "noise at 15 dB": Conditions(noise_db=15),
    "clock 100 ppm slow": Conditions(ppm=100),
    "clock 100 ppm fast": Conditions(ppm=-100),
    "heavy distortion": Conditions(drive=3),
    "speaker across the room": Conditions(direct_db=-3),
    "500 ms late": Conditions(delay=0.5),
    "the delay jumps 20 ms at card 3": Conditions(change="jump"),
    "the volume doubles at card 3": Conditions(change="louder"),
    "the microphone moves at card 3": Conditions(change="move"),
}


def scene(
    conditions: Conditions,
    cards: int,
    tail: Samples,
    shouts: Sequence[Samples],
    *,
    voice: str = "espeak:en-us",
    microphones: int = 1,
    seed: int = 0,
) -> Scene:
    rng, deck = np.random.default_rng(seed), full_deck()
    played, player = np.zeros((2, cards * PACE), np.float32)
    for start in range(0, len(played), PACE):
        card = deck[rng.integers(len(deck))]
        clip = trimmed(spoken(Line(voice, f"{card.animal}, {card.value}")))
        played[start : start + len(clip)] = clip
        if shouts:
            shout = shouts[int(rng.integers(len(shouts)))]
            onset = start + round(rng.uniform(0.3, 1) * RATE)
            player[onset : onset + len(shout)] = shout * _LEVEL / rooms.loudness(shout)
    delay = rng.uniform(0.03, 0.25) if conditions.delay is None else conditions.delay
    echoes, rests = [], []
    for _ in range(microphones):
        echoes.append(_echo(played, replace(conditions, delay=delay), tail, rng))
        noise = rooms.noise(len(played), rng) * _LEVEL * gain(-conditions.noise_db)
        rests.append(through(player, path_through(tail, 8, rng))[: len(played)] + noise)
    return Scene(played, np.array(echoes, np.float32).T, np.array(rests, np.float32).T)


def _echo(
    played: Samples, conditions: Conditions, tail: Samples, rng: np.random.Generator
) -> Samples:
    sound = np.pad(rooms.loudspeaker(played, conditions.ppm, conditions.drive), (0, RATE))
    sound *= _LEVEL * gain(conditions.louder_db) / rooms.loudness(sound[: PACE - RATE])
    here, there = (
        path_through(tail, conditions.direct_db, rng, (conditions.delay or 0) + further)
        for further in (0, 0.001)
    )
    later = {
        "": here,
        "jump": np.pad(here, (RATE // 50, 0)),
        "move": there,
        "louder": here + here,
        "mute": here - here,
    }[conditions.change]
    at = (conditions.changed_at - 1) * PACE
    parts = through(sound, here)[:at], through(sound, later)[at:]
    return np.concatenate(parts)[: len(played)]


def run(played: Samples, heard: Samples) -> Run:
    echo_filter, hops = EchoFilter(heard.shape[1]), len(played) // CHUNK
    subtracted = np.zeros_like(heard)
    residue = np.zeros((hops, heard.shape[1], CHUNK // 2 + 1), np.float32)
    seconds = []
    for hop in range(hops):
        span, began = slice(hop * CHUNK, (hop + 1) * CHUNK), time.process_time()
        cleaned, left = echo_filter.cancel(heard[span], played[span])
        seconds.append(time.process_time() - began)
        subtracted[span] = heard[span] - cleaned
        residue[hop] = 0 if left is None else left
    return Run(subtracted, residue, seconds)


def removed(made: Scene) -> list[float]:
    """Decibels of echo removed from each card. Any harm to the player counts as echo left."""
    left = made.echo - run(made.played, made.echo + made.rest).subtracted
    before, after = (
        np.square(sound).reshape(len(sound) // PACE, -1).sum(axis=1) + 1e-12
        for sound in (made.echo, left)
    )
    return [float(decibels) for decibels in 10 * np.log10(before / after)]


def cost(made: Scene, model: Path) -> str:
    """Beside one stock recogniser's time on one of the same microphones."""
    from bench.stage import SEVEN
    from bench.systems import stock_vosk

    heard = made.echo + made.rest
    ours = run(made.played, heard).seconds
    listen, began = stock_vosk(model), time.process_time()
    listen(heard, 1, SEVEN, False)
    stock = time.process_time() - began
    return (
        f"Ten minutes on six microphones: {sum(ours) / stock:.2f} of one stock Vosk recogniser "
        f"({sum(ours) * RATE / len(heard):.4f} of a core). Longest hop: {max(ours) * 1000:.0f} ms."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path)
    parser.add_argument("--part", choices=rooms.ROOMS, default="report")
    parser.add_argument("--model", type=Path, help="a Vosk folder, to measure the cost too")
    args = parser.parse_args()
    tail = rooms.measured_tail(args.audio, args.part)
    shouts = [each.samples for each in recordings(args.audio, args.part, "loud")]
    voices = ["espeak:en-us", "flite:slt" if args.part == "tune" else "flite:awb"]
    print(f"| dB removed, mean of {_SEEDS} games | card {' | '.join(map(str, _SHOWN))} |")
    print(f"|{' --- |' * (len(_SHOWN) + 1)}")
    for name, conditions in CASES.items():
        games = (
            scene(conditions, max(_SHOWN), tail, shouts, voice=voices[seed % 2], seed=seed)
            for seed in range(_SEEDS)
        )
        means = np.mean([removed(game) for game in games], axis=0)
        print(f"| {name} | {' | '.join(f'{means[card - 1]:.0f}' for card in _SHOWN)} |", flush=True)
    if args.model:
        print(cost(scene(Conditions(ppm=50), 200, tail, shouts, microphones=6), args.model))


if __name__ == "__main__":
    main()
