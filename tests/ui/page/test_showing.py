"""What the page does with what it is told, and what it sends back."""

import re

import pytest
from playwright.sync_api import expect
from sound_server import wait_until
from table.evening import phrase
from ui.page.sample_screens import SIX, TWO, setup_screens, table_screens

from voice_oink.game.cards import CALLS, Animal, Card
from voice_oink.heard import Command

TABLE = table_screens(TWO)


def with_cards(*cards):
    screen = TABLE["playing"][0]
    return {**screen, "view": {**screen["view"], "cards": [str(card) for card in cards]}}


def test_each_card_shows_its_animal_its_numeral_and_as_many_dots(page, stage):
    for value, animal in enumerate(CALLS):
        card = Card(animal, 7 if animal is Animal.PIG else value)
        stage.show(with_cards(card))
        shown = page.get_by_role("img", name=str(card))
        expect(shown).to_have_text(str(card.value))
        assert shown.locator(".dots i").count() == card.value
        assert shown.locator("img").get_attribute("src") == f"art/{animal}.svg"
        assert shown.locator("img").evaluate("(image) => image.decode().then(() => true)")


def test_nothing_but_the_card_changes_when_a_call_is_due(page, stage):
    rests = set()
    for top in ("cat 1", "cat 4", "dog 1", "pig 7"):
        stage.show(with_cards("dog 3", top))
        card = page.locator(f'.cards .top[aria-label="{top}"]')
        own = card.evaluate("(card) => card.outerHTML")
        rests.add(page.locator("body").inner_html().replace(own, ""))
    assert len(rests) == 1


def test_names_stay_text(page, stage):
    names = ("<img src=x onerror=alert(1)>", "constructor", "__proto__")
    screens = table_screens(names)
    for screen, place in (("playing", ".plate .name"), ("over", "tbody .name")):
        stage.show(*screens[screen])
        expect(page.locator(place)).to_have_text(list(names))
    expect(page.locator("tbody td:last-child")).to_have_text(["2", "0", "0"])
    assert page.locator('img[src="x"]').count() == 0


def test_the_photo_finish_has_the_order_the_gaps_and_the_reason(page, stage):
    stage.show(*table_screens(("Ann", "Bo", "Cy"))["won"])
    finish = page.get_by_role("region", name="photo finish")
    expect(finish).to_contain_text("3 + 4 = 7")
    rows = ["Right: Annoink0.62 s", "Right: Booink+238 ms", "Wrong: Cyhee-haw, held+1284 ms"]
    expect(finish.get_by_role("listitem")).to_have_text(rows)


def test_giving_a_stack_away_pauses_the_game_first(page, stage):
    stage.show(*TABLE["monkey"])
    expect(page.get_by_role("img", name="The monkey")).to_be_visible()
    expect(page.get_by_text("To undo: Bo's mistake")).to_be_visible()
    page.get_by_role("button", name="Give to").click()
    dialog = page.get_by_role("dialog", name="Who gets")
    expect(dialog).to_contain_text("Ann: 12 cards for 3 + 4 = 7")
    dialog.get_by_role("button", name="Ann").click()
    wait_until(lambda: len(stage.asked) == 2, "the page to ask")
    assert stage.asked == [
        {"action": "command", "command": "pause"},
        {"action": "correct", "to": "Ann", "of": 1},
    ]


def test_the_list_names_each_verdict_and_closes_when_play_goes_on(page, stage):
    stage.show(*TABLE["paused"])
    for name in (phrase(Command.VERDICTS), "Take back: Bo's mistake", "Save: Ann"):
        page.get_by_role("button", name=name).click()
    wait_until(lambda: len(stage.asked) == 2, "the page to ask")
    assert stage.asked == [
        {"action": "revise", "of": 5, "mistake": "Bo", "redo": False},
        {"action": "save", "of": 1},
    ]
    stage.show(*TABLE["playing"])
    expect(page.get_by_role("dialog")).to_have_count(0)


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_nothing_moves_for_long_and_with_reduced_motion_nothing_moves(page, stage, motion):
    page.emulate_media(reduced_motion=motion)
    stage.show(*TABLE["over"], {"kind": "event", "event": "over"}, {"kind": "read", "text": "Up"})
    expect(page.get_by_role("log")).to_have_text("Up")
    ends = page.evaluate(
        "document.getAnimations().map((a) => a.effect.getComputedTiming().endTime)"
    )
    assert bool(ends) == (motion != "reduce")
    assert all(end <= 5000 for end in ends)


