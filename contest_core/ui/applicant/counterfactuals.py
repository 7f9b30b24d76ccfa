"""The nearest records with the other decision, as before and after."""

import streamlit as st

from contest_core.advice.advice import Advice, AdviceKind
from contest_core.explainers.counterfactual import Counterfactual
from contest_core.inquiry import counselling
from contest_core.inquiry.account import Account
from contest_core.inquiry.statuses import AdviceStatus
from contest_core.journey.journey import Journey
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.rules import Continuity
from contest_core.judging.verdict import phrases
from contest_core.ui import blocks, findings
from contest_core.ui.applicant import limits, steps
from contest_core.ui.blocks import tag
from contest_core.wording import Text


def panel(journey: Journey, account: Account) -> None:
    inquiry = account.inquiry
    st.header(Text("dashboard.panel.changes"), anchor=False)
    ways = _ways(account)
    limits.panel(journey, inquiry)
    _oddities(inquiry, ways)
    for tested in findings.own_rules(account, Continuity):
        findings.rule_result(tested, inquiry.schema)
    with blocks.workings("counterfactuals"):
        blocks.say(Text("explanations.counterfactual-workings"), " ", Text("verdict.steps"))
        blocks.say(Text("explanations.twin-workings"))


def _line(label: str, before: str, after: str) -> blocks.Markup:
    arrow = tag("span", "→", role="img", aria_label=Text("explanations.becomes"))
    change = tag("span", before, " ", arrow, " ", tag("strong", after))
    return tag("p", tag("span", label, kind="name"), change, kind="change")


def _card(inquiry: Inquiry, found: Counterfactual, title: str = "", note: str = "") -> None:
    schema = inquiry.schema
    record = inquiry.applicant.values
    lines = []
    if title:
        lines.append(tag("p", tag("strong", title)))
    for name, new in found.changes.items():
        field = schema[name]
        lines.append(_line(field.label, field.show(record[name], new), field.show(new)))
    changed = inquiry.subject.model.decide(schema.encode({**record, **found.changes}))
    before = Text(f"explanations.outcome.{inquiry.decision.outcome}")
    after = Text(f"explanations.outcome.{changed.outcome}")
    lines.append(_line(Text("explanations.decision"), before, after))
    if note:
        lines.append(tag("p", note, kind="aside"))
    st.html(tag("div", *lines, kind="card"))


def _ways(account: Account) -> list[Counterfactual]:
    """Draw the ways to the other decision, and give them."""
    if opening := counselling.opening(account):
        blocks.say(opening)
    if account.advice_status is AdviceStatus.FOUND:
        return _advice(account)
    return _other_ways(account.inquiry)


def _other_ways(inquiry: Inquiry) -> list[Counterfactual]:
    alternatives = inquiry.alternatives
    search = alternatives.of_any_kind
    ways = [found for found in search.found if alternatives.kind(found) != "contesting"]
    title = Text("dashboard.way.risk" if inquiry.decision.approved else "dashboard.way.other")
    for found in ways:
        _card(inquiry, found, title)
    if inquiry.decision.approved and not ways:
        blocks.say(Text("dashboard.no-way"))
    return ways


def _advice(account: Account) -> list[Counterfactual]:
    inquiry = account.inquiry
    blocks.say(Text("explanations.advice-caution"))
    if not steps.trained(inquiry.deployment, "rivals"):
        for found in inquiry.alternatives.feasible.found:
            _card(inquiry, found, note=counselling.what_it_takes(inquiry, found))
        return list(inquiry.alternatives.feasible.found)
    options = account.advice.options
    for way, advice in options:
        if way != "offer":
            _option(account, way, advice)
    if any(way == "lasting" for way, _ in options):
        blocks.aside(Text("advice.lasting-meaning"))
    if offer := dict(options).get("offer"):
        st.subheader(Text("advice.offer-heading"), anchor=False)
        _option(account, "offer", offer)
    return [advice.counterfactual for _, advice in options]


def _option(account: Account, way: AdviceKind, advice: Advice) -> None:
    inquiry = account.inquiry
    found = advice.counterfactual
    note = phrases.sentences(
        counselling.what_it_takes(inquiry, found),
        counselling.amounts(inquiry, found),
        Text(f"explanations.approve-too.{account.vote.kind}", hits=advice.rivals.hits, trials=advice.rivals.trials),
        phrases.typical(advice.typicality),
    )
    _card(inquiry, found, Text(f"dashboard.way.{way}"), note)


def _oddities(inquiry: Inquiry, ways: list[Counterfactual]) -> None:
    alternatives = inquiry.alternatives
    schema = inquiry.schema
    faults = alternatives.apart_from(alternatives.faults, ways)
    if not (faults or alternatives.protected_flips or alternatives.contradictions):
        return
    st.header(Text("explanations.faults-heading"), anchor=False)
    if faults:
        blocks.say(Text("explanations.faults"))
    for found in faults:
        _card(inquiry, found)
    for flip in alternatives.protected_flips:
        headline = phrases.protected_flip(schema, inquiry.applicant.values, flip.changes)
        blocks.banner("maybe", headline, Text("explanations.equal-treatment"))
    for pair in alternatives.contradictions:
        blocks.say(phrases.contradiction(schema, pair.field, pair.up.changes, pair.down.changes))
