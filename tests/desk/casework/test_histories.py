"""What has happened to a refusal is asked of the decision, over all of its cases."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest
import sqlalchemy as sa

from contest_core.cases.history import Standing
from contest_core.desk.casework import disputes, downloads, histories, officer_steps, on_behalf, records
from contest_core.desk.decisions import access_codes, stored_decisions
from contest_core.desk.decisions.journeys import journey_about, journey_by_code
from contest_core.desk.decisions.particulars import Particulars
from contest_core.desk.messages import webhooks
from contest_core.desk.upkeep import admin
from contest_core.errors import ConflictError
from contest_core.journey.editing import Editing
from contest_core.oversight import audits
from contest_core.store import cases, tables
from contest_core.store.queue import Filter
from tests.office import PROOF, pdf_text
from tests.pages import Visitor

on_sqlite = pytest.mark.parametrize("office", ["sqlite"], indirect=True)


def inquiry_of(applicant):
    return journey_by_code(applicant).to_file


def review(office, applicant):
    return disputes.open_review(office.first, inquiry_of(applicant), demo=False)


def test_a_history_holds_every_case_about_the_decision_and_no_other(office):
    applicant = office.applicant()
    office.file(office.applicant(125))
    first = office.decide(review(office, applicant), "upheld")
    second = office.file(applicant)
    seen = histories.of_inquiry(applicant, inquiry_of(applicant))
    assert [case.reference for case in seen.cases] == [first.reference, second.reference]
    assert seen == histories.of_case(applicant, first.reference)
    assert seen.cases[0].opened_by.username == ""
    assert histories.of_case(office.first, second.reference).cases[0].opened_by.username == "first"
    office.decide(second, "overturned")
    assert histories.standings(office.first) == {"735": Standing.OVERTURNED, "125": Standing.DISPUTED}


def listening(office):
    """Gives a call that takes the webhooks out of the outbox. None is sent."""
    webhooks.add(office.operator, "http://127.0.0.1/unused")

    def taken():
        with office.workspace.database.writing() as connection:
            bodies = connection.scalars(sa.select(tables.outbox.c.content).filter_by(channel="webhook")).all()
            connection.execute(sa.delete(tables.outbox))
        events = [json.loads(body) for body in bodies]
        return {(event["type"], event["data"].get("value", event["data"].get("occasion"))) for event in events}

    return taken


def test_an_overturned_refusal_cannot_be_disputed_or_opened_again(office):
    applicant = office.applicant()
    final = office.decide(review(office, applicant), "overturned")
    for attempt in (
        lambda: office.file(applicant),
        lambda: review(office, applicant),
        lambda: on_behalf.file(office.first, on_behalf.Dispute("735", "post")),
    ):
        with pytest.raises(ConflictError, match=f"overturned already, in case {final.reference}"):
            attempt()
    assert len(disputes.mine(applicant)) == 1


def test_an_overturn_ends_the_right_to_appeal_and_says_what_it_replaces(office):
    applicant = office.applicant()
    upheld = office.decide(office.file(applicant), "upheld")
    final = office.decide(review(office, applicant), "overturned")
    assert f"in case {upheld.reference}" in pdf_text(downloads.letter(applicant, final.reference))
    assert histories.of_case(applicant, upheld.reference).replaced_by(upheld).case.reference == final.reference
    with pytest.raises(ConflictError, match="overturned already"):
        disputes.appeal(applicant, upheld.reference, "Again.")
    with pytest.raises(ConflictError, match="overturned already"):
        on_behalf.follow_up(office.second, upheld.reference, upheld.version, "appealed", "Again.", office.first.today)


def test_an_open_dispute_is_still_answered_after_an_overturn_but_never_upheld(office):
    applicant = office.applicant()
    lenders = review(office, applicant)
    dispute = office.rule(office.file(applicant, {"duration": 6}), "accepted")
    office.decide(lenders, "overturned")
    with pytest.raises(ConflictError, match="overturned already"):
        office.decide(dispute, "upheld")
    assert "overturned the decision already" in str(office.decide(dispute, "overturned").reply.letter)
    assert histories.of_case(applicant, lenders.reference).answered.reference == dispute.reference


def test_an_overturn_ends_the_lenders_own_review_without_a_second_letter(office):
    applicant = office.applicant()
    lenders = review(office, applicant)
    dispute = office.file(applicant)
    taken = listening(office)
    office.decide(dispute, "overturned")
    assert records.read(office.first, lenders.reference).status == "withdrawn"
    assert taken() == {("case.decided", "dispute"), ("case.withdrawn", "review")}
    assert admin.verify(office.admin).faults == []


@pytest.mark.parametrize(("other", "refusal"), [("overturned", "overturned already"), ("upheld", "a moment ago")])
def test_a_reply_that_another_has_overtaken_is_not_issued(office, monkeypatch, other, refusal):
    applicant = office.applicant()
    lenders = review(office, applicant)
    dispute = office.file(applicant)
    drafted = officer_steps.draft(office.second, dispute.reference, "upheld", "For these reasons.")
    office.decide(lenders, other)
    monkeypatch.setattr(officer_steps, "draft", lambda *_: drafted)
    with pytest.raises(ConflictError, match=refusal):
        office.decide(dispute, "upheld", office.second)


@on_sqlite
def test_the_latest_reply_is_in_force_whichever_case_is_older(office):
    applicant = office.applicant()
    lenders = review(office, applicant)
    office.decide(office.file(applicant), "upheld")
    office.decide(lenders, "upheld")
    assert histories.of_case(applicant, lenders.reference).answered.reference == lenders.reference
    disputes.appeal(applicant, lenders.reference, "Again.")
    assert histories.of_case(applicant, lenders.reference).answered is None


@on_sqlite
def test_of_two_final_letters_that_were_stored_earlier_the_overturn_is_in_force(office, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    token = office.entry()
    applicant = office.holder(token)
    final = office.decide(review(office, applicant), "overturned")
    later = final.with_round(reply=final.reply.model_copy(update={"outcome": "upheld"}))
    later = later.changed(reference="LATER", status="upheld", papers=())
    with office.workspace.database.writing() as connection:
        office.first.log(
            connection, "filed", "LATER", state=cases.save(connection, later, new_owner=applicant.actor.id)
        )
    assert histories.standings(office.first) == {"735": Standing.OVERTURNED}
    visitor = Visitor(token=token)
    assert visitor.open("my-case").text.startswith(final.reference)
    assert "overturned already" in visitor.open("dispute").text
    own = visitor.open("my-case", reference="LATER")
    assert "Send my appeal" not in [button.label for button in own.app.button]
    for text in (own.text, Visitor(token=office.token(office.first)).open("case", reference="LATER").text):
        assert f"in case {final.reference}. The decision is overturned." in text
        assert "Other cases about this decision" in text
        assert "Reply in force" in text


@on_sqlite
def test_a_withdrawal_and_a_correction_that_an_appeal_rejects_are_announced(office):
    applicant = office.applicant()
    taken = listening(office)
    disputes.withdraw(applicant, office.file(applicant).reference)
    assert taken() == {("case.filed", "dispute"), ("case.withdrawn", "dispute")}
    case = office.decide(office.rule(office.file(applicant, {"duration": 30}), "accepted"), "upheld")
    assert ("correction.accepted", 30) in taken()
    disputes.appeal(applicant, case.reference, "Again.")
    office.decide(office.rule(case, "rejected", office.second), "upheld", office.second)
    assert taken() == {("case.filed", "appeal"), ("case.decided", "appeal"), ("correction.retracted", 30)}


@on_sqlite
def test_a_correction_that_an_appeal_replaces_is_retracted(office):
    applicant = office.applicant()
    case = office.decide(office.rule(office.file(applicant, {"duration": 30}), "accepted"), "upheld")
    disputes.appeal(applicant, case.reference, "Again.")
    Editing(journey_by_code(applicant)).correct("duration", 6)
    case = disputes.amend(applicant, case.reference, inquiry_of(applicant))
    taken = listening(office)
    office.decide(office.rule(case, "accepted", office.second), "overturned", office.second)
    assert taken() == {("case.decided", "appeal"), ("correction.retracted", 30), ("correction.accepted", 6)}


@pytest.mark.parametrize("answer", [None, "accepted", "rejected"])
def test_a_later_case_retracts_a_correction_only_by_rejecting_it(office, answer):
    applicant = office.applicant()
    office.decide(office.rule(office.file(applicant, {"duration": 30}), "accepted"), "upheld")
    later = review(office, applicant)
    if answer:
        office.rule(disputes.amend(applicant, later.reference, inquiry_of(applicant)), answer)
    taken = listening(office)
    office.decide(later, "upheld")
    retracted = {("correction.retracted", 30)} if answer == "rejected" else set()
    assert taken() == {("case.decided", "review"), *retracted}
    assert officer_steps.overview(office.first).wrong_fields == ({} if retracted else {"duration": 1})


@on_sqlite
def test_a_review_takes_the_stored_name_and_language_and_its_overturn_is_owed_no_code(office):
    people = [office.workspace.dataset.applicant(row) for row in (735, 125)]
    known = [Particulars(name="Test name", language="de"), Particulars()]
    stored = stored_decisions.store(
        office.first, stored_decisions.decide(office.workspace.deployment(), people, 0.5, None, known)
    )
    named, nameless = (
        disputes.open_review(office.first, journey_about(decided, office.first, "").to_file, demo=False)
        for decided in stored
    )
    assert named.name == "Test name"
    assert named.known_name == "Test name"
    assert named.language == "de"
    assert nameless.name == "Application 125"
    assert nameless.known_name == ""
    assert nameless.language == "en"
    office.decide(named, "overturned")
    assert access_codes.refused_without_code(office.first) == ["125"]
    assert stored_decisions.still_refused(office.first) == ["125"]


@on_sqlite
def test_a_test_row_has_a_history_under_each_threshold_and_loses_it_whole(office):
    audited = audits.portfolio(office.first)
    upheld = office.decide(audits.open_case(office.first, audited, (0, 0)), "upheld")
    final = office.decide(audits.open_case(office.first, audited, (0, 0)), "overturned")
    model = final.snapshot.decision.model
    assert histories.standings_of_test_rows(office.first, model, 0.5) == {final.snapshot.application: "overturned"}
    assert histories.standings_of_test_rows(office.first, model, 0.6) == {}
    admin.erase(office.admin, final.reference)
    erased = officer_steps.page(office.first, Filter(show="erased")).rows
    assert {row.reference for row in erased} == {upheld.reference, final.reference}


def test_a_closed_case_that_awaits_erasure_is_not_open(office):
    applicant = office.applicant()
    disputes.request_erasure(applicant, office.decide(office.file(applicant), "upheld").reference)
    late = replace(office.first, clock=lambda: office.now + timedelta(days=60))
    totals = officer_steps.overview(late)
    assert totals.open == 0
    assert totals.overdue == 0
    assert totals.erasures_requested == 1
    assert totals.erasures_overdue == 1
    assert officer_steps.totals(late)[1] == (0, 1)
    assert [officer_steps.total(late, Filter(show=show)) for show in ("pending", "closed")] == [1, 1]


@on_sqlite
def test_an_appeal_withdrawn_after_an_overturn_does_not_bring_back_the_first_reply(office):
    applicant = office.applicant()
    upheld = office.decide(office.file(applicant), "upheld")
    lenders = review(office, applicant)
    disputes.appeal(applicant, upheld.reference, "Again.")
    office.decide(lenders, "overturned")
    assert disputes.withdraw(applicant, upheld.reference).messages[-1].text == "The appeal was withdrawn."
    assert histories.of_case(applicant, upheld.reference).current.reference == lenders.reference


@on_sqlite
def test_what_a_withdrawn_appeal_accepted_is_not_counted_and_the_applicant_is_told(office, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    applicant = office.holder(token := office.entry(735))
    case = office.decide(office.rule(office.file(applicant, {"age": 44}), "accepted"), "upheld")
    disputes.appeal(applicant, case.reference, "Again.")
    Editing(journey_by_code(applicant)).correct("duration", 6)
    case = disputes.amend(applicant, case.reference, inquiry_of(applicant))
    answers = {"age": ("rejected", "Not so."), "duration": ("accepted", "The contract shows it.")}
    given = {claim.key: dict(zip(("answer", "reason"), answers[claim.field], strict=True)) for claim in case.claims}
    officer_steps.rule(office.second, case.reference, case.version, given)
    assert "without a reply" not in Visitor(token=token).open("dashboard").text
    disputes.withdraw(applicant, case.reference)
    assert officer_steps.overview(office.first).wrong_fields == {"age": 1}
    dashboard = Visitor(token=token).open("dashboard").text
    assert "closed without a reply on this" in dashboard
    assert "The lender's reply does not answer all of this." in dashboard
    assert "The contract shows it." in Visitor(token=token).open("my-case").text


@on_sqlite
def test_a_dispute_that_is_filed_again_is_offered_the_documents_of_the_withdrawn_one(office, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    applicant = office.holder(token := office.entry(735))
    first = disputes.file(applicant, inquiry_of(applicant), name="Test", uploads=[PROOF])
    disputes.withdraw(applicant, first.reference)
    page = Visitor(token=token).open("dispute").set("name", "Test")
    assert PROOF.name in page.text
    page.click("Attach them again")
    assert "Attach them again" not in [button.label for button in page.app.button]
    page.click("File my dispute")
    second = disputes.mine(applicant)[0]
    assert second.reference != first.reference
    assert downloads.attachment(applicant, second.reference, 1) == PROOF.content
