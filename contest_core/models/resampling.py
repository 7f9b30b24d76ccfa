"""Rivals for a recipe without randomness. Its refits would all equal the model, so each gets other rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from contest_core.schema import Array, Flags, Space

Places = NDArray[np.intp]
#: Fits a recipe to rows and their outcomes, with a seed. What it gives has a `score`.
Learn = Callable[[Array, Flags, int], Any]
#: A seed that only breaks ties, or orders a solver's steps, moves scores less than this share of what resampling does.
_SLIGHT = 0.1


@dataclass(frozen=True, eq=False)
class Refits:
    """One recipe on the training rows, for any seed."""

    learn: Learn
    space: Space
    resampled: bool = False

    def fit(self, seed: int, among: Places | None = None) -> Any:
        if among is None:
            among = np.arange(len(self.space.rows))
        chosen = resample(self.space, seed, among) if self.resampled else among
        return self.learn(self.space.rows[chosen], self.space.repaid[chosen], seed)


def resample(space: Space, seed: int, among: Places) -> Places:
    """The part of a bootstrap sample that lies `among` these rows.

    An outcome, level or blank that it would lose keeps one row, since a model may refuse what it never saw.
    """
    size = len(space.rows)
    rows = space.rows[among]
    counts = np.bincount(np.random.default_rng(seed).integers(size, size=size), minlength=size)[among]
    kinds = np.where(np.isnan(rows), -1, rows * [bool(field.levels) for field in space.schema.fields])
    for kind in (space.repaid[among], *kinds.T):
        values, first = np.unique(kind, return_index=True)
        counts[first[~np.isin(values, kind[counts > 0])]] = 1
    return np.repeat(among, counts)


def lacks_randomness(learn: Learn, space: Space) -> bool:
    probes = np.random.default_rng(0).permuted(space.rows[:1000], axis=0)
    tried = [(0, False), (1, False), (0, True)]
    first, reseeded, resampled = (Refits(learn, space, anew).fit(seed).score(probes) for seed, anew in tried)
    return bool(np.abs(reseeded - first).mean() <= _SLIGHT * np.abs(resampled - first).mean())
