"""Keys, webhooks, the outbox, codes that a notice can repeat, the second factor, and one more order of the queue."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def _table(name: str, key: str, unique: str = "", **columns: type[sa.types.TypeEngine]) -> None:
    others = (sa.Column(column, kind, nullable=False, unique=column == unique) for column, kind in columns.items())
    op.create_table(name, sa.Column(key, sa.Text, primary_key=True), *others)


def upgrade() -> None:
    op.add_column("decisions", sa.Column("code_seed", sa.Text))
    op.add_column("staff", sa.Column("second_factor", sa.Text))
    _table("api_keys", "name", "hash", hash=sa.Text, scopes=sa.Text, active=sa.Boolean)
    _table("requests", "key", request=sa.Text, subject=sa.Text, at=sa.Float)
    _table("webhooks", "url", secret=sa.Text, active=sa.Boolean)
    _table("addresses", "holder", "token_hash", address=sa.Text, token_hash=sa.Text, confirmed=sa.Boolean)
    texts = dict.fromkeys(["channel", "event", "reference", "holder", "target", "content", "state", "error"], sa.Text)
    _table("outbox", "id", "", **texts, created=sa.Float, tries=sa.Integer, next_try=sa.Float)
    op.create_index("ix_outbox_reference", "outbox", ["reference"])
    op.create_index("outbox_due", "outbox", ["state", "next_try"])
    op.add_column("cases", sa.Column("shortfall", sa.Integer, nullable=False, server_default="1000"))
    op.create_index("open_by_opinion", "cases", ["is_open", "shortfall", "due", "number"])
