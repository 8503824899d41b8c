"""Things that people do at the card table."""

from playwright.sync_api import expect

# The part of a card that stays in view in the fullest hand.
CORNER = {"x": 14, "y": 22}


def position(page):
    return page.locator("#table").get_attribute("data-at")


def hand(page):
    return page.locator("#hand button").evaluate_all(
        "cards => cards.map(card => card.dataset.card)"
    )


def is_on_turn(page):
    return page.locator("#table.my-turn").count() > 0


def is_over(page):
    return page.locator(".verdict").count() > 0


def make_a_move(page):
    """Without waiting for it to arrive."""
    if page.locator(".pile").count():
        page.locator(".pile").first.click()
    elif page.locator("[data-key=draw]").count():
        page.get_by_role("button", name="Draw a card").click()
    elif "that card is your lead" not in page.locator("#prompt").text_content():
        if not page.locator("[data-key=play]").count():
            page.locator("#hand [aria-disabled=false]").last.click(position=CORNER)
        page.get_by_role("button", name="Play the").click()


def take_turn(page):
    before = position(page)
    make_a_move(page)
    expect(page.locator("#table")).not_to_have_attribute("data-at", before)


def play_on(pages, until=None):
    """To the end of the deal, at the latest."""
    while not (until() if until else all(map(is_over, pages))):
        for page in pages:
            if is_on_turn(page):
                take_turn(page)
                break
        else:
            assert not (until and all(map(is_over, pages))), "The deal ended first."
            pages[0].wait_for_timeout(30)
