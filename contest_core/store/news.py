"""What applicants must be told. News is owed until a mail is sent, a letter is posted, or they see it in the app."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, fields
from datetime import date, datetime, timedelta
from typing import Any, Literal

import sqlalchemy as sa

from contest_core.store.tables import news, outbox

Event = Literal["received", "proof", "message", "extended", "decided"]
#: A mail that nobody has tried to send for this long is not counted on, since no server may be running.
PATIENCE = timedelta(minutes=15)
_OWED = news.c.state == "owed"


@dataclass(frozen=True)
class News:
    #: The step's entry in the log.
    number: int
    reference: str
    event: Event
    #: 0 is the dispute, and 1 the appeal.
    round: int
    messages_before: int
    messages_after: int
    day: date


def owe(connection: sa.Connection, new: News) -> None:
    connection.execute(sa.insert(news).values(**asdict(new), mail="", state="owed"))


def overtake(connection: sa.Connection, reference: str, events: Collection[Event]) -> None:
    """Whatever of these has not gone out is no longer true, and gets no letter."""
    untold = sa.update(news).where(_OWED, news.c.event.in_(events)).filter_by(reference=reference)
    connection.execute(untold.values(state="overtaken"))


def owed(connection: sa.Connection, reference: str) -> list[News]:
    return _found(connection, _owed().where(news.c.reference == reference))


def entrust(connection: sa.Connection, number: int, mail: str) -> None:
    """Once this mail is sent, the news is told."""
    connection.execute(sa.update(news).filter_by(number=number).values(mail=mail))


def mark_mailed(connection: sa.Connection, reference: str, mail: str) -> None:
    connection.execute(sa.update(news).where(_OWED).filter_by(reference=reference, mail=mail).values(state="mailed"))


def mark_seen(connection: sa.Connection, reference: str) -> None:
    connection.execute(sa.update(news).where(_OWED).filter_by(reference=reference).values(state="seen"))


def mark_posted(connection: sa.Connection, number: int) -> None:
    """Its mail is no longer tried."""
    connection.execute(sa.update(news).filter_by(number=number).values(state="posted"))
    unsent = outbox.c.id.in_(sa.select(news.c.mail).filter_by(number=number)), outbox.c.state != "sent"
    connection.execute(sa.update(outbox).where(*unsent).values(state="dropped", target="", content=""))


def to_post(connection: sa.Connection, now: datetime, *, has_server: bool, reference: str, most: int) -> list[News]:
    """Oldest first. An empty `reference` is every case."""
    query = _to_post(now, has_server)
    if reference:
        query = query.where(news.c.reference == reference)
    return _found(connection, query.limit(most))


def count_to_post(connection: sa.Connection, now: datetime, *, has_server: bool) -> int:
    waiting = _to_post(now, has_server).order_by(None).subquery()
    return connection.scalar(sa.select(sa.func.count()).select_from(waiting)) or 0


def _to_post(now: datetime, has_server: bool) -> sa.Select[Any]:
    """All that is owed, unless its mail is about to go out. So no failure has to be noticed for a letter to wait."""
    if not has_server:
        return _owed()
    fresh = outbox.c.state == "waiting", outbox.c.error == "", outbox.c.created > (now - PATIENCE).timestamp()
    return _owed().where(~sa.exists().where(outbox.c.id == news.c.mail, *fresh))


def _owed() -> sa.Select[Any]:
    return sa.select(*(news.c[field.name] for field in fields(News))).where(_OWED).order_by(news.c.number)


def _found(connection: sa.Connection, query: sa.Select[Any]) -> list[News]:
    return [News(**row) for row in connection.execute(query).mappings()]
