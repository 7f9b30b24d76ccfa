"""Each step of a case reaches its applicant by mail, or waits for an officer to post."""

from datetime import timedelta

import pytest

from contest_core.desk.casework import addresses, disputes, officer_steps, on_behalf, post, records
from contest_core.desk.casework.addresses import Reach
from contest_core.desk.decisions import stored_decisions
from contest_core.desk.messages import outbox, transports
from contest_core.desk.upkeep import admin
from contest_core.errors import ConflictError
from contest_core.store import news
from tests.desk.messages.servers import confirmation_token, hanging_port, refuse, use_server
from tests.office import PROOF, pdf_text
from tests.pages import Visitor
from tests.web.neighbours import mail_server

on_sqlite = pytest.mark.parametrize("office", ["sqlite"], indirect=True)
ADDRESS = "applicant@example.org"
STEPS = ["received", "proof", "message", "extended", "decided"]


def enter(office, **more):
    case = on_behalf.file(
        office.first, on_behalf.Dispute("735", "post", name="A name", correct={"duration": 6}, **more)
    )
    if case.contact == ADDRESS:
        addresses.confirm(office.visitor, confirmation_token(office, case.reference))
    return case


def take_each_step(office, case):
    case = office.rule(case, "proof_requested")
    case = officer_steps.write(office.first, case.reference, case.version, "A word from us.")
    return officer_steps.extend(office.first, case.reference, case.version, "Many cases.")


def uphold(office, case):
    return office.decide(office.rule(case, "rejected"), "upheld")


def to_post(office):
    return [owed.event for owed in post.waiting(office.first)]


@pytest.mark.parametrize(
    ("office", "server", "reach"),
    [
        ("sqlite", "missing", Reach.NO_SERVER),
        ("sqlite", "refusing", Reach.FAILING),
        ("sqlite", "hanging", Reach.FAILING),
        ("postgresql", "hanging", Reach.FAILING),
    ],
    indirect=["office"],
)
def test_what_no_mail_has_told_waits_to_be_posted_or_sent(office, server, reach, monkeypatch):
    office.code(735)
    with mail_server() as smtp, hanging_port() as silent:
        if server == "refusing":
            refuse(smtp, {ADDRESS: "550 No such mailbox"})
            use_server(office, smtp.port)
        elif server == "hanging":
            use_server(office, silent)
        case = take_each_step(office, enter(office, contact=ADDRESS))
        with monkeypatch.context() as patch:
            if server == "hanging":
                patch.setattr(transports, "SECONDS", 0.1)
            assert outbox.deliver(office.operator) == (0, 5)
            assert to_post(office) == STEPS[:-1]
            uphold(office, case)
            assert outbox.deliver(office.operator)[0] == 0
        assert to_post(office) == ["message", "decided"]  # the others name a day for the answer, or ask for proof
        assert addresses.own(office.first, case.reference).reach is reach
        assert all(row["error"] for row in outbox.unsent(office.operator))

        first = post.waiting(office.first)[0]
        post.mark_posted(office.first, first)
        with pytest.raises(ConflictError):
            post.mark_posted(office.second, first)
        assert to_post(office) == ["decided"]

        refuse(smtp, {})
        use_server(office, smtp.port)
        outbox.send_again(office.operator)
        assert outbox.deliver(office.operator) == (5, 0)
    assert to_post(office) == []
    assert addresses.own(office.first, case.reference).reach is Reach.WORKING
    assert admin.verify(office.admin).faults == []


@on_sqlite
def test_a_mail_that_nobody_sends_becomes_a_letter(office):
    office.code(735)
    with hanging_port() as port:
        use_server(office, port)
    enter(office, contact=ADDRESS)
    assert to_post(office) == []
    office.now += news.PATIENCE
    assert to_post(office) == ["received"]


@on_sqlite
def test_a_mail_does_not_tell_somebody_without_an_access_code(office):
    stored_decisions.record(office.first, office.workspace.deployment(), [office.workspace.dataset.applicant(735)], 0.5)
    with mail_server() as smtp:
        use_server(office, smtp.port)
        enter(office, contact=ADDRESS)
        assert outbox.deliver(office.operator) == (2, 0)
    assert to_post(office) == ["received"]


