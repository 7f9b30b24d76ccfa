"""Hand one message to a mail server or to a webhook's receiver."""

import base64
import json
import os
import smtplib
import ssl
from collections.abc import Sequence
from datetime import UTC, datetime
from email.message import EmailMessage
from email.utils import format_datetime, parsedate_to_datetime
from enum import Enum, auto
from typing import Any

from contest_core.desk.acting import is_loopback
from contest_core.workspace.settings import Mail

SECONDS = 15
#: A receiver's `Retry-After` counts up to this many seconds.
_LONGEST_PAUSE = 86_400


class Fault(Enum):
    #: This message may get through later.
    DEFERRED = auto()
    #: It never will.
    REFUSED = auto()
    #: The receiver cannot be reached or used, so other messages would probably fail too.
    DOWN = auto()


class UndeliveredError(Exception):
    """Its text is the kind of fault, and never the other side's words, which can repeat an address."""

    def __init__(self, text: str, fault: Fault, pause: float = 0) -> None:
        super().__init__(text)
        self.fault = fault
        #: For how many seconds the receiver asks to be left alone.
        self.pause = pause


def _trusted() -> ssl.SSLContext:
    """For mail and webhooks alike: the system's, and those in SSL_CERT_FILE or else Mozilla's list."""
    import httpx

    context = httpx.create_ssl_context()
    context.load_default_certs()
    return context


def send_mail(settings: Mail, row: Any) -> None:
    message = _composed(settings, row)
    try:
        with _connect(settings) as server:
            if settings.security == "starttls":
                server.starttls(context=_trusted())
            if settings.username:
                _log_in(server, settings.username, os.environ.get("CONTEST_MAIL_PASSWORD", ""))
            server.send_message(message)
    except smtplib.SMTPRecipientsRefused as error:
        ((code, _),) = error.recipients.values()
        raise _about_this_message(code) from None
    except smtplib.SMTPDataError as error:
        raise _about_this_message(error.smtp_code) from None
    except smtplib.SMTPResponseException as error:
        raise UndeliveredError(f"SMTP {error.smtp_code}", Fault.DOWN) from None
    except OSError as error:
        raise UndeliveredError(type(error).__name__, Fault.DOWN) from None


def _about_this_message(code: int) -> UndeliveredError:
    fault = Fault.REFUSED if code >= 500 else Fault.DEFERRED
    return UndeliveredError(f"SMTP {code}", fault)


def _composed(settings: Mail, row: Any) -> EmailMessage:
    content = json.loads(row.content)
    message = EmailMessage()
    message["From"] = settings.sender
    message["To"] = row.target
    message["Subject"] = content["subject"]
    message["Date"] = format_datetime(datetime.fromtimestamp(row.created, UTC))
    message["Auto-Submitted"] = "auto-generated"
    message["Message-ID"] = f"<{row.id}@{settings.sender.partition('@')[2]}>"
    encoding = None if content["body"].isascii() else "quoted-printable"
    message.set_content(content["body"], cte=encoding)
    return message


def _connect(settings: Mail) -> smtplib.SMTP:
    if settings.security == "tls":
        return smtplib.SMTP_SSL(settings.host, settings.port, timeout=SECONDS, context=_trusted())
    return smtplib.SMTP(settings.host, settings.port, timeout=SECONDS)


def _log_in(server: smtplib.SMTP, username: str, password: str) -> None:
    """smtplib sends only ASCII, although RFC 4616 allows UTF-8."""
    if (username + password).isascii():
        server.login(username, password)
        return
    server.ehlo_or_helo_if_needed()
    if "PLAIN" in server.esmtp_features.get("auth", "").upper().split():
        mechanism = "PLAIN"
        answers = [f"\0{username}\0{password}"]
    else:
        mechanism = "LOGIN"
        answers = [username, password]
    code, reply = server.docmd("AUTH", mechanism)
    for answer in answers:
        if code == 334:  # the server asks for the next part
            code, reply = server.docmd(base64.b64encode(answer.encode(errors="surrogateescape")).decode())
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, reply)


def send_webhook(row: Any, secrets: Sequence[str], now: datetime) -> None:
    """Signed with each secret. Only a 2xx counts, and no redirect is followed. A 410 is final."""
    import httpx
    from standardwebhooks import Webhook

    headers = {
        "content-type": "application/json",
        "webhook-id": row.id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(Webhook(secret).sign(row.id, now, row.content) for secret in secrets),
    }
    by_proxy = not is_loopback(httpx.URL(row.target).host)
    try:
        with (
            httpx.Client(timeout=SECONDS, verify=_trusted(), trust_env=by_proxy) as client,
            client.stream("POST", row.target, content=row.content, headers=headers) as answer,
        ):
            if not answer.is_success:
                fault = Fault.REFUSED if answer.status_code == 410 else Fault.DEFERRED
                pause = _pause(answer.headers.get("retry-after", ""), now)
                raise UndeliveredError(f"HTTP {answer.status_code}", fault, pause)
    except httpx.HTTPError as error:
        raise UndeliveredError(type(error).__name__, Fault.DOWN) from None


def _pause(retry_after: str, now: datetime) -> float:
    """The header holds seconds or a date."""
    try:
        if retry_after.isdecimal():
            seconds = float(retry_after)
        else:
            seconds = (parsedate_to_datetime(retry_after) - now).total_seconds()
    except (TypeError, ValueError, OverflowError):
        return 0
    return min(max(seconds, 0), _LONGEST_PAUSE)
