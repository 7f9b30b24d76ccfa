"""An index of a tree model: for each value of each field, the leaves that the value can reach.

A field's values fall into cells that no split tells apart. Each cell has a bit mask over all leaves. ANDing
one mask from each field leaves exactly one leaf in each tree. ORing several cells first leaves a set of
leaves, and since each tree's leaves are stored highest first, the first bit bounds the score of every row in
that region. The exact counterfactual search rests on that bound.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from contest_core.models.encoder import Encoder
from contest_core.models.flat import FlatModels, Indices
from contest_core.schema import Array, Field, Schema

MAX_BYTES = 128_000_000
#: Room after each tree's leaves. It holds the 0 of a tree without any, and spreads trees over the CPU's cache.
_SPARE = 8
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

    @cached_property
    def outline(self) -> "LeafTable":
        """The cells without their leaves. A cache can hold this, and not keep a large table alive."""
        return LeafTable(self.cuts, self.offsets, self.masks[:0].copy(), self.values[:0].copy())

    @cached_property
    def spans(self) -> Masks:
        """For each cell its own leaves, those of its column's cells up to it, and from it on. A blank stands alone."""
        spans = np.array([self.masks] * 3)
        _, up_to, onward = spans
        for first, stop in pairwise([*self.offsets.values(), len(self.masks)]):
            for cell in range(first + 2, stop):
                up_to[cell] |= up_to[cell - 1]
                onward[first + stop - cell] |= onward[first + stop - cell + 1]
        return spans


def can_index(flat: FlatModels, encoder: Encoder, schema: Schema) -> bool:
    """Whether the table of a tree model is small enough."""
    cuts = field_cuts(flat, encoder, schema)
    cells = sum(len(cell_examples(own, len(schema.fields[column].levels))) for column, own in cuts.items())
    most_leaves = int(np.add.reduceat(flat.input < 0, flat.root, dtype=int).max())
    words = (most_leaves - 1) // 64 + 1
    return cells * len(flat.root) * words * 8 <= MAX_BYTES


def build_table(flat: FlatModels, encoder: Encoder, schema: Schema, sign: float = 1.0) -> LeafTable | None:
    """Index one tree model, with its leaves times `sign`. None if the index would be too large."""
    if not can_index(flat, encoder, schema):
        return None
    leaves = np.flatnonzero(flat.input < 0)
    tree = np.searchsorted(flat.root, leaves, side="right") - 1
    order = np.lexsort((-sign * flat.cut[leaves], tree))
    leaves = leaves[order]
    tree = tree[order]
    rank = np.arange(len(leaves)) - np.searchsorted(tree, tree)
    trees = len(flat.root)
    words = int(rank.max()) // 64 + 1

    cuts = field_cuts(flat, encoder, schema)
    examples = {c: cell_examples(cuts[c], len(schema.fields[c].levels)) for c in cuts}
    starts = np.cumsum([0, *map(len, examples.values())])

    values = np.zeros((trees, 64 * words + _SPARE))
    values[tree, rank] = sign * flat.cut[leaves]
    under = _leaves_under(flat, leaves, rank, words)
    masks = np.empty((starts[-1], words, trees), np.uint64)
    masks[:] = under[flat.root].T
    offsets = dict(zip(cuts, map(int, starts), strict=False))
    for at, entry in enumerate(encoder.inputs):
        x = entry.of(examples[entry.column])[:, None]
        block = masks[offsets[entry.column] :][: len(x)]
        nodes = np.flatnonzero(flat.input == at)
        owners = np.searchsorted(flat.root, nodes, side="right") - 1
        turns = np.arange(len(nodes)) - np.searchsorted(owners, owners)
        for turn in np.unique(turns):  # one split of each tree at a time
            splits = nodes[turns == turn]
            goes_left = (x <= flat.cut[splits]) | (np.isnan(x) & flat.blank_left[splits])
            unreached = np.where(goes_left[:, None], under[flat.right[splits]].T, under[flat.left[splits]].T)
            block[:, :, owners[turns == turn]] &= ~unreached
    return LeafTable(cuts, offsets, masks.reshape(len(masks), -1), values)


def field_cuts(flat: FlatModels, encoder: Encoder, schema: Schema) -> dict[int, Array | None]:
    column_of = np.array([entry.column for entry in encoder.inputs] + [-1])[flat.input]
    return {column: _cuts(schema.fields[column], flat.cut[column_of == column]) for column in encoder.columns}


def _cuts(field: Field, splits: Array) -> Array | None:
    """Each special code has a cell of its own."""
    if field.levels:
        return None
    return np.unique([*splits, *field.kept_codes, *np.nextafter(field.kept_codes, -np.inf)])


def cell_examples(cuts: Array | None, levels: int) -> Array:
    """One value from each cell of a field."""
    if cuts is None:
        return np.array([np.nan, *range(levels)])
    return np.array([np.nan, *cuts, np.finfo(float).max])


def layers(flat: FlatModels) -> list[Indices]:
    """The splits at each depth."""
    found = []
    nodes = flat.root
    while len(nodes := nodes[flat.input[nodes] >= 0]):
        found.append(nodes)
        nodes = np.concatenate([flat.left[nodes], flat.right[nodes]])
    return found


def _leaves_under(flat: FlatModels, leaves: NDArray[np.intp], rank: NDArray[np.intp], words: int) -> Masks:
    """For each node, the bits of the leaves below it."""
    under = np.zeros((len(flat.cut), words), np.uint64)
    under[leaves, rank // 64] = np.uint64(1) << (rank % 64).astype(np.uint64)
    for nodes in reversed(layers(flat)):
        under[nodes] = under[flat.left[nodes]] | under[flat.right[nodes]]
    return under
