import itertools
import re

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from contest_core.ui.menu import PAGES
from tests.browser.actions import fits_the_screen, see, settle
from tests.browser.tour import Tour
from tests.browser.words import words
from tests.office import Office
from tests.servers import CONTEST, serving

#: Faults in markup that Streamlit writes and no option changes: axe's rule, and where it is broken.
STREAMLITS_OWN = {"list": "[data-testid=stSidebarNavItems]", "listitem": "[data-testid=stSidebarNavItems] li"}
#: The page's background in each of two looks, by colour scheme and width.
LOOKS = {("light", 1200): "rgb(253, 252, 249)", ("dark", 390): "rgb(18, 23, 31)"}
IS_DRAWN = """() => [...document.querySelectorAll("[data-testid=stPlotlyChart]")].every(chart =>
  !chart.checkVisibility() || Math.abs(chart.querySelector(".main-svg")?.clientWidth - chart.clientWidth) < 2)"""
GRAVE_FAULTS = """async own => {
  const slight = axe._audit.rules.filter(rule => ["minor", "moderate"].includes(rule.impact));
  const rules = Object.fromEntries(slight.map(rule => [rule.id, {enabled: false}]));
  const {violations} = await axe.run({rules, resultTypes: ["violations"], elementRef: true, selectors: false});
  return violations.filter(({impact}) => ["serious", "critical"].includes(impact)).flatMap(({id, nodes}) => nodes
    .filter(node => !(own[id] && node.element.matches(own[id])))
    .map(node => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary.slice(0, 250)}`));
}"""


def change_look(page):
    scheme, width = look = next(look for look in LOOKS if look[1] != page.viewport_size["width"])
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 900})
    expect(page.locator(".stApp")).to_have_css("background-color", LOOKS[look])
    expect(page.get_by_test_id("stExpandSidebarButton")).to_have_count(int(width == 390))
    settle(page)


def faults_of_look(page):
    page.wait_for_function(IS_DRAWN)
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    found = page.evaluate(GRAVE_FAULTS, STREAMLITS_OWN)
    if not fits_the_screen(page):
        found.append("the page scrolls sideways")
    return [f"at {page.viewport_size['width']}: {fault}" for fault in found]


def faults(page):
    """In both looks. The tour goes on in the second, so it acts in each by turns."""
    yield from faults_of_look(page)
    change_look(page)
    yield from faults_of_look(page)
    for chart in page.get_by_test_id("stPlotlyChart").all():
        if len((chart.get_attribute("aria-label") or "").split()) < 2:
            yield "a chart has no finding in words"
    if name := re.search(r'^ *- \'?[a-z]+ "[^"]*\\\\.*', page.get_by_test_id("stMain").aria_snapshot(), re.MULTILINE):
        yield f"an accessible name holds a backslash: {name[0].strip()}"
    for broken in ("Something went wrong", "could not be worked out"):
        if page.get_by_text(broken).count():
            yield broken


def test_the_tours_checks_find_faults(new_page):
    page = new_page()
    page.set_content('<p style="color: #eee; width: 2000px">Pale and wide</p><button></button>')
    found = " ".join(faults_of_look(page))
    assert all(fault in found for fault in ("color-contrast", "button-name", "scrolls sideways")), found


def test_every_page_passes_axe_fits_and_puts_its_charts_in_words(new_page, demo, folder, contest):
    found = {}

    def check(tour, *walks):
        for stop in itertools.chain(*walks):
            tour.unfold()
            for fault in faults(tour.page):
                found.setdefault(fault, stop)
        return tour.visited

    tour = Tour(new_page(), demo.address)
    visited = check(tour, tour.applicant(), tour.officer(), tour.admin(), tour.workshop())
    code = contest("codes", "--row", 735)[1].splitlines()[1].split(",")[1]
    (office := Office(folder)).hire(office.admin)
    with serving([*CONTEST, "serve", "--mode", "desk"], folder) as address:
        tour = Tour(new_page(), address)
        visited |= check(tour, tour.desk(code), tour.connected_desk(f"?access={code}", "admin"))
    assert not found, "\n".join(f"{stop}: {fault}" for fault, stop in found.items())
    assert visited == set(PAGES)
    log = demo.log.read_text() + (folder.parent / "server.log").read_text()
    assert not any(private in log for private in ("Test applicant", "Student", "Traceback"))


def test_from_the_first_page_to_a_filed_dispute_by_keyboard_alone(new_page, demo):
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

    page = new_page()
    page.goto(demo.address)
    see(page, words("inquiry.example.nothing"))
    press(words("journey.demo-open"))
    write("Age", "45")
    page.locator(".st-key-row-age .was.tried").wait_for()
    tab_to(page.get_by_role("radio", name=words("dashboard.what-if")))  # a group of radios is one stop
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    page.locator(".st-key-row-age .was.claimed").wait_for()
    settle(page)
    changes = page.locator(".st-key-panel-changes")
    tab_to(changes.locator("summary"))
    page.keyboard.press("Enter")
    tab_to(changes.get_by_role("radio", name=words("dashboard.yes")).first)
    page.keyboard.press("Space")
    changes.locator(".rule-result").wait_for()
    settle(page)
    press(words("dashboard.dispute"))
    see(page, words("mycase.step.send"))
    expect(page.locator(".st-key-row-age .was.claimed")).to_contain_text(re.compile(r"\d+ years"))
    write(words("mycase.name"), "Test applicant")
    press(words("mycase.file"))
    see(page, words("mycase.dispute-filed"))
