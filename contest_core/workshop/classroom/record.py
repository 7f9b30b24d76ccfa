"""A class as it is stored. A field may be added with a default; any other change needs a new format."""

from typing import Literal, get_args

import pydantic

from contest_core.cases.attachments import Upload
from contest_core.datasets import built_in
from contest_core.desk import Actor
from contest_core.desk.decisions.stored_decisions import Decided
from contest_core.judging.verdict import phrases
from contest_core.schema import Frozen, Value
from contest_core.wording import Text

Kind = Literal["wrong_entry", "evidence", "split_vote", "no_ground"]
KINDS: tuple[Kind, ...] = get_args(Kind)
_TEACHERS_KEY = "teacher"


class Brief(Frozen):
    """One applicant's case, and what only they know about it."""

    kind: Kind
    #: The past borrower behind it, and how their loan ended.
    row: int
    repaid: bool
    decided: Decided
    #: The true values that the applicant can prove.
    provable: dict[str, Value] = {}
    #: Only earlier classes stored these in words. Their attached documents are known by that very text.
    stored_proof: str = pydantic.Field(default="", alias="proof")

    @property
    def proof(self) -> str:
        if self.stored_proof or not self.provable:
            return self.stored_proof
        return phrases.values(built_in().schema, self.provable)

    @property
    def document(self) -> Upload | None:
        text = Text("classroom.document", proof=self.proof)
        return Upload("demo-proof.txt", text.encode()) if self.provable else None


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
    #: Seated after the reveal. They learn their borrower's ending only once their dispute is decided.
    late: bool = False

    @property
    def is_teachers(self) -> bool:
        return self.key == _TEACHERS_KEY

    @property
    def name(self) -> str:
        return Text("classroom.the-teacher") if self.is_teachers else self.nickname

    @property
    def actor(self) -> Actor:
        if self.brief:
            return Actor("applicant", self.key, self.nickname)
        return Actor("officer", f"({self.nickname})", self.name)


class Class(Frozen):
    format: Literal[1] = 1
    code: str
    #: Empty if the teacher gave none.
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
    def name(self) -> str:
        return self.title or Text("classroom.untitled", code=self.code)

    @property
    def applicants(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.brief]

    @property
    def officers(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.brief]

    @property
    def spare_officers(self) -> list[Seat]:
        return [seat for seat in self.officers if not self.applicants_of(seat)]

    @property
    def disputants(self) -> list[Seat]:
        return [*self.applicants, *self.left]

    @property
    def teachers_seat(self) -> Seat:
        """The teacher is the officer for any case that no student can hear. The nickname is only their username."""
        return Seat(key=_TEACHERS_KEY, holder=self.teacher, nickname="The teacher")

    @property
    def reviewers(self) -> dict[str, Seat]:
        """By the username that a case is assigned to."""
        return {seat.actor.id: seat for seat in (*self.officers, self.teachers_seat)}

    def officer_of(self, applicant: Seat) -> Seat | None:
        return next((seat for seat in self.seats if seat.key == applicant.officer), None)

    def applicants_of(self, officer: Seat) -> list[Seat]:
        return [seat for seat in self.seats if seat.officer == officer.key]

    def name_of(self, username: str) -> str:
        seat = self.reviewers.get(username)
        return seat.name if seat else ""

    def held_by(self, holder: str) -> Seat | None:
        return next((seat for seat in self.seats if seat.holder == holder), None)

    def changed(self, **changes: object) -> "Class":
        return self.model_copy(update=changes)
