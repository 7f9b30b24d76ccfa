"""The outbox, addresses, notices, disputes by post, the second factor and retention."""

import re
from datetime import UTC, date, datetime, timedelta

import pyotp
import pytest
import sqlalchemy as sa

from contest_core.desk.access import accounts, gate, second_factor
from contest_core.desk.access.second_factor import Factor
from contest_core.desk.casework import addresses, disputes, downloads, on_behalf, records
from contest_core.desk.messages import outbox, webhooks
from contest_core.desk.upkeep import admin, housekeeping
from contest_core.errors import DeniedError, InputError
from contest_core.store import tables
from tests.desk.messages.servers import use_server
from tests.office import PASSWORD, PROOF, pdf_text
from tests.web.neighbours import Receiver, mail_server

on_sqlite = pytest.mark.parametrize("office", ["sqlite"], indirect=True)


@pytest.fixture
def letters(office):
    """Gives all the mail that has arrived by now."""

    def arrived():
        outbox.deliver(office.operator)
        return [f"To: {mail['To']}\n{mail['Subject']}\n{mail.get_content()}" for mail in smtp.handler]

    with mail_server() as smtp:
        use_server(office, smtp.port)
        yield arrived


def test_retries_span_three_days_follow_no_redirect_and_end_at_a_410(office):
    with Receiver().running() as receiver, pytest.MonkeyPatch.context() as patch:
        patch.setattr("standardwebhooks.webhooks._verify_timestamp", lambda at: datetime.fromtimestamp(int(at), UTC))
        receiver.secret = webhooks.add(office.operator, receiver.url)
        receiver.status = 307
        start = office.now
        case = office.file(office.applicant())
        while (waiting := outbox.unsent(office.operator)[0])["state"] == "waiting":
            office.now = datetime.fromtimestamp(waiting["next_try"] + 0.01, UTC)
            assert [outbox.deliver(office.operator) for _ in "ab"] == [(0, 1), (0, 0)]
        assert len(receiver.seen) == 10
        assert len({name for name, _ in receiver.seen}) == 1
        assert (office.now - start).days == 3

        receiver.status = 410
        outbox.send_again(office.operator)
        outbox.deliver(office.operator)
        office.decide(case, "upheld")
        outbox.deliver(office.operator)
        assert len(receiver.seen) == 11
        assert not webhooks.listing(office.operator)[0]["active"]
        receiver.status = 200
        outbox.send_again(office.operator)
        assert outbox.deliver(office.operator) == (2, 0)
    for url in ("http://example.org/hook", "file:///x", "https://", "hook"):
        with pytest.raises(InputError, match="https://"):
            webhooks.add(office.operator, url)


def test_an_address_is_confirmed_before_use_and_erased_with_its_case(office, letters):
    applicant = office.applicant()
    case = office.file(applicant, {"duration": 6}, contact="first@example.org")
    office.rule(case, "proof_requested")
    assert ["Confirm" in text for text in letters()] == [True]
    addresses.state(applicant, "second@example.org", case.reference)
    tokens = {"second@" in text: re.search(r"confirm=(\S+)", text)[1] for text in letters()}
    with pytest.raises(DeniedError, match="no longer works"):
        addresses.confirm(office.visitor, tokens[False])
    addresses.confirm(office.visitor, tokens[True])
    assert [text for text in letters() if "need something" in text and "second@" in text]
    with pytest.raises(InputError):
        addresses.state(applicant, "a@example.org\nBcc: b@example.org", case.reference)
    with pytest.raises(DeniedError):
        addresses.own(office.applicant(929), case.reference)
    for _ in range(3):
        addresses.state(applicant, "third@example.org", case.reference)
    with pytest.raises(InputError, match="tomorrow"):
        addresses.state(applicant, "third@example.org", case.reference)
    admin.erase(office.operator, case.reference)
    with office.operator.database.reading() as connection:
        assert [connection.execute(sa.select(table)).all() for table in (tables.addresses, tables.outbox)] == [[], []]


@on_sqlite
def test_no_mail_goes_unencrypted_where_encryption_is_asked_for(office):
    office.file(office.applicant(), contact="a@example.org")
    with mail_server() as smtp:
        admin.configure(office.operator, {"mail": {"host": "127.0.0.1", "port": smtp.port}})
        assert outbox.deliver(office.operator) == (0, 1)
        assert smtp.handler == []


