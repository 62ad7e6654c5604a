"""Names each sound whole: at its first pause, or now and then if it has none."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from voice_oink.block import RATE
from voice_oink.heard import Certainty, Reason, Utterance
from voice_oink.hearing.detect.finder import Finder
from voice_oink.hearing.detect.gate import Sound
from voice_oink.hearing.detect.isolation import LEAD_IN, Found
from voice_oink.hearing.namer import Microphone
from voice_oink.hearing.recognise.call_network import Spot
from voice_oink.hearing.recognise.context import Context
from voice_oink.hearing.recognise.naming import Classifier, Name
from voice_oink.hearing.voices.judge import Judge

PAUSE = round(0.112 * RATE)  # Longer than most stops within a word.
_FIRST_CHECK = round(0.8 * RATE)  # A sound that hasn't paused by now is talk, or a held call.
# A guess: each look at a sound that goes on costs a whole recognition.
_NEXT_CHECK = round(0.5 * RATE)
SHORTEST = round(0.056 * RATE)  # A guess: no call is under 56 ms, and many knocks are.
_ECHO_ALONE_DB = 0.0  # The announcer alone stays under this, and calls over it reach 6 dB or more.
# A guess: no further above the noise than this, a sound isn't worth recognising.
_FAINTEST_DB = 1.0
_VOICE_DB = 8.0  # Less above the noise than this, and a sound without a name isn't remarked on.
NOBODYS = (Reason.LEAK, Reason.ECHO, Reason.NOISE, Reason.FAINT)
"""Sounds that no player made, after which a call need be no louder to open the gate."""


@dataclass(frozen=True)
class Look:
    """What a sound is if it stops here."""

    said: Utterance
    patience: float = 0.0
    """How long a pause to sit through for more."""
    found: Found | None = None
    spots: Mapping[str, Spot] = field(default_factory=dict)
    """The call network's, if it was asked and the sound is no player's own."""


@dataclass
class _Following:
    sound: Sound
    check_at: int = _FIRST_CHECK
    paused: Look | None = None
    """The look at its last pause, which stands unless it goes on."""
    paused_at: int = 0


class WholeSound:
    """Follows one microphone's sounds, each until it has a name."""

    def __init__(
        self, finder: Finder, classifier: Classifier, judge: Judge | None, microphone: Microphone
    ) -> None:
        self._finder = finder
        self._classifier = classifier
        self._judge = judge
        self._longest, self._solo = round(microphone.longest * RATE), microphone.solo
        self._context = Context()
        self._following: _Following | None = None

    def named(self, sound: Sound, unnamed: Utterance) -> Look | None:
        """None while it is too soon to say."""
        self._following = self._following or _Following(sound)
        if not (look := self._decide(self._following, unnamed)):
            return None
        self._following = None
        ended = self._finder.gated - sound.last_loud >= PAUSE
        return replace(look, said=self._context.after(replace(look.said, ended=ended), sound))

    def admitted(self, said: Utterance) -> Utterance | None:
        """A further call with its caller's voice, or None if it has been counted already."""
        if self._judge:
            sound = self._finder.plain(said.channel - 1, said.onset)
            said = replace(said, voice=self._judge.judge(said, sound, LEAD_IN).voice)
        said = self._context.once(said)
        return said if said.candidates else None

    def _decide(self, following: _Following, unnamed: Utterance) -> Look | None:
        sound = following.sound
        quiet = self._finder.gated - sound.last_loud
        if following.paused and following.paused_at == sound.last_loud:
            return following.paused if quiet >= following.paused.patience * RATE else None
        if quiet >= PAUSE or sound.length > self._longest:
            look = following.paused = self._look(unnamed, sound, ended=True)
            following.paused_at = sound.last_loud
            return None if look.patience else look
        # An enrolled sound can be anything, so only its end tells it from talk.
        if sound.length >= following.check_at and not self._judge:
            following.check_at = sound.length + _NEXT_CHECK
            look = self._look(unnamed, sound, ended=False)
            said = look.said
            if said.reason in NOBODYS or any(
                c.certainty is Certainty.SURE for c in said.candidates
            ):
                return look
            if not look.patience and not said.command:
                return replace(look, said=replace(said, candidates=(), reason=Reason.TALK))
        return None

    def _look(self, said: Utterance, sound: Sound, *, ended: bool) -> Look:
        channel = said.channel - 1
        if self._finder.is_faint(channel, sound):
            return Look(replace(said, reason=Reason.FAINT))
        if sound.length < SHORTEST and not self._judge:
            return Look(replace(said, reason=Reason.TOO_SHORT))
        found = self._finder.look(channel, sound)
        if not found:
            return Look(replace(said, reason=Reason.LEAK))
        said = replace(said, onset=min(said.end, self._finder.seconds(found.onset)))
        if found.over_echo < _ECHO_ALONE_DB:
            return Look(replace(said, reason=Reason.ECHO))
        name, reason = self._name(found, sound, ended)
        said = replace(said, candidates=name.candidates, command=name.command, reason=reason)
        judged = said = replace(said, uh_uh=name.uh_uh)
        if self._judge:
            judged = self._judge.judge(said, self._finder.plain(channel, said.onset), LEAD_IN)
        tempered = self._context.tempered(judged, found, sound)
        if replace(judged, voice=None) != said:
            return Look(tempered)
        return Look(tempered, name.patience, found, name.spots)

    def _name(self, found: Found, sound: Sound, ended: bool) -> tuple[Name, Reason | None]:
        if not SHORTEST <= sound.length <= self._longest:
            return Name(), Reason.TOO_SHORT if sound.length < SHORTEST else Reason.TOO_LONG
        if found.clarity < _FAINTEST_DB:
            return Name(), Reason.NOISE
        doubt = self._context.doubt(found, sound)
        seconds = sound.length / RATE
        name = self._classifier.name(found.cleaned, seconds, doubt, ended=ended, solo=self._solo)
        if name.candidates or name.command:
            return name, None
        if not name.speech or (found.clarity < _VOICE_DB and not name.patience):
            return name, Reason.NOISE
        talk = sound.length > _FIRST_CHECK or self._context.talking(found, sound)
        return name, Reason.TALK if talk else Reason.NOT_UNDERSTOOD
