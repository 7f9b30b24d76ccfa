"""Each element that a notice or a reply must hold in the EU, the UK and the US, and their form as letters."""

import re
from datetime import UTC, date, datetime

import pytest

from contest_core.cases.elsewhere import Situation, gaps_in
from contest_core.desk.casework import downloads
from contest_core.desk.upkeep import admin
from contest_core.judging.rules import Continuity
from contest_core.reports import own_letter
from contest_core.wording import Text, languages
from tests.conftest import link_models
from tests.notices import ABOUT, LENDERS, give_details, issued, pages_of, paper_of, refuse
from tests.office import Office, pdf_text
from tests.pages import Visitor

COUNTRIES = tuple(LENDERS)
ROWS = {"DE": 735, "GB": 125, "US": 10}
MILLIMETRE = 72 / 25.4


@pytest.fixture(scope="module")
def papers(home, trained, tmp_path_factory):
    """By country and kind. One desk moves from country to country, which changes no paper that it has issued."""
    link_models(path := tmp_path_factory.mktemp("papers"), trained)
    office = Office(path, home)
    office.now = datetime(2027, 3, 10, 12, tzinfo=UTC)
    made = {}
    for country, row in ROWS.items():
        give_details(office, country, after_overturn="We will send you an offer." if country == "US" else "")
        refuse(office, row, recorded=False, dated=date(2027, 3, 8), reasons=(), **ABOUT)
        notice = issued(office, str(row))
        case = office.file(office.holder(office.enter(notice.notice.access_code)), {"duration": 6})
        office.decide(office.rule(case, "accepted"), "upheld" if country == "GB" else "overturned")
        made[country, "notice"] = paper_of(notice)
        made[country, "reply"] = downloads.letter(office.first, case.reference)
        made[country, "dossier"] = downloads.dossier(office.first, case.reference)
        made[country, "request"] = own_letter_in(country, "request")[1]
    yield made
    office.workspace.database.engine.dispose()


def own_letter_in(country, kind):
    situation = Situation(
        country, date(2027, 3, 1), date(2027, 3, 5), name="Test Applicant", lender="Test Bank\n\n7 Sample Road"
    )
    with languages.using("en", country=country):
        text = situation.letter(kind)
        return text, own_letter.pdf(text, "A letter", country, date(2027, 3, 10))


EVERYWHERE = {
    "the action taken": "We have refused your application",
    "the amount": "Amount asked for: 3,990",
    "a reason": "counted against you",
    "that automation was used": "The decision was automated",
    "how to contest": "go to https://loans.example.org and enter this code",
    "a review by a person": "ask for a person to review the decision",
    "what the bureau said": "Two accounts are in arrears",
}
EU = {
    "human intervention": "right to have a person look at this decision",
    "to state a view and contest": "give your view and contest it",
    "a copy of the data and its source": "a copy of your data, and where it came from",
    "an explanation": "explain how we decided",
    "correction, with recipients told": "correct or complete your data. We then tell those who got it",
    "erasure": "ask us to erase it",
    "the time to answer": "within one month",
    "the authority and the courts": "Test Datenschutzamt, Amtsweg 2, Berlin. You can also go to court",
    "the database": "Test Auskunftei, Postfach 3, Wiesbaden",
    "the kinds of data": "kinds of data into account: Current account, Loan duration",
    "debt advice": "debt advice service",
    "its law": "Directive 2023/2225, Art. 18 and 19. In Germany, BDSG § 30",
}
UK = {
    "human intervention": "right to have a person look at this decision",
    "representations and contest": "give your view and contest it",
    "access": "a copy of your data",
    "correction": "correct or complete your data",
    "a complaint to the lender first": "complain to us first",
    "its acknowledgement": "within 30 days",
    "the Commissioner": "Information Commissioner",
    "the Ombudsman": "Financial Ombudsman Service after our final response, or after eight weeks",
    "the time for that": "within six months",
    "the agency": "Test Reference Agency, PO Box 3, Nottingham",
    "a notice of correction": "within 28 days. You then have 28 days to add a note of up to 200 words",
}
US = {
    "the creditor and its address": "Test Bank, N.A. 1 Test Avenue Columbus, OH 43215",
    "the equal-credit statement": "Equal Credit Opportunity Act prohibits creditors from discriminating",
    "the federal agency and its address": "this creditor is the Test Federal Agency, 2 Agency Street, Washington",
    "the bureau, its address and telephone": "Test Reporting Agency, P.O. Box 3, Allen, TX 75013, 1-800-555-0100",
    "that it did not decide": "That agency did not make the decision",
    "the score": "credit score of 612",
    "its range": "from 300 to 850",
    "its date": "March 2, 2026",
    "four key factors, and inquiries": "1. Late payments 2. High balances 3. Short history 4. Few accounts 5. Many inq",
    "a free report": "free copy of your report from that agency, if you ask within 60 days",
    "the right to dispute": "dispute it with the agency",
}
REQUIRED = {"DE": EVERYWHERE | EU, "GB": EVERYWHERE | UK, "US": EVERYWHERE | US}
FORBIDDEN = {
    "DE": ("Equal Credit", "Ombudsman", "§ 31"),
    "GB": ("Equal Credit", "Art. 77", "Directive"),
    "US": ("GDPR", "right to have a person", "A fifth factor"),
}
IN_A_REPLY = {
    "the outcome": "The decision (stands|is overturned)",
    "the data used": "The data used .*Loan duration",
    "the main reasons": "What counted most against you",
    "the role of automation": "The score alone decided",
    "an answer to each claim": "you state “6 months”.*Accepted",
    "the corrections": "We will correct loan duration",
    "who decided": "Test first, for Test Bank",
    "where to go next": "Where to go next",
}


