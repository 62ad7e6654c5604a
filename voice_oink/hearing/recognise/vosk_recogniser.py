"""Vosk, given one sound or one stretch of talk at a time."""

import ctypes
import json
import re
import struct
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from voice_oink.block import RATE, Samples
from voice_oink.errors import OinkError
from voice_oink.hearing.recognise.acoustic import load_network
from voice_oink.hearing.recognise.model_alias import alias_of
from voice_oink.hearing.recognise.recogniser import (
    BadModelError,
    Decoder,
    Hypothesis,
    NoTalkError,
    Transcriber,
    Word,
)
from voice_oink.process_state import Borrowed, c_random_kept, environment_kept

with environment_kept("PATH"):  # On Windows it puts its own folder first.
    import vosk

_SYMBOL_TABLE = struct.pack("<i", 2125658996)  # How OpenFst marks the start of one.
_ALTERNATIVES = 8  # A guess at enough for a call's spellings and repeats to leave room for a rival.
# Under a decimal-comma locale Vosk writes 12,5 for 12.5, so its results are not always JSON.
_HYPOTHESIS = re.compile(r'"confidence"\s*:\s*(-?\d+)(?:[.,](\d+))?.*?"text"\s*:\s*"([^"]*)"', re.S)
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_LANGUAGE = "graph/Gr.fst"
# In a room, the sound deserves less trust beside the language model than Vosk gives it. With
# the model's own lattice beam of 2, nearly every word's confidence would be 1.
_FOR_TALK = b"\n--acoustic-scale=0.75\n--beam=9\n--lattice-beam=5\n"
# Log chances. A word that is asked for gains the first, or what makes it as common as the second.
_LEAST_BOOST, _COMMON = 2.5, -6.0
# A recogniser keeps the graph that it has built, which halves its work, but grows.
_RENEWED_AFTER = 150 * RATE


@contextmanager
def _without_log() -> Iterator[None]:
    """Vosk can't be asked its log level. Where Kaldi's variable is hidden, it goes back to 0."""
    level = 0
    with suppress(OSError, ValueError, StopIteration):
        library = ctypes.CDLL(str(next(Path(vosk.__file__).parent.glob("libvosk.*"))))
        level = ctypes.c_int.in_dll(library, "_ZN5kaldi21g_kaldi_verbose_levelE").value
    vosk.SetLogLevel(-2)
    try:
        yield
    finally:
        vosk.SetLogLevel(level)


_quietly = Borrowed(_without_log)


@contextmanager
def _blamed_on(folder: Path) -> Iterator[None]:
    try:
        yield
    except OinkError:
        raise
    except Exception as error:  # Vosk raises a bare Exception.
        raise BadModelError(
            f"The speech model in {folder} can't be loaded. "
            "Install it again with `oink model install`, or point OINK_MODEL at a whole one."
        ) from error


def _loaded(folder: Path, changes: Mapping[str, bytes]) -> vosk.Model:
    """Vosk is shown `changes` in place of those of the model's files."""
    # Its dither comes from rand(), and a replay must hear what the game heard. Only this file
    # can turn it off, and the callers add a fixed hiss that does its job.
    still = {"conf/mfcc.conf": (folder / "conf/mfcc.conf").read_bytes() + b"\n--dither=0\n"}
    # Kaldi draws on rand() as it checks a model, though what it hears doesn't change.
    with _quietly, c_random_kept, alias_of(folder, {**still, **changes}) as alias:
        return vosk.Model(str(alias))


