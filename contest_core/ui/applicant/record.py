"""The decision, its main reasons, and the record behind it."""

import streamlit as st

from contest_core.drawing.charts import decision as charts
from contest_core.grounds import correction
from contest_core.inquiry.inquiry import Inquiry
from contest_core.ui import blocks
from contest_core.ui.blocks import show
from contest_core.verdict import phrases
from contest_core.wording import Text

_REASONS = 6


def outcome(inquiry: Inquiry) -> None:
    decision = inquiry.decision
    meaning = Text("journey.points-meaning" if decision.scale else "journey.score-meaning")
    if lacking := correction.lacking(inquiry):
        blocks.banner("maybe", *lacking)
    if decision.referred and not inquiry.pending:
        who = Text("verdict.approved-by-person") if inquiry.approved else phrases.by_a_person()
        blocks.banner("approved" if inquiry.approved else "refused", who, phrases.by_model(decision), meaning)
    elif inquiry.mismatch:
        blocks.say(phrases.by_model(decision), " ", meaning)
    elif decision.approved:
        blocks.banner("approved", phrases.decided(decision), Text("journey.nothing-to-contest"), meaning)
    else:
        blocks.banner("maybe" if inquiry.pending else "refused", phrases.decided(decision), meaning)
    show(
        charts.score_bars({Text("journey.by-the-model" if inquiry.mismatch else "journey.your-score"): decision}),
        phrases.by_model(decision),
    )
    if inquiry.memorised:
        blocks.banner("info", Text("journey.training-row"), phrases.memorised())


def main_reasons(inquiry: Inquiry) -> None:
    st.header(Text("journey.models-reasons" if inquiry.mismatch else "journey.reasons"), anchor=False)
    reasons, approved = inquiry.explanations.reasons, inquiry.decision.approved
    if rules := inquiry.decision.rules:
        blocks.bullets(blocks.tag("strong", rule.reason) for rule in rules)
        if inquiry.decision.passes:
            blocks.say(Text("dashboard.rule-alone", n=len(rules)))
            return
    largest = sorted(reasons.effects, key=lambda reason: -abs(reason.effect))[:_REASONS]
    shown = sorted((r for r in largest if abs(r.effect) >= 0.005), key=lambda r: r.effect, reverse=approved)
    leading = {reason.field: reason.value for reason in shown[:3] if (reason.effect > 0) == approved}
    if not leading:
        blocks.say(Text("journey.nothing-for" if approved else "journey.nothing-against"))
        return
    finding = Text(
        "journey.most-for" if approved else "journey.most-against", entries=phrases.values(inquiry.schema, leading)
    )
    blocks.say(finding)
    show(charts.reason_bars(inquiry.schema, shown, 1 if inquiry.decision.scale else 2), finding)
    if not approved:
        lines = [
            (inquiry.schema[r.field].label, Text(f"advice.alone.{inquiry.alternatives.alone(r.field)}"))
            for r in shown
            if r.effect < 0
        ]
        blocks.table([Text("journey.entry"), Text("advice.can-you")], lines, even=True)
    if inquiry.decision.scale:
        blocks.aside(Text("journey.points-baseline", average=reasons.average))
        return
    with blocks.workings("reasons"):
        blocks.say(Text("journey.reasons-workings", average=reasons.average))


def record(inquiry: Inquiry) -> None:
    values, used, unseen = inquiry.applicant.values, inquiry.deployment.used, inquiry.unseen

    def rows(names: list[str]) -> list[tuple[object, object]]:
        lines: list[tuple[object, object]] = []
        for field in (inquiry.schema[name] for name in names):
            shown = field.show(values[field.name]) if field.name in values else Text("journey.not-given")
            marks = [blocks.chip(Text("journey.unseen"), "warn")] if field.name in unseen else []
            marks += (
                [blocks.tag("span", phrases.worked_out(inquiry.schema, field), kind="aside")] if field.formula else []
            )
            marks += [blocks.chip(Text("journey.protected"))] if field.protected else []
            marks += (
                [blocks.chip(Text("journey.can-be-evidence"))] if field.name in inquiry.deployment.spec.evidence else []
            )
            lines.append((field.label, blocks.tag("span", shown, " ", *marks)))
        return lines

    st.header(Text("journey.used"), anchor=False)
    blocks.table([Text("journey.entry"), Text("journey.in-your-record")], rows(list(used)))
    st.header(Text("journey.unused"), anchor=False)
    if unused := [name for name in inquiry.schema.names if name not in used]:
        blocks.table([Text("journey.entry"), Text("journey.in-your-record")], rows(unused))
    else:
        blocks.say(Text("journey.all-used"))
    if any(field.protected for field in inquiry.schema.fields):
        blocks.aside(Text("journey.protected-meaning"))
    about = inquiry.deployment.dataset.about
    with st.expander(Text("journey.data-limits")):
        notes = [
            Text("journey.field-note", label=field.label, note=field.note)
            for field in inquiry.schema.fields
            if field.note
        ]
        blocks.bullets(filter(None, [about.credit, about.caveat, *notes]))
