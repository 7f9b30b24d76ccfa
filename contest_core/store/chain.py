"""The log. Each entry's hash covers the hash before it, so no entry can change without all later ones."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import sqlalchemy as sa

from contest_core.store.tables import head, log

START = "0" * 64


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def minute(at: str | None) -> str:
    """An entry's time, for a list."""
    return f"{at[:10]} {at[11:16]} UTC" if at else ""


@dataclass(frozen=True)
class LogEntry:
    number: int
    at: str
    actor: str
    action: str
    #: A case's reference, a decision's key or a username.
    subject: str
    detail: str
    #: The digest of the case as this action left it, if it changed one.
    state: str
    hash: str = ""

    def hash_after(self, previous: str) -> str:
        covered = [self.number, self.at, self.actor, self.action, self.subject, self.detail, self.state]
        return digest(json.dumps([previous, *covered]))


def append(
    connection: sa.Connection, now: datetime, actor: str, action: str, subject: str, detail: str = "", state: str = ""
) -> LogEntry:
    """Call this in the transaction that does the action."""
    return append_each(connection, now, actor, action, [subject], detail, state)[0]


def append_each(
    connection: sa.Connection,
    now: datetime,
    actor: str,
    action: str,
    subjects: Sequence[str],
    detail: str = "",
    state: str = "",
) -> list[LogEntry]:
    """One entry for each subject."""
    number, previous = last(connection)
    at = now.astimezone(UTC).isoformat(timespec="seconds")
    added = []
    for subject in subjects:
        number += 1
        entry = LogEntry(number, at, actor, action, subject, detail, state)
        previous = entry.hash_after(previous)
        added.append(replace(entry, hash=previous))
    if added:
        connection.execute(sa.insert(log), [vars(entry) for entry in added])
        connection.execute(sa.update(head).values(number=number, hash=previous))
    return added


def last(connection: sa.Connection) -> tuple[int, str]:
    row = connection.execute(sa.select(head)).first()
    return (row.number, row.hash) if row else (0, START)


def entries(connection: sa.Connection, *subjects: str) -> Iterator[LogEntry]:
    """The entries on these subjects, or all."""
    query = sa.select(log).order_by(log.c.number)
    if subjects:
        query = query.where(log.c.subject.in_(subjects))
    return (LogEntry(*row) for row in connection.execute(query.execution_options(yield_per=1000)))
