"""A class as it is stored. A field may be added with a default; any other change needs a new format."""

from typing import Literal

from contest_core.cases.attachments import Upload
from contest_core.desk import Actor
from contest_core.desk.decisions import Decided
from contest_core.schema import Frozen, Value

Kind = Literal["wrong_entry", "evidence", "split_vote", "no_ground"]
KINDS: dict[Kind, str] = {
    "wrong_entry": "A wrong entry",
    "evidence": "Unseen evidence",
    "split_vote": "A split vote",
    "no_ground": "No ground",
}


class Brief(Frozen):
    """One applicant's case, and what only they know about it."""

    kind: Kind
    #: The past borrower behind it, and how their loan ended.
    row: int
    repaid: bool
    decided: Decided
    #: The true values that the applicant can prove, and the same in words.
    provable: dict[str, Value] = {}
    proof: str = ""

    @property
    def document(self) -> Upload | None:
        text = f"A demo document, made for a class. It proves: {self.proof}.\n"
        return Upload("demo-proof.txt", text.encode()) if self.proof else None


class Seat(Frozen):
    #: Random, and new in each round. An applicant's cases and draft are filed under it.
    key: str
    #: The digest of the student's browser secret.
    holder: str
    nickname: str
    #: An officer has none.
    brief: Brief | None = None
    #: For an applicant, the key of their officer.
    officer: str = ""

    @property
    def actor(self) -> Actor:
        if self.brief:
            return Actor("applicant", self.key, self.nickname)
        return Actor("officer", f"({self.nickname})", self.nickname)


class Class(Frozen):
    format: Literal[1] = 1
    code: str
    title: str
    #: The digest of the teacher's browser secret.
    teacher: str
    round: int = 1
    #: How many briefs were dealt, in all rounds.
    dealt: int = 0
    revealed: bool = False
    seats: tuple[Seat, ...] = ()
    #: Applicants who were taken out after filing. Their disputes still count.
    left: tuple[Seat, ...] = ()

    @property
    def applicants(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.brief]

    @property
    def officers(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.brief]

    @property
    def disputants(self) -> list[Seat]:
        return [*self.applicants, *self.left]

    @property
    def teachers_seat(self) -> Seat:
        """The teacher is the officer for any case that no student can hear."""
        return Seat(key="teacher", holder=self.teacher, nickname="The teacher")

    @property
    def reviewers(self) -> dict[str, Seat]:
        """By the username that a case is assigned to."""
        return {seat.actor.id: seat for seat in (*self.officers, self.teachers_seat)}

    def officer_of(self, applicant: Seat) -> Seat | None:
        return next((seat for seat in self.seats if seat.key == applicant.officer), None)

    def applicants_of(self, officer: Seat) -> list[Seat]:
        return [seat for seat in self.seats if seat.officer == officer.key]

    def name_of(self, username: str) -> str:
        return seat.nickname if (seat := self.reviewers.get(username)) else ""

    def held_by(self, holder: str) -> Seat | None:
        return next((seat for seat in self.seats if seat.holder == holder), None)

    def changed(self, **changes: object) -> "Class":
        return self.model_copy(update=changes)
