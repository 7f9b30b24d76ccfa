"""An import is checked against the lender's scores, keeps what the applicant should see, and can be taken back."""

import io
import json
import zipfile
from datetime import date, datetime

import pandas as pd
import pytest

from contest_core.datasets.dates import read_dates
from contest_core.desk.access import gate
from contest_core.desk.casework import downloads
from contest_core.desk.decisions import access_codes, batches, intake, stored_decisions
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.desk.upkeep import admin
from contest_core.errors import DeniedError, InputError
from tests.pages import Visitor

sqlite = pytest.mark.parametrize("office", ["sqlite"], indirect=True)
ROWS = [735, 125, 929]
PARTICULARS = {
    "Decision date": ["03/02/2024", "25/02/2024", ""],
    "Product": "Car loan",
    "Name": ["Test *one*", "Test two", "Test three"],
    "Reason code 1": ["007", "R2", ""],
    "Reason code 2": ["Short history", "", ""],
}


@pytest.fixture
def bring(contest, german, tmp_path):
    def run(*options, rows=ROWS, ids=True, index=False, **columns):
        table = pd.DataFrame([german.applicant(row).values for row in rows])
        table.assign(**({"id": rows} if ids else {}) | columns).to_csv(tmp_path / "decided.csv", index=index)
        return contest("decisions", "import", tmp_path / "decided.csv", *options)

    return run


def stored(office):
    return {decided.application: decided for decided in stored_decisions.every(office.first)}


def enter(office, application):
    return gate.enter(office.visitor, access_codes.issue_codes(office.first, [application])[0].code, "here")


@sqlite
def test_scores_that_the_model_does_not_give_stop_the_import(office, bring, workspace, german):
    right = workspace.score([german.applicant(row).values for row in ROWS]).probability_good.round(4)
    wrong = right + [0, 0.02, 0]  # noqa: RUF005
    for code, _, error in (bring("--scores", "own", own=wrong), bring(score=wrong)):
        assert code == 2
        assert "1 of 3 rows" in error
        assert "Application 125" in error
        assert "735" not in error
    assert "as numbers" in bring("--scores", "own", own="high")[2]
    assert not stored(office)
    assert "as the chance of default, in 3 of 3 rows" in bring("--scores", "own", own=(1 - right).round(4))[1]
    assert "was not checked" in bring(score=[610, 580, 720])[2]


