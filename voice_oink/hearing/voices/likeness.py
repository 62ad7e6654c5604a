"""Warnings about takes that are too unlike, and sounds or voices that are too alike."""

from collections.abc import Sequence

from voice_oink.block import Samples
from voice_oink.hearing.voices.voice import Voice


def odd_ones(takes: Sequence[Samples]) -> list[int]:
    return []


def clashes(voices: Sequence[Voice]) -> list[str]:
    return []
