"""Any number of trees, forests, boosted and linear models, as flat arrays.

A case must be scored again years later by the model that decided it, and a pickle does not outlive
its library version. Every model here is `link((intercept + weights . x + sum of leaves) / divisor)`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from contest_core.schema import Array, Flags

Indices = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class FlatModels:
    # One entry for each model. `first_tree` has one more, to close the last.
    intercept: Array
    weights: Array
    #: What an input adds when it is blank.
    blank_terms: Array
    divisor: Array
    logistic: Flags
    first_tree: Indices
    # One entry for each tree.
    root: Indices
    # One entry for each node. A leaf has input -1, and its value in `cut`.
    input: Indices
    cut: Array
    left: Indices
    right: Indices
    blank_left: Flags

    def __len__(self) -> int:
        return len(self.intercept)

    def arrays(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def score(self, inputs: Array, first: int | None = None) -> Array:
        """Scores by the `first` models (all, by default): one row for each model."""
        from contest_core.models.kernels import walk

        return walk(np.ascontiguousarray(inputs), min(first or len(self), len(self)), *self.arrays().values())

    @staticmethod
    def join(flats: Sequence["FlatModels"]) -> "FlatModels":
        joined = {name: np.concatenate([getattr(flat, name) for flat in flats]) for name in flats[0].arrays()}
        nodes = np.cumsum([0, *(len(flat.cut) for flat in flats)])
        for name in ("root", "left", "right"):
            joined[name] += np.repeat(nodes[:-1], [len(getattr(flat, name)) for flat in flats]).astype(np.int32)
        trees = np.concatenate([[0], *(np.diff(flat.first_tree) for flat in flats)])
        return FlatModels(**joined | {"first_tree": np.cumsum(trees).astype(np.int32)})


@dataclass(frozen=True)
class Tree:
    """One tree whose root is node 0. A value at or below `cut` goes left."""

    input: Any
    cut: Any
    left: Any
    right: Any
    blank_left: Any


def flat_trees(trees: Sequence[Tree], width: int, *, boosted_from: float | None = None) -> FlatModels:
    """One model: the mean of the trees, or their sum as log-odds on top of `boosted_from`."""
    sizes = [len(tree.cut) for tree in trees]
    root = np.cumsum([0, *sizes])[:-1].astype(np.int32)

    def gather(name: str, kind: type) -> Any:
        return np.concatenate([np.empty(0, kind), *(getattr(tree, name) for tree in trees)]).astype(kind)

    return FlatModels(
        intercept=np.array([boosted_from or 0.0]),
        weights=np.zeros((1, width)),
        blank_terms=np.zeros((1, width)),
        divisor=np.array([float(len(trees) if boosted_from is None else 1)]),
        logistic=np.array([boosted_from is not None]),
        first_tree=np.array([0, len(trees)], np.int32),
        root=root,
        input=gather("input", np.int32),
        cut=gather("cut", np.float64),
        left=gather("left", np.int32) + np.repeat(root, sizes),
        right=gather("right", np.int32) + np.repeat(root, sizes),
        blank_left=gather("blank_left", np.bool_),
    )


def flat_linear(intercept: float, weights: Array, blank_terms: Array) -> FlatModels:
    empty = flat_trees([], len(weights), boosted_from=intercept)
    return FlatModels(**empty.arrays() | {"weights": np.array([weights]), "blank_terms": np.array([blank_terms])})
