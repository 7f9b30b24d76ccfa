"""The relations that one person's own record keeps, and that every record made from it must keep too."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from contest_core.schema import Array, Space, terms
from contest_core.schema.formula import Formula
from contest_core.schema.relations import Equation, Relation


@dataclass(frozen=True)
class Ties:
    #: Each relation, with the test that is true of a record which breaks it.
    kept: dict[Relation, Formula] = field(default_factory=dict)
    #: By column, the fields that follow others, each as a formula over fields that do not.
    follows: dict[int, Formula] = field(default_factory=dict)
    #: The relations among `kept` that hold because a field follows.
    followed: tuple[Equation, ...] = ()

    @property
    def columns(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(column for test in self.kept.values() for column in test.columns))

    def kept_by(self, point: Array) -> bool:
        return not any(test.of(point) == 1 for test in self.kept.values())


def ties_of(space: Space, point: Array, used: Collection[int]) -> Ties:
    """`used` are the columns that the decision rests on. Another column counts if the record has a value in it."""
    stated = {*used, *np.flatnonzero(~np.isnan(point)).tolist()}
    kept = {
        relation: test
        for relation, test in space.relations.items()
        if stated.issuperset(test.columns) and test.of(point) != 1
    }
    kept = _reaching(kept, used)
    follows: dict[int, Formula] = {}
    followed = []
    for relation in kept:
        if not isinstance(relation, Equation):
            continue
        column = space.schema.column(relation.result)
        exact = terms.substituted(relation.formula(space.schema), follows)
        has_amounts = not np.isnan(exact.of(point) + space.schema.fields[column].numbers(point[column]))
        if has_amounts and column not in follows and column not in exact.columns:
            formula = _from_own_value(terms.rounded(exact, relation.decimals), point, column)
            follows = {other: terms.substituted(each, {column: formula}) for other, each in follows.items()}
            follows[column] = formula
            followed.append(relation)
    return Ties(kept, follows, tuple(followed))


def _reaching(relations: dict[Relation, Formula], used: Collection[int]) -> dict[Relation, Formula]:
    """Those that touch a used column, or touch one another and so reach it."""
    reached = set(used)
    while True:
        touching = {relation: test for relation, test in relations.items() if not reached.isdisjoint(test.columns)}
        wider = reached.union(*(test.columns for test in touching.values()))
        if wider == reached:
            return touching
        reached = wider


def _from_own_value(formula: Formula, point: Array, column: int) -> Formula:
    """The lender may have rounded the other way. The recorded value stays as long as its parts do."""
    if formula.of(point) == point[column]:
        return formula
    unchanged = terms.all_of(*(terms.equals(terms.value_of(part), point[part]) for part in formula.columns))
    return terms.apply("if", unchanged, point[column], formula)
