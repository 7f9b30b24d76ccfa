"""Reading a case, and changing it. Every change goes through `change`."""

from collections.abc import Callable, Sequence

import sqlalchemy as sa

from contest_core.cases import Case
from contest_core.cases.attachments import Upload
from contest_core.errors import ConflictError, DeniedError, InputError
from contest_core.services.desk.access import STAFF, Desk, allowed
from contest_core.services.desk.decisions import keep_code_valid
from contest_core.store import cases, chain


def load(desk: Desk, connection: sa.Connection, reference: str) -> tuple[Case, str]:
    """A case and its owner. Somebody else's case looks like no case at all."""
    row = cases.find(connection, reference.strip().upper())
    if row is None or not (desk.actor.role in STAFF or (desk.actor.id and row.owner == desk.actor.id)):
        raise DeniedError("There is no such case.")
    if row.data is None:
        raise InputError("This case was erased.")
    return Case.model_validate_json(row.data), row.owner


def change(
    desk: Desk,
    reference: str,
    action: str,
    step: Callable[[Case], Case],
    *,
    seen: int | None = None,
    uploads: Sequence[Upload] = (),
    detail: str = "",
) -> Case:
    """Take one step, and log it in the same transaction. `seen` is the version that the actor was looking at."""
    with desk.database.writing() as connection:
        case, owner = load(desk, connection, reference)
        if desk.assigned_only and desk.actor.role == "officer" and case.assignee != desk.actor.id:
            raise DeniedError("This case is not assigned to you.")
        if seen is not None and seen != case.version:
            last = [entry for entry in chain.entries(connection, case.reference) if entry.state][-1]
            raise ConflictError(f"The case changed after you opened it: {last.action}, by {last.actor.strip('()')}.")
        case = step(case).changed(version=case.version + 1)
        state = cases.save(connection, case, files=[upload.content for upload in uploads])
        keep_code_valid(desk, connection, owner, case.round.due)
        desk.log(connection, action, case.reference, detail, state)
    return case


@allowed("applicant", *STAFF)
def read(desk: Desk, reference: str) -> Case:
    with desk.database.reading() as connection:
        return load(desk, connection, reference)[0]


@allowed("applicant", *STAFF)
def history(desk: Desk, reference: str) -> list[chain.LogEntry]:
    with desk.database.reading() as connection:
        return list(chain.entries(connection, load(desk, connection, reference)[0].reference))
