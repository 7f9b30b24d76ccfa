"""Signing in and out. A session is a random token, of which only the hash is stored."""

import secrets
from collections.abc import Mapping
from functools import cache
from typing import Any

import sqlalchemy as sa
from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from contest_core.errors import DeniedError
from contest_core.services.desk.access import VISITOR, Actor, Desk
from contest_core.services.desk.tokens import code_hash
from contest_core.store.chain import digest
from contest_core.store.tables import attempts, decisions, sessions, staff

MINUTES = 15
#: Failures within those minutes. Many people can share one address.
FOR_ACCOUNT, FOR_ADDRESS = 5, 20
_FRESH_SECONDS = 300


def identify(desk: Desk, token: str | None) -> Actor:
    """Looked up afresh each time, so that a disabled account or an expired code stops working at once."""
    if not token:
        return VISITOR
    with desk.database.reading() as connection:
        live = (sessions.c.token_hash == digest(token), sessions.c.expires > desk.clock().timestamp())
        if not (session := connection.execute(sa.select(sessions).where(*live)).first()):
            return VISITOR
        if session.kind == "staff":
            return _actor(_account(connection, staff.c.username == session.holder))
        valid = sa.exists().where(decisions.c.key == session.holder, decisions.c.code_expires >= desk.today)
        return Actor("applicant", session.holder) if connection.scalar(sa.select(valid)) else VISITOR


def sign_in(desk: Desk, username: str, password: str, address: str) -> str:
    username = username.strip().lower().replace("\0", "")
    keys = {f"account {username}": FOR_ACCOUNT, f"address {address}": FOR_ADDRESS}
    at = _count_attempt(desk, keys)
    with desk.database.reading() as connection:
        account = _account(connection, staff.c.username == username)
    try:  # an unknown name takes as long as a wrong password
        PasswordHasher().verify((account and account.password_hash) or _decoy(), password)
    except VerificationError:
        if account:
            with desk.database.writing() as connection:
                desk.log(connection, "sign-in failed", username)
        raise DeniedError("The username or the password is wrong.") from None
    with desk.database.writing() as connection:
        own = attempts.c.key == digest(f"account {username}")
        connection.execute(sa.delete(attempts).where(own | (attempts.c.at == at)))
        return _start(desk.acting(_actor(account)), connection, "staff")


def sign_in_by_provider(desk: Desk, claims: Mapping[str, Any]) -> str:
    """`claims` are those of an OIDC identity token that has just been checked."""
    if desk.clock().timestamp() - claims.get("iat", 0) > _FRESH_SECONDS:
        raise DeniedError("Your sign-in has expired. Sign in again.")
    if claims.get("email_verified") not in (True, "true"):
        raise DeniedError("Your identity provider has not verified your e-mail address.")
    with desk.database.writing() as connection:
        if not (account := _account(connection, staff.c.email == str(claims.get("email", "")).lower())):
            raise DeniedError("No staff account has your e-mail address. Ask an admin to add one.")
        return _start(desk.acting(_actor(account)), connection, "staff")


def enter(desk: Desk, code: str, address: str) -> str:
    at = _count_attempt(desk, {f"code from {address}": FOR_ADDRESS})
    with desk.database.writing() as connection:
        found = connection.execute(sa.select(decisions).where(decisions.c.code_hash == code_hash(code))).first()
        if not found:
            raise DeniedError("This access code is not known. Check it against your letter.")
        if found.code_expires < desk.today:
            raise DeniedError("This access code has expired. Ask the lender for a new one.")
        connection.execute(sa.delete(attempts).where(attempts.c.at == at))
        return _start(desk.acting(Actor("applicant", found.key)), connection, "applicant")


def sign_out(desk: Desk, token: str) -> None:
    with desk.database.writing() as connection:
        if connection.execute(sa.delete(sessions).where(sessions.c.token_hash == digest(token))).rowcount:
            desk.log(connection, "signed out", desk.actor.id)


@cache
def _decoy() -> str:
    return PasswordHasher().hash(secrets.token_hex())


def _account(connection: sa.Connection, test: Any) -> sa.Row[Any] | None:
    return connection.execute(sa.select(staff).where(test, staff.c.active)).first()


def _actor(account: sa.Row[Any] | None) -> Actor:
    return Actor(account.role, account.username, account.name) if account else VISITOR


def _count_attempt(desk: Desk, limits: Mapping[str, int]) -> float:
    """An attempt counts as failed until it succeeds, so that guesses sent together are all counted."""
    now = desk.clock().timestamp()
    with desk.database.writing() as connection:
        connection.execute(sa.delete(attempts).where(attempts.c.at < now - 60 * MINUTES))
        for key, limit in limits.items():
            if (connection.scalar(sa.select(sa.func.count()).where(attempts.c.key == digest(key))) or 0) >= limit:
                raise DeniedError(f"Too many failed attempts. Wait {MINUTES} minutes, and try again.")
        connection.execute(sa.insert(attempts), [{"key": digest(key), "at": now} for key in limits])
    return now


def _start(desk: Desk, connection: sa.Connection, kind: str) -> str:
    token, now = secrets.token_urlsafe(32), desk.clock().timestamp()
    expires = now + 3600 * desk.home.settings.session_hours
    connection.execute(sa.delete(sessions).where(sessions.c.expires < now))
    connection.execute(
        sa.insert(sessions), {"token_hash": digest(token), "kind": kind, "holder": desk.actor.id, "expires": expires}
    )
    desk.log(connection, "signed in", desk.actor.id)
    return token
