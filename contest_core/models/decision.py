"""The one definition of a decision."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np

from contest_core.errors import InputError
from contest_core.schema import Array, Flags
from contest_core.wording import Text


def approves(probability_good: Any, threshold: float) -> Any:
    """A loan is approved when its score is strictly above the threshold."""
    return probability_good > threshold


class Scorer(Protocol):
    @property
    def fingerprint(self) -> str: ...

    @property
    def columns(self) -> tuple[int, ...]:
        """The schema's columns that the model is shown."""

    def score(self, rows: Array) -> Array:
        """Each row's `probability_good`."""


@dataclass(frozen=True)
class FunctionModel:
    """A black box: it can be asked for scores, and nothing else."""

    function: Callable[[Array], Array]
    columns: tuple[int, ...]
    fingerprint: str = "function"

    def score(self, rows: Array) -> Array:
        return np.asarray(self.function(rows), dtype=float)


@dataclass(frozen=True)
class Points:
    """How a scorecard's points and a chance of repayment stand to each other."""

    #: The points at which repayment and default are equally likely.
    even: float
    per_log_odds: float

    def of(self, chance: Any) -> Any:
        return np.round(self.even + self.per_log_odds * np.log(chance / (1 - chance)), 7)

    def threshold(self, cutoff: float) -> float:
        """A card approves at its cut-off too, in whatever order its points are added."""
        return 1 / (1 + math.exp((self.even - cutoff + 1e-6) / self.per_log_odds))

    def cutoff(self, threshold: float) -> float:
        return round(float(self.of(np.clip(threshold, 1e-15, 1 - 1e-15))), 4)


@dataclass(frozen=True)
class Decision:
    probability_good: float
    threshold: float
    model: str
    #: Set for a scorecard, whose score is shown in points.
    scale: Points | None = None

    @property
    def approved(self) -> bool:
        return bool(approves(self.probability_good, self.threshold))

    @property
    def outcome(self) -> Literal["approved", "refused"]:
        return "approved" if self.approved else "refused"


@dataclass(frozen=True)
class DecisionModel:
    scorer: Scorer
    threshold: float = 0.5

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise InputError(Text("models.threshold-out-of-range", threshold=self.threshold))

    def score(self, rows: Array) -> Array:
        return self.scorer.score(rows)

    def approves(self, rows: Array) -> Flags:
        return approves(self.score(rows), self.threshold)

    def decide(self, point: Array) -> Decision:
        return self.decision(float(self.score(point[None])[0]))

    def decision(self, score: float) -> Decision:
        return Decision(score, self.threshold, self.scorer.fingerprint, points_of(self.scorer))


def points_of(scorer: Scorer) -> Points | None:
    return getattr(scorer, "points", None)
