"""All that a ground's test may ask about one person."""

from enum import StrEnum
from functools import cached_property

import pydantic

from contest_core.evidence.multiplicity import Vote
from contest_core.evidence.other_models import OtherModels, PanelName
from contest_core.evidence.supposition import Supposition
from contest_core.explainers.explanations import Explanations
from contest_core.explainers.reasons import Reason, main_reasons
from contest_core.explainers.sampling import Neighbourhood
from contest_core.explainers.subject import Subject
from contest_core.grounds.claim import Claims, NumberedRule
from contest_core.models import Decider, Decision, Outcome
from contest_core.rules import ReasonRule, Rule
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


class Void(StrEnum):
    """Why what other models say about this person is no evidence."""

    RULED = "ruled"
    MEMORISED = "memorised"
    MISMATCH = "mismatch"
    UNLIKE = "unlike"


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
    #: The reasons that the lender's own files give.
    own_reasons: tuple[str, ...]
    starter_rules: tuple[Rule, ...]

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

    def void(self, panel: PanelName) -> Void | None:
        """Why the rivals' vote, or the retrained models' word on evidence, counts for nothing here."""
        still_ruled = bool(self.claimed.corrected.after.rules if self.claims.corrections else self.decision.rules)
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
    def claimed(self) -> Supposition:
        return Supposition(self.others, self.subject, self.claims.corrections, self.claims.evidence)

    @cached_property
    def vote(self) -> Vote:
        """On the record, which only verified corrections replace."""
        return self.claimed.vote if self.proven else self.others.vote(self.subject.point, self.decision)
