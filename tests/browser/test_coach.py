import pytest
from playwright.sync_api import expect

from tests.browser import cards
from tests.browser.axe import serious_faults
from tests.browser.steps import fits_its_screen, press, serve_with_worker
from tests.site import wait_until

pytestmark = pytest.mark.slow

A_PLAYER_AMONG_BOTS = """
from games.rooms import dealing
from league.common.names import parse_names
from league.players import services as players
from tests.games.rooms.helpers import room_with
from tests.league.helpers import new_league
dealing.new_seed = lambda: "5"
league = new_league("Family")
(player,) = players.add(league=league, names=parse_names("Anu")).new
room, anu = room_with(player, seats=4, league=league, level="master")
dealing.deal(by=anu)
print(room.get_absolute_url(), anu.key, player.personal_link(), player.get_absolute_url())
"""


def test_a_deal_is_played_reviewed_and_tried_again_from_a_mistake(site, new_device):
    serve_with_worker(site)
    room, key, own_link, own_page = site.python(A_PLAYER_AMONG_BOTS).split()
    phone = new_device()
    phone.context.add_cookies([{"name": "getaway_seat", "value": key, "url": site.url + room}])
    phone.goto(site.url + room)
    expect(phone.locator("#table.my-turn")).to_be_visible(timeout=90_000)
    cards.play_on([phone])

    press(phone, "Review")
    mistake = phone.locator(".position:not(.fine)").first
    expect(mistake.locator(".reason")).not_to_be_empty()
    expect(phone.get_by_role("img", name="Your chance of losing")).to_be_visible()
    assert (serious_faults(phone), fits_its_screen(phone)) == ([], True)
    held = mistake.locator(".held .playing-card").evaluate_all("all => all.map(x => x.ariaLabel)")
    better = mistake.locator(".held .better .playing-card").first.get_attribute("aria-label")

    mistake.get_by_role("button", name="Try again from here").click()
    expect(phone.locator("#table.my-turn")).to_be_visible()
    assert room not in phone.url
    assert phone.locator("#hand button").evaluate_all("all => all.map(x => x.ariaLabel)") == held
    at = cards.position(phone)
    press(phone, "Hint")
    expect(phone.locator("#news")).to_contain_text(f"Try the {better}")
    assert cards.position(phone) == at
    cards.slide(phone.locator("#hand [aria-pressed=true]"))
    expect(phone.locator("#table")).not_to_have_attribute("data-at", at)

    wait_until(lambda: site.query("SELECT 1 FROM games_appraisal"), "a worker to appraise the deal")
    phone.goto(site.url + own_link)
    phone.get_by_role("link", name="Today’s puzzle").click()
    while not phone.locator(".reason").count():
        with phone.expect_navigation():
            phone.locator(".held button:enabled").first.click()
    expect(phone.locator(".reason")).not_to_be_empty()
    assert serious_faults(phone) == []
    press(phone, "Copy the message")
    expect(phone.get_by_role("button", name="Copied")).to_be_visible()
    phone.goto(site.url + own_page)
    expect(phone.locator("#accuracy")).to_contain_text("checked 1 deal")
