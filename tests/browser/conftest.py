import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import missing

expect.set_options(timeout=45_000)


@pytest.fixture(scope="session")
def browser():
    names = [os.environ.get("CONTEST_TEST_BROWSER", "chromium"), "chromium-browser", "google-chrome"]
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        missing("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def new_page(browser):
    """Opens a page with cookies of its own. A request to any other host is blocked, and fails the test."""
    contexts, outside = [], []

    def open_page(width=1200, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, **options))
        contexts[-1].route(
            lambda url: "//127.0.0.1:" not in url, lambda route: (outside.append(route.request.url), route.abort())
        )
        contexts[-1].set_default_timeout(45_000)
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert outside == []
