"""Nobody loses a case that they are working on, is credited with another's decision, or keeps their role."""

import csv
import io

import pytest

from contest_core.desk.casework import disputes
from contest_core.workshop.classroom import briefs, seating, teaching
from contest_core.workshop.classroom.record import Class
from tests.pages import Visitor

TEACHER = "the teacher"


def exported(school):
    return next(csv.DictReader(io.StringIO(teaching.export(school.teacher, school.code).decode("utf-8-sig"))))


def nicknames(seats):
    return {seat.nickname for seat in seats}


def test_a_latecomer_leaves_a_case_with_the_officer_who_opened_it(school):
    school.join(*"abc")
    case = school.file("c")
    Visitor("b").open("case", reference=case.reference)  # a browser sends no text until its box is left
    school.join("d")
    assert school.stored("c").assignee == "(b)"
    assert school.place("d").seat.brief


def test_latecomers_leave_a_case_with_the_teacher_who_opened_it(school):
    school.join("a")
    case = school.file("a")
    Visitor(TEACHER).open("teach").click("Review")
    school.join("b", "c")
    assert school.stored("a").assignee == case.assignee
    assert school.pairs == [("a", "The teacher"), ("b", "c")]


def test_each_officer_is_credited_with_their_own_decision(school):
    school.join(*"abcd")
    case = school.appeal("a", school.decide("b", school.file("a"), "upheld"))
    assert (
        "a b Decided upheld, against the advice a, on appeal d Under appeal c d" in Visitor(TEACHER).open("teach").text
    )
    assert {"officer": "b", "outcome": "upheld"}.items() <= exported(school).items()
    school.decide("d", case, "overturned")
    assert (
        "a b Decided upheld, against the advice a, on appeal d Decided overturned"
        in Visitor(TEACHER).open("teach").text
    )
    both = {"first_officer": "b", "first_outcome": "upheld", "appeal_officer": "d", "appeal_outcome": "overturned"}
    assert ({"officer": "d", "outcome": "overturned"} | both).items() <= exported(school).items()
    teaching.reveal(school.teacher, school.code)
    repaid = school.place("a").seat.brief.repaid
    pair = school.board.pairs[0]
    assert [pair.is_right(hearing) for hearing in pair.hearings] == [not repaid, repaid]
    assert "b upheld it at first. d decided the appeal." in Visitor("b").open("class").text


def test_a_withdrawn_appeal_leaves_the_first_decision(school):
    school.join(*"abcd")
    case = school.appeal("a", school.decide("b", school.file("a"), "upheld"))
    disputes.withdraw(school.place("a").desk, case.reference)
    assert [(hearing.officer, hearing.outcome) for hearing in school.board.pairs[0].hearings] == [("b", "upheld")]


@pytest.mark.parametrize("size", range(2, 10))
def test_reset_swaps_everyone_and_nobody_is_spare_twice(home, size):
    brief = briefs.deal(home.deployment(), "ABC123", 0)
    class_ = Class(code="ABC123", title="", teacher="")
    spare = []
    for name in map(str, range(size)):
        class_ = seating.seated(class_, name, name, lambda _: brief)
    for _ in range(4):
        before = class_
        class_ = seating.next_round(class_, lambda _: brief)
        assert nicknames(class_.officers) == nicknames(before.applicants)
        assert nicknames(class_.applicants) == nicknames(before.officers)
        assert all(map(class_.officer_of, class_.applicants))
        spare += [seat.nickname for seat in class_.officers if not class_.applicants_of(seat)]
    assert len(set(spare)) == 2 * (size % 2)


def test_the_spare_officer_gets_the_appeals_and_the_next_student(school):
    school.join(*"abcde")
    teaching.reset(school.teacher, school.code)
    assert school.pairs == [("b", "a"), ("d", "c")]
    assert "Appeals come to you" in Visitor("e").open("class").text
    assert school.appeal("b", school.decide("a", school.file("b"), "upheld")).assignee == "(e)"
    school.join("f")
    assert school.pairs[-1] == ("f", "e")


@pytest.mark.parametrize(("names", "pairs"), [("ab", [("a", "")]), ("abc", [("c", "a")])])
def test_a_reset_leaves_no_class_without_a_case(school, names, pairs):
    school.join(*names)
    school.remove("b")
    teaching.reset(school.teacher, school.code)
    assert school.pairs == pairs


@pytest.mark.parametrize("answer", ["Yes, delete", "Yes, reveal", "Yes, reset"])
def test_a_yes_for_a_class_that_is_gone_leaves_the_next_alone(school, answer):
    other = teaching.open_class(school.teacher, "Another")
    teacher = Visitor(TEACHER).open("teach", code=school.code)
    teaching.delete(school.teacher, school.code)
    teacher.click(answer)
    assert teaching.mine(school.teacher) == [other]


def test_the_teachers_page_stays_with_its_class(school):
    teaching.open_class(school.teacher, "Another")
    teacher = Visitor(TEACHER).open("teach")
    school.join("a")
    assert "Another · Round 1" in teacher.run().text
    teacher.app.query_params.clear()
    assert "Another · Round 1" in teacher.open("lesson-2").open("teach").text


def test_the_student_to_take_out_stays_chosen_when_another_joins(school):
    school.join("a", "b")
    teacher = Visitor(TEACHER).open("teach", removal=True)
    next(box for box in teacher.app.selectbox if box.label == "Student").set_value(school.place("b").seat.key)
    teacher.open("teach", removal=True)
    school.join("c")
    teacher.app.session_state["removal"] = True
    teacher.click("Take them out")
    assert school.place("b") is None
