"""What `verify`, `backup` and `restore` vouch for, and which databases they refuse."""

import hashlib
import shutil
import zipfile
from datetime import timedelta
from pathlib import Path

import psycopg
import pytest
import sqlalchemy as sa

from contest_core.cases.case import Paper
from contest_core.desk.casework import records
from contest_core.desk.upkeep import admin
from contest_core.errors import UnavailableError
from contest_core.store import tables, verification
from tests.office import PROOF, Office

STORED = Path(__file__).parents[1] / "stored"
on_postgres = pytest.mark.parametrize("office", ["postgresql"], indirect=True)


def edits(connection, reference):
    """One edit of each column of a case's row, and of each table that holds a part of it."""
    cases = tables.cases
    other = {str: "edited", int: 77}
    row = connection.execute(sa.select(cases).where(cases.c.reference == reference)).one()._asdict()
    for name, value in row.items():
        kind = cases.c[name].type.python_type
        if kind is bool:
            new = not value
        elif kind in other:
            new = other[kind]
        else:
            new = (value or row["received"]) + timedelta(1)
        yield name, sa.update(cases).where(cases.c.reference == reference).values({name: new})
    extra = {
        tables.tags: {"kind": "wrong", "value": "Age"},
        tables.attachments: {"number": 9, "content": b"x"},
        tables.papers: {"sha256": hashlib.sha256(b"x").hexdigest(), "content": b"x"},
    }
    for table, values in extra.items():
        own = table.c.reference == reference
        yield f"one more of {table}", sa.insert(table).values(values | {"reference": reference})
        yield f"{table} of no case", sa.insert(table).values(values | {"reference": "nobody"})
        if connection.scalar(sa.select(sa.exists().where(own))):
            yield f"no {table}", sa.delete(table).where(own)
            if "content" in table.c:
                yield f"other {table}", sa.update(table).where(own).values(content=b"edited")


@pytest.mark.parametrize("erased", [False, True], ids=["kept", "erased"])
def test_verify_notices_any_edit_of_what_is_stored_about_a_case(office, erased, monkeypatch, tmp_path):
    case = office.file(office.applicant(), uploads=[PROOF])
    office.file(office.applicant(929))
    paper = Paper(kind="letter", edition=0, sha256=hashlib.sha256(b"%PDF").hexdigest())
    records.change(office.first, case.reference, "tested", lambda case: case.changed(papers=(*case.papers, paper)))
    with office.workspace.database.writing() as connection:
        connection.execute(
            sa.insert(tables.papers).values(reference=case.reference, sha256=paper.sha256, content=b"%PDF")
        )
    if erased:
        admin.erase(office.admin, case.reference)
    unnoticed = []
    with office.workspace.database.writing() as connection:
        assert verification.verify(connection).faults == []
        forgetting = [("no erasures", sa.delete(tables.erasures))] if erased else []
        for name, edit in [*edits(connection, case.reference), *forgetting]:
            with connection.begin_nested() as attempt:
                connection.execute(edit)
                if not verification.verify(connection).faults:
                    unnoticed.append(name)
                attempt.rollback()
    assert unnoticed == []
    shutil.rmtree(office.workspace.models)
    backup = tmp_path / "backup.zip"
    admin.back_up(office.admin, backup)
    monkeypatch.delenv("CONTEST_DATABASE_URL", raising=False)
    assert admin.restore(Office(tmp_path / "new").admin, backup).faults == []


@pytest.mark.parametrize("state", ["mistyped", "empty file", "never used", "on postgresql"])
def test_nothing_vouches_for_a_workspace_without_records(contest, request, monkeypatch, tmp_path, state):
    home = tmp_path / "other"
    backup = tmp_path / "backup.zip"
    if state != "mistyped":
        home.mkdir()
    if state == "empty file":
        (home / "cases.db").touch()
    if state == "never used":
        contest("staff", "list", "--home", home)
    if state == "on postgresql":
        url = request.getfixturevalue("postgres").new_database()
        monkeypatch.setenv("CONTEST_DATABASE_URL", url)
    for command in (["verify"], ["backup", backup]):
        code, output, errors = contest(*command, "--home", home)
        assert code == 2
        assert output == ""
        assert ("no workspace" if state == "mistyped" else "holds no records") in errors
    assert not backup.exists()
    assert home.exists() == (state != "mistyped")
    if state == "on postgresql":
        assert sql(url, "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'") == [(0,)]
    elif state != "never used":
        assert sum(path.stat().st_size for path in home.glob("*")) == 0


