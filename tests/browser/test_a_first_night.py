"""A family at one table, from an empty site. The taps are counted, on a screen of 360 × 640."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import press, tap

pytestmark = pytest.mark.slow

PLAYERS = ["Ravi", "Anu", "Meera", "Zoë", "Krishnamurthy", "Sam (Uncle)", "Sam (Junior)", "Nani"]
A_WEEK_PASSES = """
from datetime import timedelta
from django.db.models import F
from league.realtime import topics
from tests.league.helpers import minutes_pass
minutes_pass(7 * 24 * 60)
for model in (Night, Deal):
    model.objects.update(date=Night.objects.get().date - timedelta(days=7 * (model is Night)))
topics.announce(topics.in_league(1), topics.whole_league(1))
"""
BROKEN_WORDS = """() => [...document.querySelectorAll("main bdi")].flatMap((name) => {
  const text = name.firstChild;
  return [...(text?.data ?? "").matchAll(/[^\\s-]+/g)].filter((word) => {
    const range = new Range();
    range.setStart(text, word.index);
    range.setEnd(text, word.index + word[0].length);
    const box = name.closest(".who, th, button, li")?.getBoundingClientRect();
    const { width } = range.getBoundingClientRect();
    return range.getClientRects().length > 1 || width > box?.width + 1;
  }).map(String);
})"""


class Finger:
    """Taps only what is on the screen without scrolling, and counts taps and screens."""

    def __init__(self, page):
        page.wait_for_load_state()  # or the first screen could be counted twice
        self.page, self.taps, self.screens = page, 0, 1
        page.on("load", lambda _: setattr(self, "screens", self.screens + 1))

    def tap(self, label):
        button = self.page.get_by_role("button", name=label, exact=True)
        button = button.or_(self.page.get_by_role("link", name=label, exact=True))
        expect(button).to_be_in_viewport(ratio=1)
        button.click()
        self.taps += 1
        self.page.wait_for_load_state()


def first_night(site, page):
    steps.serve(site)
    steps.become_organiser(page, site)
    page.get_by_label("Who is playing?").fill("\n".join(PLAYERS))


@pytest.mark.parametrize("javascript", [True, False])
def test_names_and_two_taps_on_the_first_night_and_three_taps_on_the_next(
    site, new_device, javascript
):
    page = new_device(java_script_enabled=javascript)
    first_night(site, page)
    finger = Finger(page)
    finger.tap("Start playing")
    assert (finger.screens, steps.buttons(page)) == (2, PLAYERS)
    finger.tap("Nani")
    expect(page.locator(".saved")).to_contain_text("Nani was the loser")
    expect(page.get_by_role("button", name="Nani")).to_contain_text("lost 1")
    assert finger.taps == 2

    # Nobody closes the night.
    site.python(A_WEEK_PASSES)
    page.goto(site.url)
    finger = Finger(page)
    for label in ("Start tonight", "Start playing", "Meera"):
        finger.tap(label)
    expect(page.locator(".saved")).to_contain_text("Meera was the loser")

    press(page, "Standings")
    expect(page.get_by_role("heading", name="Standings", exact=True)).to_be_visible()
    assert steps.standings(page) == {name: (name in ("Nani", "Meera"), 2) for name in PLAYERS}


@pytest.mark.parametrize("javascript", [True, False])
def test_going_back_to_mend_a_name_and_starting_again_makes_one_league(
    site, new_device, javascript
):
    page = new_device(java_script_enabled=javascript)
    first_night(site, page)
    press(page, "Start playing")
    expect(page.locator(".pad")).to_be_visible()
    night = page.url
    page.go_back()
    corrected = [*PLAYERS[:-1], "Nana"]
    page.get_by_label("Who is playing?").fill("\n".join(corrected))
    press(page, "Start playing")
    expect(page).to_have_url(night)
    assert steps.buttons(page) == corrected
    assert site.query("SELECT count(*) FROM league_league") == [(1,)]


def test_a_first_night_from_the_names_to_the_podium(site, new_device):
    host = new_device()
    # However long a step takes, each tap comes a moment after the one before.
    host.add_init_script(f"Date.now = () => {int(time.time() * 1000)}")
    tv = new_device(viewport={"width": 1920, "height": 1080}, reduced_motion="no-preference")
    tv.add_init_script(
        "window.notes = 0; OscillatorNode.prototype.start = () => notes++;"
        "OscillatorNode.prototype.stop = () => {}"
    )
    first_night(site, host)
    steps.unfold(host, "The league’s name and rules")
    host.get_by_label("Your word for the loser").fill("donkey")
    press(host, "Start playing")
    press(host, "Phones and TV")
    tv.goto(host.get_by_label("The TV’s link").input_value())
    host.go_back()

    # The loser's moment comes and goes, in silence.
    tv_moments, host_moments = (steps.watch_for(each, "#moment .moment") for each in (tv, host))
    press(host, "Ravi")
    for moments in (tv_moments, host_moments):
        assert "Ravi is the donkey!" in moments()[0]["text"]
    assert tv_moments()[0]["animation"] != "none"
    expect(tv.locator("#moment")).to_be_empty()
    assert tv.evaluate("notes") == 0

    # A slip is asked about, even after the page is loaded again, and counts only if it is meant.
    tap(host, "Anu")
    expect(host.locator(".pad")).to_contain_text("2 played")
    host.reload()
    press(host, "Anu")
    expect(host.locator("#outbox")).to_contain_text("You pressed Anu, and then")
    press(host, "No, I pressed by mistake")
    assert "Anu is the donkey!" in tv_moments(2)[1]["text"]
    tv.get_by_label("Animation").uncheck()
    tv.get_by_label("Sound").check()
    tv.evaluate("notes = 0")
    tap(host, "Ravi")
    third = tv_moments(3)[2]
    assert "Ravi is the donkey!" in third["text"]
    assert third["animation"] == "none"
    assert tv.evaluate("notes") == 3
    expect(host.locator(".pad")).to_contain_text("3 played")

    # After an undo, the right name needs no second thought, and the old one gets no new moment.
    expect(tv.locator("#moment")).to_be_empty()
    press(host.locator(".saved"), "Undo")
    expect(tv.locator("header")).to_contain_text("Deal 3")
    assert len(tv_moments()) == 3
    press(host, "Anu")
    expect(tv.locator(".race li").last).to_contain_text("Anu")
    expect(tv.locator(".race li").last.locator(".lost-cards i")).to_have_count(2)
    assert tv.locator(".race").bounding_box()["height"] > 800

    night = host.url
    steps.wait_until_up_to_date(host)
    steps.unfold(host, "Corrections, seating, printing and settings")
    press(host, "Choose who sits where")
    press(host, "Save the seating")
    for address in (night, f"{night}print/"):
        host.goto(address)
        expect(host.locator(".ring")).to_contain_text("Krishnamurthy")
        assert host.evaluate(BROKEN_WORDS) == []

    # The site hears of the printing, and so can say that a leaver has spoilt the sheet.
    with host.expect_response(lambda response: response.request.method == "POST"):
        host.evaluate("dispatchEvent(new Event('beforeprint'))")
    host.goto(f"{night}people/")
    host.get_by_role("checkbox", name="Zoë").check()
    press(host, "Mark them as gone home")
    expect(host.locator("main")).to_contain_text("no longer right: round 1, table 1.")

    press(host, "Close the night")
    for screen in (tv, host):
        expect(screen.locator(".outcome")).to_contain_text("The night’s donkey: Anu, with 2")
    assert tv.evaluate("document.documentElement.scrollHeight <= innerHeight")


def test_the_site_has_an_icon_for_a_home_screen_and_opens_where_it_was_added(site, new_device):
    page = new_device()
    first_night(site, page)
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["startUrl"]) == ([], page.url)
    icons = [each["url"] for each in manifest["manifest"]["icons"]]
    widths = page.evaluate(
        """(urls) => Promise.all(urls.map(async (src) => {
          const image = Object.assign(new Image(), { src });
          return image.decode().then(() => image.naturalWidth);
        }))""",
        icons,
    )
    assert widths == [180, 512]
