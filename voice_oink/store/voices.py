"""Enrolled voices, one file a player, at home or in a recording's folder.

A file holds the takes as audio and nothing learnt from them, so that a later release can learn
from them afresh.
"""

import base64
import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from voice_oink.block import RATE, Samples
from voice_oink.errors import OinkError
from voice_oink.game.rules import check_name, name_key
from voice_oink.heard import OneSound
from voice_oink.hearing.voices.voice import LABELS, LONGEST_TAKE, TAKES_KEPT, Voice
from voice_oink.store.home import home, locked, sweep_drafts, unwritable
from voice_oink.store.json_file import load_json, save_json
from voice_oink.store.schema import Verbatim, read_as

FORMAT = 1
SAMPLE = np.dtype("<f4")
"""As hearing has them, so that a replay learns from the very takes that the game did."""


@dataclass(frozen=True)
class _StoredVoice:
    name: Verbatim
    one_sound: OneSound
    takes: Mapping[str, tuple[str, ...]]


def _refuse(damage: str) -> NoReturn:
    raise OinkError(f"{damage} Enroll that player again with `oink enroll`.")


def load_voice(
    name: str,
    folder: Path | None = None,
    notice: Callable[[str], None] = _refuse,
    *,
    read_only: bool = False,
) -> Voice | None:
    """This player's voice, under the name as it is spelt here.

    A damaged file is an error unless there is a `notice` to tell. Unless `read_only`, it is
    set aside.
    """
    voice = load_json(voice_path(name, folder), FORMAT, _parse, notice, read_only=read_only)
    return voice and replace(voice, name=name)


def load_voices(folder: Path | None = None, notice: Callable[[str], None] = _refuse) -> list[Voice]:
    """Every voice in the folder, in the order of their names. Damaged files stay as they are."""
    paths = _folder(folder).glob("*.json")
    found = (load_json(path, FORMAT, _parse, notice, read_only=True) for path in paths)
    return sorted(filter(None, found), key=lambda voice: name_key(voice.name))


def save_voice(voice: Voice, folder: Path | None = None) -> None:
    check_name(voice.name)
    takes = {label: [encode_take(take) for take in some] for label, some in voice.takes.items()}
    fields = {"name": voice.name, "one_sound": voice.one_sound, "takes": takes}
    save_json(voice_path(voice.name, folder), FORMAT, fields)


def change_voice(name: str, change: Callable[[Voice], Voice]) -> Voice:
    """Change a voice at home, or a new one, without losing what another game has just saved."""
    check_name(name)
    with locked(_folder(None) / "all"):
        voice = change(load_voice(name) or Voice(name))
        save_voice(voice)
    return voice


def delete_voice(name: str) -> bool:
    """Remove a player's voice, with any damaged or half-written copies. False if there was none."""
    path = voice_path(name, None)
    copies = [*path.parent.glob(f"{path.name}*"), *path.parent.glob(f".{path.name}.*.part")]
    sweep_drafts(path.parent)
    try:
        for copy in copies:
            copy.unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(path, error) from error
    return bool(copies)


def rename_voice(old: str, new: str) -> None:
    """It is under its new name before it leaves the old, so it is never lost."""
    if not (voice := load_voice(old)):
        return
    if name_key(old) != name_key(new) and load_voice(new):
        raise OinkError(f"The game knows another voice as {new}. Choose another name.")
    change_voice(new, lambda _: replace(voice, name=new))
    if name_key(old) != name_key(new):
        delete_voice(old)


def _folder(folder: Path | None) -> Path:
    return folder or home() / "voices"


def voice_path(name: str, folder: Path | None = None) -> Path:
    # The letters are for whoever looks in the folder. The digest tells names apart on any file
    # system, and keeps "con" and ".." ordinary.
    key = name_key(name)
    letters = re.sub("[^a-z0-9]", "", key)[:20] or "player"
    digest = hashlib.sha256(key.encode(errors="backslashreplace")).hexdigest()[:12]
    return _folder(folder) / f"{letters}-{digest}.json"


def encode_take(take: Samples) -> str:
    return base64.b64encode(take.astype(SAMPLE).tobytes()).decode()


def decode_take(text: str) -> Samples:
    take = np.frombuffer(base64.b64decode(text, validate=True), SAMPLE).astype(np.float32)
    if not take.any() or len(take) > LONGEST_TAKE * RATE or not np.isfinite(take).all():
        raise ValueError("one of its takes is not a sound")
    return take


def _parse(fields: dict[str, Any]) -> Voice:
    stored = read_as(_StoredVoice, fields, "voice", any_keys=True)
    for label, some in stored.takes.items():
        if label not in LABELS or not 0 < len(some) <= TAKES_KEPT:
            raise ValueError(f"{label[:20]!r} is not a call with 1 to {TAKES_KEPT} takes")
    decoded = {label: tuple(map(decode_take, some)) for label, some in stored.takes.items()}
    return Voice(stored.name, decoded, stored.one_sound)
