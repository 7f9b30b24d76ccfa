"""Reviewing a case: the claims, the result on what was verified, and the decision."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from contest_core.cases import Review
from contest_core.cases.case import MAX_WORDS, ReplyOutcome
from contest_core.desk.casework import histories, officer_steps
from contest_core.drawing.charts.decision import score_bars
from contest_core.inquiry.account import Account
from contest_core.inquiry.board import Board
from contest_core.judging.grounds import Claim
from contest_core.judging.verdict import phrases
from contest_core.models import Decision
from contest_core.ui import blocks, case_facts, findings, session
from contest_core.ui.blocks import show
from contest_core.ui.dashboard.hands import StaffHands
from contest_core.ui.dashboard.screen import draw
from contest_core.ui.inputs import noted, refusing
from contest_core.ui.officer import validating
from contest_core.ui.officer.case_screen import Screen
from contest_core.wording import Text

_ANSWERS = ("accepted", "rejected", "proof_requested")
_OUTCOMES = ("upheld", "overturned")


def claims(screen: Screen, review: Review | None) -> None:
    st.header(Text("review.claims"), anchor=False)
    if not screen.case.claims:
        by = screen.case.opened_by
        asked = Text("review.from-audit", name=by.name) if by else Text("review.review-asked")
        blocks.say(Text("review.no-claim", origin=asked))
        return
    answers = {}
    case = screen.case
    foresee = partial(officer_steps.effects, screen.desk, case.reference)
    effects = session.kept("effects", (case.reference, case.version), foresee) if review and case.is_open else {}
    for claim in screen.case.claims:
        with st.container(border=True, gap="xsmall", key=f"claim-card-{claim.key}"):
            case_facts.claim(case, claim)
            if review and case.is_open and claim not in case.answered("accepted"):
                blocks.say(
                    blocks.tag("strong", Text("review.if-accepted")),
                    " ",
                    _effect(claim, review, effects, is_open=claim in case.answered(None, "proof_requested")),
                    kind="effect",
                )
            if screen.may_work and (answer := _answer(screen, claim, review)):
                answers[claim.key] = answer
    if screen.may_work and st.button(Text("review.save-answers"), type="primary"):
        done = tuple(f"{part} {key} " for key in answers for part in ("answer", "reason", "ratio"))
        screen.save(officer_steps.rule, answers, clear=done)


def _effect(claim: Claim, now: Review, effects: Mapping[str, Review], *, is_open: bool) -> str:
    if claim.rule:
        return Text("review.effect.rule")
    if claim.key not in effects:
        weighed = now.break_even and not (now.verdict.mismatch or now.decision.approved)
        return Text("review.effect.ratio" if weighed else "review.effect.judged", ratio=now.break_even)
    then = effects[claim.key]
    before = phrases.score_of(now.decision)
    after = phrases.score_of(then.decision)
    score = Text(
        "review.effect.same" if now.decision == then.decision else "review.effect.score", before=before, after=after
    )
    if then.decision.rules != now.decision.rules:
        score = phrases.by_model(then.decision)
        score = score if then.decision.rules else phrases.sentences(Text("review.effect.cleared"), score)
    if claim.kind == "evidence":
        score = Text("review.effect.evidence")
    together = Text("review.effect.together") if is_open and then.advice != "overturn" == effects[""].advice else ""
    return phrases.sentences(score, Text(f"review.would.{then.advice}"), together)


def _answer(screen: Screen, claim: Claim, review: Review | None) -> dict[str, Any] | None:
    pad = screen.pad
    key = f"{claim.key} "
    label = Text("review.change-answer" if claim.key in screen.case.round.rulings else "review.your-answer")
    menu = {"options": _ANSWERS, "format_func": lambda code: Text(f"review.answer.{code}")}
    answer = noted(st.segmented_control, label, pad, f"answer {key}", None, **menu)
    if answer is None:
        return None
    label = Text("review.proof-needed" if answer == "proof_requested" else "review.reason")
    given = {
        "answer": answer,
        "reason": noted(st.text_area, label, pad, f"reason {key}", max_chars=MAX_WORDS, height=68),
    }
    if claim.kind == "other_evidence" and answer == "accepted":
        label = Text("review.ratio")
        given["ratio"] = noted(st.number_input, label, pad, f"ratio {key}", None, min_value=0.01, step=0.1)
        if review and review.break_even:
            blocks.aside(Text("review.break-even", break_even=review.break_even))
    return given


def rescored(screen: Screen, review: Review) -> None:
    frozen = screen.case.snapshot
    st.header(Text("review.verified-heading"), anchor=False)
    waiting = len(screen.case.answered(None, "proof_requested")) if screen.case.is_open else 0
    unsettled: blocks.Tone = "maybe" if review.advice == "judge" or waiting else "no"
    blocks.banner(
        "yes" if review.advice == "overturn" else unsettled,
        Text("review.so-far", advice=Text(f"cases.advice.{review.advice}"))
        if waiting
        else Text(f"cases.advice.{review.advice}"),
        Text("review.waiting", waiting=waiting) if waiting else "",
        Text("review.scored-by", name=frozen.model_name, fingerprint=frozen.decision.model),
    )
    scores = {Text("review.on-the-record"): frozen.decision, Text("review.if-corrected"): frozen.corrected}
    shown: dict[str, Decision] = {name: score for name, score in scores.items() if score}
    shown |= {Text("review.as-verified"): review.decision} if frozen.corrected else {}
    words = [Text("review.score", name=name, score=phrases.by_model(score)) for name, score in shown.items()]
    show(score_bars(shown), Text("common.sentences", parts=words))
    validating.beside_findings(screen.desk, screen.case, review.verdict)
    with st.expander(Text("review.findings"), expanded=review.advice != "uphold"):
        for finding in review.verdict.findings:
            findings.finding_card(finding, review.verdict)
        blocks.bullets(phrases.also_weighed(review.verdict))


def decision(screen: Screen, review: Review) -> None:
    st.header(Text("review.decision-heading"), anchor=False)
    case = screen.case
    pad = screen.pad
    if case.answered(None, "proof_requested"):
        blocks.say(Text("review.answer-first"))
        return
    outcome = _outcome(screen)
    if review.is_opposed_by(outcome):
        blocks.banner("maybe", Text("review.against-advice"), Text("review.against-advice-allowed"))
    if outcome is None:
        return
    # Each outcome has its own reasons, so that a change of mind cannot carry one's words into the other's letter.
    label = Text("review.reasons")
    earlier = pad.get("reasons")
    reasons = noted(st.text_area, label, pad, f"reasons {outcome}", max_chars=MAX_WORDS)
    if earlier:
        case_facts.quote(Text("review.earlier-reasons"), earlier)
    if pad.get("drafted") != outcome:
        st.button(Text("review.draft"), type="primary", on_click=pad.put, args=["drafted", outcome])
        return
    with refusing(Text("review.not-drafted")):
        case_facts.quote(
            Text("review.letter"), str(officer_steps.draft(screen.desk, case.reference, outcome, reasons).letter)
        )
        blocks.aside(Text("review.letter-meaning"))
        if st.button(Text("review.issue"), type="primary"):
            screen.save(officer_steps.decide, outcome, reasons, clear=("",))


def _outcome(screen: Screen) -> ReplyOutcome | None:
    if screen.history.overturned_in:
        blocks.say(Text("review.cannot-uphold"))
        return "overturned"
    menu = {"options": _OUTCOMES, "format_func": lambda code: Text(f"review.outcome.{code}")}
    chosen: ReplyOutcome | None = noted(
        st.segmented_control, Text("review.outcome-label"), screen.pad, "outcome", None, **menu
    )
    return chosen


def replies(screen: Screen) -> None:
    replaced = screen.history.replaced_by(screen.case)
    case_facts.replaced(screen.history, screen.case)
    for place, round_ in enumerate(screen.case.rounds):
        if reply := round_.reply:
            by = Text(
                "review.decided-against-advice" if reply.against_advice else "review.decided",
                name=reply.by.name,
                on=reply.on,
            )
            outcome = Text(f"cases.outcome.{reply.outcome}")
            if replaced:
                outcome = Text("review.replaced-reply", outcome=outcome)
            elif screen.case.is_appeal and not place:
                outcome = Text("review.first-reply", outcome=outcome)
            blocks.banner("info", outcome, reply.reasons, by)


def dashboard(screen: Screen) -> None:
    """The applicant's own screen, without the claims that were rejected."""
    desk = screen.desk
    case = screen.case
    history = histories.of_case(desk, case.reference)
    heard = partial(officer_steps.inquiry, desk, case.reference)
    account = session.kept("heard", (case.reference, history), lambda: Account(heard(), history))
    hands = session.kept("trying", case.reference, lambda: StaffHands(account.inquiry.schema))
    board = st.session_state.get("case board")
    if not (board and board.account is account and board.what_ifs == hands.what_ifs):
        st.session_state["case board"] = board = Board(account, hands.what_ifs, board)
    draw(board, hands)
