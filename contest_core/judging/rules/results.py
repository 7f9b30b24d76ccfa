"""What the test of a rule can show."""

from enum import StrEnum
from typing import Literal, NamedTuple


class RuleResult(StrEnum):
    CONFLICT = "conflict"
    NO_CONFLICT = "no_conflict"
    #: The test found no conflict for lack of evidence, which does not show that the rule holds.
    UNSETTLED = "unsettled"


class Unbroken(NamedTuple):
    """A test that found no conflict, and how much that says."""

    result: Literal[RuleResult.NO_CONFLICT, RuleResult.UNSETTLED]
    why: str