@sqlite
def test_particulars_reach_the_applicant_and_the_officer_and_are_erased(office, bring, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    bring()
    assert bring(decision="refused", rows=ROWS, **PARTICULARS)[2].count("Ignored") == 0
    bring()
    assert bring(Name="Somebody else")[0] == 2
    applicant = office.holder(token := enter(office, "735"))
    assert journey_by_code(applicant).personal.name == "Test *one*"
    case = office.file(applicant)
    officer = Visitor(token=office.token(office.first)).open("case", reference=case.reference)
    for text in (Visitor(token=token).open("dashboard").text, officer.text):
        assert all(part in text for part in ("Test *one*", "Car loan", "3 February 2024", "007; Short history"))
    held = json.loads(zipfile.ZipFile(io.BytesIO(downloads.everything(applicant))).read("decision.json"))
    assert held["particulars"]["dated"] == "2024-02-03"
    admin.erase(office.admin, case.reference)
    files = [path for path in office.workspace.path.rglob("*") if path.is_file()]
    assert [any(name in path.read_bytes() for path in files) for name in (b"Test *one*", b"Test two")] == [False, True]


@sqlite
def test_a_date_is_never_guessed(office, bring):
    dates = ["01/02/2024", "03/04/2024", "05/05/2024"]
    assert "could be 1 February 2024 or 2 January 2024" in bring(date=dates)[2]
    assert "Application 929, date: 'soon'" in bring("--dates", "month-first", date=[*dates[:2], "soon"])[2]
    bring("--dates", "month-first", "--skip-bad-rows", date=[*dates[:2], "soon"])
    assert [d.particulars.dated for d in stored(office).values()] == [date(2024, 3, 4), date(2024, 1, 2)]


def test_the_spellings_of_a_date():
    same = ["2024-02-13", "2024/2/13", 20240213, "2024-02-13T23:30:00-05:00", "13 Feb 2024", "February 13, 2024"]
    same += ["13-Feb-24", "13.02.2024", "13/2/2024 9:30", date(2024, 2, 13), datetime(2024, 2, 13, 9)]
    none = ["Feb 2024", "2024", 45335, "2024-13-02", "2031-01-01", "31/02/2024", "130224", "Monday"]
    read = read_dates("date", [*same, *none, ""], None, date(2025, 1, 1))
    assert read == dict.fromkeys(same, date(2024, 2, 13)) | dict.fromkeys(none)
    with pytest.raises(InputError, match="day-first or year-first"):
        read_dates("date", ["24/02/13"], None, date(2025, 1, 1))


def test_a_mistaken_batch_is_removed_unless_it_has_a_case(office, bring, contest):
    bring(rows=[6, 30])
    bring(decision="approved")
    mistake, first = (json.loads(line) for line in contest("decisions", "list", "--json")[1].splitlines())
    assert mistake["file"] == "decided.csv"
    assert mistake["decisions"] == 3
    assert first["decisions"] == 2
    assert [line.split()[0] for line in contest("decisions", "list", first["batch"])[1].splitlines()] == [
        "id",
        "6",
        "30",
    ]
    case = office.file(office.holder(enter(office, "6")))
    token = enter(office, "735")
    assert case.reference in contest("decisions", "remove", first["batch"])[2]
    assert "remove that one decision" in bring(decision="refused")[2]
    assert contest("decisions", "remove", mistake["batch"])[1].startswith("Removed 3 decisions and 1 access code.")
    assert contest("decisions", "remove", mistake["batch"])[0] == 2
    with pytest.raises(DeniedError):
        stored_decisions.own(office.holder(token))
    assert "Stored 3 decisions, including 3 refusals.\n" in bring(decision="refused")[1]
    assert [(batch.decisions, batch.cases) for batch in batches.listing(office.first)] == [(3, 0), (2, 1)]
    assert not admin.verify(office.admin).faults


@sqlite
def test_an_admin_removes_a_batch_on_the_page(office, bring, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    bring(**PARTICULARS)
    page = Visitor(token=office.token(office.admin)).open("codes")
    assert "Test two · Car loan · 25 February 2024" in page.text
    assert "Removed 3 decisions." in page.click("Yes, remove it").text
    assert not stored(office)


@sqlite
@pytest.mark.parametrize("index", [False, True])
def test_each_file_without_ids_is_stored_once(office, bring, index):
    def both():
        assert [bring(rows=rows, ids=False, index=index)[0] for rows in (ROWS, [735, 6])] == [0, 0]
        return list(stored(office))

    names = both()
    assert names[:3] == ["0", "1", "2"]
    assert len(names) == 5
    assert both() == names
    for name in (names.pop(), names.pop(1)):
        admin.erase_application(office.admin, name)
    assert both() == names
    batches.remove(office.admin, batches.listing(office.first)[-1].batch)
    assert "cannot tell" in bring(ids=False, index=index)[2]
    assert bring(rows=[735, 6], ids=False, index=index)[0] == 0
    assert list(stored(office)) == names[2:]


@sqlite
def test_an_empty_decision_is_the_models_only_if_the_lender_says_so(office, bring):
    decisions = ["refused", "", "approved"]
    _, summary, warnings = bring(decision=decisions)
    assert "decision is empty and the model does not refer it: 125." in warnings
    assert "erased" not in summary
    assert list(stored(office)) == ["735", "929"]
    assert "left out" not in bring("--empty-is-model", decision=decisions)[2]
    assert stored(office)["125"].outcome == "refused"
    assert "cannot be changed" in bring(decision=["refused", "approved", "approved"])[2]
    assert "left out" not in bring(decision="", address="1 High Street")[2]
    assert {decided.particulars.address for decided in stored(office).values()} == {"1 High Street"}
    assert "left out" not in bring(rows=[6, 6], decision=["", "approved"], name=["Test", ""])[2]
    assert stored(office)["6"].particulars.name == "Test"


def test_a_replaced_address_is_named(bring):
    bring(address="1 High Street")
    assert "stored address" not in bring(amount=100)[2]
    assert "bureau report of 1 application: 735." in bring(address=["2 Low Street", "1 High Street", ""])[2]


@sqlite
def test_a_batch_of_single_decisions_names_each_of_its_models(office, home):
    for row, model in ((735, "standard"), (125, "paper-deep"), (929, "standard")):
        (decided,) = stored_decisions.decide(home.deployment(model), [home.dataset.applicant(row)], 0.5)
        intake.take(office.operator, decided)
    assert [batch.model for batch in batches.listing(office.first)] == ["standard, paper-deep"]


@sqlite
def test_a_street_alone_does_not_replace_an_address(office, bring):
    bring(Street="1 High St", Zip="01234", City="Boston", State="MA")
    assert stored(office)["735"].particulars.address == "1 High St\nBoston MA 01234"
    for part in (
        {"Street": "2 Low St"},
        {"Street": "", "City": "Salem"},
        {"Street": "2 Low St", "City": "", "State": "MA"},
        {"Street": "2 Low St", "Apt": "4C"},
        {"Address": "Neuweg 4, 2. OG"},
        {"Address": "Austin, TX 73301"},
        {"Address": "9 Park Road, SW1A 1AA"},
        {"Street": "Ring 9", "Postcode": "04109", "City": ""},
        {"Address line 1": "2 Low St", "Address line 2": "Apt 9"},
        {"House number": 7, "Street": "", "City": "Salem"},
    ):
        assert "only part of an address" in bring(**part)[2]
    wholes = (
        "2 Low St, Salem, MA 01970-1234",
        "Q7 24, 68161 Mannheim",
        "The Mill|Bath BA1 1AA",
        "C/ Sol 1, 28013 Ávila",
    )
    for whole in wholes:
        assert bring(Address=whole)[0] == 0


@sqlite
@pytest.mark.parametrize(
    ("columns", "address"),
    [
        ({"House No": 7, "Street": "Oak St", "Apt": "Apt 2", "City": "Salem"}, "7 Oak St\nApt 2\nSalem"),
        ({"Street": "Ring", "House number": "7a", "Postcode": "01067", "Town": "Dresden"}, "Ring 7a\n01067 Dresden"),
        ({"Flat": "Flat 2", "House no": 7, "Street": "Oak St", "Town": "Bath"}, "Flat 2\n7 Oak St\nBath"),
        ({"Address": "7 Oak St", "Address 2": "Rear", "State": "open"}, "7 Oak St\nRear"),
        ({"Mailing Street": "7 Oak St", "Mailing Zip": "01970", "Mailing City": "Salem"}, "7 Oak St\n01970 Salem"),
    ],
)
def test_an_address_in_parts_loses_none(office, bring, columns, address):
    bring(**columns)
    assert stored(office)["735"].particulars.address == address


@sqlite
def test_decisions_under_another_heading_are_not_overlooked(office, bring):
    assert "Status seems to hold your decisions" in bring(Status=["Approved", "Declined", ""])[2]
    assert not stored(office)
    assert bring("--decision", "status", Status="Approved", Result="on time")[0] == 0
    assert bring(Status="employed", bureau_result="Declined")[0] == 0
