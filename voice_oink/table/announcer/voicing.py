"""A sentence as a clip, with the names that players have said themselves spliced in."""

import re
from collections.abc import Iterable

from voice_oink.sound.speech.effects import spliced
from voice_oink.sound.waveform import Waveform
from voice_oink.table.audio.equipment import Equipment


class Voicing:
    def __init__(self, equipment: Equipment) -> None:
        self.names: dict[str, Waveform] = {}
        """By the words that stand for them in a sentence."""
        self._equipment = equipment

    def prepare(self, texts: Iterable[str]) -> None:
        parts = (part for text in texts for part in self._parts(text))
        self._equipment.speech.prepare([part for part in parts if part not in self.names])

    def clip(self, text: str) -> Waveform | None:
        """None until all of it has been made."""
        speech, wait, clips = self._equipment.speech, self._equipment.speech_wait, []
        for part in self._parts(text):
            if (clip := self.names.get(part) or speech.clip(part, wait=wait)) is None:
                return None
            clips.append(clip)
        return clips[0] if len(clips) == 1 else spliced(clips)

    def _parts(self, text: str) -> list[str]:
        """A name that has grown an ending, like "Ann's", is left to the engine."""
        if not self.names:
            return [text]
        names = "|".join(map(re.escape, sorted(self.names, key=len, reverse=True)))
        parts = re.split(rf"(?<!\w)({names})(?![\w'])", text)
        return [part if part in self.names else part.lstrip(" ,.!:") for part in parts]