def asked(page, stage):
    """All that the page has asked for. A last key shows that nothing is still on its way."""
    page.evaluate("document.activeElement.blur()")
    page.keyboard.press("#")
    wait_until(lambda: stage.asked[-1:] == [{"action": "press", "key": "#"}], "the page to ask")
    return [m.get("key") or m.get("command") or m["action"] for m in stage.asked[:-1]]


def test_a_switch_on_the_space_bar_never_presses_the_focused_button(page, stage):
    stage.show({**TABLE["playing"][0], "keys": ["space", "a"]})
    page.get_by_role("button", name=phrase(Command.SAVE)).click()
    for key in ("Space", "Shift+A", "Control+a"):
        page.keyboard.press(key)
    for key in ("Space", "Space", "Enter"):
        page.get_by_role("button", name=phrase(Command.PAUSE)).press(key)
    assert asked(page, stage) == ["save", "space", "a", "space", "space", "pause"]


def test_enter_in_the_spoken_menu_never_presses_the_focused_button(page, stage):
    stage.show(*TABLE["paused"])
    button = page.get_by_role("button", name="Set-up")
    button.focus()
    stage.show(*TABLE["menu"])
    expect(page.get_by_role("heading", name="Menu for Ann")).to_be_visible()
    expect(button).to_be_focused()
    page.keyboard.press("Enter")
    assert asked(page, stage) == ["enter"]


def test_the_matchs_score_is_shown_in_play_and_with_the_awards(page, stage):
    stage.show(*TABLE["twist"])
    expect(page.get_by_role("listitem").get_by_role("img", name="1 game won")).to_have_count(1)
    stage.show(*TABLE["awards"])
    expect(page.get_by_text("Games won: Ann 2, Bo 1")).to_be_visible()


def test_a_gentle_game_shows_no_number_and_no_fox_and_nothing_in_it_moves(page, stage):
    won = {"kind": "event", "event": "won", "player": "Ann", "cards": 3}
    stage.show(*TABLE["gentle"], won, {**won, "event": "over"}, {"kind": "read", "text": "Up"})
    expect(page.get_by_role("log")).to_have_text("Up")
    expect(page.get_by_role("img", name="The barn has 2 of 8")).to_be_visible()
    assert not re.search(r"\d", page.locator(".stage").inner_text())
    assert page.locator(".fox").count() == page.evaluate("document.getAnimations().length") == 0


def test_the_farms_animals_are_greeted_and_named_and_their_names_stay_text(page, stage):
    stage.show(*table_screens(SIX)["half a farm"])
    page.get_by_role("button", name=SIX[-1]).click()
    assert page.locator('img[src="x"]').count() == 0
    page.get_by_role("button", name="Change the names").click()
    page.get_by_label("Pig, number 2").fill("Wilbur")
    page.keyboard.press("Enter")
    wait_until(lambda: len(stage.asked) == 2, "the page to ask")
    assert stage.asked == [
        {"action": "greet", "resident": 5},
        {"action": "name_resident", "resident": 1, "name": "Wilbur"},
    ]


def test_set_up_asks_for_a_level_and_keeps_the_animals_behind_more(page, stage):
    stage.show(*setup_screens(TWO)["set-up, together"])
    page.get_by_role("group", name="Level of Bo").get_by_role("button", name="Little").click()
    page.get_by_role("button", name="More").click()
    page.get_by_label("Dogs").click()
    wait_until(lambda: len(stage.asked) == 2, "the page to ask")
    assert [message["changes"] for message in stage.asked] == [
        {"level": "little"},
        {"animals": [animal for animal in Animal if animal is not Animal.DOG]},
    ]


