"""One person's counterfactuals: the nearest of any kind, advice, and signs of a fault."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from contest_core.advice.advice import Advice, weigh
from contest_core.advice.lasting import Candidates
from contest_core.advice.oddities import Contradiction, contradictions, protected_flips
from contest_core.explainers.counterfactual import Counterfactual, Room, Search, rooms_within, several
from contest_core.explainers.counterfactual.search import BUDGET, SearchOutcome, nearest
from contest_core.explainers.options import Options
from contest_core.explainers.subject import Subject
from contest_core.judging.deployed import Deployed
from contest_core.judging.rules import Rule
from contest_core.judging.rules.kinds import Kind, contesting_rooms, feasible_rooms, kind_of

Alone = SearchOutcome | Literal["not_open"]


@dataclass(eq=False)
class Alternatives:
    subject: Subject
    deployment: Deployed
    rules: tuple[Rule, ...]
    options: Options
    _alone: dict[str, Alone] = field(default_factory=dict)
    _recourse: dict[int, SearchOutcome] = field(default_factory=dict)

    @cached_property
    def rooms(self) -> list[Room]:
        return rooms_within(self.subject, self.options.limits)

    def kind(self, counterfactual: Counterfactual) -> Kind:
        return kind_of(self.subject, counterfactual, self.rules, self.rooms)

    @cached_property
    def of_any_kind(self) -> Search:
        return several(self.subject, self.rooms, self.options.max_changes)

    @cached_property
    def contesting(self) -> Search:
        return several(self.subject, contesting_rooms(self.subject, self.rooms, self.rules), self.options.max_changes)

    @property
    def faults(self) -> list[Counterfactual]:
        """Changes that should not have mattered."""
        among_nearest = (found for found in self.of_any_kind.found if self.kind(found) == "contesting")
        return list(self.contesting.found or among_nearest)

    def apart_from(self, faults: Iterable[Counterfactual], ways: Sequence[Counterfactual]) -> list[Counterfactual]:
        """The faults that move no entry as one of these ways does, so that no change is both advice and a fault."""
        advised = {move for way in ways for move in self._moves(way)}
        return [fault for fault in faults if advised.isdisjoint(self._moves(fault))]

    def _moves(self, counterfactual: Counterfactual) -> set[tuple[str, object]]:
        """Each changed entry, with whether it rises or else with its new level."""
        schema = self.subject.schema
        moves: set[tuple[str, object]] = set()
        for name, value in counterfactual.changes.items():
            if schema[name].has_order:
                moves.add((name, schema[name].encode(value) > self.subject.point[schema.column(name)]))
            else:
                moves.add((name, value))
        return moves

    @cached_property
    def _feasible_rooms(self) -> list[Room]:
        """An approved person needs no advice."""
        if self.subject.decision.approved:
            return []
        return feasible_rooms(self.subject, self.rooms, self.rules)

    @cached_property
    def feasible(self) -> Search:
        return several(self.subject, self._feasible_rooms, self.options.max_changes)

    @cached_property
    def advice(self) -> list[Advice]:
        return [self._weighed(counterfactual) for counterfactual in self.feasible.found]

    @cached_property
    def _candidates(self) -> Candidates | None:
        if not (known := self.feasible.found):
            return None
        return Candidates(
            self.subject, self._feasible_rooms, self.options.max_changes, known, self.deployment.others.rivals
        )

    @cached_property
    def lasting_advice(self) -> Advice | None:
        if self._candidates is None:
            return None
        found = self._candidates.lasting()
        return self._weighed(found) if found else None

    @cached_property
    def safest_advice(self) -> Advice | None:
        """Only where none lasts."""
        if self._candidates is None or self.lasting_advice:
            return None
        found = self._candidates.safest()
        return self._weighed(found) if found else None

    @property
    def leading(self) -> dict[Literal["lasting", "safest"], Advice]:
        """What comes before the bare minimum, if anything does."""
        if self.lasting_advice:
            return {"lasting": self.lasting_advice}
        if self.safest_advice:
            return {"safest": self.safest_advice}
        return {}

    def alone(self, name: str) -> Alone:
        """Whether a change that is open to the person, in this field alone or in its parts, gets the loan."""
        parts = self.subject.schema.parts([self.subject.schema.column(name)])
        rooms = [room for room in self._feasible_rooms if room.column in parts]
        if name not in self._alone:
            self._alone[name] = nearest(self.subject, rooms, 1).outcome if rooms else "not_open"
        return self._alone[name]

    def recourse(self, budget: int = BUDGET // 10) -> SearchOutcome:
        """Whether any changes that are open to the person get the loan, however many."""
        if "feasible" in vars(self) and self.feasible.found:
            return "found"
        if budget not in self._recourse:
            rooms = self._feasible_rooms
            self._recourse[budget] = nearest(self.subject, rooms, len(rooms), budget=budget).outcome
        return self._recourse[budget]

    @cached_property
    def protected_flips(self) -> list[Counterfactual]:
        return protected_flips(self.subject, self.rooms)

    @cached_property
    def contradictions(self) -> list[Contradiction]:
        return contradictions(self.subject, self.rooms, [*self.feasible.found, *self.contesting.found])

    def _weighed(self, counterfactual: Counterfactual) -> Advice:
        return weigh(self.subject, counterfactual, self.deployment.repayers, self.deployment.others.rivals)
