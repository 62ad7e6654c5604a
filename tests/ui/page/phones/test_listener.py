"""The phones' listener in the real `oink table`, asked by phones without a browser."""

import json
import socket
import ssl
import threading
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import psutil
from phone_client import PhoneClient
from playwright.sync_api import expect
from sound_server import wait_until

from voice_oink.store.certificate import load_identity, save_identity
from voice_oink.table.audio.phones import LARGEST_POST, MOST_POSTS
from voice_oink.ui.page.phones.connections import MOST_FROM_ONE

MARKUP = "<img src=x onerror=alert(1)>"


def phones_url(served):
    wait_until(lambda: served.events("phones"), "the phones' address")
    return served.events("phones")[0]["url"]


def seated(url, name, style=None):
    phone = PhoneClient(url)
    assert phone.join(name, style)[0] == 200
    wait_until(lambda: phone.post()[1]["place"] is not None, f"{name}'s seat")
    return phone


@contextmanager
def staying(phone):
    """It keeps posting meanwhile, as a page does."""
    done = threading.Event()

    def post():
        while not done.wait(0.06):
            phone.post()

    phone.post()
    (thread := threading.Thread(target=post)).start()
    try:
        yield phone
    finally:
        done.set()
        thread.join()


def listening_at(served):
    sockets = psutil.Process(served.process.pid).net_connections()
    return sorted(one.laddr.ip for one in sockets if one.status == "LISTEN")


def refuses_strangers_and_serves_only_the_phones_page(url):
    stranger = PhoneClient(url)
    for path in ("/", "/socket", "/index.html", "/wrong-key/", "/wrong-key/seats", "/%C3%A9/"):
        assert stranger.ask("GET", path)[0] == 403
    assert stranger.ask("POST", "/wrong-key/join", b'{"name": "Eve"}')[0] == 403
    assert (stranger.post()[0], stranger.ask("POST", "/leave")[0]) == (403, 403)
    for name in ("socket", "js/main.js", "main.js", "../server.py", "%2e%2e/routes.py", "post"):
        assert stranger.ask("GET", stranger.path + name)[0] == 404
    assert stranger.ask("GET", stranger.path)[0] == 200


def refuses_bad_names(url):
    causes = {"": "no name", "a" * 101: "too long", "a\x1b[2J": "control", " ANN": "already called"}
    for name, cause in causes.items():
        status, text = PhoneClient(url).join(name)
        assert (status, cause in text) == (400, True), text
    phone = PhoneClient(url)
    for body in (b"", b"[]", b"\xff", b"[" * 4000, b'{"name": 3}', b'{"name": "E", "style": "x"}'):
        assert phone.ask("POST", f"{phone.path}join", body)[0] == 400


def refuses_bad_posts(phone):
    slips = [{"rate": 0}, {"start": -1}, {"sent": "nan"}, {"trip": "inf"}, {"run": "x"}]
    slips += [{"start": "9" * 400}, {"press": "oink"}, {"press": ["1@oink@1"] * 9}]
    assert [phone.post(bytes(960), **slip)[0] for slip in slips] == [400] * len(slips)
    assert phone.post(b"odd")[0] == 400
    assert phone.post(bytes(LARGEST_POST + 2))[0] == 413
    phone.run += 1
    assert phone.post(bytes(960), start=10**9)[0] == 200  # The first sound may have any number,
    assert phone.post(bytes(960), start=2 * 10**9)[0] == 429  # but none may leap ahead.
    statuses = (phone.post()[0] for _ in range(100 * MOST_POSTS))
    assert 429 in statuses


def refuses_too_many_connections(url):
    where = urlsplit(url).hostname, urlsplit(url).port
    with ExitStack() as stack:
        for _ in range(MOST_FROM_ONE + 1):
            last = stack.enter_context(socket.create_connection(where, 5, ("127.0.0.3", 0)))
        assert last.recv(1) == b""
        assert PhoneClient(url).ask("GET", urlsplit(url).path)[0] == 200
    with socket.create_connection(where, 30) as plain:
        plain.sendall(b"GET / HTTP/1.1\r\n\r\n")
        assert not plain.recv(100).startswith(b"HTTP")


def test_bad_input_is_refused_the_table_can_remove_a_phone_and_seats_outlast_the_address(
    oink_table, window, oink_home
):
    served = oink_table("--phones", "127.0.0.1", "--bots", 3, "--no-practice", "--no-speech")
    url = phones_url(served)
    ann, other = seated(url, "Ann", "switch"), seated(url, MARKUP)
    refuses_strangers_and_serves_only_the_phones_page(url)
    with staying(ann):
        refuses_bad_names(url)
    refuses_too_many_connections(url)
    other.line.close()
    other.join(MARKUP)
    refuses_bad_posts(other)

    table = window.new_page()
    table.goto(served.url)
    cy = seated(url, "Cy")
    assert "seats are taken" in PhoneClient(url).join("Di")[1]
    expect(table.get_by_label("Name of player 2")).to_have_value(MARKUP)
    table.get_by_role("button", name="Remove: Cy").click()
    wait_until(lambda: cy.post()[0] == 403, "Cy's phone to be turned away")
    table.get_by_role("group", name="Level of Ann").get_by_role("button", name="Child").click()
    table.get_by_role("button", name="Start the game").click()
    expect(table.locator(".seat")).to_have_count(5)
    late = PhoneClient(url)
    assert "A game is on" in late.join("Di")[1]["text"]
    ann.line.close()
    assert ann.post()[1]["buttons"] == [{"key": "switch", "picture": None}]
    first = ssl.get_server_certificate((urlsplit(url).hostname, urlsplit(url).port))
    served.process.terminate()
    served.process.wait(30)
    table.close()

    served = oink_table("--phones", "127.0.0.2")
    url, old_key = phones_url(served), ann.path
    assert listening_at(served) == ["127.0.0.1", "127.0.0.2"]
    assert ssl.get_server_certificate((urlsplit(url).hostname, urlsplit(url).port)) == first
    ann = PhoneClient(url)
    assert ann.ask("GET", old_key)[0] == 403
    offered = [seat["name"] for seat in ann.ask("GET", f"{ann.path}seats")[1]]
    assert offered == ["Ann", MARKUP, "Cy"]  # Cy is resting.
    screen = ann.join("ann")[1]
    assert (screen["name"], screen["place"], screen["listens"]) == ("Ann", 0, False)
    assert json.loads((oink_home / "settings.json").read_text())["players"][0]["level"] == "child"


def test_phones_are_not_let_in_unasked_however_the_last_evening_was(oink_table, window, oink_home):
    players = [{"name": "Ann", "phone": "a"}, {"name": "Bo", "phone": "b"}]
    (oink_home / "settings.json").write_text(json.dumps({"format": 1, "players": players}))
    served = oink_table()
    table = window.new_page()
    table.goto(served.url)
    expect(table.get_by_text("Ann plays by phone").first).to_be_visible()
    expect(table.get_by_role("button", name="Use our phones")).to_be_visible()
    assert listening_at(served) == ["127.0.0.1"]
    assert not served.events("phones")


def test_a_damaged_certificate_is_set_aside_and_made_again(oink_home):
    notices, path = [], oink_home / "phones.json"
    save_identity(first := load_identity(notices.append))
    assert (load_identity(notices.append), path.stat().st_mode & 0o077) == (first, 0)
    path.write_text(path.read_text().replace("PRIVATE KEY-----\\n", "PRIVATE KEY-----\\n!"))
    assert load_identity(notices.append).context()
    assert len(notices) == 1 and "phones.json.damaged" in notices[0]
