"""Send what waits in the outbox, at least once, and show what failed."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import sqlalchemy as sa

from contest_core.desk.acting import Desk, allowed
from contest_core.desk.messages import transports
from contest_core.desk.messages.transports import Fault, UndeliveredError
from contest_core.store import news
from contest_core.store.tables import outbox, webhooks
from contest_core.wording import Text

#: Seconds before each further try: about three days in all, as Standard Webhooks suggests.
WAITS = (5, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400)
#: For this long no other process takes a message that one is sending.
LEASE = 60
#: The receiver of all mail. Any other is a webhook's address.
MAIL = "mail"
_RECEIVER = sa.case((outbox.c.channel == "mail", MAIL), else_=outbox.c.target)
_UNSENT = outbox.c.state.in_(("waiting", "failed"))
#: A receiver that is down for so many messages in a row is left alone for the rest of the round.
_MOST_TRIES_WHILE_DOWN = 2
_LISTED = 200


@allowed("admin")
def deliver(desk: Desk) -> tuple[int, int]:
    """One round, to all receivers at once. Gives how many of the due messages were sent, and how many were not."""
    with desk.database.reading() as connection:
        due = connection.scalar(sa.select(sa.func.count()).where(*_due(desk))) or 0
    with ThreadPoolExecutor() as pool:
        sent = sum(pool.map(partial(deliver_to, desk), receivers(desk)))
    return sent, max(due - sent, 0)


@allowed("admin")
def receivers(desk: Desk) -> list[str]:
    """Those for which something is due. Without a mail server, mail keeps waiting and uses up no try."""
    with desk.database.reading() as connection:
        found = connection.scalars(sa.select(_RECEIVER).where(*_due(desk)).distinct()).all()
    return [receiver for receiver in found if receiver != MAIL or desk.workspace.settings.mail.host]


@allowed("admin")
def deliver_to(desk: Desk, receiver: str) -> int:
    """Try each message that is due for this receiver, oldest first. Gives how many were sent."""
    due = (*_due(desk), _RECEIVER.in_([receiver]))
    with desk.database.reading() as connection:
        names = connection.scalars(sa.select(outbox.c.id).where(*due).order_by(outbox.c.created)).all()
    sent = 0
    tries_while_down = 0
    for name in names:
        row = _take(desk, name)
        if row is None:
            continue
        error = _try(desk, row)
        if error is None:
            _done(desk, row)
            sent += 1
        else:
            _failed(desk, row, error)
        if error is None or error.fault is not Fault.DOWN:
            tries_while_down = 0
            continue
        tries_while_down += 1
        if tries_while_down == _MOST_TRIES_WHILE_DOWN:
            with desk.database.writing() as connection:  # so that the others show why they wait
                connection.execute(sa.update(outbox).where(*due, outbox.c.error == "").values(error=str(error)))
            break
    return sent


@allowed("admin")
def unsent(desk: Desk) -> list[dict[str, Any]]:
    """Oldest first. A mail's address is not shown."""
    shown = (outbox.c[name] for name in ("id", "event", "reference", "state", "tries", "error", "next_try"))
    query = sa.select(*shown, _RECEIVER.label("to")).where(_UNSENT).order_by(outbox.c.created).limit(_LISTED)
    with desk.database.reading() as connection:
        rows = [dict(row) for row in connection.execute(query).mappings()]
    for row in rows:
        if row["to"] == MAIL and not desk.workspace.settings.mail.host:
            row["error"] = Text("connections.no-server")
    return rows


@allowed("admin")
def send_again(desk: Desk, name: str | None = None) -> int:
    """One message, or all that are unsent. A webhook that had said 410, or asked for a pause, is in use again."""
    chosen: list[sa.ColumnElement[bool]] = [_UNSENT]
    if name:
        chosen.append(outbox.c.id == name)
    with desk.database.writing() as connection:
        targets = sa.select(outbox.c.target).where(*chosen)
        connection.execute(sa.update(webhooks).where(webhooks.c.url.in_(targets)).values(active=True, paused_until=0))
        renewed = connection.execute(sa.update(outbox).where(*chosen).values(state="waiting", tries=0, next_try=0))
        desk.log(connection, "messages sent again", detail=str(renewed.rowcount))
        return renewed.rowcount


def _due(desk: Desk) -> tuple[sa.ColumnElement[bool], ...]:
    now = desk.clock().timestamp()
    paused = sa.select(webhooks.c.url).where(webhooks.c.paused_until > now).correlate(None)
    return outbox.c.state == "waiting", outbox.c.next_try <= now, outbox.c.target.not_in(paused)


def _take(desk: Desk, name: str) -> Any:
    query = sa.select(outbox, *webhooks.c["secret", "old_secret", "old_until", "active"])
    query = query.outerjoin(webhooks, webhooks.c.url == outbox.c.target)
    with desk.database.writing() as connection:
        row = connection.execute(query.where(outbox.c.id == name, *_due(desk))).first()
        if row:
            connection.execute(sa.update(outbox).filter_by(id=name).values(next_try=desk.clock().timestamp() + LEASE))
        return row


def _try(desk: Desk, row: Any) -> UndeliveredError | None:
    """Whatever goes wrong is noted on this message, and stops no other."""
    try:
        _send(desk, row)
    except UndeliveredError as error:
        return error
    except Exception as error:
        return UndeliveredError(type(error).__name__, Fault.DEFERRED)
    return None


def _send(desk: Desk, row: Any) -> None:
    if row.channel == "mail":
        transports.send_mail(desk.workspace.settings.mail, row)
        return
    if not row.active:
        raise UndeliveredError("HTTP 410", Fault.REFUSED)
    secrets = [row.secret]
    if row.old_until > desk.clock().timestamp():
        secrets.append(row.old_secret)
    transports.send_webhook(row, secrets, desk.clock())


def _done(desk: Desk, row: Any) -> None:
    with desk.database.writing() as connection:
        connection.execute(sa.update(outbox).filter_by(id=row.id).values(state="sent", target="", content="", error=""))
        earlier = sa.update(outbox).filter_by(reference=row.reference, holder=row.holder, state="dropped")
        connection.execute(earlier.values(error=""))  # the address works again
        news.mark_mailed(connection, row.reference, row.id)


def _failed(desk: Desk, row: Any, error: UndeliveredError) -> None:
    now = desk.clock().timestamp()
    changes: dict[str, object] = {"tries": row.tries + 1, "error": str(error)}
    if error.fault is Fault.REFUSED or row.tries >= len(WAITS):
        changes["state"] = "failed"
    else:
        changes["next_try"] = now + max(WAITS[row.tries], error.pause)
    with desk.database.writing() as connection:
        # Its address may have changed meanwhile, and the new one has not failed.
        connection.execute(sa.update(outbox).filter_by(id=row.id, state="waiting", target=row.target).values(changes))
        webhook = sa.update(webhooks).filter_by(url=row.target)
        if error.fault is Fault.REFUSED:
            connection.execute(webhook.values(active=False))
        elif error.pause:
            connection.execute(webhook.values(paused_until=now + error.pause))
