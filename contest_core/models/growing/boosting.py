"""A `HistGradientBoostingClassifier`, with the settings that Contest's own process draws."""

import math

import numpy as np
import pydantic
from scipy.special import logit

from contest_core.models.flat import FlatModels, Tree, flat_trees
from contest_core.models.growing.boosting_kernel import Binned, Limits, Nodes, fill_slopes, grow_tree
from contest_core.schema import Array, Flags

_BINS = 255
_SEEDS = 2**32 - 1


class Boosting(pydantic.BaseModel, strict=True, extra="forbid"):
    max_iter: int = pydantic.Field(ge=1, le=1000)
    learning_rate: float = pydantic.Field(gt=0, le=1)
    max_leaf_nodes: int = pydantic.Field(ge=2, le=32)
    min_samples_leaf: int = pydantic.Field(ge=1, le=1_000_000)
    l2_regularization: float = pydantic.Field(ge=0, le=1e9)
    max_features: float = pydantic.Field(gt=0, le=1)
    random_state: int = pydantic.Field(ge=0, le=_SEEDS)

    def grow(self, inputs: Array, repaid: Flags) -> FlatModels:
        count, width = inputs.shape
        table, cuts = _binned(inputs)
        size = 2 * self.max_leaf_nodes - 1
        limits = Limits(self.min_samples_leaf, self.l2_regularization)
        offered = self._offered(width, self.max_iter * size)
        first_bins = np.where(np.isnan(inputs[:, 0]), _BINS, table.cells[:, 0])
        outcomes = repaid.astype(float)
        start = float(logit(outcomes.mean()))
        totals = np.full(count, start)
        slopes = np.zeros((2, count), np.float32)
        sums = np.zeros((size, len(cuts), 3))
        trees = []
        for _ in range(self.max_iter):
            fill_slopes(outcomes, totals, slopes)
            nodes = _root(size, count, [np.bincount(first_bins, own, _BINS + 1).sum() for own in slopes])
            rows = np.tile(np.arange(count, dtype=np.uint32), (2, 1))
            offered = offered[grow_tree(table, slopes, rows, sums, nodes, limits, offered) :]
            order = np.array(_depth_first(nodes.left.tolist(), 0))
            values = self.learning_rate * nodes.value
            for leaf in order[nodes.left[order] == 0]:
                totals[rows[0, nodes.start[leaf] : nodes.stop[leaf]]] += values[leaf]
            trees.append(_tree(nodes, order, values, cuts))
        return flat_trees(trees, width, boosted_from=start)

    def _offered(self, width: int, searches: int) -> Flags:
        """For each search for a split, the inputs that it may use."""
        seed = np.random.RandomState(self.random_state).randint(_SEEDS, size=2, dtype="u8")[1]
        chosen = np.arange(width) < math.ceil(self.max_features * width)
        return np.random.default_rng(seed).permuted(np.tile(chosen, (searches, 1)), axis=1)


def _binned(inputs: Array) -> tuple[Binned, Array]:
    """Also gives each cell's upper end."""
    blank = np.isnan(inputs)
    cuts = [np.append(_cuts(column[~np.isnan(column)]), [np.inf, np.nan]) for column in inputs.T]
    first = np.cumsum([0, *map(len, cuts)])
    cells = np.column_stack([np.searchsorted(own, column) for own, column in zip(cuts, inputs.T, strict=True)])
    return Binned(np.ascontiguousarray(cells + first[:-1], np.uint32), first, blank.any(axis=0)), np.concatenate(cuts)


def _cuts(values: Array) -> Array:
    distinct = np.unique(values)
    if len(distinct) <= _BINS:
        return (distinct[:-1] + distinct[1:]) / 2
    return np.unique(np.percentile(values, np.linspace(0, 100, _BINS + 1)[1:-1], method="averaged_inverted_cdf"))


def _root(size: int, count: int, sums: list[float]) -> Nodes:
    start, stop, input_, cell, blank_left, left, heap = np.zeros((7, size), np.int64)
    gain, value = np.zeros((2, size))
    own, parts = np.zeros((2, size, 2))
    stop[0] = count
    own[0] = sums
    return Nodes(start, stop, own, value, gain, input_, cell, blank_left, parts, left, heap)


def _depth_first(left: list[int], node: int) -> list[int]:
    if not left[node]:
        return [node]
    return [node, *_depth_first(left, left[node]), *_depth_first(left, left[node] + 1)]


def _tree(nodes: Nodes, order: Array, values: Array, cuts: Array) -> Tree:
    place = np.zeros(len(values), np.int64)
    place[order] = np.arange(len(order))
    left = nodes.left[order]
    splits = left > 0
    return Tree(
        input=np.where(splits, nodes.input[order], -1),
        cut=np.where(splits, cuts[nodes.cell[order]], values[order]),
        left=splits * place[left],
        right=splits * place[left + 1],
        blank_left=splits * nodes.blank_left[order],
    )
