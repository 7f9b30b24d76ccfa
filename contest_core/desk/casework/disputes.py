"""What an applicant does at the desk."""

import secrets
from collections.abc import Sequence
from datetime import date
from typing import Any

import sqlalchemy as sa

from contest_core.cases import Case, steps
from contest_core.cases.attachments import Upload, describe
from contest_core.cases.history import History
from contest_core.desk.acting import STAFF, Desk, allowed
from contest_core.desk.casework import addresses, freezing, papers, records
from contest_core.desk.casework.histories import matter_of, of_case, of_inquiry
from contest_core.desk.casework.records import change
from contest_core.desk.decisions import stored_decisions
from contest_core.desk.decisions.particulars import Particulars
from contest_core.desk.idempotency import Once
from contest_core.desk.messages.spelling import is_meant_as_address
from contest_core.desk.tokens import new_reference
from contest_core.errors import ConflictError, DeniedError, InputError
from contest_core.judging.grounds import Claim
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.grounds.judging import to_answer
from contest_core.schema import parse_as
from contest_core.store import cases, histories
from contest_core.store.histories import Matter
from contest_core.wording import Text, languages

#: Each filing scores the claims once more, so withdrawing and filing again must end somewhere.
MOST_FILINGS = 3


@allowed("applicant")
def file(
    desk: Desk, inquiry: Inquiry, *, name: str, contact: str = "", statement: str = "", uploads: Sequence[Upload] = ()
) -> Case:
    """File a dispute, whatever its verdict. The same filing, sent again, gives the same case."""
    if not name.strip():
        raise InputError(Text("cases.needs-name"))
    if inquiry.proven or any(claim.standing != "claimed" or claim.ratio for claim in inquiry.claims):
        raise DeniedError(Text("cases.officer-accepts"))
    if not desk.demo and not _is_stored(stored_decisions.own(desk), inquiry):
        raise DeniedError(Text("cases.own-only"))
    case = new_case(desk, inquiry, statement, name=name, contact=contact, attachments=describe(uploads))
    return lodge(desk, case.changed(assignee=desk.first_reviewer), desk.actor.id, uploads)


def lodge(desk: Desk, new: Case, owner: str, uploads: Sequence[Upload], once: Once | None = None) -> Case:
    """A contact that is an e-mail address is asked to confirm itself."""
    wants_mail = is_meant_as_address(new.contact) and not new.demo
    if wants_mail:
        addresses.require_usable(new.contact)
    with desk.database.writing() as connection:
        if not desk.demo:  # its batch may have been removed meanwhile
            stored_decisions.stored(connection, owner)
        if once and (reference := once.earlier(connection)):
            return records.load(desk, connection, reference)[0]
        case = _filed_before(new, histories.of_case(connection, owner, new))
        if case is None:
            case = _save_new(desk, connection, new, owner, uploads)
            if wants_mail:
                addresses.ask(desk, connection, case.reference, case.contact)
        if once:
            once.keep(connection, case.reference, desk.clock())
    return records.shown(desk, papers.issue_now(desk, case, "dossier"))


@allowed(*STAFF)
def open_review(desk: Desk, inquiry: Inquiry, *, demo: bool) -> Case:
    """The lender looks at a decision again, unasked. If a case about it is open, that one is given."""
    application = inquiry.applicant.id
    owner = histories.owner_of_test_row(application)
    known = Particulars()
    if not demo:
        with desk.database.reading() as connection:
            owner = stored_decisions.key_of(connection, application)
            decided = stored_decisions.stored(connection, owner)
        if decided.outcome == "referred":
            raise ConflictError(Text("desk.still-referred", application=application))
        if not _is_stored(decided, inquiry):
            raise InputError(Text("cases.other-model"))
        known = decided.particulars
    language = known.language or desk.workspace.settings.language
    new = new_case(desk, inquiry, "", opened_by=desk.actor.staff, language=language, **naming(known.name, application))
    new = new.changed(demo=demo, assignee=desk.actor.id)
    with desk.database.writing() as connection:
        if not demo:  # its batch may have been removed meanwhile
            stored_decisions.stored(connection, owner)
        history = histories.of_case(connection, owner, new)
        history.require_not_overturned()
        case = history.running or _save_new(desk, connection, new, owner)
    return papers.issue_now(desk, case, "dossier")


def naming(name: str, application: str) -> dict[str, Any]:
    """Where the lender knows no name, the case goes by its application."""
    return {"name": name or Text("cases.application", application=application), "addressee": name}


