"""A microphone that levels its own gain turns the announcer up and down in mid-word."""

import numpy as np
import pytest
from bench.levelling import levelled
from hearing.echo.test_echo import PACE, game

from voice_oink.block import RATE
from voice_oink.hearing.dsp.spectra import CHUNK
from voice_oink.hearing.echo.canceller import EchoFilter

CARDS = 10


def filtered(heard, played):
    """What is left, and whether the microphone was ever taken for a levelled one."""
    echo, left, seen = EchoFilter(1), [], False
    for at in range(0, len(heard) - CHUNK, CHUNK):
        left.append(echo.cancel(heard[at : at + CHUNK, None], played[at : at + CHUNK])[0][:, 0])
        seen = seen or bool(echo.levelled[0])
    return np.concatenate(left), seen


@pytest.mark.parametrize("seed", range(3))
def test_the_announcer_is_taken_out_of_a_levelled_microphone(seed):
    made = game(CARDS, noise_db=45)
    plain = (made.echo + made.rest)[:, 0] + np.float32(1e-9)
    heard = levelled(plain, np.abs(made.rest).max() / 4, np.random.default_rng(seed))
    echo = made.echo[:, 0] * heard / plain
    left, seen = filtered(heard, made.played)
    last = slice((CARDS - 2) * PACE, (CARDS - 1) * PACE + RATE)
    remains = left[last] - (heard - echo)[last]
    assert seen
    assert 10 * np.log10(np.square(echo[last]).sum() / np.square(remains).sum()) > 12


@pytest.mark.parametrize("change", ["", "jump", "louder"])
def test_a_steady_microphone_is_not_taken_for_a_levelled_one(change):
    made = game(CARDS, change=change)
    _, seen = filtered((made.echo + made.rest)[:, 0], made.played)
    assert not seen
