"""The training rows, and the distance between two people that they define."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from contest_core.schema.fields import Array, Flags
from contest_core.schema.formula import Formula
from contest_core.schema.relations import Relation
from contest_core.schema.schema import Schema

#: Whether extreme values are left out of a field's standard deviation.
Spread = Literal["trimmed", "plain"]
#: The bulk of a field is its values without this share at either end.
_TAIL = 0.05
#: A value is extreme if it lies this many widths of the bulk beyond it.
_FENCE = 3
_FEWEST_FOR_A_BULK = 5


def without_extremes(values: Array) -> Array:
    """`values` are sorted. Where most are one value, such as no debt, the others say how wide the bulk is."""
    median = values[len(values) // 2]
    others = values[values != median]
    telling = others if 2 * len(others) < len(values) else values
    if len(telling) < _FEWEST_FOR_A_BULK:
        return values
    tail = int(np.ceil(_TAIL * len(telling)))
    low = min(telling[tail], median)
    high = max(telling[-1 - tail], median)
    reach = _FENCE * (high - low)
    return values[(values >= low - reach) & (values <= high + reach)]


@dataclass(frozen=True, eq=False)
class Space:
    schema: Schema
    rows: Array
    repaid: Flags
    #: Gives the relations that searches keep. Finding them takes a while, so it waits for the first search.
    relate: Callable[[], tuple[Relation, ...]] = tuple
    spread: Spread = "trimmed"

    @cached_property
    def relations(self) -> dict[Relation, Formula]:
        """Each with the test that is true of a record which breaks it."""
        return {relation: relation.broken(self.schema) for relation in self.relate()}

    @cached_property
    def unrelated(self) -> "Space":
        """For a question about one field with all else held still."""
        return replace(self, relate=tuple) if self.relations else self

    @cached_property
    def known(self) -> list[Array]:
        """Each field's training values, sorted, without blanks and special codes."""
        numbers = (field.numbers(column) for field, column in zip(self.schema.fields, self.rows.T, strict=True))
        return [np.sort(column[~np.isnan(column)]) for column in numbers]

    @cached_property
    def seen(self) -> list[Array]:
        return [np.unique(values) for values in self.known]

    @cached_property
    def deviation(self) -> Array:
        """Each field's standard deviation (population form); 1 for a field that never varies."""
        return np.array([values.std() if len(values) and values[0] < values[-1] else 1.0 for values in self.known])

    @cached_property
    def scale(self) -> Array:
        """The length of each field's step: its standard deviation, which a few extreme numbers do not inflate."""
        scale = self.deviation.copy()
        for column, field in enumerate(self.schema.fields):
            if self.spread == "trimmed" and not field.levels and len(self.seen[column]) > 1:
                scale[column] = without_extremes(self.known[column]).std() or scale[column]
        return scale

    def steps(self, column: int, start: Any, values: Any) -> Array:
        """How far each of `values` lies from `start`. To or from a blank or a special code is one step."""
        field = self.schema.fields[column]
        gap = np.abs(field.numbers(values) - field.numbers(start))
        step = gap / self.scale[column] if field.has_order else np.minimum(gap, 1.0)
        return np.where(np.isnan(gap), (start != values) & ~(np.isnan(start) & np.isnan(values)), step)

    def distance(self, point: Array, rows: Array, columns: Any = None) -> Array:
        """Euclidean distance over per-field steps. Leading axes broadcast."""
        columns = range(point.shape[-1]) if columns is None else columns
        return np.sqrt(sum(self.steps(j, point[..., j], rows[..., j]) ** 2 for j in columns))

    def is_unseen(self, column: int, value: float) -> bool:
        """Whether training held no such level, no number this far out, or none but whole ones."""
        seen = self.seen[column]
        if np.isnan(value):
            return not np.isnan(self.rows[:, column]).any()
        if value in self.schema.fields[column].kept_codes:
            return value not in self.rows[:, column]
        if self.schema.fields[column].levels or not len(seen):
            return value not in seen
        is_split = self.schema.fields[column].decimals == 0 and not float(value).is_integer()
        return is_split or not seen[0] <= value <= seen[-1]
