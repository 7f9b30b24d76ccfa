import pytest

from contest_core.cases.wording import where_to_go
from contest_core.desk.casework import downloads
from contest_core.desk.upkeep import admin
from contest_core.judging.verdict import guidance
from tests.office import pdf_text


@pytest.mark.parametrize(
    ("country", "laws"),
    [("DE-BY", "GDPR"), ("nor", "GDPR"), ("US-CA", "Regulation B"), ("USA", "Regulation B"), ("CH", "does not know")],
)
def test_only_the_rights_of_the_lenders_country_are_listed(country, laws):
    text = " ".join(basis for _, basis in guidance.rights(country))
    assert [name for name in ("GDPR", "Regulation B", "does not know", "has not said") if name in text] == [laws]


def test_without_a_country_the_list_says_what_it_assumes():
    assert "has not said" in guidance.rights("")[0][1]


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_the_papers_of_a_us_lender_cite_no_european_law(office):
    admin.configure(office.admin, {"deadlines": {"country": "US"}})
    case = office.file(office.applicant(735))
    text = pdf_text(downloads.dossier(office.first, case.reference)) + " ".join(where_to_go(case, "", True))
    assert "Regulation B" in text
    assert "GDPR" not in text
