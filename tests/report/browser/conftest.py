"""One browser for all of these tests: Chromium, or Firefox if UPSOLVE_BROWSER=firefox."""

import os
import shutil

import pytest

from tests.report.browser.probes import emulate

NAME = os.environ.get("UPSOLVE_BROWSER", "chromium")
COMMANDS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}
# This channel drives a stock Firefox over WebDriver BiDi. With no window, it must pretend to focus.
OPTIONS = {
    "firefox": {"channel": "moz-firefox", "firefox_user_prefs": {"focusmanager.testmode": True}}
}


def missing(what):
    (pytest.fail if os.environ.get("UPSOLVE_REQUIRE_TOOLS") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="package")
def browser():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("Playwright: pip install playwright")
    if not (path := next(filter(None, map(shutil.which, COMMANDS[NAME])), None)):
        missing(f"{NAME} on PATH")
    with sync_playwright() as playwright:
        browser = playwright[NAME].launch(executable_path=path, **OPTIONS.get(NAME, {}))
        yield browser
        browser.close()


@pytest.fixture(scope="function" if NAME == "firefox" else "package")
def tab(browser):
    """A page, with a list of what it has asked for or raised.

    Opening one takes most of a second. But in Firefox, the keyboard's focus fails on a shared one.
    """
    page, events = browser.new_page(has_touch=True), []
    page.set_default_timeout(120_000)  # A large page is slow to load on a busy machine.
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))  # a blocked load shows here
    page.on("pageerror", lambda error: events.append(error.message))
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
    yield page, events
    page.close()


@pytest.fixture
def visit(tab, tmp_path):
    """Opens a file. The test then fails if that asks for anything else, or raises any alarm."""
    (page, events), path = tab, tmp_path / "page"
    events.clear()

    def open_file(text, ending=".html", width=1000, height=800, scheme="light"):
        path.with_suffix(ending).write_text(text, encoding="utf-8")
        page.set_viewport_size({"width": width, "height": height})
        page.mouse.move(0, 0)
        page.goto(path.with_suffix(ending).as_uri())
        emulate(page, scheme=scheme)
        return page

    yield open_file
    assert [event for event in events if not event.startswith(path.as_uri())] == []
