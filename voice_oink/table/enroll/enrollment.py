"""Teaching the game a player's voice, take by take. It opens no device and no file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from voice_oink.block import Samples
from voice_oink.errors import OinkError
from voice_oink.game.cards import FARM, Deck
from voice_oink.heard import Command, OneSound
from voice_oink.hearing.commands import PHRASES
from voice_oink.hearing.recognise.acoustic import Network
from voice_oink.hearing.recognise.vocabulary import SPELLINGS
from voice_oink.hearing.voices.likeness import odd_ones
from voice_oink.hearing.voices.takes import Flaw, is_clipped, trim
from voice_oink.hearing.voices.voice import ONE_SOUND, TAKES_NEEDED, Voice
from voice_oink.wording import letters

Save = Callable[[Callable[[Voice], Voice]], None]

_ADVICE = {
    Flaw.SILENT: "That was silent. Try it louder or nearer, and see that the microphone is on.",
    Flaw.TOO_LONG: "That was too long. Keep it to three seconds.",
    Flaw.CLIPPED: "That was too loud. Move back from the microphone a little.",
    Flaw.ODD: "That was unlike the last one. If it is how you make it, do the same again.",
}


@dataclass(frozen=True)
class Feedback:
    """What became of a take. An `odd` one is held back, and `Enrollment.keep` keeps it."""

    text: str = ""
    kept: bool = False
    odd: bool = False


class Enrollment:
    """Asks for the takes that a player still lacks. Each is saved at once, so it can be resumed.

    A player who lacks none has come to do it all again.
    """

    def __init__(
        self, voice: Voice | None, labels: Sequence[str], network: Network | None, save: Save
    ) -> None:
        voice, self._network, self._save = voice or Voice(""), network, save
        self.labels = list(dict.fromkeys(labels))
        self.feedback = Feedback()
        """The last thing that the player was told, beside the prompt."""
        afresh = all(map(voice.knows, self.labels))
        self._waiting = [label for label in self.labels if afresh or not voice.knows(label)]
        self._takes = {
            label: () if afresh else voice.takes.get(label, ()) for label in self._waiting
        }
        self._whole = {label for label in self._waiting if voice.knows(label)}
        self._held: Samples | None = None
        self._held_for: Flaw | None = None

    @property
    def done(self) -> bool:
        return not self._waiting

    @property
    def label(self) -> str | None:
        """What is being asked for."""
        return self._waiting[0] if self._waiting else None

    @property
    def have(self) -> int:
        """Takes of it so far."""
        return len(self._takes[self.label]) if self.label else TAKES_NEEDED

    @property
    def prompt(self) -> str:
        if self.label is None:
            return "That is all. Thank you!"
        if self.have:
            return "Once more."
        if self.label == ONE_SOUND:
            return "Make your one sound, the way you will in the game."
        words = PHRASES[Command(self.label)][0] if self.label in PHRASES else self.label
        return f'Say "{words}", or make your own sound for it.'

    def offer(self, sound: Samples) -> Feedback:
        """Judge a recording of one take, and keep it if it is good."""
        self.feedback = self._judge(sound)
        return self.feedback

    def _judge(self, sound: Samples) -> Feedback:
        if self.label is None:
            return Feedback(self.prompt)
        take = trim(sound)
        if isinstance(take, Flaw):
            return Feedback(_ADVICE[take])
        flaw = flaws([*self._takes[self.label], take], self._network)[-1]
        # The same flaw twice running is let through, for a player who can't press "keep".
        if flaw and (self._held is None or flaw is not self._held_for):
            self._held, self._held_for = take, flaw
            return Feedback(_ADVICE[flaw], odd=True)
        disputed = flaw is Flaw.ODD and self.have == 1
        if disputed and self._held is not None and not odd_ones([self._held, take], self._network):
            self._takes[self.label] = (self._held,)  # Two against one: the first was the odd one.
        self._add(self.label, take)
        return Feedback("Got it.", kept=True)

    def keep(self) -> None:
        """Keep the take that was held back, if there is one."""
        if self.label and self._held is not None:
            self._add(self.label, self._held)
            self.feedback = Feedback("Kept.", kept=True)

    def skip(self) -> None:
        """Go on to the next sound."""
        self._held, self.feedback = None, Feedback()
        del self._waiting[:1]

    def _add(self, label: str, take: Samples) -> None:
        takes = (*self._takes[label], take)
        # A sound that is being redone stays as it was until all its new takes are in.
        if len(takes) >= TAKES_NEEDED or label not in self._whole:
            self._save(lambda voice: taught(voice, label, takes))
        self._takes[label], self._held = takes, None
        if len(takes) >= TAKES_NEEDED:
            self.skip()


def taught(voice: Voice, label: str, takes: tuple[Samples, ...]) -> Voice:
    """The voice with these takes. Whoever has enrolled a one sound means to play with it."""
    voice = voice.with_takes(label, takes)
    if label == ONE_SOUND and voice.knows(label):
        return replace(voice, one_sound=OneSound.ENROLLED)
    return voice


def flaws(takes: Sequence[Samples], network: Network | None) -> list[Flaw | None]:
    """What is wrong with each of these takes of one sound."""
    odd = odd_ones(takes, network)
    return [
        Flaw.CLIPPED if is_clipped(take) else Flaw.ODD if index in odd else None
        for index, take in enumerate(takes)
    ]


def label_named(text: str, deck: Deck = FARM) -> str:
    """The call or command that somebody typed, in any of its spellings."""
    typed, labels = letters(text), (*deck.calls.values(), ONE_SOUND, *Command)
    ways = {str(label): words for label, words in (*SPELLINGS.items(), *PHRASES.items())}
    for label in labels:
        if typed in map(letters, (label, *ways.get(label, ()))):
            return str(label)
    alike = get_close_matches(typed, labels, n=1)
    guess = f"Did you mean {alike[0]}? " if alike else ""
    raise OinkError(f"{text[:40]!r} is no call or command. {guess}There are: {', '.join(labels)}.")
