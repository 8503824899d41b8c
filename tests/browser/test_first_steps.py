import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import become_organiser, press, serve, standings

pytestmark = pytest.mark.slow


def test_from_the_tournament_form_to_finished_standings(either_site, new_device):
    serve(either_site)
    page = new_device()
    become_organiser(page, either_site)
    press(page, "Bots")
    press(page, "Start a tournament")
    page.get_by_label("Deals", exact=True).fill("100000000")
    expect(page.locator("#estimate")).to_contain_text(re.compile(r"minutes|\d\d seconds"))
    page.get_by_label("Deals", exact=True).fill("180000")
    press(page, "Start the tournament")

    expect(page.locator("#status")).not_to_have_text("Finished")
    # Only now, or it could finish before the page has opened.
    either_site.start("worker", "--workers", 1)
    expect(page.locator("#status")).to_have_text("Finished", timeout=120_000)
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "100")
    table = standings(page)
    assert list(table) == ["counter", "steady", "random"]
    assert sum(losses for losses, _ in table.values()) == 180_000
    assert [deals for _, deals in table.values()] == [240_000] * 3
