"""The students' cases, and whose turn it is to hear each."""

from dataclasses import replace

from contest_core.cases import Case, steps
from contest_core.desk import Actor, Desk
from contest_core.desk.casework import records
from contest_core.desk.casework.notepad import Notepad
from contest_core.store import cases
from contest_core.workshop.classroom import storage
from contest_core.workshop.classroom.record import Class, Seat
from contest_core.workspace.folder import WorkspaceFolder

_CLASSROOM = Actor("officer", "(the classroom)")
_OPENED = "opened"


def latest(workspace: WorkspaceFolder, class_: Class) -> dict[str, Case]:
    """By the applicant's key."""
    with storage.desk_of(workspace, class_, _CLASSROOM).database.reading() as connection:
        return cases.latest_by_owner(connection)


def owned(workspace: WorkspaceFolder, class_: Class, applicant: Seat) -> list[Case]:
    """Newest first, and with the usernames that the applicant's own copies lack."""
    with storage.desk_of(workspace, class_, _CLASSROOM).database.reading() as connection:
        return cases.owned_by(connection, applicant.key)


def attended(workspace: WorkspaceFolder, class_: Class) -> dict[str, Case]:
    """The latest cases, after any that its officer let go has been given out again."""
    filed = latest(workspace, class_)
    if not _moves(workspace, filed, class_, class_):
        return filed
    with storage.one_writer(workspace):
        if now := storage.read(workspace, class_.code):
            hand_over(workspace, now, now)
    return latest(workspace, class_)


def first_reviewer(class_: Class, applicant: Seat) -> str:
    return (class_.officer_of(applicant) or class_.teachers_seat).actor.id


def second_reviewer(class_: Class, case: Case) -> str:
    """An officer without an applicant, or else the one after the one who decided, so that appeals spread.

    Empty if only the teacher is there, and decided.
    """
    reply = case.rounds[0].reply
    officers = [seat.actor.id for seat in class_.officers]
    first = reply.by.username if reply else ""
    at = officers.index(first) if first in officers else 0
    spare = [seat.actor.id for seat in class_.spare_officers]
    return next((name for name in (*spare, *officers[at:], *class_.reviewers) if name != first), "")


def has_part(officer: Seat, case: Case) -> bool:
    return officer.actor.id in (case.assignee, *(round_.reply.by.username for round_ in case.rounds if round_.reply))


def busy(workspace: WorkspaceFolder, class_: Class) -> set[str]:
    """The students with a part in a dispute that is open or answered."""
    filed = {key: case for key, case in latest(workspace, class_).items() if case.is_open or case.rounds[0].reply}
    return {*filed, *(seat.key for seat in class_.officers if any(has_part(seat, case) for case in filed.values()))}


def take_in_hand(desk: Desk, case: Case) -> None:
    """Opening a case counts as work on it, since a browser sends nothing of a text that is still being typed."""
    if not (pad := Notepad(desk, case)).get(_OPENED):
        pad.put(_OPENED, True)


def _is_in_hand(workspace: WorkspaceFolder, class_: Class, case: Case) -> bool:
    reviewer = class_.reviewers.get(case.assignee)
    if not reviewer or not case.is_open or case.is_appeal:
        return False
    return bool(Notepad(storage.desk_of(workspace, class_, reviewer.actor), case).all())


def under_way(workspace: WorkspaceFolder, class_: Class) -> set[str]:
    """The applicants whose case has been opened by whoever hears it, or answered by their own officer."""
    filed = latest(workspace, class_)
    opened = {key for key, case in filed.items() if _is_in_hand(workspace, class_, case)}
    answered = {key for key, case in filed.items() if case.rounds[0].rulings or case.rounds[0].reply}
    return opened | {seat.key for seat in class_.applicants if seat.key in answered and seat.officer}


def hand_over(workspace: WorkspaceFolder, before: Class, after: Class) -> None:
    """An unopened dispute follows its applicant to a new officer. No open case stays with somebody who is gone."""
    for reference, username in _moves(workspace, latest(workspace, after), before, after).items():
        _assign(workspace, after, reference, username)


def _moves(workspace: WorkspaceFolder, filed: dict[str, Case], before: Class, after: Class) -> dict[str, str]:
    earlier = {seat.key: seat.officer for seat in before.disputants}
    reviewers = after.reviewers
    moves: dict[str, str] = {}
    for seat in after.disputants:
        if (case := filed.get(seat.key)) and case.is_open:
            new_pair = not case.is_appeal and earlier.get(seat.key) != seat.officer
            if case.assignee not in reviewers or (new_pair and not _is_in_hand(workspace, after, case)):
                username = second_reviewer(after, case) if case.is_appeal else first_reviewer(after, seat)
                if username != case.assignee:
                    moves[case.reference] = username
    return moves


def _assign(workspace: WorkspaceFolder, class_: Class, reference: str, username: str) -> None:
    desk = replace(storage.desk_of(workspace, class_, _CLASSROOM), assigned_only=False)
    records.change(desk, reference, "assigned", lambda now: steps.assign(now, username) if now.is_open else now)
