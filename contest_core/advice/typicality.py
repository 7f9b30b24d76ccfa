"""How typical a record is of people who repaid."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from contest_core.schema import Array, Space

NEIGHBOURS = 5
_MOST_ROWS = 2000
_MOST_YARDSTICKS = 300


@dataclass(frozen=True, eq=False)
class Repayers:
    space: Space
    columns: tuple[int, ...]

    @cached_property
    def _rows(self) -> Array:
        return np.asfortranarray(self.space.rows[self.space.repaid][:_MOST_ROWS])

    @cached_property
    def _yardstick(self) -> Array:
        """How isolated repayers are from each other. The nearest row to each is itself, and is skipped."""
        return self._isolation(self._rows[:_MOST_YARDSTICKS], skip=1)

    def _isolation(self, points: Array, skip: int = 0) -> Array:
        distances = self.space.distance(points[:, None], self._rows[None], self.columns)
        return np.sort(distances, axis=1)[:, skip : skip + NEIGHBOURS].mean(axis=1)

    def typicality(self, point: Array) -> float:
        """The share of repayers who are farther than this record from their nearest fellows."""
        return float(np.mean(self._yardstick >= self._isolation(point[None])[0]))
