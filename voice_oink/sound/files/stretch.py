"""Slowing a sound down at its own pitch, with FFmpeg's filter."""

from contextlib import suppress

import av
import numpy as np

from voice_oink.sound.waveform import Waveform


def stretched(sound: Waveform, halvings: int) -> Waveform:
    """At half the speed, so many times over: one pass of the filter can go no slower."""
    graph = av.filter.Graph()
    source = graph.add_abuffer(format="flt", sample_rate=sound.rate, layout="mono")
    passes = [graph.add("atempo", "0.5") for _ in range(halvings)]
    graph.link_nodes(source, *passes, graph.add("abuffersink")).configure()
    samples = np.ascontiguousarray(sound.samples[None], np.float32)
    frame = av.AudioFrame.from_ndarray(samples, format="flt", layout="mono")
    frame.sample_rate = sound.rate
    graph.push(frame)
    graph.push(None)
    parts = [sound.samples[:0]]
    with suppress(EOFError):
        while True:
            parts.append(np.asarray(graph.pull().to_ndarray(), np.float32).ravel())
    return Waveform(np.concatenate(parts), sound.rate)
