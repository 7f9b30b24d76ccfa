import re

import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from contest_core.desk.casework import disputes
from contest_core.desk.decisions import notices
from tests.browser.actions import choose, click, fits_the_screen, see, settle, type_in, until, visit
from tests.browser.words import sentence, words
from tests.notices import give_details
from tests.office import Office
from tests.servers import CONTEST, serving

PHONE = {"width": 390, "height": 844}
#: The height of Streamlit's own bar, which lies over the page.
BAR = 60
#: Text that leaves the window, is clipped by a box around it, or is longer than the box that holds it as a value.
CUT_OFF = """() => {
  const main = document.querySelector("[data-testid=stMain]");
  const found = [];
  const texts = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    const holder = text.parentElement;
    if (!text.data.trim() || !holder.checkVisibility() || holder.closest(".unseen, button em, a em")) continue;
    const range = document.createRange();
    range.selectNode(text);
    const {left, right} = range.getBoundingClientRect();
    for (let box = holder; main.contains(box); box = box.parentElement) {
      const edges = box.getBoundingClientRect();
      const confines = getComputedStyle(box).overflowX !== "visible" || box.matches("[class*=st-key-panel-]");
      if (confines && edges.width > 1 && (left < edges.left - 1 || right > edges.right + 1)) found.push(text.data);
    }
  }
  for (const box of main.querySelectorAll("input[type=text], input[role=combobox]")) {
    const writtenOut = box.closest("[class*=st-key-row-]")?.innerText.includes(box.value);
    if (box.scrollWidth > box.clientWidth + 1 && !writtenOut) found.push(box.value);
  }
  return [...new Set(found)];
}"""
#: On the document, since Playwright stops at the window a tap that it must aim again.
COUNT_TAPS = "document.addEventListener('pointerdown', () => window.tapped(), true)"


def show(page, row):
    visit(page, f"dashboard?row={row}")
    expect(page.locator(".st-key-where")).to_contain_text(re.compile(rf"(?<!\d){row}(?!\d)"))
    is_whole(page)


def is_whole(page):
    """The anchor is drawn last."""
    page.locator(".st-key-result-anchor .key").wait_for()
    settle(page)


def span(page, selector):
    """The top and the bottom, from the top of the window."""
    box = page.locator(selector).first.bounding_box()
    return box["y"], box["y"] + box["height"]


def cut_off(page):
    return page.evaluate(CUT_OFF) + ([] if fits_the_screen(page) else ["the page scrolls sideways"])


def test_the_check_finds_text_that_is_cut_off(new_page):
    page = new_page(390)
    page.set_content(
        '<main data-testid="stMain"><p style="width: 20px; overflow: hidden">Clipped</p><p>Whole</p>'
        '<input type="text" style="width: 20px" value="Too long"></main>'
    )
    assert cut_off(page) == ["Clipped", "Too long"]


@pytest.mark.parametrize("locale", ["en", "de"])
def test_a_phone_shows_the_answer_then_why_then_the_grounds_and_cuts_nothing_off(new_page, demo, locale):
    page = new_page(locale=locale)
    page.set_viewport_size(PHONE)
    page.goto(f"{demo.address}/dashboard?row=788")
    is_whole(page)
    expect(page.locator("html")).to_have_attribute("lang", locale)
    grounds = [f"[data-ground={name}]" for name in ("correction", "overruling", "multiplicity")]
    panels = [f".st-key-panel-{name}" for name in ("record", "changes", "direction", "anchor")]
    for row in (788, 368, 475):
        show(page, row)
        edges = [edge for part in (".answer", ".st-key-panel-why", *grounds, *panels) for edge in span(page, part)]
        assert edges == sorted(edges)
        assert span(page, ".st-key-panel-why .scale")[1] < PHONE["height"]
        assert span(page, grounds[-1])[1] < 3 * PHONE["height"]
        assert cut_off(page) == []
    page.locator("[class*=st-key-pick-] button").first.click()
    page.locator(".was").wait_for()
    settle(page)
    for box in page.locator("[data-testid=stMain] summary").all():
        box.click()
        settle(page)
    assert cut_off(page) == []


def test_the_record_and_the_three_explanations_share_a_desktops_screen(new_page, demo):
    def share_the_screen():
        spans = [span(page, f".st-key-panel-{name}") for name in ("record", "changes", "direction", "anchor")]
        tops, bottoms = zip(*spans, strict=True)
        assert max(bottoms) - min(tops) <= page.viewport_size["height"] - BAR
        assert cut_off(page) == []

    page = new_page(1440)
    page.goto(f"{demo.address}/dashboard?row=788")
    is_whole(page)
    expect(page.locator("[data-ground=multiplicity]")).to_be_in_viewport(ratio=1)
    for row in (788, 30, 475):
        show(page, row)
        share_the_screen()
    choose(page, "Current account", "200 DM or more")
    page.get_by_role("radio", name=words("dashboard.correction")).click()
    see(page, words("verdict.if-proven"))
    share_the_screen()
    page.reload()
    see(page, sentence("dashboard.score-after.corrected.approved"))
    page.get_by_role("link", name=words("dashboard.panel.anchor")).click()
    see(page, words("explanations.anchor-meaning"))
    page.go_back()
    see(page, sentence("dashboard.score-after.corrected.approved"))
    click(page, words("dashboard.dispute"))
    see(page, words("claims.corrected.approved"))


