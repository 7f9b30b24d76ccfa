import numpy as np
import pytest

from contest_core.models.encoder import Encoder, Input
from contest_core.models.flat import Tree, flat_trees
from contest_core.models.sweeping import build_sweep
from contest_core.schema import Field, Level, Schema

LEVELS = tuple(Level(code=code, label=code) for code in "abcdefg")
SCHEMA = Schema(
    fields=(
        Field(name="amount", label="Amount", kind="number", minimum=0, maximum=20),
        Field(name="purpose", label="Purpose", kind="unordered", levels=LEVELS),
    )
)


def any_tree(rng, splits):
    """Children may come before their parents, and a split may send everyone one way."""
    left = np.zeros(2 * splits + 1, int)
    right = np.zeros(2 * splits + 1, int)
    open_nodes = [0]
    inputs = np.full(len(left), -1)
    unused = list(1 + rng.permutation(2 * splits))
    for _ in range(splits):
        node = open_nodes.pop(rng.integers(len(open_nodes)))
        inputs[node] = rng.integers(3)
        left[node] = unused.pop()
        right[node] = unused.pop()
        open_nodes += [left[node], right[node]]
    cuts = np.where(inputs < 0, rng.normal(size=len(left)), rng.integers(-2, 23, len(left)))
    return Tree(inputs, cuts, left, right, rng.random(len(left)) < 0.5)


@pytest.mark.parametrize("seed", range(20))
def test_a_sweep_scores_to_the_last_bit_as_walking_does(seed):
    rng = np.random.default_rng(seed)
    shuffled = [Input(column=1, by_level=tuple(rng.integers(21, size=7)), if_blank=blank) for blank in (None, 9)]
    encoder = Encoder(inputs=(Input(column=0), *shuffled))
    flat = flat_trees([any_tree(rng, splits) for splits in (0, 1, 5, 40, 300)], 3, boosted_from=0.2)
    rows = np.column_stack([rng.integers(41, size=2500) / 2, rng.integers(7, size=2500)])
    rows[rng.random(rows.shape) < 0.1] = np.nan
    sweep = build_sweep(flat, encoder, SCHEMA)
    low = rng.integers(15)
    alike = rows[(rows[:, 0] >= low) & (rows[:, 0] < low + 5) & (rows[:, 1] > seed % 6)]
    for some in (rows, alike, rows[:1], rows[np.isnan(rows[:, 0])], rows[:0]):
        assert (sweep.score(some) == flat.score(encoder.transform(some))[0]).all()
