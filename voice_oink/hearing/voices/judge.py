"""The enrolled players on one microphone."""

from collections.abc import Sequence
from dataclasses import replace

from voice_oink.block import Samples
from voice_oink.heard import Certainty, Utterance
from voice_oink.hearing.acoustic import Network
from voice_oink.hearing.voices.voice import OneSound, Voice


class Judge:
    """Tells who made a sound, and whether it was one of their own sounds."""

    def __init__(self, voices: Sequence[Voice], network: Network | None) -> None:
        self.voices = tuple(voices)

    def judge(self, utterance: Utterance, sound: Samples, lead_in: int) -> Utterance:
        """Add what the voices know. `sound` starts `lead_in` samples before the onset."""
        if len(self.voices) != 1:
            return utterance
        voice = self.voices[0]
        if voice.one_sound is OneSound.ANY and utterance.command is None:
            return replace(
                utterance, voice=voice.name, candidates=(), one_sound=Certainty.SURE, reason=None
            )
        return replace(utterance, voice=voice.name)
