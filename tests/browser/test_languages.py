"""A pseudo-language shows English that is left, and German goes all the way on a phone."""

import re

from playwright.sync_api import expect

from contest_core.desk.decisions import notices
from tests.browser.actions import (
    accept_every_claim,
    choose,
    click,
    downloaded,
    fits_the_screen,
    see,
    settle,
    sign_in,
    type_in,
    visit,
)
from tests.browser.tour import Tour
from tests.browser.words import said, words
from tests.notices import give_details
from tests.office import Office, pdf_text
from tests.servers import CONTEST, serving
from tests.wording import translating

#: It has no plain letter, and is a third longer.
ODD = str.maketrans(
    dict(
        zip(
            "abcdefghijklmnopqrstuvwxyz",
            ["áá", *"ƀçð", "éé", *"ƒĝĥ", "íí", *"ĵķļɱñ", "óó", *"þɋŕšţúṽŵẋýž"],
            strict=True,
        )
    )
)
#: Names, Streamlit's names for its icons, and scikit-learn's for its settings.
NOT_ENGLISH = r"[0-9a-f]{16,}|Contest|[Ss]tandard|paper-\w+|all-fields|\S*_\S*|Test \w+|Esperanto|English"
PAGES = ("dashboard", "intuitions", "explanations", "opinions", "evidence", "dispute", "my-case")
WORDS_SHOWN = """() => {
  const hidden = document.createElement("style");
  hidden.textContent = "[data-testid=stIconMaterial], span[role=img] { display: none }";
  document.head.append(hidden);
  const hints = [...document.querySelectorAll("[placeholder]")].map(box => box.placeholder);
  const text = ["stMain", "stSidebar"].map(id => document.querySelector(`[data-testid=${id}]`).innerText);
  hidden.remove();
  return [...text, ...hints].join(" ");
}"""


def odd(template):
    return "".join(
        part if at % 2 else part.lower().translate(ODD) for at, part in enumerate(re.split(r"({[^{}]*})", template))
    )


def test_no_english_is_left_on_an_applicants_page_and_longer_words_fit_a_phone(new_page, folder, home):
    (folder / "wording").mkdir()
    translating.write(
        folder / "wording" / "eo.po", {key: tuple(map(odd, forms)) for key, forms in translating.wanted().items()}
    )
    office = Office(folder, home)
    found = {}
    code = office.code(735)
    office.rule(office.file(office.holder(office.enter(code)), {"duration": 6}), "proof_requested")

    def check(stop):
        Tour(page, address).unfold()
        text = re.sub(NOT_ENGLISH, "", page.evaluate(WORDS_SHOWN).replace("As the papers show.", ""))
        found.update({word: stop for word in re.findall(r"[A-Z]?[a-z]{3,}", text) if word not in found})
        found.update({} if fits_the_screen(page) else {f"overflow on {stop}": stop})

    with serving([*CONTEST, "serve", "--mode", "desk"], folder) as address:
        (page := new_page(390, locale="eo")).goto(address)
        see(page, odd("No code?"))
        check("entrance")
        page.goto(f"{address}/?access={code}")
        see(page, odd(words("dashboard.decided.refused")))
        for name in PAGES:
            visit(page, name)
            check(name)
            for tab in page.get_by_role("tab").all()[1:]:
                tab.click()
                settle(page)
                check(name)
        visit(page, "elsewhere")
        check("elsewhere")
    assert {
        word: stop for word, stop in found.items() if not re.fullmatch(r"kaj|\w+(aro|to|lo|jo|io|bro)", word.lower())
    } == {}


def test_a_dispute_goes_from_link_to_letter_in_german_with_an_english_officer(new_page, folder, home):
    (office := Office(folder, home)).hire(office.first)
    office.code(735)
    give_details(office)
    link = notices.prepare(office.first, "735", "de").notice.access_url.partition("/?")[2]
    with serving([*CONTEST, "serve", "--mode", "desk"], folder) as address:
        (phone := new_page(390, locale="en-GB")).goto(f"{address}/?{link}")
        sign_in(desk := new_page(locale="en-GB"), f"{address}/sign-in", "first")
        see(phone, said("de", "dashboard.decided.refused"))
        visit(phone, "dispute")
        phone.reload()
        see(phone, said("de", "mycase.step.send"))
        expect(phone.locator("html")).to_have_attribute("lang", "de")
        phone.locator(".st-key-row-credit_amount input").fill("1.500")
        phone.locator(".st-key-row-duration input").fill("6")
        type_in(phone, said("de", "mycase.name"), "Test applicant")
        click(phone, said("de", "mycase.file"))
        see(phone, "1.500")

        desk.reload()
        click(desk, "Review")
        see(desk, "The applicant's language: German")
        see(desk, "1,500 DM")
        accept_every_claim(desk, "Belegt.")
        desk.get_by_text("Overturn it").click()
        type_in(desk, "Your reasons", "Die Laufzeit war falsch.")
        click(desk, "Draft the letter")
        click(desk, "Issue the letter")
        see(desk, "Decided by")

        phone.reload()
        letter = pdf_text(downloaded(phone, said("de", "shell.reply-pdf")))
        assert "Die Laufzeit war falsch." in letter
        assert not re.findall(r"\b(the|and|your|months)\b", letter + phone.get_by_test_id("stMain").inner_text())


def test_letters_to_another_lender_leave_nothing_on_the_server(new_page, demo):
    def stored():
        return {path for path in demo.folder.rglob("*") if path.is_file() and b"Test lender" in path.read_bytes()}

    (page := new_page(390)).goto(f"{demo.address}/elsewhere")
    see(page, "cannot say whether")
    choose(page, "Where do you live", "Austria")
    type_in(page, "The lender's name", "Test lender")
    choose(page, "Where do you live", "Somewhere else")
    choose(page, "Where do you live", "Austria")
    see(page, "must answer by")
    assert "DSGVO" in pdf_text(downloaded(page, "Download as PDF"))
    assert b"Test lender" in downloaded(page, "Download as text")
    assert downloaded(page, "calendar").startswith(b"BEGIN:VCALENDAR")
    assert stored() == set()
    assert fits_the_screen(page)
