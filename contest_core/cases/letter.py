"""The first draft of a reply, for the officer to edit. A line that ends in a colon becomes a heading.

The outcome, the data used, who decided and where to go next are added when the letter is issued, so
no edit can lose them.
"""

from contest_core.cases.case import Case, Claim, Outcome
from contest_core.cases.snapshot import Review
from contest_core.cases.wording import ANSWERS, day
from contest_core.verdict import phrases


def draft_letter(case: Case, review: Review, outcome: Outcome, reasons: str) -> str:
    what = "appeal" if case.is_appeal else "dispute"
    result = "We have overturned the decision." if outcome == "overturned" else "We uphold the decision."
    sections = {
        "Our reasons": [reasons.strip()],
        "Your claims": [_answer(case, claim) for claim in case.claims],
        "Corrections": _corrections(case, review),
        "Second opinions": _second_opinions(review),
        "How the first decision was made": _automation(case),
    }
    parts = [f"Dear {case.name},", f"We have reviewed your {what} of {day(case.round.received)}. {result}"]
    if case.opened_by and not case.is_appeal:
        parts = ["Dear applicant,", f"We have looked at our decision on your application again, unasked. {result}"]
    for title, paragraphs in sections.items():
        parts += [f"{title}:", *paragraphs] if paragraphs else []
    return "\n\n".join(parts)


def _answer(case: Case, claim: Claim) -> str:
    ruling = case.round.rulings[claim.key]
    said = claim.claimed.rstrip(".")
    record = f", where your record has “{claim.recorded}”" if claim.kind == "correction" else ""
    judged = ruling.answer == "accepted" and ruling.ratio
    weight = f" We judge it to be {ruling.ratio:g} times as common in people who repay." if judged else ""
    return f"{claim.title}: you state “{said}”{record}.\n{ANSWERS[ruling.answer]}. {ruling.reason}{weight}"


def _corrections(case: Case, review: Review) -> list[str]:
    made = [f"{c.title.lower()} to “{c.claimed}”" for c in case.answered("accepted") if c.kind == "correction"]
    if not made:
        return [] if case.opened_by else ["No entry in your record was found to be wrong."]
    return [
        f"We will correct {phrases.listed(made)}, and tell those who received the wrong data. On the corrected "
        f"record, the same model gives this result. {phrases.decided(review.decision)}"
    ]


def _second_opinions(review: Review) -> list[str]:
    found = [finding.summary for finding in review.verdict.findings if finding.ground == "multiplicity"]
    close = "Other models disagree about your application, so we treated it as a close call."
    return found or ([close] if review.verdict.close_call and review.advice == "judge" else [])


def _automation(case: Case) -> list[str]:
    decision = case.snapshot.decision
    reasons = [f"{entry.label.lower()} ({entry.shown})" for entry in case.snapshot.main_reasons(4)]
    return [
        "A computer model, trained on past loans, scored your application from 0 to 1 for the chance of repayment. "
        f"The score alone decided. {phrases.decided(decision)} This review was done by a person, who could change it.",
        f"What counted most {'for' if decision.approved else 'against'} you: {phrases.listed(reasons)}."
        if reasons
        else "No single entry counted much towards this result.",
    ]
