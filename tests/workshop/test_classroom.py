import csv
import inspect
import io
import json
import os
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from contest_core.desk.access import demo
from contest_core.desk.casework import officer_steps, records
from contest_core.errors import DeniedError, InputError
from contest_core.judging.grounds.judging import judge
from contest_core.store.queue import Filter
from contest_core.wording import languages
from contest_core.workshop.classroom import address, briefs, seating, students, teaching
from contest_core.workshop.classroom.record import Class
from tests.pages import Visitor
from tests.workshop.school import School


def test_each_brief_leads_where_it_says_and_the_truth_is_the_borrowers(school, german):
    school.join(*"abcdefgh")
    found = {}
    for applicant, officer in school.pairs:
        brief = school.place(applicant).seat.brief
        case = school.file(applicant)
        assert not case.snapshot.decision.approved
        assert case.assignee == school.place(officer).seat.actor.id
        assert school.place(officer).proven_by(case) == brief.proof
        true = brief.decided.record | brief.provable
        assert true.items() <= german.applicant(brief.row).values.items()
        assert brief.repaid == german.repaid[brief.row]
        assert brief.row in german.split[1]
        verdict = school.decide(officer, case, "overturned").round.reply.review.verdict
        found[brief.kind] = {f.ground for f in verdict.findings if f.level.overturns} | {bool(verdict.close_call)}
    assert found.pop("split_vote") in ({True}, {"multiplicity", False})
    assert "correction" in found.pop("wrong_entry")
    assert found == {"evidence": {"overruling", False}, "no_ground": {False}}


def test_a_large_class_shares_no_borrower_and_every_evidence_brief_overturns(school, german):
    school.join(*map(str, range(64)))
    seats = school.board.class_.applicants
    assert len({seat.brief.row for seat in seats}) == 32
    for seat in (seat for seat in seats if seat.brief.kind == "evidence"):
        brief = seat.brief
        assert (brief.decided.record | brief.provable).items() <= german.applicant(brief.row).values.items()
        assert not judge(school.journey(seat.nickname).to_file).if_proven.overturns
        officer = school.board.class_.officer_of(seat).nickname
        assert school.decide(officer, school.file(seat.nickname), "overturned").round.reply.review.advice == "overturn"


def test_odd_and_late_students_get_a_place_and_keep_it(school):
    school.join("a")
    school.file("a")
    assert school.pairs == [("a", "The teacher")]
    school.join("b", "c")
    assert school.pairs == [("a", "b"), ("c", "b")]
    school.file("c")
    school.join("d", "e")
    assert school.pairs == [("a", "b"), ("c", "d"), ("e", "d")]
    assert [case.assignee for name in "bd" for _, case in school.place(name).disputes if case] == ["(b)", "(d)"]
    school.decide("d", school.file("e"), "upheld")
    school.join("f")  # nothing is left to review, so f gets a case
    assert school.pairs[-2:] == [("e", "d"), ("f", "b")]
    seat = school.place("c").seat
    students.leave(school.workspace, "c")
    assert school.place("c") is None
    students.join(school.workspace, "c", f" {school.code.lower()} ", "")
    assert school.place("c").seat == seat


def test_whoever_comes_and_goes_every_applicant_has_an_officer_if_there_is_one(home):
    rng = np.random.default_rng(0)
    class_ = Class(code="ABC123", title="", teacher="")
    brief = briefs.deal(home.deployment(), "ABC123", 0)
    for step in range(300):
        before = {seat.holder for seat in class_.seats}
        if (dice := rng.random()) < 0.55 or not before:
            class_ = seating.seated(class_, str(step), str(step), lambda _: brief)
        elif dice < 0.95:
            class_ = seating.without(class_, class_.seats[rng.integers(len(before))], lambda _: brief)
        else:
            class_ = seating.next_round(class_, lambda _: brief)
            assert {seat.holder for seat in class_.seats} == before
            assert len(class_.applicants) - len(class_.officers) >= -1
        assert all(bool(class_.officer_of(seat)) == bool(class_.officers) for seat in class_.applicants)


