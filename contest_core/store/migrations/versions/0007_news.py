"""What applicants must be told, a webhook's old secret and pause, and imports that take many transactions."""

from datetime import date

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("webhooks", sa.Column("old_secret", sa.Text, nullable=False, server_default=""))
    op.add_column("webhooks", sa.Column("old_until", sa.Float, nullable=False, server_default="0"))
    op.add_column("webhooks", sa.Column("paused_until", sa.Float, nullable=False, server_default="0"))
    op.create_table(
        "news",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("reference", sa.Text, nullable=False, index=True),
        sa.Column("event", sa.Text, nullable=False),
        sa.Column("round", sa.Integer, nullable=False),
        sa.Column("messages_before", sa.Integer, nullable=False),
        sa.Column("messages_after", sa.Integer, nullable=False),
        sa.Column("day", sa.Date, nullable=False),
        sa.Column("mail", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Index("news_by_state", "state", "number"),
    )
    op.create_table(
        "completions",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("batch", sa.Integer, nullable=False),
        sa.Column("data", sa.Text, nullable=False),
        sa.Column("stored_on", sa.Date, nullable=False),
    )
    op.create_table(
        "batches",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("entry", sa.Integer, nullable=False),
    )
    # Until now a batch had the number of its entry in the log. It keeps that number.
    op.execute("INSERT INTO batches (number, state, entry) SELECT DISTINCT batch, 'stored', batch FROM decisions")
    op.add_column("decisions", sa.Column("stored_on", sa.Date))
    _date_decisions(op.get_bind())


def _date_decisions(connection: sa.Connection) -> None:
    """The log does not say which decisions a later file completed, so each gets the last day that it could have.

    But one without a date is dated by this, and gets the day of its batch.
    """
    log = sa.table("log", sa.column("number"), sa.column("at"), sa.column("action"))
    decisions = sa.table("decisions", sa.column("batch"), sa.column("stored_on", sa.Date))
    has_date = sa.column("data", sa.Text).contains('"dated":"')
    completed = connection.scalar(
        sa.select(sa.func.max(log.c.at)).where(log.c.action == "the lender's own decisions added")
    )
    for batch in connection.scalars(sa.select(decisions.c.batch).distinct()).all():
        stored = connection.scalar(sa.select(log.c.at).where(log.c.number == batch))
        update = sa.update(decisions).where(decisions.c.batch == batch)
        day = date.fromisoformat(stored[:10]) if stored else date.today()  # batch 0 has no entry
        connection.execute(update.values(stored_on=day))
        if completed and (later := date.fromisoformat(completed[:10])) > day:
            connection.execute(update.where(has_date).values(stored_on=later))
