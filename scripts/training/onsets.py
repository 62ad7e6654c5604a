"""Examples for the onset network: words with known onsets, among rivals, talk and clatter."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from bench import manners, rooms
from bench.corpus import recordings
from bench.scenes import Acoustics, Shout, record
from scipy.ndimage import uniform_filter1d

from training.material import Material
from training.places import coloured, pick, some_place, sounds_in
from voice_oink.block import RATE, Samples
from voice_oink.hearing.detect.gate import Sound
from voice_oink.hearing.detect.onset import ONSET_STEP, Outline
from voice_oink.hearing.dsp.spectra import CHUNK, Power
from voice_oink.hearing.whole_sound import PAUSE
from voice_oink.table.audio.acoustics import gain, invented_tail, through

_ROUNDS_A_SCENE = 10
_KINDS = {"words": "real", "takes": "real", "children": "talk", "adults": "talk", "noises": "noise"}
_SHARES = {"call": 0.38, "real": 0.38, "word": 0.17, "noise": 0.07}


@dataclass(frozen=True)
class Timed:
    outline: Outline
    step: float
    """Where in the outline the word truly began."""


def timed_examples(material: Material, rng: np.random.Generator) -> Iterator[Timed]:
    """Without end."""
    audio, clips = material.audio, defaultdict[str, list[Samples]](list)
    for clip in material.clips:
        # A splice begins where it was cut, and not as a mouth would.
        if not clip.method.startswith("spliced"):
            kind = _KINDS.get(clip.method, "call" if clip.label else "word")
            clips[kind].append(clip.samples)
    clatter = clips["talk"] + clips["noise"]
    clips["real"] = [clip for clip in clips["real"] if _stands_out(clip)]
    whole = (found.samples for found in recordings(audio, "tune", "words", "takes"))
    clips["real"] += [clip for clip in whole if rooms.clear_cut(clip)]  # With breaths before.
    clips["noise"] = [clip[:RATE] for clip in clips["noise"] if _stands_out(clip)]
    clips["noise"] += [_click_or_hum(rng) for _ in clips["noise"] * 4]
    while True:
        microphones = int(rng.choice([1, 2, 3], p=[0.2, 0.7, 0.1]))
        words, talk, seconds = _script(clips, microphones, rng)
        direct = None if rng.random() < 0.4 else rng.uniform(-2, 12)
        noise = rng.uniform(10, 22) if rng.random() < 0.4 else rng.uniform(22, 70)
        acoustics = Acoustics(direct, noise, (8, 12) if rng.random() < 0.6 else (12, 25))
        place = some_place(audio, clatter, rng)
        scene = record(words + talk, microphones, seconds, acoustics, place, rng)
        if rng.random() < 0.15:
            limits = np.abs(scene).max(axis=0) * rng.uniform(0.12, 0.6, microphones)
            scene = np.clip(scene, -limits, limits, dtype=np.float32)
        residue = _add_echo(scene, clips["talk"], rng) if rng.random() < 0.12 else None
        for channel, sound, found in sounds_in(scene, PAUSE / RATE, 0.9, residue):
            if word := next((w for w in words if w.channel == channel and _holds(sound, w)), None):
                step = (word.onset * RATE - found.outline.start) / ONSET_STEP
                yield Timed(found.outline, max(step, found.outline.first))


def _stands_out(clip: Samples) -> bool:
    """Whether a trimmed clip's own hiss is too low to set its onset."""
    level = np.convolve(clip**2, np.ones(80), "same")
    onset, _ = rooms.span(clip)
    return bool(onset > 400 and np.median(level[80 : onset - 80]) < level.max() / 4000)