def new_case(desk: Desk, inquiry: Inquiry, statement: str, received: date | None = None, **given: object) -> Case:
    if inquiry.pending:
        raise InputError(Text("verdict.pending"))
    inquiry.require_computable(inquiry.claims.corrections)
    settings = desk.workspace.settings
    today = received or desk.today
    filing = {
        "reference": new_reference(),
        "salt": secrets.token_hex(16),
        "demo": desk.demo,
        "language": languages.current(),
        "lender": settings.lender,
        "deadlines": settings.deadlines,
        "snapshot": freezing.snapshot(inquiry),
        "claims": () if "opened_by" in given else to_answer(inquiry),
        "rounds": [{"received": today, "due": settings.deadlines.due(today), "statement": statement}],
    }
    return parse_as(Case, filing | given)


def _save_new(desk: Desk, connection: sa.Connection, case: Case, owner: str, uploads: Sequence[Upload] = ()) -> Case:
    while cases.find(connection, case.reference):
        case = case.changed(reference=new_reference())
    if product := stored_decisions.product_of(connection, owner):
        case = case.changed(snapshot=case.snapshot.model_copy(update={"product": product}))
    records.save(desk, connection, case, owner, "filed", uploads=uploads)
    return case


def _is_stored(decided: stored_decisions.Decided, inquiry: Inquiry) -> bool:
    stored = Matter(decided.application, decided.record, decided.decision.model, decided.decision.threshold)
    return stored == matter_of(inquiry) and inquiry.recorded == decided.approved


def _filed_before(new: Case, history: History) -> Case | None:
    def content(case: Case) -> tuple[object, ...]:
        representative = case.entered.representative if case.entered else ""
        return case.name, case.contact, representative, case.claims, case.attachments, case.rounds[0].statement

    case = history.dispute
    if case and content(case) != content(new):
        raise InputError(Text("cases.filed-already", reference=case.reference))
    if not case and sum(not other.opened_by for other in history.cases) >= MOST_FILINGS:
        raise InputError(Text("cases.most-filings", most=MOST_FILINGS))
    return case


@allowed("applicant")
def mine(desk: Desk) -> list[Case]:
    with desk.database.reading() as connection:
        return [records.shown(desk, case) for case in cases.owned_by(connection, desk.actor.id)]


@allowed("applicant")
def unsent(desk: Desk, inquiry: Inquiry) -> tuple[Case, list[Claim]] | None:
    """The case about this decision, and the corrections and evidence that were entered since it was filed."""
    case = of_inquiry(desk, inquiry).dispute
    if case is None:
        return None
    return case, steps.unsent(case, to_answer(inquiry, test_rules=False))


@allowed("applicant")
def amend(desk: Desk, reference: str, inquiry: Inquiry) -> Case:
    """Add them to the case. Nothing is taken out of it, since a draft can expire while a case runs."""
    case = records.read(desk, reference)
    if Matter.of(case) != matter_of(inquiry):
        raise DeniedError(Text("cases.other-decision"))
    claims = steps.amended_claims(case, to_answer(inquiry, test_rules=False))
    snapshot = freezing.rejudged(desk.workspace, case, claims)

    def step(latest: Case) -> Case:
        if steps.amended_claims(latest, to_answer(inquiry, test_rules=False)) != claims:
            raise ConflictError(Text("cases.changed-meanwhile"))
        return steps.amend(latest, claims, snapshot, desk.today)

    return change(desk, reference, "claims added", step)


@allowed("applicant")
def answer(desk: Desk, reference: str, text: str, uploads: Sequence[Upload] = ()) -> Case:
    def step(case: Case) -> Case:
        return steps.answer(case, text, describe(uploads, case.attachments), desk.today)

    return change(desk, reference, "answered", step, uploads=uploads)


@allowed("applicant")
def withdraw(desk: Desk, reference: str) -> Case:
    history = of_case(desk, reference)

    def step(case: Case) -> Case:
        return steps.withdraw(case, desk.today, replaced=bool(history.replaced_by(case)))

    return change(desk, reference, "withdrawn", step)


@allowed("applicant")
def appeal(desk: Desk, reference: str, statement: str, uploads: Sequence[Upload] = ()) -> Case:
    def step(case: Case) -> Case:
        case = steps.appeal(case, statement, describe(uploads, case.attachments), desk.today)
        return steps.assign(case, desk.second_reviewer)

    return change(desk, reference, "appealed", step, uploads=uploads)


@allowed("applicant")
def request_erasure(desk: Desk, reference: str) -> Case:
    return change(desk, reference, "erasure requested", lambda case: steps.request_erasure(case, desk.today))


@allowed("applicant")
def take_back_erasure(desk: Desk, reference: str) -> Case:
    return change(desk, reference, "erasure taken back", lambda case: steps.take_back_erasure(case, desk.today))
