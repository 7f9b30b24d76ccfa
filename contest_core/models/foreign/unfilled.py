"""Which fields a lender's model can score as blank, though no past application had a blank there."""

import warnings

import numpy as np

from contest_core.models.foreign.layout import ForeignModel
from contest_core.schema import Array


def scorable_blanks(model: ForeignModel, rows: Array) -> tuple[str, ...]:
    def scores(column: int) -> bool:
        try:
            with warnings.catch_warnings(action="ignore"):
                found = model.score(np.where(np.arange(rows.shape[1]) == column, np.nan, rows[:5]))
        except Exception:  # whatever the lender's model raises
            return False
        return bool(((found >= 0) & (found <= 1)).all())

    unseen = ((at, field) for at, field in enumerate(model.schema.fields) if field.takes_blank > field.may_be_blank)
    return tuple(field.name for at, field in unseen if scores(at))
