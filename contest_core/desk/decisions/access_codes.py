"""The access codes with which applicants open their decisions."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

import sqlalchemy as sa

from contest_core.desk.acting import STAFF, Desk, allowed
from contest_core.desk.decisions.stored_decisions import Decided, not_found, still_refused
from contest_core.desk.tokens import code_from, code_hash
from contest_core.errors import ConflictError, InputError
from contest_core.store import chain
from contest_core.store.tables import HIDDEN_BATCHES, cases, decisions, in_force, sessions
from contest_core.store.turns import Turns, portions
from contest_core.wording import Text

ISSUED = "code issued"


class Code(NamedTuple):
    application: str
    code: str
    expires: date


class _Planned(NamedTuple):
    key: str
    #: The hash of the code that it replaces.
    replaced: str | None
    seed: str
    code: Code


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

    The codes come into force only once `deliver` has put them somewhere. It runs before the writes, so that a slow
    reader holds nobody up. A decision that has changed meanwhile keeps what it has, and is named at the end.
    """
    expires = desk.today + timedelta(days=desk.workspace.settings.code_days)
    planned = []
    with desk.database.reading() as connection:
        for row in _decided(connection, applications):
            if not (only_first and row.code_hash):
                seed = secrets.token_hex(16)
                until = max(expires, row.code_expires or expires)
                code = Code(row.application, code_from(desk.workspace.secret, seed), until)
                planned.append(_Planned(row.key, row.code_hash, seed, code))
    codes = [plan.code for plan in planned]
    deliver(codes)
    writer = Turns(desk.database)
    name = ""
    void = []
    for portion in portions(planned):
        with writer.writing() as connection:
            name = name or str(chain.last(connection)[0] + 1)
            void += _put_in_force(desk, connection, portion, name)
    if void:
        raise ConflictError(Text("desk.codes-void", n=len(void), applications=void[:20]))
    return codes


def _decided(connection: sa.Connection, applications: Sequence[str]) -> Iterator[sa.Row[Any]]:
    """In the order given. An unknown application is refused, and so is one that is still referred."""
    query = sa.select(*in_force.c["key", "application", "data", "code_hash", "code_expires"])
    for names in portions(list(dict.fromkeys(name.strip() for name in applications))):
        found = {row.application: row for row in connection.execute(query.where(in_force.c.application.in_(names)))}
        for name in names:
            if name not in found:
                raise not_found(connection, name)
            if Decided.model_validate_json(found[name].data).outcome == "referred":
                raise InputError(Text("desk.still-referred", application=name))
            yield found[name]


def _put_in_force(desk: Desk, connection: sa.Connection, planned: Sequence[_Planned], name: str) -> list[str]:
    """Gives the applications that have changed meanwhile."""
    keys = [plan.key for plan in planned]
    present = connection.execute(sa.select(in_force.c.key, in_force.c.code_hash).where(in_force.c.key.in_(keys)))
    as_planned = {(row.key, row.code_hash) for row in present}
    rows = []
    changed = []
    for key, replaced, seed, code in planned:
        if (key, replaced) in as_planned:
            rows.append({"of": key, "code_hash": code_hash(code.code), "code_expires": code.expires, "code_seed": seed})
        else:
            changed.append(code.application)
    if rows:
        keys = [str(row["of"]) for row in rows]
        connection.execute(sa.update(decisions).where(decisions.c.key == sa.bindparam("of")), rows)
        connection.execute(sa.delete(sessions).where(sessions.c.holder.in_(keys)))
        desk.log_each(connection, ISSUED, keys, name)
    return changed


def code_is_valid(today: date) -> sa.ColumnElement[bool]:
    """No code expires while its case is open, however late the reply is."""
    is_running = sa.exists().where(cases.c.owner == decisions.c.key, cases.c.is_open)
    return decisions.c.batch.not_in(HIDDEN_BATCHES) & ((decisions.c.code_expires >= today) | is_running)


def keep_code_valid(desk: Desk, connection: sa.Connection, key: str, due: date) -> None:
    """A code outlasts its case, so that the applicant can read the reply and appeal."""
    until = max(due, desk.today) + timedelta(days=desk.workspace.settings.code_days)
    shorter = (decisions.c.key == key, decisions.c.code_expires < until)
    connection.execute(sa.update(decisions).where(*shorter).values(code_expires=until))
