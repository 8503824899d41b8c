"""Nights with the site out of reach. Browsers trust 127.0.0.1 as they trust HTTPS."""

import time
from contextlib import suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest
from playwright.sync_api import expect

from tests import needs
from tests.browser import steps
from tests.browser.clocks import double_tap, fix_the_time, stop_the_clock
from tests.browser.steps import press, tap
from tests.site import wait_until

pytestmark = pytest.mark.slow

A_LEAGUE = """
from django.test import Client
from league.common.names import parse_names
from league.players import services as players
from tests.league.helpers import new_league
host, client = Account.objects.create_user("host"), Client()
client.force_login(host)
league = new_league("Family", organiser=host)
added = players.add(league=league, names=parse_names("Anu, Dev, Meera, Ravi")).new
League.objects.update(slug="family")
print(client.cookies["getaway_session"].value, added[0].personal_link())
"""
LEAGUE = "/leagues/family/"
RESULTS = """
SELECT player.name, deal.size FROM league_deal deal
JOIN league_player player ON player.id = deal.loser_id ORDER BY deal.played_at, deal.id
"""
HAS_A_NIGHT = 'Object.keys(localStorage).some((key) => key.startsWith("getaway-night:"))'


@pytest.fixture
def start_browser(browser, tmp_path):
    """Each start has the same profile on disk, as a phone that is restarted does."""
    started, errors = [], []

    def start():
        if started:
            started.pop().close()
        context = browser.browser_type.launch_persistent_context(
            tmp_path / "profile",
            executable_path=needs.CHROMIUM,
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"],
            viewport={"width": 360, "height": 640},
        )
        context.on("weberror", lambda error: errors.append(error.error))
        started.append(context)
        return context.pages[0]

    yield start
    started.pop().close()
    assert errors == []


class Relay(BaseHTTPRequestHandler):
    """A proxy in front of the site. Its server's `mode` says what goes wrong."""

    def relay(self):
        proxy, mode = self.server, self.server.mode
        proxy.paths.append(self.path)
        if mode == "hangs" or (mode == "slow" and self.path.endswith("/rules/")):
            proxy.is_closing.wait(None if mode == "hangs" else 7)
        if mode in ("hangs", "502") or self.path.startswith("/news/?"):
            return self.send_error(502)
        site = HTTPConnection("127.0.0.1", proxy.site_port)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {key: value for key, value in self.headers.items() if key != "Accept-Encoding"}
        site.request(self.command, self.path, body, headers)
        answer = site.getresponse()
        content = answer.read()
        if mode == "loses answers" and self.command == "POST":
            return self.send_error(504)
        if mode == "upgraded":
            content = content.replace(b'scripts-version="', b'scripts-version="new')
            content = content.replace(
                b"const ownAddress", b"window.isUpgraded = true; const ownAddress"
            )
        self.send_response(answer.status)
        for name, value in answer.getheaders():
            if name.lower() not in ("content-length", "transfer-encoding", "cache-control"):
                self.send_header(name, value)
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        return self.wfile.write(content)

    do_GET = do_HEAD = do_POST = relay  # noqa: N815

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *message):
        pass


