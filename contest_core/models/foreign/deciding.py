"""Check that Contest, with its copy of a model, scores and decides as the lender does."""

import math
import warnings

import numpy as np

from contest_core.datasets import Dataset
from contest_core.errors import InputError
from contest_core.models.decision import approves
from contest_core.models.foreign.layout import ForeignModel
from contest_core.models.parity import compare
from contest_core.plurals import counted
from contest_core.schema import Array

DEFAULT = 0.5
#: Scores this close to a threshold may fall on either side, by the order in which a library adds.
_CLOSE = 1e-6


def check_scores(scores: Array, recorded: Array | None, dataset: Dataset, notes: list[str]) -> None:
    if recorded is None:
        notes.append(
            "The version is marked unchecked: nothing shows that Contest scores as you do. To check it, name the "
            "column of your own scores with --scores COLUMN."
        )
        return
    parity, column = compare(scores, recorded), dataset.about.scores
    if not parity.differing:
        notes.append(f"The model reproduces {column}, as {parity.meaning}, in all {counted(parity.compared, 'row')}.")
        return
    raise InputError(
        f"The model does not reproduce {column}: {len(parity.differing):,} of {counted(parity.compared, 'row')} "
        f"differ beyond rounding. The column comes closest as {parity.meaning}. The worst:",
        *parity.worst(lambda row: f"Application {dataset.id_of(row)}" if dataset.ids else f"Row {row}"),
        *notes,
        "The column must hold this very model's chances, and no points or decisions. If you prepare the table before "
        "the model sees it, make that part of its pipeline, or give Contest the prepared table.",
    )


def threshold_of(model: ForeignModel, scores: Array, rows: Array, stated: float, notes: list[str]) -> float:
    """A model's own threshold, where it has one, as the score strictly above which it approves."""
    foreign, good = model.foreign, int(model.layout.second_is_good)
    if foreign.decider is None or not hasattr(foreign.decider, "predict") or not (foreign.cutoff or stated == DEFAULT):
        return stated
    with warnings.catch_warnings(action="ignore"):
        approved = np.ravel(foreign.decider.predict(model.layout.frame(model.schema, rows))) == foreign.classes[good]
    if foreign.cutoff is None:
        if differing := int(np.sum(approved != approves(scores, stated))):
            notes.append(
                f"Contest approves a score strictly above {stated:g}. The model's own predict decides {differing:,} of "
                f"{counted(len(rows), 'past application')} otherwise."
                + " If you approve a score of exactly 0.5, give --threshold 0.499999."
                * bool((scores == stated).any())
            )
        return stated
    chance, for_good = foreign.cutoff.chance, foreign.cutoff.position == good
    own = math.nextafter(chance, -1) if for_good else max(1 - chance, round(1 - chance, 12))
    low, high = scores[~approved].max(initial=0), math.nextafter(scores[approved].min(initial=2), -1)
    threshold = float(min(max(own, low), high))
    if low > high or abs(threshold - own) > _CLOSE or not 0 <= threshold <= 1:
        raise InputError(
            "The model's own threshold is no threshold on its chance of repayment, so Contest cannot decide as it "
            "does. Give the model inside it, with --threshold."
        )
    rule = f"it approves a chance of repayment {'of at least' if for_good else 'above'} {threshold:g}"
    if stated != DEFAULT and abs(stated - threshold) > _CLOSE:
        raise InputError(f"--threshold {stated:g} contradicts the model's own threshold: {rule}. Leave it out.")
    if abs(stated - threshold) > _CLOSE:
        notes.append(f"The model has its own threshold, which is used in place of {stated:g}: {rule}.")
    return threshold
