"""The four rungs. Only the top two are grounds to overturn a decision."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, Literal

from contest_core.intervals import Share
from contest_core.schema import Frozen

Ground = Literal["continuity", "monotonicity", "reason", "multiplicity", "correction", "overruling"]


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
        return self in (Rung.EPISTEMIC, Rung.NORMATIVE)


class Finding(Frozen):
    ground: Ground
    level: Rung
    #: True while it rests on a claim that nobody has verified.
    conditional: bool = False
    #: True if it does not hold once all of the person's claims are proven.
    falls: bool = False
    summary: str
    assumption: str
    numbers: dict[str, Any]
    #: Of the test applicants with the same decision, those who get this finding too.
    shared_by: Share | None = None


class Verdict(Frozen):
    #: The model's decision. The lender's is `refused`.
    approved: bool
    #: Set when the lender's recorded decision is not the model's.
    mismatch: bool = False
    #: The strongest first.
    findings: tuple[Finding, ...]
    #: Set when many rivals dissent, but too few for a rung.
    close_call: str = ""
    #: What was weighed and raises no level.
    notes: tuple[str, ...] = ()
    #: The checks that could not be run.
    missing: tuple[str, ...] = ()
    #: Set when a blank is a main reason for the refusal: a sentence that says so, and the values that would help.
    lacking: tuple[str, str] | None = None

    @property
    def refused(self) -> bool:
        return self.approved == self.mismatch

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
