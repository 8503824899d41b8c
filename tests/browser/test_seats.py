"""The list of people at a table, and a seat that moves to another phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import press, serve

pytestmark = pytest.mark.slow

A_ROOM = """
from tests.games.rooms.helpers import room_with
print(room_with("Bilal")[0].get_absolute_url())
"""


def test_a_seat_moves_to_a_new_phone_which_then_gives_another_to_a_bot(site, new_device):
    serve(site)
    room, old, new = site.url + site.python(A_ROOM), new_device(), new_device()
    for phone in (old, new):
        phone.goto(room)
        phone.get_by_label("Your name").fill("Anu")
        press(phone, "Sit down")
        phone.wait_for_load_state()
    press(new, "Yes, ask for my seat back")
    expect(old.locator("#seat-requests")).to_contain_text(new.locator(".claim-number").inner_text())
    press(old, "Yes, let it in")
    expect(old.get_by_label("Your name")).to_be_visible()

    people = new.locator(".participants:visible")
    press(people, "More: \u2068Bilal\u2069")
    expect(people).to_contain_text("Bilal")
    press(new, "Give their seat to a bot")
    expect(people).not_to_contain_text("Bilal")


def test_a_button_that_gets_the_focus_is_not_left_behind_the_deal_button(site, new_device):
    serve(site)
    phone = new_device()
    phone.goto(site.url + site.python(A_ROOM))
    phone.get_by_label("Your name").fill("Anu")
    press(phone, "Sit down")
    button, bar = phone.get_by_role("button", name="Add a bot"), phone.locator("#next")
    expect(bar).to_be_visible()
    # As low as it can be without leaving the panel, which is where the bar covers it.
    button.evaluate(
        """(button) => {
          const panel = document.getElementById("panel");
          panel.scrollTop +=
            button.getBoundingClientRect().bottom - panel.getBoundingClientRect().bottom + 1;
        }"""
    )
    assert button.bounding_box()["y"] > bar.bounding_box()["y"]
    button.focus()
    box = button.bounding_box()
    assert box["y"] + box["height"] <= bar.bounding_box()["y"]
