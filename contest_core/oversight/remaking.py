"""A deployment's way of making models and deciding with them, for a trial on other rows."""

from dataclasses import dataclass
from functools import cached_property

from contest_core.models import DecisionModel, Panel, Scorer
from contest_core.models.decision import FunctionModel, points_of
from contest_core.schema import Space
from contest_core.schema.policy import Policy
from contest_core.workspace.deployment import Deployment


@dataclass(frozen=True, eq=False)
class Remaking:
    deployment: Deployment

    @property
    def is_own_recipe(self) -> bool:
        spec = self.deployment.spec
        return not spec.imported or spec.rivals == "process" or self.deployment.fitting.has_lender_recipe

    def fit(self, training: Space) -> Scorer:
        return self.deployment.fitting.refit(training.rows, training.repaid)

    def equals(self, training: Space, size: int) -> Panel:
        return self.deployment.panels.trained_on("rivals", training, size)

    def deciding(self, scorer: Scorer) -> DecisionModel:
        in_chances = FunctionModel(scorer.score, scorer.columns)
        return DecisionModel(in_chances, self.deployment.spec.threshold, self.deployment.schema, self._policy)

    @cached_property
    def _policy(self) -> Policy:
        """With its band as a chance, since a card that is made anew has another scale of points."""
        policy = self.deployment.spec.policy
        if policy.refer and (scale := points_of(self.deployment.model)):
            band = policy.refer.model_copy(update={"start": scale.threshold(policy.refer.start)})
            return policy.model_copy(update={"refer": band})
        return policy
