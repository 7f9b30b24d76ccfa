"""Cases in the database. Every save is logged with the digest of what was saved."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from contest_core.cases import Case
from contest_core.cases.history import History
from contest_core.schema import STORING
from contest_core.store.chain import digest
from contest_core.store.tables import attachments, cases, tags


def words(text: str) -> list[str]:
    """Search words, without case or accents."""
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return [word[:60] for word in re.split(r"[\s\x00-/:-@\[-`{-~]+", plain) if word]


def columns(case: Case) -> dict[str, Any]:
    assignee = case.assignee
    if case.due and not case.is_open:  # it only waits to be erased, which any admin may do
        assignee = ""
    shortfall = 1000
    if case.snapshot.rivals_mean is not None:
        shortfall = round(1000 * (case.snapshot.decision.threshold - case.snapshot.rivals_mean))
    return {
        "reference": case.reference,
        "data": case.model_dump_json(context=STORING),
        "demo": case.demo,
        "name": case.name.replace("\0", ""),
        "application": case.snapshot.application,
        "status": case.status,
        "is_open": case.due is not None,
        "assignee": assignee,
        "received": case.rounds[0].received,
        "due": case.due or case.round.due,
        "weakness": -case.snapshot.verdict.strength,
        "shortfall": shortfall,
        "ground": case.ground,
        "erasure_requested": case.erasure_requested,
        **_reply_columns(case),
    }


def _reply_columns(case: Case) -> dict[str, Any]:
    replies = [round_.reply for round_ in case.rounds if round_.reply]
    if not replies:
        return {"outcome": None, "days_to_answer": None, "against_advice": False}
    first_answered = next(round_ for round_ in case.rounds if round_.reply)
    return {
        "outcome": replies[-1].outcome,
        "days_to_answer": (replies[0].on - first_answered.received).days,
        "against_advice": any(reply.against_advice for reply in replies),
    }


def tags_of(case: Case) -> list[dict[str, str]]:
    found = {("word", word) for word in words(f"{case.name} {case.snapshot.application} {case.reference}")}
    found |= {("wrong", name) for name in History((case,)).corrections}
    if case.snapshot.product:
        found.add(("product", case.snapshot.product[:100]))
    return [{"kind": kind, "value": value, "reference": case.reference} for kind, value in sorted(found)]


def save(connection: sa.Connection, case: Case, *, new_owner: str | None = None, files: Sequence[bytes] = ()) -> str:
    """Store a case, with the `files` of its last attachments. Gives its state for the log."""
    row = columns(case)
    if new_owner is None:
        connection.execute(sa.update(cases).where(cases.c.reference == case.reference).values(row))
        connection.execute(sa.delete(tags).where(tags.c.reference == case.reference))
    else:
        number = (connection.scalar(sa.select(sa.func.max(cases.c.number))) or 0) + 1
        connection.execute(sa.insert(cases), row | {"owner": new_owner, "number": number})
    connection.execute(sa.insert(tags), tags_of(case))
    for number, content in enumerate(files, len(case.attachments) - len(files) + 1):
        connection.execute(sa.insert(attachments), {"reference": case.reference, "number": number, "content": content})
    return digest(row["data"])


def find(connection: sa.Connection, reference: str) -> Any:
    """The `owner`, `demo` and `data` of a case."""
    if not re.fullmatch(r"[\w-]{1,40}", reference):
        return None
    query = sa.select(cases.c.owner, cases.c.demo, cases.c.data).where(cases.c.reference == reference)
    return connection.execute(query).first()


def owned_by(connection: sa.Connection, owner: str) -> list[Case]:
    """Newest first."""
    query = sa.select(cases.c.data).where(cases.c.owner == owner, cases.c.data.is_not(None))
    return [Case.model_validate_json(data) for data in connection.scalars(query.order_by(cases.c.number.desc()))]


def latest_by_owner(connection: sa.Connection) -> dict[str, Case]:
    """Reads every case, so it suits a class and not a lender."""
    query = sa.select(cases.c.owner, cases.c.data).where(cases.c.data.is_not(None)).order_by(cases.c.number)
    return {owner: Case.model_validate_json(data) for owner, data in connection.execute(query)}


def attachment(connection: sa.Connection, reference: str, number: int) -> bytes | None:
    query = sa.select(attachments.c.content).where(attachments.c.reference == reference, attachments.c.number == number)
    return connection.scalar(query)
