import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.actions import PATIENCE, Runs
from tests.conftest import link_models
from tests.servers import hurried, serving
from tests.support import missing

expect.set_options(timeout=PATIENCE)

#: The shell draws pages as the whole browser does, and starts in a third of the time.
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
FLAGS = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # a Playwright route would switch the cache off
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--js-flags=--no-opt --no-maglev",  # no page lives long enough to repay an optimising compiler
]
#: Without a graphics card, a spinner takes the core that the server needs to end the wait.
STILL = """{
  const sheet = new CSSStyleSheet(), animate = Element.prototype.animate;
  sheet.replaceSync("*, ::before, ::after { animation: none !important; transition: none !important }");
  document.adoptedStyleSheets = [sheet];
  Element.prototype.animate = function (frames) { return animate.call(this, frames, 0) };
}"""


@pytest.fixture(scope="session")
def browser():
    names = filter(None, [os.environ.get("CONTEST_TEST_BROWSER"), *BROWSERS])
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        missing("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def new_page(browser):
    """Opens a page with cookies of its own. Or a tab `beside` another.

    A request to any other host is blocked, and fails the test.
    """
    contexts = []
    asked = []

    def new_context(width, options):
        contexts.append(context := browser.new_context(viewport={"width": width, "height": 900}, **options))
        context.on("request", lambda request: asked.append(request.url))
        context.add_init_script(STILL)
        context.set_default_timeout(PATIENCE)
        return context

    def open_page(width=1200, beside=None, **options):
        context = beside.context if beside else new_context(width, options)
        page = context.new_page()
        page.runs = Runs(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert [url for url in asked if not url.removeprefix("blob:").startswith("http://127.0.0.1:")] == []


class Demo(NamedTuple):
    address: str
    folder: Path
    log: Path


@pytest.fixture(scope="session")
def demo_server(browser, home, trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "workspace"
    folder.mkdir()
    link_models(folder, trained)
    with serving([*hurried("studies"), "serve"], folder) as address:
        yield Demo(address, folder, folder.parent / "server.log")


@pytest.fixture
def demo(demo_server):
    """The demo that tests share, as its visitors do: drafts and roles are a page's own, and the queue is everyone's."""
    before = len(demo_server.log.read_text())
    yield demo_server
    assert "Traceback" not in demo_server.log.read_text()[before:]
