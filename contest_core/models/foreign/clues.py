"""What speaks for or against another reading of a model, where the lender has given no scores."""

from enum import Enum, auto

import numpy as np

from contest_core.models.flat import FlatModels
from contest_core.models.foreign.layout import ForeignModel
from contest_core.models.foreign.probing import inside
from contest_core.models.foreign.records import Seen
from contest_core.models.foreign.wrappers import parts_of
from contest_core.models.level_sets import LevelSets
from contest_core.schema import Array, Flags

#: The standard errors by which one reading must fit the outcomes better than the other.
_CLEARLY = 3.0
#: Outputs of a scaler that are further than this from a mean of 0 and a spread of 1 are not what it learned from.
_OFF_SCALE = 0.2


class Clue(Enum):
    """It is about the other reading."""

    FOR = auto()
    AGAINST = auto()
    SILENT = auto()


def by_ranges(model: ForeignModel, other: ForeignModel, rows: Array) -> dict[str, Clue]:
    """For each column that differs: some models record the lowest and highest value that they saw, and any blank."""
    seen = model.foreign.seen
    own = model.layout.cells(model.schema, rows)
    theirs = other.layout.cells(model.schema, rows)
    clues = {}
    for column, changed in zip(model.layout.columns, other.layout.columns, strict=True):
        name = column.name
        if column == changed:
            continue
        clues[name] = Clue.SILENT
        if name in seen and all(np.asarray(cells[name]).dtype.kind in "fi" for cells in (own, theirs)):
            clues[name] = _by_range(seen[name], np.asarray(own[name], float), np.asarray(theirs[name], float))
    return clues


def _by_range(seen: Seen, own: Array, other: Array) -> Clue:
    clues = {
        _by_lowest(seen.low, float(np.nanmin(own)), float(np.nanmin(other)), seen.whole_range),
        _by_lowest(-seen.high, -float(np.nanmax(own)), -float(np.nanmax(other)), seen.whole_range),
        _by_blanks(seen.blank, bool(np.isnan(own).any()), bool(np.isnan(other).any())),
    }
    if Clue.AGAINST in clues:
        return Clue.AGAINST
    return Clue.FOR if Clue.FOR in clues else Clue.SILENT


def _by_lowest(seen: float, own: float, other: float, whole_range: bool) -> Clue:
    """Which reading's lowest value the model saw."""
    if np.isnan(seen) or own == other:
        return Clue.SILENT
    if other < own:
        if seen <= other or np.isclose(seen, other):
            return Clue.FOR
        return Clue.AGAINST if whole_range else Clue.SILENT
    if seen <= own + 0.6 * (other - own):  # a split on that value lies halfway to the next
        return Clue.AGAINST
    return Clue.FOR if whole_range else Clue.SILENT


def _by_blanks(seen: bool | None, in_own: bool, in_other: bool) -> Clue:
    if seen and not in_other:
        return Clue.AGAINST
    if seen is not False or in_own == in_other:
        return Clue.SILENT
    return Clue.FOR if in_own else Clue.AGAINST


def by_inside(model: ForeignModel, other: ForeignModel, rows: Array) -> Clue:
    """Training makes no split that sends all rows one way, and a scaler's outputs have mean 0 and spread 1."""
    try:
        opened = inside(model)
        own = opened.prepare(rows)
        theirs = inside(other).prepare(rows)
        if any(type(part).__name__ == "StandardScaler" for part in parts_of(model.foreign.model)):
            return _by_scaling(own, theirs)
        flat = opened.read(LevelSets(own.shape[1]))
    except Exception:  # it has some other form
        return Clue.SILENT
    more_idle = _idle_splits(flat, theirs) - _idle_splits(flat, own)
    if not more_idle:
        return Clue.SILENT
    return Clue.AGAINST if more_idle > 0 else Clue.FOR


def _idle_splits(flat: FlatModels, inputs: Array) -> int:
    nodes = np.flatnonzero((flat.input >= 0) & (flat.input < inputs.shape[1]))
    source = flat.input[nodes]
    lowest = np.nanmin(inputs, axis=0, initial=np.inf)[source]
    highest = np.nanmax(inputs, axis=0, initial=-np.inf)[source]
    has_blank = np.isnan(inputs).any(axis=0)[source]
    some_left = (lowest <= flat.cut[nodes]) | (has_blank & flat.blank_left[nodes])
    some_right = (highest > flat.cut[nodes]) | (has_blank & ~flat.blank_left[nodes])
    return int(np.sum(~(some_left & some_right)))


def _by_scaling(own: Array, other: Array) -> Clue:
    changed = ~np.isclose(own, other, equal_nan=True).all(axis=0)

    def off_scale(outputs: Array) -> float:
        return float(np.sum(np.abs(np.nanmean(outputs, axis=0)) + np.abs(np.nanstd(outputs, axis=0) - 1)))

    own_gap = off_scale(own[:, changed])
    other_gap = off_scale(other[:, changed])
    if other_gap > max(2 * own_gap, _OFF_SCALE):
        return Clue.AGAINST
    return Clue.FOR if own_gap > max(2 * other_gap, _OFF_SCALE) else Clue.SILENT


def by_outcomes(own: Array, other: Array, repaid: Flags) -> Clue:
    """Which scores foretell the past outcomes better, beyond chance."""
    gains = _losses(own, repaid) - _losses(other, repaid)
    if abs(gains.mean()) <= _CLEARLY * gains.std() / np.sqrt(len(gains)):
        return Clue.SILENT
    return Clue.FOR if gains.mean() > 0 else Clue.AGAINST


def _losses(scores: Array, repaid: Flags) -> Array:
    """Each row's log loss after calibration, since class weights shift all scores."""
    from scipy.special import logit
    from sklearn.linear_model import LogisticRegression

    log_odds = logit(np.clip(scores, 1e-4, 1 - 1e-4))[:, None]
    calibrated = LogisticRegression().fit(log_odds, repaid).decision_function(log_odds)
    return np.logaddexp(0, np.where(repaid, -calibrated, calibrated))
