"""Names one sound: a call, a command or nothing, and how surely."""

from dataclasses import dataclass

import numpy as np

from voice_oink.block import Samples
from voice_oink.heard import Candidate, Certainty, Command
from voice_oink.hearing.phonetic import prepared
from voice_oink.hearing.recogniser import Recogniser
from voice_oink.hearing.vocabulary import SPELLINGS, Vocabulary
from voice_oink.hearing.witnesses import ABSENT, ALONE, Scores, Speller, Spelling, Spotter

_BARS = {Certainty.SURE: 6.0, Certainty.LIKELY: 0.8, Certainty.POSSIBLE: -4.3}
_COMMAND_BAR = 2.0
_RIVAL_GAP = 2.0
_NO_HURRY = -2.2
_MAY_GO_ON = -7.0
_SURE_SPELLING = 10.0
_LEAST_VOWEL = 0.12

# The weights of the second check's fit and margin, of Vosk's margin, and a constant.
_TRAINED = (0.3, 1.0, 1.0, 0.0)
_UNTRAINED = (0.1, 0.25, 1.0, 1.5)
_VOSK_ALONE = (0.0, 0.0, 1.5, -1.0)


@dataclass(frozen=True)
class Name:
    candidates: tuple[Candidate, ...] = ()
    command: Command | None = None
    unfinished: bool = False
    """It is in doubt, and could be the first part of a call or a command."""
    speech: bool = True


class Namer:
    def __init__(self, recogniser: Recogniser, vocabulary: Vocabulary) -> None:
        self._calls = list(vocabulary.calls)
        self._commands = list(vocabulary.commands)
        meanings = [*self._calls, *self._commands]
        phrases, count = vocabulary.phrases(recogniser.knows), len(meanings)
        self._spotter = Spotter(recogniser, phrases, count)
        self._speller = recogniser.network and Speller(recogniser.network, phrases, count)
        self._unspelt = Spelling(np.zeros(count), np.zeros(count), 0.0, 1.0)
        self._weights = np.array([_TRAINED if m in SPELLINGS else _UNTRAINED for m in meanings])
        self._weights[~self._speller.knows if self._speller else slice(None)] = _VOSK_ALONE

    def name(self, sound: Samples, doubt: float, *, ended: bool = True) -> Name:
        """`doubt` is the evidence against it being a call that comes from outside the sound."""
        sound = prepared(sound, ended=ended)
        spelling = self._speller.spell(sound) if self._speller else self._unspelt
        fit, margin, spotted, constant = self._weights.T
        spelt = fit * spelling.fits + margin * np.minimum(spelling.margins, _SURE_SPELLING)
        if spelling.vowel < _LEAST_VOWEL and spelling.fits.max() < _MAY_GO_ON:
            return Name(speech=False)
        evidence = spelt + constant - doubt
        # Most talk ends here: not even the best that Vosk could say would make a call of it.
        if (evidence + spotted * ALONE > self._bars(ended)).any():
            evidence += spotted * self._spotter.margins(sound)
        else:
            evidence += spotted * ABSENT
        best = int(np.argmax(evidence))
        if best >= len(self._calls) and evidence[best] > _COMMAND_BAR:
            return Name(command=self._commands[best - len(self._calls)])
        candidates = self._candidates(evidence)
        may_go_on = bool(candidates) or max(spelling.begun, spelling.fits.max()) > _MAY_GO_ON
        return Name(candidates, None, may_go_on and not (ended and evidence[best] > _NO_HURRY))

    def _bars(self, ended: bool) -> Scores:
        """The least evidence that is of any use. A sound that goes on can only be a sure call."""
        call = _BARS[Certainty.POSSIBLE if ended else Certainty.SURE]
        command = _COMMAND_BAR if ended else np.inf
        return np.array([call] * len(self._calls) + [command] * len(self._commands))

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
