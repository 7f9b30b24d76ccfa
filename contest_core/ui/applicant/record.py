"""The decision, its main reasons, and the record behind it."""

import streamlit as st

from contest_core.inquiry.inquiry import Inquiry
from contest_core.ui import blocks
from contest_core.ui.charts import decision as charts
from contest_core.ui.charts.base import show
from contest_core.verdict import phrases

_REASONS = 6


def outcome(inquiry: Inquiry) -> None:
    decision = inquiry.decision
    meaning = (
        "The score is the model's estimate, from 0 to 1, that the loan will be repaid. The threshold is the score that "
        "the lender wants to see passed."
    )
    if inquiry.lacking:
        blocks.banner("maybe", *inquiry.lacking)
    if inquiry.mismatch:
        blocks.say(phrases.by_model(decision), " ", meaning)
    elif decision.approved:
        blocks.banner(
            "approved", phrases.decided(decision), "There is nothing to contest, but you can still explore.", meaning
        )
    else:
        blocks.banner("refused", phrases.decided(decision), meaning)
    show(
        charts.score_bars({"By the model" if inquiry.mismatch else "Your score": decision}), phrases.by_model(decision)
    )
    if inquiry.memorised:
        blocks.banner("info", "This is a training row.", phrases.MEMORISED)


def main_reasons(inquiry: Inquiry) -> None:
    st.header("The model's main reasons" if inquiry.mismatch else "The main reasons", anchor=False)
    reasons, approved = inquiry.explanations.reasons, inquiry.decision.approved
    largest = sorted(reasons.effects, key=lambda reason: -abs(reason.effect))[:_REASONS]
    shown = sorted((r for r in largest if abs(r.effect) >= 0.005), key=lambda r: r.effect, reverse=approved)
    leading = {reason.field: reason.value for reason in shown[:3] if (reason.effect > 0) == approved}
    if not leading:
        blocks.say(f"No entry counted much {'for' if approved else 'against'} you. The threshold decided it.")
        return
    finding = f"What counted most {'for' if approved else 'against'} you: {phrases.values(inquiry.schema, leading)}."
    blocks.say(finding)
    show(charts.reason_bars(inquiry.schema, shown), finding)
    with blocks.workings("reasons"):
        blocks.say(
            f"An average past borrower scores {reasons.average:.2f}. Each bar is that entry's share of the gap between "
            "this and your score: its Shapley value, estimated by turning past borrowers' records into yours, one "
            "entry at a time in random order. It describes the model, and not what causes repayment."
        )


def record(inquiry: Inquiry) -> None:
    values, used, unseen = inquiry.applicant.values, inquiry.deployment.fields, inquiry.unseen

    def rows(names: list[str]) -> list[tuple[object, object]]:
        lines: list[tuple[object, object]] = []
        for field in (inquiry.schema[name] for name in names):
            shown = field.show(values[field.name]) if field.name in values else "not given"
            marks = [blocks.chip("never seen in training", "warn")] if field.name in unseen else []
            marks += [blocks.chip("protected")] if field.protected else []
            marks += [blocks.chip("can be new evidence")] if field.name in inquiry.deployment.spec.evidence else []
            lines.append((field.label, blocks.tag("span", shown, " ", *marks)))
        return lines

    st.header("What the model used", anchor=False)
    blocks.table(["Entry", "In your record"], rows(list(used)))
    st.header("What it did not use", anchor=False)
    if unused := [name for name in inquiry.schema.names if name not in used]:
        blocks.table(["Entry", "In your record"], rows(unused))
    else:
        blocks.say("This model was shown every entry in the record, and nothing else about you.")
    if any(field.protected for field in inquiry.schema.fields):
        blocks.aside("A protected entry is one for which the law limits unequal treatment.")
    about = inquiry.deployment.dataset.about
    with st.expander("Limits of this data"):
        notes = [f"{field.label}: {field.note}" for field in inquiry.schema.fields if field.note]
        blocks.bullets(filter(None, [about.credit, about.caveat, *notes]))
