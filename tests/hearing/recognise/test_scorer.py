"""What docs/hearing.md promises of a certainty, whatever the scorer was fitted to."""

import numpy as np
import pytest

from voice_oink.block import RATE
from voice_oink.heard import Certainty, Command
from voice_oink.hearing.detect.tape import Look
from voice_oink.hearing.recognise import naming
from voice_oink.hearing.recognise.cues import Cue, Proposal
from voice_oink.hearing.recognise.scorer import bars

AGREED = {Cue.DRILLED: 1, Cue.PEAK: 5, Cue.RIVAL: -5, Cue.LEAD: 1, Cue.OWNERSHIP: 9}


@pytest.fixture
def spots(monkeypatch):
    """What becomes of one proposal, half a second long, when the scorer gives it these odds."""

    def weigh(meaning, odds, cues=AGREED, ended=True):
        monkeypatch.setattr(naming, "odds_of", lambda _: np.full(2, odds))
        row, length = np.zeros(len(Cue), np.float32), RATE // 2 + ended * RATE // 10
        row[list(cues)] = list(cues.values())
        look = Look(0, np.zeros(length), 0, RATE // 2, ended, True, False, *np.ones((5, 1)))
        return naming.weighed(look, [Proposal(meaning, 0, RATE // 2, row, under_way=False)])

    return weigh


def test_a_call_that_both_networks_name_can_be_sure(spots):
    assert [spot.certainty for spot in spots("moo", 20)] == [Certainty.SURE]


@pytest.mark.parametrize("dissent", [{Cue.LEAD: -0.1}, {Cue.PEAK: -0.1}, {Cue.RIVAL: 6}], ids=str)
def test_no_odds_make_a_call_sure_unless_both_networks_name_it(spots, dissent):
    assert [spot.certainty for spot in spots("moo", 20, AGREED | dissent)] == [Certainty.LIKELY]


def test_a_word_that_only_the_phone_network_knows_is_sure_only_by_a_wide_lead(spots):
    alone = ({Cue.LEAD: lead, Cue.OWNERSHIP: 9} for lead in (0.5, 1.5))
    heard = [spot.certainty for cues in alone for spot in spots("quack", 20, cues)]
    assert heard == [Certainty.LIKELY, Certainty.SURE]


def test_a_call_that_is_still_going_on_is_named_only_if_it_is_sure(spots):
    assert [spot.ready for spot in spots("moo", 20, ended=False)] == [True]
    assert [spot.ready for spot in spots("moo", 20, AGREED | {Cue.LEAD: -1}, False)] == [False]


def test_a_faint_likeness_is_no_call_by_itself(spots):
    (possible,), (faint,) = (spots("woof", bars().possible + by) for by in (0.1, -0.1))
    assert (possible.certainty, faint.certainty, faint.resembles) == (
        Certainty.POSSIBLE,
        None,
        True,
    )
    assert spots("woof", bars().resembles - 0.1) == []


def test_a_command_waits_to_hear_whether_a_sentence_follows(spots):
    assert [(spot.is_command, spot.ready) for spot in spots(Command.UNDO, 20)] == [(True, False)]


def test_the_bars_are_in_order():
    assert bars().resembles < bars().possible < bars().likely
    assert bars().possible < bars().quick
    assert bars().own < bars().surely_own
