"""Every open case in a class is somebody's to decide, and nobody else's."""

from functools import cache

import numpy as np
import pytest

from contest_core.cases import Case
from contest_core.desk.casework import disputes, officer_steps
from contest_core.errors import DeniedError
from contest_core.workshop.classroom import cases, students, teaching
from tests.pages import Visitor

TEACHER = "the teacher"


@pytest.mark.parametrize(("names", "second"), [("ab", TEACHER), ("abc", TEACHER), ("abcd", "d"), ("abcdef", "d")])
def test_an_appeal_reaches_another_officer_or_else_the_teacher(school, names, second):
    school.join(*names)
    case = school.appeal("a", school.decide("b", school.file("a"), "upheld"))
    assert case.assignee == school.place(second).seat.actor.id
    assert school.board.pairs[0].stage == "appealed"
    assert [found.reference for _, found in school.place(second).to_do] == [case.reference]
    assert school.place("b").to_do == []
    school.decide(second, case, "overturned")
    assert school.board.pairs[0].officer.lower() == second
    assert school.board.pairs[0].outcome == "overturned"


def test_the_pages_lead_the_teacher_to_an_appeal_and_back(school):
    school.join("a", "b")
    case = school.appeal("a", school.decide("b", school.file("a"), "upheld"))
    assert "Your appeal is with the teacher" in Visitor("a").open("class").text
    teacher = Visitor(TEACHER).open("teach").click("Review")
    assert all(part in teacher.text for part in (f"Case {case.reference}", "The demo document is genuine"))
    teacher.app.query_params.clear()
    assert "The class code is" in teacher.open("queue").text
    assert students.teachers_place(school.workspace, "a", school.code) is None


def test_no_officer_can_touch_another_pairs_case(school):
    school.join(*"abcd")
    case = school.file("a")
    other = school.place("d").desk
    for step in (
        lambda: school.decide("d", case, "upheld"),
        lambda: officer_steps.assign(other, case.reference, case.version, other.actor.id),
        lambda: officer_steps.extend(other, case.reference, case.version, "Busy."),
    ):
        with pytest.raises(DeniedError):
            step()
    assert "This case is with b" in Visitor("d").open("case", reference=case.reference).text


def test_a_case_that_its_officer_lets_go_comes_back(school):
    school.join("a", "b")
    case = school.file("a")
    officer_steps.assign(school.place("b").desk, case.reference, case.version, "")
    assert len(school.place("b").to_do) == 1


@pytest.mark.parametrize("leaver", "ab")
def test_a_result_outlasts_either_of_its_students(school, leaver):
    school.join(*"abcd")
    school.decide("b", school.file("a"), "overturned")
    school.remove(leaver)
    teaching.reveal(school.teacher, school.code)
    assert b"a,b,Decided,overturned" in teaching.export(school.teacher, school.code)
    assert school.board.right.trials == 1
    assert school.place("b" if leaver == "a" else "a").pairs[0].right is not None
    school.join(leaver)
    teaching.reset(school.teacher, school.code)
    assert len(school.pairs) == 2


def test_an_officer_finishes_the_case_of_an_applicant_who_left(school):
    school.join("a", "b")
    case = school.file("a")
    school.remove("a")
    assert school.place("b").proven_by(case)
    school.decide("b", case, "overturned")
    assert school.board.stages["decided"] == 1


@pytest.mark.parametrize(
    ("names", "leaver", "pairs"),
    [
        ("ab", "a", [("b", "")]),
        ("abcd", "a", [("c", "d"), ("b", "d")]),
        ("abcde", "a", [("c", "d"), ("e", "b")]),
        ("abcd", "b", [("a", "d"), ("c", "d")]),
    ],
)
def test_whoever_loses_a_partner_has_something_to_do(school, names, leaver, pairs):
    school.join(*names)
    school.remove(leaver)
    assert school.pairs == pairs


def test_whatever_happens_every_open_case_is_on_one_list(school, monkeypatch):
    monkeypatch.setattr(Case, "model_validate_json", cache(Case.model_validate_json))  # each list reads every case
    rng = np.random.default_rng(0)
    seen = set()
    for step in range(70):
        class_ = school.board.class_
        filed = cases.latest(school.workspace, class_)
        names = [seat.nickname for seat in class_.seats]
        to_do = [(name, case) for name in (*names, TEACHER) for _, case in school.place(name).to_do]
        nobody = [c for c in filed.values() if not class_.officers and c.barred == class_.teachers_seat.actor.id]
        assert sorted(case.reference for _, case in to_do) == sorted(
            case.reference for case in filed.values() if case.is_open and case not in nobody
        )
        assert all(school.place(seat.nickname).disputes for seat in class_.officers)
        moves = [("join", school.join, f"s{step}")] * (6 - len(names))
        moves += [("remove", school.remove, rng.choice(names))] if names else []
        moves += [("decide", school.decide, name, case, "upheld") for name, case in to_do]
        for seat in class_.applicants:
            case = filed.get(seat.key)
            desk = school.place(seat.nickname).desk
            moves += [("file", school.file, seat.nickname)] * 2 * (not case)
            moves += [("appeal", school.appeal, seat.nickname, case)] * 3 * bool(case and case.may_appeal)
            moves += [("withdraw", disputes.withdraw, desk, case.reference)] if case and case.is_open else []
        name, move, *arguments = moves[rng.integers(len(moves))]
        move(*arguments)
        seen.add(name)
    assert seen == {"join", "remove", "file", "decide", "appeal", "withdraw"}


def test_an_officer_who_takes_over_is_not_named_for_what_another_decided(school):
    school.join(*"abcd")
    school.decide("b", school.file("a"), "overturned")
    school.remove("b")
    assert "b decided your case" in Visitor("a").open("class").text
    assert [seat.nickname for seat, _ in school.place("d").disputes] == ["c"]


def test_a_student_who_joins_after_the_reveal_plays_before_they_learn_the_ending(school):
    teaching.reveal(school.teacher, school.code)
    school.join("a", "b")
    assert not any("The borrower that" in Visitor(name).open("class").text for name in "ab")
    school.decide("b", school.file("a"), "upheld")
    assert all("The borrower that a played" in Visitor(name).open("class").text for name in "ab")
