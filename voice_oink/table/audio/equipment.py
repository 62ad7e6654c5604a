"""All that a table needs from the machine: microphones, a speaker, a voice and a model."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.sound.live.devices import Device, Input
from voice_oink.sound.live.sender import Sender
from voice_oink.sound.live.source import LiveSource
from voice_oink.sound.speech.clips import Speech
from voice_oink.sound.speech.engine import SystemEngine
from voice_oink.store.home import home
from voice_oink.table.audio.devices import find_microphones, heard_in_mono
from voice_oink.table.audio.host_voice import engine_for, host_voices, system_voices
from voice_oink.table.audio.listening import AudioSource


def open_speech(voice: str | None = None) -> Speech:
    return Speech(engine_for(voice), home() / "speech")


def open_speech_in(language: str) -> AbstractContextManager[Speech | None]:
    """For a deck's own words. None if the system has no voice in that language."""
    if not system_voices(language):
        return nullcontext()
    return Speech(SystemEngine(language=language), home() / "speech" / language)


@dataclass(frozen=True)
class Equipment:
    """The real devices, unless the demo or a test puts a simulated room in their place."""

    recogniser: Callable[[], Recogniser]
    source: Callable[[Sequence[Input], Sequence[Sender]], AbstractContextManager[AudioSource]] = (
        LiveSource
    )
    speech: Callable[[str | None], AbstractContextManager[Speech]] = open_speech
    microphones: Callable[[], tuple[list[Device], str | None]] = find_microphones
    heard_in_mono: Callable[[Sequence[Device]], list[Device]] = heard_in_mono
    host_voices: Callable[[], list[str]] = host_voices
    speech_in: Callable[[str], AbstractContextManager[Speech | None]] = open_speech_in
    patience: float = 0.0
    """Seconds to wait for a clip or for slow work. Only a simulated room stands still meanwhile."""
