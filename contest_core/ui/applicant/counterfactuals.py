"""The nearest records with the other decision, as before and after."""

from functools import partial
from typing import assert_never

import streamlit as st

from contest_core.advice.lasting import years_to_wait
from contest_core.explainers.counterfactual import Counterfactual, Limit
from contest_core.inquiry.account import Account
from contest_core.inquiry.statuses import AdviceStatus
from contest_core.journey.editing import Editing
from contest_core.journey.journey import Journey
from contest_core.judging.grounds import continuity
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.rules import Continuity
from contest_core.judging.verdict import phrases
from contest_core.schema import Field
from contest_core.ui import blocks, findings
from contest_core.ui.applicant import steps
from contest_core.ui.blocks import chip, tag
from contest_core.ui.inputs import as_text, bound, value_input
from contest_core.wording import Text, worded


def panel(journey: Journey, account: Account) -> None:
    inquiry = account.inquiry
    _twins(account)
    _advice(account)
    _faults(inquiry)
    _limits(journey, inquiry)
    with blocks.workings("counterfactuals"):
        blocks.say(Text("verdict.steps"), " ", Text("explanations.counterfactual-workings"))
        blocks.say(Text("explanations.twin-workings"))
        blocks.bullets(rule.words(inquiry.schema) for rule in inquiry.claims.rules if isinstance(rule, Continuity))
        blocks.say(Text("explanations.nearest-of-any-kind"))
        search = inquiry.alternatives.of_any_kind
        for found in search.found:
            kind = chip(Text(f"explanations.kind.{inquiry.alternatives.kind(found)}"))
            score = phrases.score_of(inquiry.decision, found.probability_good)
            _card(inquiry, found, kind, note=Text("explanations.distance", distance=found.distance, score=score))
        if not search.found:
            blocks.say(Text(f"verdict.search.{search.outcome}"))


def _card(inquiry: Inquiry, found: Counterfactual, *marks: blocks.Markup, note: str = "") -> None:
    def line(label: str, before: str, after: str) -> blocks.Markup:
        arrow = tag("span", "→", role="img", aria_label=Text("explanations.becomes"))
        change = tag("span", before, " ", arrow, " ", tag("strong", after))
        return tag("p", tag("span", label, kind="name"), change, kind="change")

    schema = inquiry.schema
    decision = inquiry.decision
    lines = [
        line(schema[n].label, schema[n].show(inquiry.applicant.values[n], v), schema[n].show(v))
        for n, v in found.changes.items()
    ]
    point = schema.encode({**inquiry.applicant.values, **found.changes})
    before, after = (Text(f"explanations.outcome.{d.outcome}") for d in (decision, inquiry.subject.model.decide(point)))
    lines.append(line(Text("explanations.decision"), before, after))
    badges = [*marks, *([chip(Text("explanations.proven-nearest"))] if found.proven_nearest else [])]
    st.html(tag("div", tag("p", *badges), *lines, tag("p", note, kind="aside") if note else "", kind="card"))


def _twins(account: Account) -> None:
    st.header(Text("explanations.twin-heading"), anchor=False)
    inquiry = account.inquiry
    rules = [(tested, tested.rule) for tested in account.rules if isinstance(tested.rule, Continuity)]
    for tested, rule in rules:
        findings.rule_result(tested, inquiry.schema)
        if tested.finding and (twin := continuity.check(inquiry.explanations, rule).twin):
            _card(inquiry, twin)
    if not rules:
        blocks.say(Text("explanations.no-continuity-rule"))


def _advice(account: Account) -> None:
    status = account.advice_status
    if status is AdviceStatus.NOT_NEEDED:
        return
    st.header(Text("explanations.advice-heading"), anchor=False)
    match status:
        case AdviceStatus.FOUND:
            _options(account)
        case AdviceStatus.WITH_MORE_CHANGES:
            blocks.say(Text("advice.with-more-changes", most=account.inquiry.options.max_changes))
        case AdviceStatus.NONE_EXISTS:
            blocks.say(Text("advice.no-recourse"))
        case AdviceStatus.UNSETTLED:
            blocks.say(Text("explanations.no-advice", not_found=Text("verdict.search.stopped")))
        case _:
            assert_never(status)


