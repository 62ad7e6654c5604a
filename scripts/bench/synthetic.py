"""The synthetic voices and what they say, split into parts as the real speakers are."""

import random
import zlib
from collections.abc import Iterator, Sequence

from bench.corpus import REPORT, TRAIN, TUNE, part_of
from bench.engines import Line

SAYINGS = {
    "oink": ("oink", "oink", "oink oink"),
    "moo": ("moo", "moo"),
    "baa": ("baa", "bah"),
    "woof": ("woof", "ruff", "woof woof"),
    "meow": ("meow", "miaow"),
    "peep": ("peep", "cheep"),
    "hee-haw": ("hee haw", "hee haw"),
}

_ESPEAK = """
    m1 m2 m3 m4 m5 m6 m7 f1 f2 f3 f4 f5 klatt klatt2 Annie Andy steph david m8 Alex Alicia Andrea
    Denis Gene Hugo Jacky Lee Mike anika antonio aunty belinda grandma iven klatt3 michel paul zac
"""
_ACCENTS = ("en-us", "en-gb", "en-us", "en-gb-x-rp")
_KOKORO = """
    af_alloy af_aoede af_bella af_heart af_jessica af_kore af_nova af_river af_sarah af_sky am_adam
    am_echo am_eric am_fenrir am_liam am_michael am_onyx am_puck am_santa bf_alice bf_emma
    bf_isabella bf_lily bm_daniel bm_fable bm_george bm_lewis ef_dora em_alex ff_siwis hf_alpha
    hf_beta hm_omega hm_psi if_sara im_nicola jf_alpha jf_gongitsune jf_nezumi jf_tebukuro jm_kumo
    pf_dora pm_alex zf_xiaobei zf_xiaoni zf_xiaoxiao zf_xiaoyi zm_yunjian zm_yunxi zm_yunxia
    zm_yunyang
"""
# These engines have too few voices for a draw.
_OTHERS = {
    TRAIN: ["flite:slt", "flite:rms", "flite:kal16", "piper:en_US-john-medium"],
    TUNE: ["piper:en_GB-cori-high"],
    REPORT: ["piper:en_US-ljspeech-medium"],
}
TESTS_VOICES = ("espeak:en-us+klatt4", "espeak:en-gb+linda", "espeak:en-us+max", "flite:awb")
"""In no part: the test suite is run all the time, so its voices can't be left unread."""


def voices(part: str) -> list[str]:
    espeak = [f"espeak:{_ACCENTS[at % 4]}+{name}" for at, name in enumerate(_ESPEAK.split())]
    many = espeak + [f"kokoro:{name}" for name in _KOKORO.split()]
    return [voice for voice in many if part_of(voice) == part] + _OTHERS[part]


def lines(voice: str, texts: Sequence[str], take: int = 0) -> Iterator[Line]:
    """Each text at a speed, pitch and tone of its own, the same at every run."""
    for at, text in enumerate(texts):
        rng = random.Random(zlib.crc32(f"{voice} {text} {at} {take}".encode()))
        speed, pitch = round(rng.uniform(0.7, 1.15), 2), round(rng.uniform(0.85, 1.35), 2)
        yield Line(voice, text + rng.choice("!!."), speed, pitch)


def call_lines(voice: str, take: int = 0) -> list[tuple[str, Line]]:
    """Every way of saying every call, each with the call that it is."""
    calls = [call for call, texts in SAYINGS.items() for _ in texts]
    texts = [text for texts in SAYINGS.values() for text in texts]
    return list(zip(calls, lines(voice, texts, take), strict=True))
