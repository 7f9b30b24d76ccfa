"""The routes. Each calls the desk as a page would."""

import json
import re
from datetime import date
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Header, Query, Request, Response

from contest_core.api import Workspace
from contest_core.cases import Case
from contest_core.cases.case import MAX_NAME, Status
from contest_core.cases.notice import Notice
from contest_core.cases.wording import claim_in_words
from contest_core.datasets.applicants import People
from contest_core.desk import Desk
from contest_core.desk.casework import downloads, histories, officer_steps, on_behalf, records
from contest_core.desk.decisions import intake, notices, own_score, principal_reasons, referred, stored_decisions
from contest_core.desk.decisions.particulars import Particulars, address_lines
from contest_core.desk.idempotency import Once
from contest_core.errors import InputError, UnavailableError
from contest_core.inquiry.assessment import decision_data
from contest_core.inquiry.request import known_language, threshold_of
from contest_core.schema.applicant import Applicant, read_applicant
from contest_core.store.queue import Filter
from contest_core.web import bodies, metrics, starting
from contest_core.web.accepting import preferred
from contest_core.web.guards import scoped
from contest_core.web.slashes import EscapedSlashes
from contest_core.wording import Text, languages
from contest_core.workspace.folder import shared
from contest_core.workspace.people import remarks
from contest_core.workspace.products import deployment_for

router = APIRouter(route_class=EscapedSlashes)
Key = Annotated[str | None, Header(max_length=255, description="The same key gives the same result for 30 days.")]
_FIRST_YEAR = 1970
_PDF: dict[int | str, Any] = {200: {"content": {"application/pdf": {}}}}


@router.post("/decisions", status_code=201, response_model_exclude_unset=True)
def record_decision(
    desk: Annotated[Desk, scoped("decisions")], body: bodies.NewDecision, idempotency_key: Key = None
) -> bodies.StoredDecision:
    """Decide an application and store it. A refusal gets its access code."""
    _require_past(desk, "dated", body.dated)
    if body.bureau:
        _require_past(desk, "bureau.date", body.bureau.date)
    if {".", ".."} & set(re.split(r"[/\\]", body.id)):  # clients and servers take these out of a path
        raise InputError(Text("http.id-with-dots", field="id"))
    if body.model:
        deployment = desk.workspace.deployment(body.model)
    else:
        deployment = referred.model_of(desk, body.id) or deployment_for(desk.workspace, body.product)
    applicant = Applicant(read_applicant(deployment.schema, body.record, deployment.fields).values, body.id)
    sent = {deployment.schema[name].name for name in body.record}
    if absent := [name for name in deployment.fields if name not in sent]:
        raise InputError(*(Text("http.not-sent", field=name) for name in absent))
    about = Particulars(
        dated=body.dated,
        product=body.product,
        name=body.name,
        address=_address(body.address),
        amount=body.amount or None,
        bureau=body.bureau or None,
        language=known_language(body.language) or "",
        reasons=tuple(filter(None, body.reasons)),
    )
    recorded = None if body.decision is None else body.decision == "approved"
    (new,) = stored_decisions.decide(
        deployment, [applicant], threshold_of(deployment, body.threshold), [recorded], [about]
    )
    if body.score is not None:
        own_score.check(new.decision, body.score, deployment.name)
    taken = intake.take(desk, new, _once(desk, idempotency_key, body))
    stored = _decision(desk, taken)
    if doubts := [*taken.warnings, *remarks(deployment, People.of(deployment.schema, [applicant]))]:
        stored.warnings = doubts
    return stored


@router.get("/decisions/{id:path}/notice", responses=_PDF)
def read_notice(desk: Annotated[Desk, scoped("decisions", "read", cost=2)], id: str, request: Request) -> Notice:
    """The refusal notice as PDF, or as JSON for `Accept: application/json`. The scope `read` gets no access code."""
    printable = notices.prepare(desk, id)
    wanted = preferred(request.headers.get("accept", ""), ["application/pdf", "application/json"])
    answer: Any = printable.notice
    if wanted != "application/json":
        answer = Response(notices.as_pdf([printable]), media_type="application/pdf")
    if desk.actor.role == "key-decisions":
        notices.issue(desk, [printable])
    return answer


@router.get("/decisions/{id:path}", response_model_exclude_unset=True)
def read_decision(desk: Annotated[Desk, scoped("decisions", "read")], id: str) -> bodies.StoredDecision:
    """A stored decision. The scope `read` gets no access code."""
    return _decision(desk, intake.find(desk, id))


@router.post("/assessments")
def assess(desk: Annotated[Desk, scoped("decisions", "read", cost=10)], body: bodies.NewAssessment) -> dict[str, Any]:
    """The JSON of `contest assess`. Nothing is stored."""
    choices = body.model_dump(exclude={"record", "product"})
    if body.product and not body.model:  # the model that `POST /decisions` would take
        choices["model"] = deployment_for(desk.workspace, body.product).name
    return Workspace(desk.workspace).assess(applicant=body.record, **choices).to_dict()


