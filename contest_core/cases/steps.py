"""Each step of the procedure: a case goes in, and the changed case comes out or the step is refused."""

from collections.abc import Mapping, Sequence
from datetime import date

from contest_core.cases.case import Attachment, Case, Message, Reply, Round, Ruling, Staff, Status
from contest_core.cases.snapshot import Snapshot
from contest_core.cases.wording import claim_in_words, replacing
from contest_core.errors import InputError
from contest_core.judging.grounds import Claim, Claims
from contest_core.schema import parse_as
from contest_core.wording import Text

MAX_MESSAGES = 100
#: Each scores the claims once more, which the limit on what-if queries does not count.
MAX_AMENDMENTS = 10


def _require(condition: object, refusal: str) -> None:
    if not condition:
        raise InputError(refusal)


def require_open(case: Case) -> None:
    _require(case.is_open, Text("cases.closed", status=Text(f"cases.status.{case.status}")))


def _require_reviewer(case: Case, username: str) -> None:
    require_open(case)
    _require(not username or username != case.barred, Text("cases.other-officer"))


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
    faults = [_ruling_fault(claims.get(key), ruling) for key, ruling in rulings.items()]
    if problems := list(filter(None, faults)):
        raise InputError(*problems)
    asked = [key for key, ruling in rulings.items() if ruling.answer == "proof_requested"]
    for key in asked:
        request = Text("cases.claim", title=claims[key].title, claimed=rulings[key].reason)
        case = case.noting(_message(today, "proof_request", request, by))
    sent = tuple(claim.key for claim in case.claims if case.has_sent_proof(claim) and claim.key not in rulings)
    case = case.with_round(rulings=case.round.rulings | dict(rulings), proof_sent=sent)
    case = case.changed(assignee=case.assignee or by.username)
    if asked or case.awaiting_proof:
        return case.changed(status="proof_requested")
    return case.changed(status=_under_review(case))


def _ruling_fault(claim: Claim | None, ruling: Ruling) -> str:
    if claim is None:
        return Text("cases.no-such-claim")
    if not ruling.reason:
        return Text("cases.needs-reason", title=claim.title)
    if ruling.answer == "accepted":
        return claim.cannot_accept(ruling.ratio)
    return ""


def answer(case: Case, text: str, attachments: tuple[Attachment, ...], today: date) -> Case:
    """The applicant adds words or documents, whether or not they were asked to."""
    require_open(case)
    _require(text.strip() or attachments, Text("cases.empty-answer"))
    _require(_count(case, "answer") < MAX_MESSAGES, Text("cases.most-messages", most=MAX_MESSAGES))
    names = Text("cases.notice.attached", names=[attachment.name for attachment in attachments])
    case = case.noting(_message(today, "answer", text.strip() or names))
    case = case.with_round(proof_sent=tuple(claim.key for claim in case.answered("proof_requested")))
    return case.changed(status=_under_review(case), attachments=case.attachments + attachments)


def unsent(case: Case, claims: Sequence[Claim]) -> list[Claim]:
    """Those of the applicant's present claims that the case does not hold."""

    def said(claim: Claim) -> tuple[object, ...]:
        if claim.field:
            return claim.kind, claim.field, claim.value
        return claim.kind, claim.field, claim.claimed

    return [claim for claim in claims if said(claim) not in map(said, case.claims)]


def amended_claims(case: Case, claims: Sequence[Claim]) -> Claims:
    """A claim replaces an earlier one on the same point. It gets a new key, so that no earlier answer applies to it."""
    require_open(case)
    number = _count(case, "amendment") + 1
    _require(number <= MAX_AMENDMENTS, Text("cases.most-amendments", most=MAX_AMENDMENTS))
    new = unsent(case, claims)
    _require(new, Text("cases.nothing-new"))
    gone = replaced(case, new)
    kept = [old for old in case.claims if old not in gone]
    return Claims([*kept, *(claim.changed(key=f"{claim.key}+{number}") for claim in new)])


def replaced(case: Case, new: Sequence[Claim]) -> list[Claim]:
    def replaces(claim: Claim, old: Claim) -> bool:
        return claim.field == old.field and (claim.kind == old.kind or claim.value != old.value)

    return [old for old in case.claims if any(replaces(claim, old) for claim in new)]


def amendment_in_words(case: Case, new: Sequence[Claim]) -> list[Text]:
    return [line for claim in new for line in (claim_in_words(claim), *replacing(case, replaced(case, [claim])))]


