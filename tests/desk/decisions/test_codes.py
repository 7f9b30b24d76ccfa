"""No list of access codes is lost, no recorded decision is overwritten, and nobody erased comes back."""

import csv
import io
import os
import sys
from datetime import timedelta

import pandas as pd
import pytest

from contest_core.desk.access import gate
from contest_core.desk.decisions import access_codes, code_lists, notices, stored_decisions
from contest_core.desk.upkeep import admin
from contest_core.errors import ConflictError, DeniedError
from contest_core.store import tables
from tests.notices import give_details
from tests.pages import Visitor

sqlite = pytest.mark.parametrize("office", ["sqlite"], indirect=True)


@pytest.fixture
def table(german, tmp_path):
    """The model refuses rows 735 and 125, and approves 929."""

    def write(*rows, **columns):
        people = pd.DataFrame([german.applicant(row).values for row in rows])
        people.assign(id=rows, **columns).to_csv(path := tmp_path / "people.csv", index=False)
        return path

    return write


def codes_in(result):
    assert result[0] == 0, result
    return {row["application"]: row["code"] for row in csv.DictReader(io.StringIO(result[1]))}


def opens(office, code):
    try:
        return gate.identify(office.visitor, gate.enter(office.visitor, code, "here")).role == "applicant"
    except DeniedError:
        return False


def recorded(office):
    return {decided.application: decided.recorded for decided in stored_decisions.every(office.first)}


@sqlite
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_codes_that_cannot_be_written_are_not_issued(office, contest, table, monkeypatch):
    old = office.code(125)
    contest("decisions", "import", table(735))
    for options in (["--refused"], ["--application", 125]):
        with open("/dev/full", "w") as full, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", full)
            status, _, said = contest("codes", *options)
        assert status == 1
        assert "none of these codes is in force" in said
    assert opens(office, old)
    assert opens(office, codes_in(contest("codes", "--refused"))["735"])


def test_a_lost_list_is_issued_again_but_for_the_codes_that_arrived(office, contest, table):
    other = office.code(929)
    lost = codes_in(contest("codes", "--applicant", table(735, 125, 10, 6)))
    assert opens(office, lost["125"])
    replaced = office.code(10)
    assert "--lists" in contest("codes", "--refused")[2]
    assert contest("codes", "--batches") == contest("codes", "--lists")
    listed = [line.split() for line in contest("codes", "--lists")[1].splitlines()[1:]]
    assert [line[-1] for line in listed] == ["1", "2", "1"]
    new = codes_in(contest("codes", "--reissue", listed[1][0]))
    assert list(new) == ["735", "6"]
    assert all(opens(office, code) for code in (*new.values(), lost["125"], replaced, other))
    assert not opens(office, lost["735"])
    assert contest("codes", "--reissue", listed[1][0])[:2] == (2, "")


def test_of_two_lists_at_once_the_later_replaces_nothing(office):
    office.code(735)

    def meanwhile(codes):
        code_lists.put_by(office.first, codes)
        access_codes.issue_codes(office.first, ["735"], deliver=lambda won: code_lists.put_by(office.first, won))

    with pytest.raises(ConflictError):
        access_codes.issue_codes(office.first, ["735"], deliver=meanwhile)
    (kept,) = code_lists.unsaved(office.first)
    assert opens(office, kept.code)


