"""The lender's decisions: making, storing and finding them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import sqlalchemy as sa

from contest_core.cases.history import Standing
from contest_core.desk.acting import READERS, STAFF, Desk, allowed
from contest_core.desk.decisions import storing
from contest_core.desk.decisions.decided import Decided as Decided
from contest_core.desk.decisions.decided import Packed, Pile
from contest_core.desk.decisions.particulars import Particulars
from contest_core.errors import DeniedError, InputError
from contest_core.schema import Applicant
from contest_core.store import erasure, histories
from contest_core.store.tables import cases, in_force, known_day
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment


def decide(
    deployment: Deployment,
    applicants: Sequence[Applicant],
    threshold: float,
    recorded: Sequence[bool | None] | None = None,
    particulars: Sequence[Particulars] = (),
) -> list[Decided]:
    rows = np.array([deployment.schema.encode(applicant.values) for applicant in applicants])
    made = deployment.others.deciding(threshold).decisions(rows)
    recorded = recorded or [None] * len(applicants)
    particulars = particulars or [Particulars()] * len(applicants)
    return [
        Decided(
            application=applicant.id,
            record=deployment.schema.completed(applicant.values),
            model_name=deployment.name,
            decision=decision,
            recorded=approved,
            particulars=about.of_product(deployment.spec.product),
        )
        for applicant, decision, approved, about in zip(applicants, made, recorded, particulars, strict=True)
    ]


@allowed(*STAFF)
def record(
    desk: Desk,
    deployment: Deployment,
    applicants: Sequence[Applicant],
    threshold: float,
    recorded: Sequence[bool | None] | None = None,
) -> list[Decided]:
    return list(store(desk, decide(deployment, applicants, threshold, recorded)))


@allowed(*STAFF)
def store(desk: Desk, made: Sequence[Decided], *, source: str = "", has_ids: bool = True) -> Pile:
    """Store all decisions or none, and give them as they are stored. Erased applications are left out."""
    return Pile(storing.add_all(desk, Packed.each(made), source, has_ids=has_ids).plan.made)


@allowed(*READERS)
def count(desk: Desk) -> int:
    with desk.database.reading() as connection:
        return connection.scalar(sa.select(sa.func.count()).select_from(in_force)) or 0


@allowed(*READERS)
def every(desk: Desk, *, without_code: bool = False) -> Iterator[Decided]:
    """By id, with shorter ones first, so that numbers are in order."""
    query = sa.select(in_force.c.data)
    if without_code:
        query = query.where(in_force.c.code_hash.is_(None))
    query = query.order_by(sa.func.length(in_force.c.application), in_force.c.application)
    with desk.database.reading() as connection:
        yield from map(Decided.model_validate_json, connection.scalars(query.execution_options(yield_per=1000)))


@allowed(*STAFF)
def still_refused(desk: Desk, *, without_code: bool = False) -> list[str]:
    """The refusals that no case has overturned. Only they are owed a notice and a code."""
    with desk.database.reading() as connection:
        standings = histories.standings(connection)
    refused = (
        decided.application for decided in every(desk, without_code=without_code) if decided.outcome == "refused"
    )
    return [application for application in refused if standings.get(application) is not Standing.OVERTURNED]


def key_of(connection: sa.Connection, application: str) -> str:
    return row_of(connection, application).key


def row_of(connection: sa.Connection, application: str) -> sa.Row[Any]:
    """Without its `data`."""
    name = application.strip()
    but_data = (column for column in in_force.c if column.name != "data")
    if row := connection.execute(sa.select(*but_data).where(in_force.c.application == name)).first():
        return row
    raise not_found(connection, name)


def not_found(connection: sa.Connection, application: str) -> InputError:
    if erasure.erased_among(connection, [application]):
        return InputError(Text("desk.application-erased", application=application))
    return InputError(Text("desk.no-decision", application=application))


@allowed("applicant")
def own(desk: Desk) -> Decided:
    with desk.database.reading() as connection:
        return stored(connection, desk.actor.id)


@allowed(*READERS)
def particulars_of(desk: Desk, reference: str) -> Particulars:
    """Those of the decision that a case disputes."""
    query = sa.select(in_force.c.data).join(cases, cases.c.owner == in_force.c.key)
    with desk.database.reading() as connection:
        data = connection.scalar(query.where(cases.c.reference == reference))
    return Decided.model_validate_json(data).particulars if data else Particulars()


def rows_of(connection: sa.Connection, applications: Sequence[str]) -> list[sa.Row[Any]]:
    """The `key`, `data` and `stored_on` of each of a few."""
    names = [application.strip() for application in applications]
    query = sa.select(*in_force.c["application", "key", "data"], known_day).where(in_force.c.application.in_(names))
    found = {row.application: row for row in connection.execute(query)}
    for name in names:
        if name not in found:
            raise not_found(connection, name)
    return [found[name] for name in names]


def address_of(connection: sa.Connection, key: str) -> str:
    data = connection.scalar(sa.select(in_force.c.data).where(in_force.c.key == key))
    if not data:
        return ""
    return Decided.model_validate_json(data).particulars.address


def product_of(connection: sa.Connection, key: str) -> str:
    data = connection.scalar(sa.select(in_force.c.data).where(in_force.c.key == key))
    if not data:
        return ""
    return Decided.model_validate_json(data).particulars.product


def stored(connection: sa.Connection, key: str) -> Decided:
    data = connection.scalar(sa.select(in_force.c.data).where(in_force.c.key == key))
    if data is None:
        raise DeniedError(Text("desk.enter-code"))
    return Decided.model_validate_json(data)
