"""Score many rows by taking each split once, for all rows side by side. The cost hardly grows with the fields.

In each tree a row carries a label, at first 0. A left child has its parent's label, and a right child a new one.
So a split is one step: a row with this label, whose cell lies in this run, gets that label.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from contest_core.models.encoder import Encoder
from contest_core.models.flat import FlatModels
from contest_core.models.leaf_table import cell_examples, field_cuts, layers
from contest_core.schema import Array, Schema

# Walking is quicker in trees with more nodes than this. Labels and cells must fit 16 bits.
_MOST_NODES = 3000
_MOST_CELLS = 2**16 - 3


@dataclass(frozen=True, eq=False)
class Sweep:
    flat: FlatModels
    #: For each field its column, and its span in `cuts`; levels have the span (-1, -1).
    layout: NDArray[np.intp]
    cuts: Array
    #: Field, first cell, further cells, and the labels before and after. Tree `t` starts at `first[t]`.
    steps: NDArray[np.uint16]
    first: NDArray[np.intp]
    #: By tree and label.
    values: Array

    def score(self, rows: Array) -> Array:
        from contest_core.models.kernels import find_cells, sweep

        link = self.flat.intercept[0], self.flat.divisor[0], self.flat.logistic[0]
        return sweep(find_cells(rows, self.layout, self.cuts), self.steps, self.first, self.values, *link)


def build_sweep(flat: FlatModels, encoder: Encoder, schema: Schema) -> Sweep | None:
    cuts = field_cuts(flat, encoder, schema)
    sizes = np.diff([*flat.root, len(flat.cut)])
    counts = np.array([0 if own is None else len(own) for own in cuts.values()])
    if sizes.max() > _MOST_NODES or counts.max() > _MOST_CELLS:
        return None
    tree = np.repeat(np.arange(len(sizes)), sizes)
    label = np.arange(len(tree)) - flat.root[tree]
    depth = np.zeros(len(tree), int)
    for deep, nodes in enumerate(layers(flat)):
        label[flat.left[nodes]] = label[nodes]
        depth[nodes] = deep
    values = np.zeros((len(sizes), sizes.max()))
    values[tree[flat.input < 0], label[flat.input < 0]] = flat.cut[flat.input < 0]

    runs = []
    place = {column: at for at, column in enumerate(cuts)}
    for at, entry in enumerate(encoder.inputs):
        x = entry.of(cell_examples(cuts[entry.column], len(schema.fields[entry.column].levels)))
        nodes = np.flatnonzero(flat.input == at)
        splits = list(zip(flat.cut[nodes].tolist(), flat.blank_left[nodes].tolist(), strict=True))
        to_the_right = {(cut, blank): _runs(~((x <= cut) | (np.isnan(x) & blank))) for cut, blank in set(splits)}
        for node, split in zip(nodes.tolist(), splits, strict=True):
            runs += [(node, place[entry.column], *run) for run in to_the_right[split]]
    found = np.array(runs, np.intp).reshape(-1, 4)
    found = found[np.lexsort((depth[found[:, 0]], tree[found[:, 0]]))]
    nodes = found[:, 0]
    steps = np.column_stack([found[:, 1:], label[nodes], label[flat.right[nodes]]]).astype(np.uint16)
    layout = [
        (column, -1, -1) if own is None else (column, stop - len(own), stop)
        for (column, own), stop in zip(cuts.items(), counts.cumsum(), strict=True)
    ]
    joined = np.concatenate([[], *(own for own in cuts.values() if own is not None)])
    return Sweep(flat, np.array(layout), joined, steps, np.searchsorted(tree[nodes], np.arange(len(sizes) + 1)), values)


def _runs(chosen: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """Each run's first cell and how many follow. A last run goes on round to the first, as 16-bit numbers do."""
    padded = np.concatenate([[False], chosen, [False]])
    edges = np.flatnonzero(padded[1:] != padded[:-1]).tolist()
    if chosen[0] and chosen[-1] and len(edges) > 2:
        edges = [*edges[2:-1], edges[1]]
    return [(start, stop - start - 1) for start, stop in zip(edges[::2], edges[1::2], strict=True)]
