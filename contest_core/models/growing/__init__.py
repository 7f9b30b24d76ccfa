"""Grow the very forests and boosted trees that scikit-learn would, several times as fast. A panel needs hundreds."""

import numpy as np
import pydantic

from contest_core.models.flat import FlatModels
from contest_core.models.process import Recipe
from contest_core.schema import Array, Flags

#: Beyond this, scikit-learn bins a sample of the rows.
_MOST_ROWS = 200_000


def grown(recipe: Recipe, inputs: Array, repaid: Flags) -> FlatModels | None:
    """None for all that is left to scikit-learn: other families, other settings, and data that it may refuse."""
    if recipe.family not in ("forest", "boosting") or not _is_ordinary(inputs, repaid):
        return None
    from contest_core.models.growing.boosting import Boosting
    from contest_core.models.growing.forests import Forest

    try:
        settings = (Forest if recipe.family == "forest" else Boosting).model_validate(recipe.settings)
    except pydantic.ValidationError:
        return None
    return settings.grow(inputs, repaid)


def _is_ordinary(inputs: Array, repaid: Flags) -> bool:
    if len(inputs) > _MOST_ROWS or len(np.unique(repaid)) != 2 or not inputs.size:
        return False
    return not (np.isnan(inputs).all(axis=0).any() or (np.abs(inputs) > np.finfo(np.float32).max).any())
