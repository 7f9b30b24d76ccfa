"""The teacher's controls. A class obeys only the browser that opened it."""

from collections.abc import Iterator
from contextlib import contextmanager

from contest_core.desk import Desk
from contest_core.desk.acting import allowed
from contest_core.desk.tokens import random_letters
from contest_core.errors import DeniedError, InputError
from contest_core.reports.spreadsheet import csv_bytes
from contest_core.wording import Text
from contest_core.workshop.classroom import briefs, cases, seating, storage
from contest_core.workshop.classroom.board import ClassBoard, board_of
from contest_core.workshop.classroom.record import Class

MOST_CLASSES = 200
LONGEST_TITLE = 60


@allowed("teacher")
def open_class(desk: Desk, title: str = "") -> Class:
    if len(title := " ".join(title.split())) > LONGEST_TITLE:
        raise InputError(Text("classroom.title-length", most=LONGEST_TITLE))
    with storage.one_writer(desk.workspace):
        storage.remove_expired(desk.workspace)
        if len(taken := [class_.code for class_ in storage.every(desk.workspace)]) >= MOST_CLASSES:
            raise InputError(Text("classroom.too-many-classes", most=MOST_CLASSES))
        while (code := random_letters(storage.CODE_LENGTH)) in taken:
            pass
        storage.save(desk.workspace, class_ := Class(code=code, title=title, teacher=desk.actor.id))
    briefs.dealer(desk.workspace, code)(0)  # so that the first student does not wait
    return class_


@allowed("teacher")
def mine(desk: Desk) -> list[Class]:
    return [class_ for class_ in storage.every(desk.workspace) if class_.teacher == desk.actor.id]


def _own(desk: Desk, code: str) -> Class:
    class_ = storage.read(desk.workspace, code)
    if class_ is None or class_.teacher != desk.actor.id:
        raise DeniedError(Text("classroom.not-yours"))
    return class_


@contextmanager
def _changing(desk: Desk, code: str) -> Iterator[Class]:
    with storage.one_writer(desk.workspace):
        yield _own(desk, code)


@allowed("teacher")
def board(desk: Desk, code: str) -> ClassBoard:
    return board_of(desk.workspace, _own(desk, code))


@allowed("teacher")
def reveal(desk: Desk, code: str) -> None:
    with _changing(desk, code) as class_:
        storage.save(desk.workspace, class_.changed(revealed=True))


@allowed("teacher")
def export(desk: Desk, code: str) -> bytes:
    return csv_bytes(board(desk, code).as_table())


@allowed("teacher")
def remove_student(desk: Desk, code: str, key: str) -> None:
    with _changing(desk, code) as class_:
        deal = briefs.dealer(desk.workspace, code)
        begun = cases.under_way(desk.workspace, class_)
        busy = cases.busy(desk.workspace, class_)
        for leaver in (seat for seat in class_.seats if seat.key == key):
            storage.save(desk.workspace, rest := seating.without(class_, leaver, deal, begun, busy))
            cases.hand_over(desk.workspace, class_, rest)


@allowed("teacher")
def reset(desk: Desk, code: str) -> None:
    with _changing(desk, code) as class_:
        storage.save(desk.workspace, seating.next_round(class_, briefs.dealer(desk.workspace, code)))
        storage.remove_round(desk.workspace, class_)


@allowed("teacher")
def delete(desk: Desk, code: str) -> None:
    with _changing(desk, code) as class_:
        storage.remove(desk.workspace, class_)
