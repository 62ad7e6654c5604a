"""Takes from audio files, a player's or a deck's, and choosing one sound without a microphone."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from voice_oink.block import Samples
from voice_oink.errors import OinkError
from voice_oink.game.cards import Deck
from voice_oink.heard import OneSound
from voice_oink.hearing.recognise.acoustic import Network, load_network
from voice_oink.hearing.voices.likeness import too_alike
from voice_oink.hearing.voices.takes import Flaw, trim
from voice_oink.hearing.voices.voice import ONE_SOUND, TAKES_KEPT, TAKES_NEEDED, Voice
from voice_oink.settings import Entrant
from voice_oink.sound.files.reading import read_clip
from voice_oink.store.model import chosen_model, model_folder
from voice_oink.store.settings_file import load_settings, save_settings
from voice_oink.store.voices import change_voice, load_voice
from voice_oink.table.enroll.enrollment import flaws, taught
from voice_oink.table.pipeline import for_deck


def enroll_files(player: Entrant, files: Mapping[str, Sequence[Path]]) -> list[str]:
    """Learn each label from its files, in place of what it had, and return the warnings.

    Either every label is saved or none is.
    """
    read = {label: read_takes(label, paths) for label, paths in files.items()}

    def teach(voice: Voice) -> Voice:
        for label, (takes, _) in read.items():
            voice = taught(voice, label, takes)
        return voice

    change_voice(player, teach)
    return [warning for _, warnings in read.values() for warning in warnings]


def choose_one_sound(player: Entrant, choice: OneSound) -> None:
    def chosen(voice: Voice) -> Voice:
        if choice is OneSound.ENROLLED and not voice.knows(ONE_SOUND):
            raise OinkError(
                f"{player.name} has no one sound yet. Teach it with `--call {ONE_SOUND}`."
            )
        return replace(voice, one_sound=choice)

    change_voice(player, chosen)
    with suppress(OinkError):  # Settings with a slip in them are for the next game to name.
        if (cleared := (stored := load_settings()).changed(player, one_sound=None)) != stored:
            save_settings(cleared, stored)  # A choice in that file would outweigh this one.


def clashes_of(player: Entrant, deck: Deck) -> list[str]:
    """A warning for each two of their sounds that are too alike in a game with this deck."""
    return too_alike([for_deck(voice, deck)] if (voice := load_voice(player)) else [], _network())


def deck_voice(deck: Deck) -> Voice:
    """The calls as the deck's maker has made them."""

    def take(path: Path) -> Samples:
        if isinstance(found := trim(read_clip(path)), Flaw):
            raise OinkError(f"{path} {found}: record the call once, in up to three seconds")
        return found

    takes = {k.call: tuple(take(Path(deck.folder, file)) for file in k.takes) for k in deck.kinds}
    return Voice(deck.name, {call: some for call, some in takes.items() if some})


@cache
def _network() -> Network | None:
    """The model's network if it is at hand. Advice on a take is not worth a download."""
    return load_network(chosen_model() or model_folder())


def read_takes(label: str, paths: Sequence[Path]) -> tuple[tuple[Samples, ...], list[str]]:
    trimmed = [(path, trim(read_clip(path))) for path in paths]
    unusable = [f"{path} {take}" for path, take in trimmed if isinstance(take, Flaw)]
    usable = [(path, take) for path, take in trimmed if not isinstance(take, Flaw)]
    if len(usable) < TAKES_NEEDED:
        why = f" ({', '.join(unusable)})" if unusable else ""
        raise OinkError(
            f"{label} has too few takes, {len(usable)} of {TAKES_NEEDED}{why}. "
            "Give two or more files, each with the sound once, at most three seconds long."
        )
    warnings = [f"{fault}, so it is left out." for fault in unusable]
    if len(usable) > TAKES_KEPT:
        warnings.append(f"Only the last {TAKES_KEPT} takes of {label} are kept.")
    kept, takes = zip(*usable[-TAKES_KEPT:], strict=True)
    for path, flaw in zip(kept, flaws(takes, _network()), strict=True):
        if flaw:
            warnings.append(f"{path} {flaw}. It is kept; enroll {label} again to replace it.")
    return takes, warnings
