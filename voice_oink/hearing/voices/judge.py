"""Says who made a sound on a microphone, and whether it was one of their own sounds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import log

from voice_oink.block import Samples
from voice_oink.heard import Candidate, Certainty, Command, OneSound, Reason, Utterance
from voice_oink.hearing.recognise.acoustic import Network
from voice_oink.hearing.voices.features import Features, features_of
from voice_oink.hearing.voices.profile import NearestSound, Profile
from voice_oink.hearing.voices.takes import clearance
from voice_oink.hearing.voices.voice import ONE_SOUND, Voice

_RUSTLE_DB = 14.0  # Decibels above the room. Creaks and rustles are heard with less.
_SAME_SOUND = 0.15  # Gaps this close mean that two players have enrolled much the same sound.
_HALF_MISSING = 0.1  # What the lack of a syllable adds to a gap, at the least. A guess.
_COMMANDS = frozenset(Command)


@dataclass(frozen=True)
class _Telling:
    """How callers are told apart. Leads are the log of the next voice's gap over the nearest's."""

    per_octave: float
    to_credit: float
    to_punish: float


# Chosen on the benchmark's tuning speakers: see docs/voices.md.
_BY_THE_SAME_WORD = _Telling(per_octave=0.02, to_credit=0.025, to_punish=0.07)
# Another word's timbre says less, so pitch counts for more and leads must be wider.
_BY_ANOTHER_WORD = _Telling(per_octave=0.2, to_credit=0.055, to_punish=0.15)


class Judge:
    def __init__(self, voices: Sequence[Voice], network: Network | None, most: Certainty) -> None:
        """It is never surer of a sound than `most`."""
        self._most = most
        self._network = network
        self._players = [Profile(voice, network) for voice in voices]

    def judge(self, utterance: Utterance, sound: Samples, lead_in: int) -> Utterance:
        """Add what the voices know. `sound` starts `lead_in` samples before the onset."""
        return self._weigh(utterance, sound, lead_in).at_most(self._most)

    def is_half_said(self, sound: Samples, lead_in: int) -> bool:
        """Whether it is more like the first part of an own sound than like all of one."""
        players = [p for p in self._players if p.own and p.voice.one_sound is not OneSound.ANY]
        if not players:
            return False
        heard = features_of(sound, self._network, lead_in)
        whole, part = (
            max(filter(None, (p.match(heard, whole=way) for p in players)), key=lambda m: m.score)
            for way in (True, False)
        )
        if whole.near:
            return whole.gap - part.gap > _HALF_MISSING
        return (part.certainty or 0) > (whole.certainty or 0)

    def sure_caller(self, take: Samples) -> str | None:
        """Whose voice a take is in, if that is clear enough to punish them for it."""
        caller, most = self._caller(features_of(take, self._network), None, None)
        return caller.voice.name if caller and most is Certainty.SURE else None

    def _weigh(self, utterance: Utterance, sound: Samples, lead_in: int) -> Utterance:
        if len(self._players) == 1:
            utterance = replace(utterance, voice=self._players[0].voice.name)
        if utterance.reason is Reason.FAINT or len(sound) <= lead_in:
            return utterance
        if utterance.reason and clearance(sound, lead_in) < _RUSTLE_DB:
            return utterance
        heard = features_of(sound, self._network, lead_in)
        matches = {player: match for player in self._players if (match := player.match(heard))}
        counted = [match for match in matches.values() if _counts(match, utterance)]
        best = min(counted, key=lambda match: match.gap, default=None)
        caller, most = self._caller(heard, _word(utterance), best)
        if caller is None:
            return _with_match(utterance, best)
        if caller.voice.one_sound is OneSound.ANY:
            said = _as_any_sound(utterance, matches.get(caller))
        else:
            said = _with_match(utterance, _own(matches.get(caller), best, utterance))
        return replace(said.at_most(most), voice=caller.voice.name)

    def _caller(
        self, sound: Features, word: str | None, best: NearestSound | None
    ) -> tuple[Profile | None, Certainty]:
        """Whose voice it is, and the most that may hang on that."""
        if len(self._players) == 1:
            return self._players[0], Certainty.SURE
        known = [player for player in self._players if player.patterns]
        if len(known) < 2:
            return None, Certainty.POSSIBLE
        common = [label for label in known[0].patterns if all(label in p.patterns for p in known)]
        label = best.label if best else word
        telling = _BY_THE_SAME_WORD if label in common else _BY_ANOTHER_WORD
        # Anybody may say a usual word, but whoever alone has enrolled it would always be nearest.
        fair = common if word and label == word and label not in common else []
        gaps = {
            player: player.strangeness(sound, fair or player.patterns, telling.per_octave) + 1e-6
            for player in known
        }
        first, second = sorted(gaps, key=gaps.__getitem__)[:2]
        lead = log(gaps[second] / gaps[first])
        most = Certainty.SURE if lead >= telling.to_punish else Certainty.LIKELY
        return (first if lead >= telling.to_credit else None), most


def _word(utterance: Utterance) -> str | None:
    return utterance.candidates[0].call if utterance.candidates else utterance.command


def _trusted(utterance: Utterance) -> bool:
    """Whether the speech model heard a word that stands without knowing the cards."""
    likely = any(one.certainty >= Certainty.LIKELY for one in utterance.candidates)
    return likely or utterance.command is not None


def _counts(match: NearestSound, utterance: Utterance) -> bool:
    """Whether a match is good enough, given what else is known of the sound."""
    if match.certainty is None:
        return False
    if match.label in _COMMANDS:
        in_talk = utterance.reason is Reason.TALK
        return match.certainty >= (Certainty.SURE if in_talk else Certainty.LIKELY)
    if utterance.reason is Reason.TOO_LONG:
        return match.label == ONE_SOUND  # Held, to open the menu.
    if utterance.reason is Reason.TALK:
        return match.near  # A drawn-out sound passes for talk.
    return match.near or not _trusted(utterance)


def _own(
    match: NearestSound | None, best: NearestSound | None, utterance: Utterance
) -> NearestSound | None:
    """The caller's own match, which may be a poor take of a sound that another player shares."""
    if match is None or _counts(match, utterance):
        return match
    if best and best.label == match.label and match.gap < best.gap + _SAME_SOUND:
        return replace(best, certainty=Certainty.POSSIBLE)
    return None


