"""One-time codes from an authenticator app (TOTP, RFC 6238), and recovery codes for when it is lost."""

import hmac
from datetime import datetime

import pyotp
import sqlalchemy as sa

from contest_core.desk.access import guessing
from contest_core.desk.acting import READERS, Desk, allowed
from contest_core.desk.tokens import code_hash, new_code
from contest_core.errors import DeniedError, InputError
from contest_core.schema import Frozen
from contest_core.store.chain import digest
from contest_core.store.tables import sessions, staff
from contest_core.wording import Text

_SECONDS = 30
_RECOVERY_CODES = 10


class Factor(Frozen):
    secret: str
    #: No code of this time step or an earlier one works again.
    step: int = 0
    recovery: tuple[str, ...] = ()

    def after(self, typed: str, now: datetime) -> "Factor | None":
        """With this code used up, if it is right. The two clocks may differ by one step."""
        if (hashed := code_hash(typed)) in self.recovery:
            return self.model_copy(update={"recovery": tuple(other for other in self.recovery if other != hashed)})
        present = int(now.timestamp()) // _SECONDS
        digits = "".join(typed.split()).encode(errors="replace")
        for step in range(max(self.step + 1, present - 1), present + 2):
            if hmac.compare_digest(pyotp.HOTP(self.secret).at(step).encode(), digits):
                return self.model_copy(update={"step": step})
        return None


def new_secret(username: str, lender: str) -> tuple[str, str]:
    """The secret, and the link that an authenticator reads from a QR code."""
    secret = pyotp.random_base32()
    return secret, pyotp.TOTP(secret).provisioning_uri(
        name=username, issuer_name=f"Contest {lender}".replace(":", " ").strip()
    )


def passes(connection: sa.Connection, username: str, typed: str, now: datetime) -> bool:
    """Uses the code up. An account without a second factor needs none."""
    if not (factor := _stored(connection, username)):
        return True
    if used := factor.after(typed, now):
        _store(connection, username, used)
    return bool(used)


@allowed(*READERS, "unenrolled")
def own(desk: Desk) -> tuple[bool, int | None]:
    """Whether this account has a password; and how many recovery codes are left, if it has a second factor."""
    with desk.database.reading() as connection:
        password = connection.scalar(sa.select(staff.c.password_hash).where(staff.c.username == desk.actor.id))
        factor = _stored(connection, desk.actor.id)
    codes_left = len(factor.recovery) if factor else None
    return bool(password), codes_left


@allowed(*READERS, "unenrolled")
def enrol(desk: Desk, secret: str, typed: str, token: str, old_code: str = "") -> list[str]:
    """Gives the recovery codes, and ends all sessions but `token`'s. To replace a factor takes one of its codes."""
    if not (factor := Factor(secret=secret).after(typed, desk.clock())):
        raise InputError(Text("desk.factor.wrong-new"))
    codes = [new_code() for _ in range(_RECOVERY_CODES)]
    username = desk.actor.id
    attempt = guessing.at_password(desk.database, desk.clock(), username, "enrolment", "")
    with desk.database.writing() as connection:
        if not passes(connection, username, old_code, desk.clock()):
            raise DeniedError(Text("desk.factor.wrong-old"))
        attempt.succeed(connection)
        _store(connection, username, factor.model_copy(update={"recovery": tuple(map(code_hash, codes))}))
        others = sessions.c.holder == username, sessions.c.token_hash != digest(token)
        connection.execute(sa.delete(sessions).where(*others))
        desk.log(connection, "second factor set up", username)
    return codes


def _stored(connection: sa.Connection, username: str) -> Factor | None:
    data = connection.scalar(sa.select(staff.c.second_factor).where(staff.c.username == username))
    return Factor.model_validate_json(data) if data else None


def _store(connection: sa.Connection, username: str, factor: Factor) -> None:
    connection.execute(
        sa.update(staff).where(staff.c.username == username).values(second_factor=factor.model_dump_json())
    )
