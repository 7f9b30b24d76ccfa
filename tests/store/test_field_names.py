"""Accepted corrections are counted by the field's name, which outlasts its label."""

from importlib import import_module

import sqlalchemy as sa
from alembic.migration import MigrationContext
from alembic.operations import Operations

from contest_core.advice.checking import check_first
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.desk.upkeep import admin
from contest_core.store import tables


def test_corrections_that_were_counted_by_label_keep_counting(office):
    office.decide(office.rule(office.file(office.applicant(), {"duration": 6}), "accepted"), "overturned")
    unanswered = office.rule(office.file(office.applicant(125), {"duration": 6}), "accepted")
    with office.workspace.database.writing() as connection:
        connection.execute(sa.insert(tables.tags).values(kind="wrong", value="", reference=unanswered.reference))
        connection.execute(sa.update(tables.tags).filter_by(kind="wrong").values(value="A label of that day"))
        with Operations.context(MigrationContext.configure(connection)):
            import_module("contest_core.store.migrations.versions.0008_promised_corrections").upgrade()
    assert office.workspace.often_wrong() == {"duration": 1}
    assert admin.verify(office.admin).faults == []


def test_a_field_that_was_often_wrong_is_suspected_more(office):
    subject = journey_by_code(office.applicant()).to_file.subject
    last = check_first(subject, {})[-1]
    (raised,) = (suspect for suspect in check_first(subject, {last.field: 50}) if suspect.field == last.field)
    assert raised.share > last.share
