"""The compiled core of the exact tree search.

It first chooses the fields that change, and then their values.

Fields: each better leaf within reach needs a few fields to change. Sharing its gain among them bounds what a field
can add to those that are chosen already, so most sets of fields are never looked at.

Values: a box gives each chosen field a range of its options. It is halved, the nearer half first, and dropped when it
is no nearer than the best so far, or when even the best leaves within it fall short.
"""

from typing import Any, NamedTuple

import numpy as np

from contest_core.models.leaf_bits import best_total, first_leaf
from contest_core.models.machine_code import helper, slow_to_compile
from contest_core.schema import Array

#: Bounds add in another order than scores do.
_ROUNDING = 1e-9
#: The bounds on fields are worked out anew once the best cost has fallen to this part of what they allowed for.
_RENEWED = 0.7


class CellMoves(NamedTuple):
    """Field `f` has those from `first[f]` to `first[f + 1]`, by their cells. Costs rise both ways from `pivot[f]`."""

    cells: Any
    costs: Array
    first: Any
    pivot: Any
    #: Each field's cell if it stays.
    own: Any


class Trees(NamedTuple):
    """A `LeafTable`'s arrays, the leaves that the locked fields allow, and the total that must be passed."""

    masks: Any
    up_to: Any
    onward: Any
    values: Array
    fixed: Any
    start: float
    goal: float


@slow_to_compile
def branch_and_bound(options: CellMoves, trees: Trees, most: int, best: float, budget: int) -> tuple[Any, bool, int]:
    """At most `most` options whose total is above the goal and whose cost is least and under `best`.

    Also gives whether the search ended within `budget` steps, and how many are left.
    """
    chosen = np.zeros(0, np.int64)
    most = min(most, len(options.own))
    missed = _missed(options, trees, most)
    own_values = _best_leaves(missed[0], trees.values)
    need = trees.goal - trees.start - own_values.sum() - _ROUNDING
    size = 1
    while size <= most and budget > 0:
        allowed_for = best
        subset = np.zeros(size, np.int64)
        tree_of, gains, needs = _leaves(options, trees, missed, own_values, size, best)
        budget -= len(options.own)
        rank = np.zeros(len(options.own), np.int64)
        shares = np.zeros((size, len(options.own)))
        _share(tree_of, gains, needs, rank, subset[:0], size, shares[0])
        order = _ranked(shares[0], rank)
        # For each depth: its place in `order`, what the fields before it give, and their least cost.
        at = np.zeros(size, np.int64)
        base = np.zeros(size)
        spent = np.zeros(size)
        depth = 0
        rests = np.zeros((size, len(order)))
        at[0] = -1
        _best_of_rest(shares[0], order, size - 1, rests[0])
        while depth >= 0 and budget > 0 and not best < _RENEWED * allowed_for:
            at[depth] += 1
            if at[depth] > len(order) - size + depth:
                depth -= 1
                continue
            field = order[at[depth]]
            cost = spent[depth] + _cost(options, field, options.first[field], options.first[field + 1] - 1)
            if cost >= best or base[depth] + shares[depth, field] + rests[depth, at[depth]] <= need:
                continue
            subset[depth] = field
            if depth == size - 1:
                found, best, budget = _values(options, trees, missed, subset, best, budget)
                if len(found):
                    chosen = found
            else:
                depth = depth + 1
                budget = budget - 8
                base[depth] = _share(tree_of, gains, needs, rank, subset[:depth], size - depth, shares[depth])
                _best_of_rest(shares[depth], order, size - depth - 1, rests[depth])
                at[depth] = at[depth - 1]
                spent[depth] = cost
        if depth < 0:
            size += 1
    return chosen, size > most, budget


@helper
def _missed(options: CellMoves, trees: Trees, most: int) -> Any:
    """Row `n` has the leaves that exactly `n` of the free fields rule out as they are."""
    missed = np.zeros((most + 1, len(trees.fixed)), np.uint64)
    for word, bits in enumerate(trees.fixed):
        missed[0, word] = bits
    for cell in options.own:
        _count_in(missed, trees.masks[cell])
    return missed


@helper
def _count_in(missed: Any, own: Any) -> None:
    """Move each leaf that `own` rules out one row down."""
    for count in range(len(missed) - 1, 0, -1):
        for word in range(len(own)):
            missed[count, word] = (missed[count, word] & own[word]) | (missed[count - 1, word] & ~own[word])
    for word in range(len(own)):
        missed[0, word] &= own[word]


