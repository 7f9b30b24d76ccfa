"""What every explainer is asked about."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from contest_core.models import Decision, DecisionModel
from contest_core.schema import Array, Flags, Schema, Space


@dataclass(frozen=True, eq=False)
class Subject:
    """One person, as a point among the training rows, before one model."""

    model: DecisionModel
    space: Space
    point: Array

    @staticmethod
    def several(model: DecisionModel, space: Space, rows: Array) -> "list[Subject]":
        """All are decided in one call of the model."""
        subjects = [Subject(model, space, row) for row in rows]
        for subject, score in zip(subjects, model.score(rows).tolist(), strict=True):
            vars(subject)["decision"] = model.decision(score)
        return subjects

    @property
    def schema(self) -> Schema:
        return self.space.schema

    @property
    def columns(self) -> tuple[int, ...]:
        return self.model.scorer.columns

    @cached_property
    def decision(self) -> Decision:
        return self.model.decide(self.point)

    def agrees(self, rows: Array) -> Flags:
        """Which rows get the same decision as this person."""
        return self.model.approves(rows) == self.decision.approved

    def copies(self, count: int) -> Array:
        return np.tile(self.point, (count, 1))
