"""A rule that a person can read: a few conditions, certified if so few can be."""

from dataclasses import replace

import numpy as np

from contest_core.explainers.anchors import greedy
from contest_core.explainers.anchors.anchor import ERROR, Anchor
from contest_core.explainers.anchors.choices import BINS, BinnedField
from contest_core.explainers.anchors.measure import certify, coverage
from contest_core.explainers.anchors.single_changes import with_own_codes
from contest_core.explainers.sampling import Sampler
from contest_core.explainers.subject import Subject

MOST = 4
# Precision that an uncertified rule gives up for wider ranges.
_SLACK = 0.01


def shortened(subject: Subject, anchor: Anchor, sampler: Sampler, rng: np.random.Generator) -> Anchor:
    """The anchor itself if it is short. Otherwise the most precise few conditions found, measured on fresh samples."""
    if len(anchor.conditions) <= MOST:
        return anchor
    goal = anchor.target + 0.25 * (1 - anchor.target)
    batch = _tightened(greedy.RuleSamples(subject, sampler, rng), goal)
    for axis in list(batch.rule):  # an early choice may be needless beside the later ones
        if batch.precision < goal:
            other = batch.fork()
            other.accept(other.attempt(axis, axis.everything))
            batch = max(batch, _tightened(other, goal, barred=axis), key=lambda tried: tried.precision)
    if batch.precision >= goal:
        greedy.widen(batch, goal)
    else:
        greedy.widen(batch, batch.precision - _SLACK)
    rule = with_own_codes(subject, batch.conditions, sampler, rng)
    agreement = certify(subject, rule, sampler, rng, anchor.target, ERROR)
    covered = coverage(rule, subject.schema, sampler)
    return replace(anchor, conditions=rule, agreement=agreement, coverage=covered, engine="builtin", bins=BINS)


def _tightened(batch: greedy.RuleSamples, goal: float, barred: BinnedField | None = None) -> greedy.RuleSamples:
    """Take the step that adds most precision, whatever it costs in coverage."""
    for _ in range(3 * MOST):
        axes = [axis for axis in batch.axes if axis is not barred]
        if len(batch.rule) == MOST:
            axes = list(batch.rule)
        offers = greedy.offers_on(batch, axes, goal, thrifty=False)
        if batch.precision >= goal or not offers or offers[0][0] <= 0:
            break
        batch.accept(batch.attempt(*offers[0][1:]))
    return batch
