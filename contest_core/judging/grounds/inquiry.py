"""All that a ground's test may ask about one person. Pages, commands and the Python interface all start here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from contest_core.advice.checking import Suspect, check_first
from contest_core.errors import InputError
from contest_core.explainers.anchors import with_alibi
from contest_core.explainers.counterfactual import rooms_within
from contest_core.explainers.explanations import Explanations
from contest_core.explainers.options import Options
from contest_core.explainers.reasons import Reason, main_reasons
from contest_core.explainers.subject import Subject
from contest_core.judging.alternatives import Alternatives
from contest_core.judging.deployed import Deployed
from contest_core.judging.evidence.corrections import with_values
from contest_core.judging.evidence.multiplicity import Vote
from contest_core.judging.evidence.other_models import PanelName
from contest_core.judging.evidence.supposition import Supposition
from contest_core.judging.grounds.claim import Claims, NumberedRule
from contest_core.judging.grounds.standards import Standards
from contest_core.models import Decider, Decision, Outcome
from contest_core.schema import Applicant, Schema, Value
from contest_core.wording import Text


class Void(StrEnum):
    """Why what other models say about this person is no evidence."""

    RULED = "ruled"
    MEMORISED = "memorised"
    MISMATCH = "mismatch"
    UNLIKE = "unlike"


@dataclass(eq=False)
class Inquiry:
    """One record with its claims, before one deployed model."""

    deployment: Deployed
    settings: Standards
    applicant: Applicant
    claims: Claims
    options: Options
    #: The schema whose labels the sentences use, if not the data set's own.
    labels: Schema | None = None
    #: Whether the lender approved. None says that no real decision is at stake, only what the model would do.
    recorded: bool | None = field(kw_only=True)
    #: Set where every claim has been accepted, as in an officer's review.
    proven: bool = field(default=False, kw_only=True)
    #: The reasons that the lender's own files give.
    own_reasons: tuple[str, ...] = field(default=(), kw_only=True)

    #: An applicant sees a starter rule's result only once they adopt it. It shapes their advice all the same.
    tests_starters: bool = field(default=True, kw_only=True)

    def __post_init__(self) -> None:
        if missing := [name for name in self.deployment.fields if name not in self.applicant.values]:
            raise InputError(*(Text("inquiry.needs-value", field=name) for name in missing))
        if self.options.anchors == "alibi":
            with_alibi.require()
        self.schema = self.labels or self.deployment.schema
        self.others = self.deployment.others
        if self.schema.formulas:
            self.applicant = self.applicant.changed(self.schema.completed(self.applicant.values))
        model = self.others.deciding(self.options.threshold)
        self.subject = Subject(model, self.deployment.space, self.schema.encode(self.applicant.values))
        rooms_within(self.subject, self.options.limits)  # refuses contradictory limits
        self.starter_rules = self.deployment.starter_rules
        self.explanations = Explanations(self.subject, self.options, real_decision=self.recorded is not None)

    def learn_from(self, other: "Inquiry") -> None:
        """Take over what was worked out for the same record, since no claim changes an explanation."""
        if (self.deployment, self.applicant, self.options) == (other.deployment, other.applicant, other.options):
            self.explanations = other.explanations
            if self.claims.rules == other.claims.rules:
                self.alternatives = other.alternatives

    def require_computable(self, changes: Mapping[str, Value]) -> None:
        """A division by 0 is blank, and a blank slips past a rule. That would pass for a ground, and be none."""
        zeros = {name: value for name, value in changes.items() if value == 0 and name in self.deployment.fields}
        if not zeros:
            return
        others = {name: value for name, value in changes.items() if name not in zeros}
        before = with_values(self.schema, self.subject.point, others)
        if self.subject.model.loses_sight(before, with_values(self.schema, before, zeros)):
            divisor = max(zeros, key=lambda name: self.schema.column(name) in self.subject.model.divisors)
            raise InputError(Text("inquiry.divides-by-zero", field=divisor))

    @cached_property
    def memorised(self) -> bool:
        """Whether this record is a training row."""
        return self.deployment.learned_from(self.applicant)

    @property
    def unseen(self) -> list[str]:
        """The model's fields whose value here is unlike any in training."""
        space = self.subject.space
        point = self.subject.point
        return [self.schema.names[column] for column in self.subject.columns if space.is_unseen(column, point[column])]

    @cached_property
    def alternatives(self) -> Alternatives:
        return Alternatives(self.subject, self.deployment, self.claims.rules, self.options)

    @cached_property
    def check_first(self) -> list[Suspect]:
        return [] if self.decision.approved else check_first(self.subject, self.deployment.often_wrong())

    @property
    def decision(self) -> Decision:
        """The model's."""
        return self.subject.decision

    @property
    def outcome(self) -> Outcome:
        """The lender's, which is the one that can be overturned."""
        return self.decision.final_outcome(self.recorded)

    @property
    def decider(self) -> Decider:
        return self.decision.decider(self.recorded)

    @property
    def approved(self) -> bool:
        return self.outcome is Outcome.APPROVED

    @property
    def pending(self) -> bool:
        return self.outcome is Outcome.REFERRED

    @property
    def mismatch(self) -> bool:
        return self.decider is Decider.LENDER

    @property
    def main_reasons(self) -> tuple[Reason, ...]:
        return main_reasons(self.explanations.reasons.effects, self.decision, len(self.own_reasons))

    @property
    def rules(self) -> list[NumberedRule]:
        return self.claims.numbered_rules(self.starter_rules)

    @property
    def rules_to_test(self) -> list[NumberedRule]:
        return [listed for listed in self.rules if listed.own or self.tests_starters]

    def void(self, panel: PanelName) -> Void | None:
        """Why the rivals' vote, or the retrained models' word on evidence, counts for nothing here."""
        still_ruled = bool(self.if_true.corrected.after.rules if self.claims.corrections else self.decision.rules)
        if still_ruled and (panel == "retrained" or self.proven or self.decision.rules):
            return Void.RULED
        if self.memorised:
            return Void.MEMORISED
        if self.mismatch:
            return Void.MISMATCH
        if self.others.unlike(panel, self.decision.threshold):
            return Void.UNLIKE
        return None

    @cached_property
    def if_true(self) -> Supposition:
        """What follows if all corrections and evidence are true."""
        return Supposition(self.others, self.subject, self.claims.corrections, self.claims.evidence)

    @cached_property
    def vote(self) -> Vote:
        """On the record, which only verified corrections replace."""
        return self.if_true.vote if self.proven else self.others.vote(self.subject.point, self.decision)
