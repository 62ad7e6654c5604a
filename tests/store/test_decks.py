"""Deck folders, as they are typed and as they come from strangers."""

import json
import shutil
import unicodedata
from io import BytesIO

import pytest
from a_deck import TYPED, photo, typed_deck, words_deck
from PIL import Image

from voice_oink.errors import OinkError
from voice_oink.game.cards import FARM, CardKind
from voice_oink.settings import Entrant, Settings
from voice_oink.store import pictures
from voice_oink.store.decks import find_deck
from voice_oink.store.settings_file import load_settings, save_settings, settings_path
from voice_oink.table.evening.roster import CALL_KEYS

KINDS = (
    CardKind("Löwe", "roar", "löwe.jpg"),
    CardKind("Große Eule", "schuhu", "eule.svg", plural="große Eulen"),
    CardKind("Biene", "summ", "chick", pig=True),
)


@pytest.mark.parametrize(
    "text",
    [
        TYPED,
        TYPED.replace("format = 1\n", ""),
        TYPED.replace("\n", "\r\n").encode("utf-8-sig"),
        TYPED.encode("utf-16"),
        unicodedata.normalize("NFD", TYPED),
        TYPED.replace("\ncall = ", "\n\t Call: ").replace("= de", "= de-AT  # Austrian"),
        TYPED.replace(" ", "\u00a0"),
        TYPED.replace("= roar", "= \u201eroar\u201c").replace("löwe.jpg", '".\\Löwe.JPG"'),
    ],
    ids=["clean", "no format", "Windows", "UTF-16", "Mac", "indented", "Word", "quoted"],
)
def test_a_deck_is_read_however_it_was_typed(tmp_path, text):
    deck = find_deck(str(typed_deck(tmp_path / "Zoo", text)))
    assert (deck.name, deck.language, deck.kinds) == ("Zoo", "de", KINDS)


@pytest.mark.parametrize(
    ("old", "new", "line", "complaint"),
    [
        ("format = 1", "format = 2", 2, "Update Voice Oink"),
        ("= de", "= Deutsch", 3, "give its code"),
        ("call = roar", "cal = roar", 6, 'did you mean "call"'),
        ("call = roar", "roar", 6, "a line like"),
        ("call = roar", "call = roar\ncall = purr", 7, "there twice"),
        ("call = roar", "call = =1+1", 6, "keep to letters"),
        ("call = roar", "call = help me", 5, "the game's own words"),
        ("[Löwe]", "[<script>]", 5, "keep to letters"),
        ("[Biene]", "[Löwe]", 14, "there twice"),
        ("[Biene]", "[LÖWE]", 14, "two kinds of card have the name"),
        ("call = summ", "call = Roar", 14, "two kinds of card have the call"),
        ("call = roar", "pig = yes", 14, "only one kind"),
        ("picture = löwe.jpg\n", "", 5, "has no picture"),
        ("löwe.jpg", "tiger.jpg", 7, "has no file 'tiger.jpg'"),
        ("löwe.jpg", "deck.txt", 7, "damaged, or of another kind"),
        ("löwe.jpg", "../secret.jpg", 7, "not in the deck's folder"),
        ("löwe.jpg", "C:\\secret.jpg", 7, "not in the deck's folder"),
        ("löwe.jpg", "{outside}", 7, "not in the deck's folder"),
        ("löwe.jpg", "link.jpg", 7, "not in the deck's folder"),
        ("call = roar", "takes = link.jpg, link.jpg", 6, "not in the deck's folder"),
        ("call = roar", "takes = eule.svg", 6, "2 to 8 audio files"),
    ],
)
def test_a_mistake_names_its_file_and_line(tmp_path, old, new, line, complaint):
    (outside := tmp_path / "secret.jpg").write_bytes(photo())
    folder = typed_deck(tmp_path / "zoo", TYPED.replace(old, new.format(outside=outside)))
    (folder / "link.jpg").symlink_to(outside)
    with pytest.raises(OinkError, match=complaint) as refusal:
        find_deck(str(folder))
    assert str(refusal.value).startswith(f"{folder / 'deck.txt'}, line {line}: ")


def test_a_deck_past_a_limit_is_refused(tmp_path, monkeypatch):
    with pytest.raises(OinkError, match="line 21: a deck has at most 10 kinds"):
        find_deck(str(words_deck(tmp_path, *"abcdefghijk")))
    with pytest.raises(OinkError, match="fewer than two"):
        find_deck(str(words_deck(tmp_path, "a")))
    with pytest.raises(OinkError, match="over 1 MB"):
        find_deck(str(typed_deck(tmp_path, TYPED + "\n" * 2**20)))
    with (typed_deck(tmp_path) / "löwe.jpg").open("ab") as file:
        file.truncate(pictures.LARGEST_PICTURE + 1)
    with pytest.raises(OinkError, match=r"line 7: .* over 20 MB"):
        find_deck(str(tmp_path))
    monkeypatch.setattr(pictures, "MOST_PIXELS", 1000)
    with pytest.raises(OinkError, match="megapixels"):
        pictures.shrunk(photo())


def test_a_photo_is_shown_upright_and_small_and_without_its_cameras_notes():
    notes = Image.Exif()
    notes[0x0112], notes[0x010F] = 6, "Ann's phone"  # Held on its side; the make.
    content, _ = pictures.shrunk(photo((2000, 1000), exif=notes))
    assert Image.open(BytesIO(content)).size == (256, 512)
    assert b"Ann's phone" not in content


def test_the_german_deck_is_the_farm_with_its_calls():
    deck = find_deck("Bauernhof")
    assert list(deck.calls.values()) == ["muh", "mäh", "wau", "miau", "piep", "i-a", "oink"]
    assert [kind.picture for kind in deck.kinds] == list(FARM.calls)


def test_a_remembered_deck_may_be_changed_or_taken_away(tmp_path):
    folder, notices = typed_deck(tmp_path / "zoo"), []
    kim = Entrant("Kim", channel=None, call_keys=dict(zip(CALL_KEYS, "1234567", strict=True)))
    chosen = Settings((kim,)).with_deck(find_deck(str(folder)))
    save_settings(chosen := chosen.with_values(animals=("Löwe", "Biene")))
    assert load_settings() == chosen
    assert json.loads(settings_path().read_text())["deck"] == str(folder)

    typed_deck(folder, TYPED.replace("Löwe]", "Tiger]").replace("roar", "grr"))
    changed = load_settings(notices.append)
    assert changed.rules.dealt == ("Tiger", "Große Eule", "Biene")
    assert (changed.players[0].call_keys, notices) == ({"grr": "1", "schuhu": "2", "summ": "3"}, [])

    shutil.rmtree(folder)
    without = load_settings(notices.append)
    assert (without.rules.deck, without.players) == (FARM, (kim,))
    assert "The farm is dealt instead." in notices[0]
