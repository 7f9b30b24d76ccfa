"""Precision and coverage of a frozen rule. Both are about the model; neither is about who repaid."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from contest_core.explainers.sampling import Sampler
from contest_core.explainers.subject import Subject
from contest_core.intervals import Share, lower_bound
from contest_core.schema import Array, Condition, Flags, Schema

CERTIFYING_SAMPLES = 20_000


@dataclass(frozen=True)
class Agreement:
    precision: float
    #: The exact one-sided lower bound.
    low: float
    #: Zero where the precision is proven and not sampled.
    samples: int


def _allowed(conditions: Sequence[Condition], schema: Schema, sampler: Sampler) -> dict[int, Flags]:
    """For each field that the rule names, which values of its pool meet the rule."""
    allowed: dict[int, Flags] = {}
    for condition in conditions:
        column = schema.column(condition.field)
        allowed[column] = condition.holds(schema.fields[column], sampler.pools[column]) & allowed.get(column, True)
    return allowed


def coverage(conditions: Sequence[Condition], schema: Schema, sampler: Sampler) -> float:
    """The share of the sampler's people who meet the rule. The pools give it exactly."""
    allowed = list(_allowed(conditions, schema, sampler).values())
    if sampler.joint and allowed:
        return float(np.all(allowed, axis=0).mean())
    return float(np.prod([met.mean() for met in allowed]))


def covered_sample(
    subject: Subject, conditions: Sequence[Condition], sampler: Sampler, count: int, rng: np.random.Generator
) -> Array:
    """Draw people, and replace each value that breaks the rule with one from the pool that meets it."""
    pools = list(sampler.pools)
    allowed = _allowed(conditions, subject.schema, sampler)
    for column, met in allowed.items():
        pools[column] = pools[column][met] if met.any() else subject.point[[column]]
    if not sampler.joint:
        return Sampler(pools, joint=False).draw(count, rng)
    picks = rng.integers(len(sampler.pools[0]), size=count)
    rows = np.array(sampler.pools).take(picks, axis=1).T
    for column, met in allowed.items():
        broken = np.flatnonzero(~met[picks])
        rows[broken, column] = pools[column][rng.integers(len(pools[column]), size=len(broken))]
    return rows


def measure(
    subject: Subject,
    conditions: Sequence[Condition],
    sampler: Sampler,
    rng: np.random.Generator,
    *,
    samples: int = CERTIFYING_SAMPLES,
    error: float = 0.05,
) -> Agreement:
    hits = int(subject.agrees(covered_sample(subject, conditions, sampler, samples, rng)).sum())
    return Agreement(hits / samples, lower_bound(hits, samples, error), samples)


def measure_each(
    subject: Subject, rules: Sequence[Sequence[Condition]], sampler: Sampler, rng: np.random.Generator, samples: int
) -> list[Agreement]:
    """In one call of the model."""
    if not rules:
        return []
    rows = np.concatenate([covered_sample(subject, rule, sampler, samples, rng) for rule in rules])
    counts = subject.agrees(rows).reshape(len(rules), samples).sum(axis=1).tolist()
    return [Agreement(hits / samples, lower_bound(hits, samples, 0.05), samples) for hits in counts]


def certify(
    subject: Subject,
    conditions: Sequence[Condition],
    sampler: Sampler,
    rng: np.random.Generator,
    target: float,
    error: float,
    samples: int = CERTIFYING_SAMPLES,
) -> Agreement:
    """Stop at a quarter of the samples if the rule clearly meets or misses. Each look has half the error."""
    hits = 0
    first = samples // 4
    looks = [(first, first), (samples - first, samples)]
    if subject.frugal:  # all in one call
        looks = [(samples, samples)]
    for more, seen in looks:
        hits += int(subject.agrees(covered_sample(subject, conditions, sampler, more, rng)).sum())
        low = lower_bound(hits, seen, error / 2)
        if low >= target or Share(hits, seen).high < target:
            break
    return Agreement(hits / seen, low, seen)
