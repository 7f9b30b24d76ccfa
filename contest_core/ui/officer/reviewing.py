"""Reviewing a case: the claims, the result on what was verified, and the decision."""

from typing import Any

import streamlit as st

from contest_core.cases import Claim, Review
from contest_core.cases.case import MAX_WORDS
from contest_core.cases.wording import ADVICE, day, outcome_in_words
from contest_core.desk import casework
from contest_core.ui import blocks, case_facts, findings
from contest_core.ui.charts.base import show
from contest_core.ui.charts.decision import score_bars
from contest_core.ui.inputs import noted, refusing
from contest_core.ui.officer.case_screen import Screen
from contest_core.verdict import phrases

_ANSWERS = {"accepted": "Accept", "rejected": "Reject", "proof_requested": "Ask for proof"}
_OUTCOMES = {"upheld": "Uphold the decision", "overturned": "Overturn it"}


def claims(screen: Screen, review: Review | None) -> None:
    st.header("Claims", anchor=False)
    if not screen.case.claims:
        by = screen.case.opened_by
        asked = f"{by.name} opened this case from an audit." if by else "The applicant asks for a person to review it."
        blocks.say(f"There is no claim about the record. {asked}")
        return
    answers = {}
    for claim in screen.case.claims:
        with st.container(border=True, gap="xsmall", key=f"claim-card-{claim.key}"):
            case_facts.claim(screen.case, claim)
            if screen.may_work and (answer := _answer(screen, claim, review)):
                answers[claim.key] = answer
    if screen.may_work and st.button("Save the answers", type="primary"):
        done = tuple(f"{part} {key} " for key in answers for part in ("answer", "reason", "ratio"))
        screen.save(casework.rule, answers, clear=done)


def _answer(screen: Screen, claim: Claim, review: Review | None) -> dict[str, Any] | None:
    pad, key = screen.pad, f"{claim.key} "
    label = "Change your answer" if claim.key in screen.case.round.rulings else "Your answer"
    options: dict[str, Any] = {"options": list(_ANSWERS), "format_func": _ANSWERS.get}
    answer = noted(st.segmented_control, label, pad, f"answer {key}", None, **options)
    if answer is None:
        return None
    label = "What proof do you need?" if answer == "proof_requested" else "Reason, for the applicant"
    given = {
        "answer": answer,
        "reason": noted(st.text_area, label, pad, f"reason {key}", max_chars=MAX_WORDS, height=68),
    }
    if claim.kind == "other_evidence" and answer == "accepted":
        label = "Among people with such a record, how many times as common is this in those who repay?"
        given["ratio"] = noted(st.number_input, label, pad, f"ratio {key}", None, min_value=0.01, step=0.1)
        if review and review.break_even:
            blocks.aside(f"Above {review.break_even:.2f}, it outweighs the model. 1 means that it tells nothing.")
    return given


def rescored(screen: Screen, review: Review) -> None:
    frozen = screen.case.snapshot
    st.header("On what is verified", anchor=False)
    waiting = len(screen.case.answered(None, "proof_requested")) if screen.case.is_open else 0
    blocks.banner(
        "yes" if review.advice == "overturn" else "maybe" if review.advice == "judge" or waiting else "no",
        ("So far: " if waiting else "") + ADVICE[review.advice],
        f"Claims that are not accepted or rejected yet count for nothing: {waiting}." if waiting else "",
        f"Scored by the model that decided (“{frozen.model_name}”, {frozen.decision.model}), at its threshold.",
    )
    scores = {"The model, on the record": frozen.decision, "If every correction is true": frozen.corrected}
    shown = {name: score for name, score in scores.items() if score}
    shown |= {"As verified": review.decision} if frozen.corrected else {}
    show(score_bars(shown), " ".join(f"{name}: {phrases.by_model(score)}" for name, score in shown.items()))
    with st.expander("The findings, as the applicant would read them", expanded=review.advice != "uphold"):
        for finding in review.verdict.findings:
            findings.finding_card(finding, review.verdict)
        missing = [f"Not checked: {name.lower()}." for name in review.verdict.missing]
        blocks.bullets([*filter(None, [review.verdict.close_call]), *review.verdict.notes, *missing])


def decision(screen: Screen, review: Review) -> None:
    st.header("Your decision", anchor=False)
    case, pad = screen.case, screen.pad
    if case.answered(None, "proof_requested"):
        blocks.say("Accept or reject every claim, and then decide here.")
        return
    options: dict[str, Any] = {"options": list(_OUTCOMES), "format_func": _OUTCOMES.get}
    outcome = noted(st.segmented_control, "Outcome", pad, "outcome", None, **options)
    if review.is_opposed_by(outcome):
        blocks.banner("maybe", "This goes against the advice.", "You may do that. It is recorded with your reasons.")
    if outcome is None:
        return
    # Each outcome has its own reasons, so that a change of mind cannot carry one's words into the other's letter.
    label, earlier = "Your reasons, for the applicant", pad.get("reasons")
    reasons = noted(st.text_area, label, pad, f"reasons {outcome}", max_chars=MAX_WORDS)
    if earlier:
        case_facts.quote("Reasons that you wrote earlier", earlier)
    if pad.get("drafted") != outcome:
        st.button("Draft the letter", type="primary", on_click=pad.put, args=["drafted", outcome])
        return
    with refusing("No letter was drafted."):
        case_facts.quote("The letter", casework.draft(screen.desk, case.reference, outcome, reasons).letter)
        blocks.aside("It follows your reasons and answers. The PDF adds your name, where to go next and the data used.")
        if st.button("Issue the letter and close the case", type="primary"):
            screen.save(casework.decide, outcome, reasons, clear=("",))


def replies(screen: Screen) -> None:
    for place, round_ in enumerate(screen.case.rounds):
        if reply := round_.reply:
            advice = " It went against the advice of Contest." if reply.against_advice else ""
            by = f"Decided by {reply.by.name} on {day(reply.on)}.{advice}"
            first = "First reply: " if screen.case.is_appeal and not place else ""
            blocks.banner("info", first + outcome_in_words(reply.outcome), reply.reasons, by)