@pytest.mark.parametrize(
    ("country", "element"), [(country, name) for country in REQUIRED for name in REQUIRED[country]]
)
def test_a_notice_holds(papers, country, element):
    assert REQUIRED[country][element] in pdf_text(papers[country, "notice"])


@pytest.mark.parametrize("country", COUNTRIES)
def test_a_notice_has_the_lenders_voice_no_case_law_and_no_other_countrys_rights(papers, country):
    text = pdf_text(papers[country, "notice"])
    unwanted = (*FORBIDDEN[country], "he lender", "Contest", "C-634", "C-203", "AI Act")
    assert [words for words in unwanted if words in text] == []
    assert "AI Act" not in pdf_text(papers[country, "dossier"])


@pytest.mark.parametrize("country", COUNTRIES)
@pytest.mark.parametrize("element", IN_A_REPLY)
def test_a_reply_holds(papers, country, element):
    assert re.search(IN_A_REPLY[element], pdf_text(papers[country, "reply"]))


@pytest.mark.parametrize(
    ("country", "words"),
    [
        ("DE", "(GDPR Art. 77), and you may go to court"),
        ("DE", "What happens next Our refusal no longer stands"),
        ("GB", "Information Commissioner"),
        ("GB", "Financial Ombudsman Service"),
        ("GB", "a copy of your data, and have it corrected"),
        ("US", "What happens next We will send you an offer."),
        ("US", "your dispute of March 10, 2027"),
    ],
)
def test_a_reply_says_what_follows(papers, country, words):
    assert words in pdf_text(papers[country, "reply"])


def test_only_an_overturn_says_what_happens_next(papers):
    assert "What happens next" not in pdf_text(papers["GB", "reply"])


def place_of(page, words):
    """In millimetres from the left and the top edge."""
    found = []

    def note(text, outer, inner, *_):
        if words in text:
            left = outer[4] + inner[4] * outer[0]
            height = outer[5] + inner[5] * outer[3]
            found.append((left / MILLIMETRE, (float(page.mediabox.height) - height) / MILLIMETRE))

    page.extract_text(visitor_text=note)
    return found[0]


#: The left edge, and the top and bottom, of the window in a folded sheet's usual envelope.
WINDOWS = {"DE": (20, 62.7, 90), "GB": (20, 45, 80), "US": (22, 52, 79)}


