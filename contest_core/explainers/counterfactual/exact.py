"""Choose the search that suits a model, and check what it finds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from contest_core.explainers.counterfactual import batched, black_box, linear, trees
from contest_core.explainers.counterfactual.limits import Room
from contest_core.explainers.counterfactual.problem import Problem
from contest_core.models import CompiledModel
from contest_core.models.symmetric import SymmetricTrees
from contest_core.schema import Array, Field


class Result(NamedTuple):
    point: Array | None
    #: No other answer is nearer than this. Infinite is a proof that the point is the nearest, or that there is none.
    clear: float
    #: Whether a search by scores could add nothing.
    settled: bool = True


def solve(problem: Problem, rooms: Sequence[Room], most: int, closer_than: float, budget: int) -> Result:
    """The nearest answer that changes at most `most` fields. The problem's own point is none."""
    rooms = [room for room in rooms if _has_values(room, problem.schema.fields[room.column])]
    if not rooms:
        return Result(None, np.inf)
    scorer = problem.model.scorer
    size = min(most, len(rooms))
    result = Result(None, 0.0, settled=False)
    if isinstance(scorer, CompiledModel):
        result = _keeping_relations(problem, scorer, rooms, size, closer_than, budget)
    elif isinstance(scorer, SymmetricTrees):
        result = _on_numbers(problem, scorer, rooms, size, closer_than, budget)
    if result.point is not None and not _solves(problem, rooms, result.point):
        result = Result(None, 0.0, settled=False)
    if not result.settled:
        search = batched.search if problem.frugal else black_box.search
        better = search(problem, rooms, size, reach_of(problem, result.point, closer_than))
        if better is not None:
            return Result(better, result.clear)
    return result


def distance_to(problem: Problem, point: Array) -> float:
    moved = [column for column in problem.columns if point[column] != problem.point[column]]
    return float(problem.space.distance(problem.point, point, moved))


def reach_of(problem: Problem, best: Array | None, closer_than: float) -> float:
    """How near an answer must be to be worth having."""
    return closer_than if best is None else distance_to(problem, best)


@lru_cache(maxsize=2048)
def _has_values(room: Room, field: Field) -> bool:
    return len(room.values(field, 3)) > 0


def _on_numbers(
    problem: Problem, model: SymmetricTrees, rooms: Sequence[Room], size: int, closer_than: float, budget: int
) -> Result:
    """The exact search with the person's levels as they are. So its proof reaches only to the nearest other level."""
    numbers = [room for room in rooms if room.levels is None]
    result = Result(None, np.inf)
    if numbers:
        plain = model.with_levels_of(problem.point)
        result = _keeping_relations(problem, plain, numbers, min(size, len(numbers)), closer_than, budget)
    reach = reach_of(problem, result.point, closer_than)
    for room in rooms:
        if room.levels is not None:
            others = room.values(problem.schema.fields[room.column], 0)
            nearest_level = float(problem.space.steps(room.column, room.own, others).min())
            if nearest_level < reach:
                result = Result(result.point, min(result.clear, nearest_level), settled=False)
    return result


def _keeping_relations(
    problem: Problem, model: CompiledModel, rooms: Sequence[Room], size: int, closer_than: float, budget: int
) -> Result:
    """Relations only take answers away, and most take none. So each is enforced only once an answer has broken it."""
    if not problem.forbidden:
        return _exact(problem, model, rooms, size, closer_than, budget)
    enforced = problem.broken_by(problem.point)
    while True:
        looser = replace(problem, forbidden=enforced)
        relevant = [room for room in rooms if room.column in looser.columns]
        result = _exact(looser, model, relevant, size, closer_than, budget)
        if result.point is None:
            return result
        broken = [test for test in problem.broken_by(result.point) if test not in enforced]
        if not broken:
            return result
        enforced = (*enforced, *broken)


def _exact(
    problem: Problem, model: CompiledModel, rooms: Sequence[Room], size: int, closer_than: float, budget: int
) -> Result:
    # A rule that fires, or a relation that is broken, stays so unless a tied field changes.
    stuck = bool(problem.decision.rules or problem.broken_by(problem.point))

    def by_score(rooms: list[Room]) -> Result:
        if stuck or not rooms:
            return Result(None, np.inf)
        search = trees.search if model.trees else linear.search
        point, clear = search(problem, model, rooms, size, closer_than, budget)
        return Result(point, clear, settled=clear == np.inf or (point is not None and model.trees > 0))

    in_model = [room for room in rooms if room.column in model.columns]
    tied = problem.tied & {room.column for room in rooms}
    if not tied:
        return by_score(in_model)
    derived_inputs = set(model.columns) & set(problem.schema.formulas)
    only_ruled = not problem.forbidden and tied.isdisjoint(problem.schema.parts(derived_inputs))
    if only_ruled and not (problem.approved or stuck):  # for a refused person, rules only take answers away
        result = by_score(in_model)
        if result.point is None or _solves(problem, rooms, result.point):
            return result

    from contest_core.explainers.counterfactual import bisection, whole

    point, clear, settled = by_score([room for room in in_model if room.column not in tied])
    nearer, ending = whole.search(problem, model, rooms, size, reach_of(problem, point, closer_than), budget)
    if nearer is not None:
        point = nearer
    if ending != bisection.PROVEN:
        clear = 0.0
    return Result(point, clear, settled and ending != bisection.STOPPED)


def _solves(problem: Problem, rooms: Sequence[Room], point: Array) -> bool:
    """Rounding can leave a point on the boundary, and a slope can end on a special code."""
    changed = [room for room in rooms if point[room.column] != problem.point[room.column]]
    coded = any(point[room.column] in room.barred for room in changed)
    return not coded and bool(problem.solved_by(point[None])[0])
