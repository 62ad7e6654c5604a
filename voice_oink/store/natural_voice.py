"""The natural voice's files, which are fetched only when somebody asks for them."""

from collections.abc import Callable
from pathlib import Path

from voice_oink.store.home import move
from voice_oink.store.model import model_folder, staging_folder

NETWORK = "en_US-ljspeech-medium.onnx"
"""Piper's voice, trained from scratch on the public-domain LJ Speech recordings."""

SOURCE = "https://huggingface.co/rhasspy/piper-voices/resolve/main/en/en_US/ljspeech/medium"

FILES = {
    f"{NETWORK}.json": (4972, "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860"),
    NETWORK: (63_531_379, "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22"),
}
"""Each one's size and SHA-256. The network is last, so that it is never there alone."""


def network_path() -> Path:
    return model_folder().with_name(NETWORK)


def download_natural_voice(progress: Callable[[int, int], None]) -> Path:
    from voice_oink.store.model_download import Release, download  # Late, as for the model.

    with staging_folder() as staging:
        for name, (size, sha256) in FILES.items():
            shown = progress if name == NETWORK else lambda *_: None
            download(Release((f"{SOURCE}/{name}",), size, sha256), staging / name, shown)
        for name in FILES:
            move(staging / name, network_path().with_name(name))
    return network_path()
