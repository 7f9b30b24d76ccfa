"""What could outlast an erasure, or be missing from a download."""

import io
import sqlite3
import zipfile

import pytest
import sqlalchemy as sa

from contest_core.desk.casework import downloads
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.desk.upkeep import admin
from contest_core.store import database, statistics
from tests.office import PROOF

on_sqlite = pytest.mark.parametrize("office", ["sqlite"], indirect=True)


@pytest.mark.parametrize("office", ["postgresql"], indirect=True)
def test_postgresql_keeps_no_sample_of_a_person(office):
    def sampled():
        values = "coalesce(most_common_vals::text, '') || coalesce(histogram_bounds::text, '')"
        query = f"SELECT tablename, attname FROM pg_stats WHERE schemaname = 'public' AND {values} ILIKE '%secret%'"
        return connection.execute(sa.text(query)).all()

    for row in (735, 125):
        applicant = office.applicant(row, application=f"secret-{row}")
        office.file(applicant, name=f"Secret {row}", contact=f"secret{row}@example.org")
    with office.admin.database.writing() as connection:
        connection.exec_driver_sql("ANALYZE")
        assert sampled() == []
        connection.exec_driver_sql("ALTER TABLE cases ALTER name SET STATISTICS -1")  # as an earlier release left it
        connection.exec_driver_sql("ANALYZE cases")
        assert sampled() == [("cases", "name")]
        statistics.keep_people_out(connection)
        assert sampled() == []


@on_sqlite
def test_a_backup_stands_although_the_workspaces_disk_is_full(office, tmp_path, monkeypatch, caplog):
    def full(*_arguments, **_options):
        raise sqlite3.OperationalError("database or disk is full")

    office.code(735)
    for link in office.workspace.models.iterdir():
        link.unlink()
    monkeypatch.setattr(database.sqlite3, "connect", full)
    admin.back_up(office.admin, tmp_path / "backup.zip")
    assert zipfile.ZipFile(tmp_path / "backup.zip").testzip() is None
    assert "disk is full" in caplog.text


@on_sqlite
def test_an_applicants_download_holds_what_is_attached_but_unsent(office):
    applicant = office.applicant()
    journey = journey_by_code(applicant)
    journey.tray(journey.draft.who).append(PROOF)
    held = zipfile.ZipFile(io.BytesIO(downloads.everything(applicant)))
    assert [held.read(name) for name in held.namelist() if name.startswith("unsent/")] == [PROOF.content]
