"""A sufficient reason (Theorem 3): a rule against an opposite anchor, or the lender against its own rule."""

from dataclasses import asdict, dataclass, replace
from functools import partial

import numpy as np

from contest_core.explainers.anchors import Anchor, coverage, measure
from contest_core.explainers.explanations import Explanations
from contest_core.explainers.sampling import Sampler
from contest_core.explainers.subject import Subject
from contest_core.intervals import Share
from contest_core.judging.evidence.peers import Peers
from contest_core.judging.evidence.supposition import Supposition
from contest_core.judging.grounds.claim import RuleClaim
from contest_core.judging.grounds.ground import Found, Ground, Results, RuleTest, from_rule, together_or_alone
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.rules import ReasonRule, RuleResult, Unbroken
from contest_core.judging.verdict import Finding, Rung, phrases
from contest_core.models import Outcome
from contest_core.schema import Schema, all_hold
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
    #: The person's own outcome, where their record meets the rule and the rule asks for the other one.
    own_outcome: Outcome | None = None

    @property
    def by_anchor(self) -> bool:
        return self.opposes and self.anchor_eligible and self.overlap > self.delta

    @property
    def conflict(self) -> bool:
        return self.own_outcome is not None or self.by_anchor


def meets(subject: Subject, rule: ReasonRule) -> bool:
    return bool(all_hold(rule.conditions, subject.schema, subject.point[None])[0])


def _unknown(subject: Subject, rule: ReasonRule) -> tuple[str, ...]:
    schema = subject.schema
    names = dict.fromkeys(condition.field for condition in rule.conditions)
    return tuple(n for n in names if np.isnan(subject.point[schema.column(n)]) and not schema[n].may_be_blank)


def check_reason(
    subject: Subject, rule: ReasonRule, anchor: Anchor, nearby: Sampler, rng: np.random.Generator
) -> ReasonCheck:
    schema = subject.schema
    space = subject.space
    overlap = coverage([*rule.conditions, *anchor.conditions], schema, nearby)
    agreement = anchor.agreement
    if anchor.sampler != "local" and agreement.samples and overlap:  # the theorem needs a bounded neighbourhood
        agreement = measure(subject, anchor.conditions, nearby, rng)
    by_rule = all_hold(rule.conditions, schema, space.rows)
    by_anchor = all_hold(anchor.conditions, schema, space.rows)
    totals = (by_anchor, by_rule, by_rule & space.repaid, by_rule & by_anchor)
    return ReasonCheck(
        rule=rule,
        opposes=rule.approves != subject.decision.approved,
        applies=meets(subject, rule),
        unknown=_unknown(subject, rule),
        overlap=overlap,
        delta=1 - agreement.low,
        anchor_eligible=anchor.eligible,
        counts=TrainingCounts(*(int(rows.sum()) for rows in totals)),
    )


def check(person: Explanations, rule: ReasonRule, outcome: Outcome | None = None) -> ReasonCheck:
    """`outcome` is the lender's, where that may not be the model's."""
    subject = person.subject
    outcome = outcome or subject.decision.outcome
    found = check_reason(subject, rule, person.anchor, person.nearby(), person.rng("reason"))
    if _breaks_own_record(subject, rule, outcome):
        found = replace(found, own_outcome=outcome)
    if person.real_decision and found.counts and found.counts.single_out:
        return replace(found, counts=None)
    return found


def _breaks_own_record(subject: Subject, rule: ReasonRule, outcome: Outcome) -> bool:
    """A referral is neither of the outcomes that a rule can ask for or against."""
    opposite = Outcome.REFUSED if rule.approves else Outcome.APPROVED
    return outcome is opposite and meets(subject, rule)


def _check_if_worth_an_anchor(person: Explanations, rule: ReasonRule, outcome: Outcome) -> ReasonCheck | None:
    subject = person.subject
    own = _breaks_own_record(subject, rule, outcome)
    if person.exact_only:
        if not own:
            return None
        return ReasonCheck(rule, True, True, (), 0.0, 1.0, False, None, outcome)
    opposes = rule.approves != subject.decision.approved
    if own or (opposes and coverage(rule.conditions, subject.schema, person.nearby())):
        return check(person, rule, outcome)
    return None


def _unbroken(schema: Schema, person: Explanations, rule: ReasonRule, outcome: Outcome) -> Unbroken:
    subject = person.subject
    if meets(subject, rule):
        if outcome is Outcome.REFERRED:
            return Unbroken(RuleResult.UNSETTLED, Text("explanations.rule-waits"))
        return Unbroken(RuleResult.NO_CONFLICT, Text("explanations.rule-agrees"))
    if unknown := _unknown(subject, rule):
        why = Text("explanations.untestable", labels=[schema[name].label for name in unknown])
    elif person.exact_only or rule.approves == subject.decision.approved:
        why = Text("explanations.rule-not-met")
    elif not coverage(rule.conditions, schema, person.nearby()):
        why = Text("explanations.nobody-meets-it")
    elif not person.anchor.eligible:
        why = Text("explanations.anchor-cannot-count")
    else:
        why = Text("explanations.few-meet-both")
    return Unbroken(RuleResult.UNSETTLED, why)


def _finding(schema: Schema, subject: Subject, found: ReasonCheck) -> Finding:
    if found.own_outcome:
        parts = [Text(f"grounds.own-record.{found.own_outcome}")]
    else:
        applies = Text("grounds.reason.applies" if found.applies else "grounds.reason.does-not-apply")
        parts = [Text(f"grounds.overlap.{subject.decision.group}"), applies]
    numbers: dict[str, object] = {"overlap": found.overlap, "delta": found.delta, "applies": found.applies}
    if counts := found.counts:
        parts.append(Text("grounds.reason.counts", met=counts.rule, repaid=counts.rule_repaid))
        numbers["training_rows"] = asdict(counts)
    return from_rule(schema, found.rule, Rung.SOMEWHERE_CONTESTABLE, phrases.sentences(*parts), numbers)


def _policy(inquiry: Inquiry) -> Results:
    """An adopted rule binds the lender whatever its model says, so it is held against the recorded decision."""

    def met(rule: ReasonRule, supposed: Supposition) -> Found | None:
        def count(peers: Peers) -> Share:
            return peers.among(all_hold(rule.conditions, inquiry.schema, peers.rows))

        if not meets(supposed.subject, rule):
            return None
        finding = Finding(
            ground="reason",
            level=Rung.EPISTEMIC,
            conditional=not inquiry.proven,
            summary=Text("grounds.policy.found", rule=rule.words(inquiry.schema)),
            assumption=Text("grounds.policy.verified" if inquiry.proven else "grounds.policy.unproven"),
            numbers={"adopted": True, "conditions": [condition.to_dict() for condition in rule.conditions]},
        )
        return Found(finding, None if inquiry.mismatch else count)

    for rule in (rule.checked(inquiry.schema) for rule in inquiry.settings.adopted_rules):
        if rule.approves != inquiry.approved and (found := together_or_alone(inquiry, partial(met, rule))):
            yield found


GROUND = Ground("reason", _policy, (RuleClaim,), RuleTest(_check_if_worth_an_anchor, _finding, _unbroken))
