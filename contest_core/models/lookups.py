"""Tables with a value for each combination of bins, and the trees that give the same values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from contest_core.models.compiled import CompiledModel
from contest_core.models.encoder import Encoder, Input
from contest_core.models.flat import Tree, flat_trees
from contest_core.schema import Array, Schema

_BELOW_ALL = -1e300
#: The index of a model gives every tree the room of the largest, so a larger table becomes several trees.
_MOST_LEAVES = 1024


class Bins(NamedTuple):
    """One field in cells. The first holds the blank, and each other one ends at a cut, which belongs to it."""

    column: int
    cuts: Array

    def cells(self, rows: Array) -> Any:
        values = rows[:, self.column]
        return np.where(np.isnan(values), 0, 1 + np.searchsorted(self.cuts, values))


@dataclass(frozen=True, eq=False)
class Lookup:
    axes: tuple[Bins, ...]
    #: It has a dimension for each axis.
    values: Array

    def of(self, rows: Array) -> Array:
        return self.values[tuple(axis.cells(rows) for axis in self.axes)]


def added(parts: Sequence[Lookup]) -> Lookup:
    """The sum of tables over one and the same field."""
    bins = Bins(parts[0].axes[0].column, np.unique(np.concatenate([part.axes[0].cuts for part in parts])))
    examples = np.zeros((len(bins.cuts) + 2, bins.column + 1))
    examples[:, bins.column] = [np.nan, *bins.cuts, np.inf]
    return Lookup((bins,), np.sum([part.of(examples) for part in parts], axis=0))


def summed(schema: Schema, terms: Sequence[Lookup], intercept: float) -> CompiledModel:
    """The model whose log-odds are the intercept plus each term."""
    columns = list(dict.fromkeys(axis.column for term in terms for axis in term.axes))
    trees = [_tree(slab, columns) for term in terms for slab in _slabs(term)]
    encoder = Encoder(inputs=tuple(Input(column=column) for column in columns))
    return CompiledModel(schema, encoder, flat_trees(trees, len(columns), boosted_from=intercept))


def _slabs(term: Lookup) -> Iterator[Lookup]:
    """Terms that add up to this one. Each is zero outside a run of the first axis."""
    if len(term.axes) == 1:
        yield term
        return
    thickness = max(1, (_MOST_LEAVES - 2) // term.values[0].size)
    for start in range(0, len(term.values), thickness):
        values = np.zeros_like(term.values)
        values[start : start + thickness] = term.values[start : start + thickness]
        yield Lookup(term.axes, values)


def _tree(term: Lookup, columns: Sequence[int]) -> Tree:
    """It halves one axis after the other, and only between cells that differ. A blank counts as the lowest value."""
    nodes: list[tuple[int, float, int, int]] = []

    def grow(block: Array, axes: Sequence[Bins]) -> int:
        if not axes:
            nodes.append((-1, float(block), -1, -1))
            return len(nodes) - 1
        differs = (block[1:] != block[:-1]).reshape(len(block) - 1, -1).any(axis=1)
        return halve(block, axes, [0, *(np.flatnonzero(differs) + 1).tolist()])

    def halve(block: Array, axes: Sequence[Bins], starts: list[int]) -> int:
        if len(starts) == 1:
            return grow(block[starts[0]], axes[1:])
        middle = len(starts) // 2
        last_on_the_left = starts[middle] - 1
        cut = axes[0].cuts[last_on_the_left - 1] if last_on_the_left else _BELOW_ALL
        place = len(nodes)
        nodes.append((-1, 0, -1, -1))  # holds its place until its children have theirs
        left = halve(block, axes, starts[:middle])
        right = halve(block, axes, starts[middle:])
        nodes[place] = (columns.index(axes[0].column), cut, left, right)
        return place

    grow(term.values, term.axes)
    inputs, cuts, lefts, rights = map(np.array, zip(*nodes, strict=True))
    return Tree(inputs, cuts, lefts, rights, np.ones(len(nodes), bool))
