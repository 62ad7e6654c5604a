"""What the sounds before it say about a sound: in mid-sentence, a "moo" is part of "movie"."""

from dataclasses import replace

from voice_oink.block import RATE
from voice_oink.heard import Certainty, Reason, Utterance
from voice_oink.hearing.gate import Sound
from voice_oink.hearing.isolation import Found

_REPEAT = 0.45  # Seconds within which the same call again is still one call.
_SHORTEST_WORD = round(0.13 * RATE)
_AS_LOUD = 0.05  # Talk 13 dB below a sound says nothing about it.
_SAME_BREATH, _SAME_SENTENCE = 0.22, 1.0
_DOUBT_IN_BREATH, _DOUBT_IN_SENTENCE = 4.0, 2.0
_OVER_RIVALS_DB = -3.0
_OVER_ECHO_DB = 9.0
_OVER_NOISE_DB = 6.0


class Context:
    """One microphone's last words."""

    def __init__(self) -> None:
        self._words: Sound | None = None
        self._call: Utterance | None = None

    def _gap(self, found: Found, sound: Sound) -> float:
        if self._words is None or self._words.peak < sound.peak * _AS_LOUD:
            return float("inf")
        return (found.onset - self._words.last_loud) / RATE

    def talking(self, found: Found, sound: Sound) -> bool:
        return self._gap(found, sound) < _SAME_SENTENCE

    def doubt(self, found: Found, sound: Sound) -> float:
        """The evidence against this sound being a call."""
        if self._gap(found, sound) < _SAME_BREATH:
            return _DOUBT_IN_BREATH
        return _DOUBT_IN_SENTENCE if self.talking(found, sound) else 0.0

    def tempered(self, said: Utterance, found: Found, sound: Sound) -> Utterance:
        """Nobody is punished for what may be talk, a neighbour, the announcer or the room."""
        plain = (
            found.over_rivals > _OVER_RIVALS_DB
            and found.over_echo > _OVER_ECHO_DB
            and found.clarity > _OVER_NOISE_DB
        )
        if plain and not self.talking(found, sound):
            return said
        capped = (replace(c, certainty=min(c.certainty, Certainty.LIKELY)) for c in said.candidates)
        return replace(said, candidates=tuple(capped))

    def after(self, said: Utterance, sound: Sound) -> Utterance:
        """Take note of a sound, and return it as a repeat if it is one."""
        if not said.candidates or said.candidates[0].certainty < Certainty.LIKELY:
            spoken = said.reason in (None, Reason.TALK, Reason.NOT_UNDERSTOOD, Reason.TOO_LONG)
            if spoken and sound.length >= _SHORTEST_WORD:
                self._words = sound
        if not said.candidates:
            return said
        before, self._call = self._call, said
        if (
            before
            and (before.candidates[0].call, before.voice) == (said.candidates[0].call, said.voice)
            and said.onset - before.end < _REPEAT
        ):
            return replace(said, candidates=(), reason=Reason.REPEAT)
        return said
