"""The addresses that hear of cases, by the Standard Webhooks specification."""

import base64
import secrets
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from contest_core.desk.acting import Desk, allowed, is_loopback
from contest_core.errors import InputError, unknown
from contest_core.store.tables import outbox, webhooks
from contest_core.wording import Text

#: For this long after a change of secret, each event is also signed with the old one.
OVERLAP = timedelta(days=7)


@allowed("admin")
def add(desk: Desk, url: str) -> str:
    """Gives the secret with which the receiver checks signatures."""
    url = url.strip()
    host = _host(url)
    secret = _new_secret()
    with desk.database.writing() as connection:
        _require_free(connection, url)
        connection.execute(sa.insert(webhooks).values(url=url, secret=secret, active=True))
        desk.log(connection, "webhook added", detail=host)
    return secret


@allowed("admin")
def move(desk: Desk, url: str, new_url: str) -> None:
    """The secret stays, and all that is unsent goes to the new address at once."""
    new_url = new_url.strip()
    host = _host(new_url)
    with desk.database.writing() as connection:
        _require_free(connection, new_url)
        _change(connection, url, url=new_url, active=True, paused_until=0)
        unsent = sa.update(outbox).filter_by(channel="webhook", target=url)
        connection.execute(unsent.values(target=new_url, state="waiting", tries=0, next_try=0, error=""))
        desk.log(connection, "webhook moved", detail=host)


@allowed("admin")
def rotate(desk: Desk, url: str) -> str:
    """Gives a new secret. Until the receiver has it, the old one's signature still comes along."""
    secret = _new_secret()
    until = (desk.clock() + OVERLAP).timestamp()
    with desk.database.writing() as connection:
        _change(connection, url, secret=secret, old_secret=webhooks.c.secret, old_until=until)
        desk.log(connection, "webhook's secret changed", detail=_host(url))
    return secret


@allowed("admin")
def remove(desk: Desk, url: str) -> None:
    """With all that waits for it."""
    with desk.database.writing() as connection:
        if not connection.execute(sa.delete(webhooks).where(webhooks.c.url == url)).rowcount:
            raise unknown("webhook", url, connection.scalars(sa.select(webhooks.c.url)))
        connection.execute(sa.delete(outbox).where(outbox.c.target == url))
        desk.log(connection, "webhook removed", detail=_host(url))


@allowed("admin")
def listing(desk: Desk) -> list[dict[str, Any]]:
    with desk.database.reading() as connection:
        query = sa.select(webhooks.c.url, webhooks.c.active).order_by(webhooks.c.url)
        return [dict(row) for row in connection.execute(query).mappings()]


def _new_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def _require_free(connection: sa.Connection, url: str) -> None:
    if connection.scalar(sa.select(webhooks.c.url).where(webhooks.c.url == url)):
        raise InputError(Text("connections.url-taken"))


def _change(connection: sa.Connection, url: str, /, **values: object) -> None:
    if not connection.execute(sa.update(webhooks).where(webhooks.c.url == url).values(values)).rowcount:
        raise unknown("webhook", url, connection.scalars(sa.select(webhooks.c.url)))


def _host(url: str) -> str:
    """Events hold personal data, so only this machine gets them unencrypted."""
    import httpx

    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        parsed = httpx.URL()
    is_safe = parsed.scheme == "https" or (parsed.scheme == "http" and is_loopback(parsed.host))
    if not parsed.host or " " in url or not is_safe:
        raise InputError(Text("connections.bad-url"))
    return parsed.host
