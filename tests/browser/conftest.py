import pytest
from playwright.sync_api import expect, sync_playwright

from tests import marks, needs
from tests.browser.steps import HOST_NAME

# Drawing animations is most of a page's work, so a test that needs them asks for "no-preference".
PHONE = {"viewport": {"width": 360, "height": 640}, "reduced_motion": "reduce"}
# Each of these would set up a new frame or process for a page, which a test has no use for.
UNWANTED = "PaintHolding,RenderDocument,SpareRendererForSitePerProcess"
LESS_WORK = [
    f"--disable-features={UNWANTED}",
    # No imitation of a graphics card, and fewer processes to pass messages between.
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
    # Most pages are closed before they would need to collect this much garbage.
    "--js-flags=--min-semi-space-size=16",
]


@pytest.fixture(scope="package")
def browser():
    """No longer than these tests: Django refuses queries while Playwright's event loop runs."""
    if not needs.CHROMIUM:
        pytest.skip(needs.NO_CHROMIUM)
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        # Browsers trust localhost as they trust HTTPS. Under another name, as on a home network,
        # they do not.
        names = f"--host-resolver-rules=MAP {HOST_NAME} 127.0.0.1, MAP * ~NOTFOUND"
        yield playwright.chromium.launch(
            executable_path=needs.CHROMIUM,
            args=[names, "--no-proxy-server", *LESS_WORK],
        )


@pytest.fixture
def new_device(browser):
    """Makes a browser with its own cookies and storage. A script error, or a breach of the
    content security policy, fails the test."""
    marks.require("slow", "uses a browser")
    errors = []

    def make(**options):
        context = browser.new_context(**PHONE | options)
        context.on("weberror", lambda error: errors.append(error.error))
        context.on(
            "console", lambda line: "Security Policy" in line.text and errors.append(line.text)
        )
        return context.new_page()

    yield make
    for context in browser.contexts:
        context.close()
    assert errors == []
