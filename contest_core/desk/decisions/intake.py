"""Decisions that arrive one at a time, from the loan system."""

import secrets
from datetime import timedelta
from typing import NamedTuple

import sqlalchemy as sa

from contest_core.cases.history import History
from contest_core.desk.acting import READERS, STAFF, Desk, allowed
from contest_core.desk.decisions import stored_decisions, storing
from contest_core.desk.decisions.access_codes import Code
from contest_core.desk.decisions.stored_decisions import Decided
from contest_core.desk.idempotency import Once
from contest_core.desk.tokens import code_from, code_hash
from contest_core.errors import ConflictError, InputError
from contest_core.store import histories, tables
from contest_core.wording import Text, languages


class DecisionOnFile(NamedTuple):
    decided: Decided
    #: None where there is none, it cannot be worked out again, or this reader may not act for the applicant.
    code: Code | None
    history: History


@allowed(*STAFF, "key-decisions")
def take(desk: Desk, new: Decided, once: Once | None = None) -> DecisionOnFile:
    """Store it, and give a refusal its access code. The same record again keeps its first decision."""
    with desk.database.writing() as connection:
        if once:
            once.earlier(connection)
        data = connection.scalar(sa.select(tables.in_force.c.data).filter_by(application=new.application))
        old = Decided.model_validate_json(data) if data else None
        if old and old.record == new.record:
            new = new.model_copy(update={"model_name": old.model_name, "decision": old.decision})
        source = f"{desk.actor.name}, {desk.today}"  # a day's decisions are one batch
        try:
            stored = storing.add_one(desk, connection, new, source)
        except InputError as error:
            raise ConflictError(*error.problems) from None
        row = stored_decisions.row_of(connection, new.application)  # which refuses an erased one
        history = histories.of_decision(connection, row.key)
        if old and old.approved != stored[0].approved and history.cases:
            raise ConflictError(Text("desk.decide-in-case", reference=(history.current or history.cases[-1]).reference))
        if once:
            once.keep(connection, row.key, desk.clock())
        still_refused = stored[0].outcome == "refused" and not history.overturned_in
        return DecisionOnFile(stored[0], code_of(desk, connection, row, issue=still_refused), history)


@allowed(*READERS, "key-decisions", "key-read")
def find(desk: Desk, application: str) -> DecisionOnFile:
    with desk.database.reading() as connection:
        row = stored_decisions.row_of(connection, application)
        history = histories.of_decision(connection, row.key)
        return DecisionOnFile(
            stored_decisions.stored(connection, row.key), code_of(desk, connection, row, issue=False), history
        )


def code_of(desk: Desk, connection: sa.Connection, row: sa.Row, *, issue: bool) -> Code | None:
    """The code in force. With `issue`, a decision that has none gets its first."""
    if desk.actor.role not in (*STAFF, "key-decisions"):
        return None
    if row.code_hash or not issue:
        code = code_from(desk.workspace.secret, row.code_seed or "")
        if code_hash(code) != row.code_hash:
            return None
        return Code(row.application, code, row.code_expires)
    seed = secrets.token_hex(16)
    expires = desk.today + timedelta(days=desk.workspace.settings.code_days)
    code = code_from(desk.workspace.secret, seed)
    values = {"code_hash": code_hash(code), "code_seed": seed, "code_expires": expires}
    connection.execute(sa.update(tables.decisions).filter_by(key=row.key).values(values))
    desk.log(connection, "code issued with a notice", row.key)
    return Code(row.application, code, expires)


def link(desk: Desk, code: Code) -> str:
    address = f"{desk.workspace.address}/?access={code.code}"
    if languages.current() != languages.ENGLISH:
        address += f"&lang={languages.current()}"
    return address
