"""Counts and shares by name."""

from collections.abc import Mapping
from typing import Literal

from contest_core.drawing.charts.base import ACCENT, Figure, bar, row_ticks, rows_figure, whiskers
from contest_core.intervals import Share
from contest_core.wording import Text

Counted = Literal["ambiguity", "discrepancy", "overturned", "repaid", "weakness", "wrong"]


def count_bars(counts: Mapping[str, int] | Mapping[Text, int], unit: str) -> Figure:
    labels = [Text("shell.count", name=name, count=count) for name, count in counts.items()]
    axis = {"title": {"text": unit}, "rangemode": "tozero", "showticklabels": False, "showgrid": False}
    return rows_figure(labels, [bar(list(counts.values()), ACCENT)], axis)


def share_dots(
    groups: Mapping[str, Share] | Mapping[Text, Share], of: Counted, baseline: float | None = None
) -> Figure:
    """Each group's share, with its interval. A group that is too small gets its count, and no mark."""
    counts = {Text(f"charts.share.{of}", name=name, hits=s.hits, trials=s.trials): s for name, s in groups.items()}
    labels = [Text("charts.too-few", count=count) if share.too_few else count for count, share in counts.items()]
    shown = {row: share for row, share in enumerate(groups.values()) if not share.too_few}
    values = [share.value for share in shown.values()]
    spread = whiskers(values, [s.low for s in shown.values()], [s.high for s in shown.values()])
    dots = {"type": "scatter", "mode": "markers", "x": values, "y": list(shown), "error_x": spread, "hoverinfo": "x"}
    axis = {"range": [-0.02, 1.02], "tickformat": ".0%", "title": {"text": Text(f"charts.share-axis.{of}")}}
    lines = [] if baseline is None else row_ticks(baseline, len(labels))
    return rows_figure(labels, [dots | {"marker": {"size": 11, "color": ACCENT}}], axis, shapes=lines)
