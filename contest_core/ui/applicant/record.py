"""The decision, its main reasons, and the record behind it."""

import streamlit as st

from contest_core.cases.history import Standing
from contest_core.drawing.charts import decision as charts
from contest_core.explainers.reasons import largest_effects
from contest_core.inquiry.account import Account
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.verdict import phrases
from contest_core.models import Decider, Outcome
from contest_core.ui import blocks
from contest_core.ui.blocks import show
from contest_core.wording import Text

_BARS = 6
_TONES: dict[Outcome, blocks.Tone] = {
    Outcome.APPROVED: "approved",
    Outcome.REFERRED: "maybe",
    Outcome.REFUSED: "refused",
}


def outcome(account: Account) -> None:
    decision = account.decision
    meaning = Text("journey.points-meaning" if decision.scale else "journey.score-meaning")
    decided = phrases.what_was_decided(decision, account.outcome, account.decider)
    if account.lacking:
        blocks.banner("maybe", *account.lacking)
    if account.decider is Decider.LENDER:  # the page's heading says so
        blocks.say(phrases.by_model(decision), " ", meaning)
    elif account.standing is Standing.OVERTURNED:
        blocks.banner("info", Text("journey.first-decision", decided=decided), meaning)
    else:
        nothing = Text("journey.nothing-to-contest") if account.outcome is Outcome.APPROVED else ""
        blocks.banner(_TONES[account.outcome], decided, nothing, meaning)
    label = Text("journey.by-the-model" if account.decider is Decider.LENDER else "journey.your-score")
    show(charts.score_bars({label: decision}), phrases.by_model(decision))
    if account.training_row:
        blocks.banner("info", Text("journey.training-row"), phrases.memorised())


def main_reasons(account: Account) -> None:
    inquiry = account.inquiry
    decision = account.decision
    reasons = inquiry.explanations.reasons
    st.header(Text("journey.models-reasons" if account.decider is Decider.LENDER else "journey.reasons"), anchor=False)
    if decision.rules:
        blocks.bullets(blocks.tag("strong", rule.reason) for rule in decision.rules)
    if decision.by_rule_alone:
        blocks.say(Text("dashboard.rule-alone", n=len(decision.rules)))
        return
    if not account.reasons:
        blocks.say(phrases.no_main_reason(decision))
        return
    entries = phrases.values(inquiry.schema, {reason.field: reason.value for reason in account.reasons})
    finding = Text(
        "journey.most-for" if decision.outcome is Outcome.APPROVED else "journey.most-against", entries=entries
    )
    blocks.say(finding)
    others = [reason for reason in largest_effects(reasons.effects, _BARS) if reason not in account.reasons]
    bars = [*account.reasons, *others][:_BARS]
    show(charts.reason_bars(inquiry.schema, bars, 1 if decision.scale else 2), finding)
    if decision.outcome is not Outcome.APPROVED:
        lines = [
            (inquiry.schema[reason.field].label, Text(f"advice.alone.{inquiry.alternatives.alone(reason.field)}"))
            for reason in account.reasons
        ]
        blocks.table([Text("journey.entry"), Text("advice.can-you")], lines, even=True)
    if inquiry.decision.scale:
        blocks.aside(Text("journey.points-baseline", average=reasons.average))
        return
    with blocks.workings("reasons"):
        blocks.say(Text("journey.reasons-workings", average=reasons.average))


def record(inquiry: Inquiry) -> None:
    values = inquiry.applicant.values
    used = inquiry.deployment.used
    unseen = inquiry.unseen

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
