"""Flips on one field that deserve a flag of their own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from contest_core.explainers.counterfactual import Counterfactual, Room, nearest
from contest_core.explainers.subject import Subject


@dataclass(frozen=True)
class Contradiction:
    """More of a field changes the decision, and so does less."""

    field: str
    up: Counterfactual
    down: Counterfactual


def protected_flips(subject: Subject, rooms: Sequence[Room]) -> list[Counterfactual]:
    protected = [room for room in rooms if subject.schema.fields[room.column].protected]
    return [flip for room in protected for flip in nearest(subject, [room], 1).found]


def contradictions(subject: Subject, rooms: Sequence[Room], shown: Sequence[Counterfactual]) -> list[Contradiction]:
    """Fields that flip the decision in both directions: alone, or else among the counterfactuals shown."""
    found = []
    for room in rooms:
        field = subject.schema.fields[room.column]
        if not field.has_order or np.isnan(room.own) or room.wished is not None or room.column in subject.ties.follows:
            continue
        moves = [(field.encode(c.changes[field.name]), c) for c in shown if field.name in c.changes]
        up = [*nearest(subject, [room.towards("up")], 1).found, *(c for value, c in moves if value > room.own)]
        if not up:
            continue
        down = [
            *nearest(subject, [room.towards("down")], 1).found,
            *(c for value, c in moves if value < room.own),
        ]
        if down:
            found.append(Contradiction(field.name, up[0], down[0]))
    return found
