"""The body of a reply. A line that ends in a colon becomes a heading.

An officer writes the reasons. All else follows from the case, so no letter can state two outcomes or lose a claim.
"""

from contest_core.cases.case import Case, Claim, Outcome
from contest_core.cases.snapshot import Review
from contest_core.cases.wording import ANSWERS, day, first_decision
from contest_core.verdict import phrases


def draft_letter(case: Case, review: Review, outcome: Outcome, reasons: str) -> str:
    what = "appeal" if case.is_appeal else "dispute"
    result = "We have overturned the decision." if outcome == "overturned" else "We uphold the decision."
    sections = {
        "Our reasons": [reasons.strip()],
        "Our answer to each point": [_answer(case, claim) for claim in case.claims],
        "Corrections": _corrections(case, review),
        "What our checks found": _grounds(review, outcome),
        "How the first decision was made": _automation(case),
    }
    occasion = f"We have reviewed your {what} of {day(case.round.received)}."
    if case.opened_by and not case.is_appeal:
        occasion = "We have looked at our decision on your application again, unasked."
    parts = [f"Dear {'applicant' if case.opened_by else case.name},", f"{occasion} {result}"]
    if review.verdict.mismatch:
        ours, models = phrases.outcome(not review.verdict.refused), phrases.verb(review.verdict.approved)
        parts.append(f"We had {ours} your application, although our model would {models} it.")
    for title, paragraphs in sections.items():
        parts += [f"{title}:", *paragraphs] if paragraphs else []
    return "\n\n".join(parts)


def _answer(case: Case, claim: Claim) -> str:
    ruling = case.round.rulings[claim.key]
    said = claim.claimed.rstrip(".")
    record = f", where your record has “{claim.recorded}”" if claim.kind == "correction" else ""
    judged = ruling.answer == "accepted" and ruling.ratio
    weight = f" We judge it to be {ruling.ratio:g} times as common in people who repay." if judged else ""
    source = "the model was tested against this expectation, and breaks it:" if claim.kind == "rule" else "you state"
    return f"{claim.title}: {source} “{said}”{record}.\n{ANSWERS[ruling.answer]}. {ruling.reason}{weight}"


def _corrections(case: Case, review: Review) -> list[str]:
    made = [f"{c.title.lower()} to “{c.claimed}”" for c in case.answered("accepted") if c.kind == "correction"]
    if not made:
        return ["We have not accepted any correction."] if any(c.kind == "correction" for c in case.claims) else []
    return [
        f"We will correct {phrases.listed(made)}, and tell those who received the wrong data. We scored the corrected "
        f"record with the same model. {phrases.by_model(review.decision)}"
    ]


def _grounds(review: Review, outcome: Outcome) -> list[str]:
    verdict = review.verdict
    found = [f"{phrases.GROUNDS[f.ground]}. {f.summary}" for f in verdict.findings if f.level.overturns]
    if found and outcome == "upheld":
        found.append("We have weighed this, and uphold the decision all the same, for the reasons above.")
    close = "Other models disagree about your application, so we treated it as a close call."
    return found or ([close] if verdict.close_call and review.advice == "judge" else [])


def _automation(case: Case) -> list[str]:
    frozen = case.snapshot
    scored = "A computer model, trained on past loans, scored your application from 0 to 1 for the chance of repayment."
    by_hand = "This review was done by a person, who could change the decision."
    if frozen.verdict.mismatch:
        return [f"{scored} {phrases.by_model(frozen.decision)} The decision did not follow that score. {by_hand}"]
    reasons = [f"{entry.label.lower()} ({entry.shown})" for entry in frozen.main_reasons(4)]
    return [
        f"{scored} The score alone decided. {first_decision(frozen)} {by_hand}",
        f"What counted most {'for' if frozen.decision.approved else 'against'} you: {phrases.listed(reasons)}."
        if reasons
        else "No single entry counted much towards this result.",
    ]
