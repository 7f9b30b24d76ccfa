"""Intervals: exact (Clopper-Pearson) ones for a share, and Student's for a mean."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Literal, NamedTuple

from typing_extensions import TypedDict

from contest_core.wording import Text


def lower_bound(hits: int, trials: int, error: float = 0.05) -> float:
    """The true share is below this with probability at most `error`."""
    from scipy.special import betaincinv

    return float(betaincinv(hits, trials - hits + 1, error)) if hits else 0.0


@dataclass(frozen=True)
class Share:
    hits: int
    trials: int

    @property
    def value(self) -> float:
        return self.hits / self.trials

    @property
    def too_few(self) -> bool:
        """Nobody, or one person, gives a count and no interval."""
        return self.trials < 2

    @property
    def low(self) -> float:
        """The lower end of the two-sided 95% interval."""
        return lower_bound(self.hits, self.trials, 0.025)

    @property
    def high(self) -> float:
        return 1 - lower_bound(self.trials - self.hits, self.trials, 0.025)

    def __str__(self) -> str:
        if self.too_few:
            return Text("audit.share-of-few", hits=self.hits, trials=self.trials)
        return Text("audit.share", hits=self.hits, trials=self.trials, share=self.value, low=self.low, high=self.high)


class Mean(TypedDict):
    """None where there are too few values: one for a mean, and two for its interval."""

    mean: float | None
    low: float | None
    high: float | None


class Range(NamedTuple):
    """The values that a measure can take."""

    least: float
    most: float

    @property
    def of_differences(self) -> "Range":
        return Range(self.least - self.most, self.most - self.least)

    def around(self, value: float, margin: float) -> tuple[float, float]:
        return max(self.least, value - margin), min(self.most, value + margin)


SHARE = Range(0.0, 1.0)
DISTANCE = Range(0.0, math.inf)


def mean_interval(values: Iterable[float], within: Range) -> Mean:
    """The mean of the values that are not NaN, with its 95% Student interval."""
    from scipy.special import stdtrit

    known = [float(value) for value in values if not math.isnan(value)]
    if len(known) < 2:
        return Mean(mean=known[0] if known else None, low=None, high=None)
    mean = fmean(known)
    margin = float(stdtrit(len(known) - 1, 0.975)) * stdev(known) / math.sqrt(len(known))
    low, high = within.around(mean, margin)
    return Mean(mean=mean, low=low, high=high)


def in_words(measure: Mean, form: Literal["fine", "rough", "fine-change", "rough-change"] = "fine") -> Text:
    if measure["mean"] is None:
        return Text("lab.too-few")
    if measure["low"] is None:
        return Text(f"lab.mean-alone.{form}", **measure)
    return Text(f"lab.mean.{form}", **measure)
