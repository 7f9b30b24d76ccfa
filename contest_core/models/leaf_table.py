"""An index of a tree model: for each value of each field, the leaves that the value can reach.

A field's values fall into cells that no split tells apart. Each cell has a bit mask over all leaves.
ANDing one mask from each field leaves exactly one leaf in each tree, which scores a row without
walking. ORing several cells first leaves a set of leaves, and since each tree's leaves are stored
highest first, the first bit bounds the score of every row in that region. The exact counterfactual
search rests on that bound.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from contest_core.models.encoder import Encoder
from contest_core.models.flat import FlatModels
from contest_core.schema import Array, Field, Schema

MAX_BYTES = 128_000_000
_SPARSE = 0.2
Masks = NDArray[np.uint64]


@dataclass(frozen=True, eq=False)
class LeafTable:
    #: For each of the model's columns: its split points (None for levels), and its first row in `masks`.
    cuts: dict[int, Array | None]
    offsets: dict[int, int]
    #: One row for each cell, with a column's blank first. Word `w` of tree `t` is at `w * trees + t`.
    masks: Masks
    values: Array

    def cells(self, column: int, values: Array) -> NDArray[np.int32]:
        cuts = self.cuts[column]
        position = values if cuts is None else np.searchsorted(cuts, values)
        return np.where(np.isnan(values), -1, position).astype(np.int32) + np.int32(self.offsets[column] + 1)

    def all_cells(self, rows: Array) -> NDArray[np.int32]:
        """`cells` for every column at once, one to a row."""
        from contest_core.models.kernels import find_cells

        return find_cells(rows, *self._layout)

    @cached_property
    def spans(self) -> tuple[Masks, Masks]:
        """For each cell, the leaves of all its column's cells up to it, and from it on. A blank stands alone."""
        up_to, onward = self.masks.copy(), self.masks.copy()
        for first, stop in pairwise([*self.offsets.values(), len(self.masks)]):
            for cell in range(first + 2, stop):
                up_to[cell] |= up_to[cell - 1]
                onward[first + stop - cell] |= onward[first + stop - cell + 1]
        return up_to, onward

    @cached_property
    def by_tree(self) -> tuple[Masks, NDArray[np.intp], NDArray[np.intp]] | None:
        """Each tree's masks and the fields that it splits on, where trees are small and use few of the fields."""
        starts = list(self.offsets.values())
        uses = (np.bitwise_or.reduceat(self.masks, starts) != np.bitwise_and.reduceat(self.masks, starts)).T
        if len(uses) > len(self.values) or uses.mean() > _SPARSE:
            return None
        uses[:, 0] |= ~uses.any(axis=1)
        return self.masks.T.copy(), np.cumsum([0, *uses.sum(axis=1)]), np.nonzero(uses)[1].copy()

    @cached_property
    def _layout(self) -> tuple[NDArray[np.intp], Array]:
        """For each column its number, first cell, and span in the joined cuts; levels have the span (-1, -1)."""
        layout, joined = [], np.empty(0)
        for column, cuts in self.cuts.items():
            span = (-1, -1) if cuts is None else (len(joined), len(joined) + len(cuts))
            layout.append((column, self.offsets[column], *span))
            joined = joined if cuts is None else np.concatenate([joined, cuts])
        return np.array(layout), joined


def build_table(flat: FlatModels, encoder: Encoder, schema: Schema, sign: float = 1.0) -> LeafTable | None:
    """Index one tree model, with its leaves times `sign`. None if the index would be too large."""
    leaves = np.flatnonzero(flat.input < 0)
    tree = np.searchsorted(flat.root, leaves, side="right") - 1
    order = np.lexsort((-sign * flat.cut[leaves], tree))
    leaves, tree = leaves[order], tree[order]
    rank = np.arange(len(leaves)) - np.searchsorted(tree, tree)
    trees, words = len(flat.root), int(rank.max()) // 64 + 1

    column_of = np.array([entry.column for entry in encoder.inputs] + [-1])[flat.input]
    cuts = {c: _cuts(schema.fields[c], flat.cut[column_of == c]) for c in encoder.columns}
    examples = {c: _examples(cuts[c], len(schema.fields[c].levels)) for c in cuts}
    starts = np.cumsum([0, *map(len, examples.values())])
    if starts[-1] * trees * words * 8 > MAX_BYTES:
        return None

    values = np.zeros((trees, 64 * words))
    values[tree, rank] = sign * flat.cut[leaves]
    under = _leaves_under(flat, leaves, rank, words)
    masks = np.empty((starts[-1], words, trees), np.uint64)
    masks[:] = under[flat.root].T
    offsets = dict(zip(cuts, map(int, starts), strict=False))
    for at, entry in enumerate(encoder.inputs):
        x = entry.of(examples[entry.column])[:, None]
        block = masks[offsets[entry.column] :][: len(x)]
        nodes = np.flatnonzero(flat.input == at)
        for node, owner in zip(nodes, np.searchsorted(flat.root, nodes, side="right") - 1, strict=True):
            goes_left = (x <= flat.cut[node]) | (np.isnan(x) & flat.blank_left[node])
            block[:, :, owner] &= ~np.where(goes_left, under[flat.right[node]], under[flat.left[node]])
    return LeafTable(cuts, offsets, masks.reshape(len(masks), -1), values)


def _cuts(field: Field, splits: Array) -> Array | None:
    """Each special code has a cell of its own."""
    return None if field.levels else np.unique([*splits, *field.kept_codes, *np.nextafter(field.kept_codes, -np.inf)])


def _examples(cuts: Array | None, levels: int) -> Array:
    """One value from each cell of a field."""
    return np.array([np.nan, *(range(levels) if cuts is None else [*cuts, np.finfo(float).max])])


def _leaves_under(flat: FlatModels, leaves: NDArray[np.intp], rank: NDArray[np.intp], words: int) -> Masks:
    """For each node, the bits of the leaves below it."""
    under = np.zeros((len(flat.cut), words), np.uint64)
    under[leaves, rank // 64] = np.uint64(1) << (rank % 64).astype(np.uint64)
    layers, nodes = [], flat.root
    while len(nodes := nodes[flat.input[nodes] >= 0]):
        layers.append(nodes)
        nodes = np.concatenate([flat.left[nodes], flat.right[nodes]])
    for nodes in reversed(layers):
        under[nodes] = under[flat.left[nodes]] | under[flat.right[nodes]]
    return under
