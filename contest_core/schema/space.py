"""The training rows, and the distance between two people that they define."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from contest_core.schema.fields import Array, Flags
from contest_core.schema.schema import Schema


@dataclass(frozen=True, eq=False)
class Space:
    schema: Schema
    rows: Array
    repaid: Flags

    @cached_property
    def known(self) -> list[Array]:
        """Each field's training values, sorted, without blanks and special codes."""
        numbers = (field.numbers(column) for field, column in zip(self.schema.fields, self.rows.T, strict=True))
        return [np.sort(column[~np.isnan(column)]) for column in numbers]

    @cached_property
    def seen(self) -> list[Array]:
        return [np.unique(values) for values in self.known]

    @cached_property
    def scale(self) -> Array:
        """Each field's standard deviation (population form); 1 for a field that never varies."""
        return np.array([values.std() if len(values) and values[0] < values[-1] else 1.0 for values in self.known])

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
        """Whether training held no such level, or no number this far out."""
        seen = self.seen[column]
        if np.isnan(value):
            return not np.isnan(self.rows[:, column]).any()
        if value in self.schema.fields[column].kept_codes:
            return value not in self.rows[:, column]
        if self.schema.fields[column].levels or not len(seen):
            return value not in seen
        return not seen[0] <= value <= seen[-1]
