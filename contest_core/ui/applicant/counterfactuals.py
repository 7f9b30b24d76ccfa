"""The nearest records with the other decision, as before and after."""

from typing import assert_never

import streamlit as st

from contest_core.advice.lasting import years_to_wait
from contest_core.explainers.counterfactual import Counterfactual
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
    status = account.advice_status
    match status:
        case AdviceStatus.FOUND:
            return _advice(account)
        case AdviceStatus.NOT_NEEDED:
            pass
        case AdviceStatus.WITH_MORE_CHANGES:
            blocks.say(Text("advice.with-more-changes", most=account.inquiry.options.max_changes))
        case AdviceStatus.NONE_EXISTS:
            blocks.say(Text("advice.no-recourse"))
        case AdviceStatus.UNSETTLED:
            blocks.say(Text("explanations.no-advice"))
        case _:
            assert_never(status)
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
            _card(inquiry, found)
        return list(inquiry.alternatives.feasible.found)
    drawn: list[Counterfactual] = []
    for way, advice in account.advice.options:
        found = advice.counterfactual
        if any(found.changes == other.changes for other in drawn):
            continue
        rivals = advice.rivals
        votes = Text(f"explanations.approve-too.{account.vote.kind}", hits=rivals.hits, trials=rivals.trials)
        years = float(years_to_wait(inquiry.subject, found.point(inquiry.subject)))
        costs = phrases.costs(inquiry.schema, inquiry.applicant.values, found.changes, years)
        note = phrases.sentences(costs, votes, phrases.typical(advice.typicality))
        _card(inquiry, found, Text(f"dashboard.way.{way}"), note)
        drawn.append(found)
    lasts = any(way == "lasting" for way, _ in account.advice.options)
    blocks.aside(Text("advice.lasting-meaning" if lasts else "advice.none-lasts"))
    return drawn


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