def test_thirty_students_join_at_once(school):
    with ThreadPoolExecutor(30) as pool:
        list(pool.map(school.join, [f"s{number}" for number in range(30)]))
    assert len({name for pair in school.pairs for name in pair}) == 30
    assert len(school.pairs) == 15


@pytest.mark.parametrize(
    ("code", "nickname", "cause"),
    [
        ("../..", "b", "No class"),
        (None, " \u200b", "Choose a nickname"),
        (None, "b" * 31, "30"),
        (None, " A", "has that"),
        (None, "the Teacher", "has that"),
    ],
)
def test_a_bad_join_names_its_cause(school, code, nickname, cause):
    school.join("a")
    with pytest.raises(InputError, match=cause):
        students.join(school.workspace, "b", code or school.code, nickname)
    assert school.pairs == [("a", "")]


def test_the_truth_is_hidden_until_the_reveal_and_then_counted(school):
    names = ["=1+1", "b", "c", "d", "e", "f"]
    school.join(*names)
    school.decide("b", school.file("=1+1"), "overturned")
    school.decide("d", school.file("c"), "upheld")

    def export():
        return list(csv.DictReader(io.StringIO(teaching.export(school.teacher, school.code).decode("utf-8-sig"))))

    assert [(row["stage"], row["brief"], row["repaid"]) for row in export()] == [
        *[("Decided", "", "")] * 2,
        ("Reading the brief", "", ""),
    ]
    assert school.place("b").pairs[0].truth is None
    teaching.reveal(school.teacher, school.code)
    first, second = (school.place(name).seat.brief.repaid for name in ("=1+1", "c"))
    assert school.board.right.hits == first + (not second)
    assert school.board.right.trials == 2
    assert school.board.model_right.hits == 2 - first - second
    assert export()[0]["applicant"] == "'=1+1"
    assert export()[0]["repaid"] == str(first).lower()


def test_only_the_class_s_own_teacher_has_its_controls(school, folder):
    school.join("a", "b")
    other = School(folder, "another teacher")
    calls = [c for n, c in inspect.getmembers(teaching, inspect.isfunction) if c.__module__ == teaching.__name__]
    calls = [call for call in calls if call.__name__[0] != "_" and "code" in inspect.signature(call).parameters]
    assert {call.__name__ for call in calls} == {"board", "reveal", "export", "remove_student", "reset", "delete"}
    for desk in (other.teacher, school.place("a").desk, school.place("b").desk):
        for call in calls:
            with pytest.raises(DeniedError):
                call(desk, school.code, *([""] if call.__name__ == "remove_student" else []))
    assert [class_.code for class_ in teaching.mine(other.teacher)] == [other.code]
    assert "admin" not in [actor.role for actor in demo.roles("a", exposed=True)]


def test_classes_see_neither_each_other_nor_a_real_case(office, shared_models):
    real = office.file(office.applicant())
    one = School(office.workspace.path)
    two = School(office.workspace.path, "another teacher")
    one.join("a", "b")
    two.join("c", "d")
    cases = {one.place("b").desk: one.file("a"), two.place("d").desk: two.file("c"), office.first: real}
    for desk, own in cases.items():
        assert [row.reference for row in officer_steps.page(desk, Filter()).rows] == [own.reference]
        for case in (case for case in cases.values() if case is not own):
            with pytest.raises(DeniedError):
                records.read(desk, case.reference)


def test_a_document_is_genuine_whatever_language_each_student_reads(school):
    school.join("a", "b")
    with languages.using("de"):
        case = school.file("a")
    for language in ("en", "fr"):
        with languages.using(language):
            assert school.place("b").proven_by(case) == school.place("a").seat.brief.proof != ""


def test_reset_swaps_roles_and_delete_leaves_nothing(school):
    def stored():
        return b"".join(path.read_bytes() for path in school.workspace.path.rglob("*") if path.is_file())

    school.join("first student", "second student")
    reference = school.file("first student").reference
    teaching.reveal(school.teacher, school.code)
    teaching.reset(school.teacher, school.code)
    assert school.pairs == [("second student", "first student")]
    assert not school.board.class_.revealed
    assert reference.encode() not in stored()
    teaching.remove_student(school.teacher, school.code, school.place("first student").seat.key)
    assert school.pairs == [("second student", "")]
    assert students.lost_place(school.workspace, "first student")
    teaching.delete(school.teacher, school.code)
    assert b"student" not in stored()
    assert "You are no longer in the class" in Visitor("second student").text


