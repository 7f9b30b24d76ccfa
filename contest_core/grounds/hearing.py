"""All that a ground's test may ask about one person."""

from functools import cached_property

import pydantic

from contest_core.evidence.multiplicity import Vote
from contest_core.evidence.other_models import OtherModels
from contest_core.evidence.supposition import Supposition
from contest_core.explainers.explanations import Explanations
from contest_core.explainers.sampling import Neighbourhood
from contest_core.explainers.subject import Subject
from contest_core.grounds.claim import Claims
from contest_core.models import Decision
from contest_core.rules import ReasonRule
from contest_core.schema import Applicant, Frozen, Schema


class DissentLevels(Frozen):
    """What the lower end of the 95% interval of dissent must reach."""

    overturn: float = pydantic.Field(default=0.5, ge=0, le=1)
    close_call: float = pydantic.Field(default=0.2, ge=0, le=1)


class Standards(Frozen):
    """The lender's choices that bear on a verdict. A case keeps those of the day on which it was filed."""

    dissent: DissentLevels = DissentLevels()
    neighbourhood: Neighbourhood = Neighbourhood()
    #: Reason rules that the lender has adopted as its own policy.
    adopted_rules: tuple[ReasonRule, ...] = ()


class Hearing:
    """`Inquiry` supplies these from a workspace."""

    schema: Schema
    applicant: Applicant
    subject: Subject
    claims: Claims
    settings: Standards
    explanations: Explanations
    others: OtherModels
    #: Whether this record is a training row.
    memorised: bool
    #: Whether the lender approved. None says that no real decision is at stake, only what the model would do.
    recorded: bool | None
    #: Set in an officer's review, which hears accepted claims only.
    proven: bool

    @property
    def decision(self) -> Decision:
        """The model's."""
        return self.subject.decision

    @property
    def approved(self) -> bool:
        """The lender's decision, which is the one that can be overturned."""
        return self.decision.approved if self.recorded is None else self.recorded

    @property
    def pending(self) -> bool:
        return self.decision.referred and self.recorded is None

    @property
    def mismatch(self) -> bool:
        return self.decision.contradicts(self.approved)

    @cached_property
    def claimed(self) -> Supposition:
        return Supposition(self.others, self.subject, self.claims.corrections, self.claims.evidence)

    @cached_property
    def vote(self) -> Vote:
        """On the record, which only verified corrections replace."""
        return self.claimed.vote if self.proven else self.others.vote(self.subject.point, self.decision)
