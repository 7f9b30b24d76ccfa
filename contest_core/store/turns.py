"""Bulk work as many short transactions, so that no other writer waits long."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import sqlalchemy as sa

from contest_core.store.database import Database

#: Rows for one transaction, or one query.
ROWS = 2000
#: SQLite has no queue. A writer that waits looks every tenth of a second whether the lock is free.
_LONGEST_PAUSE = 0.12
T = TypeVar("T")


def portions(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + ROWS] for start in range(0, len(items), ROWS))


class Turns:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._not_before = 0.0

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """It first leaves the lock free for as long as its last turn took, up to the longest pause."""
        time.sleep(max(0, self._not_before - time.monotonic()))
        started = time.monotonic()
        with self._database.writing() as connection:
            yield connection
        ended = time.monotonic()
        self._not_before = ended + min(ended - started, _LONGEST_PAUSE)
