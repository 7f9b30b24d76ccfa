"""Hand one message to a mail server, a folder or a webhook's receiver."""

import json
import os
import smtplib
import ssl
from datetime import UTC, datetime
from email.message import EmailMessage
from email.utils import format_datetime
from pathlib import Path
from typing import Any

from contest_core.desk.acting import is_loopback
from contest_core.store import files
from contest_core.workspace.folder import WorkspaceFolder

SECONDS = 15


class UndeliveredError(Exception):
    """Its text is the kind of fault, and never the other side's words, which can repeat an address."""

    def __init__(self, fault: str, *, final: bool = False) -> None:
        super().__init__(fault)
        self.final = final


def mail_folder(workspace: WorkspaceFolder, reference: str) -> Path:
    return workspace.path / "mail" / reference


def send_mail(workspace: WorkspaceFolder, row: Any) -> None:
    settings = workspace.settings.mail
    content = json.loads(row.content)
    message = EmailMessage()
    headers = {"From": settings.sender, "To": row.target, "Subject": content["subject"]}
    headers |= {"Date": format_datetime(datetime.fromtimestamp(row.created, UTC)), "Auto-Submitted": "auto-generated"}
    for name, value in (headers | {"Message-ID": f"<{row.id}@{settings.sender.partition('@')[2]}>"}).items():
        message[name] = value
    encoding = None
    if not settings.host:
        encoding = "8bit"
    elif not content["body"].isascii():
        encoding = "quoted-printable"
    message.set_content(content["body"], cte=encoding)
    try:
        if not settings.host:
            folder = mail_folder(workspace, row.reference)
            folder.mkdir(parents=True, exist_ok=True)
            files.write(folder / f"{row.id}.eml", bytes(message))
            return
        secure: dict[str, Any] = {"context": ssl.create_default_context()}
        kind, more = (smtplib.SMTP_SSL, secure) if settings.security == "tls" else (smtplib.SMTP, {})
        with kind(settings.host, settings.port, timeout=SECONDS, **more) as server:
            if settings.security == "starttls":
                server.starttls(**secure)
            if settings.username:
                server.login(settings.username, os.environ.get("CONTEST_MAIL_PASSWORD", ""))
            server.send_message(message)
    except smtplib.SMTPRecipientsRefused as error:
        ((code, _),) = error.recipients.values()
        raise UndeliveredError(f"SMTP {code}", final=code >= 500) from None
    except smtplib.SMTPResponseException as error:
        raise UndeliveredError(f"SMTP {error.smtp_code}") from None
    except OSError as error:
        raise UndeliveredError(type(error).__name__) from None


def send_webhook(row: Any, secret: str, now: datetime) -> None:
    """Only a 2xx counts, and no redirect is followed. A 410 is final."""
    import httpx
    from standardwebhooks import Webhook

    signed = {
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(row.id, now, row.content),
    }
    headers = {"content-type": "application/json", "webhook-id": row.id} | signed
    by_proxy = not is_loopback(httpx.URL(row.target).host)
    try:
        with httpx.stream(
            "POST", row.target, content=row.content, headers=headers, timeout=SECONDS, trust_env=by_proxy
        ) as answer:
            if not answer.is_success:
                raise UndeliveredError(f"HTTP {answer.status_code}", final=answer.status_code == 410)
    except httpx.HTTPError as error:
        raise UndeliveredError(type(error).__name__) from None
