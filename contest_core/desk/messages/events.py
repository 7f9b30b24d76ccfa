"""Who must hear of each step of a case. It is noted in that step's own transaction."""

import json
import secrets
from collections.abc import Iterator
from datetime import date
from typing import Literal

import sqlalchemy as sa

from contest_core.cases import Case
from contest_core.cases.history import History
from contest_core.desk.acting import STAFF, Desk
from contest_core.desk.messages.spelling import in_ascii
from contest_core.schema import Value
from contest_core.store import chain, news, tables
from contest_core.store.chain import digest
from contest_core.store.news import Event, News
from contest_core.store.tables import addresses, outbox, staff
from contest_core.wording import Text, languages

MailEvent = Literal[Event, "confirm", "confirm-staff", "work", "deadline"]
#: By the log's action.
_TO_APPLICANT: dict[str, Event] = {
    "filed": "received",
    "appealed": "received",
    "upheld": "decided",
    "overturned": "decided",
    "proof requested": "proof",
    "extended": "extended",
    "message sent": "message",
}
#: An applicant who takes one of these steps has the page before them that shows all of their case.
_FROM_MY_CASE = ("answered", "appealed", "withdrawn", "erasure requested", "erasure taken back")
_TO_STAFF = ("filed", "appealed", "answered", "claims added", "assigned", "unassigned", "erasure requested")


def announce(desk: Desk, connection: sa.Connection, case: Case, action: str, before: History) -> None:
    """Call this right after the step is logged."""
    if case.demo:
        return
    if not case.is_open:
        news.overtake(connection, case.reference, ["received", "proof", "extended"])
    elif not case.answered("proof_requested"):
        news.overtake(connection, case.reference, ["proof"])
    if event := _event_for_applicant(case, action):
        _tell(desk, connection, case, event, before)
    if desk.actor.role == "applicant" and action in ("filed", *_FROM_MY_CASE):  # filing leads to that page
        news.mark_seen(connection, case.reference)
    if action in _TO_STAFF:
        assignee = "" if action == "erasure requested" else case.assignee
        for username in responsible(connection, assignee):
            if username not in (desk.actor.id, case.barred):
                mail(desk, connection, username, "work", case.reference)
    for kind, data in _webhooks(case, action, before):
        about = {"reference": case.reference, "application": case.snapshot.application}
        body = {"type": kind, "timestamp": desk.clock().isoformat(timespec="seconds"), "data": about | data}
        for url in connection.scalars(sa.select(tables.webhooks.c.url)).all():
            _put(desk, connection, "webhook", kind, case.reference, "", url, json.dumps(body))


def _event_for_applicant(case: Case, action: str) -> Event | None:
    if action == "filed" and case.opened_by:  # nothing was received
        return None
    if action in ("hold placed", "erasure requested") and case.hold and case.erasure_requested:
        return "message"  # their request is turned down
    return _TO_APPLICANT.get(action)


def _tell(desk: Desk, connection: sa.Connection, case: Case, event: Event, before: History) -> None:
    earlier = next((old.messages for old in before.cases if old.reference == case.reference), ())
    new = News(
        number=chain.last(connection)[0],
        reference=case.reference,
        event=event,
        round=len(case.rounds) - 1,
        messages_before=len(earlier),
        messages_after=len(case.messages),
        day=desk.today,
    )
    news.owe(connection, new)
    mail_news(desk, connection, new)


def mail_news(desk: Desk, connection: sa.Connection, owed: News) -> None:
    """A mail only leads to the case, so it does not tell somebody who has no access code."""
    identifier = mail(desk, connection, owed.reference, owed.event, owed.reference)
    owner = sa.select(tables.cases.c.owner).where(tables.cases.c.reference == owed.reference)
    has_code = sa.exists().where(tables.decisions.c.key.in_(owner), tables.decisions.c.code_hash.is_not(None))
    if identifier and connection.scalar(sa.select(has_code)):
        news.entrust(connection, owed.number, identifier)


def responsible(connection: sa.Connection, assignee: str) -> list[str]:
    """Without an assignee, everybody who decides cases."""
    query = sa.select(staff.c.username).where(staff.c.active, staff.c.role.in_(STAFF))
    names = list(connection.scalars(query))
    return [assignee] if assignee in names else names


def mail(
    desk: Desk, connection: sa.Connection, holder: str, event: MailEvent, reference: str, due: date | None = None
) -> str | None:
    """To the holder's address, if it is confirmed. Gives the mail's id. One about a `due` day goes out once."""
    address = connection.scalar(sa.select(addresses.c.address).filter_by(holder=holder, confirmed=True))
    if not address:
        return None
    name = digest(repr((holder, reference, due)))[:32] if due else ""
    page = "my-case" if holder == reference else f"case?reference={reference}"
    return write(desk, connection, holder, address, event, reference, page, name)


def write(
    desk: Desk,
    connection: sa.Connection,
    holder: str,
    address: str,
    event: MailEvent,
    reference: str,
    page: str,
    name: str = "",
) -> str:
    """A message holds the reference and a link, and nothing else about the person or the case."""
    about = {"reference": reference, "link": f"{desk.workspace.address}/{page}"}
    data = connection.scalar(sa.select(tables.cases.c.data).where(tables.cases.c.reference == holder))
    language = json.loads(data).get("language") if data else None
    with languages.using(language):
        body = "\n\n".join(filter(None, [Text(f"mail.body.{event}", **about), desk.workspace.settings.lender.name]))
        content = json.dumps({"subject": Text(f"mail.subject.{event}", **about), "body": body})
    return _put(desk, connection, "mail", event, reference, holder, in_ascii(address), content, name)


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
) -> str:
    identifier = f"msg_{name or secrets.token_hex(16)}"
    if name and connection.scalar(sa.select(outbox.c.id).where(outbox.c.id == identifier)):
        return identifier
    now = desk.clock().timestamp()
    message = {"channel": channel, "event": event, "reference": reference, "holder": holder, "target": target}
    progress = {"created": now, "state": "waiting", "tries": 0, "next_try": now, "error": ""}
    connection.execute(sa.insert(outbox).values(id=identifier, content=content, **message, **progress))
    return identifier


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
