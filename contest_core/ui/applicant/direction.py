"""LIME's weights beside the expected direction, and each ruled field's own curve."""

from functools import partial
from typing import Literal, get_args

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

Setting = Literal["radius", "step_chance", "redraw_chance"]
_LARGEST = 6
_RANGES = {"radius": (0.05, 2.0), "step_chance": (0.0, 0.5), "redraw_chance": (0.0, 1.0)}


def panel(journey: Journey, account: Account) -> None:
    inquiry = account.inquiry
    _weights(inquiry, _expected_signs(inquiry))
    for tested in findings.own_rules(account, Monotonicity):
        findings.rule_result(tested, inquiry.schema)
        if isinstance(tested.rule, Monotonicity) and account.disclosure.figures:
            _curve(inquiry, tested.rule, tested.why)
    _workings(journey, inquiry)


def _expected_signs(inquiry: Inquiry) -> dict[str, int]:
    """By the rules that the person has stated."""
    rules = [listed.rule for listed in inquiry.rules if listed.own and isinstance(listed.rule, Monotonicity)]
    signs = {rule.field: pointing.expected(inquiry.subject, rules, rule.field) for rule in rules}
    return {name: sign for name, sign in signs.items() if sign and name in inquiry.deployment.fields}


def _weights(inquiry: Inquiry, expected: dict[str, int]) -> None:
    st.header(Text("dashboard.panel.direction"), anchor=False)
    surrogate = inquiry.explanations.surrogate
    ranked = surrogate.ranked
    if not ranked:
        blocks.say(Text("dashboard.no-weights"))
        return
    shown = {name: surrogate.weights[name] for name in ranked if name in ranked[:_LARGEST] or name in expected}
    finding = Text("explanations.largest-weights", labels=[inquiry.schema[name].label for name in ranked[:2]])
    blocks.say(Text("dashboard.weights"), " ", finding)
    show(charts.weight_bars(inquiry.schema, shown, expected), finding)
    blocks.aside(Text(f"explanations.fit.{surrogate.quality}"))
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

    with blocks.workings("lime"):
        error = surrogate.mean_squared_error
        blocks.say(Text("explanations.lime-workings", samples=surrogate.samples, error=error, least=LEAST_REVERSAL))
        header = [Text(f"explanations.column.{column}") for column in ("entry", "weight", "interval", "variance")]
        blocks.table(header, [_row(inquiry.schema[name].label, weight) for name, weight in surrogate.weights.items()])
        for setting in get_args(Setting):
            low, high = _RANGES[setting]
            value = getattr(neighbourhood, setting)
            scale = {"min_value": min(low, value), "max_value": max(high, value), "step": 0.05}
            bound(st.slider, Text(f"explanations.setting.{setting}"), setting, value, partial(resize, setting), **scale)


def _row(label: str, weight: Weight) -> tuple[str, ...]:
    size = Text("explanations.stable-weight" if weight.stable else "explanations.unstable-weight", weight=weight.weight)
    interval = Text("explanations.interval", low=weight.low, high=weight.high)
    return label, size, interval, f"{weight.term_variance:.2g}"
