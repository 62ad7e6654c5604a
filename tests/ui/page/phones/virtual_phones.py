"""Two phones' microphones on the sound server. Both hear the speaker, and Bo's 150 ms late."""

import os
import subprocess
from pathlib import Path

import numpy as np
from sound_server import wait_until
from synthetic import words

from voice_oink.block import RATE

SAFARI = Path(__file__).with_name("safari.js")
LATE = 0.15
AHEAD = 0.09
"""Seconds by which a race is won: less than Bo's phone is late."""
REACTION = 0.8
"""Seconds from a card to the first call, which is made while the card is still being announced."""
MONO = "channels=1 channel_map=mono"
MODULES = [
    "module-remap-sink sink_name=laptop master=mics channels=2 remix=no "
    "master_channel_map=front-left,front-right channel_map=front-left,front-right",
    f"module-remap-source source_name=Ann master=mics.monitor {MONO} remix=no "
    "master_channel_map=front-left",
    f"module-remap-source source_name=prompt master=mics.monitor {MONO} remix=no "
    "master_channel_map=front-right",
    f"module-null-sink sink_name=late norewinds=1 rate=48000 {MONO}",
    f"module-loopback source=prompt sink=late latency_msec={LATE * 1000:.0f} adjust_time=0",
    f"module-remap-source source_name=Bo master=late.monitor {MONO}",
]


def plug_in_phones(sound_server):
    for module in MODULES:
        assert sound_server.pactl("load-module", *module.split()), module
    assert sound_server.pactl("set-default-sink", "laptop")
    assert sound_server.pactl("set-sink-volume", "laptop", "60%")
    assert sound_server.pactl("set-default-source", "Ann")


def recorders():
    """The numbers of the streams that are open on any microphone."""
    listed = subprocess.check_output(["pactl", "list", "short", "source-outputs"], env=os.environ)
    return {line.split()[0] for line in listed.decode().splitlines()}


def give_microphone(sound_server, name, others):
    """A browser always opens the default one. `others` were open before it joined."""
    wait_until(lambda: recorders() - others, f"{name}'s browser to open a microphone")
    (stream,) = recorders() - others
    assert sound_server.pactl("move-source-output", stream, name)


def race(first):
    """Both say "oink" over the announcer, and each is faintly on the other's phone too."""
    scene = np.zeros((round((REACTION + 1) * RATE), 2), np.float32)
    for own, (name, voice) in enumerate([("Ann", "slt"), ("Bo", "rms")]):
        sound, start = words("oink", voice), round((REACTION + AHEAD * (name != first)) * RATE)
        scene[start : start + len(sound), own] += sound
        scene[start + 48 :][: len(sound), 1 - own] += sound / 10
    return scene[: np.flatnonzero(scene.any(axis=1))[-1]]
