"""Stored decisions by the import that brought them, and the removal of an import that was a mistake."""

import shutil
from collections import Counter
from typing import NamedTuple

import sqlalchemy as sa

from contest_core.desk.acting import STAFF, Desk, allowed
from contest_core.desk.decisions.stored_decisions import Decided
from contest_core.errors import InputError
from contest_core.store import chain
from contest_core.store.drafts import DraftFile
from contest_core.store.tables import cases, decisions, log, notices, queries, sessions
from contest_core.wording import Text


class Batch(NamedTuple):
    #: Zero for all that an earlier release stored.
    batch: int
    imported: str
    by: str
    file: str
    model: str
    decisions: int
    codes: int
    cases: int


@allowed(*STAFF)
def listing(desk: Desk) -> list[Batch]:
    """Newest first."""
    batch = decisions.c.batch
    count = sa.func.count
    at, by, file, model = map(sa.func.min, (log.c.at, log.c.actor, decisions.c.source, log.c.subject))
    query = sa.select(batch, at, by, file, model, count(), count(decisions.c.code_hash))
    query = query.outerjoin_from(decisions, log, log.c.number == batch).group_by(batch).order_by(batch.desc())
    disputed = sa.select(batch).join_from(cases, decisions, decisions.c.key == cases.c.owner)
    with desk.database.reading() as connection:
        filed = Counter(connection.scalars(disputed))
        return [
            Batch(n, chain.minute(at), by or "", file, model or "", size, codes, filed[n])
            for n, at, by, file, model, size, codes in connection.execute(query)
        ]


@allowed(*STAFF)
def batches_of(desk: Desk, stored: list[Decided]) -> list[int]:
    names = [decided.application for decided in stored]
    found = set[int]()
    with desk.database.reading() as connection:
        for some in (names[start : start + 500] for start in range(0, len(names), 500)):
            found.update(connection.scalars(sa.select(decisions.c.batch).where(decisions.c.application.in_(some))))
    return sorted(found)


@allowed(*STAFF)
def entries(desk: Desk, batch: int, most: int | None = None) -> list[Decided]:
    query = sa.select(decisions.c.data).where(decisions.c.batch == _bounded(batch)).limit(most)
    query = query.order_by(sa.func.length(decisions.c.application), decisions.c.application)
    with desk.database.reading() as connection:
        if found := list(map(Decided.model_validate_json, connection.scalars(query))):
            return found
    raise _unknown(batch)


@allowed(*STAFF)
def export(desk: Desk, batch: int) -> list[dict[str, object]]:
    found = entries(desk, batch)
    with desk.database.writing() as connection:
        desk.log(connection, "batch exported", f"batch {batch}")
    return [
        {
            "id": decided.application,
            "approved": decided.approved,
            "probability_good": decided.decision.probability_good,
            "date": str(decided.particulars.dated or ""),
            "product": decided.particulars.product,
            "name": decided.particulars.name,
            "reasons": "; ".join(decided.particulars.reasons),
            "outcome": decided.outcome,
        }
        for decided in found
    ]


@allowed("admin")
def remove(desk: Desk, batch: int, application: str | None = None) -> str:
    """Says what was done. This is no erasure: the same ids can be imported again."""
    within = decisions.c.batch == _bounded(batch)
    if application is not None:
        within &= decisions.c.application == application
    keys = sa.select(decisions.c.key).where(within)
    with desk.database.writing() as connection:
        if filed := connection.scalars(sa.select(cases.c.reference).where(cases.c.owner.in_(keys))).all():
            raise InputError(Text("imports.batch-stays", batch=batch, n=len(filed), references=filed[:5]))
        coded = connection.scalars(keys.where(decisions.c.code_hash.is_not(None))).all()
        connection.execute(sa.delete(queries).where(queries.c.decision.in_(keys)))
        connection.execute(sa.delete(notices).where(notices.c.decision.in_(keys)))
        connection.execute(sa.delete(sessions).where(sessions.c.holder.in_(keys)))
        count = connection.execute(sa.delete(decisions).where(within)).rowcount
        if not count and application:
            raise InputError(Text("imports.not-in-batch", batch=batch, id=application))
        if not count:
            raise _unknown(batch)
        desk.log(connection, "decisions removed", f"batch {batch}", str(count))
        for key in coded:
            DraftFile(desk.drafts, key).delete()
        shutil.rmtree(desk.audits, ignore_errors=True)
    desk.database.scrub()
    counts = [Text("imports.count-decisions", n=count)]
    if coded:
        counts.append(Text("imports.count-codes", n=len(coded)))
    return Text("imports.removed", counts=counts)


def _bounded(batch: int) -> int:
    if not 0 <= batch < 2**31:
        raise _unknown(batch)
    return batch


def _unknown(batch: int) -> InputError:
    return InputError(Text("imports.no-batch", batch=batch))
