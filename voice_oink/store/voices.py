"""Enrolled voices, one file a player, at home or in a recording's folder.

A file holds the takes as audio and nothing learnt from them, so that a later release can learn
from them afresh.
"""

import base64
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from voice_oink.block import RATE, Samples
from voice_oink.errors import OinkError
from voice_oink.game.cards import check_words
from voice_oink.game.rules import check_name
from voice_oink.heard import OneSound
from voice_oink.hearing.voices.voice import LONGEST_TAKE, TAKES_KEPT, Voice
from voice_oink.settings import Entrant, id_among
from voice_oink.store import history
from voice_oink.store.gamefile import VOICES
from voice_oink.store.home import home, locked, remove
from voice_oink.store.json_file import load_json, save_json
from voice_oink.store.schema import Verbatim, read_as

FORMAT, NAME_FORMAT = 2, 1
"""Of a voice, and of a spoken name. A voice of format 1 has no calls but the farm's."""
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
    who: Entrant | str,
    folder: Path | None = None,
    notice: Callable[[str], None] = _refuse,
    *,
    read_only: bool = False,
) -> Voice | None:
    """This player's voice, under the name as it is spelt here.

    A damaged file is an error unless there is a `notice` to tell. Unless `read_only`, it is
    set aside.
    """
    voice = load_json(voice_path(who, folder), FORMAT, _parse, notice, read_only=read_only)
    return voice and replace(voice, name=who if isinstance(who, str) else who.name)


def load_voices(
    notice: Callable[[str], None] = _refuse, but: Container[str] = ()
) -> dict[str, Voice]:
    """The voices at home by their players' ids, `but` for some. Damaged files stay as they are."""
    paths = (path for path in sorted((home() / VOICES).glob("*.json")) if path.stem not in but)
    found = {path.stem: load_json(path, FORMAT, _parse, notice, read_only=True) for path in paths}
    return {player: voice for player, voice in found.items() if voice}


def save_voice(voice: Voice, folder: Path | None = None, who: Entrant | None = None) -> None:
    check_name(voice.name)
    takes = {label: [encode_take(take) for take in some] for label, some in voice.takes.items()}
    fields = {"name": voice.name, "one_sound": voice.one_sound, "takes": takes}
    save_json(voice_path(who or voice.name, folder), FORMAT, fields)


def change_voice(player: Entrant, change: Callable[[Voice], Voice]) -> None:
    """Change a voice at home, or a new one, without losing what another game has just saved."""
    check_name(player.name)
    with locked(home() / VOICES / "all"):
        voice = change(load_voice(player) or Voice(player.name))
        history.register([player], rename=False)
        save_voice(voice, who=player)


def load_spoken_name(player: Entrant, notice: Callable[[str], None]) -> Samples | None:
    def parse(fields: dict[str, Any]) -> Samples:
        return decode_take(read_as(str, fields.get("take"), "take"))

    return load_json(voice_path(player).with_suffix(".json.name"), NAME_FORMAT, parse, notice)


def save_spoken_name(player: Entrant, take: Samples | None) -> None:
    """Their name in their own voice. None deletes it."""
    path = voice_path(player).with_suffix(".json.name")
    if take is None:
        remove([path] if path.exists() else [])
    else:
        save_json(path, NAME_FORMAT, {"name": player.name, "take": encode_take(take)})


def voice_files(player: Entrant) -> list[Path]:
    """All that holds their voice at home, with any damaged or half-written copies."""
    path = voice_path(player)
    return [*path.parent.glob(f"{path.name}*"), *path.parent.glob(f".{path.name}*")]


def voice_path(who: Entrant | str, folder: Path | None = None) -> Path:
    """At home a voice is filed under its player's id. A recording knows only their name."""
    if isinstance(who, str):
        who = Entrant(who, id=id_among(() if folder else history.players(), who))
    return (folder or home() / VOICES) / f"{who.id}.json"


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
        check_words(label)
        if not 0 < len(some) <= TAKES_KEPT:
            raise ValueError(f"{label[:20]!r} does not have 1 to {TAKES_KEPT} takes")
    decoded = {label: tuple(map(decode_take, some)) for label, some in stored.takes.items()}
    return Voice(stored.name, decoded, stored.one_sound)
