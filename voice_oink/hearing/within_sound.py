"""The game's namer: each sound whole, and then the calls that the call network hears within it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import inf, log10

from voice_oink.block import RATE, Samples
from voice_oink.heard import Candidate, Certainty, Reason, Utterance
from voice_oink.hearing.detect.finder import Chunk, Finder
from voice_oink.hearing.detect.gate import Sound
from voice_oink.hearing.detect.isolation import Found
from voice_oink.hearing.detect.onset import steepest_rise
from voice_oink.hearing.dsp.spectra import CHUNK, SILENCE
from voice_oink.hearing.namer import Microphone, Named, Namer
from voice_oink.hearing.recognise.call_network import Spot
from voice_oink.hearing.recognise.context import is_plain
from voice_oink.hearing.recognise.naming import Classifier
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.hearing.recognise.rows import ROW
from voice_oink.hearing.recognise.vocabulary import Vocabulary
from voice_oink.hearing.voices.judge import Judge
from voice_oink.hearing.whole_sound import PAUSE, Look, WholeSound

# Log odds, set on the held-back speakers: see docs/hearing.md.
_WINS_WITHIN, _LIKELY_WITHIN = 1.0, 5.0
_WINS_BESIDE = -1.0  # Two calls mask each other, and are unlikely to be talk.
# A call is louder than the talk before it, and a sentence trails off. Set on the same speakers.
_ODDS_A_DECIBEL, _SOFTEST_DB, _LOUDEST_DB = 0.4, -5.0, 2.0
_SOME_TALK = round(0.2 * RATE)  # About a syllable: any less before a call is its own start.
_UNDER_WAY = -2.5  # Above this at the end of a look, a call may have begun, and is heard out.
_TO_THE_END = round(0.09 * RATE)  # A call that lasts to within three rows of now may go on.
# A guess. Each look costs a run of Vosk's network, and holds a key's or a bot's verdict back.
_LOOK_EVERY = round(0.6 * RATE)
_HEARD_AGAIN = round(0.3 * RATE)  # A call that began later than this ago may not show yet.
_SPOKEN = (None, Reason.TALK, Reason.NOT_UNDERSTOOD, Reason.TOO_LONG, Reason.REPEAT)
"""What a sound that may hold a further call was taken for."""


@dataclass
class _LastCall:
    """Shared by a table's namers. A call's verdict waits for the talkers, so they look at once."""

    named_at: int = 0


@dataclass
class _Talk:
    """A sound that has had its name, and goes on."""

    sound: Sound
    looked: int
    since: int
    """No call that is still to be named began before this sample."""
    peak: float = 0.0
    """Its greatest power before then."""

    def emphasis(self, found: Found, spot: Spot) -> float:
        """What a call's loudness, against the talk before it, adds to its log odds."""
        if found.start + spot.start - self.sound.first_loud < _SOME_TALK:
            return 0.0
        before = max(self.peak, _peak_of(found.cleaned[: max(0, spot.start - ROW)]))
        decibels = 10 * log10(_peak_of(found.cleaned[spot.start : spot.end]) / before)
        return _ODDS_A_DECIBEL * min(max(decibels, _SOFTEST_DB), _LOUDEST_DB)


