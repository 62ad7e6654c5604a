"""Names one sound: a call, a command or nothing, and how surely."""

from dataclasses import dataclass

import numpy as np

from voice_oink.block import Samples
from voice_oink.heard import Candidate, Certainty, Command
from voice_oink.hearing.phonetic import prepared
from voice_oink.hearing.recogniser import Recogniser
from voice_oink.hearing.vocabulary import SPELLINGS, Vocabulary
from voice_oink.hearing.witnesses import ABSENT, ALONE, Scores, Speller, Spelling, Spotter

# Evidence is a weighted sum: the second check's fit and margin, Vosk's margin, and a constant.
_CALL = (0.3, 1.0, 1.0, 0.0)
_OTHER_WORD = (0.12, 0.1, 1.0, 1.7)  # On real words that it wasn't taught, the check is weaker.
_COMMAND = (0.45, 0.3, 0.6, 4.0)  # Vosk alone hears "undo that" and "save that" in talk.
_VOSK_ALONE = (0.0, 0.0, 1.5, -1.0)
_WIDEST_MARGIN = 10.0

# On tuning speakers whom the check hadn't met, about 50 pieces of talk an hour reached POSSIBLE,
# of which one in thirty is the call that is due; about 5 reached LIKELY, and none SURE.
_BARS = {Certainty.SURE: 6.0, Certainty.LIKELY: 0.8, Certainty.POSSIBLE: -4.3}
_COMMAND_BAR = 2.0
_RIVAL_GAP = 2.0
_NO_HURRY = -2.2  # About one good call in twenty is below this, and waits to see if talk follows.
_LEAST_VOWEL, _VOWELLESS_FIT = 0.12, -7.0  # Below both, it is clatter. A hummed "moo" still fits.

# The log chance that a sound is a phrase or its first part, and the seconds to wait for the rest.
_SURELY_BEGUN, _LONG_WAIT = -3.0, 0.36  # "Hee ... haw".
_MAYBE_BEGUN, _SHORT_WAIT = -10.0, 0.2  # Any longer, and a call after talk would join the talk.


@dataclass(frozen=True)
class Name:
    candidates: tuple[Candidate, ...] = ()
    command: Command | None = None
    patience: float = 0.0
    """How long a pause to sit through, because more may follow that changes what it is."""
    speech: bool = True


class Namer:
    def __init__(self, recogniser: Recogniser, vocabulary: Vocabulary) -> None:
        self._calls = list(vocabulary.calls)
        self._commands = list(vocabulary.commands)
        phrases, count = vocabulary.phrases(recogniser.knows), len(self._calls + self._commands)
        self._spotter = Spotter(recogniser, phrases, count)
        self._speller = recogniser.network and Speller(recogniser.network, phrases, count)
        self._unspelt = Spelling(np.zeros(count), np.zeros(count), _MAYBE_BEGUN, 1.0)
        weights = [_CALL if call in SPELLINGS else _OTHER_WORD for call in self._calls]
        self._weights = np.array(weights + [_COMMAND] * len(self._commands))
        self._weights[~self._speller.knows if self._speller else slice(None)] = _VOSK_ALONE

    def name(self, sound: Samples, doubt: float, *, ended: bool, brief: bool) -> Name:
        """`doubt` is the evidence against it being a call that comes from outside the sound.

        A `brief` sound is no longer than a syllable of talk.
        """
        sound = prepared(sound, ended=ended)
        spelling = self._speller.spell(sound) if self._speller else self._unspelt
        wordlike = max(spelling.begun, spelling.fits.max()) > _MAYBE_BEGUN
        if spelling.vowel < _LEAST_VOWEL and spelling.fits.max() < _VOWELLESS_FIT:
            return Name(speech=False)
        evidence = self._evidence(sound, spelling, doubt, ended)
        best = int(np.argmax(evidence))
        if best >= len(self._calls) and evidence[best] > _COMMAND_BAR:
            longer = spelling.begun > spelling.fits[best] - 1  # "Next" may become "next card".
            return Name((), self._commands[best - len(self._calls)], _SHORT_WAIT * longer)
        candidates = self._candidates(evidence)
        if candidates and ended and evidence[best] > _NO_HURRY:
            # The hush in the middle of "people" is as long as a pause.
            hasty = brief and candidates[0].call in SPELLINGS
            return Name(candidates, None, _SHORT_WAIT * hasty)
        if spelling.begun > max(_SURELY_BEGUN, spelling.fits.max() - 0.1):
            return Name(candidates, None, _LONG_WAIT)
        return Name(candidates, None, _SHORT_WAIT * bool(candidates or wordlike))

    def _evidence(self, sound: Samples, spelling: Spelling, doubt: float, ended: bool) -> Scores:
        fit, margin, spotted, constant = self._weights.T
        spelt = fit * spelling.fits + margin * np.minimum(spelling.margins, _WIDEST_MARGIN)
        evidence: Scores = spelt + constant - doubt
        # A sound that is still going on is of use only as a sure call.
        call = _BARS[Certainty.POSSIBLE if ended else Certainty.SURE]
        bars = [call] * len(self._calls) + [_COMMAND_BAR if ended else np.inf] * len(self._commands)
        # Most talk ends here: not even the best that Vosk could say would make anything of it.
        hopeful = (evidence + spotted * ALONE > bars).any()
        evidence += spotted * (self._spotter.margins(sound) if hopeful else ABSENT)
        return evidence

    def _candidates(self, evidence: Scores) -> tuple[Candidate, ...]:
        """Calls that are nearly as likely as each other may each win, and none is punished."""
        least = max(_BARS[Certainty.POSSIBLE], evidence.max() - _RIVAL_GAP)
        calls = evidence[: len(self._calls)]
        order = [at for at in np.argsort(-calls) if calls[at] > least]
        if not order:
            return ()
        certainty = next(level for level, bar in _BARS.items() if calls[order[0]] > bar)
        if len(order) > 1:
            ahead = calls[order[0]] - calls[order[1]] > _RIVAL_GAP / 3
            certainty = min(certainty, Certainty.LIKELY if ahead else Certainty.POSSIBLE)
        rivals = (Candidate(self._calls[at], Certainty.POSSIBLE) for at in order[1:])
        return Candidate(self._calls[order[0]], certainty), *rivals
