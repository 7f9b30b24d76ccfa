"""The models that stand beside a deployed one: its rivals, and those retrained with the held-back fields."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from contest_core.datasets import ModelSpec
from contest_core.judging.evidence.likeness import less_skill, other_approvals
from contest_core.judging.evidence.multiplicity import Vote
from contest_core.judging.evidence.overruling import RetrainedModels
from contest_core.judging.evidence.stability import Stability, stability
from contest_core.judging.evidence.track_record import TrackRecord
from contest_core.models import Decision, DecisionModel, Panel, Scorer
from contest_core.models.frugal import Frugal
from contest_core.schema import Array, Flags, Space
from contest_core.wording import Text

PanelName = Literal["rivals", "retrained"]


@dataclass(eq=False)
class OtherModels:
    deployed: Scorer
    spec: ModelSpec
    space: Space
    test: Space
    #: Whether the lender named the test rows as ones that its model never saw.
    has_holdout: bool
    #: Loads a panel, or trains it.
    panel: Callable[[PanelName], Panel]
    _unlike: dict[tuple[PanelName, float], str] = field(default_factory=dict)

    @property
    def rivals(self) -> Panel:
        return self.panel("rivals")

    @cached_property
    def retrained(self) -> RetrainedModels:
        return RetrainedModels(self.panel("retrained"), self.space, self.spec.evidence)

    @cached_property
    def test_scores(self) -> Array:
        """The deployed model's."""
        return self.deployed.score(self.test.rows)

    @cached_property
    def track_record(self) -> TrackRecord:
        return TrackRecord(self.test_scores, self.rivals.scores(self.test.rows), self.test.repaid)

    @cached_property
    def stability(self) -> Stability | None:
        """None where the rivals are unlike the model, or the test rows hold too few refusals to say."""
        if self.unlike("rivals", self.spec.threshold):
            return None
        return stability(self.track_record.dissent(self.deciding().decisions(self.test.rows))[1])

    def deciding(self, threshold: float | None = None) -> DecisionModel:
        """The deployed model's whole decision."""
        if threshold is None:
            threshold = self.spec.threshold
        scorer = self.deployed
        if getattr(scorer, "is_costly", False):
            scorer = Frugal(scorer)
        return DecisionModel(scorer, threshold, self.space.schema, self.spec.policy)

    def test_approvals(self, threshold: float | None = None) -> Flags:
        return self.deciding(threshold).approves(self.test.rows, self.test_scores)

    def unlike(self, panel: PanelName, threshold: float) -> str:
        """Why these models cannot stand for the deployed one, if so. Draws from Contest's own training always can."""
        if not self.spec.imported:
            return ""
        if (panel, threshold) not in self._unlike:
            record = TrackRecord(self.test_scores, self.panel(panel).scores(self.test.rows), self.test.repaid)
            skill = less_skill(record, threshold) if panel == "rivals" else ""
            if skill and not self.has_holdout:
                skill = Text("grounds.unlike.flattered", skill=skill)
            self._unlike[panel, threshold] = skill or other_approvals(record, threshold)
        return self._unlike[panel, threshold]

    def vote(self, point: Array, decision: Decision, scores: Array | None = None) -> Vote:
        """`scores` are the rivals', if they are known already."""
        if scores is None:
            scores = self.rivals.scores(point[None])[:, 0]
        unlike = self.unlike("rivals", decision.threshold)
        ruled = self.deciding().fired(point[None]).any()
        return Vote(scores, self.rivals.families, decision, self.spec.stand_ins, unlike, bool(ruled))

    def without_files(self) -> "OtherModels":
        """For an audit's workers, who have no workspace to load the rivals from."""
        panels: dict[PanelName, Panel] = {"rivals": self.rivals}
        return replace(self, panel=panels.__getitem__)
