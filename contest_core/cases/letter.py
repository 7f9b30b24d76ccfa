"""The body of a reply.

An officer writes the reasons. All else follows from the case, so no letter can state two outcomes or lose a claim.
"""

from collections.abc import Sequence
from typing import assert_never

from contest_core.cases.case import Case, ReplyOutcome
from contest_core.cases.history import History
from contest_core.cases.snapshot import Lender, Letter, Review, Section
from contest_core.cases.wording import first_decision
from contest_core.judging.grounds import Claim
from contest_core.judging.verdict import Force, phrases
from contest_core.models import Decider
from contest_core.wording import Label, Text


def draft_letter(
    case: Case,
    history: History,
    review: Review,
    outcome: ReplyOutcome,
    reasons: str,
    own_reasons: Sequence[str],
    lender: Lender,
) -> Letter:
    """`own_reasons` are those that the lender's files give for the first decision."""
    sections = {
        "": [*_opening(case, review, outcome), *_replaced(case, history)],
        Text("letter.next"): _what_happens_next(outcome, lender) if review.verdict.refused else [],
        Text("letter.reasons"): [reasons.strip()],
        Text("letter.points"): [_answer(case, claim) for claim in case.ruled],
        Text("letter.corrections"): [*_corrections(case, review), *_taken_back(case, history)],
        Text("letter.found"): _grounds(case, review, outcome),
        Text("letter.automation"): _automation(case, own_reasons),
    }
    filled = [Section(title=title, paragraphs=tuple(texts)) for title, texts in sections.items() if texts]
    return Letter(sections=tuple(filled))


def _opening(case: Case, review: Review, outcome: ReplyOutcome) -> list[str]:
    greeting = Text("letter.dear", name=case.known_name) if case.known_name else Text("letter.dear-applicant")
    occasion = Text(f"letter.occasion.{case.occasion}", received=case.round.received)
    opening: list[str] = [greeting, phrases.sentences(occasion, Text(f"letter.outcome.{outcome}"))]
    if review.verdict.mismatch:
        opening.append(Text("letter.had-refused" if review.verdict.refused else "letter.had-approved"))
    return opening


def _replaced(case: Case, history: History) -> list[str]:
    if not (earlier := history.in_force):
        return []
    about = {"day": earlier.reply.on, "reference": earlier.case.reference}
    return [Text("cases.replaces-overturn" if earlier.reply.outcome == "overturned" else "cases.replaces", **about)]


def _what_happens_next(outcome: ReplyOutcome, lender: Lender) -> list[str]:
    if outcome == "upheld":
        return []
    return [Label(lender.after_overturn.strip()) or Text("letter.after-overturn")]


def _answer(case: Case, claim: Claim) -> str:
    weight = Text("letter.weight", ratio=claim.ratio) if claim.ratio else ""
    reason = phrases.sentences(case.round.rulings[claim.key].reason, weight)
    return Text(f"letter.answer.{claim.standing}", claim=claim.in_letter(), reason=reason)


def _corrections(case: Case, review: Review) -> list[str]:
    stated = case.ruled.of("correction")
    if not stated:
        return []
    accepted = [claim for claim in stated if claim.standing == "accepted"]
    if not accepted:
        return [Text("letter.no-correction")]
    made = [Text("letter.corrected-to", title=claim.title, value=claim.claimed) for claim in accepted]
    promise = Text("letter.will-correct", made=made, score=phrases.by_model(review.decision))
    if lifted := [rule.reason for rule in case.snapshot.decision.rules if rule not in review.decision.rules]:
        return [promise, Text("grounds.lifted", reasons=lifted)]
    return [promise]


def _taken_back(case: Case, history: History) -> list[str]:
    labels = [case.snapshot.entry(name).label for name in history.taken_back_by(case)]
    return [Text("letter.taken-back", labels=labels)] if labels else []


def _grounds(case: Case, review: Review, outcome: ReplyOutcome) -> list[str]:
    found: list[str] = [
        Text("letter.finding", ground=Text(f"verdict.ground.{finding.ground}"), summary=finding.summary)
        for finding in review.verdict.strong_findings
    ]
    forces = set(map(review.verdict.force_of, review.verdict.strong_findings))
    if outcome == "upheld" and forces - {Force.FOR_APPROVAL}:
        found.append(Text("letter.upheld-anyway"))
    if found:
        return found
    new_facts = (*case.ruled.of("evidence"), *case.ruled.of("other_evidence"))
    if outcome == "upheld" and any(claim.standing == "accepted" for claim in new_facts):
        found.append(Text("letter.evidence-ruled" if review.decision.rules else "letter.evidence-too-weak"))
    if review.verdict.close_call and review.advice == "judge":
        found.append(Text("letter.close-call"))
    return found


def _automation(case: Case, own_reasons: Sequence[str]) -> list[str]:
    """With the reasons of the notice."""
    frozen = case.snapshot
    decision = frozen.decision
    first = first_decision(frozen)
    own: list[str] = []
    if own_reasons:
        own.append(Text("letter.own-reasons", reasons=list(own_reasons)))
    entries = frozen.main_reasons(len(own_reasons))
    reasons = [Text("letter.reason", label=entry.label, value=entry.shown) for entry in entries]
    lowered: list[str] = []
    if reasons:
        lowered.append(Text("letter.counted.score", reasons=reasons))
    decider = frozen.verdict.decider
    match decider:
        case Decider.LENDER:
            score = phrases.by_model(decision)
            return [Text("letter.card-not-followed" if decision.scale else "letter.not-automated", score=score), *own]
        case Decider.RULE:
            return [Text("letter.by-rule", decision=first), *own, *lowered]
        case Decider.PERSON:
            return [Text("letter.referred", decision=first), *own, *lowered]
        case Decider.SCORE:
            counted = Text("letter.counted.nothing")
            if reasons:
                counted = Text(f"letter.counted.{decision.side}", reasons=reasons)
            how = Text("letter.by-card" if decision.scale else "letter.automated", decision=first)
            if own:  # which a person may have given
                how = Text("letter.scored-too", decision=first)
            return [how, *own, counted]
        case _:
            assert_never(decider)
