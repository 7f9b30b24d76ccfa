"""The parts of one round: which row to ask about, and which rows an answer teaches."""

from collections.abc import Collection

import numpy as np

from contest_core.fairness.groups import Groups, sides_of
from contest_core.models import DecisionModel
from contest_core.schema import Array, Space

#: Of the rows that a model may learn from, the published run keeps this share back to ask about.
POOL_SHARE = 150 / 700
PLAIN_COUNTEREXAMPLES = 5


def most_informative(model: DecisionModel, pool: Array) -> int:
    return int(np.abs(model.score(pool) - model.threshold).argmin())


def across_groups(point: Array, groups: Groups, space: Space, rng: np.random.Generator) -> Array:
    """The same person on the other side: of each protected field in turn, and last of all at once."""
    swaps = {}
    for group in groups:
        column = space.schema.column(group.field)
        past = sides_of(group, space.schema, space.rows)
        if not np.isnan(point[column]):
            is_deprived = sides_of(group, space.schema, point[None]).deprived[0]
            other = past.favoured if is_deprived else past.deprived
            swaps[column] = rng.choice(space.rows[other, column])
    sets = [[column] for column in swaps]
    if len(swaps) > 1:
        sets.append(list(swaps))
    rows = np.tile(point, (len(sets), 1))
    for row, columns in zip(rows, sets, strict=True):
        row[columns] = [swaps[column] for column in columns]
    return rows


def all_but(point: Array, deciding: Collection[str], space: Space, rng: np.random.Generator) -> Array:
    """Plain CAIPI: past borrowers who are given this person's values in the fields that should decide."""
    rows = rng.choice(space.rows, PLAIN_COUNTEREXAMPLES)
    columns = [space.schema.column(name) for name in deciding]
    rows[:, columns] = point[columns]
    return rows


def with_rows(space: Space, rows: Array, repaid: bool) -> Space:
    return Space(space.schema, np.vstack([space.rows, rows]), np.append(space.repaid, np.full(len(rows), repaid)))
