"""A case is tagged with the names of the fields that its reply promises to correct."""

import sqlalchemy as sa
from alembic import op

from contest_core.cases import Case
from contest_core.store.cases import tags_of

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    connection = op.get_bind()
    cases = sa.table("cases", sa.column("reference"), sa.column("data"), sa.column("outcome"))
    tags = sa.table("tags", sa.column("kind"), sa.column("value"), sa.column("reference"))
    wrong = tags.c.kind == "wrong"
    answered = sa.select(cases.c.reference).where(cases.c.outcome.is_not(None))
    for reference in connection.scalars(answered.union(sa.select(tags.c.reference).where(wrong))).all():
        data = connection.scalar(sa.select(cases.c.data).where(cases.c.reference == reference))
        try:
            case = Case.model_validate_json(data or "")
        except ValueError:  # erased; or altered by hand, which is for `contest verify` to report
            continue
        connection.execute(sa.delete(tags).where(wrong, tags.c.reference == reference))
        if by_name := [tag for tag in tags_of(case) if tag["kind"] == "wrong"]:
            connection.execute(sa.insert(tags), by_name)
