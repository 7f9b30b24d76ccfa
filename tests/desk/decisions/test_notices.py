"""A notice is kept as it was issued, needs the lender's details, and is printed in runs."""

import io
import re
import zipfile
import zlib
from datetime import timedelta

import pandas as pd
import pytest
import sqlalchemy as sa

from contest_core.desk.casework import downloads
from contest_core.desk.decisions import access_codes, batches, decision_files, intake, notices
from contest_core.desk.upkeep import admin
from contest_core.errors import ConflictError, DeniedError, InputError, UnavailableError
from contest_core.reports import pdf
from contest_core.store import files, tables
from contest_core.store.notices import ISSUED
from contest_core.workspace.people import lines_from
from tests.notices import ABOUT, give_details, issued, pages_of, paper_of, refuse
from tests.office import Office, pdf_text
from tests.pages import Visitor
from tests.web.test_routes import connect, record  # noqa: F401

on_sqlite = pytest.mark.parametrize("office", ["sqlite"], indirect=True)
AS_JSON = {"Accept": "application/json"}


@pytest.fixture
def first(office):
    give_details(office)
    refuse(office, **ABOUT)
    return issued(office)


def kept(office):
    with office.workspace.database.reading() as connection:
        return [
            zlib.decompress(content).decode() for content in connection.scalars(sa.select(tables.notices.c.content))
        ]


def change(office, statement):
    with office.workspace.database.writing() as connection:
        connection.execute(statement)


@on_sqlite
def test_a_reprint_is_the_same_paper_whatever_has_changed(office, first):
    paper = paper_of(first)
    give_details(office, "US")
    admin.configure(office.admin, {"public_url": "https://other.example.org", "language": "fr"})
    (office.workspace.path / "wording").mkdir()
    (office.workspace.path / "wording" / "en.po").write_text('msgid "notice.refused"\nmsgstr "No."\n')
    office.workspace.use_wording()
    office.now += timedelta(days=30)
    again = issued(office)
    (office.workspace.path / "wording" / "en.po").unlink()
    office.workspace.use_wording()
    assert again.notice == first.notice
    assert paper_of(again) == paper
    assert len(kept(office)) == 1
    assert first.notice.access_code not in kept(office)[0]


@on_sqlite
@pytest.mark.parametrize("why", ["replaced", "expired"])
def test_another_code_makes_a_dated_copy(office, first, why):
    give_details(office, "US")
    office.now += timedelta(days=91 if why == "expired" else 1)
    if why == "replaced":
        access_codes.issue_codes(office.first, ["735"])
    copy = issued(office)
    text = pdf_text(paper_of(copy))
    assert copy.notice.copied == office.first.today
    assert copy.notice.issued == first.notice.issued
    assert "This is a copy of our letter" in text
    assert "Test Bank AG" in text
    assert copy.notice.access_code in text
    assert office.enter(copy.notice.access_code)
    with pytest.raises(DeniedError):
        office.enter(first.notice.access_code)
    office.now += timedelta(days=1)
    assert issued(office).notice == copy.notice


@on_sqlite
def test_a_code_that_an_open_case_keeps_valid_is_not_replaced(office, first):
    office.file(office.holder(office.enter(first.notice.access_code)))
    office.now += timedelta(days=400)
    copy = issued(office).notice
    assert copy.access_code == first.notice.access_code
    assert copy.access_expires > office.first.today


@on_sqlite
def test_without_the_secret_a_copy_has_no_code_and_the_old_one_still_works(office, first):
    (office.workspace.path / "secret").write_bytes(b"as after a restore")
    del office.workspace.secret
    (run,) = notices.runs(office.first, ["735"])
    assert "Use the access code that we sent you" in pdf_text(run.pdf())
    assert "cannot be printed again" in run.remarks[0]
    assert office.enter(first.notice.access_code)


@on_sqlite
def test_a_notice_that_was_given_before_notices_were_kept_is_marked_as_made_anew(office):
    give_details(office)
    refuse(office)
    key = notices.prepare(office.first, "735").key
    with office.workspace.database.writing() as connection:
        office.first.log(connection, ISSUED, key)
    assert notices.waiting(office.first) == []
    assert "We made this letter anew" in pdf_text(paper_of(issued(office)))
    assert admin.verify(office.admin).faults == []


