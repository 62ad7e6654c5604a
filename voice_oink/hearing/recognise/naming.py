"""Finds the calls and commands in a look at a sound, each with its odds."""

from collections.abc import Callable, Sequence

import numpy as np

from voice_oink.block import RATE
from voice_oink.heard import Certainty, Command
from voice_oink.hearing.detect.tape import Look
from voice_oink.hearing.dsp.layers import chance
from voice_oink.hearing.dsp.spectra import STEP
from voice_oink.hearing.recognise.cues import Cue, Proposal, Proposer
from voice_oink.hearing.recognise.decoys import DECOYS
from voice_oink.hearing.recognise.lexicon import ways_to_say
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.hearing.recognise.rows import prepared, rows_of
from voice_oink.hearing.recognise.scorer import (
    CLEARLY,
    JOINS,
    PAUSE,
    SAID,
    Spot,
    bars,
    odds_of,
)
from voice_oink.hearing.recognise.vocabulary import UH_UH, Phrase, Vocabulary

_LONG_HELD = round(1.2 * RATE)  # A call that has lasted this long will not turn into another.
_UNCONTESTED = 1.0  # Log odds at which a call waits for nothing else that may have begun.
# Log odds. Real people's long barks and hummed bleats pass for a moo, and no simulated ones do.
_MORE_FOR_A_PENALTY = {"moo": 0.7}
_MONKEY = -1.5  # The call network's log odds for "uh uh". A mistake costs only a cheer.

# These are for a recogniser alone. It drops hypotheses that are more than 2 behind the best.
_ALONE = 5.0  # The lead of a hypothesis that has no rival.
_LEADS = {Certainty.SURE: 4.0, Certainty.LIKELY: 1.7, Certainty.POSSIBLE: -1.7}  # Guesses.
_LONGEST_COMMAND = round(1.3 * RATE)  # A guess at how long a sound may still become a command.


def namer_for(recogniser: Recogniser, vocabulary: Vocabulary) -> Callable[[Look], list[Spot]]:
    """The networks name all that they can, and the recogniser's own decoder names the rest."""
    phrases = vocabulary.phrases(recogniser.knows)
    ways = ways_to_say({phrase.text for phrase in phrases}) if recogniser.network else {}
    spelt = {phrase.meaning for phrase in phrases if phrase.text in ways}
    namers = []
    if (network := recogniser.network) and spelt:
        proposer = Proposer([p for p in phrases if p.meaning in spelt])

        def by_networks(look: Look) -> list[Spot]:
            rows = rows_of(network, prepared(look.cleaned, ended=look.ended))
            return weighed(look, proposer.proposals(look, rows))

        namers.append(by_networks)
    # In one grammar, the commands' words crowd the calls out of Vosk's few hypotheses.
    for commands in (False, True):
        rest = [p for p in phrases if isinstance(p.meaning, Command) == commands]
        if recogniser.hears_words and (rest := [p for p in rest if p.meaning not in spelt]):
            namers.append(_Grammar(recogniser, rest).spots)
    return lambda look: [spot for namer in namers for spot in namer(look)]


def weighed(look: Look, proposals: Sequence[Proposal]) -> list[Spot]:
    contested = sum(one.under_way for one in proposals) > 1
    spots = [spot for one in proposals if (spot := _spot(look, one, contested))]
    if any(spot.meaning == UH_UH for spot in spots):
        return [spot for spot in spots if spot.certainty is not Certainty.POSSIBLE]
    return spots


def _spot(look: Look, proposal: Proposal, contested: bool) -> Spot | None:
    meaning, start, end = proposal.meaning, proposal.start, proposal.end
    if meaning == UH_UH:
        return Spot(UH_UH, start, end) if proposal.cues[Cue.PEAK] > _MONKEY else None
    odds, after = odds_of(proposal.cues).tolist(), look.now - end
    own = proposal.cues[Cue.OWNERSHIP] > (bars().beside_absent if look.away else bars().own_call)
    certainty = _certainty(proposal, odds) if own else None
    resembles = own and odds[SAID] > bars().resembles
    under_way = proposal.under_way and after < JOINS + STEP
    if not (certainty or under_way or resembles):
        return None
    # A call may turn out to be another: a hum may become a bleat, and a "hee" may get its "haw".
    if not look.ended and after <= PAUSE:
        quick = (certainty or 0) >= (
            Certainty.SURE if end - start < _LONG_HELD else Certainty.LIKELY
        )
    else:
        quick = odds[SAID] > (_UNCONTESTED if contested or not look.ended else bars().quick)
    ready = bool(certainty) and (after > JOINS or (quick and not isinstance(meaning, Command)))
    score = float(chance(odds[SAID]))
    half = proposal.half_said and isinstance(meaning, Command)
    return Spot(meaning, start, end, score, certainty, ready, under_way, resembles, half)


def _certainty(proposal: Proposal, odds: Sequence[float]) -> Certainty | None:
    if isinstance(proposal.meaning, Command):
        return Certainty.LIKELY if odds[SAID] > bars().command else None
    if odds[SAID] > (bars().amid_talk if proposal.amid_talk else bars().likely):
        clear = odds[CLEARLY] > bars().sure + _MORE_FOR_A_PENALTY.get(proposal.meaning, 0)
        return Certainty.SURE if clear and proposal.agreed else Certainty.LIKELY
    return Certainty.POSSIBLE if odds[SAID] > bars().possible else None


class _Grammar:
    """Lets the recogniser choose among some phrases and everyday words, for a whole sound."""

    def __init__(self, recogniser: Recogniser, phrases: Sequence[Phrase]) -> None:
        self._meanings = {phrase.text: phrase.meaning for phrase in phrases}
        decoys = [word for word in DECOYS if word not in self._meanings and recogniser.knows(word)]
        self._decode = recogniser.decoder({p.text: p.weight for p in phrases if p.weight}, decoys)

    def spots(self, look: Look) -> list[Spot]:
        start, end = look.onset, look.end
        if start is None:
            return []
        waiting = [Spot("", start, end, under_way=True)] if end - start < _LONGEST_COMMAND else []
        if not look.ended:
            return waiting
        scores: dict[str | None, float] = {}
        for hypothesis in self._decode(prepared(look.cleaned)):
            scores.setdefault(self._meanings.get(hypothesis.text), hypothesis.score)
        in_talk = look.follows_talk(start, end)
        spots = []
        for meaning, score in scores.items():
            rivals = (rival for other, rival in scores.items() if other != meaning)
            lead = min(score - max(rivals, default=-np.inf), _ALONE) - 2 * in_talk
            level = next((level for level, least in _LEADS.items() if lead > least), None)
            least = Certainty.LIKELY if isinstance(meaning, Command) else Certainty.POSSIBLE
            if meaning and level and level >= least:
                score = float(chance(lead - _LEADS[Certainty.LIKELY]))
                spots.append(Spot(meaning, start, end, score, level, level is Certainty.SURE))
        return spots or waiting
