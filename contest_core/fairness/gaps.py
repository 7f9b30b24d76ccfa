"""The five gaps. Each is the deprived group's rate minus the favoured group's, with repayment as the positive class."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from contest_core.fairness.groups import Groups, Sides, comparisons
from contest_core.schema import Array, Flags, Frozen, Space

GapName = Literal[
    "statistical_parity", "equal_opportunity", "error_rate_balance", "equalised_odds", "predictive_parity"
]
RESAMPLES = 2000
#: Resampling fewer people than this on a side gives an interval that is far too narrow.
FEWEST = 10
GAPS: tuple[GapName, ...] = get_args(GapName)
# A side is counted in four cells. These are their outcomes and decisions.
_REPAID = np.array([0, 0, 1, 1])
_APPROVED = np.array([0, 1, 0, 1])
# For each rate, the cells that it is a share of.
_AMONG = np.array([np.ones(4), _REPAID, 1 - _REPAID, _APPROVED])
_HITS = _AMONG * [_APPROVED, _APPROVED, _APPROVED, 1 - _REPAID]


@dataclass(frozen=True)
class Gap:
    #: None where a side has fewer than two people to count.
    value: float | None
    #: The 95% bootstrap interval, unless there are too few.
    interval: tuple[float, float] | None
    #: How many people it rests on: deprived, and favoured.
    sizes: tuple[int, int]

    @property
    def clear(self) -> bool:
        return self.interval is not None and (self.interval[0] > 0 or self.interval[1] < 0)


def _cells(among: Flags, repaid: Flags, approved: Flags) -> Array:
    return np.bincount(2 * repaid[among] + approved[among], minlength=4).astype(float)


def _rates(cells: Array) -> Array:
    """Fairlearn has the first three. It gives 0 for a rate among nobody, where we give no figure."""
    from fairlearn.metrics import false_positive_rate, selection_rate, true_positive_rate

    if not cells.any():
        return np.full(4, np.nan)
    rates = selection_rate, true_positive_rate, false_positive_rate
    known = [rate(_REPAID, _APPROVED, sample_weight=cells) for rate in rates]
    return np.where(_AMONG @ cells < 2, np.nan, [*known, _shares(cells)[3]])


def _shares(cells: Array) -> Array:
    """The same rates for many tables at once, since a call of Fairlearn for each resample would take seconds."""
    with np.errstate(invalid="ignore"):
        return (cells @ _HITS.T) / (cells @ _AMONG.T)


def _five(difference: Array) -> Array:
    return np.insert(difference, 3, difference[..., 1:3].mean(axis=-1), axis=-1)


def gap_values(sides: Sides, repaid: Flags, approved: Flags) -> dict[GapName, float | None]:
    deprived, favoured = (_rates(_cells(among, repaid, approved)) for among in (sides.deprived, sides.favoured))
    return {
        name: None if np.isnan(gap) else float(gap) for name, gap in zip(GAPS, _five(deprived - favoured), strict=True)
    }


def sizes(sides: Sides, repaid: Flags, approved: Flags) -> dict[GapName, tuple[int, int]]:
    """How many people each gap rests on: deprived, and favoured."""
    four = np.array([_cells(among, repaid, approved) for among in (sides.deprived, sides.favoured)]) @ _AMONG.T
    five = np.insert(four, 3, four[:, 1:3].min(axis=1), axis=1)
    return {name: (int(inside), int(outside)) for name, (inside, outside) in zip(GAPS, five.T, strict=True)}


def gaps(sides: Sides, repaid: Flags, approved: Flags, rng: np.random.Generator) -> dict[GapName, Gap]:
    """Each side is resampled on its own, so that the groups keep their sizes."""
    tables = [_cells(among, repaid, approved) for among in (sides.deprived, sides.favoured)]
    drawn = [_shares(rng.multinomial(int(t.sum()), t / max(t.sum(), 1), RESAMPLES).astype(float)) for t in tables]
    values = gap_values(sides, repaid, approved)
    people = sizes(sides, repaid, approved)
    found = {}
    for name, draws in zip(GAPS, _five(drawn[0] - drawn[1]).T, strict=True):
        interval = None
        if min(people[name]) >= FEWEST:
            low, high = np.nanquantile(draws, [0.025, 0.975])
            interval = (float(low), float(high))
        found[name] = Gap(values[name], interval, people[name])
    return found


class Measures(Frozen):
    """One model, on the test rows."""

    accuracy: float
    #: By comparison.
    gaps: dict[str, dict[GapName, float | None]]

    @property
    def width(self) -> float:
        """The mean size of all gaps that can be measured, or NaN if none can. A round worsens them if this grows."""
        known = [abs(gap) for five in self.gaps.values() for gap in five.values() if gap is not None]
        return float(np.mean(known or [np.nan]))


def measure(groups: Groups, test: Space, approved: Flags) -> Measures:
    each = comparisons(groups, test.schema, test.rows)
    found = {key: gap_values(sides, test.repaid, approved) for key, sides in each.items()}
    return Measures(accuracy=float(np.mean(approved == test.repaid)), gaps=found)
