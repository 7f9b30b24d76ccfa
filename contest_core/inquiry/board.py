"""What the dashboard draws: a record with its claims, and the same record with every edit made."""

from collections.abc import Mapping
from dataclasses import InitVar, dataclass, replace
from functools import cached_property
from typing import Literal, TypeVar

import numpy as np

from contest_core.cases.history import Standing
from contest_core.explainers.counterfactual import Counterfactual
from contest_core.explainers.reasons import Reason
from contest_core.inquiry import pointing
from contest_core.inquiry.account import Account
from contest_core.inquiry.statuses import AdviceStatus, TestedRule
from contest_core.judging.evidence.blanks import Lack, lacks
from contest_core.judging.evidence.corrections import correct
from contest_core.judging.grounds import Claims, continuity
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.grounds.judging import rule_test
from contest_core.judging.rules import Continuity, Monotonicity, ReasonRule, Rule, RuleResult
from contest_core.schema import Condition, Value

R = TypeVar("R", bound=Rule)
WEIGHTS = 4
WAYS = 2
Way = Literal["lasting", "safest", "wait", "offer", "minimum", "other", "risk", "fault"]


@dataclass(eq=False)
class Board:
    #: Only this is judged. A what-if is no claim, and never reaches a verdict.
    account: Account
    what_ifs: Mapping[str, Value]
    #: The board before the last change, whose explanations may still hold.
    earlier: InitVar["Board | None"] = None

    def __post_init__(self, earlier: "Board | None") -> None:
        self.inquiry: Inquiry = self.account.inquiry
        recorded = self.inquiry
        record = recorded.applicant.values
        edited = {**recorded.claims.corrections, **self.what_ifs}
        #: The what-ifs that change something, unlike one that repeats a filed correction.
        self.tried = {name for name, v in self.what_ifs.items() if v != recorded.claims.corrections.get(name, ...)}
        self.edits = {name: v for name, v in edited.items() if name in recorded.deployment.fields and v != record[name]}
        #: The account of the record with every edit made. No lender has decided on that one.
        self.edited: Account = self.account
        if self.edits:
            rules = Claims(recorded.claims.of("rule"))
            applicant = recorded.applicant.changed(self.edits)
            changed = replace(recorded, applicant=applicant, claims=rules, proven=False, recorded=None)
            changed.explanations.real_decision = recorded.explanations.real_decision
            self.edited = Account(changed)
        self.shown: Inquiry = self.edited.inquiry
        self._results: dict[Rule, TestedRule] = {}
        if earlier:
            self.inquiry.learn_from(earlier.inquiry)
            self.shown.learn_from(earlier.shown)

    @cached_property
    def explaining(self) -> "Board":
        """The board that says why. Once a decision is overturned, no edit bears on it any more."""
        if self.account.standing is not Standing.OVERTURNED or not self.edits:
            return self
        as_decided = replace(self.inquiry, claims=Claims())
        as_decided.learn_from(self.inquiry)
        return Board(Account(as_decided, self.account.history, disclosure=self.account.disclosure), {})

    @property
    def what_if_would_overturn(self) -> bool:
        """A value that was only tried out gets the loan, and nothing that was claimed does."""
        verdict = self.account.verdict
        gets_the_loan = bool(self.what_ifs) and self.shown.decision.approved
        return gets_the_loan and self.account.may_dispute and not verdict.if_proven.overturns

    @cached_property
    def largest_edits(self) -> list[tuple[str, Value]]:
        """By how far each alone moves the score."""
        effects = {edit.field: abs(edit.effect) for edit in correct(self.inquiry.subject, self.edits).corrections}
        return sorted(self.edits.items(), key=lambda edit: -effects[edit[0]])

    @property
    def edits_flip(self) -> bool:
        return self.shown.decision.approved != self.inquiry.decision.approved

    @cached_property
    def reasons(self) -> list[Reason]:
        """Those that did most for the recorded decision, as they are now. Edits that keep it may reorder them."""
        now = {reason.field: reason for reason in self.shown.explanations.reasons.effects}
        return [now[reason.field] for reason in (self.account if self.edits_flip else self.edited).reasons]

    @cached_property
    def weighted(self) -> list[str]:
        """The fields with the largest weights, and those that the person has a rule about."""
        ruled = {rule.field for rule in self.rules_of(Monotonicity)}
        ranked = self.shown.explanations.surrogate.ranked
        return [name for place, name in enumerate(ranked) if place < WEIGHTS or name in ruled]

    @property
    def reason_without_weight(self) -> str | None:
        """The strongest reason, where the small changes that LIME makes cannot show it. A count often is one."""
        weights = self.shown.explanations.surrogate.weights
        name = next((reason.field for reason in self.reasons), "")
        if self.edits or name not in weights or weights[name].weight:
            return None
        return None if np.isnan(self.shown.subject.numbers[self.shown.schema.column(name)]) else name

    @cached_property
    def counterfactuals(self) -> list[tuple[Counterfactual, Way]]:
        """A few ways to the other decision, and then one that looks like a fault. No change is both."""
        ways = self._ways()
        explanations = self.shown.explanations
        alternatives = self.shown.alternatives
        twins = [continuity.check(explanations, rule).twin for rule in self.rules_of(Continuity)]
        faults = alternatives.apart_from(filter(None, [*twins, *alternatives.faults]), [found for found, _ in ways])
        return [*ways, (faults[0], "fault")] if faults else ways

    def _ways(self) -> list[tuple[Counterfactual, Way]]:
        alternatives = self.shown.alternatives
        if self.edited.advice_status is not AdviceStatus.FOUND:
            kind: Way = "risk" if self.shown.decision.approved else "other"
            blank = self.lack.field if self.lack else None
            others = [found for found in alternatives.of_any_kind.found if alternatives.kind(found) != "contesting"]
            return [(found, kind) for found in others if blank not in found.changes][:WAYS]
        if not self.shown.deployment.is_trained("rivals"):
            return [(found, "minimum") for found in alternatives.feasible.found[:WAYS]]
        # A wait and other terms always get their place. Only the bare minimums make room.
        options = self.edited.advice.options
        ways: list[tuple[Counterfactual, Way]] = []
        for way, advice in options:
            if way != "minimum" or len(ways) < WAYS:
                ways.append((advice.counterfactual, way))
        return sorted(ways, key=lambda found: found[1] == "offer")

    @cached_property
    def lack(self) -> Lack | None:
        """The blank that did most for a refusal, if some value in its place is approved."""
        found = () if self.shown.decision.approved else lacks(self.shown.subject, self.edited.reasons)
        return next((lack for lack in found if lack.approving), None)

    def too_small(self, name: str) -> tuple[float, float] | None:
        """The encoded values that, by the person's rules, are too near their own to matter."""
        subject = self.shown.subject
        column = self.shown.schema.column(name)
        own = subject.point[column]
        ordered = subject.schema[name].has_order
        ends = [
            (max(room.low, own - reach), min(room.high, own + reach))
            for rule in self.rules_of(Continuity)
            if (reach := rule.epsilon * subject.space.scale[column] if ordered else (rule.epsilon > 1) * 1e9)
            for room in continuity.rooms_under(subject, rule)
            if room.column == column and self.shown.applicant.values[name] is not None
        ]
        return (min(low for low, _ in ends), max(high for _, high in ends)) if ends else None

    def expected(self, name: str) -> int:
        return pointing.expected(self.shown.subject, self.rules_of(Monotonicity), name)

    def results_of(self, kind: type[Rule]) -> list[TestedRule]:
        return [tested for rule in self.rules_of(kind) if (tested := self.result_of(rule))]

    @property
    def own_rule(self) -> ReasonRule | None:
        """The newest reason rule that asks for the other decision, and names only what the model sees."""
        approved = self.shown.decision.approved
        seen = self.shown.deployment.fields
        opposed = (rule for rule in reversed(self.rules_of(ReasonRule)) if rule.approves != approved)
        return next((rule for rule in opposed if all(condition.field in seen for condition in rule.conditions)), None)

    @cached_property
    def surroundings(self) -> list[Condition]:
        """What "like you" means for the main reasons. It stands in for an anchor that needs no condition."""
        schema = self.shown.schema
        sampler = self.shown.explanations.sampler()
        found = []
        if sampler.joint:
            return []
        names = [reason.field for reason in self.reasons] or [suspect.field for suspect in self.shown.check_first]
        stated = schema.parts(map(schema.column, names))  # a derived field only follows them
        for field in (schema.fields[column] for column in stated):
            near = np.unique(sampler.pools[schema.column(field.name)])
            if self.shown.applicant.values[field.name] is None and field.has_order:
                found.append(Condition(field=field.name, blank="only"))
            elif field.kind == "ordered":
                found.append(Condition(field=field.name, levels=tuple(field.codes[int(level)] for level in near)))
            elif field.kind == "number":
                above = float(field.floor(near[0] - field.step)) if near[0] > field.minimum else None
                found.append(Condition(field=field.name, above=above, at_most=near[-1]))
        return found[: 1 if self.edits else 2]

    def rules_of(self, kind: type[R]) -> list[R]:
        """Those that are drawn on the charts. Nobody has stated a starter rule."""
        return [listed.rule for listed in self.inquiry.rules if listed.own and isinstance(listed.rule, kind)]

    def result_of(self, rule: Rule | None) -> TestedRule | None:
        """For the record as it is shown, or None for a rule that is not in the list.

        Any two records on the screen that break the rule are a conflict, even if its own test did not meet them.
        """
        listed = next((each for each in self.inquiry.rules if each.rule == rule), None)
        if listed is None:
            return None
        if listed.rule not in self._results:
            tested = self.edited.tested(listed)
            if tested.result is not RuleResult.CONFLICT and (pair := self._broken_on_screen(listed.rule)):
                tested = replace(tested, result=RuleResult.CONFLICT, why=pair)
            self._results[listed.rule] = tested
        return self._results[listed.rule]

    def on_file(self, tested: TestedRule) -> TestedRule:
        """The same rule's result without the edits. Every other page and paper gives this one."""
        return self.account.tested(next(listed for listed in self.inquiry.rules if listed.rule == tested.rule))

    def _broken_on_screen(self, rule: Rule) -> str:
        subject = self.shown.subject
        others = [replace(subject, point=subject.schema.derived(way.point(subject))) for way, _ in self.counterfactuals]
        if self.edits:
            others.append(self.inquiry.subject)
        pairs = (rule_test(rule).broken_by(self.shown.schema, rule, subject, other) for other in others)
        return next(filter(None, pairs), "")
