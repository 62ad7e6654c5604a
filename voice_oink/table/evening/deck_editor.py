"""Choosing, making and changing a deck in set-up. Each change is stored at once."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import replace
from string import ascii_uppercase

from voice_oink.block import Samples
from voice_oink.errors import OinkError
from voice_oink.game.cards import FARM, CardKind, Deck, check_words
from voice_oink.hearing.voices.voice import Voice
from voice_oink.settings import Settings
from voice_oink.table.evening import effects
from voice_oink.table.evening.menu import Listing, yes_or_no
from voice_oink.table.evening.stage import StageContext
from voice_oink.table.evening.teaching import Teacher
from voice_oink.table.news import Notice
from voice_oink.wording import as_sentence


class DeckEditor:
    """The deck that is being changed is the table's too, once it has cards enough for a game."""

    def __init__(
        self, context: StageContext, edit: Callable[[Callable[[Settings], Settings]], None]
    ) -> None:
        self.is_open = False
        self.stored = self._deck = FARM
        """The one that is being changed: as it was last stored, and with any changes since."""
        self._unstored: dict[str, bytes | Samples] | None = None
        """The new files of those changes. None when there are no changes."""
        self._waiting = False
        self._context, self._family, self._edit = context, context.family, edit

    @property
    def busy(self) -> bool:
        return self.is_open or self._waiting

    def choose(self, name: str) -> None:
        if not self.busy:
            self._ask(effects.FindDeck(name), self._deal)

    def open(self, name: str | None) -> None:
        """A deck that isn't the family's own is copied. With None, a new one is made."""

        def opened(deck: Deck, voice: Voice) -> None:
            self.is_open, self.stored = True, deck
            self._saved(deck, voice)

        if not self.busy:
            self._ask(effects.OpenDeck(name), opened)

    def close(self) -> None:
        """A deck with no cards is deleted."""
        self.is_open = False
        self._store()

    def rename(self, name: str) -> None:
        check_words(name, digits=True)
        self._save(replace(self._deck, name=name))

    def set_language(self, language: str) -> None:
        self._save(replace(self._deck, language=language))

    def set_picture(self, card: int, name: str, content: bytes, suffix: str) -> None:
        """Past the last card it makes a new one, with the picture's `name` if that will do."""
        files = {(file := _new_file(suffix)): content}
        if card < len(self._deck.kinds):
            return self._change(card, replace(self._kind(card), picture=file), files)
        spare = (f"Card {letter}" for letter in ascii_uppercase)
        name = name if self._would_do(name) else next(filter(self._would_do, spare), name)
        return self._change(len(self._deck.kinds), CardKind(name, name, file), files)

    def set_name(self, card: int, name: str) -> None:
        """A call that was the name follows it."""
        kind = self._kind(card)
        kind = _with_call(kind, name) if kind.call == kind.name else kind
        self._change(card, replace(kind, name=name, plural=""))

    def set_call(self, card: int, call: str) -> None:
        self._change(card, _with_call(self._kind(card), call))

    def set_pig(self, card: int, pig: bool) -> None:
        chosen = self._kind(card)
        kinds = (replace(kind, pig=pig and kind is chosen) for kind in self._deck.kinds)
        self._save(replace(self._deck, kinds=tuple(kinds)))

    def teacher(self, card: int) -> Teacher:
        """It listens at the first player's microphone."""
        call, picked = self._kind(card).call, self._family.seating.picked

        def save(change: Callable[[Voice], Voice]) -> None:
            if (voice := change(Voice(""))).knows(call):
                files = {_new_file(".flac"): take for take in voice.takes[call]}
                self._change(card, replace(self._kind(card), takes=tuple(files)), files)

        for player in (one for one in self._family.settings.people if one.name in picked):
            return Teacher(self._context, player, [call], None, save)
        raise OinkError("Give a player a microphone first.")

    def remove(self, card: int) -> Listing:
        """This and the next are questions, and only a yes does it."""
        name = self._kind(card).name

        def remove() -> None:
            kinds = (kind for kind in self._deck.kinds if kind.name != name)
            self._save(replace(self._deck, kinds=tuple(kinds)))

        return yes_or_no(f"Remove {name} from the deck?", "Yes, remove it", remove)

    def delete(self) -> Listing:
        def delete() -> None:
            if self.is_open:
                self._deck = replace(self._deck, kinds=())
                self.close()

        note = "Its folder goes, with its pictures and takes. This can't be undone."
        return yes_or_no("Delete this deck?", "Yes, delete it", delete, note)

    def _kind(self, card: int) -> CardKind:
        if not 0 <= card < len(self._deck.kinds):
            raise OinkError("That card has been removed.")
        return self._deck.kinds[card]

    def _would_do(self, name: str) -> bool:
        try:
            replace(self._deck, kinds=(*self._deck.kinds, CardKind(name, name)))
        except OinkError:
            return False
        return True

    def _change(
        self, card: int, kind: CardKind, files: Mapping[str, bytes | Samples] | None = None
    ) -> None:
        kinds = self._deck.kinds
        self._save(replace(self._deck, kinds=(*kinds[:card], kind, *kinds[card + 1 :])), files)

    def _save(self, deck: Deck, files: Mapping[str, bytes | Samples] | None = None) -> None:
        if self.is_open:
            self._deck, self._unstored = deck, {**(self._unstored or {}), **(files or {})}
            self._store()

    def _store(self) -> None:
        """One request at a time, because the last may have renamed the folder, or failed to."""
        if self._waiting:
            return
        files, self._unstored = self._unstored, None
        if not self.is_open and not self._deck.kinds:
            self._ask(effects.DeleteDeck(self.stored.name), self._deleted)
        elif files is not None:
            self._ask(effects.SaveDeck(self._deck, self.stored.name, files), self._saved)

    def _saved(self, deck: Deck, voice: Voice) -> None:
        if len(deck.kinds) > 1:
            self._deal(deck, voice)
        self._forget_stored(dealt=len(deck.kinds) < 2)
        self.stored, self._family.past.decks[deck.name] = deck, True
        self._deck = deck if self._unstored is None else self._deck

    def _deleted(self) -> None:
        self._forget_stored(dealt=True)
        self.stored = self._deck = FARM

    def _forget_stored(self, *, dealt: bool) -> None:
        """Take it off the list, and perhaps off the table."""
        self._family.past.decks.pop(self.stored.name, None)
        if dealt and self._family.settings.rules.deck.folder == self.stored.folder:
            self._deal(FARM, Voice(FARM.name))

    def _deal(self, deck: Deck, voice: Voice) -> None:
        self._family.past.deck_voice = voice
        self._edit(lambda settings: settings.with_deck(deck))

    def _ask(self, effect: effects.AtHome, then: Callable[..., None]) -> None:
        def answered(answer: tuple[object, ...] | None) -> None:
            self._waiting = False
            then(*answer or ())
            self._store()

        def failed(error: OinkError) -> None:
            self._waiting, self._unstored = False, None
            self._deck = self.stored if self.is_open else FARM
            self._context.out.append(Notice(as_sentence(str(error))))

        self._waiting = True
        self._context.out.ask(effect, answered, failed)


def _with_call(kind: CardKind, call: str) -> CardKind:
    """What was taught for another call is of no use."""
    same = call.casefold() == kind.call.casefold()
    return replace(kind, call=call) if same else replace(kind, call=call, sounds_like="", takes=())


def _new_file(suffix: str) -> str:
    return f"oink-{secrets.token_hex(8)}{suffix}"
