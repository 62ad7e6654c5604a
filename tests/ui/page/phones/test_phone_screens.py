"""The phone's page in Chromium with a table that is only pretended, and the table's invitation."""

import json
import threading
import time
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from sound_server import wait_until
from ui.page.phones.virtual_phones import SAFARI
from ui.page.sample_screens import SIX, TWO
from ui.page.test_screens import MISFITS, RULES, VIOLATIONS

from voice_oink.game import events
from voice_oink.game.cards import parse_card
from voice_oink.settings import Entrant, Settings
from voice_oink.table.audio.network import MAKE_PRIVATE, UNBLOCK
from voice_oink.table.evening.roster import CALL_KEYS
from voice_oink.table.news import Phase, SeatSetup, SeatView, SetupView, View
from voice_oink.ui.page.messages import setup_screen
from voice_oink.ui.page.phones.guests import Guest
from voice_oink.ui.page.phones.listener import NOBODY, invitation
from voice_oink.ui.page.phones.routes import page_files
from voice_oink.ui.page.phones.screen import phone_screen
from voice_oink.ui.page.server import TYPES

NAME = "<b>Zoë</b> " + SIX[0][:80]
PLAYING = View(Phase.PLAYING, (SeatView(NAME, score=12),), cards=(parse_card("donkey 6"),))
BUTTONS = Entrant(NAME, channel=None, call_keys=CALL_KEYS, phone="a")
TOO_WIDE = "document.documentElement.scrollWidth > document.documentElement.clientWidth"

HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


class PretendTable(BaseHTTPRequestHandler):
    def do_GET(self):
        phone, url = self.server.phone, urlsplit(self.path)
        sound = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        phone.asked.append(name := url.path.rpartition("/")[2])
        if path := page_files().get(name or "index.html"):
            self.answer(200, path.read_bytes(), TYPES[path.suffix])
        elif name == "seats":
            self.answer(200, json.dumps([{"name": NAME, "style": "calls", "listens": False}]))
        elif phone.status:
            phone.posts.append(parse_qs(url.query, keep_blank_values=True))
            phone.sounds.append(sound * (name == "post"))
            time.sleep(phone.slowness)
            guest, table = Guest("", phone.player, None, None), Settings((phone.player,))
            screen = phone_screen(guest, 0, phone.view, table)
            self.answer(phone.status, json.dumps(screen | {"token": "t"}))

    do_POST = do_GET

    def answer(self, status, body, kind="application/json"):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def table(window):
    with ThreadingHTTPServer(("127.0.0.1", 0), PretendTable) as server:
        server.phone = Phone(window.new_page())
        threading.Thread(target=server.serve_forever, daemon=True).start()
        server.phone.page.goto(f"http://127.0.0.1:{server.server_port}/key/")
        server.phone.page.evaluate(Axe().axe_script)
        yield server.phone
        server.phone.page.close()
        server.shutdown()


