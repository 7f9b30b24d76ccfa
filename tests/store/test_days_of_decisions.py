"""The days that decisions of format 3 are given, which did not store any."""

from datetime import date
from importlib import import_module

import sqlalchemy as sa

from contest_core.desk.decisions import decision_files
from contest_core.store import tables
from contest_core.workspace.people import lines_from


def test_only_a_decision_with_a_date_of_its_own_is_moved_to_a_later_import(office, german):
    record = german.applicant(735).values
    people = [record | {"id": "A", "date": "2020-01-02"}, record | {"id": "B", "date": ""}]
    decision_files.import_decisions(office.operator, lines_from(people))
    empty = {column.name: "" for column in tables.log.c}
    entries = [
        {"number": 100, "at": "2020-02-03T10:00:00+00:00", "action": "decisions recorded"},
        {"number": 101, "at": "2020-06-07T10:00:00+00:00", "action": "the lender's own decisions added"},
    ]
    with office.workspace.database.writing() as connection:
        connection.execute(sa.insert(tables.log), [empty | entry | {"hash": entry["at"]} for entry in entries])
        connection.execute(sa.update(tables.decisions).values(batch=100, stored_on=None))
        import_module("contest_core.store.migrations.versions.0007_news")._date_decisions(connection)
        days = dict(connection.execute(sa.select(*tables.decisions.c["application", "stored_on"])).all())
    assert days == {"A": date(2020, 6, 7), "B": date(2020, 2, 3)}
