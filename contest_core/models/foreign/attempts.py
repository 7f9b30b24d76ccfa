"""Try a lender's model on past rows. It may raise anything."""

import numpy as np

from contest_core.errors import InputError
from contest_core.models.foreign.calls import FunctionTimeoutError, cause_of
from contest_core.models.foreign.layout import ForeignModel
from contest_core.schema import Array, Flags
from contest_core.wording import Text


def attempt(model: ForeignModel, rows: Array, failures: list[str] | None = None) -> Array | None:
    """Its scores, or None. Why it gave none is added to `failures`, the most telling cause first."""
    if failures is None:
        failures = []
    try:
        scores = model.score(rows)
    except (InputError, FunctionTimeoutError):
        raise
    except Exception as error:
        failures.append(cause_of(error))
        return None
    if scores.shape == (len(rows),) and ((scores >= 0) & (scores <= 1)).all():
        return scores
    failures.insert(0, Text("models.no-probabilities"))
    return None


def unscorable(model: ForeignModel, rows: Array) -> list[Text]:
    """By field, the blanks and levels that it cannot score. Empty if it cannot score a usual row either."""
    usual = np.array([_commonest(column) for column in rows.T])
    if attempt(model, usual[None]) is None:
        return []

    def fails(column: int, value: float) -> bool:
        return attempt(model, np.array([usual, np.where(np.arange(len(usual)) == column, value, usual)])) is None

    faults = []
    for column, field in enumerate(model.schema.fields):
        values = rows[:, column]
        if np.isnan(values).any() and fails(column, np.nan):
            faults.append(Text("models.cannot-score-blank", field=field.name))
        if field.levels:
            levels = [field.decode(level) for level in np.unique(values[~np.isnan(values)]) if fails(column, level)]
            if levels:
                faults.append(Text("models.cannot-score-levels", field=field.name, levels=levels[:10]))
    return faults


def _commonest(values: Array) -> float:
    known, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    return known[counts.argmax()] if len(known) else np.nan


def auc(scores: Array, repaid: Flags) -> float:
    from sklearn.metrics import roc_auc_score

    return float(roc_auc_score(repaid, scores))


def skill(scores: Array, repaid: Flags) -> float:
    """The AUC, whichever way the labels run."""
    return 0.5 + abs(auc(scores, repaid) - 0.5)
