"""The compiled core of the exact tree search.

For each set of fields, smallest sets first, it fixes one field after another. A branch is cut when it
is no nearer than the best so far, or when even the best leaves still within reach fall short.
"""

from typing import Any

import numpy as np

from contest_core.models.kernels import best_total, compiled
from contest_core.schema import Array

_BLOCK = 12


@compiled
def branch_and_bound(
    masks: Any,
    costs: Array,
    first: Any,
    own: Any,
    fixed: Any,
    values: Array,
    start: float,
    goal: float,
    most: int,
    best: float,
    budget: int,
) -> tuple[Any, bool]:
    """Pick at most `most` options, one to a field, whose total is above `goal` and whose cost is least.

    Field `f` has the options from `first[f]` to `first[f + 1]`, cheapest first, and `own[f]` if it stays.
    Returns the options picked, and whether the search ended within `budget` steps.
    """
    fields, words = own.shape
    most = min(most, fields)
    reach, blocks = _unions(masks, first)
    chosen = np.empty(0, np.int64)
    stack = np.empty((most + 1, words), np.uint64)
    trial, scratch = np.empty(words, np.uint64), np.empty(len(values), np.uint64)
    at, spent, floor = np.zeros(most, np.int64), np.zeros(most), np.zeros(most + 1)

    for size in range(1, most + 1):
        subset = np.arange(size)
        subset[-1] -= 1
        while next_subset(subset, fields):
            floor[size] = 0.0  # what the fields from each depth on must cost at least
            for depth in range(size - 1, -1, -1):
                floor[depth] = floor[depth + 1] + costs[first[subset[depth]]]
            budget -= 1
            if floor[0] >= best:
                depth = -1
            else:
                _and_others(stack[0], fixed, own, subset)
                budget -= fields // 8
                depth, at[0] = 0, first[subset[0]] - 1
            while depth >= 0 and budget > 0:
                at[depth] += 1
                option, field = at[depth], subset[depth]
                if option >= first[field + 1] or spent[depth] + costs[option] + floor[depth + 1] >= best:
                    depth -= 1
                    continue
                cost = spent[depth] + costs[option]
                # What the later fields can still afford bounds the leaves that they can reach.
                trial[:] = stack[depth]
                for later in range(depth + 1, size):
                    low, high = first[subset[later]], first[subset[later] + 1]
                    allowance = best - cost - floor[depth + 1] + costs[low]
                    row = reach[low + max(np.searchsorted(costs[low:high], allowance, side="right") - 1, 0)]
                    _and(trial, trial, row)
                if (option - first[field]) % _BLOCK == 0 and option + 2 < first[field + 1]:
                    budget -= 1
                    _and(stack[depth + 1], trial, blocks[option])
                    if best_total(stack[depth + 1], values, start, scratch) <= goal:
                        at[depth] += _BLOCK - 1
                        continue
                budget -= 1
                _and(trial, trial, masks[option])
                if best_total(trial, values, start, scratch) <= goal:
                    continue
                if depth == size - 1:
                    best, chosen = cost, at[:size].copy()
                else:
                    _and(stack[depth + 1], stack[depth], masks[option])
                    depth += 1
                    at[depth], spent[depth] = first[subset[depth]] - 1, cost
            if budget <= 0:
                return chosen, False
    return chosen, True


@compiled
def _and(out: Any, a: Any, b: Any) -> None:
    for word in range(len(out)):
        out[word] = a[word] & b[word]


@compiled
def _and_others(out: Any, fixed: Any, own: Any, subset: Any) -> None:
    """The leaves left by the fields that stay as they are."""
    out[:] = fixed
    position = 0
    for field in range(len(own)):
        if position < len(subset) and subset[position] == field:
            position += 1
        else:
            _and(out, out, own[field])


@compiled
def _unions(masks: Any, first: Any) -> tuple[Any, Any]:
    """For each option, the leaves of all up to it, and those of the block that it starts."""
    reach, blocks = masks.copy(), masks.copy()
    for field in range(len(first) - 1):
        for option in range(first[field] + 1, first[field + 1]):
            head = option - (option - first[field]) % _BLOCK
            for word in range(masks.shape[1]):
                reach[option, word] |= reach[option - 1, word]
                blocks[head, word] |= masks[option, word]
    return reach, blocks


@compiled
def next_subset(subset: Any, fields: int) -> bool:
    """Step to the next combination, in place."""
    for position in range(len(subset) - 1, -1, -1):
        if subset[position] < fields - len(subset) + position:
            subset[position] += 1
            for later in range(position + 1, len(subset)):
                subset[later] = subset[later - 1] + 1
            return True
    return False
