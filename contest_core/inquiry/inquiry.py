"""The one path from an applicant to a verdict. Pages, commands and the Python interface all take it."""

from dataclasses import dataclass, field
from functools import cached_property

from contest_core.advice.checking import Suspect, check_first
from contest_core.errors import InputError
from contest_core.explainers.anchors import with_alibi
from contest_core.explainers.counterfactual import rooms_within
from contest_core.explainers.explanations import Explanations
from contest_core.explainers.options import Options
from contest_core.explainers.subject import Subject
from contest_core.grounds import Claims
from contest_core.grounds.hearing import Hearing, Standards
from contest_core.grounds.judging import judge
from contest_core.inquiry.alternatives import Alternatives
from contest_core.schema import Applicant, Schema
from contest_core.verdict import Verdict
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment


@dataclass(eq=False)
class Inquiry(Hearing):
    deployment: Deployment
    settings: Standards
    applicant: Applicant
    claims: Claims
    options: Options
    #: The schema whose labels the sentences use, if not the data set's own.
    labels: Schema | None = None
    recorded: bool | None = field(kw_only=True)
    proven: bool = field(default=False, kw_only=True)
    own_reasons: tuple[str, ...] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        if missing := [name for name in self.deployment.fields if name not in self.applicant.values]:
            raise InputError(*(Text("inquiry.needs-value", field=name) for name in missing))
        if self.options.anchors == "alibi":
            with_alibi.require()
        self.schema, self.others = self.labels or self.deployment.schema, self.deployment.others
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

    @cached_property
    def memorised(self) -> bool:  # type: ignore[override]
        return self.deployment.learned_from(self.applicant)

    @property
    def unseen(self) -> list[str]:
        """The model's fields whose value here is unlike any in training."""
        space, point = self.subject.space, self.subject.point
        return [self.schema.names[column] for column in self.subject.columns if space.is_unseen(column, point[column])]

    @cached_property
    def alternatives(self) -> Alternatives:
        return Alternatives(self.subject, self.deployment, self.claims.rules, self.options)

    @cached_property
    def check_first(self) -> list[Suspect]:
        return [] if self.decision.approved else check_first(self.subject, self.deployment.often_wrong())

    @cached_property
    def verdict(self) -> Verdict:
        return judge(self)
