"""What the sounds before it say about a sound: in mid-sentence, a "moo" is part of "movie"."""

from collections import deque
from dataclasses import replace

from voice_oink.block import RATE
from voice_oink.heard import Certainty, Reason, Utterance
from voice_oink.hearing.detect.gate import Sound
from voice_oink.hearing.detect.isolation import Found

_REPEAT = 0.45  # Seconds within which the same call again is still one call.
_SHORTEST_WORD = round(0.1 * RATE)  # A guess: anything briefer is a knock, and no sign of talk.
_AS_LOUD = 0.05  # Talk 13 dB below a sound says nothing about it.

# Doubt is in log odds, and its parts add up. Together they leave a seventh of talk's false calls.
_SAME_BREATH, _DOUBT_IN_BREATH = 0.22, 1.5  # Seconds since the last word.
_SAME_SENTENCE, _DOUBT_IN_SENTENCE = 1.0, 1.0  # The same for a pause within a sentence.
_LATELY, _DOUBT_IF_TALKATIVE = 2.5, 1.5  # In full after a second of talk; one odd word is little.
_CLEAR_DB, _DOUBT_A_DECIBEL = 12.0, 0.2  # Sentences trail off into the noise, and calls don't.

# A sound that is no further above these than this may be theirs.
_OVER_RIVALS_DB = -3.0
_OVER_ECHO_DB = 9.0  # A guess, with room for the error in the echo's estimate.
_OVER_NOISE_DB = 6.0  # A guess.


def is_plain(found: Found) -> bool:
    """Whether a sound stands clear of the neighbours, the announcer and the room."""
    return (
        found.over_rivals > _OVER_RIVALS_DB
        and found.over_echo > _OVER_ECHO_DB
        and found.clarity > _OVER_NOISE_DB
    )


class Context:
    """One microphone's last words."""

    def __init__(self) -> None:
        self._words: deque[Sound] = deque(maxlen=4)
        self._call: Utterance | None = None

    def _before(self, found: Found, sound: Sound) -> list[tuple[float, float]]:
        """How long ago each of the last words ended, and how long it was, in seconds."""
        words = (word for word in self._words if word.peak >= sound.peak * _AS_LOUD)
        return [((found.onset - word.last_loud) / RATE, word.length / RATE) for word in words]

    def talking(self, found: Found, sound: Sound) -> bool:
        return any(gap < _SAME_SENTENCE for gap, _ in self._before(found, sound))

    def doubt(self, found: Found, sound: Sound) -> float:
        """The evidence against this sound being a call."""
        before = self._before(found, sound)
        return (
            _DOUBT_IN_BREATH * any(gap < _SAME_BREATH for gap, _ in before)
            + _DOUBT_IN_SENTENCE * self.talking(found, sound)
            + _DOUBT_IF_TALKATIVE * min(1, sum(length for gap, length in before if gap < _LATELY))
            + _DOUBT_A_DECIBEL * max(0, _CLEAR_DB - found.clarity)
        )

    def tempered(self, said: Utterance, found: Found, sound: Sound) -> Utterance:
        """Nobody is punished for what may be talk, a neighbour, the announcer or the room."""
        if is_plain(found) and not self.talking(found, sound):
            return said
        return replace(said.at_most(Certainty.LIKELY), one_sound=said.one_sound)

    def after(self, said: Utterance, sound: Sound) -> Utterance:
        """Take note of a sound, and return it as a repeat if it is one."""
        if not said.candidates or said.candidates[0].certainty < Certainty.LIKELY:
            spoken = said.reason in (None, Reason.TALK, Reason.NOT_UNDERSTOOD, Reason.TOO_LONG)
            if spoken and not said.command and sound.length >= _SHORTEST_WORD:
                self._words.append(sound)
        return self.once(said)

    def once(self, said: Utterance) -> Utterance:
        """A call as it is, or as a repeat if it was made just before."""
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
