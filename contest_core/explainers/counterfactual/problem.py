"""One person's search, put so that every search can solve it.

A field that follows others, or time, becomes a derived field. Every other relation, and the room of a field that
follows, becomes a test that forbids a record. The searches know nothing else of relations or time.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from contest_core.explainers.counterfactual import waiting
from contest_core.explainers.counterfactual.limits import Room
from contest_core.explainers.subject import Subject
from contest_core.models import Decision, DecisionModel
from contest_core.schema import Array, Flags, Schema, terms
from contest_core.schema.formula import Formula


class _WithFollowers(Schema):
    original: Schema
    follows: dict[int, Formula]

    def formula(self, text: str, *, two_valued: bool = False) -> Formula:
        return terms.substituted(self.original.formula(text, two_valued=two_valued), self.follows)

    @cached_property
    def formulas(self) -> dict[int, Formula]:
        derived = self.original.formulas
        return {column: terms.substituted(formula, self.follows) for column, formula in derived.items()} | self.follows


@dataclass(frozen=True, kw_only=True)
class _OnRecords(DecisionModel):
    """Its scorer is given the record's own columns, without the months."""

    width: int

    def score(self, rows: Array) -> Array:
        return self.scorer.score(np.ascontiguousarray(self.schema.derived(rows)[:, : self.width]))


@dataclass(frozen=True, eq=False)
class Problem(Subject):
    """Its point is where the search starts: the person's record, or that record after moves that are settled."""

    person: Subject
    #: Tests that are true of a record which cannot be.
    forbidden: tuple[Formula, ...] = ()
    #: Set where a field follows others or time.
    recast: Schema | None = None

    @property
    def schema(self) -> Schema:
        return self.recast or self.space.schema

    @property
    def approved(self) -> bool:
        """The decision to get away from."""
        return self.person.decision.approved

    @cached_property
    def decision(self) -> Decision:
        if self.point is self.person.point and self.model is self.person.model:
            return self.person.decision
        return self.model.decide(self.point)

    @cached_property
    def columns(self) -> tuple[int, ...]:
        """Those that count in a distance. A field that follows does not."""
        return tuple(dict.fromkeys([*self.model.columns, *self._guarded]))

    @cached_property
    def tied(self) -> frozenset[int]:
        """The columns whose effect cannot be read off the model alone."""
        return self.model.tied | set(self._guarded)

    @property
    def _guarded(self) -> list[int]:
        return [column for test in self.forbidden for column in test.columns]

    def broken_by(self, point: Array) -> tuple[Formula, ...]:
        return tuple(test for test in self.forbidden if test.of(point) == 1)

    def possible(self, rows: Array) -> Flags:
        flags = np.ones(len(rows), dtype=bool)
        for test in self.forbidden:
            flags &= test.of(rows) != 1
        return flags

    def solved_by(self, rows: Array) -> Flags:
        """Which rows are possible records with the other decision."""
        return (self.model.approves(rows) != self.approved) & self.possible(rows)

    def records(self, rows: Array) -> Array:
        """One point or several as the lender would hold them."""
        return np.ascontiguousarray(self.schema.derived(rows)[..., : len(self.person.point)])

    def months(self, point: Array) -> int:
        return int(point[-1]) if len(point) > len(self.person.point) else 0

    def starting_at(self, point: Array) -> "Problem":
        return replace(self, point=self.schema.derived(point))


def posed(subject: Subject, rooms: Sequence[Room]) -> tuple[Problem, list[Room]]:
    """The problem, and the rooms of the fields that are free in it."""
    if isinstance(subject, Problem):
        return subject, list(rooms)
    ties = subject.ties
    space = subject.space
    point = subject.point
    follows = ties.follows
    if any(room.column == waiting.months_column(subject) for room in rooms):
        later = waiting.after_waiting(subject)
        follows = {column: terms.substituted(formula, later) for column, formula in follows.items()} | later
        space = waiting.with_months(space, tuple(column for column in later if column in subject.movable))
        point = np.append(point, 0.0)
    tests = [test for relation, test in ties.kept.items() if relation not in ties.followed]
    if not follows:
        return Problem(subject.model, space, point, subject, tuple(tests)), list(rooms)
    tests += [_outside(room) for room in rooms if room.column in follows]
    tests += [terms.apply("blank", terms.amount_of(column, subject.schema.fields[column])) for column in ties.follows]
    schema = _WithFollowers.model_construct(fields=space.schema.fields, original=subject.schema, follows=follows)
    model = subject.model
    recast = _OnRecords(model.scorer, model.threshold, schema, model.policy, width=len(subject.point))
    forbidden = tuple(terms.substituted(test, follows) for test in tests)
    free = [room for room in rooms if room.column not in follows]
    return Problem(recast, space, point, subject, forbidden, schema), free


def _outside(room: Room) -> Formula:
    value = terms.value_of(room.column)
    beyond = [terms.apply("<", value, room.low), terms.apply("<", room.high, value)]
    barred = [terms.equals(value, code) for code in room.barred if code != room.own]
    return terms.any_of(*beyond, *barred)
