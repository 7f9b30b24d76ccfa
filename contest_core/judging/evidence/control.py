"""Whether the refusals that a ground picks repaid more often than as many picked by the score alone."""

from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from contest_core.intervals import Mean, Share
from contest_core.schema import Array, Flags, Frozen

_RESAMPLES = 400
_FEWEST = 10
#: The chance of finding a gain that is as large as `Tried.detectable`.
_POWER = 0.8


class Tried(Frozen):
    ground: str
    #: Over several draws, a person counts once for each in which the ground picked them.
    refusals: int
    repaid: Mean
    #: As many refusals, nearest under the threshold.
    control: Mean
    difference: Mean
    #: Whether it is above zero, allowing for the number of grounds that were tried.
    beats_control: bool
    #: The smallest gain that these refusals would show four times in five.
    detectable: float | None = None
    #: Whether the errors or the held-back fields were made for the purpose.
    trial: bool = False


class Refused(NamedTuple):
    """One model's refusals, and those of them that a ground would overturn."""

    #: A number for each person, which is the same in every draw.
    people: NDArray[np.intp]
    scores: Array
    repaid: Flags
    picked: Flags

    def best_first(self) -> "Refused":
        order = np.argsort(-self.scores, kind="stable")
        return Refused(self.people[order], self.scores[order], self.repaid[order], self.picked[order])


def against_control(picked: Mapping[str, Flags], scores: Array, repaid: Flags) -> list[Tried]:
    """A line for each ground. All three are of one model's refusals only."""
    people = np.arange(len(scores))
    return [pooled(ground, [Refused(people, scores, repaid, flags)], len(picked)) for ground, flags in picked.items()]


def pooled(ground: str, draws: Sequence[Refused], among: int) -> Tried:
    """Each draw has a control of its own. `among` is the number of grounds that are tried together."""
    draws = [draw.best_first() for draw in draws]
    times_picked = np.bincount(np.concatenate([draw.people[draw.picked] for draw in draws]))
    size = int(times_picked.sum())
    if not size:
        nothing = Mean(mean=None, low=None, high=None)
        return Tried(
            ground=ground, refusals=0, repaid=nothing, control=nothing, difference=nothing, beats_control=False
        )
    repaid = sum(int(draw.repaid[draw.picked].sum()) for draw in draws) / size
    control = sum(map(_repaid_in_control, draws)) / size
    people = round(size**2 / int((times_picked**2).sum()))  # Kish's effective size: a repeat adds less than a person
    line = Tried(
        ground=ground,
        refusals=size,
        repaid=_share(repaid, people),
        control=_share(control, people),
        difference=Mean(mean=None, low=None, high=None),
        beats_control=False,
    )
    if people < _FEWEST:
        return line
    gap = repaid - control
    error = _standard_error(draws)
    strict = NormalDist().inv_cdf(1 - 0.025 / among)
    return line.model_copy(
        update={
            "difference": Mean(mean=gap, low=gap - 1.96 * error, high=gap + 1.96 * error),
            "beats_control": gap > strict * error > 0,
            "detectable": (strict + NormalDist().inv_cdf(_POWER)) * error or None,
        }
    )


def _repaid_in_control(draw: Refused) -> float:
    """People with equal scores share the last places."""
    _, place, tied = np.unique(-draw.scores, return_inverse=True, return_counts=True)
    by_score = (np.bincount(place, draw.repaid) / tied)[place]
    return float(by_score[: draw.picked.sum()].sum())


def _standard_error(draws: Sequence[Refused]) -> float:
    """A bootstrap of people, each with their places in all draws."""
    everyone = np.unique(np.concatenate([draw.people for draw in draws]))
    chances = np.full(len(everyone), 1 / len(everyone))
    resamples = np.random.default_rng(0).multinomial(len(everyone), chances, _RESAMPLES)
    gains = np.zeros(_RESAMPLES)
    sizes = np.zeros(_RESAMPLES)
    for draw in draws:
        counts = resamples[:, np.searchsorted(everyone, draw.people)]
        size = counts @ draw.picked
        nearest = np.clip(size[:, None] - (counts.cumsum(axis=1) - counts), 0, counts)
        gains += counts @ (draw.repaid & draw.picked) - nearest @ draw.repaid
        sizes += size
    return float(np.std(gains / np.maximum(sizes, 1)))


def _share(share: float, people: int) -> Mean:
    counted = Share(round(share * people), people)
    if counted.too_few:
        return Mean(mean=share, low=None, high=None)
    return Mean(mean=share, low=counted.low, high=counted.high)