@pytest.mark.parametrize("counted", [True, False], ids=["a mouse", "a touch screen"])
def test_the_second_half_of_a_double_click_lands_on_nothing(page, stage, counted):
    page.clock.install()
    stage.show(*TABLE["playing"])
    box = page.get_by_role("button", name=phrase(Command.PAUSE)).bounding_box()
    spot = box["x"] + box["width"] - 20, box["y"] + 20
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    page.mouse.click(*spot)
    stage.show(*TABLE["paused"])
    expect(page.get_by_role("button", name=phrase(Command.QUIT))).to_be_visible()
    if counted:
        page.clock.run_for(1000)  # Slower than we would wait, as its user has set it.
    page.mouse.down(click_count=1 + counted)
    page.mouse.up(click_count=1 + counted)
    page.clock.run_for(1000)
    page.mouse.click(*spot)
    assert asked(page, stage) == ["pause", "quit"]


def test_a_double_click_undoes_once(page, stage):
    stage.show(*TABLE["paused"])
    page.get_by_role("button", name=phrase(Command.UNDO)).dblclick()
    assert page.evaluate("getSelection().toString()") == ""
    assert asked(page, stage) == ["undo"]


def test_the_keyboard_alone_opens_a_dialog_and_comes_back_to_its_place(page, stage):
    stage.show(*setup_screens(TWO)["set-up"])
    options = page.get_by_role("button", name="Options: Bo")
    options.wait_for()
    for _ in range(20):
        page.keyboard.press("Tab")
        if options.evaluate("(button) => button.matches(':focus-visible')"):
            break
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog", name="Options for Bo")).to_be_visible()
    page.keyboard.press("Escape")
    expect(options).to_be_focused()


def test_a_name_half_typed_outlasts_news_from_the_game(page, stage):
    screens = setup_screens(SIX)
    stage.show(*screens["set-up"])
    name = page.get_by_label("Name of player 2")
    name.fill("Bea")
    stage.show(*screens["sharing"])
    expect(page.get_by_text(re.compile("how to share"))).to_be_visible()
    expect(name).to_have_value("Bea")
    expect(name).to_be_focused()


def test_a_field_that_was_only_tabbed_into_follows_the_game_and_can_be_typed_over(page, stage):
    (screen,) = setup_screens(TWO)["deck editor"]
    stage.show(screen)
    page.get_by_label("Name of card 1", exact=True).press("Tab")
    first, *others = screen["editing"]["kinds"]
    kinds = [first | {"name": "Owl", "call": "Owl"}, *others]
    stage.show(screen | {"editing": screen["editing"] | {"kinds": kinds}})
    expect(page.locator(":focus")).to_have_value("Owl")
    page.keyboard.type("hoot")
    expect(page.locator(":focus")).to_have_value("hoot")


def test_a_refusal_in_set_up_goes_with_the_next_change_once_it_could_be_read(page, stage):
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    refusal = {"kind": "notice", "text": "Choose another name.", "aloud": False}
    stage.show(*setup_screens(TWO)["set-up"], refusal)
    expect(page.get_by_text(refusal["text"])).to_be_visible()
    for still_shown in (1, 0):
        page.get_by_role("button", name="Little").nth(still_shown).click()
        assert page.get_by_text(refusal["text"]).count() == still_shown
        page.clock.run_for(2500)


def test_a_wrong_answer_to_a_lesson_brings_no_monkey(page, stage):
    screen, (*_, mistake) = TABLE["playing"][0], TABLE["monkey"]
    for lesson, monkeys in ((TABLE["lesson"][0]["view"]["lesson"], 0), (None, 1)):
        read = {"kind": "read", "text": f"{monkeys} monkeys"}
        stage.show(screen | {"view": screen["view"] | {"lesson": lesson}}, mistake, read)
        expect(page.get_by_role("log")).to_contain_text(read["text"])
        assert page.get_by_alt_text("The monkey").count() == monkeys
