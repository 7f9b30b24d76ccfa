"""The compiled loops that grow one boosted tree, best split first. They add in scikit-learn's order."""

import math
from typing import Any, NamedTuple

from contest_core.models.growing.heap import pop, push
from contest_core.models.machine_code import compiled, helper, slow_to_compile
from contest_core.schema import Array, Flags

_LEAST_HESSIAN = 1e-3


class Binned(NamedTuple):
    """By row and input, the cell. Input `i` has those from `first[i]` to `first[i + 1]`, the blank's last."""

    cells: Any
    first: Any
    has_blanks: Flags


class Limits(NamedTuple):
    least_rows: int
    ridge: float


class Nodes(NamedTuple):
    """A node has the rows from `start` to `stop`, and the `sums` of their gradients and hessians."""

    start: Any
    stop: Any
    sums: Array
    value: Array
    # Its best split. Cells up to `cell` go left.
    gain: Array
    input: Any
    cell: Any
    blank_left: Any
    left_sums: Array
    #: The right child follows the left one.
    left: Any
    heap: Any


@compiled
def fill_slopes(outcomes: Array, totals: Array, slopes: Any) -> None:
    """Each row's gradient and hessian of the log loss."""
    for row in range(len(totals)):
        if totals[row] > -37:
            odds = math.exp(-totals[row])
            slopes[0, row] = (1 - outcomes[row] - outcomes[row] * odds) / (1 + odds)
            slopes[1, row] = odds / ((1 + odds) * (1 + odds))
        else:
            slopes[0, row] = math.exp(totals[row]) - outcomes[row]
            slopes[1, row] = math.exp(totals[row])


@slow_to_compile
def grow_tree(table: Binned, slopes: Any, rows: Any, sums: Array, nodes: Nodes, limits: Limits, offered: Flags) -> int:
    """Fill in `nodes`, whose root is given. Gives how many rows of `offered` it has used.

    `sums` is scratch space for each node's gradients, hessians and rows by cell. So is the second row of `rows`.
    """
    if nodes.sums[0, 1] < _LEAST_HESSIAN:
        return 0
    _add_up(table.cells, slopes, rows[0], sums[0])
    count = 1
    examined = 0
    waiting = 0
    searches = 0
    while count < len(nodes.left):
        for node in range(examined, count):
            if nodes.stop[node] - nodes.start[node] >= 2 * limits.least_rows:
                _choose_split(table, sums[node], nodes, node, limits, offered[searches])
                searches += 1
            if nodes.gain[node] > 0:
                push(nodes.heap, nodes.gain, waiting, node)
                waiting += 1
        if not waiting:
            break
        node = pop(nodes.heap, nodes.gain, waiting)
        waiting -= 1
        small, large = _divide(table, rows, nodes, node, count, limits.ridge)
        _add_up(table.cells, slopes, rows[0, nodes.start[small] : nodes.stop[small]], sums[small])
        for cell in range(sums.shape[1]):
            for part in range(3):
                sums[large, cell, part] = sums[node, cell, part] - sums[small, cell, part]
        examined = count
        count += 2
    return searches


@helper
def _add_up(cells: Any, slopes: Any, rows: Any, sums: Array) -> None:
    for cell in range(len(sums)):
        for part in range(3):
            sums[cell, part] = 0
    for row in rows:
        gradient = slopes[0, row]
        hessian = slopes[1, row]
        for input_ in range(cells.shape[1]):
            cell = cells[row, input_]
            sums[cell, 0] += gradient
            sums[cell, 1] += hessian
            sums[cell, 2] += 1


@helper
def _choose_split(table: Binned, sums: Array, nodes: Nodes, node: int, limits: Limits, offered: Flags) -> None:
    """Cells join the left side from below. Then, with blanks going left, they join the right side from above."""
    all_gradient = nodes.sums[node, 0]
    all_hessian = nodes.sums[node, 1]
    all_rows = nodes.stop[node] - nodes.start[node]
    loss = all_gradient * nodes.value[node]
    for input_ in range(len(offered)):
        if not offered[input_]:
            continue
        low = table.first[input_]
        high = table.first[input_ + 1] - 2
        for blank_left in range(1 + table.has_blanks[input_]):
            gradient = 0.0
            hessian = 0.0
            rows = 0.0
            for step in range(high - low + table.has_blanks[input_] - blank_left):
                cell = high - step if blank_left else low + step
                gradient += sums[cell, 0]
                hessian += sums[cell, 1]
                rows += sums[cell, 2]
                if rows < limits.least_rows or hessian < _LEAST_HESSIAN:
                    continue
                if all_rows - rows < limits.least_rows or all_hessian - hessian < _LEAST_HESSIAN:
                    break
                left = (gradient, hessian)
                right = (all_gradient - gradient, all_hessian - hessian)
                if blank_left:
                    left, right = right, left
                gain = loss - left[0] * _value(*left, limits.ridge) - right[0] * _value(*right, limits.ridge)
                if gain > nodes.gain[node]:
                    nodes.gain[node] = gain
                    nodes.input[node] = input_
                    nodes.cell[node] = cell - blank_left
                    nodes.blank_left[node] = blank_left
                    nodes.left_sums[node, 0] = left[0]
                    nodes.left_sums[node, 1] = left[1]


@helper
def _divide(table: Binned, rows: Any, nodes: Nodes, node: int, left: int, ridge: float) -> tuple[int, int]:
    """Gives the smaller child and the larger. Rows keep their order."""
    input_ = nodes.input[node]
    blank = table.first[input_ + 1] - 1
    middle = nodes.start[node]
    others = 0
    for at in range(nodes.start[node], nodes.stop[node]):
        row = rows[0, at]
        cell = table.cells[row, input_]
        if cell <= nodes.cell[node] or (cell == blank and nodes.blank_left[node]):
            rows[0, middle] = row
            middle += 1
        else:
            rows[1, others] = row
            others += 1
    for at in range(others):
        rows[0, middle + at] = rows[1, at]
    right = left + 1
    nodes.left[node] = left
    nodes.start[left] = nodes.start[node]
    nodes.stop[left] = middle
    nodes.start[right] = middle
    nodes.stop[right] = nodes.stop[node]
    for part in range(2):
        nodes.sums[left, part] = nodes.left_sums[node, part]
        nodes.sums[right, part] = nodes.sums[node, part] - nodes.left_sums[node, part]
    for child in (left, right):
        nodes.value[child] = _value(nodes.sums[child, 0], nodes.sums[child, 1], ridge)
    on_left = middle - nodes.start[node]
    if not table.has_blanks[input_]:
        nodes.blank_left[node] = on_left > others
    return (left, right) if on_left < others else (right, left)


@helper
def _value(gradient: float, hessian: float, ridge: float) -> float:
    return -gradient / (hessian + ridge + 1e-15)
