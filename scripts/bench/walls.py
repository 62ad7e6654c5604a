"""A table in a room with walls, by the image-source method, which training never uses."""

import numpy as np
import pyroomacoustics

from voice_oink.block import RATE, Samples

_MOST_REFLECTIONS = 14
_MOUTH_HEIGHT = 1.1  # Metres.


def paths_at_a_table(
    players: int, reach: tuple[float, float], rng: np.random.Generator
) -> list[list[Samples]]:
    """From each mouth to each microphone. A player's own path has no delay and unit energy.

    They sit along both sides of a dining table, 0.6 to 0.8 m apart, and face across it.
    """
    size = rng.uniform([3.5, 3.2, 2.4], [6.5, 5, 2.9])
    absorption, _ = pyroomacoustics.inverse_sabine(rng.uniform(0.3, 0.6), size)
    material = pyroomacoustics.Material(absorption)
    room = pyroomacoustics.ShoeBox(size, RATE, materials=material, max_order=_MOST_REFLECTIONS)
    middle = np.r_[size[:2] / 2 + rng.uniform(-0.4, 0.4, 2), _MOUTH_HEIGHT]
    apart, across = rng.uniform(0.6, 0.8), rng.uniform(1.0, 1.4)
    microphones = []
    for chair in rng.permutation(6)[:players]:
        side = 1 - 2 * (chair % 2)
        mouth = rng.normal(
            middle + np.array([(chair // 2 - 1) * apart, side * across / 2, 0]), 0.04
        )
        facing = pyroomacoustics.DirectionVector(-90 * side, 90)
        room.add_source(mouth, directivity=pyroomacoustics.CardioidFamily(facing, p=0.7))
        way = np.array([rng.normal(0, 0.2), -side * 0.65, -0.75])
        microphones.append(mouth + way / np.linalg.norm(way) * rng.uniform(*reach))
    room.add_microphone_array(np.array(microphones).T)
    room.compute_rir()
    own = [room.rir[at][at] for at in range(players)]
    return [
        [
            np.asarray(
                room.rir[to][at][np.abs(own[at]).argmax() - 2 :] / np.linalg.norm(own[to]), "f4"
            )
            for to in range(players)
        ]
        for at in range(players)
    ]
