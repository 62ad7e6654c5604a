"""Proposes the stretches of a look that may be a call or a command, with the cues to each.

Two small networks read the hidden layers of Vosk's own. The call network was taught the calls as
people act them, and gives the odds of each for every 30 ms. The phone network hears speech sounds,
from which any word can be spelt. The table network has already said whose sound it is.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np

from voice_oink.block import RATE
from voice_oink.heard import Command
from voice_oink.hearing.detect.tape import CONTEXT, Look
from voice_oink.hearing.dsp.layers import Weights, outputs, weights_in
from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.dsp.spectra import STEP
from voice_oink.hearing.recognise.phonetic import Speller, Spelling, phones_from
from voice_oink.hearing.recognise.rows import ROW
from voice_oink.hearing.recognise.vocabulary import SPELLINGS, UH_UH, Phrase

DRILLED = (*SPELLINGS, UH_UH)
"""The call network's outputs. Its weights hold more, for training's probe words."""
CALL_DILATIONS = (1, 2, 4, 8, 16, 1)  # It sees a second each way: all of a held call.
POOLED = 3  # Rows over which a call's odds are averaged, so that one odd row counts for little.
_FALL = 3.0  # A call lasts while its log odds are within this of their peak, or above even.
# Below the first of each pair a stretch isn't worth scoring. Above the second it is waited for.
_FAINTEST_ODDS, _UNDER_WAY = -5.5, -2.5  # The call network's.
_WORST_FIT, _MAY_HAVE_BEGUN = -22.0, -9.0  # The phone network's.
_FAINTEST_IN_TALK = -3.0  # In place of the first, where a look begins in mid-sound.
_HALF_SAID = -3.0  # A hum or a click stays below this for every command.
_LEAD_ALONE = 1.0  # Odds of 35 to 1 over the next word. With less, "down" can be a sure "no".
_SOME_TALK = 0.4  # The cues are roots of seconds, so this is a syllable.
_LATEST_ONSET = 8 * ROW  # After its stretch begins. A later one is the call's repeat.
_QUIET_ROWS = 4  # Rows of quiet that are spelt with a stretch on each side.


class Cue(IntEnum):
    """The scorer's inputs."""

    DRILLED = 0
    COMMAND = auto()
    PHONES = auto()
    PEAK = auto()  # This and the next two are the call network's.
    MEAN = auto()
    RIVAL = auto()
    FIT = auto()  # The phone network's, for the stretch and then for the whole look.
    LEAD = auto()
    WHOLE_FIT = auto()
    WHOLE_LEAD = auto()
    VOSKS_FIT = auto()  # By Vosk's own phones, which learnt from real people alone.
    VOSKS_LEAD = auto()
    OTHER_BEGUN = auto()
    ONSET = auto()  # The table network's chance that a sound began where the stretch does.
    BEFORE_ITS_NAME = auto()  # How long before the call network heard it.
    ONE_PITCH = auto()  # How well one pitch explains it. Two voices have two.
    SECONDS = auto()
    ENDED = auto()
    QUIET_AFTER = auto()
    SOLO = auto()
    AWAY = auto()
    COMPANY = auto()
    OWNERSHIP = auto()
    SOUNDING = auto()
    VOICE = auto()
    KEPT = auto()  # The share of the microphone's power that is this player's.
    CLARITY = auto()
    EMPHASIS = auto()  # How much louder it is than what came just before.
    TALK_JUST_BEFORE = auto()
    TALK_BEFORE = auto()
    TALK_LATELY = auto()
    TALK_AFTER = auto()


@dataclass(frozen=True)
class Proposal:
    meaning: str
    start: int
    end: int
    cues: Matrix
    under_way: bool
    """Whether it is likely enough, or may become so, to be waited for."""
    half_said: bool = False
    """Whether the sound so far plainly spells its first part."""

    @property
    def amid_talk(self) -> bool:
        return bool(self.cues[[Cue.TALK_BEFORE, Cue.TALK_AFTER]].max() > _SOME_TALK)

    @property
    def agreed(self) -> bool:
        """Whether both networks name it. Of a word that only one knows, that one must be plain."""
        peak, rival, lead = self.cues[[Cue.PEAK, Cue.RIVAL, Cue.LEAD]]
        if not self.cues[Cue.DRILLED]:
            return bool(lead > _LEAD_ALONE)
        return bool(lead > 0 and peak > max(rival, 0))


