"""Decisions, cases, the log, and staff."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_CASE_INDEXES = {
    "cases_of_owner": "owner",
    "cases_by_due": "due number",
    "cases_by_strength": "weakness due number",
    "open_by_due": "is_open due number",
    "open_by_strength": "is_open weakness due number",
    "open_by_number": "is_open number",
    "status_by_due": "status due number",
    "assigned_by_due": "assignee is_open due number",
    "erasures_by_due": "erasure_requested due number",
}


def _needed(kind: Any, names: str, **options: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False, **options) for name in names.split()]


def _key(kind: Any, names: str) -> list[sa.Column[Any]]:
    return _needed(kind, names, primary_key=True, autoincrement=False)


def upgrade() -> None:
    _cases()
    _access()
    _log()


def _cases() -> None:
    op.create_table(
        "cases",
        *_key(sa.Text, "reference"),
        *_needed(sa.Integer, "number", unique=True),
        *_needed(sa.Text, "owner name application status assignee ground"),
        *_needed(sa.Boolean, "demo is_open against_advice erasure_requested"),
        *_needed(sa.Date, "received due"),
        *_needed(sa.Integer, "weakness"),
        sa.Column("data", sa.Text),
        sa.Column("outcome", sa.Text),
        sa.Column("days_to_answer", sa.Integer),
    )
    for name, columns in _CASE_INDEXES.items():
        op.create_index(name, "cases", columns.split())
    word = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
    op.create_table("tags", *_key(sa.Text, "kind"), *_key(word, "value"), *_key(sa.Text, "reference"))
    op.create_index("tags_of_case", "tags", ["reference"])
    op.create_table(
        "attachments", *_key(sa.Text, "reference"), *_key(sa.Integer, "number"), *_needed(sa.LargeBinary, "content")
    )


def _access() -> None:
    op.create_table(
        "decisions",
        *_key(sa.Text, "key"),
        *_needed(sa.Text, "application", unique=True),
        *_needed(sa.Text, "data"),
        sa.Column("code_hash", sa.Text, unique=True),
        sa.Column("code_expires", sa.Date),
    )
    op.create_table("queries", *_key(sa.Text, "decision digest"))
    op.create_table(
        "staff",
        *_key(sa.Text, "username"),
        *_needed(sa.Text, "name role"),
        *_needed(sa.Boolean, "active"),
        sa.Column("password_hash", sa.Text),
        sa.Column("email", sa.Text, unique=True),
    )
    op.create_table(
        "sessions", *_key(sa.Text, "token_hash"), *_needed(sa.Text, "kind holder"), *_needed(sa.Float, "expires")
    )
    op.create_table("attempts", *_needed(sa.Text, "key"), *_needed(sa.Float, "at"))


def _log() -> None:
    op.create_table(
        "log",
        *_key(sa.Integer, "number"),
        *_needed(sa.Text, "at actor action subject detail state"),
        *_needed(sa.Text, "hash", unique=True),
    )
    op.create_index("log_of_subject", "log", ["subject", "number"])
    head = op.create_table("head", *_needed(sa.Integer, "number"), *_needed(sa.Text, "hash"))
    op.bulk_insert(head, [{"number": 0, "hash": "0" * 64}])
    refusal = "'The log is append-only.'"
    if op.get_bind().dialect.name == "sqlite":
        for verb in ("update", "delete"):
            op.execute(f"CREATE TRIGGER log_no_{verb} BEFORE {verb} ON log BEGIN SELECT RAISE(ABORT, {refusal}); END")
    else:
        op.execute(f"CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE {refusal}; END $$")
        op.execute("CREATE TRIGGER log_no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON log EXECUTE FUNCTION refuse()")
