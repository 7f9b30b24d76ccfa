"""LIME on bounded, legal samples, with an interval and a stability check for each weight.

`LimeTabularExplainer` samples without bounds and its weight for a bin has no direction, so Theorem 2
does not apply to it. The fit is that of the package's `LimeBase` on our own samples, as a test checks. It is not
called, since it imports scikit-learn, which takes longer than a whole assessment.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from contest_core.explainers.sampling import Neighbourhood, Sampler, local
from contest_core.explainers.subject import Subject
from contest_core.schema import Array

SAMPLES = 4000
OTHER_SEEDS = 2
OTHER_SIZES = (0.5, 2.0)
_Z = 1.959964


@dataclass(frozen=True)
class Weight:
    """The change in score for one step up; for an unordered field, for having the person's own level."""

    weight: float
    low: float
    high: float
    #: The variance of this field's term, which Theorem 2 holds against the surrogate's error.
    term_variance: float
    #: Whether the interval excludes zero and the sign held for other seeds and neighbourhood sizes.
    stable: bool

    @property
    def way(self) -> Literal["for", "against", "unclear"]:
        if not self.stable:
            return "unclear"
        return "for" if self.weight > 0 else "against"


@dataclass(frozen=True)
class Surrogate:
    weights: dict[str, Weight]
    mean_squared_error: float
    #: The share of the score's variation that the surrogate explains (R squared).
    fit: float
    samples: int
    neighbourhood: Neighbourhood

    @property
    def ranked(self) -> list[str]:
        """The fields that have a weight, the largest first."""
        weighted = [name for name, weight in self.weights.items() if weight.weight]
        return sorted(weighted, key=lambda name: -abs(self.weights[name].weight))

    @property
    def quality(self) -> Literal["good", "rough", "poor"]:
        if self.fit >= 0.7:
            return "good"
        return "rough" if self.fit >= 0.4 else "poor"


class _LeastSquares:
    """A ridge, which is the package's default, would bias the weights and their intervals."""

    def __init__(self, x: Array, y: Array) -> None:
        means = x.mean(axis=0)
        self.centred = x - means
        self.inverse = np.linalg.pinv(self.centred.T @ self.centred, hermitian=True)
        self.slopes = np.round(self.inverse @ (self.centred.T @ (y - y.mean())), 12) + 0.0
        intercept = y.mean() - means @ self.slopes
        self.residuals = y - (x @ self.slopes + intercept)
        self.error = float(np.mean(self.residuals**2))
        self.fit = float(1 - self.error / y.var()) if y.min() < y.max() else 1.0

    def standard_errors(self) -> Array:
        """White's errors, since the residuals of a surrogate are far from even."""
        return np.sqrt((((self.centred * self.residuals[:, None]) @ self.inverse) ** 2).sum(axis=0))


def explain(
    subject: Subject, neighbourhood: Neighbourhood, rng: np.random.Generator, *, check_stability: bool = True
) -> Surrogate:
    sampler = local(subject.space, subject.point, neighbourhood)
    samplers = [sampler]
    if check_stability:
        samplers += _other_samplers(subject, sampler, neighbourhood)
    samples = [each.draw(SAMPLES, rng) for each in samplers]
    scores = np.split(subject.model.score(np.concatenate(samples)), len(samples))
    regression, *others = (_fit(subject, *scored) for scored in zip(samples, scores, strict=True))
    slopes = regression.slopes
    margins = _Z * regression.standard_errors()
    stable = np.abs(slopes) > margins
    for again in others:
        varied = again.centred.any(axis=0)  # a smaller neighbourhood may hold one value only
        stable &= (np.sign(again.slopes) == np.sign(slopes)) | ~varied
    terms = slopes**2 * regression.centred.var(axis=0)
    weights = {
        subject.schema.names[column]: Weight(float(w), float(w - margin), float(w + margin), float(term), bool(held))
        for column, w, margin, term, held in zip(subject.columns, slopes, margins, terms, stable, strict=True)
    }
    return Surrogate(weights, regression.error, regression.fit, SAMPLES, neighbourhood)


def _other_samplers(subject: Subject, sampler: Sampler, neighbourhood: Neighbourhood) -> Iterator[Sampler]:
    yield from [sampler] * OTHER_SEEDS
    for size in OTHER_SIZES:
        yield local(subject.space, subject.point, neighbourhood.scaled(size))


def _fit(subject: Subject, rows: Array, scores: Array) -> _LeastSquares:
    terms = np.array([_term(subject, column, rows[:, column]) for column in subject.columns]).T
    return _LeastSquares(terms, scores)


def _term(subject: Subject, column: int, values: Array) -> Array:
    own = subject.numbers[column]
    if not subject.schema.fields[column].has_order:
        return 1.0 - subject.space.steps(column, own, values)
    if np.isnan(own):
        return np.zeros(len(values))
    return (values - own) / subject.space.scale[column]
