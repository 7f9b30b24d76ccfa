"""Freiesleben's example: only the salary bears on repayment, and dogs merely come with a good one."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Literal

import numpy as np

from contest_core.explainers.counterfactual import Counterfactual, Room, nearest, rooms_within
from contest_core.explainers.subject import Subject
from contest_core.judging.rules.kinds import Kind, contesting_rooms, feasible_rooms, kind_of
from contest_core.models import CompiledModel, DecisionModel
from contest_core.models.encoder import one_hot
from contest_core.models.flat import flat_linear
from contest_core.schema import Field, Schema, Space

#: Truly, a salary of this many thousand euros repays the loan, and a smaller one does not.
ENOUGH = 50
SCHEMA = Schema(
    fields=(
        Field(name="salary", label="salary", kind="number", minimum=20, maximum=80, change="up"),
        Field(name="dogs", label="dogs", kind="number", minimum=0, maximum=5, relevant=False, change="any"),
    )
)
_PEOPLE = np.array(list(product(range(20, 81), range(6))), dtype=float)
_SPACE = Space(SCHEMA, _PEOPLE, _PEOPLE[:, 0] >= ENOUGH)
ModelName = Literal["both", "salary", "dogs"]
#: The log-odds of each model: an intercept, and the weights of salary and dogs.
MODELS: dict[ModelName, tuple[float, float, float]] = {
    "both": (0.5 - ENOUGH, 1.0, 3.0),
    "salary": (0.5 - ENOUGH, 1.0, 0.0),
    "dogs": (-1.5, 0.0, 1.0),
}


@dataclass(frozen=True)
class WayToApproval:
    kind: Kind
    salary: int
    dogs: int

    @property
    def adversarial(self) -> bool:
        """The model approves this person, and is wrong to."""
        return self.salary < ENOUGH


@dataclass(frozen=True)
class Household:
    model: ModelName = "both"
    salary: int = 44
    dogs: int = 0

    @cached_property
    def subject(self) -> Subject:
        intercept, *weights = MODELS[self.model]
        scorer = CompiledModel(SCHEMA, one_hot(_SPACE, (0, 1)), flat_linear(intercept, np.array(weights), np.zeros(2)))
        return Subject(DecisionModel(scorer), _SPACE, np.array([self.salary, self.dogs], dtype=float))

    @cached_property
    def ways(self) -> list[WayToApproval]:
        """The nearest counterfactual of each kind that has one. An approved person needs none."""
        if self.subject.decision.approved:
            return []
        rooms = rooms_within(self.subject, {})
        advice = feasible_rooms(self.subject, rooms, ())
        faults = contesting_rooms(self.subject, rooms, ())
        found = [*self._nearest(advice), *self._nearest(faults), *self._both(advice)]
        return [self._way(changes) for changes in found]

    @property
    def lowest_approved(self) -> dict[int, int]:
        """For each number of dogs, the lowest salary that the model approves, if there is one."""
        approved = _PEOPLE[self.subject.model.approves(_PEOPLE)]
        return {int(dogs): int(salary) for salary, dogs in approved[::-1]}

    def _nearest(self, rooms: list[Room]) -> tuple[Counterfactual, ...]:
        return nearest(self.subject, rooms, 1).found

    def _both(self, advice: list[Room]) -> list[Counterfactual]:
        """One more dog, and the raise that is then still needed, if the dog has saved any of it."""
        alone = [found.changes["salary"] for found in self._nearest(advice)]
        with_dog = replace(self, dogs=self.dogs + 1)
        if with_dog.dogs > SCHEMA["dogs"].maximum or with_dog.subject.decision.approved:
            return []
        found = [one for one in with_dog._nearest(advice) if one.changes["salary"] not in alone]
        return [replace(one, changes=one.changes | {"dogs": with_dog.dogs}) for one in found]

    def _way(self, counterfactual: Counterfactual) -> WayToApproval:
        salary, dogs = counterfactual.point(self.subject)
        return WayToApproval(kind_of(self.subject, counterfactual, ()), int(salary), int(dogs))
