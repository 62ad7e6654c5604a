"""All that a table needs from the machine: microphones, a speaker, a voice and a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from voice_oink.block import Block
from voice_oink.game.cards import Card
from voice_oink.hearing.hearing import Microphone
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.hearing.voices.voice import Voice
from voice_oink.sound.live.speaker import Span
from voice_oink.sound.live.trouble import Trouble
from voice_oink.sound.speech.clips import Speech
from voice_oink.sound.waveform import Waveform
from voice_oink.store.home import home
from voice_oink.table.audio.host_voice import engine_for


class Loudspeaker(Protocol):
    @property
    def problem(self) -> str | None: ...

    def play(self, clip: Waveform) -> Span: ...

    def hush(self) -> None: ...


class AudioSource(Protocol):
    """Real devices, or a simulated room. A block's last column is what the speaker played."""

    @property
    def speaker(self) -> Loudspeaker: ...

    def read(self, timeout: float) -> Sequence[Block | Trouble]: ...

    def now(self) -> float: ...


@dataclass(frozen=True)
class Equipment:
    source: AudioSource
    speech: Speech
    recogniser: Recogniser
    microphones: Sequence[Microphone]
    columns: Mapping[str, int]
    """Each listened-to player's microphone, counted from 1."""
    voices: Mapping[str, Voice] = field(default_factory=dict)
    devices: Mapping[str, str] = field(default_factory=dict)
    """The lasting name of each listened-to player's device."""
    deck: Sequence[Card] = ()
    """Cards in a chosen order, in place of a shuffle."""
    staged: bool = False
    """The voices are the demo's, and whoever is watching can't be heard."""
    speech_wait: float = 0.0
    """How long to block for a clip. Only a simulated room stands still meanwhile."""


def open_speech(voice: str | None = None) -> Speech:
    return Speech(engine_for(voice), home() / "speech")
