"""Parts of compiled loops that read a `LeafTable`'s masks."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from contest_core.models.machine_code import helper
from contest_core.schema import Array


@intrinsic
def _lowest_bit(_context: Any, _word: Any) -> Any:
    """The position of a word's lowest set bit; 64 if it has none."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, False))

    return types.uint64(types.uint64), emit


@helper
def first_leaf(bits: Any, word: int) -> Any:
    """The highest leaf among the `bits` of a tree's word number `word`."""
    return 64 * word + np.int64(_lowest_bit(bits))  # type: ignore[call-arg]


@helper
def best_total(mask: Any, values: Array, start: float) -> float:
    """Add each tree's first leaf in `mask`, which is its highest. No branch depends on the bits."""
    trees = np.uint64(len(values))
    words = np.uint64(len(mask)) // trees
    for tree in range(trees):
        leaf: Any = _lowest_bit(mask[tree])  # type: ignore[call-arg]
        for word in range(np.uint64(1), words):
            none_yet = np.uint64(leaf == np.uint64(64) * word)
            leaf += none_yet * _lowest_bit(mask[word * trees + tree])
        start += values[tree, leaf]
    return start
