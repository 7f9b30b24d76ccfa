"""The compiled core of the search over a whole decision.

A box gives each of a few fields a range of its legal values. Boxes are halved, the nearest first, and one is dropped
when nothing in it can get the other decision. So the first box that is decided alike throughout holds the nearest.
"""

import heapq
import math
from typing import Any, NamedTuple

import numpy as np

from contest_core.explainers.counterfactual.spans import INF, span_of
from contest_core.models.leaf_bits import best_total
from contest_core.models.machine_code import helper, slow_to_compile
from contest_core.schema import Array

# A range is fine once it is this share of its box's distance. Along a curved edge such boxes abound.
_FINE = 0.003
_FINE_STEPS = 12_000
# Once the budget is spent, this many more steps go to finding any answer.
_LAST_STEPS = 3000
PROVEN, ALL_BUT_PROVEN, STOPPED = range(3)


class Moves(NamedTuple):
    """The fields that may change. A value is a whole number of its field's steps."""

    column: Any
    low: Array
    high: Array
    #: The value nearest to this is the cheapest.
    own: Array
    per_unit: Array
    #: The distance of one step, and whether every change is one standard step instead.
    size: Array
    even: Any
    #: Values that are no legal change, padded with NaN.
    holes: Array
    #: Whether it bears on a formula.
    tied: Any


class Formulas(NamedTuple):
    """The policy's rules, and then the model's derived inputs. Or the tests that forbid a record."""

    steps: Array
    first: Any
    #: The derived field that each gives, or -1 for a test.
    column: Any
    #: Which columns each rests on.
    parts: Any


class Score(NamedTuple):
    """A model by column, signed so that a total above `goal` is the other decision."""

    start: float
    goal: float
    columns: Any
    #: Each column's cuts lie from `first[c]` to `first[c + 1]`, and its cells from `offset[c]`, the blank first.
    cuts: Array
    first: Any
    offset: Any
    #: For trees: the leaves of each cell, of all up to it, and of all from it on.
    masks: Any
    leaves: Array
    #: For a linear model: what each cell adds, and what each unit of a column does besides.
    terms: Array
    slopes: Array


@slow_to_compile
def bisect(
    moves: Moves,
    formulas: Formulas,
    forbidden: Formulas,
    score: Score,
    own: Array,
    approved: bool,
    most: int,
    best: float,
    budget: int,
) -> tuple[Array, int]:
    """The nearest box's field and value for each change, and how the search ended. `own` holds the record's spans."""
    chosen = np.empty((0, 2))
    ending = PROVEN
    fine = _FINE_STEPS
    spans = own.copy()
    stack = np.empty((len(formulas.steps) + len(forbidden.steps) + 1, 3))
    in_doubt = np.zeros(len(own), np.bool_)
    undecided = np.zeros(len(own), np.bool_)
    cells = np.zeros((len(own), 2), np.int64)
    mask = np.empty(score.masks.shape[2], np.uint64)
    for size in range(1, min(most, len(moves.column)) + 1):
        boxes = [np.empty((0, 3))]
        waiting = [(0.0, 0)][:0]
        subset = np.arange(size)
        subset[-1] -= 1
        while budget > 0 and _next_subset(subset, len(moves.column)):
            box = np.empty((size, 3))
            tied = False
            for at, move in enumerate(subset):
                box[at, 0] = move
                box[at, 1] = moves.low[move]
                box[at, 2] = moves.high[move]
                tied |= moves.tied[move]
            budget -= 1
            cost = _cost(moves, box)
            if tied and cost < best:
                heapq.heappush(waiting, (cost, -len(boxes)))
                boxes.append(box)
        if budget <= 0:
            ending = STOPPED
        last = _LAST_STEPS
        while waiting and last > 0:
            box = boxes[-heapq.heappop(waiting)[1]]
            cost = _cost(moves, box)
            budget = budget - 1
            hurried = budget <= 0 or fine <= 0
            if budget <= 0:
                ending = STOPPED
            if hurried:
                ending = max(ending, ALL_BUT_PROVEN)
                last -= 1
            _place(moves, box, best - cost, own, spans)
            if not _may_be_possible(forbidden, spans, in_doubt, stack):
                continue
            if not _may_flip(formulas, score, approved, spans, undecided, cells, stack, mask):
                continue
            undecided |= in_doubt
            at, end, start = _cut(moves, score, box, undecided, cells)
            if at < 0:
                best = cost
                chosen = box[:, :2].copy()
                for at in range(size):
                    chosen[at, 1] = _nearest(moves, box[at])
                break
            fine -= (box[at, 2] - box[at, 1]) * moves.size[int(box[at, 0])] < _FINE * math.sqrt(cost)
            halves = [(box[at, 1], end), (start, box[at, 2])]
            if moves.own[int(box[at, 0])] <= end:
                halves.reverse()
            for low, high in halves:
                half = box.copy()
                half[at, 1] = low
                half[at, 2] = high
                cost = _cost(moves, half)
                if low <= high and cost < best:
                    heapq.heappush(waiting, (-1.0 if hurried else cost, -len(boxes)))
                    boxes.append(half)
        else:
            if waiting:
                ending = STOPPED
    return chosen, ending


@helper
def _nearest(moves: Moves, row: Array) -> float:
    return min(max(np.rint(moves.own[int(row[0])]), row[1]), row[2])


@helper
def _price(moves: Moves, row: Array) -> float:
    move = int(row[0])
    if moves.even[move]:
        return 1.0
    return ((_nearest(moves, row) - moves.own[move]) * moves.size[move]) ** 2


