"""What a letter says, and that it stays as it was issued."""

import io
import zipfile

import pytest

from contest_core.desk.casework import disputes, downloads, officer_steps, records
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.desk.upkeep import admin
from contest_core.errors import DeniedError, InputError
from contest_core.journey.editing import Editing
from contest_core.judging.grounds import Claims
from contest_core.oversight import audits
from contest_core.reports import case_papers
from contest_core.store import tables
from tests.office import pdf_text
from tests.pages import Visitor

pytestmark = pytest.mark.parametrize("office", ["sqlite"], indirect=True)


def test_a_change_of_mind_leaves_no_word_of_the_other_outcome(office, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    case = office.rule(office.file(office.applicant(), {"duration": 6}), "accepted")
    page = Visitor(token=office.token(office.first)).open("case", reference=case.reference)
    key = case.reference
    page.set(f"{key} outcome", "overturned").set(f"{key} reasons overturned", "So we grant the loan.")
    assert "We have overturned the decision." in page.click("Draft the letter").text
    page.set(f"{key} outcome", "upheld").click("Draft the letter")
    assert "Give the reasons" in page.text
    page.set(f"{key} reasons upheld", "Your income is too low.").click("Issue the letter and close the case")
    letter = pdf_text(downloads.letter(office.first, case.reference)).lower()
    assert [
        words for words in ("we uphold", "income is too low", "loan duration: you state") if words not in letter
    ] == []
    assert [words for words in ("overturned", "grant the loan", "approved") if words in letter] == []


def test_a_letter_names_an_adopted_rule_and_puts_no_rule_in_the_applicants_mouth(office):
    rule = {"kind": "reason", "conditions": [{"field": "duration", "above": 30}], "decision": "approve"}
    admin.configure(office.admin, {"adopted_rules": [rule]})
    case = office.file(office.applicant(), rules=office.workspace.starter_rules)
    office.rule(case, "rejected")
    reply = office.decide(case, "overturned").reply
    assert reply.review.advice == "overturn"
    assert {claim.kind for claim in case.claims} == {"rule"}
    assert "a rule that the lender has adopted" in str(reply.letter)
    assert all(claim.claimed.rstrip(".") in str(reply.letter) for claim in case.claims)
    assert "you state" not in str(reply.letter)


def test_an_upgrade_redraws_no_paper(office, monkeypatch):
    applicant = office.applicant()
    case = office.file(applicant, statement="The first words.")
    office.decide(case, "upheld")
    monkeypatch.setattr(case_papers, "render", lambda *_, **__: b"%PDF redrawn")
    first = downloads.dossier(applicant, case.reference)
    assert "The first words." in pdf_text(first)
    assert "We uphold" in pdf_text(downloads.letter(applicant, case.reference))
    disputes.appeal(applicant, case.reference, "Again.")
    with zipfile.ZipFile(io.BytesIO(downloads.everything(applicant))) as archive:
        assert archive.read(f"{case.reference}/earlier/dossier-1.pdf") == first
    assert admin.verify(office.admin).faults == []
    with office.workspace.database.writing() as connection:
        connection.execute(tables.papers.update().values(content=b"%PDF forged"))
    assert admin.verify(office.admin).faults != []


def test_a_paper_that_cannot_be_drawn_stops_no_step(office, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(case_papers, "render", lambda *_, **__: 1 / 0)
        case = office.decide(office.file(office.applicant()), "upheld")
    assert case.status == "upheld"
    assert case.papers == ()
    assert "We uphold" in pdf_text(downloads.letter(office.first, case.reference))
    assert records.read(office.first, case.reference).version == case.version


@pytest.mark.parametrize("claimed", [None, {"standing": "accepted"}, {"ratio": 50.0}])
def test_an_applicant_cannot_accept_their_own_claims(office, claimed):
    applicant = office.applicant()
    inquiry = journey_by_code(applicant).to_file
    inquiry.proven = not claimed
    inquiry.claims = Claims(claim.changed(**claimed or {}) for claim in inquiry.claims)
    with pytest.raises(DeniedError, match="Only an officer"):
        disputes.file(applicant, inquiry, name="Test")


def test_no_case_is_opened_on_another_decision_than_the_stored_one(office):
    applicant = office.applicant(6, recorded=False)
    inquiry = journey_by_code(applicant).to_file
    inquiry.recorded = True
    with pytest.raises(DeniedError, match="own decision"):
        disputes.file(applicant, inquiry, name="Test")
    with pytest.raises(InputError, match="another model or threshold"):
        audits.open_case(office.first, audits.portfolio(office.first, threshold=0.99), (0, 0))
    case = audits.open_case(office.first, audits.portfolio(office.first), (0, 0))
    assert case.snapshot.verdict.refused
    assert officer_steps.review(office.first, case.reference).verdict.mismatch


@pytest.mark.parametrize(("answer", "taken_back"), [("accepted", False), ("rejected", True)])
def test_the_reply_to_an_appeal_says_what_becomes_of_the_first_and_its_promise(office, answer, taken_back):
    office.hire(office.first, office.second)
    applicant = office.applicant()
    case = office.rule(office.file(applicant, {"duration": 35}), "accepted")
    assert "We will correct loan duration" in str(office.decide(case, "upheld").reply.letter)
    disputes.appeal(applicant, case.reference, "Again.")
    office.rule(case, answer, office.second)
    letter = str(office.decide(case, "upheld", office.second).reply.letter)
    assert "This reply replaces our reply of" in letter
    assert ("We had promised a correction of this: loan duration." in letter) == taken_back


def test_accepted_evidence_gets_no_credit_for_what_the_officer_judged_of_other_words(office, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    token = office.entry()
    applicant = office.holder(token)
    Editing(journey_by_code(applicant)).offer("savings_status", "A61")
    case = office.file(applicant, other="A new job contract.")
    weak = {claim.key: {"answer": "accepted", "reason": "Seen."} for claim in case.claims}
    weak["other"]["ratio"] = 1.01
    case = officer_steps.rule(office.first, case.reference, case.version, weak)
    letter = officer_steps.draft(office.first, case.reference, "upheld", "Too little.").letter
    assert "The new facts that we accepted gave our checks no ground" in str(letter)
    officer_steps.rule(office.first, case.reference, case.version, {"other": weak["other"] | {"ratio": 50}})
    page = Visitor(token=token).open("evidence").text
    assert "This is not strong enough" in page
    assert "It is a ground to overturn" not in page


def test_no_letter_is_issued_past_a_changed_answer_and_an_unsent_message_stays(office, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    case = office.rule(office.file(office.applicant(), {"duration": 6}), "rejected")
    key = case.reference
    page = Visitor(token=office.token(office.first)).open("case", reference=key)
    page.set(f"{key} outcome", "upheld").set(f"{key} reasons upheld", "No proof.").click("Draft the letter")
    answer = f"{key} answer {case.claims[0].key} "
    assert "You have changed an answer above" in page.set(answer, "accepted").text
    assert "Issue the letter" not in page.text
    page.set(answer, None).set(f"{key} note", "Never sent.").click("Issue the letter and close the case")
    assert "Never sent." in page.text


def test_the_dashboard_names_the_points_that_it_does_not_count(office, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    token = office.entry()
    case = office.file(office.holder(token), {"duration": 6, "age": 60, "credit_amount": 3000})
    answers = {"duration": "accepted", "age": "rejected", "credit_amount": "proof_requested"}
    given = {claim.key: {"answer": answers[claim.field], "reason": "A payslip."} for claim in case.claims}
    officer_steps.rule(office.first, case.reference, case.version, given)
    page = Visitor(token=token).open("dashboard").text
    assert "has accepted, and not this: loan amount." in page
    assert "The lender did not accept this, so it does not count: age." in page
    disputes.answer(office.holder(token), case.reference, "More will follow.", [])
    assert "had asked for: Loan amount: A payslip." in Visitor(token=token).open("my-case").text


def test_what_an_applicant_is_typing_is_not_taken_for_an_answer_to_news_that_they_have_not_seen(office, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    token = office.entry()
    case = office.file(office.holder(token), {"duration": 6})
    page = Visitor(token=token).open("my-case").set(f"{case.reference} message", "I will call.")
    assert "not sent" not in page.text
    case = office.rule(case, "proof_requested")
    page.click("Send")
    assert "That was not sent" in page.text
    assert records.read(office.first, case.reference).status == "proof_requested"
    page.click("Send")
    case = records.read(office.first, case.reference)
    assert case.messages[-1].text == "I will call."
    assert "not sent" not in page.text

    page.set(f"{case.reference} message", "One more thing.")
    office.decide(office.rule(case, "accepted"), "overturned")
    assert "One more thing." in page.click("Send").text
    assert "closed before you sent this" in page.text


def test_a_point_that_was_accepted_in_a_withdrawn_appeal_says_so(office, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    token = office.entry()
    applicant = office.holder(token)
    case = office.decide(office.rule(office.file(applicant, {"duration": 6}), "rejected"), "upheld")
    office.rule(disputes.appeal(applicant, case.reference, "Look again."), "accepted", office.second)
    assert "during the appeal" not in Visitor(token=token).open("my-case").text
    disputes.withdraw(applicant, case.reference)
    assert "accepted this during the appeal" in Visitor(token=token).open("my-case").text
