"""The days that decisions of format 3 are given, which did not store any."""

from datetime import date
from importlib import import_module

import sqlalchemy as sa

from contest_core.desk.decisions import decision_files
from contest_core.store import tables
from contest_core.workspace.people import lines_from


def test_only_a_decision_with_a_date_of_its_own_is_moved_to_a_later_import(office, german):
    people = [
        german.applicant(735).values | {"id": name, "date": day} for name, day in (("A", "2020-01-02"), ("B", ""))
    ]
    for more in ({}, {"decision": "refused"}):
        decision_files.import_decisions(office.operator, lines_from([person | more for person in people]))
    log = tables.log.c
    with office.workspace.database.writing() as connection:
        entry = connection.scalar(sa.select(log.number).filter_by(action="decisions recorded"))
        connection.execute(sa.update(tables.log).where(log.number == entry).values(at="2020-02-03T10:00:00+00:00"))
        connection.execute(sa.update(tables.log).where(log.number > entry).values(at="2020-06-07T10:00:00+00:00"))
        connection.execute(sa.update(tables.decisions).values(batch=entry, stored_on=None))
        import_module("contest_core.store.migrations.versions.0007_news")._date_decisions(connection)
        days = dict(connection.execute(sa.select(*tables.decisions.c["application", "stored_on"])).all())
    assert days == {"A": date(2020, 6, 7), "B": date(2020, 2, 3)}
