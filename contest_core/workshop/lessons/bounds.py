"""Theorems 4 and 6, checked on the simulated lender's applicants with their true records."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from contest_core.intervals import Share
from contest_core.models import approves
from contest_core.schema import Array
from contest_core.workshop.lessons import simulated_lender as world
from contest_core.workspace.deployment import Deployment

_BANDS = (0, 0.05, 0.2, 0.35, 0.5)


@dataclass(frozen=True)
class ThetaRange:
    """Applicants with a similar minority share."""

    low: float
    high: float
    theta: float
    #: The share of other models from the process that decide these people wrongly.
    wrong: float
    #: How often the one deployed model does. The theorem promises nothing about a single draw.
    deployed: Share


@lru_cache(maxsize=4)
def theorem_4(lender: Deployment, threshold: float = 0.5) -> list[ThetaRange]:
    """Half the rivals estimate the bound and the others test it. On the same half, it could not fail."""
    votes = approves(lender.others.track_record.rivals, threshold)
    right = approves(world.chance_by_record(lender.test.rows), threshold)
    yes = votes[::2].mean(axis=0)
    theta = np.minimum(yes, 1 - yes)
    wrong = (votes[1::2] != right).mean(axis=0)
    own = approves(lender.others.test_scores, threshold) != right
    places = np.searchsorted(_BANDS[1:-1], theta)
    return [
        ThetaRange(
            low, high, float(theta[at].mean()), float(wrong[at].mean()), Share(int(own[at].sum()), int(at.sum()))
        )
        for place, (low, high) in enumerate(pairwise(_BANDS))
        if (at := places == place).any()
    ]


@dataclass(frozen=True)
class Errors:
    """Expected for each applicant, without the hidden field and with it."""

    without: float
    with_it: float

    @property
    def holds(self) -> bool:
        return self.with_it <= self.without


@lru_cache(maxsize=4)
def _trained_scores(lender: Deployment) -> list[Array]:
    return [lender.others.retrained.panel.scores(world.with_hidden(lender.test.rows, value)) for value in (0, 1)]


def theorem_6(lender: Deployment, threshold: float, *, weighted: bool, trained: bool = False) -> Errors:
    """The theorem is about perfect models, and needs the weights at any threshold but 0.5.

    A threshold t prices a default at t and a missed good loan at 1 - t. Both are doubled, so that 0.5 counts errors.
    """
    rows = lender.test.rows
    chances = [world.chance(world.with_hidden(rows, value)) for value in (0, 1)]
    default, missed = (2 * threshold, 2 - 2 * threshold) if weighted else (1, 1)

    def errors(scores: list[Array]) -> float:
        costs = [
            np.where(approves(score, threshold), default * (1 - chance), missed * chance).mean()
            for score, chance in zip(scores, chances, strict=True)
        ]
        return float(np.average(costs, weights=[1 - world.HAVE_IT, world.HAVE_IT]))

    if trained:
        blind = lender.others.track_record.rivals
        return Errors(errors([blind, blind]), errors(_trained_scores(lender)))
    blind = world.chance_by_record(rows)
    return Errors(errors([blind, blind]), errors(chances))
