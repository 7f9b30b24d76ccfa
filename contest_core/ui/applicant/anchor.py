"""The anchor, and its overlap with each reason rule."""

import streamlit as st

from contest_core.drawing.charts import explanations as charts
from contest_core.explainers.anchors import with_alibi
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
    st.header(Text("explanations.anchor-heading"), anchor=False)
    with st.spinner(Text("explanations.anchor-searching")):
        anchor = inquiry.explanations.short_anchor
        whole = inquiry.explanations.anchor
    sampler = anchor.sampler
    share = anchor.agreement.precision
    outcome = inquiry.decision.group
    if not whole.eligible:
        shortfall = Text("explanations.anchor-falls-short", target=anchor.target)
        blocks.banner("info", Text("explanations.anchor-uncertified"), shortfall)
    elif not anchor.eligible:
        blocks.banner(
            "info",
            Text("explanations.short-uncertified"),
            Text("explanations.whole-is-longer", n=len(whole.conditions)),
        )
    if not anchor.conditions:
        headline = Text("explanations.no-condition-needed" if anchor.eligible else "explanations.no-condition-helps")
        blocks.say(headline, " ", Text(f"explanations.of-all.{outcome}.{sampler}", share=share))
    else:
        finding = Text(f"explanations.of-covered.{outcome}.{sampler}", share=share)
        least = Text("explanations.at-least", low=anchor.agreement.low) if anchor.agreement.samples else ""
        blocks.say(finding, " ", least)
        blocks.bullets([condition.words(inquiry.schema) for condition in anchor.conditions], numbered=True)
        blocks.say(Text(f"explanations.coverage.{sampler}", share=anchor.coverage))
    if whole.conditions:
        with st.expander(Text("explanations.whole-anchor", n=len(whole.conditions)), key="whole-anchor"):
            _whole(inquiry)
    rules = [tested for tested in account.rules if isinstance(tested.rule, ReasonRule)]
    for tested in rules:
        st.subheader(Text("explanations.against-your-rule"), anchor=False)
        findings.rule_result(tested, inquiry.schema)
        if isinstance(tested.rule, ReasonRule):
            _overlap(reason.check(inquiry.explanations, tested.rule), tested.number)
    if not rules:
        blocks.say(Text("explanations.no-reason-rule"))


def _whole(inquiry: Inquiry) -> None:
    anchor = inquiry.explanations.anchor
    schema = inquiry.schema
    share = anchor.agreement.precision
    blocks.say(finding := Text(f"explanations.of-covered.{inquiry.decision.group}.{anchor.sampler}", share=share))
    blocks.bullets([condition.words(schema) for condition in anchor.conditions], numbered=True)
    labels = [
        f"{number}. {worded(schema[condition.field].label)}" for number, condition in enumerate(anchor.conditions, 1)
    ]
    steps = [agreement for agreement, _ in inquiry.explanations.anchor_steps]
    show(charts.anchor_steps([Text("explanations.no-condition"), *labels], steps, anchor.target), finding)


def _overlap(check: ReasonCheck, number: int) -> None:
    words = Text("explanations.groups-too-small")
    if counts := check.counts:
        words = Text("explanations.groups", **vars(counts))
        show(charts.overlap_bars(counts), words, key=f"overlap-{number}")
    blocks.aside(words, " ", Text("explanations.overlap", overlap=check.overlap, delta=check.delta))


def workings(journey: Journey, inquiry: Inquiry) -> None:
    options = inquiry.options
    installed = with_alibi.is_installed()

    def choice(key: str, option: str, names: list[str], disabled: bool = False) -> None:
        menu = {name: Text(f"explanations.anchor.{key}.{name}") for name in names}
        look = {"options": names, "format_func": menu.get, "horizontal": True, "disabled": disabled}
        label = Text(f"explanations.anchor.{key}")
        value = getattr(options, option)
        bound(st.radio, label, key, value, lambda name: Editing(journey).set_options(**{option: name}), **look)

    with blocks.workings("anchor"):
        blocks.say(Text("explanations.anchor-workings"))
        choice("sampler", "sampler", ["local", "population"])
        choice("engine", "anchors", ["builtin", "alibi"], disabled=not installed)
        if not installed:
            blocks.aside(Text("explainers.install-alibi"))
        label = Text("explanations.seed")
        limits = {"min_value": 0, "step": 1}
        save = Editing(journey).set_options
        bound(st.number_input, label, "seed", options.seed, lambda seed: save(seed=seed), **limits)
