"""LIME's weights beside the expected direction, and each ruled field's own curve."""

from functools import partial

import streamlit as st

from contest_core.drawing.charts import explanations as charts
from contest_core.explainers.lime import Weight
from contest_core.inquiry import pointing
from contest_core.inquiry.account import Account
from contest_core.journey.editing import Editing
from contest_core.journey.journey import Journey
from contest_core.judging.grounds import monotonicity
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.grounds.reversals import LEAST_REVERSAL
from contest_core.judging.rules import Monotonicity
from contest_core.ui import blocks, findings
from contest_core.ui.blocks import show
from contest_core.ui.inputs import bound
from contest_core.wording import Text

_LARGEST = 6
_RANGES = {"radius": (0.05, 2.0), "step_chance": (0.0, 0.5), "redraw_chance": (0.0, 1.0)}


def panel(journey: Journey, account: Account) -> None:
    inquiry = account.inquiry
    rules = [rule for rule in inquiry.claims.rules if isinstance(rule, Monotonicity)]
    signs = {rule.field: pointing.expected(inquiry.subject, rules, rule.field) for rule in rules}
    _weights(inquiry, {name: sign for name, sign in signs.items() if sign and name in inquiry.deployment.fields})
    for tested in account.rules:
        if isinstance(tested.rule, Monotonicity):
            findings.rule_result(tested, inquiry.schema)
            if account.disclosure.figures:
                _curve(inquiry, tested.rule, tested.why)
    if not rules:
        blocks.say(Text("explanations.no-direction-rule"))
    _workings(journey, inquiry)


def _weights(inquiry: Inquiry, expected: dict[str, int]) -> None:
    st.header(Text("explanations.weights-heading"), anchor=False)
    surrogate = inquiry.explanations.surrogate
    if not (ranked := surrogate.ranked):
        blocks.say(Text("explanations.no-weights"))
        return
    shown = {name: surrogate.weights[name] for name in ranked if name in ranked[:_LARGEST] or name in expected}
    finding = Text("explanations.largest-weights", labels=[inquiry.schema[n].label for n in ranked[:2]])
    blocks.say(finding, " ", Text(f"explanations.fit.{surrogate.quality}", fit=surrogate.fit))
    show(charts.weight_bars(inquiry.schema, shown, expected), finding)
    if not all(weight.stable for weight in shown.values()):
        blocks.aside(Text("explanations.unstable-meaning"))


def _curve(inquiry: Inquiry, rule: Monotonicity, words: str) -> None:
    check = monotonicity.check(inquiry.explanations, rule)
    if check.curve is None:
        return
    own = inquiry.subject.point[inquiry.schema.column(rule.field)]
    chart = charts.field_curve(inquiry.schema[rule.field], check.curve, own, inquiry.options.threshold, check.reversal)
    show(chart, words, key=f"curve {rule.on}")
    blocks.aside(Text("explanations.curve-meaning"))


def _workings(journey: Journey, inquiry: Inquiry) -> None:
    surrogate = inquiry.explanations.surrogate
    neighbourhood = inquiry.options.neighbourhood

    def resize(name: str, value: float) -> None:
        Editing(journey).set_options(neighbourhood=neighbourhood.model_dump() | {name: round(value, 2)})

    def row(name: str, w: Weight) -> tuple[str, ...]:
        weight = Text("explanations.stable-weight" if w.stable else "explanations.unstable-weight", weight=w.weight)
        interval = Text("explanations.interval", low=w.low, high=w.high)
        return inquiry.schema[name].label, weight, interval, f"{w.term_variance:.2g}"

    with blocks.workings("lime"):
        error = surrogate.mean_squared_error
        blocks.say(Text("explanations.lime-workings", samples=surrogate.samples, error=error, least=LEAST_REVERSAL))
        header = [Text(f"explanations.column.{name}") for name in ("entry", "weight", "interval", "variance")]
        blocks.table(header, [row(*entry) for entry in surrogate.weights.items()])
        for name, (low, high) in _RANGES.items():
            label = Text(f"explanations.setting.{name}")
            value = getattr(neighbourhood, name)
            scale = {"min_value": min(low, value), "max_value": max(high, value), "step": 0.05}
            bound(st.slider, label, name, value, partial(resize, name), **scale)
