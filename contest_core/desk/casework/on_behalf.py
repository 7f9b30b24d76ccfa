"""What reaches the lender by post, by phone or through another system, entered for the applicant."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Literal

from contest_core.cases import Case, steps
from contest_core.cases.attachments import Upload, describe
from contest_core.cases.case import Channel
from contest_core.desk.acting import STAFF, Desk, allowed
from contest_core.desk.casework import disputes, histories, records
from contest_core.desk.decisions import stored_decisions
from contest_core.desk.idempotency import Once
from contest_core.errors import ConflictError, InputError
from contest_core.explainers.explanations import Options
from contest_core.inquiry.request import known_language, read_evidence, read_other_evidence
from contest_core.judging.grounds import claims_of
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.schema import read_values
from contest_core.schema.applicant import Applicant
from contest_core.wording import Text

#: A day of receipt further back than this is taken for a slip.
_LONGEST_AGO = timedelta(days=730)


@dataclass(frozen=True)
class Dispute:
    application: str
    channel: Channel
    #: The deadline runs from this day. None is today.
    received: date | None = None
    name: str = ""
    contact: str = ""
    representative: str = ""
    statement: str = ""
    correct: Mapping[str, object] = field(default_factory=dict)
    evidence: Mapping[str, object] = field(default_factory=dict)
    other_evidence: Sequence[str] = ()
    uploads: Sequence[Upload] = ()
    #: None is that of the notice.
    language: str | None = None


@allowed(*STAFF, "key-cases")
def file(desk: Desk, dispute: Dispute, once: Once | None = None) -> Case:
    """The same dispute, entered again, gives the same case."""
    with desk.database.reading() as connection:
        owner = stored_decisions.key_of(connection, dispute.application)
        decided = stored_decisions.stored(connection, owner)
    if decided.outcome == "referred":
        raise ConflictError(Text("desk.still-referred", application=decided.application))
    if decided.approved:
        raise ConflictError(Text("desk.was-approved", application=decided.application))
    deployment = desk.workspace.decider(decided.model_name, decided.decision.model)
    settings = desk.workspace.settings
    claims = claims_of(
        (),
        read_values(deployment.schema, dispute.correct),
        read_evidence(deployment, dispute.evidence),
        read_other_evidence(dispute.other_evidence),
    )
    claims.require_one_value_each(deployment.schema)
    options = Options(threshold=decided.decision.threshold, neighbourhood=settings.neighbourhood)
    applicant = Applicant(decided.record, decided.application)
    inquiry = Inquiry(deployment, settings, applicant, claims, options, recorded=decided.approved)
    case = disputes.new_case(
        desk,
        inquiry,
        dispute.statement,
        _checked(desk, dispute.received, decided.particulars.dated),
        **disputes.naming(dispute.name.strip() or decided.particulars.name, applicant.id),
        contact=dispute.contact,
        language=known_language(dispute.language) or decided.particulars.language or settings.language,
        attachments=describe(dispute.uploads),
        entered={"channel": dispute.channel, "by": desk.actor.staff, "representative": dispute.representative},
    )
    try:
        filed = disputes.lodge(desk, case, owner, dispute.uploads, once)
    except InputError as error:
        first = error.problems[0]
        if getattr(first, "code", "") == "cases.filed-already":
            raise ConflictError(Text("desk.post.disputed-already", **vars(first)["values"])) from None
        raise
    if dispute.received not in (None, filed.rounds[0].received):  # or another deadline would seem to be taken
        raise ConflictError(Text("desk.post.disputed-already", reference=filed.reference))
    return filed


@allowed(*STAFF)
def follow_up(
    desk: Desk,
    reference: str,
    seen: int,
    kind: Literal["answered", "appealed", "withdrawn"],
    text: str,
    received: date,
    uploads: Sequence[Upload] = (),
) -> Case:
    """A later letter or call: proof or other words, an appeal, or a withdrawal."""
    history = histories.of_case(desk, reference)

    def step(case: Case) -> Case:
        earliest = case.reply.on if case.reply else case.round.received
        day = _checked(desk, received, earliest)
        if kind == "withdrawn":
            return steps.withdraw(case, day, replaced=bool(history.replaced_by(case)))
        attached = describe(uploads, case.attachments)
        if kind == "appealed":
            return steps.appeal(case, text, attached, day)
        return steps.answer(case, text, attached, day)

    files = () if kind == "withdrawn" else uploads
    return records.change(desk, reference, kind, step, seen=seen, uploads=files, detail="for the applicant")


def _checked(desk: Desk, received: date | None, earliest: date | None) -> date:
    earliest = earliest or desk.today - _LONGEST_AGO
    if received and not earliest <= received <= desk.today:
        raise InputError(Text("cases.received-when", earliest=earliest, field="received"))
    return received or desk.today
