"""A sufficient reason (Theorem 3): a rule against an opposite anchor, or the lender against its own rule."""

from dataclasses import asdict, dataclass, replace
from functools import partial

import numpy as np

from contest_core.evidence.peers import Peers
from contest_core.evidence.supposition import Supposition
from contest_core.explainers.anchors import Anchor, coverage, measure
from contest_core.explainers.explanations import Explanations
from contest_core.explainers.sampling import Sampler
from contest_core.explainers.subject import Subject
from contest_core.grounds.claim import RuleClaim
from contest_core.grounds.ground import Found, Ground, Results, from_rule, together_or_alone
from contest_core.grounds.hearing import Hearing
from contest_core.intervals import Share
from contest_core.rules import ReasonRule
from contest_core.schema import Schema, all_hold
from contest_core.verdict import Finding, Rung, phrases
from contest_core.wording import Text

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


def check(person: Explanations, rule: ReasonRule) -> ReasonCheck:
    found = check_reason(person.subject, rule, person.anchor, person.nearby(), person.rng("reason"))
    return replace(found, counts=None) if person.discreet and found.counts and found.counts.single_out else found


def _check_if_worth_an_anchor(person: Explanations, rule: ReasonRule) -> ReasonCheck | None:
    opposes = not person.exact_only and rule.approves != person.subject.decision.approved
    return (
        check(person, rule) if opposes and coverage(rule.conditions, person.subject.schema, person.nearby()) else None
    )


def _finding(schema: Schema, subject: Subject, found: ReasonCheck) -> Finding:
    applies = Text("grounds.reason.applies" if found.applies else "grounds.reason.does-not-apply")
    parts = [Text(f"grounds.overlap.{subject.decision.group}"), applies]
    numbers: dict[str, object] = {"overlap": found.overlap, "delta": found.delta, "applies": found.applies}
    if counts := found.counts:
        parts.append(Text("grounds.reason.counts", met=counts.rule, repaid=counts.rule_repaid))
        numbers["training_rows"] = asdict(counts)
    return from_rule(schema, found.rule, Rung.SOMEWHERE_CONTESTABLE, phrases.sentences(*parts), numbers)


def _policy(hearing: Hearing) -> Results:
    """An adopted rule binds the lender whatever its model says, so it is held against the recorded decision."""

    def met(rule: ReasonRule, supposed: Supposition) -> Found | None:
        def count(peers: Peers) -> Share:
            return peers.among(all_hold(rule.conditions, hearing.schema, peers.rows))

        if not meets(supposed.subject, rule):
            return None
        finding = Finding(
            ground="reason",
            level=Rung.EPISTEMIC,
            conditional=not hearing.proven,
            summary=Text("grounds.policy.found", rule=rule.words(hearing.schema)),
            assumption=Text("grounds.policy.verified" if hearing.proven else "grounds.policy.unproven"),
            numbers={"adopted": True, "conditions": [condition.to_dict() for condition in rule.conditions]},
        )
        return Found(finding, None if hearing.mismatch else count)

    for rule in (rule.checked(hearing.schema) for rule in hearing.settings.adopted_rules):
        if rule.approves != hearing.approved and (found := together_or_alone(hearing, partial(met, rule))):
            yield found


GROUND = Ground("reason", _policy, (RuleClaim,), _check_if_worth_an_anchor, _finding)
