"""Every dry clip that naming learns from, made or recorded."""

import io
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import av
import numpy as np
import soundfile
from bench import manners, rooms
from bench.corpus import TRAIN, Recording, recordings

from training import noises, vocoder
from training.chance import between, pick
from training.sayings import (
    BARKED,
    BAYED,
    BRAYED,
    CALLS,
    CHIRPED,
    HELD,
    LAUGHS,
    MONKEY,
    NEAREST,
    PROBES,
    SAID,
    YELLED,
    Manner,
    Saying,
)
from training.splicing import Aligned, Splicer, aligned, blended, joined
from training.store import Clip
from training.synthesis import ANY_WORD, LAUGH, Spoken, some_word, synthetic_speech
from training.vocoder import acted, analysed
from training.words import other_words, unlike_any_call
from voice_oink.block import RATE, Samples
from voice_oink.hearing.recognise.lexicon import PHONES, pronunciations
from voice_oink.hearing.recognise.vocabulary import SPELLINGS, UH_UH

# How often each synthetic clip is acted. Kokoro is the most lifelike, and has said the least.
_ACTED = {"kokoro": 4, "piper": 2, "flite": 1, "espeak": 0.5}
_OTHER_WORDS_SHARE = 0.3  # Of that.
_SPLICED = {"call": 500, "probe": 130, "word": 2200, "nonsense": 900}  # For each call and probe.
_SENTENCES_A_SPEAKER, _WORDS_ALIGNED, _WORDS_ACTED = 12, 700, 1400
_UNVOCODED = 0.55  # Of the spliced clips that are merely said or yelled.
_MADE_UP = (
    ("oink", noises.snort, 900),
    ("peep", noises.chirp, 350),
    ("", noises.cough, 600),
    ("", noises.hum, 400),
    ("", noises.whistle, 120),
)
_ANIMALS = {"pig": "oink", "cow": "moo", "sheep": "baa", "dog": "woof", "cat": "meow"}
_ANIMALS |= {"chick": "peep", "donkey": "hee-haw"}
_TAKES_AN_ANIMAL = {"pig": 90, "chick": 60, "donkey": 60}  # And 16 of each other one.
# A squeal is a child's scream too, and half a bray is only "aah".
_NO_CALL = ("pig-1", "pig-5", "donkey-2", "donkey-3", "donkey-4", "dog-1")
_TUNING_SHARE = 0.3  # Of as many clips as training has.


def real_clips(audio: Path, part: str) -> list[Clip]:
    """Each is named for its folder. Only a probe word has a label, which is never taught."""
    some = recordings(audio, part, "children", "adults", "words", "takes", "arabic")
    clips = [
        Clip(
            one.text * (one.text in PROBES),
            one.speaker,
            one.folder,
            manners.trimmed(one.samples),
            one.text * (one.folder != "arabic"),
            small=one.folder == "children",
        )
        for one in some
        if one.samples.any() and not set(one.text.split()) & set(SPELLINGS)
    ]
    rng = np.random.default_rng(0)
    for one in recordings(audio, part, "noises"):
        pieces = (
            _piece(one.samples, rng) for _ in range(24 if one.text in ("laugh", "cough") else 3)
        )
        clips += [Clip("", one.speaker, "noises", piece, one.text) for piece in pieces]
    return _audible(clips)


def made_clips(audio: Path, part: str) -> list[Clip]:
    rng, share = np.random.default_rng(part == TRAIN), 1 if part == TRAIN else _TUNING_SHARE
    words = [one for one in recordings(audio, part, "words", "arabic") if one.text not in PROBES]
    clips = [
        *_synthetic(list(synthetic_speech(part)), rng),
        *_spliced(_aligned_speech(audio, part), share, rng),
        *(_yelled(pick(words, rng), rng) for _ in range(round(_WORDS_ACTED * share))),
        *_animals(recordings(audio, part, "animals"), rng),
    ]
    for label, make, count in _MADE_UP:
        clips += [Clip(label, "", make.__name__, make(rng)) for _ in range(round(count * share))]
    return _audible(_through_opus(_audible(clips)))


