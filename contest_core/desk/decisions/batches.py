"""Stored decisions by the import that brought them, and the removal of an import that was a mistake."""

import shutil
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from contest_core.desk.acting import STAFF, Desk, allowed
from contest_core.desk.decisions.stored_decisions import Decided
from contest_core.errors import InputError
from contest_core.store import batches, chain, erasure, tables
from contest_core.store.drafts import DraftFile
from contest_core.store.tables import cases, in_force, log
from contest_core.store.turns import portions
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
    count = sa.func.count
    sizes = sa.select(in_force.c.batch, sa.func.min(in_force.c.source), count(), count(in_force.c.code_hash))
    disputed = sa.select(in_force.c.batch).join_from(cases, in_force, in_force.c.key == cases.c.owner)
    found = []
    with desk.database.reading() as connection:
        filed = Counter(connection.scalars(disputed))
        logged = _origins(connection)
        for number, file, size, codes in connection.execute(sizes.group_by(in_force.c.batch)):
            at, by, models = logged.get(number, ("", "", {}))
            found.append(Batch(number, chain.minute(at), by, file, ", ".join(models), size, codes, filed[number]))
    return sorted(found, reverse=True)


def _origins(connection: sa.Connection) -> dict[int, tuple[str, str, dict[str, None]]]:
    """By batch: when it began, who stored it, and its models. A key's batch has an entry for each decision."""
    query = sa.select(tables.batches.c.number, log.c.at, log.c.actor, log.c.subject)
    query = query.outerjoin_from(log, tables.batches, log.c.number == tables.batches.c.entry)
    origins: dict[int, tuple[str, str, dict[str, None]]] = {}
    by = ""
    models: dict[str, None] = {}
    for batch, at, actor, model in connection.execute(
        query.where(log.c.action == "decisions recorded").order_by(log.c.number)
    ):
        if batch is not None:
            _, by, models = origins[batch] = at, actor, {}
        if actor == by:
            models[model] = None
    return origins


@allowed(*STAFF)
def batches_of(desk: Desk, applications: Sequence[str]) -> list[int]:
    found = set[int]()
    with desk.database.reading() as connection:
        for names in portions(applications):
            found.update(connection.scalars(sa.select(in_force.c.batch).where(in_force.c.application.in_(names))))
    return sorted(found)


@allowed(*STAFF)
def entries(desk: Desk, batch: int, most: int | None = None) -> list[Decided]:
    query = sa.select(in_force.c.data).where(in_force.c.batch == _bounded(batch)).limit(most)
    query = query.order_by(sa.func.length(in_force.c.application), in_force.c.application)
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
def remove(desk: Desk, batch: int, application: str | None = None, *, with_notices: bool = False) -> str:
    """Says what was done. This is no erasure: the same ids can be imported again."""
    within = [in_force.c.batch == _bounded(batch)]
    if application is not None:
        within.append(in_force.c.application == application)
    keys = sa.select(in_force.c.key).where(*within)
    with batches.alone(desk.database, desk.workspace.path):
        with desk.database.reading() as connection:
            coded = connection.scalars(keys.where(in_force.c.code_hash.is_not(None))).all()
        with desk.database.writing() as connection:
            _require_no_case(connection, batch, application, within)
            noticed = sa.exists().where(tables.notices.c.decision == in_force.c.key)
            notices = connection.scalar(sa.select(sa.func.count()).select_from(in_force).where(*within, noticed))
            if notices and application is None and not with_notices:  # people hold those letters, and their codes
                raise InputError(Text("imports.batch-has-notices", batch=batch, n=notices))
            count = connection.scalar(sa.select(sa.func.count()).where(*within))
            if not count and application:
                raise InputError(Text("imports.not-in-batch", batch=batch, id=application))
            if not count:
                raise _unknown(batch)
            if application is None:
                batches.hide(connection, batch)
            else:
                erasure.delete_decisions(connection, connection.scalars(keys).all())
            desk.log(connection, "decisions removed", f"batch {batch}", str(count))
        shutil.rmtree(desk.audits, ignore_errors=True)
        for key in coded:
            DraftFile(desk.drafts, key).delete()
    desk.database.scrub()
    counts = [Text("imports.count-decisions", n=count)]
    if coded:
        counts.append(Text("imports.count-codes", n=len(coded)))
    if notices:
        counts.append(Text("imports.count-notices", n=notices))
    return Text(
        "common.sentences", parts=[Text("imports.removed", counts=counts), Text("imports.removed-with", n=count)]
    )


def _require_no_case(
    connection: sa.Connection, batch: int, application: str | None, within: Sequence[sa.ColumnElement[bool]]
) -> None:
    disputed = sa.exists().where(in_force.c.key == cases.c.owner, *within)
    if filed := connection.scalars(sa.select(cases.c.reference).where(disputed)).all():
        if application is not None:
            raise InputError(Text("imports.decision-stays", id=application, references=filed[:5]))
        raise InputError(Text("imports.batch-stays", batch=batch, n=len(filed), references=filed[:5]))


def _bounded(batch: int) -> int:
    if not 0 <= batch < 2**31:
        raise _unknown(batch)
    return batch


def _unknown(batch: int) -> InputError:
    return InputError(Text("imports.no-batch", batch=batch))
