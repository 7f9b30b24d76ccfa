"""The database's tables, as the latest migration leaves them."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy import Boolean, Column, Date, Float, Index, Integer, LargeBinary, Table, Text

metadata = sa.MetaData()
# Compared byte by byte, so that a search by prefix can use the index.
_Word = Text().with_variant(Text(collation="C"), "postgresql")

#: A decision of the lender's, and the hash of the access code that opens it. Read it through `in_force`.
decisions = Table(
    "decisions",
    metadata,
    Column("key", Text, primary_key=True),
    Column("application", Text, nullable=False, unique=True),
    Column("data", Text, nullable=False),
    Column("code_hash", Text, unique=True),
    Column("code_expires", Date),
    # The number of the import that brought it, and that import's file.
    Column("batch", Integer, nullable=False, server_default="0", index=True),
    Column("source", Text, nullable=False, server_default=""),
    # With the workspace's secret, this gives the code again.
    Column("code_seed", Text),
    # When it was stored, or last completed. An undated one keeps its first day, until a person decides a referral.
    Column("stored_on", Date),
)

#: Each import. While one is `unfinished`, or once it is `removed`, its rows in other tables count for nothing.
batches = Table(
    "batches",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("state", Text, nullable=False),
    # The entry of the log that says who stored it, and when.
    Column("entry", Integer, nullable=False),
)

#: What an import makes of decisions that were stored before it, until that is copied into `decisions`.
completions = Table(
    "completions",
    metadata,
    Column("key", Text, primary_key=True),
    Column("batch", Integer, nullable=False),
    Column("data", Text, nullable=False),
    Column("stored_on", Date, nullable=False),
)


HIDDEN_BATCHES = sa.select(batches.c.number).where(batches.c.state != "stored")


def _in_force() -> sa.Subquery:
    completed = sa.select(completions).where(completions.c.key == decisions.c.key)
    completed = completed.where(completions.c.batch.not_in(HIDDEN_BATCHES))
    columns: list[sa.ColumnElement[Any]] = []
    for column in decisions.c:
        if column.name in ("data", "stored_on"):
            newer = completed.with_only_columns(completions.c[column.name]).scalar_subquery()
            columns.append(sa.func.coalesce(newer, column).label(column.name))
        else:
            columns.append(column)
    return sa.select(*columns).where(decisions.c.batch.not_in(HIDDEN_BATCHES)).subquery("in_force")


#: `decisions`, with all of each import or none of it.
in_force = _in_force()
#: Format 2 did not say in which import a decision came. Its `stored_on` is only the last day that it could have.
known_day = sa.case((in_force.c.batch != 0, in_force.c.stored_on)).label("stored_on")

#: The distinct what-if queries asked about each decision, as digests.
queries = Table(
    "queries", metadata, Column("decision", Text, primary_key=True), Column("digest", Text, primary_key=True)
)

#: `data` is the case as JSON, and is null once erased. The other columns are copies, for the queue.
cases = Table(
    "cases",
    metadata,
    Column("reference", Text, primary_key=True),
    Column("number", Integer, nullable=False, unique=True),
    Column("owner", Text, nullable=False),
    Column("data", Text),
    Column("demo", Boolean, nullable=False),
    Column("name", Text, nullable=False),
    Column("application", Text, nullable=False),
    Column("status", Text, nullable=False),
    # Whether it waits for the lender: for a reply or, though closed, to be erased.
    Column("is_open", Boolean, nullable=False),
    Column("assignee", Text, nullable=False),
    Column("received", Date, nullable=False),
    Column("due", Date, nullable=False),
    # Minus the strength of the grounds, so that every order of the queue ascends.
    Column("weakness", Integer, nullable=False),
    Column("ground", Text, nullable=False),
    Column("outcome", Text),
    Column("days_to_answer", Integer),
    Column("against_advice", Boolean, nullable=False),
    Column("erasure_requested", Boolean, nullable=False),
    # In thousandths, how far the rivals' mean score is under the threshold.
    Column("shortfall", Integer, nullable=False, server_default="1000"),
    Index("open_by_opinion", "is_open", "shortfall", "due", "number"),
    Index("cases_of_owner", "owner"),
    Index("cases_by_due", "due", "number"),
    Index("cases_by_strength", "weakness", "due", "number"),
    Index("open_by_due", "is_open", "due", "number"),
    Index("open_by_strength", "is_open", "weakness", "due", "number"),
    Index("open_by_number", "is_open", "number"),
    Index("status_by_due", "status", "due", "number"),
    Index("assigned_by_due", "assignee", "is_open", "due", "number"),
    Index("erasures_by_due", "erasure_requested", "due", "number"),
)

#: The words that find a case (kind `word`), and the names of the fields that it showed to be wrong (kind `wrong`).
tags = Table(
    "tags",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("value", _Word, primary_key=True),
    Column("reference", Text, primary_key=True),
    Index("tags_of_case", "reference"),
)

attachments = Table(
    "attachments",
    metadata,
    Column("reference", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("content", LargeBinary, nullable=False),
)

#: Dossiers and letters as they were issued.
papers = Table(
    "papers",
    metadata,
    Column("reference", Text, primary_key=True),
    Column("sha256", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

#: Notices of a refusal as they were issued, as compressed JSON. `edition` counts a decision's from 0.
notices = Table(
    "notices",
    metadata,
    Column("decision", Text, primary_key=True),
    Column("edition", Integer, primary_key=True, autoincrement=False),
    Column("content", LargeBinary, nullable=False),
)

#: A digest of each erased application's id, so that no import brings it back.
erasures = Table("erasures", metadata, Column("digest", Text, primary_key=True))

#: Triggers refuse to change or delete a row. No entry holds an applicant's data.
log = Table(
    "log",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("at", Text, nullable=False),
    Column("actor", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("detail", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("hash", Text, nullable=False, unique=True),
    Index("log_of_subject", "subject", "number"),
)

#: One row: the log's last entry. Every writer locks it, which puts all writes in one order.
head = Table("head", metadata, Column("number", Integer, nullable=False), Column("hash", Text, nullable=False))

staff = Table(
    "staff",
    metadata,
    Column("username", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("password_hash", Text),
    Column("email", Text, unique=True),
    Column("active", Boolean, nullable=False),
    # As JSON: the authenticator's secret, the last time step that was used, and hashes of the recovery codes.
    Column("second_factor", Text),
)

#: `holder` is a username or a decision's key.
sessions = Table(
    "sessions",
    metadata,
    Column("token_hash", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("holder", Text, nullable=False),
    Column("expires", Float, nullable=False),
)

#: Recent failures to sign in, by the hash of an account's name or of a network address.
attempts = Table("attempts", metadata, Column("key", Text, nullable=False), Column("at", Float, nullable=False))

#: Fairness reviews, as JSON.
reviews = Table(
    "reviews",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("data", Text, nullable=False),
)

#: The cases that are queued for a fairness review.
referrals = Table(
    "referrals", metadata, Column("reference", Text, primary_key=True), Column("reason", Text, nullable=False)
)

#: The keys of other systems. A revoked one stays, since the log names it.
keys = Table(
    "api_keys",
    metadata,
    Column("name", Text, primary_key=True),
    Column("hash", Text, nullable=False, unique=True),
    Column("scopes", Text, nullable=False),
    Column("active", Boolean, nullable=False),
)

#: Writes that came with an idempotency key: digests of the key and the request, and the decision or case they made.
requests = Table(
    "requests",
    metadata,
    Column("key", Text, primary_key=True),
    Column("request", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("at", Float, nullable=False),
)

webhooks = Table(
    "webhooks",
    metadata,
    Column("url", Text, primary_key=True),
    Column("secret", Text, nullable=False),
    Column("active", Boolean, nullable=False),
    # The secret before this one, and until when it signs too.
    Column("old_secret", Text, nullable=False, server_default=""),
    Column("old_until", Float, nullable=False, server_default="0"),
    # From the receiver's `Retry-After`.
    Column("paused_until", Float, nullable=False, server_default="0"),
)

#: Where a case's applicant or an officer gets mail. `holder` is a reference or a username.
addresses = Table(
    "addresses",
    metadata,
    Column("holder", Text, primary_key=True),
    Column("address", Text, nullable=False),
    Column("token_hash", Text, nullable=False, unique=True),
    Column("confirmed", Boolean, nullable=False),
)

#: Mail and webhooks. `holder` is as above, and `reference` the case that it is about. A sent one loses its content.
outbox = Table(
    "outbox",
    metadata,
    Column("id", Text, primary_key=True),
    Column("channel", Text, nullable=False),
    Column("event", Text, nullable=False),
    Column("reference", Text, nullable=False, index=True),
    Column("holder", Text, nullable=False),
    Column("target", Text, nullable=False),
    Column("content", Text, nullable=False),
    Column("created", Float, nullable=False),
    Column("state", Text, nullable=False),
    Column("tries", Integer, nullable=False),
    Column("next_try", Float, nullable=False),
    Column("error", Text, nullable=False),
    Index("outbox_due", "state", "next_try"),
)

#: Each step of a case that its applicant must be told of, and whether they have been.
news = Table(
    "news",
    metadata,
    # The step's entry in the log.
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("reference", Text, nullable=False, index=True),
    Column("event", Text, nullable=False),
    Column("round", Integer, nullable=False),
    # How many messages the case had before the step, and after it.
    Column("messages_before", Integer, nullable=False),
    Column("messages_after", Integer, nullable=False),
    Column("day", Date, nullable=False),
    # The id in the outbox of the mail that tells of it, if there is one.
    Column("mail", Text, nullable=False),
    Column("state", Text, nullable=False),
    Index("news_by_state", "state", "number"),
)
