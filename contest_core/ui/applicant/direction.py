"""LIME's weights beside the expected direction, and each ruled field's own curve."""

from functools import partial

import streamlit as st

from contest_core.inquiry.inquiry import Inquiry
from contest_core.inquiry.journey import Journey
from contest_core.rules import Monotonicity
from contest_core.rules.monotonicity import LEAST_REVERSAL
from contest_core.ui import blocks, findings
from contest_core.ui.charts import explanations as charts
from contest_core.ui.charts.base import show
from contest_core.ui.inputs import bound
from contest_core.verdict import phrases

_LARGEST = 6
_SETTINGS = {
    "radius": ("A number varies by up to this many standard deviations", 0.05, 2.0),
    "step_chance": ("The chance that a ranked level moves one step down, and the same for up", 0.0, 0.5),
    "redraw_chance": ("The chance that any other level is drawn afresh", 0.0, 1.0),
}


def panel(journey: Journey, inquiry: Inquiry) -> None:
    rules = [rule for rule in inquiry.claims.rules if isinstance(rule, Monotonicity)]
    _weights(inquiry, {rule.field: rule.sign for rule in rules})
    for rule in rules:
        _rule(inquiry, rule)
    if not rules:
        blocks.say("You have no rule about direction, so there is nothing to test.")
    _workings(journey, inquiry)


def _weights(inquiry: Inquiry, expected: dict[str, int]) -> None:
    st.header("What moves the score for people like you?", anchor=False)
    surrogate = inquiry.explanations.surrogate
    ranked = sorted(surrogate.weights, key=lambda name: -abs(surrogate.weights[name].weight))
    if not surrogate.weights[ranked[0]].weight:
        blocks.say("Nothing does: everyone like you gets the same score.")
        return
    shown = {name: surrogate.weights[name] for name in ranked if name in ranked[:_LARGEST] or name in expected}
    finding = (
        f"Near your record, {phrases.listed(inquiry.schema[n].label.lower() for n in ranked[:2])} move the score most."
    )
    trust = "a good" if surrogate.fit >= 0.7 else "only a rough" if surrogate.fit >= 0.4 else "a poor"
    blocks.say(
        f"{finding} This is {trust} summary of the model: it explains {surrogate.fit:.0%} of how the score varies "
        "there."
    )
    show(charts.weight_bars(inquiry.schema, shown, expected), finding)
    if not all(weight.stable for weight in shown.values()):
        blocks.aside(
            "“Unstable” means that the direction is not clear, or changed when the test was repeated. Do not rely "
            "on it."
        )


def _rule(inquiry: Inquiry, rule: Monotonicity) -> None:
    field, check = inquiry.schema[rule.field], inquiry.explanations.monotonicity(rule)
    st.subheader(blocks.plain(rule.words(inquiry.schema)), anchor=False)
    if check.curve is None:
        why = (
            "Your record has a blank here."
            if rule.field in inquiry.deployment.fields
            else "The model does not use this entry."
        )
        blocks.banner("no", "No conflict.", why)
        return
    if finding := inquiry.rule_finding(rule):
        findings.conflict(finding, inquiry.decision.approved)
    else:
        hint = "The summary above leans the wrong way, but too weakly to count. " if check.wrong_sign else ""
        blocks.banner(
            "no",
            "No conflict.",
            f"{hint}Near you, the score makes no clear move against this rule. That does not prove your decision "
            "right.",
        )
    own = inquiry.subject.point[inquiry.schema.column(rule.field)]
    chart = charts.field_curve(field, check.curve, own, inquiry.options.threshold, check.reversal)
    show(chart, finding.summary if finding else f"The score as {field.label.lower()} alone changes, with no conflict.")
    blocks.aside("The line is your score as this entry alone changes. The shaded part counts as near you.")


def _workings(journey: Journey, inquiry: Inquiry) -> None:
    surrogate, neighbourhood = inquiry.explanations.surrogate, inquiry.options.neighbourhood

    def resize(name: str, value: float) -> None:
        journey.set_options(neighbourhood=neighbourhood.model_dump() | {name: round(value, 2)})

    with blocks.workings("lime"):
        blocks.say(
            f"The weights are LIME's: a straight line fitted by the lime package to {surrogate.samples:,} made-up "
            "people near you. Each is the change in score for one standard deviation more, or for having your level. "
            "A wrong sign is a conflict only if the line's mean squared error, here "
            f"{surrogate.mean_squared_error:.2g}, is below the variance of that entry's term (Theorem 2). Two nearby "
            f"points of the entry's own curve in the wrong order are one too, if they differ by {LEAST_REVERSAL} or "
            "flip the decision."
        )
        blocks.table(
            ["Entry", "Weight", "95% interval", "Term variance"],
            [
                (
                    inquiry.schema[name].label,
                    f"{w.weight:+.3f}{'' if w.stable else ' (unstable)'}",
                    f"{w.low:+.3f} to {w.high:+.3f}",
                    f"{w.term_variance:.2g}",
                )
                for name, w in surrogate.weights.items()
            ],
        )
        for name, (label, low, high) in _SETTINGS.items():
            value = getattr(neighbourhood, name)
            bound(
                st.slider,
                label,
                name,
                value,
                partial(resize, name),
                min_value=min(low, value),
                max_value=max(high, value),
                step=0.05,
            )