def call_odds(rows: Matrix, weights: Weights) -> Matrix:
    """Shaped (rows, outputs)."""
    odds = outputs(rows, weights, CALL_DILATIONS)
    wide = odds.take(range(-(POOLED // 2), len(odds) + POOLED // 2), axis=0, mode="clip")
    return np.asarray(sum(wide[at : at + len(odds)] for at in range(POOLED)) / POOLED)


class Proposer:
    def __init__(
        self,
        phrases: Sequence[Phrase],
        weights: tuple[Weights, Weights] | None = None,
        drilled: Sequence[str] = DRILLED,
    ) -> None:
        """Training passes its own `weights` for the call and phone networks."""
        self._speller = Speller(phrases)
        self._calls, self._phones = weights or map(
            weights_in, ("recognise/calls.npz", "recognise/phonetic.npz")
        )
        meanings = self._speller.meanings
        self._columns = {name: at for at, name in enumerate(drilled) if name in meanings}
        self._monkey = drilled.index(UH_UH) if UH_UH in drilled else None

    def proposals(self, look: Look, rows: Matrix) -> list[Proposal]:
        odds = call_odds(rows, self._calls) if self._columns else np.zeros((len(rows), 0), "f4")
        proposals = list(self._monkeys(look, odds))
        faintest = _FAINTEST_IN_TALK if look.onset is None else _FAINTEST_ODDS
        if look.onset is None and not (odds[:, [*self._columns.values()]] > faintest).any():
            return proposals  # It is the middle of talk, which there is no need to spell.
        phones = phones_from(rows, self._phones)
        whole = self._speller.spell(phones)
        stretches = _Stretches(look, self._speller, phones, whole)
        for at, meaning in enumerate(self._speller.meanings):
            column = self._columns.get(meaning)
            peak = -np.inf if column is None else odds[:, column].max()
            begun = look.onset is not None and whole.begun[at] > _MAY_HAVE_BEGUN
            if column is not None and peak > faintest:
                first, last = _stretch(odds[:, column])
            elif look.onset is not None and (begun or whole.fits[0, at] > _WORST_FIT):
                first = min((look.onset - look.start) // ROW, len(rows) - 1)
                last = max((look.end - look.start) // ROW, first + 1)
            else:
                continue
            start, end, cues = stretches.timed(at, first, last)
            if column is not None:
                _drilled(cues, odds[first:last], column)
            cues[Cue.ONE_PITCH] = rows[first:last, -1].mean()
            cues[Cue.COMMAND] = isinstance(meaning, Command)
            cues[Cue.PHONES] = self._speller.phones[at]
            waits, plainly = bool(peak > _UNDER_WAY or begun), bool(whole.begun[at] > _HALF_SAID)
            proposals.append(Proposal(meaning, start, end, cues, waits, plainly))
        return proposals

    def _monkeys(self, look: Look, odds: Matrix) -> Iterator[Proposal]:
        if odds.size and odds.max(axis=0)[: len(DRILLED)].argmax() == self._monkey:
            cues = np.zeros(len(Cue), np.float32)
            cues[Cue.PEAK] = odds[:, self._monkey].max()
            yield Proposal(UH_UH, look.start, look.end, cues, False)


class _Stretches:
    """Gives the start, end and cues of some rows of a look, for the meaning at a place."""

    def __init__(self, look: Look, speller: Speller, phones: Matrix, whole: Spelling) -> None:
        self._look, self._speller, self._phones, self._whole = look, speller, phones, whole
        self._timed: dict[tuple[int, int], tuple[int, int, Matrix, Spelling]] = {}

    def timed(self, at: int, first: int, last: int) -> tuple[int, int, Matrix]:
        """From the table network's onset. Many meanings share a stretch, so each is kept."""
        if (first, last) not in self._timed:
            self._timed[first, last] = self._measured(first, last)
        start, end, shared, spelling = self._timed[first, last]
        _spelt(cues := shared.copy(), spelling, self._whole, at)
        return start, end, cues

    def _measured(self, first: int, last: int) -> tuple[int, int, Matrix, Spelling]:
        look, cues = self._look, np.zeros(len(Cue), np.float32)
        start, end = _timed(cues, look, first, last)
        _heard(cues, look, start, end)
        if look.onset is not None and max(start - look.onset, look.end - end) < _QUIET_ROWS * ROW:
            return start, end, cues, self._whole
        part = slice(max((start - look.start) // ROW - _QUIET_ROWS, 0), last + _QUIET_ROWS)
        return start, end, cues, self._speller.spell(self._phones[:, part])


def _stretch(odds: Matrix) -> tuple[int, int]:
    peak = float(odds.max())
    inside = np.flatnonzero(odds >= min(peak - _FALL / 2, max(peak - _FALL, 0)))
    return int(inside[0]), int(inside[-1]) + 1


def _timed(cues: Matrix, look: Look, first: int, last: int) -> tuple[int, int]:
    """A stretch of rows, as samples from the onset that the table network finds for it."""
    start = look.start + first * ROW
    end = max(min(look.start + last * ROW, look.end + ROW), start + ROW)
    onset = look.began(start, min(end - ROW // 2, start + _LATEST_ONSET))
    cues[Cue.ONSET], cues[Cue.BEFORE_ITS_NAME] = (
        np.log(onset.chance + 0.01),
        (start - onset.at) / RATE,
    )
    return min(onset.at, end - ROW), end


def _drilled(cues: Matrix, odds: Matrix, column: int) -> None:
    rivals = [at for at in range(len(DRILLED)) if at != column]
    cues[Cue.DRILLED], cues[Cue.RIVAL] = 1, max(odds[:, rivals].max(), -12)
    cues[[Cue.PEAK, Cue.MEAN]] = np.maximum([odds[:, column].max(), odds[:, column].mean()], -12)


def _spelt(cues: Matrix, stretch: Spelling, whole: Spelling, at: int) -> None:
    """On a log scale, since the difference between bad and worse says little."""
    values = [*stretch.fits[:, at], *stretch.leads[:, at], whole.fits[0, at], whole.leads[0, at]]
    values.append(np.delete(whole.begun, at).max(initial=-99) - whole.fits[0, at])
    order = [Cue.FIT, Cue.VOSKS_FIT, Cue.LEAD, Cue.VOSKS_LEAD, Cue.WHOLE_FIT, Cue.WHOLE_LEAD]
    cues[[*order, Cue.OTHER_BEGUN]] = np.arcsinh(np.clip(values, -80, 30) / 3)


def _heard(cues: Matrix, look: Look, start: int, end: int) -> None:
    steps, level, before = look.steps(start, end), look.level(start, end), start - 3 * STEP
    kept = np.square(look.cleaned[start - look.start : end - look.start]).sum() / STEP
    around = np.sort(look.power[steps.start - 40 : steps.stop])
    cues[Cue.SECONDS :] = (
        np.log((end - start) / RATE),
        look.ended,
        min(look.now - end, RATE // 3) / RATE,
        look.solo,
        look.away,
        look.company[steps].mean(),
        look.ownership(start, end),
        look.sounding[steps].clip(-4, 4).mean(),
        look.voice[steps].max(),
        np.sqrt(min(kept / look.power[steps].sum(), 1)),
        min(np.log10(level / around[len(around) // 10]), 4),
        min(look.rise(start, end), 2),
        np.sqrt(look.talk(before - RATE // 4, before, level)),
        np.sqrt(look.talk(before - RATE, before, level)),
        np.sqrt(look.talk(look.start - CONTEXT, before, level)),
        np.sqrt(look.talk(end + 2 * STEP, look.now, level)),
    )
