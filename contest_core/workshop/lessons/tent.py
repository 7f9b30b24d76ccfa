"""The paper's one-dimensional world. The true chance of repayment is x, and the model is a tent over it.

Rules are tested here by the three theorems alone, without what Contest adds to them.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

import numpy as np

from contest_core.explainers.explanations import Explanations
from contest_core.explainers.options import Options
from contest_core.explainers.sampling import Neighbourhood
from contest_core.explainers.subject import Subject
from contest_core.judging.grounds import continuity, monotonicity, reason
from contest_core.judging.grounds.continuity import ContinuityCheck
from contest_core.judging.grounds.judging import rule_test
from contest_core.judging.grounds.monotonicity import MonotonicityCheck
from contest_core.judging.grounds.reason import ReasonCheck
from contest_core.judging.rules import Continuity, Monotonicity, ReasonRule
from contest_core.judging.verdict import Verdict
from contest_core.models import Decision, DecisionModel, FunctionModel, approves
from contest_core.schema import Array, Condition, Field, Flags, Schema, Space

RuleKind = Literal["continuity", "monotonicity", "reason"]
GRID = np.round(np.linspace(0, 1, 1001), 3)
#: Where the applicant stands in each of the paper's counterexamples. All have ε = 0.1 and the threshold 0.5.
COUNTEREXAMPLES: dict[RuleKind, float] = {"continuity": 0.2, "monotonicity": 0.6, "reason": 0.55}


def model(x: Array) -> Array:
    return np.round(1 - np.abs(2 * x - 1), 12)


@cache
def _space(decimals: int) -> Space:
    field = Field(name="x", label="x", kind="number", minimum=0, maximum=1, decimals=decimals)
    return Space(Schema(fields=(field,)), GRID[:, None], GRID > 0.5)


@dataclass(frozen=True)
class Tent:
    x: float
    epsilon: float = 0.1
    threshold: float = 0.5

    def _explanations(self, decimals: int) -> Explanations:
        space = _space(decimals)
        scorer = FunctionModel(lambda rows: model(rows[:, 0]), (0,))
        subject = Subject(DecisionModel(scorer, self.threshold), space, np.array([self.x]))
        near = Neighbourhood(radius=(self.epsilon - 1e-9) / space.scale[0])  # the ball is open
        return Explanations(subject, Options(threshold=self.threshold, neighbourhood=near))

    @cached_property
    def _fine(self) -> Explanations:
        return self._explanations(decimals=4)

    @property
    def schema(self) -> Schema:
        return self._fine.subject.schema

    @property
    def decision(self) -> Decision:
        return self._fine.subject.decision

    @cached_property
    def continuity(self) -> ContinuityCheck:
        """In hundredths, as the applicant moves."""
        world = self._explanations(decimals=2)
        return continuity.check(world, Continuity(epsilon=world.options.neighbourhood.radius))

    @cached_property
    def monotonicity(self) -> MonotonicityCheck:
        return monotonicity.check_nearby(self._fine, Monotonicity(field="x", more="never_hurts"))

    @property
    def slope(self) -> float:
        """LIME's weight, for each unit of x."""
        return self._fine.surrogate.weights["x"].weight / _space(4).scale[0]

    @cached_property
    def reason(self) -> ReasonCheck:
        """Of the two true rules, the one that asks for the other decision."""
        if self.decision.approved:
            rule = ReasonRule(conditions=(Condition(field="x", at_most=self.threshold),), decision="reject")
        else:
            rule = ReasonRule(conditions=(Condition(field="x", above=self.threshold),), decision="approve")
        world = self._fine
        return reason.check_reason(world.subject, rule, world.anchor, world.nearby(), world.rng("reason"))

    @property
    def verdict(self) -> Verdict:
        subject = self._fine.subject
        checks = (self.continuity, self.reason, self.monotonicity)
        conflicts = [check for check in checks if check.conflict]
        findings = tuple(rule_test(check.rule).finding(subject.schema, subject, check) for check in conflicts)
        return Verdict(approved=self.decision.approved, refused=not self.decision.approved, findings=findings)

    def wrong(self, x: Array) -> Flags:
        return approves(model(x), self.threshold) != approves(x, self.threshold)

    @property
    def wrong_for_you(self) -> bool:
        return bool(self.wrong(np.array([self.x]))[0])

    @property
    def wrong_nearby(self) -> bool:
        return bool(self.wrong(GRID[np.abs(GRID - self.x) < self.epsilon - 1e-9]).any())

    @property
    def twin_truly_differs(self) -> bool:
        """Across the true threshold, the continuity rule is itself wrong, and its conflict shows nothing."""
        twin = self.continuity.twin
        there = float(twin.changes["x"] or 0) if twin else self.x
        return approves(there, self.threshold) != approves(self.x, self.threshold)
