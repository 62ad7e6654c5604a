"""Every dry clip that training starts from, made or recorded."""

import io
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

import av
import numpy as np
import soundfile
from bench import manners, rooms
from bench.corpus import Recording
from bench.stage import seeded

from training import vocoder
from training.sayings import BARKED, CALLS, HELD, MONKEY, PROBES, SAID, YELLED, Manner, Saying
from training.splicing import Aligned, Splicer, aligned, blended, joined
from training.store import Clip, cached, held_back
from training.synthesis import ANY_WORD, Spoken, some_word, synthetic_speech
from training.vocoder import acted, analysed
from voice_oink.block import RATE, Samples
from voice_oink.hearing.recognise.call_network import UH_UH
from voice_oink.hearing.recognise.lexicon import PHONES, pronunciations
from voice_oink.hearing.recognise.vocabulary import SPELLINGS

# How often each synthetic clip is acted. Kokoro is the most lifelike, and has said the least.
_ACTED = {"kokoro": 8, "piper": 3, "flite": 2, "espeak": 0.9}
_OTHER_WORDS_SHARE = 0.4  # Of that.
_SPLICED = {"call": 520, "probe": 200, "word": 3000}  # For each call and probe.
_SENTENCES_A_SPEAKER, _WORDS_ALIGNED, _WORDS_ACTED = 9, 700, 1300
_UNVOCODED = 0.55  # Of the spliced clips that are merely said or yelled.


def real_clips(real: Mapping[str, Sequence[Recording]]) -> list[Clip]:
    """Each is named for its folder. Only a probe word has a label, which is never taught."""
    return [
        Clip(
            each.text * (each.text in PROBES),
            each.speaker,
            folder,
            manners.trimmed(clip),
            each.text,
        )
        for folder in ("children", "adults", "words", "takes", "noises")
        for each in real[folder]
        if (clip := each.samples).any() and not set(each.text.split()) & set(SPELLINGS)
    ]


def made_clips(real: Mapping[str, Sequence[Recording]]) -> list[Clip]:
    spoken = list(synthetic_speech())
    speech = _aligned_speech(real)
    words = [word for word in [*real["words"], *real["takes"]] if word.text not in PROBES]
    recipe = [CALLS, MONKEY, _ACTED, _SPLICED, _WORDS_ACTED]
    said = [(each.voice, each.saying, len(each.samples)) for each in spoken]
    return [
        *cached("synthetic", (recipe, said), lambda: _through_opus(list(_synthetic(spoken)))),
        *cached("spliced", (recipe, len(speech)), lambda: _through_opus(list(_spliced(speech)))),
        *cached("yelled", (recipe, len(words)), lambda: _through_opus(list(_yelled(words)))),
    ]


def _aligned_speech(real: Mapping[str, Sequence[Recording]]) -> list[Aligned]:
    speech: list[Aligned] = []
    for group in ("children", "adults", "words"):
        some = [recording for recording in real[group] if recording.text not in PROBES]
        random.Random(group).shuffle(some)
        if group == "words":
            some = some[:_WORDS_ALIGNED]
        else:  # Those with the most of the calls' rarer sounds.
            some.sort(key=lambda recording: -_rare_sounds(recording.text))
            some = some[: _SENTENCES_A_SPEAKER * len({each.speaker for each in some})]
        names = [recording.path.name for recording in some]
        speech += cached(group, names, lambda: list(aligned(some, group)))  # noqa: B023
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
    chance = {"oink": 0.3, "woof": 0.3, "peep": 0.3}.get(label, 0.12)
    if saying.twice or (manner in (SAID, YELLED, BARKED) and rng.random() < chance):
        return 2 + int(rng.random() < 0.2)
    return 1


def _some_manner(label: str, saying: Saying, rng: np.random.Generator) -> Manner:
    if not label and rng.random() < 0.1:
        return BARKED
    return saying.manners[rng.integers(len(saying.manners))]


