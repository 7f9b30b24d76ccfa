"""E-mail addresses of applicants and staff. Until one is confirmed, it gets nothing but the request to confirm it."""

import re
import secrets
from typing import NamedTuple

import sqlalchemy as sa

from contest_core.desk.acting import STAFF, Desk, allowed
from contest_core.desk.casework import records
from contest_core.desk.messages import events
from contest_core.errors import DeniedError, InputError
from contest_core.store.chain import digest
from contest_core.store.tables import addresses, cases, outbox
from contest_core.wording import Text
from contest_core.workspace.settings import ADDRESS

_MOST_IN_A_DAY = 5
#: By the case's status.
_NEWS: dict[str, events.MailEvent] = {"proof_requested": "proof", "upheld": "decided", "overturned": "decided"}


class Address(NamedTuple):
    address: str
    confirmed: bool


def is_address(text: str) -> bool:
    return len(text) <= 254 and bool(re.fullmatch(ADDRESS, text)) and "." in text.partition("@")[2]


@allowed("applicant", *STAFF)
def own(desk: Desk, reference: str = "") -> Address | None:
    """That of a case, or else of this account."""
    with desk.database.reading() as connection:
        query = sa.select(addresses.c.address, addresses.c.confirmed)
        row = connection.execute(query.where(addresses.c.holder == _holder(desk, connection, reference))).first()
    return Address(*row) if row else None


@allowed("applicant", *STAFF)
def state(desk: Desk, address: str, reference: str = "") -> None:
    """An empty address stops all mail."""
    address = address.strip()
    if address and not is_address(address):
        raise InputError(Text("desk.bad-email", email=address[:100]))
    with desk.database.writing() as connection:
        ask(desk, connection, _holder(desk, connection, reference), address, is_case=bool(reference))


def ask(desk: Desk, connection: sa.Connection, holder: str, address: str, *, is_case: bool = True) -> None:
    event: events.MailEvent = "confirm" if is_case else "confirm-staff"
    recent = outbox.c.holder == holder, outbox.c.event == event, outbox.c.created > desk.clock().timestamp() - 86_400
    if address and (connection.scalar(sa.select(sa.func.count()).where(*recent)) or 0) >= _MOST_IN_A_DAY:
        raise InputError(Text("mail.too-many", n=_MOST_IN_A_DAY))
    connection.execute(sa.delete(addresses).where(addresses.c.holder == holder))
    unsent = outbox.c.holder == holder, outbox.c.state != "sent"
    connection.execute(sa.update(outbox).where(*unsent).values(state="dropped", target="", content=""))
    if address and not desk.demo:
        token = secrets.token_urlsafe(24)
        row = {"holder": holder, "address": address, "token_hash": digest(token), "confirmed": False}
        connection.execute(sa.insert(addresses), row)
        reference = holder if is_case else ""
        events.write(desk, connection, holder, address, event, reference, f"?confirm={token}")
    action = "address given" if address else "address removed"
    desk.log(connection, action, holder)


def confirm(desk: Desk, token: str) -> None:
    """Whoever reads the mail may. An applicant then hears where the case stands."""
    with desk.database.writing() as connection:
        if not (row := connection.execute(sa.select(addresses).filter_by(token_hash=digest(token))).first()):
            raise DeniedError(Text("mail.link-unknown"))
        if row.confirmed:
            return
        connection.execute(sa.update(addresses).filter_by(holder=row.holder).values(confirmed=True))
        desk.log(connection, "address confirmed", row.holder)
        status = connection.scalar(sa.select(cases.c.status).where(cases.c.reference == row.holder))
        if status not in (None, "withdrawn"):
            events.mail(desk, connection, row.holder, _NEWS.get(status, "received"), row.holder)


def _holder(desk: Desk, connection: sa.Connection, reference: str) -> str:
    if reference or desk.actor.role == "applicant":
        return records.load(desk, connection, reference)[0].reference
    return desk.actor.id
