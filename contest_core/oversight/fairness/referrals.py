"""Disputes that an officer has queued for the fairness review. Their outcome is never taken as a label."""

from collections.abc import Collection
from typing import Literal

import sqlalchemy as sa

from contest_core.cases import Case
from contest_core.desk.acting import STAFF, Desk, allowed
from contest_core.desk.casework import records
from contest_core.desk.models.forgetting import QUEUED
from contest_core.errors import InputError
from contest_core.oversight.fairness.course import Referred
from contest_core.schema import Value
from contest_core.store.tables import cases, referrals
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment

Reason = Literal["corrected", "biased"]


def verified(case: Case) -> dict[str, Value]:
    return {claim.field: claim.value for claim in case.answered("accepted") if claim.kind == "correction"}


@allowed(*STAFF)
def refer(desk: Desk, reference: str, reason: Reason | None) -> None:
    """None takes the case off the queue."""
    with desk.database.writing() as connection:
        case = records.load(desk, connection, reference)[0]
        if reason == "corrected" and not verified(case):
            raise InputError(Text("fairness.no-accepted-correction"))
        connection.execute(sa.delete(referrals).where(referrals.c.reference == case.reference))
        if reason:
            connection.execute(sa.insert(referrals), {"reference": case.reference, "reason": reason})
        desk.log(connection, QUEUED if reason else "taken off that queue", case.reference)


@allowed(*STAFF)
def reason_for(desk: Desk, reference: str) -> str:
    with desk.database.reading() as connection:
        return connection.scalar(sa.select(referrals.c.reason).where(referrals.c.reference == reference)) or ""


@allowed(*STAFF)
def records_for(desk: Desk, deployment: Deployment, answered: Collection[str]) -> dict[str, Referred]:
    """The queued and the answered cases that are not erased, and are about the same data as this model."""
    wanted = referrals.c.reference.is_not(None) | cases.c.reference.in_(answered)
    joined = cases.outerjoin(referrals, referrals.c.reference == cases.c.reference)
    query = sa.select(cases.c.data, referrals.c.reason).select_from(joined).where(wanted, cases.c.data.is_not(None))
    with desk.database.reading() as connection:
        rows = connection.execute(query.order_by(cases.c.number)).all()
    found = {}
    structure = deployment.dataset.about.structure
    for case, reason in ((Case.model_validate_json(data), reason) for data, reason in rows):
        if desk.workspace.deployment(case.snapshot.model_name).dataset.about.structure == structure:
            point = deployment.schema.encode(case.snapshot.record | verified(case))
            found[case.reference] = Referred(point, reason or "")
    return found
