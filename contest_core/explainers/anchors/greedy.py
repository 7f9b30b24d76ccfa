"""The built-in anchor search: narrow until the model agrees, then loosen all that can be loosened.

One batch of samples is kept throughout and patched as the rule changes, so two rules are compared on
the same people and only the changed rows are scored again. Nothing measured here is reported: the
search has seen these samples, so its own precision runs high.
"""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from contest_core.explainers.anchors.choices import BinnedField, Bins
from contest_core.explainers.anchors.imitation import searched_on
from contest_core.explainers.anchors.single_changes import deciding_values
from contest_core.explainers.sampling import Sampler
from contest_core.explainers.subject import Subject
from contest_core.schema import Array, Condition, Flags

SAMPLES = 4000
_MOST_STEPS = 60
_MENDING_STEPS = 6
_LEADERS = 6
# Only so many axes, chosen by a quick tally, have all their conditions tried.
_RACED = 12
# Once so many conditions could not be made up for, those that are needed more are not tried.
_MOST_FAILURES = 3
# A new condition must earn as much as if it cost this much log coverage, which keeps rules short.
_NEW_CONDITION = 0.1

#: The bins kept on each axis that has a condition, in the order of their adding.
Rule = dict[BinnedField, Flags]


@dataclass(frozen=True, eq=False)
class _Trial:
    axis: BinnedField
    kept: Flags
    #: For each sample, the place in the axis's pool of its value.
    picks: Bins
    agrees: Flags

    @property
    def precision(self) -> float:
        return np.count_nonzero(self.agrees) / SAMPLES


class RuleSamples:
    """Samples that meet the current rule."""

    def __init__(self, subject: Subject, sampler: Sampler, rng: np.random.Generator) -> None:
        self.subject = searched_on(subject, sampler)
        self.sampler = sampler
        self.rng = rng
        deciding = deciding_values(subject)
        self.axes = [BinnedField.of(subject, column, sampler.pools[column], deciding[column]) for column in deciding]
        self.rule: Rule = {}
        shared = rng.integers(len(sampler.pools[0]), size=SAMPLES)
        self.drawn = [shared if sampler.joint else rng.integers(len(pool), size=SAMPLES) for pool in sampler.pools]
        self.picks = list(self.drawn)
        self.rows: Array = np.array([pool[at] for pool, at in zip(sampler.pools, self.picks, strict=True)])
        self.agrees = self.subject.agrees(self.rows.T)
        self.bins = {axis: axis.pool_bins[self.picks[axis.column]] for axis in self.axes}
        #: For each condition, the share of its pool that meets it; for each training row, how many it breaks.
        self.shares: dict[BinnedField, float] = {}
        self.broken = np.zeros(len(sampler.pools[0]), dtype=np.intp)
        self.rates: dict[BinnedField, Array] = {}

    def fork(self) -> "RuleSamples":
        twin = copy.copy(self)
        for name in ("rule", "picks", "rows", "bins", "shares", "broken"):
            setattr(twin, name, copy.copy(getattr(self, name)))
        return twin

    @property
    def precision(self) -> float:
        return np.count_nonzero(self.agrees) / SAMPLES

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return tuple(axis.condition(kept) for axis, kept in self.rule.items())

    def kept(self, axis: BinnedField) -> Flags:
        return self.rule.get(axis, axis.everything)

    def attempt(self, axis: BinnedField, kept: Flags) -> _Trial:
        """The batch under another condition on one axis, changing as few samples as the sampler allows."""
        before = self.picks[axis.column]
        drawn = self.drawn[axis.column]
        allowed = kept[axis.pool_bins]
        was_allowed = self.kept(axis)[axis.pool_bins]
        # A replacement is uniform over the allowed values: keep it if it still is one, and let values
        # that are newly allowed take their share.
        fresh = np.flatnonzero(allowed)[self.rng.integers(np.count_nonzero(allowed), size=SAMPLES)]
        picks = np.where(allowed[drawn], drawn, np.where(allowed[before] & was_allowed[fresh], before, fresh))
        changed = np.flatnonzero(picks != before)
        rows = self.rows.take(changed, axis=1)
        rows[axis.column] = self.sampler.pools[axis.column][picks[changed]]
        agrees = self.agrees.copy()
        if len(changed):
            agrees[changed] = self.subject.agrees(rows.T)
        return _Trial(axis, kept, picks, agrees)

    def without(self, axis: BinnedField) -> _Trial:
        trial = self.attempt(axis, axis.everything)
        bins = axis.pool_bins[trial.picks]
        size = len(axis.shares)
        self.rates[axis] = (np.bincount(bins, trial.agrees, size) + 2) / (np.bincount(bins, minlength=size) + 2)
        return trial

    def promising(self, axis: BinnedField, options: Flags, goal: float) -> Flags:
        """The looser options that may hold the goal, going by how their bins did when the axis was last set free."""
        added = options & ~self.kept(axis)
        loss = added @ (axis.shares * (self.precision - self.rates.get(axis, 1.0))) / (options @ axis.shares)
        return options[self.precision - 0.75 * loss >= goal]

    def promise(self, axis: BinnedField, missed: Bins) -> float:
        """How unevenly the samples that disagree fall among the axis's bins."""
        shares = axis.shares
        if axis in self.rule:
            shares = shares * self.rule[axis] / self.shares[axis]
        gaps = np.bincount(self.bins[axis].take(missed), minlength=len(shares)) - len(missed) * shares
        return float(np.abs(gaps.cumsum()).max() if axis.field.has_order else np.abs(gaps).sum() / 2)

    def accept(self, trial: _Trial) -> None:
        axis = trial.axis
        column = trial.axis.column
        if self.sampler.joint:
            self.broken += (self.kept(axis).astype(np.intp) - trial.kept)[axis.pool_bins]
        self.picks[column] = trial.picks
        self.agrees = trial.agrees
        self.bins[axis] = axis.pool_bins[trial.picks]
        self.rows[column] = self.sampler.pools[column][trial.picks]
        self.rule[axis] = trial.kept
        self.shares[axis] = float(trial.kept @ axis.shares)
        if not (~trial.kept) @ axis.shares:
            del self.rule[axis], self.shares[axis]

    def coverage_gain(self, axis: BinnedField, options: Flags) -> Array:
        """How the rule's log coverage changes under each option for one axis."""
        kept = self.kept(axis)
        weights = axis.shares * math.prod(share for other, share in self.shares.items() if other is not axis)
        if self.sampler.joint:  # few training rows meet a long rule, so the fields' own shares break ties
            covered = axis.pool_bins[self.broken == ~kept[axis.pool_bins]]
            weights = np.bincount(covered, minlength=len(weights)) / len(self.broken) + 0.1 * weights
        return np.log(options @ weights / (kept @ weights))


