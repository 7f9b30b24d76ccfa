"""Tell advice (feasible) from signs of a model fault (contesting), and give each its own search."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from contest_core.explainers.counterfactual import Counterfactual, Room
from contest_core.explainers.counterfactual.waiting import running_columns, waiting_room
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
    # A blank or a special code is only ever set because another move brings it.
    columns = [c for c in changed if point[c] != start[c] and not np.isnan(subject.schema.fields[c].numbers(point[c]))]
    if counterfactual.wait_months:
        columns = [column for column in columns if column not in running_columns(subject)]
    rooms = [Room(column, start[column], -np.inf, np.inf, None) for column in columns]
    chosen = [room for room in rooms if room.column not in subject.ties.follows]

    def allowed(narrowed: list[Room]) -> int:
        return sum(room.allows(point[room.column]) for room in narrowed)

    fields = [subject.schema.fields[room.column] for room in chosen]
    irrelevant = bool(fields) and not any(field.should_matter for field in fields)
    if irrelevant or allowed(_against_rules(subject, rooms, rules)):
        return "contesting"
    outruns_time = any(field.runs_with_time for field in fields)
    if not outruns_time and allowed(feasible_rooms(subject, chosen, rules)) == len(chosen):
        return "feasible"
    return "mixed"


def feasible_rooms(subject: Subject, rooms: Sequence[Room], rules: Sequence[Rule]) -> list[Room]:
    """Relevant fields that the person can change, in a direction that breaks no rule. Others may follow them."""
    expected = _expected(subject, rules)
    narrowed = []
    for room in rooms:
        field = subject.schema.fields[room.column]
        if room.column in subject.ties.follows:
            narrowed.append(room.towards(expected.get(room.column)))
        elif field.should_matter and field.change and not np.isnan(room.own):
            if field.change_to is not None:
                targets = [field.encode(code) for code in field.change_to]
                room = replace(room, levels=tuple(t for t in targets if room.levels is None or t in room.levels))
            narrowed.append(room.towards(field.change).towards(expected.get(room.column)))
        else:
            narrowed += room.closed()
    return narrowed


def advice_rooms(subject: Subject, rooms: Sequence[Room], rules: Sequence[Rule]) -> list[Room]:
    """The feasible rooms, in which a field that runs with time moves only by waiting."""
    running = running_columns(subject)
    timed = [room for room in rooms if room.column in running]
    narrowed = feasible_rooms(subject, [room for room in rooms if room.column not in running], rules)
    if wait := waiting_room(subject):
        return [*narrowed, *timed, wait]
    return narrowed + [left for room in timed for left in room.closed()]


def contesting_rooms(subject: Subject, rooms: Sequence[Room], rules: Sequence[Rule]) -> list[Room]:
    """Fields that should not matter, and moves against a rule. A move that the person asked for shows no fault."""
    rooms = [room for room in rooms if room.wished is None]
    following = [room for room in rooms if room.column in subject.ties.follows]
    free = [room for room in rooms if room not in following]
    relevant = [room for room in free if subject.schema.fields[room.column].should_matter]
    irrelevant = [room for room in free if room not in relevant]
    return [*irrelevant, *_against_rules(subject, relevant, rules), *following]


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
