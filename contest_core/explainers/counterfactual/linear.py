"""The exact search for linear models.

Each field adds its own gain to the log-odds at its own cost, the squared step. Levels are listed. For
numbers, the best real-valued answer bounds the best legal one, so only its surroundings are tried.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from contest_core.explainers.counterfactual.limits import Room
from contest_core.explainers.subject import Subject
from contest_core.models import CompiledModel
from contest_core.schema import Array, Field

# Squared distances that differ by less than this share count as equal. It ends the search on fine grids.
_SAME = 1e-7
# One step here takes about as long as this many of the compiled tree search.
_STEP = 30


@dataclass(frozen=True)
class _Slope:
    """A number: each of up to `most` legal steps adds `gain`, and `n` of them cost `(n * size) ** 2`."""

    column: int
    step: float
    gain: float
    size: float
    most: int

    def profit(self, prices: Array) -> Array:
        count = np.minimum(prices * self.gain / (2 * self.size**2), self.most)
        return prices * self.gain * count - (count * self.size) ** 2


@dataclass(frozen=True, eq=False)
class _Choice:
    """Listed values, in rising order of both cost and gain."""

    column: int
    values: Array
    costs: Array
    gains: Array

    def profit(self, prices: Array) -> Array:
        return np.maximum((prices[:, None] * self.gains - self.costs).max(axis=1), 0)


class _OutOfBudgetError(Exception):
    pass


def search(
    subject: Subject, model: CompiledModel, rooms: Sequence[Room], size: int, closer_than: float, budget: int
) -> tuple[Array | None, float]:
    """As `trees.search`."""
    sign = -1.0 if subject.decision.approved else 1.0
    total = model.flat.intercept[0] + sum(terms_of(model, c, subject.point[[c]])[0] for c in model.columns)
    need = sign * (model.boundary(subject.model.threshold) - total) + 1e-12
    moves = [move for room in rooms if (move := _move(subject, model, room, sign))]
    solver = _Solver(subject, sorted(moves, key=lambda move: isinstance(move, _Slope)), closer_than**2, budget)
    try:
        solver.choose(0, size, need, 0.0, {}, [])
    except _OutOfBudgetError:
        return solver.point, 0.0
    return solver.point, math.inf


def terms_of(model: CompiledModel, column: int, values: Array) -> Array:
    """What each of `values` adds to the log-odds."""
    total = np.zeros(len(values))
    for at, entry in enumerate(model.encoder.inputs):
        if entry.column == column:
            x = entry.of(values)
            total += np.where(np.isnan(x), model.flat.blank_terms[0, at], model.flat.weights[0, at] * x)
    return total


def slope_of(model: CompiledModel, column: int) -> float:
    own = [entry.column == column and entry.indicates is None for entry in model.encoder.inputs]
    return float(model.flat.weights[0, own].sum())


def _move(subject: Subject, model: CompiledModel, room: Room, sign: float) -> _Slope | _Choice | None:
    field = subject.schema.fields[room.column]
    if room.levels is None and not math.isnan(room.own):
        slope = sign * slope_of(model, room.column)
        leeway = room.high - room.own if slope > 0 else room.own - room.low
        most = math.floor(leeway / field.step + 1e-6)
        size = field.step / subject.space.scale[room.column]
        if not slope or most <= 0:
            return None
        return _Slope(room.column, math.copysign(field.step, slope), abs(slope) * field.step, size, most)
    if room.levels is None:  # filling a blank costs the same anywhere, so try the ends of the usual range
        room = room.within(*subject.space.seen[room.column][[0, -1]])
    values = room.values(field, 2)
    gains = sign * (terms_of(model, room.column, values) - terms_of(model, room.column, subject.point[[room.column]]))
    costs = subject.space.steps(room.column, room.own, values) ** 2
    order = np.lexsort((-gains, costs))
    worth = order[gains[order] > np.maximum.accumulate([0.0, *gains[order]])[:-1]]
    if not len(worth):
        return None
    return _Choice(room.column, values[worth], costs[worth], gains[worth])


class _Solver:
    def __init__(self, subject: Subject, moves: list[_Slope | _Choice], best: float, budget: int) -> None:
        self.subject = subject
        self.moves = moves
        self.best = best
        self.budget = budget
        self.point: Array | None = None
        # At any price for gain, cost >= price * need - profit. The best price gives a tight bound.
        self.prices = np.geomspace(1e-4, 1e12, 200)
        self.profits = np.array([move.profit(self.prices) for move in moves]).reshape(len(moves), len(self.prices))
        self.top = [np.cumsum(-np.sort(-self.profits[at:], axis=0), axis=0) for at in range(len(moves))]

    def spend(self) -> None:
        self.budget -= _STEP
        if self.budget < 0:
            raise _OutOfBudgetError

    def choose(self, at: int, left: int, need: float, cost: float, fixed: dict[int, float], open_: list[int]) -> None:
        """Decide on the moves from `at` on. The numbers in `open_` will move, by amounts settled last."""
        self.spend()
        if need <= 0 or not left or at == len(self.moves):
            slopes = [move for number in open_ if isinstance(move := self.moves[number], _Slope)]
            self.settle(sorted(slopes, key=lambda slope: -slope.size), need, cost, fixed)
            return
        profit = self.profits[open_].sum(axis=0) + self.top[at][min(left, len(self.moves) - at) - 1]
        if cost + max((self.prices * need - profit).max(), 0) >= self.best:
            return
        move = self.moves[at]
        if isinstance(move, _Slope):
            self.choose(at + 1, left - 1, need, cost, fixed, [*open_, at])
        else:
            for value, price, gain in zip(move.values, move.costs, move.gains, strict=True):
                self.choose(at + 1, left - 1, need - gain, cost + price, fixed | {move.column: value}, open_)
        self.choose(at + 1, left, need, cost, fixed, open_)

    def settle(self, slopes: list[_Slope], need: float, cost: float, fixed: dict[int, float]) -> None:
        """Give each number a whole count of steps, working outwards from the real-valued best."""
        if need <= 0 and cost < self.best:
            self.best = cost
            self.point = self.subject.point.copy()
            self.point[list(fixed)] = list(fixed.values())
        if need <= 0 or not slopes:
            return
        slope = slopes[0]
        rest = slopes[1:]
        field = self.subject.schema.fields[slope.column]
        own = self.subject.point[slope.column]
        middle = math.floor(_relaxed(slopes, need)[1])
        for counts in (range(middle + 1, slope.most + 1), range(middle, -1, -1)):
            for count in counts:
                self.spend()
                spent = cost + (count * slope.size) ** 2
                left = need - count * slope.gain
                least = spent + _relaxed(rest, left)[0]
                if least >= self.best * (1 - _SAME):  # the bound is convex, so it only grows from here
                    break
                moved = dict(fixed)
                if count:
                    moved[slope.column] = _legal(field, own, count * slope.step)
                self.settle(rest, left, spent, moved)


def _legal(field: Field, own: float, move: float) -> float:
    """A record may hold more decimals than a change does. Rounding then goes on in the direction of the move."""
    value = round(own + move, field.decimals + 4)
    low, high = field.bounds
    if move > 0:
        return float(min(field.ceil(value), max(high, own)))
    return float(max(field.floor(value), min(low, own)))


def _relaxed(slopes: list[_Slope], need: float) -> tuple[float, float]:
    """The least cost of `need` with fractional steps, and the first slope's count there."""
    if need <= 0:
        return 0.0, 0.0
    free = sorted(slopes, key=lambda slope: slope.most * slope.size**2 / slope.gain)
    cost = 0.0
    while free:  # a number that would pass its bound stays on it, and the rest share what is left
        price = need / sum(slope.gain**2 / slope.size**2 for slope in free)
        if price * free[0].gain / free[0].size ** 2 <= free[0].most:
            first = slopes[0]
            return cost + price * need, min(price * first.gain / first.size**2, first.most)
        full = free.pop(0)
        cost = cost + (full.most * full.size) ** 2
        need = need - full.most * full.gain
    return math.inf, 0.0
