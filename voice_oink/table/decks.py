"""A deck's takes, which are audio files in its folder, and so are read and written from here."""

from collections.abc import Mapping
from pathlib import Path

from voice_oink.block import Samples
from voice_oink.errors import OinkError
from voice_oink.game.cards import Deck
from voice_oink.hearing.voices.takes import Flaw, trim
from voice_oink.hearing.voices.voice import Voice
from voice_oink.sound.files.reading import read_clip
from voice_oink.sound.files.writing import write_audio
from voice_oink.store import decks
from voice_oink.store.home import unwritable, write_atomically


def deck_voice(deck: Deck) -> Voice:
    """The calls as the deck's maker has made them."""

    def take(path: Path) -> Samples:
        if isinstance(found := trim(read_clip(path)), Flaw):
            raise OinkError(f"{path} {found}: record the call once, in up to three seconds")
        return found

    takes = {k.call: tuple(take(Path(deck.folder, file)) for file in k.takes) for k in deck.kinds}
    return Voice(deck.name, {call: some for call, some in takes.items() if some})


def deck_to_change(name: str | None) -> Deck:
    """The family's own deck of this name, a copy of any other, or with None a new one."""
    if name and decks.deck_names().get(name):
        return decks.read_deck(decks.own_folder(name))
    return decks.new_deck(decks.find_deck(name) if name else None)


def save_with_files(deck: Deck, was: str, files: Mapping[str, bytes | Samples]) -> Deck:
    for name, content in files.items():
        path = decks.own_folder(was) / name
        try:
            if isinstance(content, bytes):
                write_atomically(path, content)
            else:
                write_audio(path, 1, [content])
        except OSError as error:
            raise unwritable(path, error) from error
    return decks.save_deck(deck, was)
