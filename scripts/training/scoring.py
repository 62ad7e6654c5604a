"""How the networks do on the speakers that were held back from them. The bars are set on this."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from training.episodes import Episode
from training.fit_calls import OUTPUTS
from training.material import Material
from training.mixtures import REAL_WORDS
from training.owners import cued_sounds
from training.sayings import PROBES
from voice_oink.heard import Certainty
from voice_oink.hearing.detect.owner import leak_odds
from voice_oink.hearing.dsp.layers import weights_in
from voice_oink.hearing.recognise.call_network import log_odds
from voice_oink.hearing.recognise.naming import Classifier
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.hearing.recognise.vocabulary import SPELLINGS, vocabulary

_BARS = (-4, -3, -2, -1, 0, 1, 2, 3)


def naming_table(material: Material, recogniser: Recogniser) -> Iterator[str]:
    """What lone sounds are taken for, and then the call network's odds, in company too."""
    alone = material.alone("held-back alone", taught=False)
    together = material.together("held-back together", taught=False)
    classifier, levels = Classifier(recogniser, vocabulary(commands=True)), defaultdict(list)
    for each in (episode for episode in alone if episode.ended and episode.kind != "sentence"):
        named = classifier.name(each.sound.astype(np.float32), each.seconds, 0, ended=False)
        call = next((span.label for span in each.spans if span.label in SPELLINGS), None)
        right = max((c.certainty for c in named.candidates if c.call == call), default=0)
        wrong = max((c.certainty for c in named.candidates if c.call != call), default=0)
        levels[f"wrong call, {_kind(each)}" if call else f"no call, {_kind(each)}"].append(wrong)
        if call:
            levels[f"right call, {_kind(each)}"].append(right)
    yield from _table("at least", levels, {level.name.lower(): level - 0.5 for level in Certainty})
    peaks = defaultdict(list)
    for name, peak in (pair for episode in alone + together for pair in _peaks(episode)):
        peaks[name].append(peak)
    yield from _table("log odds over", peaks, {str(bar): bar for bar in _BARS})


def owner_table(material: Material) -> Iterator[str]:
    odds = defaultdict(list)
    for each in cued_sounds(material, "held-back tables", 150, taught=False):
        odds["a leak" if each.leak else "a player's own"].append(leak_odds(each.cues)[:, 0].max())
    yield from _table("log odds of a leak over", odds, {str(bar): bar for bar in _BARS})


def _kind(episode: Episode) -> str:
    """Its manner, for a clip that was acted."""
    method, _, manner = episode.kind.partition(" ")
    return episode.kind if manner in ("talk", "voices") else manner or method


def _peaks(episode: Episode) -> Iterator[tuple[str, float]]:
    weights = weights_in("recognise/calls.npz")
    peaks = dict(
        zip(OUTPUTS, log_odds(episode.rows.astype(np.float32), weights).max(0), strict=True)
    )
    labels = {span.label for span in episode.spans}
    for label in labels if episode.ended else ():
        real = "real" if episode.kind in REAL_WORDS else "synthetic"
        yield f"probe, {real}" if label in PROBES else f"right, {_kind(episode)}", peaks[label]
    others = max(peaks[call] for call in SPELLINGS if call not in labels)
    yield "wrong call" if labels & set(SPELLINGS) else f"no call, {_kind(episode)}", others


def _table(
    title: str, values: Mapping[str, Sequence[float]], bars: Mapping[str, float]
) -> Iterator[str]:
    yield f"{title:28}{'n':>6}" + "".join(f"{name:>9}" for name in bars)
    for name, some in sorted(values.items()):
        shares = (100 * np.mean(np.array(some) > bar) for bar in bars.values())
        yield f"{name:28}{len(some):6}" + "".join(f"{share:9.1f}" for share in shares)
