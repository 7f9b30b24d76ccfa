"""What every explainer is asked about."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from contest_core.explainers.ties import Ties, ties_of
from contest_core.models import Decision, DecisionModel
from contest_core.models.frugal import Frugal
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
        for subject, decision in zip(subjects, model.decisions(rows), strict=True):
            vars(subject)["decision"] = decision
        return subjects

    @property
    def schema(self) -> Schema:
        return self.space.schema

    @property
    def columns(self) -> tuple[int, ...]:
        return self.model.columns

    @cached_property
    def ties(self) -> Ties:
        return ties_of(self.space, self.point, self.model.columns)

    @cached_property
    def unrelated(self) -> "Subject":
        """For a question about one field with all else held still."""
        subject = replace(self, space=self.space.unrelated)
        vars(subject)["decision"] = self.decision
        return subject

    @cached_property
    def movable(self) -> tuple[int, ...]:
        """The columns that a search may change: those of the decision, and those that are tied to them."""
        return tuple(dict.fromkeys([*self.model.columns, *self.ties.columns]))

    @cached_property
    def numbers(self) -> Array:
        """The point, with a blank in place of each special code."""
        return np.array([field.numbers(value) for field, value in zip(self.schema.fields, self.point, strict=True)])

    @cached_property
    def decision(self) -> Decision:
        return self.model.decide(self.point)

    @property
    def frugal(self) -> Frugal | None:
        """The scorer, where each call of the model is costly."""
        scorer = self.model.scorer
        return scorer if isinstance(scorer, Frugal) else None

    def foresee(self, purpose: Hashable, rows: Callable[[], Array]) -> None:
        """Have a costly model score in one call the rows that are about to be asked for one lot at a time."""
        if self.frugal:
            self.frugal.once((purpose, self.point.tobytes()), lambda: self.model.score(rows()))

    def blanks_behind(self, name: str) -> list[str]:
        """The stated fields that are blank: this one, or those that it is worked out from."""
        parts = self.schema.parts([self.schema.column(name)])
        return [self.schema.names[part] for part in parts if np.isnan(self.point[part])]

    def agrees(self, rows: Array) -> Flags:
        """Which rows get the same decision as this person."""
        return self.model.approves(rows) == self.decision.approved

    def copies(self, count: int) -> Array:
        return np.tile(self.point, (count, 1))
