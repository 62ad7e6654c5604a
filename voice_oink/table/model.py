"""Getting a recogniser: the chosen model, the installed one, a download, or the fall-back."""

from collections.abc import Callable
from pathlib import Path

from voice_oink.errors import OinkError
from voice_oink.hearing.recogniser import Recogniser, load_recogniser
from voice_oink.store.home import set_aside
from voice_oink.store.model import (
    chosen_model,
    model_fault,
    model_folder,
    put_in_place,
    stage,
    workbench,
)


def find_recogniser(
    notice: Callable[[str], None], progress: Callable[[int, int], None]
) -> Recogniser:
    """The best recogniser to be had. `progress` follows a download, in bytes done and in all."""
    if chosen := chosen_model():
        return load_recogniser(chosen)
    if installed := _load_installed(notice):
        return installed
    notice("Downloading the speech model. This is needed only once.")
    try:
        return load_recogniser(download_model(progress))
    except OinkError as error:
        notice(f"{error} Using PocketSphinx, which hears worse. {model_cure()}")
        return load_recogniser(None)


def download_model(progress: Callable[[int, int], None]) -> Path:
    from voice_oink.store import model_download  # Late: TLS costs memory that a game never needs.

    with workbench() as bench:
        model_download.download(model_download.ENGLISH, bench / "model.zip", progress)
        return put_in_place(stage(bench / "model.zip", bench), bench)


def install_model(source: Path) -> Path:
    """Install a folder or zip, once it has proved that it loads."""
    with workbench() as bench:
        staged = stage(source, bench)
        try:
            load_recogniser(staged)
        except OinkError as error:
            raise OinkError(f"Vosk can't load the model in {source}. Download it again.") from error
        return put_in_place(staged, bench)


def model_cure() -> str:
    from voice_oink.store.model_download import ENGLISH

    return (
        "To get the Vosk model, run `oink model install` when online, "
        f"or fetch {ENGLISH.urls[0]} elsewhere and run `oink model install THAT_ZIP`."
    )


def _load_installed(notice: Callable[[str], None]) -> Recogniser | None:
    folder = model_folder()
    if not folder.exists():
        return None
    if not (fault := model_fault(folder)):
        try:
            return load_recogniser(folder)
        except OinkError:
            fault = "Vosk can't load it"
    notice(set_aside(folder, fault))
    return None
