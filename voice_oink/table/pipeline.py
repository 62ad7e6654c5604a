"""The way from audio to the referee, which a live game and its replay must share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from voice_oink.block import RATE, Block, Samples
from voice_oink.errors import OinkError
from voice_oink.game.callers import sharing
from voice_oink.game.cards import Deck
from voice_oink.game.rules import Player, Rules
from voice_oink.heard import Began, Command, Heard, Progress, Utterance
from voice_oink.hearing.hearing import Hearing, Microphone
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.hearing.recognise.vocabulary import vocabulary
from voice_oink.hearing.voices.voice import ONE_SOUND, Voice

DOUBLE_GAP = 0.45
"""Seconds from one sound's end to the next one's start. A single sound waits this long to count.
A guess: longer is easier to double, and holds up that player's every verdict."""

HOLD_ROOM = 2.0
"""A one sound's microphone listens for this many call lengths, so that it hears a held one too."""

MENU = Command.PAUSE
"""What a gesture comes out as. From a player who has one sound, it opens the menu."""

PIECE = RATE // 2
"""Samples heard between looks at hearing's last few sounds, so that none has been forgotten."""

SOUND_KEPT = 15.0
"""Seconds for which a sound can be asked for: longer than a live table can lag behind hearing."""


@dataclass(frozen=True)
class GameConfig:
    """All that decides a game besides its audio and cues, and so all that a recording must keep.

    A block's columns are the microphones, then the speaker. Players' channels count those columns.
    """

    players: Sequence[Player]
    rules: Rules
    microphones: Sequence[Microphone]
    speaker: bool

    @property
    def columns(self) -> int:
        return len(self.microphones) + self.speaker

    @property
    def needs_words(self) -> bool:
        """Whether there are microphones, and nobody at them has a sound of their own."""
        return bool(self.microphones) and not any(m.voices for m in self.microphones)


def hearing_out(config: GameConfig) -> GameConfig:
    """Only a microphone with voices waits for a long sound's end, and a take must be whole."""

    def voices(channel: int) -> list[Voice]:
        return [Voice(p.name) for p in config.players if p.channel == channel] or [Voice("")]

    microphones = enumerate(config.microphones, 1)
    return replace(
        config, microphones=[replace(m, voices=m.voices or voices(at)) for at, m in microphones]
    )


def known_words(deck: Deck, knows: Callable[[str], bool]) -> dict[str, str]:
    """By call, the words that the model hears for it. Any other call is heard only by its takes."""
    known = {}
    for call, word in deck.words.items():
        with suppress(OinkError):  # The model knows none of its spellings.
            vocabulary([word]).phrases(knows)
            known[call] = word
    return known


def for_deck(voice: Voice, deck: Deck) -> Voice:
    """Without the calls of other decks, which would be heard as mistakes."""
    labels = {*deck.calls.values(), ONE_SOUND, *Command}
    return replace(voice, takes={one: some for one, some in voice.takes.items() if one in labels})


class Pipeline:
    """Hearing as a game uses it: for its deck's calls and the commands, with gestures taken out."""

    def __init__(self, recogniser: Recogniser, config: GameConfig) -> None:
        self.config, self.words = config, known_words(config.rules.deck, recogniser.knows)
        self._calls = {word: call for call, word in self.words.items()}
        """Hearing knows a call by its English word, if it has one, and its takes too."""

        def by_word(voice: Voice) -> Voice:
            takes = voice.takes.items()
            return replace(voice, takes={self.words.get(call, call): some for call, some in takes})

        teams = {at: [one.team for one in group] for at, group in sharing(config.players).items()}
        inputs = [
            replace(m, solo=teams.get(at) == [False], voices=tuple(map(by_word, m.voices)))
            for at, m in enumerate(config.microphones, 1)
        ]
        words = vocabulary(filter(None, map(self.words.get, config.rules.calls)), commands=True)
        self.hearing = Hearing(recogniser, words, inputs, speaker=config.speaker)
        self._gestures = Gestures(config.microphones)
        self._sounds: dict[int, tuple[float, Samples | None]] = {}

    def hear(self, block: Block) -> list[Heard]:
        oldest = block.start / RATE - SOUND_KEPT
        self._sounds = {number: kept for number, kept in self._sounds.items() if kept[0] > oldest}
        heard: list[Heard] = []
        for at in range(0, len(block.samples), PIECE):
            heard += self._kept(
                self.hearing.hear(Block(block.start + at, block.samples[at : at + PIECE]))
            )
        return heard

    def sound_of(self, said: Utterance) -> Samples | None:
        """A recent sound's audio, from `LEAD_IN` before its onset."""
        return self._sounds.get(said.number, (0.0, None))[1]

    def finish(self) -> list[Heard]:
        return self._kept(self.hearing.finish())

    def _kept(self, heard: list[Heard]) -> list[Heard]:
        for at, said in enumerate(heard):
            if isinstance(said, Utterance):
                heard[at] = said.renamed(self._calls)
                self._sounds[said.number] = said.decided, self.hearing.sound_of(said.number)
        return self._gestures.sift(heard)


class Gestures:
    """A one sound that is held or doubled asks for the menu, and is no call."""

    def __init__(self, microphones: Sequence[Microphone]) -> None:
        self._call_lengths = [microphone.longest / HOLD_ROOM for microphone in microphones]
        self._sounding: dict[int, Began] = {}
        self._singles: dict[int, Utterance] = {}
        """By channel, a sound that may yet be doubled."""
        self._gestures: dict[int, Utterance] = {}
        """By channel, the last sound of the last gesture."""

    def sift(self, heard: Iterable[Heard]) -> list[Heard]:
        return [sifted for one in heard for sifted in self._sift(one)]

    def _sift(self, heard: Heard) -> Iterator[Heard]:
        if isinstance(heard, Began):
            self._sounding[heard.number] = heard
        elif isinstance(heard, Progress):
            for channel, single in list(self._singles.items()):
                if self._stayed_single(single, heard):
                    yield self._singles.pop(channel)
        else:
            self._sounding.pop(heard.number, None)
            if heard.one_sound:
                yield from self._one_sound(heard)
                return
        yield heard

    def _one_sound(self, sound: Utterance) -> Iterator[Utterance]:
        channel = sound.channel
        first = self._singles.pop(channel, None)
        doubled = _follows(first, sound)
        if first:
            yield _as_gesture(first) if doubled else first
        held = sound.end - sound.onset > self._call_lengths[channel - 1]
        if doubled or held or _follows(self._gestures.get(channel), sound):
            self._gestures[channel] = sound
            yield _as_gesture(sound)
        else:
            self._singles[channel] = sound

    def _stayed_single(self, single: Utterance, progress: Progress) -> bool:
        limit = single.end + DOUBLE_GAP
        audio_ended = progress.settled >= progress.now
        begun = (b for b in self._sounding.values() if b.channel == single.channel)
        return (audio_ended or progress.settled > limit) and all(b.onset > limit for b in begun)


def _follows(first: Utterance | None, second: Utterance) -> bool:
    if first is None or first.voice != second.voice:
        return False
    return second.onset - first.end <= DOUBLE_GAP


def _as_gesture(sound: Utterance) -> Utterance:
    return replace(sound, candidates=(), one_sound=None, command=MENU, reason=None)
