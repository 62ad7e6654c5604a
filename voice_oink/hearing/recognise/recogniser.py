"""The small interface behind which a speech recogniser names one sound."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from voice_oink.block import Samples
from voice_oink.errors import OinkError
from voice_oink.hearing.recognise.acoustic import Network


class BadModelError(OinkError):
    """The model itself is at fault, and not the computer that it is on."""


class NoTalkError(OinkError):
    def __init__(self) -> None:
        super().__init__(
            "This speech model can't find words inside talk. Run `oink model install` for "
            "vosk-model-small-en-us-0.15, which can, or listen for words that are said alone."
        )


@dataclass(frozen=True)
class Hypothesis:
    """One way to read a sound as words. Scores are log-likelihoods, comparable within a sound."""

    text: str
    score: float


Decoder = Callable[[Samples], list[Hypothesis]]
"""Gives a sound's hypotheses, the likeliest first."""


@dataclass(frozen=True)
class Word:
    """One word of a transcript. Times are samples from the sound's start."""

    text: str
    start: int
    end: int
    confidence: float
    boost: float
    """What was added to its log chance in the language model."""


Transcriber = Callable[[Samples], list[Word]]


class Recogniser(Protocol):
    network: Network | None
    """The model's acoustic network, where it can be read."""
    hears_words: bool

    def knows(self, word: str) -> bool: ...

    def decoder(self, wanted: Mapping[str, int], decoys: Sequence[str]) -> Decoder:
        """A decoder for these phrases, each as likely as so many of the decoy words."""

    def transcriber(self, boosted: Collection[str]) -> Transcriber:
        """It reads any sentence, and leans towards these words."""


class NoRecogniser:
    """It refuses no word and reads none, so that only enrolled sounds are named."""

    network: Network | None = None
    hears_words = False

    def knows(self, word: str) -> bool:
        return True

    def decoder(self, wanted: Mapping[str, int], decoys: Sequence[str]) -> Decoder:
        return lambda sound: []

    def transcriber(self, boosted: Collection[str]) -> Transcriber:
        raise NoTalkError
