"""The groups of a protected field."""

import numpy as np

from contest_core.schema import Array, Space
from contest_core.wording import Text


def groups_of(space: Space, column: int, values: Array) -> list[str]:
    """Each value's level. A number falls into a quarter of the training rows."""
    field = space.schema.fields[column]
    if field.levels:
        return [field.show(field.decode(value)) for value in values]
    cuts = np.unique(np.quantile(space.known[column], [0.25, 0.5, 0.75], method="lower"))
    starts = [space.known[column][0], *field.ceil(cuts + field.step / 2)]
    bands = zip(starts, map(field.show, cuts), strict=False)
    between = [Text("fields.group-between", low=low, high=high) for low, high in bands]
    names = [*between, Text("fields.group-over", low=field.show(cuts[-1])), field.show(None)]
    return [names[place] for place in np.where(np.isnan(field.numbers(values)), -1, np.searchsorted(cuts, values))]
