"""What a phone claims is held to what is possible."""

import pytest

from voice_oink.errors import OinkError
from voice_oink.sound.live.sender import Sender
from voice_oink.table.audio.phones import Post, TooFast, Uplink

SECOND = bytes(2 * 8000)


def pressed(at, sent, arrived, trip=0.0):
    """When the table takes it to be. The phone's timer is 100 s ahead, and last posted at 10."""
    uplink = Uplink(Sender("Ann"))
    uplink.receive(Post(1, 110.0), 10.0)
    timed = uplink.receive(Post(1, sent, trip, presses=[("slap", at)]), arrived)
    return [round(when, 2) for _, when in timed]


def test_a_press_counts_from_the_touch_however_slow_the_network():
    assert pressed(110.2, 110.25, 10.25) == pressed(110.2, 110.25, 11.1) == [10.2]


def test_a_press_cannot_reach_back_or_ahead():
    assert pressed(109.9, 110.25, 10.25) == []
    assert pressed(110.2, 110.25, 11.5) == []
    assert pressed(500, 110.25, 10.25) == [10.25]
    assert pressed(500, 500, 10.25) == [10.25]
    assert pressed(110.2, 110.25, 10.25, trip=9) == [10.05]


def test_sound_cannot_come_faster_than_time_or_be_numbered_into_the_future():
    sender = Sender("Ann")
    uplink = Uplink(sender)
    for second in range(5):
        uplink.receive(Post(1, second, start=8000 * second, sound=SECOND), 0.0)
    for start in (40_000, 10**9):
        with pytest.raises(TooFast):
            uplink.receive(Post(1, 5, start=start, sound=SECOND), 0.0)
    uplink.receive(Post(1, 6, start=40_000, sound=SECOND), 1.0)
    assert [packet.start for packet in sender.packets] == list(range(0, 48_000, 8000))


@pytest.mark.parametrize("post", [Post(1, 4.0), Post(1, 6.0, rate=48000)])
def test_within_a_run_time_goes_forward_at_one_rate(post):
    uplink = Uplink(Sender("Ann"))
    uplink.receive(Post(1, 5.0), 0.0)
    with pytest.raises(OinkError, match="Within a run"):
        uplink.receive(post, 1.0)