def narrow(batch: RuleSamples, goal: float, axes: Sequence[BinnedField] | None = None) -> None:
    """Add the condition that buys most agreement for its coverage, until the goal is reached."""
    offers: list[tuple[float, BinnedField, Flags]] = []
    most_steps = _MOST_STEPS if axes is None else _MENDING_STEPS
    for step in range(most_steps):
        if batch.precision >= goal:
            return
        # An axis seldom leaps from the back, so most steps look again at the leaders only.
        leaders = [axis for _, axis, _ in offers[:_LEADERS]] if step % 3 else []
        offers = offers_on(batch, leaders, goal)
        if not offers or offers[0][0] <= 0:
            offers = offers_on(batch, batch.axes if axes is None else axes, goal)
        if not offers:
            return
        batch.accept(batch.attempt(*offers[0][1:]))


def offers_on(
    batch: RuleSamples, axes: Sequence[BinnedField], goal: float, thrifty: bool = True
) -> list[tuple[float, BinnedField, Flags]]:
    """The best first. Unless `thrifty`, coverage costs nothing."""
    if len(axes) > _RACED:
        missed = np.flatnonzero(~batch.agrees)
        axes = sorted(axes, key=lambda axis: -batch.promise(axis, missed))[:_RACED]
    return sorted(filter(None, (_best(batch, axis, goal, thrifty) for axis in axes)), key=lambda offer: -offer[0])


def _odds(hits: Any, trials: Any) -> Array:
    return np.log((hits + 0.5) / (trials - hits + 0.5))


def _best(batch: RuleSamples, axis: BinnedField, goal: float, thrifty: bool) -> tuple[float, BinnedField, Flags] | None:
    """The best way to narrow one axis, and its gain for its cost."""
    tally = np.bincount(2 * batch.bins[axis] + batch.agrees, minlength=2 * len(axis.shares)).astype(float)
    trials = tally[::2] + tally[1::2]
    hits = tally[1::2]
    now = batch.precision
    options = axis.narrower(batch.kept(axis), (hits + 5 * now) / (trials + 5))
    if not len(options):
        return None
    trials = options @ trials
    hits = options @ hits
    noise = np.sqrt((1 / (hits + 0.5) + 1 / (trials - hits + 0.5)) * (1 - trials / SAMPLES))
    reached = np.minimum(_odds(hits, trials) - noise, _odds(goal * SAMPLES, SAMPLES) + 0.1)
    gain = reached - _odds(now * SAMPLES, SAMPLES)
    novelty = 0 if axis in batch.rule else _NEW_CONDITION
    cost = 0.02 + novelty - batch.coverage_gain(axis, options)
    rates = np.where((gain > 0) & thrifty, gain / cost, gain)
    return float(rates.max()), axis, options[rates.argmax()]


def shorten(batch: RuleSamples, goal: float, floor: float) -> tuple[RuleSamples, list[BinnedField]]:
    """Drop conditions, the least needed first. Also give those that stay although agreement holds `floor` without them.

    Such a condition is barely needed. It goes too if tightening the others makes up for it.
    """
    # A condition seldom becomes less needed, so it is looked at again only when it leads.
    losses = dict.fromkeys(batch.rule, -1.0)
    barely = list[BinnedField]()
    while losses and len(barely) < _MOST_FAILURES:
        axis = min(losses, key=losses.__getitem__)
        best = batch.without(axis)
        losses[axis] = batch.precision - best.precision
        if best.precision >= floor and losses[axis] > min(losses.values()):
            continue
        del losses[axis]
        if best.precision < floor:
            continue
        shorter = batch.fork()
        shorter.accept(best)
        narrow(shorter, goal, list(shorter.rule))
        if shorter.precision >= goal:
            batch = shorter
            if best.precision < goal:  # the others were tightened, which may have freed one more
                losses = {axis: losses.get(axis, 1.0) for axis in batch.rule if axis not in barely}
        else:
            barely.append(best.axis)
    return batch, barely


def widen(batch: RuleSamples, goal: float) -> None:
    """Let in one bin at a time, the one that costs least agreement for its coverage, while the goal holds."""

    def offers(axis: BinnedField) -> list[tuple[float, _Trial]]:
        options = batch.promising(axis, axis.wider(batch.kept(axis)), goal)
        trials = [batch.attempt(axis, kept) for kept in options]
        return [
            (gain / max(batch.precision - trial.precision, 0.5 / SAMPLES), trial)
            for gain, trial in zip(batch.coverage_gain(axis, options), trials, strict=True)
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
