"""What has happened to one decision since it was made, over all of its cases."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from contest_core.cases.case import OPEN, Case, Reply, Round, Status
from contest_core.errors import ConflictError
from contest_core.judging.grounds import Claim
from contest_core.schema import Value
from contest_core.wording import Text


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
        if "upheld" in statuses:
            return cls.UPHELD
        return cls.UNDISPUTED


class IssuedReply(NamedTuple):
    """A reply that was issued, with its case and its round."""

    case: Case
    round: Round
    reply: Reply

    def corrections(self, answer: str) -> dict[str, Value]:
        """By field, the claimed values that got this answer."""
        if answer == "accepted" and self.reply.corrections is not None:
            return self.reply.corrections
        return self.case.corrections(self.round, answer)


@dataclass(frozen=True)
class History:
    #: The oldest first.
    cases: tuple[Case, ...] = ()

    def case(self, reference: str) -> Case | None:
        return next((case for case in self.cases if case.reference == reference), None)

    def having(self, changed: Case) -> "History":
        """With this case in the place of its other version."""
        by_reference = {case.reference: case for case in self.cases}
        if changed.reference in by_reference:
            by_reference[changed.reference] = changed
        return History(tuple(by_reference.values()))

    @property
    def standing(self) -> Standing:
        return Standing.of([case.status for case in self.cases])

    @property
    def answers(self) -> list[IssuedReply]:
        """Every reply, in the order of issue."""
        issued = [
            IssuedReply(case, round_, round_.reply) for case in self.cases for round_ in case.rounds if round_.reply
        ]
        return sorted(issued, key=lambda answer: (answer.reply.earlier_replies, answer.reply.on))

    @property
    def in_force(self) -> IssuedReply | None:
        """The latest reply, except that no reply can undo an overturn. It has replaced all others."""
        overturns = [answer for answer in self.answers if answer.reply.outcome == "overturned"]
        return next(reversed(overturns or self.answers), None)

    @property
    def answered(self) -> Case | None:
        """The case whose reply is in force, unless that reply is under appeal."""
        answer = self.in_force
        if answer and answer.case.reply:
            return answer.case
        return None

    @property
    def running(self) -> Case | None:
        """An open case: the applicant's own, before a review of the lender's."""
        still_open = [case for case in self.cases if case.is_open]
        asked_for = [case for case in still_open if case.occasion != "review"]
        return next(reversed(asked_for or still_open), None)

    @property
    def current(self) -> Case | None:
        """The case that gives the decision its standing."""
        if self.standing is Standing.DISPUTED:
            return self.running
        return self.answered

    @property
    def overturned_in(self) -> Case | None:
        return self.answered if self.standing is Standing.OVERTURNED else None

    @property
    def dispute(self) -> Case | None:
        """The applicant's own case, unless they withdrew it."""
        return next((case for case in reversed(self.cases) if not case.opened_by and case.status != "withdrawn"), None)

    @property
    def withdrawn(self) -> Case | None:
        """The latest of the applicant's own cases that they withdrew."""
        return next((case for case in reversed(self.cases) if not case.opened_by and case.status == "withdrawn"), None)

    @property
    def may_dispute(self) -> bool:
        """The lender's own review uses up no right, unless it has overturned the decision."""
        return not (self.overturned_in or self.dispute)

    def may_appeal(self, case: Case) -> bool:
        return case.may_appeal and not self.overturned_in

    def replaced_by(self, case: Case) -> IssuedReply | None:
        """The reply of another case that is in force, where this one has had a reply too."""
        answer = self.in_force
        if answer and answer.case.reference != case.reference and case.rounds[0].reply:
            return answer
        return None

    @property
    def needless(self) -> list[Case]:
        """The lender's own open reviews that an overturn has left with nothing to answer."""
        if not self.overturned_in:
            return []
        return [case for case in self.cases if case.is_open and case.occasion == "review" and not case.claims]

    @property
    def corrections(self) -> dict[str, Value]:
        """By field, the values that the lender has promised to put right.

        An appeal answers each point anew. Another case changes only what it answers itself.
        """
        answers = self.answers
        last_of_case = {answer.case.reference: answer for answer in answers}
        promised: dict[str, Value] = {}
        for answer in answers:
            if answer is last_of_case[answer.case.reference]:
                rejected = answer.corrections("rejected").items()
                promised = {field: value for field, value in promised.items() if (field, value) not in rejected}
                promised |= answer.corrections("accepted")
        return promised

    def has_promised(self, claim: Claim) -> bool:
        return claim.kind == "correction" and (claim.field, claim.value) in self.corrections.items()

    def taken_back_by(self, case: Case) -> list[str]:
        """The fields whose promised correction lapses with this case's next reply, as it has answered its claims."""
        rejected = case.corrections(case.round, "rejected").items()
        lapsing = {field for field, value in self.corrections.items() if (field, value) in rejected}
        others = History(tuple(other for other in self.cases if other.reference != case.reference))
        lapsing |= self.corrections.keys() - others.corrections.keys()
        return sorted(lapsing - case.corrections(case.round, "accepted").keys())

    def require_not_overturned(self) -> None:
        if final := self.overturned_in:
            raise ConflictError(Text("cases.overturned-already", reference=final.reference))

    def require_room_for(self, changed: Case) -> None:
        """Refuse a new or changed case that would undo an overturn, or whose reply overlooks another."""
        before = self.case(changed.reference)
        if before is None or len(changed.rounds) > len(before.rounds):
            self.require_not_overturned()
        elif (reply := changed.round.reply) and not before.round.reply:
            if reply.outcome == "upheld":
                self.require_not_overturned()
            if reply.earlier_replies != len(self.answers):
                raise ConflictError(Text("cases.answered-meanwhile"))
