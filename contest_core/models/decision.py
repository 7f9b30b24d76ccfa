"""The one definition of a decision."""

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
class Decision:
    probability_good: float
    threshold: float
    model: str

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
        return Decision(float(self.score(point[None])[0]), self.threshold, self.scorer.fingerprint)
