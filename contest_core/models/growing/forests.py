"""A `RandomForestClassifier`, with the settings that Contest's own process draws."""

from itertools import pairwise

import numpy as np
import pydantic

from contest_core.models.flat import FlatModels, Tree, flat_trees
from contest_core.models.from_sklearn import double_precision
from contest_core.models.growing.forest_kernel import BITS, Nodes, Ranked, Scratch, grow_tree
from contest_core.schema import Array, Flags

_SEEDS = 2**31 - 1


class Forest(pydantic.BaseModel, strict=True, extra="forbid"):
    n_estimators: int = pydantic.Field(ge=1)
    max_features: float = pydantic.Field(gt=0, lt=1)
    min_samples_leaf: int = pydantic.Field(ge=1, le=1_000_000)
    max_leaf_nodes: int = pydantic.Field(ge=2, le=10_000)
    max_samples: int | None = pydantic.Field(default=None, ge=1, lt=2**BITS)
    random_state: int = pydantic.Field(ge=0, le=_SEEDS)

    def grow(self, inputs: Array, repaid: Flags) -> FlatModels:
        table = _ranked(inputs)
        count, width = inputs.shape
        size = 2 * self.max_leaf_nodes - 1
        scratch = _scratch(table.values.shape[1], size)
        tried = max(1, int(self.max_features * width))
        random = np.random.RandomState(self.random_state)
        grown = []
        for seed in [random.randint(_SEEDS) for _ in range(self.n_estimators)]:
            random.seed(seed)
            times = np.bincount(random.randint(0, count, self.max_samples or count), minlength=count)
            tallies = (times > 0) + (times << BITS) + (times * repaid << 2 * BITS)
            sample = np.flatnonzero(times).astype(np.uint32)
            nodes = Nodes(*np.zeros((len(Nodes._fields), size), np.int64))._replace(gain=np.zeros(size))
            nodes.input[:] = -1
            nodes.stop[0] = len(sample)
            nodes.tally[0] = tallies.sum()
            random.seed(seed)
            state = random.randint(_SEEDS)
            used = grow_tree(
                table, sample, tallies, nodes, scratch, np.arange(width), tried, self.min_samples_leaf, state
            )
            grown.append([part[:used].copy() for part in nodes])
        return flat_trees(_trees(table, grown), width)


def _ranked(inputs: Array) -> Ranked:
    columns = inputs.T.astype(np.float32)
    distinct = [np.unique(column[~np.isnan(column)]) for column in columns]
    ranks = np.zeros(columns.shape, np.uint32)
    values = np.full((len(columns), 1 + max(map(len, distinct))), np.inf, np.float32)
    for at, (column, own) in enumerate(zip(columns, distinct, strict=True)):
        ranks[at] = np.where(np.isnan(column), 0, 1 + np.searchsorted(own, column))
        values[at, 1 : 1 + len(own)] = own
    return Ranked(ranks, values)


def _scratch(ranks: int, nodes: int) -> Scratch:
    return Scratch(
        sums=np.zeros(ranks, np.int64),
        bits=np.zeros(ranks // 64 + 1, np.uint64),
        found=np.zeros(ranks, np.uint32),
        tallies=np.zeros(ranks, np.int64),
        heap=np.zeros(nodes, np.int64),
    )


def _trees(table: Ranked, grown: list[list[Array]]) -> list[Tree]:
    """From the used part of each tree's `Nodes`. They are worked on together, which is quicker."""
    nodes = Nodes(*map(np.concatenate, zip(*grown, strict=True)))
    leaf = nodes.left == 0
    below, above = table.values[nodes.input, [nodes.below, nodes.above]].astype(float)
    share = (nodes.tally >> 2 * BITS) / ((nodes.tally >> BITS) % 2**BITS)
    inputs = np.where(leaf, -1, nodes.input)
    cuts = np.where(leaf, share, double_precision(below / 2 + above / 2))
    left = np.where(leaf, -1, nodes.left)
    right = np.where(leaf, -1, nodes.left + 1)
    spans = [slice(*ends) for ends in pairwise(np.cumsum([0, *(len(parts[0]) for parts in grown)]))]
    return [Tree(inputs[own], cuts[own], left[own], right[own], nodes.blank_left[own]) for own in spans]
