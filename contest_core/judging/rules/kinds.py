"""Tell advice (feasible) from signs of a model fault (contesting), and give each its own search."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from contest_core.explainers.counterfactual import Counterfactual, Room
from contest_core.explainers.subject import Subject
from contest_core.judging.rules.definitions import Monotonicity, Rule

Kind = Literal["feasible", "contesting", "mixed"]


def kind_of(
    subject: Subject, counterfactual: Counterfactual, rules: Sequence[Rule], limits: Sequence[Room] = ()
) -> Kind:
    """A move that the person's `limits` ask for is their own choice, and only what goes beyond it is judged."""
    point = counterfactual.point(subject)
    start = subject.numbers.copy()
    for room in limits:
        if room.wished is not None and subject.schema.names[room.column] in counterfactual.changes:
            start[room.column] = room.wished
    changed = [subject.schema.column(name) for name in counterfactual.changes]
    if not (columns := [column for column in changed if point[column] != start[column]]):
        return "feasible"
    rooms = [Room(column, start[column], -np.inf, np.inf, None) for column in columns]

    def allowed(narrowed: list[Room]) -> int:
        return sum(room.allows(point[room.column]) for room in narrowed)

    irrelevant = [not subject.schema.fields[column].should_matter for column in columns]
    if all(irrelevant) or allowed(_against_rules(subject, rooms, rules)):
        return "contesting"
    if allowed(feasible_rooms(subject, rooms, rules)) == len(rooms):
        return "feasible"
    return "mixed"


def feasible_rooms(subject: Subject, rooms: Sequence[Room], rules: Sequence[Rule]) -> list[Room]:
    """Relevant fields that the person can change, in a direction that breaks no rule."""
    expected = _expected(subject, rules)
    narrowed = []
    for room in rooms:
        field = subject.schema.fields[room.column]
        if field.should_matter and field.change and not np.isnan(room.own):
            if field.change_to is not None:
                targets = [field.encode(code) for code in field.change_to]
                room = replace(room, levels=tuple(t for t in targets if room.levels is None or t in room.levels))
            narrowed.append(room.towards(field.change).towards(expected.get(room.column)))
        else:
            narrowed += room.closed()
    return narrowed


def contesting_rooms(subject: Subject, rooms: Sequence[Room], rules: Sequence[Rule]) -> list[Room]:
    """Fields that should not matter, and moves against a rule. A move that the person asked for shows no fault."""
    rooms = [room for room in rooms if room.wished is None]
    relevant = [room for room in rooms if subject.schema.fields[room.column].should_matter]
    return [room for room in rooms if room not in relevant] + _against_rules(subject, relevant, rules)


def _against_rules(subject: Subject, rooms: Sequence[Room], rules: Sequence[Rule]) -> list[Room]:
    expected = _expected(subject, rules)
    ruled = [room for room in rooms if room.column in expected and not np.isnan(room.own)]
    return [room.towards("down" if expected[room.column] == "up" else "up") for room in ruled]


def _expected(subject: Subject, rules: Sequence[Rule]) -> dict[int, str]:
    """For each ruled field, the direction in which a move may change this decision."""
    return {
        subject.schema.column(rule.field): "up" if (rule.sign > 0) != subject.decision.approved else "down"
        for rule in rules
        if isinstance(rule, Monotonicity) and rule.level is None
    }
