"""Who plays whom. Students pair up as they come, and one officer takes an applicant who is left over."""

import secrets
from collections.abc import Callable, Collection
from itertools import chain, zip_longest

from contest_core.workshop.classroom.record import Brief, Class, Seat

#: Gives the brief with this number.
Dealer = Callable[[int], Brief]


def seated(class_: Class, holder: str, nickname: str, deal: Dealer, under_way: Collection[str] = ()) -> Class:
    """`under_way` are the applicants whose officer has begun, and who therefore keep that officer."""
    seat = Seat(key=secrets.token_hex(16), holder=holder, nickname=nickname)
    if waiting := next((a for a in class_.applicants if _wants_officer(class_, a) and a.key not in under_way), None):
        return _all_served(_paired(class_.changed(seats=(*class_.seats, seat)), waiting, seat.key))
    seat = seat.model_copy(update={"brief": deal(class_.dealt), "officer": _least_busy(class_)})
    return class_.changed(seats=(*class_.seats, seat), dealt=class_.dealt + 1)


def without(
    class_: Class, leaver: Seat, deal: Dealer, under_way: Collection[str] = (), busy: Collection[str] = ()
) -> Class:
    """An officer who is left with nothing is seated anew. `busy` are the students with a part in some dispute."""
    stays = [leaver] if leaver.brief and leaver.key in busy else []
    rest, partner = _unseated(class_, leaver).changed(left=(*class_.left, *stays)), class_.officer_of(leaver)
    if partner and partner.key not in busy and not rest.applicants_of(partner):
        rest = seated(_unseated(rest, partner), partner.holder, partner.nickname, deal, under_way)
    return _all_served(rest)


def next_round(class_: Class, deal: Dealer) -> Class:
    """New cases, with the roles swapped."""
    students = filter(None, chain.from_iterable(zip_longest(class_.officers, class_.applicants)))
    fresh = class_.changed(round=class_.round + 1, revealed=False, seats=(), left=())
    for student in students:
        fresh = seated(fresh, student.holder, student.nickname, deal)
    return fresh


def _unseated(class_: Class, leaver: Seat) -> Class:
    return class_.changed(seats=tuple(seat for seat in class_.seats if seat.key != leaver.key))


def _all_served(class_: Class) -> Class:
    for applicant in [seat for seat in class_.applicants if not class_.officer_of(seat)]:
        class_ = _paired(class_, applicant, _least_busy(class_))
    return class_


def _wants_officer(class_: Class, applicant: Seat) -> bool:
    officer = class_.officer_of(applicant)
    return officer is None or class_.applicants_of(officer)[0].key != applicant.key


def _least_busy(class_: Class) -> str:
    latest_first = [officer.key for officer in class_.officers[::-1]]
    return min(latest_first, key=[seat.officer for seat in class_.seats].count, default="")


def _paired(class_: Class, applicant: Seat, officer: str) -> Class:
    paired = applicant.model_copy(update={"officer": officer})
    return class_.changed(seats=tuple(paired if seat.key == paired.key else seat for seat in class_.seats))
