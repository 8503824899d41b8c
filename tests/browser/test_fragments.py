"""Pieces of a page that fragments.js replaces. Other tests have the previews and replays."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import open_a_night_of_three, press, serve

pytestmark = pytest.mark.slow


def test_a_paper_sheet_is_typed_in_place_and_outlasts_a_lost_connection(site, new_device):
    serve(site)
    host = new_device()
    night, *_ = open_a_night_of_three(site, host)
    host.goto(f"{night}deals/type-in/")
    host.evaluate("window.isSamePage = true")
    typed = host.locator(".typed li")
    for name in ("Anu", "Ravi", "Ravi"):
        press(host, name)
    expect(typed).to_have_text(["Anu", "Ravi", "Ravi"])
    expect(host.get_by_role("button", name="Ravi", exact=True)).to_be_focused()

    host.context.set_offline(True)
    press(host, "Undo")
    expect(host.locator("#offline")).to_be_visible()
    host.context.set_offline(False)
    press(host, "Undo")
    expect(typed).to_have_text(["Anu", "Ravi"])
    expect(host.locator("#offline")).to_be_hidden()
    assert host.evaluate("window.isSamePage")

    host.context.clear_cookies(name="getaway_session")
    press(host, "Meera")
    expect(host.get_by_label("Password")).to_be_visible()


def test_a_polled_piece_is_replaced_only_when_there_is_something_new(site, new_device):
    """As on the page for the public address, which needs a tunnel."""
    serve(site)
    page, answers = new_device(), [{"status": 204}, {"status": 500}, {"body": '<p id="a">New</p>'}]
    page.route("**/poll", lambda route: route.fulfill(**answers.pop(0)))
    page.goto(f"{site.url}/login/")
    page.evaluate(
        """() => {
          document.querySelector("main").innerHTML = '<p id="a" data-poll="/poll">Old</p>';
          // The test runs each poll, and no request is given up for being slow.
          window.polls = [];
          window.setTimeout = (action, ms) => ms === 2000 && polls.push(action);
          return import(ownAddress.replace("site.js", "fragments.js"));
        }"""
    )
    for shown in ("Old", "Old", "New"):
        page.evaluate("polls.pop()()")
        assert page.locator("#a").text_content() == shown


def test_a_preview_is_shown_however_long_it_takes(site, new_device):
    serve(site)
    page = new_device()
    page.route("**/preview", lambda route: route.fulfill(body="Three people"))
    page.goto(f"{site.url}/login/")
    page.evaluate(
        """() => {
          document.querySelector("main").innerHTML =
            '<form><input name="names"><p data-preview="/preview"></p></form>';
          // Every timer runs out at once, as if the answer took longer than any of them.
          window.setTimeout = (action) => action();
          return import(ownAddress.replace("site.js", "fragments.js"));
        }"""
    )
    page.locator("[name=names]").fill("Anu, Ravi, Meera")
    expect(page.locator("[data-preview]")).to_have_text("Three people")
