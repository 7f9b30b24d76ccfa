"""The access codes with which applicants open their decisions."""

import secrets
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from contest_core.desk.acting import STAFF, Desk, allowed
from contest_core.desk.decisions.stored_decisions import row_of, still_refused, stored
from contest_core.desk.tokens import code_from, code_hash
from contest_core.errors import ConflictError, InputError
from contest_core.store import chain
from contest_core.store.tables import cases, decisions, sessions
from contest_core.wording import Text

ISSUED = "code issued"


class Code(NamedTuple):
    application: str
    code: str
    expires: date


@allowed(*STAFF)
def refused_without_code(desk: Desk) -> list[str]:
    return still_refused(desk, without_code=True)


@allowed(*STAFF)
def issue_codes(
    desk: Desk,
    applications: Sequence[str],
    *,
    only_first: bool = False,
    deliver: Callable[[list[Code]], object] = lambda _: None,
) -> list[Code]:
    """One list of codes. Unless `only_first`, a code replaces an earlier one and ends that one's sessions.

    The codes come into force only once `deliver` has put them somewhere. It runs before the write, so that a slow
    reader holds nobody up.
    """
    expires = desk.today + timedelta(days=desk.workspace.settings.code_days)
    with desk.database.reading() as connection:
        found = [row_of(connection, name) for name in dict.fromkeys(applications)]
        if waiting := [row.application for row in found if stored(connection, row.key).outcome == "referred"]:
            raise InputError(Text("desk.still-referred", application=waiting[0]))
    due = [row for row in found if not (only_first and row.code_hash)]
    seeds = [secrets.token_hex(16) for _ in due]
    codes = [
        Code(row.application, code_from(desk.workspace.secret, seed), max(expires, row.code_expires or expires))
        for row, seed in zip(due, seeds, strict=True)
    ]
    deliver(codes)
    with desk.database.writing() as connection:
        list_name = str(chain.last(connection)[0] + 1)
        for row, code, seed in zip(due, codes, seeds, strict=True):
            unchanged = (decisions.c.key == row.key, decisions.c.code_hash == row.code_hash)
            values = {"code_hash": code_hash(code.code), "code_expires": code.expires, "code_seed": seed}
            if not connection.execute(sa.update(decisions).where(*unchanged).values(values)).rowcount:
                raise ConflictError(Text("desk.changed-meanwhile", application=row.application))
            connection.execute(sa.delete(sessions).where(sessions.c.holder == row.key))
            desk.log(connection, ISSUED, row.key, list_name)
    return codes


def code_is_valid(today: date) -> sa.ColumnElement[bool]:
    """No code expires while its case is open, however late the reply is."""
    return (decisions.c.code_expires >= today) | sa.exists().where(cases.c.owner == decisions.c.key, cases.c.is_open)


def keep_code_valid(desk: Desk, connection: sa.Connection, key: str, due: date) -> None:
    """A code outlasts its case, so that the applicant can read the reply and appeal."""
    until = max(due, desk.today) + timedelta(days=desk.workspace.settings.code_days)
    shorter = (decisions.c.key == key, decisions.c.code_expires < until)
    connection.execute(sa.update(decisions).where(*shorter).values(code_expires=until))
