"""What erasure takes out of the database, and what it leaves."""

import json
from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa

from contest_core.store import tables
from contest_core.store.cases import words
from contest_core.store.chain import digest
from contest_core.store.tables import cases, decisions, erasures, queries, sessions, tags

#: An erased case's status. The first release logged it as the case's state, too.
ERASED = "erased"
#: The log's detail for each row of `erasures`.
BARRED = "barred from imports"
BLANK = {
    "data": None,
    "owner": "",
    "name": "",
    "application": "",
    "erasure_requested": False,
    "status": ERASED,
    "is_open": False,
    "shortfall": 1000,
}
# These stay, for the overview. The log holds their digest, so neither the list nor an erased case's values may change.
_KEPT = "demo assignee received due weakness ground outcome days_to_answer against_advice"
_NAMING_A_DECISION = (
    queries.c.decision,
    tables.notices.c.decision,
    sessions.c.holder,
    tables.requests.c.subject,
    tables.completions.c.key,
    decisions.c.key,
)


def erase_case(connection: sa.Connection, reference: str) -> str:
    """Gives its state for the log."""
    connection.execute(sa.update(cases).where(cases.c.reference == reference).values(BLANK))
    for table in (tables.attachments, tables.papers, tags, tables.referrals, tables.outbox, tables.news):
        connection.execute(sa.delete(table).where(table.c.reference == reference))
    connection.execute(sa.delete(tables.addresses).where(tables.addresses.c.holder == reference))
    connection.execute(sa.delete(tables.requests).where(tables.requests.c.subject == reference))
    connection.execute(sa.insert(tags), tags_left(reference))
    return state_of(connection.execute(sa.select(cases).where(cases.c.reference == reference)).one())


def state_of(row: sa.Row[Any]) -> str:
    return digest(json.dumps([getattr(row, name) for name in _KEPT.split()], default=str))


def tags_left(reference: str) -> list[dict[str, str]]:
    return [{"kind": "word", "value": word, "reference": reference} for word in set(words(reference))]


def erase_decisions(connection: sa.Connection, keys: Sequence[str]) -> list[str]:
    """Gives the keys of those that there were. The digest of each one's id stays."""
    found = connection.execute(
        sa.select(decisions.c.key, decisions.c.application).where(decisions.c.key.in_(keys))
    ).all()
    delete_decisions(connection, keys)
    if found:
        connection.execute(sa.insert(erasures), [{"digest": digest(row.application)} for row in found])
    return [row.key for row in found]


def delete_decisions(connection: sa.Connection, keys: Sequence[str]) -> None:
    """With all that belongs to them."""
    for column in _NAMING_A_DECISION:
        connection.execute(sa.delete(column.table).where(column.in_(keys)))


def erased_among(connection: sa.Connection, applications: Collection[str]) -> set[str]:
    names = {digest(application): application for application in applications}
    return {names[found] for found in connection.scalars(sa.select(erasures).where(erasures.c.digest.in_(names)))}
