"""The rows about processor time and memory, each system in a process of its own."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from bench.crowding import announcements
from bench.report import Row
from bench.scenes import ROOM, Shout, record
from bench.stage import Stage, Trial, seeded
from bench.systems import OURS, STOCK
from voice_oink.block import RATE, Samples
from voice_oink.game.cards import Card, due, full_deck

_SECONDS, _PACE, _MICROPHONES = 600, 3.0, 6
_TALK_SHARE = 0.3
_UPROAR = 60  # Seconds.

# Six stock recognisers, streaming from the same file.
_STOCK = """
import json, sys, soundfile, vosk
vosk.SetLogLevel(-1)
model = vosk.Model(sys.argv[1])
grammar = json.dumps(["oink", "moo", "baa", "woof", "meow", "peep", "hee haw", "[unk]"])
recognisers = [vosk.KaldiRecognizer(model, 16000, grammar) for _ in range(6)]
for block in soundfile.blocks(sys.argv[2], 1600, dtype="int16"):
    for channel, recogniser in enumerate(recognisers):
        if recogniser.AcceptWaveform(block[:, channel].tobytes()):
            recogniser.Result()
"""


@dataclass(frozen=True)
class Cost:
    processor: float
    wall: float
    megabytes: float


def _cost_of(*arguments: str | Path) -> Cost:
    """GNU time starts the process, or its peak memory would begin at this one's."""
    with tempfile.NamedTemporaryFile() as usage:
        start = time.perf_counter()
        timer = ["time", "-f", "%U %S %M", "-o", usage.name]
        subprocess.run([*timer, sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
        user, system, kilobytes = map(float, usage.read().split())
    return Cost(user + system, time.perf_counter() - start, kilobytes * 1024 / 1e6)


def _game(stage: Stage) -> tuple[Samples, list[Card]]:
    """Two players answer each call that is due, and somebody is talking 30% of the time."""
    rng, deck = seeded("cost"), full_deck()
    times = np.arange(5, _SECONDS - _PACE, _PACE)
    cards = [deck[at] for at in rng.integers(len(deck), size=len(times))]
    shouts, under = [], None
    for at, card in zip(times, cards, strict=True):
        asked = due(card, under)
        under = None if asked else card
        clips = [said.clip for said in stage.calls if asked and said.text == asked.call]
        for channel in rng.permutation(_MICROPHONES)[: 2 * bool(clips)]:
            clip = clips[rng.integers(len(clips))]
            shouts.append(Shout(int(channel) + 1, at + rng.uniform(0.6, 1.3), clip))
    now = 1.0
    while now < _SECONDS - 10:
        clip = stage.talk[int(rng.integers(len(stage.talk)))].clip
        shouts.append(Shout(int(rng.integers(_MICROPHONES)) + 1, now, clip))
        now += (shouts[-1].end - now) / _TALK_SHARE
    voice = announcements([Trial(at, at + _PACE, (), _MICROPHONES) for at in times], 0)
    return record(shouts, _MICROPHONES, _SECONDS, ROOM, stage.place, rng, voice), cards


def _uproar(stage: Stage) -> Samples:
    """Each player draws breath for 0.2 to 0.6 s between calls."""
    rng, shouts = seeded("uproar"), []
    for channel in range(1, _MICROPHONES + 1):
        now = 1.0
        while (now := now + rng.uniform(0.2, 0.6)) < _UPROAR - 3:
            clip = stage.calls[int(rng.integers(len(stage.calls)))].clip
            shouts.append(Shout(channel, now, clip))
            now = shouts[-1].end
    cards = [Trial(at, at + _PACE, (), _MICROPHONES) for at in np.arange(5, _UPROAR - 5, _PACE)]
    return record(shouts, _MICROPHONES, _UPROAR, ROOM, stage.place, rng, announcements(cards, 0))


def _written(folder: Path, audio: Samples, cards: Sequence[Card], times: int) -> Path:
    with soundfile.SoundFile(folder / "table.wav", "w", RATE, audio.shape[1], "PCM_16") as file:
        for _ in range(times):
            file.write(audio)
    players = [{"name": f"Seat {at}", "channel": at} for at in range(1, _MICROPHONES + 1)]
    header = {"format": 1, "audio": "table.wav", "players": players, "speaker": _MICROPHONES + 1}
    reveals = [
        {"event": "reveal", "at": lap * _SECONDS + 5 + at * _PACE, "card": str(card)}
        for lap in range(times)
        for at, card in enumerate(cards)
    ]
    (folder / "game.jsonl").write_text("".join(f"{json.dumps(x)}\n" for x in [header, *reveals]))
    return folder / "game.jsonl"


def cost(stage: Stage) -> Iterator[Row]:
    audio, cards = _game(stage)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ours = _cost_of("-m", "voice_oink", "replay", "--json", _written(folder, audio, cards, 1))
        stock = _cost_of("-c", _STOCK, os.environ["OINK_MODEL"], folder / "table.wav")
        ratio = f"{100 * ours.processor / stock.processor:.0f}% ({ours.processor:.1f} s)"
        times = {OURS: ratio, STOCK: f"100% ({stock.processor:.1f} s)"}
        yield Row("processor time, ten minutes of six microphones", "15% or less", times)
        costs = {OURS: ours, STOCK: stock}
        speeds = {system: f"{_SECONDS / c.wall:.0f} times real time" for system, c in costs.items()}
        yield Row("replay of that game", "30 times or more", speeds)
        sizes = {system: f"{c.megabytes:.0f} MB" for system, c in costs.items()}
        yield Row("peak memory", "250 MB or less", sizes)
        long = _cost_of("-m", "voice_oink", "replay", "--json", _written(folder, audio, cards, 3))
        more = f"{long.megabytes:.0f} MB, {long.processor / ours.processor:.1f} times the time"
        yield Row("at three times the length", "the same memory", {OURS: more})
        uproar = _cost_of(
            "-m", "voice_oink", "replay", "--json", _written(folder, _uproar(stage), cards[:15], 1)
        )
        cores = {OURS: f"{uproar.processor / _UPROAR:.2f} of a core"}
        yield Row("six players who never stop shouting", "0.4 of a core or less", cores)
