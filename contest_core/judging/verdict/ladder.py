"""The four rungs. Only the top two are grounds to overturn a decision."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, Literal

import pydantic

from contest_core.intervals import Share
from contest_core.models import Decider, Outcome
from contest_core.schema import Frozen, Worded


class Rung(StrEnum):
    NONE = "none"
    SOMEWHERE_INACCURATE = "somewhere_inaccurate"
    SOMEWHERE_CONTESTABLE = "somewhere_contestable"
    EPISTEMIC = "epistemic"
    NORMATIVE = "normative"

    @property
    def height(self) -> int:
        return list(Rung).index(self)

    @property
    def overturns(self) -> bool:
        return self in OVERTURNING_RUNGS


OVERTURNING_RUNGS = (Rung.NORMATIVE, Rung.EPISTEMIC)
WEAK_RUNGS = (Rung.SOMEWHERE_CONTESTABLE, Rung.SOMEWHERE_INACCURATE)


class Force(StrEnum):
    """What a finding does for the person."""

    GROUND = "ground"
    IF_PROVEN = "if-proven"
    FALLS = "falls"
    #: It rests on a rule, and cannot overturn.
    WEAK = "weak"
    #: These three are for a person who was approved. A finding against a referral supports whoever then approved.
    FOR_APPROVAL = "for-approval"
    AGAINST_APPROVAL = "against-approval"
    FAULT = "fault"


GroundName = Literal["overruling", "correction", "multiplicity", "continuity", "reason", "monotonicity"]


class Finding(Frozen):
    ground: GroundName
    level: Rung
    #: True while it rests on a claim that nobody has verified.
    conditional: bool = False
    #: True if it does not hold once all of the person's claims are proven.
    falls: bool = False
    summary: Worded
    assumption: Worded
    #: The ground's own figures, for `assess --json`.
    numbers: dict[str, object]
    #: Of the test applicants with the same decision, those who get this finding too.
    shared_by: Share | None = None


class Verdict(Frozen):
    #: The model's decision, and the lender's.
    approved: bool
    refused: bool
    #: Whether the score left it to a person, and whether a policy rule refuses the record.
    referred: bool = False
    ruled: bool = False
    #: Referred, and no person has decided yet. That counts as `refused` wherever only approval matters.
    pending: bool = False
    #: The strongest first.
    findings: tuple[Finding, ...]
    #: Set when many rivals dissent, but too few for a rung.
    close_call: Worded = ""
    #: What was weighed and raises no level.
    notes: tuple[Worded, ...] = ()
    #: The checks that could not be run.
    missing: tuple[Worded, ...] = ()
    #: Set when a blank is a main reason for the refusal: a sentence that says so, and the values that would help.
    lacking: tuple[Worded, Worded] | None = None

    @pydantic.model_validator(mode="before")
    @classmethod
    def _from_format_2(cls, data: Any) -> Any:
        if "refused" in data:
            return data
        rest = {name: value for name, value in data.items() if name != "mismatch"}
        return rest | {"refused": data["approved"] == data.get("mismatch", False)}

    @property
    def mismatch(self) -> bool:
        return self.approved == self.refused and not self.referred

    @property
    def outcome(self) -> Outcome:
        if self.pending:
            return Outcome.REFERRED
        return Outcome.REFUSED if self.refused else Outcome.APPROVED

    @property
    def decider(self) -> Decider:
        if self.referred:
            return Decider.PERSON
        if self.mismatch:
            return Decider.LENDER
        return Decider.RULE if self.ruled else Decider.SCORE

    def force_of(self, finding: Finding) -> Force:
        if not self.refused:
            if finding.level.overturns:
                against_referral = self.referred and not finding.numbers.get("adopted")
                return Force.FOR_APPROVAL if against_referral else Force.AGAINST_APPROVAL
            return Force.FAULT
        if not finding.level.overturns:
            return Force.WEAK
        if finding.falls:
            return Force.FALLS
        if finding.conditional:
            return Force.IF_PROVEN
        return Force.GROUND

    @property
    def strong_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level.overturns]

    @property
    def strength(self) -> int:
        """From 0 to 6, for ordering the queue."""
        now = self.level.overturns
        proven = self.if_proven.overturns
        reached = [True, self.findings, self.close_call, now, proven, now and proven, self.mismatch]
        if self.refused or self.mismatch:
            return max(rank for rank, met in enumerate(reached) if met)
        return 0

    @property
    def level(self) -> Rung:
        return _highest(finding for finding in self.findings if not finding.conditional)

    @property
    def if_proven(self) -> Rung:
        """The level once every claim is proven. A correction can lower it."""
        return _highest(finding for finding in self.findings if not finding.falls)


def _highest(findings: Iterable[Finding]) -> Rung:
    return max((finding.level for finding in findings), key=lambda rung: rung.height, default=Rung.NONE)


def strongest_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda f: (not f.level.overturns, f.falls, -f.level.height, f.conditional)))
