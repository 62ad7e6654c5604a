"""Train the second check, and write voice_oink/hearing/phonetic.npz.

It learns from the synthetic voices and the real speakers that the benchmark keeps for tuning,
and never from those that it reports on. It needs the `bench` and `train` extras and OINK_MODEL.
"""

import argparse
import os
from pathlib import Path

from bench.stage import seeded
from threadpoolctl import threadpool_limits
from training.examples import Example, examples, real_sources, synthetic_sources
from training.learning import fit

from voice_oink.hearing.acoustic import load_network

WEIGHTS = Path(__file__).parents[1] / "voice_oink" / "hearing" / "phonetic.npz"
# How many times each kind of clip is heard, each time in another voice and room.
HEARINGS = {"call": 5, "word": 2, "real": 6, "sentence": 3, "talk": 4, "noise": 6}
EPOCHS = 14


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path, help="the folder of benchmark audio")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    model = Path(os.environ.get("OINK_MODEL", ""))
    if not (network := load_network(model)):
        parser.error("set OINK_MODEL to the folder of vosk-model-small-en-us-0.15")
    threadpool_limits(1)
    sources = [*synthetic_sources(model), *real_sources(args.audio)]
    made: list[Example] = []
    for kind, times in HEARINGS.items():
        chosen = [source for source in sources if source.kind == kind]
        made += examples(chosen * times, args.audio, network, seeded(kind))
        print(f"{len(chosen)} {kind} clips: {len(made)} examples so far", flush=True)
    fit(made, EPOCHS).save(args.out)


if __name__ == "__main__":
    main()
