"""Every screen, with two players and with six long names."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from page.sample_screens import SIX, TWO, screens
from playwright.sync_api import expect

# A laptop, the same under a browser's own bars, and a television.
SIZES = ((1280, 720), (1280, 600), (1920, 1080))

RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]

MISFITS = Path(__file__).with_name("misfits.js").read_text()

# What is shown for a moment must stay while it is looked at.
HOLD_MOMENTS = """() => {
  const set = window.setTimeout;
  window.setTimeout = (then, ...rest) => then.name === "hide" || set(then, ...rest);
}"""


def each_screen(page, stage, names):
    page.emulate_media(reduced_motion="reduce")
    page.evaluate(HOLD_MOMENTS)
    for name, messages, button in screens(names):
        stage.show({"kind": "waiting"})
        stage.show(*messages, {"kind": "read", "text": f"[{name}]"})
        expect(page.get_by_role("log")).to_contain_text(f"[{name}]")
        if button:
            page.get_by_role("button", name=button).first.click()
        page.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
        yield name


@pytest.mark.parametrize("names", [TWO, SIX], ids=["two", "six long names"])
def test_each_screen_fits_and_axe_finds_nothing(page, stage, names):
    page.evaluate(Axe().axe_script)
    faults = {}
    for name in each_screen(page, stage, names):
        for width, height in reversed(SIZES):
            page.set_viewport_size({"width": width, "height": height})
            faults[name, width, height] = page.evaluate(MISFITS)
        report = page.evaluate(
            "(tags) => axe.run({runOnly: tags, resultTypes: ['violations']})", RULES
        )
        faults[name] = [(v["id"], v["nodes"][0]["html"]) for v in report["violations"]]
    assert {where: found for where, found in faults.items() if found} == {}


def test_enlarged_four_times_no_screen_scrolls_sideways(page, stage):
    page.set_viewport_size({"width": 320, "height": 256})
    too_wide = """[document.documentElement, ...document.querySelectorAll("dialog")]
        .some((element) => element.scrollWidth > element.clientWidth)"""
    assert [name for name in each_screen(page, stage, SIX) if page.evaluate(too_wide)] == []
