"""Who plays whom. Students pair up as they come, and one officer takes an applicant who is left over."""

import secrets
from collections.abc import Callable, Collection
from itertools import cycle

from contest_core.workshop.classroom.record import Brief, Class, Seat

#: Gives the brief with this number.
Dealer = Callable[[int], Brief]


def seated(class_: Class, holder: str, nickname: str, deal: Dealer, under_way: Collection[str] = ()) -> Class:
    """`under_way` are the applicants whose officer has begun, and who therefore keep that officer."""
    if waiting := next((a for a in class_.applicants if _wants_officer(class_, a) and a.key not in under_way), None):
        seat = _new_seat(holder, nickname)
        return _all_served(_paired(class_.changed(seats=(*class_.seats, seat)), waiting, seat.key))
    seat = _new_seat(holder, nickname, deal(class_.dealt), _least_busy(class_))
    seat = seat.model_copy(update={"late": class_.revealed})
    return class_.changed(seats=(*class_.seats, seat), dealt=class_.dealt + 1)


def without(
    class_: Class, leaver: Seat, deal: Dealer, under_way: Collection[str] = (), busy: Collection[str] = ()
) -> Class:
    """An officer who is left with nothing is seated anew. `busy` are the students with a part in some dispute."""
    stays = [leaver] if leaver.brief and leaver.key in busy else []
    rest = _unseated(class_, leaver).changed(left=(*class_.left, *stays))
    partner = class_.officer_of(leaver)
    if partner and partner.key not in busy and not rest.applicants_of(partner):
        rest = seated(_unseated(rest, partner), partner.holder, partner.nickname, deal, under_way)
    return _all_served(rest)


def next_round(class_: Class, deal: Dealer) -> Class:
    """New cases, with the roles swapped. In an odd class, every second round has an officer without an applicant."""
    staying = unswapped(class_)
    spare = class_.spare_officers
    officers = [_new_seat(seat.holder, seat.nickname) for seat in class_.applicants if seat not in staying]
    # The last applicant is the next spare officer, so whoever was spare in this round comes first.
    playing = [*spare, *(seat for seat in class_.officers if seat not in spare), *staying]
    turns = cycle([officer.key for officer in officers] or [""])
    applicants = [
        _new_seat(seat.holder, seat.nickname, deal(number), next(turns))
        for number, seat in enumerate(playing, class_.dealt)
    ]
    dealt = class_.dealt + len(applicants)
    return class_.changed(round=class_.round + 1, revealed=False, seats=(*applicants, *officers), left=(), dealt=dealt)


def unswapped(class_: Class) -> list[Seat]:
    """The applicants who stay applicants in the next round, or there would be too few cases for its officers."""
    count = (len(class_.applicants) - len(class_.officers)) // 2
    if not class_.officers:
        count = max(count, 1)
    return class_.applicants[-count:] if count > 0 else []


def _new_seat(holder: str, nickname: str, brief: Brief | None = None, officer: str = "") -> Seat:
    return Seat(key=secrets.token_hex(16), holder=holder, nickname=nickname, brief=brief, officer=officer)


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
