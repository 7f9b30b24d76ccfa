"""The exact search among fields that a derived input, a policy rule or a relation rests on."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest

import numpy as np

from contest_core.explainers.counterfactual import bisection, linear, spans
from contest_core.explainers.counterfactual.bisection import Formulas, Moves, Score
from contest_core.explainers.counterfactual.limits import Room
from contest_core.explainers.counterfactual.problem import Problem
from contest_core.models import CompiledModel
from contest_core.schema import Array
from contest_core.schema.formula import Formula

# One step here takes about as long as this many of the tree search.
_STEP = 10
# Whole numbers up to here are exact.
_FARTHEST = 2.0**51
_FILLINGS = 500


def search(
    problem: Problem, model: CompiledModel, rooms: Sequence[Room], size: int, closer_than: float, budget: int
) -> tuple[Array | None, int]:
    """The nearest flip found that changes at least one such field, and how the search ended."""
    approved = problem.approved
    schema = problem.schema
    if (score := _score(model, problem.model.threshold, approved)) is None:
        return None, bisection.STOPPED
    derived = {column: formula for column, formula in schema.formulas.items() if column in model.columns}
    formulas = _formulas(problem, [*problem.model.tests, *derived.values()], list(derived))
    forbidden = _formulas(problem, problem.forbidden, [])
    blank = np.isnan(problem.point)
    moves = _moves(problem, rooms)
    own = np.column_stack([np.where(blank, np.inf, problem.point), np.where(blank, -np.inf, problem.point), blank])
    best = closer_than**2
    chosen, ending = bisection.bisect(moves, formulas, forbidden, score, own, approved, size, best, budget // _STEP)
    if not len(chosen):
        return None, ending
    point = problem.point.copy()
    moved = chosen[:, 0].astype(int)
    point[moves.column[moved]] = chosen[:, 1] / moves.per_unit[moved]
    for room in rooms:
        if room.levels is None and np.isnan(room.own) and room.column in moves.column[moved]:
            point[room.column] = _usual_filling(problem, room, point)
    return point, ending


def _usual_filling(problem: Problem, room: Room, point: Array) -> float:
    """Every value in the place of a blank is equally near, so the search may have come upon an absurd one."""
    known = problem.space.known[room.column]
    found = float(point[room.column])
    if not len(known) or known[0] <= found <= known[-1]:
        return found
    usual = room.keep(problem.schema.fields[room.column].floor(known[:: len(known) // _FILLINGS + 1]))
    rows = np.tile(point, (len(usual), 1))
    rows[:, room.column] = usual
    median = np.median(known)
    return float(min(usual[problem.solved_by(rows)], key=lambda value: abs(value - median), default=found))


def _formulas(problem: Problem, formulas: Sequence[Formula], derived: list[int]) -> Formulas:
    """The last of them give the `derived` columns, and those before are tests."""
    parts = np.zeros((len(formulas), len(problem.point)), dtype=bool)
    for row, formula in zip(parts, formulas, strict=True):
        row[list(formula.columns)] = True
    tests = [-1] * (len(formulas) - len(derived))
    return Formulas(*spans.program(formulas), np.array([*tests, *derived], np.int64), parts)


def _moves(problem: Problem, rooms: Sequence[Room]) -> Moves:
    rows = []
    holes = []
    for room in rooms:
        field = problem.schema.fields[room.column]
        known = problem.space.known[room.column]
        per_unit = 1.0 if field.levels else 10.0**field.decimals
        ends = np.clip(
            [field.ceil(max(room.low, field.bounds[0])), field.floor(min(room.high, field.bounds[1]))],
            -_FARTHEST / per_unit,
            _FARTHEST / per_unit,
        )
        flat = not field.has_order or np.isnan(room.own)
        median = known[len(known) // 2] if len(known) else 0
        start = np.nan_to_num(room.own, nan=median)
        size = 1 / per_unit / problem.space.scale[room.column]
        rows.append(
            (
                room.column,
                *np.rint(ends * per_unit),
                start * per_unit,
                per_unit,
                size,
                flat,
                room.column in problem.tied,
            )
        )
        barred = [place for place in range(len(field.levels)) if room.levels is not None and place not in room.levels]
        legal = [value for value in (room.own, *room.barred, *barred) if value == np.round(value, field.decimals)]
        holes.append(np.rint(np.array(legal) * per_unit))
    column, low, high, own, units, sizes, even, tied = map(np.array, zip(*rows, strict=True))
    padded = np.array([*zip_longest(*holes, fillvalue=np.nan), [np.nan] * len(holes)]).T.copy()
    return Moves(column, low, high, own, units, sizes, even, padded, tied)


@lru_cache(maxsize=4)
def _score(model: CompiledModel, threshold: float, approved: bool) -> Score | None:
    """None where the model's index would be too large."""
    sign = -1.0 if approved else 1.0
    goal = model.boundary(threshold)
    fields = model.schema.fields
    table = model.mirrored_table if approved else model.table
    if model.trees and table is None:
        return None
    cuts = [np.empty(0)] * len(fields)
    slopes = np.zeros(len(fields))
    terms = list[float]()
    offsets = np.zeros(len(fields), np.int64)
    for column in model.columns:
        levels = np.arange(len(fields[column].levels), dtype=float)
        codes = np.sort(fields[column].kept_codes)
        if table:
            cuts[column] = levels[:-1] if len(levels) else np.asarray(table.cuts[column])
            offsets[column] = table.offsets[column]
            continue
        if len(levels):
            cuts[column] = levels[:-1]
            examples = levels
        else:
            cuts[column] = np.sort([*np.nextafter(codes, -np.inf), *codes])
            slopes[column] = sign * linear.slope_of(model, column)
            examples = np.array([*cuts[column], 0.5])
        offsets[column] = len(terms)
        added = sign * linear.terms_of(model, column, np.array([np.nan, *examples]))
        terms += [added[0], *(added[1:] - slopes[column] * examples)]
    masks = np.empty((3, 0, 0), np.uint64)
    leaves = np.empty((0, 0))
    if table:
        masks = table.spans
        leaves = table.values
    if approved:
        goal = np.nextafter(-goal, -np.inf)
    return Score(
        start=sign * model.flat.intercept[0],
        goal=goal,
        columns=np.array(model.columns),
        cuts=np.concatenate(cuts),
        first=np.cumsum([0, *map(len, cuts)]),
        offset=offsets,
        masks=masks,
        leaves=leaves,
        terms=np.array(terms, float),
        slopes=slopes,
    )
