"""Theorem 2: a LIME weight, or the field's own curve, against the expected direction."""

from dataclasses import dataclass

import numpy as np

from contest_core.explainers.curve import Curve
from contest_core.explainers.lime import Surrogate, Weight
from contest_core.models import approves
from contest_core.rules.definitions import Monotonicity

#: Forests wiggle everywhere, so a smaller reversal counts only if it flips the decision.
LEAST_REVERSAL = 0.05


@dataclass(frozen=True)
class Reversal:
    """Two nearby values in the wrong order. By the rule, `better` should score at least as high as `worse`."""

    better: float
    worse: float
    better_score: float
    worse_score: float
    flips: bool

    @property
    def size(self) -> float:
        return self.worse_score - self.better_score


@dataclass(frozen=True)
class MonotonicityCheck:
    rule: Monotonicity
    #: None where the model does not use the field, or its value is blank.
    curve: Curve | None = None
    reversal: Reversal | None = None
    weight: Weight | None = None
    surrogate_error: float | None = None

    @property
    def wrong_sign(self) -> bool:
        """On its own, only a hint."""
        return self.weight is not None and self.weight.weight * self.rule.sign < 0

    @property
    def by_lime(self) -> bool:
        if self.weight is None or self.surrogate_error is None:
            return False
        return self.wrong_sign and self.surrogate_error < self.weight.term_variance

    @property
    def conflict(self) -> bool:
        return self.by_lime or self.reversal is not None


def check_monotonicity(
    rule: Monotonicity, curve: Curve, surrogate: Surrogate | None, threshold: float
) -> MonotonicityCheck:
    reversal = find_reversal(curve, rule.sign, threshold)
    if surrogate is None:
        return MonotonicityCheck(rule, curve, reversal)
    return MonotonicityCheck(rule, curve, reversal, surrogate.weights[rule.field], surrogate.mean_squared_error)


def find_reversal(curve: Curve, sign: int, threshold: float) -> Reversal | None:
    """The largest reversal in the neighbourhood, and one that flips the decision if there is one."""
    values, scores = curve.values[curve.near][::sign], curve.scores[curve.near][::sign]
    highest = np.maximum.accumulate(scores)  # among the values that are no better
    drop = highest - scores
    flips = approves(highest, threshold) & ~approves(scores, threshold)
    counted = flips if flips.any() else drop >= LEAST_REVERSAL - 1e-12
    if not counted.any():
        return None
    better = int(np.where(counted, drop, 0).argmax())
    worse = np.flatnonzero(scores[:better] == highest[better])[-1]
    return Reversal(
        float(values[better]), float(values[worse]), float(scores[better]), float(scores[worse]), bool(flips.any())
    )
