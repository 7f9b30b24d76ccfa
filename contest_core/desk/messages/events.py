"""What each step of a case puts into the outbox, in that step's own transaction."""

import json
import secrets
from collections.abc import Iterator
from datetime import date
from typing import Literal

import sqlalchemy as sa

from contest_core.cases import Case
from contest_core.cases.history import History
from contest_core.desk.acting import STAFF, Desk
from contest_core.schema import Value
from contest_core.store import tables
from contest_core.store.chain import digest
from contest_core.store.tables import addresses, outbox, staff
from contest_core.wording import Text, languages

MailEvent = Literal[
    "confirm", "confirm-staff", "received", "proof", "extended", "message", "decided", "work", "deadline"
]
#: By the log's action.
_TO_APPLICANT: dict[str, MailEvent] = {
    "filed": "received",
    "appealed": "received",
    "upheld": "decided",
    "overturned": "decided",
    "proof requested": "proof",
    "extended": "extended",
    "message sent": "message",
}
_TO_STAFF = ("filed", "appealed", "answered", "claims added", "assigned", "unassigned", "erasure requested")


def announce(desk: Desk, connection: sa.Connection, case: Case, action: str, before: History) -> None:
    if case.demo:
        return
    if action in _TO_APPLICANT:
        mail(desk, connection, case.reference, _TO_APPLICANT[action], case.reference)
    if action in _TO_STAFF:
        assignee = "" if action == "erasure requested" else case.assignee
        for username in responsible(connection, assignee):
            if username not in (desk.actor.id, case.barred):
                mail(desk, connection, username, "work", case.reference)
    for event, data in _webhooks(case, action, before):
        about = {"reference": case.reference, "application": case.snapshot.application}
        body = {"type": event, "timestamp": desk.clock().isoformat(timespec="seconds"), "data": about | data}
        for url in connection.scalars(sa.select(tables.webhooks.c.url)).all():
            _put(desk, connection, "webhook", event, case.reference, "", url, json.dumps(body))


def responsible(connection: sa.Connection, assignee: str) -> list[str]:
    """Without an assignee, everybody who decides cases."""
    query = sa.select(staff.c.username).where(staff.c.active, staff.c.role.in_(STAFF))
    names = list(connection.scalars(query))
    return [assignee] if assignee in names else names


def mail(
    desk: Desk, connection: sa.Connection, holder: str, event: MailEvent, reference: str, due: date | None = None
) -> None:
    """To the holder's address, if it is confirmed. One about a `due` day goes out once."""
    query = sa.select(addresses.c.address).where(addresses.c.holder == holder, addresses.c.confirmed)
    name = digest(repr((holder, reference, due)))[:32] if due else ""
    if address := connection.scalar(query):
        page = "my-case" if holder == reference else f"case?reference={reference}"
        write(desk, connection, holder, address, event, reference, page, name)


def write(
    desk: Desk,
    connection: sa.Connection,
    holder: str,
    address: str,
    event: MailEvent,
    reference: str,
    page: str,
    name: str = "",
) -> None:
    """A message holds the reference and a link, and nothing else about the person or the case."""
    about = {"reference": reference, "link": f"{desk.workspace.address}/{page}"}
    data = connection.scalar(sa.select(tables.cases.c.data).where(tables.cases.c.reference == holder))
    language = json.loads(data).get("language") if data else None
    with languages.using(language):
        body = "\n\n".join(filter(None, [Text(f"mail.body.{event}", **about), desk.workspace.settings.lender.name]))
        content = json.dumps({"subject": Text(f"mail.subject.{event}", **about), "body": body})
    _put(desk, connection, "mail", event, reference, holder, address, content, name)


def _put(
    desk: Desk,
    connection: sa.Connection,
    channel: str,
    event: str,
    reference: str,
    holder: str,
    target: str,
    content: str,
    name: str = "",
) -> None:
    if name and connection.scalar(sa.select(outbox.c.id).where(outbox.c.id == f"msg_{name}")):
        return
    now = desk.clock().timestamp()
    message = {"channel": channel, "event": event, "reference": reference, "holder": holder, "target": target}
    progress = {"created": now, "state": "waiting", "tries": 0, "next_try": now, "error": ""}
    identifier = f"msg_{name or secrets.token_hex(16)}"
    connection.execute(sa.insert(outbox).values(id=identifier, content=content, **message, **progress))


def _webhooks(case: Case, action: str, before: History) -> Iterator[tuple[str, dict[str, object]]]:
    """A correction counts once the case is decided. Until then an officer can change their answer."""
    if action in ("filed", "appealed"):
        yield "case.filed", {"occasion": case.occasion, "due": case.round.due.isoformat()}
    elif action == "withdrawn":
        yield "case.withdrawn", {"occasion": case.occasion}
    elif action in ("upheld", "overturned"):
        yield "case.decided", {"occasion": case.occasion, "outcome": action}
        promised = before.having(case).corrections
        for data in _corrections(case, before.corrections, unless_in=promised):
            yield "correction.retracted", data
        for data in _corrections(case, promised, unless_in=before.corrections):
            yield "correction.accepted", data


def _corrections(case: Case, values: dict[str, Value], unless_in: dict[str, Value]) -> Iterator[dict[str, object]]:
    for field, value in values.items():
        if (field, value) not in unless_in.items():
            yield {"field": field, "recorded": case.snapshot.record.get(field), "value": value}
