"""One person's counterfactuals: the nearest of any kind, advice, and signs of a fault."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from contest_core.advice.advice import Advice, AdviceKind, Means, weigh
from contest_core.advice.lasting import Candidates
from contest_core.advice.oddities import Contradiction, contradictions, protected_flips
from contest_core.datasets.confirmation import is_confirmed
from contest_core.explainers.counterfactual import Counterfactual, Room, Search, rooms_within, several
from contest_core.explainers.counterfactual.problem import Problem, posed
from contest_core.explainers.counterfactual.search import BUDGET, SearchOutcome, nearest
from contest_core.explainers.counterfactual.waiting import months_column
from contest_core.explainers.options import Options
from contest_core.explainers.subject import Subject
from contest_core.judging.deployed import Deployed
from contest_core.judging.rules import Rule
from contest_core.judging.rules.kinds import Kind, advice_rooms, contesting_rooms, kind_of

#: `unconfirmed` stands for a "no" that rests on marks which the lender has not confirmed, and `blank` for one that
#: the person may undo by giving a value that the record lacks.
Recourse = SearchOutcome | Literal["unconfirmed", "blank"]
Alone = Recourse | Literal["not_open"]


@dataclass(eq=False)
class Alternatives:
    subject: Subject
    deployment: Deployed
    rules: tuple[Rule, ...]
    options: Options
    _alone: dict[str, Alone] = field(default_factory=dict)
    _recourse: dict[int, Recourse] = field(default_factory=dict)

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
    def _advice_problem(self) -> tuple[Problem, list[Room]]:
        """An approved person needs no advice."""
        if self.subject.decision.approved:
            return posed(self.subject, [])
        return posed(self.subject, advice_rooms(self.subject, self.rooms, self.rules))

    @cached_property
    def feasible(self) -> Search:
        return several(*self._advice_problem, self.options.max_changes)

    def nearest_advice(self, columns: Collection[int] | None = None) -> Counterfactual | None:
        """With `columns`, the nearest that moves no others."""
        problem, rooms = self._advice_problem
        chosen = [room for room in rooms if columns is None or room.column in columns]
        if any(room.wished is not None and room not in chosen for room in rooms):
            return None
        return next(iter(nearest(problem, chosen, self.options.max_changes, budget=BUDGET // 10).found), None)

    @cached_property
    def offer(self) -> Advice | None:
        """Other terms on which the lender could give the loan today."""
        terms = [column for column, field in enumerate(self.subject.schema.fields) if field.loan_term]
        found = self.nearest_advice(terms)
        return self._weighed(found) if found else None

    @cached_property
    def waiting(self) -> Advice | None:
        """The shortest wait that is enough by itself."""
        found = self.nearest_advice([months_column(self.subject)])
        return self._weighed(found) if found else None

    @cached_property
    def advice(self) -> list[Advice]:
        if not (found := self.feasible.found):
            return []
        return weigh(self.subject, found, self.deployment.repayers, self.deployment.others.rivals)

    @cached_property
    def _candidates(self) -> Candidates | None:
        if not (known := self.feasible.found):
            return None
        return Candidates(*self._advice_problem, self.options.max_changes, known, self.deployment.others.rivals)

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

    @cached_property
    def ways(self) -> list[tuple[AdviceKind, Advice]]:
        """All advice, the one to lead with first. Each appears once, under the first name that it earns."""
        named: list[tuple[AdviceKind, Advice]] = [*self.leading.items()]
        if self.waiting:
            named.append(("wait", self.waiting))
        if self.offer:
            named.append(("offer", self.offer))
        named += [("minimum", advice) for advice in self.advice]
        distinct: list[tuple[AdviceKind, Advice]] = []
        for kind, advice in named:
            if all(advice.counterfactual.changes != other.counterfactual.changes for _, other in distinct):
                distinct.append((kind, advice))
        return distinct

    def means(self, counterfactual: Counterfactual) -> Means:
        if counterfactual.wait_months:
            return Means.EFFORT_AND_TIME if counterfactual.chosen else Means.TIME
        if all(self.subject.schema[name].loan_term for name in counterfactual.chosen):
            return Means.TERMS
        return Means.EFFORT

    @cached_property
    def unconfirmed(self) -> list[int]:
        """The columns that bear on the decision, and of which the lender has not said what can change them."""
        described = self.deployment.dataset.about.fields  # a model may narrow its own schema's limits
        return [column for column in self.subject.movable if not is_confirmed(described[column])]

    @cached_property
    def _blank_rooms(self) -> list[Room]:
        """Those of the blanks that the person may be able to fill in."""
        subject = self.subject
        blanks = [room for room in self.rooms if np.isnan(subject.point[room.column])]
        return [room for room in blanks if subject.schema.fields[room.column].should_matter]

    def alone(self, name: str) -> Alone:
        """Whether a change that is open to the person, in this field alone or in its parts, gets the loan."""
        if name not in self._alone:
            self._alone[name] = self._outcome_alone(self.subject.schema.column(name))
        return self._alone[name]

    def _outcome_alone(self, column: int) -> Alone:
        problem, rooms = self._advice_problem
        parts = {column, *self.subject.schema.parts([column]), *problem.schema.parts([column])}
        rooms = [room for room in rooms if room.column in parts]
        outcome: Alone = nearest(problem, rooms, 1).outcome if rooms else "not_open"
        if outcome in ("found", "stopped"):
            return outcome
        if any(room.column in parts for room in self._blank_rooms):
            return "blank"
        return outcome if parts.isdisjoint(self.unconfirmed) else "unconfirmed"

    def recourse(self, budget: int = BUDGET // 10) -> Recourse:
        """Whether any changes that are open to the person get the loan, however many."""
        if "feasible" in vars(self) and self.feasible.found:
            return "found"
        if budget not in self._recourse:
            self._recourse[budget] = self._outcome_of_any_number(budget)
        return self._recourse[budget]

    def _outcome_of_any_number(self, budget: int) -> Recourse:
        problem, rooms = self._advice_problem
        outcome = nearest(problem, rooms, len(rooms), budget=budget).outcome
        if outcome != "none_exists" or self.subject.decision.approved:
            return outcome
        if self.unconfirmed:
            return "unconfirmed"
        if not self._blank_rooms:
            return outcome
        rooms = [*rooms, *self._blank_rooms]
        once_filled = nearest(problem, rooms, len(rooms), budget=budget).outcome
        return "blank" if once_filled == "found" else once_filled

    @cached_property
    def protected_flips(self) -> list[Counterfactual]:
        return protected_flips(self.subject, self.rooms)

    @cached_property
    def contradictions(self) -> list[Contradiction]:
        return contradictions(self.subject, self.rooms, [*self.feasible.found, *self.contesting.found])

    def _weighed(self, counterfactual: Counterfactual) -> Advice:
        return weigh(self.subject, [counterfactual], self.deployment.repayers, self.deployment.others.rivals)[0]
