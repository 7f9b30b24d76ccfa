"""An assessment's parts, by name, as charts and as rows."""

from collections.abc import Callable
from typing import Any

from contest_core.drawing.charts import decision, explanations, rivals
from contest_core.drawing.charts.base import Figure
from contest_core.explainers.reasons import largest_effects
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.wording import Text

Rows = list[dict[str, Any]]
_MOST_BARS = 10


def _counterfactuals(inquiry: Inquiry) -> Figure:
    schema = inquiry.schema
    decisions = {Text("dashboard.panel.record"): inquiry.decision}
    for way in inquiry.alternatives.of_any_kind.found:
        changes = [Text("charts.entry", label=schema[n].label, value=schema[n].show(v)) for n, v in way.changes.items()]
        (then,) = inquiry.deployment.others.deciding(inquiry.options.threshold).decisions(
            way.point(inquiry.subject)[None]
        )
        decisions[Text("verdict.list", items=changes)] = then
    return decision.score_bars(decisions)


def _reasons(inquiry: Inquiry) -> Figure:
    largest = largest_effects(inquiry.explanations.reasons.effects, _MOST_BARS)
    return decision.reason_bars(inquiry.schema, largest)


def _lime(inquiry: Inquiry) -> Figure:
    surrogate = inquiry.explanations.surrogate
    largest = {name: surrogate.weights[name] for name in surrogate.ranked[:_MOST_BARS]}
    return explanations.weight_bars(inquiry.schema, largest, {})


def _anchor(inquiry: Inquiry) -> Figure:
    anchor = inquiry.explanations.anchor
    steps = [agreement for agreement, _ in inquiry.explanations.anchor_steps]
    labels = [Text("explanations.no-condition"), *(c.words(inquiry.schema) for c in anchor.conditions)]
    return explanations.anchor_steps(labels, steps, anchor.target)


FIGURES: dict[str, Callable[[Inquiry], Figure]] = {
    "reasons": _reasons,
    "counterfactuals": _counterfactuals,
    "lime": _lime,
    "anchor": _anchor,
    "vote": lambda inquiry: rivals.score_spread(inquiry.vote),
}


def _votes(inquiry: Inquiry) -> Rows:
    vote = inquiry.vote
    members = zip(vote.families, vote.scores.tolist(), vote.votes.tolist(), strict=True)
    return [{"family": family, "probability_good": score, "approves": yes} for family, score, yes in members]


#: Each with the columns that it has even when it is empty.
TABLES: dict[str, tuple[tuple[str, ...], Callable[[Inquiry, dict[str, Any]], Rows]]] = {
    "reasons": (("field", "value", "effect", "alone"), lambda _, data: data["reasons"]),
    "counterfactuals": (
        ("changes", "distance", "probability_good", "kind", "proven_nearest", "none_within"),
        lambda _, data: data["counterfactuals"],
    ),
    "lime": (
        ("field", "weight", "low", "high", "stable"),
        lambda _, data: [{"field": name} | weight for name, weight in data["lime"]["weights"].items()],
    ),
    "rivals": (("family", "probability_good", "approves"), lambda inquiry, _: _votes(inquiry)),
    "findings": (
        ("ground", "level", "conditional", "falls", "summary", "assumption"),
        lambda _, data: data["findings"],
    ),
}
