"""Mail and webhooks against real servers on loopback."""

import threading
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from aiosmtpd.smtp import AuthResult
from standardwebhooks.webhooks import WebhookVerificationError

from contest_core.desk.acting import Actor
from contest_core.desk.casework import addresses
from contest_core.desk.messages import outbox, transports, webhooks
from contest_core.desk.upkeep import housekeeping
from contest_core.errors import InputError
from tests.desk.messages.servers import certified, hanging_port, refuse, use_server
from tests.web.neighbours import Receiver, eventually, mail_server

pytestmark = [
    pytest.mark.parametrize("office", ["sqlite"], indirect=True),
    pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH"),
]


@pytest.fixture(autouse=True)
def _any_timestamp(monkeypatch):
    monkeypatch.setattr("standardwebhooks.webhooks._verify_timestamp", lambda at: datetime.fromtimestamp(int(at), UTC))


def write_to(office, *wanted):
    for number, address in enumerate(wanted):
        addresses.state(office.visitor.acting(Actor("officer", f"officer-{number}")), address)
        office.now += timedelta(seconds=1)


def errors(office):
    return [row["error"] for row in outbox.unsent(office.operator)]


@pytest.mark.parametrize(("security", "without"), [("starttls", "LOGIN"), ("tls", "PLAIN")])
def test_mail_is_encrypted_to_a_trusted_server_with_any_password(office, security, without, tmp_path, monkeypatch):
    def check(_server, _session, _envelope, _mechanism, given):
        return AuthResult(success=(given.login, given.password) == (b"desk", "Grüße".encode()), handled=False)

    context, certificate = certified(tmp_path)
    options = {"tls_context": context, "require_starttls": True}
    if security == "tls":
        options = {"ssl_context": context, "auth_require_tls": False}
    write_to(office, "a@example.org")
    with mail_server(authenticator=check, auth_required=True, auth_exclude_mechanism=[without], **options) as smtp:
        use_server(office, smtp.port, security, username="desk")
        monkeypatch.setenv("CONTEST_MAIL_PASSWORD", "Grüsse")
        outbox.deliver(office.operator)
        assert errors(office) == ["SSLCertVerificationError"]
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        outbox.send_again(office.operator)
        outbox.deliver(office.operator)
        assert errors(office) == ["SMTP 535"]
        monkeypatch.setenv("CONTEST_MAIL_PASSWORD", "Grüße")
        outbox.send_again(office.operator)
        assert outbox.deliver(office.operator) == (1, 0)
        assert smtp.handler[0]["To"] == "a@example.org"


def test_a_webhook_trusts_the_certificate_that_mail_trusts(office, tmp_path, monkeypatch):
    context, certificate = certified(tmp_path)
    with Receiver().running(context) as receiver:
        receiver.secret = webhooks.add(office.operator, receiver.url.replace("http:", "https:"))
        office.file(office.applicant())
        assert outbox.deliver(office.operator) == (0, 1)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        outbox.send_again(office.operator)
        assert outbox.deliver(office.operator) == (1, 0)


def test_no_failure_holds_up_another_message(office, monkeypatch):
    send = transports.send_mail

    def faulty(settings, row):
        if row.target == "odd@example.org":
            raise ValueError(row.target)
        send(settings, row)

    monkeypatch.setattr(transports, "send_mail", faulty)
    write_to(office, "odd@example.org", "full@example.org", "gone@example.org", "good@example.org")
    with mail_server() as smtp:
        refuse(smtp, {"full@example.org": "452 Full", "gone@example.org": "550 Gone"})
        use_server(office, smtp.port)
        assert outbox.deliver(office.operator) == (1, 3)
    assert errors(office) == ["ValueError", "SMTP 452", "SMTP 550"]


def test_a_hanging_mail_server_holds_up_no_webhook(office):
    stop = threading.Event()
    running = threading.Thread(target=housekeeping.keep_running, args=[office.operator, stop])
    write_to(office, "a@example.org")
    with hanging_port() as port, Receiver().running() as receiver:
        use_server(office, port)
        receiver.secret = webhooks.add(office.operator, receiver.url)
        office.file(office.applicant())
        running.start()
        try:
            eventually(lambda: len(errors(office)) == 1)
        finally:
            stop.set()
        assert len(receiver.seen) == 1
        assert errors(office) == [""]  # the mail is still waiting for an answer
    running.join()
    eventually(lambda: errors(office) != [""])


def test_an_address_works_or_is_refused(office):
    write_to(office, "jo@müller.de", "jo@straße.de")
    with mail_server() as smtp:
        use_server(office, smtp.port)
        outbox.deliver(office.operator)
    assert [message["To"] for message in smtp.handler] == ["jo@xn--mller-kva.de", "jo@xn--strae-oqa.de"]
    applicant = office.applicant()
    for address in ("jö@example.org", "jo@localhost", "jo@mü..de", "jo@müller.de/x"):
        with pytest.raises(InputError, match="cannot send"):
            addresses.state(office.first, address)
    with pytest.raises(InputError, match="cannot send"):
        office.file(applicant, contact="jö@example.org")


def test_a_webhook_changes_address_and_secret_and_loses_nothing(office, contest):
    gone = Receiver()
    old = webhooks.add(office.operator, gone.url)
    case = office.file(office.applicant())
    assert outbox.deliver(office.operator) == (0, 1)
    with Receiver().running() as receiver:
        assert contest("webhooks", "move", gone.url, receiver.url)[0] == 0
        new = contest("webhooks", "rotate", receiver.url)[1].strip()
        assert outbox.deliver_to(office.operator, gone.url) == 0
        receiver.secret = old
        assert outbox.deliver(office.operator) == (1, 0)
        receiver.verify_last(new)
        office.now += webhooks.OVERLAP + timedelta(hours=1)
        office.decide(case, "upheld")
        receiver.secret = new
        assert outbox.deliver(office.operator) == (1, 0)
        with pytest.raises(WebhookVerificationError):
            receiver.verify_last(old)
    assert contest("webhooks", "rotate", gone.url)[0] == 2


@pytest.mark.parametrize("as_date", [False, True])
def test_a_receiver_is_left_alone_for_as_long_as_it_asks(office, as_date):
    with Receiver().running() as receiver:
        receiver.secret = webhooks.add(office.operator, receiver.url)
        receiver.status = 429
        later = format_datetime(office.now + timedelta(seconds=600), usegmt=True)
        receiver.headers = {"Retry-After": later if as_date else "600"}
        office.decide(office.file(office.applicant()), "upheld")
        assert outbox.deliver(office.operator) == (0, 2)
        receiver.status = 204
        office.now += timedelta(seconds=590)
        outbox.deliver(office.operator)
        assert len(receiver.seen) == 1
        office.now += timedelta(seconds=11)
        assert outbox.deliver(office.operator) == (2, 0)