def amend(case: Case, claims: Claims, snapshot: Snapshot, today: date) -> Case:
    new = [claim for claim in claims if claim not in case.claims]
    added = Text("cases.notice.amended", claims=amendment_in_words(case, new))
    case = case.noting(_message(today, "amendment", added)).changed(claims=claims, snapshot=snapshot)
    if case.awaiting_proof:
        return case
    return case.changed(status=_under_review(case))


def write(case: Case, text: str, by: Staff, today: date) -> Case:
    """An officer writes to the applicant."""
    _require_reviewer(case, by.username)
    _require(text.strip(), Text("cases.empty-message"))
    return case.noting(_message(today, "note", text, by)).changed(assignee=case.assignee or by.username)


def bar_to_extension(case: Case, today: date) -> str:
    """Why the time to answer cannot be extended. Empty if it can."""
    if not case.deadlines.extension_months:
        return Text("cases.no-extension")
    if case.round.extended:
        return Text("cases.extended-already")
    if today > case.round.due:
        return Text("cases.extension-late", due=case.round.due)
    return ""


def extend(case: Case, reason: str, by: Staff, today: date) -> Case:
    _require_reviewer(case, by.username)
    if bar := bar_to_extension(case, today):
        raise InputError(bar)
    _require(reason.strip(), Text("cases.extension-reason"))
    due = case.deadlines.due(case.round.received, extended=True)
    notice = Text("cases.notice.extended", due=due, reason=_message(today, "extension", reason).text)
    return case.with_round(due=due, extended=True).noting(_message(today, "extension", notice, by))


def require_answers(case: Case, username: str) -> None:
    _require_reviewer(case, username)
    pending = [claim.title for claim in case.answered(None, "proof_requested")]
    _require(not pending, Text("cases.pending", pending=pending))


def decide(case: Case, reply: Reply) -> Case:
    require_answers(case, reply.by.username)
    _require(reply.reasons, Text("cases.needs-reasons"))
    return case.with_round(reply=reply).changed(status=reply.outcome, assignee=reply.by.username)


def withdraw(case: Case, today: date, *, replaced: bool = False) -> Case:
    """`replaced` says that the first reply will not stand, since that of another case is in force."""
    require_open(case)
    if case.is_appeal:
        what = Text("cases.notice.appeal-withdrawn")
        status = "upheld"
    else:
        what = Text("cases.notice.withdrawn")
        status = "withdrawn"
    if replaced:
        what = Text("cases.notice.appeal-ended")
    return case.noting(_message(today, "withdrawal", what)).changed(status=status)


def drop_review(case: Case, overturned_in: str, by: Staff, today: date) -> Case:
    """The lender's own review ends without a reply, since another case has overturned the decision."""
    require_open(case)
    notice = Text("cases.notice.review-dropped", reference=overturned_in)
    return case.noting(_message(today, "withdrawal", notice, by)).changed(status="withdrawn")


def appeal(case: Case, statement: str, attachments: tuple[Attachment, ...], today: date) -> Case:
    """The second officer starts with no rulings, and gives their own."""
    _require(not case.is_appeal, Text("cases.appeal-once"))
    _require(case.may_appeal, Text("cases.appeal-upheld-only"))
    _require(statement.strip(), Text("cases.appeal-why"))
    times = {"received": today, "due": case.deadlines.due(today), "earlier_messages": len(case.messages)}
    second = parse_as(Round, times | {"statement": statement})
    return case.changed(
        rounds=(*case.rounds, second), status="appealed", assignee="", attachments=case.attachments + attachments
    )


def request_erasure(case: Case, today: date) -> Case:
    _require(not case.erasure_requested, Text("cases.erasure-asked-already"))
    _require(_count(case, "erasure_request") < MAX_MESSAGES, Text("cases.erasure-write"))
    answer = Text("cases.notice.erasure-due", due=case.deadlines.due(today))
    if case.hold:
        answer = Text("cases.notice.kept")
    case = case.noting(_message(today, "erasure_request", Text("cases.notice.erasure-asked", answer=answer)))
    return case.changed(erasure_requested=True)


def take_back_erasure(case: Case, today: date) -> Case:
    _require(case.erasure_requested, Text("cases.erasure-not-asked"))
    notice = _message(today, "erasure_request", Text("cases.notice.erasure-taken-back"))
    return case.noting(notice).changed(erasure_requested=False)


def hold(case: Case, reason: str, by: Staff, today: date) -> Case:
    """Place a legal hold, or lift it with an empty reason."""
    _require(reason.strip() or case.hold, Text("cases.hold-reason"))
    notice = Text("cases.notice.kept" if reason.strip() else "cases.notice.hold-lifted")
    case = case.noting(_message(today, "hold", notice, by))
    return case.changed(hold=reason.strip())
