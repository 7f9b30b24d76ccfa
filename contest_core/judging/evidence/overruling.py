"""Theorem 6: evidence that the model never saw, either measured on the lender's history or judged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from contest_core.intervals import Share
from contest_core.judging.evidence.corrections import with_values
from contest_core.models import Decision, Panel, approves
from contest_core.schema import Array, Flags, Space, Value

#: One refit is mostly noise, so this share of the draws must cross.
NEEDED_SHARE = 0.8
DRAWS = 40
_MOST_COMBINATIONS = 64


@dataclass(frozen=True, eq=False)
class Measured:
    values: Mapping[str, Value]
    #: Each model's score with the person's values, and with the held-back fields averaged out.
    with_evidence: Array
    averaged: Array
    decision: Decision
    #: Whether both were taken on a corrected record.
    corrected: bool = False

    @property
    def crosses(self) -> Flags:
        """The models that keep the decision without the evidence, and reverse it with it."""
        without, with_it = (
            approves(scores, self.decision.threshold) == self.decision.approved
            for scores in (self.averaged, self.with_evidence)
        )
        return without & ~with_it

    @property
    def crossed(self) -> Share:
        return Share(int(self.crosses.sum()), len(self.crosses))

    @property
    def approve_anyway(self) -> int:
        """The models that approve with the evidence, and without it too."""
        return int(approves(np.minimum(self.averaged, self.with_evidence), self.decision.threshold).sum())

    @property
    def overrules(self) -> bool:
        return self.crossed.value >= NEEDED_SHARE


@dataclass(frozen=True, eq=False)
class RetrainedModels:
    """Models from the deployed model's process that were also shown the held-back fields."""

    panel: Panel
    space: Space
    fields: Sequence[str]
    _spreads: dict[tuple[str, ...], tuple[Array, Array]] = field(default_factory=dict, init=False, repr=False)

    def measure(self, point: Array, values: Mapping[str, Value], decision: Decision) -> Measured:
        offered = with_values(self.space.schema, point, values)
        unoffered = [name for name in self.fields if name not in values]
        return Measured(values, self._averaged(offered, unoffered), self._averaged(point, self.fields), decision)

    def would_overturn(self, refused: Array, offered: Sequence[str], threshold: float) -> Flags:
        """For each refused record, whether its own values of the `offered` fields overrule the refusal."""
        unoffered = [name for name in self.fields if name not in offered]
        found = np.zeros(len(refused), bool)
        for at, point in enumerate(refused):
            with_it = approves(self._averaged(point, unoffered), threshold)
            if with_it.mean() >= NEEDED_SHARE:
                without = approves(self._averaged(point, self.fields), threshold)
                found[at] = (with_it & ~without).mean() >= NEEDED_SHARE
        return found

    def _averaged(self, point: Array, names: Sequence[str]) -> Array:
        """Each model's mean score as `names` take the values that training rows have."""
        if not names:
            return self.panel.scores(point[None])[:, 0]
        columns = [self.space.schema.column(name) for name in names]
        if tuple(names) not in self._spreads:
            self._spreads[tuple(names)] = _spread(self.space.rows[:, columns])
        values, counts = self._spreads[tuple(names)]
        rows = np.tile(point, (len(values), 1))
        rows[:, columns] = values
        return np.average(self.panel.scores(self.space.schema.derived(rows)), axis=1, weights=counts)


def _spread(history: Array) -> tuple[Array, Array]:
    """The combinations of values in these rows, with their weights. Of too many, an even spread is taken."""
    values, counts = np.unique(np.nan_to_num(history, nan=np.inf), axis=0, return_counts=True)  # blanks compare equal
    if len(values) > _MOST_COMBINATIONS:
        marks = (np.arange(_MOST_COMBINATIONS) + 0.5) * len(history) / _MOST_COMBINATIONS
        values = values[np.searchsorted(counts.cumsum(), marks)]
        counts = np.ones(_MOST_COMBINATIONS, int)
    return np.where(np.isinf(values), np.nan, values), counts.astype(float)


def break_even_ratio(decision: Decision) -> float | None:
    """The likelihood ratio that brings the score to the threshold. None where either is 0 or 1, or a rule refuses."""
    score = decision.probability_good
    threshold = decision.threshold
    if decision.rules or not (0 < score < 1 and 0 < threshold < 1):
        return None
    return (threshold / (1 - threshold)) / (score / (1 - score))
