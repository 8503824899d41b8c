"""An open table follows its league: who may sit, and whose loss it is."""

import pytest
from playwright.sync_api import expect

from tests.browser import cards
from tests.browser.steps import fits_its_screen, press, serve

pytestmark = pytest.mark.slow

A_ROOM = """
from games.rooms import opening
from league.common.names import parse_names
from league.players import services as players
from tests.league.helpers import new_league
league = new_league("Family", counts_deals_with_bots=True)
family = players.add(league=league, names=parse_names("Anu, Bilal, Dev, Esha, Farah")).new
room = opening.open_room(league=league, level="random", seats=4, pace="instant")
print(room.get_absolute_url(), *(each.personal_link() for each in family[:2]))
"""
UNTIL_A_BOT_IS_LAST = """
from tests.games.rooms.test_league_status import until_a_bot_is_last
print(until_a_bot_is_last(Participant.objects.get(player__name="Anu")))
"""
VOID = """
from league.results import corrections
corrections.correct(deal=Deal.objects.last(), is_void=True, by=None)
"""
NEW_LINK = """
from league.players import links
links.replace(player=Player.objects.get(name="Anu"))
print(Player.objects.get(name="Anu").personal_link())
"""


def seat_anu_and_bilal(site, new_device):
    serve(site)
    room, *links = site.python(A_ROOM).split()
    phones = {name: new_device() for name in ("Anu", "Bilal")}
    for (name, phone), link in zip(phones.items(), links, strict=True):
        phone.goto(site.url + link)
        phone.goto(site.url + room)
        press(phone, f"Sit down as {name}")
        expect(phone.locator("#prompt")).to_contain_text("Deal when", timeout=90_000)
    return site.url + room, phones


def test_the_table_names_the_leagues_loser_and_follows_a_void(site, new_device):
    _, phones = seat_anu_and_bilal(site, new_device)
    expect(phones["Anu"].locator("#news")).to_contain_text("the last of them to hold cards")
    name = site.python(UNTIL_A_BOT_IS_LAST).strip()
    loser, (other,) = phones.pop(name), phones.values()
    expect(loser.locator("#between .counts")).to_contain_text(f"counts {name} as the loser")
    expect(loser.locator(".verdict")).to_contain_text("You are the loser")
    expect(other.locator(".verdict")).to_contain_text(name)
    expect(loser.locator("#near")).not_to_contain_text("You get away")
    assert fits_its_screen(loser)

    site.python(VOID)
    expect(loser.locator("#between .counts")).to_contain_text("taken it out of the results")


def test_open_pages_lose_a_hand_a_seat_and_the_room_at_once(site, new_device):
    room, phones = seat_anu_and_bilal(site, new_device)
    anu, bilal = phones.values()
    stranger = new_device()
    stranger.goto(room)
    stranger.get_by_label("Your name").fill("Zed")
    press(stranger, "Sit down")
    expect(bilal.locator("#between .participants")).to_contain_text("Zed")
    assert fits_its_screen(bilal)
    press(bilal, "More: \u2068Zed\u2069")
    press(bilal, "Remove them from the table")
    expect(stranger.get_by_text("This table is locked")).to_be_visible()
    expect(bilal.locator("#between .participants")).not_to_contain_text("Zed")
    press(bilal, "Unlock the table")
    expect(bilal.get_by_role("button", name="Unlock the table")).to_have_count(0)

    site.python("Room.objects.update(pace='human')")
    press(bilal, "Deal")
    expect(anu.locator("#hand button").first).to_be_visible(timeout=90_000)
    link = site.python(NEW_LINK).strip()
    expect(anu.get_by_text("You no longer have a seat")).to_be_visible()
    press(anu, "Watch without playing")
    expect(anu.locator("#prompt")).to_contain_text("You are watching")
    assert cards.hand(anu) == []
    press(bilal, "Menu")
    press(bilal, "Lock the table")
    expect(anu.get_by_text("This table is locked. Ask")).to_be_visible()
    anu.goto(site.url + link)
    anu.goto(room)
    press(anu, "Sit down as Anu")
    expect(anu.locator("#hand button").first).to_be_visible()

    site.python("from games.rooms import services as rooms; rooms.close(Room.objects.get())")
    for phone in (anu, bilal):
        expect(phone.get_by_text("There is no such room")).to_be_visible()