def test_an_officer_hears_once_of_a_near_deadline(office, letters):
    office.hire(office.first, office.second)
    case = office.rule(office.file(office.applicant(), {"duration": 6}), "accepted")
    for desk in (office.first, office.second):
        addresses.state(desk, f"{desk.actor.id}@example.org")
    for token in re.findall(r"\?confirm=(\S+)", " ".join(letters())):
        addresses.confirm(office.visitor, token)
    for days, expected in ((6, 0), (5, 1), (4, 1)):
        office.now += case.round.due - timedelta(days) - office.first.today
        housekeeping.remind(office.operator)
        assert ["To: first@" in text for text in letters() if "deadline is near" in text] == [True] * expected


def test_a_dispute_by_post_runs_from_its_true_day_of_receipt(office):
    code = office.code(735)
    office.now = datetime(2026, 3, 10, 12, tzinfo=UTC)
    letter = on_behalf.Dispute("735", "post", date(2026, 1, 31), "A", "", "Advice centre", correct={"duration": 6})
    case = on_behalf.file(office.first, letter)
    assert case.round.due == date(2026, 3, 2)
    assert on_behalf.file(office.first, letter).reference == case.reference
    assert "Advice centre acts for the applicant" in pdf_text(downloads.dossier(office.first, case.reference))
    assert disputes.mine(office.holder(office.enter(code)))[0].entered.by.username == ""
    case = on_behalf.follow_up(office.first, case.reference, case.version, "answered", "", date(2026, 3, 1), [PROOF])
    case = office.decide(office.rule(case, "rejected"), "upheld")
    with pytest.raises(InputError, match="must lie between"):
        on_behalf.follow_up(office.first, case.reference, case.version, "appealed", "Wrong.", date(2026, 3, 9))
    office.now += timedelta(days=9)
    case = on_behalf.follow_up(office.first, case.reference, case.version, "appealed", "Wrong.", date(2026, 3, 13))
    assert case.status == "appealed"
    assert case.round.due == date(2026, 4, 13)


def test_a_code_is_the_one_of_rfc_6238():
    factor = Factor(secret="GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ")
    assert factor.after("081 804", datetime.fromtimestamp(1111111109, UTC)).step == 0x23523EC
    assert factor.after("081804", datetime.fromtimestamp(1111111109 + 60, UTC)) is None


def test_a_required_second_factor_works_once_for_each_code(office):
    token = office.token(office.first)
    secret = pyotp.random_base32()
    stolen = gate.sign_in(office.visitor, "first", PASSWORD, "there")
    admin.configure(office.operator, {"require_second_factor": True})
    newcomer = office.holder(token)
    assert newcomer.actor.role == "unenrolled"
    first = pyotp.TOTP(secret).at(office.now)
    recovery = second_factor.enrol(newcomer, secret, first, token)
    assert [office.holder(each).actor.role for each in (token, stolen)] == ["officer", "visitor"]

    def gets_in(code):
        try:
            return bool(gate.sign_in(office.visitor, "first", PASSWORD, "here", code=code))
        except DeniedError:
            return False

    later = pyotp.TOTP(secret).at(office.now + timedelta(seconds=30))
    tried = ["", first, later, later, recovery[0].lower(), recovery[0]]
    assert list(map(gets_in, tried)) == [False, False, True, False, True, False]
    other = pyotp.random_base32()
    with pytest.raises(DeniedError):
        second_factor.enrol(office.holder(token), other, pyotp.TOTP(other).at(office.now), token)
    assert not any(map(gets_in, ["000000"] * 4 + [recovery[1]]))
    office.now += timedelta(minutes=16)
    accounts.reset_second_factor(office.operator, "first")
    assert gets_in("")


def test_retention_erases_closed_cases_but_no_open_recent_or_held_one(office, refused):
    old, held, recent, _running = (office.file(office.applicant(row)) for row in refused[:4])
    office.decide(old, "upheld")
    admin.hold(office.admin, held.reference, office.decide(held, "upheld").version, "In court.")
    office.now += timedelta(days=100)
    office.decide(recent, "upheld")
    office.now += timedelta(days=100)
    assert housekeeping.erase_expired(office.operator) == 0
    admin.configure(office.operator, {"retention_months": 6})
    assert housekeeping.erase_expired(office.operator) == 1
    with pytest.raises(InputError, match="erased"):
        records.read(office.first, old.reference)
    assert admin.verify(office.operator).faults == []
