import json
import os
import shutil
import sqlite3
import zipfile
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from contest_core import open_workspace
from contest_core.desk.access import gate, keys
from contest_core.desk.casework import disputes, downloads, officer_steps, post, records
from contest_core.desk.casework.notepad import Notepad
from contest_core.desk.decisions import access_codes, batches, notices
from contest_core.desk.messages import outbox
from contest_core.desk.upkeep import admin
from contest_core.errors import DeniedError, InputError
from contest_core.journey.draft import Draft
from contest_core.oversight.fairness import reviews
from contest_core.store import tables
from contest_core.store.queue import Filter
from tests.notices import give_details
from tests.office import PASSWORD, PROOF, Office, pdf_text

STORED = Path(__file__).parents[1] / "stored"
PAPERS = (downloads.dossier, downloads.letter)


@contextmanager
def tampering(office):
    """As somebody with the database's own password could."""
    with office.workspace.database.writing() as connection:
        sqlite = office.workspace.database.is_sqlite
        for trigger in ["log_no_update", "log_no_delete"] if sqlite else ["log_no_change ON log"]:
            connection.exec_driver_sql(f"DROP TRIGGER {trigger}")
        yield connection.exec_driver_sql


def test_the_migrations_give_the_tables_that_the_code_uses(office):
    with office.workspace.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


@pytest.mark.parametrize("statement", ["UPDATE log SET actor = 'x'", "DELETE FROM log"])
def test_the_log_is_append_only(office, statement):
    office.code(735)
    with pytest.raises(sa.exc.DBAPIError, match="append-only"), office.workspace.database.writing() as connection:
        connection.exec_driver_sql(statement)


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("UPDATE log SET actor = 'x' WHERE number = 2", "Entry 2 of the log was altered"),
        ("DELETE FROM log WHERE number = 2", "Entry 2 of the log was removed"),
        ("DELETE FROM log WHERE number = 4", "Entry 4 of the log was removed"),
        ("UPDATE cases SET data = replace(data, 'Test applicant', 'Another')", "is not as the log last recorded"),
        ("UPDATE cases SET is_open = false", "was altered: is open"),
        ("DELETE FROM cases", "was removed"),
        ("UPDATE attachments SET number = 2", "Attachment 1"),
    ],
)
def test_verify_finds_tampering(office, contest, statement, fault):
    office.file(office.applicant(), uploads=[PROOF])
    with tampering(office) as execute:
        execute(statement)
    code, output, _ = contest("verify")
    assert code == 1
    assert fault in output


def test_only_a_receipt_shows_a_log_that_was_cut_back_with_care(office, contest):
    case = office.file(office.applicant())
    (head,) = (entry.hash for entry in records.history(office.first, case.reference) if entry.action == "filed")
    assert head in pdf_text(downloads.dossier(office.first, case.reference)).replace(" ", "")
    with tampering(office) as execute:
        execute("DELETE FROM log WHERE number > 3")
        execute("DELETE FROM cases")
        execute("DELETE FROM tags")
        execute("DELETE FROM papers")
        execute("UPDATE head SET number = 3, hash = (SELECT hash FROM log WHERE number = 3)")
    assert contest("verify")[0] == 0
    assert contest("verify", "--receipt", head)[0] == 1


def test_erasure_leaves_no_personal_data_and_a_valid_chain(office):
    code = office.code(735)
    kept = office.file(office.applicant(929), name="Kept")
    applicant = office.visitor.acting(gate.identify(office.visitor, gate.enter(office.visitor, code, "here")))
    case = office.file(applicant, other="Marker one", name="Marker two", statement="Marker three", uploads=[PROOF])
    Notepad(office.first, case).put("reasons", "Marker four")
    disputes.request_erasure(applicant, case.reference)
    admin.hold(office.admin, case.reference, 2, "Marker five")
    with pytest.raises(InputError, match="legal hold"):
        admin.erase(office.admin, case.reference)
    admin.hold(office.admin, case.reference, 3, "")
    admin.erase(office.admin, case.reference)

    with office.workspace.database.reading() as connection:
        rows = repr([connection.execute(sa.select(table)).all() for table in tables.metadata.sorted_tables])
    stored = rows.encode() + b"".join(path.read_bytes() for path in office.workspace.path.rglob("*") if path.is_file())
    assert b"Kept" in stored
    assert b"marker" not in stored.lower()
    assert PROOF.content not in stored
    assert admin.verify(office.admin).faults == []
    assert records.read(office.first, kept.reference) == kept
    with pytest.raises(DeniedError):
        gate.enter(office.visitor, code, "here")