@on_postgres
def test_a_sound_database_does_not_vouch_for_the_wrong_folder(office, contest, tmp_path):
    office.code(735)
    assert contest("verify")[1].startswith("Intact: 2 log entries and 0 cases.")
    other = tmp_path / "other"
    other.mkdir()
    code, _, errors = contest("backup", tmp_path / "backup.zip", "--home", other)
    assert code == 2
    assert "none of the models" in errors


def test_a_file_that_is_no_database_is_called_damaged(contest, folder):
    (folder / "cases.db").write_bytes(b"some other file" * 100)
    code, _, errors = contest("verify")
    assert code == 1
    assert "damaged. Restore a backup" in errors


def test_a_full_database_says_so(folder):
    office = Office(folder)
    with office.workspace.database.writing() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count = 1")
    with pytest.raises(UnavailableError, match="disk is full"), office.workspace.database.writing() as connection:
        office.first.log(connection, "tested", detail="x" * 100_000)


def sql(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.description and cursor.fetchall()


@on_postgres
@pytest.mark.parametrize("opened", [False, True])
def test_backup_and_restore_leave_other_tables_alone(office, contest, postgres, monkeypatch, tmp_path, opened):
    payroll = "CREATE TABLE payroll AS SELECT 7 AS pay"
    office.code(735)
    with office.workspace.database.writing() as connection:
        connection.exec_driver_sql(payroll)
    for link in office.workspace.models.iterdir():
        link.unlink()
    backup = tmp_path / "backup.zip"
    admin.back_up(office.admin, backup)
    assert "tables/payroll.jsonl" not in zipfile.ZipFile(backup).namelist()
    url = postgres.new_database()
    monkeypatch.setenv("CONTEST_DATABASE_URL", url)
    sql(url, payroll)
    if opened:
        contest("staff", "list", "--home", tmp_path / "new")
    assert contest("restore", backup, "--home", tmp_path / "new")[0] == 0
    assert sql(url, "SELECT pay FROM payroll") == [(7,)]


@pytest.mark.parametrize(
    ("encoding", "setup", "message"),
    [
        ("LATIN1", "", "ENCODING 'UTF8'"),
        ("SQL_ASCII", "", "ENCODING 'UTF8'"),
        ("UTF8", "CREATE ROLE plain LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC", "needs the right to create"),
        ("UTF8", "CREATE ROLE blind LOGIN; REVOKE ALL ON SCHEMA public FROM PUBLIC", "needs the right to create"),
        ("UTF8", "CREATE TABLE staff (name text)", "another program"),
        ("UTF8", "CREATE TABLE alembic_version AS SELECT '0001' AS version_num", "another program"),
    ],
)
def test_an_unfit_postgresql_is_explained_and_left_as_it_was(contest, postgres, monkeypatch, encoding, setup, message):
    url = postgres.new_database(encoding)
    count = "SELECT count(*) FROM pg_tables"
    sql(url, setup)
    user = setup.split()[2] if "ROLE" in setup else "contest"
    before = sql(url, count)
    monkeypatch.setenv("CONTEST_DATABASE_URL", url.replace("contest@", f"{user}@"))
    for command in (["staff", "list"], ["restore", STORED / "backup-1.zip"]):
        code, _, errors = contest(*command)
        assert code == 1
        assert message in errors
        assert sql(url, count) == before


def test_a_database_in_use_that_is_not_in_utf8_still_opens_and_explains_a_letter_that_it_lacks(
    postgres, folder, monkeypatch
):
    url = postgres.new_database("LATIN1")
    monkeypatch.setenv("CONTEST_DATABASE_URL", url)
    with monkeypatch.context() as patch:
        patch.setattr("contest_core.store.database._require_utf8", lambda _: None)
        Office(folder).hire(Office(folder).first)
    office = Office(folder)
    assert admin.verify(office.admin).faults == []
    with pytest.raises(UnavailableError, match="UTF8"), office.workspace.database.writing() as connection:
        office.first.log(connection, "Łódź")
    assert sql(url, "SELECT count(*) FROM log") == [(1,)]
