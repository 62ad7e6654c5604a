"""Fits the score of a word that recognise/talk.py finds, on real people's sentences and words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

import numpy as np
from bench import rooms
from bench.corpus import TUNE, Recording, recordings
from bench.scenes import Acoustics, Place, Shout, record

from training.regression import logistic_weights
from voice_oink.block import RATE, Samples
from voice_oink.hearing.detect.features import FLOOR_SECONDS, Cleaned, TableFeatures
from voice_oink.hearing.detect.table_network import TableNetwork
from voice_oink.hearing.detect.tape import Look, Tape
from voice_oink.hearing.dsp.layers import Weights
from voice_oink.hearing.dsp.spectra import CHUNK
from voice_oink.hearing.recognise.loading import load_recogniser
from voice_oink.hearing.recognise.talk import LONGEST_STRETCH, Find, Finder, TalkListener
from voice_oink.store.model import chosen_model, model_folder

_SCENES, _SENTENCES, _SAID_ALONE, _SOUGHT = 16, 24, 6, 120


def talk_weights(audio: Path, table: Weights) -> Weights:
    return {"talk": logistic_weights([[*find.cues, said] for find, said in _finds(audio, table)])}


def _finds(audio: Path, table: Weights) -> Iterator[tuple[Find, bool]]:
    """Each scene has its own words to seek. The commoner a word is, the oftener it is sought."""
    rng, recogniser = np.random.default_rng(0), load_recogniser(chosen_model() or model_folder())
    talk, words = recordings(audio, TUNE, "children", "adults"), recordings(audio, TUNE, "words")
    counts = Counter(w for one in talk for w in one.text.split() if len(w) > 3)
    known = [word for word in counts if recogniser.knows(word)]
    chances = np.array([counts[word] for word in known])
    place = Place(rooms.measured_tail(audio, TUNE), rooms.backgrounds(audio, TUNE))
    for sentences in rng.choice(len(talk), (_SCENES, _SENTENCES), replace=False):
        alone = [words[at] for at in rng.choice(len(words), _SAID_ALONE)]
        sought = rng.choice(known, _SOUGHT, replace=False, p=chances / chances.sum()).tolist()
        finder = Finder(recogniser, {w: [w] for w in [*sought, *(one.text for one in alone[::2])]})
        said: list[Recording] = [*(talk[at] for at in sentences), *alone]
        shouts: list[Shout] = []
        for one in said:
            shouts.append(Shout(1, (shouts[-1].end if shouts else 0) + 1.2, one.samples))
        room = Acoustics(rng.uniform(4, 16), rng.uniform(10, 24))
        heard = record(shouts, 1, shouts[-1].end + 1, room, place, rng)
        starts = [(shout.onset - 0.5) * RATE for shout in shouts]
        for look in _stretches(heard, table):
            for find in finder.finds(look):
                text = said[np.searchsorted(starts, find.start) - 1].text
                yield find, find.call in text.split()


def _stretches(audio: Samples, table: Weights) -> Sequence[Look]:
    looks: list[Look] = []

    def keep(look: Look) -> Iterator[Find]:
        looks.append(look)
        return iter(())

    features, network = TableFeatures([False], [0], [0], FLOOR_SECONDS), TableNetwork(table, 1)
    tape = Tape(1, LONGEST_STRETCH / RATE)
    listener = TalkListener(tape, 0, keep, count())
    for chunk in audio[: len(audio) // CHUNK * CHUNK].reshape(-1, 1, CHUNK):
        tape.add(chunk, network.judge(features.rows(Cleaned(chunk))))
        list(listener.step())
    return looks
