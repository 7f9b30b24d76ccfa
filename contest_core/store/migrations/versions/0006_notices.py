"""Notices as they were issued. A request for erasure in plain GB becomes due by England's calendar."""

import sqlalchemy as sa
from alembic import op

from contest_core.cases import Case
from contest_core.store.cases import columns

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "notices",
        sa.Column("decision", sa.Text, primary_key=True),
        sa.Column("edition", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    connection = op.get_bind()
    asked = sa.column("erasure_requested", sa.Boolean)
    cases = sa.table("cases", sa.column("reference"), sa.column("data"), sa.column("due", sa.Date), asked)
    for reference, data in connection.execute(sa.select(cases.c.reference, cases.c.data).where(asked)).all():
        try:
            case = Case.model_validate_json(data or "")
        except ValueError:  # altered by hand, which is for `contest verify` to report
            continue
        connection.execute(sa.update(cases).where(cases.c.reference == reference).values(due=columns(case)["due"]))
