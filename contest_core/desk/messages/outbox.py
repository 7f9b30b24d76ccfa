"""Send what waits in the outbox, at least once, and show what failed."""

import shutil
from typing import Any

import sqlalchemy as sa

from contest_core.desk.acting import Desk, allowed
from contest_core.desk.messages import transports
from contest_core.desk.messages.transports import UndeliveredError
from contest_core.store.tables import outbox, webhooks

#: Seconds before each further try: about three days in all, as Standard Webhooks suggests.
WAITS = (5, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400)
#: For this long no other process takes a message that one is sending.
LEASE = 60
_LISTED = 200


@allowed("admin")
def deliver(desk: Desk) -> tuple[int, int]:
    """One round. Gives how many were sent, and how many were not. A receiver that fails is not tried twice in it."""
    sent = 0
    down = set[str]()
    with desk.database.reading() as connection:
        due = connection.execute(
            sa.select(outbox.c.id, _receiver()).where(*_due(desk)).order_by(outbox.c.created)
        ).all()
    for name, receiver in due:
        if receiver not in down and (row := _take(desk, name)):
            try:
                _send(desk, row)
            except UndeliveredError as error:
                _failed(desk, row, error)
                if not error.final:
                    down.add(receiver)
            else:
                _done(desk, row)
                sent += 1
    return sent, len(due) - sent


@allowed("admin")
def unsent(desk: Desk) -> list[dict[str, Any]]:
    """Oldest first. A mail's address is not shown."""
    shown = (outbox.c[name] for name in ("id", "event", "reference", "state", "tries", "error", "next_try"))
    query = sa.select(*shown, _receiver().label("to")).where(outbox.c.state.in_(("waiting", "failed")))
    with desk.database.reading() as connection:
        return [dict(row) for row in connection.execute(query.order_by(outbox.c.created).limit(_LISTED)).mappings()]


@allowed("admin")
def send_again(desk: Desk, name: str | None = None) -> int:
    """One message, or all that are unsent. A webhook that had said 410 is in use again."""
    chosen: list[sa.ColumnElement[bool]] = [outbox.c.state.in_(("waiting", "failed"))]
    if name:
        chosen.append(outbox.c.id == name)
    with desk.database.writing() as connection:
        targets = sa.select(outbox.c.target).where(*chosen)
        connection.execute(sa.update(webhooks).where(webhooks.c.url.in_(targets)).values(active=True))
        count = connection.execute(
            sa.update(outbox).where(*chosen).values(state="waiting", tries=0, next_try=0)
        ).rowcount
        desk.log(connection, "messages sent again", detail=str(count))
    return count


def _receiver() -> Any:
    return sa.case((outbox.c.channel == "mail", "mail"), else_=outbox.c.target)


def _due(desk: Desk) -> tuple[Any, ...]:
    return outbox.c.state == "waiting", outbox.c.next_try <= desk.clock().timestamp()


def _take(desk: Desk, name: str) -> Any:
    query = sa.select(outbox, webhooks.c.secret, webhooks.c.active).outerjoin(
        webhooks, webhooks.c.url == outbox.c.target
    )
    with desk.database.writing() as connection:
        row = connection.execute(query.where(outbox.c.id == name, *_due(desk))).first()
        if row:
            connection.execute(sa.update(outbox).filter_by(id=name).values(next_try=desk.clock().timestamp() + LEASE))
        return row


def _send(desk: Desk, row: Any) -> None:
    if row.channel == "mail":
        transports.send_mail(desk.workspace, row)
    elif row.active:
        transports.send_webhook(row, row.secret, desk.clock())
    else:
        raise UndeliveredError("HTTP 410", final=True)


def _done(desk: Desk, row: Any) -> None:
    with desk.database.writing() as connection:
        done = sa.update(outbox).filter_by(id=row.id).values(state="sent", target="", content="", error="")
        if not connection.execute(done).rowcount and row.channel == "mail" and row.reference:  # erased meanwhile
            shutil.rmtree(transports.mail_folder(desk.workspace, row.reference), ignore_errors=True)


def _failed(desk: Desk, row: Any, error: UndeliveredError) -> None:
    gives_up = error.final or row.tries >= len(WAITS)
    then = {"state": "failed"} if gives_up else {"next_try": desk.clock().timestamp() + WAITS[row.tries]}
    with desk.database.writing() as connection:
        still = sa.update(outbox).filter_by(id=row.id, state="waiting")
        connection.execute(still.values(tries=row.tries + 1, error=str(error), **then))
        if error.final and row.channel == "webhook":
            connection.execute(sa.update(webhooks).filter_by(url=row.target).values(active=False))
