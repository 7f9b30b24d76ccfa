"""LIME weights, a field's own curve, and an anchor as it builds up."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from contest_core.drawing.charts import base
from contest_core.drawing.charts.base import ACCENT, BAD, GOOD, NEUTRAL, Figure
from contest_core.explainers.anchors import Agreement
from contest_core.explainers.curve import Curve
from contest_core.explainers.lime import Weight
from contest_core.judging.grounds.reason import TrainingCounts
from contest_core.judging.grounds.reversals import Reversal
from contest_core.schema import Field, Schema
from contest_core.wording import Text


def weight_bars(schema: Schema, weights: Mapping[str, Weight], expected: Mapping[str, int]) -> Figure:
    """Each weight with its interval. An arrow points where a rule expects it; a hatched bar is unstable."""

    def label(name: str, weight: Weight) -> str:
        field = schema[name]
        what = Text(
            "charts.weight-of-more" if field.has_order else "charts.weight-of-level", label=field.label, more=field.more
        )
        return what if weight.stable else Text("charts.unstable", label=what)

    values = [weight.weight for weight in weights.values()]
    lows = [w.low for w in weights.values()]
    highs = [w.high for w in weights.values()]
    reach = 1.25 * max(map(abs, lows + highs), default=0) or 1
    hatching = {"shape": ["" if weight.stable else "/" for weight in weights.values()]}
    marker = {"color": [GOOD if value > 0 else BAD for value in values], "pattern": hatching}
    bars = base.bar(values, None, marker=marker, error_x=base.whiskers(values, lows, highs), showlegend=False)
    ruled = {row: expected[name] for row, name in enumerate(weights) if name in expected}
    symbols = ["triangle-right" if sign > 0 else "triangle-left" for sign in ruled.values()]
    arrows = {"type": "scatter", "mode": "markers", "name": Text("charts.expected-direction"), "hoverinfo": "skip"}
    places = {"x": [0.94 * reach * sign for sign in ruled.values()], "y": list(ruled)}
    axis = {"range": [-reach, reach], "title": {"text": Text("charts.effect-axis")}, "nticks": 5}
    data = [bars, arrows | places | {"marker": {"symbol": symbols, "size": 14, "color": ACCENT}}]
    return base.rows_figure([label(*entry) for entry in weights.items()], data, axis, showlegend=bool(ruled))


def field_curve(field: Field, curve: Curve, own: float, threshold: float, reversal: Reversal | None) -> Figure:
    near = curve.values[curve.near]
    span = near[-1] - near[0]
    reach = np.inf if field.levels else max(1.5 * span, 3 * field.step)
    shown = np.abs(curve.values - own) <= reach
    values = curve.values[shown]
    scores = curve.scores[shown]
    corners = np.r_[True, np.diff(scores) != 0] | np.r_[np.diff(scores) != 0, True] | bool(field.levels)
    mode = "lines+markers" if field.levels else "lines"
    line = base.points("", values[corners], scores[corners], mode=mode, line={"color": ACCENT}, showlegend=False)
    data = [line, base.marks(Text("charts.you"), [own], curve.scores[curve.values == own], ACCENT, "diamond", 13)]
    if reversal:
        pair = [reversal.worse, reversal.better], [reversal.worse_score, reversal.better_score]
        data.append(base.points(Text("charts.reversal"), *pair, marker={"size": 12, "color": BAD, "symbol": "x"}))
    title = field.label
    if field.unit:
        title = Text("shell.label-with-unit", label=field.label, unit=field.unit)
    x: dict[str, Any] = {"title": {"text": base.literal(title)}}
    if field.levels:
        ticks = ["<br>".join(map(base.literal, textwrap.wrap(level.label, 12))) for level in field.levels]
        x |= {"tickvals": list(range(len(ticks))), "ticktext": ticks, "tickangle": 0}
    layout = base.threshold_line(threshold, "y")
    layout["shapes"].append(base.area((near[0], near[-1]), (0, 1), ACCENT) | {"yref": "paper"})
    return base.figure(data, 300, x=x, y=base.titled(Text("charts.score")), showlegend=True, **layout)


def anchor_steps(labels: Sequence[str], steps: Sequence[Agreement], target: float) -> Figure:
    values = [step.precision for step in steps]
    lows = [step.low for step in steps]
    texts = [
        Text("charts.anchor-step", label=label, precision=s.precision, low=s.low)
        for label, s in zip(labels, steps, strict=True)
    ]
    colours = [ACCENT if low >= target else NEUTRAL for low in lows]
    bars = base.bar(values, colours, error_x=base.whiskers(values, lows, values))
    axis = {"range": [0, 1], "tickformat": ".0%", "title": {"text": Text("charts.anchor-axis", target=target)}}
    return base.rows_figure(texts, [bars], axis, shapes=base.threshold_line(target)["shapes"])


def overlap_bars(counts: TrainingCounts) -> Figure:
    """Two bars that overlap by the number of people who meet both."""
    start = counts.anchor - counts.both
    labels = [
        Text("charts.meet-anchor", anchor=counts.anchor),
        Text("charts.meet-rule", rule=counts.rule, both=counts.both),
    ]
    bars = base.bar([counts.anchor, counts.rule], [NEUTRAL, ACCENT], base=[0, start])
    both = base.bar([counts.both] * 2, None, base=[start] * 2, marker={"color": BAD, "pattern": {"shape": "x"}})
    axis = base.titled(Text("charts.past-borrowers"), rangemode="tozero")
    return base.rows_figure(labels, [bars, both], axis, barmode="overlay")