class Phone:
    """A page, what it has asked for, and what it is answered. With no `status`, it is not."""

    def __init__(self, page):
        self.player, self.view, self.status = BUTTONS, PLAYING, 200
        self.page, self.posts, self.asked, self.sounds, self.slowness = page, [], [], [], 0
        page.set_viewport_size({"width": 320, "height": 568})
        page.add_init_script(path=SAFARI)

    @property
    def presses(self):
        """Each one's number and key, however often it was sent."""
        sent = (press for post in self.posts for press in post.get("press", ()))
        return sorted({tuple(press.split("@")[:2]) for press in sent})

    def until(self, happened):
        wait_until(happened, "the page to post it")

    def is_heard(self):
        return self.posts and not self.is_away() and self.posts[-1].get("start", ["0"]) != ["0"]

    def is_away(self):
        return "away" in self.posts[-1]

    def join_aloud(self, **habits):
        self.player = Entrant(NAME, phone="a")
        self.page.evaluate("(habits) => Object.assign(window, habits)", habits)
        self.page.get_by_label("Name").fill("Ann")
        self.page.get_by_role("button", name="Join").click()
        self.until(self.is_heard)

    def check(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()
        assert self.page.evaluate(VIOLATIONS, RULES) == []
        assert not self.page.evaluate(TOO_WIDE)


def test_each_screen_suits_320_pixels_and_a_button_is_sent_once(table):
    page = table.page
    table.check("Played before?")
    page.get_by_role("button", name="I'm <b>Zoë").click()
    table.check("Watch the cards!")
    assert page.evaluate("tracks.length") == 0
    page.get_by_role("button", name="moo").click()
    page.get_by_role("button", name="oink").press("Enter")
    table.until(lambda: len(table.presses) == 2)
    table.view = PLAYING.after(events.Mistake(NAME, "moo"))
    table.check("Oops!")
    table.player = replace(BUTTONS, call_keys={}, switch_key="1")
    table.view = PLAYING.after(events.Won(NAME, "oink", cards=3))
    table.check("You take 3 cards!")
    assert table.presses == [("1", "moo"), ("2", "oink")]
    assert "press" not in table.posts[-1]
    page.get_by_role("button", name="Leave").click()
    expect(page.get_by_label("Name")).to_have_value(NAME)
    table.until(lambda: "leave" in table.asked)


def test_it_listens_only_while_it_says_so_and_comes_back_by_itself(table):
    page, table.player = table.page, Entrant(NAME, phone="a")
    page.evaluate("window.refused = true")
    page.get_by_label("Name").fill("Ann")
    page.get_by_role("button", name="Join").click()
    table.check("The microphone wasn't allowed")
    assert "join" not in table.asked
    page.evaluate("window.refused = false")
    page.get_by_role("button", name="Join").click()
    table.check("Listening")
    table.until(table.is_heard)
    assert page.evaluate("awake")
    page.evaluate("tracks[0].stop()")  # As a call may.
    page.wait_for_function("tracks.length === 2")
    page.evaluate(HIDE, True)
    table.until(lambda: "away" in table.posts[-1] and table.posts[-1]["start"] == ["0"])
    page.evaluate(HIDE, False)
    table.until(table.is_heard)
    table.status = None
    table.check("Looking for the table")
    table.status = 200
    expect(page.get_by_role("status")).to_have_text("Watch the cards!")
    table.status = 410
    table.check("Thanks for playing!")
    assert page.evaluate("tracks.map((track) => track.readyState)") == ["ended"] * 2
    assert not page.evaluate("awake")


def test_the_screen_stays_on_after_a_slow_microphone_prompt_and_after_a_reload(table):
    page = table.page
    table.join_aloud(PROMPT_MS=1500)
    assert page.evaluate("awake")
    page.reload()
    page.evaluate(Axe().axe_script)
    table.check("Tap to keep the screen on")
    assert not page.evaluate("awake")
    page.get_by_role("heading").click()
    page.wait_for_function("awake")
    expect(page.get_by_text("Tap to")).to_be_hidden()


@pytest.mark.parametrize("how", ["interrupted", "running but dead", "muted"])
def test_after_a_call_the_phone_says_that_it_is_away_and_is_heard_again_by_itself(table, how):
    table.join_aloud()
    table.page.evaluate("interrupt", how)
    table.until(table.is_away)
    table.until(table.is_heard)
    assert table.page.evaluate("tracks.filter((track) => track.readyState === 'live').length") == 1


def test_a_page_that_was_only_busy_is_not_taken_for_a_dead_microphone(table):
    table.join_aloud()
    before = len(table.posts)
    for _ in range(3):
        table.page.evaluate("for (const from = Date.now(); Date.now() < from + 700; );")
        seen = len(table.posts)
        table.until(lambda seen=seen: len(table.posts) > seen + 3)
    assert not any("away" in post for post in table.posts[before:])


def test_a_phone_that_starts_audio_only_within_a_tap_asks_for_one(table):
    table.join_aloud(AUDIO_NEEDS_TAP=True)
    table.page.evaluate("interrupt", "interrupted")
    table.check("Tap to be heard again")
    assert table.is_away()
    table.page.get_by_role("button", name="Tap to be heard again").click()
    table.until(table.is_heard)
    expect(table.page.get_by_text("Tap to")).to_be_hidden()


@pytest.mark.parametrize(("captured", "sent"), [(192_000, 48_000), (88_200, 44_100)])
def test_a_fast_capture_is_sent_at_a_rate_that_the_table_takes(table, captured, sent):
    table.join_aloud(RATE=captured)
    table.until(lambda: sum(map(len, table.sounds)) > 2 * sent)
    sound = np.frombuffer(b"".join(table.sounds), "<i2")[-sent // 2 :]
    assert table.posts[-1]["rate"] == [str(sent)]
    assert 2 * np.abs(np.fft.rfft(sound)).argmax() == pytest.approx(440, abs=10)


def test_sound_is_posted_without_waiting_for_the_last_answer(table):
    table.join_aloud()
    table.slowness, before = 2, len(table.posts)
    table.until(lambda: len(table.posts) >= before + 5)
    sent = [float(post["sent"][0]) for post in table.posts[before + 1 : before + 5]]
    assert np.ptp(sent) < table.slowness


def test_a_press_is_sent_again_until_it_is_answered_and_a_switch_has_a_way_to_the_menu(table):
    page, table.player = table.page, replace(BUTTONS, call_keys={}, switch_key="1")
    page.get_by_role("button", name="I'm <b>Zoë").click()
    table.check("Watch the cards!")
    table.status = 429
    page.get_by_role("button", name="Press!").click()
    table.until(lambda: sum("press" in post for post in table.posts) > 2)
    table.status = 200
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("heading").click()
    for _ in range(4):  # A paired switch that is held down.
        page.keyboard.down("Space")
    table.until(lambda: len(table.presses) == 4 and "press" not in table.posts[-1])
    assert [key for _, key in table.presses] == ["switch", "menu", "switch", "menu"]


def test_a_phone_is_never_sent_a_card():
    player = Entrant(NAME, phone="a")
    screen = phone_screen(Guest("", player, None, None), 0, PLAYING, Settings((player,)))
    assert screen["score"] == 12
    assert "donkey" not in json.dumps(screen)


@pytest.mark.parametrize("names", [(), TWO, SIX], ids=["nobody", "two", "six"])
def test_the_invitation_fits_and_axe_finds_nothing(page, stage, names):
    players = tuple(Entrant(name, phone=name) for name in names)
    seats = tuple(SeatSetup(state="waiting") for _ in names)
    view = SetupView(Settings(players), seats, room=len(names) < 6)
    there = {"joined": dict.fromkeys(names[1:], False), "names": {name: name for name in names}}
    phones = invitation("https://192.168.100.200:40123/0123456789abcdef/") | there
    stage.show(setup_screen(view), phones)
    page.emulate_media(reduced_motion="reduce")
    page.evaluate(Axe().axe_script)
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    for words in ("iPhone: “Show Details”", "Android: “Advanced”"):
        expect(page.get_by_text(words)).to_be_in_viewport(ratio=0.99)
    for _ in ("set-up", "its dialog"):
        assert page.evaluate(MISFITS) + page.evaluate(VIOLATIONS, RULES) == []
        page.get_by_role("button", name="Bigger code").dispatch_event("click")


@pytest.mark.parametrize(
    "trouble", [NOBODY, f"{MAKE_PRIVATE} {UNBLOCK}"], ids=["nobody", "windows"]
)
def test_why_no_phone_comes_is_in_view_with_the_other_addresses(page, stage, trouble):
    others = {"192.168.100.201": "Ethernet", "10.0.0.7": "Hotspot"}
    phones = invitation("https://192.168.100.200:40123/0123456789abcdef/")
    view = SetupView(Settings(()), (), room=True)
    stage.show(setup_screen(view), phones | {"trouble": trouble, "others": others})
    page.emulate_media(reduced_motion="reduce")
    page.evaluate(Axe().axe_script)
    for words in (trouble, "Try the code for 10.0.0.7"):
        expect(page.get_by_text(words)).to_be_in_viewport(ratio=0.99)
    for _ in ("set-up", "its dialog"):
        assert page.evaluate(MISFITS) + page.evaluate(VIOLATIONS, RULES) == []
        page.get_by_role("button", name="Bigger code").dispatch_event("click")
