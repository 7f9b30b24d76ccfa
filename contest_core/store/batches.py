"""Imports and removals that happen wholly or not at all, although they take many transactions.

One row of `batches` says whether a batch's rows count. An import writes them while they do not, and then changes
that row. A removal changes the row first. Whatever a killed process leaves behind is tidied by the next one.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock, Timeout

from contest_core.store import erasure, turns
from contest_core.store.database import Database
from contest_core.store.files import writing_in
from contest_core.store.tables import HIDDEN_BATCHES, batches, completions, decisions
from contest_core.store.turns import Turns

_LOCK = "batches.lock"


@contextmanager
def alone(database: Database, workspace: Path) -> Iterator[None]:
    """One import or removal at a time. So a batch that is unfinished before or after the block has been given up."""
    lock = FileLock(workspace / _LOCK)
    with writing_in(workspace):
        lock.acquire()
    try:
        _tidy(database)
        try:
            yield
        finally:
            _tidy(database)
    finally:
        lock.release()


def tidy_unless_busy(database: Database, workspace: Path) -> None:
    with suppress(Timeout), FileLock(workspace / _LOCK, timeout=0):
        _tidy(database)


def begin(connection: sa.Connection) -> int:
    """The number of a new, unfinished batch. That of a removed one is not used again."""
    number = (connection.scalar(sa.select(sa.func.max(batches.c.number))) or 0) + 1
    connection.execute(sa.insert(batches).values(number=number, state="unfinished", entry=0))
    return number


def size(connection: sa.Connection, number: int) -> int:
    """How many decisions it adds or completes."""
    counts = (sa.select(sa.func.count()).where(table.c.batch == number) for table in (decisions, completions))
    return sum(connection.scalar(count) or 0 for count in counts)


def finish(connection: sa.Connection, number: int, entry: int) -> None:
    """`entry` is 0 for one that only completes decisions, which keeps no number."""
    if entry:
        connection.execute(sa.update(batches).filter_by(number=number).values(state="stored", entry=entry))
    else:
        connection.execute(sa.delete(batches).filter_by(number=number))


def hide(connection: sa.Connection, number: int) -> None:
    connection.execute(sa.update(batches).filter_by(number=number).values(state="removed"))


def make_room(connection: sa.Connection, application: str) -> None:
    """For a single decision. An unfinished import that loses a row to it notices that, and stores nothing."""
    hidden = sa.select(decisions.c.key).where(
        decisions.c.application == application, decisions.c.batch.in_(HIDDEN_BATCHES)
    )
    if keys := connection.scalars(hidden).all():
        erasure.delete_decisions(connection, keys)


def _tidy(database: Database) -> None:
    with database.reading() as connection:
        void = connection.scalars(sa.select(decisions.c.key).where(decisions.c.batch.in_(HIDDEN_BATCHES))).all()
        completed = connection.scalars(sa.select(completions.c.key)).all()
        is_unfinished = connection.scalar(sa.select(sa.exists().where(batches.c.state == "unfinished")))
    writer = Turns(database)
    for keys in turns.portions(void):
        with writer.writing() as connection:
            erasure.delete_decisions(connection, keys)
    for keys in turns.portions(completed):
        with writer.writing() as connection:
            these = completions.c.key.in_(keys)
            counting = completions.c.key == decisions.c.key, these, completions.c.batch.not_in(HIDDEN_BATCHES)
            copied = {"data": completions.c.data, "stored_on": completions.c.stored_on}
            connection.execute(sa.update(decisions).where(*counting).values(copied))
            connection.execute(sa.delete(completions).where(these))
    if is_unfinished:
        with writer.writing() as connection:
            connection.execute(sa.delete(batches).filter_by(state="unfinished"))
    if void:
        database.scrub()
