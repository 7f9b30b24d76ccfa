"""The pictures of the lessons."""

from collections.abc import Sequence

import numpy as np

from contest_core.drawing.charts.base import (
    ACCENT,
    BAD,
    GOOD,
    NEUTRAL,
    Figure,
    area,
    figure,
    points,
    threshold_line,
    titled,
)
from contest_core.schema import Array
from contest_core.wording import Text
from contest_core.workshop.lessons import nine_of_ten
from contest_core.workshop.lessons import salary_and_dogs as dogs
from contest_core.workshop.lessons import tent as world

_YOU = {"size": 14, "color": ACCENT, "symbol": "diamond"}


def score_steps(values: Sequence[int], scores: Array, chosen: int) -> Figure:
    line = points(Text("lessons.chart.score"), values, scores, mode="lines", line={"color": NEUTRAL, "shape": "hv"})
    you = points(Text("lessons.chart.you"), [chosen], [scores[values.index(chosen)]], marker=_YOU)
    x = titled(Text("lessons.paper.amount"))
    y = titled(Text("lessons.chart.score"))
    return figure([line, you], 220, x=x, y=y, **threshold_line(0.5, "y"))


def spread(values: Array, chosen: float, papers: float) -> Figure:
    bars = {"type": "histogram", "x": values.tolist(), "nbinsx": 20, "marker": {"color": NEUTRAL}, "showlegend": False}
    own = points(Text("lessons.paper.this-seed"), [chosen], [1], marker=_YOU)
    paper = points(Text("lessons.source.paper"), [papers], [1], marker={"size": 14, "color": BAD, "symbol": "x"})
    x = titled(Text("lessons.paper.weight-axis"))
    y = titled(Text("lessons.chart.seeds"))
    return figure([bars, own, paper], 240, x=x, y=y, showlegend=True, bargap=0.08)


def tent(at: world.Tent) -> Figure:
    wrong = np.where(at.wrong(world.GRID), -0.05, np.nan)
    corners = np.array([0, 0.5, 1])
    data = [
        points(Text("lessons.chart.truth"), [0, 1], [0, 1], mode="lines", line={"color": GOOD, "dash": "dot"}),
        points(Text("lessons.chart.model"), corners, world.model(corners), mode="lines", line={"color": NEUTRAL}),
        points(Text("lessons.chart.decided-wrongly"), world.GRID, wrong, mode="lines", line={"color": BAD, "width": 8}),
        points(Text("lessons.chart.applicant"), [at.x], [at.decision.probability_good], marker=_YOU),
    ]
    if twin := at.continuity.twin:
        cross = {"size": 11, "color": BAD, "symbol": "x"}
        data.append(points(Text("lessons.chart.twin"), [twin.changes["x"]], [twin.probability_good], marker=cross))
    layout = threshold_line(at.threshold, "y")
    layout["shapes"].append(area((at.x - at.epsilon, at.x + at.epsilon), (-0.1, 1.05), ACCENT))
    y = titled(Text("lessons.chart.chance"), range=[-0.1, 1.05])
    return figure(data, 360, x=titled("x", range=[-0.02, 1.02]), y=y, showlegend=True, **layout)


def query_grid(rule: nine_of_ten.GridRule) -> Figure:
    flagged = nine_of_ten.FLAGGED
    data = [
        points(name, *nine_of_ten.QUERIES[among].T, marker={"size": 11, "color": colour, "symbol": symbol})
        for name, among, colour, symbol in (
            (Text("lessons.chart.flagged"), flagged, BAD, "x"),
            (Text("lessons.chart.cleared"), ~flagged, NEUTRAL, "circle-open"),
        )
    ]
    box = area((rule.debt - 0.5, 10.5), (rule.missed - 0.5, 9.5), ACCENT) | {"line": {"color": ACCENT, "width": 2}}
    x, y = (titled(Text(f"lessons.chart.axis.{name}"), dtick=1, showgrid=False) for name in ("debt", "missed"))
    return figure(data, 380, x=x, y=y, showlegend=True, shapes=[box])


def salary_and_dogs(household: dogs.Household) -> Figure:
    start = (household.salary, household.dogs)
    styles = {"feasible": "circle", "contesting": "x", "mixed": "square"}
    data = [
        points(
            Text(f"lessons.dogs.kind.{way.kind}"),
            [start[0], way.salary],
            [start[1], way.dogs],
            mode="lines+markers",
            marker={"size": [0, 12], "symbol": styles[way.kind], "opacity": 1},
            line={"color": BAD if way.adversarial else GOOD},
        )
        for way in household.ways
    ]
    data.append(points(Text("lessons.chart.applicant"), start[:1], start[1:], marker=_YOU))
    approved = [area((low - 0.5, 80.5), (n - 0.5, n + 0.5), GOOD) for n, low in household.lowest_approved.items()]
    edge = dogs.ENOUGH - 0.5
    truth = {"type": "line", "x0": edge, "x1": edge, "y0": -0.5, "y1": 5.5, "line": {"dash": "dash", "color": NEUTRAL}}
    note = {"text": Text("lessons.chart.truly-repays"), "x": edge, "y": 5, "xanchor": "left", "showarrow": False}
    x = titled(Text("lessons.chart.salary"), range=[19.5, 80.5])
    y = titled(Text("lessons.dogs.dogs"), range=[-0.5, 5.5], showgrid=False)
    return figure(data, 340, x=x, y=y, showlegend=True, shapes=[*approved, truth], annotations=[note])
