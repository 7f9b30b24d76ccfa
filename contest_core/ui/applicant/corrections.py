"""The record line by line, with a claim beside each entry that is marked as wrong."""

from functools import partial

import streamlit as st

from contest_core.evidence.corrections import Correction
from contest_core.inquiry.inquiry import Inquiry
from contest_core.inquiry.journey import Journey
from contest_core.schema import Field
from contest_core.ui import blocks
from contest_core.ui.blocks import chip, tag
from contest_core.ui.charts.base import show
from contest_core.ui.charts.decision import score_bars
from contest_core.ui.inputs import BLANK, as_text, value_input
from contest_core.verdict import grounds, phrases


def result(inquiry: Inquiry) -> None:
    corrected = inquiry.corrected
    if not corrected.corrections:
        blocks.banner(
            "info",
            "Is anything in your record wrong?",
            "Mark the entry and give its true value. Your record stays as it is: your claim is kept beside it.",
        )
        return
    if inquiry.mismatch:
        blocks.banner("info", "An officer has to weigh your corrections.", grounds.correction_note(corrected, True))
    elif finding := grounds.correction_finding(inquiry.schema, corrected, proven=False):
        if corrected.after.approved:
            blocks.banner(
                "yes",
                "With your corrections, you would be approved.",
                finding.summary,
                "This is a ground to overturn the decision, if you can prove it. "
                + grounds.proof(inquiry.schema, corrected),
                grounds.unseen(inquiry.schema, corrected),
            )
        else:
            blocks.banner("maybe", "With your corrections, you would be refused.", finding.summary)
    else:
        blocks.banner("no", "The decision would stay the same.", grounds.correction_note(corrected))
    chart = score_bars({"As recorded": corrected.before, "As you claim": corrected.after})
    show(chart, f"As recorded: {phrases.by_model(corrected.before)} As you claim: {phrases.by_model(corrected.after)}")


def entry(journey: Journey, inquiry: Inquiry, field: Field) -> None:
    name, disputed = field.name, field.name in journey.personal.disputed
    recorded = field.show(inquiry.applicant.values[name]) if name in inquiry.applicant.values else "not given"
    with st.container(border=disputed, key=f"entry-{name}"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            value = tag("span", "Recorded: " if disputed else "", tag("strong", recorded))
            blocks.say(tag("span", field.label, kind="name"), value, kind="change")
            if disputed:
                label = blocks.about("Revert", field.label)
                st.button(label, key=f"revert-{name}", icon=":material/undo:", on_click=journey.revert, args=[name])
            else:
                label = blocks.about("This is wrong", field.label)
                st.button(label, key=f"wrong-{name}", on_click=journey.dispute, args=[name])
        if disputed:
            claimed = journey.personal.corrections
            text = BLANK if claimed.get(name, "") is None else as_text(claimed.get(name))
            value_input(
                field,
                f"Your claim for {field.label.lower()}",
                f"claim-{name}",
                text,
                partial(_save, journey, field),
                empty="Choose the true value",
            )
            if correction := next((c for c in inquiry.corrected.corrections if c.field == name), None):
                _effect(inquiry, correction)


def _save(journey: Journey, field: Field, text: str | None) -> None:
    """An emptied box takes the claim back."""
    if text:
        journey.correct(field.name, text)
    else:
        journey.revert(field.name)
        journey.dispute(field.name)


def _effect(inquiry: Inquiry, correction: Correction) -> None:
    if not correction.used:
        offer = " You can offer it under New evidence." if correction.field in inquiry.deployment.spec.evidence else ""
        blocks.aside(f"The model does not use this entry, so the score stays the same.{offer}")
        return
    before, after, size = inquiry.corrected.before, inquiry.corrected.after, abs(correction.effect)
    amount = f"{size:.2f}" if size >= 0.005 else "less than 0.01"
    alone = (
        f"{'raises' if correction.effect > 0 else 'lowers'} the score by {amount}"
        if size
        else "does not move the score"
    )
    mark = [chip("decisive", "good")] if correction.decisive else []
    mark += [chip("enough alone", "good")] if (correction.field,) in inquiry.corrected.smallest_sets else []
    mark += [chip("never seen in training", "warn")] if correction.unseen else []
    total = (
        f"With all your corrections: {phrases.score_of(before)} → {phrases.score_of(after)}, "
        f"which the model would {phrases.verb(after.approved)}."
    )
    blocks.say(*mark, f"On its own, this {alone}. {total}")
