"""Write decisions: one within a transaction, or a whole file in many short ones."""

import secrets
from collections.abc import Collection, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from contest_core.desk.acting import Desk
from contest_core.desk.decisions import merging
from contest_core.desk.decisions.decided import Decided, Packed
from contest_core.desk.decisions.merging import LONGEST_ID, Completion, Plan
from contest_core.errors import ConflictError
from contest_core.store import batches, chain, erasure
from contest_core.store.tables import completions, decisions, in_force
from contest_core.store.turns import Turns, portions
from contest_core.wording import Text

SENT_AGAIN = "decision sent again"


class Added(NamedTuple):
    plan: Plan
    #: The applications that were not stored before, and their batch.
    new: frozenset[str]
    batch: int | None
    left_out: list[str]
    #: Those that were only to add to a decision, and found none.
    unknown: list[str]


def add_one(desk: Desk, connection: sa.Connection, decided: Decided, source: str) -> Plan:
    """It joins the latest batch if that has the same source. One that was erased is left out."""
    plan = merging.plan(connection, [Packed.of(decided)])
    source = source[:LONGEST_ID]
    if plan.new:
        batches.make_room(connection, decided.application)
        latest = connection.execute(
            sa.select(in_force.c.batch, in_force.c.source).order_by(in_force.c.batch.desc()).limit(1)
        ).first()
        if latest and latest.source == source:
            batch = latest.batch
        else:
            batch = batches.begin(connection)
            batches.finish(connection, batch, chain.last(connection)[0] + 1)
        connection.execute(sa.insert(decisions), _rows(desk, plan.new, batch, source))
    for key, _, day, after in plan.completed:
        connection.execute(sa.update(decisions).filter_by(key=key).values(data=after.data, stored_on=day or desk.today))
        connection.execute(sa.delete(completions).filter_by(key=key))
    _log_undated(desk, connection, plan.completed)
    _log(desk, connection, plan)
    return plan


def add_all(
    desk: Desk,
    incoming: list[Packed],
    source: str,
    *,
    has_ids: bool,
    leaving_out: Collection[int] = (),
    only_adding: Collection[int] = (),
) -> Added:
    """All or none. Nobody sees any of them before the last transaction.

    Those at the places `leaving_out` are not stored. They are still part of the file, and so of its rows' numbers.
    Those at `only_adding` can add to a decision that is stored or comes with them, and are else left out too.
    """
    desk.require_private()
    with batches.alone(desk.database, desk.workspace.path):
        with desk.database.reading() as connection:
            if not has_ids:
                incoming = merging.numbered(connection, incoming)
            alone = _with_nothing_to_add_to(connection, incoming, only_adding, leaving_out)
            out = {*leaving_out, *alone}
            plan = merging.plan(connection, [one for place, one in enumerate(incoming) if place not in out])
        batch = _carry_out(desk, plan, source[:LONGEST_ID]) if plan.new or plan.completed else None
    new = frozenset(packed.application for packed in plan.new)
    left_out = [incoming[place].application for place in sorted(leaving_out)]
    return Added(plan, new, batch, left_out, [incoming[place].application for place in alone])


def _with_nothing_to_add_to(
    connection: sa.Connection, incoming: list[Packed], only_adding: Collection[int], leaving_out: Collection[int]
) -> list[int]:
    if not only_adding:
        return []
    known = merging.stored_among(connection, [incoming[place].application for place in only_adding])
    unfit = {*only_adding, *leaving_out}
    known |= {one.application for place, one in enumerate(incoming) if place not in unfit}
    return sorted(place for place in only_adding if incoming[place].application not in known)


def _carry_out(desk: Desk, plan: Plan, source: str) -> int | None:
    """Gives the batch of the new decisions, if there are any."""
    writer = Turns(desk.database)
    with writer.writing() as connection:
        batch = batches.begin(connection)
    for new in portions(plan.new):
        rows = _rows(desk, new, batch, source)
        with writer.writing() as connection:
            _require_still_new(connection, new)
            connection.execute(sa.insert(decisions), rows)
    today = desk.today
    for completed in portions(plan.completed):
        rows = [
            {"batch": batch, "key": key, "data": after.data, "stored_on": day or today}
            for key, _, day, after in completed
        ]
        with writer.writing() as connection:
            _require_unchanged(connection, completed)
            connection.execute(sa.insert(completions), rows)
            _log_undated(desk, connection, completed)
    with writer.writing() as connection:
        if batches.size(connection, batch) != len(plan.new) + len(plan.completed):
            raise _changed_meanwhile()
        entry = chain.last(connection)[0] + 1 if plan.new else 0
        batches.finish(connection, batch, entry)
        _log(desk, connection, plan)
    return batch if plan.new else None


def _rows(desk: Desk, new: Sequence[Packed], batch: int, source: str) -> list[dict[str, object]]:
    common = {"batch": batch, "source": source, "stored_on": desk.today}
    return [common | {"key": secrets.token_hex(16), "application": one.application, "data": one.data} for one in new]


def _require_still_new(connection: sa.Connection, new: Sequence[Packed]) -> None:
    names = [packed.application for packed in new]
    is_taken = connection.scalar(sa.select(sa.exists().where(decisions.c.application.in_(names))))
    if is_taken or erasure.erased_among(connection, names):
        raise _changed_meanwhile()


def _require_unchanged(connection: sa.Connection, completed: Sequence[Completion]) -> None:
    expected = {completion.key: completion.before for completion in completed}
    found = connection.execute(sa.select(in_force.c.key, in_force.c.data).where(in_force.c.key.in_(expected)))
    if {key: chain.digest(data) for key, data in found} != expected:
        raise _changed_meanwhile()


def _changed_meanwhile() -> ConflictError:
    return ConflictError(Text("imports.changed-meanwhile"))


def _log_undated(desk: Desk, connection: sa.Connection, completed: Sequence[Completion]) -> None:
    """These keep their day, so only the log tells that their retention period has begun anew."""
    desk.log_each(connection, SENT_AGAIN, [completion.key for completion in completed if completion.day])


def _log(desk: Desk, connection: sa.Connection, plan: Plan) -> None:
    if plan.new:
        desk.log(connection, "decisions recorded", plan.models, str(len(plan.new)))
    if plan.completed:
        desk.log(connection, "the lender's own decisions added", plan.models, str(len(plan.completed)))