def _options(account: Account) -> None:
    inquiry = account.inquiry
    blocks.say(Text("explanations.advice-caution"))
    if not steps.trained(inquiry.deployment, "rivals"):
        for found in inquiry.alternatives.feasible.found:
            _card(inquiry, found)
        return
    for way, advice in account.advice.options:
        found = advice.counterfactual
        rivals = advice.rivals
        votes = Text(f"explanations.approve-too.{account.vote.kind}", hits=rivals.hits, trials=rivals.trials)
        years = float(years_to_wait(inquiry.subject, found.point(inquiry.subject)))
        costs = phrases.costs(inquiry.schema, inquiry.applicant.values, found.changes, years)
        mark = chip(Text(f"advice.way.{way}"), "good" if way == "lasting" else "")
        _card(inquiry, found, mark, note=phrases.sentences(costs, votes, phrases.typical(advice.typicality)))
    lasts = any(way == "lasting" for way, _ in account.advice.options)
    blocks.aside(Text("advice.lasting-meaning" if lasts else "advice.none-lasts"))


def _faults(inquiry: Inquiry) -> None:
    st.header(Text("explanations.faults-heading"), anchor=False)
    alternatives = inquiry.alternatives
    schema = inquiry.schema
    faults = alternatives.faults
    if faults:
        blocks.say(Text("explanations.faults"))
    else:
        blocks.say(Text("explanations.no-faults", not_found=Text(f"verdict.search.{alternatives.contesting.outcome}")))
    for found in faults:
        _card(inquiry, found, chip(Text("explanations.not-advice"), "warn"))
    for flip in alternatives.protected_flips:
        caution = Text("explanations.equal-treatment")
        blocks.banner("maybe", phrases.protected_flip(schema, inquiry.applicant.values, flip.changes), caution)
    for pair in alternatives.contradictions:
        blocks.banner("info", phrases.contradiction(schema, pair.field, pair.up.changes, pair.down.changes))


def _limits(journey: Journey, inquiry: Inquiry) -> None:
    limits = journey.personal.limits
    labels = {name: inquiry.schema[name].label for name in inquiry.deployment.fields}
    with st.expander(Text("explanations.limits"), key="limits"):
        label = Text("explanations.most-changes")
        most = inquiry.options.max_changes
        ends = {"min_value": 1, "max_value": max(5, most)}
        bound(st.slider, label, "max-changes", most, lambda k: Editing(journey).set_options(max_changes=k), **ends)
        locked = [name for name in labels if limits.get(name, Limit()).locked]
        menu = {"options": labels, "placeholder": Text("explanations.nothing-locked")}
        bound(st.multiselect, Text("explanations.locks"), "locks", locked, Editing(journey).lock, **menu)
        free = [name for name in labels if inquiry.schema[name].has_order and name not in locked]
        label = Text("explanations.limited-entry")
        if name := st.selectbox(
            label,
            free,
            format_func=worded(labels).__getitem__,
            index=None,
            key="ranged",
            placeholder=Text("shell.choose"),
        ):
            _range(journey, inquiry.schema[name], limits.get(name, Limit()))
        ranged = [labels[n] for n, limit in limits.items() if n in labels and not limit.locked and limit != Limit()]
        if ranged:
            blocks.aside(Text("explanations.limited", labels=ranged))


def _range(journey: Journey, field: Field, limit: Limit) -> None:
    def save(part: str, text: str | None) -> None:
        Editing(journey).limit(field.name, **{part: text or None})

    *columns, last = st.columns(3)
    for column, end in zip(columns, ("minimum", "maximum"), strict=True):
        with column:
            label = Text(f"explanations.limit.{end}")
            key = f"{end}-{field.name}"
            text = as_text(getattr(limit, end))
            value_input(field, label, key, text, partial(save, end), empty=Text("explanations.no-limit"))
    ways = {way: Text(f"explanations.only.{way}", more=field.more, less=field.less) for way in ("up", "down")}
    menu = {"options": ways, "index": None, "placeholder": Text("explanations.either-way")}
    with last:
        label = Text("explanations.direction")
        key = f"direction-{field.name}"
        bound(st.selectbox, label, key, limit.direction, partial(save, "direction"), **menu)