def _click_or_hum(rng: np.random.Generator) -> Samples:
    """A player's own sound need not be a word."""
    time = np.arange(int(np.exp(rng.uniform(5.5, 9.5)))) / RATE
    if time[-1] < 0.15:
        sound = rng.standard_normal(len(time)) * np.exp(-5 * time / time[-1])
    else:
        pitch, slope = np.exp(rng.uniform(4.6, 6.3)), rng.uniform(1, 3)
        sound = np.sum([np.sin(2 * np.pi * pitch * n * time) / n**slope for n in range(1, 9)], 0)
        sound *= np.minimum(np.minimum(time, time[::-1]) / rng.uniform(0.003, 0.08), 1)
    return np.pad(sound, RATE // 16).astype(np.float32)


def _script(
    clips: dict[str, list[Samples]], microphones: int, rng: np.random.Generator
) -> tuple[list[Shout], list[Shout], float]:
    """Lone words, races, and words after a player's own talk or over a neighbour's."""
    words: list[Shout] = []
    talk: list[Shout] = []
    now = 0.2
    for _ in range(_ROUNDS_A_SCENE):
        first, *others = (int(channel) + 1 for channel in rng.permutation(microphones))
        now += rng.uniform(0.5, 0.8)
        chance, said = rng.random(), Shout(first, now, manners.trimmed(_snatch(clips["talk"], rng)))
        if chance < 0.06:
            talk.append(said)
            now = said.end + rng.uniform(0.2, 0.5)
        elif chance < 0.2 and others:
            talk.append(replace(said, channel=others.pop()))
            now += rng.uniform(0, 0.8)
        callers = [first, *others[: rng.integers(len(others) + 1) + (chance > 0.6)]]
        for place, channel in enumerate(callers):
            late = rng.exponential(0.07) * bool(place)
            words.append(Shout(channel, now + late, _word(clips, rng), None, rng.uniform(-4, 4)))
        now = max(shout.end for shout in words[-len(callers) :] + talk[-1:])
    return words, talk, now + 0.6


def _snatch(talk: Sequence[Samples], rng: np.random.Generator) -> Samples:
    return pick(talk, rng)[: int(rng.uniform(0.8, 1.4) * RATE)]


def _word(clips: dict[str, list[Samples]], rng: np.random.Generator) -> Samples:
    clip = pick(clips[rng.choice(list(_SHARES), p=list(_SHARES.values()))], rng)
    clip = coloured(rooms.raised(clip, np.exp(rng.uniform(-0.25, 0.35))), rng)
    if rng.random() < 0.1:
        return manners.drawn_out(clip, rng.uniform(0.15, 0.7))
    return manners.repeated(clip, 2, rng.uniform(0, 0.1)) if rng.random() < 0.04 else clip


def _add_echo(scene: Samples, talk: Sequence[Samples], rng: np.random.Generator) -> Power:
    """Put in what an echo filter might leave, and return its estimate of that, which errs high."""
    chunks, microphones = len(scene) // CHUNK, scene.shape[1]
    left = np.resize(np.concatenate([pick(talk, rng) for _ in range(8)]), chunks * CHUNK)
    left = through(left, invented_tail(rng))[: len(left)]
    lefts = left[:, None] / left.std() * scene.std(axis=0) * gain(rng.uniform(-30, -8))
    scene[: len(left)] += lefts
    frames = lefts.reshape(chunks, CHUNK, microphones).transpose(0, 2, 1) * np.hanning(CHUNK)
    power = uniform_filter1d(np.abs(np.fft.rfft(frames)) ** 2, 7)
    return np.asarray(power * rng.uniform(1, 6), np.float32)


def _holds(sound: Sound, word: Shout) -> bool:
    """Whether this sound is the word, or its first syllable."""
    zero = round(word.onset * RATE) - rooms.span(word.clip)[0]
    if sound.last_loud < zero or sound.first_loud > zero + len(word.clip):
        return False
    energy = np.cumsum(word.clip**2) / np.sum(word.clip**2)
    ends = np.clip([sound.opened - RATE // 10 - zero, sound.last_loud - zero], 0, len(energy) - 1)
    before, by_its_end = energy[ends]
    return bool(before < 0.05 and by_its_end > 0.2)
