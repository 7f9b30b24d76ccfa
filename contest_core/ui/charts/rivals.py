"""The rivals' vote, and their record on test rows."""

from collections.abc import Sequence

import numpy as np

from contest_core.evidence.multiplicity import Vote
from contest_core.evidence.track_record import Band, TrackRecord
from contest_core.intervals import Share
from contest_core.models import approves
from contest_core.models.process import FAMILY_NAMES
from contest_core.ui.charts.base import ACCENT, BAD, GOOD, NEUTRAL, Figure, bar, figure, rows_figure, threshold_line
from contest_core.ui.charts.counts import share_dots
from contest_core.wording import Text

_ACROSS = 20


def ballot(vote: Vote) -> Figure:
    """One mark for each model."""
    yes, total = vote.approval.hits, vote.approval.trials
    groups = [("approve", range(yes), "circle", GOOD), ("refuse", range(yes, total), "x", BAD)]
    data = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": Text(f"charts.ballot.{name}", count=len(seats)),
            "hoverinfo": "skip",
        }
        | {"x": [*(seat % _ACROSS for seat in seats), None], "y": [*(-(seat // _ACROSS) for seat in seats), None]}
        | {"marker": {"symbol": symbol, "color": colour, "size": 12}}
        for name, seats, symbol, colour in groups
    ]
    return figure(data, 250, x={"visible": False}, y={"visible": False}, showlegend=True)


def score_spread(vote: Vote) -> Figure:
    threshold, width = vote.decision.threshold, 0.02
    # Bins are closed on the right and meet at the threshold, as the decision does.
    places = np.ceil(np.round((vote.scores - threshold) / width, 9))
    data = []
    for side, colour, shape in ((True, GOOD, ""), (False, BAD, "/")):
        bins, counts = np.unique(places[approves(vote.scores, threshold) == side], return_counts=True)
        columns = {"x": (threshold + (bins - 0.5) * width).tolist(), "y": counts.tolist(), "width": 0.9 * width}
        data.append(
            {
                "type": "bar",
                "showlegend": False,
                "hoverinfo": "y",
                "marker": {"color": colour, "pattern": {"shape": shape}},
            }
            | columns
        )
    own = {
        "x": [vote.decision.probability_good],
        "y": [0],
        "marker": {"symbol": "diamond", "size": 15, "color": ACCENT},
    }
    data.append({"type": "scatter", "mode": "markers", "name": Text("charts.lenders-model"), "cliponaxis": False} | own)
    x, y = (
        {"range": [-0.02, 1.02], "title": {"text": Text("charts.score")}},
        {"title": {"text": Text("charts.models")}, "rangemode": "tozero"},
    )
    chart = figure(data, 300, x=x, y=y, showlegend=True, barmode="overlay", **threshold_line(threshold))
    chart["layout"]["legend"] = chart["layout"]["legend"] | {"y": 1.1}
    return chart


def family_bars(vote: Vote) -> Figure:
    shares = vote.by_family
    labels = [
        Text("charts.family-vote", family=FAMILY_NAMES[family], hits=share.hits, trials=share.trials)
        for family, share in shares.items()
    ]
    data = [bar([1] * len(shares), "rgba(138,148,163,0.18)"), bar([share.value for share in shares.values()], GOOD)]
    return rows_figure(labels, data, {"range": [0, 1], "tickformat": ".0%"}, barmode="overlay")


def quality(record: TrackRecord, families: Sequence[str]) -> Figure:
    names = sorted(set(families))
    jitter = np.linspace(-0.14, 0.14, len(families))
    rows = [1 + names.index(family) + offset for family, offset in zip(families, jitter.tolist(), strict=True)]
    dots = {"type": "scatter", "mode": "markers", "hoverinfo": "x"}
    data = [
        dots | {"x": [record.deployed_auc], "y": [0], "marker": {"symbol": "diamond", "size": 15, "color": ACCENT}},
        dots | {"x": record.rival_aucs.tolist(), "y": rows, "marker": {"color": NEUTRAL, "size": 6, "opacity": 0.6}},
    ]
    axis = {"range": [min(0.5, record.rival_aucs.min()), 1], "title": {"text": Text("charts.skill-axis")}}
    return rows_figure([Text("charts.lenders-model"), *(FAMILY_NAMES[name] for name in names)], data, axis)


def calibration(bands: Sequence[Band]) -> Figure:
    shares: dict[str, Share] = {Text("charts.score-band", low=b.low, high=b.high): b.repaid for b in bands}
    chart = share_dots(shares, Text("charts.repaid-share"))
    chart["data"][0]["name"] = Text("charts.repaid")
    promised = {
        "x": [band.mean_score for band in bands],
        "y": list(range(len(bands))),
        "name": Text("charts.average-score"),
    }
    chart["data"].append(
        {"type": "scatter", "mode": "markers", "marker": {"symbol": "x", "size": 10, "color": BAD}} | promised
    )
    chart["layout"]["showlegend"] = True
    return chart
