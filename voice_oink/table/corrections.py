"""Learning from a correction: the sound that was a player's call is understood from then on.

A live game and its replay both pass what they hear through this, just ahead of the referee. The
take is cut from the game's own audio, and holds for the sounds that *begin* between its correction
and its undoing, so a replay learns the same at the same moment from the cues alone.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import inf

from voice_oink.block import Samples
from voice_oink.game.events import Corrected, Event
from voice_oink.heard import Candidate, Certainty, Heard, Reason, Utterance
from voice_oink.hearing.detect.tape import LEAD_IN
from voice_oink.hearing.dsp.arithmetic import repeatable
from voice_oink.hearing.recognise.acoustic import Network
from voice_oink.hearing.voices.features import features_of
from voice_oink.hearing.voices.profile import Profile
from voice_oink.hearing.voices.screening import ONE_BREATH, has_one_pitch, is_one_word
from voice_oink.hearing.voices.voice import Voice
from voice_oink.table.enroll.learning import Learnt, as_take, is_unclear, with_learnt
from voice_oink.table.feedback import STRAYS
from voice_oink.table.pipeline import GameConfig, Pipeline

REMEMBERED = 100
"""Sounds that a correction can still name, in at most 20 MB. A guess at a minute's argument."""

DRAWN_OUT = 0.8
"""Seconds. Hearing takes a sound for talk if it lasts much longer, or else if talk led up to it."""

SAME_ONSET = 0.1
"""Seconds. A guess at how far a person's typing, or another release, may put an onset off."""

LIKE_THE_TAKE = 0.85
"""In a room, 97% of a word's repeats are nearer than this to one take of it, and no sentence is."""


@dataclass(frozen=True)
class Amendment:
    """What one correction taught, and for which onsets."""

    learnt: Learnt
    channel: int
    of: float
    since: float
    until: float = inf


class Corrections:
    def __init__(self, pipeline: Pipeline, network: Network | None) -> None:
        self.amendments: list[Amendment] = []
        self._pipeline = pipeline
        self._network = network
        self._players = {player.name: player for player in pipeline.config.players}
        self._sounds: deque[tuple[Utterance, Samples | None]] = deque(maxlen=REMEMBERED)
        self._profiles: dict[Learnt, Profile] = {}

    @property
    def learnt(self) -> list[Learnt]:
        """What has not been undone."""
        return [one.learnt for one in self.amendments if one.until == inf]

    def hear(self, heard: Heard) -> Heard:
        """A sound that is like a corrected one may win as that call, and is never punished."""
        if not isinstance(heard, Utterance) or heard.reason in STRAYS:
            return heard
        sound = self._pipeline.sound_of(heard)
        sound = sound if is_unclear(heard) else None
        self._sounds.append((heard, sound))
        taught = [
            one.learnt
            for one in self.amendments
            if one.channel == heard.channel and one.since <= heard.onset < one.until
        ]
        if sound is None or not taught or not (call := self._nearest(sound, taught)):
            return heard
        others = (one for one in heard.candidates if one.call != call)
        return replace(
            heard, candidates=(Candidate(call, Certainty.POSSIBLE), *others), reason=None
        )

    def note(self, events: Iterable[Event]) -> None:
        for event in events:
            if isinstance(event, Corrected) and event.of is not None and not event.pardon:
                self.amendments = [
                    replace(one, until=min(one.until, event.at)) if one.of == event.of else one
                    for one in self.amendments
                ]
                self._learn(event, event.of)

    @repeatable()
    def _nearest(self, sound: Samples, taught: Sequence[Learnt]) -> str | None:
        features = features_of(sound, self._network, LEAD_IN)
        matches = (self._profile(one).match(features) for one in taught)
        near = [match for match in matches if match and match.gap < LIKE_THE_TAKE]
        return min(near, key=lambda match: match.gap).label if near else None

    def _profile(self, learnt: Learnt) -> Profile:
        if learnt not in self._profiles:
            self._profiles[learnt] = Profile(learnt.added_to(Voice(learnt.player)), self._network)
        return self._profiles[learnt]

    def _learn(self, given: Corrected, of: float) -> None:
        if not (given.to and given.call and given.onset):
            return
        player = self._players[given.to]
        for said, sound in self._sounds:
            named = said.channel == player.channel and abs(said.onset - given.onset) < SAME_ONSET
            take = as_take(sound) if named else None
            if take is not None and self._is_lone_call(said, take, given.at):
                learnt = Learnt(player.name, given.call, (take,))
                self.amendments.append(Amendment(learnt, said.channel, of, given.at))

    def _is_lone_call(self, said: Utterance, take: Samples, now: float) -> bool:
        """Whether it was one voice, and no talk."""
        drawn_out = said.end - said.onset >= DRAWN_OUT
        if said.reason is Reason.TALK and not drawn_out:
            return False
        others = (other for other, _ in self._sounds if other is not said and other.decided <= now)
        for other in others:
            gap = max(other.onset - said.end, said.onset - other.end)
            if gap < (ONE_BREATH if other.channel == said.channel else 0):
                return False
        here = [player for player in self._players.values() if player.channel == said.channel]
        alone = len(here) == 1 and not here[0].team
        return (alone or has_one_pitch(take)) and is_one_word(
            take, self._network, drawn_out=drawn_out
        )


def as_amended(config: GameConfig, amendments: Iterable[Amendment], at: float) -> GameConfig:
    """For a clip that begins at this time, and so has no audio of what was learnt before it."""
    standing = [one for one in amendments if one.since <= at < one.until]
    microphones = []
    for channel, microphone in enumerate(config.microphones, 1):
        voices = {voice.name: voice for voice in microphone.voices}
        voices = with_learnt(voices, (one.learnt for one in standing if one.channel == channel))
        microphones.append(replace(microphone, voices=tuple(voices.values())))
    return replace(config, microphones=microphones)
