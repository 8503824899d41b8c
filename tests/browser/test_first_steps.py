import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import become_organiser, press, serve, standings, start_league, start_night

PLAYERS = ["Anu", "Meera", "Ravi", "Zoë"]


@pytest.mark.parametrize("javascript", [True, False])
def test_from_the_set_up_link_to_a_recorded_loser(site, new_device, javascript):
    serve(site, "--workers", 0)
    page = new_device(java_script_enabled=javascript)
    become_organiser(page, site)
    start_league(page, PLAYERS)
    start_night(page, PLAYERS)

    press(page, "Ravi")
    expect(page.locator(".saved")).to_contain_text("Ravi was the loser")
    press(page, "Undo")
    press(page, "Zoë")
    expect(page.locator(".saved")).to_contain_text("Zoë was the loser")

    press(page, "Standings")
    expect(page.get_by_role("heading", name="Standings", exact=True)).to_be_visible()
    assert standings(page) == {"Anu": (0, 1), "Meera": (0, 1), "Ravi": (0, 1), "Zoë": (1, 1)}


def test_from_the_tournament_form_to_finished_standings(either_site, new_device):
    serve(either_site)
    page = new_device()
    become_organiser(page, either_site)
    press(page, "Bots")
    press(page, "Start a tournament")
    page.get_by_label("Deals").fill("100000000")
    expect(page.locator("#estimate")).to_contain_text(re.compile(r"minutes|\d\d seconds"))
    page.get_by_label("Deals").fill("1800000")
    press(page, "Start the tournament")

    expect(page.locator("#status")).not_to_have_text("Finished")
    expect(page.locator("#status")).to_have_text("Finished", timeout=120_000)
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "100")
    table = standings(page)
    assert list(table) == ["counter", "steady", "random"]
    assert sum(losses for losses, _ in table.values()) == 1_800_000
    assert [deals for _, deals in table.values()] == [2_400_000] * 3
