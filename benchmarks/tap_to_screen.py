"""From a tap to the TV and another phone, in Chromium: `python -m benchmarks.tap_to_screen`.

Set DATABASE_URL and REDIS_URL to run it on those servers.
"""

import random
import sys
from math import inf
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.hall import chromium, empty_site, start_night

TAPS = 15
TARGET_MS = 150
NOTE_THE_TAP = "addEventListener('submit', () => (window.at = Date.now()), true)"
# The next frame after the swap is the first that can show it.
NOTE_THE_SWAP = """document.addEventListener("live:swapped", () => {
  if (!window.at && document.querySelector(SELECTOR)?.textContent.includes(window.loser))
    requestAnimationFrame(() => (window.at ||= Date.now()));
})"""


def opened(browser: Browser, address: str, script: str) -> Page:
    page = browser.new_context(viewport={"width": 360, "height": 640}).new_page()
    page.add_init_script(script)
    page.goto(address)
    return page


def main() -> int:
    with empty_site() as site, sync_playwright() as playwright:
        site.serve("--workers", 0)
        addresses = start_night(site, tables=2, players=10)
        browser = chromium(playwright)
        table, tv = site.address + addresses.tables[0], site.address + addresses.tv
        tapper = opened(browser, table, NOTE_THE_TAP)
        screens = {
            "another phone": opened(browser, table, NOTE_THE_SWAP.replace("SELECTOR", "'.saved'")),
            "the TV": opened(browser, tv, NOTE_THE_SWAP.replace("SELECTOR", "'.tv-last'")),
        }
        delays: dict[str, list[float]] = {name: [] for name in screens}
        for number in range(TAPS):
            button = tapper.locator(".losers button").nth(number % 5)
            for page in screens.values():
                page.evaluate(
                    "loser => Object.assign(window, {loser, at: 0}) && 0",
                    button.get_attribute("data-name"),
                )
            # Or the phone would ask whether a deal can have been so short.
            tapper.evaluate("localStorage.removeItem('getaway-last-tap')")
            button.click()
            tapper.wait_for_timeout(random.uniform(1600, 1800))
            for name, page in screens.items():
                delays[name].append((page.evaluate("at") or inf) - tapper.evaluate("at"))

    for name, taken in delays.items():
        print(f"To {name}: median {median(taken):.0f} ms, at most {max(taken):.0f}.")
    return int(any(median(each) >= TARGET_MS or inf in each for each in delays.values()))


if __name__ == "__main__":
    sys.exit(main())
