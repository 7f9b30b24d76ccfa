"""Notices as they were issued. The log holds the digest of each."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

import sqlalchemy as sa

from contest_core.store.erasure import BARRED
from contest_core.store.tables import decisions, log, notices
from contest_core.wording import Text

#: In the log, with the decision's key and the notice's digest. Before notices were kept, it had no digest.
ISSUED = "notice issued"


def add(connection: sa.Connection, texts: Mapping[str, str]) -> dict[str, str]:
    """Keep a further notice of each of these decisions, unless it is kept already. Gives the new digests."""
    earlier = of(connection, texts)
    new = {key: zlib.compress(text.encode()) for key, text in texts.items() if text not in earlier[key]}
    if new:
        rows = [{"decision": key, "edition": len(earlier[key]), "content": content} for key, content in new.items()]
        connection.execute(sa.insert(notices), rows)
    return {key: _digest(content) for key, content in new.items()}


def of(connection: sa.Connection, keys: Collection[str]) -> defaultdict[str, list[str]]:
    """By decision, the oldest first."""
    found = defaultdict[str, list[str]](list)
    query = sa.select(notices.c.decision, notices.c.content).where(notices.c.decision.in_(keys))
    for key, content in connection.execute(query.order_by(notices.c.edition)):
        found[key].append(zlib.decompress(content).decode())
    return found


def given(connection: sa.Connection, keys: Collection[str]) -> set[str]:
    """Those of these decisions that have had a notice, kept or not."""
    return set(connection.scalars(sa.select(log.c.subject).where(log.c.subject.in_(keys), log.c.action == ISSUED)))


def faults(connection: sa.Connection) -> Iterator[str]:
    """Hold what is kept against the log. A notice may only go with its decision, if that was erased or removed."""
    logged = defaultdict[str, list[str]](list)
    last_issued = {}
    issues = sa.select(log.c.subject, log.c.detail, log.c.number).where(log.c.action == ISSUED, log.c.detail != "")
    for key, digest, number in connection.execute(issues.order_by(log.c.number)):
        logged[key].append(digest)
        last_issued[key] = number
    found = defaultdict[str, list[str]](list)
    # SQLite lets an edit put text in place of bytes.
    kept = sa.select(notices.c.decision, sa.cast(notices.c.content, sa.LargeBinary)).order_by(notices.c.edition)
    for key, content in connection.execute(kept.execution_options(yield_per=200)):
        found[key].append(_digest(content))
    last_removal = connection.scalar(sa.select(sa.func.max(log.c.number)).filter_by(action="decisions removed")) or 0
    erased = set(connection.scalars(sa.select(log.c.subject).where(log.c.detail == BARRED)))
    for key in sorted({*found, *logged}):
        if found[key] == logged[key] or (key in erased and not found[key]):
            continue
        application = connection.scalar(sa.select(decisions.c.application).where(decisions.c.key == key))
        if application is not None:
            yield Text("store.notice-altered", application=application)
        elif found[key] or last_issued[key] > last_removal:
            yield Text("store.notice-without-decision", key=key)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
