"""Papers as they were issued, the applications that were erased, batches of decisions, and the queue's finer order."""

import sqlalchemy as sa
from alembic import op

from contest_core.cases import Case
from contest_core.store.cases import columns

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "papers",
        sa.Column("reference", sa.Text, primary_key=True),
        sa.Column("sha256", sa.Text, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table("erasures", sa.Column("digest", sa.Text, primary_key=True))
    op.add_column("decisions", sa.Column("batch", sa.Integer, nullable=False, server_default="0"))
    op.add_column("decisions", sa.Column("source", sa.Text, nullable=False, server_default=""))
    op.create_index("ix_decisions_batch", "decisions", ["batch"])
    op.execute("UPDATE cases SET weakness = weakness - 1 WHERE weakness <= -3")  # an erased case keeps its rank's name
    connection = op.get_bind()
    copies = ("is_open", "due", "weakness", "assignee", "ground")
    cases = sa.Table("cases", sa.MetaData(), autoload_with=connection)
    for reference in connection.scalars(sa.select(cases.c.reference).where(cases.c.data.is_not(None))).all():
        this = cases.c.reference == reference
        row = columns(Case.model_validate_json(connection.execute(sa.select(cases.c.data).where(this)).scalar_one()))
        connection.execute(sa.update(cases).where(this).values({name: row[name] for name in copies}))
