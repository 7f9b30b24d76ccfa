"""The parts of an account. Each has a state that takes one of a few named values, and the words that go with it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from contest_core.advice.advice import Advice, AdviceKind
from contest_core.judging.grounds.inquiry import Void
from contest_core.judging.rules import Rule, RuleResult
from contest_core.judging.verdict import Finding


@dataclass(frozen=True)
class TestedRule:
    #: Its place in the person's list of rules, from 1.
    number: int
    rule: Rule
    #: False for a starter rule that the person has not adopted.
    own: bool
    result: RuleResult
    #: The records that break it; or else how much it says that none was found.
    why: str
    finding: Finding | None = None


#: The grounds that can overturn a decision, in the order in which a person meets them.
Overturning = Literal["correction", "overruling", "multiplicity"]


class GroundStatus(StrEnum):
    FOUND = "found"
    IF_PROVEN = "if_proven"
    #: It holds for some of the claims, and not for all together.
    FALLS = "falls"
    CLOSE_CALL = "close_call"
    NOT_FOUND = "not_found"
    #: The person has given nothing to test.
    NOT_CLAIMED = "not_claimed"
    #: An officer has rejected all that they gave.
    REJECTED = "rejected"
    #: Only a person can weigh it.
    FOR_OFFICER = "for_officer"
    #: No model can give evidence on it here.
    VOID = "void"
    #: Its test broke.
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class TestedGround:
    """One of the three that can overturn a decision."""

    name: Overturning
    status: GroundStatus
    finding: Finding | None = None
    void: Void | None = None


class AdviceStatus(StrEnum):
    NOT_NEEDED = "not_needed"
    FOUND = "found"
    #: Only by changing more entries at once than the limit allows.
    WITH_MORE_CHANGES = "with_more_changes"
    #: Only by giving a value that the record lacks, perhaps with other changes.
    IF_FILLED = "if_filled"
    #: Nothing was found, but the lender has not said which entries can change.
    UNCONFIRMED = "unconfirmed"
    #: It is proven that nothing open to the person gets the loan.
    NONE_EXISTS = "none_exists"
    #: A search stopped, so some advice may exist.
    UNSETTLED = "unsettled"


@dataclass(frozen=True)
class Counsel:
    status: AdviceStatus
    #: The one to lead with comes first.
    options: tuple[tuple[AdviceKind, Advice], ...] = ()