@helper
def _best_leaves(mask: Any, values: Array) -> Array:
    found = np.zeros(len(values))
    for word in range(len(mask) - 1, -1, -1):
        if mask[word]:
            found[word % len(values)] = values[word % len(values), first_leaf(mask[word], word // len(values))]
    return found


@helper
def _leaves(
    options: CellMoves, trees: Trees, missed: Any, own_values: Array, size: int, best: float
) -> tuple[Any, Array, Any]:
    """Better leaves within reach, by tree and best first: each one's tree, gain and fields, padded with -1."""
    count = len(own_values)
    near = np.zeros(len(trees.fixed), np.uint64)
    for changes in range(1, size + 1):
        for word in range(len(near)):
            near[word] |= missed[changes, word]
    for field, cell in enumerate(options.own):
        low, high = _affordable(options, options.first[field], options.first[field + 1] - 1, best)
        own = trees.masks[cell]
        for word in range(len(near)):
            reached = own[word]
            if low <= high:
                reached |= trees.up_to[options.cells[high], word] & trees.onward[options.cells[low], word]
            near[word] &= reached
    place = np.zeros((count, trees.values.shape[1]), np.int64)
    found = 0
    tree_of = np.zeros(place.size, np.int64)
    gains = np.zeros(place.size)
    for tree in range(count):
        for word in range(tree, len(near), count):
            bits = near[word]
            while bits:
                leaf = first_leaf(bits, word // count)
                bits = bits & (bits - np.uint64(1))
                if trees.values[tree, leaf] > own_values[tree]:
                    place[tree, leaf] = found
                    tree_of[found] = tree
                    gains[found] = trees.values[tree, leaf] - own_values[tree]
                    found += 1
                else:
                    near[word] ^= np.uint64(1) << np.uint64(leaf % 64)
    needs = np.full((found, size), -1, np.int64)
    filled = np.zeros(found, np.int64)
    for field, cell in enumerate(options.own):
        for word in range(len(near)):
            bits = near[word] & ~trees.masks[cell, word]
            while bits:
                at = place[word % count, first_leaf(bits, word // count)]
                needs[at, filled[at]] = field
                bits = bits & (bits - np.uint64(1))
                filled[at] += 1
    return tree_of[:found], gains[:found], needs


@helper
def _share(tree_of: Any, gains: Array, needs: Any, rank: Any, chosen: Any, more: int, shares: Array) -> float:
    """The most that the `chosen` fields gain. `shares` bounds what each later one adds, among `more` of them."""
    # 0 for a field that is chosen, 1 for a later one, and too many for one that was passed over.
    weight = np.zeros(len(rank), np.int64)
    total = 0.0
    first = 0
    for field in range(len(rank)):
        shares[field] = 0
        weight[field] = 1
        if len(chosen) and rank[field] < rank[chosen[-1]]:
            weight[field] = more + 1
    for field in chosen:
        weight[field] = 0
    others = np.zeros(len(gains), np.int64)
    in_tree = np.zeros(len(rank))
    last_tree = np.full(len(rank), -1, np.int64)
    while first < len(gains):
        tree = tree_of[first]
        stop = first
        base = 0.0
        while stop < len(gains) and tree_of[stop] == tree:
            if not base:
                for at in range(needs.shape[1]):
                    if needs[stop, at] >= 0:
                        others[stop] += weight[needs[stop, at]]
                if not others[stop]:
                    base = gains[stop]
            stop = stop + 1
        for leaf in range(first, stop):
            if not 0 < others[leaf] <= more:
                continue
            for at in range(needs.shape[1]):
                field = needs[leaf, at]
                if field >= 0 and weight[field]:
                    before = in_tree[field] if last_tree[field] == tree else 0.0
                    in_tree[field] = max((gains[leaf] - base) / others[leaf], before)
                    last_tree[field] = tree
                    shares[field] += in_tree[field] - before
        total = total + base
        first = stop
    return total


@helper
def _ranked(shares: Array, rank: Any) -> Any:
    """The fields by falling share. Fills in each one's place."""
    order = np.zeros(len(rank), np.int64)
    for field in range(len(shares)):
        rank[field] = 0
        for other in range(len(shares)):
            rank[field] += shares[other] > shares[field] or (shares[other] == shares[field] and other < field)
        order[rank[field]] = field
    return order


@helper
def _best_of_rest(shares: Array, order: Any, count: int, rests: Array) -> None:
    """For each place in `order`, the sum of the `count` largest shares after it."""
    largest = np.zeros(count)
    for at in range(len(order) - 1, -1, -1):
        rests[at] = largest.sum()
        share = shares[order[at]]
        for place in range(count):
            if share > largest[place]:
                largest[place], share = share, largest[place]


@helper
def _cost(options: CellMoves, field: int, low: int, high: int) -> float:
    """That of the cheapest option from `low` to `high`."""
    pivot = options.pivot[field]
    return min(options.costs[min(max(pivot - 1, low), high)], options.costs[min(max(pivot, low), high)])


@helper
def _affordable(options: CellMoves, low: int, high: int, most: float) -> tuple[int, int]:
    while low <= high and options.costs[low] >= most:
        low += 1
    while low <= high and options.costs[high] >= most:
        high -= 1
    return low, high


@helper
def _opened(options: CellMoves, trees: Trees, missed: Any, subset: Any) -> Any:
    """The leaves that no field but these rules out."""
    among = np.zeros((len(subset) + 1, len(trees.fixed)), np.uint64)
    allowed = np.zeros(len(trees.fixed), np.uint64)
    for word in range(len(allowed)):
        among[0, word] = ~np.uint64(0)
    for field in subset:
        _count_in(among, trees.masks[options.own[field]])
    for changes in range(len(among)):
        for word in range(len(allowed)):
            allowed[word] |= among[changes, word] & missed[changes, word]
    return allowed


@helper
def _values(
    options: CellMoves, trees: Trees, missed: Any, subset: Any, best: float, budget: int
) -> tuple[Any, float, int]:
    """The cheapest options of just these fields, if they pass the goal under `best`; the new best; the steps left."""
    size = len(subset)
    chosen = np.zeros(0, np.int64)
    words = len(trees.fixed)
    allowed = _opened(options, trees, missed, subset)
    reach = np.zeros(words, np.uint64)
    stack = np.zeros((64 * size, size, 2), np.int64)
    top = 0
    for at in range(size):
        stack[0, at, 0] = options.first[subset[at]]
        stack[0, at, 1] = options.first[subset[at] + 1] - 1
    budget -= 2
    while top >= 0 and budget > 0:
        box = stack[top]
        cost = 0.0
        widest = 0
        for at in range(size):
            cost += _cost(options, subset[at], box[at, 0], box[at, 1])
        top -= 1
        if cost >= best:
            continue
        for at in range(size):
            spare = best - cost + _cost(options, subset[at], box[at, 0], box[at, 1])
            low, high = _affordable(options, box[at, 0], box[at, 1], spare * (1 + 1e-12))
            box[at, 0] = low
            box[at, 1] = high
            if high - low > box[widest, 1] - box[widest, 0]:
                widest = at
        budget = budget - 1
        for word in range(words):
            reach[word] = allowed[word]
        for at in range(size):
            onward = trees.onward[options.cells[box[at, 0]]]
            up_to = trees.up_to[options.cells[box[at, 1]]]
            for word in range(words):
                reach[word] &= onward[word] & up_to[word]
        total = best_total(reach, trees.values, trees.start)
        if total <= trees.goal - _ROUNDING:
            continue
        low = box[widest, 0]
        high = box[widest, 1]
        pivot = options.pivot[subset[widest]]
        if low < high:
            middle = pivot if low < pivot <= high else (low + high + 1) // 2
            upper_first = options.costs[middle] < options.costs[middle - 1]
            for at in range(size):
                stack[top + 2, at, 0] = box[at, 0]
                stack[top + 2, at, 1] = box[at, 1]
            stack[top + 1 + upper_first, widest, 0] = middle
            stack[top + 2 - upper_first, widest, 1] = middle - 1
            top += 2
            continue
        for at in range(size):
            for word in range(words):
                reach[word] &= trees.masks[options.cells[box[at, 0]], word]
        if best_total(reach, trees.values, trees.start) > trees.goal:
            best = cost
            chosen = np.zeros(size, np.int64)
            for at in range(size):
                chosen[at] = box[at, 0]
    if top >= 0:
        budget = 0
    return chosen, best, budget
