"""What has happened to one decision since it was made, over all of its cases."""

from dataclasses import dataclass
from enum import StrEnum

from contest_core.cases.case import Case


class Standing(StrEnum):
    #: No case is open, and none was answered.
    UNDISPUTED = "undisputed"
    DISPUTED = "disputed"
    UPHELD = "upheld"
    #: Final: no later case can be opened, or can undo it.
    OVERTURNED = "overturned"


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
        if self.answered and self.answered.status == "overturned":
            return Standing.OVERTURNED
        if self.running:
            return Standing.DISPUTED
        return Standing.UPHELD if self.answered else Standing.UNDISPUTED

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
