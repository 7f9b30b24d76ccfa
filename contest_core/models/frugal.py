"""A scorer for a model whose every call is costly, since it may ask a service. One serves one inquiry."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from contest_core.models.decision import Scorer
from contest_core.schema import Array

T = TypeVar("T")
_MOST_REMEMBERED = 300_000


@dataclass(frozen=True, eq=False)
class Frugal:
    """It asks about no row twice. Explainers that meet one ask for many rows in few calls."""

    model: Scorer
    _scores: dict[bytes, float] = field(default_factory=dict)
    _worked_out: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def fingerprint(self) -> str:
        return self.model.fingerprint

    @property
    def columns(self) -> tuple[int, ...]:
        return self.model.columns

    def score(self, rows: Array) -> Array:
        keys = [row.tobytes() for row in np.ascontiguousarray(rows, float)]
        scores = np.array([self._scores.get(key, np.nan) for key in keys], float)
        new = np.flatnonzero(np.isnan(scores))
        if len(new):
            scores[new] = self.model.score(rows[new])
            if len(self._scores) > _MOST_REMEMBERED:  # as in an audit, which goes on to other people
                self._scores.clear()
                self._worked_out.clear()
            self._scores.update({keys[at]: float(scores[at]) for at in new})
        return scores

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """For what was worked out from its answers."""
        found = self._worked_out.get(key)
        if found is None:
            found = self._worked_out[key] = work()
        return found