@helper
def _cost(moves: Moves, box: Array) -> float:
    total = 0.0
    for at in range(len(box)):
        total += _price(moves, box[at])
    return total


@helper
def _place(moves: Moves, box: Array, spare: float, own: Array, spans: Array) -> None:
    """Trim the box to what is nearer than the best so far, and write its spans."""
    spans[:] = own
    for at in range(len(box)):
        move = int(box[at, 0])
        row = box[at]
        if not moves.even[move] and spare < INF:
            reach = math.sqrt(spare + _price(moves, row)) / moves.size[move]
            row[1] = max(row[1], np.floor(moves.own[move] - reach))
            row[2] = min(row[2], np.ceil(moves.own[move] + reach))
        span = spans[moves.column[move]]
        span[0] = row[1] / moves.per_unit[move]
        span[1] = row[2] / moves.per_unit[move]
        span[2] = 0


@helper
def _may_be_possible(forbidden: Formulas, spans: Array, in_doubt: Any, stack: Array) -> bool:
    """Also marks the columns within whose spans some records may be forbidden."""
    in_doubt[:] = False
    for at in range(len(forbidden.column)):
        low, high, _ = span_of(forbidden.steps[forbidden.first[at] : forbidden.first[at + 1]], spans, stack)
        if low == 1:
            return False
        if high == 1:
            in_doubt |= forbidden.parts[at]
    return True


@helper
def _may_flip(
    formulas: Formulas,
    score: Score,
    approved: bool,
    spans: Array,
    undecided: Any,
    cells: Any,
    stack: Array,
    mask: Any,
) -> bool:
    """Also marks the columns within whose spans the decision may still vary."""
    undecided[:] = False
    may_fire = False
    for at, column in enumerate(formulas.column):
        low, high, blank = span_of(formulas.steps[formulas.first[at] : formulas.first[at + 1]], spans, stack)
        if column >= 0:
            spans[column, 0] = low
            spans[column, 1] = high
            spans[column, 2] = blank
        elif low == 1:
            undecided[:] = False
            cells[:] = 0
            return approved
        elif high == 1:
            undecided |= formulas.parts[at]
            may_fire = True
    total = _highest(score, spans, undecided, cells, mask)
    for at, column in enumerate(formulas.column):
        if column >= 0 and undecided[column]:
            undecided |= formulas.parts[at]
    if len(mask):
        total = best_total(mask, score.leaves, total)
    return (approved and may_fire) or total > score.goal


@helper
def _highest(score: Score, spans: Array, undecided: Any, cells: Any, mask: Any) -> float:
    """The most that a linear model can give. For trees, `mask` becomes the leaves within reach."""
    total = score.start
    mask[:] = ~np.uint64(0)
    for column in score.columns:
        low = spans[column, 0]
        high = spans[column, 1]
        blank = spans[column, 2] > 0
        none = score.offset[column]
        cuts = score.cuts[score.first[column] : score.first[column + 1]]
        first = none
        if low <= high:
            first = none + 1 + np.searchsorted(cuts, low)
        last = first
        if low < high:
            last = none + 1 + np.searchsorted(cuts, high)
        cells[column, 0] = first
        cells[column, 1] = last
        alike = first == last and (first == none or not blank)
        undecided[column] |= not alike or (low < high and score.slopes[column] != 0)
        if not len(mask):
            slope = score.slopes[column]
            most = score.terms[first : last + 1].max()
            if slope and low <= high:
                most += max(slope * low, slope * high)
            if blank:
                most = max(most, score.terms[none])
            total += most
        elif alike:
            mask &= score.masks[0, first]
        else:
            up_to = score.masks[1, last]
            onward = score.masks[2, first]
            if_blank = score.masks[0, none if blank else first]
            for word in range(len(mask)):
                mask[word] &= (up_to[word] & onward[word]) | if_blank[word]
    return total


@helper
def _cut(moves: Moves, score: Score, box: Array, undecided: Any, cells: Any) -> tuple[int, float, float]:
    """Which range to halve, where its first half ends and where its second starts. -1 if none needs it."""
    widest = -1
    width = 0.0
    for at in range(len(box)):
        move = int(box[at, 0])
        low = box[at, 1]
        high = box[at, 2]
        for hole in moves.holes[move]:
            if low <= hole <= high:
                return at, hole - 1, hole + 1
        if undecided[moves.column[move]] and (high - low) * moves.size[move] > width:
            widest = at
            width = (high - low) * moves.size[move]
    if widest < 0:
        return -1, 0.0, 0.0
    move = int(box[widest, 0])
    low = box[widest, 1]
    high = box[widest, 2]
    column = moves.column[move]
    end = np.floor((low + high) / 2)
    if cells[column, 0] < cells[column, 1]:  # at one of the model's own cuts
        cut = score.cuts[
            score.first[column] + (cells[column, 0] + cells[column, 1] - 1) // 2 - score.offset[column] - 1
        ]
        end = np.rint(cut * moves.per_unit[move])
        end = min(max(end - (end / moves.per_unit[move] > cut), low), high - 1)
    return widest, end, end + 1


@helper
def _next_subset(subset: Any, fields: int) -> bool:
    """Step to the next combination, in place."""
    for position in range(len(subset) - 1, -1, -1):
        if subset[position] < fields - len(subset) + position:
            subset[position] += 1
            for later in range(position + 1, len(subset)):
                subset[later] = subset[later - 1] + 1
            return True
    return False
