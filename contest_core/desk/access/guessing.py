"""Limits on failed attempts, such that one person's failures do not lock another out.

A browser that has signed in to an account has a limit of its own, and no other applies to it (OWASP's device cookies).
"""

import ipaddress
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from contest_core.errors import DeniedError
from contest_core.store.chain import digest
from contest_core.store.database import Database
from contest_core.store.tables import attempts, sessions
from contest_core.wording import Text

MINUTES = 15
#: Failures within those minutes. Many people can share one address. It takes ten addresses to lock an account.
FOR_PERSON = 5
FOR_ADDRESS = 20
FOR_ACCOUNT = 50
#: The kind of session that only remembers a browser. Like any other, it ends with a new password.
BROWSER = "browser"
_REMEMBERED = timedelta(days=30)


class Attempt(NamedTuple):
    """It counts as failed until it succeeds, so that guesses sent together are all counted."""

    keys: list[str]
    at: float
    #: The count of this person's own failures, which a success wipes.
    own: str = ""

    def succeed(self, connection: sa.Connection) -> None:
        this = attempts.c.key.in_(self.keys) & (attempts.c.at == self.at)
        connection.execute(sa.delete(attempts).where(this | (attempts.c.key == self.own)))


def at_password(database: Database, now: datetime, username: str, address: str, browser: str) -> Attempt:
    own = _key(BROWSER, username, browser)
    network = _network(address)
    with database.reading() as connection:
        live = sa.exists().where(sessions.c.token_hash == own, sessions.c.expires > now.timestamp())
        known = connection.scalar(sa.select(live))
    shared = {}
    if not known:
        own = _key("person", username, network)
        shared = {_key("address", network): FOR_ADDRESS, _key("account", username): FOR_ACCOUNT}
    return _count(database, now, {own: FOR_PERSON} | shared)._replace(own=own)


def at_code(database: Database, now: datetime, address: str) -> Attempt:
    return _count(database, now, {_key("code", _network(address)): FOR_ADDRESS})


def remember(connection: sa.Connection, now: datetime, username: str, browser: str) -> None:
    if browser:
        key = _key(BROWSER, username, browser)
        expires = (now + _REMEMBERED).timestamp()
        connection.execute(sa.delete(sessions).where(sessions.c.token_hash == key))
        connection.execute(sa.insert(sessions).values(token_hash=key, kind=BROWSER, holder=username, expires=expires))


def _key(*parts: str) -> str:
    return digest(repr(parts))


def _network(address: str) -> str:
    """Whoever has one IPv6 address has all of its /64."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or int(parsed) >> 64)


def _count(database: Database, now: datetime, limits: Mapping[str, int]) -> Attempt:
    at = now.timestamp()
    with database.writing() as connection:
        connection.execute(sa.delete(attempts).where(attempts.c.at < at - 60 * MINUTES))
        for key, limit in limits.items():
            if (connection.scalar(sa.select(sa.func.count()).where(attempts.c.key == key)) or 0) >= limit:
                raise DeniedError(Text("desk.too-many-attempts", minutes=MINUTES))
        connection.execute(sa.insert(attempts), [{"key": key, "at": at} for key in limits])
    return Attempt(list(limits), at)
