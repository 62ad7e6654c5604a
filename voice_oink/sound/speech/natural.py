"""The program that runs the natural voice, a Piper network. It answers as `child.py` does.

Its arguments are the network's file, which has its JSON beside it, and the pronouncing dictionary.
"""

import json
import sys
import wave
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from voice_oink.sound.speech.child import answer_requests
from voice_oink.sound.speech.ipa import read_dictionary, to_ipa

NOISE, LENGTH, RHYTHM_NOISE = 0.4, 1.0, 0.2
"""Less chance than its makers' 0.667 and 0.333: a clip is made once, and a slurred one is kept."""


@cache
def _loaded(network: str, dictionary: str) -> tuple[Any, dict[str, Any], dict[str, str]]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Hearing needs the rest.
    session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
    described = json.loads(Path(f"{network}.json").read_text("utf-8"))
    return session, described, read_dictionary(Path(dictionary))


def _serve(request: dict[str, Any]) -> dict[str, object]:
    session, described, dictionary = _loaded(*sys.argv[1:])
    if "text" in request:
        numbers = described["phoneme_id_map"]
        # It expects a start, a blank after every sign, and an end.
        signs = "_".join(f"^{to_ipa(request['text'], dictionary)}$")
        said = np.array([[numbers[sign][0] for sign in signs]], np.int64)
        inputs = {
            "input": said,
            "input_lengths": np.array([len(signs)], np.int64),
            "scales": np.array([NOISE, LENGTH, RHYTHM_NOISE], np.float32),
        }
        sound = np.clip(session.run(None, inputs)[0].ravel(), -1, 1)
        with wave.open(request["path"], "wb") as clip:
            clip.setparams((1, 2, described["audio"]["sample_rate"], 0, "NONE", ""))
            clip.writeframes((sound * 32767).astype("<i2").tobytes())
    return {"voice": f"piper {described['dataset']}"}


if __name__ == "__main__":
    answer_requests(_serve)
