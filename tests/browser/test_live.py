"""How open pages keep up: by a stream if they can, and whatever gets in its way."""

import os
import signal
from contextlib import suppress

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.clocks import stop_the_clock
from tests.browser.steps import tap
from tests.site import wait_until

pytestmark = pytest.mark.slow

NOTE_THE_FIRST_MESSAGE = """window.EventSource = class extends EventSource {
  constructor(address) {
    super(address);
    this.addEventListener("message", () => (window.hasHeard = true));
  }
};"""
# Both processes may be down at once, and each comes back as a new Python.
RESTART_MS = 90_000


def start(site, new_device, *options):
    """Returns the server, the host's page, and the table's and the TV's addresses."""
    server, host = steps.serve(site, *options), new_device()
    night, *links = steps.open_a_night_of_three(site, host)
    host.goto(night)
    return server, host, *links


def watching(page, address):
    page.asked = []
    page.on("request", lambda request: page.asked.append(request.url.split("?")[0]))
    page.goto(address)
    return page


def streaming(page, address):
    """A page polls if its stream is slow to open, so its clock waits for the first message."""
    stop_the_clock(page)
    page.add_init_script(NOTE_THE_FIRST_MESSAGE)
    watching(page, address)
    wait_until(lambda: page.evaluate("window.hasHeard"), "the stream")
    page.clock.resume()
    return page


def polls(page):
    return sum(address.endswith("/news/versions/") for address in page.asked)


def test_a_tap_reaches_every_page_with_no_polling(either_site, new_device):
    _, host, table, tv = start(either_site, new_device)
    phone, screen = streaming(new_device(), table), streaming(new_device(), tv)
    league = new_device()
    league.context.add_cookies(host.context.cookies())
    streaming(league, host.url.split("nights/")[0])
    tap(host, "Ravi")
    expect(phone.locator(".saved")).to_contain_text("Ravi was the loser")
    expect(phone.locator("#announcer")).to_contain_text("Ravi lost")
    expect(screen.locator(".tv-last")).to_contain_text("Ravi")
    expect(league.locator("main")).to_contain_text("1 deal")

    steps.unfold(league, "More")
    tap(host, "Anu")
    expect(league.locator("main")).to_contain_text("2 deals")
    expect(league.get_by_text("How is this ranked?")).to_be_visible()
    assert list(map(polls, (phone, screen, league))) == [0, 0, 0]


def test_news_that_comes_during_a_click_does_not_swallow_it(site, new_device):
    _, host, table, _ = start(site, new_device)
    laptop = streaming(new_device(), table)
    laptop.get_by_role("button", name="Anu", exact=True).hover()
    laptop.clock.pause_at(laptop.evaluate("Date.now()") / 1000 + 30)
    laptop.evaluate(
        "addEventListener('click', ({ target }) => (window.clicked = target.innerText))"
    )
    laptop.mouse.down()
    with laptop.expect_event("requestfinished", lambda asked: "live-part" in asked.headers):
        tap(host, "Ravi")
    laptop.wait_for_timeout(300)  # time enough to replace the buttons
    laptop.mouse.up()
    assert laptop.evaluate("window.clicked") == "Anu"
    laptop.clock.resume()
    expect(laptop.locator(".saved")).to_be_visible()


def test_a_page_that_cannot_open_a_stream_polls_and_goes_back_to_it_later(site, new_device):
    _, host, table, _ = start(site, new_device)
    phone = new_device()
    phone.clock.install()
    phone.route("**/news/?*", lambda route: route.abort())
    watching(phone, table)
    tap(host, "Ravi")
    expect(phone.locator(".saved")).to_contain_text("Ravi was the loser")
    expect(phone.locator("#offline")).to_be_hidden()
    assert polls(phone)

    with phone.expect_response(lambda answer: "/news/?" in answer.url and answer.ok):
        phone.unroute_all()
        phone.clock.fast_forward(15_000)


def test_a_page_says_when_it_is_not_connected_and_catches_up(site, new_device):
    server, _, table, _ = start(site, new_device)
    phone = watching(new_device(), table)
    server.terminate()
    server.wait()
    expect(phone.locator("#offline")).to_contain_text("Not connected")
    expect(phone.locator("#offline")).to_be_visible()

    site.python(
        "from league.players import services as s;"
        "s.update(player=Player.objects.first(), details=s.PlayerDetails(name='Anupama'))"
    )
    steps.serve(site)
    expect(phone.get_by_role("button", name="Anupama")).to_be_visible()
    expect(phone.locator("#offline")).to_be_hidden()


def test_a_phone_that_slept_had_no_stream_and_catches_up(site, new_device):
    _, host, table, _ = start(site, new_device)
    phone = new_device()
    phone.add_init_script(
        """window.streams = [];
        window.EventSource = class extends EventSource {
          constructor(address) { super(address); streams.push(this); }
        };"""
    )
    phone.goto(table)

    def set_hidden(value):
        return phone.evaluate(
            """(value) => {
              Object.defineProperty(document, "hidden", { value, configurable: true });
              document.dispatchEvent(new Event("visibilitychange"));
              return streams.filter((stream) => stream.readyState !== EventSource.CLOSED).length;
            }""",
            value,
        )

    assert set_hidden(True) == 0
    tap(host, "Ravi")
    expect(host.locator(".saved")).to_be_visible()
    assert not phone.locator(".saved").count()
    assert set_hidden(False) == 1
    expect(phone.locator(".saved")).to_contain_text("Ravi was the loser")


def test_killing_a_site_process_loses_no_tap_and_no_page_misses_one(either_site, new_device):
    server, host, table, tv = start(either_site, new_device, "--processes", 2)
    tapper, other, screen = (watching(new_device(), where) for where in (table, table, tv))

    def is_serving(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != "zombie" and "site" in process.cmdline()
        return False

    def serving():
        return list(filter(is_serving, psutil.Process(server.pid).children()))

    def holds_a_connection(process):
        return any(
            each.status == "ESTABLISHED" and each.laddr.port == either_site.port
            for each in process.net_connections()
        )

    moments = {"Anu": "before it is sent", "Meera": "while it is answered"}
    for played, (loser, moment) in enumerate(moments.items(), 1):
        victim = wait_until(lambda: next(filter(holds_a_connection, serving()), None), "a process")
        # Stopped, it takes the tap in but never answers.
        os.kill(victim.pid, signal.SIGKILL if moment == "before it is sent" else signal.SIGSTOP)
        tap(tapper, loser)
        if moment == "while it is answered":
            os.kill(victim.pid, signal.SIGKILL)
        for page in (tapper, other, host):
            expect(page.locator(".pad")).to_contain_text(f"{played} played", timeout=RESTART_MS)
        expect(screen.locator(".tv-last")).to_contain_text(loser)

    expect(tapper.locator("#outbox")).to_be_empty()
    assert either_site.query("SELECT count(*) FROM league_deal") == [(len(moments),)]
    wait_until(lambda: len(serving()) == 2, "both processes to be back")