@sqlite
def test_codes_outlast_a_reload_until_the_officer_has_saved_them(office, contest, table, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    contest("decisions", "import", table(735, 125, 929))
    token = office.token(office.first)
    Visitor(token=token).open("codes").click("Issue their codes")
    page = Visitor(token=token).open("codes")
    assert "You have 2 codes to save" in page.text
    first = code_lists.unsaved(office.first)
    assert code_lists.unsaved(office.second) == []
    page.app.selectbox[-1].set_value(code_lists.listing(office.first)[0].name)
    assert "The list is replaced" in page.run().click("Yes, replace them").text
    again = code_lists.unsaved(office.first)
    assert [opens(office, code.code) for code in (*first, *again)] == [False, False, True, True]
    admin.erase_application(office.admin, "125")
    assert "You have 1 code to save" in page.run().text
    assert "to save" not in page.click("Yes, it is saved").text
    on_disk = b"".join(path.read_bytes() for path in office.workspace.drafts.rglob("*") if path.is_file())
    assert not any(code.code.encode() in on_disk for code in again)


def test_a_code_outlasts_its_case_however_late_the_reply(office):
    admin.configure(office.admin, {"code_days": 5})
    code = office.code(735)
    idle = office.code(125)
    applicant = office.visitor.acting(gate.identify(office.visitor, gate.enter(office.visitor, code, "here")))
    case = office.file(applicant)
    (new,) = access_codes.issue_codes(office.first, ["735"])
    assert new.expires == case.round.due + timedelta(5)
    office.now += timedelta(200)
    assert opens(office, new.code)
    assert not opens(office, idle)
    office.decide(case, "upheld")
    office.now += timedelta(5)
    assert opens(office, new.code)
    office.now += timedelta(1)
    assert not opens(office, new.code)


@sqlite
def test_the_models_decision_never_stands_in_for_the_lenders(office, contest, table):
    early = office.file(office.applicant(735))
    code, _, notes = contest("decisions", "import", table(735, 929, decision=["approved", "refused"]))
    assert code == 0
    assert f"Case {early.reference} shows the model's decision" in notes
    assert codes_in(contest("codes", "--row", 929)).keys() == {"929"}
    codes_in(contest("codes", "--applicant", table(735)))
    codes_in(contest("codes", "--applicant", table(125, decision="approved")))
    assert contest("decisions", "import", table(929, decision="approved"))[0] == 2
    assert contest("codes", "--row", 929, "--threshold", 0.3)[0] == 2
    assert recorded(office) == {"125": True, "735": True, "929": False}


def test_an_erased_person_stays_erased_also_after_a_restore(office, contest, table, monkeypatch, tmp_path):
    assert "Stored 2 decisions, including 2 refusals.\n" in contest("decisions", "import", table(735, 125))[1]
    contest("cases", "erase", "--application", 735)
    expected = "Stored 1 decision, including 1 refusal. Left out 1 erased application."
    assert expected in contest("decisions", "import", table(735, 125))[1]
    assert codes_in(contest("codes", "--applicant", table(735, 125))).keys() == {"125"}
    code, output, errors = contest("codes", "--row", 735)
    assert code == 2
    assert output == ""
    assert errors == "Error: Application '735' was erased.\n"
    assert recorded(office).keys() == {"125"}
    for link in office.workspace.models.iterdir():
        link.unlink()
    assert contest("backup", backup := tmp_path / "backup.zip")[0] == 0
    monkeypatch.delenv("CONTEST_DATABASE_URL", raising=False)
    assert contest("restore", backup, "--home", tmp_path / "new")[0] == 0
    assert "was erased" in contest("codes", "--application", 735, "--home", tmp_path / "new")[2]


def test_each_row_that_is_named_gets_a_code(contest):
    lines = contest("codes", "--row", 735, "--row", 368)[1].splitlines()
    assert [line.split(",")[0] for line in lines[1:]] == ["735", "368"]


@sqlite
def test_only_a_notice_that_holds_a_code_uses_it_up(office):
    give_details(office)
    office.code(735)
    (listed,) = code_lists.listing(office.first)
    printable = notices.prepare(office.first, "735")
    assert code_lists.unused(office.first, listed.name) == ["735"]
    notices.issue(office.first, [printable])
    assert code_lists.listing(office.first) == []
    with office.first.database.writing() as connection:  # as the first release stored it
        connection.execute(tables.decisions.update().values(code_seed=None))
    assert code_lists.unused(office.first, listed.name) == ["735"]
