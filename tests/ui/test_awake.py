"""The laptop's screen, on a desktop that only notes what wakepy asks of it."""

import threading
import time
from contextlib import contextmanager

import pytest
import wakepy
from sound_server import wait_until

from voice_oink.table.news import Phase
from voice_oink.ui import awake


@pytest.fixture
def asked(monkeypatch):
    calls = []

    @contextmanager
    def presenting(on_fail):
        assert on_fail == "pass"  # A desktop that refuses must not stop the game.
        calls.append("keep on")
        yield
        calls.append("let go")

    monkeypatch.setattr(wakepy.keep, "presenting", presenting)
    monkeypatch.setattr(awake, "_LOOK_EVERY", 0.01)
    return calls


def test_the_screen_is_kept_on_from_the_first_card_until_the_result_has_been_seen(
    asked, monkeypatch
):
    phases = [Phase.READY]

    def go_through(*more):
        for phase in more:
            phases.append(phase)
            time.sleep(0.1)

    with awake.screen_kept_on(lambda: phases[-1]):
        go_through(Phase.READY)
        assert not asked
        go_through(Phase.PLAYING, Phase.PAUSED, Phase.OVER)
        assert asked == ["keep on"]
        monkeypatch.setattr(awake, "RESULT_SECONDS", 0)
        go_through(Phase.PLAYING, Phase.OVER)
        wait_until(lambda: asked == ["keep on", "let go"], "the screen to be let go")


def test_a_terminal_game_keeps_the_screen_on_and_lets_go_as_it_ends(asked, command):
    game = ("--keys", "Ann", "--bots", 1, "--cards", 2, "--pace", 1, "--no-speech", "--no-practice")
    assert command("play", "--json", *game).returncode == 0
    assert asked == ["keep on", "let go"]


def test_ctrl_c_while_it_starts_leaves_no_thread_to_hold_the_program_open(monkeypatch):
    started = []

    def interrupted(thread, start=threading.Thread.start):
        thread.daemon = True
        start(thread)
        started.append(thread)
        raise KeyboardInterrupt

    monkeypatch.setattr(threading.Thread, "start", interrupted)
    with pytest.raises(KeyboardInterrupt), awake.screen_kept_on(lambda: Phase.READY):
        pass
    assert [thread.is_alive() for thread in started] == [False]
