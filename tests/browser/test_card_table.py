"""The card table's page, on one site that every test here shares."""

import re
import shutil
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser import cards
from tests.browser.axe import serious_faults
from tests.browser.steps import press, serve, unfold, watch_for
from tests.site import ForkedSite
from tests.site_fixtures import SQLITE_FILE

pytestmark = pytest.mark.slow

# At a table of three, Anu is dealt the ace of spades.
A_KNOWN_DEAL = """
from engine import Rules
from games.rooms import dealing
from tests.games.rooms.helpers import room_with
dealing.new_seed = lambda: "1"
room, *people = room_with(*{names}, seats={seats}, rules=Rules({rules}))
dealing.deal(by=people[0])
print(room.code, *(each.key for each in people))
"""
A_LESSON = """
from games.rooms import dealing
from tests.games.rooms.helpers import room_with
room, learner = room_with("Anu", seats=3, is_lesson=True)
dealing.deal(by=learner)
print(room.code, learner.key)
"""
A_MINUTE_PASSES = """
from django.db.models import F
from games.rooms import services as rooms
with rooms.locked_room(room := Room.objects.latest("pk")):
    room.deals.update(resumed_at=F("resumed_at") - 60)
    OnlineMove.objects.filter(deal__room=room).update(at=F("at") - 60)
"""
BOXES = "all => all.map(each => each.getBoundingClientRect().toJSON())"
# With what only a screen reader says.
ALL_THE_WORDS = """() => [
    ...[...document.querySelectorAll("#table :not(noscript), #announcer")]
        .flatMap(each => [...each.childNodes])
        .filter(node => node.nodeType === Node.TEXT_NODE && !node.parentElement.closest(".code"))
        .map(node => node.data),
    ...[...document.querySelectorAll("#table [aria-label]")].map(each => each.ariaLabel),
].join(" ")"""
# Notes what each stamp and bubble covers of the trick, once all have come to rest.
WATCH_WHAT_IS_COVERED = """() => {
  window.covered = {};
  new MutationObserver(() => {
    for (const mark of document.querySelectorAll(".stamp, .bubble")) {
      const moving = [mark, ...document.querySelectorAll("#trick li")];
      for (const each of moving.flatMap((element) => element.getAnimations())) each.finish();
      const a = mark.getBoundingClientRect();
      covered[mark.textContent] ??= [...document.querySelectorAll("#trick .playing-card")]
        .map((card) => card.getBoundingClientRect())
        .map((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom);
    }
  }).observe(document.getElementById("felt"), { childList: true });
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, migrated_sqlite):
    with ForkedSite(tmp_path_factory.mktemp("table")) as site:
        site.data.mkdir(mode=0o700)
        shutil.copyfile(migrated_sqlite, site.data / SQLITE_FILE)
        serve(site)
        yield site


def sit(site, page, code, key):
    url = f"{site.url}/play/{code}/"
    page.context.add_cookies([{"name": "getaway_seat", "value": key, "url": url}])
    page.goto(url)
    expect(page.locator("#table[data-at]")).to_be_visible(timeout=90_000)


def sit_at_a_known_deal(site, page, seats=3, rules=""):
    deal = A_KNOWN_DEAL.format(names=["Anu"], seats=seats, rules=rules)
    sit(site, page, *site.python(deal).split())
    expect(page.locator("#table.my-turn")).to_be_visible()


def card(page, name):
    return page.locator(f"#hand [data-card='{name}']")


def tick(page, label):
    press(page, "Menu")
    page.get_by_label(label).check()
    press(page, "Close")


def test_a_deal_takes_one_gesture_a_card_and_ends_with_ones_own_result(site, new_device):
    page = new_device(reduced_motion="no-preference")
    page.add_init_script("navigator.wakeLock = { request: async (kind) => (window.awake = kind) }")
    sit_at_a_known_deal(site, page, seats=8)
    assert page.evaluate("awake") == "screen"
    gestures = 0
    while not cards.is_over(page):
        page.locator("#table.my-turn, .verdict").first.wait_for()
        if cards.is_on_turn(page):
            cards.take_turn(page)
            gestures += 1
    code = page.url.split("/")[-2]
    record = site.request("GET", f"/api/v1/rooms/{code}/deals/1/").json()["record"]
    assert gestures == sum(seat == 0 for seat, *_ in record["moves"])
    assert record["loser"] == 0
    expect(page.locator(".verdict h2")).to_have_text("You are the loser")
    expect(page.locator("#announcer")).to_contain_text("The cards liked you too much to leave.")
    assert serious_faults(page) == []


def test_a_card_moves_before_the_site_answers_and_comes_back_if_refused(site, new_device):
    page = new_device(reduced_motion="no-preference")
    sit_at_a_known_deal(site, page)
    at, waiting = cards.position(page), []
    page.route("**/moves/", lambda route: waiting.append(route))
    with page.expect_request("**/moves/"):
        cards.slide(card(page, "AS"))
    expect(page.locator("#trick [data-card=AS]")).to_be_visible()
    assert (cards.position(page), "AS" in cards.hand(page)) == (at, False)

    def refuse(route):
        route.fulfill(status=409, json={"message": "That was too late."})

    # A page that has waited too long sends the move again.
    page.route("**/moves/", refuse)
    for route in waiting:
        refuse(route)
    expect(page.locator("#news")).to_have_text("That was too late.")
    assert ("AS" in cards.hand(page), page.locator("#trick li").count()) == (True, 0)


def test_a_slip_of_the_thumb_plays_nothing_unless_one_tap_is_chosen(site, new_device):
    page = new_device(has_touch=True)
    sit_at_a_known_deal(site, page, rules="take_hand='before_trick'")
    is_ready_at_once = """() => {
        document.querySelector("[data-key=take]").click();
        return !document.querySelector("[data-key=sure]").disabled;
    }"""
    assert not page.evaluate(is_ready_at_once)
    # Both buttons are replaced then, which would swallow a press.
    expect(page.locator("[data-key=sure]")).to_be_enabled()
    press(page, "Do not take the hand")
    cards.take_turn(page)
    expect(page.locator("#prompt")).to_have_text("Your turn: play any card.")

    ten = card(page, "TD")
    cards.slide(ten, up=16)
    assert ten.get_attribute("aria-pressed") == "false"
    ten.evaluate("card => { card.click(); card.click(); }")
    expect(page.locator("#prompt")).to_have_text("Tap the card again to play it.")
    page.wait_for_timeout(400)
    at = cards.position(page)
    page.touchscreen.tap(*cards.corner_of(ten))
    expect(page.locator("#table.my-turn")).not_to_have_attribute("data-at", at)
    assert "TD" not in cards.hand(page)

    tick(page, "Play a card with one tap")
    page.reload()
    expect(page.locator("#table.my-turn")).to_be_visible()
    at = cards.position(page)
    page.touchscreen.tap(*cards.corner_of(cards.playable(page).first))
    expect(page.locator("#table")).not_to_have_attribute("data-at", at)


def test_a_forced_card_and_one_chosen_before_the_turn_play_themselves(site, new_device):
    deal = A_KNOWN_DEAL.format(names=["Anu", "Bilal", "Chandra"], seats=3, rules="")
    code, anus_key, bilals_key, chandras_key = site.python(deal).split()
    page = new_device()
    page.add_init_script("localStorage.setItem('getaway-forced', 'true')")
    sit(site, page, code, anus_key)
    expect(page.locator("#table")).to_have_attribute("data-at", "1.1")
    assert "AS" not in cards.hand(page)

    sit(site, page, code, chandras_key)
    cards.slide(page.locator("#hand .unplayable").last)
    expect(page.locator("#news")).to_contain_text("This trick began with spades")
    spade = cards.playable(page).first.get_attribute("data-card")
    cards.slide(card(page, spade))
    expect(page.locator("#announcer")).to_contain_text("will be played on your turn")

    room, bilal = f"/api/v1/rooms/{code}/", {"X-Seat-Key": bilals_key}
    move = site.request("GET", room, headers=bilal).json()["legal_moves"][0]
    site.request("POST", f"{room}moves/", json={"deal": 1, "ply": 1, "move": move}, headers=bilal)
    expect(page.locator("#table")).to_have_attribute("data-at", "1.3")
    press(page, "Last trick")
    expect(page.locator("#last-cards li").last).to_have_attribute("data-card", spade)


def test_a_learner_picks_up_and_gets_away_by_keyboard_then_plays_with_no_stream(site, new_device):
    page = new_device(reduced_motion="no-preference")
    sit(site, page, *site.python(A_LESSON).split())
    page.evaluate(WATCH_WHAT_IS_COVERED)
    expect(page.locator("#news")).to_contain_text("You must play the same suit: hearts")
    expect(page.locator("#announcer")).to_contain_text("leads the three of hearts")
    page.get_by_role("button", name="two of clubs").press("Enter")
    expect(page.locator("#announcer")).to_contain_text("This trick began with hearts")

    def play(name):
        expect(page.locator("#table.my-turn")).to_be_visible()
        page.keyboard.press("Home")
        for _ in range(cards.hand(page).index(name)):
            page.keyboard.press("ArrowRight")
        page.keyboard.press("ArrowUp")

    play("4H")
    play("9H")
    expect(page.locator("#news")).to_contain_text(re.compile("Your 9♥. was highest, .* no hearts"))
    expect(page.locator("#announcer")).to_contain_text("You pick up 2 cards")
    marks = ["Thulla!", "Got away!"]
    covered = page.evaluate("covered")
    assert {mark: set(each) for mark, each in covered.items()} == {mark: {False} for mark in marks}
    for name in ("9H", "TD"):
        play(name)
    expect(page.locator("#news")).to_contain_text("That is a thulla")
    petals = watch_for(page, ".petals")
    # Any sooner after the first Enter, it would be taken for a thumb that bounced.
    page.wait_for_timeout(400)
    page.keyboard.press("Enter")
    assert petals()
    expect(page.locator("#verdict")).to_be_focused()
    expect(page.locator(".verdict h2")).to_have_text("You got away 2nd!")

    page.route("**/news/?*", lambda route: route.abort())
    press(page, "Play a real game")
    expect(page.locator("#hand button")).to_have_count(13)
    press(page, "Menu")
    # Until the site has the new pace, each poll brings the old one back.
    with page.expect_response("**/actions/"):
        page.get_by_label("Fast").click()
    expect(page.get_by_label("Fast")).to_be_checked()
    assert serious_faults(page) == []
    press(page, "Close")
    expect(page.locator("#table.my-turn")).to_be_visible()
    cards.take_turn(page)
    assert site.query("SELECT pace FROM games_room ORDER BY id DESC LIMIT 1") == [("fast",)]


def test_a_taken_hand_and_a_table_of_sixteen_fit_every_screen(site, new_device):
    page = new_device()
    sit_at_a_known_deal(site, page, rules="take_hand='before_trick'")
    page.get_by_role("button", name="’s hand").click()
    page.get_by_role("button", name="Take all 18").click()
    expect(page.locator("#hand button")).to_have_count(35)
    for width, height in ((1440, 900), (640, 360), (360, 640)):
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function(
            """() => [...document.querySelectorAll("#hand button, .seat")].every((each) => {
              const box = each.getBoundingClientRect();
              return box.left > -1 && box.right < innerWidth + 1 && box.bottom < innerHeight + 1;
            })"""
        )
        boxes = page.locator("#hand button").evaluate_all(BOXES)
        assert page.locator("#hand button").first.evaluate("card => card.offsetHeight") >= 96
        assert min(abs(b["x"] - a["x"]) for a, b in pairwise(boxes)) >= 20
    assert serious_faults(page) == []

    page.emulate_media(color_scheme="dark")
    sit_at_a_known_deal(site, page, seats=16, rules="deal='piles', trump='thrown'")
    cards.take_turn(page)
    expect(page.locator(".seat")).to_have_count(16)
    assert serious_faults(page) == []


@pytest.mark.parametrize("seats", [6, 10])
def test_the_discard_pile_covers_no_seat(site, new_device, seats):
    page = new_device()
    page.set_viewport_size({"width": 360, "height": 640})
    sit_at_a_known_deal(site, page, seats=seats)
    cards.take_turn(page)
    expect(page.locator("#discards")).to_be_visible()
    pile = page.locator("#discards").bounding_box()
    boxes = [each.bounding_box() for each in page.locator(".seat:not(.own)").all()]
    above = [box["y"] + box["height"] for box in boxes if box["x"] + box["width"] > pile["x"]]
    assert max(above) <= pile["y"]


def test_the_menu_changes_the_language_and_a_deal_is_played_with_no_english(site, new_device):
    page = new_device()
    deal = A_KNOWN_DEAL.format(names=["Guest"], seats=8, rules="")
    sit(site, page, *site.python(deal).split())
    press(page, "Menu")
    page.locator("#menu button[lang=ur]").click()
    expect(page.locator("[dir=rtl] #table.my-turn")).to_be_visible()
    first, second, *_ = page.locator("#hand button").evaluate_all(BOXES)
    assert first["x"] < second["x"]
    english = set()
    while not cards.is_over(page):
        page.locator("#table.my-turn, .verdict").first.wait_for()
        english |= set(re.findall("[A-Za-z]{2,}", page.evaluate(ALL_THE_WORDS)))
        if cards.is_on_turn(page):
            cards.take_turn(page)
    assert serious_faults(page) == []
    assert english == set()


def test_a_relative_joins_by_code_and_a_bot_plays_for_them_until_they_are_back(site, new_device):
    anu, bilal = new_device(), new_device()
    anu.goto(site.url)
    press(anu, "Play with family")
    anu.get_by_label("Your name").fill("Anu")
    unfold(anu, "Rules and bots")
    anu.get_by_label("Kerala’s Donkey").check()
    press(anu, "Open a room")
    bilal.goto(site.url)
    bilal.get_by_label("A room’s code").fill(anu.locator("#invitation .code").text_content())
    press(bilal, "Join")
    bilal.get_by_label("Your name").fill("<b>Bilal")
    press(bilal, "Sit down")
    bilal.locator(".seat", has_text="Anu").locator(".badge").click()
    expect(anu.locator(".seat", has_text="Bilal")).to_be_visible()
    bubbles = watch_for(anu, ".bubble")
    press(bilal, "Hello!")
    assert "Hello!To \u2068Anu" in bubbles()[0]["text"]
    site.python("Room.objects.update(pace='instant')")
    press(anu, "Deal")
    cards.play_on([anu], lambda: cards.is_on_turn(bilal))
    site.python(A_MINUTE_PASSES)
    press(anu, "Let a bot play for \u2068<b>Bilal\u2069")
    expect(bilal.locator("#prompt")).to_have_text("A bot is playing for you.")
    expect(anu.locator("[data-participants] .counts").first).to_contain_text("A bot played for")
    press(bilal, "Take my seat back")
    expect(bilal.locator("#prompt")).not_to_have_text("A bot is playing for you.")
    cards.play_on([anu], lambda: cards.is_on_turn(bilal))
    cards.take_turn(bilal)