def _audible(clips: Sequence[Clip]) -> list[Clip]:
    """A click is trimmed to almost nothing, and the vocoder can make silence of a whisper."""
    return [clip for clip in clips if len(clip.samples) >= RATE // 20 and clip.samples.std() > 1e-6]


def _piece(samples: Samples, rng: np.random.Generator) -> Samples:
    """Up to a second and a half, from where the sound swells."""
    power = np.square(samples[: len(samples) // 800 * 800]).reshape(-1, 800).sum(axis=1) + 1e-12
    rises = np.maximum(np.diff(np.sqrt(power), prepend=0), 0) ** 2
    first = max(800 * (int(rng.choice(len(rises), p=rises / rises.sum())) - 2), 0)
    piece = samples[first : first + round(rng.uniform(0.4, 1.5) * RATE)]
    edge = np.minimum(np.arange(len(piece), dtype=np.float32) / 400, 1)
    return manners.trimmed(piece * edge * edge[::-1])


def _animals(animals: Sequence[Recording], rng: np.random.Generator) -> Iterator[Clip]:
    """At other sizes and speeds, as a person who imitates one might sound."""
    for one in (one for one in animals if one.path.stem not in _NO_CALL):
        for _ in range(_TAKES_AN_ANIMAL.get(one.text, 16)):
            whole = one.text in ("donkey", "cow", "cat", "sheep")
            clip = one.samples[: 2 * RATE] if whole else _piece(one.samples, rng)
            size = between(0.35 if one.text == "chick" else 0.62, 1.3, rng)
            clip = manners.slowed(rooms.raised(clip, size), size * between(0.7, 1.4, rng))
            yield Clip(_ANIMALS[one.text], one.speaker, one.text, manners.trimmed(clip), small=True)


def _aligned_speech(audio: Path, part: str) -> list[Aligned]:
    speech: list[Aligned] = []
    for group in ("children", "adults", "words"):
        some = [one for one in recordings(audio, part, group) if one.text not in PROBES]
        random.Random(group).shuffle(some)
        if group == "words":
            some = some[:_WORDS_ALIGNED]
        else:  # Those with the most of the calls' rarer sounds.
            some.sort(key=lambda recording: -_rare_sounds(recording.text))
            some = some[: _SENTENCES_A_SPEAKER * len({each.speaker for each in some})]
        speech += aligned(some, group)
    return speech


def _rare_sounds(text: str) -> int:
    spellings = ("oy", "oi", "ow", "ou", "oo", "ink", "ee", "me", "ba", "wo", "he ")
    return sum(map(text.count, spellings))


def _in_manner(clips: Sequence[Samples], manner: Manner, rng: np.random.Generator) -> Samples:
    """One clip, or several as one breath."""
    whole = manners.trimmed(clips[0])
    for clip in clips[1:]:
        gap = rng.uniform(0.02 if manner is BARKED else -0.04, 0.16)
        start = max(0, rooms.span(whole)[1] + round(gap * RATE) - rooms.span(clip)[0])
        whole = np.pad(whole, (0, max(0, start + len(clip) - len(whole))))
        whole[start : start + len(clip)] += clip * np.float32(rng.uniform(0.6, 1.2))
    return manners.trimmed(whole)


def _times(label: str, saying: Saying, manner: Manner, rng: np.random.Generator) -> int:
    """Short calls are often repeated, and so are other words, or repeating would make a call."""
    if label == LAUGH:
        return int(rng.integers(3, 8))
    chance = 0.6 if manner is CHIRPED else {"oink": 0.3, "woof": 0.3, "peep": 0.3}.get(label, 0.12)
    if saying.twice or (
        manner in (SAID, YELLED, BARKED, BAYED, BRAYED, CHIRPED) and rng.random() < chance
    ):
        return 2 + int(rng.random() < 0.2)
    return 1


def _some_manner(label: str, saying: Saying, rng: np.random.Generator) -> Manner:
    """Other words are barked and squeaked too, unless that would make calls of them."""
    far = saying.text not in NEAREST and saying.text not in other_words()[1]
    if not label and far and len(saying.text) < 9 and rng.random() < 0.25:
        return pick((BARKED, BARKED, BAYED, CHIRPED), rng)
    return saying.manners[rng.integers(len(saying.manners))]


def _words(label: str, saying: Saying, manner: Manner, times: int) -> str:
    """What the phone network should spell, if anything: a bleat or a bark is no word."""
    spelt = label not in SPELLINGS or saying.text in SPELLINGS[label]
    return " ".join([saying.text] * times).strip() if spelt and manner in ANY_WORD.manners else ""


def _clip(
    label: str,
    saying: Saying,
    speaker: str,
    method: str,
    manner: Manner,
    takes: Sequence[Samples],
    rng: np.random.Generator,
) -> Clip:
    if label == LAUGH:  # Quick, and dying away.
        fall = rng.uniform(0.75, 1)
        takes = [
            manners.slowed(manners.trimmed(take), 0.55) * fall**at for at, take in enumerate(takes)
        ]
        return Clip("", speaker, LAUGH, _in_manner(takes, manner, rng), small=True)
    words, vocoded = _words(label, saying, manner, len(takes)), method.endswith(manner)
    return Clip(label, speaker, method, _in_manner(takes, manner, rng), words, small=vocoded)


def _synthetic(spoken: Sequence[Spoken], rng: np.random.Generator) -> Iterator[Clip]:
    for each in spoken:
        engine, label, saying = each.voice.split(":")[0], each.label, each.saying
        if SAID in saying.manners:
            takes = [each.samples] * _times(label, saying, SAID, rng)
            yield _clip(label, saying, each.voice, engine, SAID, takes, rng)
        analysis = None
        for _ in range(int(_ACTED[engine] * (1 if label else _OTHER_WORDS_SHARE) + rng.random())):
            analysis = analysis or analysed(each.samples)
            manner = _some_manner(label, saying, rng)
            takes = _takes(analysis, manner, _times(label, saying, manner, rng), rng)
            yield _clip(label, saying, each.voice, f"{engine} {manner}", manner, takes, rng)


def _takes(
    analysis: vocoder.Analysis, manner: Manner, times: int, rng: np.random.Generator
) -> list[Samples]:
    """One voice's takes, which differ a little."""
    take = acted(analysis, manner, rng)
    return [take, *(rooms.raised(take, rng.uniform(0.93, 1.07)) for _ in range(times - 1))]


@cache
def _phones(words: frozenset[str]) -> dict[str, str]:
    return {w: " ".join(PHONES[at] for at in ways[0]) for w, ways in pronunciations(words).items()}


def _to_splice(share: float, rng: random.Random) -> Iterator[tuple[str, Saying]]:
    for kind, labels in (("call", CALLS), ("probe", {**PROBES, UH_UH: MONKEY, LAUGH: LAUGHS})):
        for label, ways in labels.items():
            chosen = rng.choices(
                ways, [way.weight for way in ways], k=round(_SPLICED[kind] * share)
            )
            yield from ((label, way) for way in chosen)
    texts = [some_word(rng) for _ in range(round(_SPLICED["word"] * share))]
    texts += rng.choices(NEAREST, k=len(texts) // 4)
    phones = _phones(frozenset(word for text in texts for word in text.split()))
    for text in (text for text in texts if set(text.split()) <= set(phones)):
        spelt = " ".join(phones[word] for word in text.split())
        yield "", replace(ANY_WORD, text=text, phones=spelt)
    for _ in range(round(_SPLICED["nonsense"] * share)):
        yield "", replace(ANY_WORD, phones=unlike_any_call(rng))


def _spliced(speech: Sequence[Aligned], share: float, rng: np.random.Generator) -> Iterator[Clip]:
    groups = ("children", "adults", "adults", "words")
    splicers = {group: Splicer([s for s in speech if s.group == group]) for group in set(groups)}
    for label, saying in _to_splice(share, random.Random(int(rng.integers(2**32)))):
        phones, splicer = saying.phones.split(), splicers[pick(groups, rng)]
        if not splicer.can_say(phones):
            splicer = splicers["adults"]
        if not splicer.can_say(phones):
            continue
        speaker = int(rng.integers(len(splicer.speakers)))
        pieces = splicer.pieces(phones, speaker, rng)
        manner = _some_manner(label, saying, rng)
        times = _times(label, saying, manner, rng)
        if manner in (SAID, YELLED) and rng.random() < _UNVOCODED:
            method, takes = "spliced", [joined(pieces, rng) for _ in range(times)]
        else:
            method, takes = f"spliced {manner}", _takes(blended(pieces, rng), manner, times, rng)
        yield _clip(label, saying, splicer.speakers[speaker], method, manner, takes, rng)


def _yelled(word: Recording, rng: np.random.Generator) -> Clip:
    """A real word in the calls' manners, so that no manner makes a call by itself."""
    manner = pick((YELLED, YELLED, HELD, BARKED), rng)
    clip = manners.trimmed(acted(analysed(manners.trimmed(word.samples)), manner, rng))
    text = word.text * (word.folder == "words" and manner is not BARKED)
    return Clip("", word.speaker, f"word {manner}", clip, text, small=True)


def _through_opus(clips: Sequence[Clip]) -> list[Clip]:
    """As the real recordings went, or the network would learn that a call has met no codec."""
    file = io.BytesIO()
    with av.open(file, "w", "ogg") as container:
        options = {"compression_level": "3"}
        stream = container.add_stream("libopus", RATE, options, layout="mono", bit_rate=24_000)
        for samples in [*(clip.samples for clip in clips), np.zeros(RATE, np.float32)]:
            level = samples * np.float32(0.5 / (np.abs(samples).max() + 1e-9))
            frame = av.AudioFrame.from_ndarray(level[None], "flt", "mono")
            frame.sample_rate = RATE
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    file.seek(0)
    coded = np.split(
        soundfile.read(file, dtype="float32")[0], np.cumsum([len(c.samples) for c in clips])
    )
    return [replace(clip, samples=samples) for clip, samples in zip(clips, coded, strict=False)]
