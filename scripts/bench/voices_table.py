"""Enrolls players, has them call at one microphone in a room, and referees what is heard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bench import rooms
from bench.scenes import Place
from bench.stage import Verdict, cards_for
from voice_oink.block import RATE, Block, Samples
from voice_oink.game.events import Reveal
from voice_oink.game.referee import Referee
from voice_oink.game.rules import Penalty, Player, Rules
from voice_oink.heard import Heard, Utterance
from voice_oink.hearing.hearing import Hearing, Microphone
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.hearing.recognise.vocabulary import vocabulary
from voice_oink.hearing.voices.takes import Flaw, trim
from voice_oink.hearing.voices.voice import Voice
from voice_oink.table.audio.acoustics import gain, path_through
from voice_oink.table.audio.room import Room
from voice_oink.table.enroll.enrollment import taught
from voice_oink.table.enroll.learning import as_take, is_unclear
from voice_oink.table.pipeline import GameConfig, Pipeline

DIRECT_DB, NOISE_DB = 8, 25
_LEVEL = gain(-26)


@dataclass(frozen=True)
class Turn:
    """What is heard on one card. Each clip begins `apart` seconds after the one before."""

    caller: str
    due: str
    clips: tuple[Samples, ...]
    apart: float = 0.15


@dataclass(frozen=True)
class Played:
    turn: Turn
    end: float
    """The first clip's true end."""
    sounds: list[Utterance]
    verdicts: list[Verdict]


@dataclass(frozen=True)
class SharedMicrophone:
    recogniser: Recogniser
    place: Place
    rng: np.random.Generator
    enrolls_here: bool
    """Whether takes are made in the room, or come dry, as from files."""

    def voice(self, name: str, sounds: Mapping[str, Sequence[Samples]]) -> Voice:
        voice = Voice(name)
        for label, clips in sounds.items():
            takes = [trim(self._alone(clip) if self.enrolls_here else clip) for clip in clips]
            voice = taught(voice, label, tuple(t for t in takes if not isinstance(t, Flaw)))
        return voice

    def play(self, voices: Sequence[Voice], turns: Sequence[Turn]) -> list[Played]:
        lengths = [max(map(len, turn.clips)) / RATE + 1.4 for turn in turns]
        opens = np.cumsum([0.5, *lengths]).tolist()
        audio = self._noise(round(opens[-1] * RATE))
        for turn, opened in zip(turns, opens, strict=False):
            for at, clip in enumerate(turn.clips):
                self._add(audio, clip, opened + 0.7 + at * turn.apart)
        microphone = Microphone(voices=voices)
        hearing = Hearing(self.recogniser, vocabulary(commands=True), [microphone])
        heard = hearing.hear(Block(0, audio[:, None])) + hearing.finish()
        verdicts = _verdicts(voices, turns, opens, heard)
        sounds = [each for each in heard if isinstance(each, Utterance)]
        return [
            Played(
                turn,
                opened + 0.7 + float(np.ptp(rooms.span(turn.clips[0]))) / RATE,
                [sound for sound in sounds if opened <= sound.onset < closed],
                [verdict for verdict in verdicts if opened <= verdict.onset < closed],
            )
            for turn, opened, closed in zip(turns, opens, opens[1:], strict=False)
        ]

    def hear_out(self, name: str, clips: Sequence[Samples]) -> list[Samples | None]:
        """The take that the warm-up would get from each clip: its first sound that is a try."""
        microphone = Microphone(voices=[Voice(name)])
        pipeline = Pipeline(self.recogniser, GameConfig([], Rules(), [microphone], speaker=False))
        takes, start = [], 0
        for clip in clips:
            block = Block(start, self._alone(clip)[:, None])
            sounds = (one for one in pipeline.hear(block) if isinstance(one, Utterance))
            tried = next((one for one in sounds if one.candidates or is_unclear(one)), None)
            takes.append(as_take(pipeline.sound_of(tried)) if tried else None)
            start = block.end
        return takes

    def _alone(self, clip: Samples) -> Samples:
        audio = self._noise(len(clip) + RATE)
        self._add(audio, clip, 0.5)
        return audio

    def _noise(self, frames: int) -> Samples:
        noise = rooms.noise(frames, self.rng, self.place.backgrounds)
        return noise * np.float32(_LEVEL * gain(-NOISE_DB))

    def _add(self, audio: Samples, clip: Samples, onset: float) -> None:
        """Every sound takes a path of its own, so that no seat gives its player away."""
        room = Room([[path_through(self.place.tail, DIRECT_DB, self.rng)]])
        lead = rooms.span(clip)[0]
        skipped = max(0, lead - RATE // 4)
        start = round(onset * RATE) - lead + skipped
        room.shout(1, clip[skipped:] * (_LEVEL / rooms.loudness(clip)), start)
        room.record(audio[:, None])


def _verdicts(
    voices: Sequence[Voice], turns: Sequence[Turn], opens: Sequence[float], heard: Sequence[Heard]
) -> list[Verdict]:
    players = [*(Player(voice.name, 1) for voice in voices), Player("nobody")]
    referee = Referee(players, Rules(Penalty.CLASSIC))
    events = referee.cue(
        [
            Reveal(opened + 0.01 * at, card)
            for turn, opened in zip(turns, opens, strict=False)
            for at, card in enumerate(cards_for(turn.due))
        ]
    )
    for each in heard:
        events += referee.hear(each)
    return [event for event in [*events, *referee.finish()] if isinstance(event, Verdict)]
