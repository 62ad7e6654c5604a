"""Which voices the host can have on this machine, and the engine for the chosen one."""

from contextlib import closing, suppress
from importlib.util import find_spec

from voice_oink.hearing.recognise.lexicon import DICTIONARY
from voice_oink.sound.speech.engine import (
    Engine,
    EngineFault,
    FirstThatWorks,
    NaturalEngine,
    SystemEngine,
)
from voice_oink.store.natural_voice import network_path

NATURAL = "natural"
"""The neural voice's name, beside the system's names for its own."""


def can_run_natural_voice() -> bool:
    return find_spec("onnxruntime") is not None


def has_natural_voice() -> bool:
    return network_path().is_file() and can_run_natural_voice()


def system_voices(language: str) -> list[str]:
    with closing(SystemEngine(language=language)) as engine, suppress(EngineFault):
        return engine.voices()
    return []


def host_voices() -> list[str]:
    """The system's English voices with the best first, and then the natural one."""
    found = system_voices("en")
    return [*found, NATURAL] if has_natural_voice() else found


def engine_for(voice: str | None) -> Engine:
    """None, or a voice that has gone, is the system's best. Each engine stands in for the other."""
    system = SystemEngine(None if voice == NATURAL else voice)
    if not has_natural_voice():
        return system
    natural = NaturalEngine(network_path(), DICTIONARY)
    return FirstThatWorks(natural, system) if voice == NATURAL else FirstThatWorks(system, natural)
