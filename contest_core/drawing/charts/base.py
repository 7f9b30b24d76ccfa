"""The look that all charts share. It has to work at phone width, in light and in dark."""

import textwrap
from collections.abc import Sequence
from html import escape
from typing import Any

from contest_core.judging.verdict import phrases
from contest_core.wording import Text, catalogue, languages, worded

#: Plotly's own description of a figure: `data` and `layout`.
Figure = dict[str, Any]
GOOD = "#1a9385"
BAD = "#d9642b"
NEUTRAL = "#8a94a3"
ACCENT = "#4f7fe0"
#: A colour and a symbol for each of several series, so that colour is never the only signal.
MARKS = (
    (ACCENT, "circle"),
    (BAD, "diamond"),
    (GOOD, "square"),
    (NEUTRAL, "cross"),
    ("#b05fc9", "triangle-up"),
    ("#b8860b", "star"),
)
_ROW = 52
# The characters that fit across a phone.
_WIDE = 52


def literal(text: str) -> str:
    """Plotly reads some HTML in labels."""
    return escape(worded(text), quote=False)


def figure(data: list[dict[str, Any]], height: int, *, x: Any = None, y: Any = None, **layout: Any) -> Figure:
    fixed = {"fixedrange": True, "automargin": True, "zeroline": False}
    legend = {"orientation": "h", "x": 0, "y": 1.0, "yanchor": "bottom", "itemclick": False, "itemdoubleclick": False}
    common = {"height": height, "margin": {"l": 8, "r": 12, "t": 28, "b": 8}, "showlegend": False, "legend": legend}
    axes = {"xaxis": fixed | (x or {}), "yaxis": fixed | (y or {})}
    return {
        "data": data,
        "layout": common | axes | {"template": "none", "dragmode": False, "font": {"size": 13}} | layout,
    }


def rows_figure(labels: Sequence[str], data: list[dict[str, Any]], x: dict[str, Any], **layout: Any) -> Figure:
    """One row for each label, at y = 0, 1, ... Labels sit above their rows, which leaves a phone its width."""
    diverging = "range" in x and x["range"][0] == -x["range"][1]
    place = {"x": 0.5, "xanchor": "center"} if diverging else {"x": 0, "xanchor": "left", "align": "left"}
    notes = [
        {"text": _wrapped(label), "xref": "paper", "y": row - 0.42, "showarrow": False} | place
        for row, label in enumerate(labels)
    ]
    y = {"visible": False, "range": [len(labels) - 0.6, -0.75]}
    row = _ROW + 22 * any(len(label) > _WIDE for label in labels)
    return figure(data, 85 + row * len(labels), x=x, y=y, annotations=notes, **layout)


def _wrapped(label: str) -> str:
    """Two lines at most, which keep the end, since a count stands there."""
    lines = textwrap.wrap(label, _WIDE)
    return "<br>".join(map(literal, lines if len(lines) < 3 else [lines[0], f"… {lines[-1]}"]))


def bar(values: Sequence[float], colour: Any, **options: Any) -> dict[str, Any]:
    rows = {"y": list(range(len(values))), "x": list(values), "orientation": "h", "width": 0.36}
    return {"type": "bar", **rows, "marker": {"color": colour}, "hoverinfo": "skip", "cliponaxis": False} | options


def points(name: str, x: Any, y: Any, **options: Any) -> dict[str, Any]:
    places = {"x": list(map(float, x)), "y": list(map(float, y))}
    return {"type": "scatter", "mode": "markers", "name": name} | places | options


def marks(name: str, x: Any, y: Any, colour: str, symbol: str, size: int = 12, **options: Any) -> dict[str, Any]:
    return points(name, x, y, marker={"color": colour, "symbol": symbol, "size": size}, **options)


def titled(text: str, **axis: Any) -> dict[str, Any]:
    return {"title": {"text": text}} | axis


def area(x: tuple[float, float], y: tuple[float, float], colour: str) -> dict[str, Any]:
    """A tinted rectangle behind the data."""
    corners = {"x0": x[0], "x1": x[1], "y0": y[0], "y1": y[1]}
    tint = f"rgba({', '.join(map(str, bytes.fromhex(colour[1:])))}, 0.15)"
    return {"type": "rect", "layer": "below", "fillcolor": tint, "line": {"width": 0}} | corners


def whiskers(values: Sequence[float], lows: Sequence[float], highs: Sequence[float]) -> dict[str, Any]:
    up = [high - value for value, high in zip(values, highs, strict=True)]
    down = [value - low for value, low in zip(values, lows, strict=True)]
    return {"array": up, "arrayminus": down, "color": NEUTRAL, "thickness": 1.5}


def threshold_line(threshold: float, axis: str = "x") -> dict[str, Any]:
    """The dashed line and its label, as parts of a layout."""
    other = "y" if axis == "x" else "x"
    line = {"type": "line", f"{axis}0": threshold, f"{axis}1": threshold, f"{other}0": 0, f"{other}1": 1}
    words = Text("charts.threshold", threshold=phrases.threshold(threshold))
    label = {"text": words, axis: threshold, other: 1, "yanchor": "bottom"}
    paper = {f"{other}ref": "paper"}
    return {
        "shapes": [line | paper | {"line": {"dash": "dash", "color": NEUTRAL, "width": 2}}],
        "annotations": [label | paper | {"showarrow": False}],
    }


def row_ticks(value: float, rows: int) -> list[dict[str, Any]]:
    """A dashed line through a `rows_figure`, with gaps for its labels."""
    (line,) = threshold_line(value)["shapes"]
    return [line | {"yref": "y", "y0": row - 0.24, "y1": row + 0.3} for row in range(rows)]


def in_words(chart: Figure) -> Figure:
    """With its text and numbers in the reader's language."""
    separators = "".join(catalogue.marks(languages.current())[:2])
    return dict(worded(chart | {"layout": chart["layout"] | {"separators": separators}}))
