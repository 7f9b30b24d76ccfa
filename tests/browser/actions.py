"""What a person does on a page. Each action ends once the server has answered it and the page is drawn."""

import time
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import TimeoutError, expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.office import PASSWORD

MARKUP = "![x](http://127.0.0.2:9/x.png) <img src=http://127.0.0.2:9/y.png> **bold**"
#: In milliseconds.
PATIENCE = 90_000
_TWO_FRAMES = """async () => {
  for (const _ of [1, 2]) await new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn)));
}"""
_HAS_ITS_CONTROLS = '() => !document.querySelector(".stSkeleton, [data-testid=stSkeleton]")'


class Runs:
    """Follows a page's connection, to know whether a run that a person asked for has yet to end."""

    def __init__(self, page):
        self.state = "ended"
        self.fragment = ""
        page.on("websocket", self._follow)

    def _follow(self, socket):
        self.state = "ended"
        socket.on("framesent", self._sent)
        socket.on("framereceived", self._received)

    def _sent(self, frame):
        message = BackMsg.FromString(frame)
        if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
            self.state = "asked"
            self.fragment = message.rerun_script.fragment_id

    def _received(self, frame):
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session") and self.state == "asked":
            self.state = "begun"
        elif message.HasField("script_finished") and self.state == "begun":
            status = message.script_finished
            of_a_timer = status == ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY and not self.fragment
            self.state = "asked" if of_a_timer or status == ForwardMsg.FINISHED_EARLY_FOR_RERUN else "ended"


class SlowLine:
    """A page's connection, on which the server's answers can be held up."""

    def __init__(self, page):
        self.page = page
        self.held = None
        page.route_web_socket("**/stream", self._connect)

    def _connect(self, socket):
        self.socket = socket
        socket.connect_to_server().on_message(lambda m: socket.send(m) if self.held is None else self.held.append(m))

    def release(self):
        while self.held:
            self.socket.send(message := self.held.pop(0))
            if ForwardMsg.FromString(message).HasField("navigation"):
                self.page.wait_for_timeout(500)
        self.held = None


def until(page, holds):
    """For a condition that the page cannot see."""
    deadline = time.monotonic() + PATIENCE / 1000
    while not holds():
        assert time.monotonic() < deadline, "The wait ran out."
        page.wait_for_timeout(50)


def answered(page):
    page.evaluate(_TWO_FRAMES)  # a control sends its value after it is drawn
    until(page, lambda: page.runs.state == "ended")
    page.evaluate(_TWO_FRAMES)
    page.locator(".stApp[data-test-script-state=notRunning]").wait_for()


def settle(page):
    """Each kind of control fetches its script when it is first used, and moves the page when that comes."""
    answered(page)
    page.wait_for_function(_HAS_ITS_CONTROLS)


def see(page, text):
    expect(page.get_by_text(text).first).to_be_visible()
    settle(page)


def visit(page, path):
    """Goes to an address as the Back button does. A new load would spend seconds on scripts."""
    page.evaluate("to => { history.pushState({}, '', to); dispatchEvent(new PopStateEvent('popstate')) }", f"/{path}")
    settle(page)


def click(page, name, within=None):
    (within or page).get_by_role("button", name=name).first.click()
    settle(page)


def downloaded(page, button):
    with page.expect_download() as download:
        click(page, button)
    return Path(download.value.path()).read_bytes()


def expand(page, title):
    page.locator("summary", has_text=title).click()
    settle(page)


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label).first
    wanted = page.get_by_role("option", name=option).first
    for attempt in range(5):  # a menu closes when the page under it moves
        box.scroll_into_view_if_needed()
        settle(page)
        box.click()
        if attempt:  # a long menu draws only its first options
            box.fill(option)
        with suppress(TimeoutError):
            wanted.click(timeout=5000)
            return settle(page)
        page.keyboard.press("Escape")
    raise AssertionError(f"{label} does not offer {option}.")


def type_in(page, label, text):
    box = page.get_by_role("textbox", name=label).first
    box.fill(text)
    box.blur()
    settle(page)


def accept_every_claim(page, reason):
    for card in page.locator("[class*=st-key-claim-card]").all():
        card.get_by_text("Accept", exact=True).click()
        card.get_by_role("textbox").fill(reason)
        card.get_by_role("textbox").blur()
        settle(page)
    click(page, "Save the answers")


def fits_the_screen(page):
    return page.evaluate(
        "[...document.querySelectorAll('html, [data-testid=stMain]')].every(e => e.scrollWidth <= e.clientWidth)"
    )


def session_is_kept(page):
    """A page shows that it is signed in a moment before its script has fetched the cookie."""
    until(page, lambda: any(cookie["name"] == "contest_session" for cookie in page.context.cookies()))


def sign_in(page, address, username):
    page.goto(address)
    type_in(page, "Username", username)
    type_in(page, "Password", PASSWORD)
    page.get_by_role("button", name="Sign in", exact=True).click()
    see(page, "Signed in as")
    session_is_kept(page)
