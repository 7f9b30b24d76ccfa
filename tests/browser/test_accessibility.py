import itertools
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from contest_core.ui.menu import PAGES
from tests.browser.actions import fits_the_screen, see, settle
from tests.browser.tour import Tour
from tests.servers import CONTEST, serving

#: Faults in markup that Streamlit writes and no option changes: axe's rule, and where it is broken.
STREAMLITS_OWN = {"list": "[data-testid=stSidebarNavItems]", "listitem": "[data-testid=stSidebarNavItems] li"}


def faults(page):
    for violation in Axe().run(page).response["violations"]:
        for node in violation["nodes"] if violation["impact"] in ("serious", "critical") else ():
            own = STREAMLITS_OWN.get(violation["id"])
            if not (own and page.locator(node["target"][0]).first.evaluate("(e, own) => e.matches(own)", own)):
                yield f"{violation['id']}: {node['html'][:200]} {node['failureSummary'][:250]}"
    if not fits_the_screen(page):
        yield "the page scrolls sideways"
    for chart in page.get_by_test_id("stPlotlyChart").all():
        if len((chart.get_attribute("aria-label") or "").split()) < 2:
            yield "a chart has no finding in words"
    if re.search(r'^ *- \'?[a-z]+ "[^"]*\\\\', page.get_by_test_id("stMain").aria_snapshot(), re.MULTILINE):
        yield "an accessible name holds a backslash"
    for broken in ("Something went wrong", "could not be worked out"):
        if page.get_by_text(broken).count():
            yield broken


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 390)])
def test_every_page_passes_axe_fits_and_puts_its_charts_in_words(new_page, folder, scheme, width):
    found = {}

    def check(tour, *walks):
        for stop in itertools.chain(*walks):
            tour.unfold()
            for fault in faults(tour.page):
                found.setdefault(fault, stop)
        return tour.visited

    with serving([*CONTEST, "serve"], folder) as address:
        tour = Tour(new_page(width, color_scheme=scheme), address)
        visited = check(tour, tour.applicant(), tour.officer(), tour.admin(), tour.workshop())
    with serving([*CONTEST, "serve", "--mode", "desk"], folder) as address:
        tour = Tour(new_page(width, color_scheme=scheme), address)
        visited |= check(tour, tour.desk())
    assert not found, "\n".join(f"{stop}: {fault}" for fault, stop in found.items())
    assert visited == set(PAGES)
    log = (folder.parent / "server.log").read_text()
    assert not any(private in log for private in ("Test applicant", "Student", "Traceback"))


def test_from_the_first_page_to_a_filed_dispute_by_keyboard_alone(new_page, folder):
    def tab_to(target):
        expect(target).to_be_visible()
        for _ in range(120):
            page.keyboard.press("Tab")
            if target.evaluate("e => e === document.activeElement"):
                return
        pytest.fail(f"Tab never reaches {target}")

    def press(name, within=None):
        tab_to((within or page).get_by_role("button", name=name).first)
        page.keyboard.press("Enter")
        settle(page)

    def write(label, text):
        tab_to(page.get_by_role("textbox", name=label).first)
        page.keyboard.type(text)
        page.keyboard.press("Tab")
        settle(page)

    with serving([*CONTEST, "serve"], folder) as address:
        page = new_page()
        page.goto(address)
        see(page, "Nothing found")
        press("Open this case")
        for title in ("My intuitions", "Explanations", "Correct my data"):
            press(f"Next: {title}")
        press("This is wrong", page.locator(".st-key-entry-age"))
        write("Your claim", "45")
        for title in ("Second opinions", "New evidence", "Verdict", "File a dispute"):
            press(f"Next: {title}")
        see(page, "45 years")
        write("Your name", "Test applicant")
        press("File my dispute")
        see(page, "Your dispute is filed")
