"""The host's voices: whether a recogniser understands them, and how well their echo is removed.

Run it from scripts/ as `python -m bench.host_voice MODEL AUDIO_FOLDER`, after `oink voice install`.
"""

import argparse
import json
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

import numpy as np
import vosk

from bench import echo, rooms
from bench.corpus import recordings
from bench.engines import ENGINES, Line, spoken
from bench.manners import trimmed
from voice_oink import Spotter
from voice_oink.block import RATE, Samples
from voice_oink.game.cards import full_deck
from voice_oink.hearing.recognise.lexicon import DICTIONARY
from voice_oink.sound.speech.engine import Engine, NaturalEngine, SystemEngine
from voice_oink.store.natural_voice import network_path
from voice_oink.table.audio.host_voice import NATURAL, has_natural_voice
from voice_oink.table.evening import phrases
from voice_oink.table.evening.commentary import LINES

VOICES = ("host:system", f"host:{NATURAL}")
ECHO_CARDS, ECHO_GAMES = 8, 2
CARDS = [phrases.card(card) for card in dict.fromkeys(full_deck())]
SENTENCES = [
    phrases.WELCOME,
    phrases.WELCOME_BACK,
    phrases.FIRST_CARD,
    phrases.GOODBYE,
    *(line.format("David") for lines in LINES.values() for line in lines),
]


@cache
def _host_engine(name: str) -> Engine:
    """With no stand-in, which would be measured under this name. It ends with this process."""
    return NaturalEngine(network_path(), DICTIONARY) if name == NATURAL else SystemEngine()


def _host(name: str, line: Line) -> tuple[Samples, int]:
    """As the game itself says it."""
    clip = _host_engine(name).render(line.text)
    return clip.samples, clip.rate


ENGINES["host"] = _host


def padded(voice: str, text: str) -> Samples:
    return np.pad(spoken(Line(voice, text)), RATE // 2)


def words_right(model: vosk.Model, voice: str, texts: Sequence[str], *, told: bool) -> float:
    """With a recogniser that is `told` which words there are, or that knows all of English."""
    wanted = [re.findall(r"[a-z']+", text.lower()) for text in texts]
    grammar = [json.dumps(sorted({word for words in wanted for word in words}))] * told
    recogniser, right = vosk.KaldiRecognizer(model, RATE, *grammar), 0
    for text, words in zip(texts, wanted, strict=True):
        recogniser.AcceptWaveform((padded(voice, text) * 32767).astype(np.int16).tobytes())
        heard = json.loads(recogniser.FinalResult())["text"].split()
        right += sum(
            block.size for block in SequenceMatcher(None, words, heard).get_matching_blocks()
        )
    return right / sum(map(len, wanted))


def calls_in(model: Path, voice: str) -> list[str]:
    """With no echo filter, as if a player had said all this."""
    spotter = Spotter(rate=RATE, channels=1, model=model)
    return [
        text for text in CARDS + SENTENCES if spotter.feed(np.pad(padded(voice, text), RATE // 4))
    ]


def rows(model: Path, audio: Path) -> Iterator[tuple[str, list[str]]]:
    vosk.SetLogLevel(-1)
    loaded = vosk.Model(str(model))
    for name, texts, told in (("cards", CARDS, True), ("other lines", SENTENCES, False)):
        shares = (words_right(loaded, voice, texts, told=told) for voice in VOICES)
        yield f"words recognised, {len(texts)} {name}", [f"{share:.0%}" for share in shares]
    yield (
        "taken for a call, with no echo filter",
        [" ".join(calls_in(model, voice)) or "none" for voice in VOICES],
    )
    longest = (max(len(trimmed(spoken(Line(v, text)))) for text in CARDS) for v in VOICES)
    yield "the longest card", [f"{samples / RATE:.2f} s" for samples in longest]
    tail = rooms.measured_tail(audio, "report")
    shouts = [each.samples for each in recordings(audio, "report", "loud")]
    for name, conditions in echo.CASES.items():
        removed = [
            np.mean(
                [
                    echo.removed(
                        echo.scene(conditions, ECHO_CARDS, tail, shouts, voice=voice, seed=n)
                    )[-1]
                    for n in range(ECHO_GAMES)
                ]
            )
            for voice in VOICES
        ]
        yield f"echo removed at card {ECHO_CARDS}: {name}", [f"{one:.0f} dB" for one in removed]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("audio", type=Path)
    args = parser.parse_args()
    if not has_natural_voice():
        raise SystemExit("Run `oink voice install` first.")
    print("| | the system's | natural |\n|---|---|---|")
    for name, figures in rows(args.model, args.audio):
        print(f"| {name} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