def _with_match(utterance: Utterance, match: NearestSound | None) -> Utterance:
    """Weigh an own sound against what the speech model heard."""
    if match is None or match.certainty is None:
        return utterance
    certainty, word = match.certainty, _word(utterance)
    bare = replace(utterance, candidates=(), command=None, reason=None)
    if match.label == ONE_SOUND:
        return replace(bare, one_sound=certainty)
    if match.label in _COMMANDS:
        return replace(bare, command=Command(match.label))
    rivals, score = [one for one in utterance.candidates if one.call != match.label], match.score
    if word == match.label:
        certainty = max(certainty, utterance.candidates[0].certainty)
        score = max(score, utterance.candidates[0].score)
    elif _trusted(utterance) and (
        certainty < Certainty.SURE or any(r.score > score for r in rivals)
    ):
        certainty = Certainty.POSSIBLE  # The two disagree: either may win, and none punish.
    if certainty > Certainty.POSSIBLE:
        rivals = []
    others = (replace(one, certainty=Certainty.POSSIBLE) for one in rivals)
    return replace(bare, candidates=(Candidate(match.label, certainty, score), *others))


def _as_any_sound(utterance: Utterance, match: NearestSound | None) -> Utterance:
    """Everything but a command stands for the call that is due."""
    if match and match.label in _COMMANDS and _counts(match, utterance):
        return _with_match(utterance, match)
    if utterance.command:
        return utterance
    return replace(utterance, candidates=(), one_sound=Certainty.SURE, reason=None)
