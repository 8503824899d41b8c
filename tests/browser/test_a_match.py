import pytest
from playwright.sync_api import expect

from tests.browser.axe import serious_faults
from tests.browser.steps import fits_its_screen, press, serve

pytestmark = pytest.mark.slow

PLAY_THE_MATCH = """
from games.models import Room
from tests.games.solo.helpers import play_on
Room.objects.update(pace="instant")
play_on(Room.objects.get())
"""


def test_a_named_visitor_sees_a_match_end_and_starts_another(site, new_device):
    serve(site)
    phone = new_device()
    phone.goto(site.url)
    phone.get_by_role("link", name="Choose my name and picture").click()
    phone.get_by_label("Your name").fill("Nani")
    press(phone, "Save")
    phone.get_by_text("Medium", exact=True).click()
    assert (serious_faults(phone), fits_its_screen(phone)) == ([], True)
    press(phone, "Play")
    expect(phone.locator("#seats img[src$='hoopoe.svg']")).to_be_visible(timeout=90_000)

    room = phone.url
    site.python(PLAY_THE_MATCH)
    expect(phone.locator(".result:has(.trophy), .match-winner").last).to_contain_text("of 1 match")
    expect(phone.locator(".match-scores tbody tr")).to_have_count(4)
    expect(phone.locator(".match-scores")).to_be_in_viewport(ratio=1)
    assert (serious_faults(phone), fits_its_screen(phone)) == ([], True)
    expect(phone.get_by_role("button", name="Play another match")).to_be_in_viewport(ratio=1)
    press(phone, "Play another match")
    expect(phone.get_by_text("Deal 1 of 3")).to_be_visible()
    assert phone.url != room
