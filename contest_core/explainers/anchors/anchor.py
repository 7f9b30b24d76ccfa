"""Find a rule, freeze it, and certify it on samples that the search never saw."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from contest_core.explainers.anchors import greedy
from contest_core.explainers.anchors.choices import BINS
from contest_core.explainers.anchors.measure import (
    CERTIFYING_SAMPLES,
    Agreement,
    certify,
    coverage,
    measure,
    measure_each,
)
from contest_core.explainers.anchors.single_changes import with_own_codes
from contest_core.explainers.anchors.tree_path import path_anchor
from contest_core.explainers.anchors.with_alibi import alibi_rule
from contest_core.explainers.sampling import Sampler
from contest_core.explainers.subject import Subject
from contest_core.models import CompiledModel
from contest_core.schema import Condition

Engine = Literal["builtin", "alibi"]
SamplerName = Literal["local", "population"]
Conditions = tuple[Condition, ...]

#: The chance of calling a rule eligible that is not. It is split evenly over the rules that may be tried.
ERROR = 0.05
TRIES = 6
_FRUGAL_TRIES = 3
CERTAIN = Agreement(1.0, 1.0, 0)


@dataclass(frozen=True)
class Anchor:
    conditions: Conditions
    agreement: Agreement
    coverage: float
    target: float
    sampler: SamplerName
    engine: Literal["builtin", "alibi", "tree path"]
    #: The most bins that a number was cut into; None where the model's own splits were used.
    bins: int | None

    @property
    def eligible(self) -> bool:
        return self.agreement.low >= self.target


def find_anchor(
    subject: Subject, sampler: Sampler, rng: np.random.Generator, *, engine: Engine = "builtin", target: float = 0.95
) -> Anchor:
    name: SamplerName = "population" if sampler.joint else "local"

    def anchor(rule: Conditions, agreement: Agreement, source: str, bins: int | None) -> Anchor:
        return Anchor(rule, agreement, coverage(rule, subject.schema, sampler), target, name, source, bins)  # type: ignore[arg-type]

    if engine == "alibi":
        rule = alibi_rule(subject, target, int(rng.integers(2**31)))
        return anchor(rule, measure(subject, rule, sampler, rng, error=ERROR), "alibi", 4)
    found = []
    scorer = subject.model.scorer
    plain = not subject.model.tied and not any(subject.schema.fields[column].special for column in subject.columns)
    if isinstance(scorer, CompiledModel) and scorer.trees == 1 and not scorer.flat.logistic[0] and plain:
        found.append(anchor(path_anchor(subject, scorer), CERTAIN, "tree path", None))
    if sampler.joint or not found:
        rule, agreement = _search(subject, sampler, rng, target)
        found.append(anchor(with_own_codes(subject, rule, sampler, rng), agreement, "builtin", BINS))
    return max(found, key=lambda anchor: (anchor.eligible, anchor.coverage, -len(anchor.conditions)))


def _search(
    subject: Subject, sampler: Sampler, rng: np.random.Generator, target: float
) -> tuple[Conditions, Agreement]:
    batch = greedy.RuleSamples(subject, sampler, rng)
    # Aim above the target, since a rule that only just meets it cannot be told from one that misses.
    margin = 0.25 * (1 - target)
    goal = target + margin
    tries = _FRUGAL_TRIES if subject.frugal else TRIES
    while True:
        greedy.narrow(batch, goal)
        batch, barely = greedy.shorten(batch, goal, target - margin / 2)
        greedy.widen(batch, goal)
        agreement = certify(subject, batch.conditions, sampler, rng, target, ERROR / TRIES)
        tries = tries - 1
        if agreement.low >= target or not tries or batch.precision < goal:
            break
        goal = min(1.0, batch.precision + max(target + margin - agreement.precision, margin / 2))
    # The batch judged these conditions needed, but only just, and with noise. Let a larger sample judge.
    if agreement.low < target:
        return batch.conditions, agreement
    doubtful = [axis for axis in barely if axis in batch.rule]
    for axis in doubtful[:tries]:
        trial = batch.without(axis)
        if agreement.precision - (batch.precision - trial.precision) >= target - margin / 4:
            rest = [condition for condition in batch.conditions if condition.field != axis.field.name]
            verdict = certify(subject, rest, sampler, rng, target, ERROR / TRIES, 4 * CERTIFYING_SAMPLES)
            if verdict.low >= target:
                batch.accept(trial)
                agreement = verdict
    return batch.conditions, agreement


def build_up(
    subject: Subject, anchor: Anchor, sampler: Sampler, rng: np.random.Generator
) -> list[tuple[Agreement, float]]:
    """Agreement and coverage with no condition, and as each is added. The last is the certified one."""
    prefixes = [anchor.conditions[:count] for count in range(len(anchor.conditions))]
    coverages = [coverage(prefix, subject.schema, sampler) for prefix in prefixes]
    steps = zip(measure_each(subject, prefixes, sampler, rng, 1000), coverages, strict=True)
    return [*steps, (anchor.agreement, anchor.coverage)]
