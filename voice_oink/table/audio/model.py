"""Getting a recogniser: the chosen model, the installed one, a download, or the fall-back."""

import os
import subprocess
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from voice_oink.errors import OinkError
from voice_oink.hearing.recognise.acoustic import load_network
from voice_oink.hearing.recognise.loading import load_recogniser
from voice_oink.hearing.recognise.recogniser import BadModelError, Recogniser
from voice_oink.store.home import set_aside
from voice_oink.store.model import (
    bad_choice,
    chosen_model,
    model_fault,
    model_folder,
    put_in_place,
    stage,
    staging_folder,
)

_USUAL_GRAPHS = {"graph/HCLr.fst": 0xD63B5CD0, "graph/Gr.fst": 0x507EFC9F}
"""The small English model's, by CRC-32. They need no trial, which takes most of a second."""

_TRIAL = """
import vosk
recogniser = vosk.KaldiRecognizer(vosk.Model("."), 16000, '["[unk]"]')
recogniser.AcceptWaveform(bytes(16000))
recogniser.FinalResult()
"""

_MISFIT = (
    "The game's networks fit only vosk-model-small-en-us-0.15. With any other model they are off, "
    "and many more calls are missed, above all acted ones."
)
_MISFIT_ADVICE = f"{_MISFIT} `oink model install` gets the one that fits."


def find_recogniser(
    notice: Callable[[str], None], progress: Callable[[int, int], None], *, for_words: bool = False
) -> Recogniser:
    """The best recogniser to be had. `progress` follows a download, in bytes done and in all.

    With none to be had, hearing knows only enrolled sounds. `for_words` makes that an error.
    """
    chosen = chosen_model()
    if found := _load_chosen(chosen) if chosen else _load_installed(notice):
        if found.network is None:
            notice(_MISFIT_ADVICE)
        return found
    notice("Downloading the speech model. This is needed only once.")
    try:
        return load_recogniser(download_model(progress))
    except OinkError as error:
        fall_back = load_recogniser(None)
        if for_words and not fall_back.hears_words:
            raise OinkError(f"{error} No word can be heard without it. {_cure()}") from error
        notice(f"{error} {_doing_without(fall_back)} {_cure()}")
        return fall_back


def load_model(model: str | os.PathLike[str] | None) -> Recogniser:
    """For programs: this folder, or the chosen or installed model. It changes nothing on disk."""
    folder = Path(model).expanduser() if model else chosen_model() or model_folder()
    if isinstance(loaded := _load_or_fault(folder), str):
        raise OinkError(
            f"there is no model to use at {folder}: {loaded}."
            " Run `oink model install`, or set OINK_MODEL to a Vosk model's folder"
        )
    return loaded


def download_model(progress: Callable[[int, int], None]) -> Path:
    from voice_oink.store import model_download  # Late: TLS costs memory that a game never needs.

    replacing = model_folder().exists()
    with staging_folder() as staging:
        model_download.download(model_download.ENGLISH, staging / "model.zip", progress)
        if model_folder().exists() and not replacing:
            return model_folder()  # Another game was quicker, and may be loading its copy now.
        return put_in_place(stage(staging / "model.zip", staging), staging)


def install_model(source: Path, *, force: bool = False) -> Path:
    """Install a folder or zip that loads. Only `force` replaces a model that fits with another."""
    with staging_folder() as staging:
        staged = stage(source, staging)
        _check_loads(staged, source)
        fitting = not (model_fault(model_folder()) or misfit(model_folder()))
        if fitting and misfit(staged) and not force:
            raise OinkError(
                f"The installed model was kept. {_MISFIT} To install {source} anyway, add --force."
            )
        return put_in_place(staged, staging)


def misfit(folder: Path) -> str | None:
    """What is lost with this model, unless it is the one that hearing was trained on."""
    return None if load_network(folder) else _MISFIT_ADVICE


def describe_model() -> str:
    """Which model a game would use, once it has loaded. Downloads and changes nothing."""
    if chosen := chosen_model():
        _load_chosen(chosen)
        return f"The Vosk model in {chosen}, named by OINK_MODEL. {misfit(chosen) or ''}".strip()
    folder = model_folder()
    if not folder.exists():
        raise OinkError(
            "No Vosk model is installed. The next game downloads it. "
            f"{_doing_without(load_recogniser(None))} {_cure()}"
        )
    _check_loads(folder, folder)
    return f"The Vosk model in {folder}. {misfit(folder) or ''}".strip()


def _doing_without(fall_back: Recogniser) -> str:
    if fall_back.hears_words:
        return "Without it the game uses PocketSphinx, which hears worse."
    return "Without it the game hears no words, and plays on enrolled sounds and keys."


def _cure() -> str:
    from voice_oink.store.model_download import ENGLISH

    return (
        "To get the Vosk model, run `oink model install` when online, "
        f"or fetch {ENGLISH.urls[0]} elsewhere and run `oink model install THAT_ZIP`."
    )


def _check_loads(folder: Path, source: Path) -> None:
    if isinstance(fault := _load_or_fault(folder), str):
        raise OinkError(f"The model in {source} is damaged ({fault}). {_cure()}")


def _load_chosen(folder: Path) -> Recogniser:
    if isinstance(loaded := _load_or_fault(folder), str):
        raise bad_choice(folder, loaded)
    return loaded


def _load_installed(notice: Callable[[str], None]) -> Recogniser | None:
    folder = model_folder()
    if not folder.exists():
        return None
    if isinstance(loaded := _load_or_fault(folder), str):
        notice(set_aside(folder, loaded))
        return None
    return loaded


def _load_or_fault(folder: Path) -> Recogniser | str:
    if fault := model_fault(folder):
        return fault
    with suppress(BadModelError):
        if survives_loading(folder):
            return load_recogniser(folder)
    return "Vosk can't load it"


def survives_loading(folder: Path) -> bool:
    """Try it in a process of its own, since a damaged graph can crash Vosk outright."""
    if all(_crc32(folder / name) == usual for name, usual in _USUAL_GRAPHS.items()):
        return True
    # If the library itself can't load, the model is not to blame.
    import_module("voice_oink.hearing.recognise.vosk_recogniser")
    command = [sys.executable, "-P", "-c", _TRIAL]
    trial = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    return trial.returncode == 0


def _crc32(path: Path) -> int:
    crc = 0
    with path.open("rb") as file:
        while piece := file.read(1 << 18):
            crc = zlib.crc32(piece, crc)
    return crc