@pytest.mark.parametrize("target", ["sqlite", "postgresql"])
def test_a_backup_restores_onto_either_database(office, contest, postgres, monkeypatch, tmp_path, target):
    models = office.workspace.path / "models"
    case = office.file(office.applicant(model="paper-shallow"), {"duration": 6}, uploads=[PROOF])
    for name in ("standard", "all-fields", "paper-deep"):
        (models / name).unlink()
    office.hire(office.first)
    admin.configure(office.admin, {"lender": {"name": "Test lender"}})
    head = contest("verify")[1]
    backup = tmp_path / "backup.zip"
    assert contest("backup", backup)[0] == 0
    assert "in use" in contest("restore", backup)[2]

    monkeypatch.setenv("CONTEST_DATABASE_URL", postgres.new_database() if target == "postgresql" else "")
    cut = tmp_path / "cut.zip"
    cut.write_bytes(backup.read_bytes()[:-500])
    assert "not a whole backup" in contest("restore", cut, "--home", tmp_path / "new")[2]
    assert contest("restore", backup, "--home", tmp_path / "new")[:2] == (0, head)
    restored = Office(tmp_path / "new")
    assert (tmp_path / "new/models/paper-shallow/rivals.npz").exists()
    assert records.read(restored.first, case.reference) == records.read(office.first, case.reference)
    assert downloads.attachment(restored.first, case.reference, 1) == PROOF.content
    assert restored.workspace.settings.lender.name == "Test lender"
    assert gate.sign_in(restored.visitor, "first", PASSWORD, "here")
    restored.rule(case, "accepted")
    assert officer_steps.review(restored.first, case.reference).decision == case.snapshot.corrected
    restored.workspace.database.engine.dispose()


def test_a_backup_holds_no_database_password(office, tmp_path):
    shutil.rmtree(office.workspace.models)
    url = os.environ.get("CONTEST_DATABASE_URL") or f"sqlite:///{tmp_path}/secret.db"
    (office.workspace.path / "settings.toml").write_text(f'database_url = "{url}"\ncode_days = 5\n')
    admin.back_up(office.admin, tmp_path / "backup.zip")
    assert zipfile.ZipFile(tmp_path / "backup.zip").read("files/settings.toml") == b"code_days = 5\n"


@pytest.mark.parametrize("stored", sorted(STORED.glob("workspace-*.zip")), ids=lambda path: path.stem)
def test_a_workspace_of_each_stored_format_opens_whole(stored, tmp_path):
    shutil.unpack_archive(stored, tmp_path)
    check_stored(Office(tmp_path), stored)


@pytest.mark.parametrize("stored", sorted(STORED.glob("workspace-[!1].zip")), ids=lambda path: path.stem)
def test_the_drafts_of_each_stored_format_keep_their_claims(stored):
    with zipfile.ZipFile(stored) as archive:
        saved = [archive.read(name) for name in archive.namelist() if name.startswith("drafts/") and ".json" in name]
    drafts = [Draft.model_validate_json(content) for content in saved if b'"people"' in content]
    assert drafts
    for draft in drafts:
        claims = draft.personal.claims
        assert claims.corrections["checking_status"] == "A14"
        assert claims.other_evidence == ["A new job."]
        assert len(draft.rules) == 6
        assert draft.personal.what_ifs == ({} if stored.stem.endswith("2") else {"age": 50})


def holds(new, old):
    """Whether all that was read then is read now. More may have come."""
    if isinstance(old, dict):
        new = new | {"mismatch": new["approved"] == new["refused"]} if "mismatch" in old else new  # now worked out
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_the_first_releases_cases_in_every_status_are_upgraded_in_place(database, postgres, monkeypatch, tmp_path):
    """The archive has the folders that the release wrote, its cases as it read them, and `pg_dump`'s output."""
    shutil.unpack_archive(STORED / "statuses-2.zip", tmp_path)
    if (dump := tmp_path / database / "dump.sql").exists():
        url = postgres.new_database()
        monkeypatch.setenv("CONTEST_DATABASE_URL", url)
        with psycopg.connect(url) as connection:
            connection.execute(dump.read_text("utf-8"))
    office = Office(tmp_path / database)
    then = json.loads((tmp_path / database / "as-read.json").read_bytes())
    rows = {row.status: row.reference for row in officer_steps.page(office.first, Filter(show="all")).rows}
    assert len(rows) == 7
    assert rows.pop("erased") == then["erased"]
    for status, reference in rows.items():
        assert holds(records.read(office.first, reference).model_dump(mode="json"), then[status])
        assert downloads.attachment(office.first, reference, 1) == PROOF.content
        assert "Test lender" in pdf_text(downloads.dossier(office.first, reference))
    for status in ("open", "proof_requested", "appealed"):
        case = office.rule(records.read(office.first, rows[status]), "rejected", office.second)
        assert office.decide(case, "upheld", office.second).status == "upheld"
    assert admin.verify(office.admin).faults == []
    office.workspace.database.engine.dispose()


def test_an_upgrade_brings_an_unanswered_request_for_erasure_back_to_the_queue(tmp_path):
    shutil.unpack_archive(STORED / "workspace-2.zip", tmp_path)
    with closing(sqlite3.connect(tmp_path / "cases.db")) as old, old:
        reference, data = old.execute("SELECT reference, data FROM cases WHERE status = 'overturned'").fetchone()
        asked = {"erasure_requested": True, "messages": [{"on": "2027-05-03", "kind": "erasure_request", "text": ""}]}
        old.execute("UPDATE cases SET data = ? WHERE reference = ?", [json.dumps(json.loads(data) | asked), reference])
    rows = officer_steps.page(Office(tmp_path).admin, Filter()).rows
    assert (reference, "2027-06-03") in [(row.reference, str(row.due)) for row in rows]


