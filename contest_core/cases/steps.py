"""Each step of the procedure: a case goes in, and the changed case comes out or the step is refused."""

from collections.abc import Mapping, Sequence
from datetime import date

from contest_core.cases.case import MAX_WORDS, Attachment, Case, Claim, Message, Reply, Round, Ruling, Staff, Status
from contest_core.cases.snapshot import Snapshot
from contest_core.cases.wording import KEPT, STATUSES, claim_in_words, day
from contest_core.errors import InputError
from contest_core.schema import parse_as

MAX_MESSAGES = 100
#: Each scores the claims once more, which the limit on what-if queries does not count.
MAX_AMENDMENTS = 10


def _require(condition: object, refusal: str) -> None:
    if not condition:
        raise InputError(refusal)


def require_open(case: Case) -> None:
    _require(case.is_open, f"This case is closed: {STATUSES[case.status].lower()}.")


def _require_reviewer(case: Case, username: str) -> None:
    require_open(case)
    _require(not username or username != case.barred, "An appeal goes to another officer than the one who decided.")


def _message(today: date, kind: str, text: str, by: Staff | None = None) -> Message:
    return parse_as(Message, {"on": today, "kind": kind, "text": text, "by": by})


def _count(case: Case, kind: str) -> int:
    return sum(message.kind == kind for message in case.messages)


def _under_review(case: Case) -> Status:
    return "appealed" if case.is_appeal else "open"


def assign(case: Case, username: str) -> Case:
    _require_reviewer(case, username)
    return case.changed(assignee=username)


def rule(case: Case, rulings: Mapping[str, Ruling], by: Staff, today: date) -> Case:
    """Answer claims. A request for proof goes to the applicant, and does not stop the clock."""
    _require_reviewer(case, by.username)
    claims = {claim.key: claim for claim in case.claims}
    if problems := [fault for key, ruling in rulings.items() if (fault := _ruling_fault(claims.get(key), ruling))]:
        raise InputError(*problems)
    asked = [key for key, r in rulings.items() if r.answer == "proof_requested"]
    for key in asked:
        case = case.noting(
            _message(today, "proof_request", f"{claims[key].title}: {rulings[key].reason}"[:MAX_WORDS], by)
        )
    case = case.with_round(rulings=case.round.rulings | dict(rulings))
    waiting = asked or (case.status == "proof_requested" and case.answered("proof_requested"))
    return case.changed(
        status="proof_requested" if waiting else _under_review(case), assignee=case.assignee or by.username
    )


def _ruling_fault(claim: Claim | None, ruling: Ruling) -> str:
    if claim is None:
        return "The case has no such claim."
    if not ruling.reason:
        return f"{claim.title}: give a reason. The applicant will read it."
    if claim.kind == "other_evidence" and ruling.answer == "accepted" and ruling.ratio is None:
        return f"{claim.title}: say how many times as common it is in those who repay."
    return ""


def answer(case: Case, text: str, attachments: tuple[Attachment, ...], today: date) -> Case:
    """The applicant adds words or documents, whether or not they were asked to."""
    require_open(case)
    _require(text.strip() or attachments, "Write something, or attach a file.")
    _require(_count(case, "answer") < MAX_MESSAGES, f"A case holds at most {MAX_MESSAGES} messages of yours.")
    names = f"Attached: {', '.join(attachment.name for attachment in attachments)}" if attachments else ""
    case = case.noting(_message(today, "answer", text.strip() or names))
    return case.changed(status=_under_review(case), attachments=case.attachments + attachments)


def unsent(case: Case, claims: Sequence[Claim]) -> list[Claim]:
    """Those of the applicant's present claims that the case does not hold."""

    def said(claim: Claim) -> tuple[object, ...]:
        return claim.kind, claim.field, claim.value if claim.field else claim.claimed

    return [claim for claim in claims if said(claim) not in map(said, case.claims)]


def amended_claims(case: Case, claims: Sequence[Claim]) -> tuple[Claim, ...]:
    """A claim replaces an earlier one on the same point. It gets a new key, so that no earlier answer applies to it."""
    require_open(case)
    number = _count(case, "amendment") + 1
    _require(number <= MAX_AMENDMENTS, f"Claims can be added {MAX_AMENDMENTS} times. Write a message instead.")
    _require(new := unsent(case, claims), "Your case holds all of this already.")

    def replaces(claim: Claim, old: Claim) -> bool:
        return claim.field == old.field and (claim.kind == old.kind or claim.value != old.value)

    kept = [old for old in case.claims if not any(replaces(claim, old) for claim in new)]
    return (*kept, *(claim.model_copy(update={"key": f"{claim.key}+{number}"}) for claim in new))