def test_a_new_class_stores_no_wording(school, german):
    school.code = teaching.open_class(school.teacher).code
    school.join("a")
    stored = json.loads((school.workspace.path / "classes" / school.code / "class.json").read_bytes())
    assert stored["title"] == ""
    assert stored["seats"][0]["brief"]["proof"] == ""
    assert school.board.class_.name == f"Class {school.code}"
    assert f"Class {school.code}: a, applicant." in (text := Visitor("a").open("class").text)
    ((name, _),) = school.place("a").seat.brief.provable.items()
    assert f"The truth is: {german.schema[name].label.lower()} " in text


def test_a_forgotten_class_expires(school):
    os.utime(school.workspace.path / "classes" / school.code / "class.json", (0, 0))
    new = teaching.open_class(school.teacher)
    assert teaching.mine(school.teacher) == [new]


def test_a_reset_leads_each_student_to_their_new_role(school):
    school.join("a", "b")
    tabs = {"officer": Visitor("a").open("my-case"), "applicant": Visitor("b").open("queue")}
    teaching.reset(school.teacher, school.code)
    for role, tab in tabs.items():
        assert f"You are the {role}" in tab.run().text
    assert "You are the officer" in Visitor("a").open("opinions").text


def test_the_reveal_reaches_the_pages_where_students_finish_and_keeps_the_code(school):
    school.join("a", "b")
    case = school.decide("b", school.file("a"), "upheld")
    teaching.reveal(school.teacher, school.code)
    assert "The borrower that a played" in Visitor("a").open("my-case").text
    assert "The truth is revealed" in Visitor("b").open("case", reference=case.reference).text
    assert "The borrower that a played" in Visitor("b").open("class").text
    assert "The truth is revealed" in Visitor("b").open("lesson-4").text
    assert f"The class code is: {school.code}" in Visitor("the teacher").open("teach").text


def test_a_student_gets_no_page_outside_the_class(school):
    school.join("a", "b")
    for name in "ab":
        visitor = Visitor(name)
        for page in ("teach", "codes", "audit", "fairness", "recourse", "overview", "data", "settings"):
            assert "no part of a class" in visitor.open(page).text
        assert not visitor.app.selectbox, "there is no role switch"


def test_the_link_names_the_machine_and_not_localhost(monkeypatch):
    cards = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "192.0.2.9", "wlan0": "192.0.2.7"}
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in cards.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "eth0") for name in cards})
    for page, host, link in [
        ("http://localhost:8501/teach", "0.0.0.0", "http://192.0.2.7:8501/join?code=X"),
        ("http://localhost:8501/teach", "127.0.0.1", "http://localhost:8501/join?code=X"),
        ("https://example.org/contest/teach", "0.0.0.0", "https://example.org/contest/join?code=X"),
    ]:
        assert address.join_link(page, host, "X") == link


@pytest.mark.parametrize("archive", sorted(Path(__file__).parents[1].glob("stored/class-*.zip")), ids=lambda p: p.stem)
def test_a_stored_class_opens_and_goes_on(folder, shared_models, archive):
    shutil.unpack_archive(archive, folder)
    school = School(folder)
    (school.code,) = {class_.code for class_ in teaching.mine(school.teacher)} - {school.code}
    school.join("d", "a", "b")  # the last two get their places back
    assert [(p.applicant, p.officer, p.outcome, p.truth.kind) for p in school.board.pairs] == [
        ("a", "b", "overturned", "wrong_entry"),
        ("c", "d", None, "evidence"),
    ]
    proofs = {
        "class-1": "current account “200 DM or more, or salary paid in for a year”",
        "class-3": "current account “under 200 DM”",
        "class-4": "loan duration 27 months",
    }
    assert school.place("b").proven_by(school.stored("a")) == proofs[archive.stem]
