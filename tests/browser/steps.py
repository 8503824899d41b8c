"""Things that people do on the site, by the words that they see."""

from playwright.sync_api import expect

HOST_NAME = "getaway.test"


def serve(site, *arguments):
    site.environment["GETAWAY_URL"] = site.url = f"http://{HOST_NAME}:{site.port}"
    return site.serve(*arguments)


def press(where, label):
    button = where.get_by_role("button", name=label, exact=True)
    button.or_(where.get_by_role("link", name=label, exact=True)).click()


def become_organiser(page, site):
    page.goto(site.set_up_link)
    page.get_by_label("Username").fill("host")
    page.get_by_label("Password", exact=True).fill("a long phrase")
    page.get_by_label("Password again").fill("a long phrase")
    press(page, "Create my account")


def start_league(page, players):
    page.get_by_label("Name of the league").fill("Family")
    press(page, "Create the league")
    page.get_by_label("Add players").fill("\n".join(players))
    press(page, "Add them")


def start_night(page, players):
    press(page, "Start a night")
    press(page, "Go on")
    for name in players:
        page.get_by_role("checkbox", name=name, exact=True).check()
    press(page, "Propose the seating")
    page.get_by_role("button", name="Start round 1").click(timeout=90_000)
    expect(page.locator(".pad").first).to_be_visible()


def buttons(where):
    return where.locator(".losers bdi").all_text_contents()


def standings(page):
    """Each name's losses and deals, as the page has them."""
    rows = page.locator(".standings:not(.ranges) tbody tr").evaluate_all(
        """rows => rows.map(row =>
             ["bdi", ".losses", ".deals"].map(part => row.querySelector(part).textContent))"""
    )
    return {name: tuple(int(n.replace(",", "")) for n in numbers) for name, *numbers in rows}


def fits_its_screen(page):
    """A table that only eats the margin in this font would scroll the page in a wider one."""
    return page.evaluate(
        """document.documentElement.scrollWidth <= innerWidth &&
        [...document.querySelectorAll(".standings")].every(
            (table) => table.offsetWidth <= table.parentElement.offsetWidth)"""
    )