@pytest.mark.parametrize("country", COUNTRIES)
@pytest.mark.parametrize("kind", ["notice", "reply", "request"])
def test_a_letter_has_its_address_in_the_window_and_room_to_sign(papers, country, kind):
    content = papers[country, kind]
    left, top = place_of(pages_of(content)[0], "7 Sample Road")
    edge, highest, lowest = WINDOWS[country]
    assert edge < left < edge + 10
    assert highest < top < lowest
    assert re.search("Sincerely," if country == "US" else "Yours (sincerely|faithfully),", pdf_text(content))


@pytest.mark.parametrize("country", COUNTRIES)
@pytest.mark.parametrize("kind", ["notice", "reply", "dossier", "request"])
def test_the_size_of_the_paper_and_the_dates_are_the_countrys(papers, country, kind):
    content = papers[country, kind]
    assert round(float(pages_of(content)[0].mediabox.width) / MILLIMETRE) == (216 if country == "US" else 210)
    unusual = r"\d March 20" if country == "US" else r"March \d+, 20"
    assert not re.search(unusual, pdf_text(content))


@pytest.mark.parametrize("country", COUNTRIES)
@pytest.mark.parametrize(("kind", "beside"), [("reply", "Who decided"), ("dossier", "Your rights")])
def test_the_disclaimer_is_never_alone_on_a_page(papers, country, kind, beside):
    texts = [page.extract_text() for page in pages_of(papers[country, kind])]
    (with_disclaimer,) = (text for text in texts if Text("verdict.no-legal-advice") in text)
    assert beside in with_disclaimer


def test_the_uks_own_letters_name_the_commissioner_and_the_rights():
    complaint, _ = own_letter_in("GB-SCT", "complaint")
    assert "Information Commissioner" in complaint
    assert "see my data and to have it corrected" in complaint


def test_gaps_are_found_and_an_edited_letter_loses_no_words():
    text, _ = own_letter_in("DE", "request")
    assert gaps_in(text) == ["[your address]", "[date]"]
    without_date = text.replace("[date]\n\n", "") + "\n" + "A long postscript. " * 500
    printed = pdf_text(own_letter.pdf(without_date, "A letter", "DE", date(2027, 3, 10)))
    assert printed.count("postscript") == 500
    assert "request for data, reasons and review" in printed


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
@pytest.mark.parametrize(("off", "hidden", "shown"), [("score", "0.38", "0.50"), ("threshold", "0.50", "0.38")])
def test_what_the_lender_does_not_disclose_is_in_no_paper(office, off, hidden, shown):
    give_details(office)
    admin.configure(office.admin, {"disclosure": {off: False}})
    refuse(office)
    printable = issued(office)
    case = office.file(office.holder(office.enter(printable.notice.access_code)), {"duration": 6})
    office.decide(office.rule(case, "accepted"), "overturned")
    texts = [pdf_text(download(office.first, case.reference)) for download in (downloads.dossier, downloads.letter)]
    for text in (*texts, pdf_text(paper_of(printable)), printable.notice.model_dump_json()):
        assert hidden not in text
        assert shown in text
        assert "oan duration" in text
    assert (printable.notice.reasons[0].effect is None) == (off == "score")


def test_the_page_asks_for_the_uks_nation_and_points_out_gaps(folder):
    page = Visitor().open("elsewhere").set("country", "GB")
    page.app.date_input(key="refused").set_value(date(2026, 7, 1))
    page.app.date_input(key="arrives").set_value(date(2026, 7, 31))
    assert "1 September 2026" in page.run().text
    assert "31 August 2026" in page.set("nation", "GB-SCT").text
    assert "fill in: [your name], [your address]" in page.text


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
@pytest.mark.parametrize("is_on", [True, False])
def test_a_dossier_leaves_out_what_an_undisclosed_explanation_found(office, is_on):
    applicant = office.applicant(929, model="paper-deep")
    admin.configure(office.admin, {"disclosure": {"counterfactuals": is_on}})
    case = office.file(applicant, rules=[Continuity()])
    assert ("1,382" in pdf_text(downloads.dossier(office.first, case.reference))) is is_on
