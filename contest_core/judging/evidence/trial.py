"""Whether the refusals that a ground picks repaid more often than as many picked by the score alone."""

from collections.abc import Mapping
from statistics import NormalDist

import numpy as np

from contest_core.intervals import Mean, Share
from contest_core.schema import Array, Flags, Frozen

_RESAMPLES = 400
_FEWEST = 10


class Tried(Frozen):
    ground: str
    refusals: int
    repaid: Mean
    #: As many refusals, nearest under the threshold.
    control: Mean
    difference: Mean
    #: Whether it is above zero, allowing for the number of grounds that were tried.
    beats_control: bool


def against_control(picked: Mapping[str, Flags], scores: Array, repaid: Flags) -> list[Tried]:
    """All three are of refusals only. Those with equal scores share the last places in the control."""
    rng = np.random.default_rng(0)
    order = np.argsort(-scores, kind="stable")
    _, place, tied = np.unique(-scores[order], return_inverse=True, return_counts=True)
    outcomes = repaid[order].astype(float)
    by_score = (np.bincount(place, outcomes) / tied)[place]
    counts = rng.multinomial(len(order), np.full(len(order), 1 / len(order)), _RESAMPLES) if len(order) else None
    strict = NormalDist().inv_cdf(1 - 0.025 / len(picked))
    found = []
    for ground, flags in picked.items():
        own = flags[order]
        size = int(own.sum())
        hits = int(outcomes[own].sum())
        control = float(by_score[: own.sum()].sum())
        difference = Mean(mean=None, low=None, high=None)
        beats = False
        if counts is not None and size >= _FEWEST:
            sizes = np.maximum(counts @ own, 1)[:, None]
            nearest = np.clip(sizes - (counts.cumsum(axis=1) - counts), 0, counts)
            gap = (hits - control) / size
            error = float(np.std((counts @ (outcomes * own) - nearest @ outcomes) / sizes[:, 0]))
            difference = Mean(mean=gap, low=gap - 1.96 * error, high=gap + 1.96 * error)
            beats = gap > strict * error > 0
        shares = {"repaid": _share(hits, size), "control": _share(control, size)}
        found.append(Tried(ground=ground, refusals=size, difference=difference, beats_control=beats, **shares))
    return found


def _share(hits: float, trials: int) -> Mean:
    share = Share(round(hits), trials)
    if not trials:
        return Mean(mean=None, low=None, high=None)
    if share.too_few:
        return Mean(mean=hits / trials, low=None, high=None)
    return Mean(mean=hits / trials, low=share.low, high=share.high)
