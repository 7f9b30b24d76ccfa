"""The values to try for fields whose present value is outside the range that the person asked for."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from contest_core.explainers.counterfactual.limits import Room
from contest_core.explainers.counterfactual.problem import Problem
from contest_core.models import CompiledModel
from contest_core.schema import Array

#: The most combinations of values that are tried, and the most values of one field that are looked at.
_MOST_STARTS = 256
_MOST_VALUES = 50_000


def starts(problem: Problem, wished: Sequence[Room]) -> tuple[Array, float]:
    """Records with these fields inside their ranges, the nearest first, and from what distance some are missing."""
    most = max(2, int(_MOST_STARTS ** (1 / len(wished))))
    columns = [room.column for room in wished]
    choices = []
    untried_from = np.inf
    for room in wished:
        values, skipped = _values(problem, room, most)
        choices.append(values)
        if skipped is not None:
            untried_from = min(untried_from, float(problem.space.steps(room.column, room.own, np.array([skipped]))[0]))
    combinations = np.array(list(product(*choices)))
    rows = problem.copies(len(combinations))
    rows[:, columns] = combinations
    return rows[np.argsort(problem.space.distance(problem.point, rows, columns), kind="stable")], untried_from


def _values(problem: Problem, room: Room, most: int) -> tuple[Array, float | None]:
    """Up to `most` values, the nearest first, and the nearest one that had to be left out."""
    field = problem.schema.fields[room.column]
    values = np.union1d(np.array([room.wished], float), room.values(field, _MOST_VALUES))
    values = values[np.argsort(np.abs(values - room.own))]
    thinned = room.levels is None and (room.high - room.low) / field.step >= _MOST_VALUES
    values = _distinct(problem, room, values)
    if len(values) <= most:
        return values, room.wished if thinned else None
    kept = np.unique(np.concatenate([np.arange(most // 2), np.linspace(most // 2, len(values) - 1, most // 2)]).round())
    skipped = np.setdiff1d(np.arange(len(values)), kept)[0]
    first_missing = room.wished if thinned else float(values[skipped])
    return values[kept.astype(int)], first_missing


def _distinct(problem: Problem, room: Room, values: Array) -> Array:
    """Trees give one score between two splits, so the nearest value stands for all that lie there."""
    scorer = problem.model.scorer
    if not (isinstance(scorer, CompiledModel) and scorer.table) or room.column in problem.tied:
        return values
    _, first = np.unique(scorer.table.cells(room.column, values), return_index=True)
    return values[np.sort(first)]
