"""A case as its applicant may see it: without usernames, a legal hold's reason, or counts that single somebody out."""

from contest_core.cases.case import Case, Message, Round, Staff
from contest_core.judging.grounds.reason import TrainingCounts
from contest_core.judging.verdict import Finding, Verdict, phrases
from contest_core.wording import Text


def for_applicant(case: Case) -> Case:
    if case.hold:
        case = case.changed(hold=Text("cases.notice.kept"))
    if case.entered:
        case = case.changed(entered=case.entered.model_copy(update={"by": _staff(case.entered.by)}))
    return case.changed(
        assignee="",
        opened_by=_staff(case.opened_by),
        messages=tuple(map(_message, case.messages)),
        rounds=tuple(map(_round, case.rounds)),
        snapshot=case.snapshot.model_copy(update={"verdict": _verdict(case.snapshot.verdict)}),
    )


def _staff(staff: Staff | None) -> Staff | None:
    if staff is None:
        return None
    if staff.name == staff.username:
        return Staff(username="", name=Text("cases.an-officer"))
    return Staff(username="", name=staff.name)


def _message(message: Message) -> Message:
    """Format 2 put a hold's reason after the notice."""
    text = message.text
    if message.kind == "hold" and not isinstance(text, Text) and text.startswith("The data must be kept"):
        text = Text("cases.notice.kept")
    return message.model_copy(update={"by": _staff(message.by), "text": text})


def _round(round_: Round) -> Round:
    if not (reply := round_.reply):
        return round_
    review = reply.review.model_copy(update={"verdict": _verdict(reply.review.verdict)})
    return round_.model_copy(update={"reply": reply.model_copy(update={"by": _staff(reply.by), "review": review})})


def _verdict(verdict: Verdict) -> Verdict:
    return verdict.model_copy(update={"findings": tuple(map(_finding, verdict.findings))})


def _finding(finding: Finding) -> Finding:
    """Format 2 stored counts of any size, as the last sentence. A demo case still does."""
    numbers = dict(finding.numbers)
    stored = numbers.pop("training_rows", None)
    if not isinstance(stored, dict) or not TrainingCounts(**stored).single_out:
        return finding
    if isinstance(finding.summary, Text):
        summary: str = phrases.sentences(*finding.summary.values["parts"][:-1])
    else:
        summary = finding.summary.rpartition(" Of ")[0]
    return finding.model_copy(update={"summary": summary, "numbers": numbers})
