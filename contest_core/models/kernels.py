"""Compiled loops for scoring. They add in scikit-learn's order, so a tie at the threshold stays a tie."""

import math
from functools import partial
from typing import Any

import numpy as np

from contest_core.models.machine_code import compiled
from contest_core.schema import Array


@compiled
def link(total: float, divisor: float, logistic: bool) -> float:
    return 1.0 / (1.0 + math.exp(-total)) if logistic else total / divisor


@compiled
def walk(
    inputs: Array,
    models: int,
    intercept: Array,
    weights: Array,
    blank_terms: Array,
    divisor: Array,
    logistic: Any,
    first_tree: Any,
    root: Any,
    input_: Any,
    cut: Array,
    left: Any,
    right: Any,
    blank_left: Any,
) -> Array:
    """Score rows by walking each tree. The arrays are a `Bank`'s, in its order."""
    count, width = inputs.shape
    scores = np.empty((models, count))
    for model in range(models):
        total = scores[model]
        total[:] = intercept[model]
        if first_tree[model] == first_tree[model + 1]:
            for row in range(count):
                for at in range(width):
                    x = inputs[row, at]
                    total[row] += blank_terms[model, at] if math.isnan(x) else weights[model, at] * x
        for tree in range(first_tree[model], first_tree[model + 1]):
            for row in range(count):
                node = np.uint32(root[tree])  # unsigned, to skip the check for negative indices
                while input_[node] >= 0:
                    x = inputs[row, np.uint32(input_[node])]
                    goes_left = x <= cut[node] or (math.isnan(x) and blank_left[node])
                    node = np.uint32(left[node] if goes_left else right[node])
                total[row] += cut[node]
        for row in range(count):
            total[row] = link(total[row], divisor[model], logistic[model])
    return scores


@partial(compiled, signature="uint16[:, ::1](Array(float64, 2, 'A', readonly=True), intp[:, ::1], float64[::1])")
def find_cells(rows: Array, layout: Any, cuts: Array) -> Any:
    """For each field and row, the cell counted from the field's blank."""
    cells = np.zeros((len(layout), len(rows)), np.uint16)
    low = np.zeros(len(rows), np.uint64)
    values = np.zeros(len(rows))
    for field in range(len(layout)):
        column, start, stop = layout[field]
        if start < 0:
            for row in range(len(rows)):
                cells[field, row] = 1 + int(rows[row, column]) if rows[row, column] >= 0 else 0
            continue
        own = cuts[start:stop]
        size = stop - start
        for row in range(len(rows)):
            values[row] = rows[row, column]
            low[row] = 0
        while size > 0:  # a binary search for all rows at once, which has no branch to mispredict
            half = np.uint64(max(size // 2, 1))
            above = own[half - np.uint64(1) :]
            for row in range(len(rows)):
                low[row] += half & -np.uint64(above[low[row]] < values[row])
            size -= np.int64(half)
        for row in range(len(rows)):
            cells[field, row] = 0 if math.isnan(values[row]) else 1 + int(low[row])
    return cells


@compiled
def sweep(cells: Any, steps: Any, first: Any, values: Array, intercept: float, divisor: float, logistic: bool) -> Array:
    """Score rows by a `Sweep`. `cells` has a row for each field."""
    scores = np.full(cells.shape[1], intercept)
    labels = np.zeros(2048, np.uint16)
    least = np.zeros(len(cells), np.int64)
    reach = np.zeros(len(cells), np.int64)
    taken = np.zeros(values.shape[1], np.bool_)
    for field in range(len(cells)):
        lowest = 2**16
        highest = 0
        for cell in cells[field]:
            lowest = min(lowest, cell)
            highest = max(highest, cell)
        least[field] = lowest
        reach[field] = highest - lowest
    for start in range(0, len(scores), len(labels)):
        totals = scores[start : start + len(labels)]
        for tree in range(len(values)):
            for row in range(len(totals)):
                labels[row] = 0
            for label in range(len(taken)):
                taken[label] = label == 0
            for step in range(first[tree], first[tree + 1]):
                field, low, span, before, after = steps[step]
                nearest = (least[field] - np.int64(low)) % 2**16
                if not taken[before] or span < nearest < 2**16 - reach[field]:  # rows that are alike skip most steps
                    continue
                taken[before] = nearest + reach[field] > span
                taken[after] = True
                own = cells[field, start : start + len(totals)]
                rise = np.uint16(after - before)
                for row in range(len(own)):
                    moves = (np.uint16(own[row] - low) <= span) & (labels[row] == before)
                    labels[row] += rise * np.uint16(moves)
            leaves = values[tree]
            for row in range(len(totals)):
                totals[row] += leaves[labels[row]]
    for row in range(len(scores)):
        scores[row] = link(scores[row], divisor, logistic)
    return scores
