"""The built-in anchor search: narrow until the model agrees, then loosen all that can be loosened.

One batch of samples is kept throughout and patched as the rule changes, so two rules are compared on
the same people and only the changed rows are scored again. Nothing measured here is reported: the
search has seen these samples, so its own precision runs high.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from contest_core.explainers.anchors.choices import Axis, Bins
from contest_core.explainers.sampling import Sampler
from contest_core.explainers.subject import Subject
from contest_core.schema import Array, Condition, Flags

SAMPLES = 4000
_MOST_STEPS = 60
# A new condition must earn as much as if it cost this much log coverage, which keeps rules short.
_NEW_CONDITION = 0.1

#: The bins kept on each axis that has a condition, in the order of their adding.
Rule = dict[Axis, Flags]


@dataclass(frozen=True, eq=False)
class _Trial:
    axis: Axis
    kept: Flags
    #: For each sample, the place in the axis's pool of its value.
    picks: Bins
    agrees: Flags

    @property
    def precision(self) -> float:
        return float(self.agrees.mean())


class Batch:
    """Samples that meet the current rule."""

    def __init__(self, subject: Subject, sampler: Sampler, rng: np.random.Generator) -> None:
        self.subject, self.sampler, self.rng = subject, sampler, rng
        self.axes = [Axis.of(subject, column, sampler.pools[column]) for column in subject.columns]
        self.rule: Rule = {}
        shared = rng.integers(len(sampler.pools[0]), size=SAMPLES)
        self.drawn = [shared if sampler.joint else rng.integers(len(pool), size=SAMPLES) for pool in sampler.pools]
        self.picks = list(self.drawn)
        self.rows: Array = np.array([pool[at] for pool, at in zip(sampler.pools, self.picks, strict=True)])
        self.agrees = subject.agrees(self.rows.T)

    @property
    def precision(self) -> float:
        return float(self.agrees.mean())

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return tuple(axis.condition(kept) for axis, kept in self.rule.items())

    def kept(self, axis: Axis) -> Flags:
        return self.rule.get(axis, axis.everything)

    def attempt(self, axis: Axis, kept: Flags) -> _Trial:
        """The batch under another condition on one axis, changing as few samples as the sampler allows."""
        before, drawn = self.picks[axis.column], self.drawn[axis.column]
        allowed, was_allowed = kept[axis.pool_bins], self.kept(axis)[axis.pool_bins]
        # A replacement is uniform over the allowed values: keep it if it still is one, and let values
        # that are newly allowed take their share.
        fresh = np.flatnonzero(allowed)[self.rng.integers(np.count_nonzero(allowed), size=SAMPLES)]
        picks = np.where(allowed[drawn], drawn, np.where(allowed[before] & was_allowed[fresh], before, fresh))
        changed = np.flatnonzero(picks != before)
        rows = self.rows[:, changed]
        rows[axis.column] = self.sampler.pools[axis.column][picks[changed]]
        agrees = self.agrees.copy()
        agrees[changed] = self.subject.agrees(rows.T) if len(changed) else True
        return _Trial(axis, kept, picks, agrees)

    def accept(self, trial: _Trial) -> None:
        column = trial.axis.column
        self.picks[column], self.agrees = trial.picks, trial.agrees
        self.rows[column] = self.sampler.pools[column][trial.picks]
        self.rule[trial.axis] = trial.kept
        if not (~trial.kept) @ trial.axis.shares:
            del self.rule[trial.axis]

    def log_coverage(self, axis: Axis, options: Flags) -> Array:
        """The rule's log coverage under each option for one axis."""
        others = {other: kept for other, kept in self.rule.items() if other is not axis}
        independent = math.prod(kept @ other.shares for other, kept in others.items()) * (options @ axis.shares)
        if not self.sampler.joint:
            return np.log(independent)
        covered = np.ones(len(axis.pool_bins), dtype=bool)
        for other, kept in others.items():
            covered &= kept[other.pool_bins]
        counts = options @ np.bincount(axis.pool_bins[covered], minlength=len(axis.shares))
        # Few training rows meet a long rule, so the fields' own shares break ties.
        return np.log(counts / len(covered) + 0.1 * independent)


def narrow(batch: Batch, goal: float) -> None:
    """Add the condition that buys most agreement for its coverage, until the goal is reached."""
    for _ in range(_MOST_STEPS):
        if batch.precision >= goal:
            return
        rated = [option for axis in batch.axes if (option := _best_narrowing(batch, axis, goal))]
        if not rated:
            return
        _, axis, kept = max(rated, key=lambda option: option[0])
        batch.accept(batch.attempt(axis, kept))


def _odds(hits: Any, trials: Any) -> Array:
    return np.log((hits + 0.5) / (trials - hits + 0.5))


def _best_narrowing(batch: Batch, axis: Axis, goal: float) -> tuple[float, Axis, Flags] | None:
    bins = axis.pool_bins[batch.picks[axis.column]]
    tally = np.bincount(2 * bins + batch.agrees, minlength=2 * len(axis.shares)).reshape(-1, 2)
    trials, hits, now = tally.sum(axis=1), tally[:, 1], batch.precision
    options = axis.narrower(batch.kept(axis), (hits + 5 * now) / (trials + 5))
    if not len(options):
        return None
    trials, hits = options @ trials, options @ hits
    noise = np.sqrt((1 / (hits + 0.5) + 1 / (trials - hits + 0.5)) * (1 - trials / SAMPLES))
    reached = np.minimum(_odds(hits, trials) - noise, _odds(goal * SAMPLES, SAMPLES) + 0.1)
    gain = reached - _odds(now * SAMPLES, SAMPLES)
    coverages = batch.log_coverage(axis, np.vstack([batch.kept(axis), options]))
    cost = coverages[0] - coverages[1:] + 0.02 + (0 if axis in batch.rule else _NEW_CONDITION)
    rates = np.where(gain > 0, gain / cost, gain)
    return float(rates.max()), axis, options[rates.argmax()]


def shorten(batch: Batch, goal: float) -> None:
    """Drop conditions, the least needed first, while the goal holds."""
    while batch.rule:
        best = max(without_each(batch), key=lambda trial: trial.precision)
        if best.precision < goal:
            return
        batch.accept(best)


def without_each(batch: Batch) -> list[_Trial]:
    return [batch.attempt(axis, axis.everything) for axis in batch.rule]


def widen(batch: Batch, goal: float) -> None:
    """Let in one bin at a time, the one that costs least agreement for its coverage, while the goal holds."""

    def offers(axis: Axis) -> list[tuple[float, _Trial]]:
        options = axis.wider(batch.kept(axis))
        coverages = batch.log_coverage(axis, np.vstack([batch.kept(axis), options]))
        trials = [batch.attempt(axis, kept) for kept in options]
        return [
            (gain / max(batch.precision - trial.precision, 0.5 / SAMPLES), trial)
            for gain, trial in zip(coverages[1:] - coverages[0], trials, strict=True)
            if trial.precision >= goal
        ]

    # Offers only get worse as the rule loosens, so an axis is looked at again only when it leads.
    rates = {axis: max((rate for rate, _ in offers(axis)), default=0.0) for axis in batch.rule}
    while rates := {axis: rate for axis, rate in rates.items() if rate > 0 and axis in batch.rule}:
        axis = max(rates, key=rates.__getitem__)
        rate, trial = max(offers(axis), key=lambda offer: offer[0], default=(0.0, None))
        rates[axis] = rate
        if trial is not None and rate >= max(rates.values()):
            batch.accept(trial)
