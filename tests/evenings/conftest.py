import pytest
from evenings.living_room import LivingRoom

from voice_oink.sound.speech.clips import Speech
from voice_oink.sound.speech.engine import SystemEngine


@pytest.fixture(scope="package")
def speech():
    with Speech(SystemEngine(), None) as engine:
        assert engine.clip("Ready.", wait=60) is not None, engine.problem
        yield engine


@pytest.fixture
def room(monkeypatch, recogniser, speech):
    room = LivingRoom(monkeypatch, recogniser, speech)
    yield room
    room.close()
