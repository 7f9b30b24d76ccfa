"""Moves that bring a code with them: with no late payment left, the months since the last one become "never".

No search changes a field to a blank or a special code by itself, so each such move is a start of its own.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from contest_core.explainers.counterfactual.limits import Room
from contest_core.explainers.counterfactual.problem import Problem
from contest_core.schema.relations import Code, Pairing


class Jump(NamedTuple):
    trigger: Code
    #: By column, the trigger's value and the codes that it brings.
    values: dict[int, float]


def jumps(problem: Problem, rooms: Sequence[Room]) -> list[Jump]:
    """Those that the rooms allow, in the order of their triggers' keys."""
    schema = problem.person.schema
    pairings = [relation for relation in problem.person.ties.kept if isinstance(relation, Pairing)]
    by_column = {room.column: room for room in rooms}

    def is_new_code(code: Code) -> bool:
        column, value = code.encoded(schema)
        held = np.array_equal(problem.point[column], value, equal_nan=True)
        return bool(np.isnan(schema.fields[column].numbers(value))) and not held

    def brought_by(code: Code) -> list[Code]:
        return [other for each in pairings if code in each.triggers for other in each.codes if is_new_code(other)]

    found = []
    for trigger in sorted({code for pairing in pairings for code in pairing.triggers}, key=lambda code: code.key):
        column, value = trigger.encoded(schema)
        room = by_column.get(column)
        if room is None or not room.allows(value) or value == room.own or value in room.barred:
            continue
        codes = [trigger]
        for code in codes:  # the list grows, since one code may bring another
            codes += [other for other in dict.fromkeys(brought_by(code)) if other not in codes]
        values = dict(code.encoded(schema) for code in codes)
        if len(values) > 1 and values.keys() <= by_column.keys():
            found.append(Jump(trigger, values))
    return found