@pytest.mark.parametrize("stored", sorted(STORED.glob("backup-*.zip")), ids=lambda path: path.stem)
def test_a_backup_of_each_stored_format_restores_whole(office, stored, tmp_path):
    assert admin.restore(Office(tmp_path / "new").operator, stored).faults == []
    check_stored(Office(tmp_path / "new"), stored)


@pytest.mark.parametrize("stored", sorted(STORED.glob("own-*.zip")), ids=lambda path: path.stem)
def test_a_lenders_own_data_and_models_of_each_stored_format_open_whole(stored, tmp_path):
    shutil.unpack_archive(stored, tmp_path)
    office = Office(tmp_path)
    assert admin.verify(office.admin).faults == []
    assert office.workspace.active == "v1"
    assert office.workspace.model_names == ["v1", "v2"]
    assert office.workspace.dataset.rows.shape == (500, 8)
    assert len(access_codes.issue_codes(office.operator, ["7000", "7052"])) == 2
    rows = officer_steps.page(office.first, Filter()).rows
    assert len(rows) == 2
    for row in rows:
        case = office.rule(records.read(office.first, row.reference), "accepted")
        assert officer_steps.review(office.first, row.reference).decision == case.snapshot.corrected


@pytest.mark.parametrize("stored", sorted(STORED.glob("network-*.zip")), ids=lambda path: path.stem)
def test_a_saved_network_of_each_stored_format_scores_its_case_again(stored, tmp_path):
    shutil.unpack_archive(stored, tmp_path)
    office = Office(tmp_path)
    (row,) = officer_steps.page(office.first, Filter()).rows
    case = office.rule(records.read(office.first, row.reference), "accepted")
    again = officer_steps.review(office.first, row.reference).decision
    then = case.snapshot.corrected
    assert again.model == then.model
    assert again.probability_good == pytest.approx(then.probability_good)


@pytest.mark.parametrize("stored", sorted(STORED.glob("connected-*.zip")), ids=lambda path: path.stem)
def test_a_card_its_connections_and_an_analysts_rivals_of_each_stored_format_open_whole(stored, tmp_path):
    shutil.unpack_archive(stored, tmp_path)
    office = Office(tmp_path / "card")
    seen = json.loads((tmp_path / "seen.json").read_bytes())
    assert admin.verify(office.admin).faults == []
    assert keys.identify(office.visitor, seen["key"])
    assert [waiting["reference"] for waiting in outbox.unsent(office.admin)] == [seen["case"]]
    letters = post.waiting(office.first)
    assert [owed.event for owed in letters] == seen.get("to_post", [])
    assert all("A test message." in pdf_text(post.letter(office.first, owed)) for owed in letters)
    (batch,) = batches.listing(office.first)
    assert (batch.decisions, batch.cases) == (1, 1)
    assert batch.imported
    give_details(office)
    reasons = notices.prepare(office.operator, "A").notice.model_dump(mode="json")["reasons"]
    assert holds(reasons, [{part: said[part] for part in said if part != "text"} for said in seen["notice"]["reasons"]])
    decision = open_workspace(tmp_path / "card").assess(applicant=seen["record"])["decision"]
    assert decision["points"] == 464.5
    assert decision["rules"] == ["burden"]
    office.rule(records.read(office.first, seen["case"]), "accepted")
    assert officer_steps.review(office.first, seen["case"]).decision.approved
    for name in ("alike", "mixed"):
        scores = open_workspace(tmp_path / name).assess(0).table("rivals").probability_good
        assert list(scores) == pytest.approx(seen[name])


def check_stored(office, stored):
    kept = [reviews.resume(office.first, review.number) for review in reviews.listing(office.first)]
    assert [len(course.review.rounds) for course in kept] == ([] if stored.stem.endswith("-1") else [3])
    assert all(reviews.answer(office.first, course, "right").question for course in kept)
    assert admin.verify(office.admin).faults == []
    assert gate.sign_in(office.visitor, "first", PASSWORD, "here")
    rows = officer_steps.page(office.first, Filter(show="all", order="newest")).rows
    assert [row.status for row in rows] == ["erased", "appealed", "overturned"]
    for row in rows[1:]:
        case = records.read(office.first, row.reference)
        assert downloads.attachment(office.first, row.reference, 1) == PROOF.content
        assert all("Test lender" in pdf_text(pdf(office.first, row.reference)) for pdf in PAPERS)
        verified = case.round.reply.review.decision if case.round.reply else case.snapshot.decision
        assert officer_steps.review(office.first, row.reference).decision == verified
    office.rule(records.read(office.first, rows[1].reference), "rejected", office.second)
    office.workspace.database.engine.dispose()
