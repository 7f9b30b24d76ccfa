"""What has happened to one decision since it was made, over all of its cases."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from contest_core.cases.case import OPEN, Case, Status


class Standing(StrEnum):
    #: No case is open, and none was answered.
    UNDISPUTED = "undisputed"
    DISPUTED = "disputed"
    UPHELD = "upheld"
    #: Final: no later case can be opened, or can undo it.
    OVERTURNED = "overturned"

    @classmethod
    def of(cls, statuses: Collection[Status]) -> "Standing":
        """From the status of each case about the decision."""
        if "overturned" in statuses:
            return cls.OVERTURNED
        if any(status in OPEN for status in statuses):
            return cls.DISPUTED
        return cls.UPHELD if "upheld" in statuses else cls.UNDISPUTED


@dataclass(frozen=True)
class History:
    #: The oldest first.
    cases: tuple[Case, ...] = ()

    @property
    def running(self) -> Case | None:
        return next((case for case in reversed(self.cases) if case.is_open), None)

    @property
    def answered(self) -> Case | None:
        """The case whose reply is in force: the first overturn, or else the latest reply."""
        replied = [case for case in self.cases if case.reply]
        overturned = [case for case in replied if case.status == "overturned"]
        if overturned:
            return overturned[0]
        return replied[-1] if replied else None

    @property
    def standing(self) -> Standing:
        return Standing.of([case.status for case in self.cases])

    @property
    def current(self) -> Case | None:
        """The case that gives the decision its standing."""
        if self.standing is Standing.DISPUTED:
            return self.running
        return self.answered

    @property
    def may_dispute(self) -> bool:
        """The lender's own review uses up no right, unless it has overturned the decision."""
        if self.standing is Standing.OVERTURNED:
            return False
        return not any(not case.opened_by and case.status != "withdrawn" for case in self.cases)