def _peak_of(samples: Samples) -> float:
    rows = samples[: len(samples) // ROW * ROW].reshape(-1, ROW)
    return float((rows**2).mean(axis=1).max(initial=SILENCE))


class WithinSoundNamer:
    """Also finds a call that follows talk in one breath, or shares its sound with another voice.

    Such a call may win, but is never punished: only one scorer has heard it.
    """

    def __init__(
        self,
        finder: Finder,
        classifier: Classifier,
        judge: Judge | None,
        microphone: Microphone,
        last_call: _LastCall,
    ) -> None:
        self._finder, self._classifier, self._last_call = finder, classifier, last_call
        self._whole = WholeSound(finder, classifier, judge, microphone)
        self._solo, self._longest = microphone.solo, round(microphone.longest * RATE)
        self._talk: _Talk | None = None
        self._awaited: Sound | None = None

    @property
    def settled(self) -> float:
        since = [self._talk.since] if self._talk else []
        since += [self._awaited.first_loud] if self._awaited else []
        return self._finder.seconds(min(since)) if since else inf

    def feed(self, chunk: Chunk, unnamed: Utterance | None) -> Iterator[Named]:
        # The first half second's chunks come all at once, and one look at them is enough.
        if chunk.start + CHUNK < self._finder.gated:
            return
        sound = self._finder.gates[chunk.channel].sound
        self._awaited = sound if unnamed else None
        named = self._listen_on(chunk.channel, self._talk) if self._talk else []
        if sound and unnamed and (look := self._whole.named(sound, unnamed)):
            self._awaited = None
            named += self._with_further(look, sound)
        if any(each.said.candidates or each.said.one_sound for each in named):
            self._last_call.named_at = self._finder.gated
        yield from named

    def _with_further(self, look: Look, sound: Sound) -> list[Named]:
        said = look.said
        if said.reason not in _SPOKEN or not look.found or not self._classifier.spots_calls:
            return [Named(said)]
        talk = _Talk(sound, 0, sound.first_loud)
        if not said.ended and said.reason in (Reason.TALK, Reason.TOO_LONG):
            self._talk = talk
        called = said.candidates and said.candidates[0].certainty >= Certainty.LIKELY
        if said.command or not look.spots or (self._solo and called):
            return [Named(said)]
        named = {candidate.call for candidate in said.candidates}
        spots = {call: spot for call, spot in look.spots.items() if call not in named}
        further = self._further(said.channel - 1, talk, look.found, spots, bool(named))
        if further and not self._solo:  # Either voice may have been taken for the other.
            said = said.at_most(Certainty.LIKELY)
        return [Named(said), *further]

    def _listen_on(self, channel: int, talk: _Talk) -> list[Named]:
        now, sound = self._finder.gated, talk.sound
        paused = now - sound.last_loud >= PAUSE
        if paused or self._finder.gates[channel].sound not in (sound, None):
            self._talk = None
        elif now - talk.looked < _LOOK_EVERY and self._last_call.named_at <= talk.looked:
            return []
        talk.since = max(talk.since, now - self._longest)
        found = sound.last_loud > talk.since and self._finder.look(channel, sound.part(talk.since))
        if not found:
            talk.looked, talk.since = now, max(talk.since, now - _HEARD_AGAIN)
            return []
        spots = self._classifier.spots(found.cleaned, ended=paused)
        return self._further(channel, talk, found, spots, beside_a_call=False)

    def _further(
        self,
        channel: int,
        talk: _Talk,
        found: Found,
        spots: Mapping[str, Spot],
        beside_a_call: bool,
    ) -> list[Named]:
        """The calls that have ended since the last look. One that goes on is left for the next."""
        now, further = self._finder.gated, list[Named]()
        since, going_on = now - _HEARD_AGAIN, self._talk is talk
        for call, spot in sorted(spots.items(), key=lambda each: each[1].start):
            bar = _WINS_BESIDE if beside_a_call else _WINS_WITHIN - talk.emphasis(found, spot)
            if going_on and found.start + spot.end > now - _TO_THE_END:
                if spot.odds > _UNDER_WAY:
                    since = min(since, found.start + spot.start - CHUNK)
            elif spot.odds > bar and not (self._solo and further):
                said = self._as_call(channel, call, spot, found, talk)
                further += [Named(said, further=True)] if said else []
        talk.looked, talk.since = now, max(talk.since, since)
        talk.peak = max(talk.peak, _peak_of(found.cleaned[: max(0, talk.since - found.start)]))
        return further

    def _as_call(
        self, channel: int, call: str, spot: Spot, found: Found, talk: _Talk
    ) -> Utterance | None:
        """None if it is a neighbour's or the announcer's, heard during this player's talk."""
        finder = self._finder
        onset = max(found.start + steepest_rise(found.cleaned, spot.start), talk.since)
        end = min(max(found.start + spot.end, onset + PAUSE), talk.sound.last_loud)
        if onset >= end:
            return None
        part = talk.sound.part(onset, end)
        own = finder.look(channel, part)
        if not own or part.owner_unknown or not is_plain(own):
            return None
        certainty = Certainty.LIKELY if spot.odds > _LIKELY_WITHIN else Certainty.POSSIBLE
        times = finder.seconds(onset), finder.seconds(end), 0.0
        return self._whole.admitted(
            Utterance(0, channel + 1, *times, (Candidate(call, certainty),))
        )


def namers_for(
    recogniser: Recogniser, words: Vocabulary, microphones: Sequence[Microphone], finder: Finder
) -> list[Namer]:
    classifier, last_call = Classifier(recogniser, words), _LastCall()
    # With no recogniser, talk and unenrolled calls can't be ruled out, so no sound is punished.
    most = Certainty.SURE if recogniser.hears_words else Certainty.LIKELY
    judges = (Judge(m.voices, recogniser.network, most) if m.voices else None for m in microphones)
    return [
        WithinSoundNamer(finder, classifier, judge, microphone, last_call)
        for judge, microphone in zip(judges, microphones, strict=True)
    ]
