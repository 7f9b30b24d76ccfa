"""Staff accounts. They are disabled and never deleted, since the log names them."""

import re
from typing import Any, Literal

import sqlalchemy as sa
from argon2 import PasswordHasher

from contest_core.desk.acting import Desk, allowed
from contest_core.desk.casework import records
from contest_core.errors import InputError, unknown
from contest_core.store.tables import cases, sessions, staff
from contest_core.wording import Text

SHORTEST_PASSWORD = 12


@allowed("admin")
def add(
    desk: Desk,
    username: str,
    role: Literal["officer", "admin", "auditor"],
    name: str,
    *,
    password: str | None,
    email: str | None,
) -> None:
    """With an `email`, the person can sign in through the OIDC provider."""
    username = username.strip().lower()
    email = email.strip().lower() if email else None
    if not re.fullmatch(r"[\w.@-]{1,64}", username):
        raise InputError(Text("desk.bad-username"))
    if email is not None and not re.fullmatch(r"[^@\s]+@[^@\s]+", email):
        raise InputError(Text("desk.bad-email", email=email))
    row = {"username": username, "name": name.strip() or username, "role": role, "email": email, "active": True}
    hashed = None
    if password is not None or not email:
        hashed = _hashed(password or "")
    with desk.database.writing() as connection:
        same = (staff.c.username == username) | (staff.c.email == (email or ""))
        if taken := connection.scalar(sa.select(staff.c.username).where(same)):
            raise InputError(Text("desk.account-taken", username=taken))
        connection.execute(sa.insert(staff), row | {"password_hash": hashed})
        desk.log(connection, "account added", username, role)


@allowed("admin")
def set_password(desk: Desk, username: str, password: str) -> None:
    _change(desk, username, "password changed", password_hash=_hashed(password))


@allowed("admin")
def set_active(desk: Desk, username: str, active: bool) -> None:
    """A disabled account's open cases go back to the queue."""
    action = "account enabled" if active else "account disabled"
    _change(desk, username, action, active=active)


@allowed("admin")
def reset_second_factor(desk: Desk, username: str) -> None:
    """For somebody who has lost both their authenticator and their recovery codes."""
    _change(desk, username, "second factor removed", second_factor=None)


@allowed("admin")
def listing(desk: Desk) -> list[dict[str, Any]]:
    query = sa.select(*(column for column in staff.c if column.name not in ("password_hash", "second_factor")))
    query = query.add_columns(staff.c.second_factor.is_not(None).label("second_factor")).order_by(staff.c.username)
    with desk.database.reading() as connection:
        return [dict(row) for row in connection.execute(query).mappings()]


def _hashed(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(Text("desk.short-password", shortest=SHORTEST_PASSWORD))
    return PasswordHasher().hash(password)


def _change(desk: Desk, username: str, action: str, **values: Any) -> None:
    """The account is signed out everywhere."""
    username = username.strip().lower()
    with desk.database.writing() as connection:
        if not connection.execute(sa.update(staff).where(staff.c.username == username).values(values)).rowcount:
            raise unknown("account", username, connection.scalars(sa.select(staff.c.username)))
        connection.execute(sa.delete(sessions).where(sessions.c.holder == username))
        desk.log(connection, action, username)
        if values.get("active") is False:
            _hand_back(desk, connection, username)


def _hand_back(desk: Desk, connection: sa.Connection, username: str) -> None:
    query = sa.select(cases.c.reference).where(cases.c.assignee == username, cases.c.is_open)
    for reference in connection.scalars(query).all():
        case, owner = records.load(desk, connection, reference)
        records.save(desk, connection, case.changed(assignee="", version=case.version + 1), owner, "unassigned")
