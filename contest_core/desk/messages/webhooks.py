"""The addresses that hear of cases, by the Standard Webhooks specification."""

import base64
import secrets
from typing import Any

import sqlalchemy as sa

from contest_core.desk.acting import Desk, allowed, is_loopback
from contest_core.errors import InputError, unknown
from contest_core.store.tables import outbox, webhooks
from contest_core.wording import Text


@allowed("admin")
def add(desk: Desk, url: str) -> str:
    """Gives the secret with which the receiver checks signatures."""
    url = url.strip()
    host = _host(url)
    secret = f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
    with desk.database.writing() as connection:
        if connection.scalar(sa.select(webhooks.c.url).where(webhooks.c.url == url)):
            raise InputError(Text("connections.url-taken"))
        connection.execute(sa.insert(webhooks).values(url=url, secret=secret, active=True))
        desk.log(connection, "webhook added", detail=host)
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
