"""Signing in and out. A session is a random token, of which only the hash is stored."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import sqlalchemy as sa
from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from contest_core.desk.access import guessing, second_factor
from contest_core.desk.acting import VISITOR, Actor, Desk
from contest_core.desk.decisions.access_codes import code_is_valid
from contest_core.desk.tokens import code_hash
from contest_core.errors import DeniedError
from contest_core.store.chain import digest
from contest_core.store.tables import decisions, sessions, staff
from contest_core.wording import Text

#: Streamlit keeps an identity for 30 days, and only a new one starts a session. Entra ID dates it five minutes back.
_FRESH_SECONDS = 900
#: Entra ID has no `email_verified`, and states instead that the address's domain belongs to the person's organisation.
_VERIFIED = ("email_verified", "xms_edov")
Claims = Mapping[str, Any]


def identify(desk: Desk, token: str | None) -> Actor:
    """Looked up afresh each time, so that a disabled account or an expired code stops working at once."""
    if not token:
        return VISITOR
    with desk.database.reading() as connection:
        live = (sessions.c.token_hash == digest(token), sessions.c.expires > desk.clock().timestamp())
        session = connection.execute(sa.select(sessions).where(*live)).first()
        if not session or session.kind == guessing.BROWSER:
            return VISITOR
        if session.kind == "staff":
            return _member_of_staff(desk, connection, session.holder)
        valid = sa.exists().where(decisions.c.key == session.holder, code_is_valid(desk.today))
        return Actor("applicant", session.holder) if connection.scalar(sa.select(valid)) else VISITOR


def _member_of_staff(desk: Desk, connection: sa.Connection, username: str) -> Actor:
    account = _account(connection, staff.c.username == username)
    if account is None:
        return VISITOR
    if account.password_hash and not account.second_factor and desk.workspace.settings.require_second_factor:
        return replace(_actor(account), role="unenrolled")
    return _actor(account)


def sign_in(desk: Desk, username: str, password: str, address: str, browser: str = "", code: str = "") -> str:
    """`browser` is a secret that only this browser holds. `code` is the second factor."""
    username = username.strip().lower().replace("\0", "")
    attempt = guessing.at_password(desk.database, desk.clock(), username, address, browser)
    with desk.database.reading() as connection:
        account = _account(connection, staff.c.username == username)
    try:
        PasswordHasher().verify(_password_hash(account), password)
    except VerificationError:
        if account:
            with desk.database.writing() as connection:
                desk.log(connection, "sign-in failed", username)
        raise DeniedError(Text("desk.wrong-password")) from None
    with desk.database.writing() as connection:
        if second_factor.passes(connection, username, code, desk.clock()):
            attempt.succeed(connection)
            guessing.remember(connection, desk.clock(), username, browser)
            return _start(desk.acting(_actor(account)), connection, "staff")
        desk.log(connection, "sign-in failed", username, "second factor")
    if code.strip():
        raise DeniedError(Text("desk.factor.wrong"))
    raise DeniedError(Text("desk.factor.needed"))


def sign_in_by_provider(desk: Desk, claims: Claims, user_info: Callable[[], Claims] = dict) -> str:
    """`claims` are those of a checked OIDC identity token. `user_info` asks the provider for what a thin one lacks."""
    if desk.clock().timestamp() - claims.get("iat", 0) > _FRESH_SECONDS:
        raise DeniedError(Text("desk.sign-in-expired"))
    # An address and the word that it is verified must come together, and be about this person (OIDC Core, 5.3.2).
    if not _assurances(claims):
        fuller = user_info()
        if fuller.get("sub") == claims.get("sub"):
            claims = fuller
    if not _assurances(claims):
        raise DeniedError(Text("desk.provider-silent"), Text("desk.provider-set-up"))
    if not all(_assurances(claims)):
        raise DeniedError(Text("desk.email-unverified"))
    with desk.database.writing() as connection:
        if not (account := _account(connection, staff.c.email == str(claims["email"]).lower())):
            raise DeniedError(Text("desk.email-unknown"))
        return _start(desk.acting(_actor(account)), connection, "staff")


def enter(desk: Desk, code: str, address: str) -> str:
    attempt = guessing.at_code(desk.database, desk.clock(), address)
    with desk.database.writing() as connection:
        query = sa.select(decisions.c.key, code_is_valid(desk.today).label("valid"))
        if not (found := connection.execute(query.where(decisions.c.code_hash == code_hash(code))).first()):
            raise DeniedError(Text("desk.code-unknown"))
        if not found.valid:
            raise DeniedError(Text("desk.code-expired"))
        attempt.succeed(connection)
        return _start(desk.acting(Actor("applicant", found.key)), connection, "applicant")


def sign_out(desk: Desk, token: str) -> None:
    with desk.database.writing() as connection:
        if connection.execute(sa.delete(sessions).where(sessions.c.token_hash == digest(token))).rowcount:
            desk.log(connection, "signed out", desk.actor.id)


def _password_hash(account: sa.Row[Any] | None) -> str:
    """A decoy where there is none, so that an unknown name takes as long as a wrong password."""
    if account and account.password_hash:
        return account.password_hash
    return _decoy()


@cache
def _decoy() -> str:
    return PasswordHasher().hash(secrets.token_hex())


def _account(connection: sa.Connection, test: Any) -> sa.Row[Any] | None:
    return connection.execute(sa.select(staff).where(test, staff.c.active)).first()


def _actor(account: sa.Row[Any] | None) -> Actor:
    return Actor(account.role, account.username, account.name) if account else VISITOR


def _assurances(claims: Claims) -> list[bool]:
    """Each of the provider's answers to whether the address is verified."""
    if not claims.get("email"):
        return []
    return [claims[name] in (True, "true", "1") for name in _VERIFIED if name in claims]


def _start(desk: Desk, connection: sa.Connection, kind: str) -> str:
    token = secrets.token_urlsafe(32)
    now = desk.clock().timestamp()
    expires = now + 3600 * desk.workspace.settings.session_hours
    connection.execute(sa.delete(sessions).where(sessions.c.expires < now))
    session = {"token_hash": digest(token), "kind": kind, "holder": desk.actor.id, "expires": expires}
    connection.execute(sa.insert(sessions), session)
    desk.log(connection, "signed in", desk.actor.id)
    return token