@on_sqlite
def test_another_language_is_made_anew_and_leaves_the_first(office, first):
    assert issued(office, language="de").notice.made_anew == office.first.today
    assert issued(office).notice == first.notice
    assert len(kept(office)) == 2


@on_sqlite
@pytest.mark.parametrize(
    "statement",
    [
        sa.update(tables.notices).values(content=zlib.compress(b"{}")),
        sa.delete(tables.notices),
        sa.insert(tables.notices).values(decision="nobody", edition=0, content=b""),
    ],
    ids=["altered", "removed", "added"],
)
def test_the_log_vouches_for_it(office, first, statement):
    assert admin.verify(office.admin).faults == []
    change(office, statement)
    (fault,) = admin.verify(office.admin).faults
    assert "notice" in fault


@pytest.mark.parametrize("way", ["erased", "removed"])
def test_it_goes_with_its_decision(office, first, way):
    if way == "erased":
        admin.erase_application(office.admin, "735")
    else:
        batch = batches.listing(office.admin)[0].batch
        with pytest.raises(InputError, match="1 of its decisions has had a notice"):
            batches.remove(office.admin, batch)
        assert kept(office)
        batches.remove(office.admin, batch, with_notices=True)
    assert kept(office) == []
    assert admin.verify(office.admin).faults == []
    with pytest.raises(ConflictError):
        notices.issue(office.first, [first])


@on_sqlite
def test_it_is_in_a_backup_and_in_the_applicants_download(office, first, contest, tmp_path):
    assert contest("backup", tmp_path / "all.zip")[0] == 0
    assert contest("restore", tmp_path / "all.zip", "--home", tmp_path / "new")[0] == 0
    assert kept(Office(tmp_path / "new")) == kept(office)
    applicant = office.holder(office.enter(first.notice.access_code))
    text = pdf_text(zipfile.ZipFile(io.BytesIO(downloads.everything(applicant))).read("notice-1.pdf"))
    assert first.notice.reasons[0].text in text
    assert first.notice.access_code not in text


@on_sqlite
def test_none_is_issued_without_the_lenders_details(office, connect, contest, tmp_path):  # noqa: F811
    refuse(office)
    answer = connect("decisions").get("/decisions/735/notice")
    code, _, errors = contest("notices", "--refused", "--out", tmp_path / "notices.pdf")
    assert answer.status_code == 409
    assert code == 2
    for name in ("lender.name", "lender.address", "lender.authority", "deadlines.country", "public_url"):
        assert name in errors
        assert name in answer.json()["detail"]
    assert notices.waiting(office.first) == ["735"]
    assert intake.find(office.first, "735").code is None
    assert not (tmp_path / "notices.pdf").exists()


