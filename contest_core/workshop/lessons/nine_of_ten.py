"""Precision, coverage and confidence, on a grid of 100 made-up queries."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import count, product

import numpy as np

from contest_core.intervals import Share, lower_bound
from contest_core.schema import Condition, Field, Flags, Schema, all_hold

_SCHEMA = Schema(
    fields=(
        Field(name="debt", label="debt", kind="number", minimum=1, maximum=10),
        Field(name="missed", label="missed", kind="number", minimum=0, maximum=9),
    )
)
QUERIES = np.array(list(product(range(1, 11), range(10))), dtype=float)
#: The made-up model. It flags the borrower who is being explained, too.
FLAGGED = QUERIES.sum(axis=1) >= 15


@dataclass(frozen=True)
class GridRule:
    """The rule “flagged, if the debt band and the missed payments are at least these”."""

    debt: int = 9
    missed: int = 5

    @cached_property
    def covered(self) -> Flags:
        conditions = [Condition(field="debt", above=self.debt - 1), Condition(field="missed", above=self.missed - 1)]
        return all_hold(conditions, _SCHEMA, QUERIES)

    @property
    def coverage(self) -> Share:
        return Share(int(self.covered.sum()), len(QUERIES))

    @property
    def precision(self) -> Share:
        return Share(int(FLAGGED[self.covered].sum()), int(self.covered.sum()))

    def bound(self, times: int = 1) -> float:
        """The one-sided 95% lower bound, had the same share come from this many times the queries."""
        return lower_bound(self.precision.hits * times, self.precision.trials * times)

    def queries_to_certify(self, target: float) -> int | None:
        """How many covered queries it takes at this share of agreement. None if no number does."""
        if self.precision.value <= target:
            return None
        return next(times for times in count(1) if self.bound(times) >= target) * self.precision.trials


def chance_of_at_least(seen: Share, precision: float) -> float:
    """How often a rule of this true precision does as well as `seen`, by luck."""
    n = seen.trials
    return sum(math.comb(n, k) * precision**k * (1 - precision) ** (n - k) for k in range(seen.hits, n + 1))
