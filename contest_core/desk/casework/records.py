"""Reading a case, and changing it. Every change is logged by `save`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import sqlalchemy as sa

from contest_core.cases import Case, steps
from contest_core.cases.attachments import Upload
from contest_core.cases.privacy import for_applicant
from contest_core.desk.acting import CASE_READERS, READERS, Desk, allowed
from contest_core.desk.decisions.access_codes import keep_code_valid
from contest_core.desk.messages import events
from contest_core.errors import ConflictError, DeniedError, InputError
from contest_core.store import cases, chain, histories
from contest_core.wording import Text

#: The log's word for keeping a paper, which is no step of the procedure.
ISSUED = "issued"


def load(desk: Desk, connection: sa.Connection, reference: str) -> tuple[Case, str]:
    """A case and its owner. Somebody else's case looks like no case at all."""
    row = cases.find(connection, reference.strip().upper())
    if row is None or not (desk.actor.role in CASE_READERS or (desk.actor.id and row.owner == desk.actor.id)):
        raise DeniedError(Text("cases.no-such-case"))
    if row.data is None:
        raise InputError(Text("cases.erased"))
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
            raise DeniedError(Text("cases.not-assigned"))
        if seen is not None and seen != case.version:
            last = last_step(chain.entries(connection, case.reference))
            raise ConflictError(Text("cases.changed-since", action=last.action, actor=last.actor.strip("()")))
        case = step(case).changed(version=case.version + 1)
        save(desk, connection, case, owner, action, detail, uploads)
        if action == "overturned":
            _drop_needless(desk, connection, case, owner)
    return shown(desk, case)


def _drop_needless(desk: Desk, connection: sa.Connection, overturned: Case, owner: str) -> None:
    for review in histories.of_case(connection, owner, overturned).needless:
        dropped = steps.drop_review(review, overturned.reference, desk.actor.staff, desk.today)
        save(desk, connection, dropped.changed(version=review.version + 1), owner, "withdrawn")


def save(
    desk: Desk,
    connection: sa.Connection,
    case: Case,
    owner: str,
    action: str,
    detail: str = "",
    uploads: Sequence[Upload] = (),
) -> None:
    """Writers take turns, so no other case about the decision can change between the check and the write."""
    before = histories.of_case(connection, owner, case)
    before.require_room_for(case)
    files = [upload.content for upload in uploads]
    new_owner = owner if action == "filed" else None
    state = cases.save(connection, case, new_owner=new_owner, files=files)
    if action != ISSUED:
        keep_code_valid(desk, connection, owner, max(case.round.due, case.erasure_due or case.round.due))
    desk.log(connection, action, case.reference, detail, state)
    events.announce(desk, connection, case, action, before)


def last_step(entries: Iterable[chain.LogEntry]) -> chain.LogEntry:
    return [entry for entry in entries if entry.state and entry.action != ISSUED][-1]


def shown(desk: Desk, case: Case) -> Case:
    """Every case that leaves the desk passes through here."""
    return case if desk.actor.role in CASE_READERS else for_applicant(case)


def log_of(desk: Desk, connection: sa.Connection, *subjects: str) -> list[chain.LogEntry]:
    """An applicant learns what happened and when, but no username or detail."""
    entries = list(chain.entries(connection, *subjects))
    if desk.actor.role in CASE_READERS:
        return entries
    return [_without_names(entry) for entry in entries]


def _without_names(entry: chain.LogEntry) -> chain.LogEntry:
    actor = Text("mycase.actor-you") if entry.actor == "(applicant)" else Text("mycase.actor-lender")
    return replace(entry, actor=actor, detail="")


@allowed("applicant", *CASE_READERS)
def read(desk: Desk, reference: str) -> Case:
    with desk.database.reading() as connection:
        return shown(desk, load(desk, connection, reference)[0])


@allowed("applicant", *READERS)
def history(desk: Desk, reference: str) -> list[chain.LogEntry]:
    with desk.database.reading() as connection:
        entries = log_of(desk, connection, load(desk, connection, reference)[0].reference)
    return [entry for entry in entries if desk.actor.role in CASE_READERS or entry.action != ISSUED]
