"""Reviewing a case: the claims, the result on what was verified, and the decision."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Final

import streamlit as st

from contest_core.cases import Review
from contest_core.cases.case import MAX_WORDS, ReplyOutcome
from contest_core.desk.casework import histories, officer_steps, todays_policy
from contest_core.desk.casework.notepad import Notepad
from contest_core.drawing.charts.decision import score_bars
from contest_core.inquiry.account import Account
from contest_core.inquiry.board import Board
from contest_core.judging.grounds import Claim
from contest_core.judging.verdict import phrases
from contest_core.models import Decision
from contest_core.schema import cells
from contest_core.ui import blocks, case_facts, findings, session
from contest_core.ui.blocks import show
from contest_core.ui.dashboard.hands import StaffHands
from contest_core.ui.dashboard.screen import draw
from contest_core.ui.inputs import noted, refusing
from contest_core.ui.officer import validating
from contest_core.ui.officer.case_screen import Screen
from contest_core.wording import Text

_ANSWERS: Final = ("accepted", "rejected", "proof_requested")
_OUTCOMES: Final = ("upheld", "overturned")
#: Among the effects of the single claims, the key of their joint effect.
_ALL_ACCEPTED = ""


def claims(screen: Screen, review: Review | None) -> None:
    st.header(Text("review.claims"), anchor=False)
    if not screen.case.claims:
        asked = Text("review.review-asked")
        if by := screen.case.opened_by:
            asked = Text("review.from-audit", name=by.name)
        blocks.say(Text("review.no-claim", origin=asked))
        return
    answers = {}
    case = screen.case
    effects: Mapping[str, Review] = {}
    if review and case.is_open:
        foresee = partial(officer_steps.effects, screen.desk, case.reference)
        effects = session.kept("effects", (case.reference, case.version), foresee)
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
        if now.break_even and not (now.verdict.mismatch or now.decision.approved):
            return Text("review.effect.ratio", ratio=now.break_even)
        return Text("review.effect.ruled" if now.decision.rules else "review.effect.judged")
    then = effects[claim.key]
    would = Text("review.would-still" if now.advice == then.advice == "overturn" else f"review.would.{then.advice}")
    said = [_effect_on_score(claim, now.decision, then.decision), would]
    if is_open and then.advice != "overturn" and effects[_ALL_ACCEPTED].advice == "overturn":
        said.append(Text("review.effect.together"))
    elif is_open and then.decision.outcome == "refused" and effects[_ALL_ACCEPTED].decision.referred:
        said.append(Text("review.effect.together-band"))
    return phrases.sentences(*said)


def _effect_on_score(claim: Claim, now: Decision, then: Decision) -> str:
    if claim.kind == "evidence":
        return Text("review.effect.evidence")
    if then.rules != now.rules:
        if then.rules:
            return phrases.by_model(then)
        return phrases.sentences(Text("review.effect.cleared"), phrases.by_model(then))
    before, after = phrases.two_scores(now, now.probability_good, then.probability_good)
    if now == then:
        return Text("review.effect.same", before=before, after=after)
    return Text("review.effect.score", before=before, after=after)


def _answer(screen: Screen, claim: Claim, review: Review | None) -> dict[str, Any] | None:
    pad = screen.pad
    key = f"{claim.key} "
    label = Text("review.change-answer" if claim.key in screen.case.round.rulings else "review.your-answer")
    answers = {code: Text(f"review.answer.{code}") for code in _ANSWERS}
    answer = noted(st.segmented_control, label, pad, f"answer {key}", None, options=answers)
    if answer is None:
        return None
    label = Text("review.proof-needed" if answer == "proof_requested" else "review.reason")
    given = {
        "answer": answer,
        "reason": noted(st.text_area, label, pad, f"reason {key}", max_chars=MAX_WORDS, height=68),
    }
    if answer == "rejected" and screen.history.has_promised(claim):
        blocks.aside(Text("review.takes-back"))
    if claim.kind == "other_evidence" and answer == "accepted":
        given["ratio"] = _ratio(pad, f"ratio {key}")
        blocks.aside(Text("review.ratio-example"))
        if review and review.break_even:
            blocks.aside(Text("review.break-even", break_even=review.break_even))
    return given


def _ratio(pad: Notepad, key: str) -> float | None:
    """A text box, since a number box can drop a decimal comma and so make 12 of 1,2."""
    typed = cells.as_text(noted(st.text_input, Text("review.ratio"), pad, key, max_chars=20))
    meant = set(cells.readings(typed, ".,").values())
    if len(meant) == 1 and (ratio := meant.pop()) > 0:
        return ratio
    if typed:
        blocks.banner("error", Text("review.ratio-unclear"))
    return None


def rescored(screen: Screen, review: Review) -> None:
    frozen = screen.case.snapshot
    st.header(Text("review.verified-heading"), anchor=False)
    waiting = 0
    if screen.case.is_open:
        waiting = len(screen.case.answered(None, "proof_requested"))
    tone: blocks.Tone = "no"
    if review.advice == "overturn":
        tone = "yes"
    elif review.advice == "judge" or waiting:
        tone = "maybe"
    advice = Text(f"cases.advice.{review.advice}")
    lines = [advice]
    if waiting:
        lines = [Text("review.so-far", advice=advice), Text("review.waiting", waiting=waiting)]
    if review.advice == "judge" and review.decision.referred:
        lines.append(Text("review.in-band"))
    blocks.banner(tone, *lines, Text("review.scored-by", name=frozen.model_name, fingerprint=frozen.decision.model))
    if review.decision.approved and (reasons := todays_policy.refusals(screen.desk, screen.case.reference)):
        blocks.banner("maybe", Text("review.refused-today"), *reasons, Text("review.refused-today-meaning"))
    scores = {Text("review.on-the-record"): frozen.decision, Text("review.if-corrected"): frozen.corrected}
    shown: dict[str, Decision] = {name: score for name, score in scores.items() if score}
    if frozen.corrected:
        shown[Text("review.as-verified")] = review.decision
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
    if any(pad.get(f"answer {claim.key} ") for claim in case.claims):
        blocks.say(Text("review.save-first"))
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
            done = tuple(key for key in pad.all() if key != "note")  # a message that was never sent stays in view
            screen.save(officer_steps.decide, outcome, reasons, clear=done)


def _outcome(screen: Screen) -> ReplyOutcome | None:
    if screen.history.overturned_in:
        blocks.say(Text("review.cannot-uphold"))
        return "overturned"
    outcomes = {code: Text(f"review.outcome.{code}") for code in _OUTCOMES}
    chosen: ReplyOutcome | None = noted(
        st.segmented_control, Text("review.outcome-label"), screen.pad, "outcome", None, options=outcomes
    )
    return chosen


def replies(screen: Screen) -> None:
    replaced = screen.history.replaced_by(screen.case)
    case_facts.replaced(screen.history, screen.case)
    for place, round_ in enumerate(screen.case.rounds):
        if reply := round_.reply:
            by = Text("review.decided", name=reply.by.name, on=reply.on)
            if reply.against_advice:
                by = Text("review.decided-against-advice", name=reply.by.name, on=reply.on)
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
    hands = session.kept("trying", case.reference, lambda: StaffHands(account.inquiry))
    board = st.session_state.get("case board")
    if not (board and board.account is account and board.what_ifs == hands.what_ifs):
        st.session_state["case board"] = board = Board(account, hands.what_ifs, board)
    draw(board, hands)
