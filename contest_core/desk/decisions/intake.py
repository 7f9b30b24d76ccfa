"""Decisions that arrive one at a time, from the loan system."""

import secrets
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from contest_core.cases.history import History
from contest_core.desk.acting import READERS, STAFF, Desk, allowed
from contest_core.desk.decisions import merging, sent_again, stored_decisions, storing
from contest_core.desk.decisions.access_codes import Code, code_is_valid, keep_code_valid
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
    #: What its sender should know.
    warnings: Sequence[str] = ()


@allowed(*STAFF, "key-decisions")
def take(desk: Desk, new: Decided, once: Once | None = None) -> DecisionOnFile:
    """Store it, and give a refusal its access code. The same record again keeps its first decision."""
    with desk.database.writing() as connection:
        data = connection.scalar(sa.select(tables.in_force.c.data).filter_by(application=new.application))
        old = Decided.model_validate_json(data) if data else None
        is_retry = bool(once and once.earlier(connection))
        if old and is_retry:  # which must not undo what was sent since
            stored = old
            warnings = []
        else:
            plan = _store(desk, connection, _in_place_of(old, new, desk.today) if old else new)
            stored = plan.made[0].unpack() if plan.made else new
            warnings = list(sent_again.warnings(connection, plan))
        row = stored_decisions.row_of(connection, new.application)  # which refuses an erased one
        history = histories.of_decision(connection, row.key)
        if old and old.approved != stored.approved and history.cases:
            raise ConflictError(Text("desk.decide-in-case", reference=(history.current or history.cases[-1]).reference))
        if once:
            once.keep(connection, row.key, desk.clock())
        still_refused = stored.outcome == "refused" and not history.overturned_in
        return DecisionOnFile(stored, code_of(desk, connection, row, issue=still_refused), history, warnings)


def _in_place_of(old: Decided, new: Decided, today: date) -> Decided:
    if new.record.items() <= old.record.items():  # what the decision does not read need not be sent again
        new = new.model_copy(update={"record": old.record, "model_name": old.model_name, "decision": old.decision})
    if merging.lacks_persons_day(old, new):  # it is sent as it is made
        new = new.model_copy(update={"particulars": new.particulars.model_copy(update={"dated": today})})
    return new


def _store(desk: Desk, connection: sa.Connection, new: Decided) -> merging.Plan:
    source = f"{desk.actor.name}, {desk.today}"  # a day's decisions are one batch
    try:
        return storing.add_one(desk, connection, new, source)
    except InputError as error:
        raise ConflictError(*error.problems) from None


@allowed(*READERS, "key-decisions", "key-read")
def find(desk: Desk, application: str) -> DecisionOnFile:
    with desk.database.reading() as connection:
        row = stored_decisions.row_of(connection, application)
        history = histories.of_decision(connection, row.key)
        return DecisionOnFile(
            stored_decisions.stored(connection, row.key), code_of(desk, connection, row, issue=False), history
        )


def may_see_codes(desk: Desk) -> bool:
    return desk.actor.role in (*STAFF, "key-decisions")


def code_of(desk: Desk, connection: sa.Connection, row: sa.Row, *, issue: bool) -> Code | None:
    """The code in force. With `issue`, a decision that has none gets its first."""
    if not may_see_codes(desk):
        return None
    if issue and not row.code_hash:
        return _new_codes(desk, connection, [row])[row.key]
    return _repeated(desk, row)


def valid_codes(
    desk: Desk, connection: sa.Connection, applications: Mapping[str, str]
) -> dict[str, tuple[str | None, Code | None]]:
    """By key, the hash of the code in force, and that code if it can be shown. One that has expired is replaced."""
    stored = tables.decisions.c
    columns = (stored.key, stored.application, stored.code_hash, stored.code_seed, stored.code_expires)
    query = sa.select(*columns, code_is_valid(desk.today).label("is_valid")).where(stored.key.in_(applications))
    rows = connection.execute(query).all()
    for key in applications.keys() - {row.key for row in rows}:
        raise ConflictError(Text("desk.changed-meanwhile", application=applications[key]))
    if not may_see_codes(desk):
        return {row.key: (row.code_hash, None) for row in rows}
    new = _new_codes(desk, connection, [row for row in rows if not (row.code_hash and row.is_valid)])
    found: dict[str, tuple[str | None, Code | None]] = {key: (code_hash(code.code), code) for key, code in new.items()}
    for row in rows:
        if row.key in new:
            continue
        if row.code_expires < desk.today:  # only an open case keeps it valid, and its applicant is using it
            keep_code_valid(desk, connection, row.key, desk.today)
            row = connection.execute(query.where(stored.key == row.key)).one()
        found[row.key] = row.code_hash, _repeated(desk, row)
    return found


def _repeated(desk: Desk, row: sa.Row) -> Code | None:
    code = code_from(desk.workspace.secret, row.code_seed or "")
    if code_hash(code) != row.code_hash:
        return None
    return Code(row.application, code, row.code_expires)


def _new_codes(desk: Desk, connection: sa.Connection, rows: Sequence[sa.Row]) -> dict[str, Code]:
    """By key. Whoever entered with an earlier code is signed out."""
    if not rows:
        return {}
    expires = desk.today + timedelta(days=desk.workspace.settings.code_days)
    seeds = {row.key: secrets.token_hex(16) for row in rows}
    codes = {row.key: Code(row.application, code_from(desk.workspace.secret, seeds[row.key]), expires) for row in rows}
    changes = [
        {"decision": key, "code_hash": code_hash(code.code), "code_seed": seeds[key], "code_expires": expires}
        for key, code in codes.items()
    ]
    connection.execute(sa.update(tables.decisions).where(tables.decisions.c.key == sa.bindparam("decision")), changes)
    connection.execute(sa.delete(tables.sessions).where(tables.sessions.c.holder.in_(codes)))
    desk.log_each(connection, "code issued with a notice", list(codes))
    return codes


def link(site: str, code: Code) -> str:
    address = f"{site}/?access={code.code}"
    if languages.current() != languages.ENGLISH:
        address += f"&lang={languages.current()}"
    return address
