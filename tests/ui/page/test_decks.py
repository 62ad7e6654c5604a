"""A stranger's pictures on the page, a photo on its way to a deck, and a player's progress."""

from dataclasses import replace
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from a_deck import DRAWING, photo, typed_deck
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from sound_server import wait_until
from ui.commands.test_progress import ZOE, on_pigs, right
from ui.page.test_screens import MISFITS, RULES, VIOLATIONS

from voice_oink.game.cards import Card
from voice_oink.game.rules import Rules
from voice_oink.settings import Settings
from voice_oink.store.decks import find_deck
from voice_oink.table.news import Phase, SeatSetup, SeatView, SetupView, View
from voice_oink.ui.page.messages import setup_screen, table_screen
from voice_oink.ui.page.phones.guests import Guest
from voice_oink.ui.page.phones.screen import phone_screen

SET_UP = SetupView(Settings((ZOE,)), (SeatSetup(),))


def test_a_decks_pictures_are_shown_and_run_no_script_even_by_themselves(page, stage, tmp_path):
    folder = typed_deck(tmp_path)
    (folder / "eule.svg").write_text(DRAWING.format("<script>window.ran = true</script>"))
    settings = Settings((ZOE,), Rules(deck=find_deck(str(folder))))
    view = View(Phase.PLAYING, (SeatView(ZOE.name),), (Card("Löwe", 2), Card("Große Eule", 5)))
    stage.show(table_screen(view, settings))
    for name in ("Löwe 2", "Große Eule 5"):
        picture = page.get_by_role("img", name=name).locator("img")
        assert picture.evaluate("(image) => image.decode().then(() => image.naturalWidth)")
    owl = picture.get_attribute("src")
    page.goto(stage.url + owl)
    assert page.locator("circle").count() == 1
    assert page.evaluate("window.ran") is None

    keyed = replace(ZOE, call_keys={"schuhu": "s"})
    (button,) = phone_screen(Guest("", keyed, None, None), 0, view, settings)["buttons"]
    assert (button["key"], f"art/{button['picture']}") == ("schuhu", owl)


def test_a_photo_reaches_the_deck_only_from_the_page_and_only_if_it_is_one(page, stage):
    stage.show(setup_screen(replace(SET_UP, editing=find_deck("words"))))
    files = {"notes.jpg": b"no picture", "sea_lion.JPG": photo()}
    page.get_by_label("Add a card").set_input_files(
        [{"name": name, "mimeType": "image/jpeg", "buffer": it} for name, it in files.items()]
    )
    expect(page.get_by_role("dialog")).to_contain_text("notes.jpg: The picture is damaged")
    wait_until(lambda: stage.asked, "the photo")
    for origin in ({}, {"Origin": "http://example.org"}):
        with pytest.raises(HTTPError, match="403"):
            build_opener(ProxyHandler({})).open(
                Request(f"{stage.url}picture?card=0", photo(), origin)
            )
    assert [(one["name"], one["picture"].suffix) for one in stage.asked] == [("sea lion", ".webp")]


def test_progress_has_its_plot_its_figures_and_its_spreadsheet(page, stage):
    on_pigs(right)
    stage.show(setup_screen(SET_UP))
    page.set_viewport_size({"width": 1280, "height": 600})
    for label in ("Options", "Progress"):
        page.get_by_role("button", name=label).click()
    expect(page.locator("tbody td")).to_contain_text(["oink", "1", "1", "1", "1", "0.70 s"])
    expect(page.get_by_role("status")).to_contain_text("None of this is a clinical measure.")
    assert page.get_by_role("img", name="A plot").evaluate("(it) => it.decode().then(() => 1)")
    page.evaluate(Axe().axe_script)
    assert page.evaluate(MISFITS) + page.evaluate(VIOLATIONS, RULES) == []
    with page.expect_download() as download:
        page.get_by_role("link", name="spreadsheet").click()
    assert "\n'=Zoë+1," in download.value.path().read_text("utf-8-sig")
