"""Evidence that the model never saw: the measured kind, and the judged kind."""

from functools import partial

import streamlit as st

from contest_core.drawing.charts.decision import evidence_shift
from contest_core.inquiry.account import Account
from contest_core.inquiry.request import MAX_TEXT
from contest_core.inquiry.statuses import GroundStatus
from contest_core.journey.editing import Editing
from contest_core.journey.journey import Journey
from contest_core.judging.evidence.overruling import NEEDED_SHARE, break_even_ratio
from contest_core.judging.grounds import overruling
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.models import Decider, Outcome
from contest_core.ui import blocks
from contest_core.ui.applicant import steps
from contest_core.ui.blocks import show
from contest_core.ui.inputs import as_text, bound, value_input
from contest_core.wording import Text


def offer(journey: Journey, name: str) -> None:
    field = journey.schema[name]
    text = as_text(journey.personal.claims.evidence.get(name))
    save = partial(Editing(journey).offer, name)
    value_input(field, field.label, f"evidence-{name}", text, save, empty=Text("claims.not-offered"))


def describe(journey: Journey) -> None:
    label = Text("claims.judged-question")
    text = "".join(journey.personal.claims.other_evidence)
    bound(st.text_area, label, "other-evidence", text, Editing(journey).describe_evidence, max_chars=MAX_TEXT)


def measured(journey: Journey, account: Account) -> None:
    inquiry = account.inquiry
    if not inquiry.deployment.spec.evidence:
        return
    st.header(Text("claims.measured-heading"), anchor=False)
    blocks.say(Text("claims.measured-invitation"))
    for name in inquiry.deployment.asked_for:
        offer(journey, name)
        if name in inquiry.applicant.values:
            blocks.aside(Text("claims.on-file", value=inquiry.schema[name].show(inquiry.applicant.values[name])))
    if inquiry.claims.evidence and steps.trained(inquiry.deployment, "retrained"):
        _result(account)


def _result(account: Account) -> None:
    inquiry = account.inquiry
    result = inquiry.if_true.measured
    if not result:
        return
    words = overruling.in_words(inquiry.schema, result)
    ground = account.measured_ground
    short = overruling.falls_short(inquiry.schema, result)
    if ground.void:
        blocks.banner("info", Text("claims.officer-weighs"), overruling.why_void(inquiry, ground.void))
        return
    if not ground.finding and overruling.is_needless(inquiry):
        blocks.banner("info", overruling.why_no_ground(inquiry, result), words)
    elif not ground.finding:
        blocks.banner("no", Text("claims.does-not-overrule"), short)
    elif account.outcome is Outcome.APPROVED and account.decider is Decider.PERSON:
        blocks.banner("info", ground.finding.summary)
    elif account.outcome is Outcome.APPROVED:
        blocks.banner("maybe", Text("claims.against-approval"), ground.finding.summary)
    elif ground.status is GroundStatus.FALLS:
        blocks.banner("maybe", Text("claims.not-together"), short, ground.finding.summary)
    elif ground.status is GroundStatus.FOUND:
        blocks.banner("yes", Text("claims.accepted-ground"), ground.finding.summary)
    else:
        blocks.banner("yes", Text("claims.overrules"), words)
    if account.disclosure.figures:
        show(evidence_shift(result), words)
    if inquiry.if_true.moves and not result.corrected:
        blocks.aside(Text("claims.holds-with-corrections"))


def judged(journey: Journey, account: Account) -> None:
    st.header(Text("claims.judged-heading"), anchor=False)
    describe(journey)
    if account.may_dispute:
        blocks.say(Text("claims.officer-weighs-judged"))


def workings(account: Account) -> None:
    inquiry = account.inquiry
    with blocks.workings("evidence"):
        # The strength that is needed would give the score and the threshold away.
        if inquiry.decider is not Decider.LENDER and account.disclosure.figures:
            _strength_needed(inquiry)
        blocks.say(Text("claims.measured-workings", needed_share=NEEDED_SHARE))
        blocks.say(Text("claims.judged-workings"), " ", inquiry.deployment.dataset.about.caveat)


def _strength_needed(inquiry: Inquiry) -> None:
    blocks.say(Text("claims.how-strong", answer=overruling.strength_needed(inquiry)))
    ratio = break_even_ratio(overruling.judged_basis(inquiry))
    if ratio and 1.05 < ratio < 9:  # outside this, the example's two counts are equal, or near 100
        blocks.say(Text("claims.break-even-example", repaying=10 * ratio))
