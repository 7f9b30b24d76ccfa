"""Whatever one side does reaches the other."""

from datetime import timedelta

import pytest

from contest_core.cases.steps import MAX_AMENDMENTS
from contest_core.desk.access import accounts
from contest_core.desk.casework import disputes, officer_steps, records
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.desk.upkeep import admin
from contest_core.errors import InputError
from contest_core.journey.editing import Editing
from contest_core.store.queue import Filter
from contest_core.wording import Text
from tests.pages import Visitor


@pytest.fixture
def desk_mode(monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")


def queued(office, **wanted):
    return [(row.reference, row.due) for row in officer_steps.page(office.admin, Filter(**wanted)).rows]


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_a_correction_made_after_filing_reaches_the_officer(office, desk_mode):
    token = office.entry()
    case = office.file(office.holder(token))
    page = Visitor(token=token).open("dashboard")
    assert "not in your case" not in page.text
    page.set("value-duration", "6").set("kind-duration", True)
    assert all("not in your case" in page.open(name).text for name in ("dispute", "my-case", "dashboard"))
    assert "not in your case" not in page.click("Add it to my case").text
    case = records.read(office.first, case.reference)
    assert [claim.value for claim in case.claims] == [6]
    assert queued(office, least_strength=4) != []
    with pytest.raises(InputError, match="Still open: Loan duration"):
        office.decide(case, "upheld")


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_a_changed_claim_needs_a_new_answer_and_changes_end_somewhere(office):
    applicant = office.applicant()
    case = office.rule(office.file(applicant, {"duration": 6, "credit_amount": 900}), "accepted")
    journey = journey_by_code(applicant)
    Editing(journey).revert("credit_amount")
    for months in range(7, 7 + MAX_AMENDMENTS):
        Editing(journey).correct("duration", months)
        case = disputes.amend(applicant, case.reference, journey.to_file)
    assert [[claim.value for claim in case.answered(answer)] for answer in ("accepted", None)] == [[900], [months]]
    Editing(journey).correct("duration", 5)
    with pytest.raises(InputError, match="Write a message instead"):
        disputes.amend(applicant, case.reference, journey.to_file)


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_an_officer_can_ask_twice_and_write_without_a_claim(office, desk_mode):
    applicant = office.applicant(929)
    case = office.file(applicant, {"duration": 6})
    office.rule(case, "proof_requested")
    disputes.answer(applicant, case.reference, "I have none.")
    case = office.rule(case, "proof_requested")
    assert case.status == "proof_requested"
    assert [message.kind for message in case.messages][::2] == ["proof_request"] * 2

    token = office.entry()
    case = office.file(office.holder(token), statement="Please look.")
    page = Visitor(token=office.token(office.first)).open("case", reference=case.reference)
    page.set(f"{case.reference} note", "Which entry is wrong?").click("Send the message")
    assert "has written to you. Which entry is wrong?" in Visitor(token=token).open("my-case").text


def test_a_request_for_erasure_stays_in_the_queue_until_it_is_answered(office):
    applicant = office.applicant()
    case = office.decide(office.file(applicant), "upheld")
    office.now += timedelta(days=70)
    assert queued(office) == []
    case = disputes.request_erasure(applicant, case.reference)
    assert queued(office, assignee="") == [(case.reference, case.deadlines.due(applicant.today))]
    office.now += timedelta(days=40)
    assert len(queued(office, show="overdue")) == 1
    case = admin.hold(office.admin, case.reference, case.version, "A lawsuit.")
    assert queued(office) == []
    assert officer_steps.overview(office.admin).erasures_requested == 0
    admin.hold(office.admin, case.reference, case.version, "")
    assert queued(office) == [(case.reference, case.deadlines.due(applicant.today))]
    assert officer_steps.overview(office.admin).erasures_requested == 1
    disputes.take_back_erasure(applicant, case.reference)
    assert queued(office) == []


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_after_a_reply_the_pages_point_to_it_and_an_appeal_keeps_its_place(office, desk_mode):
    token = office.entry()
    applicant = office.holder(token)
    case = office.file(applicant, {"duration": 6})
    officer_steps.write(office.first, case.reference, case.version, "We are looking.")
    office.decide(office.rule(case, "accepted"), "upheld")
    page = Visitor(token=token)
    assert Text("dashboard.answered.upheld", reference=case.reference) in page.open("dashboard").text
    assert "uphold the decision all the same" in page.open("my-case").text
    disputes.appeal(applicant, case.reference, "Think again.")
    disputes.answer(applicant, case.reference, "And more.")
    text = page.open("my-case").text
    assert text.index("We are looking.") < text.index("Think again.") < text.index("And more.")
    assert "The first officer accepted this one" in text


def test_a_disabled_officers_open_cases_go_back_to_the_queue(office):
    office.hire(office.first)
    running = office.rule(office.file(office.applicant(), {"duration": 6}), "proof_requested")
    closed = office.decide(office.file(office.applicant(929)), "upheld")
    accounts.set_active(office.admin, "first", False)
    assert queued(office, assignee="") == [(running.reference, running.due)]
    assert records.read(office.admin, closed.reference) == closed
    assert admin.verify(office.admin).faults == []


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_filing_and_withdrawing_ends_somewhere(office):
    applicant = office.applicant()
    for _ in range(disputes.MOST_FILINGS):
        disputes.withdraw(applicant, office.file(applicant).reference)
    with pytest.raises(InputError, match="3 times"):
        office.file(applicant)
