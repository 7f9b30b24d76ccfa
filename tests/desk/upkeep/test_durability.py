import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from contest_core.desk.access import gate
from contest_core.desk.casework import disputes, officer_steps, records
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.desk.upkeep import admin
from contest_core.errors import ConflictError
from contest_core.explainers import lime
from contest_core.store import chain
from contest_core.store.queue import Filter
from tests.office import PROOF
from tests.pages import Visitor

WRITER = """
import sys
from dataclasses import replace
from itertools import count
from contest_core.desk.acting import Actor
from contest_core.desk.casework import disputes
from tests.office import PROOF, Office
from tests.support import inquire

office = Office(None)
inquiry = inquire(office.workspace, 735, "paper-shallow", rules=())
for number in count():
    desk = replace(office.visitor, actor=Actor("applicant", f"{sys.argv[1]} {number}"), demo=True)
    print(disputes.file(desk, inquiry, name="Test", uploads=[PROOF]).reference, flush=True)
"""


def test_a_double_click_files_one_case(office):
    applicant = office.applicant()
    inquiry = journey_by_code(applicant).to_file
    with ThreadPoolExecutor(4) as pool:
        filed = list(pool.map(lambda _: disputes.file(applicant, inquiry, name="Test", uploads=[PROOF]), range(4)))
    assert len({case.reference for case in filed}) == 1
    assert len(officer_steps.page(office.first, Filter()).rows) == 1


def test_of_two_saves_at_once_one_wins(office):
    case = office.file(office.applicant(), {"duration": 6})

    def save(desk):
        answers = {case.claims[0].key: {"answer": "accepted", "reason": desk.actor.id}}
        return officer_steps.rule(desk, case.reference, case.version, answers)

    with ThreadPoolExecutor(2) as pool:
        saves = [pool.submit(save, desk) for desk in (office.first, office.second)]
    won, lost = sorted(saves, key=lambda save: bool(save.exception()))
    assert isinstance(lost.exception(), ConflictError)
    assert records.read(office.admin, case.reference) == won.result()


def test_the_second_officer_is_told_and_keeps_their_text(office, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    case = office.file(office.applicant(), {"duration": 6})
    second = Visitor(token=office.token(office.second))
    key = f"{case.reference} %s correction-duration "
    second.open("case", reference=case.reference).set(key % "answer", "rejected").set(key % "reason", "My own words")
    office.rule(case, "accepted")
    assert "The case changed while you worked" in second.click("Save the answers").text
    assert second.app.text_area(key % "reason").value == "My own words"
    assert records.read(office.first, case.reference).answered("accepted")
    second.click("I have read it. Go on").click("Save the answers")
    assert records.read(office.first, case.reference).round.rulings["correction-duration"].reason == "My own words"


def test_killed_writers_lose_no_acknowledged_case(office):
    assert office.workspace.deployment("paper-shallow").others.rivals
    options = {"stdout": subprocess.PIPE, "text": True, "cwd": Path(__file__).parents[3]}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, name], **options) for name in "ab"]
    acknowledged = [writer.stdout.readline().strip() for writer in writers for _ in range(15)]
    for writer in writers:
        writer.kill()
        acknowledged += writer.communicate()[0].split()
    assert all(records.read(office.first, reference).attachments for reference in acknowledged)
    result = admin.verify(office.admin)
    assert result.faults == []
    assert len(acknowledged) <= result.cases <= len(acknowledged) + 2


def test_an_action_that_cannot_be_logged_does_not_happen(office, monkeypatch):
    applicant = office.applicant()
    case = office.file(applicant)
    monkeypatch.setattr(chain, "append", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        disputes.answer(applicant, case.reference, "Text", [PROOF])
    assert records.read(applicant, case.reference) == case


@pytest.mark.parametrize("office", ["postgresql"], indirect=True)
def test_a_database_that_is_down_gives_a_message_and_keeps_the_draft(office, postgres, contest, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    visitor = Visitor(token=gate.enter(office.visitor, office.code(735), "here"))
    visitor.open("dispute").set("name", "Test applicant").set("statement", "My own words")
    postgres.stop()
    try:
        assert "cannot be reached" in visitor.click("File my dispute").text
        code, _, errors = contest("cases", "list")
        assert code == 1
        assert errors.splitlines()[-1] == "Error: The case database cannot be reached just now."
    finally:
        postgres.start()
    visitor.click("Try again").click("File my dispute")
    (row,) = officer_steps.page(office.first, Filter()).rows
    assert records.read(office.first, row.reference).round.statement == "My own words"


def test_filing_works_though_an_explainer_breaks(office, monkeypatch):
    monkeypatch.setattr(lime, "explain", lambda *_, **__: 1 / 0)
    case = office.file(office.applicant(), {"duration": 6}, rules=office.workspace.starter_rules)
    assert case.snapshot.verdict.missing
    assert case.snapshot.verdict.if_proven == "epistemic"
