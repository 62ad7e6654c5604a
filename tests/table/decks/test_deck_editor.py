"""Making and changing a deck in set-up."""

import pytest
from a_deck import photo, typed_deck
from synthetic import words
from table.dry import Dry

from voice_oink.errors import OinkError
from voice_oink.game.cards import FARM
from voice_oink.settings import Entrant
from voice_oink.store.decks import deck_names, find_deck, own_folder
from voice_oink.store.pictures import shrunk
from voice_oink.store.settings_file import load_settings
from voice_oink.table.enroll.from_files import deck_voice

PHOTO = shrunk(photo())


def editing(*photos, name=None):
    dry = Dry.in_set_up(Entrant("Ann"), Entrant("Bo", "Karaoke"))
    dry.setup.decks.open(name)
    dry.settle()
    for one in photos:
        dry.setup.decks.set_picture(99, one, *PHOTO)
    dry.wait(0.2)
    return dry, dry.setup.decks


def say_twice(dry, card, word):
    dry.setup.teachers.append(teacher := dry.setup.decks.teacher(card))
    for stretch in (1.0, 1.1):
        teacher.hear([words(word, stretch=stretch)], sounding=False)
    dry.until(lambda: not dry.setup.teachers)
    dry.wait(0.2)


def test_photos_make_a_deck_which_is_dealt_once_it_has_two_cards():
    dry, editor = editing("sea lion")
    assert dry.view.settings.rules.deck == FARM
    editor.set_picture(99, "IMG 2041", *PHOTO)
    editor.set_name(1, "Bär")
    editor.set_pig(0, True)
    editor.set_pig(1, True)
    editor.rename("Week 3")
    with pytest.raises(OinkError, match="Finish with the deck"):
        dry.setup.finish()
    editor.close()
    dry.wait()
    deck = load_settings().rules.deck
    assert (deck.name, deck.pig) == ("Week 3", "Bär")
    assert deck.calls == {"sea lion": "sea lion", "Bär": "Bär"}
    assert [*dry.view.decks] == [*deck_names()] == ["farm", "bauernhof", "words", "Week 3"]


def test_a_call_is_taught_by_two_takes_which_go_when_the_call_changes():
    dry, editor = editing("cup", "spoon")
    say_twice(dry, 0, "banana")
    assert len(deck_voice(find_deck("my deck")).takes["cup"]) == 2
    (voice,), _ = (one.voices for one in dry.setup.seating.microphones())
    assert (voice.name, voice.knows("cup")) == ("Ann", True)
    editor.set_call(0, "mug")
    dry.wait()
    assert not list(own_folder("My deck").glob("*.flac"))


def test_calls_that_are_too_alike_are_warned_of():
    dry, editor = editing("sun", "bun", "tractor", "umbrella")
    assert dry.view.warnings == (
        'The calls "sun" and "bun" are too alike to tell apart. Change one.',
    )
    editor.set_call(1, "bread")
    for card in (2, 3):
        say_twice(dry, card, "banana")
    (warning,) = dry.view.warnings
    assert "sounds for tractor and umbrella are too alike" in warning


@pytest.mark.parametrize("name", ["bauernhof", "words"])
def test_a_shipped_deck_is_copied_and_has_no_calls_too_alike(name):
    dry, _ = editing(name=name)
    assert find_deck("My deck").kinds == find_deck(name).kinds
    assert dry.view.warnings == ()


def test_a_name_that_is_taken_is_refused_and_the_other_deck_is_left_whole():
    before = (typed_deck(own_folder("Zoo")) / "deck.txt").read_bytes()
    dry, editor = editing("cup", "spoon")
    editor.rename("Zoo")
    editor.set_pig(0, True)
    dry.wait()
    assert "Zoo already" in dry.notices[0]
    assert (own_folder("Zoo") / "deck.txt").read_bytes() == before
    assert dry.view.editing == find_deck("My deck")


def test_removing_is_asked_back_and_takes_only_the_files_that_the_page_made():
    folder = typed_deck(own_folder("Zoo"))
    dry, editor = editing("cup", name="Zoo")
    for answer, card in (("No, keep it", 1), ("Yes, remove it", 3), ("Yes, remove it", 0)):
        dry.setup.context.ask(editor.remove(card))
        dry.choose(answer)
    assert list(find_deck("Zoo").calls) == ["Große Eule", "Biene"]
    assert {path.name for path in folder.iterdir()} == {"deck.txt", "eule.svg", "löwe.jpg"}
    dry.setup.context.ask(editor.delete())
    dry.choose("Yes, delete it")
    assert (folder.exists(), load_settings().rules.deck, dry.view.editing) == (False, FARM, None)


def test_a_deck_that_is_left_empty_is_not_kept():
    dry, editor = editing()
    editor.rename("Nothing")
    editor.close()
    dry.wait()
    assert (list(own_folder().iterdir()), dry.notices) == ([], [])
