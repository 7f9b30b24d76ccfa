"""The one path from an applicant to a verdict. Pages, commands and the Python interface all take it."""

from dataclasses import dataclass, field
from functools import cached_property

from contest_core.errors import InputError
from contest_core.evidence.blanks import lacks
from contest_core.evidence.corrections import Corrected
from contest_core.evidence.multiplicity import Vote
from contest_core.evidence.overruling import Measured
from contest_core.explainers.anchors import with_alibi
from contest_core.explainers.counterfactual import rooms_within
from contest_core.explainers.subject import Subject
from contest_core.inquiry import judging
from contest_core.inquiry.alternatives import Alternatives
from contest_core.inquiry.explanations import Explanations
from contest_core.inquiry.request import Claims, Options
from contest_core.inquiry.supposition import Supposition
from contest_core.models import Decision, DecisionModel
from contest_core.rules import Rule
from contest_core.schema import Applicant, Schema
from contest_core.verdict import Finding, Verdict, grounds
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.failures import try_or_none
from contest_core.workspace.settings import Settings


@dataclass(eq=False)
class Inquiry:
    deployment: Deployment
    settings: Settings
    applicant: Applicant
    claims: Claims
    options: Options
    #: The schema whose labels the sentences use, if not the data set's own.
    labels: Schema | None = None
    #: Whether the lender approved. None says that no real decision is at stake, only what the model would do.
    recorded: bool | None = field(kw_only=True)

    def __post_init__(self) -> None:
        if missing := [name for name in self.deployment.fields if name not in self.applicant.values]:
            raise InputError(*(f"{name}: this model needs a value." for name in missing))
        if self.options.anchors == "alibi":
            with_alibi.require()
        rooms_within(self.subject, self.options.limits)  # refuses contradictory limits

    @property
    def schema(self) -> Schema:
        return self.labels or self.deployment.schema

    @cached_property
    def subject(self) -> Subject:
        model = DecisionModel(self.deployment.model, self.options.threshold)
        return Subject(model, self.deployment.space, self.schema.encode(self.applicant.values))

    @property
    def decision(self) -> Decision:
        """The model's."""
        return self.subject.decision

    @property
    def approved(self) -> bool:
        """The lender's decision, which is the one that can be overturned."""
        return self.decision.approved if self.recorded is None else self.recorded

    @property
    def mismatch(self) -> bool:
        return self.approved != self.decision.approved

    @cached_property
    def memorised(self) -> bool:
        return self.deployment.memorised(self.subject.point)

    @property
    def unseen(self) -> list[str]:
        """The model's fields whose value here is unlike any in training."""
        space, point = self.subject.space, self.subject.point
        return [self.schema.names[column] for column in self.subject.columns if space.is_unseen(column, point[column])]

    @cached_property
    def explanations(self) -> Explanations:
        """Whatever is found about a real decision can reach its applicant, who must learn nothing of anyone else."""
        return Explanations(self.subject, self.options, discreet=self.recorded is not None)

    @cached_property
    def alternatives(self) -> Alternatives:
        return Alternatives(self.subject, self.deployment, self.claims.rules, self.options)

    @cached_property
    def claimed(self) -> Supposition:
        return Supposition(self.deployment, self.subject, self.claims.corrections, self.claims.evidence)

    @property
    def corrected(self) -> Corrected:
        return self.claimed.corrected

    @cached_property
    def vote(self) -> Vote:
        """On the record, which only verified corrections replace."""
        if self.claims.proven:
            return self.claimed.vote
        return self.deployment.vote(self.subject.point, self.decision)

    @property
    def measured(self) -> Measured | None:
        return self.claimed.measured

    @property
    def retrained_unlike(self) -> str:
        why = self.deployment.unlike("retrained", self.options.threshold)
        return why and f"The retrained models are not like the lender's, so they cannot weigh your evidence. {why}"

    @property
    def close_call(self) -> str:
        settled = self.memorised or self.mismatch or (self.claims.proven and self.corrected.flips)
        return "" if settled or self.vote.unlike else grounds.close_call(self.vote, self.settings.dissent)

    @cached_property
    def verdict(self) -> Verdict:
        return self.judge().model_copy(update={"lacking": self.lacking})

    @cached_property
    def lacking(self) -> tuple[str, str] | None:
        """That a blank is a main reason for the refusal, and what would get the loan; until the person fills it in."""
        blank = {name for name in self.deployment.fields if self.applicant.values[name] is None}
        if self.approved or self.mismatch or not blank - self.claims.corrections.keys():
            return None
        found = try_or_none("The blanks", lambda: list(lacks(self.subject, self.explanations.reasons))) or []
        return grounds.lacking(self.schema, [lack for lack in found if lack.field not in self.claims.corrections])

    def judge(self, *, count_peers: bool = True) -> Verdict:
        self.claims.require_one_value_each(self.schema)
        return judging.judge(self, count_peers)

    def rule_finding(self, rule: Rule) -> Finding | None:
        return judging.first_finding(self, judging.conflict(self, rule))

    def vote_finding(self) -> Finding | None:
        return judging.first_finding(self, judging.second_opinions(self))

    def evidence_finding(self) -> Finding | None:
        return judging.first_finding(self, judging.measured_evidence(self))

    @property
    def judged_basis(self) -> Decision:
        """The score that other evidence has to move."""
        return self.decision if self.corrected.flips else self.corrected.after
