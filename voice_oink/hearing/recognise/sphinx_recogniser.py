"""PocketSphinx, whose model comes inside its package, for when Vosk's can't be had."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import pocketsphinx

from voice_oink.block import RATE, Samples
from voice_oink.hearing.recognise.acoustic import Network
from voice_oink.hearing.recognise.model_alias import alias_of
from voice_oink.hearing.recognise.recogniser import Decoder, Hypothesis, NoTalkError, Transcriber
from voice_oink.process_state import Borrowed

_DECOY_CHANCE = 1e-3  # Of each everyday word, beside a wanted phrase. A guess.


@contextmanager
def _without_log() -> Iterator[None]:
    """The level is the whole process's, and can't be read, so it goes back to the default."""
    pocketsphinx.set_loglevel("FATAL")
    try:
        yield
    finally:
        pocketsphinx.set_loglevel("WARN")


_quietly = Borrowed(_without_log)


class SphinxRecogniser:
    network: Network | None = None
    hears_words = True

    def __init__(self) -> None:
        with _quietly, alias_of(Path(pocketsphinx.get_model_path("en-us"))) as alias:
            model = {"hmm": str(alias / "en-us"), "dict": str(alias / "cmudict-en-us.dict")}
            # A mapped file couldn't be deleted on Windows, where the alias may be a copy.
            self._decoder = pocketsphinx.Decoder(
                **model, samprate=RATE, lm=None, mmap=False, loglevel="FATAL"
            )
        self._decoder.add_word("oink", "OY NG K")

    def knows(self, word: str) -> bool:
        return self._decoder.lookup_word(word) is not None

    def decoder(self, wanted: Mapping[str, int], decoys: Sequence[str]) -> Decoder:
        name = " | ".join(wanted)
        steps: list[tuple[int, int, float, str]] = []
        for phrase in [*wanted, *decoys]:
            state, words = 0, phrase.split()
            for count, word in enumerate(words, 1):
                after = 1 if count == len(words) else len(steps) + 2
                steps.append((state, after, 1.0 if phrase in wanted else _DECOY_CHANCE, word))
                state = after
        self._decoder.add_fsg(name, self._decoder.create_fsg(name, 0, 1, steps))

        def decode(sound: Samples) -> list[Hypothesis]:
            with _quietly:
                self._decoder.activate_search(name)
                self._decoder.reinit_feat()  # Forget the last sound's noise and cepstral mean.
                self._decoder.start_utt()
                self._decoder.process_raw((sound * 32767).astype("<i2").tobytes(), full_utt=True)
                self._decoder.end_utt()
                best = self._decoder.hyp()
            return [Hypothesis(best.hypstr, 0.0)] if best else []

        return decode

    def transcriber(self, boosted: Collection[str]) -> Transcriber:
        raise NoTalkError
