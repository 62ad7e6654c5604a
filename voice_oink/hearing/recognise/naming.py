"""Names one whole sound: a call, a command or nothing, how surely, and whether to wait for more."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from voice_oink.block import Samples
from voice_oink.heard import Candidate, Command
from voice_oink.hearing.recognise.call_network import NAMES, UH_UH, Spot, spots_in
from voice_oink.hearing.recognise.evidence import Evidence, weights_for
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.hearing.recognise.rows import prepared, rows_of
from voice_oink.hearing.recognise.scorers import ABSENT, GrammarScorer, PhoneScorer, Spelling
from voice_oink.hearing.recognise.vocabulary import SPELLINGS, Vocabulary

_MAY_BE_HELD = -2.5  # Log odds of a call from the start of a sound that goes on.
_MONKEY = -1.5  # Log odds. A mistake costs only a cheer.
_NO_HURRY = -1.0  # About one good call in twenty is below this, and waits to see if talk follows.
_SYLLABLE = 0.16  # Seconds.
_LEAST_VOWEL, _VOWELLESS_FIT = 0.2, -7.0  # Below both, it is clatter. A hummed "moo" still fits.
_NO_CLATTER = 0.0  # Unless the call network gives a call better than even odds.

# The log chance that a sound is a phrase or its first part, and the seconds to wait for the rest.
_SURELY_BEGUN, _LONG_WAIT = -3.0, 0.36  # "Hee ... haw".
_MAYBE_BEGUN, _SHORT_WAIT = -10.0, 0.2  # Any longer, and a call after talk would join the talk.
_NEARLY_AS_LIKELY = 3.0  # A guess: another phrase that may have begun, within this, is waited for.


@dataclass(frozen=True)
class Name:
    candidates: tuple[Candidate, ...] = ()
    command: Command | None = None
    patience: float = 0.0
    """How long a pause to sit through, because more may follow that changes what it is."""
    speech: bool = True
    uh_uh: bool = False
    spots: Mapping[str, Spot] = field(default_factory=dict)
    """Where each call that the call network knows is likeliest."""


class Classifier:
    def __init__(self, recogniser: Recogniser, vocabulary: Vocabulary) -> None:
        self._calls = list(vocabulary.calls)
        self._commands = list(vocabulary.commands)
        self._network = recogniser.network
        phrases, count = vocabulary.phrases(recogniser.knows), len(self._calls + self._commands)
        # In one grammar, the commands' words crowd the calls out of Vosk's few hypotheses.
        self._call_grammar, self._command_grammar = (
            GrammarScorer(recogniser, [p for p in phrases if p.meaning in meanings], count)
            for meanings in (range(len(self._calls)), range(len(self._calls), count))
        )
        self._phones = self._network and PhoneScorer(phrases, count)
        self._unspelt = Spelling(np.zeros(count), np.zeros(count), np.full(count, _MAYBE_BEGUN), 1)
        self._unheard = np.full(count, ABSENT)
        spelt = self._phones.knows if self._phones else np.zeros(count, bool)
        self._weights = weights_for(self._calls, spelt)
        self.spots_calls = bool(self._network and set(self._calls) & set(NAMES))
        """Whether the call network can be run, and knows any of the calls."""

    def spots(self, sound: Samples, *, ended: bool) -> dict[str, Spot]:
        """Only the call network's word, on a stretch of talk."""
        assert self._network
        return self._wanted(spots_in(rows_of(self._network, prepared(sound, ended=ended))))

    def name(
        self, sound: Samples, seconds: float, doubt: float, *, ended: bool, solo: bool = False
    ) -> Name:
        """The sound was loud for `seconds`. `doubt` is the evidence against it from outside.

        A `solo` sound is known to be one person's.
        """
        sound = prepared(sound, ended=ended)
        spelling, spots = self._unspelt, {}
        if self._network and self._phones:
            rows = rows_of(self._network, sound)
            spelling, spots = self._phones.spell(rows), spots_in(rows) if self.spots_calls else {}
        odds = np.array([spots[call].opening if call in spots else np.nan for call in self._calls])
        likeliest = np.nanmax(odds, initial=-np.inf)
        uh_uh = UH_UH in spots and spots[UH_UH].odds > _MONKEY
        vowelless = spelling.vowel < _LEAST_VOWEL and spelling.fits.max() < _VOWELLESS_FIT
        if vowelless and likeliest < _NO_CLATTER:
            return Name(speech=False, uh_uh=uh_uh, spots=self._wanted(spots))
        evidence = Evidence(
            self._calls, self._weights, spelling, odds, seconds, doubt, solo, self._unheard
        )
        if evidence.call_turns_on_the_recogniser(ended=ended):
            evidence = evidence.given(self._call_grammar.margins(sound))
        if ended and evidence.command_turns_on_the_recogniser():
            evidence = evidence.given(self._command_grammar.margins(sound))
        if (at := evidence.command) is not None:
            longer = spelling.begun.max() > spelling.fits[at] - 1  # "Next" may become "next card".
            return Name((), self._commands[at - len(self._calls)], _SHORT_WAIT * longer)
        candidates = tuple(Candidate(self._calls[at], level) for at, level in evidence.candidates())
        patience = _patience(evidence, candidates, ended)
        if not ended and likeliest > _MAY_BE_HELD:
            patience = _LONG_WAIT
        uh_uh = uh_uh and spots[UH_UH].odds > likeliest
        return Name(candidates, None, patience, uh_uh=uh_uh, spots=self._wanted(spots))

    def _wanted(self, spots: Mapping[str, Spot]) -> dict[str, Spot]:
        return {call: spots[call] for call in self._calls if call in spots}


def _patience(evidence: Evidence, candidates: tuple[Candidate, ...], ended: bool) -> float:
    spelling, best = evidence.spelling, int(evidence.total.argmax())
    fit, begun = spelling.fits.max(), spelling.begun.max()
    if candidates and ended and evidence.total[best] - evidence.doubt > _NO_HURRY:
        # The hush in the middle of "people" is as long as a pause, and "hee" is nearly "peep".
        brief = evidence.seconds < _SYLLABLE and candidates[0].call in SPELLINGS
        other = np.delete(spelling.begun, best).max(initial=-np.inf) > fit - _NEARLY_AS_LIKELY
        return _SHORT_WAIT * bool(brief or other)
    if begun > max(_SURELY_BEGUN, fit - 0.1):
        return _LONG_WAIT
    return _SHORT_WAIT * bool(candidates or max(begun, fit) > _MAYBE_BEGUN)
