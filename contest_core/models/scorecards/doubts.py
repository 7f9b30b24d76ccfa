"""What a card leaves open about some values of a field, with the points that each answer gives the past rows."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from contest_core.datasets.dataset import Rows
from contest_core.models.scorecards.card import CardReading
from contest_core.schema import Array

#: For the points that an answer gives the rows, how badly each row then misses the lender's own score.
Misfit = Callable[[Array], Array]
#: The values from the first to the second get these points.
Stretch = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class Choice:
    """One value that could lie in several bins. An answer is the points of one of them."""

    kind: Literal["code", "edge"]
    name: str
    value: float
    #: The value in words.
    shown: str
    rows: Rows
    #: The answers that the file allows, the likeliest first.
    plausible: tuple[float, ...]
    #: Further answers, which only the lender's scores can show.
    remote: tuple[float, ...] = ()
    stated: Mapping[CardReading, float] = field(default_factory=dict)

    @property
    def default(self) -> float:
        return self.plausible[0]

    @property
    def is_open(self) -> bool:
        return len(set(self.plausible)) > 1

    @property
    def extremes(self) -> tuple[Array, Array]:
        return self.points(min(self.plausible)), self.points(max(self.plausible))

    def points(self, answer: float) -> Array:
        return np.full(len(self.rows), answer)

    def best(self, misfit: Misfit) -> float:
        return min((*self.plausible, *self.remote), key=lambda answer: misfit(self.points(answer)).sum())

    def stretches(self, answer: float) -> list[Stretch]:
        return [(self.value, self.value, answer)]


@dataclass(frozen=True, eq=False)
class RoundedEdge:
    """An edge that may lie anywhere from `low` to `high`. An answer is the highest value of the lower bin."""

    name: str
    shown: str
    low: float
    high: float
    #: The answer if the edge is exact.
    default: float
    #: The points on either side.
    below: float
    above: float
    #: The rows with a value from `low` to `high`, in the order of those `values`.
    rows: Rows
    values: Array
    is_open: bool

    @property
    def stated(self) -> Mapping[CardReading, float]:
        return {CardReading.EXACT_EDGES: self.default}

    @property
    def extremes(self) -> tuple[Array, Array]:
        fewest, most = sorted((self.below, self.above))
        return np.full(len(self.rows), fewest), np.full(len(self.rows), most)

    def points(self, answer: float) -> Array:
        return np.where(self.values <= answer, self.below, self.above)

    def best(self, misfit: Misfit) -> float:
        """Halfway between the two values where the scores change sides."""
        as_lower = misfit(np.full(len(self.rows), self.below))
        as_upper = misfit(np.full(len(self.rows), self.above))
        distinct, counts = np.unique(self.values, return_counts=True)
        costs = np.r_[0, np.cumsum(as_lower - as_upper)[np.cumsum(counts) - 1]]
        if costs[np.searchsorted(distinct, self.default, "right")] <= costs.min() + 1e-9:
            return self.default
        ends = [self.low, *distinct.tolist(), self.high]
        at = int(costs.argmin())
        middle = round((ends[at] + ends[at + 1]) / 2, 12)
        return min(middle, math.nextafter(ends[at + 1], -math.inf))

    def stretches(self, answer: float) -> list[Stretch]:
        if answer == self.default:
            return []
        return [(self.low, answer, self.below), (math.nextafter(answer, math.inf), self.high, self.above)]


Doubt = Choice | RoundedEdge
