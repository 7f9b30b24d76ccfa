"""The compiled loops that grow one tree of a forest, best split first.

A node's rows are tallied by their rank in an input, so nothing is sorted. Random numbers, ties and rounding follow
scikit-learn's, which makes the trees equal to its own.
"""

from typing import Any, NamedTuple

import numpy as np

from contest_core.models.growing.heap import pop, push
from contest_core.models.leaf_bits import first_leaf
from contest_core.models.machine_code import helper, slow_to_compile
from contest_core.schema import Array

#: A tally is three counts in one number, with this many bits for each: rows, draws of them, and draws that repaid.
BITS = 21
_MASK = 2**BITS - 1
#: Values that are no farther apart than this count as equal.
_SAME = np.float32(1e-7)
_EPSILON = np.finfo(float).eps


class Ranked(NamedTuple):
    """By input: each row's rank, which is 0 for a blank, and each rank's value."""

    ranks: Any
    values: Any


class Nodes(NamedTuple):
    """A node has the sample's rows from `start` to `stop`. Ranks up to `below` go left, and `above` is the next."""

    start: Any
    stop: Any
    tally: Any
    input: Any
    below: Any
    above: Any
    blank_left: Any
    left_tally: Any
    gain: Array
    #: The right child follows the left one.
    left: Any


class Scratch(NamedTuple):
    """By rank: tallies, and a bit for each that occurs. Those ranks in order with their tallies. A heap of nodes."""

    sums: Any
    bits: Any
    found: Any
    tallies: Any
    heap: Any


@slow_to_compile
def grow_tree(
    table: Ranked,
    sample: Any,
    tallies: Any,
    nodes: Nodes,
    scratch: Scratch,
    order: Any,
    tried: int,
    least: int,
    state: int,
) -> int:
    """Fill in `nodes`, whose root is given, and count them. A split tries `tried` inputs and leaves `least` rows."""
    count = 1
    examined = 0
    waiting = 0
    while True:
        for node in range(examined, count):
            if nodes.tally[node] & _MASK >= 2 * least and _impurity(nodes.tally[node]) > _EPSILON:
                state = _choose_split(table, sample, tallies, nodes, scratch, order, node, tried, least, state)
            push(scratch.heap, nodes.gain, waiting, node)
            waiting += 1
        examined = count
        if not waiting or count == len(nodes.left):
            return count
        node = pop(scratch.heap, nodes.gain, waiting)
        waiting -= 1
        if nodes.input[node] >= 0:
            _divide(table, sample, nodes, node, count)
            count += 2


@helper
def _choose_split(
    table: Ranked,
    sample: Any,
    tallies: Any,
    nodes: Nodes,
    scratch: Scratch,
    order: Any,
    node: int,
    tried: int,
    least: int,
    state: int,
) -> int:
    """Inputs are drawn by shuffling `order`, with the constant ones to its front. Gives the next random state."""
    total = nodes.tally[node]
    best = -np.inf
    constant = 0
    undrawn = len(order)
    drawn = 0
    while undrawn > constant and (drawn < tried or drawn == constant):
        drawn += 1
        state = _next_random(state)
        at = constant + state % 2**31 % (undrawn - constant)
        input_ = order[at]
        values = table.values[input_]
        count, blanks = _tally(table.ranks[input_], sample[nodes.start[node] : nodes.stop[node]], tallies, scratch)
        if not count or (not blanks and values[scratch.found[count - 1]] <= values[scratch.found[0]] + _SAME):
            order[at] = order[constant]
            order[constant] = input_
            constant += 1
            continue
        undrawn -= 1
        order[at] = order[undrawn]
        order[undrawn] = input_
        for blank_left in range(2 if blanks else 1):
            left = blanks * blank_left
            for place in range(count):
                left += scratch.tallies[place]
                below = scratch.found[place]
                above = scratch.found[place + 1]
                right = total - left
                if min(left & _MASK, right & _MASK) < least or values[above] <= values[below] + _SAME:
                    continue
                purity = -_draws(right) * _impurity(right) - _draws(left) * _impurity(left)
                if purity > best:
                    best = purity
                    nodes.input[node] = input_
                    nodes.below[node] = below
                    nodes.above[node] = above
                    nodes.left_tally[node] = left
                    nodes.blank_left[node] = blank_left if blanks else int(left & _MASK > right & _MASK)
    if nodes.input[node] >= 0:
        gain = _gain(total, nodes.left_tally[node], nodes.tally[0])
        if gain + _EPSILON < 0:
            nodes.input[node] = -1
            nodes.blank_left[node] = 0
        else:
            nodes.gain[node] = gain
    return state


@helper
def _tally(ranks: Any, rows: Any, tallies: Any, scratch: Scratch) -> tuple[int, int]:
    """List the ranks that occur, and then the blank's. Gives their number without it, and the tally of the blanks."""
    sums = scratch.sums
    bits = scratch.bits
    highest = 0
    for row in rows:
        rank = ranks[row]
        sums[rank] += tallies[row]
        bits[rank >> np.uint32(6)] |= np.uint64(1) << np.uint64(rank & 63)
        highest = max(highest, rank)
    blanks = sums[0]
    sums[0] = 0
    bits[0] &= ~np.uint64(1)
    count = 0
    for word in range(highest // 64 + 1):
        unread = bits[word]
        bits[word] = 0
        while unread:
            found = first_leaf(unread, word)
            unread &= unread - np.uint64(1)
            scratch.found[count] = found
            scratch.tallies[count] = sums[found]
            sums[found] = 0
            count += 1
    scratch.found[count] = 0
    return count, blanks


@helper
def _divide(table: Ranked, sample: Any, nodes: Nodes, node: int, left: int) -> None:
    ranks = table.ranks[nodes.input[node]]
    middle = nodes.start[node]
    for at in range(nodes.start[node], nodes.stop[node]):
        row = sample[at]
        if ranks[row] <= nodes.below[node] and (ranks[row] or nodes.blank_left[node]):
            sample[at] = sample[middle]
            sample[middle] = row
            middle += 1
    nodes.left[node] = left
    nodes.start[left] = nodes.start[node]
    nodes.stop[left] = middle
    nodes.tally[left] = nodes.left_tally[node]
    nodes.start[left + 1] = middle
    nodes.stop[left + 1] = nodes.stop[node]
    nodes.tally[left + 1] = nodes.tally[node] - nodes.left_tally[node]


@helper
def _draws(tally: int) -> float:
    return float((tally >> BITS) & _MASK)


@helper
def _impurity(tally: int) -> float:
    """Gini's."""
    draws = _draws(tally)
    good = float(tally >> 2 * BITS)
    return 1.0 - ((draws - good) * (draws - good) + good * good) / (draws * draws)


@helper
def _gain(total: int, left: int, root: int) -> float:
    right = total - left
    draws = _draws(total)
    fall = _impurity(total) - _draws(right) / draws * _impurity(right) - _draws(left) / draws * _impurity(left)
    return draws / _draws(root) * fall


@helper
def _next_random(state: int) -> int:
    """Marsaglia's xorshift on 32 bits."""
    state = max(state, 1)
    state ^= (state << 13) % 2**32
    state ^= state >> 17
    return state ^ ((state << 5) % 2**32)
