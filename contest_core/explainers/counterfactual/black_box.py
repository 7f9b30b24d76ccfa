"""A search that only asks for scores. It proves nothing, and returns the nearest flip that it meets."""

from collections.abc import Sequence

import numpy as np

from contest_core.explainers.counterfactual.limits import Room
from contest_core.explainers.counterfactual.problem import Problem
from contest_core.schema import Array

# Values tried on each side of a number: alone, and in company.
_FINE = 60
_COARSE = 6
_ROWS_PER_ROUND = 12_000


def search(problem: Problem, rooms: Sequence[Room], size: int, closer_than: float) -> Array | None:
    """Try each field alone, then add a field at a time to the most promising records so far."""
    sign = -1.0 if problem.approved else 1.0
    coarse = [_candidates(problem, room, _COARSE) for room in rooms]
    width = max(1, _ROWS_PER_ROUND // max(1, sum(map(len, coarse))))
    parents = problem.copies(1)
    best = None
    for round_ in range(size):
        tried = coarse
        if round_ == 0:
            tried = [_candidates(problem, room, _FINE) for room in rooms]
        rows = _extended(problem, parents, rooms, tried)
        if (hit := nearest_flip(problem, rows, closer_than)) is not None:
            best = _drawn_in(problem, hit, rooms)
            closer_than = float(problem.space.distance(problem.point, best, problem.columns))
        if round_ == 0:
            rows = _extended(problem, parents, rooms, coarse)
        distances = problem.space.distance(problem.point, rows, [room.column for room in rooms])
        rows = rows[distances < closer_than]
        distances = distances[distances < closer_than]
        if round_ + 1 == size or not len(rows):
            break
        cleared = len(problem.decision.rules) - problem.model.fired(rows).sum(axis=1)
        gains = sign * (problem.model.score(rows) - problem.decision.probability_good + cleared)
        by_rate = np.argsort(-gains / distances, kind="stable")
        by_gain = np.argsort(-gains, kind="stable")
        parents = rows[np.union1d(by_rate[: width // 2 + 1], by_gain[: width // 2])]
    return best


def _candidates(problem: Problem, room: Room, count: int) -> Array:
    field = problem.schema.fields[room.column]
    seen = problem.space.seen[room.column]
    if room.levels is not None or not len(seen):
        return room.values(field, 2 * count)
    if np.isnan(room.own):
        return room.within(seen[0], seen[-1]).values(field, 2 * count)
    ends = np.array([max(room.low, min(seen[0], room.own)), min(room.high, max(seen[-1], room.own))])
    spread = (np.arange(1, count + 1) / count) ** 2  # denser near the person
    return room.keep(np.unique(np.round(room.own + np.outer(ends - room.own, spread), field.decimals)))


def _extended(problem: Problem, parents: Array, rooms: Sequence[Room], candidates: Sequence[Array]) -> Array:
    """Each parent with one more field changed, without repeats."""
    blocks = []
    for room, values in zip(rooms, candidates, strict=True):
        column = parents[:, room.column]
        unchanged = parents[(column == problem.point[room.column]) | np.isnan(column)]
        blocks.append(np.repeat(unchanged, len(values), axis=0))
        blocks[-1][:, room.column] = np.tile(values, len(unchanged))
    rows = np.concatenate(blocks)
    whole_rows = rows.view(np.dtype((np.void, rows.shape[1] * rows.itemsize)))
    return rows[np.sort(np.unique(whole_rows, return_index=True)[1])]


def nearest_flip(problem: Problem, rows: Array, closer_than: float) -> Array | None:
    distances = problem.space.distance(problem.point, rows, problem.columns)
    rows = rows[np.argsort(distances, kind="stable")[: np.count_nonzero(distances < closer_than)]]
    if not len(rows):
        return None
    flips = rows[problem.solved_by(rows)]
    return flips[0] if len(flips) else None


def _drawn_in(problem: Problem, point: Array, rooms: Sequence[Room]) -> Array:
    """Move each changed field back towards the person's own value, as far as the flip holds."""
    for room in rooms:
        field = problem.schema.fields[room.column]
        inner = problem.point[room.column]
        for _ in range(12):
            outer = point[room.column]
            if outer == inner or np.isnan(outer):
                break
            between = np.empty(0)
            if room.levels is None and not np.isnan(room.own):
                between = field.grid(min(inner, outer), max(inner, outer), 8)
            values = np.array([inner, *room.keep(between)])
            rows = np.tile(point, (len(values), 1))
            rows[:, room.column] = values
            reached = float(problem.space.distance(problem.point, point, problem.columns))
            if (hit := nearest_flip(problem, rows, reached)) is not None:
                point = hit
            short = values[np.abs(values - room.own) < abs(point[room.column] - room.own)]
            if not len(short) or (hit is None and len(between) < 8):
                break
            inner = short[np.abs(short - room.own).argmax()]
    return point
