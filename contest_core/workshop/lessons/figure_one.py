"""The paper's Figure 1: three conflicts, on two of its decision trees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from contest_core.explainers.counterfactual import Counterfactual, nearest, rooms_within
from contest_core.explainers.options import Options
from contest_core.explainers.subject import Subject
from contest_core.judging.grounds import claims_of, reason
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.grounds.reason import ReasonCheck
from contest_core.judging.rules import ReasonRule
from contest_core.models import Decision, DecisionModel, approves
from contest_core.schema import Array
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.settings import Settings

TWIN_ROW = 929
ANCHOR_ROW = 735
AMOUNT = "credit_amount"
PAPER_SEED = 42
SEEDS = 100


@dataclass(frozen=True, eq=False)
class FigureOne:
    deep: Deployment
    shallow: Deployment

    @cached_property
    def twin_case(self) -> Inquiry:
        return _inquiry(self.deep, TWIN_ROW)

    @cached_property
    def anchor_case(self) -> Inquiry:
        return _inquiry(self.shallow, ANCHOR_ROW)

    @cached_property
    def reason(self) -> ReasonCheck:
        rule = next(rule for rule in self.shallow.starter_rules if isinstance(rule, ReasonRule))
        return reason.check(self.anchor_case.explanations, rule)

    def with_amount(self, amount: int) -> Decision:
        return replace(self.twin_case.decision, probability_good=float(self.scores_for([amount])[0]))

    def scores_for(self, amounts: Sequence[int]) -> Array:
        rows = self.twin_case.subject.copies(len(amounts))
        rows[:, self.deep.schema.column(AMOUNT)] = amounts
        return self.deep.model.score(rows)

    @cached_property
    def refused(self) -> list[int]:
        """The test rows that the deep tree refuses, in test order."""
        return [int(row) for row in self.deep.dataset.split[1][~approves(self.deep.others.test_scores, 0.5)]]

    @cached_property
    def false_negatives(self) -> list[int]:
        return [row for row in self.refused if self.deep.dataset.repaid[row]]

    @cached_property
    def nearest_twin(self) -> tuple[int, Counterfactual]:
        """Of all those refused, the one whom the smallest change of one field gets approved."""
        found = []
        for row in self.refused:
            subject = Subject(DecisionModel(self.deep.model), self.deep.space, self.deep.dataset.rows[row])
            found += [(row, twin) for twin in nearest(subject, rooms_within(subject, {}), 1).found]
        return min(found, key=lambda entry: entry[1].distance)

    @cached_property
    def paper_weight(self) -> float:
        """The paper ran one explainer over all false negatives, so the rows before this one move its random state."""
        rows = self.false_negatives[: self.false_negatives.index(TWIN_ROW) + 1]
        explainer = self._explainer(PAPER_SEED)
        return [self._amount_weight(explainer, row) for row in rows][-1]

    @cached_property
    def weights_by_seed(self) -> Array:
        return np.array([self._amount_weight(self._explainer(seed), TWIN_ROW) for seed in range(SEEDS)])

    def _inputs(self, rows: Array) -> Array:
        return self.deep.fitting.encoder(self.deep.fields).transform(rows)

    def _explainer(self, seed: int) -> Any:
        from lime.lime_tabular import LimeTabularExplainer

        training = self._inputs(self.deep.space.rows)
        return LimeTabularExplainer(training, discretize_continuous=False, kernel_width=0.5, random_state=seed)

    def _amount_weight(self, explainer: Any, row: int) -> float:
        def chances(inputs: Array) -> Array:
            good = self.deep.compiled.flat.score(inputs)[0]
            return np.column_stack([1 - good, good])

        point = self._inputs(self.deep.dataset.rows[[row]])[0]
        found = explainer.explain_instance(point, chances, num_features=len(point), distance_metric="chebyshev")
        return float(dict(found.as_map()[1])[self.deep.schema.column(AMOUNT)])


def _inquiry(deployment: Deployment, row: int) -> Inquiry:
    claims = claims_of(rules=deployment.starter_rules)
    return Inquiry(deployment, Settings(), deployment.dataset.applicant(row), claims, Options(), recorded=None)


@lru_cache(maxsize=4)
def figure_one(workspace: WorkspaceFolder) -> FigureOne:
    return FigureOne(workspace.deployment("paper-deep"), workspace.deployment("paper-shallow"))
