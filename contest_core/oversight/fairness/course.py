"""What a review's answers add up to: the rows to learn from, the model, and the next question."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from contest_core.fairness import loop
from contest_core.fairness.explanation import biased_by, shap_values
from contest_core.fairness.gaps import Measures, measure
from contest_core.fairness.groups import sides_of
from contest_core.models import CompiledModel, Decision, DecisionModel
from contest_core.models.foreign.layout import ForeignModel
from contest_core.oversight.fairness.record import FairnessReview, ReviewRound
from contest_core.schema import Array, Space
from contest_core.workspace.deployment import Deployment


@dataclass(frozen=True, eq=False)
class Referred:
    """A disputed record, with its verified corrections."""

    point: Array
    #: Empty once it was taken off the queue. A review that has answered it keeps it.
    reason: str


@dataclass(frozen=True, eq=False)
class Question:
    row: int | None
    reference: str
    point: Array
    decision: Decision
    repaid: bool | None
    deprived: bool
    effects: dict[str, float]
    biased_by: list[str]

    def ranked(self, first: list[str]) -> list[str]:
        """These fields before the others, and each part by the size of its effect."""
        return sorted(self.effects, key=lambda name: (name not in first, -abs(self.effects[name])))


@dataclass(frozen=True, eq=False)
class Course:
    deployment: Deployment
    review: FairnessReview
    referred: Mapping[str, Referred]

    def learned(self, *, whole_pool: bool = False) -> Space:
        """With `whole_pool`, the rows that were not asked about go back in, with their known outcomes."""
        return self.traced(whole_pool=whole_pool)[0]

    def traced(self, *, whole_pool: bool) -> tuple[Space, NDArray[np.str_]]:
        """Those rows, and the reference of the dispute that each was made from, if any."""
        base = self.deployment.training
        kept = np.ones(len(base.rows), bool)
        labels = base.repaid.copy()
        added = []
        kept[list(self.review.pool)] = whole_pool
        for number, round_ in enumerate(self.review.rounds):
            if round_.answer == "skipped" or (round_.row is None and round_.reference not in self.referred):
                continue
            if round_.row is None:
                added.append((point := self.referred[round_.reference].point, round_))
            else:
                point = base.rows[round_.row]
                kept[round_.row] = True
                labels[round_.row] = round_.label
            added += [(row, round_) for row in self._counterexamples(number, round_, point)]
        rows = np.vstack([base.rows[kept], *(row for row, _ in added)])
        repaid = np.append(labels[kept], np.array([round_.label for _, round_ in added], bool))
        origins = np.append(self.deployment.origins[kept], np.array([round_.reference for _, round_ in added], str))
        return Space(base.schema, base.schema.derived(rows), repaid), origins

    def _counterexamples(self, number: int, round_: ReviewRound, point: Array) -> Array:
        space = self.deployment.space
        rng = np.random.default_rng([self.review.number, number])
        if round_.answer == "biased":
            return loop.across_groups(point, self.review.groups, space, rng)
        if round_.deciding:
            return loop.all_but(point, round_.deciding, space, rng)
        return np.empty((0, len(point)))

    def fitted(self, space: Space) -> CompiledModel | ForeignModel:
        return _refit(self.deployment, space.rows.tobytes(), space.repaid.tobytes())

    @cached_property
    def model(self) -> DecisionModel:
        return replace(self.deployment.others.deciding(), scorer=self.fitted(self.learned()))

    @property
    def measures(self) -> Measures:
        return measure(self.review.groups, self.deployment.test, self.model.approves(self.deployment.test.rows))

    @cached_property
    def question(self) -> Question | None:
        """Queued disputes come first, and then the row of the pool that is nearest the threshold."""
        base = self.deployment.training
        rounds = self.review.rounds
        seen = {round_.reference if round_.row is None else round_.row for round_ in rounds}
        for reference, referred in self.referred.items():
            if referred.reason and reference not in seen:
                return self._about(None, reference, referred.point, None)
        if not (left := [row for row in self.review.pool if row not in seen]):
            return None
        row = left[loop.most_informative(self.model, base.rows[left])]
        return self._about(row, "", base.rows[row], bool(base.repaid[row]))

    def _about(self, row: int | None, reference: str, point: Array, repaid: bool | None) -> Question:
        schema = self.deployment.schema
        groups = self.review.groups
        effects = shap_values(self.model.scorer, self.deployment.space, point)
        deprived = any(sides_of(group, schema, point[None]).deprived[0] for group in groups)
        faults = biased_by(effects, groups, schema, point)
        return Question(row, reference, point, self.model.decide(point), repaid, deprived, effects, faults)


@lru_cache(maxsize=4)
def _refit(deployment: Deployment, rows: bytes, repaid: bytes) -> CompiledModel | ForeignModel:
    """The model that measures an answer also asks the next question, so a round costs one refit."""
    labels = np.frombuffer(repaid, bool).copy()
    return deployment.fitting.refit(np.frombuffer(rows).reshape(len(labels), -1).copy(), labels)
