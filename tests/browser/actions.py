from playwright.sync_api import expect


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
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option).first.click()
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
