"""Compiled loops for scoring. They add in scikit-learn's order, so a tie at the threshold stays a tie."""

import math
from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic

from contest_core.schema import Array

compiled = njit(cache=True, nogil=True)


@intrinsic
def _lowest_bit(_context: Any, _word: Any) -> Any:
    """The position of a word's lowest set bit; 64 if it has none."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, False))

    return types.uint64(types.uint64), emit


@njit(cache=True, nogil=True, inline="always")
def first_leaf(bits: Any, word: int) -> Any:
    """The highest leaf among the `bits` of a tree's word number `word`."""
    return 64 * word + np.int64(_lowest_bit(bits))  # type: ignore[call-arg]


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


@njit(cache=True, nogil=True, inline="always")
def best_total(mask: Any, values: Array, start: float, first: Any) -> float:
    """Add each tree's first leaf in `mask`, which is its highest. `first` is scratch space."""
    trees = len(first)
    first[:] = 0
    for word in range(len(mask) // trees - 1, -1, -1):
        bits = mask[word * trees : (word + 1) * trees]
        for tree in range(trees):
            first[tree] = _lowest_bit(bits[tree]) + np.uint64(64 * word) if bits[tree] else first[tree]  # type: ignore[call-arg]
    for tree in range(trees):
        start += values[tree, first[tree]]
    return start


@njit("int32[:, ::1](Array(float64, 2, 'A', readonly=True), intp[:, ::1], float64[::1])", cache=True, nogil=True)
def find_cells(rows: Array, layout: Any, cuts: Array) -> Any:
    cells = np.empty((len(layout), len(rows)), np.int32)
    for field in range(len(layout)):
        column, first, start, stop = layout[field]
        for row in range(len(rows)):
            value = rows[row, column]
            if math.isnan(value):
                place = -1
            elif start < 0:
                place = int(value)
            else:  # a binary search without branches, which random values would mispredict
                low, size = start, stop - start
                while size > 1:
                    low += (size // 2) * (cuts[low + size // 2 - 1] < value)
                    size -= size // 2
                place = low - start + (size > 0 and cuts[low] < value)
            cells[field, row] = first + 1 + place
    return cells


@compiled
def look_up(cells: Any, masks: Any, values: Array, intercept: float, divisor: float, logistic: bool) -> Array:
    """Score rows from a `LeafTable`. `cells` has a row for each field."""
    fields, count = cells.shape
    scores = np.empty(count)
    mask = np.empty(masks.shape[1], np.uint64)
    first = np.empty(len(values), np.uint64)
    last = fields - 1
    for row in range(count):
        for word in range(len(mask)):
            mask[word] = ~np.uint64(0)
        for field in range(0, fields, 4):  # four at a time, since writing `mask` is the cost
            a, b = masks[cells[field, row]], masks[cells[min(field + 1, last), row]]
            c, d = masks[cells[min(field + 2, last), row]], masks[cells[min(field + 3, last), row]]
            for word in range(len(mask)):
                mask[word] &= a[word] & b[word] & c[word] & d[word]
        scores[row] = link(best_total(mask, values, intercept, first), divisor, logistic)
    return scores


@compiled
def look_up_by_tree(
    cells: Any, masks: Any, first: Any, fields: Any, values: Array, intercept: float, divisor: float, logistic: bool
) -> Array:
    """`look_up` for small trees on a wide table. Tree `t` has a row of `masks`, and its fields from `first[t]` on."""
    scores, mask = np.full(cells.shape[1], intercept), np.zeros(512, np.uint64)
    for start in range(0, len(scores), len(mask)):
        totals = scores[start : start + len(mask)]
        for tree in range(len(values)):
            own, leaves = masks[tree], values[tree]
            for at in range(first[tree], first[tree + 1]):
                block, is_first = cells[fields[at], start : start + len(mask)], at == first[tree]
                for row in range(len(totals)):
                    mask[row] = own[np.uint32(block[row])] & (~np.uint64(0) if is_first else mask[row])
            for row in range(len(totals)):
                totals[row] += leaves[first_leaf(mask[row], 0)]
    for row in range(len(scores)):
        scores[row] = link(scores[row], divisor, logistic)
    return scores