@router.post("/cases", status_code=201)
def file_case(
    desk: Annotated[Desk, scoped("cases", cost=10)], body: bodies.NewCase, idempotency_key: Key = None
) -> bodies.WholeCase:
    """File a dispute for the applicant."""
    return _case(desk, on_behalf.file(desk, on_behalf.Dispute(**dict(body)), _once(desk, idempotency_key, body)))


@router.get("/cases")
def list_cases(
    desk: Annotated[Desk, scoped("cases", "read")],
    status: Literal[Status, "all", "closed", "overdue"] = "all",
    product: Annotated[str, Query(max_length=100)] = "",
    cursor: Annotated[str | None, Query(pattern=r"^[0-9]{1,9}$")] = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> bodies.Cases:
    """Newest first."""
    wanted = Filter(show=status, product=product, order="newest")
    after = (int(cursor),) if cursor else None
    page = officer_steps.page(desk, wanted, after, limit)
    lines = [bodies.CaseLine.model_validate(row, from_attributes=True) for row in page.rows]
    return bodies.Cases(items=lines, next=str(page.next[0]) if page.next else None)


@router.get("/cases/{reference}")
def read_case(desk: Annotated[Desk, scoped("cases", "read")], reference: str) -> bodies.WholeCase:
    """One case, with the answer to each claim."""
    return _case(desk, records.read(desk, reference))


@router.get("/cases/{reference}/letter", responses=_PDF, response_class=Response)
def read_letter(desk: Annotated[Desk, scoped("cases", "read")], reference: str) -> Response:
    """The case's last reply, as it was issued. The case's `replaced_by` says if it is no longer in force."""
    case = records.read(desk, reference)
    return Response(
        downloads.letter(desk, reference, int(case.is_appeal and bool(case.round.reply))), media_type="application/pdf"
    )


@router.head("/health", include_in_schema=False)
@router.get("/health")
def health() -> dict[str, str]:
    """503 while the server warms up, and if the database or the active model is out of reach. It needs no key."""
    if starting.under_way.is_set():
        raise UnavailableError(Text("http.starting"))
    try:
        with shared().database.reading() as connection:
            connection.exec_driver_sql("SELECT 1")
        shared().deployment()
    except InputError:
        raise UnavailableError(Text("http.unwell")) from None
    return {"status": "ok"}


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def read_metrics(desk: Annotated[Desk, scoped("read")]) -> Response:
    """For Prometheus."""
    return Response(metrics.exposition(desk), media_type="text/plain; version=0.0.4")


def _address(given: str | list[str]) -> str:
    text = given if isinstance(given, str) else "\n".join(given)
    if len(text) > MAX_NAME:
        raise InputError(Text("imports.too-long", column="address", field="address", most=MAX_NAME))
    return address_lines(text)


def _require_past(desk: Desk, field: str, day: date | None) -> None:
    """A very early day, such as in the year 1, is some system's placeholder. A file's dates have the same bound."""
    if day and day > desk.today:
        raise InputError(Text("http.future", field=field))
    if day and day.year < _FIRST_YEAR:
        raise InputError(Text("http.too-early", field=field, year=str(_FIRST_YEAR)))


def _once(desk: Desk, key: str | None, body: bodies.Body) -> Once | None:
    return Once.of(desk.actor.id, key, json.dumps(body.model_dump(), sort_keys=True, default=str))


def _decision(desk: Desk, found: intake.DecisionOnFile) -> bodies.StoredDecision:
    decided, code, history, _ = found
    case = history.current or next(reversed(history.cases), None)
    decision = decided.decision
    recorded = decided.recorded
    data = {"id": decided.application, "product": decided.particulars.product, "version": decided.model_name}
    is_issued = notices.is_issued(desk, decided.application)
    data |= {"outcome": decided.outcome, "standing": history.standing}
    if case:
        data |= {"case": case.reference, "case_status": case.status}
    with languages.using(decided.particulars.language or desk.workspace.settings.language):
        why = {
            "decision": decision_data(decision, decision.final_outcome(recorded), decision.decider(recorded)),
            "reasons": principal_reasons.of(desk.workspace, decided),
        }
        access: dict[str, object] = {}
        if code:
            access = {
                "access_code": code.code,
                "access_url": intake.link(desk.workspace.address, code),
                "access_expires": code.expires,
            }
    return bodies.StoredDecision.model_validate(data | why | access | {"notice_issued": is_issued})


def _case(desk: Desk, case: Case) -> bodies.WholeCase:
    reply = case.reply
    replacing = histories.of_case(desk, case.reference).replaced_by(case)
    return bodies.WholeCase(
        reference=case.reference,
        application=case.snapshot.application,
        status=case.status,
        received=case.round.received,
        due=case.round.due,
        outcome=reply.outcome if reply else None,
        claims=[
            bodies.ClaimBody(
                kind=claim.kind,
                field=claim.field or None,
                value=claim.value,
                text=claim_in_words(claim),
                standing=claim.standing,
            )
            for claim in case.ruled
        ],
        decided=reply.on if reply else None,
        reasons=reply.reasons if reply else None,
        replaced_by=replacing.case.reference if replacing else None,
    )
