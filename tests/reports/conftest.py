"""A browser for the tests of pages."""

import shutil
from pathlib import Path

import pytest

from tests.support import missing

# The browser may look up no host, so a page that needed the network would fail.
CHROMIUM_OPTIONS = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]


@pytest.fixture(scope="module")
def tab():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        missing("there is no Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, chromium_sandbox=False, args=CHROMIUM_OPTIONS)
        yield browser.new_context(offline=True).new_page()
        browser.close()


@pytest.fixture
def show(tab):
    """Opens a report, or a saved page. No page may make a request, log an error or run a user's text."""
    events = {"request": [], "pageerror": [], "console": []}
    listeners = {event: lambda each, seen=seen: seen.append(each) for event, seen in events.items()}
    for event, listener in listeners.items():
        tab.on(event, listener)

    def opened(report, width=1400, scheme="light"):
        if not isinstance(path := report, Path):
            report.save(path := Path("page.html").absolute())
        tab.set_viewport_size({"width": width, "height": 800})
        tab.emulate_media(media="screen", color_scheme=scheme)
        tab.goto(path.as_uri())
        return tab

    yield opened
    assert tab.evaluate("window.hit") is None
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert [each.url for each in events["request"] if not each.is_navigation_request()] == []
    assert events["pageerror"] + events["console"] == []
