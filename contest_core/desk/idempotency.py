"""A write that is sent again with the same key is done once."""

from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from contest_core.errors import InputError
from contest_core.store.chain import digest
from contest_core.store.tables import requests
from contest_core.wording import Text


class Once(NamedTuple):
    key: str
    request: str

    @staticmethod
    def of(client: str, key: str | None, request: str) -> "Once | None":
        return Once(digest(repr((client, key))), digest(repr((key, request)))) if key else None

    def earlier(self, connection: sa.Connection) -> str | None:
        """The key of the decision, or the reference of the case, that it made before."""
        row = connection.execute(sa.select(requests).where(requests.c.key == self.key)).first()
        if row and row.request != self.request:
            raise InputError(Text("http.key-reused", field="Idempotency-Key"))
        return row.subject if row else None

    def keep(self, connection: sa.Connection, subject: str, now: datetime) -> None:
        """In the transaction that does the write."""
        if not self.earlier(connection):
            connection.execute(sa.insert(requests).values(**self._asdict(), subject=subject, at=now.timestamp()))
