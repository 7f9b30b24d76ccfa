"""What a student does: join, find their place again, and leave. `visitor` is the secret of their browser."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from contest_core.cases import Attachment, Case
from contest_core.cases.attachments import describe
from contest_core.desk import Desk
from contest_core.desk.decisions.journeys import journey_about
from contest_core.desk.tokens import as_printed
from contest_core.errors import InputError
from contest_core.journey.journey import Journey
from contest_core.store.chain import digest
from contest_core.store.drafts import DraftFile
from contest_core.wording import Text, languages
from contest_core.workshop.classroom import briefs, cases, seating, storage
from contest_core.workshop.classroom.board import Pair, pair_of
from contest_core.workshop.classroom.record import Brief, Class, Seat
from contest_core.workspace.folder import WorkspaceFolder

MOST_STUDENTS = 200
LONGEST_NICKNAME = 30


@dataclass(frozen=True)
class Place:
    workspace: WorkspaceFolder
    class_: Class
    seat: Seat

    @property
    def desk(self) -> Desk:
        desk = storage.desk_of(self.workspace, self.class_, self.seat.actor)
        if not self.seat.brief:
            return desk
        own = cases.owned(self.workspace, self.class_, self.seat)
        second = cases.second_reviewer(self.class_, own[0]) if own else ""
        return replace(desk, first_reviewer=cases.first_reviewer(self.class_, self.seat), second_reviewer=second)

    @cached_property
    def filed(self) -> dict[str, Case]:
        """The whole class's cases, by the applicant's key."""
        return cases.attended(self.workspace, self.class_)

    @property
    def disputes(self) -> list[tuple[Seat, Case | None]]:
        """An applicant's own. For an officer, those of their applicants, and any other that came to them."""
        everyone = ((seat, self.filed.get(seat.key)) for seat in self.class_.disputants)
        return [(seat, case) for seat, case in everyone if self._is_concerned(seat, case)]

    def _is_concerned(self, applicant: Seat, case: Case | None) -> bool:
        """An officer who takes over from one who left has no part in what that one decided."""
        if self.seat.key == applicant.key or (case and cases.has_part(self.seat, case)):
            return True
        return self.seat.key == applicant.officer and not (case and case.rounds[0].reply)

    @property
    def has_truth(self) -> bool:
        """Whether the reveal has anything to tell this student."""
        return self.class_.revealed and any(pair.truth for pair in self.pairs)

    @property
    def to_do(self) -> list[tuple[Seat, Case]]:
        me = self.seat.actor.id
        return [(seat, case) for seat, case in self.disputes if case and case.is_open and case.assignee == me]

    @property
    def pairs(self) -> list[Pair]:
        return [pair_of(self.workspace, self.class_, seat, case) for seat, case in self.disputes]

    def proven_by(self, case: Case) -> str:
        """What the applicant's own document proves, if they attached it."""
        for brief in (seat.brief for seat in self.class_.disputants if seat.brief):
            if brief.decided.application == case.snapshot.application and is_attached(brief, case.attachments):
                return brief.proof
        return ""


def is_attached(brief: Brief, attachments: Sequence[Attachment]) -> bool:
    """Whether its document is, in whatever language the applicant had."""
    for language in languages.offered():
        with languages.using(language):
            if brief.document and describe([brief.document])[0].sha256 in [each.sha256 for each in attachments]:
                return True
    return False


def journey_of(desk: Desk, brief: Brief) -> Journey:
    """One given decision, as at the desk, but with no limit on what-if queries."""
    return journey_about(brief.decided, desk, desk.actor.name)


def _membership(workspace: WorkspaceFolder, visitor: str) -> DraftFile:
    return DraftFile(workspace.drafts, f"class of {visitor}")


def place_of(workspace: WorkspaceFolder, visitor: str) -> Place | None:
    class_ = storage.read(workspace, (_membership(workspace, visitor).read() or b"").decode())
    if class_ and (seat := class_.held_by(digest(visitor))):
        return Place(workspace, class_, seat)
    return None


def teachers_place(workspace: WorkspaceFolder, visitor: str, code: str) -> Place | None:
    class_ = storage.read(workspace, code)
    if class_ and class_.teacher == digest(visitor):
        return Place(workspace, class_, class_.teachers_seat)
    return None


def lost_place(workspace: WorkspaceFolder, visitor: str) -> bool:
    """Whether the teacher deleted this student's class, or took them out of it."""
    return _membership(workspace, visitor).read() is not None and place_of(workspace, visitor) is None


def any_class(workspace: WorkspaceFolder) -> bool:
    return bool(storage.every(workspace))


def join(workspace: WorkspaceFolder, visitor: str, code: str, nickname: str) -> None:
    """A student who was in this class before gets their place back."""
    with storage.one_writer(workspace):
        if not (class_ := storage.read(workspace, as_printed(code))):
            raise InputError(Text("classroom.unknown-code"))
        if class_.teacher == digest(visitor):
            raise InputError(Text("classroom.own-class"))
        if not class_.held_by(digest(visitor)):
            deal = briefs.dealer(workspace, class_.code)
            name = _checked(class_, nickname)
            begun = cases.under_way(workspace, class_)
            storage.save(workspace, grown := seating.seated(class_, digest(visitor), name, deal, begun))
            cases.hand_over(workspace, class_, grown)
    _membership(workspace, visitor).write(class_.code)


def _checked(class_: Class, nickname: str) -> str:
    name = " ".join("".join(c for c in unicodedata.normalize("NFC", nickname) if c.isprintable()).split())
    if not 0 < len(name) <= LONGEST_NICKNAME:
        raise InputError(Text("classroom.nickname-length", most=LONGEST_NICKNAME))
    if name.casefold() in [seat.nickname.casefold() for seat in (*class_.seats, class_.teachers_seat)]:
        raise InputError(Text("classroom.nickname-taken"))
    if len(class_.seats) >= MOST_STUDENTS:
        raise InputError(Text("classroom.full", most=MOST_STUDENTS))
    return name


def leave(workspace: WorkspaceFolder, visitor: str) -> None:
    """The seat stays theirs, so that a slip of the thumb loses nothing."""
    _membership(workspace, visitor).delete()