def test_from_a_notices_link_to_a_filed_correction_takes_at_most_six_taps(new_page, folder, home):
    """A tap into a box counts too."""

    def write(label, text):
        box = page.get_by_role("textbox", name=label)
        box.tap()
        page.keyboard.press("ControlOrMeta+A")
        page.keyboard.type(text)
        page.keyboard.press("Enter")
        settle(page)

    office = Office(folder, home)
    code = office.code(735)
    give_details(office)
    link = notices.prepare(office.first, "735", "en").notice.access_url.partition("/?")[2]
    taps = []
    with serving([*CONTEST, "serve", "--mode", "desk"], folder) as address:
        page = new_page(390, has_touch=True)
        page.expose_function("tapped", lambda: taps.append("tap"))
        page.add_init_script(COUNT_TAPS)
        page.goto(f"{address}/?{link}")
        is_whole(page)
        expect(page.get_by_text(words("dashboard.decided.refused"))).to_be_in_viewport()
        expect(page.locator(".st-key-where")).to_contain_text("735")
        page.get_by_role("link", name=words("dashboard.check-record")).tap()
        expect(page.locator("#record")).to_be_in_viewport()
        write("Loan duration", "6")
        page.get_by_role("radio", name=words("dashboard.correction")).tap()
        settle(page)
        page.get_by_role("button", name=words("dashboard.send-corrections")).tap()
        see(page, words("mycase.step.send"))
        expect(page.get_by_role("heading", level=1)).to_be_in_viewport()
        write(words("mycase.name"), "Test applicant")
        page.get_by_role("button", name=words("mycase.file")).tap()
        see(page, words("mycase.dispute-filed"))
        expect(page.get_by_text(words("mycase.dispute-filed"))).to_be_in_viewport()
    (case,) = disputes.mine(office.holder(office.enter(code)))
    assert [(claim.field, claim.value) for claim in case.claims if claim.kind == "correction"] == [("duration", 6)]
    assert 0 < len(taps) <= 6


def test_two_tabs_keep_their_own_applicants(new_page, demo):
    def holds(tab, row, **values):
        expect(tab.locator(".st-key-where")).to_contain_text(str(row))
        for name, value in values.items():
            expect(tab.locator(f".st-key-row-{name} input")).to_have_value(value)
        expect(tab.locator(".was")).to_have_count(len(values))

    first = new_page()
    first.goto(f"{demo.address}/dashboard?row=735")
    is_whole(first)
    second = new_page(beside=first)
    second.goto(f"{demo.address}/dashboard?row=475")
    is_whole(second)
    type_in(first, "Loan duration", "6")
    type_in(second, "Age", "60")
    first.get_by_role("link", name=words("dashboard.see-opinions")).click()
    expect(first.locator("p.where")).to_contain_text("735")
    settle(first)
    click(first, words("journey.to-dashboard"))
    type_in(second, "Age", "61")
    first.reload()
    holds(first, 735, duration="6")
    holds(second, 475, age="61")


def test_no_result_of_the_earlier_record_shows_while_the_slow_panels_are_on_their_way(new_page, demo):
    """The connection stalls as soon as the new score has come."""

    def relay(socket):
        def pass_on(message):
            if stalled:
                held.append((socket, message))
            else:
                socket.send(message)
            if new_score.encode() in message:
                stalled.append(True)

        socket.connect_to_server().on_message(pass_on)

    page = new_page(1440)
    new_score = words("dashboard.score-after.tried.approved")
    stalled = []
    held = []
    page.route_web_socket("**/_stcore/stream", relay)
    page.goto(f"{demo.address}/dashboard?row=735")
    results = page.locator("[class*=st-key-result-] [data-testid=stElementContainer]")
    visible = "all => all.filter(e => getComputedStyle(e).opacity !== '0').map(e => e.innerText)"
    expect(page.locator(".st-key-result-anchor .refused")).to_be_visible()
    assert len(results.evaluate_all(visible)) > 10
    page.get_by_role("textbox", name="Loan duration").fill("6")
    page.keyboard.press("Enter")
    expect(page.get_by_text(new_score)).to_be_visible()
    assert [new_score in text for text in results.evaluate_all(visible)] == [True]
    until(page, lambda: any(ForwardMsg.FromString(message).HasField("script_finished") for _, message in held))
    for socket, message in held:
        socket.send(message)
    expect(page.locator("[data-stale=true]")).to_have_count(0)
    assert any(words("dashboard.ways.approved") in text for text in results.evaluate_all(visible))
    expect(page.locator(".st-key-result-anchor .approved")).to_be_visible()
