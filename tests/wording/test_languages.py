import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import icalendar
import pytest

from contest_core import open_workspace
from contest_core.cases.elsewhere import Situation
from contest_core.desk.casework import downloads, records
from contest_core.desk.decisions import notices
from contest_core.schema import Field
from contest_core.ui.inputs import as_meant, as_read
from contest_core.wording import Text, languages, worded
from contest_core.wording.catalogue import placeholders
from tests.decisions.lender import DERIVED, write_files
from tests.notices import give_details
from tests.office import pdf_text
from tests.wording import translating

SHIPPED = sorted(path.stem for path in languages.FOLDER.glob("*.po"))


@pytest.mark.parametrize("language", SHIPPED)
def test_no_message_is_missing_or_stale_and_none_loses_a_placeholder(language):
    english = translating.wanted()
    own = translating.current(language)
    assert sorted(english.keys() - own.keys(), key=str) == [], f"python -m tests.wording.translating {language}"
    assert translating.entries(language).keys() == english.keys()
    assert [key for key in english if key[0] != "label" and placeholders(own[key]) != placeholders(english[key])] == []


@pytest.mark.parametrize(
    ("language", "amount", "day", "listed"),
    [("de", "1.500,25 DM", "2. Januar 2026", "a, b und c"), ("fr", "1\u202f500,25 DM", "2 janvier 2026", "a, b et c")],
)
def test_numbers_dates_and_lists_follow_the_locale(language, amount, day, listed):
    field = Field(name="x", label="x", kind="number", unit="DM")
    made_in_english = field.show(1500.25)
    with languages.using(language):
        assert worded(made_in_english).replace("\xa0", " ") == amount
        assert day in Text("papers.day", day=date(2026, 1, 2))
        assert listed in Text("letter.counted.refused", reasons=list("abc"))


def test_what_a_german_types_is_read_as_german():
    field = Field(name="x", label="x", kind="number", unit="DM", decimals=3)
    with languages.using("de"):
        assert [as_meant(t, field) for t in ("1.500", "1,500", "1,234", "1.500,5 DM", "2.5")] == [
            "1500",
            "1.5",
            "1.2340",
            "1500.5",
            "2.5",
        ]
        assert as_meant(as_read("blank"), field) == "blank"


def test_a_language_changes_words_and_no_key_code_or_number_and_stays_in_its_thread(workspace):
    def without_words(data):
        if isinstance(data, dict):
            return {
                k: without_words(v)
                for k, v in data.items()
                if k not in ("summary", "assumption", "answer", "notes", "document")
            }
        return list(map(without_words, data)) if isinstance(data, list) else data

    def assess(language):
        return workspace.assess(735, correct={"duration": 6}, language=language)

    alone = {language: assess(language) for language in ["en", *SHIPPED]}
    with ThreadPoolExecutor(4) as pool:
        assert list(map(str, pool.map(assess, alone))) == list(map(str, alone.values()))
    assert len({json.dumps(without_words(result.to_dict())) for result in alone.values()}) == 1
    assert len({result["findings"][0]["summary"] for result in alone.values()}) == len(alone) == 4
    assert not re.search(r"\b(the|Loan duration|months)\b", str(alone["de"]))


def test_the_officer_reads_english_and_the_letter_goes_out_in_german(office):
    with languages.using("de"):
        case = office.file(office.applicant(), {"duration": 6}, other="Mein Vertrag")
    assert "loan duration" in records.read(office.first, case.reference).snapshot.verdict.findings[0].summary
    office.decide(office.rule(case, "accepted", ratio=2), "overturned", reasons="Own words.")
    for paper in (downloads.letter, downloads.dossier):
        text = pdf_text(paper(office.first, case.reference))
        assert "Mein Vertrag" in text
        assert not re.findall(r"\b(the|and|months|Loan|Page)\b", text.replace("As the papers show.", ""))


def test_a_lender_translates_its_labels_and_rewords_a_sentence(init, contest, folder, tmp_path):
    (tmp_path / "words.csv").write_text(
        "field;label;label de;level;level label;level label (German)\n"
        "Late payments;;Verspätete Zahlungen;;;\nJob;Work;Beruf;Office;Office work;Büro\n"
        "(policy);Four or more payments were late.;Vier oder mehr Zahlungen waren verspätet.;;;\n"
    )
    code, _, told = init("--derived", DERIVED, "--dictionary", tmp_path / "words.csv", *write_files(tmp_path))
    assert code == 0, told
    (folder / "wording").mkdir()
    entry = 'msgid "{}"\nmsgstr "{}"\n\n'.format
    (folder / "wording" / "de.po").write_text(
        entry("report.verdict", "Unser Befund") + entry("report.next", "{nothing}")
    )
    with pytest.warns(UserWarning, match="report.next"):
        lender = open_workspace(folder)
    person = {"Loan amount": 900, "Income": 1500, "Debt ratio": 30, "Late payments": 5, "Job": "Office"}
    report = " ".join(str(lender.assess(applicant=person, language="de")).split())
    assert all(words in report for words in ("Unser Befund", "Vier oder mehr Zahlungen", "Verspätete Zahlungen"))


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_a_notice_and_its_link_are_in_the_applicants_language(office):
    office.code(735)
    give_details(office)
    notice = notices.prepare(office.first, "735", "fr").notice
    assert notice.access_url.endswith("&lang=fr")
    assert "RGPD" in str(notice.rights)
    assert "Loan" not in str(notice.reasons)


@pytest.mark.parametrize(
    ("country", "refused", "told", "due", "said", "unsaid"),
    [
        ("DE", date(2026, 11, 20), False, date(2026, 12, 28), "2023/2225", "Regulation B"),
        ("IE", date(2026, 11, 19), False, date(2026, 12, 28), "Art. 22(3)", "2023/2225"),
        ("GB", date(2026, 11, 1), False, date(2026, 12, 29), "s. 157", "22(3)"),
        ("GB", date(2026, 10, 1), False, date(2026, 12, 29), "22C", "s. 157"),
        ("US", date(2026, 11, 1), False, date(2026, 12, 25), "Regulation B", "GDPR"),
        ("US", date(2026, 11, 1), True, None, "reconsider", "30 days"),
        ("US", date(2026, 9, 25), False, None, "reconsider", "Regulation B"),
    ],
)
def test_letters_to_another_lender_claim_only_what_the_law_gives(country, refused, told, due, said, unsaid):
    situation = Situation(country, refused, date(2026, 11, 25), reasons_given=told, wrong="My {income}.")
    letters = " ".join(map(situation.letter, ("request", "reminder", "complaint")))
    assert situation.due == due
    assert said in letters
    assert unsaid not in letters
    assert "My {income}." in letters
    if due:
        assert icalendar.Calendar.from_ical(situation.calendar()).events[0].start == due
