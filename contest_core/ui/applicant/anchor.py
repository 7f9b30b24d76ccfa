"""The anchor, and its overlap with each reason rule."""

import streamlit as st

from contest_core.explainers.anchors import with_alibi
from contest_core.inquiry.inquiry import Inquiry
from contest_core.inquiry.journey import Journey
from contest_core.rules import ReasonRule
from contest_core.rules.reason import ReasonCheck
from contest_core.ui import blocks, findings
from contest_core.ui.charts import explanations as charts
from contest_core.ui.charts.base import show
from contest_core.ui.inputs import bound
from contest_core.verdict import phrases

_SAMPLERS = {"local": "People like you", "population": "All past borrowers"}


def panel(inquiry: Inquiry) -> None:
    st.header("What holds your decision in place?", anchor=False)
    with st.spinner("Searching for the model's rule"):
        anchor = inquiry.explanations.anchor
    outcome, agreement = phrases.outcome(inquiry.decision.approved), anchor.agreement
    people = _SAMPLERS[anchor.sampler].lower()
    if not anchor.eligible:
        blocks.banner(
            "info",
            "No rule could be certified.",
            f"The best one found is below. It falls short of the {anchor.target:.0%} target, so it supports no "
            "finding.",
        )
    if not anchor.conditions:
        blocks.say(
            f"No condition{' is needed' if anchor.eligible else ' helps'}: {agreement.precision:.1%} of {people} are "
            f"{outcome}."
        )
    else:
        finding = f"Of {people} who meet all of these, {agreement.precision:.1%} are {outcome}"
        blocks.say(f"{finding}{f' (at least {agreement.low:.1%}, allowing for chance)' if agreement.samples else ''}:")
        blocks.bullets([condition.words(inquiry.schema) for condition in anchor.conditions], numbered=True)
        blocks.say(
            f"This rule covers {anchor.coverage:.1%} of {people}. Both figures describe the model, and say nothing "
            "about who repays."
        )
        labels = [
            "No condition",
            *(f"{n}. {inquiry.schema[c.field].label}" for n, c in enumerate(anchor.conditions, 1)),
        ]
        steps = [agreement for agreement, _ in inquiry.explanations.anchor_steps]
        show(charts.anchor_steps(labels, steps, anchor.target), f"{finding}.")
    rules = [rule for rule in inquiry.claims.rules if isinstance(rule, ReasonRule)]
    for number, rule in enumerate(rules):
        _rule(inquiry, rule, number)
    if not rules:
        blocks.say("You have no rule about a reason that is enough, so there is nothing to test.")


def _rule(inquiry: Inquiry, rule: ReasonRule, number: int) -> None:
    check = inquiry.explanations.reason(rule)
    st.subheader("Against your rule", anchor=False)
    blocks.aside(rule.words(inquiry.schema))
    if finding := inquiry.rule_finding(rule):
        findings.conflict(finding, inquiry.decision.approved)
    else:
        blocks.banner("no", "No conflict.", f"{_why_not(inquiry, check)} That does not prove your decision right.")
    words = "The groups of past borrowers who meet these rules are too small to show."
    if counts := check.counts:
        words = (
            f"Of past borrowers, {counts.anchor} meet the model's rule, {counts.rule} meet yours ({counts.rule_repaid} "
            f"of them repaid), and {counts.both} meet both."
        )
        show(charts.overlap_bars(counts), words, key=f"overlap-{number}")
    blocks.aside(
        f"{words} Of people like you, {check.overlap:.1%} meet both, and the model's rule fails for at most "
        f"{check.delta:.1%}."
    )


def _why_not(inquiry: Inquiry, check: ReasonCheck) -> str:
    if not check.opposes:
        return "Your rule asks for the decision that you got."
    if check.unknown:
        return (
            "The rule cannot be tested without your "
            f"{phrases.listed(inquiry.schema[n].label.lower() for n in check.unknown)}."
        )
    if not check.anchor_eligible:
        return "The model's rule is not certified, so it cannot be held against yours."
    return "Too few people like you meet both rules." if check.overlap else "Nobody like you meets both rules."


def workings(journey: Journey, inquiry: Inquiry) -> None:
    options = inquiry.options
    with blocks.workings("anchor"):
        blocks.say(
            "The model's rule is an anchor. Its precision is the share of covered samples that get your decision, and "
            "its coverage is the share of all samples that it covers. The rule is frozen, and then measured on fresh "
            "samples. It is certified only if the exact one-sided 95% lower bound reaches the target. A single tree's "
            "path needs no samples. Your rule conflicts with it if, near you, the chance of meeting both is above "
            "δ, which is one minus that lower bound (Theorem 3)."
        )
        menu = {"options": list(_SAMPLERS), "format_func": _SAMPLERS.get, "horizontal": True}
        bound(
            st.radio,
            "Measure it on",
            "sampler",
            options.sampler,
            lambda name: journey.set_options(sampler=name),
            **menu,
        )
        engines = {
            "options": ["builtin", "alibi"],
            "format_func": {"builtin": "Built-in", "alibi": "alibi (slow)"}.get,
            "horizontal": True,
        }
        installed = with_alibi.is_installed()
        bound(
            st.radio,
            "Search engine",
            "engine",
            options.anchors,
            lambda name: journey.set_options(anchors=name),
            disabled=not installed,
            **engines,
        )
        if not installed:
            blocks.aside(with_alibi.HOW_TO_INSTALL)
        bound(
            st.number_input,
            "Seed",
            "seed",
            options.seed,
            lambda seed: journey.set_options(seed=seed),
            min_value=0,
            step=1,
        )
