"""What hearing asks of whatever names its sounds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from voice_oink.heard import LONGEST_CALL, Utterance
from voice_oink.hearing.detect.finder import Chunk, Finder
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.hearing.recognise.vocabulary import Vocabulary
from voice_oink.hearing.voices.voice import Voice


@dataclass(frozen=True)
class Microphone:
    gain_db: float | None = None
    """Its sensitivity beside the other microphones, or None to learn that in play."""
    delay: float = 0.0
    """How many seconds it runs late."""
    longest: float = LONGEST_CALL
    voices: Sequence[Voice] = ()
    """The enrolled voices of those who play on it."""
    clock: int = 0
    """Microphones with the same number are in step, once their delays are taken off."""
    solo: bool = False
    """Whether only one person plays on it, so that only the first call in a sound counts."""


@dataclass(frozen=True)
class Named:
    said: Utterance
    further: bool = False
    """Whether it is a further call within some sound, and not the name of the unnamed one."""


class Namer(Protocol):
    """Follows one microphone."""

    @property
    def settled(self) -> float:
        """No further call that it may yet give began before this many seconds.

        Verdicts wait for it, so it is infinite while no sound may hold one.
        """

    def feed(self, chunk: Chunk, unnamed: Utterance | None) -> Iterable[Named]:
        """Take in the next 32 ms, and say whatever has become known.

        Every chunk comes, in order. While a sound awaits its name, `unnamed` is that sound
        with the gate's rough times and no name, for the namer to fill in. Verdicts wait for the
        name, so it must come once the sound has stopped or outlasted `Microphone.longest`.
        """


Namers = Callable[[Recogniser, Vocabulary, Sequence[Microphone], Finder], Sequence[Namer]]
"""Makes a namer for each microphone. The finder offers a closer look at a sound, and its onset."""
