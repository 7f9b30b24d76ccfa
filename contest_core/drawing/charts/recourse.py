"""The lab's pictures: the toy with paths on it, and measures with their intervals."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from contest_core.drawing.charts import base
from contest_core.drawing.charts.base import ACCENT, BAD, GOOD, MARKS, NEUTRAL, Figure
from contest_core.intervals import Mean, in_words
from contest_core.recourse.advising import title
from contest_core.recourse.pictures import AXIS, Scene
from contest_core.schema import Array
from contest_core.wording import Text

_DRAWN = 300


def _boundary(scene: Scene, name: str, dash: str) -> dict[str, Any]:
    threshold = scene.setting.threshold
    grid: dict[str, Any] = {"type": "contour", "name": name, "x": AXIS.tolist(), "y": AXIS.tolist()}
    grid["z"] = scene.scores.round(4).tolist()
    level = {"start": threshold, "end": threshold, "size": 1, "coloring": "none"}
    return grid | {"contours": level, "line": {"color": NEUTRAL, "width": 2, "dash": dash}, "hoverinfo": "skip"}


def _plane(scene: Scene, more: list[dict[str, Any]], faint: float) -> Figure:
    space = scene.setting.split.training
    rows = space.rows[:_DRAWN]
    repaid = space.repaid[:_DRAWN]
    sides = (Text("lab.good"), repaid, GOOD, "circle"), (Text("lab.bad"), ~repaid, BAD, "x")
    people = [
        base.marks(n, rows[at, 0], rows[at, 1], c, s, 5, opacity=faint, hoverinfo="skip") for n, at, c, s in sides
    ]
    x, y = ({"title": {"text": field.label}, "range": [0, 10], "showgrid": False} for field in space.schema.fields)
    return base.figure(
        [*people, _boundary(scene, Text("lab.threshold"), "solid"), *more], 480, x=x, y=y, showlegend=True
    )


def search_paths(scene: Scene, paths: Mapping[str, Array]) -> Figure:
    lines = [
        base.points(title(name), *path.T, mode="lines", line={"color": colour}, hoverinfo="name", showlegend=False)
        for (name, path), (colour, _) in zip(paths.items(), MARKS, strict=True)
    ]
    ends = [
        base.points(title(name), *path[-1:].T, marker={"size": 12, "symbol": symbol, "color": colour}, hoverinfo="name")
        for (name, path), (colour, symbol) in zip(paths.items(), MARKS, strict=True)
    ]
    return _plane(scene, [*lines, *ends], 0.3)


def moved_boundary(first: Scene, now: Scene) -> Figure:
    rows = now.setting.split.training.rows
    moved = rows[(rows != first.setting.split.training.rows).any(axis=1)]
    takers = base.marks(Text("lab.took-advice"), moved[:, 0], moved[:, 1], ACCENT, "diamond", 7, hoverinfo="skip")
    return _plane(now, [_boundary(first, Text("lab.at-first"), "dash"), takers], 0.5)


def means(by_method: Mapping[str, Mean], axis_title: str) -> Figure:
    values, lows, highs = np.array([[m["mean"], m["low"], m["high"]] for m in by_method.values()], float).T.tolist()
    dots = base.points(axis_title, values, range(len(values)), marker={"size": 11, "color": ACCENT}, hoverinfo="x")
    labels = [Text("lab.method-mean", method=title(name), mean=in_words(m, "rough")) for name, m in by_method.items()]
    axis = {"rangemode": "tozero", "title": {"text": Text("lab.with-interval", measure=axis_title)}}
    return base.rows_figure(labels, [dots | {"error_x": base.whiskers(values, lows, highs)}], axis)


def over_rounds(by_method: Mapping[str, Sequence[Mean]], axis_title: str) -> Figure:
    lines = [
        base.points(title(name), range(len(course) + 1), [0, *(m["mean"] or 0 for m in course)], mode="lines+markers")
        | {"marker": {"color": colour, "symbol": symbol}}
        for (name, course), (colour, symbol) in zip(by_method.items(), MARKS, strict=False)
    ]
    return base.figure(lines, 360, x=base.titled(Text("lab.round")), y={"title": {"text": axis_title}}, showlegend=True)
