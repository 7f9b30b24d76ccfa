"""One person's counterfactuals: the nearest of any kind, advice, and signs of a fault."""

import math
from dataclasses import dataclass
from functools import cached_property

from contest_core.advice.advice import Advice, most_rivals_accept, weigh
from contest_core.advice.oddities import Contradiction, contradictions, protected_flips
from contest_core.explainers.counterfactual import Counterfactual, Room, Search, rooms_within, several
from contest_core.explainers.options import Options
from contest_core.explainers.subject import Subject
from contest_core.rules import Rule
from contest_core.rules.kinds import Kind, contesting_rooms, feasible_rooms, kind_of
from contest_core.workspace.deployment import Deployment


@dataclass(eq=False)
class Alternatives:
    subject: Subject
    deployment: Deployment
    rules: tuple[Rule, ...]
    options: Options

    @cached_property
    def rooms(self) -> list[Room]:
        return rooms_within(self.subject, self.options.limits)

    def kind(self, counterfactual: Counterfactual) -> Kind:
        return kind_of(self.subject, counterfactual, self.rules)

    @cached_property
    def of_any_kind(self) -> Search:
        return several(self.subject, self.rooms, self.options.max_changes)

    @cached_property
    def contesting(self) -> Search:
        return several(self.subject, contesting_rooms(self.subject, self.rooms, self.rules), self.options.max_changes)

    @cached_property
    def _feasible_rooms(self) -> list[Room]:
        """An approved person needs no advice."""
        return [] if self.subject.decision.approved else feasible_rooms(self.subject, self.rooms, self.rules)

    @cached_property
    def feasible(self) -> Search:
        return several(self.subject, self._feasible_rooms, self.options.max_changes)

    @cached_property
    def advice(self) -> list[Advice]:
        return [self._weighed(counterfactual) for counterfactual in self.feasible.found]

    @cached_property
    def robust_advice(self) -> Advice | None:
        """The nearest advice found that most rivals accept."""
        known = next((advice for advice in self.advice if advice.robust), None)
        if not self.advice or known is self.advice[0]:
            return known
        bound = known.counterfactual.distance if known else math.inf
        rivals = self.deployment.others.rivals
        nearer = most_rivals_accept(self.subject, self._feasible_rooms, self.options.max_changes, rivals, bound)
        return self._weighed(nearer) if nearer else known

    @property
    def advice_in_order(self) -> list[Advice]:
        """The nearest leads: in the recourse lab, more typical advice cost its takers more and spared no accuracy."""
        extra = [robust] if (robust := self.robust_advice) and robust not in self.advice else []
        return [*self.advice, *extra]

    @cached_property
    def protected_flips(self) -> list[Counterfactual]:
        return protected_flips(self.subject, self.rooms)

    @cached_property
    def contradictions(self) -> list[Contradiction]:
        return contradictions(self.subject, self.rooms, [*self.feasible.found, *self.contesting.found])

    def _weighed(self, counterfactual: Counterfactual) -> Advice:
        return weigh(self.subject, counterfactual, self.deployment.repayers, self.deployment.others.rivals)
