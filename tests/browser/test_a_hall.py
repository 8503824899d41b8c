"""A club's last night of the season, on personal links, and the finals that follow."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import press, tap

pytestmark = pytest.mark.slow

CLUB = ["Anu", "Bilal", "Chandra", "Dev", "Esha", "Farah", "Gita", "Hari", "Isha", "Jai"]
THIRTY_TABLES = """
from django.test import Client
from league.common.names import parse_names
from league.nights.attendance import services as attendance
from league.nights.rounds import services as rounds
from league.players import services as players
from tests.league import helpers as h
host, client = Account.objects.create_user("host"), Client()
client.force_login(host)
league = h.new_league("Club", organiser=host)
people = players.add(league=league, names=parse_names(",".join(f"P {n}" for n in range(150)))).new
night = h.new_night(league, round_minutes=30)
attendance.tick(night=night, players=people)
rounds.start(round=rounds.propose_in_order(night=night))
print(client.cookies["getaway_session"].value, night.get_absolute_url(), night.tv_token)
"""


def test_a_halls_night_and_a_final_that_decides_the_season(site, new_device):
    steps.serve(site)
    host, tv = new_device(), new_device(viewport={"width": 1280, "height": 720})
    steps.become_organiser(host, site)
    steps.start_league(host, CLUB)
    league = host.url.removesuffix("players/")

    # A season with finals for three, and a weekly night with a clock.
    host.goto(f"{league}seasons/new/")
    host.get_by_label("Name of the season").fill("Winter")
    host.get_by_label("First day").fill("2020-01-01")
    host.get_by_label("Last day").fill("2099-12-31")
    host.get_by_label("Number of players in the finals").fill("3")
    press(host, "Save")
    host.goto(f"{league}nights/new/")
    host.get_by_label("Every week").check()
    steps.unfold(host, "Format, tables and rules")
    host.get_by_label("Minutes in each round").fill("20")
    host.get_by_label("Tables (optional)").fill("3")
    press(host, "Plan the night")
    night = host.url.removesuffix("people/")

    def phone_of(name):
        host.goto(f"{league}players/links/")
        host.get_by_role("link", name=name).click()
        phone = new_device()
        phone.goto(host.get_by_label("Their personal link").input_value())
        return phone

    # Anu gets a link, and says that her son is not coming.
    anu = phone_of("Anu")
    steps.unfold(host, "Let them reply for their children too")
    host.get_by_role("checkbox", name="Jai").check()
    press(host, "Save")
    expect(host.locator("main")).to_contain_text("Saved")
    anu.reload()
    expect(anu.get_by_role("button", name="Yes").first).to_be_in_viewport(ratio=1)
    press(anu.locator(".reply", has_text="Is Jai coming?"), "No")
    expect(anu.get_by_role("button", name="No", pressed=True)).to_be_visible()

    host.goto(site.url)
    press(host, "Start tonight")
    expect(host.get_by_role("checkbox", name="Jai said no")).not_to_be_checked()
    press(host, "Start playing")
    host.get_by_role("button", name="Start round 1").click(timeout=90_000)
    press(host, "Phones and TV")
    tv.goto(host.get_by_label("The TV’s link").input_value())

    def table_of(name):
        return tv.locator(".a-to-z li", has_text=name).locator("b").text_content()[-1]

    # The first in the alphabet at each table gets a link too, and will reach the finals.
    finalists = sorted({table_of(name): name for name in reversed(CLUB[:-1])}.values())
    phones = {"Anu": anu} | {name: phone_of(name) for name in finalists[1:]}
    host.goto(night)

    def tables_by_the_phones(round):
        """With no phone touched, each shows its table, as the TV lists it."""
        expect(tv.locator("header")).to_contain_text(re.compile(rf"{round}\s+(20|19):\d\d left"))
        tables = {}
        for name, phone in phones.items():
            expect(phone.locator("main header")).to_contain_text(round)
            number, seated = table_of(name), steps.buttons(phone)
            before = seated[seated.index(name) - 1]
            expect(phone.locator("h1")).to_have_text(f"You are at table {number}, after {before}")
            tables[number] = seated
        return dict(sorted(tables.items()))

    # Those latest in the alphabet lose, until three have a clean sheet.
    first = tables_by_the_phones("Round 1")
    for number, seated in first.items():
        if number == "3":
            expect(host.locator(".tiles .behind")).to_contain_text("3")
        for played, loser in enumerate(sorted(seated)[1:], 1):
            tap(phones[min(seated)], loser)
            expect(phones[min(seated)].locator(".pad")).to_contain_text(f"{played} played")
    expect(host.locator(".tiles .behind")).to_have_count(0)
    steps.wait_until_up_to_date(host)
    press(host, "Next round")
    press(host, "Start round 2")
    assert tables_by_the_phones("Round 2") != first
    press(host, "Close the night")
    expect(anu.locator(".outcome h2")).to_contain_text("are the champions")
    expect(anu.locator("main")).to_contain_text("At the moment, you have a place in the finals")
    expect(anu.locator("main")).to_contain_text("Are you coming?")

    # The finals are the same evening, and the last of the three seeds wins.
    press(host, "Standings")
    expect(host.locator(".standings tbody tr").nth(3)).to_contain_text("play in the finals")
    press(host, "Plan the finals night")
    host.get_by_label("Date").fill(site.python("print(League.objects.get().tonight())"))
    press(host, "Plan the finals night")
    press(host, "Start tonight")
    press(host, "Start playing")
    press(host, "Start the final")
    expect(anu.locator("main header")).to_contain_text("The final")
    assert steps.buttons(anu) == finalists
    for played, loser in enumerate((finalists[:2] * 3)[:5], 1):
        tap(anu, loser)
        expect(phones[finalists[1]].locator(".pad")).to_contain_text(f"{played} of 5 played")
    champion = finalists[2]
    expect(host.locator("main")).to_contain_text(f"{champion} is the champion.")
    steps.wait_until_up_to_date(host)
    press(host, "Close the night")
    expect(anu.locator(".outcome h2")).to_have_text(f"{champion} is the champion of Winter")
    expect(phones[champion].locator("main")).to_contain_text("You are the champion of Winter")
    press(anu, "Standings")
    expect(anu.locator(".champion")).to_contain_text(champion)
    expect(anu.locator(".standings .me")).to_contain_text("Anu")


def test_thirty_tables_fit_two_of_the_hosts_screens_and_the_tv_one(site, new_device):
    session, night, tv_token = site.python(THIRTY_TABLES).split()
    steps.serve(site)
    host, tv = new_device(), new_device(viewport={"width": 1280, "height": 720})
    steps.log_in(host, site, session)
    host.goto(site.url + night)
    expect(host.locator(".tiles a")).to_have_count(30)
    assert host.evaluate("document.documentElement.scrollHeight") <= 2 * 640
    tv.goto(f"{site.url}/tv/{tv_token}/")
    expect(tv.locator(".a-to-z li").last).to_be_in_viewport(ratio=1)
