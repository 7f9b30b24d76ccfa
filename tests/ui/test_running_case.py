"""What the applicant's and the officer's pages say while a dispute is filed, changed and answered."""

import re

import pytest

from contest_core.desk.casework import disputes, officer_steps
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.journey.editing import Editing
from tests.pages import Visitor
from tests.ui.test_dashboard import opened, panel


def test_a_tab_sends_nothing_that_it_has_not_shown(folder):
    first = opened(735).open("dispute").set("name", "Test")
    opened(735).open("dispute").set("value-duration", "6")
    assert "in another tab" in first.click("File my dispute").text
    assert disputes.mine(first.app.session_state["desk"]) == []
    assert "Your dispute is filed" in first.click("File my dispute").text
    first.open("dashboard").set("value-age", "44").set("kind-age", True)
    opened(735).set("value-age", "45")
    assert "in another tab" in first.click("Add it to my case").text
    first.click("Add it to my case")
    (case,) = disputes.mine(first.app.session_state["desk"])
    assert case.claims.corrections == {"duration": 6, "age": 45}


def test_a_filed_correction_is_marked_as_sent_and_a_new_one_says_what_it_replaces(folder):
    visitor = opened(735).open("dispute").set("name", "Test").set("value-duration", "6").click("File my dispute")
    Editing(visitor.journey).try_out("duration", "6")
    assert "To take it back, write to the officer" in visitor.open("dashboard").text
    assert "the values that you are trying" not in visitor.text
    assert not [widget for widget in visitor.app.get("button_group") if widget.key == "kind-duration"]
    assert "revert-duration" not in [button.key for button in visitor.app.button]
    assert "Not sent yet" in visitor.set("value-duration", "9").set("kind-duration", True).text
    assert "Not sent yet" not in visitor.click("Add it to my case").open("dashboard").text
    visitor.open("my-case")
    assert "This replaces: Loan duration: 6 months" in visitor.text


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_why_an_overturned_refusal_was_made_does_not_follow_any_edit(office, monkeypatch):
    def fields():
        return re.findall(r'data-field="(.*?)"', panel(Visitor(token=token).open("dashboard"), "why"))

    monkeypatch.setenv("CONTEST_MODE", "desk")
    applicant = office.holder(token := office.entry(735))
    as_decided = fields()
    case = office.file(applicant, {"age": 44})
    Editing(journey_by_code(applicant)).try_out("duration", "24")
    assert fields() != as_decided
    office.decide(office.rule(case, "accepted"), "overturned")
    assert fields() == as_decided


def test_words_that_are_typed_after_another_tab_has_filed_are_shown_as_not_sent(folder):
    late = opened(735).open("dispute")
    first = opened(735).open("dispute").set("name", "Test").set("statement", "In time.").click("File my dispute")
    assert "not in your case" not in first.open("dispute").text
    assert "You can send it under My case Too late." in late.set("statement", "Too late.").text


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_what_an_officer_has_judged_does_not_change_with_a_claim_that_is_still_open(office, monkeypatch):
    def ground(name):
        return panel(Visitor(token=token).open("dashboard"), name)

    def answer(key, given, **more):
        rulings = {key: {"answer": given, "reason": "See the papers.", **more}}
        return officer_steps.rule(office.first, case.reference, case.version, rulings)

    monkeypatch.setenv("CONTEST_MODE", "desk")
    applicant = office.holder(token := office.entry(735))
    case = office.file(applicant, {"duration": 12, "age": 39}, other="A new job.")
    case = answer("correction-age", "accepted")
    line = officer_steps.review(office.first, case.reference).break_even
    page = Visitor(token=office.token(office.first)).open("case", reference=case.reference)
    page.set(f"{case.reference} answer other ", "accepted").set(f"{case.reference} reason other ", "It is signed.")
    assert "Write a number" in page.set(f"{case.reference} ratio other ", "1,200").text
    page.set(f"{case.reference} ratio other ", f"{line + 0.01:.2f}".replace(".", ",")).click("Save the answers")
    case = disputes.mine(applicant)[0]
    assert case.round.rulings["other"].ratio == pytest.approx(line, abs=0.02)
    assert officer_steps.review(office.first, case.reference).advice == "overturn"
    assert 'data-status="found"' in ground("overruling")
    case = answer("correction-duration", "rejected")
    assert "did not accept" in ground("correction")
    Editing(journey_by_code(applicant)).correct("duration", 8)
    assert "did not accept" not in ground("correction")
    assert 'data-status="found"' in ground("overruling")


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_a_changed_claim_keeps_its_answer_in_view_and_no_proof_is_asked_twice(office, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    applicant = office.holder(token := office.entry(735))
    case = office.file(applicant, {"duration": 12, "credit_amount": 2990}, other="A new job.")
    answers = {"correction-duration": "rejected", "correction-credit_amount": "accepted", "other": "accepted"}
    rulings = {key: {"answer": answer, "reason": f"About {key}.", "ratio": 1.01} for key, answer in answers.items()}
    officer_steps.rule(office.first, case.reference, case.version, rulings)
    Editing(journey_by_code(applicant)).correct("duration", 15)
    visitor = Visitor(token=token).open("dashboard")
    assert re.search(r"proof of: ([^.]*)", panel(visitor, "correction"))[1].lower() == "loan duration"
    assert 'data-status="for_officer"' not in panel(visitor, "overruling")
    Editing(journey_by_code(applicant)).describe_evidence("An inheritance.")
    assert "An officer had accepted that: About other." in visitor.run().text
    assert "An officer had rejected that: About correction-duration." in visitor.click("Add it to my case").text


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_evidence_that_is_enough_only_with_an_open_correction_waits_for_its_proof(office, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    applicant = office.holder(token := office.entry(735))
    case = office.file(applicant, other="A new job.")
    office.rule(case, "accepted", ratio=officer_steps.review(office.first, case.reference).break_even - 0.01)
    assert 'data-status="not_found"' in panel(Visitor(token=token).open("dashboard"), "overruling")
    Editing(journey_by_code(applicant)).correct("age", 39)
    visitor = Visitor(token=token).open("dashboard")
    assert 'data-status="if_proven"' in panel(visitor, "overruling")
    assert "if you can prove them" in panel(visitor, "answer")


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_an_officers_reason_stays_in_view_when_its_claim_is_replaced(office, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    applicant = office.applicant()
    reference = office.file(applicant, {"age": 39}).reference
    page = Visitor(token=office.token(office.first)).open("case", reference=reference)
    page.set(f"{reference} answer correction-age ", "accepted").set(f"{reference} reason correction-age ", "Seen it.")
    assert "Seen it." not in page.text
    Editing(journey_by_code(applicant)).correct("age", 35)
    disputes.amend(applicant, reference, journey_by_code(applicant).to_file)
    assert "Seen it." in page.click("Save the answers").text
    assert "Choose an answer" not in page.text
