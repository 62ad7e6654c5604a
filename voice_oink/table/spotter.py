"""The spotter as other programs use it. It never downloads or prints, and knows no user's voice."""

import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

from numpy.typing import ArrayLike

from voice_oink.block import RATE
from voice_oink.errors import OinkError
from voice_oink.sound.raw import RawAudio
from voice_oink.table.audio.model import load_model
from voice_oink.table.spot import Search, Spotted, Spotting, parse_calls, read_examples, spot_file

Examples = Mapping[str, Iterable[str | os.PathLike[str]]]


class Spotter:
    """Finds calls in a stream of samples, with a microphone on each channel.

    `calls` are words to listen for in place of the animals' noises. `model` is a Vosk model's
    folder, in place of `OINK_MODEL`'s or the installed one. `speaker` is a channel that holds what
    your program played, which is then taken out of the others. `examples` teach any sound by
    two or more audio files, and with no `calls` only those are listened for. `in_talk` finds the
    words inside sentences too. `threshold` is the least score that is reported.
    """

    def __init__(
        self,
        rate: float = RATE,
        channels: int = 1,
        *,
        calls: Iterable[str] | None = None,
        model: str | os.PathLike[str] | None = None,
        speaker: int | None = None,
        examples: Examples | None = None,
        in_talk: bool = False,
        threshold: float | None = None,
    ) -> None:
        self._audio = RawAudio(rate, channels, speaker)
        search = _search(calls, model, speaker, examples, in_talk, threshold)
        self._spotting = Spotting(search, self._audio.channels, "the audio")
        self._finished = False

    def feed(self, block: ArrayLike) -> list[Spotted]:
        """Take the next samples, and give the calls that they decide, in the order of onsets.

        A block is int16, int32 or float, mono or shaped (frames, channels), and of any size.
        """
        if self._finished:
            raise OinkError("This Spotter has finished. Make a new one for more audio.")
        return [call for piece in self._audio.add(block) for call in self._spotting.hear(piece)]

    def finish(self) -> list[Spotted]:
        """The audio has ended: give whatever was still sounding."""
        finished, self._finished = self._finished, True
        return [] if finished else list(self._spotting.through([self._audio.finish()]))


def spot(
    path: str | os.PathLike[str],
    *,
    calls: Iterable[str] | None = None,
    model: str | os.PathLike[str] | None = None,
    speaker: int | None = None,
    examples: Examples | None = None,
    in_talk: bool = False,
    threshold: float | None = None,
) -> list[Spotted]:
    """The calls in an audio file, as `oink spot` prints them. The options are `Spotter`'s."""
    if not isinstance(path, str | os.PathLike):
        raise OinkError("spot() takes an audio file's path. For samples, use a Spotter.")
    damage: list[str] = []
    search = _search(calls, model, speaker, examples, in_talk, threshold)
    found = list(spot_file(Path(path), search, damage.append))
    for warning in damage:
        warnings.warn(warning, stacklevel=2)
    return found


def _search(
    calls: Iterable[str] | None,
    model: str | os.PathLike[str] | None,
    speaker: int | None,
    examples: Examples | None,
    in_talk: bool,
    threshold: float | None,
) -> Search:
    words = None if calls is None else parse_calls(calls, "`calls`")
    takes = read_examples(_files(examples or {}), warnings.warn)
    return Search(lambda: load_model(model), words, speaker, takes, in_talk, threshold)


def _files(examples: Examples) -> dict[str, list[Path]]:
    try:
        if not any(isinstance(paths, str | os.PathLike) for paths in examples.values()):
            return {str(name): list(map(Path, paths)) for name, paths in examples.items()}
    except (AttributeError, TypeError):
        pass
    raise OinkError('`examples` takes names with lists of files: {"grunt": ["1.wav", "2.wav"]}.')
