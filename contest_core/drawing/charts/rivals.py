"""The rivals' vote, and their record on test rows."""

from collections.abc import Sequence

import numpy as np

from contest_core.drawing.charts import base
from contest_core.drawing.charts.base import ACCENT, BAD, GOOD, NEUTRAL, Figure
from contest_core.drawing.charts.counts import share_dots
from contest_core.intervals import Share
from contest_core.judging.evidence.multiplicity import Vote
from contest_core.judging.evidence.track_record import ScoreRange, TrackRecord
from contest_core.models.process import family_name
from contest_core.wording import Text

_ACROSS = 20


def ballot(vote: Vote) -> Figure:
    """One mark for each model."""
    yes = vote.approval.hits
    total = vote.approval.trials
    data = []
    for name, seats, symbol, colour in [
        (Text("charts.ballot.approve", count=yes), range(yes), "circle", GOOD),
        (Text("charts.ballot.refuse", count=total - yes), range(yes, total), "x", BAD),
    ]:
        x = [*(seat % _ACROSS for seat in seats), np.nan]
        y = [*(-(seat // _ACROSS) for seat in seats), np.nan]
        data.append(base.marks(name, x, y, colour, symbol, hoverinfo="skip"))
    return base.figure(data, 250, x={"visible": False}, y={"visible": False}, showlegend=True)


def score_spread(vote: Vote) -> Figure:
    threshold = vote.decision.threshold
    width = 0.02
    # Bins are closed on the right and meet at the threshold, as the decision does.
    places = np.ceil(np.round((vote.scores - threshold) / width, 9))
    data = []
    for side, colour, shape in ((True, GOOD, ""), (False, BAD, "/")):
        bins, counts = np.unique(places[vote.above_threshold == side], return_counts=True)
        columns = {"x": (threshold + (bins - 0.5) * width).tolist(), "y": counts.tolist(), "width": 0.9 * width}
        marker = {"color": colour, "pattern": {"shape": shape}}
        data.append({"type": "bar", "showlegend": False, "hoverinfo": "y", "marker": marker} | columns)
    own = [vote.decision.probability_good]
    data.append(base.marks(Text("charts.lenders-model"), own, [0], ACCENT, "diamond", 15, cliponaxis=False))
    x = base.titled(Text("charts.score"), range=[-0.02, 1.02])
    y = base.titled(Text("charts.models"), rangemode="tozero")
    chart = base.figure(data, 300, x=x, y=y, showlegend=True, barmode="overlay", **base.threshold_line(threshold))
    chart["layout"]["legend"] = chart["layout"]["legend"] | {"y": 1.1}
    return chart


def family_bars(vote: Vote) -> Figure:
    shares = vote.by_family
    labels = [
        Text("charts.family-vote", family=family_name(family), hits=share.hits, trials=share.trials)
        for family, share in shares.items()
    ]
    data = [
        base.bar([1] * len(shares), "rgba(138,148,163,0.18)"),
        base.bar([share.value for share in shares.values()], GOOD),
    ]
    return base.rows_figure(labels, data, {"range": [0, 1], "tickformat": ".0%"}, barmode="overlay")


def quality(record: TrackRecord, families: Sequence[str]) -> Figure:
    names = sorted(set(families))
    jitter = np.linspace(-0.14, 0.14, len(families))
    rows = [1 + names.index(family) + offset for family, offset in zip(families, jitter.tolist(), strict=True)]
    own = base.marks("", [record.deployed_auc], [0], ACCENT, "diamond", 15, hoverinfo="x")
    data = [own, base.marks("", record.rival_aucs, rows, NEUTRAL, "circle", 6, hoverinfo="x", opacity=0.6)]
    axis = {"range": [min(0.5, record.rival_aucs.min()), 1], "title": {"text": Text("charts.skill-axis")}}
    return base.rows_figure([Text("charts.lenders-model"), *(family_name(name) for name in names)], data, axis)


def calibration(bands: Sequence[ScoreRange]) -> Figure:
    shares: dict[str, Share] = {Text("charts.score-band", low=b.low, high=b.high): b.repaid for b in bands}
    chart = share_dots(shares, "repaid")
    chart["data"][0]["name"] = Text("charts.repaid")
    promised = [band.mean_score for band in bands]
    chart["data"].append(base.marks(Text("charts.average-score"), promised, range(len(bands)), BAD, "x", 10))
    chart["layout"]["showlegend"] = True
    return chart
