"""The record line by line, with a claim beside each entry that is marked as wrong."""

from functools import partial

import streamlit as st

from contest_core.drawing.charts.decision import score_bars
from contest_core.inquiry.account import Account
from contest_core.inquiry.statuses import GroundStatus
from contest_core.journey.editing import Editing
from contest_core.journey.journey import Journey
from contest_core.judging.evidence.corrections import CorrectedEntry
from contest_core.judging.grounds import correction
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.verdict import phrases
from contest_core.models import Decider, Outcome
from contest_core.schema import Field
from contest_core.ui import blocks
from contest_core.ui.blocks import chip, show, tag
from contest_core.ui.inputs import BLANK, as_text, value_input
from contest_core.wording import Text


def result(account: Account) -> None:
    inquiry = account.inquiry
    corrected = inquiry.if_true.corrected
    ground = account.ground("correction")
    status = ground.status
    headline = Text(f"claims.corrected.{corrected.after.outcome}")
    if not corrected.corrections:
        blocks.banner("info", Text("claims.anything-wrong"), Text("claims.how-to-correct"))
        return
    if status is GroundStatus.FOR_OFFICER:
        blocks.banner("info", Text("claims.officer-weighs-corrections"), correction.note(corrected, True))
    elif status not in (GroundStatus.FOUND, GroundStatus.IF_PROVEN) or not (finding := ground.finding):
        same = corrected.after.outcome == corrected.before.outcome
        title = Text("claims.corrected-same") if same else phrases.decided(corrected.after)
        blocks.banner("no" if same else "maybe", title, correction.note(corrected))
    elif account.outcome is Outcome.APPROVED:
        blocks.banner("maybe", headline, finding.summary)
    elif status is GroundStatus.FOUND:
        blocks.banner("yes", headline, finding.summary, Text("claims.accepted-ground"))
    else:
        proof = Text("claims.ground-if-proven", proof=correction.proof(inquiry.schema, corrected))
        blocks.banner("yes", headline, finding.summary, proof, correction.unseen(inquiry.schema, corrected))
    chart = score_bars({Text("claims.as-recorded"): corrected.before, Text("claims.as-claimed"): corrected.after})
    before = phrases.by_model(corrected.before)
    after = phrases.by_model(corrected.after)
    show(chart, Text("claims.both-scores", before=before, after=after))


def check_first(inquiry: Inquiry) -> None:
    if inquiry.check_first and inquiry.decider is not Decider.LENDER:
        st.header(Text("advice.check-first"), anchor=False)
        blocks.say(Text("advice.check-meaning"))
        lines = [(inquiry.schema[suspect.field].label, suspect.document) for suspect in inquiry.check_first[:3]]
        blocks.table([Text("journey.entry"), Text("advice.would-prove")], lines, even=True)


def entry(journey: Journey, inquiry: Inquiry, field: Field) -> None:
    name = field.name
    disputed = field.name in journey.personal.disputed
    recorded = (
        field.show(inquiry.applicant.values[name]) if name in inquiry.applicant.values else Text("journey.not-given")
    )
    with st.container(border=disputed, key=f"entry-{name}"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            value = tag("span", Text("claims.recorded") if disputed else "", " ", tag("strong", recorded))
            blocks.say(tag("span", field.label, kind="name"), value, kind="change")
            if field.formula:
                blocks.aside(phrases.worked_out(inquiry.schema, field))
            elif disputed:
                label = blocks.about(Text("claims.revert"), field.label)
                st.button(
                    label, key=f"revert-{name}", icon=":material/undo:", on_click=Editing(journey).revert, args=[name]
                )
            else:
                label = blocks.about(Text("claims.this-is-wrong"), field.label)
                st.button(label, key=f"wrong-{name}", on_click=Editing(journey).dispute, args=[name])
        if disputed:
            claimed = journey.personal.claims.corrections
            text = BLANK if claimed.get(name, "") is None else as_text(claimed.get(name))
            label = Text("claims.your-claim", label=field.label)
            empty = Text("claims.choose-true-value")
            value_input(field, label, f"claim-{name}", text, partial(_save, journey, field), empty=empty)
            if correction := next((c for c in inquiry.if_true.corrected.corrections if c.field == name), None):
                _effect(inquiry, correction)


def _save(journey: Journey, field: Field, text: str | None) -> None:
    """An emptied box takes the claim back."""
    if text:
        Editing(journey).correct(field.name, text)
    else:
        Editing(journey).revert(field.name)
        Editing(journey).dispute(field.name)


def _effect(inquiry: Inquiry, correction: CorrectedEntry) -> None:
    if not correction.used:
        offerable = correction.field in inquiry.deployment.spec.evidence
        blocks.aside(Text("claims.unused"), " ", Text("claims.offer-it") if offerable else "")
        return
    corrected = inquiry.if_true.corrected
    mark = [chip(Text("claims.decisive"), "good")] if correction.decisive else []
    mark += [chip(Text("claims.enough-alone"), "good")] if (correction.field,) in corrected.smallest_sets else []
    mark += [chip(Text("journey.unseen"), "warn")] if correction.unseen else []
    before = phrases.score_of(corrected.before)
    after = phrases.score_of(corrected.after)
    total = Text(f"claims.all.{corrected.after.outcome}", before=before, after=after)
    blocks.say(*mark, phrases.effect_alone(corrected.before, correction.effect), " ", total)
