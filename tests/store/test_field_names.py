"""Accepted corrections are counted by the field's name, which outlasts its label."""

import sqlalchemy as sa

from contest_core.advice.checking import check_first
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.desk.upkeep import admin
from contest_core.store import tables
from tests.office import Office


def test_corrections_that_were_counted_by_label_keep_counting(office, folder):
    office.rule(office.file(office.applicant(), {"duration": 6}), "accepted")
    with office.workspace.database.writing() as connection:
        connection.execute(sa.update(tables.tags).filter_by(kind="wrong").values(value="A label of that day"))
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '0004'")
    upgraded = Office(folder)
    assert upgraded.workspace.often_wrong() == {"duration": 1}
    assert admin.verify(upgraded.admin).faults == []
    upgraded.workspace.database.engine.dispose()


def test_a_field_that_was_often_wrong_is_suspected_more(office):
    subject = journey_by_code(office.applicant()).to_file.subject
    last = check_first(subject, {})[-1]
    (raised,) = (suspect for suspect in check_first(subject, {last.field: 50}) if suspect.field == last.field)
    assert raised.share > last.share
