"""Carries out the evening's requests to the home folder. It is slow, so a worker calls it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from voice_oink.errors import OinkError
from voice_oink.game.cards import Deck
from voice_oink.settings import Settings
from voice_oink.sound.files.writing import write_audio
from voice_oink.store import decks, history, voices
from voice_oink.store.home import remove, unwritable, write_atomically
from voice_oink.store.settings_file import delete_player, save_settings
from voice_oink.table.enroll.from_files import deck_voice
from voice_oink.table.evening import effects


def carry_out(effect: effects.AtHome, notice: Callable[[str], None], *, remember: bool) -> object:
    """A table that doesn't `remember` only reads the players' voices."""
    match effect:
        case effects.Recall(settings):
            return _recall(settings, notice, remember=remember)
        case _ if not remember:
            pass
        case effects.FindDeck(name):
            return (deck := decks.find_deck(name)), deck_voice(deck)
        case effects.OpenDeck(name):
            return (deck := decks.deck_to_change(name)), deck_voice(deck)
        case effects.SaveDeck():
            return (deck := _save_deck(effect)), deck_voice(deck)
        case effects.DeleteDeck(name):
            remove([decks.own_folder(name)])
        case effects.SaveSettings(settings, before):
            save_settings(settings, before)
        case effects.SavePart():
            history.append(*effect)
        case effects.NameResident():
            history.name_resident(*effect)
        case effects.SaveVoice(player, change) if change:
            voices.change_voice(player, change)
        case effects.SaveVoice(player):
            remove(voices.voice_files(player))
        case effects.SaveName(player, take):
            voices.save_spoken_name(player, take)
        case effects.FindRecordings(player):
            return history.recordings_of(player)
        case effects.Delete(player, recordings):
            delete_player(player, history.recordings_of(player) if recordings else ())
        case effects.ClearRecords():
            history.clear_records()
    return None


def _save_deck(asked: effects.SaveDeck) -> Deck:
    for name, content in asked.files.items():
        path = decks.own_folder(asked.was) / name
        try:
            if isinstance(content, bytes):
                write_atomically(path, content)
            else:
                write_audio(path, 1, [content])
        except OSError as error:
            raise unwritable(path, error) from error
    deck = decks.save_deck(asked.deck, asked.was)
    if deck.name != asked.was:
        with suppress(OinkError):  # The deck is saved, and the next game reports a bad history.
            history.rename_deck(asked.was, deck.name)
    return deck


def _recall(settings: Settings, notice: Callable[[str], None], *, remember: bool) -> effects.Past:
    @contextmanager
    def or_without() -> Iterator[None]:
        try:
            yield
        except OinkError as error:
            notice(str(error))

    past, deck = effects.Past(decks=decks.deck_names()), settings.rules.deck
    with or_without():
        past.deck_voice = deck_voice(deck)
    for player in (one for one in settings.everybody if not one.bot):
        with or_without():
            if voice := voices.load_voice(player, notice=notice):
                past.voices[player.id] = voice
            if remember and (take := voices.load_spoken_name(player, notice)) is not None:
                past.spoken_names[player.id] = take
    if remember:
        with or_without():
            past.records = history.records(notice)
            past.parts = history.left_by(settings.players, deck)
            past.adapted, (past.harvests, past.farm_names) = history.adapted(), history.harvests()
    return past
