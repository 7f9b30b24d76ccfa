"""What is on the screen is what counts: a person types, and at once taps, reloads, goes back or downloads."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from contest_core.desk.casework import officer_steps, records
from contest_core.store.queue import Filter
from contest_core.wording import Text
from tests.browser.actions import SlowLine, choose, click, expand, see, session_is_kept, settle, until, visit
from tests.conftest import link_models
from tests.office import Office
from tests.servers import CONTEST, serving

EVIDENCE = Text("claims.judged-question")


@pytest.fixture(scope="module")
def lender(browser, home, trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lender") / "workspace"
    folder.mkdir()
    link_models(folder, trained)
    with serving([*CONTEST, "serve", "--mode", "desk"], folder) as address:
        yield Office(folder, home), address


def box(page, label):
    return page.get_by_role("textbox", name=label).first


def type_only(page, locator, text):
    """The box keeps the focus."""
    locator.focus()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)


def tap(locator):
    """As with a mouse, but all in one moment."""
    locator.evaluate("target => { document.activeElement.blur(); target.click() }")


def tap_without_focus(locator):
    """As on a phone, where a button does not take the focus."""
    locator.evaluate("target => target.click()")


def is_saved(folder, text):
    return any(text in path.read_text() for path in folder.glob("drafts/*.json"))


def test_a_letter_is_downloaded_as_it_stands_and_outlasts_a_reload(new_page, lender):
    _, address = lender
    page = new_page(390)
    line = SlowLine(page)
    page.goto(f"{address}/elsewhere")
    see(page, "cannot say whether")
    choose(page, "Where do you live", "Ireland")
    letter = box(page, Text("elsewhere.text"))
    button = page.get_by_role("button", name="Download as text").first

    def download(press):
        with page.expect_download() as started:
            line.held = []
            press(button)
            page.wait_for_timeout(300)
            line.release()
        settle(page)
        return Path(started.value.path()).read_text()

    type_only(page, box(page, "The lender's name"), "Test lender")
    assert "Test lender" in download(tap)
    for press in (tap, tap_without_focus):
        type_only(page, letter, f"Edited before a {press.__name__}")
        assert download(press) == f"Edited before a {press.__name__}"

    type_only(page, letter, "Still being typed")
    page.reload()
    expect(box(page, "The lender's name")).to_have_value("Test lender")
    expect(letter).to_have_value("Still being typed")
    assert download(tap_without_focus) == "Still being typed"


def test_two_tabs_keep_their_own_applicants_and_what_was_typed_for_them(new_page, lender, home):
    office, address = lender
    folder = office.workspace.path
    codes = {row: office.code(row) for row in (735, 929)}
    page = new_page()
    line = SlowLine(page)
    page.goto(f"{address}/evidence?access={codes[735]}")
    see(page, EVIDENCE)
    session_is_kept(page)

    type_only(page, box(page, EVIDENCE), "Typed before a link")
    line.held = []
    tap(page.get_by_role("link", name=Text("shell.page.my-case")).first)
    until(page, lambda: is_saved(folder, "Typed before a link"))
    line.release()
    settle(page)
    visit(page, "evidence")
    type_only(page, box(page, EVIDENCE), "Typed before going back")
    page.evaluate("history.back()")
    until(page, lambda: is_saved(folder, "Typed before going back"))
    settle(page)

    other = new_page(beside=page)
    other.goto(f"{address}/evidence?access={codes[929]}")
    see(other, EVIDENCE)
    until(other, lambda: sum(cookie["name"].startswith("contest_session_") for cookie in other.context.cookies()) == 2)
    expect(box(other, EVIDENCE)).to_have_value("")

    visit(page, "dispute")
    duration = page.locator(".st-key-row-duration input")
    type_only(page, duration, "1")
    page.reload()
    expect(duration).to_have_value("1")
    expect(duration).to_be_focused()
    settle(page)
    expect(page.locator(".st-key-row-duration .was")).to_have_count(0)
    page.keyboard.press("End")
    page.keyboard.type("3")
    page.keyboard.press("Enter")
    expect(page.locator(".st-key-row-duration .was")).to_contain_text(
        f"{home.dataset.applicant(735).values['duration']}"
    )

    type_only(page, box(page, Text("mycase.name")), "Typed before a button")
    tap_without_focus(page.get_by_role("button", name=Text("mycase.file")))
    see(page, Text("mycase.your-data"))
    (row,) = officer_steps.page(office.first, Filter(search="Typed"), None).rows
    case = records.read(office.first, row.reference)
    assert case.name == "Typed before a button"
    assert case.snapshot.application == "735"
    assert {claim.claimed.replace("\xa0", " ") for claim in case.claims} == {"13 months", "Typed before going back"}

    type_only(other, box(other, EVIDENCE), "Left by the last person")
    click(other, "Sign out")
    until(other, lambda: "Left by" not in other.evaluate("JSON.stringify(sessionStorage)"))


def test_an_officers_text_outlasts_a_reload_and_a_colleagues_save(new_page, lender):
    office, address = lender
    case = office.file(office.applicant(application="another"), other="A new job.")
    page = new_page()
    page.context.add_cookies([{"name": "contest_session", "value": office.token(office.second), "url": address}])
    page.goto(f"{address}/case?reference={case.reference}")
    page.get_by_text(Text("review.answer.accepted"), exact=True).click()
    ratio = box(page, Text("review.ratio"))
    type_only(page, ratio, "1,2")
    page.reload()
    expect(ratio).to_have_value("1,2")
    expand(page, Text("review.extension"))
    reason = box(page, Text("review.extension-reason"))
    type_only(page, reason, "We wait for the bureau.")
    office.rule(case, "rejected")
    tap_without_focus(page.get_by_role("button", name=Text("review.extend-by-post"), exact=True))
    see(page, "The case changed while you worked")
    expect(reason).to_be_visible()
    expect(reason).to_have_value("We wait for the bureau.")
