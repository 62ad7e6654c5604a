"""Plays what the announcer has to say. The game never waits for the speech engine."""

import re
from collections.abc import Iterable
from dataclasses import replace
from math import inf

from voice_oink.block import RATE
from voice_oink.game.cards import ENGLISH, Animal
from voice_oink.hearing.voices.takes import MARGIN
from voice_oink.sound.speech.chimes import Chime, chime
from voice_oink.sound.speech.clips import Speech
from voice_oink.sound.speech.effects import levelled, spliced
from voice_oink.sound.speech.music import tune
from voice_oink.sound.waveform import Waveform
from voice_oink.table.audio.listening import Loudspeaker
from voice_oink.table.evening.announcer import Line
from voice_oink.table.evening.effects import PlaySound
from voice_oink.table.evening.evening import Evening

CLIP_WAIT = 6.0
"""Seconds that a line waits for its clip. A speech engine's first start is the slowest."""
_CUT = MARGIN - RATE // 30  # Samples of a name's margins that would be a gap in a line.


class Voicing:
    def __init__(
        self,
        evening: Evening,
        speaker: Loudspeaker,
        speech: Speech,
        foreign: Speech | None,
        patience: float,
    ) -> None:
        """`foreign` is for the deck's own words, if they are not English and it has a voice."""
        self._evening, self._world, self._announcer = evening, evening.world, evening.announcer
        self._speaker, self._speech, self._patience = speaker, speech, patience
        self._foreign = foreign
        self._zero = self._world.now
        """The evening's time at the start of the speaker's clock."""
        self._gives_up = inf
        self._engine_is_prompt = True
        self._music_ends = self._sound_ends = 0.0

    def look(self) -> None:
        self._world.no_voice = self._speaker.problem or self._speech.problem
        self._world.music = self._world.now < self._music_ends

    def prepare(self, texts: Iterable[str]) -> None:
        names = self._own_names()
        for part in (part for text in texts for part in _split(text, names) if part not in names):
            for speech, words in self._by_language(part):
                speech.prepare([words])

    def sound(self, sound: PlaySound) -> None:
        settings = self._evening.settings
        if sound.what == "hush":
            self._speaker.hush()
            self._music_ends = self._sound_ends = 0.0
        elif sound.what == "music":  # A screen reader can't give way to it, and so gets none.
            if settings.speech and settings.music_volume and not settings.gentle:
                self._music_ends = self._play(tune(), settings.music_volume)[1]
        elif sound.what is Chime.TAMBOURINE:  # That one sets the phones' clocks.
            self._play(chime(sound.what), 100)
        elif settings.chimes and not settings.gentle:
            self._play(chime(sound.what), settings.effects_volume)

    def tick(self) -> None:
        """Begin the next line, once its clip is ready or has been waited for long enough."""
        if not (line := self._announcer.next_line):
            self._gives_up = inf
            return
        text, now, settings = self._wording(line), self._world.now, self._evening.settings
        clip = None if self._speaker.problem else line.sound
        if self._announcer.speaking and not clip:
            clip, self._gives_up = self._clip(text), min(self._gives_up, now + CLIP_WAIT)
            if clip is None and self._engine_is_prompt and now < self._gives_up:
                return
            self._engine_is_prompt = clip is not None
        self._gives_up = inf
        if line.chime:
            self.sound(PlaySound(line.chime))
        clip = line.effect(clip) if clip and line.effect else clip
        volume = (
            settings.effects_volume if line.sound and not line.holds else settings.speech_volume
        )
        self._end_music()
        self._announcer.begin(text, self._play(clip, volume) if clip else None)

    def _wording(self, line: Line) -> str:
        def fits(text: str) -> bool:
            clip, starts = self._clip(text), max(self._world.now, self._sound_ends)
            return clip is not None and starts + clip.seconds <= line.over_by

        return next((t for t in line.longer if not self._announcer.speaking or fits(t)), line.text)

    def _clip(self, text: str) -> Waveform | None:
        """With the names that players have said themselves. None until all of it has been made."""
        names, clips = self._own_names(), list[Waveform | None]()
        for part in _split(text, names):
            spoken = (by.clip(words, wait=self._patience) for by, words in self._by_language(part))
            clips += [names[part]] if part in names else spoken
        if None in clips:
            return None
        return clips[0] if len(clips) == 1 else spliced([clip for clip in clips if clip])

    def _by_language(self, text: str) -> list[tuple[Speech, str]]:
        """Who says what. With no voice for the deck, our own animals go by their English names."""
        deck, speech, foreign = self._evening.settings.rules.deck, self._speech, self._foreign
        if deck.language == ENGLISH:
            return [(speech, text)]
        if not foreign or foreign.problem:
            for kind in (kind for kind in deck.kinds if kind.picture in set(Animal)):
                text = re.sub(_any_of([kind.name]), kind.picture, text, flags=re.IGNORECASE)
            return [(speech, text)]
        own = (words for k in deck.kinds for words in (k.name, k.call, k.plural) if words)
        parts = re.split(rf"({_any_of(own)}(?:, \d)?[.!?]?)", text, flags=re.IGNORECASE)
        return [(foreign if at % 2 else speech, part) for at, part in enumerate(parts) if part]

    def _own_names(self) -> dict[str, Waveform]:
        family = self._evening.family
        return {
            family.seating.script.names[player.name]: Waveform(levelled(take[_CUT:-_CUT]), RATE)
            for player in family.settings.players
            if player.own_name and (take := family.past.spoken_names.get(player.id)) is not None
        }

    def _play(self, clip: Waveform, percent: int) -> tuple[float, float]:
        self._end_music()
        # Squared, so that half the volume sounds about half as loud.
        span = self._speaker.play(replace(clip, samples=clip.samples * (percent / 100) ** 2))
        self._sound_ends = self._zero + span.end
        return self._zero + span.start, self._sound_ends

    def _end_music(self) -> None:
        if self._world.now < self._music_ends:
            self.sound(PlaySound("hush"))


def _split(text: str, names: dict[str, Waveform]) -> list[str]:
    """A name that has grown an ending, like "Ann's", is left to the engine."""
    if not names:
        return [text]
    parts = re.split(f"({_any_of(names)})", text)
    return [part if part in names else part.lstrip(" ,.!:") for part in parts]


def _any_of(words: Iterable[str]) -> str:
    """A pattern for these as whole words."""
    return rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})(?![\w'])"
