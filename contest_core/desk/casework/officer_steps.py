"""What an officer does at the desk. `seen` is the version of the case that they were looking at."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from contest_core.cases import Case, Reply, Review, Ruling, steps
from contest_core.cases.case import ReplyOutcome
from contest_core.cases.letter import draft_letter
from contest_core.desk.acting import CASE_READERS, READERS, STAFF, Desk, allowed
from contest_core.desk.casework import freezing, histories, papers, records, reviewers
from contest_core.desk.decisions import stored_decisions
from contest_core.errors import InputError
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.schema import parse_as
from contest_core.store import queue, tables
from contest_core.wording import Text


@allowed(*CASE_READERS)
def page(desk: Desk, wanted: queue.Filter, after: queue.Bookmark | None = None, size: int = queue.PAGE) -> queue.Page:
    with desk.database.reading() as connection:
        return queue.page(connection, wanted, desk.today, after, size)


@allowed(*READERS)
def total(desk: Desk, wanted: queue.Filter) -> int:
    with desk.database.reading() as connection:
        return queue.total(connection, wanted, desk.today)


@allowed(*READERS)
def overview(desk: Desk) -> queue.Overview:
    with desk.database.reading() as connection:
        return queue.overview(connection, desk.today, with_demo=desk.demo)


@allowed(*STAFF)
def assign(desk: Desk, reference: str, seen: int, username: str) -> Case:
    if username and username not in [colleague.id for colleague in reviewers.colleagues(desk)]:
        raise InputError(Text("cases.no-account", username=username))
    return records.change(desk, reference, "assigned", lambda c: steps.assign(c, username), seen=seen, detail=username)


@allowed(*STAFF)
def rule(desk: Desk, reference: str, seen: int, answers: Mapping[str, Mapping[str, Any]]) -> Case:
    """Accept, reject or ask for proof of claims, given by their keys."""
    rulings = {key: parse_as(Ruling, answer) for key, answer in answers.items()}
    asks = any(ruling.answer == "proof_requested" for ruling in rulings.values())
    action = "proof requested" if asks else "claims answered"

    def step(case: Case) -> Case:
        if not rulings:  # only now, since a change that they have not seen may have taken the claim away
            raise InputError(Text("cases.no-answer"))
        return steps.rule(case, rulings, desk.actor.staff, desk.today)

    return records.change(desk, reference, action, step, seen=seen)


@allowed(*STAFF)
def write(desk: Desk, reference: str, seen: int, text: str) -> Case:
    staff = desk.actor.staff
    return records.change(desk, reference, "message sent", lambda c: steps.write(c, text, staff, desk.today), seen=seen)


@allowed(*STAFF)
def extend(desk: Desk, reference: str, seen: int, reason: str) -> Case:
    staff = desk.actor.staff
    return records.change(desk, reference, "extended", lambda c: steps.extend(c, reason, staff, desk.today), seen=seen)


@allowed(*READERS)
def review(desk: Desk, reference: str) -> Review:
    return freezing.review(desk.workspace, records.read(desk, reference))


@allowed(*READERS)
def effects(desk: Desk, reference: str) -> dict[str, Review]:
    return freezing.effects(desk.workspace, records.read(desk, reference))


@allowed(*READERS)
def inquiry(desk: Desk, reference: str) -> Inquiry:
    return freezing.as_it_stands(desk.workspace, records.read(desk, reference))


@allowed(*STAFF)
def draft(desk: Desk, reference: str, outcome: ReplyOutcome, reasons: str) -> Reply:
    case = records.read(desk, reference)
    steps.require_answers(case, desk.actor.id)
    history = histories.of_case(desk, reference)
    if outcome == "upheld":
        history.require_not_overturned()
    if not reasons.strip():
        raise InputError(Text("cases.needs-reasons"))
    review = freezing.review(desk.workspace, case)
    own_reasons = stored_decisions.particulars_of(desk, reference).reasons
    letter = draft_letter(case, history, review, outcome, reasons, own_reasons, desk.workspace.settings.lender)
    written = {"outcome": outcome, "reasons": reasons, "letter": letter}
    settled = {"earlier_replies": len(history.answers), "corrections": case.corrections(case.round, "accepted")}
    signed = {"on": desk.today, "by": desk.actor.staff, "lender": desk.workspace.settings.lender}
    return parse_as(Reply, written | signed | settled | {"review": review})


@allowed(*STAFF)
def decide(desk: Desk, reference: str, seen: int, outcome: ReplyOutcome, reasons: str) -> Case:
    """Close the round and issue its letter. The tool's advice is kept beside the outcome."""
    reply = draft(desk, reference, outcome, reasons)
    detail = "against the advice" if reply.against_advice else ""
    case = records.change(desk, reference, outcome, lambda case: steps.decide(case, reply), seen=seen, detail=detail)
    return papers.issue_now(desk, case, "letter")


@allowed(*READERS)
def products(desk: Desk) -> list[str]:
    """Those that some case is about."""
    with desk.database.reading() as connection:
        return queue.products(connection)


@allowed(*CASE_READERS)
def totals(desk: Desk) -> tuple[dict[str, int], queue.Overdue, dict[str, int]]:
    """Cases by status, what is overdue, and messages by their state."""
    with desk.database.reading() as connection:
        statuses = _counts(connection, tables.cases.c.status)
        states = _counts(connection, tables.outbox.c.state)
        return statuses, queue.overdue(connection, desk.today, with_demo=desk.demo), states


def _counts(connection: sa.Connection, column: sa.Column[str]) -> dict[str, int]:
    return dict(connection.execute(sa.select(column, sa.func.count()).group_by(column)).all())
