"""One person's explanations, each worked out when first asked for."""

import zlib
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from contest_core.explainers import anchors, lime, sampling
from contest_core.explainers.counterfactual import Search
from contest_core.explainers.curve import sweep
from contest_core.explainers.reasons import Reasons, main_reasons
from contest_core.explainers.subject import Subject
from contest_core.inquiry.request import Options
from contest_core.rules import Continuity, Monotonicity, ReasonRule, Rule
from contest_core.rules.continuity import ContinuityCheck, check_continuity
from contest_core.rules.monotonicity import MonotonicityCheck, check_monotonicity
from contest_core.rules.reason import ReasonCheck, check_reason, may_conflict
from contest_core.verdict.conflicts import Check

#: The most entries in which a near twin differs. Limits on advice do not apply to it.
TWIN_CHANGES = 3


@dataclass(eq=False)
class Explanations:
    subject: Subject
    options: Options
    #: The stability of LIME's signs is for reading, and no conflict depends on it.
    check_stability: bool = True
    #: Withhold counts that could give away another person's record.
    discreet: bool = False
    #: Test rules without sampling, so without LIME and anchors. It can miss a conflict.
    exact_only: bool = False
    #: The nearest counterfactual of all with `TWIN_CHANGES`, if that was searched for already.
    nearest: Search | None = None
    _conflicts: dict[Rule, Check | None] = field(default_factory=dict)
    _twins: dict[Continuity, ContinuityCheck] = field(default_factory=dict)

    def rng(self, purpose: str) -> np.random.Generator:
        """A stream for each purpose, so that no result depends on what was asked before."""
        return np.random.default_rng([self.options.seed, zlib.crc32(purpose.encode())])

    def nearby(self) -> sampling.Sampler:
        return sampling.local(self.subject.space, self.subject.point, self.options.neighbourhood)

    def sampler(self) -> sampling.Sampler:
        return self.nearby() if self.options.sampler == "local" else sampling.population(self.subject.space)

    @cached_property
    def reasons(self) -> Reasons:
        return main_reasons(self.subject, self.rng("reasons"))

    @cached_property
    def surrogate(self) -> lime.Surrogate:
        rng = self.rng("lime")
        return lime.explain(self.subject, self.options.neighbourhood, rng, check_stability=self.check_stability)

    @cached_property
    def anchor(self) -> anchors.Anchor:
        return anchors.find_anchor(self.subject, self.sampler(), self.rng("anchor"), engine=self.options.anchors)

    @cached_property
    def anchor_steps(self) -> list[tuple[anchors.Agreement, float]]:
        return anchors.build_up(self.subject, self.anchor, self.sampler(), self.rng("anchor steps"))

    def continuity(self, rule: Continuity) -> ContinuityCheck:
        if rule not in self._twins:
            self._twins[rule] = check_continuity(self.subject, rule, TWIN_CHANGES, self.nearest)
        return self._twins[rule]

    def monotonicity(self, rule: Monotonicity) -> MonotonicityCheck:
        column = self.subject.schema.column(rule.field)
        if column not in self.subject.columns or np.isnan(self.subject.point[column]):
            return MonotonicityCheck(rule)
        curve = sweep(self.subject, rule.field, self.options.neighbourhood)
        return check_monotonicity(rule, curve, None if self.exact_only else self.surrogate, self.options.threshold)

    def reason(self, rule: ReasonRule) -> ReasonCheck:
        check = check_reason(self.subject, rule, self.anchor, self.nearby(), self.rng("reason"))
        return replace(check, counts=None) if self.discreet and check.counts and check.counts.single_out else check

    def conflict(self, rule: Rule) -> Check | None:
        """The rule's check, if it found a conflict."""
        if rule not in self._conflicts:
            self._conflicts[rule] = self._conflict(rule)
        return self._conflicts[rule]

    def _conflict(self, rule: Rule) -> Check | None:
        check: Check | None
        if isinstance(rule, Continuity):
            check = self.continuity(rule)
        elif isinstance(rule, Monotonicity):
            check = self.monotonicity(rule)
        else:
            worth_it = not self.exact_only and may_conflict(self.subject, rule, self.nearby())
            check = self.reason(rule) if worth_it else None
        return check if check and check.conflict else None
