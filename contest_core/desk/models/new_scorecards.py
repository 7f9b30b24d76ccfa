"""Checks on a scorecard that is being added: its cut-off, and the lender's own points."""

import math

import numpy as np

from contest_core.datasets import Dataset
from contest_core.errors import InputError
from contest_core.models.decision import Points
from contest_core.models.parity import differing_points
from contest_core.schema import Array
from contest_core.wording import Text


def threshold_for(scale: Points, cutoff: float | None, points: Array) -> float:
    if cutoff is None or not math.isfinite(cutoff):
        raise InputError(Text("scorecards.cutoff-needed"))
    if not points.min() < cutoff <= points.max():
        raise InputError(Text("scorecards.cutoff-outside", cutoff=cutoff, low=points.min(), high=points.max()))
    return scale.threshold(cutoff)


def check_points(ours: Array, recorded: Array | None, dataset: Dataset) -> str:
    if recorded is None:
        return Text("models.unchecked")
    column = dataset.about.scores
    compared = int(np.sum(~np.isnan(recorded)))
    if differing := differing_points(ours, recorded):
        worst = (
            Text("scorecards.differs", id=dataset.id_of(at), theirs=recorded[at], ours=ours[at]) for at in differing[:5]
        )
        raise InputError(Text("scorecards.not-reproduced", column=column, differing=len(differing), n=compared), *worst)
    return Text("scorecards.reproduced", column=column, n=compared)
