"""Which cases are about one decision.

All cases of a stored decision have its key as their owner. A demo case belongs to a visitor or a test row, who may
have been decided many times, so there the decision itself must be the same.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from contest_core.cases import Case, Status
from contest_core.cases.history import History, Standing
from contest_core.schema import Value
from contest_core.store.cases import owned_by
from contest_core.store.tables import cases, in_force

_TEST_ROW = "test row "


class Matter(NamedTuple):
    """Who was decided, and by what."""

    application: str
    record: dict[str, Value]
    model: str
    threshold: float

    @staticmethod
    def of(case: Case) -> "Matter":
        frozen = case.snapshot
        return Matter(frozen.application, frozen.record, frozen.decision.model, frozen.decision.threshold)


def owner_of_test_row(application: str) -> str:
    return _TEST_ROW + application


def of_decision(connection: sa.Connection, key: str) -> History:
    return History(tuple(reversed(owned_by(connection, key))))


def of_matter(connection: sa.Connection, owner: str, matter: Matter) -> History:
    owned = of_decision(connection, owner).cases
    return History(tuple(case for case in owned if not case.demo or Matter.of(case) == matter))


def of_case(connection: sa.Connection, owner: str, case: Case) -> History:
    return of_matter(connection, owner, Matter.of(case))


def overturned_among(connection: sa.Connection, keys: Collection[str]) -> set[str]:
    query = sa.select(cases.c.owner).where(cases.c.owner.in_(keys), cases.c.status == "overturned")
    return set(connection.scalars(query))


def standings(connection: sa.Connection) -> dict[str, Standing]:
    """By application, for the stored decisions that have a case. No case or decision is parsed."""
    query = sa.select(in_force.c.application, cases.c.status).join(cases, cases.c.owner == in_force.c.key)
    statuses = defaultdict[str, list[Status]](list)
    for application, status in connection.execute(query):
        statuses[application].append(status)
    return {application: Standing.of(found) for application, found in statuses.items()}


def standings_of_test_rows(connection: sa.Connection, model: str, threshold: float) -> dict[str, Standing]:
    query = sa.select(cases.c.data).where(cases.c.owner.startswith(_TEST_ROW))
    statuses = defaultdict[str, list[Status]](list)
    for case in map(Case.model_validate_json, connection.scalars(query)):
        if (case.snapshot.decision.model, case.snapshot.decision.threshold) == (model, threshold):
            statuses[case.snapshot.application].append(case.status)
    return {application: Standing.of(found) for application, found in statuses.items()}
