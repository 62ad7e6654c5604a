"""Finding the takes in one microphone's audio, even those that are made over the announcer."""

from enum import StrEnum
from math import inf

import numpy as np

from voice_oink.block import RATE, Block, Samples
from voice_oink.heard import Began, Progress, Reason, Utterance
from voice_oink.hearing.hearing import Hearing, Microphone
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.hearing.recognise.vocabulary import vocabulary
from voice_oink.hearing.voices.takes import LONGEST_PAUSE, MARGIN, clearance
from voice_oink.hearing.voices.voice import LONGEST_TAKE
from voice_oink.table.feedback import STRAYS

SILENCE_TOLD_AFTER = 10.0
"""Seconds of nothing after which the player is told so, once. A guess: waiting loses nothing."""

TAKE_DB = 18.0
"""Above the room and the announcer, a guess. A creaking chair must not become somebody's call."""

_CREAK_DB = 12.0  # Less above the room than this, and nobody is asked to be louder. A guess.
_KEPT = round(3 * LONGEST_TAKE * RATE)
_FRAME = RATE // 50
_RINGING = 15  # Frames, a guess, for a prompt that says the very call to die away in the room.


class Spoiled(StrEnum):
    """Why there is no take, as the player is told."""

    SILENCE = "I can't hear anything. Is the microphone on?"
    FAINT = "That was a bit quiet. Louder, please."
    TALKED_OVER = "I was still talking. Now, please!"


class TakeCatcher:
    """A block's columns are the microphone and the speaker. Sounds with hardly a pause are one."""

    def __init__(self, recogniser: Recogniser) -> None:
        microphone = Microphone(longest=LONGEST_TAKE)
        self._hearing = Hearing(recogniser, vocabulary(), [microphone], speaker=True)
        self._recent = np.zeros((_KEPT, 2), np.float32)
        self._end = 0
        self._sounding, self._settled = False, 0.0
        self._parts: list[Utterance] = []
        self._taken: list[tuple[float, float]] = []
        self._silence_told_at = SILENCE_TOLD_AFTER

    @property
    def busy(self) -> bool:
        """Whether a sound is being made, or may yet go on."""
        return self._sounding or bool(self._parts)

    def hear(self, block: Block) -> list[Samples | Spoiled]:
        """What has just ended."""
        self._recent = np.concatenate([self._recent, block.samples])[-_KEPT:]
        self._end, now, pause = block.end, block.end / RATE, LONGEST_PAUSE / RATE
        found = []
        for heard in self._hearing.hear(block):
            if isinstance(heard, Progress):
                self._settled = heard.settled
            else:
                self._sounding = isinstance(heard, Began)
            if isinstance(heard, Utterance) and heard.reason is not Reason.FAINT:
                if self._parts and heard.onset > self._parts[-1].end + pause:
                    found += self._judge()
                self._parts.append(heard)
        if self._parts and not self._sounding and self._settled > self._parts[-1].end + 2 * pause:
            found += self._judge()
        if found or (block.samples[:, 1].any() and self._silence_told_at < inf):
            self._silence_told_at = now + SILENCE_TOLD_AFTER
        elif now > self._silence_told_at and not self.busy:
            self._silence_told_at = inf
            found.append(Spoiled.SILENCE)
        return found

    def _judge(self) -> list[Samples | Spoiled]:
        parts, self._parts = self._parts, []
        span = parts[0].onset, parts[-1].end
        first, last = (max(0, _KEPT - self._end + round(time * RATE)) for time in span)
        take = self._recent[max(0, first - MARGIN) : last + MARGIN, 0]
        if not self._drowns_announcer(span):
            spoiled = Spoiled.TALKED_OVER
        elif (above := clearance(take, MARGIN)) < _CREAK_DB:
            return []
        elif above <= TAKE_DB:
            spoiled = Spoiled.FAINT
        else:
            self._taken.append(span)
            return [take]
        return [spoiled] if any(part.reason not in STRAYS for part in parts) else []

    def _drowns_announcer(self, span: tuple[float, float]) -> bool:
        """Whether the announcer was silent, or is far fainter here whenever it speaks alone."""
        frames = self._recent.reshape(-1, _FRAME, 2)
        level = 10 * np.log10(frames[:, :, 0].var(axis=1) + 1e-14)
        times = (self._end - _KEPT + _FRAME * np.arange(len(frames))) / RATE
        spoken = np.convolve(frames[:, :, 1].any(axis=1), np.ones(_RINGING))[: len(frames)] > 0
        margin = MARGIN / RATE
        *takes, this = (
            (times > a - margin) & (times < b + margin) for a, b in [*self._taken, span]
        )
        if not (spoken & this).any():
            return True
        alone = level[spoken & ~np.any([*takes, this], axis=0)]
        return len(alone) > 2 * _RINGING and level[this].max() > np.quantile(alone, 0.9) + TAKE_DB
