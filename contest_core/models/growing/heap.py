"""The nodes that wait to be split, by their gain. Equal gains leave in the order that `heapq` gives them."""

from typing import Any

from contest_core.models.machine_code import helper
from contest_core.schema import Array


@helper
def push(heap: Any, gain: Array, size: int, node: int) -> None:
    hole = size
    while hole and gain[heap[(hole - 1) // 2]] < gain[node]:
        heap[hole] = heap[(hole - 1) // 2]
        hole = (hole - 1) // 2
    heap[hole] = node


@helper
def pop(heap: Any, gain: Array, size: int) -> int:
    best = heap[0]
    last = size - 1
    hole = 0
    while 2 * hole + 1 < last:
        child = 2 * hole + 1
        if child + 1 < last and gain[heap[child + 1]] >= gain[heap[child]]:
            child += 1
        heap[hole] = heap[child]
        hole = child
    push(heap, gain, hole, heap[last])
    return best
