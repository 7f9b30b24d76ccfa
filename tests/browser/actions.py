from playwright.sync_api import expect

from tests.office import PASSWORD

MARKUP = "![x](http://127.0.0.2:9/x.png) <img src=http://127.0.0.2:9/y.png> **bold**"


def settle(page):
    page.wait_for_timeout(300)
    page.wait_for_selector("[data-test-script-state=notRunning]")


def see(page, text):
    expect(page.get_by_text(text).first).to_be_visible()
    settle(page)


def click(page, name, within=None):
    (within or page).get_by_role("button", name=name).first.click()
    settle(page)


def expand(page, title):
    page.locator("summary", has_text=title).click()
    settle(page)


def choose(page, label, option):
    box, wanted = page.get_by_role("combobox", name=label).first, page.get_by_role("option", name=option).first
    for _ in range(5):  # a menu closes when the page under it moves
        box.scroll_into_view_if_needed()
        settle(page)
        box.click()
        page.wait_for_timeout(300)
        if wanted.is_visible():
            break
        page.keyboard.press("Escape")
    wanted.click()
    settle(page)


def type_in(page, label, text):
    box = page.get_by_role("textbox", name=label).first
    box.fill(text)
    box.blur()
    settle(page)


def fits_the_screen(page):
    return page.evaluate(
        "[...document.querySelectorAll('html, [data-testid=stMain]')].every(e => e.scrollWidth <= e.clientWidth)"
    )


def sign_in(page, address, username):
    page.goto(address)
    type_in(page, "Username", username)
    type_in(page, "Password", PASSWORD)
    page.get_by_role("button", name="Sign in", exact=True).click()
    see(page, "Signed in as")