@pytest.fixture
def proxy(site):
    site.serve("--workers", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        server.mode, server.paths, server.is_closing = "works", [], Event()
        server.site_port, site.url = site.port, f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.is_closing.set()
        server.shutdown()


def open_and_keep(page, address):
    page.goto(address)
    expect(page.locator("#offline-offer")).not_to_have_attribute("hidden", "")
    page.evaluate("navigator.serviceWorker.ready")


def kept_pages(page):
    return page.evaluate("caches.keys()")


def start_playing(page, *names):
    for name in names:
        page.get_by_role("checkbox", name=name).check()
    press(page, "Start playing")


def test_a_night_is_kept_with_the_server_stopped_and_counted_once(site, start_browser):
    session, _ = site.python(A_LEAGUE).split()
    server, phone = site.serve("--workers", 0), start_browser()
    cookie = {"name": "getaway_session", "value": session, "expires": time.time() + 3600}
    phone.context.add_cookies([cookie | {"url": site.address}])
    fix_the_time(phone)
    open_and_keep(phone, site.address + LEAGUE)
    server.terminate()
    server.wait()

    press(phone, "Keep score on this phone")
    expect(phone.get_by_text("There is no connection to the site")).to_be_visible()
    start_playing(phone, "Anu", "Meera", "Ravi")
    for loser in ("Anu", "Meera"):
        tap(phone, loser)
    double_tap(phone.get_by_role("button", name="Undo"))
    expect(phone.locator(".pad")).to_contain_text("1 played")

    phone = start_browser()
    phone.goto(site.address)
    press(phone, "Add or remove people")
    phone.get_by_role("checkbox", name="Anu").uncheck()
    phone.get_by_role("checkbox", name="Dev").check()
    phone.get_by_label("Someone new").fill("<b>Zoya")
    press(phone, "Continue playing")
    for loser in ("<b>Zoya", "Ravi"):
        tap(phone, loser)
    rows = [row.split() for row in phone.locator("#tallies tbody tr").all_inner_texts()]
    assert [" ".join(row) for row in rows] == [
        *("Meera 0 3", "Dev 0 2", "Ravi 1 3", "<b>Zoya 1 2", "Anu 1 1")
    ]
    assert steps.fits_its_screen(phone)
    press(phone, "Finish and send")
    expect(phone.locator("#outbox")).to_contain_text("kept on this phone until it connects")

    phone = start_browser()
    site.serve("--workers", 0)
    other_tab = phone.context.new_page()
    for tab in (phone, other_tab):
        tab.goto(site.address + LEAGUE, wait_until="commit")
    expect(phone.locator(".standings")).to_contain_text("Zoya")
    # If the other tab was first, this one never loads the outbox's script.
    wait_until(lambda: not phone.evaluate(HAS_A_NIGHT), "the outbox to empty")
    assert site.query(RESULTS) == [("Anu", 3), ("<b>Zoya", 4), ("Ravi", 4)]
    assert site.query("SELECT status FROM league_night") == [("closed",)]


def test_a_forgotten_night_is_sent_with_its_date_through_a_bad_proxy(site, proxy, start_browser):
    session, _ = site.python(A_LEAGUE).split()
    phone = start_browser()
    phone.clock.install()
    steps.log_in(phone, site, session)
    open_and_keep(phone, site.url + LEAGUE)
    proxy.mode = "502"
    assert phone.goto(f"{site.url}/play/").status == 502
    phone.goto(f"{site.url}{LEAGUE}nights/")
    start_playing(phone, "Anu", "Meera", "Ravi")
    tap(phone, "Anu")
    proxy.mode = "hangs"
    phone.reload()
    expect(phone.locator(".pad")).to_contain_text("1 played")

    proxy.mode = "loses answers"
    # The page takes 15 seconds to give up a request that hangs, and to ask again.
    phone.clock.fast_forward(15_000)
    expect(phone.get_by_text("The connection is back")).to_be_visible(timeout=60_000)
    tap(phone, "Ravi")
    assert site.query(RESULTS) == []
    # Three days pass, and nobody has pressed Finish.
    phone.evaluate("outbox.nights().forEach((n) => outbox.keepNight({...n, at: n.at - 3 * 864e5}))")
    wait_until(lambda: proxy.paths.count(f"{LEAGUE}score/send/") > 1, "a second try")
    proxy.mode = "works"
    expect(phone.locator("#sent")).to_contain_text("2 deals · Counted")
    assert site.query(RESULTS) == [("Anu", 3), ("Ravi", 3)]
    age = "night = Night.objects.get(); print((night.league.tonight() - night.date).days)"
    assert site.python(age) == "3"


def test_copies_follow_an_upgrade_and_go_with_a_sign_out(site, proxy, start_browser):
    _, link = site.python(A_LEAGUE).split()
    phone = start_browser()
    open_and_keep(phone, site.url + link)
    proxy.mode = "slow"
    assert "/rules/" in phone.goto(f"{site.url}{LEAGUE}rules/").url
    expect(phone.locator("#keep-score")).to_have_count(0)
    assert proxy.paths.count(f"{LEAGUE}rules/") == 1

    proxy.mode, files = "upgraded", []
    phone.on("response", lambda answer: answer.from_service_worker and files.append(answer.url))
    open_and_keep(phone, site.url + LEAGUE)
    assert phone.evaluate("'isUpgraded' in window")
    assert files == [site.url + LEAGUE]
    proxy.mode = "502"
    phone.reload()
    assert phone.evaluate("'isUpgraded' in window")
    start_playing(phone, "Anu", "Meera", "Ravi")
    tap(phone, "Meera")
    press(phone, "Finish and send")

    site.python("Device.objects.all().delete()")
    proxy.mode = "works"
    expect(phone.get_by_role("heading", name="Page not found")).to_be_visible()
    expect(phone.locator("#outbox")).to_contain_text("still kept on this phone. This phone is")
    assert kept_pages(phone) == []

    new_link = site.python("print(Player.objects.get(name='Anu').personal_link())")
    stop_the_clock(phone)  # or the answer would be shown for only four seconds
    phone.goto(site.url + new_link)
    expect(phone.locator("#outbox")).to_contain_text("An organiser must check them")
    assert site.query("SELECT status FROM league_offlinenight") == [("waiting",)]
