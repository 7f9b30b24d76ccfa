"""Keys with which the lender's other systems call the HTTP interface. Only their hashes are stored."""

import re
import secrets
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, get_args

import sqlalchemy as sa

from contest_core.desk.acting import Actor, Desk, Role, allowed
from contest_core.errors import InputError, unknown
from contest_core.store.chain import digest
from contest_core.store.tables import keys
from contest_core.wording import Text

Scope = Literal["decisions", "cases", "read"]
_ROLES: dict[str, Role] = {"decisions": "key-decisions", "cases": "key-cases", "read": "key-read"}


class Key(NamedTuple):
    name: str
    scopes: list[str]

    def acting_in(self, scopes: Sequence[Scope]) -> Actor | None:
        """In the first of these that it has."""
        roles = (_ROLES[scope] for scope in scopes if scope in self.scopes)
        return next((Actor(role, f"(key {self.name})", self.name) for role in roles), None)


@allowed("admin")
def add(desk: Desk, name: str, scopes: Sequence[str]) -> str:
    if not re.fullmatch(r"[\w.-]+( [\w.-]+)*", name) or len(name) > 64:
        raise InputError(Text("connections.bad-key-name"))
    if not scopes or set(scopes) - set(get_args(Scope)):
        raise InputError(Text("connections.needs-scope", scopes=get_args(Scope)))
    key = f"contest_{secrets.token_urlsafe(32)}"
    with desk.database.writing() as connection:
        if connection.scalar(sa.select(keys.c.name).where(keys.c.name == name)):
            raise InputError(Text("connections.key-taken", name=name))
        held = " ".join(sorted(set(scopes)))
        connection.execute(sa.insert(keys).values(name=name, hash=digest(key), scopes=held, active=True))
        desk.log(connection, "key added", f"(key {name})", held)
    return key


@allowed("admin")
def revoke(desk: Desk, name: str) -> None:
    with desk.database.writing() as connection:
        if not connection.execute(sa.update(keys).where(keys.c.name == name).values(active=False)).rowcount:
            raise unknown("key", name, connection.scalars(sa.select(keys.c.name)))
        desk.log(connection, "key revoked", f"(key {name})")


@allowed("admin")
def listing(desk: Desk) -> list[dict[str, Any]]:
    with desk.database.reading() as connection:
        query = sa.select(keys.c.name, keys.c.scopes, keys.c.active).order_by(keys.c.name)
        return [dict(row) for row in connection.execute(query).mappings()]


def identify(desk: Desk, key: str) -> Key | None:
    with desk.database.reading() as connection:
        row = connection.execute(sa.select(keys).where(keys.c.hash == digest(key), keys.c.active)).first()
    return Key(row.name, row.scopes.split()) if row else None
