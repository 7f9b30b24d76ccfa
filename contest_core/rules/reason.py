"""Theorem 3: a reason rule against an anchor for the opposite decision."""

from dataclasses import dataclass

import numpy as np

from contest_core.explainers.anchors import Anchor, coverage, measure
from contest_core.explainers.sampling import Sampler
from contest_core.explainers.subject import Subject
from contest_core.rules.definitions import ReasonRule
from contest_core.schema import all_hold

SMALLEST_GROUP = 10


@dataclass(frozen=True)
class TrainingCounts:
    """How many training rows meet the anchor, the rule, and both."""

    anchor: int
    rule: int
    rule_repaid: int
    both: int

    @property
    def single_out(self) -> bool:
        """Whether these counts could give away somebody's record."""
        groups = [self.both, self.anchor - self.both, self.rule - self.both, self.rule]
        return any(0 < size < SMALLEST_GROUP for size in groups)


@dataclass(frozen=True)
class ReasonCheck:
    rule: ReasonRule
    #: Whether the rule asks for the decision that the person did not get.
    opposes: bool
    #: Whether the person's own record meets the rule. The theorem does not need it.
    applies: bool
    #: Fields of the rule for which the record has no value.
    unknown: tuple[str, ...]
    #: P(rule and anchor) in the neighbourhood. It is exact, since fields vary independently there.
    overlap: float
    #: The most that the anchor can be wrong in the neighbourhood: one minus its lower bound.
    delta: float
    anchor_eligible: bool
    #: None where they are withheld.
    counts: TrainingCounts | None

    @property
    def conflict(self) -> bool:
        return self.opposes and self.anchor_eligible and self.overlap > self.delta


def meets(subject: Subject, rule: ReasonRule) -> bool:
    return bool(all_hold(rule.conditions, subject.schema, subject.point[None])[0])


def may_conflict(subject: Subject, rule: ReasonRule, nearby: Sampler) -> bool:
    """Whether an anchor is worth searching for."""
    return rule.approves != subject.decision.approved and coverage(rule.conditions, subject.schema, nearby) > 0


def check_reason(
    subject: Subject, rule: ReasonRule, anchor: Anchor, nearby: Sampler, rng: np.random.Generator
) -> ReasonCheck:
    schema, space = subject.schema, subject.space
    overlap = coverage([*rule.conditions, *anchor.conditions], schema, nearby)
    agreement = anchor.agreement
    if anchor.sampler != "local" and agreement.samples and overlap:  # the theorem needs a bounded neighbourhood
        agreement = measure(subject, anchor.conditions, nearby, rng)
    by_rule, by_anchor = all_hold(rule.conditions, schema, space.rows), all_hold(anchor.conditions, schema, space.rows)
    totals = (by_anchor, by_rule, by_rule & space.repaid, by_rule & by_anchor)
    names = dict.fromkeys(condition.field for condition in rule.conditions)
    return ReasonCheck(
        rule=rule,
        opposes=rule.approves != subject.decision.approved,
        applies=meets(subject, rule),
        unknown=tuple(n for n in names if np.isnan(subject.point[schema.column(n)]) and not schema[n].may_be_blank),
        overlap=overlap,
        delta=1 - agreement.low,
        anchor_eligible=anchor.eligible,
        counts=TrainingCounts(*(int(rows.sum()) for rows in totals)),
    )