def _ngrams(fst: bytearray) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """Views of each n-gram's last word and cost in OpenFst's NGramFst, with the unigrams first."""
    # The header's count of states comes again after the tables of words, and begins the arrays.
    for found in re.finditer(re.escape(bytes(fst[49:57])), fst[:-24]):
        states, ngrams, finals = struct.unpack_from("<3Q", fst, found.start())
        bitmaps = sum(-(-bits // 64) * 8 for bits in (2 * states + 1, ngrams + states + 1, states))
        words = found.start() + 24 + bitmaps + 4 * (states + 1)
        costs = words + 4 * (ngrams + states + 1 + finals)
        if fst[8:13] == b"ngram" and costs + 4 * (ngrams + 1) == len(fst):
            labels = np.frombuffer(fst, "<i4", ngrams, words)
            return labels, np.frombuffer(fst, "<f4", ngrams, costs)
    raise NoTalkError


def _only_words(fst: bytes) -> bytes:
    """An empty OpenFst graph with this one's table of output words, if it has one.

    A grammar replaces the language model, so Vosk would hold that only for its list of words.
    """
    tables = [found.start() for found in re.finditer(re.escape(_SYMBOL_TABLE), fst)]
    if len(tables) != 2:  # The input's and the output's, in that order.
        return fst
    version, has_output_words, properties, start, states, arcs = 2, 2, 3, -1, 0, 0
    kinds = struct.pack("<i6si8s", 6, b"vector", 8, b"standard")
    sizes = struct.pack("<iiqqqq", version, has_output_words, properties, start, states, arcs)
    return fst[:4] + kinds + sizes + fst[tables[1] :]


class VoskRecogniser:
    hears_words = True

    def __init__(self, folder: Path) -> None:
        with _blamed_on(folder):
            words = _only_words((folder / _LANGUAGE).read_bytes())
            self._folder, self._model = folder, _loaded(folder, {_LANGUAGE: words})
        self.network = load_network(folder)

    def knows(self, word: str) -> bool:
        return bool(self._model.vosk_model_find_word(word) >= 0)

    def decoder(self, wanted: Mapping[str, int], decoys: Sequence[str]) -> Decoder:
        # Repeating a phrase in a grammar is the only way to weigh it.
        phrases = [phrase for phrase, weight in wanted.items() for _ in range(weight)]
        grammar = json.dumps([*phrases, *decoys, "[unk]"], ensure_ascii=False)

        def decode(sound: Samples) -> list[Hypothesis]:
            with _quietly:
                # A recogniser that is used again adapts to what it heard, and grows.
                recogniser = vosk.KaldiRecognizer(self._model, RATE, grammar)
                recogniser.SetMaxAlternatives(_ALTERNATIVES)
                recogniser.AcceptWaveform((sound * 32767).astype("<i2").tobytes())
                return hypotheses_in(recogniser.FinalResult())

        return decode

    def transcriber(self, boosted: Collection[str]) -> Transcriber:
        """This loads the model again, with its language model."""
        with _blamed_on(self._folder):
            fst = bytearray((self._folder / _LANGUAGE).read_bytes())
            (labels, costs), boosts = _ngrams(fst), {}
            for word in boosted:
                places = np.flatnonzero(labels == self._model.vosk_model_find_word(word))
                boosts[word] = max(_LEAST_BOOST, _COMMON + float(costs[places[:1]].sum()))
                costs[places] = np.maximum(costs[places] - boosts[word], 0)
            settings = (self._folder / "conf/model.conf").read_bytes() + _FOR_TALK
            changes = {_LANGUAGE: bytes(fst), "conf/model.conf": settings}
            return _Transcription(_loaded(self._folder, changes), boosts).words


class _Transcription:
    def __init__(self, model: vosk.Model, boosts: Mapping[str, float]) -> None:
        self._model, self._boosts, self._heard = model, boosts, 0

    def words(self, sound: Samples) -> list[Word]:
        with _quietly:
            if not 0 < self._heard < _RENEWED_AFTER:
                self._recogniser, self._heard = vosk.KaldiRecognizer(self._model, RATE), 0
                self._recogniser.SetWords(True)
            self._recogniser.AcceptWaveform((sound * 32767).astype("<i2").tobytes())
            result = json.loads(_DECIMAL_COMMA.sub(".", self._recogniser.FinalResult()))
        before, self._heard = self._heard, self._heard + len(sound)  # Vosk's times run on.
        return [
            Word(
                text=word["word"],
                start=round(word["start"] * RATE) - before,
                end=round(word["end"] * RATE) - before,
                confidence=word["conf"],
                boost=self._boosts.get(word["word"], 0.0),
            )
            for word in result.get("result", ())
        ]


def hypotheses_in(result: str) -> list[Hypothesis]:
    return [
        Hypothesis(text.strip(), float(f"{whole}.{fraction or 0}"))
        for whole, fraction, text in _HYPOTHESIS.findall(result)
    ]
