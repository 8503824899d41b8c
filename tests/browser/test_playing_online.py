import signal

import pytest
from playwright.sync_api import expect

from tests.browser import cards
from tests.browser.steps import press, serve, standings
from tests.site import descendants, send

pytestmark = pytest.mark.slow

A_LEAGUE = """
from league.common.names import parse_names
from league.players import services as players
from tests.league.helpers import new_league
league = new_league("Family", counts_deals_with_bots=True, loser_word="donkey")
for player in players.add(league=league, names=parse_names("Anu, Bilal, Chandra")).new:
    print(player.personal_link())
"""
PLAY_THE_DEAL_OUT = """
from tests.games.rooms.helpers import play_until
play_until(Room.objects.get())
"""


def test_three_phones_and_a_bot_play_through_a_reload_a_tunnel_and_a_crash(either_site, new_device):
    site = either_site
    server = serve(site)
    links = site.python(A_LEAGUE).split()
    anu, bilal, chandra = phones = [new_device() for _ in links]
    for phone, link in zip(phones, links, strict=True):
        phone.goto(site.url + link)
    anu.get_by_role("link", name="Play online").click()
    press(anu, "Open a room")
    for phone, name in ((bilal, "Bilal"), (chandra, "Chandra")):
        phone.get_by_role("link", name="Join Anu").click()
        press(phone, f"Sit down as {name}")
    expect(anu.locator("#between .participants")).to_contain_text("Chandra")
    press(anu, "Add a bot")
    expect(chandra.locator(".seat")).to_have_count(4)
    site.python("Room.objects.update(pace='instant')")
    press(bilal, "Deal")
    for phone in phones:
        expect(phone.locator("#hand button").first).to_be_visible(timeout=90_000)

    def until_the_turn_of(phone, *, after_ply):
        def has_come():
            return cards.is_on_turn(phone) and int(cards.position(phone)[2:]) > after_ply

        cards.play_on(phones, has_come)
        return cards.position(phone), cards.hand(phone)

    at, held = until_the_turn_of(anu, after_ply=0)
    anu.reload()
    expect(anu.locator("#table.my-turn")).to_have_attribute("data-at", at)
    assert cards.hand(anu) == held

    at, held = until_the_turn_of(bilal, after_ply=int(at[2:]))
    expect(anu.locator("#table")).to_have_attribute("data-at", at)
    bilal.context.set_offline(True)
    cards.make_a_move(bilal)
    expect(bilal.locator("#offline")).to_be_visible()
    assert cards.position(anu) == at
    bilal.context.set_offline(False)
    expect(bilal.locator("#table")).not_to_have_attribute("data-at", at)

    at, held = until_the_turn_of(chandra, after_ply=int(at[2:]))
    send(signal.SIGKILL, [server.pid, *descendants(server.pid)])
    expect(chandra.locator("#offline")).to_be_visible()
    serve(site)
    expect(chandra.locator("#offline")).to_be_hidden()
    second_tab = chandra.context.new_page()
    second_tab.goto(chandra.url)
    expect(second_tab.locator("#table.my-turn")).to_have_attribute("data-at", at)
    assert cards.hand(second_tab) == held
    second_tab.close()

    site.python(PLAY_THE_DEAL_OUT)
    expect(anu.locator(".verdict")).to_contain_text("the donkey")
    expect(bilal.locator("#between .counts")).to_contain_text("went into the results")
    code = anu.url.split("/")[-2]
    record = site.request("GET", f"/api/v1/rooms/{code}/deals/1/").json()["record"]
    order = [record["seats"][seat] for seat in (*record["away"], record["loser"])]
    loser = [name for name in order if name != "steady"][-1]
    press(chandra, "Deal again")
    expect(anu.locator("#heading")).to_have_text("Deal 2")
    anu.goto(f"{site.url}/leagues/family/?played=online")
    assert standings(anu) == {name: (name == loser, 1) for name in ("Anu", "Bilal", "Chandra")}