@on_sqlite
def test_the_pages_list_what_is_missing_and_then_print(office, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    refuse(office)
    give_details(office, address="")
    page = Visitor(token=office.token(office.admin))
    for name in ("settings", "codes"):
        assert "under Settings:" in page.open(name).text
        assert "The lender's address" in page.text
    give_details(office)
    assert "Notices without an address" in page.open("codes").click("Make 1 notice").text
    assert kept(office) == []
    assert "0 refusals have had no notice" in page.click("They are printed").text
    assert len(kept(office)) == 1


@on_sqlite
def test_a_decision_brings_its_address_amount_and_report_over_http(office, connect, record):  # noqa: F811
    give_details(office, "US")
    api = connect("decisions")
    bureau = {"score": 612, "range": "300-850", "date": "2026-03-02", "factors": ["Late payments"], "result": "Arrears"}
    body = {
        "id": "A",
        "record": record,
        "address": ["7 Sample Road", "Sampleton"],
        "amount": "$3,990",
        "bureau": bureau,
    }
    assert api.post("/decisions", json=body).status_code == 201
    notice = api.get("/decisions/A/notice", headers=AS_JSON).json()
    assert notice["address"] == "7 Sample Road\nSampleton"
    assert notice["amount"] == "$3,990"
    assert notice["bureau"] == bureau | {"range": [300, 850]}
    assert api.get("/decisions/A/notice").content == api.get("/decisions/A/notice").content
    reader = connect("read")
    assert reader.get("/decisions/A/notice", headers=AS_JSON).json()["reasons"] == notice["reasons"]
    assert notice["access_code"] not in pdf_text(reader.get("/decisions/A/notice").content)
    for wrong in ({"range": [850, 300]}, {"range": "wide"}, {"score": 900}, {"date": "2999-01-01"}):
        assert api.post("/decisions", json=body | {"id": "B", "bureau": bureau | wrong}).status_code == 422
    give_details(office, "US", bureau="")
    api.post("/decisions", json=body | {"id": "B"})
    assert "must name the bureau" in api.get("/decisions/B/notice").json()["detail"]


@on_sqlite
def test_a_file_brings_them_too(office, contest, german, tmp_path):
    columns = {
        "id": "A",
        "Street": "7 Sample Road",
        "Postcode": "01067",
        "City": "Sampleton",
        "Amount requested": "3990.50",
        "bureau_score": 612,
        "bureau_range": "300-850",
        "bureau_date": "2026-03-02",
        "bureau_factor_1": "Late payments; High balances",
        "bureau_factor_2": "Short history",
        "bureau_result": "Arrears",
    }
    pd.DataFrame([german.applicant(735).values | columns]).to_csv(tmp_path / "decisions.csv", index=False)
    assert contest("decisions", "import", tmp_path / "decisions.csv")[0] == 0
    about = intake.find(office.first, "A").decided.particulars
    assert about.address == "7 Sample Road\n01067 Sampleton"
    assert about.amount == 3990.5
    assert about.bureau.model_dump(mode="json") == {
        "score": 612,
        "range": [300, 850],
        "date": "2026-03-02",
        "factors": ["Late payments", "High balances", "Short history"],
        "result": "Arrears",
    }


@on_sqlite
def test_each_notice_of_a_run_has_its_own_language_and_sheets(office, refused, monkeypatch):
    monkeypatch.setattr(pdf, "_FEW", 2)
    give_details(office, "US", bureau="")
    for row, language in zip(refused, ("de", "en", "fr"), strict=False):
        refuse(office, row, language=language, reasons=("Too little income.",))
    (run,) = notices.runs(office.first, [str(row) for row in refused[:3]])
    fronts = [" ".join(page.extract_text().split()) for page in pages_of(run.pdf())]
    titles = ("Wir haben Ihren Antrag abgelehnt", "We have refused your application", "Nous avons refusé votre demande")
    for at, (title, row) in enumerate(zip(titles, refused, strict=False)):
        assert title in fronts[2 * at]
        footers = re.findall(r"N\.A\., \w+ (\d+)", " ".join(fronts[2 * at : 2 * at + 2]))
        assert set(footers) == {str(row)}


@on_sqlite
def test_a_large_run_makes_numbered_files_and_goes_on_where_it_stopped(office, contest, refused, tmp_path, monkeypatch):
    give_details(office)
    for row in refused[:7]:
        refuse(office, row)
    monkeypatch.setattr(notices, "PER_RUN", 2)
    write = files.write

    def full_after_one(path, content):
        if path.name == "notices-002.pdf":
            raise UnavailableError("The disk is full.")
        write(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(files, "write", full_after_one)
        assert contest("notices", "--refused", "--out", tmp_path / "out" / "notices.pdf")[0] == 1
    assert len(notices.waiting(office.first)) == 5
    code, output, errors = contest("notices", "--refused", "--out", tmp_path / "out" / "notices.pdf")
    made = sorted((tmp_path / "out").iterdir())
    text = " ".join(pdf_text(file.read_bytes()) for file in made)
    assert code == 0
    assert "Making notices" in errors
    assert [file.name for file in made] == [f"notices-00{number}.pdf" for number in (1, 2, 3, 4)]
    assert str(made[-1]) in output
    assert [text.count(f"Application {row} ") for row in refused[:7]] == [1] * 7
    assert "No refusal waits" in contest("notices", "--refused", "--out", tmp_path / "more.pdf")[2]


@on_sqlite
def test_an_address_and_a_report_can_be_put_right_and_an_issued_notice_stays(office, connect, record):  # noqa: F811
    give_details(office, "US")
    api = connect("decisions")
    body = {"id": "A", "record": record, "address": "1 Wrong Road", "bureau": {"score": 612}}
    assert api.post("/decisions", json=body).json()["notice_issued"] is False
    assert "range, date and key factors" in api.get("/decisions/A/notice").json()["detail"]
    body["bureau"] = {"range": "300-850", "date": "2026-03-02", "factors": ["Late payments"]}
    assert api.post("/decisions", json=body | {"address": "7 Sample Road"}).status_code == 201
    assert api.get("/decisions/A/notice", headers=AS_JSON).json()["address"] == "7 Sample Road"
    assert api.get("/decisions/A/notice", headers=AS_JSON).json()["bureau"]["score"] == 612
    assert api.post("/decisions", json=body | {"address": "9 Later Road"}).json()["notice_issued"] is True
    assert api.get("/decisions/A/notice", headers=AS_JSON).json()["address"] == "7 Sample Road"
    refusal = api.post("/decisions", json=body | {"id": "B", "amount": True}).json()
    assert {fault["field"] for fault in refusal["errors"]} == {"amount"}


@on_sqlite
def test_an_overturned_refusal_gets_no_first_notice(office):
    give_details(office)
    office.decide(office.rule(office.file(office.applicant(), {"duration": 6}), "accepted"), "overturned")
    with pytest.raises(ConflictError, match="overturned"):
        notices.prepare(office.first, "735")


@on_sqlite
def test_a_decision_without_a_date_has_the_day_of_its_storing(office):
    give_details(office)
    refuse(office)
    stored_on = office.first.today - timedelta(days=3)
    change(office, sa.update(tables.decisions).values(stored_on=stored_on))
    printable = notices.prepare(office.first, "735")
    assert printable.notice.dated == stored_on
    assert "Decided on or before" in pdf_text(notices.as_pdf([printable]))


@on_sqlite
def test_a_later_run_keeps_the_file_of_an_earlier_one(office, contest, refused, tmp_path):
    give_details(office)
    out = tmp_path / "notices.pdf"
    refuse(office, refused[0])
    contest("notices", "--refused", "--out", out)
    earlier = out.read_bytes()
    refuse(office, refused[1])
    contest("notices", "--refused", "--out", out)
    assert (tmp_path / "notices-earlier-001.pdf").read_bytes() == earlier
    assert out.read_bytes() != earlier


@on_sqlite
def test_a_stored_decision_is_completed_without_the_entries_that_it_does_not_read(office, connect, german):  # noqa: F811
    refuse(office)
    read = {name: german.applicant(735).values[name] for name in office.workspace.deployment().fields}
    answer = connect("decisions").post("/decisions", json={"id": "735", "record": read, "address": "7 Sample Road"})
    assert answer.status_code == 201
    assert intake.find(office.first, "735").decided.record == german.applicant(735).values


@on_sqlite
def test_a_decision_of_format_2_has_no_day(office):
    give_details(office)
    refuse(office)
    change(office, sa.update(tables.decisions).values(batch=0, stored_on=office.first.today - timedelta(days=3)))
    notice = notices.prepare(office.first, "735").notice
    assert notice.dated == notice.issued


@on_sqlite
def test_a_notice_is_printed_again_after_the_lender_has_recorded_an_approval(office, first, home):
    approval = home.dataset.applicant(735).values | {"id": "735", "decision": "approved"}
    notes = decision_files.import_decisions(office.operator, lines_from([approval])).notes
    assert any("has had a notice of refusal: 735" in note for note in notes)
    assert notices.prepare(office.first, "735").kept == first.kept


@on_sqlite
def test_an_approval_after_a_notice_is_warned_of_over_http_too(office, connect, record):  # noqa: F811
    give_details(office)
    api = connect("decisions")
    body = {"id": "A", "record": record}
    assert "warnings" not in api.post("/decisions", json=body).json()
    assert api.get("/decisions/A/notice").status_code == 200
    (warning,) = api.post("/decisions", json=body | {"decision": "approved"}).json()["warnings"]
    assert "has had a notice of refusal" in warning


@on_sqlite
def test_a_retry_does_not_undo_a_change_of_address_and_a_late_change_is_warned_of(office, connect, record):  # noqa: F811
    def send(key, street):
        body = {"id": "A", "record": record, "address": [street, "Sampleton"]}
        return api.post("/decisions", json=body, headers={"Idempotency-Key": key}).json()

    give_details(office)
    api = connect("decisions")
    first = send("first", "1 Old Street")
    assert send("moved", "2 New Street") == first == send("first", "1 Old Street")
    assert api.get("/decisions/A/notice", headers=AS_JSON).json()["address"] == "2 New Street\nSampleton"
    assert "has had its notice" in send("moved again", "3 Far Street")["warnings"][0]
    late = api.post("/decisions", json={"id": "A", "record": record, "reasons": ["A late reason"]}).json()
    assert "has had its notice" in late["warnings"][0]
