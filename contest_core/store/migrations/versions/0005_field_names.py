"""Accepted corrections are tagged with the field's name, and no longer with its label."""

import sqlalchemy as sa
from alembic import op

from contest_core.cases import Case
from contest_core.store.cases import tags_of

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    connection = op.get_bind()
    cases = sa.table("cases", sa.column("reference"), sa.column("data"))
    tags = sa.table("tags", sa.column("kind"), sa.column("value"), sa.column("reference"))
    wrong = tags.c.kind == "wrong"
    for reference in connection.scalars(sa.select(tags.c.reference).where(wrong).distinct()).all():
        data = connection.scalar(sa.select(cases.c.data).where(cases.c.reference == reference))
        try:
            case = Case.model_validate_json(data or "")
        except ValueError:  # altered by hand, which is for `contest verify` to report
            continue
        connection.execute(sa.delete(tags).where(wrong, tags.c.reference == reference))
        if by_name := [tag for tag in tags_of(case) if tag["kind"] == "wrong"]:
            connection.execute(sa.insert(tags), by_name)
