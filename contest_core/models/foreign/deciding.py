"""Check that Contest, with its copy of a model, scores and decides as the lender does."""

import math
import warnings

import numpy as np

from contest_core.datasets import Dataset
from contest_core.errors import InputError
from contest_core.models.decision import approves
from contest_core.models.foreign.layout import ForeignModel
from contest_core.models.parity import compare
from contest_core.schema import Array
from contest_core.wording import Text

DEFAULT = 0.5
#: Scores this close to a threshold may fall on either side, by the order in which a library adds.
_CLOSE = 1e-6


def check_scores(scores: Array, recorded: Array | None, dataset: Dataset, notes: list[str]) -> None:
    def name_of(row: int) -> Text:
        if dataset.ids:
            return Text("models.application", id=dataset.id_of(row))
        return Text("models.row", row=row)

    if recorded is None:
        notes.append(Text("models.unchecked"))
        return
    parity = compare(scores, recorded)
    column = dataset.about.scores
    if differing := len(parity.differing):
        fault = Text(f"models.does-not-reproduce.{parity.scale}", column=column, differing=differing, n=parity.compared)
        raise InputError(fault, *parity.worst(name_of), *notes, Text("models.scores-advice"))
    notes.append(Text(f"models.reproduces.{parity.scale}", column=column, n=parity.compared))


def threshold_of(model: ForeignModel, scores: Array, rows: Array, stated: float, notes: list[str]) -> float:
    """A model's own threshold, where it has one, as the score strictly above which it approves."""
    foreign = model.foreign
    good = int(model.layout.second_is_good)
    if foreign.decider is None or not hasattr(foreign.decider, "predict") or not (foreign.cutoff or stated == DEFAULT):
        return stated
    with warnings.catch_warnings(action="ignore"):
        approved = np.ravel(foreign.decider.predict(model.layout.frame(model.schema, rows))) == foreign.classes[good]
    if foreign.cutoff is None:
        if differing := int(np.sum(approved != approves(scores, stated))):
            parts = [Text("models.predict-differs", stated=stated, differing=differing, n=len(rows))]
            if (scores == stated).any():
                parts.append(Text("models.ties-advice"))
            notes.append(Text("common.sentences", parts=parts))
        return stated
    chance = foreign.cutoff.chance
    for_good = foreign.cutoff.position == good
    own = math.nextafter(chance, -1) if for_good else max(1 - chance, round(1 - chance, 12))
    low = scores[~approved].max(initial=0)
    high = math.nextafter(scores[approved].min(initial=2), -1)
    threshold = float(min(max(own, low), high))
    if low > high or abs(threshold - own) > _CLOSE or not 0 <= threshold <= 1:
        raise InputError(Text("models.cutoff-unusable"))
    if abs(stated - threshold) > _CLOSE:
        bound = "at-least" if for_good else "above"
        if stated != DEFAULT:
            raise InputError(Text(f"models.cutoff-contradicted.{bound}", stated=stated, threshold=threshold))
        notes.append(Text(f"models.cutoff-used.{bound}", stated=stated, threshold=threshold))
    return threshold