def amend(case: Case, claims: tuple[Claim, ...], snapshot: Snapshot, today: date) -> Case:
    added = "\n".join(claim_in_words(claim) for claim in claims if claim not in case.claims)
    case = case.noting(_message(today, "amendment", added[:MAX_WORDS])).changed(claims=claims, snapshot=snapshot)
    return case if case.answered("proof_requested") else case.changed(status=_under_review(case))


def write(case: Case, text: str, by: Staff, today: date) -> Case:
    """An officer writes to the applicant."""
    _require_reviewer(case, by.username)
    _require(text.strip(), "Write your message first.")
    return case.noting(_message(today, "note", text, by)).changed(assignee=case.assignee or by.username)


def extend(case: Case, reason: str, by: Staff, today: date) -> Case:
    _require_reviewer(case, by.username)
    _require(case.deadlines.extension_months, "The settings allow no extension.")
    _require(not case.round.extended, "The time to answer has been extended already.")
    _require(today <= case.round.due, f"Notice of an extension had to go out by {day(case.round.due)}.")
    _require(reason.strip(), "Give the reason for the extension. The applicant will read it.")
    due = case.deadlines.due(case.round.received, extended=True)
    notice = _message(today, "extension", f"The answer is now due by {day(due)}. {reason.strip()}", by)
    return case.with_round(due=due, extended=True).noting(notice)


def require_answers(case: Case, username: str) -> None:
    _require_reviewer(case, username)
    pending = ", ".join(claim.title for claim in case.answered(None, "proof_requested"))
    _require(not pending, f"Accept or reject every claim first. Still open: {pending}.")


def decide(case: Case, reply: Reply) -> Case:
    require_answers(case, reply.by.username)
    _require(reply.reasons, "Give the reasons for your decision.")
    return case.with_round(reply=reply).changed(status=reply.outcome, assignee=reply.by.username)


def withdraw(case: Case, today: date) -> Case:
    require_open(case)
    what = "The appeal was withdrawn, so the first reply stands." if case.is_appeal else "The dispute was withdrawn."
    return case.noting(_message(today, "withdrawal", what)).changed(status="upheld" if case.is_appeal else "withdrawn")


def appeal(case: Case, statement: str, attachments: tuple[Attachment, ...], today: date) -> Case:
    """The second officer starts with no rulings, and gives their own."""
    _require(not case.is_appeal, "A decision can be appealed once.")
    _require(case.may_appeal, "Only a decision that was upheld can be appealed.")
    _require(statement.strip(), "Say why you appeal.")
    times = {"received": today, "due": case.deadlines.due(today), "earlier_messages": len(case.messages)}
    second = parse_as(Round, times | {"statement": statement})
    return case.changed(
        rounds=(*case.rounds, second), status="appealed", assignee="", attachments=case.attachments + attachments
    )


def request_erasure(case: Case, today: date) -> Case:
    _require(not case.erasure_requested, "Erasure has been asked for already.")
    _require(_count(case, "erasure_request") < MAX_MESSAGES, "Please write to the lender about erasure.")
    answer = KEPT if case.hold else f"An answer is due by {day(case.deadlines.due(today))}."
    case = case.noting(_message(today, "erasure_request", f"Erasure was asked for. {answer}"))
    return case.changed(erasure_requested=True)


def take_back_erasure(case: Case, today: date) -> Case:
    _require(case.erasure_requested, "Erasure has not been asked for.")
    notice = _message(today, "erasure_request", "The request for erasure was taken back.")
    return case.noting(notice).changed(erasure_requested=False)


def hold(case: Case, reason: str, by: Staff, today: date) -> Case:
    """Place a legal hold, or lift it with an empty reason."""
    _require(reason.strip() or case.hold, "Give the legal duty or claim that requires keeping the data.")
    notice = KEPT if reason.strip() else "The legal hold was lifted."
    case = case.noting(_message(today, "hold", notice, by))
    return case.changed(hold=reason.strip())
