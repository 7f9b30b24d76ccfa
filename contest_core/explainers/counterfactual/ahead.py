"""Compile the tree search in another process, while this one imports and trains. It is the slowest loop to compile."""

import atexit
import os
import subprocess
import sys

import numpy as np

from contest_core.explainers.counterfactual.branch_and_bound import CellMoves, Trees, branch_and_bound
from contest_core.models.machine_code import is_on_disk


def compile_ahead() -> None:
    """A search that comes too early waits for that process. If it fails, the search compiles as usual."""
    if is_on_disk(branch_and_bound):
        return
    same_path = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    process = subprocess.Popen([sys.executable, "-P", "-m", __name__], env=same_path, stderr=subprocess.DEVNULL)
    atexit.register(process.wait)
    atexit.register(process.kill)  # the last comes first


def search_nothing() -> None:
    """With the types of a real search."""
    places = np.zeros(0, np.int64)
    masks = np.zeros((0, 0), np.uint64)
    moves = CellMoves(np.zeros(0, np.int32), np.zeros(0), places, places, places)
    trees = Trees(masks, masks, masks, np.zeros((0, 0)), np.zeros(0, np.uint64), 0.0, 0.0)
    branch_and_bound(moves, trees, 0, 0.0, 0)


if __name__ == "__main__":
    search_nothing()