def _words(label: str, saying: Saying, manner: Manner, times: int) -> str:
    """What the phone network should spell, if anything: a bleat or a bark is no word."""
    spelt = label not in SPELLINGS or saying.text in SPELLINGS[label]
    return " ".join([saying.text] * times).strip() if spelt and manner in ANY_WORD.manners else ""


def _synthetic(spoken: Sequence[Spoken]) -> Iterator[Clip]:
    rng = seeded("synthetic")
    for each in spoken:
        engine, label, saying = each.voice.split(":")[0], each.label, each.saying
        if SAID in saying.manners:
            times = _times(label, saying, SAID, rng)
            clip = _in_manner([each.samples] * times, SAID, rng)
            yield Clip(label, each.voice, engine, clip, _words(label, saying, SAID, times))
        analysis = None
        for _ in range(int(_ACTED[engine] * (1 if label else _OTHER_WORDS_SHARE) + rng.random())):
            analysis = analysis or analysed(each.samples)
            manner = _some_manner(label, saying, rng)
            times = _times(label, saying, manner, rng)
            clip = _in_manner(_takes(analysis, manner, times, rng), manner, rng)
            words = _words(label, saying, manner, times)
            yield Clip(label, each.voice, f"{engine} {manner}", clip, words)


def _takes(
    analysis: vocoder.Analysis, manner: Manner, times: int, rng: np.random.Generator
) -> list[Samples]:
    """One voice's takes, which differ a little."""
    take = acted(analysis, manner, rng)
    return [take, *(rooms.raised(take, rng.uniform(0.93, 1.07)) for _ in range(times - 1))]


@cache
def _phones(words: frozenset[str]) -> dict[str, str]:
    return {w: " ".join(PHONES[at] for at in ways[0]) for w, ways in pronunciations(words).items()}


def _to_splice() -> Iterator[tuple[str, Saying]]:
    rng = random.Random("spliced")
    for kind, labels in (("call", CALLS), ("probe", {**PROBES, UH_UH: MONKEY})):
        for label, ways in labels.items():
            chosen = rng.choices(ways, [way.weight for way in ways], k=_SPLICED[kind])
            yield from ((label, way) for way in chosen)
    texts = [some_word(rng) for _ in range(_SPLICED["word"])]
    phones = _phones(frozenset(word for text in texts for word in text.split()))
    for text in (text for text in texts if set(text.split()) <= set(phones)):
        spelt = " ".join(phones[word] for word in text.split())
        yield "", replace(ANY_WORD, text=text, phones=spelt)


def _spliced(speech: Sequence[Aligned]) -> Iterator[Clip]:
    rng = seeded("spliced")
    splicers = {
        (group, back): Splicer(
            [s for s in speech if (s.group, held_back(s.speaker)) == (group, back)]
        )
        for group in ("children", "adults", "words")
        for back in (False, True)
    }
    for label, saying in _to_splice():
        phones, back = saying.phones.split(), bool(rng.random() < 0.1)
        splicer = splicers[str(rng.choice(["children", "adults", "adults", "words"])), back]
        if not splicer.can_say(phones):
            splicer = splicers["adults", back]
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
        clip = _in_manner(takes, manner, rng)
        yield Clip(
            label, splicer.speakers[speaker], method, clip, _words(label, saying, manner, times)
        )


def _yelled(words: Sequence[Recording]) -> Iterator[Clip]:
    """Real words in the calls' manners, so that no manner makes a call by itself."""
    rng = seeded("yelled")
    for at in rng.permutation(len(words))[:_WORDS_ACTED]:
        manner = (YELLED, YELLED, HELD, BARKED)[rng.integers(4)]
        clip = acted(analysed(manners.trimmed(words[at].samples)), manner, rng)
        yield Clip("", words[at].speaker, f"word {manner}", manners.trimmed(clip), words[at].text)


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
