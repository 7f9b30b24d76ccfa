"""The compiled loop that scores `SymmetricTrees`."""

from typing import Any

import numpy as np

from contest_core.models.machine_code import compiled
from contest_core.schema import Array

#: The answers for this many rows stay in the processor's cache.
BLOCK = 256


@compiled
def add_leaves(
    totals: Array, known: Any, facts: Any, strides: Any, first_answer: Any, answers: Any, asked: Any, leaves: Array
) -> None:
    """`known` has a row for each fact. The arrays after it are those of `Questions`."""
    count = len(totals)
    given = np.empty((len(facts), count), np.uint8)
    place = np.empty(count, np.uint32)
    for question in range(len(facts)):
        for row in range(count):
            place[row] = first_answer[question]
        for part in range(facts.shape[1]):
            stride = strides[question, part]
            values = known[facts[question, part]]
            if stride:
                for row in range(count):
                    place[row] += stride * values[row]
        for row in range(count):
            given[question, row] = answers[place[row]]
    for tree in range(len(asked)):
        for row in range(count):
            place[row] = 0
        for depth in range(asked.shape[1]):
            bits = given[asked[tree, depth]]
            for row in range(count):
                place[row] += bits[row] << depth
        for row in range(count):
            totals[row] += leaves[tree, place[row]]
