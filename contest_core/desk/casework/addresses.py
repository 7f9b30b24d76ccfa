"""E-mail addresses of applicants and staff. Until one is confirmed, it gets nothing but the request to confirm it."""

import secrets
from enum import StrEnum
from typing import NamedTuple

import sqlalchemy as sa

from contest_core.desk.acting import STAFF, Desk, allowed
from contest_core.desk.casework import records
from contest_core.desk.messages import events
from contest_core.desk.messages.spelling import is_address
from contest_core.errors import DeniedError, InputError
from contest_core.store import news
from contest_core.store.chain import digest
from contest_core.store.tables import addresses, cases, outbox
from contest_core.wording import Text

_MOST_IN_A_DAY = 5
#: By the case's status.
_NEWS: dict[str, news.Event] = {"proof_requested": "proof", "upheld": "decided", "overturned": "decided"}


class Reach(StrEnum):
    """Whether mail gets to somebody, and why not."""

    NO_SERVER = "no-server"
    NO_ADDRESS = "no-address"
    UNCONFIRMED = "unconfirmed"
    #: A mail to it did not get through, and no later one has.
    FAILING = "failing"
    WORKING = "working"


class Address(NamedTuple):
    #: Empty if none was given.
    address: str
    confirmed: bool
    reach: Reach


@allowed("applicant", *STAFF)
def own(desk: Desk, reference: str = "") -> Address:
    """That of a case, or else of this account."""
    with desk.database.reading() as connection:
        holder = _holder(desk, connection, reference)
        query = sa.select(addresses.c.address, addresses.c.confirmed).where(addresses.c.holder == holder)
        address, confirmed = connection.execute(query).first() or ("", False)
        if not desk.workspace.settings.mail.host:
            reach = Reach.NO_SERVER
        elif not address:
            reach = Reach.NO_ADDRESS
        elif _is_failing(connection, holder):
            reach = Reach.FAILING
        else:
            reach = Reach.WORKING if confirmed else Reach.UNCONFIRMED
    return Address(address, confirmed, reach)


def _is_failing(connection: sa.Connection, holder: str) -> bool:
    latest = sa.select(sa.func.max(outbox.c.created)).where(outbox.c.holder == holder)
    failed = connection.scalar(latest.where(outbox.c.error != ""))
    sent = connection.scalar(latest.where(outbox.c.state == "sent"))
    return failed is not None and failed >= (sent or 0)


@allowed("applicant", *STAFF)
def state(desk: Desk, address: str, reference: str = "") -> None:
    """An empty address stops all mail."""
    address = address.strip()
    if address:
        require_usable(address)
    with desk.database.writing() as connection:
        ask(desk, connection, _holder(desk, connection, reference), address, is_case=bool(reference))


def require_usable(address: str) -> None:
    if not is_address(address):
        raise InputError(Text("mail.unusable", address=address[:100], field="contact"))


def ask(desk: Desk, connection: sa.Connection, holder: str, address: str, *, is_case: bool = True) -> None:
    event: events.MailEvent = "confirm" if is_case else "confirm-staff"
    recent = outbox.c.holder == holder, outbox.c.event == event, outbox.c.created > desk.clock().timestamp() - 86_400
    if address and (connection.scalar(sa.select(sa.func.count()).where(*recent)) or 0) >= _MOST_IN_A_DAY:
        raise InputError(Text("mail.too-many", n=_MOST_IN_A_DAY))
    connection.execute(sa.delete(addresses).where(addresses.c.holder == holder))
    unsent = outbox.c.holder == holder, outbox.c.state != "sent"
    connection.execute(sa.update(outbox).where(*unsent).values(state="dropped", target="", content="", error=""))
    if address and not desk.demo:
        token = secrets.token_urlsafe(24)
        row = {"holder": holder, "address": address, "token_hash": digest(token), "confirmed": False}
        connection.execute(sa.insert(addresses), row)
        reference = holder if is_case else ""
        events.write(desk, connection, holder, address, event, reference, f"?confirm={token}")
    action = "address given" if address else "address removed"
    desk.log(connection, action, holder)


def confirm(desk: Desk, token: str) -> None:
    """Whoever reads the mail may. An applicant then hears what they have missed, or else where the case stands."""
    with desk.database.writing() as connection:
        if not (row := connection.execute(sa.select(addresses).filter_by(token_hash=digest(token))).first()):
            raise DeniedError(Text("mail.link-unknown"))
        if row.confirmed:
            return
        connection.execute(sa.update(addresses).filter_by(holder=row.holder).values(confirmed=True))
        desk.log(connection, "address confirmed", row.holder)
        status = connection.scalar(sa.select(cases.c.status).where(cases.c.reference == row.holder))
        if missed := news.owed(connection, row.holder):
            for owed in missed:
                events.mail_news(desk, connection, owed)
        elif status not in (None, "withdrawn"):
            events.mail(desk, connection, row.holder, _NEWS.get(status, "received"), row.holder)


def _holder(desk: Desk, connection: sa.Connection, reference: str) -> str:
    if reference or desk.actor.role == "applicant":
        return records.load(desk, connection, reference)[0].reference
    return desk.actor.id
