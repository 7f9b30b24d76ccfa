"""The anchor, and its overlap with each reason rule."""

from typing import get_args

import streamlit as st

from contest_core.drawing.charts import explanations as charts
from contest_core.explainers.anchors import Anchor, Engine, SamplerName, with_alibi
from contest_core.inquiry.account import Account
from contest_core.journey.editing import Editing
from contest_core.journey.journey import Journey
from contest_core.judging.grounds import reason
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.grounds.reason import ReasonCheck
from contest_core.judging.rules import ReasonRule
from contest_core.ui import blocks, findings
from contest_core.ui.blocks import show
from contest_core.ui.inputs import bound
from contest_core.wording import Text, worded


def panel(journey: Journey, account: Account) -> None:
    inquiry = account.inquiry
    st.header(Text("dashboard.panel.anchor"), anchor=False)
    with st.spinner(Text("explanations.anchor-searching")):
        short = inquiry.explanations.short_anchor
        whole = inquiry.explanations.anchor
    _pattern(inquiry, short)
    if not short.eligible:
        blocks.say(Text("dashboard.uncertified"))
    if whole.eligible and not short.eligible:
        blocks.say(Text("explanations.whole-is-longer", n=len(whole.conditions)))
    blocks.aside(Text("explanations.anchor-meaning"))
    if whole.conditions:
        with st.expander(Text("explanations.whole-anchor", n=len(whole.conditions)), key="whole-anchor"):
            _whole(inquiry)
    for tested in findings.own_rules(account, ReasonRule):
        findings.rule_result(tested, inquiry.schema)
        if isinstance(tested.rule, ReasonRule):
            _overlap(reason.check(inquiry.explanations, tested.rule), tested.number)


def _pattern(inquiry: Inquiry, anchor: Anchor) -> Text:
    """Draw its conditions, and give the sentence that leads them."""
    hits = int(100 * anchor.agreement.precision)
    group = inquiry.decision.group
    if anchor.conditions:
        lead = Text(f"dashboard.anchor.{group}.{anchor.sampler}", hits=hits)
    else:
        lead = Text(f"dashboard.no-anchor.{group}.{anchor.sampler}", hits=hits)
    blocks.say(lead)
    blocks.bullets([condition.words(inquiry.schema) for condition in anchor.conditions], numbered=True)
    return lead


def _whole(inquiry: Inquiry) -> None:
    anchor = inquiry.explanations.anchor
    lead = _pattern(inquiry, anchor)
    labels: list[str] = [Text("explanations.no-condition")]
    for number, condition in enumerate(anchor.conditions, 1):
        labels.append(f"{number}. {worded(inquiry.schema[condition.field].label)}")
    agreements = [agreement for agreement, _ in inquiry.explanations.anchor_steps]
    show(charts.anchor_steps(labels, agreements, anchor.target), lead)
    blocks.say(Text(f"explanations.coverage.{anchor.sampler}", share=anchor.coverage))
    if anchor.agreement.samples:
        blocks.aside(Text("explanations.at-least", low=anchor.agreement.low))


def _overlap(check: ReasonCheck, number: int) -> None:
    if check.counts:
        words = Text("explanations.groups", **vars(check.counts))
        blocks.say(words)
        show(charts.overlap_bars(check.counts), words, key=f"overlap-{number}")
    else:
        blocks.say(Text("explanations.groups-too-small"))
    with blocks.workings(f"overlap-{number}"):
        blocks.say(Text("explanations.overlap", overlap=check.overlap, delta=check.delta))


def workings(journey: Journey, inquiry: Inquiry) -> None:
    options = inquiry.options
    save = Editing(journey).set_options
    installed = with_alibi.is_installed()
    samplers = {name: Text(f"explanations.anchor.sampler.{name}") for name in get_args(SamplerName)}
    engines = {name: Text(f"explanations.anchor.engine.{name}") for name in get_args(Engine)}
    with blocks.workings("anchor"):
        blocks.say(Text("explanations.anchor-workings"))
        label = Text("explanations.anchor.sampler")
        bound(st.radio, label, "sampler", options.sampler, lambda name: save(sampler=name), options=samplers)
        label = Text("explanations.anchor.engine")
        menu = {"options": engines, "disabled": not installed}
        bound(st.radio, label, "engine", options.anchors, lambda name: save(anchors=name), **menu)
        if not installed:
            blocks.aside(Text("explainers.install-alibi"))
        label = Text("explanations.seed")
        bound(st.number_input, label, "seed", options.seed, lambda seed: save(seed=seed), min_value=0, step=1)