@on_sqlite
def test_each_letter_says_what_its_step_said_and_goes_with_the_case(office):
    office.code(735)
    case = take_each_step(office, enter(office, contact="1 Test Street"))
    letters = {owed.event: pdf_text(post.letter(office.first, owed)) for owed in post.waiting(office.first)}
    uphold(office, case)
    letters["decided"] = pdf_text(post.letter(office.first, post.waiting(office.first)[-1]))
    said = ["We received your dispute", "As the papers show.", "A word from us.", "Many cases.", "The decision stands."]
    for event, words in zip(STEPS, said, strict=True):
        assert words in letters[event]
        assert "1 Test Street" in letters[event]
        assert case.reference in letters[event]
    assert "A word from us." not in letters["extended"]
    admin.erase(office.admin, case.reference)
    assert to_post(office) == []


@on_sqlite
def test_what_an_applicant_has_seen_in_the_app_needs_no_letter(office):
    applicant = office.applicant()
    case = office.rule(office.file(applicant, {"duration": 6}), "proof_requested")
    assert to_post(office) == ["proof"]
    disputes.answer(applicant, case.reference, "Here.", [PROOF])
    case = disputes.request_erasure(applicant, case.reference)
    assert to_post(office) == []
    admin.hold(office.admin, case.reference, case.version, "A secret lawsuit.")
    (refusal,) = post.waiting(office.first)
    assert "secret lawsuit" not in pdf_text(post.letter(office.first, refusal))


@on_sqlite
def test_the_pages_promise_no_mail_without_a_server(office, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    token = office.entry()
    case = office.rule(office.file(office.holder(token), {"duration": 6}, contact=ADDRESS), "proof_requested")
    own = Visitor(token=token).open("my-case")
    assert "We do not send e-mail" in own.text
    assert "sending a link" not in own.text
    assert "Send me the link" not in [button.label for button in own.app.button]

    officer = Visitor(token=office.token(office.first)).open("queue")
    assert "1 letter waits to be posted" in officer.text
    assert "to be posted" not in officer.click("Yes, it is in the post").text
    assert records.history(office.first, case.reference)[-1].action == post.POSTED
    assert "No mail server is set" in officer.open("case", reference=case.reference).text
    assert "Extend, and make the letter to post" in [button.label for button in officer.app.button]


@on_sqlite
def test_an_overdue_case_offers_no_extension(office, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    office.code(735)
    case = enter(office, received=office.first.today - timedelta(60))
    officer = Visitor(token=office.token(office.first)).open("case", reference=case.reference)
    assert "Confirmation of receipt" in officer.text
    assert [button.label for button in officer.app.button if button.label.startswith("Extend")] == []


@on_sqlite
def test_proof_that_was_sent_is_no_longer_asked_for(office, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    token = office.entry()
    applicant = office.holder(token)
    case = office.file(applicant, {"duration": 6, "age": 40})
    first, second = case.claims
    office.rule(case.changed(claims=[first]), "proof_requested")
    disputes.answer(applicant, case.reference, "Here.", [PROOF])
    text = Visitor(token=token).open("my-case").text
    assert "Answer sent" in text
    assert "asks you for proof" not in text
    assert office.rule(case.changed(claims=[second]), "proof_requested").awaiting_proof == [second]
    assert office.rule(case.changed(claims=[second]), "accepted").status == "open"
    assert office.rule(case.changed(claims=[first]), "proof_requested").awaiting_proof == [first]


@on_sqlite
def test_no_letter_waits_that_is_no_longer_true(office):
    office.code(735)
    case = office.rule(enter(office), "proof_requested")
    assert to_post(office) == ["received", "proof"]
    case = office.rule(case, "accepted")
    assert to_post(office) == ["received"]
    on_behalf.follow_up(office.first, case.reference, case.version, "withdrawn", "", office.first.today, [])
    assert to_post(office) == []
