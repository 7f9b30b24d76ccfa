"""Gaps with their intervals, and their course over the rounds."""

from collections.abc import Mapping, Sequence

from contest_core.drawing.charts.base import (
    ACCENT,
    MARKS,
    NEUTRAL,
    Figure,
    figure,
    points,
    row_ticks,
    rows_figure,
    whiskers,
)
from contest_core.fairness.gaps import GAPS, Gap, GapName, Measures
from contest_core.wording import Text


def gap_dots(models: Mapping[str, Mapping[GapName, Gap]]) -> Figure:
    """A row for each gap, and in it a mark for each model. A gap that rests on too few people has none."""
    data = []
    reach = 0.1
    for at, (name, five) in enumerate(models.items()):
        shown = [(row, gap.value or 0, *gap.interval) for row, gap in enumerate(five.values()) if gap.interval]
        rows, values, lows, highs = ([entry[part] for entry in shown] for part in range(4))
        reach = max([reach, *map(abs, lows + highs)])
        marker = {"size": 11, "color": MARKS[at][0], "symbol": MARKS[at][1]}
        places = [row + 0.22 * at - 0.11 * (len(models) - 1) for row in rows]
        data.append(points(name, values, places, marker=marker, error_x=whiskers(values, lows, highs), hoverinfo="x"))
    axis = {"range": [-1.1 * reach, 1.1 * reach], "tickformat": "+.0%", "title": {"text": Text("fairness.gap-axis")}}
    titles = [Text(f"fairness.gap.{name}") for name in GAPS]
    return rows_figure(titles, data, axis, shapes=row_ticks(0, len(GAPS)), showlegend=len(models) > 1)


def gap_lines(course: Sequence[Measures], key: str) -> Figure:
    data = [
        {"type": "scatter", "mode": "lines+markers", "name": Text(f"fairness.gap.{name}")}
        | {"y": [m.gaps[key][name] for m in course], "marker": {"color": colour, "symbol": symbol}}
        for name, (colour, symbol) in zip(GAPS, MARKS, strict=False)
    ]
    y = {"tickformat": "+.0%", "zeroline": True, "zerolinecolor": NEUTRAL, "title": {"text": Text("fairness.gap")}}
    return figure(data, 380, x=_rounds(course), y=y, showlegend=True)


def accuracy_line(course: Sequence[Measures]) -> Figure:
    accuracies = [measures.accuracy for measures in course]
    line = points(
        Text("fairness.accuracy"), range(len(course)), accuracies, mode="lines+markers", line={"color": ACCENT}
    )
    return figure([line], 200, x=_rounds(course), y={"tickformat": ".1%", "title": {"text": Text("fairness.accuracy")}})


def _rounds(course: Sequence[Measures]) -> dict[str, object]:
    return {"title": {"text": Text("fairness.round")}, "dtick": max(1, len(course) // 6)}
