"""The score as one field alone is swept: an individual conditional expectation curve."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from contest_core.explainers.sampling import Neighbourhood
from contest_core.explainers.subject import Subject
from contest_core.models import CompiledModel
from contest_core.schema import Array, Flags, Space

_NEAR_POINTS = 3000
_WIDE_POINTS = 150


@dataclass(frozen=True, eq=False)
class Curve:
    field: str
    #: Encoded values, ascending, with the person's own among them.
    values: Array
    scores: Array
    #: Which values lie in the person's neighbourhood.
    near: Flags


def sweep(subject: Subject, name: str, neighbourhood: Neighbourhood) -> Curve:
    """Sweep a field whose value is not blank: finely nearby, and over its training range."""
    column = subject.schema.column(name)
    subject.foresee(("curves", neighbourhood.radius), lambda: _every_curve(subject, neighbourhood))
    values, near = _values(subject.space, column, subject.point[column], neighbourhood.radius)
    scorer = subject.model.scorer
    cells = values
    # Trees give one score between two splits.
    if isinstance(scorer, CompiledModel) and scorer.table and column not in subject.model.tied:
        cells = scorer.table.cells(column, values).astype(float)
    _, first, back = np.unique(cells, return_index=True, return_inverse=True)
    rows = subject.copies(len(first))
    rows[:, column] = values[first]
    return Curve(subject.schema[name].name, values, subject.model.score(rows)[back], near)


@lru_cache(maxsize=256)
def _values(space: Space, column: int, own: float, radius: float) -> tuple[Array, Flags]:
    field = space.schema.fields[column]
    seen = space.seen[column]
    if field.levels:
        reach = 1.0
        wide = np.arange(len(field.levels), dtype=float)
    else:
        reach = radius * space.scale[column]
        wide = field.grid(seen[0], seen[-1], _WIDE_POINTS)
    values = np.unique(np.concatenate([[own], wide, field.grid(own - reach, own + reach, _NEAR_POINTS)]))
    values = values[~np.isnan(field.numbers(values))]
    return values, np.abs(values - own) <= reach


def _every_curve(subject: Subject, neighbourhood: Neighbourhood) -> Array:
    blocks = [subject.copies(0)]
    for column in subject.columns:
        if not np.isnan(subject.numbers[column]) and len(subject.space.seen[column]):
            values, _ = _values(subject.space, column, subject.point[column], neighbourhood.radius)
            blocks.append(subject.copies(len(values)))
            blocks[-1][:, column] = values
    return np.concatenate(blocks)
