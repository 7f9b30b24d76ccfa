"""The score against the threshold, and its main reasons."""

from collections.abc import Mapping, Sequence

from contest_core.drawing.charts import base
from contest_core.drawing.charts.base import BAD, GOOD, NEUTRAL, Figure
from contest_core.explainers.reasons import Reason
from contest_core.judging.evidence.overruling import Measured
from contest_core.judging.verdict import phrases
from contest_core.models import Decision, Outcome
from contest_core.schema import Schema
from contest_core.wording import Text, number

_COLOURS = {Outcome.APPROVED: GOOD, Outcome.REFERRED: NEUTRAL, Outcome.REFUSED: BAD}


def score_bars(decisions: Mapping[str, Decision] | Mapping[Text, Decision]) -> Figure:
    """One bar for each named decision, on the scale from 0 to 1."""
    labels = [_would(name, decision) for name, decision in decisions.items()]
    scores = [decision.probability_good for decision in decisions.values()]
    track = base.bar([1] * len(scores), "rgba(138,148,163,0.18)")
    filled = base.bar(scores, [_COLOURS[d.outcome] for d in decisions.values()])
    first = next(iter(decisions.values()))
    threshold = first.threshold
    line = base.threshold_line(threshold)
    ticks = base.row_ticks(threshold, len(scores))
    chart = base.rows_figure(
        labels,
        [track, filled],
        {"range": [0, 1], "tickvals": [] if first.scale else [0, 1]},
        barmode="overlay",
        shapes=ticks,
    )
    words = Text("charts.cutoff" if first.scale else "charts.threshold", threshold=phrases.needed(first))
    chart["layout"]["annotations"].append(line["annotations"][0] | {"text": words, "y": 0, "yanchor": "top"})
    chart["layout"] |= {"height": 45 + 62 * len(scores), "margin": {"l": 8, "r": 12, "t": 4, "b": 28}}
    return chart


def _would(name: str, decision: Decision) -> Text:
    score = phrases.score_of(decision)
    if decision.rules:
        return Text("charts.would.ruled", name=name, score=score)
    return Text(f"charts.would.{decision.outcome}", name=name, score=score)


def reason_bars(schema: Schema, reasons: Sequence[Reason], digits: int = 2) -> Figure:
    labels = [Text("charts.entry", label=schema[r.field].label, value=schema[r.field].show(r.value)) for r in reasons]
    effects = [reason.effect for reason in reasons]
    reach = (1.15 + 0.1 * digits) * max(map(abs, effects), default=0) or 1
    colours = [GOOD if r.helps else BAD for r in reasons]
    texts = [number(f"{e:+.{digits}f}") for e in effects]
    bars = base.bar(effects, colours, text=texts, textposition="outside")
    axis = {"range": [-reach, reach], "title": {"text": Text("charts.effect-axis")}, "showticklabels": False}
    return base.rows_figure(labels, [bars], axis)


def evidence_shift(measured: Measured) -> Figure:
    """A line for each retrained model, from its score without the evidence to its score with it."""
    traces = []
    for crosses, name, colour, dash in (
        (False, Text("charts.same-decision"), NEUTRAL, "dot"),
        (True, Text("charts.decision-changes"), GOOD, "solid"),
    ):
        models = measured.crosses == crosses
        pairs = list(zip(measured.averaged[models].tolist(), measured.with_evidence[models].tolist(), strict=True))
        points = {"x": [0, 1, None] * len(pairs), "y": [value for pair in pairs for value in (*pair, None)]}
        style = {"line": {"color": colour, "width": 1.3, "dash": dash}, "hoverinfo": "skip"}
        traces.append({"type": "scatter", "mode": "lines", "name": name} | points | style)
    ends = [Text("charts.without-evidence"), Text("charts.with-evidence")]
    x = {"tickvals": [0, 1], "ticktext": ends, "range": [-0.1, 1.1]}
    y = base.titled(Text("charts.score"))
    return base.figure(traces, 320, x=x, y=y, showlegend=True, **base.threshold_line(measured.decision.threshold, "y"))
