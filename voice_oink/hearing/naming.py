"""Names one sound: a call, a command or nothing, and how surely."""

from dataclasses import dataclass

import numpy as np

from voice_oink.block import Samples
from voice_oink.errors import OinkError
from voice_oink.heard import Candidate, Certainty, Command
from voice_oink.hearing.recogniser import Recogniser
from voice_oink.hearing.vocabulary import Vocabulary

_DECOYS = "the a and i you he she it we they is was to do me my no go now how who what with move more new two people keep by but bad back pink think wolf boo look up down left right yes stop on off one three four five six seven eight nine zero dog cat cow pig sheep chick donkey wow"


@dataclass(frozen=True)
class Name:
    candidates: tuple[Candidate, ...] = ()
    command: Command | None = None


class Namer:
    def __init__(self, recogniser: Recogniser, vocabulary: Vocabulary) -> None:
        self._meanings: dict[str, str] = {}
        self._commands = {p: c for c, ps in vocabulary.commands.items() for p in ps}
        for call, spellings in vocabulary.calls.items():
            known = [s for s in spellings if all(map(recogniser.knows, s.split()))]
            if not known:
                raise OinkError(f'The speech model doesn\'t know "{call}". Choose another word.')
            for spelling in known:
                for times in (1, 2, 3):
                    self._meanings[" ".join([spelling] * times)] = call
        wanted = [*self._meanings, *self._commands]
        decoys = [w for w in _DECOYS.split() if w not in wanted and recogniser.knows(w)]
        self._decode = recogniser.decoder(wanted, decoys)

    def name(self, sound: Samples) -> Name:
        readings = self._decode(sound * (0.4 / (np.abs(sound).max() + 1e-9)))
        if readings and readings[0].text in self._commands:
            return Name(command=self._commands[readings[0].text])
        calls = dict.fromkeys(self._meanings[r.text] for r in readings if r.text in self._meanings)
        first = self._meanings.get(readings[0].text) if readings else None
        return Name(
            tuple(Candidate(c, Certainty.SURE if c == first else Certainty.POSSIBLE) for c in calls)
        )
